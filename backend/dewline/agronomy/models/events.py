"""Models that score each spell of wetness: Broome, Magarey, and logistic ones such as those for strawberry."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from dewline.agronomy.days import Day
from dewline.agronomy.levels import figure
from dewline.agronomy.models.base import Celsius, Infection, Marks, Section, Step, mean_to_tenth
from dewline.locales import Message, message

# Every model is at its top well before a spell is this long, so a long gap need not be counted further.
_LONGEST_GUESS = 240


class Spell(NamedTuple):
    hours: int = 0
    degrees: float = 0  # the sum of the wet hours' temperatures
    unseen: int = 0  # missing hours taken for wet
    dry: int = 0  # hours since the last wet one

    @property
    def temperature(self) -> float:
        return mean_to_tenth(self.degrees, self.hours)


class Spells(Infection):
    """A spell carries on past noon. Each day that has one of its wet hours scores it as it then stands."""

    dry_hours: int = Field(0, ge=0, le=24)  # the longest break that does not end a spell

    def step(self, state: Any, day: Day, marks: Marks) -> Step:
        open_seen, open_possible = state or ((), ())
        seen, open_seen = self._spells(open_seen, day, gaps_are_wet=False)
        possible, open_possible = self._spells(open_possible, day, gaps_are_wet=True)
        spell = max(seen, key=self._weight, default=Spell())
        value = self.score(spell.hours, spell.temperature)
        guesses = [self.ceiling(min(each.hours + each.unseen, _LONGEST_GUESS), day) for each in possible if each.unseen]
        # Rounded down, so that the figure shown never reaches a band that the score does not.
        shown = math.floor(round(value * 100, 6)) / 100
        level, reason = self.judge(value, max([value, *guesses]), self._describe(spell, figure(shown, bool(guesses))))
        return Step([open_seen, open_possible], round(value, 4), round(value, 4), level, reason, bool(guesses))

    def _weight(self, spell: Spell) -> tuple[float, ...]:
        """The day takes the spell for which this is greatest."""
        return (self.score(spell.hours, spell.temperature),)

    def _describe(self, spell: Spell, index: Message | float) -> Message:
        if not spell.hours:
            return message("risk.spell.none")
        return message(
            "risk.spell.index", hours=spell.hours, temperature=spell.temperature, index=index, threshold=self.high
        )

    def _spells(self, carried: Sequence[Any], day: Day, gaps_are_wet: bool) -> tuple[Iterable[Spell], Sequence[Any]]:
        """The spells that have a wet hour in this day, and the one that is still open at its end."""
        hours, degrees, unseen, dry = Spell(*carried)
        found: dict[int, Spell] = {}
        number = 0
        for mean, wet in zip(day.temperatures, day.wet_temperatures, strict=True):
            if wet is not None:
                hours, degrees, dry = hours + 1, degrees + wet, 0
            elif mean is None and gaps_are_wet:
                unseen, dry = unseen + 1, 0
            else:
                dry += 1
                if dry > self.dry_hours:
                    hours, degrees, unseen, number = 0, 0, 0, number + 1
                continue
            found[number] = Spell(hours, degrees, unseen)
        return found.values(), Spell(hours, round(degrees, 6), unseen, dry) if hours or unseen else ()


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

    type: Literal["magarey"]
    t_min: Celsius
    t_opt: Celsius
    t_max: Celsius
    w_min: float = Field(gt=0, le=_LONGEST_GUESS)
    w_max: float = Field(gt=0, le=_LONGEST_GUESS)
    high: float = 1

    @model_validator(mode="after")
    def _check(self) -> Self:
        return self._rising("t_min", "t_opt", "t_max")._rising("w_min", "w_max")

    def hours_needed(self, temperature: float) -> float:
        if not self.t_min <= temperature <= self.t_max:
            return math.inf
        rise, fall = self.t_opt - self.t_min, self.t_max - self.t_opt
        response = (self.t_max - temperature) / fall * math.pow((temperature - self.t_min) / rise, rise / fall)
        return min(self.w_min / response, self.w_max) if response else self.w_max

    def score(self, hours: int, temperature: float) -> float:
        return hours / self.hours_needed(temperature)

    def _describe(self, spell: Spell, index: Message | float) -> Message:
        if not spell.hours:
            return message("risk.spell.none")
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
