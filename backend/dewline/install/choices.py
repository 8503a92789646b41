"""From flags, variables, an earlier installation and the user's answers to one checked description of the service."""

import shutil
import socket
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from dewline import settings as deployment
from dewline.agronomy.crops import Crops
from dewline.db import database
from dewline.errors import BadInput
from dewline.install import service
from dewline.install.machine import Machine
from dewline.install.service import Program, Service
from dewline.settings import FILE_NAME, Settings
from dewline.web import access

# A question, its default (None for a secret) and a check that raises BadInput give an answer that passed.
Ask = Callable[[str, str | None, Callable[[str], object]], str]

_NO_PORT = "none"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_EVERYWHERE = "0.0.0.0"


@dataclass(frozen=True)
class Choices:
    """What the command line says. A flag that is None was not given."""

    data: Path | None
    user: str | None
    bridge_only: bool
    flags: Mapping[str, str | int | None]
    password: str | None


def decide(
    machine: Machine, given: Choices, environ: Mapping[str, str], ask: Ask | None, program: Program | None = None
) -> Service:
    program = program or Program.running()
    user = service.choose_user(machine, program, given.user, environ.get("SUDO_USER"))
    data = Path(given.data or environ.get("DEWLINE_DATA") or service.default_data(machine, user)).absolute()
    bridge_only = given.bridge_only or service.is_bridge_only(machine)
    changes = {key: value for key, value in given.flags.items() if value is not None}
    # An address with a password in it has no flag, where any user could read it.
    changes |= {
        key: environ[name] for key in ("amqp_url", "redis_url") if environ.get(name := deployment.variable(key))
    }
    first_time = machine.read(data / FILE_NAME) is None
    trial = partial(_try, machine, data)
    before = trial(changes)

    def settle(key: str, question: str, default: str | None) -> None:
        if key not in changes and ask:
            changes[key] = ask(question, default, lambda answer: trial(changes | {key: answer}))
        elif key not in changes and default:
            changes[key] = default

    settle("serial", "Serial port (auto, a path, or none)", before.serial or ("auto" if first_time else _NO_PORT))
    password = None
    if bridge_only:
        if not before.amqp_url:
            settle("amqp_url", "The hub's broker (amqps://user:password@host:port/vhost)", None)
    else:
        settle("tz", "Time zone", before.tz)
        settle("crop", "Crop", before.crop)
        password = _password(given.password, ask if first_time else None, before)
        if password and "host" not in before.model_fields_set:
            changes["host"] = _EVERYWHERE

    after = trial(changes)
    _check_whole(after, bridge_only, has_password=bool(password) or machine.at(data / database.FILE_NAME).exists())
    backups = after.backup.folder and data / after.backup.folder
    url = None if bridge_only else _url(after)
    return Service(program, user, data, bridge_only, after.serial, _for_file(changes), password, backups, url)


def _password(given: str | None, ask: Ask | None, settings: Settings) -> str | None:
    if given is not None and settings.password:
        raise BadInput(f"{FILE_NAME} already gives a password. Remove it there, or leave out --password-stdin.")
    if given is not None:
        access.hash_password(given)
    elif ask:
        question = "Password to open the dashboard from other devices (leave empty for this computer only)"
        return ask(question, None, lambda answer: answer and access.hash_password(answer)) or None
    return given


def _check_whole(settings: Settings, bridge_only: bool, has_password: bool) -> None:
    if bridge_only and not settings.amqp_url:
        raise BadInput("A bridge needs its hub's broker. Set DEWLINE_AMQP_URL, or run this on a terminal to be asked.")
    if bridge_only and not settings.serial:
        raise BadInput("A bridge needs a port. Give --serial.")
    if not bridge_only and settings.host not in _LOOPBACK and not (has_password or settings.password):
        raise BadInput(f"Serving on {settings.host} needs a password. Pipe one in with --password-stdin.")


def _try(machine: Machine, data: Path, changes: Mapping[str, Any]) -> Settings:
    """The settings that the service would have. They are tried on a copy, so that nothing is made in `data` yet."""
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        (copy / FILE_NAME).write_text(machine.read(data / FILE_NAME) or "", encoding="utf-8")
        if machine.at(data / "crops").is_dir():
            shutil.copytree(machine.at(data / "crops"), copy / "crops")
        try:
            settings = deployment.load(copy, {}, **changes)
            if "crop" in changes:
                Crops(copy).get(settings.crop)
        except BadInput as error:
            raise BadInput(str(error).replace(name, str(data)).replace("--amqp-url", "amqp_url")) from None
    return settings.model_copy(update={"serial": None}) if settings.serial in (_NO_PORT, "") else settings


def _for_file(changes: Mapping[str, str | int]) -> dict[str, str | int | None]:
    return {key: None if key == "serial" and value in (_NO_PORT, "") else value for key, value in changes.items()}


def _url(settings: Settings) -> str:
    host = f"{socket.gethostname()}.local" if settings.host in (_EVERYWHERE, "::") else settings.host
    return settings.public_url or f"http://{f'[{host}]' if ':' in host else host}:{settings.port}"
