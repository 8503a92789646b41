"""Whether a file's readings look like outdoor weather. It is the net for misreadings that no rule foresaw.

The limits are Dewline's own, and wide: a warning should mean that somebody had better look.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import StatisticsError, correlation, fmean, median
from typing import NamedTuple

from dewline import times
from dewline.formats.decoding import Decoded, Row
from dewline.locales import Message, message

_PER_BLOCK = 256  # readings spread over a block, and as many again in a row
_MOST_KEPT = 8192
_FEWEST = 6
_HOTTEST_MEDIAN = 42  # °C
_LEAP = 4  # °C there and back, between readings under an hour apart
_FEWEST_HOURS = 18  # of the 24, for a day to show its cycle
_ROOM = (15, 30)  # °C
_LONG_SILENCE = 6 * times.HOUR


class Air(NamedTuple):
    time: int
    temperature: float | None
    humidity: float | None


class _Day(NamedTuple):
    """Means by local hour."""

    temperature: dict[int, float]
    humidity: dict[int, float]


class WeatherCheck:
    """Give it each block of a file, and then ask for its `warnings`. Its memory does not grow with the file."""

    def __init__(self, zone: str) -> None:
        self._zone = zone
        self._kept: list[Air] = []
        self._thinning = 1
        self._readings = self._blanked = self._rejected = self._steps = self._leaps = 0
        self._lines = self._last_line = 0
        self._range: tuple[int, int] | None = None

    def add(self, decoded: Decoded) -> None:
        rows = decoded.readings
        self._lines += decoded.consumed
        self._readings += len(rows)
        self._blanked += decoded.blanked
        self._rejected += len(decoded.rejected)
        if not rows:
            return
        self._last_line = rows[-1][0]
        ends = (rows[0][1], rows[-1][1], *(self._range or ()))
        self._range = min(ends), max(ends)
        # An odd stride meets both of two kinds of line that take turns.
        self._kept += (Air(*row[1:4]) for row in rows[:: (len(rows) // _PER_BLOCK + 1) * self._thinning | 1])
        if len(self._kept) > _MOST_KEPT:
            self._kept, self._thinning = self._kept[::2], 2 * self._thinning
        self._count_leaps(rows[:_PER_BLOCK])

    def warnings(self, *, is_whole: bool = True, last_line: str = "") -> list[Message]:
        """`is_whole` says that every line of the file should have given this station a reading."""
        found = [*self._losses(), *self._ranges()]
        if is_whole:
            found += self._silent_end(last_line)
        days = self._days()
        return [*found, *_daily_cycle(days), *_humidity_against_temperature(days)]

    def sample(self, most: int) -> list[Air]:
        """Readings from all over the file, in order of time."""
        return sorted(self._kept[:: len(self._kept) // most + 1], key=lambda each: each.time)

    def _count_leaps(self, rows: Sequence[Row]) -> None:
        steps = [
            after[2] - before[2]
            for before, after in pairwise(row for row in rows if row[2] is not None)
            if abs(after[1] - before[1]) < times.HOUR
        ]
        self._steps += len(steps)
        large = [step for step in steps if abs(step) > _LEAP]
        self._leaps += sum(one * other < 0 for one, other in pairwise(large))

    def _losses(self) -> Iterator[Message]:
        tried = self._readings + self._rejected
        if self._rejected >= _FEWEST and 5 * self._rejected > tried:
            yield message("doubt.rejected", share=100 * self._rejected / tried)
        if self._blanked >= _FEWEST and 5 * self._blanked > self._readings:
            yield message("doubt.blanked", count=self._blanked)
        if self._leaps >= _FEWEST and 5 * self._leaps > self._steps:
            yield message("doubt.leaps")

    def _ranges(self) -> Iterator[Message]:
        temperatures = [each.temperature for each in self._kept if each.temperature is not None]
        humidities = [each.humidity for each in self._kept if each.humidity is not None]
        if len(temperatures) >= _FEWEST and not humidities:
            yield message("doubt.no_humidity")
        if len(humidities) >= _FEWEST and not temperatures:
            yield message("doubt.no_temperature")
        if len(temperatures) >= _FEWEST and median(temperatures) > _HOTTEST_MEDIAN:
            yield message("doubt.hot", median=median(temperatures))
        if len(humidities) >= _FEWEST and max(humidities) < 10:
            yield message("doubt.dry", highest=max(humidities))

    def _silent_end(self, last_line: str) -> Iterator[Message]:
        lines = self._lines - self._last_line
        if self._range and lines >= _FEWEST and self._last_line > 1:
            lasts = lines * (self._range[1] - self._range[0]) / self._last_line
            if lasts >= _LONG_SILENCE:
                yield message("doubt.silent_end", lines=lines, span=lasts / times.SECOND, last=last_line)

    def _days(self) -> list[_Day]:
        """Stretches of 24 hours that have most of their hours."""
        values: dict[int, tuple[dict[int, list[float]], ...]] = defaultdict(
            lambda: (defaultdict(list), defaultdict(list))
        )
        for each in self._kept:
            hour = times.to_datetime(each.time, self._zone).hour
            for hours, value in zip(values[(each.time - self._kept[0].time) // times.DAY], each[1:], strict=True):
                if value is not None:
                    hours[hour].append(value)
        days = (_Day(*({hour: fmean(x) for hour, x in hours.items()} for hours in day)) for day in values.values())
        return [day for day in days if len(day.temperature) >= _FEWEST_HOURS]


def _daily_cycle(days: list[_Day]) -> Iterator[Message]:
    if not days:
        return
    swing = median(_swing(day.temperature) for day in days)
    usual = median(fmean(day.temperature.values()) for day in days)
    dampest = max((value for day in days for value in day.humidity.values()), default=0)
    if len(days) > 1 and max(_swing(day.temperature) for day in days) < 0.1:
        yield message("doubt.stuck")
    elif swing < 3 and _ROOM[0] <= usual <= _ROOM[1] and 0 < dampest < 75:
        yield message("doubt.indoors", highest=dampest)
    peaks = [max(day.temperature, key=day.temperature.__getitem__) for day in days if _swing(day.temperature) > 4]
    at_night = [hour for hour in peaks if not 8 <= hour <= 20]
    if len(peaks) > 1 and 4 * len(at_night) > 3 * len(peaks):
        yield message("doubt.warm_nights", hour=f"{max(at_night, key=at_night.count):02}:00")


def _humidity_against_temperature(days: list[_Day]) -> Iterator[Message]:
    """Outdoors, the air's humidity falls as the day warms it."""
    days = [day for day in days if _swing(day.temperature) > 6 and len(day.humidity) >= _FEWEST_HOURS]
    if len(days) < 2:
        return
    if median(map(_correlation, days)) > 0.5:
        yield message("doubt.humidity_rises")
    elif max(_swing(day.humidity) for day in days) < 10 and max(max(day.humidity.values()) for day in days) < 85:
        yield message("doubt.humidity_flat")


def _swing(hours: dict[int, float]) -> float:
    return max(hours.values()) - min(hours.values())


def _correlation(day: _Day) -> float:
    hours = [hour for hour in day.temperature if hour in day.humidity]
    try:
        return correlation([day.temperature[hour] for hour in hours], [day.humidity[hour] for hour in hours])
    except StatisticsError:  # one of them is constant
        return 0
