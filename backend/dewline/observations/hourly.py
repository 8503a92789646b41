"""The `hourly` job: the hours, and the sensor findings, that changed readings and records touch."""

import heapq
import logging
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from dewline import changes, stations, stores, times
from dewline.agronomy import findings
from dewline.agronomy.findings import Finding
from dewline.agronomy.hours import STUCK_HOURS, Hour, mark_stuck, summarise
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.locales import message
from dewline.observations import hours, misdated, readings, sources, wet_hours
from dewline.stations import Station

log = logging.getLogger(__name__)

# Readings summarised at once. This bounds the job's memory.
PASS_READINGS = 30_000


class _Result(NamedTuple):
    station: Station
    gone: list[int]
    new: list[Hour]
    findings: list[Finding] | None  # None when they stay as they are
    believed: misdated.Range | None  # likewise


def update(db: Database, run: Run) -> None:
    """Check the readings and summarise them by the hour."""
    by_station = defaultdict(list)
    for change in changes.from_events(run.triggering_asset_events):
        if change.field is None:
            by_station[change.station].append(change)
    edits = changes.from_events({stores.records: run.triggering_asset_events.get(stores.records, ())})
    edited = {change.station for change in edits if change.field is None}
    redone = (_redo(db, name, each, run.time, edited=name in edited) for name, each in by_station.items())
    results = list(filter(None, redone))
    changed = [
        Change(result.station.id, time, time + times.HOUR)
        for result in results
        for time in (*result.gone, *(hour.time for hour in result.new))
    ]
    if not changed and all(result.findings is None and result.believed is None for result in results):
        raise Skip(message("skip.no_hour"))

    def write(connection: sqlite3.Connection) -> None:
        for station, gone, new, found, believed in results:
            # An undo may have removed the station meanwhile, and even given its number to another.
            if (now := stations.find(connection, station.id)) and now.number == station.number:
                hours.replace(connection, station, gone, new)
                if found is not None:
                    hours.replace_findings(connection, station.id, found)
                if believed is not None:
                    misdated.store(connection, station, believed)

    run.on_commit(write)
    run.outlet_events[stores.hourly].extra = changes.to_extra(changed)


def _redo(db: Database, name: str, changed: Sequence[Change], now: int, *, edited: bool) -> _Result | None:
    """What must be written for one station: only the hours that differ from those stored."""
    with db.read() as connection:
        if not (station := stations.find(connection, name)):
            return None
        stored, believed = misdated.believed(connection, station), misdated.work_out(connection, station, now)
        changed = [*changed, *misdated.moved(station, stored, believed)]
        wide = (sources.widen(connection, station, change.start, change.stop) for change in changed)
        hour_of = partial(times.hour_of, zone=station.zone)
        ranges = changes.merge(Change(name, hour_of(start), hour_of(stop) + times.HOUR) for start, stop in wide)
    made: list[Hour] = []
    error = None
    try:
        for change in ranges:
            made += _summarise(db, station, change.start, change.stop, believed)
    except (ArithmeticError, LookupError, TypeError, ValueError) as cause:
        # The hours that are not worked out are removed, which makes their risk unknown. Other stations go on.
        log.error("Cannot work out the hours of station %s: %r", name, cause)
        error = repr(cause)

    with db.read() as connection:
        before, after = _with_stuck(connection, station, ranges, made)
        # A setting, or a new version of the rules, alters which hours are wet without altering what they measured.
        afresh = edited or ranges[-1].stop - ranges[0].start > 2 * times.DAY
        wet_hours.update(connection, station, before, after, afresh=afresh)
        gone = sorted(before.keys() - after.keys())
        new = [hour for time, hour in after.items() if before.get(time) != hour]
        is_growing = not (gone or error) and _only_grows(hours.span(connection, station), ranges, new, before)
        found = None if is_growing else _findings(connection, station, gone, new, error)
        return _Result(station, gone, new, found, None if believed == stored else believed)


def _summarise(db: Database, station: Station, start: int, stop: int, believed: misdated.Range) -> Iterator[Hour]:
    while start < stop:
        with db.read() as connection:
            ahead = readings.first_time(connection, station, start, PASS_READINGS, before=stop)
            end = stop if ahead is None else times.hour_of(ahead, station.zone) + times.HOUR
            found = sources.read(connection, station, start, end, believed)
        yield from (hour for hour in summarise(found) if start <= hour.time < end)
        start = end


def _with_stuck(
    connection: sqlite3.Connection, station: Station, ranges: Sequence[Change], made: Sequence[Hour]
) -> tuple[dict[int, Hour], dict[int, Hour]]:
    """The hours in and near the ranges, by time: as stored, and as made and checked for a stuck sensor."""
    longest = STUCK_HOURS * times.HOUR
    before: dict[int, Hour] = {}
    after: dict[int, Hour] = {}
    for _, start, stop, _ in changes.merge(ranges, within=4 * longest):
        stored, reach = hours.between(connection, station, start - times.HOUR, stop + times.HOUR), 0
        # A run of flat hours can reach beyond the range only through the hour next to it.
        if any(hour.flat for hour in stored if not start <= hour.time < stop):
            stored, reach = hours.between(connection, station, start - 2 * longest, stop + 2 * longest), longest
        kept = [hour for hour in stored if not any(each.start <= hour.time < each.stop for each in ranges)]
        marked = mark_stuck(sorted([*kept, *(hour for hour in made if start <= hour.time < stop)]))
        before |= {hour.time: hour for hour in stored if start - reach <= hour.time < stop + reach}
        after |= {hour.time: hour for hour in marked if start - reach <= hour.time < stop + reach}
    return before, after


def _only_grows(
    span: tuple[int, int] | None, ranges: Sequence[Change], new: Sequence[Hour], before: Mapping[int, Hour]
) -> bool:
    """Whether nothing changed but the hour in progress, in ways that no finding depends on."""
    if span is None or ranges[0].start <= span[0]:
        return False
    return all(hour.time == span[1] and findings.has_same_findings(before[hour.time], hour) for hour in new)


def _findings(
    connection: sqlite3.Connection, station: Station, gone: list[int], new: list[Hour], error: str | None
) -> list[Finding] | None:
    """The station's findings, or None if they are unchanged."""
    newest = max([hours.last_except(connection, station, gone), *(hour.time for hour in new)])
    start, replaced = newest - findings.LOOK_BACK, {*gone, *(hour.time for hour in new)}
    recent = sorted((hour for hour in new if hour.time >= start), reverse=True)
    soil = {time: value for time, value in hours.soil(connection, station, start, newest + 1) if time not in replaced}
    soil |= {hour.time: hour.soil for hour in recent if hour.soil is not None}
    channels = {*hours.channels(connection, station), *(name for hour in recent for name in hour.more)}
    with closing(hours.backwards(connection, station, start, newest + 1)) as stored:
        kept = (hour for hour in stored if hour.time not in replaced)
        found = findings.find(heapq.merge(kept, recent, reverse=True), soil, channels, station.zone)
    if error:
        found.append(Finding("failed", "warning", {"error": error}))
    return None if sorted(found) == sorted(hours.findings(connection, station.id)) else found
