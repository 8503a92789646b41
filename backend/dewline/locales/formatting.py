"""Filling in a template. Babel supplies each language's plurals, numbers, dates, durations and lists.

    {x}  {x:whole}  {x:count}           a number; rounded to a whole one; with its thousands marked
    {x!r}                               a text in quotes
    {x:temp}                            °C, shown in the reader's units
    {x:degrees}                         a difference of temperature in °C, shown in the reader's units
    {x:depth}                           mm of water, shown in inches to a reader of °F
    {x:weekday}                         an ISO date, as the name of its day
    {x:date}  {x:time}                  an ISO date; an ISO date and time, shown in the offset that it carries
    {x:span}                            a duration in seconds
    {x:plural:one=night|other=nights}   the word for the number's CLDR category, without the number
    {x}  {x:and}  {x:or}  {x:sentences} a list: with commas; with "and"; with "or"; with spaces

A value may itself be a message. For a reader of °F, a key that ends in `_f` takes the place of its namesake.
"""

import string
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import cache, lru_cache
from typing import Any

from babel import Locale, dates, lists, numbers, units

from dewline.locales import Units, catalogue, template

_NUMBER_PATTERNS = {"": "0.####", "whole": "0", "count": "#,##0"}
_SPANS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


class Formatter(string.Formatter):
    def __init__(self, language: str, units: Units, on_page: bool) -> None:
        self.language, self.units, self.on_page = language, units, on_page

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return kwargs.get(str(key), ...)  # a message that an earlier release stored may lack a newer value

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        return value if value is ... else super().convert_field(value, conversion)

    def format_field(self, value: Any, format_spec: str) -> str:
        match value:
            case {"key": key}:
                values = value.get("values", {})
                in_fahrenheit = self.units == "f" and template(f"{key}_f", self.language)
                on_page = self.on_page and template(f"page.{key}", self.language)
                if found := on_page or in_fahrenheit or template(key, self.language):
                    return self.vformat(found, (), values)
                # Text that is no key, such as another program's error or a key since removed, is shown as it is.
                return f"{key}: {self.format_field(list(values.values()), '')}" if values else str(key)
            case Mapping():
                english = value.get("en") or next(iter(value.values()), "")
                return str(value.get(self.language) or catalogue(self.language).get(f"crops.{english}", english))
            case list() | tuple() if format_spec in ("and", "or"):
                items = [self.format_field(each, "") for each in value]
                return lists.format_list(items, "or" if format_spec == "or" else "standard", _locale(self.language))
            case list() | tuple() if format_spec == "sentences":
                return " ".join(self.format_field(each, "") for each in value)
            case list() | tuple():
                return ", ".join(self.format_field(each, format_spec) for each in value)
        return "…" if value is ... else _scalar(value, format_spec, self.language, self.units)


@cache
def _locale(language: str) -> Locale:
    return Locale.parse(catalogue(language)["language.locale"], sep="-")


@lru_cache(maxsize=1024, typed=True)
def _scalar(value: Any, spec: str, language: str, degrees: Units) -> str:
    locale = _locale(language)
    match spec.split(":", 1):
        case ["temp"]:
            shown = round(value * 1.8 + 32 if degrees == "f" else value, 1) + 0.0  # adding 0 turns -0.0 into 0.0
            return f"{_scalar(shown, '', language, degrees)} °{degrees.upper()}"
        case ["degrees"]:
            shown = round(value * 1.8 if degrees == "f" else value, 1)
            return f"{_scalar(shown, '', language, degrees)} °{degrees.upper()}"
        case ["depth"] if degrees == "f":
            return f"{_scalar(round(value / 25.4, 2), '', language, degrees)} in"
        case ["depth"]:
            return f"{_scalar(round(value, 1), '', language, degrees)} mm"
        case ["weekday"]:
            return dates.format_date(date.fromisoformat(value), "EEEE", locale)
        case ["date"]:
            return dates.format_date(date.fromisoformat(str(value)[:10]), "medium", locale)
        case ["time"]:
            clock = dates.format_time(datetime.fromisoformat(str(value)).time(), "short", locale=locale)
            return f"{_scalar(value, 'date', language, degrees)} {clock}"
        case ["span"]:
            unit = next((name for name, length in _SPANS.items() if value >= 2 * length), "second")
            return units.format_unit(int(max(value, 0) // _SPANS[unit]), f"duration-{unit}", locale=locale)
        case ["plural", forms]:
            words = dict(form.split("=", 1) for form in forms.split("|"))
            return words.get(locale.plural_form(value) if isinstance(value, int | float) else "", words["other"])
    return numbers.format_decimal(value, _NUMBER_PATTERNS[spec], locale) if type(value) in (int, float) else str(value)
