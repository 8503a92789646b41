"""A field's models and decisions, run on from the measured hours over supposed ones: a forecast, or tonight."""

from collections.abc import Mapping, Sequence
from datetime import date
from sqlite3 import Connection
from typing import Any, NamedTuple

from dewline import stations, times
from dewline.agronomy import days, decisions, gaps, verdicts, wetness
from dewline.agronomy.crops import Crop
from dewline.agronomy.decisions import Decision, Diary
from dewline.agronomy.gaps import Measured
from dewline.agronomy.verdicts import Verdict
from dewline.fields import Field, records, risk, seasons
from dewline.fields import decisions as stored_decisions
from dewline.fields.risk_jobs import resume, start_of


class Supposed(NamedTuple):
    time: int  # the start of one of the station's hours
    temperature: float | None
    humidity: float | None
    rain: float | None = None


class Outcome(NamedTuple):
    """What the supposed hours would bring, oldest first."""

    verdicts: Mapping[str, Sequence[Verdict]] = {}  # by model, from the day of the first hour after the measured ones
    decisions: Sequence[Decision] = ()


def run_on(connection: Connection, field: Field, crop: Crop, supposed: Sequence[Supposed]) -> Outcome:
    """Go on from the stored verdicts and decisions, just as the jobs will once the hours are measured.

    Measured values win over supposed ones. A day that the hours leave unfinished is provisional, and hours that neither
    covers are missing as usual. A field with no hours gives nothing.
    """
    if (span := seasons.field_span(connection, field)) is None:
        return Outcome()
    station, recorded = stations.get(connection, field.station), records.every(connection, field.id)
    resumptions = resume(connection, field, crop, crop.running(field.leads), recorded, span, span[1])
    measured = seasons.field_hours(connection, field, start_of(field, crop, resumptions) - seasons.REACH, times.LATEST)
    supposed = [hour for hour in supposed if hour.time >= span[1]]
    weather = gaps.weather(_joined(station, measured, supposed), station.zone, station.wet_rh)

    first = field.today(span[1] - seasons.REACH)
    previous = stored_decisions.last_before(connection, field.id, crop, first)
    first = first if previous else date.min
    judged, ahead = {}, {}
    for name, season, resumed, before in resumptions:
        model = crop.models[name]
        run = list(verdicts.run(model, weather.days(resumed, field.harvest, model.wetness), season, before))
        stored = risk.verdicts_from(connection, field.id, name, first)
        judged[name] = [*(each for each in stored if each.date < resumed.isoformat()), *run]
        since = days.date_of(span[1] + times.HOUR, field.zone, model.wetness).isoformat()
        ahead[name] = [each for each in run if each.date >= since]

    to_come = {hour.time: hour.rain for hour in supposed if hour.rain is not None}
    gauge = stored_decisions.gauge(connection, field, times.start_of(first, field.zone) if previous else span[0])
    diary = _with_rain(stored_decisions.diary(field, recorded), to_come)
    return Outcome(ahead, list(decisions.run(crop, diary, judged, to_come | gauge, previous or {}, first)))


def _with_rain(diary: Diary, to_come: Mapping[int, float]) -> Diary:
    """Rain that was typed in stands for its whole day, so what is still to fall on that day is added to it."""
    more = decisions.rain_by_day(to_come, diary.zone)
    return diary._replace(rains={day: mm + sum(x for _, x in more.get(day, ())) for day, mm in diary.rains.items()})


def _joined(station: stations.Station, measured: Sequence[Measured], supposed: Sequence[Supposed]) -> list[Measured]:
    """An hour whose wetness has not been measured takes the supposed one's, with the threshold that goes with it.

    A supposed humidity has none of the sensor's bias, so the learnt threshold does not apply to it.
    """
    both = {hour.time: hour for hour in measured}
    for time, temperature, humidity, rain in supposed:
        hour = both.get(time) or Measured(time)
        changes: dict[str, Any] = {}
        if hour.temperature is None:
            changes["temperature"] = temperature
        if hour.rain is None:
            changes["rain"] = rain
        if hour.humidity_median is None and not hour.is_wetness_measured:
            is_rainy = (rain or 0) >= wetness.LEAST_RAIN and not station.wet_rh_by_hand
            changes |= {"humidity_median": humidity, "wet_rh": station.wet_rh, "ceiling": None}
            changes |= {"wet": 1, "wet_from": "rain"} if is_rainy else {"wet": None, "wet_from": None}
        both[time] = hour._replace(**changes)
    return [both[time] for time in sorted(both)]
