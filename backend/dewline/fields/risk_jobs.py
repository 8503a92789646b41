"""The `disease` and `pests` jobs, which run the models over the days that changed."""

import logging
import sqlite3
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from dewline import changes, fields, stores, times
from dewline.agronomy import days, verdicts
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.verdicts import Season, Verdict
from dewline.assets import Asset, Run, Skip
from dewline.changes import Change, in_passes
from dewline.db import Database
from dewline.errors import BadInput
from dewline.fields import Field, outdated, records, risk, seasons
from dewline.locales import Message, message, render

log = logging.getLogger(__name__)

# Hours read in one pass, of however many stations. This bounds the job's memory.
PASS_HOURS = 20_000
# Anyone may emit an event. Passing on more changes than this could make an extra too large, and fail each run.
MOST_PASSED_ON = 1500


class Resumption(NamedTuple):
    """Where one model of a field starts its run."""

    name: str
    season: Season
    first: date
    previous: Verdict | None


class _FieldUpdate:
    """What one run changes for one field. After a failure it has no days, and the next run tries all of them."""

    def __init__(self, connection: sqlite3.Connection, crops: Crops, job: str, field: Field, since: int) -> None:
        self.job, self.field = job, field
        self.old_failure = risk.failures(connection, field.id).get(job)
        self.since = times.EARLIEST if self.old_failure else since
        self.failure: Message | None = None
        self.resumptions: list[Resumption] = []
        self.recorded: Sequence[records.Record] = ()
        self.counts_alone: set[str] = set()
        self.start = self.hours = 0  # the first hour that it needs, and about how many
        self.gone: list[risk.Row] = []
        self.new: list[risk.Row] = []
        try:
            self.crop, self.recorded = crops.get(field.crop), records.every(connection, field.id)
            self.counts_alone = self.crop.counts.keys() - self.crop.models.keys() if job == "pests" else set()
            names = [name for name, model in self.crop.running(field.leads).items() if risk.job_of(model) == job]
            if names and (span := seasons.field_span(connection, field)):
                self.resumptions = resume(connection, field, self.crop, names, self.recorded, span, self.since)
                self.start = start_of(field, self.crop, self.resumptions)
                self.hours = max(min(risk.end_of_season(field), span[1]) - self.start, 0) // times.HOUR
        except Exception as error:
            self.fail(error)

    def fail(self, error: Exception) -> None:
        self.failure, self.resumptions, self.new = explain(error), [], []
        if self.failure != self.old_failure:
            log.error("Job %s, field %s: %s", self.job, self.field.id, render(self.failure))

    def rows(self, weather: days.Weather | None) -> Iterator[risk.Row]:
        for name, season, first, previous in self.resumptions:
            model = self.crop.models[name]
            model_days = weather.days(first, self.field.harvest, model.wetness) if weather else ()
            run = verdicts.run(model, model_days, season, previous)
            yield from model_rows(self.field, self.crop, self.recorded, name, run)
        if self.counts_alone:
            yield from count_rows(self.field, self.crop, self.recorded, self.counts_alone)

    def keep_differences(self, connection: sqlite3.Connection) -> None:
        after = {each.name: each.previous.date if each.previous else "" for each in self.resumptions}
        is_whole = self.since == times.EARLIEST or not after
        after |= dict.fromkeys(self.counts_alone, "")
        stored = risk.stored_rows(connection, self.field.id, self.job, None if is_whole else after)
        kept, unchanged = {row[:2] for row in self.new}, set(stored)
        self.gone = [row for row in stored if row[:2] not in kept]
        self.new = [row for row in self.new if row not in unchanged]

    def change(self) -> Change:
        """A new reading can change days from well before it, as when it ends a silence."""
        dates = [date.fromisoformat(row.date) for row in (*self.gone, *self.new)]
        start = min([self.since, *([times.start_of(min(dates), self.field.zone)] if dates else [])])
        return Change(self.field.station, start, field=self.field.id)


def update_disease(db: Database, crops: Crops, run: Run) -> None:
    """Run the disease models over the days that changed."""
    _update_risk(db, crops, run, "disease", stores.disease)


def update_pests(db: Database, crops: Crops, run: Run) -> None:
    """Run the insect and growth models over the days that changed, and judge scouting counts."""
    _update_risk(db, crops, run, "pests", stores.pests)


def model_rows(
    field: Field, crop: Crop, recorded: Sequence[records.Record], name: str, run: Iterable[Verdict]
) -> Iterator[risk.Row]:
    """A model's days. Those on which the last count is at its threshold are high."""
    counts = records.counts(field, crop, name, recorded)
    for verdict in run:
        made = counts[: bisect_right(counts, verdict.date, key=lambda count: count.date)]
        counted = made[-1].reason if made and made[-1].level == "high" else None
        yield risk.row_of(name, risk.job_of(crop.models[name]), verdict, counted)


def count_rows(
    field: Field, crop: Crop, recorded: Sequence[records.Record], names: Iterable[str]
) -> Iterator[risk.Row]:
    """The days of counts that have no model."""
    for name in names:
        for day, value, level, reason in records.counts(field, crop, name, recorded):
            yield risk.row_of(name, "pests", Verdict(day, value, value, level, reason))


def resume(
    connection: sqlite3.Connection,
    field: Field,
    crop: Crop,
    names: Iterable[str],
    recorded: Sequence[records.Record],
    span: tuple[int, int],
    since: int,
) -> list[Resumption]:
    """Where each model starts, when the hours have changed from `since` on: after its last unaffected day."""
    found = []
    for name in names:
        model, season = crop.models[name], records.season(field, crop, name, recorded)
        # If an undo removed the newest hours, the day that is now the last is in progress again.
        affected = days.date_of(min(since, span[1]) - seasons.REACH, field.zone, model.wetness)
        previous = risk.last_verdict(connection, field.id, name, complete=True, before=affected)
        if previous and previous.state:  # a verdict of another version has no state
            first = date.fromisoformat(previous.date) + timedelta(days=1)
        else:
            previous, planted = None, field.planted or field.today(span[0])
            first = season.first_day(model, planted, span[0], field.zone)
        found.append(Resumption(name, season, first, previous))
    return found


def start_of(field: Field, crop: Crop, resumptions: Iterable[Resumption]) -> int:
    """The first hour that the models need."""
    return min(days.start_of(each.first, field.zone, crop.models[each.name].wetness) for each in resumptions)


def _update_risk(db: Database, crops: Crops, run: Run, job: str, outlet: Asset) -> None:
    # Checked at each run, or an edit that is undone before the `crops` job sees it would leave days from both files.
    edited = outdated.edited_crops(db, crops)
    with db.read() as connection:
        affected = fields.affected(connection, changes.from_events(run.triggering_asset_events))
        updates = [_FieldUpdate(connection, crops, job, field, since) for field, since in affected]
    for batch in in_passes(updates, lambda update: update.hours, PASS_HOURS):
        _compute(db, batch)
    changed = [update for update in updates if update.new or update.gone or update.failure != update.old_failure]
    # A record can alter the advice and no day's risk, as a new growth stage does.
    passed_on = changes.from_events({stores.records: run.triggering_asset_events.get(stores.records, ())})
    if len(passed_on) > MOST_PASSED_ON:
        passed_on = [Change(field.station, field=field.id) for field, _ in affected]
    if job == "disease":  # and so can rain, which washes a spray off
        sprayed = (each for each in updates if any(record.kind == "spray" for record in each.recorded))
        passed_on += [each.change() for each in sprayed]
    if not changed and not passed_on and not edited:
        raise Skip(message("skip.no_day_changed"))

    def write(connection: sqlite3.Connection) -> None:
        outdated.announce_crops(connection, edited)
        for update in changed:
            if fields.find(connection, update.field.id):
                risk.replace(connection, update.field.id, job, update.gone, update.new, update.failure)

    run.on_commit(write)
    run.outlet_events[outlet].extra = changes.to_extra([*(update.change() for update in changed), *passed_on])


def _compute(db: Database, batch: Sequence[_FieldUpdate]) -> None:
    """Read the weather of several fields at once. On an error take them one by one, so that only one of them fails."""
    try:
        with db.read() as connection:
            wanted = [(each.field, each.start, risk.end_of_season(each.field)) for each in batch if each.resumptions]
            weather = seasons.field_weather(connection, wanted)
        for update in batch:
            update.new = [] if update.failure else list(update.rows(weather.get(update.field.id)))
    except Exception as error:
        if len(batch) > 1:
            for update in batch:
                _compute(db, [update])
            return
        batch[0].fail(error)
    with db.read() as connection:
        for update in batch:
            update.keep_differences(connection)


def explain(error: Exception) -> Message:
    """Why one field failed, such as a wrong crop file. A database error is raised, so that the run is tried again."""
    if isinstance(error, sqlite3.Error):
        raise error
    return message("risk.field.failed", error=error.message if isinstance(error, BadInput) else repr(error))
