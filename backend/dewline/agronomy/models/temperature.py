"""The models that need only temperature, and use calendar days."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from itertools import count, islice, takewhile
from math import ceil, floor, inf
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from dewline.agronomy.days import MOST_MISSING_HOURS, Day
from dewline.agronomy.models import Banded, Celsius, LastRecords, Level, Model, Section, Step, Text, joined, lower_bound
from dewline.agronomy.weather import single_sine
from dewline.errors import BadInput
from dewline.locales import Message, message

_LAST_PART = 0.1  # of the way to a milestone, in which it is time to scout
_WEEK = 7  # days: how long a treatment timing stays high, and how far back a projection looks
_FURTHEST_PROJECTION = 365


class Milestone(Section):
    at: float = Field(ge=1)
    name: Text
    treat: bool = False


class Goal(NamedTuple):
    """A milestone or the end of a period, in °C degree-days."""

    near: float
    at: float
    name: Any
    treat: bool = False


class Progress(NamedTuple):
    since: str
    totals: Sequence[float] = (0,)  # at the end of each of the last eight days
    rates: Sequence[float] = ()  # the degree-days of the last seven complete days
    unseen: float = 0  # days
    warmest: float = 0  # the most degree-days of any day
    gaps: bool = False


class DegreeDays(Model):
    """Insect development: a period that repeats, or a list of milestones."""

    unit = "degree_days"
    rising = ("base cutoff",)

    type: Literal["degree_days"]
    base: Celsius
    cutoff: Celsius | None = None
    period: float | None = Field(None, ge=10)
    period_name: Text | None = None
    milestones: list[Milestone] = Field(default_factory=list)
    fahrenheit: bool = False  # the period or the milestones are in °F degree-days

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.period is None) == (not self.milestones):
            raise BadInput("error.crop.either", one="period", other="milestones")
        order = [milestone.at for milestone in self.milestones]
        if order != sorted(set(order)):
            raise BadInput("error.crop.milestones_order")
        return self

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        progress, value = self._advance(Progress(*state or [day.date.isoformat()]), day)
        least = progress.totals[-1]
        # A day that was not seen may have been as warm as the warmest that was.
        most = least + progress.unseen * progress.warmest if progress.rates or not progress.unseen else inf
        goal = next(self._goals(least), None)
        projected = self._project(goal, progress, day) if most < inf else None
        due = [each for each in self._reached(progress.totals[0], least) if each.treat]
        parts = [self._describe(progress), *(message("risk.degree_days.due", goal=each.name) for each in due)]
        if self.period and (completed := floor(round(least * self._scale / self.period, 9))):
            parts.append(message("risk.degree_days.completed", number=completed))
        parts.append(self._describe_next(goal, projected))
        level = self._level(goal, bool(due), least, most)
        if level == "unknown":
            parts.append(message("risk.degree_days.unsure", days=ceil(progress.unseen)))
        return Step(progress, round(value, 2), round(least, 2), level, joined(*parts), progress.gaps, projected)

    def thresholds(self, total: float) -> list[tuple[Level, float]]:
        goals = [*self._reached(0, total), *islice(self._goals(total), 1)]
        return [("high" if goal.treat else "moderate", round(goal.at, 1)) for goal in goals]

    @property
    def _scale(self) -> float:
        return 1.8 if self.fahrenheit else 1

    def _advance(self, before: Progress, day: Day) -> tuple[Progress, float]:
        rate = float(single_sine(day.minimum, day.maximum, self.base, self.cutoff)) if day.seen else 0
        whole = day.length - len(day.seen) <= MOST_MISSING_HOURS
        # The extremes of part of a day say little about the rest of it, so only that part is counted.
        value = rate if whole else rate * len(day.seen) / day.length
        after = Progress(
            before.since,
            [*before.totals, round(before.totals[-1] + value, 4)][-_WEEK - 1 :],
            [*before.rates, round(rate, 2)][-_WEEK:] if whole else before.rates,
            before.unseen if day.counts else round(before.unseen + day.missing / day.length, 4),
            max(before.warmest, round(rate, 2)) if whole else before.warmest,
            before.gaps or day.missing > 0,
        )
        return after, value

    def _goals(self, after: float) -> Iterator[Goal]:
        """Those still ahead of a total, in order."""
        if self.period:
            period, name = self.period / self._scale, self.period_name or message("risk.degree_days.generation")
            for number in count(floor(round(after / period, 9)) + 1):
                label = message("risk.degree_days.period", name=name, number=number)
                yield Goal(round((number - _LAST_PART) * period, 4), round(number * period, 4), label)
        start = 0.0
        for milestone in self.milestones:
            at = round(milestone.at / self._scale, 4)
            if at > after:
                yield Goal(round(at - (at - start) * _LAST_PART, 4), at, milestone.name, milestone.treat)
            start = at

    def _reached(self, after: float, total: float) -> Iterator[Goal]:
        return takewhile(lambda goal: goal.at <= total, self._goals(after))

    @staticmethod
    def _level(goal: Goal | None, due: bool, least: float, most: float) -> Level:
        if due:
            return "high"
        if goal is None or most < goal.near:
            return "low"
        # With more missing than the scouting window is wide, the window may be open now or already past.
        return "moderate" if least >= goal.near and most - least <= goal.at - goal.near else "unknown"

    @staticmethod
    def _project(goal: Goal | None, progress: Progress, day: Day) -> date | None:
        """At the pace of the last week. Days that were not seen are taken to have kept that pace too."""
        if goal is None or not any(progress.rates):
            return None
        pace = sum(progress.rates) / len(progress.rates)
        rest_of_today = 1 - len(day.hours) / day.length if day.length - len(day.seen) > MOST_MISSING_HOURS else 0
        days = (goal.at - progress.totals[-1]) / pace - progress.unseen
        if not 0 < days <= _FURTHEST_PROJECTION:
            return None
        return day.date + timedelta(days=ceil(round(days - rest_of_today, 6)))

    def _describe(self, progress: Progress) -> Message:
        total = lower_bound(self._in_both_scales(progress.totals[-1], floor), progress.gaps)
        return message("risk.degree_days.total", total=total, base=self.base, date=progress.since)

    def _in_both_scales(self, degree_days: float, whole: Callable[[float], int]) -> Message | int:
        """In °C like the total, and also in °F if the source uses that."""
        celsius, fahrenheit = (whole(round(degree_days * scale, 3)) for scale in (1, self._scale))
        both = message("risk.degree_days.in_fahrenheit", celsius=celsius, fahrenheit=fahrenheit)
        return both if self.fahrenheit else celsius

    def _describe_next(self, goal: Goal | None, projected: date | None) -> Message:
        if goal is None:
            return message("risk.degree_days.done")
        facts = {"goal": goal.name, "at": self._in_both_scales(goal.at, round)}
        if projected:
            return message("risk.degree_days.projected", date=projected.isoformat(), **facts)
        return message("risk.degree_days.next", **facts)


class HourCount(Banded):
    """The hours within a range of temperature, such as chill hours."""

    unit = "hours"
    rising = (*Banded.rising, "from_ to")

    type: Literal["hour_count"]
    from_: Celsius = Field(alias="from")
    to: Celsius

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        total, missing, since = state or (0, 0, day.date.isoformat())
        value = sum(mean is not None and self.from_ <= mean <= self.to for mean in day.temperatures)
        total, missing = total + value, missing + day.missing
        shown = lower_bound(total, missing > 0)
        reason = message("risk.hour_count", total=shown, coldest=self.from_, warmest=self.to, date=since)
        return Step([total, missing, since], value, total, *self.judge(total, total + missing, reason), missing > 0)
