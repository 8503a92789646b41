"""The changes that installing makes, and the computer that they are made on."""

import grp
import os
import pwd
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from dewline.errors import Failure
from dewline.locales import Message


class Step(NamedTuple):
    """A change that has been planned and not yet made."""

    shown: str  # what a dry run prints, which holds no secret
    apply: Callable[[], object]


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

    def write(self, path: Path, text: str, mode: int = 0o644, owner: str | None = None, shown: str = "") -> Step:
        return Step(f"# ---- {path}\n{shown or text}", lambda: self._write(self.at(path), text, mode, owner))

    def make_folder(self, path: Path, owner: str) -> Step:
        def apply() -> None:
            self.at(path).mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self.at(path), os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            self._hand_over(descriptor, 0o750, owner)
            os.close(descriptor)

        return Step(f"$ install -d -m 750 -o {owner} {shlex.quote(str(path))}", apply)

    def remove(self, path: Path) -> Step:
        return Step(f"$ rm {shlex.quote(str(path))}", lambda: self.at(path).unlink(missing_ok=True))

    def run(self, *command: str, stdin: str = "", hint: Message | str = "") -> Step:
        """`hint` is added to the error if the command fails."""
        return Step(f"$ {shlex.join(command)}", lambda: self._run(command, stdin, hint))

    def _run(self, command: tuple[str, ...], stdin: str, hint: Message | str) -> None:
        # `dewline password` must see the settings as the service will, without this shell's.
        environ = {name: value for name, value in os.environ.items() if not name.startswith("DEWLINE_")}
        try:
            done = subprocess.run(command, input=stdin, capture_output=True, text=True, cwd="/", env=environ)
        except FileNotFoundError:
            raise Failure("error.install.no_program", program=command[0]) from None
        if done.returncode:
            raise Failure("error.install.failed", command=shlex.join(command), problem=done.stderr.strip(), hint=hint)

    def _write(self, path: Path, text: str, mode: int, owner: str | None) -> None:
        """Write a draft and rename it, so that a power cut leaves a whole file and a symlink is not followed."""
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".dewline-")
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            self._hand_over(descriptor, mode, owner)
            os.fsync(descriptor)
        Path(draft).replace(path)

    def _hand_over(self, descriptor: int, mode: int, owner: str | None) -> None:
        os.fchmod(descriptor, mode)
        if owner:
            if not (account := self.user(owner)):
                raise Failure("error.install.user_not_made", user=owner)
            os.fchown(descriptor, account.pw_uid, account.pw_gid)
