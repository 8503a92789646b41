"""From the fields of a record to the values of a reading: units, scales and sentinels."""

import re
from functools import lru_cache
from typing import NamedTuple

from dewline.formats.cells import is_missing, quantity
from dewline.formats.decoding import Decoding
from dewline.formats.labels import channel_of, unit_of
from dewline.formats.reading import CHANNELS, MAX_COUNT, Values, air, counts, percent
from dewline.formats.stamps import Stamp

ROLES = ("temperature", "humidity", "soil", "light", "soil_raw", "light_raw")
# Unlabelled temperatures above this are more likely Fahrenheit than Celsius.
HOT = 50

# Counts from 1000 up, as a spreadsheet writes them.
_THOUSAND = re.compile(r"\s*1[.,'’\s]0([012]\d)(?:[.,]0+)?\s*")


class Record(NamedTuple):
    """What one reading's lines say, before units and time are settled."""

    n: int
    lines: int
    stamp: Stamp | None
    fields: dict[str, str]  # by role, as written
    units: dict[str, str | None]  # by role, where a label states one
    values: Values | None = None  # a frame's, which need no more work
    problem: str | None = None  # why it is rejected


def measure(record: Record, role: str) -> tuple[float | None, str | None]:
    """A field's number, and the unit that it or its label states."""
    return _measure(role, record.fields.get(role, ""), record.units.get(role))


@lru_cache(maxsize=8192)
def _measure(role: str, text: str, labelled: str | None) -> tuple[float | None, str | None]:
    number, written = quantity(text) or (None, "")
    return number, (unit_of(written, channel_of(role)) if written else None) or labelled


def convert(decoding: Decoding, record: Record) -> tuple[Values, int]:
    """The values, and how many that were written had to be blanked."""
    fields = record.fields
    temperature, humidity = air(*_air(decoding, record))
    soil, soil_raw = _analog(decoding, record, "soil", "soil_raw")
    light, light_raw = _analog(decoding, record, "light", "light_raw")
    kept = (temperature, humidity, soil_raw if soil is None else soil, light_raw if light is None else light)
    blanked = 0
    for channel, value in zip(CHANNELS, kept, strict=True) if None in kept else ():
        if value is None and channel in fields and channel not in decoding.beyond:
            blanked += not is_missing(fields[channel])
    return (temperature, humidity, soil, light, soil_raw, light_raw), blanked


def _air(decoding: Decoding, record: Record) -> tuple[float | None, float | None]:
    temperature, unit = measure(record, "temperature")
    humidity, humidity_unit = measure(record, "humidity")
    if humidity is not None and decoding.fraction and humidity <= 1:
        humidity = round(humidity * 100, 2)
    if humidity_unit == "foreign":
        humidity = None
    unit = unit or decoding.units or ("foreign" if "units" in decoding.needs else "c")
    if temperature is None or unit == "foreign":
        return None, humidity
    if unit == "c" or temperature == humidity == 0:
        return temperature, humidity
    return round((temperature - 32) / 1.8 if unit == "f" else temperature - 273.15, 2), humidity


def _analog(decoding: Decoding, record: Record, channel: str, raw_role: str) -> tuple[float | None, int | None]:
    """Soil or light, as percent and as counts."""
    fields = record.fields
    raw = _counts(fields[raw_role]) if raw_role in fields else None
    if channel not in fields or channel in decoding.beyond:
        return None, raw
    number, unit = measure(record, channel)
    if unit == "foreign":
        return None, raw
    if unit is None and channel in decoding.counts:
        return None, _counts(fields[channel]) if raw is None else raw
    if raw is not None and number is not None:
        # Dewline's own export restates counts as percent. Keeping both would make a different reading of it.
        share = 100 * raw / MAX_COUNT
        if abs(number - (100 - share if channel == "soil" else share)) < 0.06:
            return None, raw
    return percent(number), raw


@lru_cache(maxsize=2048)
def _counts(text: str) -> int | None:
    if match := _THOUSAND.fullmatch(text):
        return counts(1000 + int(match[1]))
    found = quantity(text)
    return counts(found[0]) if found else None
