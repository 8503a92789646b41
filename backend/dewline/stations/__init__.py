"""Stations and their settings."""

import sqlite3
from typing import Any, NamedTuple

from dewline import changes, stores
from dewline.changes import Change
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.settings import check_zone
from dewline_edge.event import check_station_id


class Station(NamedTuple):
    number: int
    id: str
    zone: str
    wet_rh: float
    columns: str | None
    units: str | None
    scale: str | None
    latitude: float | None
    longitude: float | None
    simulated: bool
    started: bool
    generation: str


_SELECT = f"SELECT {', '.join(Station._fields)} FROM stations"
_LIMITS = {"wet_rh": (50, 100), "latitude": (-90, 90), "longitude": (-180, 180)}


def _station(row: tuple[Any, ...]) -> Station:
    return Station._make((*row[:-3], bool(row[-3]), bool(row[-2]), row[-1]))


def find(connection: sqlite3.Connection, station: str) -> Station | None:
    row = connection.execute(f"{_SELECT} WHERE id = ?", (station,)).fetchone()
    return _station(row) if row else None


def get(connection: sqlite3.Connection, station: str) -> Station:
    if found := find(connection, station):
        return found
    known = [each.id for each in every(connection)]
    raise NotFound(f"There is no station {station!r}.{did_you_mean(station, known)}")


def every(connection: sqlite3.Connection) -> list[Station]:
    return [_station(row) for row in connection.execute(f"{_SELECT} ORDER BY id")]


def without_field(connection: sqlite3.Connection, limit: int) -> list[str]:
    query = "SELECT id FROM stations WHERE id NOT IN (SELECT station FROM fields) ORDER BY id LIMIT ?"
    return [name for (name,) in connection.execute(query, (limit,))]


def ensure(connection: sqlite3.Connection, station: str, zone: str) -> Station:
    """The station, made in `zone` if it is new."""
    if found := find(connection, station):
        return found
    try:
        check_station_id(station)
    except ValueError as error:
        raise BadInput(str(error)) from None
    connection.execute("INSERT INTO stations (id, zone) VALUES (?, ?)", (station, check_zone(zone)))
    return get(connection, station)


def update(connection: sqlite3.Connection, station: str, **values: Any) -> Station:
    """Change settings, and announce it. `ingest.configure` also sees to those that alter decoding."""
    before = get(connection, station)
    after = before._replace(**values)
    check_zone(after.zone)
    for name, (low, high) in _LIMITS.items():
        if getattr(after, name) is not None and not low <= getattr(after, name) <= high:
            raise BadInput(f"{name} must be from {low} to {high}, not {getattr(after, name):g}.")
    if (after.latitude is None) != (after.longitude is None):
        raise BadInput("Give both latitude and longitude, or neither.")
    if after != before:
        assignments = ", ".join(f"{name} = :{name}" for name in values)
        connection.execute(f"UPDATE stations SET {assignments} WHERE id = :id", after._asdict())
    if (after.zone, after.wet_rh) != (before.zone, before.wet_rh):
        changes.announce(connection, stores.records, [Change(station)])
    return after


def expire_cache(connection: sqlite3.Connection, station: str) -> None:
    """Make sure that nothing cached for the station so far is served again."""
    connection.execute("UPDATE stations SET generation = hex(randomblob(6)) WHERE id = ?", (station,))
