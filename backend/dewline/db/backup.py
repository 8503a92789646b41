"""Backups. One is a single SQLite file: the database, with the data folder's own files in one more table."""

import fcntl
import os
import re
import shlex
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from dewline import preferences, settings, times
from dewline.db import Database, damage, database, holdings, loss
from dewline.errors import BadInput, Failure
from dewline.locales import Message, message

# What people write in the data folder: settings, crops and jobs. Spools are left out: they belong to their bridges.
_FILES = (settings.FILE_NAME, preferences.FILE_NAME, "crops/*.toml", "*.py", "jobs/*.py")
_FILE_NAME = re.compile(rf"{re.escape(_FILES[0])}|{re.escape(_FILES[1])}|crops/[^/\0]+\.toml|(jobs/)?[^/\0]+\.py")
_DATABASE_FILES = tuple(database.FILE_NAME + suffix for suffix in ("", "-wal", "-shm", "-journal"))
# A backup must never be what fills the card.
SPARE_BYTES = 200 * 2**20


def folder_of(deployment: settings.Settings) -> Path:
    return deployment.data / (deployment.backup.folder or Path(database.BACKUP_FOLDER)).expanduser()


def stamp(time: int) -> str:
    """For file names, which then sort by time."""
    return times.to_datetime(time).strftime("%Y%m%dT%H%M%SZ")


def nightly_path(folder: Path, time: int) -> Path:
    return folder / f"nightly-{stamp(time)}.db"


def nightly_backups(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob("nightly-????????T??????Z.db"))


def every(folder: Path) -> list[Path]:
    """The nightly ones and those made by hand, oldest first by their names."""
    return sorted(folder.glob("*-????????T??????Z.db"), key=lambda path: path.name.rpartition("-")[2])


def best(deployment: settings.Settings) -> Path | None:
    """The backup to offer. After a loss that is one from before it, however much the later ones have gathered."""
    lost = loss.noticed(deployment.data / database.FILE_NAME)
    found = every(folder_of(deployment))
    earlier = [path for path in found if lost and int(path.stat().st_mtime * times.SECOND) <= lost]
    return holdings.fullest(earlier if lost else found)


def remedy_for_loss(deployment: settings.Settings) -> Message:
    if found := best(deployment):
        return message("loss.restore", backup=shlex.quote(str(found)))
    return message("loss.no_backup", folder=str(folder_of(deployment)))


def delete_old(folder: Path, newest: Path, keep: int) -> None:
    """Leave `keep` nightly backups, and any older one that holds what they lack.

    `newest` is always among them, even if a wrong clock has dated it first.
    """
    others = [path for path in nightly_backups(folder) if path != newest]
    old = others[: max(len(others) - (keep - 1), 0)]
    for path in set(old).difference(holdings.irreplaceable(old, [newest, *others[len(old) :]])):
        path.unlink()


def create(data: Path, target: Path) -> None:
    """Copy one moment of a hub, running or not. `target` appears only when it is whole and has been checked."""
    source = data / database.FILE_NAME
    if database.is_empty(source):
        raise BadInput("error.backup.no_database", folder=data)
    if target.exists():
        raise BadInput("error.backup.exists", path=target)
    try:
        _check_room(target.parent, sum(path.stat().st_size for path in _existing(data, _DATABASE_FILES)))
        with _scratch(target.parent) as scratch:
            draft = scratch / "backup"
            draft.touch(0o600)  # it holds passwords
            with closing(sqlite3.connect(source, database.BUSY_SECONDS)) as live, closing(sqlite3.connect(draft)) as db:
                live.backup(db)
                db.execute("PRAGMA journal_mode = DELETE")
                if problem := damage.in_structure(db):
                    raise Failure("error.backup.damaged", path=source, problem=problem)
                if count := sum(last - first + 1 for _, first, last in damage.in_blocks(db)):
                    raise Failure("error.backup.damaged_blocks", path=source, count=count)
                with db:
                    db.execute("CREATE TABLE backup_files (name TEXT PRIMARY KEY, data BLOB NOT NULL)")
                    files = ((str(path.relative_to(data)), path.read_bytes()) for path in _existing(data, _FILES))
                    db.executemany("INSERT INTO backup_files VALUES (?, ?)", files)
            _put(draft, target)
    except (OSError, sqlite3.Error) as error:
        raise Failure("error.backup.failed", source=source, target=target, problem=_cause(error)) from None


def restore(backup: Path, data: Path, now: int) -> Path | None:
    """Make `data` what the backup holds. Whatever that replaces is moved to the folder returned."""
    if not backup.is_file():
        raise BadInput("error.backup.no_file", path=backup)
    if os.geteuid() == 0 and data.stat().st_uid != 0:
        raise Failure("error.backup.as_root", folder=data)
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
            loss.note_made(data / database.FILE_NAME)
            loss.forget(data / database.FILE_NAME)
            return aside
    except OSError as error:
        raise Failure("error.backup.restore_failed", source=backup, target=data, problem=_cause(error)) from None


def _unpack(backup: Path, folder: Path) -> list[str]:
    """Leave a database of this version in `folder`, and the files whose names are returned."""
    path = folder / database.FILE_NAME
    shutil.copyfile(backup, path)
    try:
        with closing(sqlite3.connect(path)) as db:
            version, owner = db.execute("SELECT * FROM pragma_user_version, pragma_application_id").fetchone()
            if owner != database.APPLICATION_ID:
                raise BadInput("error.backup.unsound", path=backup, problem=message("error.backup.foreign"))
            if version > max(database.migrations()):
                raise BadInput("error.backup.newer", path=backup)
            # A damaged block is no reason to refuse what may be the only backup: the hub sets it aside.
            if problem := damage.in_structure(db):
                raise sqlite3.DatabaseError(problem)
            files = dict(db.execute("SELECT CAST(name AS TEXT), CAST(data AS BLOB) FROM backup_files"))
            if not all(map(_FILE_NAME.fullmatch, files)):
                raise BadInput("error.backup.unsound", path=backup, problem=message("error.backup.outside"))
            db.execute("DROP TABLE backup_files")
    except sqlite3.Error as error:
        raise BadInput("error.backup.unsound", path=backup, problem=str(error)) from None

    # A new generation makes Redis's entries unusable, as they may hold readings from after the backup.
    with Database(path) as restored, restored.write() as connection:
        connection.execute("UPDATE stations SET generation = hex(randomblob(6))")
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch(0o600)
        (folder / name).write_bytes(content)
    return list(files)


@contextmanager
def _unused(path: Path) -> Iterator[None]:
    """Keep others out, by the POSIX lock that every SQLite connection holds. This works on a damaged file too."""
    if not path.exists():
        yield
        return
    with path.open("r+b") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise Failure("error.backup.in_use", folder=path.parent) from None
        yield


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """A folder on the same disk. Each holds a lock while in use, so what a power cut left behind can be removed."""
    for left in parent.glob(".dewline-partial-*"):
        # It fails if the folder is in use or, as may be in /tmp, another user's.
        with suppress(OSError), FileLock(left / "lock", blocking=False):
            shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=".dewline-partial-", dir=parent) as name, FileLock(Path(name, "lock")):
        yield Path(name)


def _put(source: Path, target: Path) -> None:
    """Rename so that a power cut cannot leave the new name on half a file."""
    target.parent.mkdir(exist_ok=True)
    with source.open("rb") as file:
        os.fsync(file)
    source.replace(target)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _check_room(folder: Path, size: int) -> None:
    free, needed = shutil.disk_usage(folder).free, size + SPARE_BYTES
    if free < needed:
        raise Failure("error.backup.no_room", folder=folder, free=free // 2**20, needed=needed // 2**20)


def _existing(data: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(data.glob(pattern)) if path.is_file()]


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
