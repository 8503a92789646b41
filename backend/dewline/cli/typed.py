"""Dates, times and amounts, as people type them."""

import re
from datetime import date, time
from typing import Any

from dewline.errors import BadInput
from dewline.locales import Units

_DEPTH = re.compile(r"(.*?)\s*(mm|in|inch|inches)?", re.IGNORECASE | re.DOTALL)
_CLOCK = re.compile(r"([01]?\d|2[0-3])[:h]([0-5]\d)", re.ASCII)


def day(option: str, text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise BadInput("error.not_a_date", option=option, text=text) from None


def with_dates(options: dict[str, Any]) -> dict[str, Any]:
    given = (name for name in ("planted", "harvest", "date") if options.get(name) is not None)
    return options | {name: day(f"--{name}", options[name]) for name in given}


def time_of_day(text: str) -> time:
    if found := _CLOCK.fullmatch(text.strip()):
        return time(int(found[1]), int(found[2]))
    raise BadInput("error.typed.time", text=text)


def number(text: str) -> float:
    """With a decimal point or comma. "1,200" is refused, since its comma may mark thousands."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text.strip()):
        raise BadInput("error.typed.comma", text=text, whole=text.replace(",", ""), decimal=text.replace(",", "."))
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise BadInput("error.typed.number", text=text) from None


def depth(text: str, units: Units) -> dict[str, Any]:
    """A record's `value` and `unit`. A hub that shows inches takes no bare number, which could mean either."""
    amount, unit = found.groups() if (found := _DEPTH.fullmatch(text.strip())) else (text, None)
    try:
        value = number(amount)
    except BadInput as error:
        raise (
            error if error.message["key"] == "error.typed.comma" else BadInput("error.typed.depth", text=text)
        ) from None
    if not unit and value and units == "f":
        raise BadInput("error.typed.unit", amount=amount)
    return {"value": value, "unit": unit.lower()[:2] if unit else "mm"}
