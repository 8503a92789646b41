"""A field's season day by day, and its hours, which follow it across the stations that it has had."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from math import isnan
from typing import NamedTuple

from dewline import changes, stations, times
from dewline.agronomy import days, gaps
from dewline.agronomy.advice import About, about
from dewline.agronomy.crops import Crop
from dewline.agronomy.hours import Hour
from dewline.agronomy.models import Level
from dewline.changes import Change
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.fields import Field, checks, risk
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
    names = list({**crop.running(field.leads), **crop.counts})
    longest = timedelta(days=checks.LONGEST_SEASON)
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
    if day.year not in checks.YEARS:
        raise BadInput("error.day_out_of_range", day=str(day), first=checks.YEARS[0], last=checks.YEARS[-1])
    wetness = crop.models[model].wetness
    start, stop = (days.start_of(each, field.zone, wetness) for each in (day, day + timedelta(days=1)))
    found = field_weather(connection, [(field, start, stop)]).get(field.id)
    stored = {hour.time: hour.more for hour in field_hour_rows(connection, field, start, stop)}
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
    """Each station's weather, which is complete only within the ranges asked for. One with no hours is left out."""
    ranges: dict[stations.Station, list[Change]] = {}
    for station, start, stop in wanted:
        ranges.setdefault(station, []).append(Change(station.id, start - REACH, stop + REACH))
    found = {}
    for station, own in ranges.items():
        if span := hours.span(connection, station):
            # The last hour tells a gap at the end of a range from hours that have yet to come.
            measured = hours.for_models(connection, changes.merge([*own, Change(station.id, span[1], span[1] + 1)]))
            found[station.id] = gaps.weather(measured, station.zone, station.wet_rh)
    return found


def field_weather(connection: sqlite3.Connection, wanted: Iterable[tuple[Field, int, int]]) -> dict[str, days.Weather]:
    """`weather` by field. Fields that never moved share their station's. A field with no hours is left out."""
    asked = [(field, stations.get(connection, field.station), start, stop) for field, start, stop in wanted]
    shared = weather(connection, [(station, start, stop) for field, station, start, stop in asked if not field.moves])
    found = {}
    for field, station, start, stop in asked:
        own = _weather_across_moves(connection, field, station, start, stop) if field.moves else shared
        if station.id in own:
            found[field.id] = own[station.id]
    return found


def field_hours(connection: sqlite3.Connection, field: Field, start: int, stop: int) -> list[gaps.Measured]:
    """`hours.for_models`, each hour from the station that the field had then."""
    return hours.for_models(connection, field.stays(start, stop))


def field_hour_rows(connection: sqlite3.Connection, field: Field, start: int, stop: int) -> list[Hour]:
    """`hours.between`, each hour from the station that the field had then."""
    stays = ((stations.get(connection, stay.station), stay.start, stay.stop) for stay in field.stays(start, stop))
    return [hour for stay in stays for hour in hours.between(connection, *stay)]


def field_span(connection: sqlite3.Connection, field: Field) -> tuple[int, int] | None:
    """When the field's first and last hour start."""
    hour = "FROM hours WHERE station = (SELECT number FROM stations WHERE id = ?1) AND time >= ?2 AND time < ?3"
    query = f"SELECT (SELECT min(time) {hour}), (SELECT max(time) {hour})"
    ends = [time for stay in field.stays() for time in connection.execute(query, stay[:3]).fetchone()]
    known = [time for time in ends if time is not None]
    return (known[0], known[-1]) if known else None


def _weather_across_moves(
    connection: sqlite3.Connection, field: Field, station: stations.Station, start: int, stop: int
) -> dict[str, days.Weather]:
    """As if the present station had measured all of the field's hours."""
    ranges = field.stays(start - REACH, stop + REACH)
    if span := field_span(connection, field):
        ranges += [] if start - REACH <= span[1] < stop + REACH else field.stays(span[1], span[1] + 1)
    measured = sorted(hours.for_models(connection, ranges), key=lambda hour: hour.time)
    return {station.id: gaps.weather(measured, station.zone, station.wet_rh)} if measured else {}
