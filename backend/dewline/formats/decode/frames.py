"""Short cuts for the commonest lines: sound frames, alone or after an ISO time as `bridge --record` and minicom write.

They give what the general path gives, several times sooner, and leave every line that is in any doubt to that path.
"""

import re
from binascii import crc_hqx
from collections.abc import Sequence
from functools import lru_cache

from dewline.channels import FIRST_VALUES, MAX_COUNT
from dewline.formats import frame
from dewline.formats.decode.timeline import Timeline
from dewline.formats.reading import NO_VALUES, Decoded, Values
from dewline.formats.stamps import Day
from dewline.times import HOUR, MINUTE, SECOND

_STAMP = rb"\[?(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d):([0-5]\d)(?:\.(\d{3}))?(Z?)\]?[ \t]"
_LATER = "".join(rf"(?:,{key}=[-\d.]*)?" for key in frame.LATER_KEYS).encode()
_FRAME = (
    rb"\$(DEW,v=1,boot=\d+,seq=\d+,(t=-?\d{1,3}(?:\.\d\d?)?,rh=\d{1,3}(?:\.\d\d?)?),soil=(\d+),light=(\d+)(%b))"
    rb"\*([0-9A-F]{4})\r?" % _LATER
)
_LINE, _ALONE = re.compile(_STAMP + _FRAME).fullmatch, re.compile(_FRAME).fullmatch
_MINUTES = {b"%02d:%02d" % (h, m): h * HOUR + m * MINUTE for h in range(24) for m in range(60)}
_SECONDS = {b"%02d" % second: second * SECOND for second in range(60)}
_COUNTS = {b"%d" % count: count for count in range(MAX_COUNT + 1)}
_NO_LATER = NO_VALUES[len(FIRST_VALUES) :]


@lru_cache(maxsize=8192)
def _values(part: bytes) -> Values:
    """The values in a part of a frame. A station sends the same few again and again."""
    return frame.values_of(frame.pairs_of(part))


def usual_frame(line: bytes) -> Values | None:
    """The values of a line that is a sound frame with each of the first four values in it, and nothing else."""
    if not (match := _ALONE(line)):
        return None
    body, air, soil, light, later, crc = match.groups()
    if crc_hqx(body, 0xFFFF) != int(crc, 16) or soil not in _COUNTS or light not in _COUNTS:
        return None
    return *_values(air)[:4], _COUNTS[soil], _COUNTS[light], *(_values(later)[6:] if later else _NO_LATER)


def read_stamped_frames(lines: Sequence[bytes], begin: int, first: int, timeline: Timeline, into: Decoded) -> int:
    """Add the readings of the lines from index `begin` on, and return the index of the first that it cannot take."""
    append, before = into.readings.append, len(into.readings)
    today, in_utc, midnight = b"", b"", None
    for index in range(begin, len(lines)):
        if not (match := _LINE(lines[index])):
            break
        day, minute, second, fraction, utc, body, air, soil, light, later, crc = match.groups()
        if day != today or utc != in_utc:
            today, in_utc = day, utc
            midnight = timeline.midnight(Day(int(day[:4]), int(day[5:7]), int(day[8:])), 0 if utc else None)
        if midnight is None or crc_hqx(body, 0xFFFF) != int(crc, 16):
            break
        values = _values(air)
        try:
            time = midnight + _MINUTES[minute] + _SECONDS[second] + (int(fraction) if fraction else 0)
            row = (first + index, time, values[0], values[1], None, None, _COUNTS[soil], _COUNTS[light])
        except KeyError:
            break
        append(row + (_values(later)[6:] if later else _NO_LATER))
    for reading in into.readings[before:][-2:]:
        timeline.arrive(reading[1])
    return begin + len(into.readings) - before
