"""When a leaf is wet: by a working leaf sensor, or else by rain, or else by humidity.

A cheap humidity sensor may read 5 or 10 points low. But air cannot pass saturation, so in fog the reading rests on a
plateau, which is that sensor's 100 %. The threshold is set under it. Only earlier nights count, so later readings
never rewrite the past. These rules are Dewline's own, and docs/reference/models.md scores them against leaf sensors.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from dewline.agronomy.days import date_of
from dewline.agronomy.hours import MIN_COVERAGE, Hour
from dewline.channels import DEFAULT_WET_RH
from dewline.times import DAY, HOUR

MEMORY = timedelta(days=365)
LEAST_RAIN = 0.1  # mm in an hour
# A leaf sensor is judged on this much of its past. It has failed if it was wet for so many hours on end, or was never
# wet in so many hours of rain and saturated air, as happens when its cable is cut.
LEAF_MEMORY = 7 * DAY
NEVER_DRIES_HOURS, NEVER_WET_HOURS = 72, 24

_PLATEAU_HOURS, _PLATEAU_SPREAD = 4, 1
_NEAR_THE_TOP = 3  # points under the highest hour, within which a plateau is taken for fog
_FEWEST_NIGHTS = 4
_LOWEST_CEILING = 84  # a dry season has plateaus too
_UNDER_THE_CEILING = 8


class Threshold(NamedTuple):
    wet_rh: float = DEFAULT_WET_RH
    ceiling: float | None = None  # what the sensor reads in fog, once that is learnt
    fog_nights: int = 0


class Night(NamedTuple):
    date: date
    highest: float
    plateau: float | None


class Learner:
    """Learns from hours given as (time, mean humidity, whether from a file), oldest first.

    Each sensor is learnt by itself: the station's own apart from its files', and afresh from each of `restarts`.
    """

    def __init__(self, hours: Iterable[tuple[int, float, int]], zone: str, restarts: Sequence[int]) -> None:
        self._zone, self._restarts = zone, restarts
        grouped: dict[tuple[int, bool, date], dict[int, float]] = defaultdict(dict)
        for time, humidity, imported in hours:
            grouped[self._key(time, imported)][time] = humidity
        self._nights: dict[tuple[int, bool], list[Night]] = defaultdict(list)
        for (period, imported, night), values in grouped.items():
            self._nights[period, imported].append(Night(night, max(values.values()), plateau(values)))
        self._learnt: dict[tuple[int, bool, date], Threshold] = {}

    def threshold(self, hour: Hour) -> Threshold:
        """Until the station's own sensor is learnt it borrows from the files, which may be that sensor's own logs."""
        key = period, imported, night = self._key(hour.time, hour.imported)
        if key not in self._learnt:
            own, borrowed = (learn(self._nights[period, each], night) for each in (imported, True))
            self._learnt[key] = borrowed if own.ceiling is None and borrowed.ceiling else own
        return self._learnt[key]

    def _key(self, time: int, imported: int) -> tuple[int, bool, date]:
        return bisect_right(self._restarts, time), bool(imported), date_of(time, self._zone, wetness=True)


def plateau(humidity: dict[int, float]) -> float | None:
    """The highest mean of four hours in a row that lie within one point of each other."""
    runs = ([humidity.get(time + step * HOUR, -100) for step in range(_PLATEAU_HOURS)] for time in humidity)
    return max((sum(run) / len(run) for run in runs if max(run) - min(run) <= _PLATEAU_SPREAD), default=None)


def learn(nights: Sequence[Night], tonight: date) -> Threshold:
    """From the year before. The ceiling is a fifth of the way down the foggy nights, so that odd ones do not set it."""
    first, stop = (bisect_left(nights, day, key=lambda night: night.date) for day in (tonight - MEMORY, tonight))
    top = max((night.highest for night in nights[first:stop]), default=0)
    fog = sorted((each for *_, each in nights[first:stop] if each and each >= top - _NEAR_THE_TOP), reverse=True)
    ceiling = round(fog[max(len(fog) // 5, _FEWEST_NIGHTS - 1)], 1) if len(fog) >= _FEWEST_NIGHTS else 0
    if ceiling < _LOWEST_CEILING:
        return Threshold(fog_nights=len(fog) if top >= _LOWEST_CEILING else 0)
    return Threshold(min(round(ceiling - _UNDER_THE_CEILING, 1), DEFAULT_WET_RH), ceiling, len(fog))


def by_humidity(hour: Hour, threshold: Threshold) -> Hour:
    """The hour, judged by its humidity alone. This is all that a threshold set by hand goes by."""
    wet = None if hour.humidity_median is None else int(hour.humidity_median >= threshold.wet_rh)
    return hour._replace(wet=wet, wet_from=None if wet is None else "humidity", leaf_fault=None, **threshold._asdict())


def mark_wet(hours: Iterable[Hour], threshold_of: Callable[[Hour], Threshold], wet_leaf: float) -> Iterator[Hour]:
    """One station's hours, in order, each judged by the best that it has. That depends on LEAF_MEMORY before it."""
    same: list[
        tuple[int, bool]
    ] = []  # since the leaf sensor last changed: each hour's time, and whether the air was wet
    was_wet = False
    for given in hours:
        hour = by_humidity(given, threshold_of(given))
        if (hour.get("rain") or 0) >= LEAST_RAIN:
            hour = hour._replace(wet=1, wet_from="rain")
        if (hour.get("leaf_wetness_coverage") or 0) >= MIN_COVERAGE:
            is_wet = hour.get("leaf_wetness") >= wet_leaf
            recent = [each for each in same if each[0] > hour.time - LEAF_MEMORY] if is_wet == was_wet else []
            same, was_wet = [*recent, (hour.time, bool(hour.wet))], is_wet
            if is_wet and len(same) >= NEVER_DRIES_HOURS:
                hour = hour._replace(leaf_fault="never_dries")
            elif not is_wet and sum(air for _, air in same) >= NEVER_WET_HOURS:
                hour = hour._replace(leaf_fault="never_wet")
            else:
                hour = hour._replace(wet=int(is_wet), wet_from="sensor")
        yield hour
