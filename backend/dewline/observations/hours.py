"""Hours, and the findings drawn from them."""

import json
import sqlite3
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from typing import Any

from dewline import times
from dewline.agronomy.findings import Finding
from dewline.agronomy.gaps import Measured
from dewline.agronomy.hours import MIN_COVERAGE, Hour
from dewline.changes import Change
from dewline.channels import CHANNELS
from dewline.stations import Station

_COLUMNS = ", ".join(Hour._fields)
_BETWEEN = f"SELECT {_COLUMNS} FROM hours WHERE station = ? AND time >= ? AND time < ? ORDER BY time"
_COUNTED = {
    "temperature": ("temperature", "temperature_min", "temperature_max", "temperature_q3"),
    "humidity": ("humidity_median",),
}
# No rain in a small part of an hour does not make the hour dry. A gauge may report less often than its station, though.
_RAIN = f"""CASE WHEN NOT doubtful AND (json_extract(more, '$.rain') > 0 OR temperature_coverage >= {MIN_COVERAGE}
    OR json_extract(more, '$.rain_coverage') >= {MIN_COVERAGE}) THEN json_extract(more, '$.rain') END"""


def between(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> list[Hour]:
    """The hours that start in the range, oldest first. They include those that are stuck or barely covered."""
    return list(map(_hour, connection.execute(_BETWEEN, (station.number, start, stop))))


def backwards(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> Generator[Hour, None, None]:
    """The same, newest first, and read only as far as they are asked for."""
    with closing(connection.execute(f"{_BETWEEN} DESC", (station.number, start, stop))) as rows:
        yield from map(_hour, rows)


def _hour(row: tuple[Any, ...]) -> Hour:
    return Hour._make((*row[:-1], json.loads(row[-1]) if row[-1] else {}))


def soil(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> list[tuple[int, float]]:
    """The time and mean soil moisture of the hours that have one."""
    query = "SELECT time, soil FROM hours WHERE station = ? AND time >= ? AND time < ? AND soil NOTNULL"
    return connection.execute(query, (station.number, start, stop)).fetchall()


def span(connection: sqlite3.Connection, station: Station) -> tuple[int, int] | None:
    """When the first and the last hour start."""
    query = "SELECT (SELECT min(time) FROM hours WHERE station = ?1), (SELECT max(time) FROM hours WHERE station = ?1)"
    first, last = connection.execute(query, (station.number,)).fetchone()
    return None if first is None else (first, last)


def last_except(connection: sqlite3.Connection, station: Station, gone: Iterable[int]) -> int:
    """When the last hour starts, leaving some aside. EARLIEST if there is none."""
    aside = set(gone)
    with closing(
        connection.execute("SELECT time FROM hours WHERE station = ? ORDER BY time DESC", (station.number,))
    ) as rows:
        return next((time for (time,) in rows if time not in aside), times.EARLIEST)


def for_models(connection: sqlite3.Connection, ranges: Iterable[Change]) -> list[Measured]:
    """The hours that start in the ranges, oldest first within each."""
    counted = ", ".join(
        f"CASE WHEN {_counts(channel)} THEN {name} END" for channel, each in _COUNTED.items() for name in each
    )
    query = f"""SELECT time, {counted}, {_RAIN}, wet, iif(doubtful, NULL, wet_from), wet_rh, ceiling
        FROM hours WHERE station = (SELECT number FROM stations WHERE id = ?) AND time >= ? AND time < ?
        ORDER BY time"""
    return [Measured._make(row) for change in ranges for row in connection.execute(query, change[:3])]


def gauged(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> set[int]:
    """When the hours start whose rain the models take."""
    query = f"SELECT time FROM hours WHERE station = ? AND time >= ? AND time < ? AND ({_RAIN}) NOTNULL"
    return {time for (time,) in connection.execute(query, (station.number, start, stop))}


def humidity(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> list[tuple[int, float, int]]:
    """The time, mean humidity and `imported` of the hours that count, which is all that learning a threshold takes."""
    query = f"""SELECT time, humidity, imported FROM hours
        WHERE station = ? AND time >= ? AND time < ? AND humidity AND {_counts("humidity")} ORDER BY time"""
    return connection.execute(query, (station.number, start, stop)).fetchall()


def _counts(channel: str) -> str:
    """`Hour.counts`, as SQL."""
    return f"{channel}_coverage >= {MIN_COVERAGE} AND NOT stuck AND NOT doubtful"


def replace(connection: sqlite3.Connection, station: Station, gone: Iterable[int], new: Sequence[Hour]) -> None:
    connection.executemany(
        "DELETE FROM hours WHERE station = ? AND time = ?", ((station.number, time) for time in gone)
    )
    query = f"INSERT OR REPLACE INTO hours (station, {_COLUMNS}) VALUES (?{', ?' * len(Hour._fields)})"
    rows = ((station.number, *hour[:-1], json.dumps(hour.more) if hour.more else None) for hour in new)
    connection.executemany(query, rows)
    # Only a channel that the station had, or has just gained, is looked for: searching for any other reads every hour.
    before = channels(connection, station)
    likely = (name for name in CHANNELS if name in before or any(hour.get(name) is not None for hour in new))
    query = "SELECT 1 FROM hours WHERE station = ? AND {} NOTNULL ORDER BY time DESC LIMIT 1"
    after = [name for name in likely if connection.execute(query.format(column(name)), (station.number,)).fetchone()]
    if after != before:
        connection.execute("UPDATE stations SET channels = ? WHERE number = ?", (" ".join(after), station.number))


def channels(connection: sqlite3.Connection, station: Station) -> list[str]:
    """The channels that the station has ever measured."""
    return str(connection.execute("SELECT channels FROM stations WHERE id = ?", (station.id,)).fetchone()[0]).split()


def column(name: str) -> str:
    """The SQL for one of an hour's figures."""
    return name if name in Hour._fields else f"json_extract(more, '$.{name}')"


def findings(connection: sqlite3.Connection, station: str) -> list[Finding]:
    query = 'SELECT kind, severity, "values" FROM findings WHERE station = ? ORDER BY severity DESC, kind'
    return [
        Finding(kind, severity, json.loads(values)) for kind, severity, values in connection.execute(query, (station,))
    ]


def replace_findings(connection: sqlite3.Connection, station: str, found: Sequence[Finding]) -> None:
    connection.execute("DELETE FROM findings WHERE station = ?", (station,))
    rows = [(station, kind, severity, json.dumps(values)) for kind, severity, values in found]
    connection.executemany("INSERT INTO findings VALUES (?, ?, ?, ?)", rows)
