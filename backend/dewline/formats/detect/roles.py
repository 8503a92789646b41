"""Which of a file's columns or labels hold the time, and what is known of a file so far.

A column is taken for the time by what is in it, more than by what it is called.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from dewline.formats.cells import is_missing, quantity, quoted
from dewline.formats.decoding import DEFAULT_INTERVAL, Decoding, Numbers
from dewline.formats.detect.columns import Field
from dewline.formats.detect.makers import UNREAD
from dewline.formats.labels import SKIP, is_time_label, meaning
from dewline.formats.options import FileColumn, Need, Sensor
from dewline.formats.stamps import Stamp, read_any_stamp, read_day, stamp_of, stated_offset
from dewline.formats.synonyms import DURATIONS, TIME_PARTS
from dewline.formats.words import plain
from dewline.locales import Message, message
from dewline.times import SECOND

SAMPLE_LINES = 400
# A spreadsheet's day numbers from 2000 to 2100, and seconds since 1970 from 2001 on.
_SERIALS = range(36_526, 73_051)
_EPOCH = re.compile(r"[12]\d{9}(?:\d{3}){0,3}(?:[.,]\d+)?")


class Detected(NamedTuple):
    decoding: Decoding
    needs: Sequence[Need] = ()
    doubt: Message | None = None  # why something that is called a time is not used as one
    unused: tuple[str, ...] = ()  # labels with numbers that are not read
    lines: int = 0  # in the whole file
    fields: Sequence[Field] = ()  # every column or label
    roles: Sequence[str] = ()  # of the fields
    columns: tuple[FileColumn, ...] = ()  # the fields, for the user to choose from
    sensors: tuple[Sensor, ...] = ()  # if there are several
    chosen: tuple[str, ...] = ()  # the names of those that are read
    offers: tuple[Need, ...] = ()  # questions that the user may leave, about columns that are then not read
    degrees: str | None = None  # the unit that follows the temperatures
    notes: tuple[Message, ...] = ()  # why a channel that the file seems to have is not read
    named_zone: str | None = None  # such as Europe/Berlin, in a title or in the label of the time


class Clock(NamedTuple):
    roles: dict[int, str]  # by position; empty when no column holds the time
    numbers: Numbers = "epoch"
    is_dated: bool = False

    def assign(self, roles: list[str]) -> list[str]:
        return [self.roles.get(position, SKIP if role == "time" else role) for position, role in enumerate(roles)]


class _Candidate(NamedTuple):
    position: int
    label: str
    cells: list[str]  # those that are not empty
    is_named: bool  # by its label, or by the user


def choose_clock(fields: Sequence[Field], roles: list[str], told: int) -> tuple[Clock, Message | None]:
    """The clock, or else what is wrong with the column that should have been it. The user `told` the first roles."""
    labels, cells = [each.meant for each in fields], [each.cells for each in fields]
    named = [i for i, role in enumerate(roles) if role == "time"]
    free = named or [i for i, role in enumerate(roles) if role == SKIP and i >= told and labels[i] != UNREAD]
    candidates = [
        _Candidate(i, labels[i], written, bool(named) or is_time_label(labels[i]))
        for i in free
        if (written := [cell.strip() for cell in cells[i] if not is_missing(cell)])
    ]
    for clock in _clocks(sorted(candidates, key=lambda each: (not each.is_named, stated_offset(each.label) is None))):
        rows = list(zip(*(cells[position] for position in clock.roles), strict=False))
        stamps = [stamp_of(dict(zip(clock.roles.values(), row, strict=True)), clock.numbers) for row in rows]
        if _mostly([bool(stamp) for stamp, row in zip(stamps, rows, strict=True) if any(row)]):
            return clock._replace(is_dated=bool(stamps[0] and stamps[0].day)), None
    for _, label, written, _ in candidates:
        is_called_time = is_time_label(label) and len(plain(label).split()) <= 2
        if (named or is_called_time or read_day(written[0])) and not _counts_default_interval(written):
            key = "need.no_hour" if read_day(written[0]) else "need.odd_time"
            return Clock({}), message(key, text=quoted(written[0]))
    return Clock({}), None


def _clocks(candidates: list[_Candidate]) -> Iterator[Clock]:
    """Each way in which the time might be written, the most telling first."""
    stamps = {each.position: [_written_stamp(cell) for cell in each.cells] for each in candidates}
    dated = [each for each in candidates if _mostly([bool(s and s.day) for s in stamps[each.position]])]
    of_day = [each for each in candidates if _mostly([bool(s and not s.day) for s in stamps[each.position]])]
    dates = [each for each in dated if not any(stamp.time for stamp in stamps[each.position] if stamp)]

    parts = {TIME_PARTS[word]: each.position for each in candidates[::-1] if (word := plain(each.label)) in TIME_PARTS}
    if parts.keys() >= {"year", "month", "day"} and (of_day or "hour" in parts):
        time = {of_day[0].position: "time"} if of_day else {}
        yield Clock({position: part for part, position in parts.items()} | time)
    yield from (Clock({each.position: "time"}) for each in dated if each not in dates and each.is_named)
    for date in dates:
        for time_of_day in [*of_day, *(each for each in candidates if each.is_named and each is not date)]:
            is_hhmm = any(cell.isdigit() and len(cell) in (3, 4) for cell in time_of_day.cells)
            yield Clock({date.position: "date", time_of_day.position: "time"}, "hhmm" if is_hhmm else "epoch")
    yield from (Clock({each.position: "time"}) for each in dated if each not in dates)
    yield from (Clock({each.position: "time"}) for each in dates if ":" in each.cells[0] and len(each.cells) == 1)
    yield from _counted_clocks(candidates, of_day if not dates else [])


def _counted_clocks(candidates: list[_Candidate], of_day: list[_Candidate]) -> Iterator[Clock]:
    for each in candidates:
        if (each.is_named or each.position == 0) and _mostly([bool(_EPOCH.fullmatch(cell)) for cell in each.cells]):
            yield Clock({each.position: "time"})
        numbers = [found[0] for cell in each.cells if (found := quantity(cell))]
        is_serial = all(int(n) in _SERIALS for n in numbers) and any(n % 1 for n in numbers)
        if each.is_named and is_serial and not _duration(each.label):
            yield Clock({each.position: "time"}, "serial")
    yield from (Clock({each.position: "time"}) for each in of_day)
    for each in candidates:
        if (unit := _duration(each.label)) and (each.is_named or plain(each.label) in ("ms", "seconds")):
            yield Clock({each.position: "time"}, unit)


def _written_stamp(cell: str) -> Stamp | None:
    """A stamp that could not as well be a measurement."""
    is_number = quantity(cell) is not None and not (len(cell) in (8, 12, 14) and read_day(cell[:8]))
    return None if is_number else read_any_stamp(cell)


def _duration(label: str) -> Numbers | None:
    return next((DURATIONS[word] for word in plain(label).split() if word in DURATIONS), None)


def _mostly(truths: list[bool]) -> bool:
    return 2 * sum(truths) > len(truths)


def _counts_default_interval(cells: list[str]) -> bool:
    """Whether a count in an unknown unit agrees, as seconds or as milliseconds, with the spacing that we assume."""
    numbers = [found[0] for found in map(quantity, cells) if found]
    step = median([after - before for before, after in pairwise(numbers)] or [0])
    return any(abs(step * unit / DEFAULT_INTERVAL - 1) < 0.02 for unit in (1, SECOND))


def with_labels(decoding: Decoding, fields: Sequence[Field], roles: Sequence[str]) -> Decoding:
    """A label that could pass for a channel is kept even if it is not read, so that decoding does not take it up."""
    pairs = [(plain(each.label), role, each) for each, role in zip(fields, roles, strict=True)]
    kept = [(label, role, each) for label, role, each in pairs if role != SKIP or meaning(label) or each.channel]
    return replace(
        decoding,
        labels=(*decoding.labels, *((label, role) for label, role, _ in kept)),
        aliases=(*decoding.aliases, *((label, each.meant) for label, _, each in kept if plain(each.meant) != label)),
    )


def offset_of(fields: Sequence[Field], clock: Clock) -> int | None:
    """From UTC, if the label of a time states it."""
    labels = (label for position in clock.roles for label in fields[position][:2])
    return next((offset for label in labels if (offset := stated_offset(label)) is not None), None)
