"""What `dewline install` and `uninstall` do, as lists of steps that can be printed or carried out."""

import re
import stat
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import tomlkit

import dewline
import dewline_edge
from dewline.errors import BadInput, Failure
from dewline.install import templates
from dewline.install.machine import Machine, Step
from dewline.locales import message
from dewline.settings import FILE_NAME

NAME = "dewline"
UNIT = Path("/etc/systemd/system/dewline.service")
RULES = Path("/etc/udev/rules.d/99-dewline.rules")
USERS = Path("/etc/sysusers.d/dewline.conf")
JOURNAL = Path("/etc/systemd/journald.conf.d/50-dewline.conf")
LAUNCHER = Path("/usr/local/bin/dewline")
HOME = Path("/var/lib/dewline")

# The unit's sandbox puts empty folders in the place of these.
_HIDDEN = tuple(map(Path, ("/home", "/root", "/run/user", "/tmp", "/var/tmp")))
_USER_NAME = re.compile(r"[a-zA-Z_][a-zA-Z0-9_-]{0,30}")
_UNFIT_FOR_A_UNIT = re.compile(r"""[\x00-\x1f\x7f"'\\:]""")


@dataclass(frozen=True)
class Program:
    """This Dewline: its interpreter, and the folders that it loads code from."""

    python: Path
    folders: tuple[Path, ...]

    @classmethod
    def running(cls) -> "Program":
        sources = (Path(str(package.__file__)).parents[1] for package in (dewline, dewline_edge))
        return cls(Path(sys.executable), (Path(sys.prefix), Path(sys.base_prefix), *sources))

    @property
    def command(self) -> tuple[str, ...]:
        # -P keeps the current folder out of the import path.
        return str(self.python), "-P", "-m", "dewline"


@dataclass(frozen=True)
class Service:
    program: Program
    user: str
    data: Path
    bridge_only: bool = False
    serial: str | None = None
    # What to change in dewline.toml. None removes a setting.
    settings: Mapping[str, str | int | None] = field(default_factory=dict, repr=False)
    password: str | None = field(default=None, repr=False)
    backups: Path | None = None
    url: str | None = None
    # The settings whose values a dry run must not print.
    secrets: frozenset[str] = frozenset()


def choose_user(machine: Machine, program: Program, asked: str | None, sudo_user: str | None) -> str:
    """A user of its own, unless the program is in a folder that only the person installing it may enter."""
    installed = re.search(r"^User=(.+)$", machine.read(UNIT) or "", re.MULTILINE)
    name = asked or (installed[1] if installed else NAME)
    if not _USER_NAME.fullmatch(name):
        raise BadInput("error.install.user_name", user=name)
    if (account := machine.user(name)) and account.pw_uid == 0:
        raise BadInput("error.install.root")
    if not account and name != NAME:
        raise BadInput("error.install.no_user", user=name)
    if not asked and not installed and sudo_user not in (None, "root") and closed_folder(machine, program, name):
        return choose_user(machine, program, sudo_user, None)
    return name


def installed_data(machine: Machine) -> Path | None:
    found = re.search(r'^BindPaths="?-(.+?)"?$', machine.read(UNIT) or "", re.MULTILINE)
    return Path(found[1].replace("%%", "%")) if found else None


def default_data(machine: Machine, user: str) -> Path:
    """The installed service's folder, or else the one that this user's own commands use."""
    account = machine.user(user)
    usual = HOME if user == NAME or not account else Path(account.pw_dir, ".local/share/dewline")
    return installed_data(machine) or usual


def install(machine: Machine, service: Service) -> list[Step]:
    program, user, data = service.program, service.user, service.data
    writable = [data, *([service.backups] if service.backups and not service.backups.is_relative_to(data) else [])]
    hidden = {folder for folder in program.folders if any(map(folder.is_relative_to, _HIDDEN))}
    readable = sorted(folder for folder in hidden if hidden.isdisjoint(folder.parents))
    for path in (program.python, *writable, *readable):
        if _UNFIT_FOR_A_UNIT.search(str(path)):
            raise BadInput("error.install.path", path=str(path))
    group, boards = _port(machine, service.serial)
    on_data = (*program.command, "--data", str(data))

    steps: list[Step] = []
    if not machine.user(user):
        entry = templates.SYSTEM_USER.format(name=user, home=HOME)
        steps += [machine.write(USERS, entry), machine.run("systemd-sysusers", str(USERS))]
    steps += _folders(machine, user, data)
    text = with_settings(machine.read(data / FILE_NAME) or "", service.settings)
    public = {key: value and "(hidden)" if key in service.secrets else value for key, value in service.settings.items()}
    shown = with_settings("", public) + "# Any other setting in the file is kept.\n"
    steps.append(machine.write(data / FILE_NAME, text, 0o600, user, shown))
    if service.password:
        steps.append(machine.run("runuser", "-u", user, "--", *on_data, "password", stdin=service.password + "\n"))
    # Only our own launcher is replaced: pip may have put the real command there.
    if templates.MARK in (machine.read(LAUNCHER) or templates.MARK):
        steps.append(machine.write(LAUNCHER, templates.launcher(program.command, user, data), 0o755))
    command = (*on_data, "bridge" if service.bridge_only else "run")
    return [
        *steps,
        machine.write(RULES, templates.udev_rules(group, boards)),
        machine.write(UNIT, templates.unit(command, user, group, writable, readable)),
        *_reload_udev(machine),
        *_keep_journal(machine),
        machine.run("systemctl", "daemon-reload"),
        machine.run("systemctl", "enable", UNIT.name),
        machine.run("systemctl", "restart", UNIT.name, hint=message("error.install.see_log")),
    ]


def uninstall(machine: Machine) -> list[Step]:
    """The data stays, and so does the user who owns it."""
    ours = [path for path in (UNIT, RULES, USERS, JOURNAL, LAUNCHER) if templates.MARK in (machine.read(path) or "")]
    if not ours:
        return []
    stop = [machine.run("systemctl", "disable", "--now", UNIT.name)] if UNIT in ours else []
    return [*stop, *map(machine.remove, ours), machine.run("systemctl", "daemon-reload"), *_reload_udev(machine)]


def is_running(machine: Machine) -> bool:
    try:
        machine.run("systemctl", "is-active", UNIT.name).apply()
    except Failure:
        return False
    return True


def is_bridge_only(machine: Machine) -> bool:
    return bool(re.search(r"^ExecStart=.* bridge$", machine.read(UNIT) or "", re.MULTILINE))


def with_settings(text: str, changes: Mapping[str, str | int | None]) -> str:
    """A dewline.toml with these settings changed, and its comments and all else as they were."""
    document = tomlkit.parse(text)
    for key, value in changes.items():
        section, _, name = key.rpartition(".")
        table = document.setdefault(section, tomlkit.table()) if section else document
        if value is None:
            table.pop(name, None)
        else:
            table[name] = value
    return tomlkit.dumps(document)


def _folders(machine: Machine, user: str, data: Path) -> list[Step]:
    account = machine.user(user)
    folder = machine.at(data)
    if folder.exists() and machine.owner(data) == user:
        return []
    if folder.exists() and any(folder.iterdir()):
        raise BadInput("error.install.not_owner", folder=data, user=user)
    # ~/.local and ~/.local/share may be new too, and must not end up as root's.
    in_home = [each for each in data.parents if account and each.is_relative_to(account.pw_dir)]
    missing = [each for each in reversed(in_home) if not machine.at(each).exists()]
    return [machine.make_folder(each, user) for each in (*missing, data)]


def _port(machine: Machine, serial: str | None) -> tuple[str, list[tuple[str, str]]]:
    """The group that may open the port, and the USB devices to write rules for."""
    groups, boards = machine.groups(), list(templates.BOARDS)
    group = "uucp" if "uucp" in groups.values() and "dialout" not in groups.values() else "dialout"
    if not serial or not serial.startswith("/") or not (device := machine.at(serial)).exists():
        return group, boards
    status = device.stat()
    if status.st_gid and status.st_mode & stat.S_IWGRP:
        group = groups.get(status.st_gid, group)
    for folder in machine.at(f"/sys/class/tty/{device.resolve().name}/device").resolve().parents:
        if (folder / "idVendor").exists():
            vendor, product = ((folder / name).read_text().strip() for name in ("idVendor", "idProduct"))
            if not {(vendor, "*"), (vendor, product)} & set(boards):
                boards.append((vendor, product))
            break
    return group, boards


def _reload_udev(machine: Machine) -> list[Step]:
    if not machine.at("/run/udev").exists():  # as in a container
        return []
    return [machine.run("udevadm", "control", "--reload"), machine.run("udevadm", "trigger", "--subsystem-match=tty")]


def _keep_journal(machine: Machine) -> list[Step]:
    """Only where the journal is in memory. Elsewhere, our limit on its size would delete the owner's older logs."""
    if not any(machine.at("/run/log/journal").glob("*/system.journal")):
        return []
    restart = machine.run("systemctl", "restart", "systemd-journald.service")
    return [machine.write(JOURNAL, templates.JOURNAL), restart, machine.run("journalctl", "--flush")]


def closed_folder(machine: Machine, program: Program, user: str) -> Path | None:
    """A folder on the way to the program that the user may not enter, so that the service could not start."""
    for folder in program.folders:
        for each in (*reversed(folder.parents), folder):
            if not machine.at(each).stat().st_mode & stat.S_IXOTH and machine.owner(each) != user:
                return each
    return None
