"""Dates and times as they are written, in a cell or before a captured line. `timeline` makes instants of them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from dewline.formats.decoding import DEFAULT_INTERVAL, Numbers, Prefix
from dewline.formats.odd_stamps import usual_form
from dewline.formats.synonyms import MONTHS
from dewline.times import DAY, HOUR, MINUTE, SECOND

_ZONES = (
    "BRT=-3 BRST=-2 ART=-3 EST=-5 EDT=-4 CDT=-5 MST=-7 MDT=-6 PST=-8 PDT=-7 WET=0 WEST=1 CET=1 CEST=2 EET=2 EEST=3 "
    "WAT=1 SAST=2 EAT=3 PKT=5 WIB=7 JST=9 AEST=10 AEDT=11 NZST=12 NZDT=13 CST= IST= BST= AST= AMT="
)
# Hours from UTC. None marks an abbreviation that several zones share, so that the stream's own zone must decide.
ZONE_NAMES = {name: int(hours) if hours else None for name, hours in (zone.split("=") for zone in _ZONES.split())}

_MONTH = rf"(?:{'|'.join(MONTHS)})[a-zçûé]{{0,6}}\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun|seg|ter|qua|qui|sex|s[aá]b|dom)[a-zç-]{0,10}\.?,? +)?"
_DATE = (
    r"\d{1,4}[-/.]\d{1,3}[-/.]\d{1,4}\.?|\d{4}[_ ]\d\d?[_ ]\d\d?|(?:19|20)\d\d[01]\d[0-3]\d"
    rf"|(?:\d{{4}}[-/ ])?{_MONTH}[-/ ]+\d\d?(?:st|nd|rd|th)?(?:(?:, ?|[-/ ])\d{{4}})?"
    rf"|\d\d?(?:st|nd|rd|th)?[-/. ]*(?:de )?{_MONTH}(?:(?:,? | de |[-/])?\d{{4}}|[-/ ]\d\d(?![:\d]))?"
    r"|\d\d?/\d\d?(?= )"
)
_JOIN = r"(?:[T_:-]|\s*[,;|@]\s*|\s+(?:-|at|[àa]s?)\s+|\s+)"
_HALF = r"\s?(?:[ap]\.? ?m\b\.?|[ap]\b(?![:=]))"
_OFFSET = r"[-+−]\d\d?(?::?\d\d)?"
_NAME = rf"(?:UTC|GMT)(?: ?{_OFFSET})?|(?-i:Z|{'|'.join(ZONE_NAMES)})\b"
_CLOCK = r"\d{1,3}:\d{1,3}(?::\d\d?(?:[.,:]\d{1,9})?)?"
# Other ways to write a time are safe only in a cell, where nothing else can follow.
_CELL_CLOCK = rf"{_CLOCK}|\d\d? ?h ?(?:\d\d(?:m(?:in)?(?:\d\ds?)?)?)?|\d\d?[-._]\d\d(?:[-._]\d\d(?:\.\d+)?)?|\d{{1,6}}"
# In a prefix, a comma or a minus sign may belong to the values that follow.
_PREFIX_CLOCK = r"\d{1,3}:\d{1,3}(?::\d\d?(?:[.:]\d{1,9}|,\d{3}(?=\]| -| [a-z{$]))?)?"
_PREFIX_ZONE = rf" ?(?:{_NAME})|[-+]\d\d:?\d\d(?!\d)| [-+]\d\d:?[03]0(?![\d.])| ?[-+]\d\d(?=\])"
_AFTER = r"(?:\s*(?:->|=>|-->|[>|,;]|[:-](?=\s))\s*|\s+|$|(?=[${]))"


def _stamp(clock: str, zone: str) -> str:
    """Its groups are the date, the time, AM or PM, the zone, and a year that comes last, as `date` prints it."""
    return rf"{_WEEKDAY}(?:({_DATE}){_JOIN})?({clock})({_HALF})?({zone})?(?: ((?:19|20)\d\d)(?=$|\]| [^\d]))?"


_FLAGS = re.IGNORECASE | re.ASCII
_ISO = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d{1,9})?)(Z|[-+]\d\d:\d\d)?", re.ASCII)
_DIGITS = re.compile("[0-9]+")
_CELL = re.compile(_stamp(_CELL_CLOCK, rf" ?\(?(?:{_NAME}|{_OFFSET})\)?(?: UTC)?"), _FLAGS)
_TIME_FIRST = re.compile(rf"({_CLOCK}(?:{_HALF})?){_JOIN}({_DATE})", _FLAGS)
_DAY_ONLY = re.compile(rf"{_WEEKDAY}({_DATE})", _FLAGS)
_COMPACT = re.compile(r"((?:19|20)\d{6})(\d{4}|\d{6})", _FLAGS)
# As Unix time this would be after 2030.
_TO_THE_HOUR = re.compile(r"((?:19[89]|20[0-4])\d(?:0[1-9]|1[0-2])[0-3]\d)([01]\d|2[0-4])", _FLAGS)
_TWO_NUMBERS = re.compile(r"\d[-:._ /]{1,3}\d")
_NUMBER = re.compile(r"\d{1,19}(?:[.,]\d{1,20})?(?:e\+?\d\d?)?", _FLAGS)
_PREFIXES = {
    "stamp": re.compile(
        rf"\s*[\[(<]?{_stamp(_PREFIX_CLOCK, _PREFIX_ZONE)}(?:[ ,]+(\d\d?[-/.]\d\d?[-/.]\d{{2,4}}))?"
        rf"(?:(?: \d+\.\d+)?[\])>](?:{_AFTER})?|{_AFTER})",
        _FLAGS,
    ),
    "epoch": re.compile(rf"\s*\[?(\d{{10}}(?:\d{{3}})?(?:\.\d{{1,9}})?)(?:\](?:{_AFTER})?|{_AFTER})", _FLAGS),
    "elapsed": re.compile(r"\s*\[ *(\d{1,9}\.\d{1,9})(?: +\d+\.\d+)?\]\s*", _FLAGS),
}
_HEADER_ZONE = re.compile(rf"(?<![a-z])(?:UTC|GMT)(?![a-z]) ?({_OFFSET})?", _FLAGS)
_DURATION = {"ms": 1, "s": SECOND, "min": MINUTE}

# For finding a date or a time among labelled values.
WRITTEN = (
    rf"(?i:(?:(?:{_DATE}){_JOIN})?{_PREFIX_CLOCK}(?:{_HALF})?(?:{_PREFIX_ZONE})?|\d+[-/]\d+[-/]\d+|\d+\.\d+\.\d{{4}})"
)


class Day(NamedTuple):
    """A date's numbers. They are year (0 for none), month and day if `is_ordered`, and otherwise as written."""

    first: int
    second: int
    third: int
    is_ordered: bool = True


class Stamp(NamedTuple):
    day: Day | None
    time: int  # since the day began
    zone: int | str | None = None  # an offset or an abbreviation
    elapsed: bool = False  # `time` counts from some start instead

    @property
    def has_year(self) -> bool:
        return self.day is not None and (self.day.first > 0 if self.day.is_ordered else self.day.third >= 0)


_UNIX_DAY = Day(1970, 1, 1)
_SPREADSHEET_DAYS_TO_1970 = 25569


def strip_prefix(text: str, prefix: Prefix | None) -> tuple[Stamp | None, str]:
    """A captured line's stamp, if it has one of this kind, and its payload."""
    match = _PREFIXES[prefix].match(text) if prefix else None
    if not match:
        return None, text
    if prefix == "stamp":
        day, clock, half, zone, year, late_day = match.groups()
        stamp = _assemble(day or late_day, clock, half, zone, year)
    else:
        stamp = _from_number(match[1], "epoch" if prefix == "epoch" else "s")
    return stamp, text[match.end() :]


def read_stamp(text: str, numbers: Numbers = "epoch") -> Stamp | None:
    """A cell's date and time, or either alone. A date alone is its midnight."""
    if match := _ISO.fullmatch(text):
        return _assemble(match[1], match[2], None, match[3])
    text = " ".join(text.split()).lstrip("'")
    if match := _COMPACT.fullmatch(text):
        return _assemble(match[1], match[2])
    if day := read_day(text):
        return Stamp(day, 0)
    if _NUMBER.fullmatch(text):
        return _from_number(text, numbers)
    if match := _TIME_FIRST.fullmatch(text):
        text = f"{match[2]} {match[1]}"
    match = _CELL.fullmatch(text)
    return _assemble(*match.groups()) if match else None


def read_any_stamp(text: str, numbers: Numbers = "epoch") -> Stamp | None:
    """As `read_stamp`, with the forms that a stream of an earlier edition must not begin to read."""
    if len(text) == 10 and (match := _TO_THE_HOUR.fullmatch(text)):
        return _assemble(match[1], match[2])
    return read_stamp(text, numbers) or (read_stamp(usual_form(text)) if _TWO_NUMBERS.search(text) else None)


def read_day(text: str) -> Day | None:
    """The date in a cell that has no time."""
    match = _DAY_ONLY.fullmatch(text.strip()) if ":" not in text else None
    return _day(match[1]) if match else None


def stamp_of(fields: Mapping[str, str], numbers: Numbers, *, odd: bool = True) -> Stamp | None:
    """The stamp that a draft's time fields make together."""
    read = read_any_stamp if odd else read_stamp
    if "year" in fields:
        year, month, day, hour, minute, second = (
            fields.get(part, "0").strip() for part in ("year", "month", "day", "hour", "minute", "second")
        )
        return read(f"{year}-{month}-{day} {fields.get('time') or f'{hour}:{minute}:{second}'}")
    time = fields.get("time", "").strip()
    if "date" not in fields:
        return read(time, numbers)
    # A spreadsheet may have given the date a midnight, and dropped the zeros from 0030.
    date = re.sub(r"[ T]00?:00(?::00)?$", "", fields["date"].strip())
    return read(f"{date} {time.zfill(4) if numbers == 'hhmm' else time}") if date and time else None


def stated_offset(label: str) -> int | None:
    """The offset from UTC in a column name such as `Hora UTC` or `Date Time, GMT-03:00`."""
    for name, hours in ZONE_NAMES.items():
        if hours is not None and f"({name})" in label:
            return hours * HOUR
    match = _HEADER_ZONE.search(label)
    return _offset(match[1] or "+0") if match else None


def _from_number(text: str, numbers: Numbers) -> Stamp | None:
    number = float(text.replace(",", "."))
    if numbers in _DURATION:
        return Stamp(None, round(number * _DURATION[numbers]), elapsed=True) if number < 1e12 else None
    if numbers == "serial":
        return Stamp(_UNIX_DAY, round((number - _SPREADSHEET_DAYS_TO_1970) * DAY / SECOND) * SECOND)
    if not 1e8 <= number < 1e19 or "e+" in text.lower():  # a spreadsheet's 1.74E+09 has lost the time
        return None
    while number >= 1e11:  # milliseconds, microseconds or nanoseconds
        number /= 1000
    return Stamp(_UNIX_DAY, round(number * SECOND), 0)


def _assemble(
    date: str | None, clock: str, half: str | None = None, zone: str | None = None, year: str | None = None
) -> Stamp | None:
    day, time = _day(date) if date else None, read_clock(clock, half)
    if time is None or (date and not day):
        return None
    if day and year and not day.first:
        day = day._replace(first=int(year))
    return Stamp(day, time, _zone(zone) if zone else None)


@lru_cache(maxsize=1024)
def _day(text: str) -> Day | None:
    parts = _DIGITS.findall(text)
    numbers = [int(part) for part in parts]
    if name := re.search(_MONTH, text, re.IGNORECASE):
        month = MONTHS.get(name[0][:4].lower()) or MONTHS.get(name[0][:3].lower(), 0)
        day, year = numbers[::-1] if len(parts[0]) == 4 else [*numbers, 0][:2]
        return Day(full_year(year) if len(parts) > 1 else 0, month, day)
    if len(parts) == 1:
        return Day(numbers[0] // 10_000, numbers[0] // 100 % 100, numbers[0] % 100)
    if len(parts) == 2:
        return Day(numbers[0], numbers[1], -1, is_ordered=False)
    if len(parts[0]) == 4:
        return Day(numbers[0], numbers[1], numbers[2])
    return Day(numbers[0], numbers[1], numbers[2], is_ordered=False) if len(parts[2]) in (2, 4) else None


def full_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < 70 else 1900)


@lru_cache(maxsize=DAY // DEFAULT_INTERVAL)
def read_clock(clock: str, half: str | None) -> int | None:
    """The time since midnight. `half` is any AM or PM."""
    parts = _DIGITS.findall(clock)
    if len(clock) > 2 and clock.isdigit():
        digits = clock.zfill(len(clock) + len(clock) % 2)
        parts = [digits[:2], digits[2:4], digits[4:] or "0"]
    hour, minute, second, fraction = [*parts, "0", "0", "0"][:4]
    hours = int(hour)
    if half and hours <= 12:
        hours = hours % 12 + 12 * ("p" in half.lower())
    time = hours * HOUR + int(minute) * MINUTE + int(second) * SECOND + int(fraction[:3].ljust(3, "0"))
    return time if time <= DAY and int(minute) < 60 and int(second) <= 60 else None


@lru_cache(maxsize=64)
def _zone(text: str) -> int | str:
    name = text.strip(" ()")
    if name in ZONE_NAMES:
        return name
    match = re.search(_OFFSET, name)
    return _offset(match[0]) if match else 0


def _offset(text: str) -> int:
    digits = text[1:].replace(":", "")
    hours, minutes = (digits, "0") if len(digits) <= 2 else (digits[:-2], digits[-2:])
    return (int(hours) * HOUR + int(minutes) * MINUTE) * (1 if text[0] == "+" else -1)
