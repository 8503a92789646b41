"""The `advice` job: each target's decision on the days that changed, and where each field stands now."""

import logging
import sqlite3
from collections.abc import Sequence
from datetime import date, timedelta

from dewline import changes, fields, stores
from dewline.agronomy import stages
from dewline.agronomy.advice import ModelRisk, from_weather, with_count
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.verdicts import Verdict
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.errors import BadInput
from dewline.fields import Field, advice, decisions, records, risk
from dewline.fields.risk_jobs import explain
from dewline.locales import message

log = logging.getLogger(__name__)


def update_advice(db: Database, crops: Crops, run: Run) -> None:
    """Decide each target from its risk, stage, sprays and counts, and give each field a level, action and reason."""
    changed = changes.from_events(run.triggering_asset_events)
    new, decided = {}, {}
    with db.read() as connection:
        for field, since in fields.affected(connection, changed):
            try:
                found, update = _advise(connection, field, crops.get(field.crop), since)
            except Exception as error:
                if not isinstance(error, BadInput):
                    log.exception("Cannot work out the advice for field %s", field.id)
                found = advice.Advice({"en": field.crop}, [], problem=explain(error))
                update = decisions.clear(connection, field.id)
            if not advice.is_stored(connection, field.id, form := advice.stored_form(found)):
                new[field] = form
            if update.gone or update.new:
                decided[field] = update
    # A field's own dates and its deletion change what is read, though not what is stored here.
    edited = [change for change in changed if change == Change(change.station, field=change.field) and change.field]
    if not new and not decided and not edited:
        raise Skip(message("skip.no_advice_changed"))

    def write(connection: sqlite3.Connection) -> None:
        advice.put(connection, run.time, new)
        for field, update in decided.items():
            if fields.find(connection, field.id):
                decisions.replace(connection, field.id, update)

    run.on_commit(write)
    announced = [*edited, *(Change(field.station, field=field.id) for field in (*new, *decided))]
    run.outlet_events[stores.advice].extra = changes.to_extra(announced)


def _advise(
    connection: sqlite3.Connection, field: Field, crop: Crop, since: int
) -> tuple[advice.Advice, decisions.Update]:
    recorded, failures = records.every(connection, field.id), risk.failures(connection, field.id)
    models: dict[str, ModelRisk] = {}
    newest: dict[str, Verdict] = {}
    for name, model in crop.running(field.leads).items():
        verdict = _newest_verdict(connection, field, name)
        models[name] = _with_last_week(connection, field, from_weather(crop, name, verdict, field.stage))
        if failure := failures.get(risk.job_of(model)):
            models[name] = models[name]._replace(reason=failure)
            verdict = Verdict(date.min.isoformat(), None, 0, "unknown", failure)
        if verdict:
            newest[name] = verdict
    as_of = None if field.live else max((each.date for each in models.values() if each.date), default=None)
    for name in crop.counts:
        if counts := records.counts(field, crop, name, recorded, now=True):
            sprayed = max(records.season(field, crop, name, recorded).sprays, default=None)
            models[name] = with_count(crop, name, models.get(name), counts[-1], sprayed)
    diary = decisions.diary(field, recorded)
    update, targets = decisions.redo(connection, field, crop, diary, since, newest)
    stage = _growth_stage(crop, diary.stages, newest.get(stages.MODEL))
    return advice.Advice(crop.name, list(models.values()), as_of, targets=targets, growth_stage=stage), update


def _growth_stage(
    crop: Crop, recorded: Sequence[tuple[date, str]], estimate: Verdict | None
) -> advice.GrowthStage | None:
    known = [*(day for day, _ in recorded), date.fromisoformat(estimate.date) if estimate else date.min]
    if (stage := stages.on(crop, max(known), recorded, estimate.stage if estimate else None)) is None:
        return None
    name, since = crop.stages[stage.id], stage.since.isoformat() if stage.since else None
    reason = estimate.reason if estimate and stage.estimated else message("decision.stage.recorded", date=since)
    return advice.GrowthStage(stage.id, name, stage.estimated, since, reason)


def _newest_verdict(connection: sqlite3.Connection, field: Field, name: str) -> Verdict | None:
    last = (risk.last_verdict(connection, field.id, name, complete=each) for each in (True, False))
    return newest_of(field, [verdict for verdict in last if verdict])


def newest_of(field: Field, run: Sequence[Verdict]) -> Verdict | None:
    """Imported data is judged by its last complete day, if it has one, since the rest of that day will not come."""
    verdict = next((each for each in reversed(run) if field.live or not each.provisional), run[-1] if run else None)
    if verdict and field.harvest and verdict.date == field.harvest.isoformat() and not verdict.provisional:
        # The season's last night ends at noon, and the model must not go stale in the afternoon that is left.
        return verdict._replace(good_to=risk.end_of_season(field))
    return verdict


def _with_last_week(connection: sqlite3.Connection, field: Field, model: ModelRisk) -> ModelRisk:
    last = date.fromisoformat(model.date) if model.date else date.max
    week = risk.figures(connection, field.id, model.about.id, last - timedelta(days=6), last)
    return model._replace(recent=[(day.date, day.level) for day in week])
