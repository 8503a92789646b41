"""What a day's hours say to the water balance: its ET0, the gauge's rain and the soil probe."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from dewline.agronomy import water_probe
from dewline.agronomy.days import LONGEST_FILLED_GAP, MOST_MISSING_HOURS
from dewline.agronomy.evapotranspiration import et0_hargreaves, et0_penman_monteith
from dewline.agronomy.hours import MIN_COVERAGE, Hour
from dewline.agronomy.sun import extraterrestrial_radiation
from dewline.times import HOUR

Method = Literal["penman_monteith", "hargreaves"]

# Without these hours the day's heat and sunshine would be underrated, and the soil taken for wetter than it is.
_DAYTIME = range(7, 17)
_MJ_PER_WATT_HOUR = 0.0036
# No sky is darker or brighter than these shares of the sunshine above the air. Beyond them the sensor is at fault.
_DARKEST, _BRIGHTEST = 0.03, 1


class Place(NamedTuple):
    latitude: float
    elevation: float | None


class Measured(NamedTuple):
    date: date
    in_progress: bool = False
    et0: float | None = None  # None for a day in progress, or with too few readings
    method: Method | None = None
    rain: float | None = None  # in the hours that the gauge saw
    rain_is_whole: bool = False  # few enough of the hours so far lack it
    probe: float | None = None
    probe_jumped: bool = False
    seen_until: int | None = None  # the end of the last hour with a temperature


def measure(day: date, starts: range, hours: Mapping[int, Hour], place: Place, *, in_progress: bool) -> Measured:
    """`starts` are the times of the day's hours so far. `hours` also holds the probe's `LOOK_BACK` before them."""
    own = [hour if (hour := hours.get(start)) and not hour.doubtful else None for start in starts]
    et0, method = (None, None) if in_progress else _et0(day, own, place)
    rain = [depth for hour in own if hour and (depth := hour.get("rain")) is not None]
    return Measured(
        day,
        in_progress,
        et0,
        method,
        rain=round(sum(rain), 3) if rain else None,
        rain_is_whole=len(own) - len(rain) <= MOST_MISSING_HOURS,
        probe=water_probe.mean(starts, hours),
        probe_jumped=water_probe.jumped(starts, hours),
        seen_until=max((hour.time + HOUR for hour in own if hour and hour.counts("temperature")), default=None),
    )


def _et0(day: date, hours: Sequence[Hour | None], place: Place) -> tuple[float | None, Method | None]:
    if (temperatures := _extremes(hours, "temperature")) is None:
        return None, None
    humidities, solar = _extremes(hours, "humidity"), _sunshine(day, hours, place)
    if humidities is None or solar is None:
        return et0_hargreaves(day, place.latitude, *temperatures), "hargreaves"
    winds = _filled(hours, "wind")
    wind = fmean(winds.values()) if len(hours) - len(winds) <= MOST_MISSING_HOURS else None
    et0 = et0_penman_monteith(
        day, place.latitude, *temperatures, *humidities, solar, wind, elevation=place.elevation or 0
    )
    return et0, "penman_monteith"


def _extremes(hours: Sequence[Hour | None], channel: str) -> tuple[float, float] | None:
    counted = [hour if hour and hour.counts(channel) else None for hour in hours]
    known = _filled(counted, channel)
    if len(hours) - len(known) > MOST_MISSING_HOURS or not known.keys() >= set(_DAYTIME):
        return None
    seen = [hour for hour in counted if hour]
    return min(hour.get(f"{channel}_min") for hour in seen), max(hour.get(f"{channel}_max") for hour in seen)


def _sunshine(day: date, hours: Sequence[Hour | None], place: Place) -> float | None:
    """In MJ/m². Some stations leave the night blank, so only the daytime must be there."""
    known = _filled(hours, "solar")
    total, above_the_air = sum(known.values()) * _MJ_PER_WATT_HOUR, extraterrestrial_radiation(day, place.latitude)
    is_believable = _DARKEST * above_the_air <= total <= _BRIGHTEST * above_the_air
    return total if is_believable and known.keys() >= set(_DAYTIME) else None


def _filled(hours: Sequence[Hour | None], channel: str) -> dict[int, float]:
    """The channel's means by hour of the day, with a straight line across each short gap."""
    known = {
        index: hour.get(channel)
        for index, hour in enumerate(hours)
        if hour and hour.get(channel) is not None and hour.get(f"{channel}_coverage") >= MIN_COVERAGE
    }
    for before, after in pairwise(list(known)):
        if after - before <= LONGEST_FILLED_GAP + 1:
            slope = (known[after] - known[before]) / (after - before)
            known |= {index: known[before] + slope * (index - before) for index in range(before + 1, after)}
    return known
