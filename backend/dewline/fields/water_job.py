"""The `water` job, which runs each field's balance on from the day before its earliest change."""

from collections.abc import Iterator
from datetime import date, timedelta
from sqlite3 import Connection
from typing import NamedTuple

from dewline import changes, fields, stations, stores, times
from dewline.agronomy import water_days, water_probe, water_weather
from dewline.agronomy.crops import Crops
from dewline.agronomy.water import SOILS
from dewline.agronomy.water_days import Planting, WaterDay
from dewline.agronomy.water_weather import Measured, Place
from dewline.assets import Run, Skip
from dewline.changes import Change
from dewline.db import Database
from dewline.fields import Field, records, seasons, water
from dewline.locales import message
from dewline.observations import hours
from dewline.times import HOUR

_ONE_DAY = timedelta(days=1)


class _Update(NamedTuple):
    field: Field
    since: int
    gone: list[date]
    new: list[WaterDay]


def update(db: Database, crops: Crops, run: Run) -> None:
    """Run the water balance of each field that has a soil over the days that changed."""
    with db.read() as connection:
        affected = fields.affected(connection, changes.from_events(run.triggering_asset_events))
    updates = []
    for field, since in affected:
        with db.read() as connection:
            if (found := _redo(connection, crops, field, since)).gone or found.new:
                updates.append(found)
    if not updates:
        raise Skip(message("skip.no_water_changed"))

    def write(connection: Connection) -> None:
        for field, _, gone, new in updates:
            if fields.find(connection, field.id):
                water.replace(connection, field.id, gone, new)

    run.on_commit(write)
    redone = (Change(each.field.station, each.since, field=each.field.id) for each in updates)
    run.outlet_events[stores.water].extra = changes.to_extra(redone)


def _redo(connection: Connection, crops: Crops, field: Field, since: int) -> _Update:
    """The days that differ from those stored. A field that lacks what the balance needs has none."""
    made, after = [], date.min
    if (planting := _planting(connection, crops, field)) and (span := seasons.field_span(connection, field)):
        until = span[1] + HOUR
        # Water that is on record counts even while the station is silent.
        newest = max([field.today(until - 1), *planting.rains, *planting.irrigations])
        last = min(newest, field.harvest or newest)
        # The last day is always redone: after an undo, a day that was complete may be in progress again.
        previous = water.newest(connection, field.id, min(field.today(since), last) - _ONE_DAY, complete=True)
        after = previous.date if previous else date.min
        first = after + _ONE_DAY if previous else planting.planted
        measured = _measured(connection, field, planting.latitude, first, last, newest, until)
        made = list(water_days.run(planting, measured, previous))
    stored = water.days(connection, field.id, after + _ONE_DAY)
    kept, unchanged = {day.date for day in made}, set(stored)
    gone = [day.date for day in stored if day.date not in kept]
    return _Update(field, since, gone, [day for day in made if day not in unchanged])


def _planting(connection: Connection, crops: Crops, field: Field) -> Planting | None:
    if field.soil not in SOILS or field.latitude is None or field.planted is None:
        return None
    if (crop := crops.find(field.crop)) is None or crop.water is None:
        return None
    recorded = records.every(connection, field.id)
    leafed = next((day for day, stage in records.stages(field, recorded) if stage == crop.water.from_stage), None)
    typed = records.rains(field, recorded), records.irrigations(field, recorded)
    return Planting(crop.water, SOILS[field.soil], field.latitude, field.planted, field.harvest, leafed, *typed)


def _measured(
    connection: Connection, field: Field, latitude: float, first: date, last: date, newest: date, until: int
) -> Iterator[Measured]:
    """Only the `newest` day can be in progress. A day takes the probe's look back from its own station."""

    def start_of(day: date) -> int:
        return int(times.hour_of(times.start_of(day, field.zone), field.zone))

    place = Place(latitude, stations.get(connection, field.station).elevation)
    seen = {}
    for name in {stay.station for stay in field.stays()}:
        reach = start_of(first) - water_probe.LOOK_BACK, start_of(last + _ONE_DAY)
        seen[name] = {hour.time: hour for hour in hours.between(connection, stations.get(connection, name), *reach)}
    for day in (first + timedelta(days=number) for number in range((last - first).days + 1)):
        start, stop = start_of(day), start_of(day + _ONE_DAY)
        in_progress = day == newest and until < stop
        starts = range(start, until if in_progress else stop, HOUR)
        yield water_weather.measure(day, starts, seen[field.station_on(day)], place, in_progress=in_progress)
