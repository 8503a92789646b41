"""The files that have been imported, and taking one back."""

import sqlite3
from typing import NamedTuple

from dewline import stations
from dewline.changes import Change
from dewline.db import Database
from dewline.errors import NotFound
from dewline.observations import derive, lines, stale, streams
from dewline.observations.streams import Stream
from dewline.stations import Station


class Import(NamedTuple):
    id: int
    file: str
    station: str
    imported: int
    first_reading: int | None
    last_reading: int | None
    lines: int
    rejected: int


def every(connection: sqlite3.Connection, station: str | None = None) -> list[Import]:
    """Oldest first."""
    if station is not None:
        stations.get(connection, station)
    return [_import(stream) for stream in streams.every(connection, station) if not stream.live]


def undo(db: Database, number: int, on_first_reading: derive.OnFirstReading) -> Import:
    """Delete an import's lines and readings. The caller then lets the jobs run, which corrects hours and risk.

    A station that existed only for this file goes too, so that a wrong name, zone or crop leaves no trace.
    """
    with db.write() as connection:
        stream = next((each for each in streams.every(connection) if each.id == number and not each.live), None)
        if stream is None:
            raise NotFound(f"There is no import {number}. `dewline imports list` shows them.")
        derive.mark_stale(connection, stream)
        streams.delete(connection, stream)
    derive.finish(db, on_first_reading)
    with db.write() as connection:
        if station := stations.find(connection, stream.station):
            remove_if_bare(connection, station)
    return _import(stream)


def _import(stream: Stream) -> Import:
    end = None if stream.stop is None else stream.stop - 1
    return Import(
        stream.id, stream.name, stream.station, stream.created, stream.start, end, stream.lines, stream.rejected
    )


_DEFAULT_WET_RH = 90


def block_at(connection: sqlite3.Connection, stream: Stream, first: int) -> lines.Block | None:
    """The block that begins with this line."""
    return next((block for block in list(lines.blocks(connection, stream, first, first)) if block.first == first), None)


def cut_back(connection: sqlite3.Connection, stream: Stream, first: int) -> Stream:
    """Remove the blocks from line `first` on. Their readings go when the stale range is derived again."""
    query = "SELECT min(start), max(stop) FROM blocks WHERE stream = ? AND first >= ?"
    start, stop = connection.execute(query, (stream.id, first)).fetchone()
    if start is not None:
        stale.add(connection, Change(stream.station, start, stop))
    connection.execute("DELETE FROM blocks WHERE stream = ? AND first >= ?", (stream.id, first))
    start, stop = connection.execute(query, (stream.id, 0)).fetchone()
    return streams.update(connection, stream, start=start, stop=stop)


def remove_if_bare(connection: sqlite3.Connection, station: Station) -> None:
    """Remove a station that has no stream or reading left, and of which the user has said nothing."""
    query = """SELECT EXISTS (SELECT 1 FROM streams WHERE station = :id)
        OR EXISTS (SELECT 1 FROM readings WHERE station = :number)
        OR EXISTS (SELECT 1 FROM calibrations WHERE station = :id)
        OR EXISTS (SELECT 1 FROM records JOIN fields ON fields.id = records.field WHERE station = :id)
        OR EXISTS (SELECT 1 FROM fields WHERE station = :id AND (coalesce(harvest, stage) NOTNULL OR name != :id))"""
    is_used = connection.execute(query, station._asdict()).fetchone()[0]
    settings = (station.columns, station.units, station.scale, station.latitude)
    is_set = station.wet_rh != _DEFAULT_WET_RH or any(value is not None for value in settings)
    if not (is_used or is_set):
        connection.execute("DELETE FROM stations WHERE id = ?", (station.id,))
