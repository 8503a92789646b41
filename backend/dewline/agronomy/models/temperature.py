"""The models that need only temperature, and use calendar days."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from itertools import count, islice, takewhile
from math import ceil, floor, inf
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from dewline.agronomy.days import Day
from dewline.agronomy.models import Banded, Celsius, LastRecords, Level, Model, Section, Step, Text, joined, lower_bound
from dewline.agronomy.models.unseen import Bounds, Unseen, is_whole, seen_share, unseen_share
from dewline.agronomy.weather import single_sine
from dewline.errors import BadInput
from dewline.locales import Message, message

_LAST_PART = 0.1  # of the way to a milestone, in which it is time to scout
_WIDEST_RANGE = 0.5  # of the way from one milestone to the next, beyond which a range of totals says nothing
_WEEK = 7  # days for which a treatment timing stays high
_FURTHEST_PROJECTION = 365
_NO_DATES = Bounds[date | None](None, None, None)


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

    @property
    def way(self) -> float:
        """From the goal before it."""
        return (self.at - self.near) / _LAST_PART


class Progress(NamedTuple):
    since: str
    total: float = 0  # as measured
    lows: Sequence[float] = (0,)  # the least that the true total was, at the end of each of the last eight days
    unseen: Sequence[Any] = ()  # the open gap, as `Unseen`
    missed: Sequence[float] | None = (0, 0)  # the least and most that closed gaps were worth; None if one had no bounds
    missed_days: float = 0  # in all gaps
    gaps: bool = False

    def range(self) -> tuple[float, float]:
        """The least and the most that the true total is."""
        unseen = Unseen(*self.unseen)
        if self.missed is None or not unseen.is_bounded:
            return self.total, inf
        (slowest,), _, (fastest,) = unseen.rates() if unseen.days else ([0], [0], [0])
        least, most = self.missed[0] + unseen.days * slowest, self.missed[1] + unseen.days * fastest
        return round(self.total + least, 4), round(self.total + most, 4)


def _amount(degree_days: float, whole: Callable[[float], int]) -> Message:
    """Each scale is rounded by itself, or a threshold of 250 in °F would come back as 248."""
    celsius, fahrenheit = (whole(round(degree_days * scale, 3)) for scale in (1, 1.8))
    return message("risk.degree_days.amount", celsius=celsius, fahrenheit=fahrenheit)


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
        least, most = progress.range()
        goal = next(self._goals(least), None)
        vague = goal is not None and most - least > goal.way * _WIDEST_RANGE
        due = [each for each in self._reached(progress.lows[0], least) if each.treat]
        level = self._level(goal, bool(due), most, vague)
        dates = self._project(goal, progress, day) if goal and not vague else _NO_DATES

        parts = [self._describe(progress), *(message("risk.degree_days.due", goal=each.name) for each in due)]
        if self.period and (completed := floor(round(least * self._scale / self.period, 9))):
            parts.append(message("risk.degree_days.completed", number=completed))
        parts.append(self._describe_next(goal, dates, most))
        if level == "unknown":
            parts.append(message("risk.degree_days.unsure", days=ceil(progress.missed_days)))
        elif least < most < inf:
            facts = {"days": ceil(progress.missed_days), "least": _amount(least, floor), "most": _amount(most, ceil)}
            parts.append(message("risk.degree_days.range", **facts))
        step = Step(progress, round(value, 2), round(progress.total, 2), level, joined(*parts), progress.gaps)
        if dates.low == dates.high:
            return step._replace(projected=dates.likely)
        return step._replace(projected=dates.likely, projected_earliest=dates.low, projected_latest=dates.high)

    def thresholds(self, total: float) -> list[tuple[Level, float]]:
        goals = [*self._reached(0, total), *islice(self._goals(total), 1)]
        return [("high" if goal.treat else "moderate", round(goal.at, 1)) for goal in goals]

    @property
    def _scale(self) -> float:
        return 1.8 if self.fahrenheit else 1

    def _advance(self, before: Progress, day: Day) -> tuple[Progress, float]:
        rate = float(single_sine(day.minimum, day.maximum, self.base, self.cutoff)) if day.seen else 0
        value, unseen = rate * seen_share(day), Unseen(*before.unseen).after(day, [rate])
        after = before._replace(
            total=round(before.total + value, 4),
            unseen=unseen,
            missed_days=round(before.missed_days + unseen_share(day), 4),
            gaps=before.gaps or day.missing > 0,
        )
        least, most = after.range()
        if unseen.is_final:
            missed = [round(each - after.total, 4) for each in (least, most)] if most < inf else None
            after = after._replace(unseen=unseen.closed(), missed=missed)
        return after._replace(lows=[*before.lows, least][-_WEEK - 1 :]), value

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

    def _level(self, goal: Goal | None, due: bool, most: float, vague: bool) -> Level:
        """`goal` is the first that is not surely reached. The level is the highest that any total in the range has."""
        if due:
            return "high"
        if goal is None or most < goal.near:
            return "low"
        if vague:
            return "unknown"
        return "high" if any(each.treat for each in self._reached(goal.near, most)) else "moderate"

    @staticmethod
    def _project(goal: Goal, progress: Progress, day: Day) -> Bounds[date | None]:
        """The earliest, likeliest and latest date, at the pace of the last week.

        For the likeliest, days that were not seen are taken to have kept that pace too, as far as the range allows.
        """
        (pace,) = Unseen(*progress.unseen).pace() or [0]
        least, most = progress.range()
        rest_of_today = 0 if is_whole(day) else 1 - len(day.hours) / day.length

        def reached(total: float) -> date | None:
            days = (goal.at - total) / pace if pace else inf
            if not 0 < days <= _FURTHEST_PROJECTION:
                return None
            return day.date + timedelta(days=ceil(round(days - rest_of_today, 6)))

        likely = min(max(progress.total + progress.missed_days * pace, least), most)
        return Bounds(reached(most), reached(likely), reached(least))

    def _describe(self, progress: Progress) -> Message:
        total = lower_bound(self._in_both_scales(progress.total, floor), progress.gaps)
        return message("risk.degree_days.sum", total=total, base=self.base, date=progress.since)

    def _in_both_scales(self, degree_days: float, whole: Callable[[float], int]) -> Message:
        """In the reader's scale, and also in °F if the source uses that."""
        amount = _amount(degree_days, whole)
        return message("risk.degree_days.both", **amount["values"]) if self.fahrenheit else amount

    def _describe_next(self, goal: Goal | None, dates: Bounds[date | None], most: float) -> Message:
        if goal is None:
            return message("risk.degree_days.done")
        facts = {"goal": goal.name, "at": self._in_both_scales(goal.at, round)}
        if dates.high and most >= goal.at:
            return message("risk.degree_days.by", date=dates.high.isoformat(), **facts)
        if dates.low and dates.high and dates.low != dates.high:
            return message("risk.degree_days.between", first=str(dates.low), last=str(dates.high), **facts)
        if dates.likely:
            return message("risk.degree_days.projected", date=dates.likely.isoformat(), **facts)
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
