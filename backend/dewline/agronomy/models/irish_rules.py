"""The Irish Rules for late blight of potato (Bourke 1953, as revised by Cucak et al. 2019)."""

from math import isnan
from typing import Any, Literal, NamedTuple

from pydantic import Field

from dewline.agronomy.days import Day
from dewline.agronomy.models import Banded, Celsius, LastRecords, Period, Step, joined, lower_bound
from dewline.locales import message
from dewline.times import HOUR

_WET_RAIN, _WET_HUMIDITY = 0.1, 90  # either shows that the leaves were wet
_WET_REACH = 3  # hours to each side of the one that ends the wait for spores
_LONGER_IF_DRY = 4  # hours
# After an unfavourable hour, a count goes on at a favourable one that lies so many hours later. The authors' code
# passes over the very next hour.
_BRIDGED = range(2, 6)


class Count(NamedTuple):
    """How things stand after an hour."""

    in_a_row: int = 0  # favourable hours
    dry_for: int = _WET_REACH + 1  # hours since the leaves were wet
    hours: int = 0  # effective blight hours
    broken_for: int = 0  # hours from the start of a break, or 0 outside one
    awaiting: int = 0  # the hours left in which wet leaves must show, or the count is dropped
    start: int = 0  # of the favourable hours that led to the count


class IrishRules(Banded):
    """A day's value is its highest count of effective blight hours."""

    wetness = True
    unit = "hours"

    type: Literal["irish_rules"]
    temperature: Celsius
    humidity: float = Field(ge=50, le=100)
    hours: int = Field(ge=1, le=48)  # favourable ones in a row, of which the last is the first effective one
    moderate: float | None = 1
    high: float = 4

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        seen, possible = (Count(*each) for each in state or ((), ()))
        least = most = longest = 0
        periods: dict[int, int] = {}
        for time, hour, mean, humidity in zip(day.times, day.hours, day.temperatures, day.humidities, strict=True):
            unseen = mean is None or humidity is None
            favourable = (
                mean is not None and humidity is not None and mean >= self.temperature and humidity >= self.humidity
            )
            wet = hour.rain >= _WET_RAIN or (humidity or 0) >= _WET_HUMIDITY
            before, seen = seen, self._advance(seen, time, favourable, wet)
            possible = self._advance(possible, time, favourable or unseen, wet or unseen or isnan(hour.rain))
            if _gained(before, seen):
                least, periods[seen.start] = max(least, seen.hours), time + HOUR
            most = max(most, least, 0 if possible.broken_for or possible.awaiting else possible.hours)
            longest = max(longest, seen.in_a_row)
        facts = {"mild": self.temperature, "humid": self.humidity}
        if least:
            reason = message("risk.irish.some", total=lower_bound(least, most > least), threshold=self.high, **facts)
        else:
            reason = message("risk.irish.none", hours=longest, needed=self.hours, **facts)
        level, judged = self.judge(least, most, reason)
        if level == "unknown" and not day.missing and None not in day.humidities and not day.rain().whole:
            judged = joined(reason, message("risk.rain.could_be_higher"))
        infections: list[Period] = list(periods.items())
        return Step([seen, possible], least, least, level, judged, most > least, infections=infections)

    def _advance(self, before: Count, time: int, favourable: bool, wet: bool) -> Count:
        in_a_row = before.in_a_row + 1 if favourable else 0
        dry_for = 0 if wet else min(before.dry_for + 1, _WET_REACH + 1)
        blank = Count(in_a_row, dry_for)
        if not before.hours:
            start = time - (in_a_row - 1) * HOUR
            if in_a_row == self.hours:
                return blank._replace(hours=1, awaiting=_WET_REACH if dry_for > _WET_REACH else 0, start=start)
            return blank._replace(hours=1, start=start) if in_a_row == self.hours + _LONGER_IF_DRY else blank
        goes_on = favourable and (not before.broken_for or before.broken_for in _BRIDGED)
        if (before.awaiting == 1 and not wet) or (not goes_on and before.broken_for == _BRIDGED[-1]):
            return blank
        return blank._replace(
            hours=before.hours + goes_on,
            broken_for=0 if goes_on else before.broken_for + 1,
            awaiting=0 if wet else max(before.awaiting - 1, 0),
            start=before.start,
        )


def _gained(before: Count, after: Count) -> bool:
    """Whether the hour added to a count that stands, or made one stand that was awaiting wet leaves."""
    return bool(after.hours and not after.awaiting and (after.hours > before.hours or before.awaiting))
