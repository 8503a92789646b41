"""Readings with a wrong date, which must cost no more than themselves.

Risk is judged at a station's last hour, and a field with no planting date begins at its first. So a stray at either end
would move the whole season. Strays stay among the readings, and lie outside the station's believed range, from which
alone hours are made. The `hourly` job works that range out afresh whenever the readings change.
"""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from dewline import times
from dewline.agronomy.findings import Finding, finding
from dewline.changes import Change
from dewline.observations import readings, streams
from dewline.stations import Station

# A live reading is a stray if it is this far ahead of the hub's clock, and leapt there by more than `_LEAP`.
AHEAD = 10 * times.MINUTE
_LEAP = times.HOUR
# So are up to `_FEW` readings at either end that lie within a day of each other and `_APART` from the rest.
_FEW = 5
_APART = 25 * times.DAY
_MOST_GROUPS = 50
# At the start, a boot that never found a time server may leave any number: a day's, or all that predate the first Pi.
_FIRST_PI = times.parse("2012-01-01")


class Range(NamedTuple):
    start: int = times.EARLIEST
    stop: int = times.LATEST


def believed(connection: sqlite3.Connection, station: Station) -> Range:
    """As last stored."""
    row = connection.execute("SELECT start, stop FROM believed_ranges WHERE station = ?", (station.number,)).fetchone()
    return Range(*row or ())


def store(connection: sqlite3.Connection, station: Station, found: Range) -> None:
    if found == Range():
        connection.execute("DELETE FROM believed_ranges WHERE station = ?", (station.number,))
    else:
        connection.execute("REPLACE INTO believed_ranges VALUES (?, ?, ?)", (station.number, *found))


def work_out(connection: sqlite3.Connection, station: Station, now: int) -> Range:
    stop = first_ahead(connection, station, now) or times.LATEST
    return Range(_start(connection, station, stop), _stop(connection, station, stop))


def moved(station: Station, before: Range, after: Range) -> list[Change]:
    """The times that one of the two ranges has and the other lacks."""
    return [Change(station.id, min(a, b), max(a, b)) for a, b in zip(before, after, strict=True) if a != b]


def first_ahead(connection: sqlite3.Connection, station: Station, now: int) -> int | None:
    """The time of the first live reading that has leapt into the future."""
    if (first := readings.first_time(connection, station, now + AHEAD)) is None:
        return None
    before = readings.last_time(connection, station, first)
    # With nothing before it, or no leap, it is as likely that the hub's clock is behind.
    if before is None or (first - before <= _LEAP and believed(connection, station).stop > first):
        return None
    is_live = any(each.live for each in _givers(connection, station, first))
    return first if is_live and not _is_hub_behind(connection, station, now) else None


def findings(connection: sqlite3.Connection, station: Station, ahead: int | None, is_live: bool) -> Iterator[Finding]:
    start, stop = believed(connection, station)
    if ahead is not None:
        # While true readings arrive as well, there is nothing left to do.
        yield finding("dated_ahead", "hint" if is_live else "warning", since=_day(ahead, station))
    elif (stray := readings.first_time(connection, station, stop)) is not None:
        yield finding("misdated", "hint", day=_day(stray, station))
    if (stray := readings.first_time(connection, station, before=start)) is not None:
        yield finding("misdated:early", "hint", day=_day(stray, station))


def _day(time: int, station: Station) -> str:
    """With its year, which is the part that is usually wrong."""
    return times.iso(time, station.zone)[:10]


def _is_hub_behind(connection: sqlite3.Connection, station: Station, now: int) -> bool:
    """Whether the hub's clock is now well before the last time at which it agreed with a time server."""
    query = """SELECT received FROM streams WHERE station = ? AND clock_synced AND abs(stop - received) < ?
        ORDER BY id DESC LIMIT 1"""
    row = connection.execute(query, (station.id, AHEAD)).fetchone()
    return bool(row and row[0] > now + AHEAD)


def _start(connection: sqlite3.Connection, station: Station, stop: int) -> int:
    start = times.EARLIEST
    for _ in range(_MOST_GROUPS):
        if (first := readings.first_time(connection, station, start, before=stop)) is None:
            break
        is_unsynced = any(each.live and not each.clock_synced for each in _givers(connection, station, first))
        end = min(max(first + times.DAY, _FIRST_PI) if is_unsynced else first + times.DAY, stop)
        following = readings.first_time(connection, station, end, before=stop)
        is_few = readings.first_time(connection, station, first, _FEW, before=end) is None
        if following is None:
            return times.EARLIEST if is_few else start  # with only a few everywhere, none is the stray
        if following - first < _APART or not (is_few or is_unsynced):
            return start
        start = end
    return times.EARLIEST


def _stop(connection: sqlite3.Connection, station: Station, limit: int) -> int:
    """Only a file's last readings can be strays: a live station's are those of a new season."""
    stop = limit
    for _ in range(_MOST_GROUPS):
        if (last := readings.last_time(connection, station, stop)) is None:
            break
        begin = last - times.DAY
        previous = readings.last_time(connection, station, begin)
        is_few = readings.first_time(connection, station, begin, _FEW, before=stop) is None
        if previous is None:
            return limit if is_few else stop
        if last - previous < _APART or not is_few or any(each.live for each in _givers(connection, station, last)):
            return stop
        stop = begin
    return limit


def _givers(connection: sqlite3.Connection, station: Station, time: int) -> list[streams.Stream]:
    query = "SELECT DISTINCT stream FROM readings WHERE station = ? AND time = ?"
    found = (streams.find_by_id(connection, each) for (each,) in connection.execute(query, (station.number, time)))
    return list(filter(None, found))
