"""The values of the channels that `readings` has no column for.

They are stored in the form that the source gave, such as a rain counter. A form that takes the neighbouring readings
to understand is converted on the way out, so it does not matter in which order lines arrive.
"""

import sqlite3
from collections.abc import Sequence
from itertools import islice

import numpy as np

from dewline import times
from dewline.agronomy import coverage, rain
from dewline.agronomy.calibration import Columns, Floats
from dewline.channels import CHANNELS, LATER_VALUES, MM_PER_TIP
from dewline.formats.decoding import Row
from dewline.observations import streams, value_chunks
from dewline.observations.streams import Stream
from dewline.stations import Station

_CHANNEL_OF = {form: channel.id for channel in CHANNELS.values() for form in channel.forms}
# Enough to tell a glitch in the reading before, and the pace.
_NEIGHBOURS = 3


def count_new(connection: sqlite3.Connection, station: Station, rows: Sequence[Row]) -> int:
    """How many of the rows have a value that the station lacks at that time."""
    stored = value_chunks.read(connection, station.number, min(row[1] for row in rows), max(row[1] for row in rows) + 1)
    new: set[int] = set()
    for index, name in enumerate(LATER_VALUES, value_chunks.FIRST):
        known = stored[name]["time"].tolist() if name in stored else ()
        new |= {row[1] for row in rows if row[index] is not None}.difference(known)
    return len(new)


def attach(connection: sqlite3.Connection, station: Station, found: Columns) -> None:
    """Add a column for each value to a station's readings, and `<channel>_stream`, which says where each came from."""
    empty = np.full(len(found["time"]), np.nan)
    found |= dict.fromkeys(LATER_VALUES, empty)
    if not len(empty):
        return
    start, stop = int(found["time"][0]), int(found["time"][-1]) + 1
    by_name = value_chunks.read(connection, station.number, start, stop)
    for name, stored in by_name.items():
        if name == "boot":
            continue
        channel = _CHANNEL_OF.get(name) or name.removesuffix("_raw")
        values = _converted(connection, station, name, by_name) if name in _CHANNEL_OF else {name: stored["value"]}
        given, rows = _rows_of(found, stored)
        for key, column in (values | {f"{channel}_stream": stored["stream"]}).items():
            found[key] = found.get(key, empty).copy()
            found[key][rows] = column[given]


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


def _converted(connection: sqlite3.Connection, station: Station, form: str, by_name: dict[str, Columns]) -> Columns:
    """The form's values as their channel's, stream by stream. Tips stay tips, for the calibration to turn into mm."""
    result: Columns = {}
    stored = by_name[form]
    for number in np.unique(stored["stream"]):
        own, stream = stored["stream"] == number, streams.find_by_id(connection, int(number))
        if stream is None:  # its import is being undone
            continue
        time, value, inside = _with_neighbours(connection, station, stream, form, stored)
        pace = coverage.pace(time, stream.interval)
        match form:
            case "rain_counter":
                offset = times.offset_at(int(time[inside][0]), station.zone)
                made = {"rain": rain.from_counter(time, value, (time + offset) // times.DAY)}
            case "rain_tips":
                boot = 0 * time
                if "boot" in by_name and number in by_name["boot"]["stream"]:
                    boot = _with_neighbours(connection, station, stream, "boot", by_name["boot"])[1]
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
    connection: sqlite3.Connection, station: Station, stream: Stream, name: str, stored: Columns
) -> tuple[Floats, Floats, slice]:
    """A stream's times and values with those just beyond them, and which of the result are the given ones.

    A counter runs on when the bridge restarts, so a live stream's first values follow the previous one's last.
    """
    inside = np.array([stored["time"], stored["value"]])[:, stored["stream"] == stream.id]
    start, stop = int(inside[0, 0]), int(inside[0, -1]) + 1

    def rows(
        of: Stream, first: int, last: int, limit: int | None, *, backwards: bool = False
    ) -> list[tuple[int, float]]:
        return list(
            islice(
                value_chunks.follow(connection, station.number, of.id, name, first, last, backwards=backwards), limit
            )
        )

    before = rows(stream, stream.start or start, start, _NEIGHBOURS, backwards=True)
    if len(before) < _NEIGHBOURS and (earlier := streams.live_before(connection, stream)):
        before += rows(earlier, earlier.start or start, start, _NEIGHBOURS - len(before), backwards=True)
    after = rows(stream, stop, stream.stop or stop, _NEIGHBOURS)
    earlier_rows, later_rows = (np.array(each).reshape(-1, 2).T for each in (before[::-1], after))
    time, value = np.hstack([earlier_rows, inside, later_rows])
    return time, value, slice(len(before), len(time) - len(after))
