"""Diseases whose spores need rain to spread, and then wet leaves to infect: black rot of grape, and apple scab."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from math import floor, inf, isnan
from statistics import NormalDist
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from dewline.agronomy.days import Day
from dewline.agronomy.models import Celsius, LastRecords, Section, Step, joined, lower_bound
from dewline.agronomy.models.wetness import LONGEST_GUESS, Infection, mean_to_tenth
from dewline.agronomy.wetness import LEAST_RAIN
from dewline.errors import BadInput
from dewline.locales import Message, message
from dewline.times import HOUR

_DAYTIME = range(7, 19)  # hours of the clock
# Ascospores (Stensvand et al. 2005) stop maturing in a dry spell, and a warm daytime rain releases the last of them.
_DRY_DAY, _PAUSE_AFTER = 0.2, 7  # mm; days
_NEARLY_ALL, _LAST_RAIN, _LAST_RAIN_ABOVE = 0.95, 2.5, 10  # mature; mm; °C
_GREEN_TIP_LASTS = timedelta(days=300)  # an older one is last season's


class Point(Section):
    at: Celsius
    hours: float = Field(ge=1, le=LONGEST_GUESS)


class RainSpell(NamedTuple):
    start: int
    stop: int = 0
    hours: int = 0  # the wet ones that count
    degrees: float = 0  # the sum of their temperatures
    dry: int = 0  # hours since the last wet one
    guessed: bool = False  # it rests on hours or rain that were not measured
    awaits_day: bool = False

    @property
    def temperature(self) -> float:
        return mean_to_tenth(self.degrees, self.hours)


class RainSpells(Infection):
    """Only rain starts a spell, and any wetness prolongs it. The score is its wet hours over those needed."""

    unit = "share"
    needs = ("rain",)

    type: Literal["rain_spells"]
    curve: list[Point] = Field(min_length=2)  # the wet hours that infection takes, from cold to warm
    start_rain: float = Field(gt=0)  # mm in an hour
    longest_break: int = Field(ge=0, le=48)  # dry hours that do not end a spell
    high: float = 1

    @model_validator(mode="after")
    def _check_curve(self) -> Self:
        for point, following in pairwise(self.curve):
            if following.at <= point.at:
                raise BadInput("error.crop.curve_order", at=following.at)
        return self

    def hours_needed(self, temperature: float) -> float:
        for cold, warm in pairwise(self.curve):
            if cold.at <= temperature <= warm.at:
                return round(cold.hours + (warm.hours - cold.hours) * (temperature - cold.at) / (warm.at - cold.at), 6)
        return inf

    def score(self, hours: int, temperature: float) -> float:
        return hours / self.hours_needed(temperature)

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        return self._judge_spells(state, day, by_day_only=False)

    def _judge_spells(self, state: Any, day: Day, by_day_only: bool) -> Step:
        open_seen, open_possible = state or (None, None)
        seen, open_seen = self._spells(open_seen, day, by_day_only, gaps_are_wet=False)
        possible, open_possible = self._spells(open_possible, day, by_day_only, gaps_are_wet=True)
        # A spell is scored at each of its hours, since later ones that shift its mean cannot undo an infection.
        scores = {each: self.score(each.hours, each.temperature) for each in seen}
        best = max(seen, key=lambda each: (scores[each], each.hours), default=None)
        value = scores[best] if best else 0
        guessed = max((each.hours for each in possible if each.guessed), default=0)
        most = max(value, self.ceiling(min(guessed, LONGEST_GUESS), day)) if guessed else value
        described = self._describe(best)
        level, reason = self.judge(value, most, described)
        if level == "unknown" and not day.missing and not day.rain().whole:
            reason = joined(described, message("risk.rain.could_be_higher"))
        infecting = {each.start for each in seen if self.band(scores[each]) != "low"}
        infections = list({each.start: each.stop for each in seen if each.start in infecting}.items())
        value = round(value, 4)
        return Step([open_seen, open_possible], value, value, level, reason, bool(guessed), infections=infections)

    def _spells(
        self, carried: Sequence[Any] | None, day: Day, by_day_only: bool, gaps_are_wet: bool
    ) -> tuple[list[RainSpell], RainSpell | None]:
        """The open spell after each of the day's wet hours, and at the day's end."""
        spell, found = RainSpell(*carried) if carried else None, []
        for index, (time, hour, mean) in enumerate(zip(day.times, day.hours, day.temperatures, strict=True)):
            starts = hour.rain >= self.start_rain
            rained = hour.rain >= LEAST_RAIN and hour.wet_from != "sensor"
            is_wet = mean is not None and (starts or rained or day.wet_temperatures[index] is not None)
            may_be_wet = gaps_are_wet and (mean is None or isnan(hour.rain))
            is_night = by_day_only and day.clock_hour(index) not in _DAYTIME
            if spell is None and (starts or (gaps_are_wet and isnan(hour.rain))):
                spell = RainSpell(time, guessed=not starts, awaits_day=is_night)
            if spell is None:
                continue
            spell = spell._replace(awaits_day=spell.awaits_day and is_night)
            if is_wet or may_be_wet:
                spell = spell._replace(stop=time + HOUR, dry=0, guessed=spell.guessed or not is_wet)
                if not spell.awaits_day:
                    spell = spell._replace(hours=spell.hours + 1, degrees=round(spell.degrees + (mean or 0), 6))
                found.append(spell)
            else:
                spell = spell._replace(dry=spell.dry + 1) if spell.dry < self.longest_break else None
        return found, spell

    def _describe(self, spell: RainSpell | None) -> Message:
        if spell is None or not spell.hours:
            return message("risk.scab.night" if spell and spell.awaits_day else "risk.rain.no_spell")
        facts = {"hours": spell.hours, "temperature": spell.temperature}
        if (needed := self.hours_needed(spell.temperature)) == inf:
            return message("risk.spell.outside", coldest=self.curve[0].at, warmest=self.curve[-1].at, **facts)
        return message("risk.rain.spell", needed=-floor(round(-needed * 10, 6)) / 10, **facts)


def mature_share(degree_days: float) -> float:
    """Of the season's ascospores, by the sum of daily means above 0 °C since green tip (Gadoury & MacHardy 1982)."""
    return NormalDist().cdf(0.01 * degree_days - 2.49)


class Ascospores(NamedTuple):
    """Gaps add nothing here, so that they can only prolong the primary season."""

    green_tip: str
    degree_days: float = 0
    dry_days: int = 0
    gaps: bool = False
    spent: int | None = None  # the end of the day whose rain released the last of them

    def after(self, day: Day, last: LastRecords) -> Self:
        if self.spent or day.date.isoformat() == self.green_tip:
            return self
        rain = day.rain(last.rains.get(day.date))
        dry_days = self.dry_days + 1 if rain.depth < _DRY_DAY else 0
        warmth = max(day.mean or 0, 0) * len(day.seen) / day.length if dry_days <= _PAUSE_AFTER else 0
        releasing = sum(
            hour.rain
            for index, (hour, mean) in enumerate(zip(day.hours, day.temperatures, strict=True))
            if hour.rain > 0 and day.clock_hour(index) in _DAYTIME and (mean or 0) > _LAST_RAIN_ABOVE
        )
        is_last = mature_share(self.degree_days) >= _NEARLY_ALL and round(releasing, 3) > _LAST_RAIN
        return self._replace(
            degree_days=round(self.degree_days + warmth, 2),
            dry_days=dry_days,
            gaps=self.gaps or day.missing > 0 or not rain.whole,
            spent=day.start + day.length * HOUR if is_last else None,
        )


class AppleScab(RainSpells):
    """Infection periods (MacHardy & Gadoury 1989), weighed by how far the season's ascospores have come.

    Without a green tip either kind of spore may be about, so every period is high, and night hours count.
    """

    type: Literal["apple_scab"]  # type: ignore[assignment]
    green_tip: list[str] = Field(default_factory=list)  # the stages whose record gives its date, as a biofix does
    night_rule: bool = True
    biofix: Literal["optional", "required"] | None = "optional"

    def hours_needed(self, temperature: float) -> float:
        needed = super().hours_needed(temperature)
        return needed if needed == inf else floor(needed + 0.5)  # or whole hours would turn 6.1 into 7

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        spells, carried = state or (None, None)
        green_tip = self._green_tip(day.date, last)
        if green_tip is None:
            step = self._judge_spells(spells, day, by_day_only=False)
            return step._replace(
                state=[step.state, None], reason=joined(step.reason, message("risk.scab.no_green_tip"))
            )
        fresh = Ascospores(green_tip.isoformat(), gaps=green_tip < day.date)
        before = Ascospores(*carried) if carried and carried[0] == fresh.green_tip else fresh
        spores = before.after(day, last)
        step = self._judge_spells(spells, day, by_day_only=self.night_rule and not before.spent)
        # The spell that the last rain started is still a primary one.
        if before.spent and all(start >= before.spent for start, _ in step.infections):
            step, season = step._replace(level="moderate") if step.level == "high" else step, message("risk.scab.spent")
        else:
            percent = lower_bound(floor(100 * mature_share(spores.degree_days)), spores.gaps)
            season = message("risk.scab.mature", percent=percent, date=spores.green_tip)
        return step._replace(state=[step.state, spores], reason=joined(step.reason, season))

    def _green_tip(self, today: date, last: LastRecords) -> date | None:
        recorded = [day for day, stage in last.stages if stage in self.green_tip]
        return next((day for day in (last.biofix, *reversed(recorded)) if day and today - day < _GREEN_TIP_LASTS), None)
