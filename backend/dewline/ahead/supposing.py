"""A field's models and decisions, run on from the measured hours over supposed ones: a forecast, or tonight."""

from collections.abc import Mapping, Sequence
from datetime import date
from sqlite3 import Connection
from typing import NamedTuple

import pandas as pd

from dewline import stations, times
from dewline.agronomy import days, decisions, gaps, verdicts, wetness
from dewline.agronomy.crops import Crop
from dewline.agronomy.decisions import Decision, Diary
from dewline.agronomy.verdicts import Verdict
from dewline.fields import Field, records, risk, seasons
from dewline.fields import decisions as stored_decisions
from dewline.fields.risk_jobs import resume, start_of


class Outcome(NamedTuple):
    """What the supposed hours would bring, oldest first."""

    verdicts: Mapping[str, Sequence[Verdict]] = {}  # by model, from the day of the first hour after the measured ones
    decisions: Sequence[Decision] = ()


def run_on(connection: Connection, field: Field, crop: Crop, supposed: pd.DataFrame) -> Outcome:
    """Go on from the stored verdicts and decisions, just as the jobs will once the hours are measured.

    `supposed` has a row for each hour: `time` (milliseconds, the start of one of the station's hours), `temperature`
    and `humidity`, and perhaps `rain`. Measured values win over supposed ones. A day that the hours leave unfinished is
    provisional, and hours that neither covers are missing as usual. A field with no hours gives nothing.
    """
    if (span := seasons.field_span(connection, field)) is None:
        return Outcome()
    station, recorded = stations.get(connection, field.station), records.every(connection, field.id)
    resumptions = resume(connection, field, crop, crop.running(field.leads), recorded, span, span[1])
    measured = seasons.field_hours(connection, field, start_of(field, crop, resumptions) - seasons.REACH, times.LATEST)
    supposed = supposed.loc[supposed["time"] >= span[1]].set_index("time")
    supposed = supposed.reindex(columns=["temperature", "humidity", "rain"])
    both = _joined(station, measured.set_index("time"), supposed).assign(station=station.id)
    weather = gaps.weather_by_station(both, {station.id: gaps.Site(station.zone, station.wet_rh)})[station.id]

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

    rain = supposed["rain"].dropna()
    to_come = dict(zip(rain.index.tolist(), rain.tolist(), strict=True))
    gauge = stored_decisions.gauge(connection, field, times.start_of(first, field.zone) if previous else span[0])
    diary = _with_rain(stored_decisions.diary(field, recorded), to_come)
    return Outcome(ahead, list(decisions.run(crop, diary, judged, to_come | gauge, previous or {}, first)))


def _with_rain(diary: Diary, to_come: Mapping[int, float]) -> Diary:
    """Rain that was typed in stands for its whole day, so what is still to fall on that day is added to it."""
    more = decisions.rain_by_day(to_come, diary.zone)
    return diary._replace(rains={day: mm + sum(x for _, x in more.get(day, ())) for day, mm in diary.rains.items()})


def _joined(station: stations.Station, measured: pd.DataFrame, supposed: pd.DataFrame) -> pd.DataFrame:
    """An hour whose wetness has not been measured takes the supposed one's, with the threshold that goes with it.

    A supposed humidity has none of the sensor's bias, so the learnt threshold does not apply to it.
    """
    is_rainy = (supposed["rain"] >= wetness.LEAST_RAIN) & (not station.wet_rh_by_hand)
    supposed_wetness = pd.DataFrame({"humidity_median": supposed["humidity"], "wet_rh": station.wet_rh})
    supposed_wetness = supposed_wetness.join(pd.DataFrame({"wet": 1, "wet_from": "rain"}, supposed.index[is_rainy]))

    is_measured = measured["humidity_median"].notna() | measured["wet_from"].isin(["sensor", "rain"])
    kept = measured.loc[is_measured | ~measured.index.isin(supposed.index), ["humidity_median", *gaps.WETNESS]]
    either = pd.concat([kept, supposed_wetness.drop(kept.index, errors="ignore")])
    others = measured[["temperature", *gaps.EXTREMES, "rain"]].combine_first(supposed[["temperature", "rain"]])
    return others.join(either).reset_index()
