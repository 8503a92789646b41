"""The `outlook` job, and what tonight would do to a field."""

import json
import logging
import sqlite3
from datetime import date
from typing import Literal, NamedTuple

import pandas as pd

from dewline import changes, stations, stores, times
from dewline.agronomy import days, outlook
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.levels import word
from dewline.agronomy.outlook import Inputs, Night, Outlook, Record, Supposed, Trial
from dewline.ahead import days_ahead
from dewline.ahead.forecasts import DayAhead
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.errors import BadInput
from dewline.fields import Field, advice, seasons
from dewline.locales import Message, message
from dewline.observations import hours
from dewline.stations import Station

log = logging.getLogger(__name__)

State = Literal["ready", "later", "learning", "no_skill", "no_readings"]


class Tonight(NamedTuple):
    """A station's outlook at this moment. One whose night is over has only its record left."""

    state: State
    outlook: Outlook | None

    @property
    def offered(self) -> Outlook | None:
        return self.outlook if self.state == "ready" else None


class Effect(NamedTuple):
    """Where a field would stand at noon."""

    wet: DayAhead
    dry: DayAhead

    @property
    def summary(self) -> Message:
        key = "no_effect" if self.wet.level == self.dry.level else "effect"
        return message(f"ahead.outlook.{key}", wet=word(self.wet.level), dry=word(self.dry.level))


def update(db: Database, run: Run) -> None:
    """At each station's 18:00, work out the chance of a wet night."""
    with db.read() as connection:
        made = bases(connection)
        due = {
            station: basis
            for station in stations.every(connection)
            if (basis := _basis(connection, station, run.time)) and basis != made.get(station.id)
        }
    new = {}
    for station in due:
        try:
            with db.read() as connection:
                new[station] = make(connection, station, run.time)
        except (ArithmeticError, LookupError, ValueError):
            log.exception("Cannot work out the outlook of station %s", station.id)
    if not new:
        raise Skip("no station has a new evening")

    def write(connection: sqlite3.Connection) -> None:
        for station, each in new.items():
            if each:
                put(connection, station.id, due[station], each)

    run.on_commit(write)
    run.outlet_events[stores.outlook].extra = changes.to_extra(Change(station.id) for station in new)


def make(connection: sqlite3.Connection, station: Station, now: int) -> Outlook | None:
    """The outlook of the last evening that the station's hours reach. None without any."""
    if (span := hours.span(connection, station)) is None:
        return None
    day, evening = _last_evening(station, span, now)
    return outlook.make(history(connection, station, evening - outlook.MEMORY * times.DAY, evening), day)


def history(
    connection: sqlite3.Connection, station: Station, start: int = times.EARLIEST, stop: int = times.LATEST
) -> list[Night]:
    weather = seasons.weather(connection, [(station, start, stop)]).get(station.id)
    return outlook.nights(weather, station.wet_rh) if weather else []


def tonight(made: Outlook | None, zone: str, now: int) -> Tonight:
    if made is None:
        return Tonight("learning", None)
    night = days.date_of(now, zone, wetness=True)
    if made.state in ("learning", "no_skill") or date.fromisoformat(made.date) == night:
        return Tonight(made.state, made)
    # The job runs on the half hour, and needs the hour up to 18:00.
    return Tonight("later" if now < outlook.evening_of(night, zone) + times.HOUR else "no_readings", made)


def effect(connection: sqlite3.Connection, field: Field, crops: Crops, made: Outlook | None, now: int) -> Effect | None:
    """Worked out when asked, so that it takes in the hours measured and the sprays recorded since 18:00."""
    try:
        return made and _effect(connection, field, crops.get(field.crop), made, now)
    except BadInput:
        return None  # a wrong crop file is already the field's reason


def _effect(connection: sqlite3.Connection, field: Field, crop: Crop, made: Outlook, now: int) -> Effect | None:
    risk = advice.get(connection, field.id, now)
    if risk.level is None:
        return None
    counted = [model for model in risk.models if model.counted and model.level == "high"]
    night = pd.DataFrame(made.supposed)
    wet_rh = stations.get(connection, field.station).wet_rh
    found = []
    for wet in (night["wet"], night["wet"] & False):
        supposed = night.assign(humidity=wet.map({True: 100.0, False: wet_rh - 20}))
        verdicts = days_ahead.on_date(days_ahead.run_on(connection, field, crop, supposed), made.date)
        if len(verdicts) < len(crop.models):
            return None
        day = days_ahead.day_ahead(crop, made.date, verdicts)
        # A count at its threshold stands whatever the weather.
        found.append(day._replace(level="high", reason=risk.reason) if counted and day.level != "high" else day)
    return Effect(*found)


def summary(state: Tonight) -> Message:
    made = state.outlook
    if made and made.probability is not None and state.offered:
        chances = {"percent": round(100 * made.probability), "usual": round(100 * (made.base_rate or 0))}
        return message("ahead.outlook.ready", hours=outlook.WET_HOURS, **chances)
    needed = outlook.LEARNING_NIGHTS + outlook.PROVING_NIGHTS
    return message(f"ahead.outlook.{state.state}", nights=min(made.learnt if made else 0, needed - 1), needed=needed)


def grounds(inputs: outlook.Inputs) -> Message:
    return message("ahead.outlook.grounds", **inputs._asdict() | {"last_week": round(100 * inputs.last_week)})


def verdict_on(record: outlook.Record) -> Message:
    if record.brier_skill is None:
        return message("ahead.record.unvaried" if record.nights else "ahead.record.none", nights=record.nights)
    key = "record.better" if record.brier_skill > 0 else "record.worse"
    return message(f"ahead.{key}", nights=record.nights, percent=round(100 * record.brier_skill))


def _last_evening(station: Station, span: tuple[int, int], now: int) -> tuple[date, int]:
    return outlook.evening_before(min(now, span[1] + times.HOUR), station.zone)


def _basis(connection: sqlite3.Connection, station: Station, now: int) -> str | None:
    """Changes with each evening, and when late readings, an import or a calibration alter what led up to it."""
    if (span := hours.span(connection, station)) is None:
        return None
    day, evening = _last_evening(station, span, now)
    lead_up = hours.between(connection, station, evening - 30 * times.HOUR, evening)
    digest = sum((hour.temperature or 0) + (hour.humidity_median or 0) for hour in lead_up)
    return f"{day} {station.zone} {station.wet_rh} {span[0]} {digest:.0f}"


def get(connection: sqlite3.Connection, station: str) -> Outlook | None:
    row = connection.execute("SELECT outlook FROM outlooks WHERE station = ?", (station,)).fetchone()
    if row is None:
        return None
    stored = Outlook._make(json.loads(row[0]))
    return stored._replace(
        record=Record._make(stored.record),
        recent=list(map(Trial._make, stored.recent)),
        inputs=stored.inputs and Inputs._make(stored.inputs),
        supposed=list(map(Supposed._make, stored.supposed)),
    )


def bases(connection: sqlite3.Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT station, basis FROM outlooks"))


def put(connection: sqlite3.Connection, station: str, basis: str, outlook: Outlook) -> None:
    """Does nothing if the station has been removed meanwhile."""
    connection.execute(
        "REPLACE INTO outlooks SELECT id, ?, ? FROM stations WHERE id = ?", (basis, json.dumps(outlook), station)
    )
