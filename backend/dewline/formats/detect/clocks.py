"""Which of a file's columns or labels hold the time. What is in them counts for more than what they are called."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dewline.formats.cells import is_missing, quantity
from dewline.formats.decoding import Numbers
from dewline.formats.labels import plain
from dewline.formats.stamps import Stamp, read_day, read_stamp, stamp_of, stated_offset
from dewline.formats.synonyms import DURATIONS, KIND, TIME_PARTS

# A spreadsheet's day numbers from 2000 to 2100, and seconds since 1970 from 2001 on.
_SERIALS = range(36_526, 73_051)
_EPOCH = re.compile(r"[12]\d{9}(?:\d{3}){0,3}(?:[.,]\d+)?")


class Clock(NamedTuple):
    roles: dict[int, str]  # by position
    numbers: Numbers = "epoch"


class _Candidate(NamedTuple):
    position: int
    label: str
    cells: list[str]  # those that are not empty
    is_named: bool  # by its label, or by the user


def is_time_label(label: str) -> bool:
    words = plain(label).split()
    return any(KIND.get(word) == "time" for word in words) or (len(words) == 1 and words[0] in TIME_PARTS)


def find_clock(
    labels: Sequence[str], cells: Sequence[Sequence[str]], among: Sequence[int], named: bool
) -> Clock | None:
    """The best clock `among` some positions, given a sample of the `cells` at each. The user may have `named` them."""
    candidates = [
        _Candidate(i, labels[i], written, named or is_time_label(labels[i]))
        for i in among
        if (written := [cell.strip() for cell in cells[i] if not is_missing(cell)])
    ]
    candidates.sort(key=lambda each: (not each.is_named, stated_offset(each.label) is None))
    for clock in _clocks(candidates):
        rows = zip(*(cells[position] for position in clock.roles), strict=False)
        stamps = [
            stamp_of(dict(zip(clock.roles.values(), row, strict=True)), clock.numbers) for row in rows if any(row)
        ]
        if _mostly([stamp is not None for stamp in stamps]):
            return clock
    return None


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
    return None if is_number else read_stamp(cell)


def _duration(label: str) -> Numbers | None:
    return next((DURATIONS[word] for word in plain(label).split() if word in DURATIONS), None)


def _mostly(truths: list[bool]) -> bool:
    return 2 * sum(truths) > len(truths)
