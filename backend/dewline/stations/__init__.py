"""Stations and their settings."""

import sqlite3
from typing import Any, NamedTuple

from dewline import changes, stores, times
from dewline.changes import Change
from dewline.channels import DEFAULT_WET_RH
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline_edge import topics
from dewline_edge.event import check_station_id, station_id_from


class Station(NamedTuple):
    number: int
    id: str
    zone: str
    wet_rh: float  # set by hand, or else the default that holds until one is learnt
    wet_rh_by_hand: bool
    wet_leaf: float
    columns: str | None
    units: str | None
    scale: str | None
    latitude: float | None
    longitude: float | None
    simulated: bool
    started: bool
    generation: str
    elevation: float | None
    forecast: bool  # whether its latitude and longitude may be sent to the forecast service
    topic: str | None  # the MQTT filter whose messages are its lines

    def parse_range(self, start: str | None, stop: str | None, now: int) -> tuple[int, int]:
        """A range as the user typed it, in the station's zone. Either end may be "now", or left open."""
        start, stop = (times.iso(now) if text == "now" else text for text in (start, stop))
        return times.parse_range(start, stop, self.zone)


_SELECT = f"SELECT {', '.join(Station._fields)} FROM stations"
DEFAULT_WET_LEAF = 50  # as in the table of stations
_FLAGS = [Station._fields.index(name) for name in ("wet_rh_by_hand", "simulated", "started", "forecast")]
LIMITS = {
    "wet_rh": (50, 100),
    "wet_leaf": (1, 100),
    "latitude": (-90, 90),
    "longitude": (-180, 180),
    "elevation": (-450, 6000),
}
# The settings that hours, risk or the water balance depend on.
_DERIVED_FROM = ("zone", "wet_rh", "wet_rh_by_hand", "wet_leaf", "latitude", "elevation")


def _station(row: tuple[Any, ...]) -> Station:
    values = list(row)
    for index in _FLAGS:
        values[index] = bool(values[index])
    return Station._make(values)


def find(connection: sqlite3.Connection, station: str) -> Station | None:
    row = connection.execute(f"{_SELECT} WHERE id = ?", (station,)).fetchone()
    return _station(row) if row else None


def get(connection: sqlite3.Connection, station: str) -> Station:
    if found := find(connection, station):
        return found
    if (current := current_id(connection, station)) != station:
        raise NotFound("error.station.renamed", station=station, current=current)
    hint = did_you_mean(station, (each.id for each in every(connection)))
    raise NotFound("error.station.missing", station=station, hint=hint)


def every(connection: sqlite3.Connection) -> list[Station]:
    return [_station(row) for row in connection.execute(f"{_SELECT} ORDER BY id")]


def named_or_only(connection: sqlite3.Connection, station: str | None) -> Station:
    """The station's id may be left out when the hub has just one."""
    found = every(connection) if station is None else [get(connection, station)]
    if len(found) != 1:
        names = [each.id for each in found[:10]] + (["..."] if found[10:] else [])
        raise BadInput("error.station.several" if found else "command.no_station", count=len(found), names=names)
    return found[0]


def with_topics(connection: sqlite3.Connection) -> dict[str, str]:
    """The MQTT filter of each station that has one."""
    return dict(connection.execute("SELECT id, topic FROM stations WHERE topic NOTNULL ORDER BY id"))


def without_field(connection: sqlite3.Connection, limit: int) -> list[str]:
    query = "SELECT id FROM stations WHERE id NOT IN (SELECT station FROM fields) ORDER BY id LIMIT ?"
    return [name for (name,) in connection.execute(query, (limit,))]


def current_id(connection: sqlite3.Connection, station: str) -> str:
    """The id itself, unless it is the former id of a station that has been renamed."""
    found = connection.execute("SELECT station FROM former_station_ids WHERE id = ?", (station,)).fetchone()
    return str(found[0]) if found else station


def reserve_id(connection: sqlite3.Connection, station: str) -> None:
    """Check that an id is valid and free. If it is another station's former id, it no longer leads there."""
    if find(connection, station):
        raise BadInput("error.station.exists", station=station)
    try:
        check_station_id(station)
    except ValueError:
        raise BadInput("error.station.id", station=station[:80], example=station_id_from(station)) from None
    connection.execute("DELETE FROM former_station_ids WHERE id = ?", (station,))


def add(connection: sqlite3.Connection, station: str, zone: str) -> Station:
    reserve_id(connection, station)
    connection.execute("INSERT INTO stations (id, zone) VALUES (?, ?)", (station, times.check_zone(zone)))
    return get(connection, station)


def ensure(connection: sqlite3.Connection, station: str, zone: str) -> Station:
    """The station, made in `zone` if it is new. A former id is not taken from its bridge in passing."""
    if found := find(connection, station):
        return found
    if (current := current_id(connection, station)) != station:
        raise BadInput("error.station.renamed", station=station, current=current)
    return add(connection, station, zone)


def update(connection: sqlite3.Connection, station: str, **values: Any) -> Station:
    """Change settings. For those that alter how lines are decoded, call `observations.derive.configure` instead.

    A `wet_rh` is set by hand, and None goes back to the learnt one.
    """
    if "wet_rh" in values:
        by_hand = values["wet_rh"] is not None
        values |= {"wet_rh": values["wet_rh"] if by_hand else DEFAULT_WET_RH, "wet_rh_by_hand": by_hand}
    before = get(connection, station)
    after = before._replace(**values)
    times.check_zone(after.zone)
    for name, (low, high) in LIMITS.items():
        if (value := getattr(after, name)) is not None and not low <= value <= high:
            raise BadInput("error.station.range", name=name, low=low, high=high, value=f"{value:g}")
    if after.latitude is None and after.longitude is not None:
        raise BadInput("error.station.location")
    if after.topic is not None and not topics.is_filter(after.topic):
        raise BadInput("error.station.topic", topic=after.topic[:80], most=topics.MAX_TOPIC_CHARACTERS)
    if after != before:
        assignments = ", ".join(f"{name} = :{name}" for name in values)
        connection.execute(f"UPDATE stations SET {assignments} WHERE id = :id", after._asdict())
    if any(getattr(after, name) != getattr(before, name) for name in _DERIVED_FROM):
        changes.announce(connection, stores.records, [Change(station)])
    return after


def expire_cache(connection: sqlite3.Connection, station: str) -> None:
    """Make sure that nothing cached for the station so far is served again."""
    connection.execute("UPDATE stations SET generation = hex(randomblob(6)) WHERE id = ?", (station,))
