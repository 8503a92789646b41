"""A short cut through a file: a line that differs from one already read only in its digits is read by position.

It gives what the long way gives, several times sooner. It leaves to the long way the first and the last line of each
hour, and any line that is in doubt.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from dewline.channels import VALUES
from dewline.formats.cells import is_missing, text_of
from dewline.formats.decode import capture
from dewline.formats.decode.sensors import stamp_for
from dewline.formats.decode.values import Draft, assumed_units, field_value
from dewline.formats.decoding import NO_VALUES, TIME_ROLES, Decoding, Row
from dewline.formats.labels import channel_of
from dewline.formats.stamps import read_clock, strip_prefix
from dewline.times import DAY, HOUR, LATEST, MINUTE

_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_OTHER_DIGITS = bytes.maketrans(b"0123456789", b"1234567891")
_AROUND_DIGITS = re.compile(r"(\D*)(\d(?:.*\d)?)(\D*)", re.ASCII)
_PAST_THE_HOUR = re.compile(rb"(?<![-+\d])\d\d?:(\d\d(?::\d\d(?:[.,]\d+)?)?)(?![\d:])")
# After a longer step, a line may lie on the other side of a change of the clocks.
_LONGEST_STEP = 20 * MINUTE
# Where lines differ more than this, learning their shapes costs more than it saves.
_MOST_SHAPES = 64

Reader = Callable[[bytes], float | None]
LongWay = Callable[[bytes, int], Draft]


class _Place(NamedTuple):
    """Where a field is in a line, from its first digit to its last, and what it has around them."""

    before: str
    digits: slice
    after: str


class _Layout(NamedTuple):
    """Where things are in the lines of one shape."""

    hour: Callable[[bytes], object]  # gives all that a line says of its time, but for what is `past`
    past: slice  # the minutes and any seconds
    values: list[tuple[int, slice, Reader]]  # each with its place in a Row


class Lookalikes:
    """For one block of lines. A shape is a line with zeros for its digits. `long_way` reads a line as line `n`."""

    def __init__(self, decoding: Decoding, lines: Sequence[bytes], first: int, long_way: LongWay) -> None:
        self._decoding, self._lines, self._first, self._long_way = decoding, lines, first, long_way
        self._assumed, self._reader = assumed_units(decoding), cache(self._new_reader)
        self._layouts: dict[bytes, _Layout | None] = {}
        self._meaning: object = None

    @staticmethod
    def may_be_in(decoding: Decoding) -> bool:
        return decoding.clock != "interval" and not (decoding.stopwatch or decoding.on_change or decoding.unit_changes)

    def after(self, draft: Draft, time: int, header: object) -> list[Row]:
        """The readings of the lines that follow one which the long way has just read as `draft`, at `time`."""
        if (meaning := (draft.fields.keys(), draft.units, header)) != self._meaning:
            self._layouts, self._meaning = {}, meaning
        lines, layouts, begin = self._lines, self._layouts, draft.n - self._first
        if (shape := lines[begin].translate(_ZEROS)) not in layouts and len(layouts) < _MOST_SHAPES:
            layouts[shape] = self._layout(lines[begin], draft)
        if not (layout := layouts.get(shape)) or (past := _past(lines[begin][layout.past])) is None:
            return []
        hour, hour_begins = layout.hour(lines[begin]), time - past
        direction, latest = -1 if self._decoding.newest_first else 1, self._decoding.until or LATEST
        found: list[Any] = []
        for index in range(begin + 1, len(lines)):
            layout = layouts.get((line := lines[index]).translate(_ZEROS))
            if not layout or layout.hour(line) != hour or (past := _past(line[layout.past])) is None:
                break
            before, time = time, hour_begins + past
            if not 0 < (time - before) * direction <= _LONGEST_STEP or time > latest:
                break
            row = [self._first + index, time, *NO_VALUES]
            for place, digits, read in layout.values:
                row[place] = read(line[digits])
            if row.count(None) != len(VALUES) - len(layout.values):
                break
            found.append(tuple(row))
        return found[:-1]  # the last one's reading may go on in the next line

    def _layout(self, line: bytes, draft: Draft) -> _Layout | None:
        decoding, text = self._decoding, text_of(line)
        stamp, payload = stamp_for(decoding, draft), strip_prefix(text, decoding.prefix)[1]
        if not stamp or stamp.elapsed or stamp.time >= DAY or not self._is_plain(draft, payload):
            return None
        places = {role: self._find(line, draft, role) for role, each in draft.fields.items() if not is_missing(each)}
        found = {role: place for role, place in places.items() if place}
        if len(found) < len(places):
            return None
        times = [place.digits for role, place in found.items() if role in TIME_ROLES]
        if decoding.clock == "prefix":
            times = [slice(0, len(prefix))] if line.startswith(prefix := text.removesuffix(payload).encode()) else []
        clocks = [match for span in times if (match := _PAST_THE_HOUR.search(line, span.start, span.stop))]
        if len(clocks) != 1 or _past(clocks[0][1]) != stamp.time % HOUR:
            return None
        past, values = slice(*clocks[0].span(1)), []
        for role, (before, digits, after) in found.items():
            if role in VALUES:
                name, _ = field_value(role, draft.fields[role], unit := draft.units.get(role), self._assumed, decoding)
                values.append((2 + VALUES.index(name), digits, self._reader(role, unit, before, after)))
        return _Layout(itemgetter(*(part for span in times for part in _without(span, past))), past, values)

    def _find(self, line: bytes, draft: Draft, role: str) -> _Place | None:
        """Where a field's digits come more than once, they are changed in turn to see which are its own."""
        if not (parts := _AROUND_DIGITS.fullmatch(draft.fields[role])) or not parts[2].isascii():
            return None
        digits = parts[2].encode()
        starts = [start for start in range(len(line)) if line.startswith(digits, start)]
        other = digits.translate(_OTHER_DIGITS)
        expected = parts[1] + other.decode() + parts[3]
        for start in starts:
            changed = line[:start] + other + line[start + len(digits) :]
            if len(starts) == 1 or self._long_way(changed, draft.n).fields.get(role) == expected:
                return _Place(parts[1], slice(start, start + len(digits)), parts[3])
        return None

    def _is_plain(self, draft: Draft, payload: str) -> bool:
        """Whether every digit is part of a time, of a channel's only value, or of something that is not read."""
        channels = [channel_of(role) for role in draft.fields if role not in TIME_ROLES]
        if draft.values or not draft.fields.keys() <= {*VALUES, *TIME_ROLES} or len(set(channels)) < len(channels):
            return False
        pairs = [] if self._decoding.payload == "table" else capture.pairs_in(self._decoding, payload)[0]
        return not any(character.isdigit() for label, _ in pairs for character in label)

    def _new_reader(self, role: str, unit: str | None, before: str, after: str) -> Reader:
        @cache
        def read(digits: bytes) -> float | None:
            return field_value(role, before + digits.decode() + after, unit, self._assumed, self._decoding)[1]

        return read


def _without(span: slice, hole: slice) -> list[slice]:
    is_inside = span.start <= hole.start < span.stop
    return [slice(span.start, hole.start), slice(hole.stop, span.stop)] if is_inside else [span]


@lru_cache(maxsize=4096)
def _past(text: bytes) -> int | None:
    return read_clock(f"0:{text.decode()}", None)
