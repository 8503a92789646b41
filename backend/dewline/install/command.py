"""`dewline install` and `dewline uninstall`."""

import os
import sqlite3
import sys
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import typer

from dewline import settings as deployment
from dewline.agronomy.crops import Crops
from dewline.cli.common import Host, Port, StationOption, Zone, say
from dewline.db import database, loss
from dewline.errors import BadInput, Failure
from dewline.install import service
from dewline.install.machine import Machine, Step
from dewline.install.service import Program, Service
from dewline.settings import FILE_NAME, Settings
from dewline.web import access

# Takes a question, its default (None for a secret) and a check that raises BadInput. Returns an answer that passed.
Ask = Callable[[str, str | None, Callable[[str], object]], str]

_SETTINGS = ("serial", "station", "tz", "crop", "host", "port", "public_url")
_NONE = "none"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_EVERYWHERE = "0.0.0.0"

CHECKLIST = """\
Before you leave the station, try each of these, and see that the doctor then says:
  Unplug the board               PROBLEM bridge
  Plug it in again               ok bridge
  Cut the power, and restore it  ok service, ok bridge, ok database (on a hub)
  Boot with no network           ok service, ok bridge, warning clock"""

Serial = Annotated[str | None, typer.Option("--serial", metavar="PORT|auto|none", help="The Arduino's serial port.")]
PublicUrl = Annotated[
    str | None, typer.Option("--public-url", metavar="URL|none", help="The dashboard's address behind a proxy.")
]
Piped = Annotated[bool, typer.Option("--password-stdin", help="Read the dashboard's password from standard input.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the files and commands, and change nothing.")]


def install(
    context: typer.Context,
    serial: Serial = None,
    station: StationOption = None,
    tz: Zone = None,
    crop: Annotated[str | None, typer.Option("--crop", metavar="CROP", help="The first field's crop.")] = None,
    host: Host = None,
    port: Port = None,
    public_url: PublicUrl = None,
    password_stdin: Piped = False,
    bridge: Annotated[bool, typer.Option("--bridge", help="A bridge alone, for a hub elsewhere.")] = False,
    user: Annotated[str | None, typer.Option("--user", metavar="NAME", help="Run as this existing user.")] = None,
    dry_run: DryRun = False,
) -> None:
    """Set Dewline up as a systemd service and start it. On a terminal, it asks for what the flags leave open."""
    machine = _machine(dry_run)
    password = sys.stdin.readline().rstrip("\r\n") if password_stdin else None
    ask = _ask if sys.stdin.isatty() and not password_stdin else None
    given = context.params | {"data": context.obj, "password": password}
    wanted = decide(machine, Program.running(), given, os.environ, ask)
    closed = service.closed_folder(machine, wanted.program, wanted.user)
    obstacle = BadInput("error.install.closed_folder", user=wanted.user, folder=closed)
    if closed and not dry_run:
        raise obstacle
    _carry_out(service.install(machine, wanted), dry_run)
    if closed:
        typer.echo(f"dewline: Without --dry-run this would be refused. {obstacle}", err=True)
    if dry_run:
        return
    say(f"Dewline is running as the user {wanted.user}, with its data in {wanted.data}. It starts at every boot.")
    if wanted.url:
        say(f"The dashboard is at {wanted.url}")
    say("`dewline doctor` checks the set-up.")
    if wanted.serial:
        say(CHECKLIST)


def uninstall(dry_run: DryRun = False) -> None:
    """Stop and remove the service. Its data stays."""
    machine = _machine(dry_run)
    data = service.installed_data(machine)
    steps = service.uninstall(machine)
    _carry_out(steps, dry_run)
    if not steps:
        say("Dewline is not installed as a service.")
    elif not dry_run:
        say("The service is removed." + (f" Its data is still in {data}." if data else ""))


def decide(
    machine: Machine, program: Program, given: Mapping[str, Any], environ: Mapping[str, str], ask: Ask | None
) -> Service:
    """Describe the service, from the flags `given`, the variables, an earlier installation and the user's answers."""
    user = service.choose_user(machine, program, given.get("user"), environ.get("SUDO_USER"))
    data = Path(given.get("data") or environ.get("DEWLINE_DATA") or service.default_data(machine, user)).absolute()
    bridge_only = given.get("bridge") or service.is_bridge_only(machine)
    variables = _from_variables(machine.at(data), environ)
    changes = variables | {key: given[key] for key in _SETTINGS if given.get(key) is not None}
    first_time = machine.read(data / FILE_NAME) is None
    trial = partial(_settings_with, machine.at(data))
    before = trial(changes)

    def ask_if_missing(key: str, question: str, default: str | None) -> None:
        if key not in changes and ask:
            changes[key] = ask(question, default, lambda answer: trial(changes | {key: answer}))
        elif key not in changes and default:
            changes[key] = default

    usual_port = "auto" if first_time else _NONE
    ask_if_missing("serial", "Serial port (auto, a path, or none)", before.serial or usual_port)
    password = None
    has_password = bool(before.password) or _has_stored_password(machine.at(data))
    if bridge_only:
        if not before.amqp_url:
            ask_if_missing("amqp_url", "The hub's broker (amqps://user:password@host:port/vhost)", None)
    else:
        ask_if_missing("tz", "Time zone", before.tz)
        ask_if_missing("crop", "Crop", before.crop)
        wants_one = first_time or (_is_exposed(before) and not has_password)
        from_variable = environ.get(deployment.variable("password")) or None
        chosen = from_variable if given.get("password") is None else given["password"]
        password = _password(chosen, ask if wants_one else None, before)
        if password and "host" not in before.model_fields_set and not before.public_url:
            changes["host"] = _EVERYWHERE

    after = trial(changes)
    _check_complete(after, bridge_only, has_password or bool(password))
    changes |= dict.fromkeys(_removed(changes))
    backups = after.backup.folder and data / after.backup.folder
    url = None if bridge_only else after.dashboard_url
    secrets = frozenset({"amqp_url", *variables} - set(_SETTINGS))
    return Service(program, user, data, bridge_only, after.serial, changes, password, backups, url, secrets)


def _from_variables(folder: Path, environ: Mapping[str, str]) -> dict[str, Any]:
    """A service sees no shell's variables, so they go into its dewline.toml. Of the password, only a hash is kept."""
    deployment.read(folder, environ)  # so that a complaint names the variable
    keys = sorted(set(deployment.keys()) - {"data", "password"})
    return {key: value for key in keys if (value := environ.get(deployment.variable(key)))}


def _password(given: str | None, ask: Ask | None, settings: Settings) -> str | None:
    if given is not None and settings.password:
        raise BadInput("error.install.two_passwords")
    if given is not None:
        access.hash_password(given)
    elif ask:
        question = "Password to open the dashboard from other devices (leave empty for this computer only)"
        return ask(question, None, lambda answer: answer and access.hash_password(answer)) or None
    return given


def _has_stored_password(folder: Path) -> bool:
    """Read-only, since this runs as root, and the database may be an older release's."""
    path = folder / database.FILE_NAME
    if not path.exists():
        return False
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
            # A hub that has lost its database starts without one, and lets nobody in.
            return access.password_hash(connection) is not None or loss.noticed(path) is not None
    except sqlite3.Error:
        return True  # the service will say what is wrong with it


def _is_exposed(settings: Settings) -> bool:
    return settings.host not in _LOOPBACK or settings.public_url is not None


def _check_complete(settings: Settings, bridge_only: bool, has_password: bool) -> None:
    """Refuse what would stop the service from starting."""
    if bridge_only and not settings.amqp_url:
        raise BadInput("error.install.no_broker")
    if bridge_only and not settings.serial:
        raise BadInput("error.install.no_port")
    if bridge_only:
        return
    if urlsplit(settings.public_url or "").path.strip("/"):
        raise BadInput("error.public_url_path")
    if settings.public_url and not has_password:
        raise BadInput("error.install.url_no_password", url=settings.public_url)
    if _is_exposed(settings) and not has_password:
        raise BadInput("error.install.no_password", host=settings.host)


def _removed(changes: Mapping[str, Any]) -> list[str]:
    return [key for key in ("serial", "public_url") if changes.get(key) in (_NONE, "")]


def _settings_with(folder: Path, changes: Mapping[str, Any]) -> Settings:
    """The settings that the service would have. Raises BadInput if a change is unsound."""
    removed = dict.fromkeys(_removed(changes))
    settings = deployment.read(folder, {}, **{**changes, **removed})
    if "crop" in changes:
        Crops(folder).get(settings.crop)
    return settings.model_copy(update=removed)


def _machine(dry_run: bool) -> Machine:
    machine = Machine()
    if not dry_run and os.geteuid() != 0:
        raise Failure("error.install.sudo")
    if not dry_run and not machine.at("/run/systemd/system").is_dir():
        raise Failure("error.install.no_systemd")
    return machine


def _carry_out(steps: list[Step], dry_run: bool) -> None:
    for step in steps:
        if dry_run:
            say(step.shown)
        else:
            step.apply()


def _ask(question: str, default: str | None, check: Callable[[str], object]) -> str:
    """With no default the answer is a secret, and is not shown."""
    while True:
        secret = default is None
        answer = str(typer.prompt(question, default or "", hide_input=secret, show_default=not secret))
        try:
            check(answer)
        except BadInput as error:
            say(str(error))
            continue
        if not (secret and answer) or typer.prompt("Once more", hide_input=True) == answer:
            return answer
        say("The two differ.")
