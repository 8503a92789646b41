"""How a stream's lines are read, and what that gives."""

import json
from collections import namedtuple
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, Literal, NamedTuple, cast

from dewline.channels import CHANNELS, MAX_COUNT, VALUES
from dewline.errors import Failure
from dewline.locales import Message
from dewline.times import SECOND

Payload = Literal["any", "frame", "json", "text", "table"]
Prefix = Literal["stamp", "epoch", "elapsed"]
# What a bare number means in a time field.
Numbers = Literal["epoch", "serial", "hhmm", "ms", "s", "min"]

DEFAULT_INTERVAL = 10 * SECOND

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
    role: str  # a channel, a part of the time, or "station"
    unit: str | None


@dataclass(frozen=True, slots=True)
class Decoding:
    """It is stored with the stream, so fields may be added but never changed."""

    payload: Payload = "any"
    frames: bool = False  # frames occur, so what looks like a piece of one is a piece of one
    prefix: Prefix | None = None

    # Which value is which
    names: tuple[tuple[str, str], ...] = ()  # the user's labels, each with its role
    positions: tuple[str, ...] = ()  # the user's roles for values by position
    labels: tuple[tuple[str, str], ...] = ()  # the labels met so far, each with its role or "-"
    only: str | None = None  # the station to keep, when lines name several

    # Tables
    delimiter: str = ","
    preamble: int = 0  # how many lines come before the first row
    header: tuple[str, ...] = ()  # each row of the header, as plain words
    columns: tuple[Column, ...] = ()
    widths: tuple[int, int] = (0, 0)  # the fewest and the most cells in a sound row

    # Values that do not state their unit
    units: str | None = None  # "c" or "f"
    scale: str | None = None  # the user's "counts" or "percent"
    counts: tuple[str, ...] = ()  # the analog channels that are in counts
    beyond: tuple[str, ...] = ()  # those that are on some other scale, and so not read
    fraction: bool = False  # humidity runs from 0 to 1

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
    needs: tuple[str, ...] = ()  # the station settings that the user must give: "columns", "units"
    unread: tuple[str, ...] = ()  # labels with numbers that are not read, as the sketch writes them

    def to_json(self) -> str:
        """Only what differs from the defaults."""
        changed = {f.name: value for f in fields(self) if (value := getattr(self, f.name)) != f.default}
        return json.dumps(changed, separators=(",", ":"))

    @staticmethod
    @lru_cache(maxsize=256)
    def from_json(text: str) -> "Decoding":
        values = {name: _frozen(value) for name, value in json.loads(text).items()}
        values["columns"] = tuple(Column(*column) for column in values.get("columns", ()))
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


def plausible(name: str, value: float | None) -> float | None:
    """One of VALUES, or None if it is a sentinel or out of range. No air has a humidity of 0."""
    if channel := CHANNELS.get(name):
        is_possible = value is not None and channel.low <= value <= channel.high
        return value if is_possible and (name, value) != ("humidity", 0) else None
    return round(value) if value is not None and 0 <= value <= MAX_COUNT else None
