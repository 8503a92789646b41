"""The advice for each field. Whether it is stale is not stored, but decided each time that it is read.

The API, the commands and the alerts all read through `get` and `page`, so they cannot disagree about what is stale.
"""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

from dewline import fields, times
from dewline.agronomy.advice import About, ModelRisk
from dewline.agronomy.crops import Crop
from dewline.agronomy.days import LONGEST_FILLED_GAP
from dewline.agronomy.models import RANK, Level, joined, level_name, worst
from dewline.agronomy.models.scouting import Score
from dewline.fields import Field
from dewline.fields.risk import encode, known_keys
from dewline.locales import Message, message
from dewline.observations import conditions

# By then the gap is too long to be filled, whatever comes next.
STALE_AFTER = (LONGEST_FILLED_GAP + 1) * times.HOUR
_AHEAD_AT_MOST = times.DAY
_DIGITS = re.compile(r"[0-9]+")

Status = Literal["growing", "not_planted", "ended"]


class Advice(NamedTuple):
    """What the advice job concludes from a field's newest data."""

    crop_name: Message
    models: Sequence[ModelRisk]
    as_of: str | None = None
    problem: Message | None = None


class FieldRisk(NamedTuple):
    field: Field
    crop_name: Message
    status: Status
    level: Level | None  # None outside the season, when there is no advice
    action: Message
    reason: Message
    notes: Sequence[Message] = ()
    models: Sequence[ModelRisk] = ()  # worst first; the first gives the field its action and reason
    as_of: str | None = None  # for imported data, its last complete day
    stale: bool = False  # a model has gone without readings for too long
    good_to: int | None = None  # every model has seen the hours up to here
    made: int | None = None  # when the run of the advice job that made this began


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
    status = _status(field.today(now).isoformat(), planted, harvest)
    risk = partial(FieldRisk, field, advice.crop_name, status, made=made)
    if status != "growing":
        reason = message(f"risk.field.{status}", date=harvest if status == "ended" else planted)
        return risk(None, message(f"risk.action.{status}"), reason)
    notes = [message("risk.note.outdated")] if outdated else []
    if not field.confirmed:
        notes.append(message("risk.note.unconfirmed", crop=advice.crop_name))
    if advice.problem:
        return risk("unknown", message("risk.action.unknown"), advice.problem, notes)
    models = sorted((_mark_stale(model, field, now) for model in advice.models), key=lambda model: -RANK[model.level])
    first = models[0]
    if unknown := [model.about.title for model in models if model.level == "unknown" != first.level]:
        notes.insert(0, message("risk.note.also_unknown", names=unknown))
    named = message("risk.named", name=first.about.title, reason=first.reason)
    return risk(
        first.level,
        first.action,
        first.reason if first.stale and not first.counted else named,
        notes,
        models,
        as_of=None if field.live else advice.as_of,
        stale=any(model.stale for model in models),
        good_to=min((model.good_to for model in models if model.good_to is not None), default=None),
    )


def page(
    connection: sqlite3.Connection,
    now: int,
    *,
    search: str = "",
    station: str | None = None,
    level: Level | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Page:
    """Fields worst first, then by name. Each word of `search` must be in a field's name, id, station or crop."""
    words = fields.fold(search).split()
    query = f"""SELECT fields.id, name, station, crop, zone, planted, harvest, {fields.IS_LIVE}, coalesce(levels, '[]')
        FROM fields JOIN stations ON stations.id = station LEFT JOIN advice ON field = fields.id
        WHERE ?1 IS NULL OR station = ?1"""
    rows = connection.execute(query, (station,)).fetchall()
    rows = [row for row in rows if all(each in fields.fold(" ".join(row[:4])) for each in words)]
    # Every field must be ranked, so only the short `levels` column is read, and decoded in one call.
    summaries = json.loads(f"[{','.join(row[-1] for row in rows)}]")
    today = {zone: times.to_datetime(now, zone).date().isoformat() for zone in {row[4] for row in rows}}
    found: list[tuple[Level | None, str, str]] = []
    for (key, name, _, _, zone, planted, harvest, live, _), models in zip(rows, summaries, strict=True):
        growing = _status(today[zone], planted, harvest) == "growing"
        found.append((worst([_level_now(now, live, *model[:3]) for model in models]) if growing else None, name, key))
    chosen = sorted(
        (-RANK[each] if each else 1, _in_natural_order(name), key) for each, name, key in found if level in (None, each)
    )
    shown = [get(connection, key, now) for *_, key in chosen[offset:][:limit]]
    return Page(shown, len(chosen), dict(Counter(each for each, _, _ in found)))


def stored_form(advice: Advice) -> tuple[str, str]:
    # `page` reads these by position, from any release: only ever add to the end.
    levels = [(model.level, model.good_to, model.counted) for model in advice.models]
    models = [model._asdict() | {"about": model.about._asdict()} for model in advice.models]
    return encode(levels), encode(advice._asdict() | {"models": models})


def is_stored(connection: sqlite3.Connection, field: str, form: tuple[str, str]) -> bool:
    return bool(connection.execute("SELECT levels, body FROM advice WHERE field = ?", (field,)).fetchone() == form)


def put(connection: sqlite3.Connection, made: int, forms: Mapping[Field, tuple[str, str]]) -> None:
    """Skips a field that has been deleted meanwhile."""
    # An update in place writes only the pages that differ, which spares the card.
    query = """INSERT INTO advice SELECT id, ?, ?, ? FROM fields WHERE id = ?
        ON CONFLICT (field) DO UPDATE SET made = excluded.made, levels = excluded.levels, body = excluded.body"""
    connection.executemany(query, ((made, *form, field.id) for field, form in forms.items()))


def _level_now(now: int, live: bool, level: Level, good_to: int | None, counted: bool) -> Level:
    """A level from a scouting count does not depend on the station, so it does not go stale."""
    return "unknown" if _is_stale(now, live, good_to) and not counted else level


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
        return Advice(**known_keys(body, Advice._fields))._replace(models=models)
    return Advice({"en": field.crop}, [], problem=message("risk.field.pending"))


def _mark_stale(model: ModelRisk, field: Field, now: int) -> ModelRisk:
    if model.good_to is None or not _is_stale(now, field.live, model.good_to):
        return model
    if model.counted:
        return model._replace(stale=True)
    key = "risk.field.stale" if model.good_to < now else "risk.field.future"
    reason = message(key, time=times.iso(model.good_to, field.zone))
    if model.level in ("moderate", "high"):
        reason = joined(reason, message("risk.field.was", name=model.about.title, level=level_name(model.level)))
    action = joined(message("risk.action.check_station"), message("risk.action.unknown"))
    return model._replace(
        level="unknown", action=action, reason=reason, notes=(), uncertain=False, projected=None, stale=True
    )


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
