"""The days ahead: each field's models, run on from the measured hours over the forecast.

The `ahead` job stores them each hour, and `of_field` gives them to the command line, the API and alerts.
"""

import logging
import sqlite3
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

import pandas as pd

from dewline import ahead, changes, fields, stations, stores, times
from dewline.agronomy import days, gaps, verdicts, wetness
from dewline.agronomy.advice import about
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.models import RANK, Level
from dewline.agronomy.verdicts import Verdict
from dewline.ahead import forecasts
from dewline.ahead.forecasts import Point
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.fields import Field, records, seasons
from dewline.fields.risk_jobs import resume, start_of
from dewline.locales import Message, message
from dewline.observations import hours
from dewline.times import HOUR

log = logging.getLogger(__name__)

DAYS_AHEAD = 5
# Readings older than this leave nothing to run on from.
LONGEST_SILENCE = 7 * times.DAY


State = Literal["ready", "off", "waiting", "stale"]


class ModelAhead(NamedTuple):
    id: str
    title: Message
    value: float | None
    total: float | None
    level: Level


class DayAhead(NamedTuple):
    date: str
    level: Level
    reason: Message
    models: Sequence[ModelAhead]
    rain: float | None = None  # mm in the calendar day; for today, what is still to come

    @property
    def hedged_reason(self) -> Message:
        return message("ahead.forecast.reason", reason=self.reason)


class Forecast(NamedTuple):
    state: State
    fetched: int | None = None
    problem: Message | None = None
    days: Sequence[DayAhead] = ()

    @property
    def summary(self) -> Message:
        return message(f"ahead.forecast.{self.state}")


def of_field(connection: sqlite3.Connection, field: Field, crops: Crops, now: int) -> Forecast:
    """The days from today on. A forecast that is stale, or for another place, gives none."""
    place = forecasts.place_of(stations.get(connection, field.station))
    if place is None:
        return Forecast("off")
    problem = forecasts.fetches(connection).get(place, forecasts.Fetch()).problem
    query = "SELECT fetched, days FROM ahead WHERE field = ? AND place = ?"
    for fetched, stored in connection.execute(query, (field.id, place)).fetchall():
        if not forecasts.is_fresh(fetched, now):
            return Forecast("stale", fetched, problem)
        if found := ahead.load(list[DayAhead], stored) or _days(connection, field, crops, place, now):
            return Forecast("ready", fetched, problem, [day for day in found if day.date >= str(field.today(now))])
    return Forecast("waiting", problem=problem)


def update(db: Database, crops: Crops, run: Run) -> None:
    """Run each field's models on over the forecast."""
    with db.read() as connection:
        places, fetches = forecasts.places(connection), forecasts.fetches(connection)
        stored = {field: row for field, *row in connection.execute("SELECT field, place, fetched, days FROM ahead")}
        every_field = fields.every(connection)
    changed = {}
    for field in every_field:
        place, row = places.get(field.station, ""), None
        if fetched := fetches.get(place, forecasts.Fetch()).fetched:
            if not forecasts.is_fresh(fetched, run.time):
                continue  # its row stays, so that it shows as stale
            with db.read() as connection:
                found = _days(connection, field, crops, place, run.time)
            row = [place, fetched, ahead.dump(found)] if found else None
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


def run_on(
    connection: sqlite3.Connection, field: Field, crop: Crop, supposed: pd.DataFrame
) -> dict[str, list[Verdict]]:
    """Each model's verdicts from the day of the first hour after the measured ones, by the weather alone.

    `supposed` has a row for each hour: `time` (milliseconds, the start of one of the station's hours), `temperature`
    and `humidity`, and perhaps `rain`. Measured values win over supposed ones. A day that the hours leave unfinished is
    provisional, and hours that neither covers are missing as usual. A station with no hours gives nothing.
    """
    station = stations.get(connection, field.station)
    span = hours.span(connection, station)
    if span is None:
        return {}
    recorded = records.every(connection, field.id)
    resumptions = resume(connection, field, crop, crop.models, recorded, span, span[1])
    measured = hours.frame(connection, [Change(station.id, start_of(field, crop, resumptions) - seasons.REACH)])
    both = _joined(station, measured, supposed.loc[supposed["time"] >= span[1]])
    site = gaps.Site(station.zone, station.wet_rh)
    weather = gaps.weather_by_station(both.assign(station=station.id), {station.id: site})[station.id]
    found = {}
    for name, season, first, previous in resumptions:
        model = crop.models[name]
        since = days.date_of(span[1] + times.HOUR, field.zone, model.wetness).isoformat()
        run = verdicts.run(model, weather.days(first, field.harvest, model.wetness), season, previous)
        found[name] = [verdict for verdict in run if verdict.date >= since]
    return found


def _joined(station: stations.Station, measured: pd.DataFrame, supposed: pd.DataFrame) -> pd.DataFrame:
    """An hour whose wetness has not been measured takes the supposed one's, with the threshold that goes with it.

    A supposed humidity has none of the sensor's bias, so the learnt threshold does not apply to it.
    """
    measured, supposed = measured.set_index("time"), supposed.set_index("time")
    supposed = supposed.reindex(columns=["temperature", "humidity", "rain"])
    is_rainy = (supposed["rain"] >= wetness.LEAST_RAIN) & (not station.wet_rh_by_hand)
    supposed_wetness = pd.DataFrame({"humidity_median": supposed["humidity"], "wet_rh": station.wet_rh})
    supposed_wetness = supposed_wetness.join(pd.DataFrame({"wet": 1, "wet_from": "rain"}, supposed.index[is_rainy]))

    is_measured = measured["humidity_median"].notna() | measured["wet_from"].isin(["sensor", "rain"])
    kept = measured.loc[is_measured | ~measured.index.isin(supposed.index), ["humidity_median", *gaps.WETNESS]]
    either = pd.concat([kept, supposed_wetness.drop(kept.index, errors="ignore")])
    others = measured[["temperature", *gaps.EXTREMES, "rain"]].combine_first(supposed[["temperature", "rain"]])
    return others.join(either).reset_index()


def day_ahead(crop: Crop, date: str, verdicts: Mapping[str, Sequence[Verdict]]) -> DayAhead | None:
    """The worst model gives the day its level and its reason. None unless every model has a verdict on the day."""
    found = [(name, verdict) for name, each in verdicts.items() for verdict in each if verdict.date == date]
    if len(found) < len(crop.models):
        return None
    found.sort(key=lambda pair: -RANK[pair[1].level])
    models = [ModelAhead(name, about(crop, name).title, each.value, each.total, each.level) for name, each in found]
    return DayAhead(
        date, models[0].level, message("risk.named", name=models[0].title, reason=found[0][1].reason), models
    )


def _days(connection: sqlite3.Connection, field: Field, crops: Crops, place: str, now: int) -> list[DayAhead]:
    """A field whose models fail has no days, and holds up no other."""
    span, today = hours.span(connection, stations.get(connection, field.station)), field.today(now)
    if span is None or abs(now - span[1]) > LONGEST_SILENCE or (field.harvest and field.harvest < today):
        return []
    if (crop := crops.find(field.crop)) is None:
        return []
    try:
        forecast = as_hours(forecasts.points(connection, place), field.zone)
        found = run_on(connection, field, crop, forecast)
    except sqlite3.Error:
        raise
    except Exception:
        log.exception("Cannot run the forecast for field %s", field.id)
        return []
    # A day that the forecast does not cover to its end is left out.
    whole = {name: [verdict for verdict in each if not verdict.provisional] for name, each in found.items()}
    return [
        day._replace(rain=_rain(forecast, each, field.zone, now))
        for each in (today + timedelta(days=count) for count in range(DAYS_AHEAD + 1))
        if (day := day_ahead(crop, str(each), whole))
    ]


def _rain(forecast: pd.DataFrame, day: date, zone: str, now: int) -> float | None:
    """Over the day's hours that have not ended. None if the forecast lacks any of them."""
    start, stop = (days.start_of(each, zone, wetness=False) for each in (day, day + timedelta(days=1)))
    wanted = range(times.hour_of(max(start, now), zone), times.hour_of(stop, zone), HOUR)
    rain = forecast.set_index("time")["rain"].reindex(wanted)
    return None if rain.isna().any() else round(float(rain.sum()), 1)


def as_hours(points: Sequence[Point], zone: str) -> pd.DataFrame:
    """Each of the station's hours takes the forecast at its middle.

    Temperature and humidity are given for instants, and rain as the sum of the hour before each.
    """
    instants = pd.DataFrame(points, columns=list(Point._fields)).set_index("time").astype(float)
    instants = instants[~instants.index.duplicated()]
    middle = (times.hour_phase(zone) + HOUR // 2) % HOUR
    following = instants.reindex(instants.index + HOUR).set_axis(instants.index)
    values = instants + (following - instants) * (middle / HOUR) if middle else instants
    values = values.assign(rain=following["rain"])
    return values.set_axis(instants.index + (middle - HOUR // 2)).dropna(how="all").reset_index()
