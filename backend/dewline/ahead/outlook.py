"""Tonight's outlook: the chance of a wet night at a station, and what that would do to a field.

The `outlook` job stores each evening's outlook. `tonight` gives it to the command line and the API, and works it out
itself if the job has not yet done so.
"""

import logging
import sqlite3
from datetime import date
from typing import Literal, NamedTuple

from dewline import ahead, changes, stations, stores, times
from dewline.agronomy import days, outlook
from dewline.agronomy.crops import Crops
from dewline.agronomy.models import Level, level_name
from dewline.agronomy.outlook import Inputs, Night, Outlook
from dewline.ahead import supposing
from dewline.ahead.day import day_ahead
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.fields import Field, advice, seasons
from dewline.locales import Message, message
from dewline.observations import hours
from dewline.pacing import paced
from dewline.stations import Station

log = logging.getLogger(__name__)

State = Literal["ready", "later", "learning", "no_skill", "no_readings"]


class Tonight(NamedTuple):
    state: State
    summary: Message
    outlook: Outlook | None = None  # the last one, which may be of a night that is over
    date: str | None = None  # this and the rest only when ready
    probability: float | None = None
    base_rate: float | None = None
    inputs: Inputs | None = None
    grounds: Message | None = None


class Effect(NamedTuple):
    """A field's level at noon, after a wet night and after a dry one."""

    if_wet: Level
    if_dry: Level
    summary: Message


def tonight(connection: sqlite3.Connection, station: Station, now: int) -> Tonight:
    evening = _last_evening(connection, station, now)
    last = evening and (_stored(connection, station, evening) or _make(connection, station, evening))
    state: State = last.state if last else "learning"
    night = days.date_of(now, station.zone, wetness=True)
    if last and state in ("ready", "no_readings") and last.date != str(night):
        # The readings up to 18:00 are given an hour to arrive.
        state = "later" if now < outlook.evening_of(night, station.zone) + times.HOUR else "no_readings"
    if not (last and state == "ready" and last.inputs):
        needed = outlook.LEARNING_NIGHTS + outlook.PROVING_NIGHTS
        learnt = min(last.learnt if last else 0, needed - 1)
        return Tonight(state, message(f"ahead.outlook.{state}", nights=learnt, needed=needed), last)
    percent, usual, last_week = (
        round(100 * (x or 0)) for x in (last.probability, last.base_rate, last.inputs.last_week)
    )
    summary = message("ahead.outlook.ready", hours=outlook.WET_HOURS, percent=percent, usual=usual)
    grounds = message("ahead.outlook.grounds", **last.inputs._asdict() | {"last_week": last_week})
    return Tonight(state, summary, last, last.date, last.probability, last.base_rate, last.inputs, grounds)


def effect(connection: sqlite3.Connection, field: Field, crops: Crops, tonight: Tonight, now: int) -> Effect | None:
    """Worked out when asked, so that it takes in the hours measured and the records made since 18:00."""
    if not (tonight.outlook and tonight.date) or advice.get(connection, field.id, now).level is None:
        return None
    if (crop := crops.find(field.crop)) is None:
        return None
    # Supposed hours are judged at `wet_rh`, whatever the station has learnt or measures.
    dry_humidity = stations.get(connection, field.station).wet_rh - 20
    levels: list[Level] = []
    for wet_humidity in (100.0, dry_humidity):
        night = [
            supposing.Supposed(hour.time, hour.temperature, wet_humidity if hour.wet else dry_humidity)
            for hour in tonight.outlook.supposed
        ]
        outcome = supposing.run_on(connection, field, crop, night)
        if (day := day_ahead(crop, tonight.date, outcome, whole=False)) is None:
            return None
        levels.append(day.level)
    wet, dry = levels
    key = "ahead.outlook.no_effect" if wet == dry else "ahead.outlook.effect"
    return Effect(wet, dry, message(key, wet=level_name(wet), dry=level_name(dry)))


def describe_score(score: outlook.TrackRecord) -> Message:
    if score.brier_skill is None:
        return message("ahead.record.unvaried" if score.nights else "ahead.record.none", nights=score.nights)
    key = "ahead.record.better" if score.brier_skill > 0 else "ahead.record.worse"
    return message(key, nights=score.nights, percent=round(100 * score.brier_skill))


def history(
    connection: sqlite3.Connection, station: Station, start: int = times.EARLIEST, stop: int = times.LATEST
) -> list[Night]:
    weather = seasons.weather(connection, [(station, start, stop)]).get(station.id)
    return outlook.nights(weather) if weather else []


def update(db: Database, run: Run) -> None:
    """At each station's 18:00, work out the chance of a wet night."""
    with db.read() as connection:
        every_station = stations.every(connection)
    rows = []
    for station in paced(every_station):
        try:
            with db.read() as connection:
                evening = _last_evening(connection, station, run.time)
                if evening and not _stored(connection, station, evening):
                    rows.append((evening.basis, ahead.dump(_make(connection, station, evening)), station.id))
        except (ArithmeticError, LookupError, ValueError):
            log.exception("Cannot work out the outlook of station %s", station.id)
    if not rows:
        raise Skip(message("skip.no_new_evening"))
    # The SELECT leaves out a station that was removed meanwhile.
    put = "REPLACE INTO outlooks SELECT id, ?, ? FROM stations WHERE id = ?"
    run.on_commit(lambda connection: connection.executemany(put, rows))
    run.outlet_events[stores.outlook].extra = changes.to_extra(Change(station) for *_, station in rows)


class _Evening(NamedTuple):
    day: date
    time: int
    basis: str  # changes with each evening, and whenever the hours that the outlook learns from do


def _last_evening(connection: sqlite3.Connection, station: Station, now: int) -> _Evening | None:
    """The last 18:00 that the station's hours reach."""
    if (span := hours.span(connection, station)) is None:
        return None
    day, time = outlook.evening_before(min(now, span[1] + times.HOUR), station.zone)
    # Weighting by time tells a wet hour that has moved from one that has not.
    query = """SELECT count(*), sum(wet * time), sum(wet_from = 'humidity'), sum(stuck OR doubtful),
        round(total(temperature) + total(humidity_median) + total(wet_rh))
        FROM hours WHERE station = ? AND time >= ? AND time < ?"""
    sums = connection.execute(query, (station.number, time - outlook.MEMORY * times.DAY, time)).fetchone()
    return _Evening(day, time, " ".join(map(str, (day, station.zone, station.wet_rh, *sums))))


def _stored(connection: sqlite3.Connection, station: Station, evening: _Evening) -> Outlook | None:
    query = "SELECT outlook FROM outlooks WHERE station = ? AND basis = ?"
    row = connection.execute(query, (station.id, evening.basis)).fetchone()
    return ahead.load(Outlook, row[0]) if row else None


def _make(connection: sqlite3.Connection, station: Station, evening: _Evening) -> Outlook:
    nights = history(connection, station, evening.time - outlook.MEMORY * times.DAY, evening.time)
    return outlook.make(nights, evening.day)
