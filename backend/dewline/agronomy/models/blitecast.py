"""What BLITECAST adds to Wallin's sum (Krause, Massie & Hyre 1975; MacKenzie 1981).

Rain-favourable days can bring the first spray forward. After it, the last week sets the interval between sprays.
"""

from collections.abc import Sequence
from math import isnan
from typing import Any, NamedTuple

from dewline.agronomy.days import Day
from dewline.agronomy.models import LastRecords, Level, Step, joined, lower_bound
from dewline.locales import message

_MEAN_DAYS, _WARMEST_MEAN, _COLDEST = 5, 25.5, 7.2
_RAIN_DAYS, _LEAST_RAIN = 10, 30
_FIRST_SPRAY_AFTER = 10  # rain-favourable days in a row
_WEEK, _WET_WEEK = 7, 5  # days, and the rain-favourable ones that make it a wet week
_HIGHEST_VALUE = 4  # of a night


class Call(NamedTuple):
    level: Level
    interval: int | None = None


_NO_SPRAY, _ALERT, _SEVEN_DAYS, _FIVE_DAYS = Call("low"), Call("moderate"), Call("high", 7), Call("high", 5)
# From so many severity values in the week.
_DRY_ROW = {0: _NO_SPRAY, 4: _ALERT, 5: _SEVEN_DAYS, 7: _FIVE_DAYS}
_WET_ROW = {0: _NO_SPRAY, 3: _ALERT, 4: _SEVEN_DAYS, 5: _FIVE_DAYS}


class Past(NamedTuple):
    """One of the last ten days."""

    least: int  # its severity value
    most: int
    rain: float
    whole: bool  # no more rain than that fell
    gauged: bool
    mean: float | None
    favourable: bool | None = None  # None where gaps leave it open


class History(NamedTuple):
    days: Sequence[Sequence[Any]] = ()
    in_a_row: int = 0  # rain-favourable days
    most_in_a_row: int = 0
    due: str | None = None  # the day on which they called for the first spray


def follow(state: Any, wallin: Step, most: int, day: Day, last: LastRecords) -> Step:
    """Wallin's step with BLITECAST's level and state. `most` is the highest value that the night's gaps allow."""
    history = _remember(History(*state or ()), int(wallin.value), most, day, last)
    days, step = [Past(*each) for each in history.days], wallin._replace(state=history)
    if last.spray and not (last.biofix and last.spray < last.biofix):
        return _after_first_spray(step, days[-_WEEK:])
    if history.due and step.level != "high":
        due = message("risk.blitecast.first", days=_FIRST_SPRAY_AFTER, date=history.due)
        return step._replace(level="high", reason=joined(due, step.reason))
    # A station with no gauge goes by Wallin's sum, which is a published rule by itself.
    if step.level == "low" and history.most_in_a_row >= _FIRST_SPRAY_AFTER and any(each.gauged for each in days):
        return step._replace(level="unknown", reason=joined(step.reason, message("risk.rain.could_be_higher")))
    return step


def _remember(before: History, least: int, most: int, day: Day, last: LastRecords) -> History:
    gauged = any(not isnan(hour.rain) for hour in day.hours)
    rain = (day if before.days else day.from_first_reading()).rain(last.rains.get(day.date))
    today = Past(least, most, *rain, gauged, day.mean if day.counts else None)
    days = [*(Past(*each) for each in before.days), today][-_RAIN_DAYS:]
    favourable = _is_favourable(days, day)
    in_a_row = before.in_a_row + 1 if favourable else 0
    # Days are counted from the start of the season, so rain before it is no gap.
    may_be_rainy = _is_rainy(days) or not all(each.whole for each in days)
    most_in_a_row = before.most_in_a_row + 1 if may_be_rainy and favourable is not False else 0
    due = before.due or (day.date.isoformat() if in_a_row >= _FIRST_SPRAY_AFTER else None)
    return History([*days[:-1], today._replace(favourable=favourable)], in_a_row, most_in_a_row, due)


def _is_rainy(days: Sequence[Past]) -> bool:
    return round(sum(each.rain for each in days), 3) >= _LEAST_RAIN


def _is_favourable(days: Sequence[Past], today: Day) -> bool | None:
    recent = days[-_MEAN_DAYS:]
    means = [each.mean for each in recent if each.mean is not None]
    mild = sum(means) / len(means) < _WARMEST_MEAN if len(means) == len(recent) else None
    all_rain_known = len(days) == _RAIN_DAYS and all(each.whole for each in days)
    rainy = _is_rainy(days) or (False if all_rain_known else None)
    if today.minimum < _COLDEST or False in (mild, rainy):
        return False
    return mild and rainy


def _after_first_spray(step: Step, week: Sequence[Past]) -> Step:
    unseen = _WEEK - len(week)
    least, most = sum(each.least for each in week), sum(each.most for each in week) + unseen * _HIGHEST_VALUE
    favourable = sum(each.favourable is True for each in week)
    is_wet = sum(each.favourable is not False for each in week) + unseen >= _WET_WEEK
    row = _WET_ROW if is_wet else _DRY_ROW
    call, worst_call = (row[max(start for start in row if start <= total)] for total in (least, most))
    key = "risk.blitecast.rain_unknown" if is_wet and favourable < _WET_WEEK else "risk.blitecast.week"
    week_was = message(key, total=lower_bound(least, most > least), favourable=favourable)
    if call == _NO_SPRAY != worst_call:
        return step._replace(level="unknown", reason=joined(week_was, message("risk.could_be_higher")))
    said = message(f"risk.blitecast.{call.level}", days=call.interval)
    return step._replace(level=call.level, reason=joined(week_was, said), interval=call.interval)
