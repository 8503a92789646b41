"""Reading what is left of a damaged spool. SQLite stops at the first bad page, so this steps round each one."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from dewline_edge.event import MAX_MESSAGE_BYTES, MAX_NUMBER, MAX_TIME

Row = tuple[Any, ...]

_BATCH = 1000
# No spool has had this many lines, so a search that has skipped more is over.
_MOST_IDS = 2**40


def connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)
    # Without this, SQLite refuses the whole of a file that is shorter than its header says.
    db.execute("PRAGMA writable_schema = ON")
    db.text_factory = lambda data: data.decode(errors="replace")
    return db


def table(db: sqlite3.Connection, name: str) -> list[Row]:
    """All of a small table, or nothing."""
    with suppress(sqlite3.Error):
        return db.execute(f"SELECT * FROM {name}").fetchall()
    return []


def lines(db: sqlite3.Connection) -> Iterator[Row]:
    """The rows of `lines` that can be reached and that the hub would accept, in order."""
    return filter(_is_line, _reachable(db))


def _reachable(db: sqlite3.Connection) -> Iterator[Row]:
    done = skipped = 0
    while skipped < _MOST_IDS:
        rows = _after(db, done + skipped, _BATCH) or _after(db, done + skipped, 1)
        if rows is None:
            skipped += 1 + skipped // 64  # ever longer steps, since a bad inner page hides any number of lines
            continue
        if skipped:
            yield from _passed_over(db, done, done + skipped)
        if not rows:
            return
        yield from rows
        done, skipped = max(rows[-1][0], done + skipped + 1), 0


def _after(db: sqlite3.Connection, row: int, limit: int) -> list[Row] | None:
    with suppress(sqlite3.Error):
        return db.execute("SELECT * FROM lines WHERE id > ? ORDER BY id LIMIT ?", (row, limit)).fetchall()
    return None


def _passed_over(db: sqlite3.Connection, done: int, last: int) -> list[Row]:
    """The sound rows that the last step went past, found by walking back to the damage."""
    query = "SELECT * FROM lines WHERE id > ? AND id <= ? ORDER BY id DESC LIMIT 1"
    rows = []
    with suppress(sqlite3.Error):
        while row := db.execute(query, (done, last)).fetchone():
            rows.append(row)
            last = min(row[0], last) - 1
    return rows[::-1]


def _is_line(row: Row) -> bool:
    *numbers, data = row
    if not all(type(each) is int for each in numbers) or type(data) is not bytes:
        return False
    _, _, n, time, mono, _ = numbers
    return bool(
        0 < n <= MAX_NUMBER and 0 <= time <= MAX_TIME and 0 <= mono <= MAX_TIME and len(data) <= MAX_MESSAGE_BYTES
    )
