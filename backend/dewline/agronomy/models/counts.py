"""Scouting counts, and the thresholds at which a pest is high whatever the weather."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from dewline.agronomy.levels import Level, joined
from dewline.agronomy.models.base import Name, Section, Text
from dewline.locales import Message, message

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
            return True  # it cannot be ruled out
        first = stages.index(self.from_stage) if self.from_stage else 0
        return stage in stages[first : stages.index(self.before_stage) if self.before_stage else None]


class Count(Section):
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
