"""Short cuts for the commonest lines: sound frames, alone or after an ISO time as `bridge --record` and minicom write.

They give what the general path gives, several times sooner, and leave every line that is in any doubt to that path.
"""

import re
from binascii import crc_hqx
from collections.abc import Sequence
from functools import lru_cache

from dewline.formats.decode.timeline import Timeline
from dewline.formats.reading import MAX_COUNT, Decoded, Values, air
from dewline.formats.stamps import Day
from dewline.times import HOUR, MINUTE, SECOND

_STAMP = rb"\[?(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d):([0-5]\d)(?:\.(\d{3}))?(Z?)\]?[ \t]"
_FRAME = (
    rb"\$(DEW,v=1,boot=\d+,seq=\d+,t=(-?\d{1,3}(?:\.\d\d?)?,rh=\d{1,3}(?:\.\d\d?)?),soil=(\d+),light=(\d+))"
    rb"\*([0-9A-F]{4})\r?"
)
_LINE, _ALONE = re.compile(_STAMP + _FRAME).fullmatch, re.compile(_FRAME).fullmatch
_MINUTES = {b"%02d:%02d" % (h, m): h * HOUR + m * MINUTE for h in range(24) for m in range(60)}
_SECONDS = {b"%02d" % second: second * SECOND for second in range(60)}
_COUNTS = {b"%d" % count: count for count in range(MAX_COUNT + 1)}


def usual_frame(line: bytes) -> Values | None:
    """The values of a line that is a sound frame with every value in it, and nothing else."""
    if not (match := _ALONE(line)):
        return None
    body, pair, soil, light, crc = match.groups()
    if crc_hqx(body, 0xFFFF) != int(crc, 16):
        return None
    return (*_air(pair), None, None, _COUNTS[soil], _COUNTS[light]) if soil in _COUNTS and light in _COUNTS else None


@lru_cache(maxsize=1024)
def _air(pair: bytes) -> tuple[float | None, float | None]:
    temperature, _, humidity = pair.partition(b",rh=")
    return air(float(temperature), float(humidity))


def read_stamped_frames(lines: Sequence[bytes], begin: int, first: int, timeline: Timeline, into: Decoded) -> int:
    """Add the readings of the lines from index `begin` on, and return the index of the first that it cannot take."""
    append = into.readings.append
    today, in_utc, midnight = b"", b"", None
    stop = len(lines)
    for index in range(begin, stop):
        match = _LINE(lines[index])
        if not match:
            stop = index
            break
        day, minute, second, fraction, utc, body, pair, soil, light, crc = match.groups()
        if day != today or utc != in_utc:
            today, in_utc = day, utc
            midnight = timeline.midnight(Day(int(day[:4]), int(day[5:7]), int(day[8:])), 0 if utc else None)
        if midnight is None or crc_hqx(body, 0xFFFF) != int(crc, 16):
            stop = index
            break
        temperature, humidity = _air(pair)
        try:
            time = midnight + _MINUTES[minute] + _SECONDS[second] + (int(fraction) if fraction else 0)
            append((first + index, time, temperature, humidity, None, None, _COUNTS[soil], _COUNTS[light]))
        except KeyError:
            stop = index
            break
    for reading in into.readings[-min(stop - begin, 2) :] if stop > begin else ():
        timeline.arrive(reading[1])
    return stop
