"""Weather to measure with: a daily cycle, with the noise of real sensors so that it compresses no better."""

import math
import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dewline import times
from dewline.formats import frame

STEP = 10 * times.SECOND
A_DAY = times.DAY // STEP

_noise = random.Random(0)


class Sample(NamedTuple):
    time: int
    temperature: float
    humidity: int
    soil: int
    light: int
    tips: int
    leaf: int
    wind: float
    solar: int

    def frame(self, *, rain: bool = False) -> bytes:
        values = (self.temperature, self.humidity, self.soil, self.light, *[self.tips] * rain)
        return frame.encode(1, self.time // STEP % 1_000_000, *values)


def sample_at(time: int) -> Sample:
    """Two nights in three are wet, and every third afternoon has a shower of 20 tips."""
    warmth = math.cos(2 * math.pi * (time % times.DAY - 14 * times.HOUR) / times.DAY)
    is_dry_night = (time + 12 * times.HOUR) // times.DAY % 3 == 0
    humidity = round(75 - 21 * max(warmth, -0.5 if is_dry_night else -1) + _noise.uniform(-0.6, 0.6))
    showers, since = divmod(time - 15 * times.HOUR, 3 * times.DAY)
    return Sample(
        time,
        round(23 + 6 * warmth + _noise.uniform(-0.15, 0.15), 1),
        humidity,
        soil=_noise.randint(497, 503),
        light=round(30 + 880 * max(warmth, 0)) + _noise.randint(-3, 3),
        tips=20 * (showers % 1000) + min(since // (3 * times.MINUTE), 20),
        leaf=_noise.randint(78, 82) if humidity >= 90 else _noise.randint(0, 3),
        wind=round(_noise.uniform(0, 4), 1),
        solar=round(900 * max(warmth, 0) * _noise.uniform(0.9, 1)),
    )


def frame_at(time: int) -> bytes:
    return sample_at(time).frame()


def write_log(path: Path, count: int, end: int) -> None:
    """A terminal's log of `count` frames, in UTC, that ends at `end`. Its weather repeats every nine days."""
    first = end - count * STEP
    cycle = [
        (b"%02d:%02d:%02d" % times.to_datetime(time).timetuple()[3:6], frame_at(time))
        for time in range(first, first + 9 * times.DAY, STEP)
    ]
    date_of = cache(lambda day: times.iso(day * times.DAY)[:10].encode())
    with path.open("wb") as log:
        for n, time in enumerate(range(first, end, STEP)):
            log.write(b"[%s %s] %s\r\n" % (date_of(time // times.DAY), *cycle[n % len(cycle)]))
