"""The rule by which a station's hours count as wet, and that rule in a grower's words."""

import sqlite3
from typing import Literal, NamedTuple

from dewline import times
from dewline.agronomy.hours import Hour
from dewline.agronomy.wetness import Threshold
from dewline.locales import Message, message
from dewline.observations import hours
from dewline.stations import Station, calibrations

Kind = Literal["learning", "learnt", "by_hand"]


class WetRule(NamedTuple):
    wet_rule: Kind
    wet_rh: float
    fog_rh: float | None  # what the sensor reads in fog, once that is learnt
    fog_nights: int
    wet_leaf: float
    wetness: Message


def at(connection: sqlite3.Connection, station: Station, time: int) -> WetRule:
    """The rule in force at a time, as stored with the newest hour by then."""
    if station.wet_rh_by_hand:
        said = message("wetness.by_hand", wet_rh=station.wet_rh)
        return WetRule("by_hand", station.wet_rh, None, 0, station.wet_leaf, said)
    query = "SELECT max(time) FROM hours WHERE station = ? AND time <= ?"
    (newest,) = connection.execute(query, (station.number, time)).fetchone()
    day = [] if newest is None else hours.between(connection, station, newest - times.DAY, newest + 1)
    learnt = _threshold(connection, station, day[-1], time) if day else Threshold()
    kind: Kind = "learning" if learnt.ceiling is None else "learnt"
    said = message(f"wetness.{kind}", wet_rh=learnt.wet_rh, fog_rh=learnt.ceiling, nights=learnt.fog_nights)
    has_rain = any(hour.get("rain") is not None for hour in day)
    if any(hour.wet_from == "sensor" for hour in day) and not day[-1].leaf_fault:
        said = message("wetness.leaf_and_rain" if has_rain else "wetness.leaf", wet_leaf=station.wet_leaf, rest=said)
    elif has_rain:
        said = message("wetness.rain", rest=said)
    return WetRule(kind, learnt.wet_rh, learnt.ceiling, learnt.fog_nights, station.wet_leaf, said)


def _threshold(connection: sqlite3.Connection, station: Station, newest: Hour, time: int) -> Threshold:
    restarts = (each.since for each in calibrations.of(connection, station.id) if each.channel == "humidity")
    if any(newest.time < since <= time for since in restarts):  # learning has started afresh since that hour
        return Threshold()
    if newest.ceiling is None or newest.wet_rh is None:
        return Threshold(fog_nights=newest.fog_nights)
    return Threshold(newest.wet_rh, newest.ceiling, newest.fog_nights)
