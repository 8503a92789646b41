"""The `disease` and `pests` jobs: each model's days, from the last one that a change leaves as it was."""

import logging
import sqlite3
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from dewline import changes, fields, stations, stores, times
from dewline.agronomy import days, verdicts
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.days import Weather
from dewline.agronomy.verdicts import Season, Verdict
from dewline.assets import Asset, Run, Skip
from dewline.changes import Change, in_passes
from dewline.db import Database
from dewline.errors import BadInput
from dewline.fields import Field, crop_versions, records, risk, seasons
from dewline.fields.records import Record
from dewline.fields.risk import Row
from dewline.observations import hours
from dewline.stations import Station

log = logging.getLogger(__name__)

# Hours read in one pass, of however many stations. This bounds the job's memory.
PASS_HOURS = 20_000


class Resumption(NamedTuple):
    """Where one model of a field takes up its work."""

    name: str
    season: Season
    first: date
    previous: Verdict | None


@dataclass
class _Work:
    """One field's share of a run."""

    field: Field
    station: Station
    since: int
    failed_before: str | None
    crop: Crop | None = None
    recorded: Sequence[Record] = ()
    resumptions: Sequence[Resumption] = ()
    start: int = 0  # of the hours that it needs
    hours: int = 0  # about how many those are
    gone: Sequence[Row] = ()
    new: Sequence[Row] = ()
    error: str | None = None

    @property
    def stop(self) -> int:
        harvest = self.field.harvest
        return times.start_of(harvest + timedelta(days=1), self.field.zone) if harvest else times.LATEST

    @property
    def whole(self) -> bool:
        return self.since == times.EARLIEST or bool(self.failed_before or self.error)


def update_disease(db: Database, crops: Crops, run: Run) -> None:
    """Run the disease models over the days that changed."""
    _update(db, crops, run, "disease", stores.disease)


def update_pests(db: Database, crops: Crops, run: Run) -> None:
    """Run the insect and growth models over the days that changed, and judge scouting counts."""
    _update(db, crops, run, "pests", stores.pests)


def touched(connection: sqlite3.Connection, changed: Iterable[Change]) -> list[tuple[Field, int]]:
    """The fields that the changes bear on, each with the time of its earliest."""
    starts: dict[str, dict[str | None, int]] = defaultdict(dict)
    for station, start, _, key in changed:
        starts[station][key] = min(start, starts[station].get(key, start))
    return [
        (each, min(by_field[key] for key in (None, each.id) if key in by_field))
        for station, by_field in starts.items()
        for each in fields.every(connection, station)
        if None in by_field or each.id in by_field
    ]


def resume(
    connection: sqlite3.Connection,
    field: Field,
    crop: Crop,
    names: Iterable[str],
    recorded: Sequence[Record],
    span: tuple[int, int],
    since: int,
) -> list[Resumption]:
    """Each model starts after its last complete day that hours changed from `since` on cannot have touched."""
    found = []
    for name in names:
        model, season = crop.models[name], records.season(field, crop, name, recorded)
        # When the newest hours have been taken back, the day that now ends the record is in progress again.
        spoilt = days.date_of(min(since, span[1]) - seasons.REACH, field.zone, model.wetness)
        previous = risk.last_verdict(connection, field.id, name, complete=True, before=spoilt)
        if previous:
            first = date.fromisoformat(previous.date) + timedelta(days=1)
        else:
            first = season.first_day(model, field.planted or field.today(span[0]), span[0], field.zone)
        found.append(Resumption(name, season, first, previous))
    return found


def start_of(field: Field, crop: Crop, resumptions: Iterable[Resumption]) -> int:
    """The first hour that the models need."""
    return min(days.start_of(each.first, field.zone, crop.models[each.name].wetness) for each in resumptions)


def _update(db: Database, crops: Crops, run: Run, job: str, outlet: Asset) -> None:
    # Days worked out from an edited file must not stay on top of days from the old one, however brief the edit.
    edited = crop_versions.edited(db, crops)
    works = _plan(db, crops, job, changes.from_events(run.triggering_asset_events))
    for batch in in_passes(works, lambda work: work.hours, PASS_HOURS):
        _compute(db, job, batch)
    changed = [work for work in works if work.new or work.gone or work.error != work.failed_before]
    # A record can alter the advice and no day's risk, as a new growth stage does.
    passed_on = changes.from_events({stores.records: run.triggering_asset_events.get(stores.records, ())})
    if not changed and not passed_on and not edited:
        raise Skip("no day changed")

    def write(connection: sqlite3.Connection) -> None:
        crop_versions.announce(connection, edited)
        for work in changed:
            if fields.find(connection, work.field.id):
                risk.replace(connection, work.field.id, work.gone, work.new)
                if work.error != work.failed_before:
                    risk.set_failure(connection, work.field.id, job, work.error)

    run.on_commit(write)
    redone = [Change(work.field.station, work.since, field=work.field.id) for work in changed]
    run.outlet_events[outlet].extra = changes.to_extra([*redone, *passed_on])


def _plan(db: Database, crops: Crops, job: str, changed: Sequence[Change]) -> list[_Work]:
    crop_of = cache(crops.get)
    works = []
    with db.read() as connection:
        for each, since in touched(connection, changed):
            work = _Work(
                each, stations.get(connection, each.station), since, risk.failures(connection, each.id).get(job)
            )
            works.append(work)
            try:
                _prepare(connection, work, crop_of(each.crop), job)
            except Exception as error:
                _fail(work, job, error)
    return works


def _prepare(connection: sqlite3.Connection, work: _Work, crop: Crop, job: str) -> None:
    work.crop, work.recorded = crop, records.every(connection, work.field.id)
    names = [name for name, model in crop.models.items() if risk.job_of(model) == job]
    if names and (span := hours.span(connection, work.station)):
        since = times.EARLIEST if work.whole else work.since
        work.resumptions = resume(connection, work.field, crop, names, work.recorded, span, since)
        work.start = start_of(work.field, crop, work.resumptions)
        work.hours = max(min(work.stop, span[1]) - work.start, 0) // times.HOUR


def _compute(db: Database, job: str, batch: Sequence[_Work]) -> None:
    try:
        with db.read() as connection:
            wanted = [(work.station, work.start, work.stop) for work in batch if work.resumptions and not work.error]
            weather = seasons.weather(connection, wanted)
    except sqlite3.Error:
        raise
    except Exception as error:
        # Find the station at fault, so that it holds up no other.
        if len(batch) == 1:
            _fail(batch[0], job, error)
        for work in batch:
            _compute(db, job, [work])
        return
    for work in batch:
        try:
            work.new = [] if work.error else list(_rows(work, job, weather.get(work.station.id)))
        except Exception as error:
            _fail(work, job, error)
    with db.read() as connection:
        for work in batch:
            _keep_differences(connection, work, job)


def _rows(work: _Work, job: str, weather: Weather | None) -> Iterator[Row]:
    assert work.crop
    for name, season, first, previous in work.resumptions if weather else ():
        assert weather
        model, counts = work.crop.models[name], records.counts(work.field, work.crop, name, work.recorded)
        for verdict in verdicts.run(model, weather.days(first, work.field.harvest, model.wetness), season, previous):
            made = counts[: bisect_right(counts, verdict.date, key=lambda count: count.date)]
            yield risk.row_of(name, job, verdict, made[-1].reason if made and made[-1].level == "high" else None)
    for name in _counts_alone(work.crop, job):
        for day, value, level, reason in records.counts(work.field, work.crop, name, work.recorded):
            yield risk.row_of(name, job, Verdict(day, value, value, level, reason))


def _counts_alone(crop: Crop, job: str) -> list[str]:
    return [name for name in crop.counts if name not in crop.models and job == "pests"]


def _keep_differences(connection: sqlite3.Connection, work: _Work, job: str) -> None:
    key = work.field.id
    if work.whole or not work.resumptions or work.crop is None:
        stored = risk.rows_of_job(connection, key, job)
    else:
        after = {each.name: each.previous.date if each.previous else "" for each in work.resumptions}
        after |= dict.fromkeys(_counts_alone(work.crop, job), "")
        stored = [row for name, day in after.items() for row in risk.rows_after(connection, key, name, day)]
    kept, unchanged = {row[:2] for row in work.new}, set(stored)
    work.gone = [row for row in stored if row[:2] not in kept]
    work.new = [row for row in work.new if row not in unchanged]


def _fail(work: _Work, job: str, error: Exception) -> None:
    """The field's days are removed, which makes it unknown. The next change tries all of them again."""
    if isinstance(error, sqlite3.Error):
        raise error  # not this field's fault, so the run must be tried again
    work.error = str(error) if isinstance(error, BadInput) else repr(error)
    if work.error != work.failed_before:
        log.error("Cannot work out the %s risk of field %s: %s", job, work.field.id, work.error)
