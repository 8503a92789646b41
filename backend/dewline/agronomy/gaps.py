"""From a station's hours to the weather that models step through, with short gaps filled."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import nan
from typing import NamedTuple

from dewline.agronomy.days import HUMIDITY_ERROR, LEARNT_ERROR, LONGEST_FILLED_GAP, HourWeather, Weather
from dewline.times import HOUR


class Measured(NamedTuple):
    """The figures of an `agronomy.hours.Hour` that models take. One that is missing, or does not count, is None."""

    time: int
    temperature: float | None = None
    temperature_min: float | None = None
    temperature_max: float | None = None
    temperature_q3: float | None = None
    humidity_median: float | None = None
    rain: float | None = None  # never filled in
    wet: float | None = None
    wet_from: str | None = None
    wet_rh: float | None = None
    ceiling: float | None = None

    @property
    def is_wetness_measured(self) -> bool:
        """If so, `wet` holds. Otherwise wetness follows from the humidity."""
        return self.wet_from in ("sensor", "rain")


def weather(hours: Sequence[Measured], zone: str, wet_rh: float) -> Weather:
    """`hours` are oldest first, and `wet_rh` is for those that bring no threshold of their own."""
    found = {hour.time: _hour_weather(hour, wet_rh) for hour in hours}
    temperatures = [(hour, hour.temperature) for hour in hours if hour.temperature is not None]
    for time, guess, _ in _across_gaps(temperatures):
        found[time] = found.get(time, HourWeather())._replace(
            temperature=guess, minimum=guess, maximum=guess, upper_quartile=guess, temperature_filled=True
        )
    humidities = [(hour, hour.humidity_median) for hour in hours if hour.humidity_median is not None]
    for time, guess, before in _across_gaps(humidities):
        threshold, error = _threshold(before, wet_rh)
        hour = found.get(time, HourWeather())._replace(humidity=guess, wet_rh=threshold)
        if hour.wet_from == "humidity":
            hour = hour._replace(over_wet_rh=round(guess - threshold, 6), humidity_filled=True, wet_error=error)
        found[time] = hour
    return Weather(found, zone)


def rain_by_hour(hours: Sequence[Measured]) -> dict[int, float]:
    return {hour.time: hour.rain for hour in hours if hour.rain is not None}


def _hour_weather(hour: Measured, wet_rh: float) -> HourWeather:
    mean, humidity, rain = (nan if x is None else x for x in (hour.temperature, hour.humidity_median, hour.rain))
    extremes = (mean if x is None else x for x in (hour.temperature_min, hour.temperature_max, hour.temperature_q3))
    threshold, error = _threshold(hour, wet_rh)
    over, wet_from = round(humidity - threshold, 6), "humidity"
    if hour.is_wetness_measured:
        over, wet_from, error = nan if hour.wet is None else 2.0 * hour.wet - 1, str(hour.wet_from), 0
    return HourWeather._make((mean, *extremes, over, False, False, humidity, wet_from, error, rain, threshold))


def _threshold(hour: Measured, wet_rh: float) -> tuple[float, float]:
    """The humidity from which the hour is wet, and how far that may be out."""
    return wet_rh if hour.wet_rh is None else hour.wet_rh, HUMIDITY_ERROR if hour.ceiling is None else LEARNT_ERROR


def _across_gaps(known: Sequence[tuple[Measured, float]]) -> Iterator[tuple[int, float, Measured]]:
    """For each hour of each short gap: its time, a value on the straight line, and the hour before the gap."""
    for (before, first), (after, last) in pairwise(known):
        steps, rest = divmod(after.time - before.time, HOUR)
        if 1 < steps <= LONGEST_FILLED_GAP + 1 and not rest:
            for step in range(1, steps):
                # Rounded so that a guess that is exactly `wet_rh` on paper is so here too.
                yield before.time + step * HOUR, round(first + (last - first) / steps * step, 6), before
