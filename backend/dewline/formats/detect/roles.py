"""What guessing has in common for tables and logs: the role of each value, and when to ask the user."""

from itertools import pairwise
from statistics import median
from typing import NamedTuple

from dewline.errors import BadInput
from dewline.formats.cells import is_missing, quantity, quoted
from dewline.formats.decode.values import ROLES
from dewline.formats.decoding import DEFAULT_INTERVAL, Decoding
from dewline.formats.detect.clocks import Clock, find_clock, is_time_label
from dewline.formats.labels import SKIP, Names, listed, meaning, named_role, plain
from dewline.formats.options import Need
from dewline.formats.stamps import read_day, stamp_of
from dewline.times import SECOND

SAMPLE_LINES = 400


class Guess(NamedTuple):
    decoding: Decoding
    needs: list[Need]
    doubt: str | None = None  # why something that is called a time is not used as one
    unused: tuple[str, ...] = ()  # labels with numbers that are not read


def is_dated(clock: Clock, cells: list[list[str]]) -> bool:
    stamp = stamp_of({role: cells[position][0] for position, role in clock.roles.items()}, clock.numbers)
    return bool(stamp and stamp.day)


def choose_clock(
    labels: list[str], cells: list[list[str]], roles: list[str], first_free: int = 0
) -> tuple[Clock | None, str | None]:
    """The clock, or else what is wrong with the column that should have been it."""
    named = [i for i, role in enumerate(roles) if role == "time"]
    free = named or [i for i, role in enumerate(roles) if role == SKIP and i >= first_free]
    if clock := find_clock(labels, cells, free, bool(named)):
        return clock, None
    for position in free:
        written = [cell for cell in cells[position] if not is_missing(cell)]
        is_called_time = is_time_label(labels[position]) and len(plain(labels[position]).split()) <= 2
        if written and (named or is_called_time or read_day(written[0])) and not _counts_default_interval(written):
            problem = "has no time of day" if read_day(written[0]) else "is not a time that Dewline can read"
            return None, f"{quoted(written[0])} {problem}"
    return None, None


def _counts_default_interval(cells: list[str]) -> bool:
    """Whether a count in an unknown unit agrees, as seconds or as milliseconds, with the spacing that we assume."""
    numbers = [found[0] for found in map(quantity, cells) if found]
    step = median([after - before for before, after in pairwise(numbers)] or [0])
    return any(abs(step * unit / DEFAULT_INTERVAL - 1) < 0.02 for unit in (1, SECOND))


def with_clock(roles: list[str], clock: Clock | None) -> list[str]:
    times = clock.roles if clock else {}
    return [times.get(position, SKIP if role == "time" else role) for position, role in enumerate(roles)]


def check_names(names: Names, labels: list[str]) -> None:
    for name in names:
        if not any(named_role(label, (name,)) for label in labels):
            has = f"It has {some(labels)}." if any(labels) else "It has no header, so give --columns by position."
            raise BadInput(f"--columns names {quoted(name[0])}, which it does not have. {has}")


def column_needs(labels: list[str], roles: list[str], ties: list[list[str]], is_told: bool) -> list[Need]:
    if ties:
        channel = found.role.removesuffix("_raw") if (found := meaning(ties[0][0])) else "temperature"
        reason = "; ".join(f"{some(tie)} could each be the one to read" for tie in ties)
        way = "by position" if len(set(map(plain, ties[0]))) == 1 else f"'{plain(ties[0][0])}={channel}'"
        return [Need("columns", f"{reason}.", way, tuple(labels))]
    if set(roles).intersection(ROLES if is_told or len(labels) <= 1 else ROLES[:2]) or _are_all_read(labels, roles):
        return []
    reason = f"Dewline cannot tell which of {some(labels)} is temperature or humidity."
    return [Need("columns", reason, "NAME=temperature,NAME=humidity", tuple(labels))]


def _are_all_read(labels: list[str], roles: list[str]) -> bool:
    """A file of soil or light alone is in order; one that has other numbers too may be hiding the weather in them."""
    return bool(set(roles).intersection(ROLES)) and all(meaning(label) or is_time_label(label) for label in labels)


def some(labels: list[str]) -> str:
    shown = [quoted(label) for label in labels if label]
    return listed(shown if len(shown) <= 12 else [*shown[:12], "more"], "and") if shown else "its values"
