"""Lines from a serial port. They are stamped already, and nobody has seen the rest of the stream."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from statistics import median

from dewline.formats import frame
from dewline.formats.cells import are_values, is_missing, quantity, text_of
from dewline.formats.decode import capture
from dewline.formats.decode.frames import usual_frame
from dewline.formats.decode.payloads import is_prototype
from dewline.formats.decode.values import HOT, ROLES, Record, convert, measure
from dewline.formats.decoding import Decoding
from dewline.formats.labels import SKIP, choose, meaning, named_role, parse_columns, plain
from dewline.formats.options import check_choice
from dewline.formats.reading import MAX_COUNT, NO_VALUES, Decoded, Unreadable
from dewline.formats.stamps import Stamp, read_stamp, strip_prefix

Line = tuple[int, int, bytes]  # its number, its time and its data

_MOST_LABELS = 32
_ENOUGH_TO_OUTVOTE_A_SPIKE = 5


def live_decoding(columns: str | None = None, units: str | None = None, scale: str | None = None) -> Decoding:
    """How to read a port, given its station's settings."""
    check_choice("--units", units, ("c", "f"))
    check_choice("--scale", scale, ("counts", "percent"))
    positions, names = parse_columns(columns)
    counts = ("soil", "light") if scale == "counts" else ()
    return Decoding(positions=positions, names=names, units=units, scale=scale, counts=counts)


def decode_live(decoding: Decoding, lines: Sequence[Line]) -> Decoded:
    """The readings in these lines. A reading whose lines may not all have come yet is given as it stands."""
    decoded, parts = Decoded(consumed=len(lines)), []
    for n, time, data in lines:
        if usual := usual_frame(data):
            decoded.readings.append((n, time, *usual))
        else:
            parts.append(_read(decoding, (n, time, data)))
    decoded.ignored = len(parts)
    decoded.grouped = any(record.fields and not whole for record, whole in parts)
    for record, _ in capture.gather(parts):
        values, blanked = (record.values, 0) if record.values else convert(decoding, record)
        if record.problem:
            decoded.rejected.append((record.n, record.problem))
            decoded.ignored -= 1
        elif values != NO_VALUES and record.stamp:
            decoded.readings.append((record.n, record.stamp.time, *values))
            decoded.ignored -= record.lines
        decoded.blanked += blanked
    if parts:
        decoded.readings.sort(key=itemgetter(0))
    return decoded


def learn(decoding: Decoding, lines: Sequence[Line]) -> Decoding:
    """The decoding with what these lines prove. It changes a bounded number of times in the life of a stream."""
    if decoding.payload == "frame":
        return decoding
    if any(frame.START in data and frame.parse(data) for _, _, data in lines):
        return replace(decoding, payload="frame", frames=True, needs=())
    for _, _, data in lines:
        if not frame.is_marked(data):
            decoding = _learn_labels(decoding, text_of(data))
    records = [(_read(decoding, line)[0], is_prototype(text_of(line[2]))) for line in lines]
    decoding = _learn_units(decoding, [record for record, _ in records])
    return _learn_scale(decoding, [record for record, is_percent in records if not is_percent])


def _read(decoding: Decoding, line: Line) -> tuple[Record, bool]:
    n, time, data = line
    stamp = Stamp(None, time)
    cells = None if decoding.payload == "frame" else _bare_values(text_of(data), decoding.positions)
    if cells is None:
        record, whole = capture.read_line(decoding, n, data)
        return record._replace(stamp=stamp), whole
    if len(cells) == len(decoding.positions):
        fields = {role: cell for role, cell in zip(decoding.positions, cells, strict=True) if role in ROLES}
        return Record(n, 1, stamp, fields, {}), True
    expected = f"names {len(decoding.positions)}" if decoding.positions else "does not say what they are"
    return Record(n, 1, stamp, {}, {}, problem=f"it has {len(cells)} bare values and --columns {expected}"), True


def _bare_values(text: str, positions: tuple[str, ...]) -> list[str] | None:
    """The values of a line that has no labels."""
    if "=" in text or "{" in text:
        return None
    if "time" not in positions:
        text = strip_prefix(text, "stamp")[1]
    text = text.strip()
    delimiter = next(
        (mark for mark in ";\t|" if mark in text), "," if re.search(r", |^\S*,\S*$|\.\d+,", text) else None
    )
    cells = text.split(delimiter)
    if len(cells) != len(positions) and cells and not cells[-1]:
        cells.pop()
    used = [cell for cell, role in zip(cells, positions, strict=False) if role in ROLES]
    if len(cells) == len(positions) and are_values(used) and not any(":" in cell for cell in used):
        return cells
    is_bare = all(quantity(cell) or is_missing(cell) or read_stamp(cell) for cell in cells)
    return cells if is_bare and any(map(quantity, cells)) else None


def _learn_labels(decoding: Decoding, text: str) -> Decoding:
    cells = _bare_values(text, decoding.positions)
    if cells is not None:
        if len(cells) == len(decoding.positions):
            return replace(decoding, payload="table", needs=_without(decoding.needs, "columns"))
        return _asking(decoding, "columns") if decoding.payload == "any" and len(cells) > 1 else decoding
    try:
        pairs, is_json = capture.pairs_in(decoding, text)
    except Unreadable:
        # A sketch may really print `t=18.0,rh=88`. Only the user can say so.
        return _asking(decoding, "columns") if decoding.payload == "any" and text.startswith("t=") else decoding
    known = [label for label, _ in decoding.labels]
    met = [plain(label) for label, _ in pairs if meaning(label) or named_role(label, decoding.names)]
    labels = list(dict.fromkeys(known + met))[:_MOST_LABELS]
    payload = "json" if is_json else "text" if decoding.payload == "any" else decoding.payload
    if not met or (labels == known and payload == decoding.payload):
        return _asking(decoding, "columns") if decoding.payload == "any" and len(pairs) > 1 else decoding
    roles, ties = choose(labels, decoding.names)
    roles = [role if role in ROLES else SKIP for role in roles]
    needs = _without(decoding.needs, "columns")
    decoding = replace(decoding, payload=payload, labels=tuple(zip(labels, roles, strict=True)), needs=needs)
    return _asking(decoding, "columns") if ties else decoding


def _learn_units(decoding: Decoding, records: list[Record]) -> Decoding:
    measured = (measure(record, "temperature") for record in records)
    # Sentinels say nothing about the unit, and nor does the first digit of a line that was cut.
    found = [value for value, unit in measured if unit is None and value is not None and 10 <= value <= 130]
    if decoding.units or not found:
        return decoding
    if median(found) > HOT and (not decoding.cool or len(found) >= _ENOUGH_TO_OUTVOTE_A_SPIKE):
        return _asking(decoding, "units")
    return replace(decoding, cool=True) if min(found) <= 40 else decoding


def _learn_scale(decoding: Decoding, records: list[Record]) -> Decoding:
    for channel in ("soil", "light"):
        measured = (measure(record, channel) for record in records)
        is_counts = any(unit is None and value is not None and 100 < value <= MAX_COUNT for value, unit in measured)
        if is_counts and not decoding.scale and channel not in decoding.counts:
            decoding = replace(decoding, counts=(*decoding.counts, channel))
    return decoding


def _asking(decoding: Decoding, setting: str) -> Decoding:
    return replace(decoding, needs=tuple(sorted({*decoding.needs, setting})))


def _without(needs: tuple[str, ...], setting: str) -> tuple[str, ...]:
    return tuple(need for need in needs if need != setting)
