"""The `hourly` job: the hours, and the sensor findings, that changed readings and records touch."""

import logging
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from dewline import changes, stations, stores, times
from dewline.agronomy import findings, quality
from dewline.agronomy.calibration import Columns
from dewline.agronomy.findings import Finding
from dewline.agronomy.hours import STUCK_HOURS, Hour, mark_stuck, summarise
from dewline.assets import Run, Skip
from dewline.changes import Change, in_passes
from dewline.db import Database
from dewline.locales import message
from dewline.observations import hours, readings, streams
from dewline.observations.streams import Stream
from dewline.stations import Station

log = logging.getLogger(__name__)

# Readings summarised in one pass, of however many stations. This bounds the job's memory.
PASS_READINGS = 30_000


@dataclass
class _StationUpdate:
    """What one run of the job redoes for one station."""

    station: Station
    streams: list[Stream]
    ranges: list[Change] = field(default_factory=list)
    hours: list[Hour] = field(default_factory=list)
    error: str | None = None

    @property
    def margin(self) -> int:
        return int(quality.reach(max((stream.interval for stream in self.streams), default=0)))

    def hour_of(self, time: int) -> int:
        return time - (time - times.hour_phase(self.station.zone)) % times.HOUR


class _Piece(NamedTuple):
    """The readings of some whole hours, with a margin on each side for the checks."""

    work: _StationUpdate
    start: int
    stop: int
    readings: Columns


class _Result(NamedTuple):
    station: Station
    gone: list[int]
    new: list[Hour]
    findings: list[Finding] | None  # None when they stay as they are


def update(db: Database, run: Run) -> None:
    """Check the readings and summarise them by the hour."""
    works = _plan(db, changes.from_events(run.triggering_asset_events))
    every_piece = (piece for work in works for piece in _pieces(db, work))
    for pieces in in_passes(every_piece, lambda piece: len(piece.readings["time"]), PASS_READINGS):
        _summarise(pieces)
    results = [_compare(db, work) for work in works]
    changed = [
        Change(result.station.id, time, time + times.HOUR)
        for result in results
        for time in (*result.gone, *(hour.time for hour in result.new))
    ]
    if not changed and all(result.findings is None for result in results):
        raise Skip(message("skip.no_hour"))

    def write(connection: sqlite3.Connection) -> None:
        for station, gone, new, found in results:
            # An undo may have removed the station meanwhile, and even given its number to another.
            if (now := stations.find(connection, station.id)) and now.number == station.number:
                hours.replace(connection, station, gone, new)
                if found is not None:
                    hours.replace_findings(connection, station.id, found)

    run.on_commit(write)
    run.outlet_events[stores.hourly].extra = changes.to_extra(changed)


def _plan(db: Database, changed: Iterable[Change]) -> list[_StationUpdate]:
    """Each station's changes, widened to the whole hours that the checks tie them to."""
    by_station = defaultdict(list)
    for change in changed:
        if change.field is None:
            by_station[change.station].append(change)
    works = []
    with db.read() as connection:
        for name, ranges in by_station.items():
            if station := stations.find(connection, name):
                work = _StationUpdate(station, streams.every(connection, name))
                work.ranges = changes.merge(
                    Change(name, work.hour_of(start - work.margin), work.hour_of(stop + work.margin) + times.HOUR)
                    for _, start, stop, _ in ranges
                )
                works.append(work)
    return works


def _pieces(db: Database, work: _StationUpdate) -> Iterator[_Piece]:
    try:
        for _, start, stop, _ in work.ranges:
            while start < stop:
                with db.read() as connection:
                    ahead = readings.first_time(connection, work.station, start, PASS_READINGS, before=stop)
                    end = stop if ahead is None else work.hour_of(ahead) + times.HOUR
                    found = readings.columns(connection, work.station, start - work.margin, end + work.margin)
                    # Read with the readings, since a new stream may have begun after the plan was made.
                    known = streams.every(connection, work.station.id)
                yield _Piece(work, start, end, _annotate(found, work.station, known))
                start = end
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        _fail(work, error)


def _annotate(found: Columns, station: Station, known: Sequence[Stream]) -> Columns:
    owner = np.searchsorted([stream.id for stream in known], found["stream"])
    # A reading whose stream was undone is about to go, and any interval will do until then.
    found["interval"] = np.array([*(stream.interval for stream in known), times.HOUR], float)[owner]
    found["hour"] = found["time"] - (found["time"] - times.hour_phase(station.zone)) % times.HOUR
    found["wet_rh"] = np.full(len(owner), station.wet_rh, float)
    keep = ~_misplaced(found, [stream for stream in known if stream.live])
    return found if keep.all() else {name: column[keep] for name, column in found.items()}


def _misplaced(found: Columns, live: Sequence[Stream]) -> quality.Mask:
    """Readings stamped by an unsynchronised clock into an hour that another boot of the Pi was measuring.

    One of the two clocks was wrong. Mixing their readings would invent weather, so the less trusted ones are left out.
    """
    misplaced = np.zeros(len(found["time"]), bool)
    present = set(np.unique(found["stream"]))
    trusted_first = sorted((each for each in live if each.id in present), key=lambda each: not each.clock_synced)
    for rank, stream in enumerate(trusted_first):
        others = [each.id for each in trusted_first[:rank] if each.boot_id != stream.boot_id]
        if stream.clock_synced or not others:
            continue
        own, theirs = found["stream"] == stream.id, np.isin(found["stream"], others)
        for hour in np.intersect1d(found["hour"][own], found["hour"][theirs]):
            inside = found["hour"] == hour
            misplaced |= own & inside & (found["time"] <= found["time"][theirs & inside].max())
    return misplaced


def _summarise(pieces: Sequence[_Piece]) -> None:
    together = {name: np.concatenate([piece.readings[name] for piece in pieces]) for name in pieces[0].readings}
    together["series"] = np.repeat(np.arange(len(pieces), dtype=float), [len(each.readings["time"]) for each in pieces])
    try:
        summaries = summarise(together)
    except Exception as error:
        # Find the station at fault, so that it holds up no other.
        if len(pieces) == 1:
            _fail(pieces[0].work, error)
        else:
            for piece in pieces:
                _summarise([piece])
        return
    for series, hour in summaries:
        work, start, stop, _ = pieces[series]
        if start <= hour.time < stop:
            work.hours.append(hour)


def _fail(work: _StationUpdate, error: Exception) -> None:
    """The hours that could not be worked out are removed, which makes their risk unknown."""
    log.error("Cannot work out the hours of station %s: %r", work.station.id, error)
    work.error = repr(error)


def _compare(db: Database, work: _StationUpdate) -> _Result:
    """What must be written: only the hours that differ from those stored."""
    station, reach = work.station, STUCK_HOURS * times.HOUR
    before: dict[int, Hour] = {}
    after: dict[int, Hour] = {}
    with db.read() as connection:
        for _, start, stop, _ in changes.merge(work.ranges, within=4 * reach):
            stored = hours.between(connection, station, start - 2 * reach, stop + 2 * reach)
            kept = [hour for hour in stored if not any(each.start <= hour.time < each.stop for each in work.ranges)]
            marked = mark_stuck(sorted([*kept, *(hour for hour in work.hours if start <= hour.time < stop)]))
            before |= {hour.time: hour for hour in stored if start - reach <= hour.time < stop + reach}
            after |= {hour.time: hour for hour in marked if start - reach <= hour.time < stop + reach}
        gone = sorted(before.keys() - after.keys())
        new = [hour for time, hour in after.items() if before.get(time) != hour]
        return _Result(station, gone, new, _findings(connection, work, gone, new, before))


def _findings(
    connection: sqlite3.Connection, work: _StationUpdate, gone: list[int], new: list[Hour], before: Mapping[int, Hour]
) -> list[Finding] | None:
    """The station's findings, or None if they are unchanged, as they are while only the hour in progress grows."""
    station = work.station
    span = hours.span(connection, station)
    filling = (
        span
        and work.ranges[0].start > span[0]
        and all(hour.time == span[1] and findings.has_same_findings(before[hour.time], hour) for hour in new)
    )
    if filling and not (gone or work.error):
        return None
    newest = max([hours.last_except(connection, station, gone), *(hour.time for hour in new)])
    start = newest - findings.LOOK_BACK
    recent = {hour.time: hour for hour in (*hours.between(connection, station, start, newest + 1), *new)}
    found = findings.find([recent[time] for time in sorted(recent.keys() - gone) if time >= start], station.zone)
    if work.error:
        found.append(Finding("failed", "warning", {"error": work.error}))
    return None if sorted(found) == sorted(hours.findings(connection, station.id)) else found
