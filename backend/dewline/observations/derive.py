"""Readings from raw lines, for the first time or again.

Undo, clock repair, a change of decoding and `rebuild` all come down to one thing: mark a range stale, then let
`step` derive it again, a block at a time, each in a transaction of its own.
"""

import sqlite3
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

from dewline import changes, formats, stations, stores, times
from dewline.changes import Change
from dewline.db import Database, damage
from dewline.formats import Decoded, Decoding
from dewline.formats.decoding import Row
from dewline.observations import damaged_blocks, lines, packing, readings, streams
from dewline.observations.streams import Stream
from dewline.stations import Station
from dewline_edge.event import Line

# The lines of one reading lie within this of each other.
READING_SPAN = times.MINUTE
_MARGIN_LINES = 32

_time = itemgetter(1)
# Called with a station's id, in the transaction that stores its first reading.
OnFirstReading = Callable[[sqlite3.Connection, str], None]


def range_of(found: Sequence[Row]) -> tuple[int, int]:
    moments = sorted(map(_time, found))  # they are mostly in order, which makes this faster than min and max
    return moments[0], moments[-1] + 1


def usual_step(moments: Iterable[int]) -> int | None:
    """The median step between some times: to the second, or to the minute from an hour up. None with no step."""
    if not (steps := [after - before for before, after in pairwise(sorted(set(moments)))]):
        return None
    usual = min(statistics.median_low(steps), times.DAY)
    unit = times.SECOND if usual < times.HOUR else times.MINUTE
    return max(1, round(usual / unit)) * unit


def store(
    connection: sqlite3.Connection,
    station: Station,
    stream: Stream,
    found: Sequence[Row],
    on_first_reading: OnFirstReading,
) -> int:
    """Store readings and return how many were new. The caller announces them, in the same transaction."""
    added = readings.add(connection, station, stream.id, found)
    if added and not station.started and not stations.get(connection, station.id).started:
        stations.update(connection, station.id, started=True)
        on_first_reading(connection, station.id)
    return added


def decode_live(stream: Stream, raw: Sequence[Line]) -> Decoded:
    return formats.decode_live(
        Decoding.from_json(stream.decoding), [(line.n, stream.time_of(line), line.data) for line in raw]
    )


def configure(connection: sqlite3.Connection, station: str, **values: Any) -> Station:
    """Apply settings. `finish` then derives again any readings that they alter.

    `columns`, `units` and `scale` describe the sketch that is running now. They apply to the newest live stream, and
    to older ones that could not be read for want of them; other streams may be another sketch's and stay as they are.
    A new `topic` chooses the sensor in the streams that heard several.
    """
    before = stations.get(connection, station)
    after = stations.update(connection, station, **values)
    fresh = formats.live_decoding(after.columns, after.units, after.scale)
    is_described = (after.columns, after.units, after.scale) != (before.columns, before.units, before.scale)
    live = [stream for stream in streams.every(connection, station) if stream.live]
    for stream in live:
        known = Decoding.from_json(stream.decoding)
        if "topic" in known.needs and after.topic not in (None, before.topic):
            _relearn(connection, stream, replace(fresh, only=after.topic))
        elif is_described and (stream is live[-1] or known.needs):
            _relearn(connection, stream, replace(fresh, only=known.only))
    return after


def mark_stale(connection: sqlite3.Connection, stream: Stream) -> Stream:
    """For a stream whose times or decoding have changed. Returns it as it then is."""
    # Even with no line stored yet, the live side may have cached some.
    stations.expire_cache(connection, stream.station)
    if stream.start is not None and stream.stop is not None:
        add_stale(connection, Change(stream.station, stream.start, stream.stop))
    return damaged_blocks.give_up_readings(connection, stream)


def add_stale(connection: sqlite3.Connection, change: Change) -> None:
    connection.execute("INSERT INTO stale_ranges (station, start, stop) VALUES (?, ?, ?)", change[:3])
    stations.expire_cache(connection, change.station)


def first_stale(connection: sqlite3.Connection) -> tuple[int, Change] | None:
    row = connection.execute("SELECT id, station, start, stop FROM stale_ranges ORDER BY id LIMIT 1").fetchone()
    return (row[0], Change(*row[1:])) if row else None


def redo(connection: sqlite3.Connection, change: Change, on_first_reading: OnFirstReading) -> None:
    """Replace a range's readings with what the station's streams give. The caller announces the change."""
    station = stations.get(connection, change.station)
    overlapping = streams.overlapping(connection, station.id, change.start, change.stop)
    for stream in overlapping:  # first, so that what a damaged block gave is not deleted
        damaged_blocks.set_aside(
            connection, stream, lines.blocks_between(connection, stream, change.start, change.stop)
        )
    readings.delete(connection, station, change.start, change.stop)
    for stream in overlapping:
        for found in _decode_range(connection, stream, change.start, change.stop):
            inside = [each for each in found if change.start <= each[1] < change.stop]
            store(connection, station, stream, inside, on_first_reading)


def step(db: Database, on_first_reading: OnFirstReading) -> Change | None:
    """Derive the next piece of a stale range again and return it, or None when nothing is stale."""
    with db.read() as connection:
        if not first_stale(connection):
            return None
    with db.write() as connection:
        if not (pending := first_stale(connection)):
            return None
        entry, change = pending
        block_stop = lines.next_block_stop(connection, change.station, change.start)
        piece = change._replace(stop=min(change.stop, block_stop or change.stop))
        redo(connection, piece, on_first_reading)
        changes.announce(connection, stores.readings, [piece])
        changes.announce(connection, stores.latest, [piece])
        _advance(connection, entry, piece.stop)
        stations.expire_cache(connection, piece.station)
    return piece


def finish(db: Database, on_first_reading: OnFirstReading) -> None:
    while step(db, on_first_reading):
        pass


def mend_blocks(db: Database, backups: Sequence[Path]) -> None:
    """Check every block. Set the damaged ones aside, and take their lines from the backups if those have them."""
    with db.read() as connection:
        damaged = damage.in_blocks(connection)
    with db.write() as connection:
        for number, first, last in damaged:
            if stream := streams.find_by_id(connection, number):
                damaged_blocks.set_aside(connection, stream, lines.blocks(connection, stream, first, last))
        for change in damaged_blocks.bring_back(connection, backups):
            add_stale(connection, change)


def _decode_range(connection: sqlite3.Connection, stream: Stream, start: int, stop: int) -> Iterator[Sequence[Row]]:
    if stream.live:
        raw = lines.live_between(connection, stream, start - READING_SPAN, stop + READING_SPAN)
        # The margin may begin amid the lines of one reading, so decoding begins after its longest pause.
        margin = [moment for moment in map(stream.time_of, raw[:_MARGIN_LINES]) if moment < start]
        pauses = [0, *(after - before for before, after in pairwise(margin))]
        yield decode_live(stream, raw[pauses.index(max(pauses)) if raw and raw[0].n > 1 else 0 :]).readings
        return
    for block in lines.blocks_between(connection, stream, start, stop):
        unpacked = packing.unpack_file(block.data)
        yield formats.decode_block(
            Decoding.from_json(stream.decoding), unpacked, block.first, block.state, final=True
        ).readings


def _advance(connection: sqlite3.Connection, entry: int, done_to: int) -> None:
    connection.execute("UPDATE stale_ranges SET start = ? WHERE id = ?", (done_to, entry))
    connection.execute("DELETE FROM stale_ranges WHERE id = ? AND start >= stop", (entry,))


def _relearn(connection: sqlite3.Connection, stream: Stream, decoding: Decoding) -> None:
    """Start a live stream's decoding afresh, and let all of its lines teach it again."""
    rejected, done = 0, 0
    while raw := lines.live_after(connection, stream, done):
        done = raw[-1].n
        stamped = [(line.n, line.time, line.data) for line in raw]
        decoding = formats.learn(decoding, stamped)
        rejected += len(formats.decode_live(decoding, stamped).rejected)
    streams.update(connection, stream, decoding=decoding.to_json(), rejected=rejected)
    mark_stale(connection, stream)
