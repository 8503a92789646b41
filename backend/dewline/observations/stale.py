"""The ranges whose readings must be derived again from the raw lines."""

import sqlite3

from dewline import stations
from dewline.changes import Change


def add(connection: sqlite3.Connection, change: Change) -> None:
    connection.execute("INSERT INTO stale_ranges (station, start, stop) VALUES (?, ?, ?)", change[:3])
    stations.expire_cache(connection, change.station)


def first(connection: sqlite3.Connection) -> tuple[int, Change] | None:
    row = connection.execute("SELECT id, station, start, stop FROM stale_ranges ORDER BY id LIMIT 1").fetchone()
    return (row[0], Change(*row[1:])) if row else None


def advance(connection: sqlite3.Connection, entry: int, done_to: int) -> None:
    connection.execute("UPDATE stale_ranges SET start = ? WHERE id = ?", (done_to, entry))
    connection.execute("DELETE FROM stale_ranges WHERE id = ? AND start >= stop", (entry,))
