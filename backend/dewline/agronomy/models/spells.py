"""The models that score each spell of wetness by its length and temperature."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import Field

from dewline.agronomy.days import Day
from dewline.agronomy.models import Banded, Celsius, LastRecords, Section, Step, lower_bound
from dewline.agronomy.models.primary_infection import PrimaryInfection
from dewline.agronomy.models.wetness import LONGEST_GUESS, Infection, mean_to_tenth
from dewline.locales import Message, message
from dewline.times import HOUR


class Spell(NamedTuple):
    hours: int = 0
    degrees: float = 0  # the sum of the wet hours' temperatures
    unseen: int = 0  # missing hours taken for wet
    dry: int = 0  # hours since the last wet one
    start: int = 0
    stop: int = 0

    @property
    def temperature(self) -> float:
        return mean_to_tenth(self.degrees, self.hours)


class Spells(Infection):
    """Scores each spell of wetness. One that runs past noon is scored on both days, with its length so far."""

    dry_hours: int = Field(0, ge=0, le=24)  # the longest break that does not end a spell

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        open_seen, open_possible = state or ((), ())
        seen, open_seen = self._spells(open_seen, day, gaps_are_wet=False)
        possible, open_possible = self._spells(open_possible, day, gaps_are_wet=True)
        spell = max(seen, key=self._weight, default=Spell())
        value = self.score(spell.hours, spell.temperature)
        guesses = [self.ceiling(min(each.hours + each.unseen, LONGEST_GUESS), day) for each in possible if each.unseen]
        # Rounded down, so that the figure shown never reaches a band that the score does not.
        shown = lower_bound(math.floor(round(value * 100, 6)) / 100, bool(guesses))
        described = self._describe(spell, shown) if spell.hours else message("risk.spell.none")
        level, reason = self.judge(value, max([value, *guesses]), described)
        step = Step([open_seen, open_possible], round(value, 4), round(value, 4), level, reason, bool(guesses))
        infecting = (each for each in seen if self.band(self.score(each.hours, each.temperature)) != "low")
        return step._replace(infections=[(each.start, each.stop) for each in infecting])

    def _weight(self, spell: Spell) -> tuple[float, ...]:
        """The day takes the spell for which this is greatest."""
        return (self.score(spell.hours, spell.temperature),)

    def _describe(self, spell: Spell, index: Message | float) -> Message:
        facts = {"hours": spell.hours, "temperature": spell.temperature}
        return message("risk.spell.index", index=index, threshold=self.high, **facts)

    def _spells(self, carried: Sequence[Any], day: Day, gaps_are_wet: bool) -> tuple[Iterable[Spell], Sequence[Any]]:
        """The spells that have a wet hour in this day, and the one that is still open at its end."""
        hours, degrees, unseen, dry, start, _ = Spell(*carried)
        found: dict[int, Spell] = {}
        number = 0
        for time, mean, wet in zip(day.times, day.temperatures, day.wet_temperatures, strict=True):
            start = start if hours or unseen else time
            if wet is not None:
                hours, degrees, dry = hours + 1, degrees + wet, 0
            elif mean is None and gaps_are_wet:
                unseen, dry = unseen + 1, 0
            else:
                dry += 1
                if dry > self.dry_hours:
                    hours, degrees, unseen, number = 0, 0, 0, number + 1
                continue
            found[number] = Spell(hours, degrees, unseen, 0, start, time + HOUR)
        return found.values(), Spell(hours, round(degrees, 6), unseen, dry, start) if hours or unseen else ()


class Broome(Spells):
    """Botrytis of grape (Broome et al. 1995). The score is the logit of infection."""

    type: Literal["broome"]

    def score(self, hours: int, temperature: float) -> float:
        w = hours if temperature <= 40 else 0
        t = min(max(temperature, 12), 32)
        return -2.647866 - 0.374927 * w + 0.061601 * w * t - 0.001511 * w * t**2


class Magarey(Spells):
    """Any pathogen, from its cardinal temperatures (Magarey et al. 2005). The score is wet hours over those needed."""

    unit = "share"
    rising = (*Banded.rising, "t_min t_opt t_max", "w_min w_max")

    type: Literal["magarey"]
    t_min: Celsius
    t_opt: Celsius
    t_max: Celsius
    w_min: float = Field(gt=0, le=LONGEST_GUESS)
    w_max: float = Field(gt=0, le=LONGEST_GUESS)
    high: float = 1
    primary: PrimaryInfection | None = None

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        spells, watched = state or (None, None)
        step = super().step(spells, day, last)
        if self.primary is None:
            return step._replace(state=[step.state, None])
        held = self.primary.hold_back(watched, step, day, last)
        return held._replace(state=[step.state, held.state])

    def hours_needed(self, temperature: float) -> float:
        if not self.t_min <= temperature <= self.t_max:
            return math.inf
        rise, fall = self.t_opt - self.t_min, self.t_max - self.t_opt
        response = (self.t_max - temperature) / fall * math.pow((temperature - self.t_min) / rise, rise / fall)
        return min(self.w_min / response, self.w_max) if response else self.w_max

    def score(self, hours: int, temperature: float) -> float:
        return hours / self.hours_needed(temperature)

    def _describe(self, spell: Spell, index: Message | float) -> Message:
        needed = self.hours_needed(spell.temperature)
        facts = {"hours": spell.hours, "temperature": spell.temperature}
        if math.isinf(needed):
            return message("risk.spell.outside", coldest=self.t_min, warmest=self.t_max, **facts)
        return message("risk.spell.needed", needed=math.ceil(round(needed * 10, 6)) / 10, **facts)


class Coefficients(Section):
    """x = constant + W (w + wt T + wt2 T² + wt3 T³)"""

    constant: float
    w: float = 0
    wt: float = 0
    wt2: float = 0
    wt3: float = 0


class Logistic(Spells):
    """The score is 1 / (1 + exp(-x)) for the day's longest spell."""

    type: Literal["logistic"]
    x: Coefficients

    def score(self, hours: int, temperature: float) -> float:
        c, t = self.x, temperature
        x = c.constant + hours * (c.w + c.wt * t + c.wt2 * t**2 + c.wt3 * t**3)
        return (1 + math.tanh(x / 2)) / 2  # the same curve, but it cannot overflow

    def _weight(self, spell: Spell) -> tuple[float, ...]:
        return (spell.hours, *super()._weight(spell))
