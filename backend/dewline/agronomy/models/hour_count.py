"""A count of the hours within a range of temperature, such as chill hours."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from dewline.agronomy.days import Day
from dewline.agronomy.levels import figure
from dewline.agronomy.models.base import Banded, Celsius, Marks, Step
from dewline.locales import message


class HourCount(Banded):
    unit = "hours"

    type: Literal["hour_count"]
    from_: Celsius = Field(alias="from")
    to: Celsius

    @model_validator(mode="after")
    def _check(self) -> Self:
        return self._rising("from_", "to")

    def step(self, state: Any, day: Day, marks: Marks) -> Step:
        total, missing, since = state or (0, 0, day.date.isoformat())
        value = sum(mean is not None and self.from_ <= mean <= self.to for mean in day.temperatures)
        total, missing = total + value, missing + day.missing
        reason = message(
            "risk.hour_count", total=figure(total, missing > 0), coldest=self.from_, warmest=self.to, date=since
        )
        return Step([total, missing, since], value, total, *self.judge(total, total + missing, reason), missing > 0)
