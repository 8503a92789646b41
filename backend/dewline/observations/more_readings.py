"""The values of the channels that `readings` has no column for.

They are stored in the form that the source gave, such as a rain counter. A form that takes the neighbouring readings
to understand is converted on the way out, so it does not matter in which order lines arrive.
"""

import sqlite3
from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from dewline import times
from dewline.agronomy import coverage, rain
from dewline.agronomy.calibration import Columns, Floats
from dewline.channels import CHANNELS, FIRST_VALUES, LATER_VALUES, MM_PER_TIP
from dewline.formats.decoding import Row
from dewline.observations import streams
from dewline.observations.streams import Stream
from dewline.stations import Station

_RANGE = "FROM more_readings WHERE station = ? AND name = ? AND time >= ? AND time < ?"
_SCALE = 10_000
_FIRST = 2 + len(FIRST_VALUES)  # where these values begin in a row
_NOTHING = (None,) * len(LATER_VALUES)
_CHANNEL_OF = {form: channel.id for channel in CHANNELS.values() for form in channel.forms}
# Enough to tell a glitch in the reading before, and the pace.
_NEIGHBOURS = 3


def add(connection: sqlite3.Connection, station: Station, stream: int, rows: Sequence[Row]) -> None:
    if set(map(itemgetter(slice(_FIRST, None)), rows)) <= {_NOTHING}:
        return
    for index, name in enumerate(LATER_VALUES, _FIRST):
        query = f"INSERT OR IGNORE INTO more_readings VALUES ({station.number:d}, '{name}', ?, {stream:d}, ?, ?)"
        connection.executemany(
            query, [(row[1], row[0], round(x * _SCALE)) for row in rows if (x := row[index]) is not None]
        )


def count_new(connection: sqlite3.Connection, station: Station, rows: Sequence[Row]) -> int:
    """How many of the rows have a value that the station lacks at that time."""
    new: set[int] = set()
    for index, name in enumerate(LATER_VALUES, _FIRST):
        if moments := {row[1] for row in rows if row[index] is not None}:
            known = connection.execute(f"SELECT time {_RANGE}", (station.number, name, min(moments), max(moments) + 1))
            new |= moments.difference(time for (time,) in known)
    return len(new)


def delete(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> None:
    query = f"DELETE {_RANGE} AND {replaceable('more_readings')}"
    connection.executemany(query, [(station.number, name, start, stop) for name in LATER_VALUES])


def replaceable(table: str) -> str:
    """SQL for the rows that can be derived again, as those of a damaged block cannot."""
    spared = f"stream = {table}.stream AND {table}.n BETWEEN first AND last AND keeps_readings"
    return f"NOT EXISTS (SELECT 1 FROM damaged_blocks WHERE {spared})"


def attach(connection: sqlite3.Connection, station: Station, found: Columns) -> None:
    """Add a column for each value to a station's readings, and `<channel>_stream`, which says where each came from."""
    empty = np.full(len(found["time"]), np.nan)
    found |= dict.fromkeys(LATER_VALUES, empty)
    if not len(empty):
        return
    start, stop = int(found["time"][0]), int(found["time"][-1]) + 1
    query = f"SELECT column1 FROM (VALUES {', '.join('(?)' for _ in LATER_VALUES)}) WHERE EXISTS (SELECT 1 {_RANGE})"
    query = query.replace("name = ?", "name = column1")
    for (name,) in connection.execute(query, (*LATER_VALUES, station.number, start, stop)).fetchall():
        if name == "boot":
            continue
        stored = select(connection, ["value"], _RANGE, (station.number, name, start, stop))
        channel = _CHANNEL_OF.get(name) or name.removesuffix("_raw")
        values = (
            _converted(connection, station, name, stored) if name in _CHANNEL_OF else {name: stored["value"] / _SCALE}
        )
        given, rows = _rows_of(found, stored)
        for key, column in (values | {f"{channel}_stream": stored["stream"]}).items():
            found[key] = found.get(key, empty).copy()
            found[key][rows] = column[given]


def select(connection: sqlite3.Connection, values: Sequence[str], source: str, arguments: Sequence[object]) -> Columns:
    """Columns of whole numbers, by time, stream and line. As one text each they come twice as fast as in rows."""
    names = ("n", "stream", "time", *values)
    texts = connection.execute(f"SELECT {', '.join(f'group_concat({name})' for name in names)} {source}", arguments)
    table = np.array([np.fromstring(text or "", np.int64, sep=",") for text in texts.fetchone()], np.float64)
    return dict(zip(names, table[:, np.lexsort(table[:3])], strict=True))


def _rows_of(found: Columns, stored: Columns) -> tuple[np.ndarray, np.ndarray]:
    """The values in the order to write them, and the row for each: that of its line, if it has one.

    A line has no row when its first four channels repeat another stream's. Its value then goes in that stream's row.
    Such values are written first, last stream first, so that a row's own value or else the first stream's stays.
    """
    lines, wanted = (each["stream"] * 2**32 + each["n"] for each in (found, stored))
    order = np.argsort(lines)
    rows = order[np.searchsorted(lines, wanted, sorter=order).clip(max=len(lines) - 1)]
    is_own = lines[rows] == wanted
    given = np.concatenate([np.flatnonzero(~is_own)[::-1], np.flatnonzero(is_own)])
    return given, np.where(is_own, rows, np.searchsorted(found["time"], stored["time"]))[given]


def _converted(connection: sqlite3.Connection, station: Station, form: str, stored: Columns) -> Columns:
    """The form's values as their channel's, stream by stream. Tips stay tips, for the calibration to turn into mm."""
    result: Columns = {}
    for number in np.unique(stored["stream"]):
        own, stream = stored["stream"] == number, streams.find_by_id(connection, int(number))
        if stream is None:  # its import is being undone
            continue
        start, stop = int(stored["time"][own][0]), int(stored["time"][own][-1]) + 1
        time, value, inside = _with_neighbours(connection, station, stream, form, start, stop)
        pace = coverage.pace(time, stream.interval)
        match form:
            case "rain_counter":
                offset = times.offset_at(start, station.zone)
                made = {"rain": rain.from_counter(time, value, (time + offset) // times.DAY)}
            case "rain_tips":
                boot = _with_neighbours(connection, station, stream, "boot", start, stop)[1]
                made = {
                    "tips": rain.tips_between(time, value, boot if len(boot) == len(time) else 0 * time, MM_PER_TIP)
                }
            case "rain_rate":
                made = {"rain": rain.from_rate(time, value, pace)}
            case _:
                made = {"leaf_wetness": 100 * value * times.MINUTE / pace}
        if form in ("rain_counter", "rain_tips"):
            made["rain_after_gap"] = rain.after_long_gap(time, pace).astype(float)
        for key, column in made.items():
            result.setdefault(key, np.full(len(own), np.nan))[own] = column[inside]
    return result


def _with_neighbours(
    connection: sqlite3.Connection, station: Station, stream: Stream, name: str, start: int, stop: int
) -> tuple[Floats, Floats, slice]:
    """A stream's times and values in a range and just beyond it, and which of them are in the range.

    A counter runs on when the bridge restarts, so a live stream's first values follow the previous one's last.
    """

    def rows(of: Stream, first: int, last: int, order: str, limit: int) -> list[tuple[int, int]]:
        query = f"SELECT time, value {_RANGE} AND stream = ? ORDER BY time {order}, n {order} LIMIT ?"
        return connection.execute(query, (station.number, name, first, last, of.id, limit)).fetchall()

    before = rows(stream, stream.start or start, start, "DESC", _NEIGHBOURS)
    if len(before) < _NEIGHBOURS and (earlier := streams.live_before(connection, stream)):
        before += rows(earlier, earlier.start or start, start, "DESC", _NEIGHBOURS - len(before))
    inside = rows(stream, start, stop, "ASC", -1)
    after = rows(stream, stop, stream.stop or stop, "ASC", _NEIGHBOURS)
    time, value = np.array([*before[::-1], *inside, *after], np.float64).reshape(-1, 2).T
    return time, value / _SCALE, slice(len(before), len(before) + len(inside))
