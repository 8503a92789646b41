"""Readings from raw lines, for the first time or again.

Undo, clock repair, a change of decoding and `rebuild` all come down to one thing: mark a range stale, then let
`step` derive it again, a block at a time, each in a transaction of its own.
"""

import sqlite3
import statistics
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any

from dewline import changes, formats, stations, stores, times
from dewline.changes import Change
from dewline.db import Database
from dewline.formats import Decoded, Decoding
from dewline.formats.decoding import DEFAULT_INTERVAL, Row
from dewline.observations import lines, packing, readings, streams
from dewline.observations.streams import Stream
from dewline.stations import Station
from dewline_edge.event import Line

# A live stream's interval is the median spacing of this many of its first readings.
INTERVAL_SAMPLE = 256
# The lines of one reading lie within this of each other.
READING_SPAN = times.MINUTE
_MARGIN_LINES = 32

_time = itemgetter(1)
# Called with a station's id, in the transaction that stores its first reading.
OnFirstReading = Callable[[sqlite3.Connection, str], None]


def range_of(found: Sequence[Row]) -> tuple[int, int]:
    return min(map(_time, found)), max(map(_time, found)) + 1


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


def measure_interval(connection: sqlite3.Connection, station: Station, stream: Stream) -> list[Change]:
    """Set a live stream's interval from its readings. If that alters it, all of the stream has changed."""
    if stream.start is None or stream.stop is None:
        return []
    moments = readings.times_of(connection, station, stream.id, stream.start, stream.stop, INTERVAL_SAMPLE)
    spacings = [after - before for before, after in pairwise(moments)]
    interval = (
        max(1, round(statistics.median(spacings) / times.SECOND)) * times.SECOND if spacings else DEFAULT_INTERVAL
    )
    if interval == stream.interval:
        return []
    streams.update(connection, stream, interval=interval)
    return [Change(station.id, stream.start, stream.stop)]


def mark_stale(connection: sqlite3.Connection, stream: Stream) -> None:
    # Even with no line stored yet, the live side may have cached some.
    stations.expire_cache(connection, stream.station)
    if stream.start is not None and stream.stop is not None:
        add_stale(connection, Change(stream.station, stream.start, stream.stop))


def redo(connection: sqlite3.Connection, change: Change, on_first_reading: OnFirstReading) -> list[Change]:
    """Replace a range's readings with what the station's streams give. Returns all that has changed, to announce."""
    station = stations.get(connection, change.station)
    changed = [change]
    readings.delete(connection, station, change.start, change.stop)
    for stream in streams.overlapping(connection, station.id, change.start, change.stop):
        for found in _decode_range(connection, stream, change.start, change.stop):
            store(
                connection,
                station,
                stream,
                [each for each in found if change.start <= each[1] < change.stop],
                on_first_reading,
            )
        if stream.live:
            changed += measure_interval(connection, station, stream)
    return changed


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
        changes.announce(connection, stores.readings, redo(connection, piece, on_first_reading))
        changes.announce(connection, stores.latest, [piece])
        _advance(connection, entry, piece.stop)
        stations.expire_cache(connection, piece.station)
    return piece


def finish(db: Database, on_first_reading: OnFirstReading) -> None:
    while step(db, on_first_reading):
        pass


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


def add_stale(connection: sqlite3.Connection, change: Change) -> None:
    connection.execute("INSERT INTO stale_ranges (station, start, stop) VALUES (?, ?, ?)", change[:3])
    stations.expire_cache(connection, change.station)


def first_stale(connection: sqlite3.Connection) -> tuple[int, Change] | None:
    row = connection.execute("SELECT id, station, start, stop FROM stale_ranges ORDER BY id LIMIT 1").fetchone()
    return (row[0], Change(*row[1:])) if row else None


def _advance(connection: sqlite3.Connection, entry: int, done_to: int) -> None:
    connection.execute("UPDATE stale_ranges SET start = ? WHERE id = ?", (done_to, entry))
    connection.execute("DELETE FROM stale_ranges WHERE id = ? AND start >= stop", (entry,))


def configure(connection: sqlite3.Connection, station: str, **values: Any) -> Station:
    """Apply settings. `finish` then derives again any readings that they alter.

    `columns`, `units` and `scale` describe the sketch that is running now. They apply to the newest live stream, and
    to older ones that could not be read for want of them; other streams may be another sketch's and stay as they are.
    """
    before = stations.get(connection, station)
    after = stations.update(connection, station, **values)
    fresh = formats.live_decoding(after.columns, after.units, after.scale)
    if (after.columns, after.units, after.scale) == (before.columns, before.units, before.scale):
        return after
    live = [stream for stream in streams.every(connection, station) if stream.live]
    for stream in live:
        if stream is live[-1] or formats.Decoding.from_json(stream.decoding).needs:
            decoding, rejected, done = fresh, 0, 0
            while raw := lines.live_after(connection, stream, done):
                done = raw[-1].n
                stamped = [(line.n, line.time, line.data) for line in raw]
                decoding = formats.learn(decoding, stamped)
                rejected += len(formats.decode_live(decoding, stamped).rejected)
            streams.update(connection, stream, decoding=decoding.to_json(), rejected=rejected)
            mark_stale(connection, stream)
    return after
