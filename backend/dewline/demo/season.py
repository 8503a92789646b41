"""Made-up weather for a soybean field in a warm summer. It is for showing and testing, and describes no real place."""

import math
import random
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from dewline.demo.board import Sample, Station

_HOUR = 3_600_000
_DAY = 24 * _HOUR
_WARMEST_HOUR = 14
_HOURS_OF_COOLING = 15.5


class _Weather(NamedTuple):
    """An afternoon and the night after it."""

    high: float
    low: float
    driest: float
    dampest: float
    sun: float
    rain: float


_KINDS = {
    ".": _Weather(high=32.0, low=19.0, driest=38, dampest=80, sun=1.0, rain=0.0),  # dry: no wet hour
    "d": _Weather(high=29.5, low=19.5, driest=55, dampest=95, sun=0.85, rain=0.0),  # dew: about 8 wet hours
    "R": _Weather(high=26.0, low=20.5, driest=76, dampest=97, sun=0.45, rain=1.0),  # rain: about 12
}
# A letter a night, up to the last whole one before the season ends; then it starts over. The closing
# wet spell takes soybean rust from low to high within the last week.
_NIGHTS = "RRd.......dd.Rd............dRRRRRd.......d..R.......ddRRR"
_DAYS = len(_NIGHTS)

# In days before the end.
_POWER_CUT = (38.9, 37.6)
_DHT_LOCKED = (17.5, 17.1)


class Season:
    """Eight weeks that lead up to `end`, and the weather after it. Times are milliseconds since the epoch."""

    def __init__(self, end: int, zone: str, seed: int = 0) -> None:
        self.end = end
        self.start = (end - (_DAYS - 1) * _DAY) // _HOUR * _HOUR
        self._zone = ZoneInfo(zone)
        self._seed = seed
        # Wetness models close their day at noon.
        self._first_night = int((self._local_hours(end) - 12) // 24) - _DAYS

    def lines(self, interval: int) -> Iterator[tuple[int, bytes]]:
        """The time and frame of each reading before the end, `interval` milliseconds apart."""
        before, after = Station(boot=1), Station(boot=2)
        for time in range(self.start, self.end, interval):
            days_left = (self.end - time) / _DAY
            if days_left > _POWER_CUT[0]:
                yield time, before.frame(self.sample(time))
            elif days_left <= _POWER_CUT[1]:
                yield time, after.frame(self.sample(time))

    def sample(self, time: int) -> Sample:
        """What a DHT11, the soil probe and the light sensor give at `time`."""
        hours = self._local_hours(time)
        day, since_warmest = divmod(hours - _WARMEST_HOUR, 24)
        night = int(day) - self._first_night
        today, tomorrow = _weather(self._seed, night), _weather(self._seed, night + 1)
        if since_warmest < _HOURS_OF_COOLING:
            afternoon, coolness = today, math.sin(since_warmest / _HOURS_OF_COOLING * math.pi / 2)
        else:
            warming = (since_warmest - _HOURS_OF_COOLING) / (24 - _HOURS_OF_COOLING)
            afternoon, coolness = tomorrow, (1 + math.cos(warming * math.pi)) / 2

        noise = random.Random(time * 1000 + self._seed)
        moisture = _between(_moisture(night - 1), _moisture(night), since_warmest / 24)
        soil = round(_between(880, 330, moisture) + noise.gauss(0, 2))
        sun = max(0.0, math.sin((hours % 24 - 6) / 12.5 * math.pi))
        light = round(12 + 940 * afternoon.sun * sun**0.6 * noise.uniform(0.94, 1) + noise.uniform(0, 4))
        if _DHT_LOCKED[1] < (self.end - time) / _DAY <= _DHT_LOCKED[0]:
            return Sample(None, None, soil, light)
        temperature = _between(afternoon.high, today.low, coolness) + noise.gauss(0, 0.1)
        humidity = _between(afternoon.driest, today.dampest, coolness) + noise.gauss(0, 0.4)
        return Sample(round(temperature, 1), round(humidity), soil, light)

    def _local_hours(self, time: int) -> float:
        return datetime.fromtimestamp(time / 1000, self._zone).replace(tzinfo=UTC).timestamp() / 3600


@lru_cache(maxsize=256)
def _weather(seed: int, night: int) -> _Weather:
    usual, chance = _KINDS[_NIGHTS[night % _DAYS]], random.Random(f"{seed} {night}")
    return usual._replace(
        high=usual.high + chance.uniform(-1.5, 1.5),
        low=usual.low + chance.uniform(-1, 1),
        driest=usual.driest + chance.uniform(-3, 3),
        dampest=usual.dampest + chance.uniform(-0.5, 0.5),
    )


@lru_cache(maxsize=256)
def _moisture(night: int) -> float:
    """From 0 to 1 after that night: rain fills the soil, and each day takes a tenth of what it holds."""
    moisture = 0.0
    for earlier in range(night - 30, night + 1):
        moisture = _between(0.9 * moisture, 1, 0.6 * _KINDS[_NIGHTS[earlier % _DAYS]].rain)
    return moisture


def _between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share
