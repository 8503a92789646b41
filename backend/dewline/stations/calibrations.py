"""Dated calibrations. The stored readings are never altered by them."""

import sqlite3

from dewline import changes, stations, stores, times
from dewline.agronomy.calibration import Calibration, check
from dewline.changes import Change
from dewline.errors import BadInput, NotFound
from dewline.locales import message


def of(connection: sqlite3.Connection, station: str) -> list[Calibration]:
    """Oldest first."""
    query = (
        "SELECT channel, since, offset, zero, full, id, per_tip FROM calibrations WHERE station = ? ORDER BY since, id"
    )
    return list(map(Calibration._make, connection.execute(query, (station,))))


def add(
    connection: sqlite3.Connection, station: str, calibration: Calibration, *, replace: bool = False
) -> tuple[Calibration, Calibration | None]:
    """Store a calibration. Returns it, and the channel's calibration from the same time if it replaced one.

    A second one with no date needs `replace`: it is usually for a new sensor, and would rewrite the old one's readings.
    """
    stations.get(connection, station)
    check(calibration)
    others = {each.since: each for each in of(connection, station) if each.channel == calibration.channel}
    if others and calibration.since == times.EARLIEST and not replace:
        raise BadInput("error.station.calibrated", channel=message(f"channel.{calibration.channel}"))
    query = "REPLACE INTO calibrations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
    row = (station, *calibration[:5], calibration.per_tip)
    added = calibration._replace(id=connection.execute(query, row).lastrowid)
    _announce(connection, station, added)
    return added, others.get(added.since)


def parse_since(text: str | None, zone: str, now: int) -> int:
    """When a calibration starts to hold: a date, a time or "now". With none it holds from the start."""
    return times.EARLIEST if text is None else now if text == "now" else times.parse(text, zone)


def delete(connection: sqlite3.Connection, station: str, calibration: int) -> None:
    for found in of(connection, station):
        if found.id == calibration:
            connection.execute("DELETE FROM calibrations WHERE id = ?", (calibration,))
            _announce(connection, station, found)
            return
    raise NotFound("error.station.no_calibration", station=station, number=str(calibration))


def _announce(connection: sqlite3.Connection, station: str, changed: Calibration) -> None:
    channel, since = changed.channel, changed.since
    later = [each.since for each in of(connection, station) if each.channel == channel and each.since > since]
    change = Change(station, since, min(later, default=times.LATEST))
    stations.expire_cache(connection, station)
    changes.announce(connection, stores.records, [change])
    changes.announce(connection, stores.latest, [change])
