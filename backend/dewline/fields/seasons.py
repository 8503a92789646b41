"""A field's season day by day, and the hours behind a day."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from math import isnan
from typing import NamedTuple

from dewline import changes, fields, stations, times
from dewline.agronomy import days, gaps
from dewline.agronomy.advice import About, about
from dewline.agronomy.crops import Crop
from dewline.agronomy.models import Level
from dewline.changes import Change
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.fields import Field, risk
from dewline.observations import hours

# Gaps are filled from the hours beside them, so a changed hour affects others up to this far away.
REACH = (days.LONGEST_FILLED_GAP + 1) * times.HOUR


class ModelSeason(NamedTuple):
    about: About
    thresholds: Sequence[tuple[Level, float]]
    days: list[risk.Figures]


class ModelHour(NamedTuple):
    time: int
    temperature: float | None
    humidity: float | None  # the median, which is what the threshold is compared with
    wet: bool | None
    filled: bool
    wet_from: str | None
    rain: float | None
    leaf_wetness: float | None


class ModelDay(NamedTuple):
    start: int
    stop: int
    hours: list[ModelHour]  # those that have passed, missing ones too


def season(
    connection: sqlite3.Connection, field: Field, crop: Crop, first: date | None = None, last: date | None = None
) -> list[ModelSeason]:
    """Each model, and each count that has been made and has no model. At most two years: by default the newest."""
    names = list({**crop.models, **crop.counts})
    longest = timedelta(days=fields.LONGEST_SEASON)
    if last is None:
        newest = (risk.last_verdict(connection, field.id, name, complete=False) for name in names)
        last = max((date.fromisoformat(each.date) for each in newest if each), default=date.min + longest)
        last = min(last, first + longest) if first and last - first > longest else last
    # A field that is not confirmed has no season to bound it.
    usual = longest if field.confirmed else timedelta(days=366)
    first = first or max(last, date.min + usual) - usual
    if last - first > longest:
        raise BadInput("error.too_many_days", most=longest.days, first=str(first), last=str(last))
    found = []
    for name in names:
        shown = risk.figures(connection, field.id, name, first, last)
        if name in crop.models:
            highest = max((day.total or 0 for day in shown), default=0)
            found.append(ModelSeason(about(crop, name), crop.models[name].thresholds(highest), shown))
        elif shown:
            found.append(ModelSeason(about(crop, name), (), shown))
    return found


def model_day(connection: sqlite3.Connection, field: Field, crop: Crop, model: str, day: date) -> ModelDay:
    """The hours of one day just as the model saw them, with short gaps filled."""
    if model not in crop.models:
        raise NotFound("error.crop.no_model", crop=field.crop, model=model, hint=did_you_mean(model, crop.models))
    if day.year not in fields.YEARS:
        raise BadInput("error.day_out_of_range", day=str(day), first=fields.YEARS[0], last=fields.YEARS[-1])
    wetness, station = crop.models[model].wetness, stations.get(connection, field.station)
    start, stop = (days.start_of(each, field.zone, wetness) for each in (day, day + timedelta(days=1)))
    found = weather(connection, [(station, start, stop)]).get(station.id)
    stored = {hour.time: hour.more for hour in hours.between(connection, station, start, stop)}
    shown = [
        _model_hour(time := each.start + index * times.HOUR, hour, stored.get(time, {}))
        for each in (found.days(day, day, wetness) if found else ())
        for index, hour in enumerate(each.hours)
    ]
    return ModelDay(start, stop, shown)


def night_end(field: Field, day: date) -> int:
    """The last moment of the noon-to-noon day that holds the night before `day`."""
    return days.start_of(day + timedelta(days=1), field.zone, wetness=True) - 1


def _model_hour(time: int, seen: days.HourWeather, measured: Mapping[str, float]) -> ModelHour:
    is_known = not isnan(seen.over_wet_rh)
    return ModelHour(
        time=time,
        temperature=None if isnan(seen.temperature) else round(seen.temperature, 2),
        humidity=None if isnan(seen.humidity) else round(seen.humidity, 2),
        wet=seen.over_wet_rh >= 0 if is_known else None,
        filled=seen.temperature_filled or seen.humidity_filled,
        wet_from=seen.wet_from if is_known else None,
        rain=measured.get("rain"),
        leaf_wetness=measured.get("leaf_wetness"),
    )


def weather(
    connection: sqlite3.Connection, wanted: Iterable[tuple[stations.Station, int, int]]
) -> dict[str, days.Weather]:
    """Each station's weather, read and filled in one pass. It is complete only within the ranges asked for."""
    ranges, sites = [], {}
    for station, start, stop in wanted:
        ranges.append(Change(station.id, start - REACH, stop + REACH))
        if station.id not in sites and (span := hours.span(connection, station)):
            # The last hour tells a gap at the end of a range from hours that have yet to come.
            ranges.append(Change(station.id, span[1], span[1] + 1))
        sites[station.id] = gaps.Site(station.zone, station.wet_rh)
    return gaps.weather_by_station(hours.frame(connection, changes.merge(ranges)), sites)
