"""Severity values looked up by a night's wet hours and their temperature, and summed: rust, Wallin, TOMCAST."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from dewline.agronomy.days import Day
from dewline.agronomy.levels import figure, joined
from dewline.agronomy.models.base import Celsius, Infection, Marks, Section, Step, mean_to_tenth
from dewline.locales import Message, message

Hours = Annotated[list[Annotated[int, Field(ge=0, le=25)]], Field(min_length=1)]


class Row(Section):
    """Sources differ on which ends belong to a row, so a file can say it as its source does."""

    from_: Celsius = Field(alias="from")
    to: Celsius | None = None
    under: Celsius | None = None
    at_least: Hours | None = None
    above: Hours | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        for one, other in (("to", "under"), ("at_least", "above")):
            if (getattr(self, one) is None) == (getattr(self, other) is None):
                raise ValueError(f"give either {one} or {other}")
        if self.minimum_hours[0] < 1 or any(a >= b for a, b in pairwise(self.minimum_hours)):
            raise ValueError(f"the hours in {'above' if self.above else 'at_least'} must rise, and need some wetness")
        return self._rising("from_", "to", "under")

    @property
    def minimum_hours(self) -> list[int]:
        return self.at_least or [hours + 1 for hours in self.above or ()]

    def holds(self, temperature: float) -> bool:
        below_top = (
            temperature < self.under if self.under is not None else self.to is not None and temperature <= self.to
        )
        return self.from_ <= temperature and below_top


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
    type: Literal["table"]
    rows: list[Row] = Field(min_length=1)
    window: int | None = Field(None, ge=1, le=60)
    spray_restarts: bool = False

    @model_validator(mode="after")
    def _check_rows(self) -> Self:
        for row, following in pairwise(self.rows):
            if following.from_ < row.from_ or row.holds(following.from_):
                raise ValueError(
                    f"rows must go from cold to warm without overlap; see the one from {following.from_:g}"
                )
        if self.window and self.spray_restarts:
            raise ValueError("spray_restarts is for a sum with no window")
        return self

    def score(self, hours: int, temperature: float) -> int:
        return sum(hours >= needed for row in self.rows if row.holds(temperature) for needed in row.minimum_hours)

    def restarts(self, day: date, marks: Marks) -> bool:
        return super().restarts(day, marks) or (self.spray_restarts and marks.spray == day)

    def step(self, state: Any, day: Day, marks: Marks) -> Step:
        night = self._night(day)
        if self.spray_restarts and marks.spray == day.date:
            # This day's night came before the spray, so the sum starts again with the next.
            return Step([], night.least, 0, "low", message("risk.table.sprayed", date=day.date.isoformat()), False)
        parts = [*(state or ()), night][-self.window if self.window else 0 :]
        tally = Tally.of(parts)
        to_come = self.window - tally.nights if self.window else 0
        most = tally.most + to_come * max(len(row.minimum_hours) for row in self.rows)
        at_least = bool(tally.with_gaps or to_come)
        described = self._describe(tally, at_least, day, marks)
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

    def _describe(self, tally: Tally, at_least: bool, day: Day, marks: Marks) -> Message:
        common = {"total": figure(tally.least, at_least), "threshold": self.high}
        if tally.nights == 1:
            return message("risk.table.one", hours=day.wet_hours, **common)
        if self.window:
            span = message("risk.table.last", nights=tally.nights)
        elif self.spray_restarts and marks.spray == day.date - timedelta(days=tally.nights):
            span = message("risk.table.since_spray", nights=tally.nights, date=str(marks.spray))
        else:
            span = message(
                "risk.table.since", nights=tally.nights, date=str(day.date - timedelta(days=tally.nights - 1))
            )
        common["span"] = span
        if not tally.scored:
            return message("risk.table.none_seen" if tally.with_gaps else "risk.table.none", **common)
        temperature = round(tally.degrees / tally.scored)
        return message("risk.table.some", scored=tally.scored, hours=tally.shortest, temperature=temperature, **common)
