"""From a model's verdict, the growth stage and the scouting counts to what a grower is told."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from dewline.agronomy import verdicts
from dewline.agronomy.crops import Crop
from dewline.agronomy.models import Level, Model, joined
from dewline.agronomy.verdicts import Verdict
from dewline.locales import Message, message


class About(NamedTuple):
    """A model, or a scouting count that has no model, as its crop file describes it."""

    id: str
    name: Message  # the pest or disease
    title: Message  # the same, with the method where a crop has two for it
    kind: str  # disease, pest, growth or scouting
    target: str
    unit: Message
    source: Message
    region: Message | None = None
    limits: Message | None = None
    wetness: bool = False  # its days run from noon to noon


class Counted(NamedTuple):
    """A scouting count, judged against its threshold."""

    date: str
    value: float
    level: Level
    reason: Message


class ModelRisk(NamedTuple):
    """One model's level now, with its action and reason."""

    about: About
    level: Level
    action: Message
    reason: Message
    notes: Sequence[Message] = ()  # how complete the data was, what the sensor's error would do, and the like
    date: str | None = None
    value: float | None = None
    total: float | None = None
    thresholds: Sequence[tuple[Level, float]] = ()
    at_least: bool = False
    provisional: bool = False
    uncertain: bool = False  # the level could change within the sensor's error, or the sensor never dries
    projected: str | None = None
    good_to: int | None = None  # the end of the last hour that the model has seen
    counted: bool = False  # the level comes from a scouting count, so it holds whatever the weather
    recent: Sequence[tuple[str, Level]] = ()  # the last week's dates and levels
    stale: bool = False


def about(crop: Crop, name: str) -> About:
    if name not in crop.models:
        count = crop.counts[name]
        return About(name, count.name, count.name, "scouting", crop.target(name), count.unit, count.source)
    model = crop.models[name]
    title = message("risk.title", name=model.name, method=model.method) if model.method else model.name
    described = (message(f"risk.unit.{model.unit}"), model.source, model.region, model.limits, model.wetness)
    return About(name, model.name, title, model.kind, crop.target(name), *described)


def from_weather(crop: Crop, name: str, verdict: Verdict | None, stage: str | None) -> ModelRisk:
    if verdict is None:
        reason = message("risk.field.no_readings")
        return ModelRisk(about(crop, name), "unknown", message("risk.action.unknown"), reason)
    model = crop.models[name]
    return ModelRisk(
        about(crop, name),
        verdict.level,
        action_for(crop, model, verdict, stage),
        verdict.reason,
        notes=[*verdicts.notes(model, verdict), *_edited_note(crop, name)],
        date=verdict.date,
        value=verdict.value,
        total=verdict.total,
        thresholds=model.thresholds(verdict.total or 0),
        at_least=verdict.at_least,
        provisional=verdict.provisional,
        uncertain=verdict.never_dries or len(set(verdict.within_error)) > 1,
        projected=verdict.projected,
        good_to=verdict.good_to,
    )


def with_count(crop: Crop, name: str, weather: ModelRisk | None, count: Counted, sprayed: date | None) -> ModelRisk:
    """A count at its threshold stays high until the next count, since no source says what a spray does to it."""
    action = message("risk.action.low")
    if count.level == "high" and sprayed and sprayed.isoformat() >= count.date:
        action = message("risk.action.count_again", date=sprayed.isoformat())
    elif count.level == "high":
        action = message("risk.action.over_threshold")
    if weather is None:
        alone = ModelRisk(about(crop, name), count.level, action, count.reason, _edited_note(crop, name), counted=True)
        return alone._replace(date=count.date, value=count.value, total=count.value)
    if count.level != "high":
        return weather._replace(notes=[count.reason, *weather.notes])
    notes = [message("risk.note.source", source=crop.counts[name].source), *_edited_note(crop, name)]
    return weather._replace(
        level="high", action=action, reason=count.reason, notes=notes, counted=True, uncertain=False
    )


def action_for(crop: Crop, model: Model, verdict: Verdict, stage: str | None) -> Message:
    if verdict.level == "unknown":
        return _action_when_unknown(model, verdict)
    if verdict.protected_until and model.spray_interval:
        sprayed = date.fromisoformat(verdict.protected_until) - timedelta(days=model.spray_interval)
        return message("risk.action.protected", sprayed=sprayed.isoformat(), until=verdict.protected_until)
    action: Message = model.advice.get(verdict.level) or message(f"risk.action.{verdict.level}")
    if not model.from_stage or verdict.level == "low":
        return action
    stages = list(crop.stages)
    if stage not in stages:
        return joined(action, message("risk.action.from_stage", stage=crop.stages[model.from_stage]))
    too_early = stages.index(stage) < stages.index(model.from_stage)
    return message("risk.action.too_early", stage=crop.stages[model.from_stage]) if too_early else action


def _action_when_unknown(model: Model, verdict: Verdict) -> Message:
    if verdict.lacks:
        return message("decision.action.not_watched")
    if verdict.total is None:
        return message("risk.action.record_biofix")
    if verdict.never_dries:
        return joined(message("risk.action.unknown"), message("risk.action.check_station"))
    if model.biofix and verdict.at_least and not verdict.missing:
        return joined(message("risk.action.unknown"), message("risk.action.fresh_start"))
    return message("risk.action.unknown")


def _edited_note(crop: Crop, name: str) -> list[Message]:
    return [message("risk.note.edited")] if crop.is_edited(name) else []
