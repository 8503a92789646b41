"""The Hutton criteria for late blight: mild, humid days in a row."""

from typing import Any, Literal

from pydantic import Field

from dewline.agronomy.days import Day
from dewline.agronomy.levels import figure
from dewline.agronomy.models.base import Banded, Celsius, Marks, Step
from dewline.locales import message


class Hutton(Banded):
    wetness = True
    unit = "days"

    type: Literal["hutton"]
    minimum: Celsius
    wet_hours: int = Field(ge=1, le=24)
    high: float

    def step(self, state: Any, day: Day, marks: Marks) -> Step:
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
            total=figure(least, most > least),
            threshold=self.high,
        )
        return Step([least, most], int(met), least, *self.judge(least, most, reason), most > least)
