"""A decoding in words, so that the user can see at a glance whether a file was understood."""

from collections.abc import Collection
from typing import NamedTuple

from dewline import times
from dewline.formats.decode.values import ROLES
from dewline.formats.decoding import Decoding
from dewline.formats.labels import SKIP, channel_of, unit_of
from dewline.formats.reading import CHANNELS

_PAYLOADS = {"frame": "Dewline frames", "json": "JSON lines", "text": "labelled text"}
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "blanks"}
_PREFIXES = {"stamp": "a time stamp", "epoch": "Unix time", "elapsed": "elapsed seconds"}
_UNITS = {"c": "°C", "f": "°F", "k": "K", "percent": "percent", "counts": "counts", "foreign": "an unknown unit"}
_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_FRAME = {
    "temperature": ("t", "c"),
    "humidity": ("rh", "percent"),
    "soil": ("soil", "counts"),
    "light": ("light", "counts"),
}


class Source(NamedTuple):
    """Where a channel's values come from."""

    channel: str
    label: str
    unit: str


class Description(NamedTuple):
    format: str
    columns: list[Source]
    time: str
    zone: str


def describe(decoding: Decoding, told: Collection[str]) -> Description:
    """`told` names the options that the user gave, as against what was assumed."""
    form = _PAYLOADS.get(decoding.payload) or f"a table separated by {_DELIMITERS[decoding.delimiter]}"
    if decoding.prefix:
        form += f", each line after {_PREFIXES[decoding.prefix]}"
    found = [(column.label or f"column {column.position + 1}", column.role, column.unit) for column in decoding.columns]
    found += [
        (label, role, unit_of(label, channel_of(role)) if role in ROLES else None)
        for label, role in decoding.labels
        if role != SKIP
    ]
    if decoding.payload == "frame":
        found = [(key, channel, unit) for channel, (key, unit) in _FRAME.items()]
    columns = [
        Source(channel, label, _unit(decoding, channel, unit, told))
        for channel in CHANNELS
        for label, role, unit in found
        if channel_of(role) == channel
    ]
    clock = [label for label, role, _ in found if role not in (*ROLES, "station")]
    return Description(form, columns, _time(decoding, clock), _zone(decoding))


def _unit(decoding: Decoding, channel: str, unit: str | None, told: Collection[str]) -> str:
    if channel == "humidity":
        return "a fraction of 1" if decoding.fraction else "percent"
    if channel in decoding.beyond:
        return "not read: neither percent nor counts up to 1023"
    if unit:
        return _UNITS[unit]
    if channel == "temperature":
        return _UNITS[decoding.units or "c"] + ("" if "units" in told else ", assumed")
    return "counts" if channel in decoding.counts else "percent" + ("" if "scale" in told else ", assumed")


def _time(decoding: Decoding, labels: list[str]) -> str:
    source = {
        "fields": " and ".join(labels),
        "prefix": "the start of each line",
        "interval": f"readings {decoding.interval / times.SECOND:g} s apart",
    }[decoding.clock]
    remarks = [source, _ORDERS.get(decoding.date_order or ""), "newest first" * decoding.newest_first]
    return ", ".join(filter(None, remarks))


def _zone(decoding: Decoding) -> str:
    if decoding.offset is None:
        return f"{decoding.zone}, for times that state none"
    hours, minutes = divmod(abs(decoding.offset) // times.MINUTE, 60)
    shift = f"{'-' if decoding.offset < 0 else '+'}{hours:02}:{minutes:02}" if decoding.offset else ""
    return f"UTC{shift}, as the file states"
