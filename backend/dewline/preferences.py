"""What the owner chooses in the dashboard or by command, and which takes effect with no restart.

It is kept in a file of its own. dewline.toml stays as its author wrote it, and targets' secrets stay out of the
database, which every job and export reads.
"""

import fcntl
import os
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dewline.errors import BadInput

FILE_NAME = "preferences.json"
KEYS = ("language", "units", "alerts.quiet_from", "alerts.quiet_to")  # the settings that can be chosen here


class SavedTarget(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    url: str = Field(repr=False)


class Preferences(BaseModel):
    model_config = ConfigDict(frozen=True)

    settings: dict[str, str] = {}  # by the names in KEYS
    targets: tuple[SavedTarget, ...] = ()
    address: str | None = None  # where the owner's browser found the dashboard, for links in notifications

    def replace(self, **changes: object) -> "Preferences":
        return self.model_copy(update=changes)


def load(folder: Path) -> Preferences:
    path = folder / FILE_NAME
    try:
        return Preferences.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return Preferences()
    except (OSError, ValidationError) as error:
        # Pydantic's whole text would quote the file, secrets and all.
        problem = error.strerror if isinstance(error, OSError) else error.errors()[0]["msg"]
        raise BadInput("error.preferences_unreadable", path=path, problem=problem) from None


def update(folder: Path, change: Callable[[Preferences], Preferences]) -> None:
    """One process changes the file at a time, and a power cut leaves it as it was or as it should be."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        before = load(folder)
        if (after := change(before)) != before:
            _write(folder, after)
            os.fsync(handle)
    finally:
        os.close(handle)


def _write(folder: Path, preferences: Preferences) -> None:
    draft = folder / f".{FILE_NAME}.new"
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    if os.geteuid() == 0:  # under sudo, or the service could no longer read it
        os.chown(draft, folder.stat().st_uid, folder.stat().st_gid)
    with draft.open("w", encoding="utf-8") as file:
        file.write(preferences.model_dump_json(indent=2) + "\n")
        file.flush()
        os.fsync(file)
    draft.replace(folder / FILE_NAME)
