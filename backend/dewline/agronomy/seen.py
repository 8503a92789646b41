"""What scouting found of a target, which outranks whatever the weather says."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from dewline.agronomy.crops import Crop
from dewline.agronomy.models import Level
from dewline.agronomy.models.scouting import Use
from dewline.agronomy.stages import Stage
from dewline.locales import Message, message

RECOUNT_AFTER = 14  # days


class Sample(NamedTuple):
    """A count as it was recorded."""

    name: str  # of one of the crop's counts, or of a target that has none
    date: date
    value: float
    stage: str | None = None


class Seen(NamedTuple):
    """The latest count of one thing, judged. Every part is plain JSON."""

    name: str
    date: str
    value: float
    level: Level
    reason: Message


def target_of(crop: Crop, sample: Sample) -> str:
    return crop.target(sample.name) if sample.name in crop.counts else sample.name


def latest(crop: Crop, target: str, day: date, samples: Iterable[Sample], stage: Stage | None, use: Use) -> list[Seen]:
    """Of several samples on one day, the highest stands."""
    made = [each for each in samples if each.date <= day and target_of(crop, each) == target]
    newest = {each.name: each for each in sorted(made, key=lambda each: (each.date, each.value))}
    return [
        Seen(each.name, each.date.isoformat(), each.value, *_judge(crop, target, each, stage, use))
        for each in newest.values()
    ]


def overdue(seen: Sequence[Seen], day: date) -> list[Message]:
    old = {each.date for each in seen if (day - date.fromisoformat(each.date)).days >= RECOUNT_AFTER}
    return [message("decision.note.recount", date=each, days=RECOUNT_AFTER) for each in sorted(old)]


def _judge(crop: Crop, target: str, sample: Sample, stage: Stage | None, use: Use) -> tuple[Level, Message]:
    facts = {"value": sample.value, "date": sample.date.isoformat()}
    if count := crop.counts.get(sample.name):
        order = list(crop.stages)
        at = _later_stage(order, sample.stage, stage)
        level, reason = count.judge(sample.value, sample.date.isoformat(), order, at, use)
        has_threshold = any(each.applies(order, at, use) for each in count.thresholds)
        return level if has_threshold or not sample.value else "moderate", reason
    if not sample.value:
        return "low", message("decision.seen.none", **facts)
    if crop.kind_of(target) == "disease":
        return "high", message("decision.seen.disease", **facts)
    return "moderate", message("decision.seen.pest", **facts)


def _later_stage(order: Sequence[str], counted_at: str | None, stage: Stage | None) -> str | None:
    """With only an estimate to go by there is no stage, and so the strictest threshold holds."""
    if counted_at not in order:
        return stage.id if stage and not stage.estimated else None
    return max(counted_at, stage.id, key=order.index) if stage else counted_at
