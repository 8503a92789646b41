"""Streams: one start of a bridge, one sender's posts, or one imported file."""

import sqlite3
from typing import Any, NamedTuple

from dewline import times
from dewline.errors import NotFound
from dewline.formats.decode.mqtt import sent_time
from dewline_edge.event import Line

# A clock that is out by less than this is left alone.
CLOCK_JUMP = times.MINUTE
PUSHED = "push-"  # begins the key of a stream that came over HTTP


class Stream(NamedTuple):
    """A row of `streams`, where the columns are explained."""

    id: int
    station: str
    key: str
    name: str
    decoding: str
    interval: int
    created: int
    received: int
    boot_id: str | None
    clock_offset: int | None
    clock_synced: int
    lines: int
    rejected: int
    last: int
    board_boot: int | None
    restarts: int
    start: int | None
    stop: int | None
    report: str | None

    @property
    def live(self) -> bool:
        return self.boot_id is not None

    @property
    def pushed(self) -> bool:
        return self.live and self.key.startswith(PUSHED)

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """Sorts the source to believe first: live before files, a true clock before a doubtful one, then by age."""
        return not self.live, self.live and not self.clock_synced, self.id

    def time_of(self, line: Line) -> int:
        """When the line was measured: when it came, unless it is an MQTT message with a believable time of its own."""
        arrived = self._arrival_of(line)
        return sent_time(line.data, arrived) or arrived

    def _arrival_of(self, line: Line) -> int:
        """When the line really came: as stamped, unless the Pi's clock has since been found wrong."""
        if line.synced or self.clock_offset is None:
            return line.time
        repaired = line.mono + self.clock_offset
        return repaired if abs(repaired - line.time) > CLOCK_JUMP else line.time


_SELECT = f"SELECT {', '.join(Stream._fields)} FROM streams"


def _select(connection: sqlite3.Connection, where: str, *values: object) -> list[Stream]:
    return list(map(Stream._make, connection.execute(f"{_SELECT} WHERE {where} ORDER BY id", values)))


def get(connection: sqlite3.Connection, stream: int) -> Stream:
    if found := find_by_id(connection, stream):
        return found
    raise NotFound("error.no_stream", stream=stream)


def find_by_id(connection: sqlite3.Connection, stream: int) -> Stream | None:
    return next(iter(_select(connection, "id = ?", stream)), None)


def live_before(connection: sqlite3.Connection, stream: Stream) -> Stream | None:
    """For a live stream, the live one that ended last before it began."""
    earlier = _select(connection, "station = ? AND boot_id NOTNULL AND stop <= ?", stream.station, stream.start)
    return max(earlier, key=lambda each: each.stop or 0, default=None) if stream.live else None


def find(connection: sqlite3.Connection, station: str, key: str) -> Stream | None:
    return next(iter(_select(connection, "station = ? AND key = ?", station, key)), None)


def every(connection: sqlite3.Connection, station: str | None = None) -> list[Stream]:
    """Oldest first."""
    return _select(connection, "1") if station is None else _select(connection, "station = ?", station)


def overlapping(connection: sqlite3.Connection, station: str, start: int, stop: int) -> list[Stream]:
    return _select(connection, "station = ? AND start < ? AND stop > ?", station, stop, start)


def is_unsynced_at(connection: sqlite3.Connection, station: str, time: int) -> bool:
    """Whether the stream that reaches furthest, of those begun by then, was stamped by a clock that may be wrong."""
    query = """SELECT boot_id IS NOT NULL AND NOT clock_synced FROM streams WHERE station = ? AND start <= ?
        ORDER BY stop DESC LIMIT 1"""
    return bool(connection.execute(query, (station, time)).fetchone() == (1,))


def create(
    connection: sqlite3.Connection,
    station: str,
    *,
    key: str,
    name: str,
    decoding: str,
    interval: int,
    now: int,
    boot_id: str | None = None,
) -> Stream:
    """A new, empty stream. Without `boot_id` it is a file's."""
    cursor = connection.execute(
        "INSERT INTO streams (station, key, name, decoding, interval, created, received, boot_id)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (station, key, name, decoding, interval, now, now, boot_id),
    )
    return get(connection, cursor.lastrowid or 0)


def update(connection: sqlite3.Connection, stream: Stream, **values: Any) -> Stream:
    after = stream._replace(**values)
    assignments = ", ".join(f"{name} = :{name}" for name in values)
    connection.execute(f"UPDATE streams SET {assignments} WHERE id = :id", values | {"id": stream.id})
    return after


def widened(stream: Stream, start: int, stop: int) -> dict[str, int]:
    """The values for `update` that make the stream's range take in another."""
    if stream.start is None or stream.stop is None:
        return {"start": start, "stop": stop}
    return {"start": min(stream.start, start), "stop": max(stream.stop, stop)}


def delete(connection: sqlite3.Connection, stream: Stream) -> None:
    """Remove the stream with its lines. Its readings go when its range is derived again."""
    connection.execute("DELETE FROM streams WHERE id = ?", (stream.id,))
