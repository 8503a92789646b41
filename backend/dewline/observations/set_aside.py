"""Messages that were no raw event. The start of the newest few is kept, and all are counted."""

import sqlite3
from typing import NamedTuple

from dewline.text import encodable

KEPT = 100
KEPT_BYTES = 4096


class SetAside(NamedTuple):
    id: int
    time: int
    reason: str
    size: int
    body: bytes


def add(connection: sqlite3.Connection, body: bytes, reason: str, now: int) -> None:
    cursor = connection.execute(
        "INSERT INTO set_aside (time, reason, size, body) VALUES (?, ?, ?, ?)",
        (now, encodable(reason[:500]), len(body), body[:KEPT_BYTES]),
    )
    connection.execute("DELETE FROM set_aside WHERE id <= ? - ?", (cursor.lastrowid, KEPT))


def newest(connection: sqlite3.Connection, limit: int = KEPT) -> list[SetAside]:
    """Newest first. The first one's id is the number set aside so far."""
    query = "SELECT id, time, reason, size, body FROM set_aside ORDER BY id DESC LIMIT ?"
    return list(map(SetAside._make, connection.execute(query, (limit,))))
