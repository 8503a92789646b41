"""Connections, transactions and migrations.

The hub and the trigger engine number their migrations apart, since an engine also works in anyone else's database.
"""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib import resources
from pathlib import Path

from dewline.db import damage, loss
from dewline.errors import Failure

FILE_NAME = "dewline.db"
BACKUP_FOLDER = "backups"
APPLICATION_ID = 0x4445574C  # "DEWL"
BUSY_SECONDS = 30
# A commit writes whole pages and a reading touches several tables, so small pages spare the SD card.
PAGE_BYTES = 1024
WAL_BYTES = 16 * 2**20

# Set after each commit, to wake this process's workers at once. Those of other processes find out by polling.
commit_listeners: set[threading.Event] = set()


def migrations(folder: str = "migrations") -> dict[int, str]:
    """The SQL that leads to each schema version, in order."""
    files = (resources.files("dewline.db") / folder).iterdir()
    return dict(sorted((int(file.name[:4]), file.read_text(encoding="utf-8")) for file in files))


ENGINE_MIGRATIONS = migrations("engine_migrations")


def wake_workers() -> None:
    for listener in commit_listeners.copy():
        listener.set()


class Pool:
    """Connections that are made as threads need them, and kept for the next transaction."""

    def __init__(self, make: Callable[[], sqlite3.Connection], *made: sqlite3.Connection) -> None:
        self._make, self._idle, self._closed = make, list(made), False

    @contextmanager
    def borrow(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._make()
        try:
            yield connection
        finally:
            self._idle.append(connection)
            if self._closed:
                self.close()

    def close(self) -> None:
        """A connection that is in use is closed when it comes back."""
        self._closed = True
        while self._idle:
            self._idle.pop().close()


class Database(AbstractContextManager["Database"]):
    """Safe to share between threads: each transaction borrows a connection."""

    def __init__(self, path: Path, backups: Path | None = None) -> None:
        """`backups` is the backup folder, if it is not the usual one."""
        self.path = path
        # Threads queue here rather than in SQLite's busy handler, which sleeps and is not fair.
        self._writing = threading.Lock()
        try:
            # In this order, since another process may be making the first database at this moment.
            if loss.is_expected(path, backups or path.with_name(BACKUP_FOLDER)) and is_empty(path):
                loss.note_lost(path)
            self._pool = Pool(partial(connect, path), open_migrated(path, hub=True))
        except sqlite3.Error as error:
            key = "error.database.open_damaged" if damage.is_damage(error) else "error.database.open"
            raise Failure(key, path=path, problem=str(error)) from None
        loss.note_made(path)

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. Keep it short: the WAL cannot be emptied while it lasts."""
        with self._pool.borrow() as connection, connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        with self._writing, self._pool.borrow() as connection, transaction(connection, durable=durable):
            yield connection

    def close(self) -> None:
        self._pool.close()

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def transaction(connection: sqlite3.Connection, *, durable: bool) -> Iterator[None]:
    """One write transaction. Jobs hear of its asset events as soon as it commits.

    One that is not `durable` skips the flush to disk, so a power cut may undo it, whole.
    """
    connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        sqlite3.Connection.commit(connection)  # a job's connection ignores its own `commit`
    finally:
        connection.rollback()
    wake_workers()


def is_empty(path: Path) -> bool:
    """Whether SQLite would take the file for a new database, as it does one of a single byte."""
    return not path.exists() or path.stat().st_size <= 1


def connect(
    path: Path, timeout: float = BUSY_SECONDS, kind: type[sqlite3.Connection] = sqlite3.Connection
) -> sqlite3.Connection:
    connection = kind(path, timeout, isolation_level=None, check_same_thread=False)
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute(f"PRAGMA journal_size_limit = {WAL_BYTES}")
    return connection


def open_migrated(path: Path, *, hub: bool) -> sqlite3.Connection:
    """Connect, and bring the engine's tables up to date, with the hub's if asked. Writes nothing if they are."""
    connection = connect(path)
    try:
        if hub:
            query = "SELECT 1 FROM pragma_application_id, sqlite_schema WHERE application_id != ?"
            if connection.execute(query, (APPLICATION_ID,)).fetchall():
                raise Failure("error.database.foreign", path=path)
            connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")  # only a new file takes it
            record = f"PRAGMA application_id = {APPLICATION_ID};\nPRAGMA user_version = {{}};"
            _migrate(connection, path, migrations(), "pragma_user_version", record)
        _migrate(connection, path, ENGINE_MIGRATIONS, "asset_schema", "UPDATE asset_schema SET version = {};")
        _use_wal(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def _migrate(db: sqlite3.Connection, path: Path, steps: dict[int, str], table: str, record: str) -> None:
    """Apply the steps after the version in `table`, in one transaction with `record`, which stores the new version."""

    def version() -> int:
        exists = db.execute(f"PRAGMA table_info({table})").fetchall()
        return int(db.execute(f"SELECT * FROM {table}").fetchall()[0][0]) if exists else 0

    if version() == max(steps):
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        current = version()  # again, under the lock: another process may have been starting too
        if current > max(steps):
            raise Failure("error.database.newer", path=path, version=current, known=max(steps))
        missing = [script for number, script in steps.items() if number > current]
        for statement in _statements("\n".join([*missing, record.format(max(steps))])):
            db.execute(statement)


def _use_wal(connection: sqlite3.Connection) -> None:
    """Changing the journal mode ignores the busy timeout, so processes that start together must try again."""
    give_up = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.05)


def _statements(script: str) -> Iterator[str]:
    """Split a script, since `executescript` would commit the transaction that it should share with its record."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
