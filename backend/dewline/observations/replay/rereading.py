"""Reading an import again from its raw lines, with what this release knows and any options that the user now gives.

Nothing is written until the new readings have been compared with the old. The new decoding, blocks and stale range
then commit together, so after an interruption the hub or the next command finishes the work.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from dewline import stations, times
from dewline.changes import Change
from dewline.channels import FIRST_VALUES, VALUES
from dewline.db import Database
from dewline.errors import BadInput, Failure
from dewline.formats import Decoding, decode_block
from dewline.formats.decoding import NO_VALUES, Row
from dewline.formats.detect import detect
from dewline.formats.options import Options
from dewline.locales import Message, message
from dewline.observations import derive, lines, overlaps, packing, streams
from dewline.observations.replay import imports
from dewline.observations.replay.files import Source
from dewline.observations.replay.health import Health
from dewline.observations.replay.plan import Plan, block_at, options_of, with_given
from dewline.observations.streams import Stream

# So many lines are enough to tell whether a file's times state their zone.
_ZONE_SAMPLE = 64
_PLACES = {channel: [2 + VALUES.index(name) for name in names] for channel, names in overlaps.VALUES_OF.items()}


@dataclass
class Reread:
    """How the readings differ from before. Each Counter has, for a channel, a number of values."""

    id: int
    file: str
    station: str
    readings: int = 0
    new_readings: int = 0
    lost_readings: int = 0
    moved_readings: int = 0  # to another time
    gained: Counter[str] = field(default_factory=Counter)
    changed: Counter[str] = field(default_factory=Counter)
    lost: Counter[str] = field(default_factory=Counter)
    unused: tuple[str, ...] = ()  # the labels of numbers that are still not read

    @property
    def losses(self) -> list[Message]:
        counts = {"lost_readings": self.lost_readings, "moved_readings": self.moved_readings}
        said = [message(f"reread.{name}", count=count) for name, count in counts.items() if count]
        return said + _by_channel("reread.lost", self.lost)

    def worded(self, say: Callable[[Message], str]) -> dict[str, Any]:
        """What the command and the API both report."""
        said = [message("reread.new_readings", count=self.new_readings)] if self.new_readings else []
        said += _by_channel("reread.gained", self.gained) + _by_channel("reread.changed", self.changed) + self.losses
        said = said or [message("reread.same")]
        said += [message("reread.unused", labels=self.unused)] if self.unused else []
        return vars(self) | {"summary": say(message("reread.done", id=str(self.id), file=self.file, said=said))}


def reread(
    db: Database, number: int, given: Options, on_first_reading: derive.OnFirstReading, *, force: bool = False
) -> Reread:
    """The caller then lets the jobs run. Losing a value, or moving a reading in time, is refused without `force`."""
    with db.read() as connection:
        stream = imports.get(connection, number)
        station = stations.get(connection, stream.station)
        # An earlier release stored nothing of a channel that it did not know, whatever its decoding gives today.
        later = (channel for channel in _PLACES if channel not in FIRST_VALUES)
        everything = times.EARLIEST, times.LATEST
        unstored = {each for each in later if not overlaps.span(connection, station, [stream], each, *everything)}
    plan = plan_reread(db, stream, given)
    result = Reread(stream.id, stream.name, stream.station, unused=plan.detected.unused)
    blocks: list[lines.Block] = []
    rejected, interval, health = 0, stream.interval, Health(plan)

    def new_readings() -> Iterator[Row]:
        nonlocal rejected, interval
        for piece in plan.pieces():
            blocks.append(imports.block_of(piece))
            health.add(piece)
            rejected += len(piece.decoded.rejected)
            interval = imports.interval_of(piece, plan) if piece.first == 1 else interval
            yield from piece.decoded.readings

    for old, new in _paired(_old_readings(db, stream), new_readings()):
        _count(result, old, new, unstored)
    if result.losses and not force:
        raise BadInput("reread.refused", id=str(stream.id), file=stream.name, losses=result.losses)

    start = min((block.start for block in blocks if block.start is not None), default=None)
    stop = max((block.stop for block in blocks if block.stop is not None), default=None)
    with db.write() as connection:
        if streams.find_by_id(connection, stream.id) != stream:
            raise Failure("reread.overtaken", id=str(stream.id))
        connection.execute("DELETE FROM blocks WHERE stream = ?", (stream.id,))
        for block in blocks:
            lines.put_block(connection, stream, block)
        how = {"decoding": plan.decoding.to_json(), "report": health.report()}
        streams.update(connection, stream, **how, rejected=rejected, interval=interval, start=start, stop=stop)
        if ends := [end for end in (start, stop, stream.start, stream.stop) if end is not None]:
            derive.add_stale(connection, Change(stream.station, min(ends), max(ends)))
    derive.finish(db, on_first_reading)
    return result


def plan_reread(db: Database, stream: Stream, given: Options) -> Plan:
    if given.tz is not None:
        times.check_zone(given.tz)
    source = Source(stream.name, lambda: (line for _, raw in _stored(db, stream) for line in raw))
    options = with_given(options_of(stream), given)
    detected = detect(source.blocks, options, name=stream.name, station=stream.station, now=stream.received)
    # A line that was dated in the future when it was imported is no truer now.
    decoding = replace(detected.decoding, until=Decoding.from_json(stream.decoding).until)
    return Plan(source, stream.station, options, detected._replace(decoding=decoding), stream, False)


def assumed_zone(db: Database, stream: Stream) -> str | None:
    """The zone that an import's times were taken to be in. None if they state their own."""
    decoding = Decoding.from_json(stream.decoding)
    if decoding.start is None and (block := block_at(db, stream, 1)):
        first = lines.of_file(block)[: decoding.preamble + _ZONE_SAMPLE]
        east, west = (
            decode_block(replace(decoding, zone=zone), first, 1, None, final=True).readings
            for zone in ("Etc/GMT-1", "Etc/GMT+1")
        )
        if east and east == west:
            return None
    return decoding.zone


def read_in_zone(db: Database, station: str, zone: str) -> list[int]:
    """The station's imports whose times were taken to be in this zone."""
    with db.read() as connection:
        found = [stream for stream in streams.every(connection, station) if not stream.live]
    return [stream.id for stream in found if assumed_zone(db, stream) == zone]


def _stored(db: Database, stream: Stream) -> Iterator[tuple[lines.Block, list[bytes]]]:
    """Each block with its lines. No transaction stays open between them."""
    first = 1
    while first <= stream.last:
        if (block := block_at(db, stream, first)) is None:
            raise Failure("reread.overtaken", id=str(stream.id))
        yield block, packing.unpack_file(block.data)
        first = block.last + 1


def _old_readings(db: Database, stream: Stream) -> Iterator[Row]:
    decoding = Decoding.from_json(stream.decoding)
    for block, raw in _stored(db, stream):
        yield from decode_block(decoding, raw, block.first, block.state, final=True).readings


def _paired(olds: Iterable[Row], news: Iterator[Row]) -> Iterator[tuple[Row | None, Row | None]]:
    """The old and the new reading of the same lines. Both come in order of their first line."""
    new = next(news, None)
    for old in olds:
        earlier = None
        while new and new[0] < old[0]:
            if earlier:
                yield None, earlier
            earlier, new = new, next(news, None)
        if new and new[0] == old[0]:
            if earlier:
                yield None, earlier
            yield old, new
            new = next(news, None)
        elif earlier and abs(earlier[1] - old[1]) < derive.READING_SPAN:
            # A reading on several lines now begins with one that was not understood before.
            yield (earlier[0], earlier[1], *old[2:]), earlier
        else:
            yield from [(None, earlier), (old, None)] if earlier else [(old, None)]
    while new:
        yield None, new
        new = next(news, None)


def _count(result: Reread, old: Row | None, new: Row | None, unstored: set[str]) -> None:
    if new is None:
        result.lost_readings += 1
        return
    result.readings += 1
    result.new_readings += old is None
    old = old or (new[0], new[1], *NO_VALUES)
    result.moved_readings += old[1] != new[1]
    for channel in unstored if old == new else _PLACES:
        before, after = ([row[place] for place in _PLACES[channel]] for row in (old, new))
        had, has = (values.count(None) < len(values) for values in (before, after))
        if has and (not had or channel in unstored):
            result.gained[channel] += 1
        elif had and before != after and channel not in unstored:
            (result.changed if has else result.lost)[channel] += 1


def _by_channel(key: str, counts: Counter[str]) -> list[Message]:
    return [message(key, channel=message(f"channel.{name}"), count=counts[name]) for name in _PLACES if counts[name]]
