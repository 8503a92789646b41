"""From a frame of hours to each station's weather, with short gaps filled. All stations take one pass."""

from collections.abc import Iterator, Mapping
from math import isnan
from typing import NamedTuple

import numpy as np
import pandas as pd

from dewline.agronomy.days import HUMIDITY_ERROR, LEARNT_ERROR, LONGEST_FILLED_GAP, HourWeather, Weather
from dewline.times import HOUR

EXTREMES = ["temperature_min", "temperature_max", "temperature_q3"]
COLUMNS = ["temperature", *EXTREMES, "humidity_median"]
WETNESS = ["wet", "wet_from", "wet_rh", "ceiling"]


class Site(NamedTuple):
    zone: str
    wet_rh: float  # for hours that bring no threshold of their own


def weather_by_station(hours: pd.DataFrame, sites: Mapping[str, Site]) -> dict[str, Weather]:
    """`hours` has `station`, `time` (milliseconds) and `COLUMNS`, in any order. A station with none is left out.

    It may also have the `WETNESS` columns of `agronomy.hours.Hour`. Then `wet` holds unless it is from humidity.
    And it may have `rain`, which is never filled in.
    """
    ordered = hours.reindex(columns=["station", "time", *COLUMNS, *WETNESS, "rain"]).sort_values(["station", "time"])
    mean = ordered["temperature"].to_numpy(float)
    extremes = (np.where(np.isnan(given := ordered[name].to_numpy(float)), mean, given) for name in EXTREMES)
    columns = [ordered[name].to_numpy() for name in ("station", "time", "wet_from")]
    columns += [ordered[name].to_numpy(float) for name in ("humidity_median", "wet", "wet_rh", "ceiling", "rain")]

    found: dict[str, dict[int, HourWeather]] = {}
    thresholds: dict[tuple[str, int], tuple[float, float]] = {}
    rows = zip(*(column.tolist() for column in (*columns, mean, *extremes)), strict=True)
    for station, time, wet_from, humidity, wet, wet_rh, ceiling, rain, *temperatures in rows:
        wet_rh = sites[station].wet_rh if isnan(wet_rh) else wet_rh
        thresholds[station, time] = _, error = wet_rh, HUMIDITY_ERROR if isnan(ceiling) else LEARNT_ERROR
        is_measured = wet_from in ("sensor", "rain")
        over, source = (
            (2 * wet - 1, (wet_from, 0)) if is_measured else (round(humidity - wet_rh, 6), ("humidity", error))
        )
        hour = HourWeather._make((*temperatures, over, False, False, humidity, *source, rain, wet_rh))
        found.setdefault(station, {})[time] = hour
    for station, time, guess in _across_gaps(ordered, "temperature"):
        hour = found[station].get(time, HourWeather())
        found[station][time] = hour._replace(
            temperature=guess, minimum=guess, maximum=guess, upper_quartile=guess, temperature_filled=True
        )
    for station, time, guess in _across_gaps(ordered, "humidity_median"):
        wet_rh, error = thresholds[station, time] = thresholds[station, time - HOUR]
        hour = found[station].get(time, HourWeather())._replace(humidity=guess, wet_rh=wet_rh)
        if hour.wet_from == "humidity":
            hour = hour._replace(over_wet_rh=round(guess - wet_rh, 6), humidity_filled=True, wet_error=error)
        found[station][time] = hour
    return {station: Weather(each, sites[station].zone) for station, each in found.items()}


def _across_gaps(ordered: pd.DataFrame, channel: str) -> Iterator[tuple[str, int, float]]:
    """A value on the straight line for each hour of each of the channel's short gaps."""
    values = ordered[channel].to_numpy(float)
    known = ~np.isnan(values)
    values, stations, starts = values[known], ordered["station"].to_numpy()[known], ordered["time"].to_numpy()[known]
    steps = np.diff(starts) / HOUR
    for before in np.flatnonzero(np.isin(steps, range(2, LONGEST_FILLED_GAP + 2)) & (stations[1:] == stations[:-1])):
        slope = (values[before + 1] - values[before]) / steps[before]
        for step in range(1, int(steps[before])):
            # Rounded so that a guess that is exactly `wet_rh` on paper is so here too.
            yield stations[before], int(starts[before]) + step * HOUR, round(float(values[before] + slope * step), 6)
