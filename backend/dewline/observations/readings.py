"""Readings: stored as decoded, calibrated on the way out.

Each is a row of `readings`, which has a column for each of the first four channels. The values of later channels are
in `more_readings`, so a station pays only for the channels that it has.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import itemgetter

import numpy as np

from dewline import times
from dewline.agronomy.calibration import Columns, calibrate
from dewline.channels import FIRST_VALUES
from dewline.db.database import Database
from dewline.formats.decoding import Reading, Row
from dewline.observations import more_readings, value_chunks
from dewline.stations import Station, calibrations

# Values are stored as whole hundredths, and counts as they are. They are part of the key, so none can be NULL.
_SCALE, _NO_VALUE, _NO_TEMPERATURE = 100, -1, -32768
_KEY = f"time, {', '.join(FIRST_VALUES)}"
_ADD = f"INSERT OR IGNORE INTO readings (station, stream, {_KEY}, n) VALUES "
_ROW = "(?1, ?2, ?, ?, ?, ?, ?, ?, ?, ?)"  # all the rows of an INSERT share its first two values
_ROWS_AT_ONCE = 64  # in one INSERT, which takes half the time of as many INSERTs
_CLAIM = f"""UPDATE readings SET stream = ?2, n = ?10
    WHERE station = ?1 AND ({_KEY}) = (?3, ?4, ?5, ?6, ?7, ?8, ?9) AND (stream, n) > (?2, ?10)"""
_RANGE = "FROM readings WHERE station = ? AND time >= ? AND time < ?"
_first_values = itemgetter(slice(2 + len(FIRST_VALUES)))


def add(connection: sqlite3.Connection, station: Station, stream: int, readings: Sequence[Row]) -> int:
    """Store readings, and return how many were not duplicates."""
    rows = [
        (
            time,
            _NO_TEMPERATURE if temperature is None else round(temperature * _SCALE),
            _NO_VALUE if humidity is None else round(humidity * _SCALE),
            _NO_VALUE if soil is None else round(soil * _SCALE),
            _NO_VALUE if light is None else round(light * _SCALE),
            _NO_VALUE if soil_raw is None else soil_raw,
            _NO_VALUE if light_raw is None else light_raw,
            n,
        )
        for n, time, temperature, humidity, soil, light, soil_raw, light_raw in map(_first_values, readings)
    ]
    added, source = 0, (station.number, stream)
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[first : first + _ROWS_AT_ONCE]
        added += connection.execute(_ADD + ", ".join([_ROW] * len(some)), [*chain(source, *some)]).rowcount
    if added < len(rows):
        # A duplicate belongs to its first stream and line, whichever came first, just as after a rebuild.
        connection.executemany(_CLAIM, (source + row for row in rows))
        # A reading is new too if it brings a channel that the stored one lacks.
        added = max(added, more_readings.count_new(connection, station, readings))
    value_chunks.add(connection, station.number, stream, readings)
    return added


def delete(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> None:
    """What a damaged block gave stays, as it cannot be derived again."""
    spared = (
        "SELECT 1 FROM damaged_blocks WHERE stream = readings.stream AND n BETWEEN first AND last AND keeps_readings"
    )
    connection.execute(f"DELETE {_RANGE} AND NOT EXISTS ({spared})", (station.number, start, stop))
    value_chunks.delete(connection, station.number, start, stop)


def first_time(
    connection: sqlite3.Connection,
    station: Station,
    start: int = times.EARLIEST,
    skip: int = 0,
    before: int = times.LATEST,
) -> int | None:
    """The time of the first reading from `start` on, or of the one `skip` readings later."""
    query = f"SELECT time {_RANGE} ORDER BY time LIMIT 1 OFFSET ?"
    row = connection.execute(query, (station.number, start, before, skip)).fetchone()
    return row[0] if row else None


def last_time(connection: sqlite3.Connection, station: Station, before: int | None = None) -> int | None:
    """By default, of the last reading that is not misdated."""
    query = """SELECT max(time) FROM readings
        WHERE station = ?1 AND time < coalesce(?2, (SELECT stop FROM believed_ranges WHERE station = ?1), ?3)"""
    last: int | None = connection.execute(query, (station.number, before, times.LATEST + 1)).fetchone()[0]
    return last


def times_of(
    connection: sqlite3.Connection,
    station: Station,
    stream: int,
    start: int,
    stop: int,
    limit: int,
    *,
    newest_first: bool = False,
) -> list[int]:
    """The first or last few distinct times of one stream's readings."""
    query = f"SELECT DISTINCT time {_RANGE} AND stream = ? ORDER BY time {'DESC' * newest_first} LIMIT ?"
    return [time for (time,) in connection.execute(query, (station.number, start, stop, stream, limit))]


def first_channels(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> list[Reading]:
    """As decoded, oldest first, and without the later channels, which cost several times as much."""
    values = (f"nullif({name}, {_missing(name)}) / {_scale(name)}.0" for name in FIRST_VALUES)
    query = f"SELECT n, time, {', '.join(values)} {_RANGE} ORDER BY time, stream, n"
    return [Reading(*row) for row in connection.execute(query, (station.number, start, stop))]


def columns(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> Columns:
    """Calibrated, oldest first, as an array of floats for each column. A missing value is NaN."""
    return calibrate(decoded(connection, station, start, stop), calibrations.of(connection, station.id))


def calibrated(connection: sqlite3.Connection, station: Station, readings: Sequence[Row]) -> Columns:
    """The same as `columns`, for readings already in hand."""
    table = np.array(readings, np.float64).reshape(-1, len(Reading._fields))
    return calibrate(dict(zip(Reading._fields, table.T, strict=True)), calibrations.of(connection, station.id))


def chunks(db: Database, station: Station, start: int, stop: int, size: int) -> Iterator[Columns]:
    """`columns` for a range of any length. No transaction stays open between chunks, however slow the caller."""
    while start < stop:
        with db.read() as connection:
            ahead = first_time(connection, station, start, size, before=stop)
            end = stop if ahead is None else ahead + 1
            chunk = columns(connection, station, start, end)
        if len(chunk["time"]):
            yield chunk
        start = end


def decoded(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> Columns:
    """`columns` before calibration."""
    names = ("n", "stream", "time", *FIRST_VALUES)
    # As one text each, the columns come twice as fast as in rows.
    query = f"SELECT {', '.join(f'group_concat({name})' for name in names)} {_RANGE}"
    texts = connection.execute(query, (station.number, start, stop)).fetchone()
    table = np.array([np.fromstring(text or "", np.int64, sep=",") for text in texts], np.float64)
    found = dict(zip(names, table[:, np.lexsort(table[:3])], strict=True))
    for name in FIRST_VALUES:
        found[name] = np.where(found[name] == _missing(name), np.nan, found[name] / _scale(name))
    more_readings.attach(connection, station, found)
    return found


def _missing(name: str) -> int:
    return _NO_TEMPERATURE if name == "temperature" else _NO_VALUE


def _scale(name: str) -> int:
    return 1 if name.endswith("_raw") else _SCALE
