"""The 3-10 rule (attributed to Baldacci 1947): downy mildew of grape needs warm rain before its first infection."""

from math import isnan
from typing import Any

from pydantic import Field

from dewline.agronomy.days import Day
from dewline.agronomy.models import Celsius, LastRecords, Section, Step, joined
from dewline.locales import message

_OPEN = "open"


class PrimaryInfection(Section):
    """Holds back a season's warnings for as long as the rain is known, and has not met the rule.

    The state is the last hours' rain and temperature until then, and `_OPEN` afterwards.
    """

    rain: float = Field(gt=0)  # mm
    hours: int = Field(ge=1, le=96)
    temperature: Celsius  # their mean
    restart_at: list[str] = Field(default_factory=list)  # the stages that start a new season when they are recorded

    def hold_back(self, state: Any, step: Step, day: Day, last: LastRecords) -> Step:
        """The step with this rule's state, and low if no infection can have happened yet."""
        restarts = [recorded for recorded, stage in last.stages if stage in self.restart_at]
        if day.date in restarts:
            state = []
        elif last.stages and (state is None or not restarts):
            state = _OPEN  # the season may have begun before the readings did
        state = _OPEN if state == _OPEN else self._watch(state, day, last)
        if state == _OPEN or step.level == "low":
            return step._replace(state=state)
        waiting = message("risk.primary.not_yet", rain=self.rain, hours=self.hours, mild=self.temperature)
        return step._replace(state=state, level="low", reason=joined(step.reason, waiting), infections=())

    def _watch(self, before: Any, day: Day, last: LastRecords) -> Any:
        day = day.from_first_reading() if before is None else day
        rain = day.rain(last.rains.get(day.date))
        if not rain.whole:
            return _OPEN
        depths = [0 if isnan(hour.rain) else hour.rain for hour in day.hours]
        depths[-1] = round(depths[-1] + rain.depth - sum(depths), 3)  # what was typed in has no hour
        window = list(before or ())
        for hour in zip(depths, day.temperatures, strict=True):
            window = [*window, hour][-self.hours :]
            if round(sum(depth for depth, _ in window), 3) >= self.rain:
                means = [mean for _, mean in window if mean is not None]
                if len(means) < len(window) or sum(means) >= self.temperature * len(means):
                    return _OPEN
        return window
