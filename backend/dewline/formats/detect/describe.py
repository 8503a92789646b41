"""A decoding in words, so that the user can see at a glance whether a file was understood."""

from collections.abc import Callable
from typing import Any

from dewline import times
from dewline.channels import ANALOG, CHANNELS
from dewline.formats import frame
from dewline.formats.decoding import DEGREES, TIME_ROLES, Decoding, Source
from dewline.formats.labels import SKIP, UNIT_NAMES, channel_of, unit_of
from dewline.formats.options import Options
from dewline.formats.weather.units import CHANNEL_OF, ENERGIES, FACTORS
from dewline.locales import Message, message

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "blanks"}
_WORDED = {
    "%": "format.unit.percent",
    "counts": "format.unit.counts",
    "0-15": "weather.unit.davis",
    "0-1": "format.unit.fraction",
}
_WORDED |= {unit: f"weather.unit.{unit}" for unit in ("in", "knots", "tips", "minutes", "hours")}
_SYMBOLS = {name: symbol for symbol, name in UNIT_NAMES.items()}


def describe(decoding: Decoding, options: Options, say: Callable[[Message], str]) -> dict[str, Any]:
    """The `format`, the `time` and the `zone`, and the source and unit of each channel in `columns`."""
    form = message(f"format.{_DELIMITERS[decoding.delimiter] if decoding.payload == 'table' else decoding.payload}")
    form = message("format.fixed_width") if decoding.cuts else form
    form = message("format.on_change", format=form) if decoding.on_change else form
    form = message(f"format.after.{decoding.prefix}", format=form) if decoding.prefix else form
    found = [
        (c.label or say(message("format.column", n=c.position + 1)), c.role, c.unit)
        for c in decoding.columns
        if c.role not in CHANNEL_OF
    ]
    aliases = dict(decoding.aliases)
    found += [
        (label, role, unit_of(aliases.get(label, label), role)) for label, role in decoding.labels if role != SKIP
    ]
    places = {c.role: say(message("format.column", n=c.position + 1)) for c in decoding.columns}
    sources = [each._replace(label=each.label or places[each.role]) for each in decoding.weather]
    if decoding.payload == "frame":
        keys = {key: role for key, role in frame.KEYS.items() if key not in frame.LATER_KEYS or key in decoding.keys}
        sources = [Source(key, role, next(iter(FACTORS[role]))) for key, role in keys.items() if role in CHANNEL_OF]
        found = [
            (k, role, _own(role) if role in CHANNELS else "counts")
            for k, role in keys.items()
            if role not in CHANNEL_OF
        ]
    columns = [
        {"channel": channel, "label": label, "unit": say(_unit(decoding, options, channel, unit))}
        for channel in CHANNELS
        for label, role, unit in found
        if channel_of(role) == channel
    ]
    columns += [
        {"channel": CHANNEL_OF[each.role], "label": each.label, "unit": say(_form(each, decoding.step))}
        for each in sources
    ]
    clock = [label for label, role, _ in found if role in TIME_ROLES]
    time = message(f"format.clock.{decoding.clock}", labels=clock, seconds=decoding.interval / times.SECOND)
    for order in filter(None, (decoding.date_order, "newest_first" * decoding.newest_first)):
        time = message(f"format.order.{order}", time=time)
    hours, minutes = divmod(abs(offset := decoding.offset or 0) // times.MINUTE, 60)
    shift = f"{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}" if offset else ""
    zone = message("format.zone" if decoding.offset is None else "format.offset", zone=decoding.zone, shift=shift)
    return {"format": say(form), "columns": columns, "time": say(time), "zone": say(zone)}


def _form(source: Source, step: int) -> Message:
    word = _WORDED.get(source.unit)
    shown = message(word or source.unit)
    if source.unit in ENERGIES:
        shown = message("weather.form.energy", unit=shown, step=step / times.SECOND)
    elif source.role in ("rain", "rain_counter", "rain_rate"):
        shown = message(f"weather.form.{source.role}", unit=shown)
    return message("format.unit.assumed", unit=shown) if source.is_assumed else shown


def _own(channel: str) -> str:
    return UNIT_NAMES.get(CHANNELS[channel].unit, CHANNELS[channel].unit)


def _unit(decoding: Decoding, options: Options, channel: str, stated: str | None) -> Message:
    if channel == "humidity" or channel in decoding.beyond:
        stated = "beyond" if channel != "humidity" else "fraction" if decoding.fraction else "percent"
    if channel == "temperature" and not stated and (decoding.has(DEGREES) or decoding.unit_changes):
        return message("format.unit.changing" if decoding.unit_changes else "format.unit.each_line")
    stated = stated or ("counts" if channel in decoding.counts else None)
    told = options.units if channel == "temperature" else options.scale if channel in ANALOG else None
    unit = stated or (decoding.units if channel == "temperature" else told) or _own(channel)
    is_word = unit in ("percent", "counts", "foreign", "fraction", "beyond")
    shown = message(f"format.unit.{unit}" if is_word else _SYMBOLS.get(unit, unit))  # what is no key is shown as it is
    return shown if stated or told else message("format.unit.assumed", unit=shown)
