"""The `advice` job: where each changed field stands, by its newest days and counts."""

import logging
import sqlite3
from collections.abc import Callable
from datetime import timedelta
from functools import cache

from dewline import changes, stores, times
from dewline.agronomy import advice as agronomy
from dewline.agronomy.advice import ModelRisk
from dewline.agronomy.crops import Crop, Crops
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.errors import BadInput
from dewline.fields import Field, advice, records, risk
from dewline.fields.advice import Advice
from dewline.fields.risk_jobs import touched
from dewline.locales import message

log = logging.getLogger(__name__)


def update(db: Database, crops: Crops, run: Run) -> None:
    """Turn each field's newest risk and scouting counts into a level, an action and a reason."""
    crop_of = cache(crops.get)
    changed = changes.from_events(run.triggering_asset_events)
    new = {}
    with db.read() as connection:
        found = [field for field, _ in touched(connection, changed)]
        for field in found:
            form = advice.stored_form(_advise_or_explain(connection, field, crop_of))
            if not advice.is_stored(connection, field.id, form):
                new[field] = form
    # A field's own dates and its deletion change what is read, though not what is stored here.
    edited = [change for change in changed if change == Change(change.station, field=change.field) and change.field]
    if not new and not edited:
        raise Skip("no advice changed")

    def write(connection: sqlite3.Connection) -> None:
        for field, form in new.items():
            advice.put(connection, field.id, run.time, form)

    run.on_commit(write)
    announced = [*edited, *(Change(field.station, field=field.id) for field in new)]
    run.outlet_events[stores.advice].extra = changes.to_extra(announced)


def _advise_or_explain(connection: sqlite3.Connection, field: Field, crop_of: Callable[[str], Crop]) -> Advice:
    try:
        return _advise(connection, field, crop_of(field.crop))
    except sqlite3.Error:
        raise
    except BadInput as error:
        problem = str(error)
    except Exception as error:
        log.exception("Cannot work out the advice for field %s", field.id)
        problem = repr(error)
    return Advice({"en": field.crop}, [], problem=message("risk.field.failed", error=problem))


def _advise(connection: sqlite3.Connection, field: Field, crop: Crop) -> Advice:
    recorded, failures = records.every(connection, field.id), risk.failures(connection, field.id)
    models: dict[str, ModelRisk] = {}
    for name, model in crop.models.items():
        models[name] = _by_weather(connection, field, crop, name)
        if error := failures.get(risk.job_of(model)):
            models[name] = models[name]._replace(reason=message("risk.field.failed", error=error))
    as_of = None if field.live else max((each.date for each in models.values() if each.date), default=None)
    for name in crop.counts:
        if counts := records.counts(field, crop, name, recorded, now=True):
            sprayed = max(records.season(field, crop, name, recorded).sprays, default=None)
            models[name] = agronomy.with_count(crop, name, models.get(name), counts[-1], sprayed)
    return Advice(crop.name, list(models.values()), as_of)


def _by_weather(connection: sqlite3.Connection, field: Field, crop: Crop, name: str) -> ModelRisk:
    """A file ends where it ends, so imported data is judged by its last complete day, if it has one."""
    verdict = None if field.live else risk.last_verdict(connection, field.id, name, complete=True)
    verdict = verdict or risk.last_verdict(connection, field.id, name, complete=False)
    if verdict and field.harvest and verdict.date == field.harvest.isoformat() and not verdict.provisional:
        # The season's last night ends at noon, and the model must not go stale in the afternoon that is left.
        verdict = verdict._replace(good_to=times.start_of(field.harvest + timedelta(days=1), field.zone))
    recent = risk.recent_levels(connection, field.id, name, verdict.date) if verdict else []
    return agronomy.from_weather(crop, name, verdict, field.stage)._replace(recent=recent)
