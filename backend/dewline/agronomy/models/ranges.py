"""Conditions now: how near the present readings lie to the middle of the ranges that favour a pest."""

from collections.abc import Mapping
from math import isnan
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from dewline.agronomy.calibration import CHANNELS
from dewline.agronomy.levels import Level
from dewline.agronomy.models.base import Section, Text
from dewline.locales import Message, message


def _low_then_high(ends: list[float]) -> list[float]:
    if ends[0] >= ends[1]:
        raise ValueError("write the lower end first, as in [22, 34]")
    return ends


Range = Annotated[list[float], Field(min_length=2, max_length=2), AfterValidator(_low_then_high)]


class Score(NamedTuple):
    score: float | None
    level: Level
    reason: Message


class Ranges(Section):
    name: Text
    source: Text
    temperature: Range
    humidity: Range
    soil: Range | None = None
    light: Range | None = None
    moderate: float = 40
    high: float = 70

    @model_validator(mode="after")
    def _check(self) -> Self:
        return self._rising("moderate", "high")

    def score(self, readings: Mapping[str, float | None]) -> Score:
        present = {name: x for name in CHANNELS if (x := readings.get(name)) is not None and not isnan(x)}
        if not {"temperature", "humidity"} <= present.keys():
            return Score(None, "unknown", message("risk.conditions.missing"))
        coldest, warmest = self.temperature
        temperature = round(present["temperature"], 1)
        if not coldest <= present["temperature"] <= warmest:
            reason = message("risk.conditions.outside", temperature=temperature, coldest=coldest, warmest=warmest)
            return Score(0, "low", reason)
        factors = [_nearness(x, *ends) for name, x in present.items() if (ends := getattr(self, name))]
        score = round(100 * sum(factors) / len(factors), 6)
        level: Level = "high" if score > self.high else "moderate" if score > self.moderate else "low"
        facts = {"temperature": temperature, "humidity": round(present["humidity"]), "factors": len(factors)}
        return Score(round(score, 1), level, message("risk.conditions.score", score=round(score), **facts))


def _nearness(value: float, low: float, high: float) -> float:
    return max(0, 1 - abs(2 * value - low - high) / (high - low))
