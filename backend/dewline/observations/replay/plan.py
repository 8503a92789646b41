"""All that is settled about an import before anything is stored: how to read it, and which stream it continues."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

from dewline import stations
from dewline.db import Database
from dewline.errors import BadInput
from dewline.formats import Decoded, Decoding, decode_block
from dewline.formats.detect import Detected, detect
from dewline.formats.detect.describe import Description, describe
from dewline.formats.options import Options, Undecided
from dewline.observations import packing, streams
from dewline.observations.replay import files, imports
from dewline.observations.replay.sources import Source, sources_in, take_block
from dewline.observations.streams import Stream
from dewline.settings import check_zone
from dewline.text import encodable
from dewline_edge.event import check_station_id, station_id_from


class Piece(NamedTuple):
    """A block of a file, decoded."""

    first: int
    lines: list[bytes]
    state: str | None  # before its first line
    decoded: Decoded


@dataclass(frozen=True)
class Plan:
    source: Source
    station: str
    options: Options  # the user's, with the zone filled in, on top of those of an earlier import
    detected: Detected
    earlier: Stream | None  # the import that the file repeats or extends
    is_part: bool  # the earlier import has all of this file, and more

    @property
    def decoding(self) -> Decoding:
        return self.detected.decoding

    @property
    def description(self) -> Description:
        return describe(self.decoding, [option for option, value in asdict(self.options).items() if value])

    def pieces(self) -> Iterator[Piece]:
        lines = self.source.lines()
        first, state, block = 1, None, take_block([], lines)
        while block:
            following = next(lines, None)
            decoded = decode_block(self.decoding, block, first, state, final=following is None)
            yield Piece(first, block[: decoded.consumed], state, decoded)
            first, state = first + decoded.consumed, decoded.state
            block = [] if following is None else take_block([*block[decoded.consumed :], following], lines)


def prepare(
    db: Database,
    path: Path,
    options: Options,
    *,
    station: str | None,
    zone: str,
    now: int,
    name: str | None = None,
    most_bytes: int = files.MOST_BYTES,
) -> list[Plan]:
    """Plan the import of a file, for a hub whose zone is `zone`. An upload's `name` is not that of its `path`.

    Raises Undecided, whose `needs` are the options to ask for, or BadInput.
    """
    name = encodable(name or path.name or str(path))
    try:
        station = check_station_id(station) if station is not None else station_id_from(_stem(name))
    except ValueError as error:
        raise BadInput(f"--station: {error}.") from None
    if options.tz is not None:
        check_zone(options.tz)
    with db.read() as connection:
        known = stations.find(connection, station)
    return [
        plan_source(db, source, station, options, known.zone if known else zone, now)
        for source in sources_in(path, name, station, most_bytes)
    ]


def _stem(name: str) -> str:
    return Path(name.removesuffix(".gz")).stem


def plan_source(db: Database, source: Source, station: str, given: Options, zone: str, now: int) -> Plan:
    earlier, is_part = find_earlier(db, source, station)
    before = Options(**json.loads(earlier.report or "{}")["options"]) if earlier else Options(tz=zone)
    options = replace(before, **{option: value for option, value in asdict(given).items() if value is not None})

    def read_with(these: Options) -> Detected:
        name = source.name if not earlier else earlier.name  # which may hold the date
        return detect(source.blocks(), these, name=name, station=station, now=now)

    if earlier and is_part:
        # Fewer lines may prove less, so this copy is read as the whole was.
        _refuse_change(source, earlier, before, options)
        count = sum(map(len, source.chunks()))
        return Plan(source, station, before, Detected(Decoding.from_json(earlier.decoding), count, ()), earlier, True)
    detected = read_with(options)
    if earlier and options != before:
        try:
            is_same = read_with(before).decoding == detected.decoding
        except Undecided:  # the new lines raise a question, which the new options answer
            is_same = all(value in (None, getattr(options, option)) for option, value in asdict(before).items())
        if not is_same:
            _refuse_change(source, earlier, before, options)
    plan = Plan(source, station, options, detected, earlier, False)
    _require_a_reading(plan)
    return plan


def find_earlier(db: Database, source: Source, station: str) -> tuple[Stream | None, bool]:
    """The import that this file repeats or extends, and whether that has more than the file."""
    with db.read() as connection:
        candidates = [stream for stream in streams.every(connection, station) if not stream.live and stream.last]
    opening_line = next(source.lines(), b"")
    for stream in reversed(candidates):
        if (is_part := _compare(db, stream, source, opening_line)) is not None:
            return stream, is_part
    return None, False


def _compare(db: Database, stream: Stream, source: Source, opening_line: bytes) -> bool | None:
    """Whether the file ends before the stream does; None if they differ. Either's last line may have been cut."""
    ours, n = source.lines(), 1
    while n <= stream.last:
        with db.read() as connection:
            block = imports.block_at(connection, stream, n)
        if block is None:
            return None
        stored = packing.unpack_file(block.data)
        if n == 1 and not (opening_line.startswith(stored[0]) or stored[0].startswith(opening_line)):
            return None
        for theirs in stored:
            line = next(ours, None)
            if line is None:
                return True if n > 1 else None
            if line != theirs:
                if n == stream.last and line.startswith(theirs):
                    return False
                return True if theirs.startswith(line) and next(ours, None) is None else None
            n += 1
    return False


def _refuse_change(source: Source, earlier: Stream, before: Options, options: Options) -> None:
    changed = [f"--{key.replace('_', '-')}" for key, value in asdict(options).items() if value != getattr(before, key)]
    if changed:
        raise BadInput(
            f"{source.name} was imported before with another {' and '.join(changed)}. "
            f"To read it differently, first run `dewline imports undo {earlier.id}`."
        )


def _require_a_reading(plan: Plan) -> None:
    reason = ""
    for piece in plan.pieces():
        if piece.decoded.readings:
            return
        for n, why in piece.decoded.rejected[: not reason]:
            reason = f" Line {n} is rejected: {why}"
    reason = reason or " Every value in it is missing or impossible"
    raise BadInput(f"{plan.source.name} has no reading that can be used.{reason}{'.' * (reason[-1] != '?')}")
