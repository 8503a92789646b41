"""The days ahead: each field's models and decisions, run on from the measured hours over the forecast.

The `ahead` job stores them each hour, and `of_field` gives them to the command line, the API and alerts.
"""

import logging
import sqlite3
from collections.abc import Sequence
from datetime import date, timedelta
from hashlib import sha256
from typing import Literal, NamedTuple

from dewline import ahead, changes, fields, stations, stores, times
from dewline.agronomy import days
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.models import Period
from dewline.ahead import dry_hours, forecasts, supposing
from dewline.ahead.day import DayAhead as DayAhead
from dewline.ahead.day import day_ahead
from dewline.ahead.dry_hours import DryHours
from dewline.ahead.forecasts import Point
from dewline.ahead.supposing import Supposed
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.fields import Field, decisions, records, seasons
from dewline.locales import Message, message
from dewline.pacing import paced
from dewline.times import HOUR

log = logging.getLogger(__name__)

DAYS_AHEAD = 5
# Readings older than this leave nothing to run on from.
LONGEST_SILENCE = 7 * times.DAY


State = Literal["ready", "off", "waiting", "stale"]


class Days(NamedTuple):
    """What is stored for a field."""

    basis: str  # changes with whatever was entered about the field
    days: Sequence[DayAhead] = ()
    dry: Sequence[Period] = ()


class Forecast(NamedTuple):
    state: State
    fetched: int | None = None
    problem: Message | None = None
    days: Sequence[DayAhead] = ()
    dry_hours: DryHours | None = None

    @property
    def summary(self) -> Message:
        return message(f"ahead.forecast.{self.state}")


def of_field(connection: sqlite3.Connection, field: Field, crops: Crops, now: int) -> Forecast:
    """The days from today on. A forecast that is stale, or for another place, gives none.

    Days that were stored before a record or the field changed are worked out again, so a new spray counts at once.
    """
    place = forecasts.place_of(stations.get(connection, field.station))
    if place is None:
        return Forecast("off")
    problem = forecasts.fetches(connection).get(place, forecasts.Fetch()).problem
    query = "SELECT fetched, days FROM ahead WHERE field = ? AND place = ?"
    for fetched, stored in connection.execute(query, (field.id, place)).fetchall():
        if not forecasts.is_fresh(fetched, now):
            return Forecast("stale", fetched, problem)
        found = _days(connection, field, crops, place, now, ahead.load(Days, stored))
        if found and found.days:
            coming = [day for day in found.days if day.date >= str(field.today(now))]
            dry = dry_hours.before_infection(coming, found.dry, now, field.zone)
            return Forecast("ready", fetched, problem, coming, dry)
    return Forecast("waiting", problem=problem)


def update(db: Database, crops: Crops, run: Run) -> None:
    """Run each field's models on over the forecast."""
    with db.read() as connection:
        places, fetches = forecasts.places(connection), forecasts.fetches(connection)
        stored = {field: row for field, *row in connection.execute("SELECT field, place, fetched, days FROM ahead")}
        every_field = fields.every(connection)
    changed = {}
    for field in paced(every_field):
        place, row = places.get(field.station, ""), None
        if fetched := fetches.get(place, forecasts.Fetch()).fetched:
            if not forecasts.is_fresh(fetched, run.time):
                continue  # its row stays, so that it shows as stale
            with db.read() as connection:
                found = _days(connection, field, crops, place, run.time)
            row = [place, fetched, ahead.dump(found)] if found and found.days else None
        if row != stored.get(field.id):
            changed[field] = row
    if not changed:
        raise Skip(message("skip.days_ahead_unchanged" if places else "skip.no_coordinates"))

    def write(connection: sqlite3.Connection) -> None:
        for field, row in changed.items():
            connection.execute("DELETE FROM ahead WHERE field = ?", (field.id,))
            if row:
                connection.execute("INSERT INTO ahead SELECT id, ?, ?, ? FROM fields WHERE id = ?", (*row, field.id))

    run.on_commit(write)
    run.outlet_events[stores.ahead].extra = changes.to_extra(Change(each.station, field=each.id) for each in changed)


def _days(
    connection: sqlite3.Connection, field: Field, crops: Crops, place: str, now: int, stored: Days | None = None
) -> Days | None:
    """`stored` is returned if it still holds. A field whose models fail has no days, and holds up no other."""
    span, today = seasons.field_span(connection, field), field.today(now)
    if span is None or abs(now - span[1]) > LONGEST_SILENCE or (field.harvest and field.harvest < today):
        return None
    if (crop := crops.find(field.crop)) is None:
        return None
    basis = _basis(connection, field, crop, crops.fingerprint(field.crop), today)
    if stored and stored.basis == basis:
        return stored
    try:
        forecast = as_hours(forecasts.points(connection, place), field.zone)
        outcome = supposing.run_on(connection, field, crop, forecast)
    except sqlite3.Error:
        raise
    except Exception:
        log.exception("Cannot run the forecast for field %s", field.id)
        return None
    found = [
        day._replace(rain=_rain(forecast, each, field.zone, now))
        for each in (today + timedelta(days=count) for count in range(DAYS_AHEAD + 1))
        if (day := day_ahead(crop, str(each), outcome, whole=True))
    ]
    return Days(basis, found, dry_hours.spells(forecast, stations.get(connection, field.station).wet_rh))


def _basis(connection: sqlite3.Connection, field: Field, crop: Crop, crop_file: str, today: date) -> str:
    """Yesterday's decisions are part of it, since they take in a backdated record only once the jobs have run."""
    entered = (field, records.every(connection, field.id), crop_file)
    return sha256(repr((entered, decisions.last_before(connection, field.id, crop, today))).encode()).hexdigest()[:16]


def _rain(forecast: Sequence[Supposed], day: date, zone: str, now: int) -> float | None:
    """Over the day's hours that have not ended. None if the forecast lacks any of them."""
    start, stop = (days.start_of(each, zone, wetness=False) for each in (day, day + timedelta(days=1)))
    wanted = range(times.hour_of(max(start, now), zone), times.hour_of(stop, zone), HOUR)
    rain = [hour.rain for hour in forecast if hour.time in wanted and hour.rain is not None]
    return round(sum(rain, 0.0), 1) if len(rain) == len(wanted) else None


def as_hours(points: Sequence[Point], zone: str) -> list[Supposed]:
    """Each of the station's hours takes the forecast at its middle. Oldest first.

    Temperature and humidity are given for instants, and rain as the sum of the hour before each.
    """
    instants = {point.time: point for point in reversed(points)}
    middle = (times.hour_phase(zone) + HOUR // 2) % HOUR

    def at_middle(first: float | None, last: float | None) -> float | None:
        if not middle:
            return first
        return None if first is None or last is None else first + (last - first) * (middle / HOUR)

    hours = []
    for time, point in sorted(instants.items()):
        following = instants.get(time + HOUR) or Point(time + HOUR, None, None)
        air = at_middle(point.temperature, following.temperature), at_middle(point.humidity, following.humidity)
        if (*air, following.rain) != (None, None, None):
            hours.append(Supposed(time + middle - HOUR // 2, *air, following.rain))
    return hours
