"""`dewline install` and `dewline uninstall`."""

import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from dewline.cli.common import Host, Port, StationOption, Zone, say
from dewline.errors import BadInput, Failure
from dewline.install import choices, service
from dewline.install.choices import Choices
from dewline.install.machine import Machine, Step, describe

DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the files and commands, and change nothing.")]


def install(
    context: typer.Context,
    serial: Annotated[
        str | None, typer.Option("--serial", metavar="PORT|auto|none", help="The Arduino's serial port.")
    ] = None,
    station: StationOption = None,
    tz: Zone = None,
    crop: Annotated[str | None, typer.Option("--crop", metavar="CROP", help="The first field's crop.")] = None,
    host: Host = None,
    port: Port = None,
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Read the dashboard's password from standard input.")
    ] = False,
    bridge: Annotated[bool, typer.Option("--bridge", help="A bridge alone, for a hub elsewhere.")] = False,
    user: Annotated[str | None, typer.Option("--user", metavar="NAME", help="Run as this existing user.")] = None,
    dry_run: DryRun = False,
) -> None:
    """Set Dewline up as a systemd service and start it. On a terminal, it asks for what the flags leave open."""
    machine = _machine(dry_run)
    flags = {"serial": serial, "station": station, "tz": tz, "crop": crop, "host": host, "port": port}
    password = sys.stdin.readline().rstrip("\r\n") if password_stdin else None
    ask = _ask if sys.stdin.isatty() and not password_stdin else None
    wanted = choices.decide(machine, Choices(context.obj, user, bridge, flags, password), os.environ, ask)
    obstacle = service.obstacle(machine, wanted)
    if obstacle and not dry_run:
        raise BadInput(obstacle)
    _carry_out(machine, service.install(machine, wanted), dry_run)
    if dry_run:
        if obstacle:
            typer.echo(f"dewline: Without --dry-run this would be refused. {obstacle}", err=True)
        return
    say(f"Dewline is running as the user {wanted.user}, with its data in {wanted.data}. It starts at every boot.")
    if wanted.url:
        say(f"The dashboard is at {wanted.url}")
    say("`dewline doctor` checks the set-up.")


def uninstall(dry_run: DryRun = False) -> None:
    """Stop and remove the service. Its data stays."""
    machine = _machine(dry_run)
    data = service.installed_data(machine)
    steps = service.uninstall(machine)
    _carry_out(machine, steps, dry_run)
    if not steps:
        say("Dewline is not installed as a service.")
    elif not dry_run:
        say("The service is removed." + (f" Its data is still in {data}." if data else ""))


def _machine(dry_run: bool) -> Machine:
    machine = Machine()
    if not dry_run and os.geteuid() != 0:
        raise Failure("This changes the system, so run it with sudo. To see what it would do, add --dry-run.")
    if not dry_run and not machine.at("/run/systemd/system").is_dir():
        raise Failure("This computer does not run systemd. Have its own service manager start `dewline run`.")
    return machine


def _carry_out(machine: Machine, steps: list[Step], dry_run: bool) -> None:
    for step in steps:
        if dry_run:
            say(describe(step))
        else:
            machine.apply(step)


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
