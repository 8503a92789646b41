"""The models that count the wet hours of each noon-to-noon day."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import cache, cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from dewline.agronomy.days import Day
from dewline.agronomy.models import Banded, Celsius, LastRecords, Section, Step, blitecast, joined, lower_bound
from dewline.errors import BadInput
from dewline.locales import Message, message

Hours = Annotated[list[Annotated[int, Field(ge=0, le=25)]], Field(min_length=1)]
# Every model has reached its highest score by this many wet hours, so a longer gap need not be counted.
LONGEST_GUESS = 240


class Hutton(Banded):
    """The Hutton criteria for late blight: mild, humid days in a row."""

    wetness = True
    unit = "days"

    type: Literal["hutton"]
    minimum: Celsius
    wet_hours: int = Field(ge=1, le=24)
    high: float

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        least, most = state or (0, 0)
        wet = day.wet_hours
        met = day.minimum >= self.minimum and wet >= self.wet_hours
        possible = not day.minimum < self.minimum and wet + day.missing >= self.wet_hours
        # A long gap may hide the day's real minimum, so such a day proves nothing.
        least, most = least + 1 if met and day.counts else 0, most + 1 if possible else 0
        reason = message(
            "risk.hutton",
            hours=wet,
            minimum=round(day.minimum, 1) if day.seen else 0,
            needed=self.wet_hours,
            mild=self.minimum,
            total=lower_bound(least, most > least),
            threshold=self.high,
        )
        step = Step([least, most], int(met), least, *self.judge(least, most, reason), most > least)
        return step._replace(infections=[day.longest_wet_period] if least else ())


class Infection(Banded):
    """A model that scores so many wet hours at their mean temperature."""

    wetness = True
    high: float

    @abstractmethod
    def score(self, hours: int, temperature: float) -> float: ...

    def ceiling(self, hours: int, day: Day) -> float:
        """The most that so many wet hours could score, when some of them were not seen."""
        if day.counts and day.seen:
            return self._best(hours, math.floor(day.minimum), math.ceil(day.maximum))
        return self._best_ever(hours)

    @cached_property
    def _best_ever(self) -> Callable[[int], float]:
        return cache(lambda hours: self._best(hours, 0, 40))  # a long gap asks this for each of its days

    def _best(self, hours: int, coldest: int, warmest: int) -> float:
        return max(self.score(hours, half / 2) for half in range(2 * coldest, 2 * warmest + 1))


def mean_to_tenth(degrees: float, hours: int) -> float:
    """Tables are entered with the mean to 0.1 °C. A half rounds up, whatever noise the sum has gathered."""
    return round(degrees / hours + 1e-9, 1) if hours else 0.0


class Row(Section):
    """Sources differ on whether limits are inclusive, so a row may have `to` or `under`, and `at_least` or `above`."""

    rising = ("from_ to under",)

    from_: Celsius = Field(alias="from")
    to: Celsius | None = None
    under: Celsius | None = None
    at_least: Hours | None = None
    above: Hours | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        for one, other in (("to", "under"), ("at_least", "above")):
            if (getattr(self, one) is None) == (getattr(self, other) is None):
                raise BadInput("error.crop.either", one=one, other=other)
        if self.minimum_hours[0] < 1 or any(a >= b for a, b in pairwise(self.minimum_hours)):
            raise BadInput("error.crop.hours_order", key="above" if self.above else "at_least")
        return self

    @property
    def minimum_hours(self) -> list[int]:
        return self.at_least or [hours + 1 for hours in self.above or ()]

    def holds(self, temperature: float) -> bool:
        if self.to is not None:
            return self.from_ <= temperature <= self.to
        return self.under is not None and self.from_ <= temperature < self.under


class Tally(NamedTuple):
    """One night, or several added up."""

    least: int = 0
    most: int = 0
    nights: int = 0
    with_gaps: int = 0
    scored: int = 0  # the nights with a value
    shortest: int = 0  # the fewest wet hours among those
    degrees: float = 0  # the sum of their temperatures

    @classmethod
    def of(cls, parts: Sequence[Sequence[Any]]) -> Self:
        tallies = [cls(*part) for part in parts]
        added = cls(*map(sum, zip(*tallies, strict=True)))
        shortest = min((each.shortest for each in tallies if each.scored), default=0)
        return added._replace(shortest=shortest, degrees=round(added.degrees, 1))


class Table(Infection):
    """Values looked up by a night's wet hours and their temperature, and summed: rust, Wallin, TOMCAST."""

    type: Literal["table"]
    rows: list[Row] = Field(min_length=1)
    window: int | None = Field(None, ge=1, le=60)
    spray_restarts: bool = False
    blitecast: bool = False  # with `spray_restarts`: BLITECAST's rules set the level

    @model_validator(mode="after")
    def _check_rows(self) -> Self:
        for row, following in pairwise(self.rows):
            if following.from_ < row.from_ or row.holds(following.from_):
                raise BadInput("error.crop.rows_order", start=following.from_)
        if self.window and self.spray_restarts:
            raise BadInput("error.crop.restarts_with_window")
        return self

    def score(self, hours: int, temperature: float) -> int:
        return sum(hours >= needed for row in self.rows if row.holds(temperature) for needed in row.minimum_hours)

    def restarts(self, day: date, last: LastRecords) -> bool:
        return super().restarts(day, last) or (self.spray_restarts and last.spray == day)

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        sums, history = state or (None, None)
        night = self._night(day)
        step = self._add(sums, night, day, last)._replace(infections=[day.longest_wet_period] if night.least else ())
        if not (self.blitecast and self.spray_restarts):
            return step._replace(state=[step.state, None])
        followed = blitecast.follow(history, step, night.most, day, last)
        return followed._replace(state=[step.state, followed.state])

    def _add(self, state: Any, night: Tally, day: Day, last: LastRecords) -> Step:
        if self.spray_restarts and last.spray == day.date:
            # This day's night came before the spray, so the sum starts again with the next.
            return Step([], night.least, 0, "low", message("risk.table.sprayed", date=day.date.isoformat()), False)
        parts = [*(state or ()), night][-self.window if self.window else 0 :]
        tally = Tally.of(parts)
        to_come = self.window - tally.nights if self.window else 0
        most = tally.most + to_come * max(len(row.minimum_hours) for row in self.rows)
        at_least = bool(tally.with_gaps or to_come)
        described = self._describe(tally, at_least, day, last)
        level, reason = self.judge(tally.least, most, described)
        if to_come:
            reason = joined(message("risk.table.warming_up", day=tally.nights, window=self.window), described)
        return Step(parts if self.window else [tally], night.least, tally.least, level, reason, at_least)

    def _night(self, day: Day) -> Tally:
        wet = [mean for mean in day.wet_temperatures if mean is not None]
        temperature = mean_to_tenth(sum(wet), len(wet))
        value = self.score(len(wet), temperature)
        most = max(value, int(self.ceiling(len(wet) + day.missing, day))) if day.missing else value
        night = Tally(value, most, 1, int(day.missing > 0))
        return night._replace(scored=1, shortest=len(wet), degrees=temperature) if value else night

    def _describe(self, tally: Tally, at_least: bool, day: Day, last: LastRecords) -> Message:
        common = {"total": lower_bound(tally.least, at_least), "threshold": self.high}
        if tally.nights == 1:
            return message("risk.table.one", hours=day.wet_hours, **common)
        first = day.date - timedelta(days=tally.nights - 1)
        if self.window:
            common["span"] = message("risk.table.last", nights=tally.nights)
        elif self.spray_restarts and last.spray == first - timedelta(days=1):
            common["span"] = message("risk.table.since_spray", nights=tally.nights, date=str(last.spray))
        else:
            common["span"] = message("risk.table.since", nights=tally.nights, date=str(first))
        if not tally.scored:
            return message("risk.table.none_seen" if tally.with_gaps else "risk.table.none", **common)
        temperature = round(tally.degrees / tally.scored)
        return message("risk.table.some", scored=tally.scored, hours=tally.shortest, temperature=temperature, **common)
