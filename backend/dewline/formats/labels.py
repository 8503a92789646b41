"""What a label or a column name means, and which of several to believe."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from dewline.channels import CHANNELS, FIRST_VALUES
from dewline.errors import BadInput, did_you_mean
from dewline.formats.synonyms import INITIALS, KIND, STATIONS, TIME_PARTS
from dewline.formats.weather.names import is_unit
from dewline.formats.weather.units import WEATHER, Told, parse_told
from dewline.formats.words import plain
from dewline_edge.event import slug

SKIP = "-"
Names = tuple[tuple[str, str], ...]

# A stored decoding names these units by their kind in `synonyms`, and any other by its symbol.
UNIT_NAMES = {"°C": "c", "°F": "f", "K": "k", "%": "percent"}
CONVERSIONS = {
    (each.id, UNIT_NAMES.get(unit.symbol, unit.symbol)): unit for each in CHANNELS.values() for unit in each.other_units
}
_UNITS = (*UNIT_NAMES.values(), "counts", "foreign")


class Meaning(NamedTuple):
    role: str  # "station", or one of VALUES: counts have a role of their own, as a source may give percent too
    unit: str | None
    clarity: int  # 0 for a plain name; less when it is only an initial, is indoors or has words that we do not know

    @property
    def rank(self) -> tuple[int, int]:
        """Of equally clear labels, the best states the channel's own unit, and the worst states none."""
        return self.clarity, 0 if self.unit is None else 1 if (self.role, self.unit) in CONVERSIONS else 2


@lru_cache(maxsize=2048)
def station_ids(name: str) -> tuple[str, str]:
    """The id for a station's name, and the one that the first release gave it, which stored imports still have."""
    return slug(name), re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-")[:64]


@lru_cache(maxsize=2048)
def unit_of(label: str, role: str) -> str | None:
    """The unit that a label states for a role's channel; "foreign" for one that cannot be converted, such as lux."""
    if not (channel := CHANNELS.get(channel_of(role))):
        return None
    kinds, words = {KIND.get(word) for word in plain(label).split()}, f" {plain(label)} "
    accepted = [UNIT_NAMES.get(symbol, symbol) for symbol in channel.symbols] + ["counts"] * bool(channel.analog)
    stated = [unit for unit in accepted if unit in kinds or f" {plain(unit)} " in words]
    if len(stated) == 1:
        return stated[0]
    return "foreign" if kinds & {"foreign", "counts"} and not stated else None


@lru_cache(maxsize=2048)
def meaning(label: str) -> Meaning | None:
    words = [word for word in plain(label).split() if not word.isdigit()]
    if STATIONS.intersection(words) and STATIONS.issuperset(set(words) - {"id", "name", "nome"}):
        return Meaning("station", None, 0)
    kinds = {KIND.get(word) for word in words}
    named = [word for word in words if KIND.get(word) not in (*_UNITS, "filler", "air", "indoor")]
    channel = _channel(kinds, words)
    is_wordy = "time" in kinds or (None in kinds and "sol" not in words)
    clarity = ("air" in kinds) - is_wordy - 3 * ("indoor" in kinds)
    if not channel and len(named) == 1 and named[0] in INITIALS:
        channel, clarity = INITIALS[named[0]], clarity - 1
    if not channel or "other" in kinds or (unit := unit_of(label, channel)) == "foreign":
        return None
    return Meaning(CHANNELS[channel].raw if unit == "counts" else channel, unit, clarity)


def _channel(kinds: set[str | None], words: list[str]) -> str | None:
    # "Sol" is the soil in French and the sun in Portuguese and Spanish.
    in_soil = "soil" in kinds or ("sol" in words and len(words) > 1 and "light" not in kinds)
    named = [channel for channel in CHANNELS if channel in kinds]
    if "temperature" in named:
        return None if in_soil or len(named) > 1 else "temperature"
    if named and named[-1] not in FIRST_VALUES:  # a later channel's word is the more telling, as in "leaf humidity"
        return named[-1]
    if in_soil:
        is_damp = kinds & {"humidity", "moisture"}
        return "soil" if is_damp or ("soil" in kinds and "t" not in words and not kinds & {"c", "f"}) else None
    if "moisture" in kinds:
        return "humidity" if "air" in kinds else "soil"
    return named[0] if named else None


def channel_of(role: str) -> str:
    return role.removesuffix("_raw")


def named_role(label: str, names: Names) -> str | None:
    """The role that the user gave a label. They may leave off its unit, or a remark in brackets."""
    words = plain(label).split()
    for name, role in names:
        wanted = plain(name).split()
        rest = words[len(wanted) :]
        whole = not rest or KIND.get(rest[0]) in _UNITS or plain(label.partition("(")[0]) == plain(name)
        whole = whole or (role in WEATHER and is_unit(rest))
        if words[: len(wanted)] == wanted and whole:
            return CHANNELS[role].raw if unit_of(label, role) == "counts" else role
    return None


def choose(labels: Sequence[str], names: Names, meant: Sequence[str] = ()) -> tuple[list[str], list[list[int]]]:
    """The role of each label, or SKIP; and, by index, the sets of labels that have an equal claim to one role.

    The user's `names` are of the labels as written. Otherwise they are taken as `meant`, if that is given.
    """
    taken = {role for _, role in names}
    roles = [SKIP] * len(labels)
    claims: dict[str, list[tuple[tuple[int, int], int]]] = {}
    for index, label in enumerate(labels):
        role, found = named_role(label, names), meaning((meant or labels)[index])
        if role and channel_of(role) in CHANNELS:
            claims.setdefault(role, []).append((Meaning(role, unit_of(label, role), 0).rank, index))
        elif role:
            roles[index] = role
        elif found and channel_of(found.role) not in taken:
            claims.setdefault(found.role, []).append((found.rank, index))
    ties = []
    for role, ranked in claims.items():
        best = [index for rank, index in ranked if rank == max(ranked)[0]]
        if len(best) == 1 or role == "station":
            roles[best[0]] = role
        else:
            ties.append(best)
    return roles, ties


def parse_columns(text: str | None) -> tuple[tuple[str, ...], Names]:
    """The `columns` option, as roles by position or as roles by label."""
    if text is None:
        return (), ()
    pairs = [(name, role) for name, role, _ in _split_columns(text)]
    roles, known = tuple(role for _, role in pairs), ("time", *CHANNELS, SKIP)
    for role in roles:
        if role not in known:
            raise BadInput("replay.columns.unknown_role", known=known, role=role[:40], hint=did_you_mean(role, known))
        if role in CHANNELS and roles.count(role) > 1:
            raise BadInput("replay.columns.twice", role=role)
    parse_told_columns(text)
    if "=" not in text:
        return roles, ()
    if not all(plain(name) for name, _ in pairs):
        raise BadInput("replay.columns.mixed")
    return (), tuple(pairs)


def parse_told_columns(text: str | None) -> tuple[Told, ...]:
    """Each of the WEATHER channels that the `columns` option names, with any form and unit that it gives."""
    told = [parse_told(role, words) for _, role, words in _split_columns(text or "")]
    return tuple(each for each in told if each.channel in WEATHER)


def _split_columns(text: str) -> Iterator[tuple[str, str, list[str]]]:
    for name, _, given in (each.rpartition("=") for each in text.split(",")):
        role, *words = given.lower().split(":")
        yield name.strip(), role.strip(), words


def is_time_label(label: str) -> bool:
    words = plain(label).split()
    return any(KIND.get(word) == "time" for word in words) or (len(words) == 1 and words[0] in TIME_PARTS)
