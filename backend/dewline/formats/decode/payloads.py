"""The labelled values in one line of another sketch: JSON, or text such as `Humidity: 88 %  Temp: 18.0 °C`."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from dewline.formats import stamps
from dewline.formats.cells import NUMBER, UNIT
from dewline.formats.labels import meaning, plain
from dewline.formats.reading import CHANNELS, Unreadable
from dewline.formats.synonyms import KIND, STATES

# A label, with any unit that followed its value, and the value as written.
Pair = tuple[str, str]

_VALUE = (
    rf"(?:(?P<stamp>{stamps.WRITTEN})"
    rf"|(?P<number>(?>{NUMBER})|(?i:-?nan|-?inf|ovf|null|none|n/a|err(?:or|o)?)|--+)(?:\s?(?P<unit>{UNIT}))?)"
    r"(?![\w\ufffd]|[.:-]\d)"
)
_AFTER_SIGN = re.compile(rf"""(?:[:=]|->|=>)\s*["']?{_VALUE}""")
_AFTER_BLANK = re.compile(rf"(?<=[^\s,;])[\s,;]++{_VALUE}(?!\s+[-\d])")
# What is left of the previous value: its other unit, or a remark in brackets.
_LEFTOVER = re.compile(rf"""[\s"'/,;|-]*(?:\([^)]*\)|{NUMBER}\s?{UNIT})?""")
_BREAK = re.compile(r"[,;|\t](?![^(]*\))")
_HEADING = re.compile(r"(.*)(?:[:=\]]|->| - )(.*[^\W\d].*)")
# In `Sensor 2 Temp: 25  Hum: 50`, the humidity is that sensor's too.
_PLACE = re.compile(r"(?i)(\D+\d+|in(?:door|side))\s+(\D+)")
_BROKEN_VALUE = re.compile(r"[:=]\s*-?\d")
# The SimpleDHT library's examples print units and no labels: `Sample OK: 18 *C, 88 H`.
_UNITS_ALONE = re.compile(rf"Sample OK: ({NUMBER}) \*C, ({NUMBER}) (?:H|RH%)")
_MAY_BE_STAMP = re.compile(r"\d[:/-]\d")
_PROTOTYPE_KEYS = {"temperatura", "umidade_ar", "umidade_solo", "luminosidade"}

# Numbers stay as written, so that they are read as every other format's are.
_JSON = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_LOOSE = re.compile(r""""(?:[^"\\]|\\.)*+"?|'([^'"]*+)'|([^\s"'{}\[\]:,]++)|(?<=:)\s*+(?=[,}])|,\s*+(?=})""")
_DEEPEST = 4
_LONGEST_LABEL = 100
_LONGEST_TEXT = 1024


def is_json(text: str) -> bool:
    """Whether a line is, or was meant to be, a JSON object. A lone brace is the edge of one on several lines."""
    return ("{" in text or "}" in text) and ":" in text and not text.rstrip().endswith("{")


def json_pairs(text: str) -> list[Pair]:
    """The values of the object in a line. Nested keys are joined, as in `soil moisture`."""
    begin, end = text.find("{"), text.rfind("}") + 1
    body = text[begin:end]
    try:
        if begin < 0 or '":' in text[:begin]:
            raise ValueError
        try:
            found = _JSON.decode(body)
        except ValueError:
            found = _JSON.decode(_LOOSE.sub(_mend, body))
    except (ValueError, RecursionError):
        raise Unreadable("the JSON is cut short or damaged") from None
    return list(_flatten(found, "", 0))


def _mend(match: re.Match[str]) -> str:
    """Sketches build JSON by hand, with a bare nan, single quotes or no quotes at all."""
    word = match[1] if match[1] is not None else match[2]
    if word is not None:
        return json.dumps(word)
    return match[0] if match[0].startswith('"') else "" if match[0].startswith(",") else "null"


def _flatten(found: dict[str, Any], path: str, depth: int) -> Iterator[Pair]:
    unit = found.get("unit") if "value" in found else None
    for key, value in found.items():
        if isinstance(value, str):
            yield (f"{path}{key} {unit}" if unit and key == "value" else path + key), value
        elif value is None:
            yield path + key, ""
        elif isinstance(value, dict) and depth < _DEEPEST:
            yield from _flatten(value, f"{path}{key} ", depth + 1)


def is_prototype(text: str) -> bool:
    """Whether this is the JSON of the sketch that Dewline grew from, whose soil and light are percent."""
    return all(f'"{key}"' in text for key in _PROTOTYPE_KEYS)


def text_pairs(text: str) -> list[Pair]:
    if len(text) > _LONGEST_TEXT:
        return []
    if _MAY_BE_STAMP.search(text) and stamps.read_stamp(alone := text.strip(" \t[]-=*#")):
        return [("time", alone)]
    if match := _UNITS_ALONE.fullmatch(text.strip()):
        return [("temperature C", match[1]), ("humidity", match[2])]
    if pairs := list(_pairs(text, _AFTER_SIGN)):
        return pairs
    # Without a colon or an equals sign, only plain labels can be told from a sentence with a number in it.
    pairs = list(_pairs(text, _AFTER_BLANK)) if text.lstrip()[:1].isalpha() else []
    return [pair for pair in pairs if meaning(pair[0]) and len(_unknown_words(pair[0])) < len(pairs)]


def _unknown_words(label: str) -> list[str]:
    return [word for word in plain(label).split() if word not in KIND and not word.isdigit()]


def _pairs(text: str, values: re.Pattern[str]) -> Iterator[Pair]:
    position, heading = 0, ""
    for match in values.finditer(text):
        heading, label = _label(text[position : match.start()][-_LONGEST_LABEL:], not position, heading, match["unit"])
        position = match.end()
        yield label, match["stamp"] or match["number"]


@lru_cache(maxsize=1024)
def _label(before: str, is_first: bool, heading: str, unit: str | None) -> tuple[str, str]:
    """From the text before a value: the heading that now holds, and the value's label."""
    if not is_first and (leftover := _LEFTOVER.match(before)):
        before = before[leftover.end() :]
    label = _BREAK.split(before.rstrip())[-1]
    if parts := _HEADING.fullmatch(label):
        heading, label = _under_heading(parts[1], parts[2])
    elif is_first and (parts := _PLACE.fullmatch(label.strip())) and meaning(parts[2]):
        heading, label = parts[1], parts[2]
    if _BROKEN_VALUE.search(label):
        return heading, ""
    return heading, " ".join(part for part in (heading, label.strip(" \t\"'*#>-{"), unit) if part)


def _under_heading(before: str, label: str) -> tuple[str, str]:
    """Tell the heading in `Soil: T=15 H=40` from the value in words in `Soil: dry  Temp: 18`."""
    first, *rest = label.split()
    if (plain(first) in STATES or plain(first) not in KIND) and meaning(" ".join(rest)):
        return "", " ".join(rest)
    kinds = {KIND.get(word) for word in plain(before).split()}
    matters = kinds & {"indoor", "air", *CHANNELS} or any(map(str.isdigit, before))
    return before.strip(" [") if matters and ":" not in before else "", label
