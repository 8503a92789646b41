"""Lines that say what their values are (frames, JSON, labelled text), gathered into one draft for each reading."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from typing import Any
from urllib.parse import parse_qsl

from dewline.channels import CHANNELS, FIRST_VALUES, VALUES
from dewline.formats import frame, stamps
from dewline.formats.cells import ANY_UNIT, LONGEST_LINE, NUMBER, UNIT, quoted, text_of
from dewline.formats.decode.values import Draft
from dewline.formats.decoding import EDITION, VALUE, Decoding, Source, Unreadable
from dewline.formats.labels import SKIP, Names, channel_of, meaning, named_role, unit_of
from dewline.formats.stamps import Stamp, strip_prefix
from dewline.formats.synonyms import KIND, STATES
from dewline.formats.weather.names import claim
from dewline.formats.weather.units import CHANNEL_OF
from dewline.formats.words import plain
from dewline.times import DAY

# The lines of one reading come closer together than this, even when stamped to the second.
PAUSE = 1500
MOST_LINES = 64

# A label, with any unit that followed its value, and the value as written.
Pair = tuple[str, str]


@cache
def _value(before: str, after: str, edition: int) -> re.Pattern[str]:
    """Compiled on first use, as that takes a twentieth of a command's start."""
    unit = UNIT if edition == 1 else ANY_UNIT
    value = (
        rf"(?:(?P<stamp>{stamps.WRITTEN})"
        rf"|(?P<number>(?>{NUMBER})|(?i:-?nan|-?inf|ovf|null|none|n/a|err(?:or|o)?)|--+)(?:\s?(?P<unit>{unit}))?)"
        r"(?![\w\ufffd\x80-\x9f]|[.:-]\d)"  # not before a damaged byte, which may have been a digit
    )
    return re.compile(before + value + after)


_value_after_sign = partial(_value, r"""(?:[:=]|->|=>)\s*["']?""", "")
_value_after_blank = partial(_value, r"(?<=[^\s,;])[\s,;]++", r"(?!\s+[-\d])")
# What is left of the previous value: its other unit, or a remark in brackets.
_LEFTOVER = re.compile(rf"""[\s"'/,;|-]*(?:\([^)]*\)|{NUMBER}\s?{UNIT})?""")
_BREAK = re.compile(r"[,;|\t](?![^(]*\))")
_HEADING = re.compile(r"(.*)(?:[:=\]]|->| - )(.*[^\W\d].*)")
# In `Sensor 2 Temp: 25  Hum: 50`, the humidity is that sensor's too.
_PLACE = re.compile(r"(?i)(\D+\d+|in(?:door|side))\s+(\D+)")
_BROKEN_VALUE = re.compile(r"[:=]\s*-?\d")
# The SimpleDHT library's examples print units and no labels: `Sample OK: 18 *C, 88 H`.
_UNITS_ALONE = re.compile(rf"Sample OK: ({NUMBER}) \*C, ({NUMBER}) (?:H|RH%)")
# What a console uploads, alone or within a web server's record of the request.
_FORM = re.compile(r"(?<![\w.%-])(?:[\w.%-]++=[^&\s]*+&)++[\w.%-]++=[^&\s\"]*+")
_MAY_BE_STAMP = re.compile(r"\d[:/-]\d")
PROTOTYPE_KEYS = ("temperatura", "umidade_ar", "umidade_solo", "luminosidade")

# Numbers stay as written, so that they are read as every other format's are.
_JSON = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_LOOSE = re.compile(r""""(?:[^"\\]|\\.)*+"?|'([^'"]*+)'|([^\s"'{}\[\]:,]++)|(?<=:)\s*+(?=[,}])|,\s*+(?=})""")
_FIRST_CHANNELS = [name for name in CHANNELS if name in FIRST_VALUES]
_DEEPEST = 4
_LONGEST_LABEL = 100
_LONGEST_TEXT = 1024


def read_line(decoding: Decoding, n: int, line: bytes) -> tuple[Draft, bool]:
    """What one line says, and whether it stands alone: as a whole reading, or as a rule between two."""
    stamp, text = strip_prefix(text_of(line), decoding.prefix)
    try:
        if frame.is_marked(line):
            return Draft(n, 1, stamp, {}, {}, frame.read(line, decoding.edition).values), True
        if len(text) > LONGEST_LINE:
            raise Unreadable("rejected.too_long")
        pairs, whole = pairs_in(decoding, text)
        labels = tuple([label for label, _ in pairs])
        chosen, units = _roles(labels, decoding.labels, decoding.names, decoding.weather, decoding.aliases)
    except Unreadable as error:
        return Draft(n, 1, stamp, {}, {}, problem=error.message), True
    if not chosen:
        is_rule = text.strip() != "" and not any(map(str.isalnum, text))
        return Draft(n, 1, stamp, {}, {}), is_rule
    fields = {role: pairs[index][1] for role, index in chosen.items()}
    channels = sum(role in fields for role in _FIRST_CHANNELS)
    whole = channels > 1 and (whole or channels == len(_FIRST_CHANNELS))
    return Draft(n, 1, stamp, fields, units), whole and all(source.role in fields for source in decoding.weather)


def pairs_in(decoding: Decoding, text: str) -> tuple[list[Pair], bool]:
    """The labelled values in a payload that is not a frame, and whether they are all that the reading has."""
    if decoding.payload == "form":
        return form_pairs(text), True
    if is_json(text):
        return json_pairs(text), True
    is_doubted = decoding.frames or (decoding.payload != "text" and not decoding.names)
    if is_doubted and frame.could_be_piece(text.strip()):
        raise Unreadable("rejected.frame_piece")
    pairs = text_pairs(text, decoding.edition)
    if decoding.payload in ("frame", "json") and any(meaning(label) for label, _ in pairs):
        raise Unreadable("rejected.frame_piece" if decoding.payload == "frame" else "rejected.json")
    return pairs, False


@lru_cache(maxsize=512)
def _roles(
    labels: tuple[str, ...], known: Names, names: Names, weather: tuple[Source, ...], aliases: Names
) -> tuple[dict[str, int], dict[str, str | None]]:
    """Which of a line's labels fills each role, and the units that they state."""
    chosen: dict[str, int] = {}
    sources = {plain(source.label): source.role for source in weather}
    meant = [dict(aliases).get(plain(label), label) for label in labels]
    for index, label in enumerate(labels):
        role = sources.get(plain(label)) or _role(label, known, names, aliases)
        if role not in chosen:
            chosen[role] = index
        elif role in VALUES and role not in CHANNEL_OF:
            ours, theirs = (found.rank if (found := meaning(meant[i])) else None for i in (index, chosen[role]))
            if ours == theirs:
                raise Unreadable("rejected.twice", label=quoted(label))
            if ours and theirs and ours > theirs:
                chosen[role] = index
    chosen.pop(SKIP, None)
    return chosen, {role: unit_of(meant[index], role) for role, index in chosen.items() if role not in CHANNEL_OF}


def _role(label: str, known: Names, names: Names, aliases: Names) -> str:
    if role := dict(known).get(plain(label)) or named_role(label, names):
        return SKIP if role in CHANNEL_OF else role  # those are read only as the decoding's `weather` says
    if label.startswith("value ") and ("value", VALUE) in known:  # with its unit, as `_flatten` gives it
        return VALUE
    found = meaning(label)
    if not found or found.role == "station" or any(role == channel_of(found.role) for _, role in names):
        return SKIP
    # Skip a label that is less clear than the known one for its role: it is probably that label, damaged.
    # Skip one with other digits too, as `temp2` after `temp1` is another sensor.
    for other, role in known:
        usual = meaning(dict(aliases).get(other, other)) if role == found.role else None
        if usual and (usual.rank > found.rank or re.sub(r"\D", "", other) != re.sub(r"\D", "", label)):
            return SKIP
    return found.role


def gather(lines: Iterable[tuple[Draft, bool]]) -> Iterator[tuple[Draft, bool]]:
    """Join the parts of each reading. Each draft comes with whether it has ended, as all but the last have."""
    group: Draft | None = None
    previous = group
    for draft, whole in lines:
        if group and previous and (whole or _ends(group, previous, draft)):
            yield group, True
            group = None
        previous = draft._replace(stamp=previous.stamp) if group and previous and not draft.stamp else draft
        if whole or not (group or draft.fields):
            yield draft, True
        elif not group:
            group = draft
        elif draft.fields:
            fields, units = group.fields | draft.fields, group.units | draft.units
            group = Draft(group.n, group.lines + 1, group.stamp or draft.stamp, fields, units)
    if group:
        yield group, False


def _ends(group: Draft, previous: Draft, draft: Draft) -> bool:
    return (
        draft.n != previous.n + 1
        or draft.n - group.n >= MOST_LINES
        or not group.fields.keys().isdisjoint(draft.fields)
        or _is_pause(previous.stamp, draft.stamp)
    )


def _is_pause(before: Stamp | None, after: Stamp | None) -> bool:
    if not before or not after:
        return False
    gap = after.time - before.time
    if before.day != after.day or (after.day is None and gap < -DAY // 2):
        gap += DAY
    return abs(gap) > PAUSE


def form_pairs(text: str) -> list[Pair]:
    # A console may leave the blank in its date unescaped.
    match = _FORM.search(re.sub(r"(?<=\d\d-\d\d) (?=\d\d?(?::|%3A))", "+", text)) if "&" in text else None
    return parse_qsl(match[0], keep_blank_values=True) if match else []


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
        raise Unreadable("rejected.json") from None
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
    return all(f'"{key}"' in text for key in PROTOTYPE_KEYS)


def text_pairs(text: str, edition: int = EDITION) -> list[Pair]:
    if len(text) > _LONGEST_TEXT:
        return []
    if _MAY_BE_STAMP.search(text) and stamps.read_stamp(alone := text.strip(" \t[]-=*#")):
        return [("time", alone)]
    if match := _UNITS_ALONE.fullmatch(text.strip()):
        return [("temperature C", match[1]), ("humidity", match[2])]
    if pairs := list(_pairs(text, _value_after_sign(edition))):
        return pairs
    # Without a colon or an equals sign, only plain labels can be told from a sentence with a number in it.
    pairs = list(_pairs(text, _value_after_blank(edition))) if text.lstrip()[:1].isalpha() else []
    unknown = {label: sum(not (word in KIND or word.isdigit()) for word in plain(label).split()) for label, _ in pairs}
    plainly = {label for label, _ in pairs if meaning(label) and unknown[label] < len(pairs)}
    plainly |= {label for label, _ in pairs if edition > 1 and (found := claim(plain(label))) and found.is_clear}
    return [pair for pair in pairs if pair[0] in plainly]


def _pairs(text: str, values: re.Pattern[str]) -> Iterator[Pair]:
    position, heading = 0, ""
    for match in values.finditer(text):
        before, unit, end = text[position : match.start()][-_LONGEST_LABEL:], match["unit"], match.end()
        if unit and unit.lower() in ("in", "min") and not claim(plain(f"{before} {unit}")):
            unit, end = None, match.end("number")  # it begins the next label, as in `Temp: 18  In Temp: 22`
        heading, label = _label(before, not position, heading, unit)
        position = end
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
