"""What the user may say about a file, and how we ask for what the file does not say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dewline import times
from dewline.errors import BadInput
from dewline.formats.labels import parse_columns
from dewline.locales import Message, message

_DURATION = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,3})?) ?(ms|s|m|min|h|)")
_LENGTHS = {"ms": 1, "s": times.SECOND, "": times.SECOND, "m": times.MINUTE, "min": times.MINUTE, "h": times.HOUR}


@dataclass(frozen=True, slots=True)
class Options:
    """The options of `replay`, as typed. None leaves the matter to the file."""

    tz: str | None = None
    columns: str | None = None
    start: str | None = None
    date_order: str | None = None
    units: str | None = None
    scale: str | None = None
    interval: str | None = None
    sensor: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        parse_columns(self.columns)
        check_choice("--date-order", self.date_order, ("dmy", "mdy", "ymd"))
        check_choice("--units", self.units, ("c", "f", "mixed"))
        check_choice("--scale", self.scale, ("counts", "percent"))
        if self.interval is not None:
            parse_interval(self.interval)
        if self.start is not None:
            try:
                times.parse(self.start)
            except BadInput as error:
                raise BadInput("risk.named", name="--start", reason=error.message) from None


class Need(NamedTuple):
    """An option without which a file cannot be read for certain."""

    option: str  # a field of Options, or "station"
    reason: Message
    example: str
    choices: tuple[str, ...] = ()  # for `columns`, the file's own labels; they are empty if it has none
    channels: tuple[str, ...] = ()  # for `columns`, those that are in question
    column: str | None = None  # the key of a column whose unit is in question; `choices` are then its roles


class FileColumn(NamedTuple):
    """A column, a JSON key or a label, for the user to choose from."""

    key: str  # what to call it in the `columns` option
    name: str  # as written; empty in a table with no header
    values: tuple[str, ...]  # the first few
    role: str | None  # the channel that it is read as, or "time"


class Sensor(NamedTuple):
    """One of several in a file."""

    name: str
    lines: int
    first: dict[str, str]  # by channel, its first value as written


class Undecided(BadInput):
    """The file could be read in more than one way. Nothing has been stored."""

    def __init__(
        self, name: str, needs: Sequence[Need], columns: Sequence[FileColumn] = (), sensors: Sequence[Sensor] = ()
    ) -> None:
        lines = [message("need.line", flag=flag(n.option), example=n.example, reason=n.reason) for n in needs]
        super().__init__("need.undecided", name=name, needs=lines)
        self.needs, self.columns, self.sensors = list(needs), list(columns), list(sensors)


def flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def check_choice(option: str, value: str | None, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise BadInput("replay.choice", flag=option, choices=choices, value=value[:40])


def parse_interval(text: str) -> int:
    match = _DURATION.fullmatch(text.strip().lower())
    length = round(float(match[1]) * _LENGTHS[match[2]]) if match else 0
    if not 0 < length <= times.DAY:
        raise BadInput("replay.interval", value=text[:40])
    return length
