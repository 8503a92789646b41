"""From the fields of a draft to the values of a reading: units, scales and sentinels."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from dewline.channels import ANALOG, CHANNELS, VALUES
from dewline.formats.cells import is_missing, quantity
from dewline.formats.decoding import Decoding, Values, plausible
from dewline.formats.labels import CONVERSIONS, unit_of
from dewline.formats.stamps import Stamp
from dewline.formats.weather.names import unit_in
from dewline.formats.weather.units import CHANNEL_OF, FACTORS, converted
from dewline.formats.words import plain
from dewline.locales import Message

# Unlabelled temperatures above this are more likely Fahrenheit than Celsius.
HOT = 50
# Leaf wetness is left out, as its scale is chosen with the other weather channels'.
SCALED = tuple(name for name in ANALOG if name not in CHANNEL_OF)
_NONE: dict[str, Any] = dict.fromkeys(VALUES)
_ANALOG = [(name, CHANNELS[name].raw, analog) for name, analog in ANALOG.items()]
# Counts from 1000 up, as a spreadsheet writes them.
_THOUSAND = re.compile(r"\s*1[.,'’\s]0([012]\d)(?:[.,]0+)?\s*")


class Draft(NamedTuple):
    """What one reading's lines say, before its units and its time are worked out."""

    n: int
    lines: int
    stamp: Stamp | None
    fields: dict[str, str]  # by role, as written
    units: dict[str, str | None]  # by role, where a label states one
    values: Values | None = None  # a frame's, which need no more work
    problem: Message | None = None  # why it is rejected


def measure(draft: Draft, role: str) -> tuple[float | None, str | None]:
    """A field's number, and the unit that it or its label states."""
    return _measure(role, draft.fields.get(role, ""), draft.units.get(role))


@lru_cache(maxsize=8192)
def _measure(role: str, text: str, labelled: str | None) -> tuple[float | None, str | None]:
    number, written = quantity(text) or (None, "")
    return number, (unit_of(written, role) if written else None) or labelled


def assumed_units(decoding: Decoding) -> dict[str, str]:
    """For `convert`: what a channel's values are in when they do not say, unless that is the channel's own unit."""
    air = {"temperature": decoding.units or ("foreign" if "units" in decoding.needs else "c")}
    air |= {"humidity": "fraction"} if decoding.fraction else {}
    analog = dict.fromkeys(decoding.counts, "counts") | dict.fromkeys(decoding.beyond, "beyond")
    return air | analog | {source.role: source.unit for source in decoding.weather}


def convert(draft: Draft, assumed: dict[str, str], decoding: Decoding) -> tuple[Values, int]:
    """The values, and how many that were written had to be blanked."""
    if draft.values:
        return draft.values, 0
    values, lost = _NONE.copy(), []
    for role, text in draft.fields.items():
        if role in values and assumed.get(role) != "beyond":
            name, value = field_value(role, text, draft.units.get(role), assumed, decoding)
            if value is None:
                lost.append(role)
            elif name == role or values[name] is None:
                values[name] = value
    if "humidity" in lost and values["temperature"] is not None and _is_silent_dht(draft, values["temperature"]):
        values["temperature"] = None
        lost.append("temperature")
    for name, raw, analog in _ANALOG:
        # Dewline's own export restates counts as percent. Keeping both would make a different reading of it.
        has_both = values[name] is not None and values[raw] is not None
        if has_both and abs(values[name] - 100 * (values[raw] - analog.zero) / (analog.full - analog.zero)) < 0.06:
            values[name] = None
    blanked = 0
    for role in lost:
        is_lost = values.get(CHANNELS[role].raw) is None if role in CHANNELS else role in CHANNEL_OF
        blanked += is_lost and not is_missing(draft.fields[role])
    return tuple(values.values()), blanked


def field_value(
    role: str, text: str, labelled: str | None, assumed: dict[str, str], decoding: Decoding
) -> tuple[str, float | None]:
    """Which of VALUES a field gives, and its number."""
    if (unit := assumed.get(role)) == "beyond":
        return role, None
    if role in CHANNEL_OF:
        return role, _weather_value(role, text, labelled or unit, decoding.step)
    return _value(role, text, labelled, unit, decoding.edition)


def _is_silent_dht(draft: Draft, celsius: float) -> bool:
    """A DHT that did not answer reads as 0 degrees with 0 %."""
    humidity, unit = measure(draft, "humidity")
    return humidity == 0 and unit != "foreign" and 0 in (celsius, measure(draft, "temperature")[0])


@lru_cache(maxsize=8192)
def _weather_value(role: str, text: str, unit: str | None, step: int) -> float | None:
    if unit == "counts" and (match := _THOUSAND.fullmatch(text)):
        return plausible(role, 1000 + int(match[1]))
    number, written = quantity(text) or (None, "")
    unit = unit_in(plain(written), CHANNEL_OF[role]) if written else unit
    if number is None or unit is None or unit not in FACTORS[role]:
        return None
    return plausible(role, converted(role, number, unit, step))


@lru_cache(maxsize=8192)
def _value(role: str, text: str, labelled: str | None, assumed: str | None, edition: int) -> tuple[str, float | None]:
    number, unit = _measure(role, text, labelled)
    if role not in CHANNELS or (unit is None and assumed == "counts"):
        name = CHANNELS[role].raw if role in CHANNELS else role
        return name, plausible(name, 1000 + int(match[1]) if (match := _THOUSAND.fullmatch(text)) else number)
    unit = unit or assumed
    if number is None or unit == "foreign":
        return role, None
    if assumed == "fraction" and number <= 1:
        number = round(number * 100, 2)
    elif other := CONVERSIONS.get((role, unit or "")):
        number = round((number - other.zero) / other.per, 2)
    return role, plausible(role, number, edition)
