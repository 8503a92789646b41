"""Which of a file's columns or labels gives which channel, and when that is for the user to say."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from dewline.channels import CHANNELS, VALUES
from dewline.errors import BadInput
from dewline.formats.cells import is_missing, quantity, quoted
from dewline.formats.decode.sensors import degrees_in
from dewline.formats.decoding import DEGREES, TIME_ROLES
from dewline.formats.labels import SKIP, Names, channel_of, choose, is_time_label, meaning, named_role, unit_of
from dewline.formats.options import FileColumn, Need
from dewline.formats.synonyms import KIND
from dewline.formats.weather.choice import WEEWX_UNITS
from dewline.formats.weather.names import claim, unit_beside
from dewline.formats.weather.units import CHANNEL_OF, WEATHER
from dewline.formats.words import plain
from dewline.locales import Message, message

AIR = ("temperature", "humidity")
# Labels of a value that gives the unit of a line's temperatures: WeeWX's, Tasmota's and others'.
_DEGREES = {*WEEWX_UNITS, "temp unit", "temp units", "temperature unit", "temperature units", "unit", "units"}
_FIRST_VALUES = 5
_AIR_RANGE = (-40, 120)  # in either unit


class Field(NamedTuple):
    """A column of a table, or a label of labelled lines."""

    label: str  # as written
    meant: str  # in words that Dewline knows
    cells: list[str]  # from the first lines

    @property
    def numbers(self) -> list[float]:
        return [found[0] for found in map(quantity, self.cells) if found]

    @property
    def is_indoor(self) -> bool:
        return is_indoor(self.meant)

    @property
    def channel(self) -> str | None:
        return channel_of(found.role) if (found := meaning(self.meant)) else None

    def shown(self) -> Message:
        values = [cell.strip()[:20] for cell in self.cells if not is_missing(cell)][:2]
        return (
            message("need.column", label=quoted(self.label), values=values) if values else message(quoted(self.label))
        )


class Assignment(NamedTuple):
    roles: list[str]
    ties: list[list[Field]]  # the sets that have an equal claim to one role
    notes: tuple[Message, ...] = ()


def is_indoor(label: str) -> bool:
    return any(KIND.get(word) == "indoor" for word in plain(label).split())


def numbered(position: int) -> str:
    """What the `columns` option may call a table's column, whatever its label."""
    return f"column {position + 1}"


def assign(fields: Sequence[Field], names: Names, *, is_table: bool = False) -> Assignment:
    """A column with no numbers so far is no rival to one that has some, unless that one is indoors."""
    given = {plain(name) for name, _ in names}
    called = [numbered(i) if is_table and numbered(i) in given else each.label for i, each in enumerate(fields)]
    _check_names(names, called, [each.label for each in fields])
    outdoors = {each.channel for each in fields if not each.is_indoor}.intersection(AIR)
    is_blend = [
        each.is_indoor and each.channel in AIR and bool(outdoors) and not named_role(label, names)
        for each, label in zip(fields, called, strict=True)
    ]

    def among(has_numbers: bool) -> tuple[list[str], list[list[int]]]:
        kept = [bool(each.numbers) == has_numbers and not blend for each, blend in zip(fields, is_blend, strict=True)]
        labels = [label if keep else "" for label, keep in zip(called, kept, strict=True)]
        return choose(labels, names, [each.meant if keep else "" for each, keep in zip(fields, kept, strict=True)])

    (roles, ties), (others, _) = among(True), among(False)
    contested = {fields[tie[0]].channel for tie in ties}
    for position, (role, each) in enumerate(zip(others, fields, strict=True)):
        # A channel with nothing in it so far may have values further on.
        is_unclaimed = role not in (*roles, *contested) and (not is_table or all(map(is_missing, each.cells)))
        if role in ("time", "station") or (role != SKIP and is_unclaimed):
            roles[position] = role
    for position, each in enumerate(fields):
        stated = {degrees_in(cell) for cell in each.cells if not is_missing(cell)}
        if plain(each.label) in _DEGREES and stated and stated <= {"c", "f"} and DEGREES not in roles:
            is_weewx = plain(each.label) in WEEWX_UNITS
            roles[position] = DEGREES if is_weewx or not each.numbers else roles[position]
    unread = [each for each, blend in zip(fields, is_blend, strict=True) if blend and each.numbers]
    unread = [each for each in unread if each.channel not in (*roles, *contested)]
    notes = tuple(message("need.indoor_unread", label=quoted(each.label)) for each in unread)
    return Assignment(roles, [[fields[index] for index in tie] for tie in ties], notes)


def names_among(names: Names, fields: Sequence[Field]) -> Names:
    return tuple(name for name in names if any(named_role(each.label, (name,)) for each in fields))


def _check_names(names: Names, called: list[str], labels: list[str]) -> None:
    for name in names:
        if not any(named_role(label, (name,)) for label in called):
            key = "replay.columns.unknown_name" if any(labels) else "replay.columns.no_header"
            raise BadInput(key, name=quoted(name[0]), labels=some(labels))


def column_needs(fields: Sequence[Field], assignment: Assignment, *, is_told: bool) -> list[Need]:
    roles, ties, _ = assignment
    numeric = [(each, role) for each, role in zip(fields, roles, strict=True) if each.numbers]
    choices = tuple(each.label for each, _ in numeric)
    if ties:
        channels = tuple(tie[0].channel or "temperature" for tie in ties)
        reason = message("risk.joined", parts=[message("need.tie", labels=_shown(tie)) for tie in ties])
        is_alike = any(len({plain(each.label) for each in tie}) < len(tie) for tie in ties)
        return [_which(reason, channels, choices, "'column N'" if is_alike else "NAME")]
    others = [(x, role) for x, role in numeric if not any(unit_beside(plain(x.meant), each) for each in WEATHER)]
    unknown = [each for each, role in others if role == SKIP and not _is_known(each.meant)]
    if "humidity" in roles and "temperature" not in roles and not is_told:
        likely = [each for each in unknown if _may_be_temperature(each)]
        return [_which(message("need.no_temperature", labels=_shown(likely)), AIR[:1], choices)] if likely else []
    # A file without temperature and humidity is in order, unless it has unknown numbers that may be those two.
    is_clear = is_told or len(numeric) <= 1 or not unknown
    has_weather = any(claim(plain(each.meant)) for each, _ in numeric)
    if (has_weather and is_clear) or set(roles).intersection(VALUES if is_clear else AIR):
        return []
    return [_which(message("need.unknown_labels", labels=_shown([x for x, _ in numeric]) or ["?"]), AIR, choices)]


def outdoors_empty(fields: Sequence[Field], empty: Sequence[str]) -> list[Need]:
    """When the outdoor sensor gave nothing for these channels, and an indoor one did."""
    indoor = [each for each in fields if each.is_indoor and each.channel in empty and each.numbers]
    channels = tuple(dict.fromkeys(each.channel or "" for each in indoor))
    choices = tuple(each.label for each in fields if each.numbers)
    return [_which(message("need.outdoors_empty", labels=_shown(indoor)), channels, choices)] if indoor else []


def _which(reason: Message, channels: tuple[str, ...], choices: tuple[str, ...], name: str = "NAME") -> Need:
    """The example names no column, as a user would take that one for the answer."""
    return Need("columns", reason, ",".join(f"{name}={channel}" for channel in channels), choices, channels)


def _is_known(label: str) -> bool:
    return bool(meaning(label) or is_time_label(label) or claim(plain(label)))


def _may_be_temperature(field: Field) -> bool:
    numbers = field.numbers
    is_count = len(numbers) > 2 and all(after == before + 1 for before, after in pairwise(numbers))
    kinds = {KIND.get(word) for word in plain(field.meant).split()}
    is_other = not kinds.isdisjoint(("other", "foreign", "soil", "percent", "counts")) or set(numbers) <= {0, 1}
    return _AIR_RANGE[0] <= median(numbers) <= _AIR_RANGE[1] and not is_count and not is_other


def degrees_of(fields: Sequence[Field], roles: Sequence[str]) -> str | None:
    """The unit that is written after the first temperature that has one."""
    written = (cell for each, role in zip(fields, roles, strict=True) if role == "temperature" for cell in each.cells)
    return next((unit_of(found[1], "temperature") for found in map(quantity, written) if found and found[1]), None)


def listed(fields: Sequence[Field], roles: Sequence[str], *, is_table: bool) -> tuple[FileColumn, ...]:
    """The columns for a user to choose from. Each key picks out its own column and no other."""
    columns = []
    for position, (each, role) in enumerate(zip(fields, roles, strict=True)):
        key = plain(each.label)
        if is_table and (not key or sum(bool(named_role(x.label, ((key, "rain"),))) for x in fields) > 1):
            key = numbered(position)
        channel = CHANNEL_OF.get(role) or channel_of(role)
        shown = channel if channel in CHANNELS else "time" if role in TIME_ROLES else None
        values = tuple([cell.strip()[:40] for cell in each.cells if cell.strip()][:_FIRST_VALUES])
        columns.append(FileColumn(key, each.label, values, shown))
    return tuple(columns)


def _shown(fields: Sequence[Field]) -> list[Message]:
    return [each.shown() for each in fields[:12] if each.label] + [message("need.more")] * (len(fields) > 12)


def some(labels: Sequence[str], show: Callable[[str], str] = quoted) -> list[str | Message]:
    """The first dozen, for a list in a message."""
    shown = [show(label) for label in labels if label]
    return [*shown[:12], *[message("need.more")] * (len(shown) > 12)]
