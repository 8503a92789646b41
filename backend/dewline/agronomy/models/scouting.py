"""What is judged at one moment, and not summed over days: scouting counts, and conditions now."""

from collections.abc import Mapping, Sequence
from math import isnan
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from dewline.agronomy.models import Level, Name, Section, Text, joined
from dewline.errors import BadInput
from dewline.locales import Message, message


def _low_then_high(ends: list[float]) -> list[float]:
    if ends[0] >= ends[1]:
        raise BadInput("error.crop.range_order")
    return ends


Range = Annotated[list[float], Field(min_length=2, max_length=2), AfterValidator(_low_then_high)]
Use = Literal["grain", "seed"]


class Threshold(Section):
    at: float = Field(gt=0)
    from_stage: str | None = None
    before_stage: str | None = None
    use: Use | None = None

    def applies(self, stages: Sequence[str], stage: str | None, use: Use) -> bool:
        if self.use not in (None, use):
            return False
        if stage not in stages:
            return True  # with no known stage, any threshold may apply
        first = stages.index(self.from_stage) if self.from_stage else 0
        return stage in stages[first : stages.index(self.before_stage) if self.before_stage else None]


class Count(Section):
    """A scouting count. At its threshold a pest is high whatever the weather."""

    name: Text
    unit: Text
    source: Text
    thresholds: list[Threshold] = Field(min_length=1)
    target: Name | None = None
    most: float | None = Field(None, gt=0)

    def judge(
        self, value: float, day: str, stages: Sequence[str], stage: str | None, use: Use
    ) -> tuple[Level, Message]:
        """With no stage on record, the strictest threshold holds."""
        facts = {"value": value, "unit": self.unit, "date": day}
        applying = [each for each in self.thresholds if each.applies(stages, stage, use)]
        if not applying:
            return "low", message("risk.count.no_threshold", stage=stage, **facts)
        strictest = min(applying, key=lambda each: each.at)
        reason = message("risk.count.against", threshold=strictest.at, **facts)
        if stage not in stages and (strictest.from_stage or strictest.before_stage):
            reason = joined(reason, message("risk.count.no_stage"))
        return "high" if value >= strictest.at else "low", reason


class Score(NamedTuple):
    score: float | None
    level: Level
    reason: Message


class Ranges(Section):
    """Conditions now: how near the present readings lie to the middle of the ranges that favour a pest."""

    rising = ("moderate high",)

    name: Text
    source: Text
    temperature: Range
    humidity: Range
    soil: Range | None = None
    light: Range | None = None
    moderate: float = 40
    high: float = 70

    def score(self, readings: Mapping[str, float | None]) -> Score:
        ranges = {name: ends for name, ends in self if isinstance(ends, list)}
        present = {name: x for name in ranges if (x := readings.get(name)) is not None and not isnan(x)}
        if not {"temperature", "humidity"} <= present.keys():
            return Score(None, "unknown", message("risk.conditions.missing"))
        coldest, warmest = self.temperature
        temperature = round(present["temperature"], 1)
        if not coldest <= present["temperature"] <= warmest:
            reason = message("risk.conditions.outside", temperature=temperature, coldest=coldest, warmest=warmest)
            return Score(0, "low", reason)
        placed = ((x, *ranges[name]) for name, x in present.items())
        factors = [max(0, 1 - abs(2 * x - low - high) / (high - low)) for x, low, high in placed]
        score = round(100 * sum(factors) / len(factors), 6)
        level: Level = "high" if score > self.high else "moderate" if score > self.moderate else "low"
        facts = {"temperature": temperature, "humidity": round(present["humidity"]), "factors": len(factors)}
        return Score(round(score, 1), level, message("risk.conditions.score", score=round(score), **facts))
