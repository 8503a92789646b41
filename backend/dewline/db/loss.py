"""Noticing that a database has been emptied or deleted, which SQLite takes for a new start.

Two empty files lie beside the database. `.made` says that there has been one, and `.lost` that it has gone and nobody
has yet restored it or chosen to start afresh. Meanwhile the hub runs on a new one, so that no reading is turned away.
"""

import logging
import os
from contextlib import suppress
from pathlib import Path

log = logging.getLogger(__name__)


def is_expected(path: Path, backups: Path) -> bool:
    """Whether there should be a database. A folder from before the `.made` file has only its backups to show that."""
    return _mark(path, "made").exists() or any(backups.glob("nightly-*.db"))


def note_made(path: Path) -> None:
    if not _mark(path, "made").exists():
        with suppress(OSError):  # a full or read-only disk, on which the next start tries again
            _mark(path, "made").touch()


def note_lost(path: Path) -> None:
    """Call before the new database is made, so that a power cut cannot leave that without this."""
    log.error("The database %s was empty or missing, so a new one is started. `dewline doctor` says what to do.", path)
    with suppress(FileExistsError), _mark(path, "lost").open("x") as file:
        os.fsync(file)


def noticed(path: Path) -> int | None:
    """When a loss was noticed that has not been dealt with."""
    try:
        return int(_mark(path, "lost").stat().st_mtime * 1000)
    except FileNotFoundError:
        return None


def forget(path: Path) -> None:
    _mark(path, "lost").unlink(missing_ok=True)


def _mark(path: Path, name: str) -> Path:
    return path.with_name(f"{path.name}.{name}")
