"""The advice for each field. Whether it is stale is not stored, but decided each time that it is read.

The API, the commands and the alerts all read through `get` and `page`, so they cannot disagree about what is stale.
"""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from typing import Any, Literal, NamedTuple

from dewline import fields, times
from dewline.agronomy import target_risk, verdicts
from dewline.agronomy.advice import About, ModelRisk
from dewline.agronomy.crops import Crop
from dewline.agronomy.days import LONGEST_FILLED_GAP
from dewline.agronomy.models import RANK, Level, joined, level_name, worst
from dewline.agronomy.models.scouting import Score
from dewline.agronomy.seen import Seen
from dewline.agronomy.target_risk import Lapse, TargetRisk
from dewline.fields import Field
from dewline.fields.risk import encode, known_keys
from dewline.locales import Message, message
from dewline.observations import conditions

# By then the gap is too long to be filled, whatever comes next.
STALE_AFTER = (LONGEST_FILLED_GAP + 1) * times.HOUR
_AHEAD_AT_MOST = times.DAY
_DIGITS = re.compile(r"[0-9]+")

Status = Literal["growing", "not_planted", "ended"]


class GrowthStage(NamedTuple):
    id: str
    name: Message
    estimated: bool
    since: str | None  # the day of its record
    reason: Message


class Advice(NamedTuple):
    """What the advice job concludes from a field's newest data."""

    crop_name: Message
    models: Sequence[ModelRisk]
    as_of: str | None = None
    problem: Message | None = None
    targets: Sequence[TargetRisk] = ()
    growth_stage: GrowthStage | None = None


class FieldRisk(NamedTuple):
    field: Field
    crop_name: Message
    status: Status
    level: Level | None  # None outside the season, when there is no advice
    action: Message
    reason: Message
    notes: Sequence[Message] = ()
    models: Sequence[ModelRisk] = ()  # worst first
    as_of: str | None = None  # for imported data, its last complete day
    stale: bool = False  # a model has gone without readings for too long
    good_to: int | None = None  # every model has seen the hours up to here
    made: int | None = None  # when the run of the advice job that made this began
    targets: Sequence[TargetRisk] = ()  # worst first; the first gives the field its level, action and reason
    headline: Message | None = None  # the one thing to say first
    growth_stage: GrowthStage | None = None


class Page(NamedTuple):
    fields: list[FieldRisk]
    total: int  # that match the search and the level
    by_level: dict[Level | None, int]  # of those that match the search


def get(connection: sqlite3.Connection, field_id: str, now: int) -> FieldRisk:
    field = fields.get(connection, field_id)
    query = """SELECT body, made, station IN (SELECT station FROM outdated_stations)
        FROM fields LEFT JOIN advice ON field = id WHERE id = ?"""
    stored, made, outdated = connection.execute(query, (field.id,)).fetchone()
    advice = _decode(field, stored)
    planted, harvest = (day.isoformat() if day else None for day in (field.planted, field.harvest))
    status = status_of(field, now)
    risk = partial(FieldRisk, field, advice.crop_name, status, made=made)
    if status != "growing":
        reason = message(f"risk.field.{status}", date=harvest if status == "ended" else planted)
        return risk(None, message(f"risk.action.{status}"), reason)
    notes = [message("risk.note.outdated")] if outdated else []
    if not field.confirmed:
        notes.append(message("risk.note.unconfirmed", crop=advice.crop_name))
    if advice.problem:
        return risk("unknown", message("risk.action.unknown"), advice.problem, notes)
    models = [_mark_stale(_mark_over(model, field, now), field, now) for model in advice.models]
    models.sort(key=lambda model: -RANK[model.level])
    targets = targets_now(advice.targets, field, now)
    watching = [model for model in models if model.about.kind != "growth"] or models
    shown = risk(
        *_conclusion(targets, models),
        [*_blind_spots(targets), *notes],
        models,
        as_of=None if field.live else advice.as_of,
        stale=any(model.stale for model in watching),
        good_to=min((model.good_to for model in watching if model.good_to is not None), default=None),
        targets=targets,
        growth_stage=advice.growth_stage,
    )
    if not targets or (first := targets[0]).headline == first.reason:
        return shown._replace(headline=shown.reason)
    return shown._replace(headline=message("risk.named", name=first.name, reason=first.headline))


def status_of(field: Field, now: int) -> Status:
    planted, harvest = (day.isoformat() if day else None for day in (field.planted, field.harvest))
    return _status(field.today(now).isoformat(), planted, harvest)


def targets_now(targets: Iterable[TargetRisk], field: Field, now: int) -> list[TargetRisk]:
    """Worst first, once covers have run out and readings have gone stale."""
    return sorted((_target_now(target, field, now) for target in targets), key=_urgency)


def page(
    connection: sqlite3.Connection,
    now: int,
    *,
    search: str = "",
    station: str | None = None,
    level: Level | None = None,
    crop_names: Mapping[str, str] = {},
    past_seasons: bool = True,
    limit: int | None = None,
    offset: int = 0,
) -> Page:
    """Fields worst first, then by name.

    Each word of `search` must be in a field's name, id, station or crop, or in what `crop_names` calls that crop.
    """
    words = fields.fold(search).split()
    query = f"""SELECT fields.id, name, station, crop, zone, planted, harvest, {fields.IS_LIVE}, coalesce(levels, '[]')
        FROM fields JOIN stations ON stations.id = station LEFT JOIN advice ON field = fields.id
        WHERE (?1 IS NULL OR station = ?1) AND (?2 OR season_of IS NULL)"""
    rows = connection.execute(query, (station, past_seasons)).fetchall()
    if words:
        texts = (fields.fold(" ".join([*row[:4], crop_names.get(row[3], "")])) for row in rows)
        rows = [row for row, text in zip(rows, texts, strict=True) if all(each in text for each in words)]
    # Every field must be ranked, so only the short `levels` column is read, and decoded in one call.
    summaries = json.loads(f"[{','.join(row[-1] for row in rows)}]")
    today = {zone: times.to_datetime(now, zone).date().isoformat() for zone in {row[4] for row in rows}}
    found: list[tuple[Level | None, str, str]] = []
    for (key, name, _, _, zone, planted, harvest, live, _), deciding in zip(rows, summaries, strict=True):
        growing = _status(today[zone], planted, harvest) == "growing"
        levels = (_level_now(now, today[zone], live, *each[:6]) for each in deciding)
        found.append((worst(levels) if growing else None, name, key))
    chosen = sorted(
        (-RANK[each] if each else 1, _in_natural_order(name), key) for each, name, key in found if level in (None, each)
    )
    shown = [get(connection, key, now) for *_, key in chosen[offset:][:limit]]
    return Page(shown, len(chosen), dict(Counter(each for each, _, _ in found)))


def stored_form(advice: Advice) -> tuple[str, str]:
    # `page` reads these by position, from any release: only ever add to the end.
    levels: list[tuple[Any, ...]] = [
        (each.level, each.good_to, False, each.floor, each.covered_until, each.lapse and each.lapse.level)
        for each in advice.targets
        if each.watched
    ]
    if not advice.targets:
        levels = [(model.level, model.good_to, model.counted) for model in advice.models]
    models = [model._asdict() | {"about": model.about._asdict()} for model in advice.models]
    targets = [target._asdict() for target in advice.targets]
    return encode(levels), encode(advice._asdict() | {"models": models, "targets": targets})


def is_stored(connection: sqlite3.Connection, field: str, form: tuple[str, str]) -> bool:
    return bool(connection.execute("SELECT levels, body FROM advice WHERE field = ?", (field,)).fetchone() == form)


def put(connection: sqlite3.Connection, made: int, forms: Mapping[Field, tuple[str, str]]) -> None:
    """Skips a field that has been deleted meanwhile."""
    # An update in place writes only the pages that differ, which spares the card.
    query = """INSERT INTO advice SELECT id, ?, ?, ? FROM fields WHERE id = ?
        ON CONFLICT (field) DO UPDATE SET made = excluded.made, levels = excluded.levels, body = excluded.body"""
    connection.executemany(query, ((made, *form, field.id) for field, form in forms.items()))


def _level_now(
    now: int,
    today: str,
    live: bool,
    level: Level,
    good_to: int | None,
    counted: bool,
    floor: Level = "unknown",
    covered_until: str = "",
    uncovered: Level | None = None,
) -> Level:
    """What `_target_now` makes of a level, from an entry of the `levels` column."""
    if _is_stale(now, live, good_to) and not counted:
        return floor
    return uncovered if live and uncovered and covered_until < today else level


def _target_now(target: TargetRisk, field: Field, now: int) -> TargetRisk:
    today = field.today(now)
    target = target_risk.on(target, today, field.live)
    if target.good_to is None or not _is_stale(now, field.live, target.good_to):
        return target
    words = _when_stale(target.title, target.level, target.good_to, field, now)
    return target_risk.without_weather(target, *words, today)


def _urgency(target: TargetRisk) -> tuple[int, ...]:
    """At one level, what was seen comes first, and what is covered last."""
    is_raised = target.level in ("moderate", "high")
    return not target.watched, -RANK[target.level], is_raised * {"count": -1, "cover": 1}.get(target.basis, 0)


def _conclusion(targets: Sequence[TargetRisk], models: Sequence[ModelRisk]) -> tuple[Level, Message, Message]:
    """The worst target's. A crop that has only growth models has no target, and goes by those."""
    first = targets[0] if targets else models[0]
    title = first.title if isinstance(first, TargetRisk) else first.about.title
    named = message("risk.named", name=title, reason=first.reason)
    return first.level, first.action, first.reason if first.stale and first.level == "unknown" else named


def _blind_spots(targets: Sequence[TargetRisk]) -> list[Message]:
    """What the field's level does not speak for."""
    others = targets[1:]
    unknown = [each.name for each in others if each.watched and each.level == "unknown" != targets[0].level]
    notes = [message("risk.note.also_unknown", names=unknown)] if unknown else []
    unwatched = (each for each in others if not each.watched)
    return notes + [message("decision.note.not_watched", name=each.name, reason=each.reason) for each in unwatched]


def _is_stale(now: int, live: bool, good_to: int | None) -> bool:
    """Imported data is history, which does not age."""
    return live and good_to is not None and not -_AHEAD_AT_MOST <= now - good_to <= STALE_AFTER


def _status(today: str, planted: str | None, harvest: str | None) -> Status:
    if planted is None or harvest is None:
        return "growing"
    return "ended" if today > harvest else "not_planted" if today < planted else "growing"


def _in_natural_order(name: str) -> str:
    """So that "Plot 2" comes before "Plot 10"."""
    return _DIGITS.sub(lambda number: number[0].zfill(12), fields.fold(name))


def _decode(field: Field, stored: str | None) -> Advice:
    """Advice that lacks a required key, as another release's may, counts as not worked out yet."""
    with suppress(KeyError, TypeError):
        body, models = json.loads(stored or "{}"), []
        for model in body["models"]:
            about = About(**known_keys(model["about"], About._fields))
            models.append(ModelRisk(**known_keys(model, ModelRisk._fields))._replace(about=about))
        targets = [_decode_target(target) for target in body.get("targets", ())]
        stage = GrowthStage(*body["growth_stage"]) if body.get("growth_stage") else None
        return Advice(**known_keys(body, Advice._fields))._replace(models=models, targets=targets, growth_stage=stage)
    return Advice({"en": field.crop}, [], problem=message("risk.field.pending"))


def _decode_target(stored: dict[str, Any]) -> TargetRisk:
    found = TargetRisk(**known_keys(stored, TargetRisk._fields))
    return found._replace(seen=[Seen(*each) for each in found.seen], lapse=Lapse(*found.lapse) if found.lapse else None)


def _when_stale(title: Message, level: Level, good_to: int, field: Field, now: int) -> tuple[Message, Message]:
    """The action and the reason."""
    reason = message("risk.field.stale" if good_to < now else "risk.field.future", time=times.iso(good_to, field.zone))
    if level in ("moderate", "high"):
        reason = joined(reason, message("risk.field.was", name=title, level=level_name(level)))
    return joined(message("risk.action.check_station"), message("risk.action.unknown")), reason


def _mark_over(model: ModelRisk, field: Field, now: int) -> ModelRisk:
    day = date.fromisoformat(model.date) if model.provisional and model.date else None
    if day and field.is_day_over(day, model.about.wetness, now):
        return model._replace(notes=verdicts.once_over(model.notes))
    return model


def _mark_stale(model: ModelRisk, field: Field, now: int) -> ModelRisk:
    if (good_to := model.good_to) is None or not _is_stale(now, field.live, good_to):
        return model
    model = model._replace(recent=_week_up_to(times.to_datetime(now, field.zone).date(), model))
    if model.counted:
        return model._replace(stale=True)
    action, reason = _when_stale(model.about.title, model.level, good_to, field, now)
    return model._replace(
        level="unknown", action=action, reason=reason, notes=(), uncertain=False, projected=None, stale=True
    )


def _week_up_to(today: date, model: ModelRisk) -> list[tuple[str, Level]]:
    """The last seven days of a model that has gone without readings. A day that was cut short is not low."""
    cut_short = model.date if model.provisional else None
    known = {day: level for day, level in model.recent if (day, level) != (cut_short, "low")}
    week = (str(today - timedelta(days=ago)) for ago in reversed(range(7)))
    return [(day, known.get(day, "unknown")) for day in week]


class PestNow(NamedTuple):
    """A rule of thumb that is shown beside a field's level and is no part of it."""

    id: str
    name: Message
    source: Message
    score: float | None  # 0 to 100
    level: Level
    reason: Message


def pests_now(connection: sqlite3.Connection, field: Field, crop: Crop, now: int) -> list[PestNow]:
    """Empty for a crop with no such ranges. Imported data is scored as of its last reading."""
    found = conditions.get(connection, field.station)
    stale = None
    if found and field.live and abs(now - found.time) > conditions.STALE_AFTER:
        stale = Score(None, "unknown", message("risk.conditions.stale", time=times.iso(found.time, field.zone)))
    return [
        PestNow(key, ranges.name, ranges.source, *(stale or ranges.score(found._asdict() if found else {})))
        for key, ranges in crop.conditions.items()
    ]
