"""Lineage in a grower's words: for each asset behind an event, the stations, fields and hours that changed."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dewline import changes, fields, stations, stores, times
from dewline.assets import Asset, Engine, Event, backfills, events, operations
from dewline.assets.operations import Lineage
from dewline.changes import Change
from dewline.errors import NotFound
from dewline.locales import Message, message
from dewline.observations import hours

MOST_PERIODS = 12


class Period(NamedTuple):
    """`start` and `stop` are whole hours of the station, or None if it has none in what the event names."""

    station: str
    field: str | None
    zone: str | None
    start: int | None
    stop: int | None
    text: Message


class Step(NamedTuple):
    """The events of one asset. `job`, `run` and `time` are those of the newest."""

    asset: str
    name: str
    job: str | None
    run: int | None
    time: int
    events: int
    periods: list[Period]
    more: int  # periods left out


def of_event(engine: Engine, event_id: int, limit: int = operations.MAX_PAGE) -> tuple[Lineage, list[Step]]:
    found = operations.lineage(engine, event_id, limit=limit)
    with engine.store.read() as connection:
        return found, _steps(connection, found, None)


def of_field(engine: Engine, field_id: str, asset: Asset = stores.advice) -> tuple[Lineage, list[Step]]:
    """From the last change to a field's advice, or to another asset of it, leaving out what is about other fields."""
    with engine.store.read() as connection:
        field = fields.get(connection, field_id)
        newest = _newest(connection, asset, "field", field.id) or _newest(connection, asset, "station", field.station)
    if newest is None:
        raise NotFound("error.asset.no_field_event", name=asset.name, field=field.name)

    def concerns_field(event: Event) -> bool:
        return bool(_changes([event], field)) or "changes" not in event.extra

    found = operations.lineage(engine, newest.id, follow=concerns_field)
    if all(event.asset != stores.readings for event in found.events):
        # A record made the last change. The verdict still rests on hours, so go on from the newest before it.
        with engine.store.read() as connection:
            hourly = _newest(connection, stores.hourly, "station", field.station, newest.id)
        if hourly:
            found = _joined(found, operations.lineage(engine, hourly.id, follow=concerns_field))
    with engine.store.read() as connection:
        return found, _steps(connection, found, field)


def periods(connection: sqlite3.Connection, found: Sequence[Event]) -> tuple[list[Period], int]:
    """The first few periods that these events name, and how many more there are."""
    return _periods(connection, _changes(found, None), max((event.time for event in found), default=0))


def _newest(
    connection: sqlite3.Connection, asset: Asset, key: str, name: str, before: int = operations.MAX_ID
) -> Event | None:
    where = "asset = ? AND id < ? AND instr(extra, ?) ORDER BY id DESC LIMIT 1"
    return next(iter(events.select(connection, where, (asset.uri, before, f'"{key}":{json.dumps(name)}'))), None)


def _joined(first: Lineage, second: Lineage) -> Lineage:
    new_events = [event for event in second.events if event not in first.events]
    new_runs = [run for run in second.runs if run not in first.runs]
    complete = first.complete and second.complete
    return Lineage(first.events + new_events, first.runs + new_runs, first.inputs | second.inputs, complete)


def _changes(found: Iterable[Event], field: fields.Field | None) -> list[Change]:
    named = changes.from_events({stores.records: found})
    if field is None:
        return named
    own = {stay.station for stay in field.stays()}
    return [change for change in named if change.station in own and change.field in (None, field.id)]


def _steps(connection: sqlite3.Connection, found: Lineage, field: fields.Field | None) -> list[Step]:
    by_asset = defaultdict(list)
    for event in [*found.events, *(each for run in found.runs for each in backfills.made_up(run.piece, run.started))]:
        by_asset[event.asset].append(event)
    steps = []
    for asset, own in sorted(by_asset.items(), key=lambda item: item[0] == stores.readings):
        source, time = own[0].source, own[0].time
        job, run = (source.job, source.run) if source else (None, None)
        shown, more = _periods(connection, _changes(own, field), time)
        steps.append(Step(asset.uri, asset.name, job, run, time, len(own), shown, more))
    return steps


def _periods(connection: sqlite3.Connection, named: Sequence[Change], time: int) -> tuple[list[Period], int]:
    shown = [_period(connection, change, time) for change in named[:MOST_PERIODS]]
    return shown, len(named) - len(shown)


def _period(connection: sqlite3.Connection, change: Change, time: int) -> Period:
    """An event may name all time, or all from some day on. That is cut to the hours that the station had by then."""
    station = stations.find(connection, change.station)
    place = message("lineage.station", station=change.station)
    if change.field:
        field = fields.find(connection, change.field)
        place = message("lineage.field", field=field.name if field else change.field, place=place)
    if station and (span := hours.span(connection, station)):
        last = min(span[1], change.stop - 1 if change.stop < times.LATEST else time)
        start, last = (times.hour_of(each, station.zone) for each in (max(change.start, span[0]), last))
        if start <= last:
            stop = last + times.HOUR
            ends = {"start": times.iso(start, station.zone), "stop": times.iso(stop, station.zone)}
            text = message("lineage.period", place=place, **ends)
            return Period(station.id, change.field, station.zone, start, stop, text)
    return Period(change.station, change.field, None, None, None, message("lineage.no_hours", place=place))
