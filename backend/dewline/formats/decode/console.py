"""Lines that hold a weather console's upload, such as `dateutc=now&tempf=59.0&humidity=93`.

A stream reads one key for each channel: the one that the user names, or else the best in the first upload that has
any. It keeps to that key, so a sensor whose battery dies leaves a gap, and is not replaced by one that is elsewhere.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import parse_qsl

from dewline.channels import VALUES
from dewline.formats.cells import quantity
from dewline.formats.decode.console_keys import HALLMARKS, KEYS, TIME
from dewline.formats.decode.values import Draft, convert
from dewline.formats.decoding import NO_VALUES, Decoded, Decoding
from dewline.formats.labels import SKIP
from dewline.locales import message
from dewline.times import SECOND

Line = tuple[int, int, bytes]  # its number, its time and its data
Form = dict[str, str]  # by key, in lower case

AIR = ("temperature", "humidity")
_FORM = re.compile(rb"[\w.-]+=[^&]*&")
_TELLING = (HALLMARKS | KEYS.keys()) - {"humidity"}  # which any sketch may print
_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)[ T+](\d\d?):(\d\d?):(\d\d?)(?:\.\d+)?Z?")
_NO_SENSOR = -999  # consoles send -9999, and some -999, for a sensor that they do not hear
# Three tips of a bucket, in inches. A tipping gauge that is still at zero after this much is absent or blocked.
_SURELY_TIPS = 0.03


def parse(data: bytes) -> Form:
    return {key.strip().lower(): value.strip() for key, value in parse_qsl(data.decode(errors="replace"))}


def is_upload(data: bytes) -> bool:
    return bool(_FORM.match(data)) and not _TELLING.isdisjoint(parse(data))


def are_uploads(decoding: Decoding, lines: Sequence[Line]) -> bool:
    if decoding.payload == "any" and decoding.reads_weather:
        return bool(lines) and all(is_upload(data) for _, _, data in lines)
    return decoding.payload == "console"


def sent_time(form: Form) -> int | None:
    """What the console's clock said, right or wrong. None for `now`, and for what is no date."""
    if match := _DATE.fullmatch(form.get(TIME, "")):
        year, month, day, hour, minute, second = map(int, match.groups())
        with suppress(ValueError):
            return int(datetime(year, month, day, hour, minute, second, tzinfo=UTC).timestamp()) * SECOND
    return None


def measured(form: Form) -> dict[str, float]:
    """The known keys that have a number, best first."""
    numbers = {name: found[0] for name in KEYS if name in form and (found := quantity(form[name]))}
    # Firmware that sends Fahrenheit may mean inches by the metric dialect's names, so those are then left alone.
    doubtful = "mm" if "tempf" in form else None
    return {name: number for name, number in numbers.items() if number > _NO_SENSOR and KEYS[name].unit != doubtful}


def value_of(name: str, number: float) -> float | None:
    """A key's number in its channel's unit. None for a rain total, which takes the upload before to understand."""
    key = KEYS[name]
    values, _ = convert(Draft(0, 1, None, {key.role: str(number)}, {key.role: key.unit}), {}, Decoding())
    value: float | None = values[VALUES.index(key.channel)]
    return value


def sensors(form: Form, channel: str) -> list[str]:
    """The best key of each sensor that gives the channel, best first."""
    best: dict[object, str] = {}
    for name in measured(form):
        if KEYS[name].channel == channel:
            best.setdefault(KEYS[name].sensor, name)
    return list(best.values())


def named(decoding: Decoding) -> dict[str, str]:
    """By channel, the keys that the user chose."""
    given = ((name.lower(), role) for name, role in decoding.names)
    return {role: name for name, role in given if name in KEYS and KEYS[name].channel == role}


def chosen(decoding: Decoding) -> dict[str, str]:
    """By channel, the keys that are read."""
    return {channel: name for name, channel in decoding.labels} | named(decoding)


def learn(decoding: Decoding, lines: Sequence[Line]) -> Decoding:
    keys, by_user, heard = chosen(decoding), named(decoding), dict.fromkeys(decoding.unread)
    skipped = {KEYS[name.lower()] for name, role in decoding.names if role == SKIP and name.lower() in KEYS}
    unwanted = {(key.channel, key.sensor) for key in skipped}
    # An extra thermometer is as often in the house as in the crop, so only the user can choose one.
    air = next((KEYS[by_user[channel]].sensor for channel in AIR if channel in by_user), ("outdoor", None))
    for _, _, data in lines:
        numbers = measured(parse(data))
        heard |= dict.fromkeys(numbers)
        usable = [name for name in numbers if (KEYS[name].channel, KEYS[name].sensor) not in unwanted]
        for name in usable:
            if KEYS[name].channel not in AIR or KEYS[name].sensor == air:
                keys.setdefault(KEYS[name].channel, name)
        piezo = next((name for name in usable if KEYS[name].kind == "piezo"), None)
        if piezo and "rain" not in by_user and numbers.get(keys["rain"]) == 0 and numbers[piezo] >= _SURELY_TIPS:
            keys["rain"] = keys["rain"] if KEYS[keys["rain"]].kind == "piezo" else piezo
    read = {(channel, KEYS[name].sensor) for channel, name in keys.items()}
    return replace(
        decoding,
        payload="console",
        labels=tuple(sorted((name, channel) for channel, name in keys.items())),
        unread=tuple(name for name in heard if (KEYS[name].channel, KEYS[name].sensor) not in read),
        needs=() if "temperature" in keys else ("columns",),
    )


def decode(decoding: Decoding, lines: Sequence[Line]) -> Decoded:
    if decoding.payload != "console":  # the live consumer may see a stream's first lines before they are stored
        decoding = learn(decoding, lines)
    decoded, keys = Decoded(consumed=len(lines)), {name: KEYS[name] for name in chosen(decoding).values()}
    units: dict[str, str | None] = {key.role: key.unit for key in keys.values()}
    for n, time, data in lines:
        form = parse(data)
        fields = {key.role: form[name] for name, key in keys.items() if name in form}
        values, blanked = convert(Draft(n, 1, None, fields, units), {}, decoding)
        decoded.blanked += blanked
        if values == NO_VALUES:
            decoded.rejected.append((n, message("rejected.console_nothing")))
        else:
            decoded.readings.append((n, time, *values))
    return decoded
