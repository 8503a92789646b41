"""How a stream's lines are read, and what that gives."""

import json
from collections import namedtuple
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, Literal, NamedTuple, cast

from dewline.channels import CHANNELS, MAX_COUNT, VALUES
from dewline.errors import Failure
from dewline.locales import Message
from dewline.times import HOUR, SECOND

Payload = Literal["any", "frame", "json", "form", "text", "table", "console", "mqtt"]
Prefix = Literal["stamp", "epoch", "elapsed"]
# What a bare number means in a time field.
Numbers = Literal["epoch", "serial", "hhmm", "ms", "s", "min"]

DEFAULT_INTERVAL = 10 * SECOND
# Raised whenever the same decoding would read the same lines differently, as a stored stream must not change.
# The second edition reads the channels after the first four, and takes humidity just over 100 for 100.
# The third reads the rarer forms of time in `odd_stamps`, and translates a header that changes midway.
EDITION = 3
# Real sensors pass 100 % in fog, by up to this much.
_FOGGIEST = 105
# The highest value of each form that is neither a channel nor counts.
_HIGHEST = {"rain_counter": 1e6, "rain_tips": 2**32, "boot": 2**32, "rain_rate": 900, "leaf_wetness_minutes": 1440}

# Roles besides VALUES and "station".
TIME_ROLES = ("time", "date", "year", "month", "day", "hour", "minute", "second")
DEGREES = "degrees"  # the unit of the line's temperatures
SENSOR = "sensor "  # with a digit after it: one of the keys that together name the line's sensor
NAME, VALUE, UNIT = "name", "value", "unit"  # of a line that has one value, and says which it is

# One for each of VALUES, in the channel's unit or in counts, and None where the source gave none.
Values = tuple[Any, ...]
NO_VALUES: Values = (None,) * len(VALUES)
# A plain tuple in the shape of a Reading, which takes a fraction of the time to make.
Row = tuple[int, int, *tuple[Any, ...]]
# The cast keeps mypy from reading the fields, which it can do only when they are spelt out.
_NamedRow = cast(Any, namedtuple)("_NamedRow", ("n", "time", *VALUES), defaults=NO_VALUES)


class Column(NamedTuple):
    position: int
    label: str
    role: str  # one of VALUES, or one of the roles above
    unit: str | None


class Source(NamedTuple):
    """Where rain, leaf wetness, wind or solar radiation is read from."""

    label: str
    role: str  # the channel, or one of its forms
    unit: str
    is_assumed: bool = False  # neither the source nor the user states the unit


@dataclass(frozen=True, slots=True)
class Decoding:
    """It is stored with the stream, so fields may be added but never changed."""

    payload: Payload = "any"
    edition: int = EDITION
    frames: bool = False  # frames occur, so what looks like a piece of one is a piece of one
    prefix: Prefix | None = None

    # Which value is which
    names: tuple[tuple[str, str], ...] = ()  # the user's labels, each with its role
    positions: tuple[str, ...] = ()  # the user's roles for values by position
    labels: tuple[tuple[str, str], ...] = ()  # the labels met so far, each with its role or "-"
    only: str | None = None  # the station to keep, when lines name several, or the MQTT filter of the device to keep
    weather: tuple[Source, ...] = ()
    keys: tuple[str, ...] = ()  # the optional keys that a file's first frames have
    aliases: tuple[tuple[str, str], ...] = ()  # labels in other words than Dewline's, each with what it means
    only_sensors: tuple[str, ...] = ()  # those to keep, when lines name several
    on_change: bool = False  # a value is written only when it changes

    # Tables
    delimiter: str = ","
    cuts: tuple[int, ...] = ()  # where columns of fixed width begin, after the first
    preamble: int = 0  # how many lines come before the first row
    header: tuple[str, ...] = ()  # each row of the header, as plain words
    columns: tuple[Column, ...] = ()
    widths: tuple[int, int] = (0, 0)  # the fewest and the most cells in a sound row

    # Values that do not state their unit
    units: str | None = None  # "c" or "f"
    unit_changes: tuple[tuple[int, str], ...] = ()  # each unit of temperature, with the line from which it holds
    scale: str | None = None  # the user's "counts" or "percent"
    counts: tuple[str, ...] = ()  # the analog channels that are in counts
    beyond: tuple[str, ...] = ()  # those that are on some other scale, and so not read
    fraction: bool = False  # humidity runs from 0 to 1
    step: int = HOUR  # the time over which solar energy is summed

    # Time
    clock: Literal["prefix", "fields", "interval"] = "interval"
    numbers: Numbers = "epoch"
    zone: str = "UTC"
    offset: int | None = None  # from UTC, when the file's header states it
    date_order: str | None = None
    newest_first: bool = False
    start: int | None = None  # the first line is at or after this
    stopwatch: bool = False  # times with no date count from the start, as those of `ts -s` do
    banners: bool = False  # a terminal's "log started" lines set the clock
    interval: int = DEFAULT_INTERVAL
    until: int | None = None  # later times were in the future when the file was imported

    # Live ports
    cool: bool = False  # an unlabelled temperature has been low enough to pass for Celsius
    needs: tuple[str, ...] = ()  # the station settings that the user must give: "columns", "units", "topic"
    unread: tuple[str, ...] = ()  # labels with numbers that are not read, as the sketch writes them
    told: tuple[tuple[str, str | None, str | None], ...] = ()  # the user's form and unit for a channel
    # Over MQTT, each value heard: its device, topic and label, and the line from which it counts
    sensors: tuple[tuple[str, str, str, int], ...] = ()

    @property
    def reads_weather(self) -> bool:
        return self.edition > 1

    @property
    def reads_odd_stamps(self) -> bool:
        return self.edition > 2

    @property
    def roles(self) -> list[str]:
        return [*(column.role for column in self.columns), *(role for _, role in self.labels)]

    def has(self, role: str) -> bool:
        return role in self.roles

    def to_json(self) -> str:
        """Only what differs from the defaults."""
        changed = {f.name: value for f in fields(self) if (value := getattr(self, f.name)) != f.default}
        return json.dumps(changed | {"edition": self.edition}, separators=(",", ":"))

    @staticmethod
    @lru_cache(maxsize=256)
    def from_json(text: str) -> "Decoding":
        values = {name: _frozen(value) for name, value in json.loads(text).items()}
        values["columns"] = tuple(Column(*column) for column in values.get("columns", ()))
        values["weather"] = tuple(Source(*source) for source in values.get("weather", ()))
        values.setdefault("edition", 1)
        return Decoding(**values)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


class Reading(_NamedRow):  # type: ignore[misc, valid-type]
    """The number of its first line, its time, and each of VALUES by name."""

    __slots__ = ()


@dataclass(slots=True)
class Decoded:
    """The readings in some lines, and an account of the lines that gave none."""

    readings: list[Row] = field(default_factory=list)
    consumed: int = 0  # how many lines this covers; the rest belong with the next block
    state: str | None = None  # to pass with the next block
    ignored: int = 0  # titles, chatter, and lines whose every value is missing
    rejected: list[tuple[int, Message]] = field(default_factory=list)  # line numbers and reasons
    blanked: int = 0  # values left out of the readings as sentinels, impossible or unreadable
    grouped: bool = False  # some line was one part of a reading on several lines


class Unreadable(Failure):
    """A line should have given a reading and cannot. The message is the reason."""


def plausible(name: str, value: float | None, edition: int = EDITION) -> float | None:
    """One of VALUES, or None if it is a sentinel or out of range. No air has a humidity of 0."""
    if value is None:
        return None
    if name == "humidity" and edition > 1 and 100 < value <= _FOGGIEST:
        return 100.0
    if name in _HIGHEST:
        return value if 0 <= value <= _HIGHEST[name] else None
    if channel := CHANNELS.get(name):
        is_possible = channel.low <= value <= channel.high
        return value if is_possible and (name, value) != ("humidity", 0) else None
    return round(value) if 0 <= value <= MAX_COUNT else None
