"""The line that Dewline's own firmware sends: `$DEW,v=1,boot=7,seq=412,t=23.4,rh=87,soil=512,light=733*CCCC`.

The keys of later channels are optional, and follow `light` in the order of the table of channels.
"""

import re
from binascii import crc_hqx
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from dewline.channels import CHANNELS, FIRST_VALUES, LATER_VALUES, MAX_COUNT, VALUES
from dewline.formats.decoding import EDITION, NO_VALUES, Unreadable, Values, plausible

START = b"$DEW,"
# Each key of a frame, with the value that it carries.
KEYS = {each.frame_key: each.raw if each.analog else each.id for each in CHANNELS.values() if each.frame_key}
KEYS["tips"] = "rain_tips"  # since the frame's `boot`, which is stored beside them
LATER_KEYS = [key for key, name in KEYS.items() if name not in FIRST_VALUES]
# The commonest line by far, for short cuts that give what `read` gives several times sooner.
USUAL = (
    rb"\$(DEW,v=1,boot=([0-9]++),seq=[0-9]++,(t=[-.0-9]{0,8}+,rh=[-.0-9]{0,8}+),soil=([0-9]++),light=([0-9]++)(%b))"
    rb"\*([0-9A-F]{4})\r?" % "".join(rf"(?:,{key}=[-.0-9]*+)?+" for key in LATER_KEYS).encode()
)
COUNTS = {b"%d" % count: count for count in range(MAX_COUNT + 1)}
NO_LATER = NO_VALUES[len(FIRST_VALUES) :]

_TIPS, _BOOT = LATER_VALUES.index("rain_tips"), LATER_VALUES.index("boot")
_ONLY_USUAL = re.compile(USUAL).fullmatch
_WHOLE = re.compile(rb"\$(DEW,[^$*]*)\*([0-9A-F]{4})")
_NUMBER = re.compile(r"-?[0-9]{1,12}(?:\.[0-9]{1,9})?")
_MARKS = re.compile(rb"\$DEW|DEW,v=|boot=\d*,seq=|seq=\d*,t=|=[\w.-]{0,40}\*[0-9A-F]{0,4}\s*$")
_VALUE = re.compile(r"=[-\d.]*")
_SKELETONS = [  # a frame without its values, for each choice of optional keys
    f"$DEW,v=,boot=,seq=,t=,rh=,soil=,light=,{''.join(later)}err="
    for later in product(*(("", f"{key}=,") for key in LATER_KEYS))
]


class Frame(NamedTuple):
    boot: int | None
    seq: int | None
    values: Values


def encode(boot: int, seq: int, *values: float | None, error: str | None = None) -> bytes:
    """A frame, without a line ending. The values are in the order of KEYS."""
    cells = (
        f",{key}={'' if value is None else format(round(value, 1), '.1f' if key == 't' else '.12g')}"
        for key, value in zip(KEYS, values, strict=False)
    )
    body = f"DEW,v=1,boot={boot},seq={seq}{''.join(cells)}{f',err={error}' if error else ''}"
    return f"${body}*{crc_hqx(body.encode(), 0xFFFF):04X}".encode()


def parse(line: bytes) -> Frame | None:
    """The sound frame in a line, whatever junk is around it, or None."""
    try:
        return read(line)
    except Unreadable:
        return None


def read(line: bytes, edition: int = EDITION) -> Frame:
    """As `parse`, but it says what is wrong."""
    pairs = _checked_pairs(line)
    return Frame(_counter(pairs, "boot"), _counter(pairs, "seq"), _values(pairs, edition))


def boot_of(line: bytes) -> int | None:
    """The boot counter of the sound frame in a line."""
    try:
        return _counter(_checked_pairs(line), "boot")
    except Unreadable:
        return None


def unknown_keys(line: bytes) -> list[str]:
    """The keys of a sound frame that have a number which is not read."""
    pairs = _pairs(match[1]) if (match := _WHOLE.search(line)) and parse(line) else {}
    return [
        key for key, text in pairs.items() if key not in ("v", "boot", "seq", "err", *KEYS) and _NUMBER.fullmatch(text)
    ]


@lru_cache(maxsize=8192)
def air_values(part: bytes, edition: int) -> Values:
    """The first four values, from a frame's `t` and `rh`. A station sends the same few again and again."""
    return _values(_pairs(part), edition)[:4]


@lru_cache(maxsize=8192)
def later_values(part: bytes, boot: bytes) -> Values:
    """The values after the first six, from a frame's optional keys."""
    values = list(NO_LATER)
    for pair in part.split(b",")[1:]:
        place, value = _later_value(pair)
        values[place] = value
    if values[_TIPS] is not None:
        values[_BOOT] = _later_value(b"boot=" + boot)[1]
    return tuple(values)


@lru_cache(maxsize=4096)
def _later_value(pair: bytes) -> tuple[int, float | None]:
    key, _, text = pair.decode().partition("=")
    name = KEYS.get(key, key)
    return LATER_VALUES.index(name), plausible(name, float(text) if _NUMBER.fullmatch(text) else None)


def usual_values(line: bytes, edition: int = EDITION) -> Values | None:
    """The values of a line that is a USUAL frame and nothing else. None leaves the line to `read`."""
    if not (match := _ONLY_USUAL(line)):
        return None
    body, boot, air, soil, light, later, crc = match.groups()
    if crc_hqx(body, 0xFFFF) != int(crc, 16) or soil not in COUNTS or light not in COUNTS:
        return None
    rest = later_values(later, boot) if later and edition > 1 else NO_LATER
    return *air_values(air, edition), COUNTS[soil], COUNTS[light], *rest


def is_marked(line: bytes) -> bool:
    """Whether a line bears a mark that only a frame has, sound or not."""
    return START in line or _MARKS.search(line) is not None


def could_be_piece(text: str) -> bool:
    """Whether this could have been cut from the middle of a frame, as `t=18.0,rh=8` could."""
    piece = _VALUE.sub("=", text.lstrip("-.0123456789"))
    return "=" in piece and any(piece.partition(",err=")[0] in skeleton for skeleton in _SKELETONS)


def _checked_pairs(line: bytes) -> dict[str, str]:
    match = _WHOLE.search(line)
    if not match:
        raise Unreadable("rejected.frame")
    if crc_hqx(match[1], 0xFFFF) != int(match[2], 16):
        raise Unreadable("rejected.checksum")
    pairs = _pairs(match[1])
    if pairs.get("v") != "1":
        raise Unreadable("rejected.version")
    return pairs


def _counter(pairs: dict[str, str], key: str) -> int | None:
    return int(float(text)) if _NUMBER.fullmatch(text := pairs.get(key, "")) else None


def _pairs(body: bytes) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in body.decode("latin-1").split(","))


def _values(pairs: dict[str, str], edition: int) -> Values:
    sent = {name: float(pairs[key]) for key, name in KEYS.items() if key in pairs and _NUMBER.fullmatch(pairs[key])}
    if sent.get("temperature") == sent.get("humidity") == 0:  # what a DHT that did not answer reads as
        del sent["temperature"]
    if plausible("rain_tips", sent.get("rain_tips")) is not None and _NUMBER.fullmatch(pairs.get("boot", "")):
        sent["boot"] = float(pairs["boot"])
    values = tuple([plausible(name, sent[name], edition) if name in sent else None for name in VALUES])
    return values if edition > 1 else values[: len(FIRST_VALUES)] + NO_LATER
