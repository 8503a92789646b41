"""Conditions now: the median of a station's last few minutes, of the channels that a crop file's ranges may name."""

import sqlite3
from math import isnan
from statistics import median
from typing import NamedTuple

from dewline import changes, stations, stores, times
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.locales import message
from dewline.observations import live

STALE_AFTER = 15 * times.MINUTE
SPAN = 5 * times.MINUTE


class Conditions(NamedTuple):
    time: int  # of the newest reading
    temperature: float | None
    humidity: float | None
    soil: float | None
    light: float | None


def get(connection: sqlite3.Connection, station: str) -> Conditions | None:
    query = f"SELECT {', '.join(Conditions._fields)} FROM conditions WHERE station = ?"
    row = connection.execute(query, (station,)).fetchone()
    return Conditions._make(row) if row else None


def _put(connection: sqlite3.Connection, by_station: dict[str, Conditions | None]) -> None:
    for station, conditions in by_station.items():
        if conditions is None:
            connection.execute("DELETE FROM conditions WHERE station = ?", (station,))
        else:
            query = "INSERT OR REPLACE INTO conditions SELECT id, ?, ?, ?, ?, ? FROM stations WHERE id = ?"
            connection.execute(query, (*conditions, station))


def update(db: Database, store: live.LiveStore, run: Run) -> None:
    """Take the median of the last five minutes, from which conditions now are scored."""
    new = {}
    for name in {change.station for change in changes.from_events(run.triggering_asset_events)}:
        with db.read() as connection:
            if station := stations.find(connection, name):
                recent = live.recent(connection, store, station, SPAN)
                medians = (_median(recent[channel].tolist()) for channel in Conditions._fields[1:])
                found = Conditions(int(recent["time"][-1]), *medians) if len(recent["time"]) else None
                if found != get(connection, name):
                    new[name] = found
    if not new:
        raise Skip(message("skip.no_conditions"))
    run.on_commit(lambda connection: _put(connection, new))
    announced = (Change(name, now.time - SPAN, now.time + 1) if now else Change(name) for name, now in new.items())
    run.outlet_events[stores.conditions].extra = changes.to_extra(announced)


def _median(values: list[float]) -> float | None:
    present = [value for value in values if not isnan(value)]
    return round(median(present), 2) if present else None
