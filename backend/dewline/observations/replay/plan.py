"""What is decided about an import before anything is stored: how to read it, and which stream it continues."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import NamedTuple

from dewline.db import Database
from dewline.errors import BadInput
from dewline.formats import Decoded, Decoding, decode_block
from dewline.formats.decoding import EDITION
from dewline.formats.detect import LEEWAY, detect
from dewline.formats.detect.roles import Detected
from dewline.formats.labels import SKIP
from dewline.formats.options import Options, Undecided, flag
from dewline.formats.weather.names import claim
from dewline.formats.words import plain
from dewline.locales import Message, message
from dewline.observations import lines, streams
from dewline.observations.replay.files import Source, take_block
from dewline.observations.streams import Stream


class Piece(NamedTuple):
    """A block of a file, decoded."""

    first: int
    lines: list[bytes]
    state: str | None  # before its first line
    decoded: Decoded


class Plan(NamedTuple):
    source: Source
    station: str
    options: Options  # the user's, with the zone filled in, on top of those of an earlier import
    detected: Detected
    earlier: Stream | None  # the import that the file repeats or extends
    is_part: bool  # the earlier import has all of this file, and more

    @property
    def decoding(self) -> Decoding:
        return self.detected.decoding

    def pieces(self) -> Iterator[Piece]:
        rest = self.source.lines()
        first, state, block = 1, None, take_block([], rest)
        while block:
            following = next(rest, None)
            decoded = decode_block(self.decoding, block, first, state, final=following is None)
            yield Piece(first, block[: decoded.consumed], state, decoded)
            first, state = first + decoded.consumed, decoded.state
            block = [] if following is None else take_block([*block[decoded.consumed :], following], rest)


def plan_source(db: Database, source: Source, station: str, given: Options, zone: str, now: int) -> Plan:
    earlier, is_part = find_earlier(db, source, station)
    before = options_of(earlier) if earlier else Options(tz=zone)
    options = with_given(before, given)
    stored = Decoding.from_json(earlier.decoding) if earlier else None
    is_old = stored is not None and stored.edition < EDITION

    def read_with(these: Options) -> Detected:
        # The name may hold the date, so a renamed copy is read under its first name.
        return detect(source.blocks, these, name=(earlier or source).name, station=station, now=now)

    if earlier and stored and is_part:
        # Fewer lines may prove less, so this copy is read as the whole was.
        _refuse_change(source, earlier, before, options)
        detected = Detected(stored, lines=sum(map(len, source.blocks())))
        return Plan(source, station, before, detected, earlier, True)
    if earlier and options != before:
        try:
            is_same = read_with(before).decoding == read_with(options).decoding
        except Undecided:  # the new lines raise a question, which the new options answer
            is_added = all(value in (None, getattr(options, option)) for option, value in asdict(before).items())
            is_same = is_added and not is_old
        if not is_same:
            _refuse_change(source, earlier, before, options)
    if not (earlier and stored and is_old):
        return _with_a_reading(Plan(source, station, options, read_with(options), earlier, False))
    detected = _as_it_was(stored, source, now, lambda: read_with(options))
    if not stored.reads_weather and any(claim(plain(label)) for label in detected.unused):
        detected = detected._replace(notes=(message("weather.earlier_import", id=str(earlier.id)),))
    return _with_a_reading(Plan(source, station, options, detected, earlier, False))


def _as_it_was(stored: Decoding, source: Source, now: int, read: Callable[[], Detected]) -> Detected:
    """An earlier release's import that grows is still read as it was, until the user has it read again.

    Only what new lines can prove is taken from them, such as that soil is in counts.
    """
    decoding = replace(stored, until=now + LEEWAY)
    try:
        found = read()
    except BadInput:  # a question or a refusal that the earlier release did not have
        return Detected(decoding, lines=sum(map(len, source.blocks())))
    proven = {name: getattr(found.decoding, name) for name in ("counts", "beyond", "date_order", "newest_first")}
    read_labels = {plain(column.label) for column in stored.columns} | {x for x, role in stored.labels if role != SKIP}
    unused = tuple(each.label for each in found.fields if each.numbers and plain(each.label) not in read_labels)
    return found._replace(decoding=replace(decoding, **proven), unused=unused, notes=(), offers=(), columns=())


def options_of(stream: Stream) -> Options:
    """Those that an import was read with."""
    return Options(**json.loads(stream.report or "{}")["options"])


def with_given(before: Options, given: Options) -> Options:
    return replace(before, **{option: value for option, value in asdict(given).items() if value is not None})


def find_earlier(db: Database, source: Source, station: str | None) -> tuple[Stream | None, bool]:
    """The import that this file repeats or extends, at one station or any, and whether that has more than the file."""
    with db.read() as connection:
        candidates = [stream for stream in streams.every(connection, station) if not stream.live and stream.last]
    first_line = next(source.lines(), b"")
    for stream in reversed(candidates):
        if (is_part := _compare(db, stream, source, first_line)) is not None:
            return stream, is_part
    return None, False


def block_at(db: Database, stream: Stream, first: int) -> lines.Block | None:
    """The block that begins with this line."""
    with db.read() as connection:
        return {each.first: each for each in lines.blocks(connection, stream, first, first)}.get(first)


def _compare(db: Database, stream: Stream, source: Source, first_line: bytes) -> bool | None:
    """Whether the file ends before the stream does; None if they differ. Either's last line may have been cut."""
    ours, n = source.lines(), 1
    while n <= stream.last:
        if (block := block_at(db, stream, n)) is None:
            return None
        stored = lines.of_file(block)
        if not stored:
            return None
        if n == 1 and not (first_line.startswith(stored[0]) or stored[0].startswith(first_line)):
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
    if changed := [flag(option) for option, value in asdict(options).items() if value != getattr(before, option)]:
        raise BadInput("replay.other_options", name=source.name, flags=changed, id=earlier.id)


def _with_a_reading(plan: Plan) -> Plan:
    rejected: list[tuple[int, Message]] = []
    for piece in plan.pieces():
        if piece.decoded.readings:
            return plan
        rejected = rejected or piece.decoded.rejected
    for line, reason in rejected:
        raise BadInput("replay.file.all_rejected", name=plan.source.name, line=line, reason=reason)
    raise BadInput("replay.file.all_missing", name=plan.source.name)
