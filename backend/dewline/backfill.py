"""Running one job over a range of the past, which it is given as changes of a station and a month each."""

import sqlite3
import time
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from dewline import changes, fields, stations, stores, times
from dewline.assets import Asset, Engine, Job, backfills, operations, rules
from dewline.changes import Change
from dewline.errors import BadInput, Failure
from dewline.observations import hours
from dewline.stations import Station

PIECE_DAYS = 30
POLL_SECONDS = 0.1

# Where a job runs on any of several assets, it gets the range once: from the first of these that it names.
_BY_STATION = (stores.hourly, stores.readings)
_BY_FIELD = (stores.advice, stores.disease, stores.pests, stores.water, stores.ahead)
_PREFERRED = (*_BY_STATION, *_BY_FIELD, stores.records, stores.conditions, stores.latest, stores.outlook)


def start(engine: Engine, name: str, first: str | None, last: str | None, station: str | None) -> None:
    """Queue a backfill, or take up an unfinished one of the same range. Dates are each station's own."""
    ranged, others = _assets_to_give(engine.job(name))
    with engine.store.read() as connection:
        chosen = [stations.get(connection, station)] if station else stations.every(connection)
        pieces = [
            {asset.uri: _extra(connection, asset, change) for asset in ranged} | {asset.uri: None for asset in others}
            for each in chosen
            for change in _split(connection, each, *times.parse_range(first, last, each.zone))
        ]
    if not pieces:
        raise BadInput("error.job.backfill_empty")
    with engine.store.write(durable=True) as connection:
        backfills.start(connection, name, {"from": first, "to": last, "station": station}, pieces)


def cancel(engine: Engine, name: str) -> int:
    """Drop what is left of a job's backfill, and say how many pieces that was."""
    engine.job(name)
    with engine.store.write(durable=True) as connection:
        return backfills.cancel(connection, name)


def follow(engine: Engine, name: str) -> Iterator[tuple[int, int]]:
    """Work on the backfill, beside any worker, until it ends. Gives the pieces done and in all as they change."""
    shown = None
    while True:
        state = engine.store.look()[0][name]
        if state.backfill is None:
            raise Failure("error.job.backfill_cancelled", job=name)
        if (progress := (state.pieces - state.pieces_left, state.pieces)) != shown:
            yield (shown := progress)
        if not state.pieces_left:
            return
        if state.paused:
            raise Failure("error.job.backfill_paused", job=name)
        if (unfinished := operations.backfill(engine, name)) and (error := unfinished.error):
            piece = unfinished.done + 1
            raise Failure("error.job.backfill_failed", job=name, piece=piece, pieces=state.pieces, problem=error)
        if not engine.runners[name].run_if_due(partial(rules.piece_due, at_once=True)):
            time.sleep(POLL_SECONDS)


def _assets_to_give(job: Job) -> tuple[list[Asset], list[Asset]]:
    """Just enough assets to meet the job's condition: those that carry the range, and those that repeat an event.

    The events of a user's own asset have a shape that only the user knows, so the newest is given again.
    """
    if job.schedule is None:
        raise BadInput("error.job.backfill_no_asset", job=job.name)
    needed = sorted(job.triggers, key=lambda each: _PREFERRED.index(each) if each in _PREFERRED else len(_PREFERRED))
    for asset in reversed(needed[1:]):
        if job.schedule.missing([each.uri for each in needed if each != asset]) is None:
            needed.remove(asset)
    ranged = [each for each in needed if each in _PREFERRED] or needed[:1]
    return ranged, [each for each in needed if each not in ranged]


def _split(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> Iterator[Change]:
    """The part of the range for which the station has hours. It is cut at midnights, so no day is in two pieces."""
    if not (span := hours.span(connection, station)):
        return
    first_day, last_day = (times.to_datetime(each, station.zone).date() for each in span)
    start = max(start, times.start_of(first_day, station.zone))
    stop = min(stop, times.start_of(last_day + timedelta(days=1), station.zone))
    while start < stop:
        day = times.to_datetime(start, station.zone).date()
        end = min(stop, times.start_of(day + timedelta(days=PIECE_DAYS), station.zone))
        yield Change(station.id, start, end)
        start = end


def _extra(connection: sqlite3.Connection, asset: Asset, change: Change) -> dict[str, Any]:
    if asset in _BY_FIELD:
        return changes.to_extra(change._replace(field=each.id) for each in fields.every(connection, change.station))
    return changes.to_extra([change])
