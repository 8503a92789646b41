"""Imports in the database: writing one a block at a time, listing them, and taking one back."""

import json
import sqlite3
import uuid
from dataclasses import asdict, replace
from typing import NamedTuple

from dewline import changes, stations, stores
from dewline.changes import Change
from dewline.db import Database
from dewline.errors import NotFound
from dewline.formats import Decoded, Decoding, decode_block
from dewline.observations import derive, lines, packing, streams
from dewline.observations.replay.plan import Piece, Plan, block_at
from dewline.observations.streams import Stream

# So many of a file's first readings are enough to find the usual spacing.
_SPACING_SAMPLE = 256
# Whether a station has data left, or anything that the user has entered.
_IS_USED = """SELECT EXISTS (SELECT 1 FROM streams WHERE station = :id)
    OR EXISTS (SELECT 1 FROM readings WHERE station = :number)
    OR EXISTS (SELECT 1 FROM calibrations WHERE station = :id)
    OR EXISTS (SELECT 1 FROM tokens WHERE station = :id)
    OR EXISTS (SELECT 1 FROM exclusions WHERE station = :id)
    OR EXISTS (SELECT 1 FROM field_moves WHERE station = :id)
    OR EXISTS (SELECT 1 FROM records JOIN fields ON fields.id = records.field WHERE station = :id)
    OR EXISTS (SELECT 1 FROM fields
        WHERE station = :id AND (coalesce(harvest, soil, maturity_group) NOTNULL OR name != :id))"""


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


def get(connection: sqlite3.Connection, number: int) -> Stream:
    for stream in streams.every(connection):
        if stream.id == number and not stream.live:
            return stream
    raise NotFound("replay.no_import", id=number)


def undo(db: Database, number: int, on_first_reading: derive.OnFirstReading) -> Import:
    """Delete an import's lines and readings. The caller then lets the jobs run, which corrects hours and risk.

    A station that existed only for this file goes too, so that a wrong name, zone or crop leaves no trace.
    """
    with db.write() as connection:
        stream = get(connection, number)
        derive.mark_stale(connection, stream)
        streams.delete(connection, stream)
    derive.finish(db, on_first_reading)
    with db.write() as connection:
        if station := stations.find(connection, stream.station):
            settings = (station.columns, station.units, station.scale, station.latitude, station.elevation)
            is_set = station.wet_rh_by_hand or station.wet_leaf != stations.DEFAULT_WET_LEAF
            is_set = is_set or not station.forecast or any(value is not None for value in settings)
            if not is_set and not connection.execute(_IS_USED, station._asdict()).fetchone()[0]:
                connection.execute("DELETE FROM stations WHERE id = ?", (station.id,))
    return _import(stream)


def _import(of: Stream) -> Import:
    return Import(of.id, of.name, of.station, of.created, of.start, of.stop and of.stop - 1, of.lines, of.rejected)


def block_of(piece: Piece) -> lines.Block:
    start, stop = derive.range_of(piece.decoded.readings) if piece.decoded.readings else (None, None)
    last = piece.first + len(piece.lines) - 1
    return lines.Block(piece.first, last, start, stop, piece.state, packing.pack_file(piece.lines))


def interval_of(first: Piece, plan: Plan) -> int:
    """A file's interval, from its first block. It is the time that a reading with no neighbours stands for."""
    return derive.usual_step(each[1] for each in first.decoded.readings[:_SPACING_SAMPLE]) or plan.decoding.interval


class Writer:
    """Makes a stream's blocks those of the file, leaving alone the ones that already are."""

    def __init__(self, db: Database, plan: Plan, on_first_reading: derive.OnFirstReading, now: int) -> None:
        self._db, self._plan, self._on_first_reading, self._now = db, plan, on_first_reading, now
        self._stream = plan.earlier
        self._is_writing = False

    def has(self, piece: Piece) -> bool:
        """Whether the block is stored, and gives the same readings there."""
        if self._plan.is_part or self._stream is None or self._is_writing:
            return self._plan.is_part
        stored = Decoding.from_json(self._stream.decoding)
        block = block_at(self._db, self._stream, piece.first)
        if not block or replace(stored, until=self._plan.decoding.until) != self._plan.decoding:
            return False
        if block.state != piece.state or packing.unpack_file(block.data) != piece.lines:
            return False
        if not self._stream.rejected:
            return True
        # What was in the future at the first import may not be so now.
        before = decode_block(stored, piece.lines, piece.first, piece.state, final=True)
        return _future(before) <= _future(piece.decoded)

    def put(self, piece: Piece, rejected_before: int) -> int:
        """Store a block with its readings, and return how many of those are new."""
        block = block_of(piece)
        # `finish` flushes to the disk. Until then a power cut loses whole blocks, which the file still has.
        with self._db.write(durable=False) as connection:
            station = stations.ensure(connection, self._plan.station, self._plan.decoding.zone)
            stream = self._open(connection, piece)
            added = derive.store(connection, station, stream, piece.decoded.readings, self._on_first_reading)
            lines.put_block(connection, stream, block)
            start, stop, last = block.start, block.stop, block.last
            ranged = streams.widened(stream, start, stop) if start is not None and stop is not None else {}
            rejected = rejected_before + len(piece.decoded.rejected)
            counts = {"lines": last, "last": last, "rejected": rejected, "received": self._now}
            counts |= {"interval": interval_of(piece, self._plan)} if piece.first == 1 else {}
            self._stream = streams.update(connection, stream, **counts, **ranged)
            if start is not None and stop is not None:
                _announce(connection, Change(station.id, start, stop))
        return added

    def finish(self, report: str) -> int | None:
        """Flush the blocks to the disk, and return the import's id."""
        if self._stream and not self._plan.is_part:
            with self._db.write() as connection:
                streams.update(connection, streams.get(connection, self._stream.id), received=self._now, report=report)
        return self._stream.id if self._stream else None

    def _open(self, connection: sqlite3.Connection, piece: Piece) -> Stream:
        plan = self._plan
        if self._stream is None:
            key, interval = f"import-{uuid.uuid4().hex}", plan.decoding.interval
            self._stream = streams.create(
                connection, plan.station, key=key, name=plan.source.name, decoding="", interval=interval, now=self._now
            )
        stream = streams.get(connection, self._stream.id)
        if not self._is_writing:
            # From here on the file replaces what is stored: the last line may have been cut, or newer lines may
            # have shown how to read the older ones.
            self._is_writing = True
            stream = _cut_back(connection, stream, piece.first)
            report = json.dumps({"options": asdict(plan.options)})
            stream = streams.update(connection, stream, decoding=plan.decoding.to_json(), report=report)
        return stream


def _announce(connection: sqlite3.Connection, change: Change) -> None:
    changes.announce(connection, stores.readings, [change])
    changes.announce(connection, stores.latest, [change])
    stations.expire_cache(connection, change.station)


def _cut_back(connection: sqlite3.Connection, stream: Stream, first: int) -> Stream:
    """Remove the blocks from line `first` on. Their readings go when the stale range is derived again."""
    query = "SELECT min(start), max(stop) FROM blocks WHERE stream = ? AND first >= ?"
    start, stop = connection.execute(query, (stream.id, first)).fetchone()
    if start is not None:
        derive.add_stale(connection, Change(stream.station, start, stop))
    connection.execute("DELETE FROM blocks WHERE stream = ? AND first >= ?", (stream.id, first))
    start, stop = connection.execute(query, (stream.id, 0)).fetchone()
    return streams.update(connection, stream, start=start, stop=stop)


def _future(decoded: Decoded) -> set[int]:
    return {n for n, reason in decoded.rejected if reason["key"] == "rejected.future"}
