"""What decoding gives, and which values no sensor can have measured."""

from collections import namedtuple
from dataclasses import dataclass, field
from typing import Any

from dewline.channels import CHANNELS, MAX_COUNT, VALUES
from dewline.errors import Failure
from dewline.locales import Message

# One for each of VALUES, in the channel's unit or in counts, and None where the source gave none.
Values = tuple[Any, ...]
NO_VALUES: Values = (None,) * len(VALUES)
# A plain tuple in the shape of a Reading, which takes a fraction of the time to make.
Row = tuple[int, int, *tuple[Any, ...]]
_NamedRow: Any = namedtuple("_NamedRow", ("n", "time", *VALUES), defaults=NO_VALUES)  # type: ignore[misc]


class Reading(_NamedRow):  # type: ignore[misc]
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
