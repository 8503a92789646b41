"""Stores a planned import, a block to a transaction. If it is interrupted, replaying the file again finishes it."""

import json
import sqlite3
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import accumulate, islice, pairwise

from dewline import changes, stations, stores, times
from dewline.changes import Change
from dewline.db import Database
from dewline.formats import Decoded, Decoding, Reading, decode_block
from dewline.formats.decode.timeline import IN_THE_FUTURE
from dewline.formats.detect.describe import Description
from dewline.observations import derive, lines, packing, streams
from dewline.observations.replay import imports
from dewline.observations.replay.plan import Piece, Plan, find_earlier, plan_source
from dewline.observations.streams import Stream

MOST_REASONS = 5
PREVIEW_ROWS = 10
SETTLE_EVERY = 90 * times.DAY

# Of each block, so many readings are enough to find the usual spacing.
_SPACING_SAMPLE = 256


@dataclass
class Summary:
    """What a file was taken to be, and what became of it. The last four counts add up to `lines`."""

    file: str
    station: str
    description: Description
    unused: tuple[str, ...]  # labels of numbers that were not read
    id: int | None = None  # for `imports undo`
    first_reading: int | None = None
    last_reading: int | None = None
    readings: int = 0
    new_readings: int = 0
    blanked: int = 0  # values
    lines: int = 0
    stored: int = 0
    duplicate: int = 0
    ignored: int = 0
    rejected: int = 0
    reasons: list[tuple[int, str]] = field(default_factory=list)  # for the first few rejected lines

    def count(self, decoded: Decoded, new_readings: int) -> None:
        if decoded.readings:
            start, stop = derive.range_of(decoded.readings)
            self.first_reading = min(start, self.first_reading or start)
            self.last_reading = max(stop - 1, self.last_reading or start)
        in_readings = decoded.consumed - decoded.ignored - len(decoded.rejected)
        # Where a reading takes several lines, this shares them out evenly.
        stored = in_readings * new_readings // (len(decoded.readings) or 1)
        self.readings += len(decoded.readings)
        self.new_readings += new_readings
        self.blanked += decoded.blanked
        self.lines += decoded.consumed
        self.stored += stored
        self.duplicate += in_readings - stored
        self.ignored += decoded.ignored
        self.rejected += len(decoded.rejected)
        self.reasons += decoded.rejected[: MOST_REASONS - len(self.reasons)]


def preview(plan: Plan) -> tuple[Summary, list[Reading]]:
    """The summary that storing would give if nothing were a duplicate, and the first readings."""
    summary, first = _blank_summary(plan), list[Reading]()
    for piece in plan.pieces():
        summary.count(piece.decoded, len(piece.decoded.readings))
        first += map(Reading._make, piece.decoded.readings[: PREVIEW_ROWS - len(first)])
    return summary, first


def store(
    db: Database,
    plan: Plan,
    *,
    on_first_reading: derive.OnFirstReading,
    now: int,
    progress: Callable[[int, int], None] = lambda _done, _total: None,
    pace: Callable[[int], bool] | None = None,
    settle: Callable[[], None] = lambda: None,
) -> Summary:
    """Store the lines and readings, and announce them. The caller then lets the jobs run.

    `progress` hears how many lines are done, of how many. `pace(time)` is asked about each reading in turn: it
    returns False when the reading is not due yet, and if it is then asked again, waits until it is.
    `settle` lets the jobs run part-way through a long file: a run holds its results in memory until it commits.
    """
    if plan.earlier is None and find_earlier(db, plan.source, plan.station)[0]:  # another file came first
        plan = plan_source(db, plan.source, plan.station, plan.options, plan.decoding.zone, now)
    writer, summary = _Writer(db, plan, on_first_reading, now), _blank_summary(plan)
    settled = 0
    for piece in plan.pieces():
        if (covered := (summary.last_reading or 0) - (summary.first_reading or 0)) - settled > SETTLE_EVERY:
            settle()
            settled = covered
        added = 0
        if not writer.has(piece):
            for part in _paced(plan.decoding, piece, pace) if pace else [piece]:
                added += writer.put(part, summary)
                progress(part.first + len(part.lines) - 1, plan.detected.lines)
        writer.measure(piece)
        summary.count(piece.decoded, added)
        progress(summary.lines, plan.detected.lines)
    summary.id = writer.finish()
    derive.finish(db, on_first_reading)
    return summary


def _blank_summary(plan: Plan) -> Summary:
    return Summary(plan.source.name, plan.station, plan.description, plan.detected.unused)


def _paced(decoding: Decoding, piece: Piece, pace: Callable[[int], bool]) -> Iterator[Piece]:
    """Ever longer beginnings of a block, each with the readings that are due."""
    for n, time, *_ in piece.decoded.readings:
        if not pace(time):
            if begun := piece.lines[: n - piece.first]:
                yield Piece(
                    piece.first, begun, piece.state, decode_block(decoding, begun, piece.first, piece.state, final=True)
                )
            pace(time)
    yield piece


class _Writer:
    """Makes a stream's blocks those of the file, leaving alone the ones that already are."""

    def __init__(self, db: Database, plan: Plan, on_first_reading: derive.OnFirstReading, now: int) -> None:
        self._db, self._plan, self._on_first_reading, self._now = db, plan, on_first_reading, now
        self._stream = plan.earlier
        self._spacings: Counter[int] = Counter()
        self._is_writing = False

    def has(self, piece: Piece) -> bool:
        """Whether the block is stored, and gives the same readings there."""
        if self._plan.is_part or self._stream is None or self._is_writing:
            return self._plan.is_part
        stored = Decoding.from_json(self._stream.decoding)
        with self._db.read() as connection:
            block = imports.block_at(connection, self._stream, piece.first)
        if not block or replace(stored, until=self._plan.decoding.until) != self._plan.decoding:
            return False
        if block.state != piece.state or packing.unpack_file(block.data) != piece.lines:
            return False
        if not self._stream.rejected:
            return True
        # What was in the future at the first import may not be so now.
        before = decode_block(stored, piece.lines, piece.first, piece.state, final=True).rejected
        return not any(IN_THE_FUTURE in why for _, why in set(before) - set(piece.decoded.rejected))

    def put(self, piece: Piece, so_far: Summary) -> int:
        """Store a block with its readings, and return how many of those are new."""
        found = piece.decoded.readings
        start, stop = derive.range_of(found) if found else (None, None)
        last = piece.first + len(piece.lines) - 1
        block = lines.Block(piece.first, last, start, stop, piece.state, packing.pack_file(piece.lines))
        # `finish` flushes to the disk. Until then a power cut loses whole blocks, which the file still has.
        with self._db.write(durable=False) as connection:
            station = stations.ensure(connection, self._plan.station, self._plan.decoding.zone)
            stream = self._open(connection, piece)
            lines.put_block(connection, stream, block)
            ranged = streams.widened(stream, start, stop) if start is not None and stop is not None else {}
            rejected = so_far.rejected + len(piece.decoded.rejected)
            counts = {"lines": last, "last": last, "rejected": rejected, "received": self._now}
            self._stream = streams.update(connection, stream, **counts, **ranged)
            added = derive.store(connection, station, stream, found, self._on_first_reading)
            if start is not None and stop is not None:
                _announce(connection, Change(station.id, start, stop))
        return added

    def measure(self, piece: Piece) -> None:
        self._spacings += _spacings(piece)

    def finish(self) -> int | None:
        """Settle the stream's interval, which says how much time each reading stands for, and return its id."""
        if self._stream is None or self._plan.is_part:
            return self._stream.id if self._stream else None
        with self._db.write() as connection:
            stream = streams.get(connection, self._stream.id)
            interval = _median(self._spacings) or stream.interval
            streams.update(connection, stream, interval=interval, received=self._now)
            if interval != stream.interval and stream.start is not None and stream.stop is not None:
                _announce(connection, Change(stream.station, stream.start, stream.stop))
        return stream.id

    def _open(self, connection: sqlite3.Connection, piece: Piece) -> Stream:
        plan = self._plan
        if self._stream is None:
            self._stream = streams.create(
                connection,
                plan.station,
                key=f"import-{uuid.uuid4().hex}",
                name=plan.source.name,
                decoding=plan.decoding.to_json(),
                interval=_median(_spacings(piece)) or plan.decoding.interval,
                now=self._now,
            )
        stream = streams.get(connection, self._stream.id)
        if not self._is_writing:
            # From here on the file replaces what is stored: the last line may have been cut, or newer lines may
            # have shown how to read the older ones.
            self._is_writing = True
            stream = imports.cut_back(connection, stream, piece.first)
            report = json.dumps({"options": asdict(plan.options)})
            stream = streams.update(connection, stream, decoding=plan.decoding.to_json(), report=report)
        return stream


def _announce(connection: sqlite3.Connection, change: Change) -> None:
    changes.announce(connection, stores.readings, [change])
    changes.announce(connection, stores.latest, [change])
    stations.expire_cache(connection, change.station)


def _spacings(piece: Piece) -> Counter[int]:
    moments = sorted({reading[1] for reading in islice(piece.decoded.readings, _SPACING_SAMPLE)})
    return Counter(_rounded(after - before) for before, after in pairwise(moments))


def _rounded(spacing: int) -> int:
    """To the second, as a live stream's is; and coarser for long ones, so that there are few different ones."""
    step = times.SECOND if spacing < times.HOUR else times.MINUTE
    return max(1, round(min(spacing, times.DAY) / step)) * step


def _median(counts: Counter[int]) -> int | None:
    values = sorted(counts)
    reached = accumulate(counts[value] for value in values)
    return next((value for value, count in zip(values, reached, strict=True) if 2 * count >= counts.total()), None)
