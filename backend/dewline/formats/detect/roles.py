"""Which of a file's columns or labels hold the time, and when to ask the user about the others.

A column is taken for the time by what is in it, more than by what it is called.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from dewline.channels import VALUES
from dewline.errors import BadInput
from dewline.formats.cells import is_missing, quantity, quoted
from dewline.formats.decoding import DEFAULT_INTERVAL, Decoding, Numbers
from dewline.formats.labels import SKIP, Names, channel_of, is_time_label, meaning, named_role, unit_of
from dewline.formats.options import Need
from dewline.formats.stamps import Stamp, read_day, read_stamp, stamp_of, stated_offset
from dewline.formats.synonyms import DURATIONS, TIME_PARTS
from dewline.formats.weather.names import claim, unit_beside
from dewline.formats.weather.units import WEATHER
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
    labels: Sequence[str] = ()  # all of them, as written
    degrees: str | None = None  # the unit that follows the temperatures
    notes: tuple[Message, ...] = ()  # why a channel that the file seems to have is not read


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


def choose_clock(
    labels: list[str], cells: list[list[str]], roles: list[str], told: int
) -> tuple[Clock, Message | None]:
    """The clock, or else what is wrong with the column that should have been it. The user `told` the first roles."""
    named = [i for i, role in enumerate(roles) if role == "time"]
    free = named or [i for i, role in enumerate(roles) if role == SKIP and i >= told]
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
    return None if is_number else read_stamp(cell)


def _duration(label: str) -> Numbers | None:
    return next((DURATIONS[word] for word in plain(label).split() if word in DURATIONS), None)


def _mostly(truths: list[bool]) -> bool:
    return 2 * sum(truths) > len(truths)


def _counts_default_interval(cells: list[str]) -> bool:
    """Whether a count in an unknown unit agrees, as seconds or as milliseconds, with the spacing that we assume."""
    numbers = [found[0] for found in map(quantity, cells) if found]
    step = median([after - before for before, after in pairwise(numbers)] or [0])
    return any(abs(step * unit / DEFAULT_INTERVAL - 1) < 0.02 for unit in (1, SECOND))


def degrees_of(cells: Sequence[Sequence[str]], roles: Sequence[str]) -> str | None:
    """The unit that is written after the first temperature that has one."""
    written = (cell for column, role in zip(cells, roles, strict=True) if role == "temperature" for cell in column)
    return next((unit_of(found[1], "temperature") for found in map(quantity, written) if found and found[1]), None)


def check_names(names: Names, labels: list[str]) -> None:
    for name in names:
        if not any(named_role(label, (name,)) for label in labels):
            key = "replay.columns.unknown_name" if any(labels) else "replay.columns.no_header"
            raise BadInput(key, name=quoted(name[0]), labels=some(labels))


def column_needs(labels: list[str], roles: list[str], ties: list[list[str]], is_told: bool) -> list[Need]:
    if ties:
        channel = channel_of(found.role) if (found := meaning(ties[0][0])) else "temperature"
        reason = message("risk.joined", parts=[message("need.tie", labels=some(tie)) for tie in ties])
        way = "by position" if len(set(map(plain, ties[0]))) == 1 else f"'{plain(ties[0][0])}={channel}'"
        return [Need("columns", reason, way, tuple(labels))]
    # A file without temperature and humidity is in order, unless it has unknown numbers that may be those two.
    weather = [label for label in labels if claim(plain(label))]
    others = [label for label in labels if not any(unit_beside(plain(label), channel) for channel in WEATHER)]
    is_clear = is_told or len(labels) <= 1 or all(meaning(x) or is_time_label(x) or x in weather for x in others)
    if (weather and is_clear) or set(roles).intersection(VALUES if is_clear else ("temperature", "humidity")):
        return []
    reason = message("need.unknown_labels", labels=some(labels) or ["?"])
    return [Need("columns", reason, "NAME=temperature,NAME=humidity", tuple(labels))]


def some(labels: Sequence[str], show: Callable[[str], str] = quoted) -> list[str | Message]:
    """The first dozen, for a list in a message."""
    shown = [show(label) for label in labels if label]
    return [*shown[:12], *[message("need.more")] * (len(shown) > 12)]
