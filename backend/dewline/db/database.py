"""The hub's SQLite file: connections, transactions and migrations."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Self

from dewline.assets import schema
from dewline.db import wakeup
from dewline.errors import Failure

FILE_NAME = "dewline.db"
APPLICATION_ID = 0x4445574C  # "DEWL"
BUSY_SECONDS = 30
# A commit writes whole pages and a reading touches several tables, so small pages spare the SD card.
PAGE_BYTES = 1024


def migrations() -> dict[int, str]:
    """The SQL that leads to each schema version, in order."""
    files = (resources.files("dewline.db") / "migrations").iterdir()
    return dict(sorted((int(file.name[:4]), file.read_text(encoding="utf-8")) for file in files))


class Database:
    """Safe to share between threads: each transaction borrows a connection."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        self._closed = False
        # Threads queue here rather than in SQLite's busy handler, which sleeps and is not fair.
        self._writing = threading.Lock()
        try:
            self._migrate()
        except BaseException as error:
            self.close()
            if isinstance(error, sqlite3.Error):
                raise Failure(f"Cannot open the database {path}: {error}.") from None
            raise

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. Keep it short: the WAL cannot be emptied while it lasts."""
        with self._borrow() as connection, connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """One transaction. Jobs hear of its asset events as soon as it commits.

        One that is not `durable` skips the flush to disk, so a power cut may undo it, whole.
        """
        with self._writing, self._borrow() as connection, connection:
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
        wakeup.notify()

    def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _borrow(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            self._configure(connection)
        try:
            yield connection
        finally:
            self._idle.append(connection)
            if self._closed:
                self.close()

    @staticmethod
    def _configure(connection: sqlite3.Connection) -> None:
        try:
            for pragma in ("synchronous = FULL", "foreign_keys = ON", f"journal_size_limit = {schema.WAL_BYTES}"):
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise

    def _migrate(self) -> None:
        steps = migrations()
        with self._borrow() as connection:
            if self._version(connection, max(steps)) < max(steps):
                connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    # Asked again under the lock, as another process may have been starting too.
                    current = self._version(connection, max(steps))
                    for version in (version for version in steps if version > current):
                        for statement in _statements(steps[version]):
                            connection.execute(statement)
                        connection.execute(f"PRAGMA user_version = {version}")
                    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            schema.use_wal(connection)
            schema.install(connection)

    def _version(self, connection: sqlite3.Connection, newest: int) -> int:
        query = "SELECT *, EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_user_version, pragma_application_id"
        version, owner, used = connection.execute(query).fetchone()
        if used and owner != APPLICATION_ID:
            raise Failure(f"{self.path} is not a Dewline database. Choose another folder with --data.")
        if version > newest:
            raise Failure(
                f"{self.path} was written by a newer Dewline (schema {version}; this one knows up to {newest}). "
                "It has not been touched. Upgrade Dewline to open it."
            )
        return int(version)


def _statements(script: str) -> Iterator[str]:
    """Split a script, since `executescript` would commit the transaction that it should share with its record."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
