"""A simulated station: made-up weather for a soybean field in summer, the firmware's frames, and a serial port.

The weather is for showing and testing, and describes no real place.
"""

import contextlib
import math
import os
import random
import select
import threading
import tty
from binascii import crc_hqx
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from time import monotonic
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from dewline.channels import MM_PER_TIP
from dewline.times import DAY, HOUR

_POLL_SECONDS = 0.05
# pyserial empties the port just after opening it, so a line sent at once would be lost.
_BOOT_SECONDS = 0.3
_WARMEST_HOUR = 14
_HOURS_OF_COOLING = 15.5
_RAIN_STARTS, _RAIN_LASTS = 6, 5  # hours, from the warmest
_HUMIDITY_ERROR = -7  # so that the station has a threshold to learn


class Sample(NamedTuple):
    """What the sensors give at one moment. Temperature and humidity are None when the DHT does not answer."""

    temperature: float | None
    humidity: float | None
    soil: int
    light: int
    tips: int | None = None  # of the rain gauge, if there is one, counted from any moment


class Station:
    """One boot of the firmware."""

    def __init__(self, boot: int = 1) -> None:
        self._boot = boot
        self._seq = 0
        self._tips_at_boot = 0

    def frame(self, sample: Sample) -> bytes:
        """The next line, with its ending."""
        if sample.temperature is None or sample.humidity is None:
            air, error = "t=,rh=", ",err=dht_timeout"
        else:
            air, error = f"t={sample.temperature:z.1f},rh={round(sample.humidity, 1):g}", ""
        if self._seq == 0:
            self._tips_at_boot = sample.tips or 0
        gauge = "" if sample.tips is None else f",tips={sample.tips - self._tips_at_boot}"
        body = f"DEW,v=1,boot={self._boot},seq={self._seq},{air},soil={sample.soil},light={sample.light}{gauge}{error}"
        self._seq += 1
        return f"${body}*{crc_hqx(body.encode(), 0xFFFF):04X}\r\n".encode()


class SimulatedPort:
    """While a program has `path` open, it gets `next_line()` at once and then every `interval` seconds."""

    def __init__(self, next_line: Callable[[], bytes], interval: float = 10.0) -> None:
        self._next_line = next_line
        self._interval = interval
        self._master, slave = os.openpty()
        tty.setraw(slave)
        self.path = os.ttyname(slave)
        os.close(slave)
        os.set_blocking(self._master, False)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._play, name="simulated station", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()
        os.close(self._master)

    def _play(self) -> None:
        hang_up = select.poll()
        hang_up.register(self._master, select.POLLHUP)
        due = monotonic() + _BOOT_SECONDS
        while not self._stop.wait(min(_POLL_SECONDS, self._interval)):
            now = monotonic()
            if hang_up.poll(0):
                due = now + _BOOT_SECONDS
            elif now >= due:
                due = max(due + self._interval, now)
                with contextlib.suppress(OSError):  # like a real port, it drops what nobody reads
                    os.write(self._master, self._next_line())


class _Weather(NamedTuple):
    """An afternoon and the night after it."""

    high: float
    low: float
    driest: float
    dampest: float  # beyond 100, the air stays saturated for hours: fog
    sun: float
    rain: float  # mm


_KINDS = {
    ".": _Weather(high=32.0, low=19.0, driest=42, dampest=82, sun=1.0, rain=0.0),  # dry: no wet hour
    "d": _Weather(high=29.5, low=19.5, driest=57, dampest=97, sun=0.85, rain=0.0),  # dew: about 8 wet hours
    "R": _Weather(high=26.0, low=20.5, driest=73, dampest=103, sun=0.45, rain=14.0),  # rain and fog: about 12
}
# One letter of _KINDS for each night before the season's end, after which the pattern repeats.
# The closing wet spell takes soybean rust from low to high within the last week.
_NIGHTS = "RRd.......dd.Rd............dRRRRRd.......d..R.......ddRRR"
_DAYS = len(_NIGHTS)

# In days before the end.
_POWER_CUT = (38.9, 37.6)
_DHT_LOCKED = (17.5, 17.1)


class Season:
    """Eight weeks that lead up to `end`, and the weather after it. Times are milliseconds since the epoch."""

    def __init__(self, end: int, zone: str, seed: int = 0) -> None:
        self.end = end
        self.start = (end - (_DAYS - 1) * DAY) // HOUR * HOUR
        self._zone = ZoneInfo(zone)
        self._seed = seed
        # Wetness models close their day at noon.
        self._first_night = int((self._local_hours(end) - 12) // 24) - _DAYS

    def lines(self, interval: int) -> Iterator[tuple[int, bytes]]:
        """The time and frame of each reading before the end, `interval` milliseconds apart."""
        before, after = Station(boot=1), Station(boot=2)
        for time in range(self.start, self.end, interval):
            days_left = (self.end - time) / DAY
            if days_left > _POWER_CUT[0]:
                yield time, before.frame(self.sample(time))
            elif days_left <= _POWER_CUT[1]:
                yield time, after.frame(self.sample(time))

    def sample(self, time: int) -> Sample:
        """What a DHT11 that reads low, the soil probe, the light sensor and the rain gauge give at `time`."""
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
        fallen = (1 - math.cos(math.pi * min(max((since_warmest - _RAIN_STARTS) / _RAIN_LASTS, 0), 1))) / 2
        tips = int((_rain_before(self._seed, night) + today.rain * fallen) / MM_PER_TIP)
        if _DHT_LOCKED[1] < (self.end - time) / DAY <= _DHT_LOCKED[0]:
            return Sample(None, None, soil, light, tips)
        temperature = _between(afternoon.high, today.low, coolness) + noise.gauss(0, 0.1)
        humidity = min(_between(afternoon.driest, today.dampest, coolness), 100) + _HUMIDITY_ERROR + noise.gauss(0, 0.4)
        return Sample(round(temperature, 1), round(humidity), soil, light, tips)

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
        rain=usual.rain * chance.uniform(0.4, 1.6),
    )


@lru_cache(maxsize=256)
def _rain_before(seed: int, night: int) -> float:
    """All that fell from the season's start up to that night, in mm."""
    return sum(_weather(seed, earlier).rain for earlier in range(night))


@lru_cache(maxsize=256)
def _moisture(night: int) -> float:
    """From 0 to 1 after that night: rain fills the soil, and each day takes a tenth of what it holds."""
    moisture = 0.0
    for earlier in range(night - 30, night + 1):
        moisture = _between(0.9 * moisture, 1, 0.6 if _KINDS[_NIGHTS[earlier % _DAYS]].rain else 0)
    return moisture


def _between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share
