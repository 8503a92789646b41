"""The changes that installing makes, and the computer that they are made on."""

import grp
import os
import pwd
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from dewline.errors import Failure
from dewline.locales import message


@dataclass(frozen=True)
class Write:
    path: Path
    text: str = field(repr=False)
    mode: int = 0o644
    owner: str | None = None
    shown: str | None = None  # what a dry run prints, when the text holds a secret


@dataclass(frozen=True)
class MakeFolder:
    path: Path
    owner: str


@dataclass(frozen=True)
class Remove:
    path: Path


@dataclass(frozen=True)
class Run:
    command: tuple[str, ...]
    stdin: str = field(default="", repr=False)
    complaint: str = ""  # the key of a message that adds advice to its error


Step = Write | MakeFolder | Remove | Run


def describe(step: Step) -> str:
    match step:
        case Write():
            return f"# ---- {step.path}\n{step.shown or step.text}"
        case MakeFolder():
            return f"$ install -d -m 750 -o {step.owner} {shlex.quote(str(step.path))}"
        case Remove():
            return f"$ rm {shlex.quote(str(step.path))}"
        case Run():
            return f"$ {shlex.join(step.command)}"


class Machine:
    """Every path is taken to be under `root`."""

    def __init__(self, root: Path = Path("/")) -> None:
        self._root = root

    def at(self, path: Path | str) -> Path:
        return self._root / Path(path).relative_to("/")

    def read(self, path: Path) -> str | None:
        try:
            return self.at(path).read_text(encoding="utf-8-sig", errors="replace")
        except (FileNotFoundError, NotADirectoryError):
            return None

    def user(self, name: str) -> pwd.struct_passwd | None:
        try:
            return pwd.getpwnam(name)
        except KeyError:
            return None

    def owner(self, path: Path) -> str | None:
        try:
            return self.at(path).owner()
        except KeyError:
            return None

    def groups(self) -> dict[int, str]:
        return {group.gr_gid: group.gr_name for group in grp.getgrall()}

    def apply(self, step: Step) -> None:
        match step:
            case Write():
                self._write(step)
            case MakeFolder():
                self.at(step.path).parent.mkdir(parents=True, exist_ok=True)
                self.at(step.path).mkdir(exist_ok=True)
                descriptor = os.open(self.at(step.path), os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
                self._hand_over(descriptor, 0o750, step.owner)
                os.close(descriptor)
            case Remove():
                self.at(step.path).unlink(missing_ok=True)
            case Run():
                self.run(step)

    def run(self, step: Run) -> None:
        try:
            done = subprocess.run(step.command, input=step.stdin, capture_output=True, text=True, cwd="/")
        except FileNotFoundError:
            raise Failure("error.install.no_program", program=step.command[0]) from None
        if done.returncode:
            problem = message(step.complaint, problem=done.stderr.strip()) if step.complaint else done.stderr.strip()
            raise Failure("error.install.failed", command=shlex.join(step.command), problem=problem)

    def _write(self, step: Write) -> None:
        """Write a draft and rename it, so that a power cut leaves a whole file and a symlink is not followed."""
        path = self.at(step.path)
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".dewline-")
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(step.text)
            file.flush()
            self._hand_over(descriptor, step.mode, step.owner)
            os.fsync(descriptor)
        Path(draft).replace(path)

    def _hand_over(self, descriptor: int, mode: int, owner: str | None) -> None:
        os.fchmod(descriptor, mode)
        if owner:
            account = self.user(owner)
            if not account:
                raise Failure("error.install.user_not_made", user=owner)
            os.fchown(descriptor, account.pw_uid, account.pw_gid)
