"""The soil probe as a check on the water balance. All of these rules are Dewline's own.

A cheap probe's percent is no measure of volume, so it never enters the balance. It is only compared with itself.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from statistics import fmean, median
from typing import Literal, NamedTuple

from dewline.agronomy.hours import Hour
from dewline.times import HOUR

LOOK_BACK = 24 * HOUR  # a whole day, so that the probe's daily swing with temperature is no jump
MEMORY = timedelta(days=60)
DISAGREEING_DAYS = 3
_JUMP = 8  # points
_JUMP_TAKES, _JUMP_LASTS = 6 * HOUR, 3 * HOUR
_ASKED_FOR = timedelta(days=7)
_LEAST_WETTING = 1  # mm
_AS_WET, _MUCH_DRIER = 2, 15  # points under what it reads in a full soil


class Compared(NamedTuple):
    """One day of the probe beside the balance."""

    date: date
    probe: float | None
    jumped: bool
    water: float  # rain and irrigation on record
    balance: Literal["full", "dry"] | None  # None between the two, and when the balance is in doubt


def mean(starts: range, hours: Mapping[int, Hour]) -> float | None:
    return round(fmean(values), 1) if (values := _values(starts, hours)) else None


def jumped(starts: range, hours: Mapping[int, Hour]) -> bool:
    """Whether, by any of these hours, the probe had risen well above the day before and stayed there."""
    for start in starts:
        lately = range(start + HOUR - _JUMP_LASTS, start + HOUR, HOUR)
        if len(after := _values(lately, hours)) == len(lately):
            earlier = range(start - LOOK_BACK, start - _JUMP_TAKES, HOUR)
            if len(before := _values(earlier, hours)) >= len(earlier) / 2 and min(after) - max(before) >= _JUMP:
                return True
    return False


def unexplained_jump(days: Sequence[Compared]) -> date | None:
    """The newest recent jump with no water on record on its day or one beside it. `days` follow each other."""
    for index, day in reversed(list(enumerate(days))):
        began = day.jumped and not (index and days[index - 1].jumped)  # one in the evening shows after midnight too
        nearby = sum(each.water for each in days[max(index - 1, 0) : index + 2])
        if began and nearby < _LEAST_WETTING and days[-1].date - day.date < _ASKED_FOR:
            return day.date
    return None


def disagreement(days: Sequence[Compared]) -> Literal["wetter", "drier"] | None:
    """How the probe has read on each of the last few days, against its own readings when the soil was full."""
    earlier, last = days[:-DISAGREEING_DAYS], days[-DISAGREEING_DAYS:]
    when_full = [day.probe for day in earlier if day.balance == "full" and day.probe is not None]
    lately = [day.probe for day in last if day.probe is not None]
    if not when_full or len(lately) < DISAGREEING_DAYS:
        return None
    balances = {day.balance for day in last}
    if balances == {"dry"} and min(lately) >= median(when_full) - _AS_WET:
        return "wetter"
    return "drier" if balances == {"full"} and max(lately) <= median(when_full) - _MUCH_DRIER else None


def _values(starts: Iterable[int], hours: Mapping[int, Hour]) -> list[float]:
    # A probe that is unplugged reads 0.
    return [hour.soil for start in starts if (hour := hours.get(start)) and hour.soil and not hour.soil_beyond]
