"""Backups. One is a single SQLite file: the database, with the data folder's own files in one more table."""

import fcntl
import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from dewline import settings, times
from dewline.db import database
from dewline.db.database import Database
from dewline.errors import BadInput, Failure

# What people write in the data folder: settings, crops and jobs. Spools are left out: they belong to their bridges.
_FILES = (settings.FILE_NAME, "crops/*.toml", "*.py", "jobs/*.py")
_FILE_NAME = re.compile(rf"{re.escape(settings.FILE_NAME)}|crops/[^/\0]+\.toml|(jobs/)?[^/\0]+\.py")
_DATABASE_FILES = tuple(database.FILE_NAME + suffix for suffix in ("", "-wal", "-shm", "-journal"))
# A backup must never be what fills the card.
SPARE_BYTES = 200 * 2**20


def folder_of(deployment: settings.Settings) -> Path:
    return deployment.data / (deployment.backup.folder or Path("backups")).expanduser()


def stamp(time: int) -> str:
    """For file names, which then sort by time."""
    return times.to_datetime(time).strftime("%Y%m%dT%H%M%SZ")


def nightly_path(folder: Path, time: int) -> Path:
    return folder / f"nightly-{stamp(time)}.db"


def nightly_backups(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob("nightly-????????T??????Z.db"))


def create(data: Path, target: Path) -> None:
    """Copy one moment of a hub, running or not. `target` appears only when it is whole and has been checked."""
    source = data / database.FILE_NAME
    if not source.exists():
        raise BadInput(f"There is no database in {data}. Name the hub's data folder with --data.")
    if target.exists():
        raise BadInput(f"{target} exists already. Choose another name.")
    try:
        _check_room(target.parent, sum(path.stat().st_size for path in _existing(data, _DATABASE_FILES)))
        with _scratch(target.parent) as scratch:
            draft = scratch / "backup"
            draft.touch(0o600)  # it holds passwords
            with closing(sqlite3.connect(source, database.BUSY_SECONDS)) as live, closing(sqlite3.connect(draft)) as db:
                live.backup(db)
                db.execute("PRAGMA journal_mode = DELETE")
                if damage := find_damage(db):
                    raise Failure(f"{source} is damaged ({damage}), so it was not copied. Restore an earlier backup.")
                with db:
                    db.execute("CREATE TABLE backup_files (name TEXT PRIMARY KEY, data BLOB NOT NULL)")
                    files = ((str(path.relative_to(data)), path.read_bytes()) for path in _existing(data, _FILES))
                    db.executemany("INSERT INTO backup_files VALUES (?, ?)", files)
            _put(draft, target)
    except (OSError, sqlite3.Error) as error:
        raise Failure(f"Cannot back up {source} to {target}: {_cause(error)}.") from None


def restore(backup: Path, data: Path, now: int) -> Path | None:
    """Make `data` what the backup holds. Whatever that replaces is moved to the folder returned."""
    if not backup.is_file():
        raise BadInput(f"There is no file {backup}.")
    if os.geteuid() == 0 and data.stat().st_uid != 0:
        raise Failure(f"Run this as the owner of {data}. Dewline could not write to files that root had restored.")
    try:
        _check_room(data, backup.stat().st_size)
        with _unused(data / database.FILE_NAME), _scratch(data) as scratch:
            names = _unpack(backup, scratch)
            replaced = _existing(data, _DATABASE_FILES) + [data / name for name in names if (data / name).exists()]
            aside = Path(tempfile.mkdtemp(prefix=f"before-restore-{stamp(now)}-", dir=data)) if replaced else None
            if aside:
                for path in replaced:
                    _put(path, aside / path.relative_to(data))
            for name in (*names, database.FILE_NAME):
                _put(scratch / name, data / name)
            return aside
    except OSError as error:
        raise Failure(f"Cannot restore {backup} to {data}: {_cause(error)}.") from None


def find_damage(connection: sqlite3.Connection) -> str | None:
    try:
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.OperationalError):  # busy or unreadable, which says nothing of the contents
            raise
        return str(error)
    return None if verdict == "ok" else str(verdict).splitlines()[-1]


def _unpack(backup: Path, folder: Path) -> list[str]:
    """Leave a database of this version in `folder`, and the files whose names are returned."""
    path = folder / database.FILE_NAME
    shutil.copyfile(backup, path)
    try:
        with closing(sqlite3.connect(path)) as db:
            version, owner = db.execute("SELECT * FROM pragma_user_version, pragma_application_id").fetchone()
            if owner != database.APPLICATION_ID:
                raise sqlite3.DatabaseError("it is another program's database, or empty")
            if version > max(database.migrations()):
                raise BadInput(f"{backup} was made by a newer Dewline. Upgrade Dewline to restore it.")
            if damage := find_damage(db):
                raise sqlite3.DatabaseError(damage)
            files = dict(db.execute("SELECT CAST(name AS TEXT), CAST(data AS BLOB) FROM backup_files"))
            if not all(map(_FILE_NAME.fullmatch, files)):
                raise sqlite3.DatabaseError("it names a file outside the data folder")
            db.execute("DROP TABLE backup_files")
    except sqlite3.Error as error:
        raise BadInput(f"{backup} is not a sound Dewline backup ({error}). Nothing was changed.") from None

    # Redis may hold readings from after the backup.
    with Database(path) as restored, restored.write() as connection:
        connection.execute("UPDATE stations SET generation = hex(randomblob(6))")
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch(0o600)
        (folder / name).write_bytes(content)
    return list(files)


@contextmanager
def _unused(path: Path) -> Iterator[None]:
    """Every open connection holds a lock on the file. Asking the kernel works on a damaged database too."""
    if not path.exists():
        yield
        return
    with path.open("r+b") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise Failure(
                f"Dewline is running on {path.parent}. Stop it first, as with `sudo systemctl stop dewline`."
            ) from None
        yield


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """A folder on the same disk. Each holds a lock while in use, so what a power cut left behind can be removed."""
    for left in parent.glob(".dewline-partial-*"):
        with suppress(OSError), _locked(left) as abandoned:  # in /tmp it may be another user's
            if abandoned:
                shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=".dewline-partial-", dir=parent) as name, _locked(Path(name)):
        yield Path(name)


@contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held = True
        except OSError:
            held = False
        yield held
    finally:
        os.close(descriptor)


def _put(source: Path, target: Path) -> None:
    """Rename so that a power cut cannot leave the new name on half a file."""
    target.parent.mkdir(exist_ok=True)
    _flush(source)
    source.replace(target)
    _flush(target.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _check_room(folder: Path, size: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < size + SPARE_BYTES:
        needed = (size + SPARE_BYTES) // 2**20
        raise Failure(f"{folder} has {free // 2**20} MiB free, and this needs {needed} MiB. Make room there.")


def _existing(data: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(data.glob(pattern)) if path.is_file()]


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
