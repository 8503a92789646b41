"""A station's hours, cut into the local days that models step through."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import groupby
from math import isnan, nan
from typing import NamedTuple
from zoneinfo import ZoneInfo

from dewline import times
from dewline.channels import DEFAULT_WET_RH
from dewline.times import HOUR

LONGEST_FILLED_GAP = 2  # hours
MOST_MISSING_HOURS = 5  # in a day that still counts
# What a DHT11 is specified to. A learnt threshold takes out the sensor's bias, and leaves its noise and resolution.
TEMPERATURE_ERROR, HUMIDITY_ERROR, LEARNT_ERROR = 2, 5.0, 2.0


class HourWeather(NamedTuple):
    """What models need of an hour. A missing value is NaN."""

    temperature: float = nan
    minimum: float = nan
    maximum: float = nan
    upper_quartile: float = nan  # reached for a quarter of the hour
    over_wet_rh: float = nan  # wet from zero up: the humidity less the threshold, or ±1 where wetness is measured
    temperature_filled: bool = False
    humidity_filled: bool = False
    humidity: float = nan  # the median
    wet_from: str = "humidity"  # or rain, or sensor
    wet_error: float = HUMIDITY_ERROR  # how far `over_wet_rh` may be out
    rain: float = nan  # mm
    wet_rh: float = DEFAULT_WET_RH  # the threshold in force, with which a model's own humidity limits move


_NOTHING = HourWeather()


class Rain(NamedTuple):
    depth: float  # mm
    whole: bool  # or else more may have fallen


@dataclass(frozen=True)
class Day:
    """A calendar day, or for wetness the noon-to-noon day that ends on `date`.

    `hours` are those that have passed, so the day in progress has fewer than `length`. To try what a sensor's error
    would do, `warmer` is added to every temperature, and `damper` times its `wet_error` to every humidity.
    """

    date: date
    start: int
    length: int
    hours: Sequence[HourWeather]
    wetness: bool
    warmer: float = 0
    damper: float = 0

    @property
    def in_progress(self) -> bool:
        return len(self.hours) < self.length

    @cached_property
    def temperatures(self) -> list[float | None]:
        """Each hour's mean, or None for a missing hour. An hour of a wetness day needs its humidity too."""
        return [
            None
            if isnan(hour.temperature) or (self.wetness and isnan(hour.over_wet_rh))
            else hour.temperature + self.warmer
            for hour in self.hours
        ]

    @cached_property
    def seen(self) -> list[HourWeather]:
        return [hour for hour, mean in zip(self.hours, self.temperatures, strict=True) if mean is not None]

    @cached_property
    def wet_temperatures(self) -> list[float | None]:
        """Each wet hour's mean, and None for the other hours."""
        return [
            mean if hour.over_wet_rh + self.damper * hour.wet_error >= 0 else None
            for hour, mean in zip(self.hours, self.temperatures, strict=True)
        ]

    @cached_property
    def humidities(self) -> list[float | None]:
        """Each hour's humidity, moved by as much as the station's threshold lies from the usual one."""
        return [
            None
            if isnan(hour.humidity)
            else round(hour.humidity + DEFAULT_WET_RH - hour.wet_rh + self.damper * hour.wet_error, 6)
            for hour in self.hours
        ]

    @property
    def wet_hours(self) -> int:
        return sum(mean is not None for mean in self.wet_temperatures)

    @property
    def missing(self) -> int:
        return len(self.hours) - len(self.seen)

    @property
    def filled(self) -> int:
        return sum(hour.temperature_filled or (self.wetness and hour.humidity_filled) for hour in self.seen)

    @property
    def counts(self) -> bool:
        """Whether few enough hours are missing for the day to be judged."""
        return self.missing <= MOST_MISSING_HOURS

    @property
    def minimum(self) -> float:
        return min((hour.minimum for hour in self.seen), default=nan) + self.warmer

    @property
    def maximum(self) -> float:
        return max((hour.maximum for hour in self.seen), default=nan) + self.warmer

    @property
    def mean(self) -> float | None:
        means = [mean for mean in self.temperatures if mean is not None]
        return round(sum(means) / len(means), 2) if means else None

    def rain(self, typed_in: float | None = None) -> Rain:
        """The gauge's, or where that has gaps the grower's figure. A short gap while leaves were dry hides no rain."""
        depth = round(sum(hour.rain for hour in self.hours if hour.rain > 0), 3)
        gaps = [hour for hour in self.hours if isnan(hour.rain)]
        if len(gaps) <= min(LONGEST_FILLED_GAP, len(self.hours) - 1) and all(hour.over_wet_rh < 0 for hour in gaps):
            return Rain(depth, whole=True)
        return Rain(depth, whole=False) if typed_in is None else Rain(max(depth, typed_in), whole=True)

    def from_first_reading(self) -> "Day":
        """Without the hours before its first reading. On a season's first day, those hide none of the season's rain."""
        skipped = self.hours.index(self.seen[0]) if self.seen else 0
        return replace(
            self, start=self.start + skipped * HOUR, length=self.length - skipped, hours=self.hours[skipped:]
        )

    @property
    def times(self) -> range:
        """When each of `hours` starts."""
        return range(self.start, self.start + len(self.hours) * HOUR, HOUR)

    def clock_hour(self, index: int) -> int:
        """From 0 to 23. Clocks are taken to change at midnight."""
        return 12 + index if self.wetness and index < 12 else index - self.length + (12 if self.wetness else 24)

    def period(self, run: range) -> tuple[int, int]:
        """When a run of `hours` starts and stops."""
        return self.start + run.start * HOUR, self.start + run.stop * HOUR

    @property
    def longest_wet_period(self) -> tuple[int, int]:
        return self.period(max(runs(mean is not None for mean in self.wet_temperatures), key=len, default=range(0)))

    @property
    def seen_until(self) -> int | None:
        """The end of the last hour that was seen."""
        last = max((index for index, mean in enumerate(self.temperatures) if mean is not None), default=None)
        return None if last is None else self.start + (last + 1) * HOUR


def runs(flags: Iterable[bool]) -> Iterator[range]:
    """The indexes of each unbroken run of true flags.

    >>> list(runs([True, False, True, True]))
    [range(0, 1), range(2, 4)]
    """
    start = 0
    for flag, run in groupby(flags):
        stop = start + len(list(run))
        if flag:
            yield range(start, stop)
        start = stop


def start_of(day: date, zone: str, wetness: bool) -> int:
    midnight = datetime(day.year, day.month, day.day, tzinfo=ZoneInfo(zone))
    return times.from_datetime(midnight - timedelta(hours=12 if wetness else 0))


def date_of(time: int, zone: str, wetness: bool) -> date:
    return (times.to_datetime(time, zone) + timedelta(hours=12 if wetness else 0)).date()


@dataclass(frozen=True)
class Weather:
    """One station's hours by the time at which they start."""

    hours: Mapping[int, HourWeather]
    zone: str

    @cached_property
    def until(self) -> int:
        """The end of the data. An absent hour before this is missing, and one after it has yet to come."""
        last = max(self.hours)
        only_begun = isnan(self.hours[last].temperature) and isnan(self.hours[last].over_wet_rh)
        return last if only_begun else last + HOUR

    def days(self, first: date, last: date | None, wetness: bool) -> Iterator[Day]:
        """Every day from `first` to `last` or to the end of the data, those with no hours too."""
        day, start = first, self._start(first, wetness)
        while start < self.until and (last is None or day <= last):
            following = day + timedelta(days=1)
            stop = self._start(following, wetness)
            hours = [self.hours.get(time, _NOTHING) for time in range(start, min(stop, self.until), HOUR)]
            if hours:  # a zone that crosses the date line skips a day
                yield Day(day, start, (stop - start) // HOUR, hours, wetness)
            day, start = following, stop

    def _start(self, day: date, wetness: bool) -> int:
        # Clocks that change by half an hour put midnight in the middle of one of the station's hours.
        start = start_of(day, self.zone, wetness)
        return start + (self.until - start) % HOUR
