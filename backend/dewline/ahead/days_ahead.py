"""The `ahead` job: each field's models, run on from the measured hours over the forecast."""

import logging
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from functools import cache

import pandas as pd

from dewline import changes, fields, stations, stores, times
from dewline.agronomy import days, gaps, verdicts
from dewline.agronomy.advice import about
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.levels import RANK
from dewline.agronomy.verdicts import Verdict
from dewline.ahead import forecasts
from dewline.ahead.forecasts import DayAhead, ModelAhead, Point
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.errors import BadInput
from dewline.fields import Field, records, seasons
from dewline.fields.risk_jobs import resume, start_of
from dewline.locales import message
from dewline.observations import hours
from dewline.times import HOUR

log = logging.getLogger(__name__)

DAYS_AHEAD = 5
# Readings older than this leave nothing to run on from.
LONGEST_SILENCE = 7 * times.DAY


def update(db: Database, crops: Crops, run: Run) -> None:
    """Run each field's models on over the forecast."""
    crop_of = cache(crops.get)
    with db.read() as connection:
        places, fetches = forecasts.places(connection), forecasts.fetches(connection)
        stored = forecasts.fields_run(connection)
        chosen = [each for each in fields.every(connection) if each.station in places or each.id in stored]
    new = {}
    for field in chosen:
        place = places.get(field.station, "")
        fetched = fetches[place].fetched if place in fetches else None
        with db.read() as connection:
            before = forecasts.run_of(connection, field.id)
            if fetched is None:
                after = None
            elif forecasts.is_fresh(fetched, run.time):
                days = _days_or_none(connection, field, crop_of, place, run.time)
                after = forecasts.Run(place, fetched, days) if days else None
            else:
                after = before
        if (form := forecasts.stored_form(after)) != forecasts.stored_form(before):
            new[field] = form
    if not new:
        raise Skip("no day ahead changed" if places else "no station has coordinates")

    def write(connection: sqlite3.Connection) -> None:
        for field, form in new.items():
            forecasts.put_run(connection, field.id, form)

    run.on_commit(write)
    run.outlet_events[stores.ahead].extra = changes.to_extra(Change(each.station, field=each.id) for each in new)


def day_ahead(crop: Crop, date: str, verdicts: Mapping[str, Verdict]) -> DayAhead:
    """The worst model gives the day its level and its reason."""
    models = [
        ModelAhead(name, about(crop, name).title, verdict.value, verdict.total, verdict.level)
        for name, verdict in sorted(verdicts.items(), key=lambda pair: -RANK[pair[1].level])
    ]
    reason = message("risk.named", name=models[0].title, reason=verdicts[models[0].id].reason)
    return DayAhead(date, models[0].level, reason, models)


def on_date(verdicts: Mapping[str, Sequence[Verdict]], date: str) -> dict[str, Verdict]:
    return {name: verdict for name, each in verdicts.items() for verdict in each if verdict.date == date}


def _days_or_none(
    connection: sqlite3.Connection, field: Field, crop_of: Callable[[str], Crop], place: str, now: int
) -> list[DayAhead]:
    """A field that fails holds up no other."""
    try:
        return _days(connection, field, crop_of(field.crop), place, now)
    except sqlite3.Error:
        raise
    except BadInput:
        pass  # a wrong crop file, which the field's own reason names
    except Exception:
        log.exception("Cannot run the forecast for field %s", field.id)
    return []


def _days(connection: sqlite3.Connection, field: Field, crop: Crop, place: str, now: int) -> list[DayAhead]:
    span, today = hours.span(connection, stations.get(connection, field.station)), field.today(now)
    if span is None or abs(now - span[1]) > LONGEST_SILENCE or (field.harvest and field.harvest < today):
        return []
    verdicts = run_on(connection, field, crop, _hours(forecasts.points(connection, place), field.zone))
    days = []
    for date in (str(today + timedelta(days=count)) for count in range(DAYS_AHEAD + 1)):
        # A day that is over for some model, or that the forecast does not cover to its end, is not a day ahead.
        found = on_date(verdicts, date)
        if len(found) == len(crop.models) and not any(verdict.provisional for verdict in found.values()):
            days.append(day_ahead(crop, date, found))
    return days


def _hours(points: Sequence[Point], zone: str) -> pd.DataFrame:
    """The forecast gives instants. Each of the station's hours takes the value at its middle."""
    instants = pd.DataFrame(points, columns=["time", "temperature", "humidity"]).set_index("time").astype(float)
    instants = instants[~instants.index.duplicated()]
    middle = (times.hour_phase(zone) + HOUR // 2) % HOUR
    following = instants.reindex(instants.index + HOUR).set_axis(instants.index)
    values = instants + (following - instants) * (middle / HOUR) if middle else instants
    return values.set_axis(instants.index + (middle - HOUR // 2)).dropna(how="all").reset_index()


def run_on(
    connection: sqlite3.Connection, field: Field, crop: Crop, supposed: pd.DataFrame
) -> dict[str, list[Verdict]]:
    """Each model's verdicts from the day of the first hour after the measured ones, by the weather alone.

    `supposed` has a row for each hour: `time` (milliseconds, the start of one of the station's hours), `temperature`
    and `humidity`. Measured values win over supposed ones. A day that the hours leave unfinished is provisional, and
    hours that neither covers are missing as usual. A station with no hours gives nothing.
    """
    station = stations.get(connection, field.station)
    span = hours.span(connection, station)
    if span is None:
        return {}
    ahead = supposed.loc[supposed["time"] >= span[1]].set_index("time").rename(columns={"humidity": "humidity_median"})
    recorded = records.every(connection, field.id)
    resumptions = resume(connection, field, crop, crop.models, recorded, span, span[1])
    measured = hours.frame(connection, [Change(station.id, start_of(field, crop, resumptions) - seasons.REACH)])
    both = measured.set_index("time").combine_first(ahead[["temperature", "humidity_median"]])
    site = gaps.Site(station.zone, station.wet_rh)
    weather = gaps.weather_by_station(both.reset_index().assign(station=station.id), {station.id: site})[station.id]
    found = {}
    for name, season, first, previous in resumptions:
        model = crop.models[name]
        since = days.date_of(span[1] + times.HOUR, field.zone, model.wetness).isoformat()
        run = verdicts.run(model, weather.days(first, field.harvest, model.wetness), season, previous)
        found[name] = [verdict for verdict in run if verdict.date >= since]
    return found
