"""Readings: stored as decoded, calibrated on the way out."""

import sqlite3
from collections.abc import Iterator, Sequence

import numpy as np

from dewline import times
from dewline.agronomy.calibration import Columns, calibrate
from dewline.db.database import Database
from dewline.formats.reading import Reading, Row
from dewline.stations import Station, calibrations

CHUNK = 20_000

_KEY = "time, temperature, humidity, soil, light, soil_raw, light_raw"
_ADD = f"INSERT OR IGNORE INTO readings ({_KEY}, n, station, stream) VALUES (?, ?, ?, ?, ?, ?, ?, ?, {{:d}}, {{:d}})"
_CLAIM = f"""UPDATE readings SET stream = {{1:d}}, n = ?8
    WHERE station = {{0:d}} AND ({_KEY}) = (?1, ?2, ?3, ?4, ?5, ?6, ?7) AND (stream, n) > ({{1:d}}, ?8)"""
_RANGE = "FROM readings WHERE station = ? AND time >= ? AND time < ?"
_STORED = ("time", "temperature", "humidity", "soil", "light", "soil_raw", "light_raw", "stream", "n")


def add(connection: sqlite3.Connection, station: Station, stream: int, readings: Sequence[Row]) -> int:
    """Store readings, and return how many were not duplicates."""
    rows = [
        (
            time,
            -32768 if temperature is None else round(temperature * 100),
            -1 if humidity is None else round(humidity * 100),
            -1 if soil is None else round(soil * 100),
            -1 if light is None else round(light * 100),
            -1 if soil_raw is None else soil_raw,
            -1 if light_raw is None else light_raw,
            n,
        )
        for n, time, temperature, humidity, soil, light, soil_raw, light_raw in readings
    ]
    added = connection.executemany(_ADD.format(station.number, stream), rows).rowcount
    if added < len(rows):
        # A duplicate belongs to its first stream and line, whichever came first, just as after a rebuild.
        connection.executemany(_CLAIM.format(station.number, stream), rows)
    return added


def delete(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> None:
    connection.execute(f"DELETE {_RANGE}", (station.number, start, stop))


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


def last_time(connection: sqlite3.Connection, station: Station) -> int | None:
    last: int | None = connection.execute(
        "SELECT max(time) FROM readings WHERE station = ?", (station.number,)
    ).fetchone()[0]
    return last


def times_of(
    connection: sqlite3.Connection, station: Station, stream: int, start: int, stop: int, limit: int
) -> list[int]:
    """The first few distinct times of one stream's readings."""
    query = f"SELECT DISTINCT time {_RANGE} AND stream = ? ORDER BY time LIMIT ?"
    return [time for (time,) in connection.execute(query, (station.number, start, stop, stream, limit))]


def between(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> list[Reading]:
    """As decoded, oldest first."""
    query = f"""SELECT n, time, nullif(temperature, -32768) / 100.0, nullif(humidity, -1) / 100.0,
        nullif(soil, -1) / 100.0, nullif(light, -1) / 100.0, nullif(soil_raw, -1), nullif(light_raw, -1)
        {_RANGE} ORDER BY time, stream, n"""
    return list(map(Reading._make, connection.execute(query, (station.number, start, stop))))


def columns(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> Columns:
    """Calibrated, oldest first, as an array of floats for each column. A missing value is NaN."""
    # A column as one text is twice as quick as rows, each of which would also wait its turn for the interpreter.
    query = f"SELECT {', '.join(f'group_concat({name})' for name in _STORED)} {_RANGE}"
    texts = connection.execute(query, (station.number, start, stop)).fetchone()
    table = np.array([np.fromstring(text or "", np.int64, sep=",") for text in texts], np.float64)
    found = dict(zip(_STORED, table[:, np.lexsort((table[-1], table[-2], table[0]))], strict=True))
    for name in ("temperature", "humidity", "soil", "light", "soil_raw", "light_raw"):
        missing = found[name] == (-32768 if name == "temperature" else -1)
        found[name] = np.where(missing, np.nan, found[name] / (1 if name.endswith("_raw") else 100))
    return calibrate(found, calibrations.of(connection, station.id))


def calibrated(connection: sqlite3.Connection, station: Station, readings: Sequence[Row]) -> Columns:
    """The same as `columns`, for readings already in hand."""
    table = np.array(readings, np.float64).reshape(-1, len(Reading._fields))
    return calibrate(dict(zip(Reading._fields, table.T, strict=True)), calibrations.of(connection, station.id))


def chunks(
    db: Database, station: Station, start: int = times.EARLIEST, stop: int = times.LATEST, size: int = CHUNK
) -> Iterator[Columns]:
    """`columns` for a range of any length. No transaction stays open between chunks, however slow the caller."""
    while start < stop:
        with db.read() as connection:
            ahead = first_time(connection, station, start, size, before=stop)
            end = stop if ahead is None else ahead + 1
            chunk = columns(connection, station, start, end)
        if len(chunk["time"]):
            yield chunk
        start = end
