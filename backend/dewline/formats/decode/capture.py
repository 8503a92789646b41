"""Lines that say what their values are (frames, JSON, labelled text), gathered into one record for each reading."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from dewline.formats import frame
from dewline.formats.cells import LONGEST_LINE, quoted, text_of
from dewline.formats.decode.payloads import Pair, is_json, json_pairs, text_pairs
from dewline.formats.decode.values import Record
from dewline.formats.decoding import Decoding
from dewline.formats.labels import SKIP, Names, channel_of, meaning, named_role, plain, unit_of
from dewline.formats.reading import CHANNELS, Unreadable
from dewline.formats.stamps import Stamp, strip_prefix
from dewline.times import DAY

# The lines of one reading come closer together than this, even when stamped to the second.
PAUSE = 1500
MOST_LINES = 64

_FRAME_PIECE = "it is a piece of a frame"


def read_line(decoding: Decoding, n: int, line: bytes) -> tuple[Record, bool]:
    """What one line says, and whether that is all there is to say about a reading, or ends one."""
    stamp, text = strip_prefix(text_of(line), decoding.prefix)
    try:
        if frame.is_marked(line):
            return Record(n, 1, stamp, {}, {}, frame.read(line).values()), True
        if len(text) > LONGEST_LINE:
            raise Unreadable("it is too long")
        pairs, whole = pairs_in(decoding, text)
        fields, units = _assign(decoding, pairs)
    except Unreadable as error:
        return Record(n, 1, stamp, {}, {}, problem=str(error)), True
    if not fields:
        is_rule = text.strip() != "" and not any(map(str.isalnum, text))
        return Record(n, 1, stamp, {}, {}), is_rule
    channels = sum(role in fields for role in CHANNELS)
    return Record(n, 1, stamp, fields, units), channels > 1 and (whole or channels == len(CHANNELS))


def pairs_in(decoding: Decoding, text: str) -> tuple[list[Pair], bool]:
    """The labelled values in a payload that is not a frame, and whether they are JSON."""
    if is_json(text):
        return json_pairs(text), True
    is_doubted = decoding.frames or (decoding.payload != "text" and not decoding.names)
    if is_doubted and frame.could_be_piece(text.strip()):
        raise Unreadable(_FRAME_PIECE)
    pairs = text_pairs(text)
    if decoding.payload in ("frame", "json") and any(meaning(label) for label, _ in pairs):
        raise Unreadable(_FRAME_PIECE if decoding.payload == "frame" else "the JSON is cut short or damaged")
    return pairs, False


def _assign(decoding: Decoding, pairs: list[Pair]) -> tuple[dict[str, str], dict[str, str | None]]:
    roles = _roles(tuple([label for label, _ in pairs]), decoding.labels, decoding.names)
    return {role: pairs[index][1] for role, index in roles[0].items()}, roles[1]


@lru_cache(maxsize=512)
def _roles(labels: tuple[str, ...], known: Names, names: Names) -> tuple[dict[str, int], dict[str, str | None]]:
    """Which of a line's labels fills each role, and the units that they state."""
    chosen: dict[str, int] = {}
    for index, label in enumerate(labels):
        role = _role(label, known, names)
        if role not in chosen:
            chosen[role] = index
        elif role != SKIP and channel_of(role) in CHANNELS:
            ours, theirs = (found.rank if (found := meaning(labels[i])) else None for i in (index, chosen[role]))
            if ours == theirs:
                raise Unreadable(f"it gives {quoted(label)} twice")
            if ours and theirs and ours > theirs:
                chosen[role] = index
    chosen.pop(SKIP, None)
    units = {role: unit_of(labels[i], channel_of(role)) for role, i in chosen.items() if channel_of(role) in CHANNELS}
    return chosen, units


def _role(label: str, known: Names, names: Names) -> str:
    if role := dict(known).get(plain(label)) or named_role(label, names):
        return role
    found = meaning(label)
    if not found or found.role == "station" or any(role == channel_of(found.role) for _, role in names):
        return SKIP
    # A new label that is less plain than the usual one is that one with a piece missing. With another number in it,
    # it is another sensor's.
    for other, role in known:
        usual = meaning(other) if role == found.role else None
        if usual and (usual.rank > found.rank or _digits(other) != _digits(label)):
            return SKIP
    return found.role


def _digits(label: str) -> str:
    return "".join(filter(str.isdigit, label))


def gather(lines: Iterable[tuple[Record, bool]]) -> Iterator[tuple[Record, bool]]:
    """Join the parts of each reading. Each record comes with whether it has ended, as all but the last have."""
    group: Record | None = None
    previous = group
    for record, whole in lines:
        if group and previous and (whole or _ends(group, previous, record)):
            yield group, True
            group = None
        previous = record._replace(stamp=previous.stamp) if group and previous and not record.stamp else record
        if whole or not (group or record.fields):
            yield record, True
        elif not group:
            group = record
        elif record.fields:
            fields, units = group.fields | record.fields, group.units | record.units
            group = Record(group.n, group.lines + 1, group.stamp or record.stamp, fields, units)
    if group:
        yield group, False


def _ends(group: Record, previous: Record, record: Record) -> bool:
    return (
        record.n != previous.n + 1
        or record.n - group.n >= MOST_LINES
        or not group.fields.keys().isdisjoint(record.fields)
        or _is_pause(previous.stamp, record.stamp)
    )


def _is_pause(before: Stamp | None, after: Stamp | None) -> bool:
    if not before or not after:
        return False
    gap = after.time - before.time
    if before.day != after.day or (after.day is None and gap < -DAY // 2):
        gap += DAY
    return abs(gap) > PAUSE
