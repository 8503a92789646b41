"""Dated calibrations. The stored readings are never altered by them."""

import sqlite3

from dewline import changes, stations, stores, times
from dewline.agronomy.calibration import Calibration, check
from dewline.changes import Change
from dewline.errors import NotFound


def of(connection: sqlite3.Connection, station: str) -> list[Calibration]:
    """Oldest first."""
    query = "SELECT channel, since, offset, zero, full, id FROM calibrations WHERE station = ? ORDER BY since, id"
    return list(map(Calibration._make, connection.execute(query, (station,))))


def add(connection: sqlite3.Connection, station: str, calibration: Calibration) -> Calibration:
    """Store a calibration, in place of one for the same channel and time."""
    stations.get(connection, station)
    check(calibration)
    cursor = connection.execute(
        "INSERT OR REPLACE INTO calibrations (station, channel, since, offset, zero, full) VALUES (?, ?, ?, ?, ?, ?)",
        (station, *calibration[:5]),
    )
    _announce(connection, station, calibration.channel, calibration.since)
    return calibration._replace(id=cursor.lastrowid)


def delete(connection: sqlite3.Connection, station: str, calibration: int) -> None:
    for found in of(connection, station):
        if found.id == calibration:
            connection.execute("DELETE FROM calibrations WHERE id = ?", (calibration,))
            _announce(connection, station, found.channel, found.since)
            return
    raise NotFound(f"Station {station!r} has no calibration {calibration}.")


def _announce(connection: sqlite3.Connection, station: str, channel: str, since: int) -> None:
    later = [each.since for each in of(connection, station) if each.channel == channel and each.since > since]
    change = Change(station, since, min(later, default=times.LATEST))
    stations.expire_cache(connection, station)
    changes.announce(connection, stores.records, [change])
    changes.announce(connection, stores.latest, [change])
