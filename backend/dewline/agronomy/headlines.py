"""The words of a decision: the one thing to say first, what to do, why, and what else bears on it."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple

from dewline import times
from dewline.agronomy import advice, seen
from dewline.agronomy.cover import DRYING_TIME, EARLY_RAIN, Cover
from dewline.agronomy.crops import Crop
from dewline.agronomy.models import RANK, Level, Period, joined, level_name
from dewline.agronomy.models.wetness import Table
from dewline.agronomy.pressure import TIGHT_INTERVAL, Pressure
from dewline.agronomy.seen import Seen
from dewline.agronomy.stages import Stage
from dewline.locales import Message, message

Basis = Literal["weather", "stage", "cover", "count"]
_UNCOVERED_NAMED_FOR = 7 * times.DAY
_ARITHMETIC = {f"risk.degree_days.{part}" for part in ("sum", "total", "completed", "range")}


class Outside(NamedTuple):
    """The crop is outside the stages in which a target matters."""

    side: Literal["before", "after"]
    estimated: bool
    until: date | None = None  # the later day on which the first of those stages was recorded


class Grounds(NamedTuple):
    """A level, with all that went into it."""

    crop: Crop
    target: str
    day: date
    zone: str
    level: Level
    basis: Basis
    weather: Pressure
    stage: Stage | None
    outside: Outside | None
    cover: Cover | None
    counts: Sequence[Seen]

    @property
    def is_covered(self) -> bool:
        return self.cover is not None and not self.cover.ended


class Words(NamedTuple):
    headline: Message
    action: Message
    reason: Message


def say(grounds: Grounds, none_since: str | None) -> Words:
    if grounds.basis == "count":
        return _of_count(grounds)
    if grounds.basis == "stage" and grounds.outside:
        return _of_stage(grounds, grounds.outside)
    weather, cover, (action, reason) = grounds.weather, grounds.cover, _of_lead(grounds)
    if not weather.can_be_known:
        return Words(message("decision.not_watched"), message("decision.action.not_watched"), reason)
    if grounds.level == "unknown":
        return Words(reason, action, reason)
    if cover and not cover.ended:
        if grounds.level != "low":
            action = message("decision.action.covered", sprayed=cover.sprayed, until=cover.until)
        return Words(of_cover(cover), action, reason)
    headline = _of_weather(grounds, none_since) or _without_arithmetic(reason)
    # Whoever was told "Covered until Saturday" must hear that this no longer holds, whatever the level.
    if cover and (grounds.level != "low" or (grounds.day - date.fromisoformat(cover.sprayed)).days <= cover.days):
        is_due = grounds.level == "high" and grounds.crop.kind_of(grounds.target) == "disease"
        return Words(joined(of_cover(cover), headline), message("decision.action.renew") if is_due else action, reason)
    return Words(headline, action, reason)


def of_cover(cover: Cover) -> Message:
    if not cover.ended:
        return message("decision.cover.covered", until=cover.until)
    facts = {"rain": round(cover.rain), "interval": cover.interval, "hours": DRYING_TIME // times.HOUR}
    return message(f"decision.cover.{cover.why}", sprayed=cover.sprayed, until=cover.until, **facts)


def notes(grounds: Grounds, uncovered: Period | None, missed: Period | None) -> list[Message]:
    """Whatever is known against the level."""
    weather, outside, cover = grounds.weather, grounds.outside, grounds.cover
    is_resting = outside is not None and not outside.estimated
    found = [] if is_resting else list(weather.notes)
    is_outranked = grounds.basis == "count" or (is_resting and weather.level != "unknown")
    if is_outranked and weather.model and weather.level != "low":
        found.append(message("decision.note.weather", level=level_name(weather.level)))
    if (
        grounds.stage
        and outside
        and outside.estimated
        and grounds.basis in ("weather", "cover")
        and grounds.level != "low"
    ):
        found.append(message("decision.note.confirm", stage=grounds.crop.stages[grounds.stage.id]))
    if cover and not is_resting:
        if grounds.basis != "cover" and (grounds.basis != "weather" or grounds.level == "unknown"):
            found.append(of_cover(cover))
        found += _of_running_cover(grounds, cover, uncovered) if not cover.ended else []
    if missed and _is_recent(grounds, missed) and not (is_resting or grounds.is_covered or grounds.level == "high"):
        found.append(message("decision.note.missed", time=times.iso(missed[0], grounds.zone)))
    return [*found, *seen.overdue(grounds.counts, grounds.day)]


def _of_lead(grounds: Grounds) -> tuple[Message, Message]:
    """The action and the reason that the weather gives."""
    crop, (_, name, verdict, lifted_by, _) = grounds.crop, grounds.weather
    if name is None or verdict is None:
        return message("risk.action.unknown"), message("risk.field.no_readings" if name else "decision.never_counted")
    if lifted_by:
        return message("risk.action.moderate"), verdict.reason
    stage = grounds.stage.id if grounds.stage and not grounds.stage.estimated else None
    return advice.action_for(crop, crop.models[name], verdict, stage), verdict.reason


def _of_weather(grounds: Grounds, none_since: str | None) -> Message | None:
    """None for a pest, whose model's own reason says it best."""
    verdict, today = grounds.weather.verdict, grounds.day.isoformat()
    if verdict is None or grounds.crop.kind_of(grounds.target) != "disease":
        return None
    if lifted_by := grounds.weather.lifted_by:
        model = grounds.crop.models[lifted_by]
        return message("decision.weather.second", name=model.method or model.name)
    if grounds.level == "low":
        if verdict.infections or not none_since or none_since >= min(today, verdict.date):
            return message("decision.weather.low")
        return message("decision.weather.none_since", date=none_since)
    if grounds.level == "moderate":
        return message("decision.weather.moderate")
    if verdict.infections:
        favours = message("decision.weather.tonight" if verdict.date > today else "decision.weather.favours")
    elif verdict.interval and verdict.interval <= TIGHT_INTERVAL:
        favours = message("decision.weather.interval", interval=verdict.interval)
    elif isinstance(lead := grounds.crop.models[grounds.weather.model or ""], Table) and lead.spray_restarts:
        favours = message("decision.weather.sum")  # which stays high until a spray, however dry it has been since
    else:
        favours = message("decision.weather.high")
    return favours if grounds.cover else joined(favours, message("decision.cover.none"))


def _without_arithmetic(reason: Message) -> Message:
    """Of a reason in degree-days, what has come and what comes next."""
    if reason.get("key") != "risk.joined":
        return reason
    return joined(*(part for part in reason["values"]["parts"] if part.get("key") not in _ARITHMETIC))


def _of_count(grounds: Grounds) -> Words:
    count, cover = max(grounds.counts, key=lambda each: RANK[each.level]), grounds.cover
    if count.level == "low":
        action = message("risk.action.low")
    elif cover and cover.sprayed >= count.date:
        action = message("risk.action.count_again", date=cover.sprayed)
    elif count.level == "moderate":
        action = message("decision.action.watch_count")
    else:
        action = message("risk.action.over_threshold" if count.name in grounds.crop.counts else "decision.action.found")
    return Words(count.reason, action, count.reason)


def _of_stage(grounds: Grounds, outside: Outside) -> Words:
    crop, stage = grounds.crop, grounds.stage
    first = crop.stages.get(crop.rules(grounds.target).from_stage or "")
    if outside.until or stage is None:
        said = message("decision.stage.until", first=first, date=str(outside.until))
        return Words(said, message("risk.action.low"), said)
    if outside.estimated:
        said = message(f"decision.stage.estimated_{outside.side}", stage=crop.stages[stage.id])
        return Words(said, message("decision.action.confirm"), _of_lead(grounds)[1])
    said = message(f"decision.stage.{outside.side}", stage=crop.stages[stage.id], date=str(stage.since), first=first)
    return Words(said, message(f"decision.action.{outside.side}", first=first), said)


def _is_recent(grounds: Grounds, period: Period) -> bool:
    return times.start_of(grounds.day, grounds.zone) - period[1] < _UNCOVERED_NAMED_FOR


def _of_running_cover(grounds: Grounds, cover: Cover, uncovered: Period | None) -> list[Message]:
    found = []
    if cover.why != "days":
        found.append(message(f"decision.note.short_{cover.why}", interval=cover.interval, rain=round(cover.rain)))
    if cover.kind != "protectant":
        return found
    if uncovered and uncovered[0] < cover.start and _is_recent(grounds, uncovered):
        found.append(message("decision.note.uncovered", time=times.iso(uncovered[0], grounds.zone)))
    if not cover.rain_hours or cover.rain_gaps:
        found.append(message("decision.note.rain_gaps" if cover.rain_hours else "decision.note.no_rain"))
    if cover.rain_before >= EARLY_RAIN:
        found.append(message("decision.note.rain_before", rain=round(cover.rain_before)))
    return found
