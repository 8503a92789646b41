"""The spool: an SQLite file for each station, where each line is committed before it is sent.

Lines are only ever added at one end and removed at the other, and what has been sent is kept as ranges of their ids.
So a line costs one page and one fsync, and no query reads more than the rows it returns.
"""

import logging
import sqlite3
import sys
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import count, groupby
from pathlib import Path
from typing import NamedTuple, Self

from dewline_edge import BridgeError, salvage
from dewline_edge.event import Line

log = logging.getLogger(__name__)

DEFAULT_LIMIT = 500_000_000
KEEP_HOURS = 14 * 24
BATCH_LINES = 1000
# JSON can take six bytes to escape one, and the event must still fit MAX_EVENT_BYTES.
BATCH_BYTES = 256 * 1024
# How far back a source looks for a line that comes again. Mosquitto queues 1,000 messages unless told otherwise.
RECENT_LINES = 2000
BUSY_SECONDS = 1
# A commit writes whole pages, so small ones spare the SD card.
PAGE_BYTES = 1024
# Disk set aside for when it fills: twice the size of the write-ahead log at a checkpoint.
RESERVE_BYTES = 2 * 2**20

VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE streams (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, boot_id TEXT NOT NULL);
CREATE TABLE lines (
    id INTEGER PRIMARY KEY, stream INTEGER NOT NULL, n INTEGER NOT NULL,
    time INTEGER NOT NULL, mono INTEGER NOT NULL, synced INTEGER NOT NULL, data BLOB NOT NULL
);
CREATE TABLE sent (first INTEGER PRIMARY KEY, last INTEGER NOT NULL);
CREATE TABLE hours (id INTEGER PRIMARY KEY, sent_up_to INTEGER NOT NULL);
CREATE TABLE state (
    port TEXT, problem TEXT, last_problem TEXT,
    dropped INTEGER NOT NULL DEFAULT 0, dropped_from INTEGER, dropped_to INTEGER
);
INSERT INTO state DEFAULT VALUES;
PRAGMA user_version = {VERSION};
COMMIT;
"""


class SpoolError(BridgeError):
    """The spool cannot be used. The text says why."""


class SpoolFull(SpoolError):
    """The disk has no room."""


class SpoolReplaced(SpoolError):
    """The spool was damaged, and a new one has taken its place. The same call can be made again."""


class Stream(NamedTuple):
    name: str
    boot_id: str


class Batch(NamedTuple):
    ids: range
    stream: Stream
    lines: list[Line]


class Loss(NamedTuple):
    """Lines that will never reach the hub, and the times of the first and the last."""

    lines: int
    start: int
    stop: int


class Tally(NamedTuple):
    kept: int
    backlog: int
    dropped: int


def spool_path(folder: Path, station: str) -> Path:
    return folder / "spool" / f"{station}.db"


class Spool:
    """Safe to share between threads. Only one process may `put`. `limit` is in bytes."""

    def __init__(self, path: Path, limit: int = DEFAULT_LIMIT) -> None:
        self.path = path
        self._limit = limit
        self._reserve = path.with_suffix(".reserve")
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._closed = False
        self._last_id = 0
        try:
            with suppress(SpoolReplaced):  # which has set the last id
                self._last_id = self._read_last_id()
        except SpoolError:
            self.close()
            raise

    def put(self, stream: Stream, lines: Sequence[Line]) -> Loss | None:
        """Return once the lines are on the disk, with any unsent ones that were dropped to keep within the limit."""
        with self._transaction(durable=True) as db:
            db.execute("INSERT OR IGNORE INTO streams (name, boot_id) VALUES (?, ?)", stream)
            (number,) = db.execute("SELECT id FROM streams WHERE name = ?", (stream.name,)).fetchone()
            rows = ((row, number, *line) for row, line in enumerate(lines, self._last_id + 1))
            db.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            loss = _trim(db, self._limit)
        self._last_id += len(lines)
        return loss

    def newest(self, boot_id: str, since: int) -> Batch | None:
        """The unsent lines at the very end, as far back as the monotonic time `since` of this boot."""
        with self._transaction() as db:
            unsent = _unsent(db)
            if not unsent or unsent[-1].stop != _kept(db).stop:
                return None
            batch = _batch(db, unsent[-1], "DESC", since)
        return batch if batch and batch.stream.boot_id == boot_id else None

    def oldest(self, before: int = sys.maxsize) -> Batch | None:
        """The first unsent lines, of those with an id below `before`."""
        with self._transaction() as db:
            unsent = _unsent(db, before)
            return _batch(db, unsent[0], "ASC", 0) if unsent else None

    def recent(self) -> list[Line]:
        """The last lines, sent or not and of any stream, oldest first."""
        query = f"SELECT n, time, mono, synced, data FROM lines ORDER BY id DESC LIMIT {RECENT_LINES}"
        with self._transaction() as db:
            return list(map(Line._make, db.execute(query)))[::-1]

    def end(self) -> int:
        """The id that the next line will have."""
        return self._last_id + 1

    def mark_sent(self, batch: Batch) -> None:
        """Not synced to the disk: if a power cut undoes it, the lines are sent again, which is harmless."""
        first, last = batch.ids[0], batch.ids[-1]
        with self._transaction() as db:
            touching = "FROM sent WHERE last >= ? - 1 AND first <= ? + 1"
            ends = [first, last, *db.execute(f"SELECT min(first), max(last) {touching}", (first, last)).fetchone()]
            db.execute(f"DELETE {touching}", (first, last))
            db.execute("INSERT INTO sent VALUES (?, ?)", (min(filter(None, ends)), max(filter(None, ends))))

    def mark_all_unsent(self) -> int:
        with self._transaction(durable=True) as db:
            db.execute("DELETE FROM sent")
            db.execute("DELETE FROM hours")
            return len(_kept(db))

    def count_hour(self) -> None:
        """Call once an hour, to remove what was sent 14 days ago. Hours are counted since the clock may be wrong."""
        with self._transaction() as db:
            hour = db.execute("INSERT INTO hours (sent_up_to) VALUES (?)", (_first_unsent(db),)).lastrowid or 0
            (stop,) = db.execute("SELECT max(sent_up_to) FROM hours WHERE id <= ?", (hour - KEEP_HOURS,)).fetchone()
            db.execute("DELETE FROM hours WHERE id <= ?", (hour - KEEP_HOURS,))
            if stop:
                _remove(db, stop)

    def keep_reserve(self) -> None:
        """Call while the disk has room: it sets some aside for `make_room`, and lets the spool grow again."""
        if not self._reserve.exists():
            self._reserve.write_bytes(bytes(RESERVE_BYTES))
        with self._connection() as db:
            db.execute(f"PRAGMA max_page_count = {2**30}")

    def make_room(self) -> bool:
        """Give up some lines that were kept only for a resend. Say whether there were any.

        Even a deletion needs room in the write-ahead log. Deleting the reserve file frees enough disk for a
        checkpoint, which empties the log. The spool is then kept from growing, so that later checkpoints fit too.
        """
        with self._connection() as db, suppress(sqlite3.OperationalError):
            self._reserve.unlink(missing_ok=True)
            db.execute("PRAGMA max_page_count = 1")
            db.execute("PRAGMA wal_checkpoint(RESTART)")
        with self._transaction() as db:
            spare = range(_kept(db).start, _first_unsent(db))[:BATCH_LINES]
            _remove(db, spare.stop)
        return bool(spare)

    def count_loss(self, loss: Loss) -> None:
        with self._transaction(durable=True) as db:
            _count(db, loss)

    def save_state(self, port: str, problem: str | None) -> None:
        """Store what `status` and `doctor` show."""
        with self._transaction() as db:
            db.execute(
                "UPDATE state SET port = ?, problem = ?, last_problem = coalesce(?, last_problem)",
                (port, problem, problem),
            )

    def tally(self) -> Tally:
        with self._transaction() as db:
            return tally(db)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._disconnect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_last_id(self) -> int:
        with self._transaction() as db:
            return int(max(_kept(db).stop - 1, db.execute("SELECT ifnull(max(last), 0) FROM sent").fetchone()[0]))

    @contextmanager
    def _transaction(self, *, durable: bool = False) -> Iterator[sqlite3.Connection]:
        with self._connection() as db, db:
            db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._closed:
                raise SpoolError(f"The spool {self.path} is closed.")
            try:
                yield self._db or self._connect()
            except (sqlite3.Error, OSError) as error:
                raise self._explain(error) from error

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            if not check_version(db, self.path):
                db.execute(f"PRAGMA page_size = {PAGE_BYTES}")
                db.execute("PRAGMA journal_mode = WAL")
                db.executescript(_SCHEMA)
            db.execute("PRAGMA cache_size = -512")
            db.execute(f"PRAGMA journal_size_limit = {2 * 2**20}")
        except BaseException:
            db.close()
            raise
        self._db = db
        return db

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def _explain(self, error: Exception) -> SpoolError:
        if _is_damage(error):
            return self._start_afresh()
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            return SpoolFull(f"The disk that holds {self.path} is full.")
        return SpoolError(f"Cannot use the spool {self.path}: {error}.")

    def _start_afresh(self) -> SpoolError:
        """Replace a damaged spool, so that a worn card does not stop the station for the rest of the season."""
        self._disconnect()
        names = (Path(f"{self.path}.damaged{f'-{number}' if number > 1 else ''}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            for suffix in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    Path(f"{self.path}{suffix}").replace(f"{aside}{suffix}")
            db, saved = self._connect(), 0
            # With no room for the copy, new lines still have a spool.
            with suppress(sqlite3.Error), closing(salvage.connect(aside)) as damaged:
                # New ids follow the old, so a batch that is being sent now marks none of them as sent.
                saved = _copy_lines(damaged, db, self._last_id + 1)
            self._last_id += saved
            text = (
                f"The spool was damaged, so a new one has been started with the {saved:,} lines that could be read. "
                f"The old one is kept as {aside}. The SD card may be wearing out."
            )
            db.execute("UPDATE state SET last_problem = ?", (text,))
        except (sqlite3.Error, OSError) as error:
            return SpoolError(f"The spool {self.path} is damaged and cannot be replaced: {error}.")
        log.error(text)
        return SpoolReplaced(text)


def check_version(db: sqlite3.Connection, path: Path) -> int:
    """The schema version, which is 0 for a new file."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise SpoolError(f"{path} was written by a newer Dewline. It has not been touched. Upgrade to open it.")
    return int(version)


def tally(db: sqlite3.Connection) -> Tally:
    return Tally(len(_kept(db)), sum(map(len, _unsent(db))), db.execute("SELECT dropped FROM state").fetchone()[0])


def _is_damage(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _copy_lines(damaged: sqlite3.Connection, db: sqlite3.Connection, first: int) -> int:
    """Copy what can be read into an empty spool, numbered from `first` with no hole, and say how many lines."""
    known = {number: (name, boot_id) for number, name, boot_id in salvage.table(damaged, "streams")}
    sent = [(start, last) for start, last in salvage.table(damaged, "sent") if type(start) is type(last) is int]
    end = first
    with db:
        db.execute("PRAGMA synchronous = FULL")
        db.execute("BEGIN IMMEDIATE")
        runs = groupby(salvage.lines(damaged), lambda row: (row[1], any(a <= row[0] <= b for a, b in sent)))
        for (stream, was_sent), rows in runs:
            # Lines whose stream has lost its name are still readings, so they go out under a new one.
            name, boot_id = known.get(stream) or (uuid.uuid4().hex,) * 2
            db.execute("INSERT OR IGNORE INTO streams VALUES (?, ?, ?)", (stream, name, boot_id))
            start, renumbered = end, ((number, *row[1:]) for number, row in enumerate(rows, end))
            end += db.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?)", renumbered).rowcount
            if was_sent:
                db.execute("INSERT INTO sent VALUES (?, ?)", (start, end - 1))
    return end - first


def _kept(db: sqlite3.Connection) -> range:
    first, last = db.execute("SELECT (SELECT min(id) FROM lines), (SELECT max(id) FROM lines)").fetchone()
    return range(first, last + 1) if first else range(0)


def _unsent(db: sqlite3.Connection, before: int = sys.maxsize) -> list[range]:
    kept = _kept(db)
    holes, start, stop = [], kept.start, min(kept.stop, before)
    for first, last in db.execute("SELECT first, last FROM sent ORDER BY first").fetchall():
        holes.append(range(start, min(first, stop)))
        start = max(start, last + 1)
    return [hole for hole in (*holes, range(start, stop)) if hole]


def _first_unsent(db: sqlite3.Connection) -> int:
    return next((hole.start for hole in _unsent(db)), _kept(db).stop)


def _batch(db: sqlite3.Connection, ids: range, order: str, since: int) -> Batch | None:
    """Lines of one stream from one end of a range."""
    query = f"SELECT * FROM lines WHERE id BETWEEN ? AND ? ORDER BY id {order} LIMIT {BATCH_LINES}"
    rows = db.execute(query, (ids[0], ids[-1])).fetchall()
    end, number = rows[0][:2]
    lines, size = [], 0
    for _, stream, n, time, mono, synced, data in rows:
        size += len(data)
        if stream != number or mono < since or size > BATCH_BYTES:
            break
        lines.append(Line(n, time, mono, bool(synced), data))
    if not lines:
        return None
    stream = Stream(*db.execute("SELECT name, boot_id FROM streams WHERE id = ?", (number,)).fetchone())
    first = min(end, rows[len(lines) - 1][0])
    return Batch(range(first, first + len(lines)), stream, sorted(lines))


def _trim(db: sqlite3.Connection, limit: int) -> Loss | None:
    pages = db.execute("PRAGMA page_count").fetchone()[0] - db.execute("PRAGMA freelist_count").fetchone()[0]
    size, kept = pages * PAGE_BYTES, _kept(db)
    if size <= limit:
        return None
    # A little extra, so that a full spool is not trimmed for every line.
    excess = len(kept) * (size - limit) // size + min(len(kept) // 100, BATCH_LINES)
    return _remove(db, kept.start + excess)


def _remove(db: sqlite3.Connection, stop: int) -> Loss | None:
    """Remove the lines before `stop`, and count those that had not been sent."""
    lost = _unsent(db, stop)
    loss = None
    if lost:
        span = db.execute("SELECT min(time), max(time) FROM lines WHERE id IN (?, ?)", (lost[0][0], lost[-1][-1]))
        loss = Loss(sum(map(len, lost)), *span.fetchone())
        _count(db, loss)
    db.execute("DELETE FROM lines WHERE id < ?", (stop,))
    db.execute("DELETE FROM sent WHERE last < ?", (stop - 1,))
    db.execute("DELETE FROM streams WHERE id < (SELECT stream FROM lines ORDER BY id LIMIT 1)")
    return loss


def _count(db: sqlite3.Connection, loss: Loss) -> None:
    db.execute("UPDATE state SET dropped = dropped + ?, dropped_from = coalesce(dropped_from, ?), dropped_to = ?", loss)
