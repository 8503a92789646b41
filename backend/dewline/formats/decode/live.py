"""Lines from a serial port. They are stamped already, and nobody has seen the rest of the stream."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import itemgetter
from statistics import median

from dewline.channels import MAX_COUNT, VALUES
from dewline.formats import frame
from dewline.formats.cells import are_values, is_missing, quantity, text_of
from dewline.formats.decode import capture, console, mqtt
from dewline.formats.decode.live_weather import MOST_UNREAD, Said, by_position, learn_unread, learn_weather
from dewline.formats.decode.values import HOT, SCALED, Draft, assumed_units, convert, measure
from dewline.formats.decoding import NO_VALUES, Decoded, Decoding, Unreadable
from dewline.formats.labels import SKIP, choose, meaning, named_role, parse_columns, parse_told_columns
from dewline.formats.options import check_choice
from dewline.formats.stamps import Stamp, read_stamp, strip_prefix
from dewline.formats.weather.names import claim
from dewline.formats.weather.units import CHANNEL_OF
from dewline.formats.words import plain
from dewline.locales import message

Line = tuple[int, int, bytes]  # its number, its time and its data

_MOST_LABELS = 32
_FEWEST_FOR_MEDIAN = 5  # with fewer temperatures, one spike could pass for Fahrenheit


def live_decoding(columns: str | None = None, units: str | None = None, scale: str | None = None) -> Decoding:
    """How to read a port, given its station's settings."""
    check_choice("--units", units, ("c", "f"))
    check_choice("--scale", scale, ("counts", "percent"))
    positions, names = parse_columns(columns)
    counts = SCALED if scale == "counts" else ()
    told = parse_told_columns(columns)
    decoding = Decoding(positions=positions, names=names, units=units, scale=scale, counts=counts, told=told)
    return by_position(decoding) if positions else decoding


def decode_live(decoding: Decoding, lines: Sequence[Line]) -> Decoded:
    """The readings in these lines. A reading whose lines may not all have come yet is given as it stands."""
    if mqtt.are_messages(decoding, lines):
        return mqtt.decode(decoding, lines)
    if console.are_uploads(decoding, lines):
        return console.decode(decoding, lines)
    decoded, parts, assumed = Decoded(consumed=len(lines)), [], assumed_units(decoding)
    for n, time, data in lines:
        if usual := frame.usual_values(data, decoding.edition):
            decoded.readings.append((n, time, *usual))
        else:
            parts.append(_read(decoding, (n, time, data)))
    decoded.ignored = len(parts)
    decoded.grouped = any(draft.fields and not whole for draft, whole in parts)
    for draft, _ in capture.gather(parts):
        values, blanked = convert(draft, assumed, decoding)
        if draft.problem:
            decoded.rejected.append((draft.n, draft.problem))
            decoded.ignored -= 1
        elif values != NO_VALUES and draft.stamp:
            decoded.readings.append((draft.n, draft.stamp.time, *values))
            decoded.ignored -= draft.lines
        decoded.blanked += blanked
    if parts:
        decoded.readings.sort(key=itemgetter(0))
    return decoded


def learn(decoding: Decoding, lines: Sequence[Line]) -> Decoding:
    """The decoding with what these lines prove. It changes a bounded number of times in the life of a stream."""
    if decoding.payload == "frame":
        return decoding
    if console.are_uploads(decoding, lines):
        return console.learn(decoding, lines)
    if mqtt.are_messages(decoding, lines):
        decoding = mqtt.learn(decoding, lines)
        found = list(mqtt.drafts(decoding, lines))
        return _learn_counts(_learn_units(decoding, found), found)
    if sound := next((data for _, _, data in lines if frame.START in data and frame.parse(data)), None):
        unknown = tuple(frame.unknown_keys(sound)[:MOST_UNREAD])
        return replace(decoding, payload="frame", frames=True, needs=(), weather=(), unread=unknown)
    for _, _, data in lines:
        if not frame.is_marked(data):
            decoding = _learn_labels(decoding, text_of(data))
    drafts = [(_read(decoding, line)[0], capture.is_prototype(text_of(line[2]))) for line in lines]
    decoding = _learn_units(decoding, [draft for draft, _ in drafts])
    decoding = _learn_counts(decoding, [draft for draft, is_percent in drafts if not is_percent])
    said = list(_labelled(decoding, lines))
    return learn_unread(learn_weather(decoding, said), said)


def _labelled(decoding: Decoding, lines: Sequence[Line]) -> Iterator[Said]:
    for _, time, data in lines if decoding.payload != "table" else ():
        with suppress(Unreadable):
            if not frame.is_marked(data) and (pairs := capture.pairs_in(decoding, text_of(data))[0]):
                yield time, pairs


def unread(decoding: Decoding) -> tuple[str, ...]:
    """The labels on a port whose numbers are not read."""
    return decoding.unread


def _read(decoding: Decoding, line: Line) -> tuple[Draft, bool]:
    n, time, data = line
    stamp = Stamp(None, time)
    cells = None if decoding.payload == "frame" else _bare_values(text_of(data), decoding.positions)
    if cells is None:
        draft, whole = capture.read_line(decoding, n, data)
        return draft._replace(stamp=stamp), whole
    if len(cells) == len(decoding.positions):
        forms = {CHANNEL_OF[source.role]: source.role for source in decoding.weather}
        fields = {
            forms.get(role, role): cell for role, cell in zip(decoding.positions, cells, strict=True) if role in VALUES
        }
        return Draft(n, 1, stamp, fields, {}), True
    problem = message("rejected.width", cells=len(cells), usual=len(decoding.positions))
    return Draft(n, 1, stamp, {}, {}, problem=problem), True


def _bare_values(text: str, positions: tuple[str, ...]) -> list[str] | None:
    """The values of a line that has no labels."""
    if "=" in text or "{" in text:
        return None
    if "time" not in positions:
        text = strip_prefix(text, "stamp")[1]
    text = text.strip()
    comma = "," if re.search(r", |^\S*,\S*$|\.\d+,", text) else None  # any other comma is a decimal mark
    cells = text.split(next((mark for mark in ";\t|" if mark in text), comma))
    if len(cells) != len(positions) and cells and not cells[-1]:
        cells.pop()
    used = [cell for cell, role in zip(cells, positions, strict=False) if role in VALUES]
    if len(cells) == len(positions) and are_values(used) and not any(":" in cell for cell in used):
        return cells
    is_bare = all(quantity(cell) or is_missing(cell) or read_stamp(cell) for cell in cells)
    return cells if is_bare and any(map(quantity, cells)) else None


def _learn_labels(decoding: Decoding, text: str) -> Decoding:
    cells = _bare_values(text, decoding.positions)
    if cells is not None:
        if len(cells) == len(decoding.positions):
            return _needing(replace(decoding, payload="table"), "columns", False)
        return _needing(decoding, "columns") if decoding.payload == "any" and len(cells) > 1 else decoding
    try:
        pairs, is_json = capture.pairs_in(decoding, text)
    except Unreadable:
        # A sketch may really print `t=18.0,rh=88`. Only the user can say so.
        return _needing(decoding, "columns") if decoding.payload == "any" and text.startswith("t=") else decoding
    known = [label for label, _ in decoding.labels]
    met = [plain(label) for label, _ in pairs if _is_known(label, decoding)]
    labels = list(dict.fromkeys(known + met))[:_MOST_LABELS]
    payload = "json" if is_json else "text" if decoding.payload == "any" else decoding.payload
    if not met or (labels == known and payload == decoding.payload):
        return _needing(decoding, "columns") if decoding.payload == "any" and len(pairs) > 1 else decoding
    roles, ties = choose(labels, decoding.names)
    roles = [role if role in VALUES and role not in CHANNEL_OF else SKIP for role in roles]
    decoding = replace(decoding, payload=payload, labels=tuple(zip(labels, roles, strict=True)))
    return _needing(decoding, "columns", bool(ties))


def _is_known(label: str, decoding: Decoding) -> bool:
    found = claim(plain(label)) if decoding.reads_weather else None
    return bool(meaning(label) or named_role(label, decoding.names) or (found and found.unit))


def _learn_units(decoding: Decoding, drafts: list[Draft]) -> Decoding:
    measured = (measure(draft, "temperature") for draft in drafts)
    # Sentinels say nothing about the unit, and nor does the first digit of a line that was cut.
    found = [value for value, unit in measured if unit is None and value is not None and 10 <= value <= 130]
    if decoding.units or not found:
        return decoding
    if median(found) > HOT and (not decoding.cool or len(found) >= _FEWEST_FOR_MEDIAN):
        return _needing(decoding, "units")
    return replace(decoding, cool=True) if min(found) <= 40 else decoding


def _learn_counts(decoding: Decoding, drafts: list[Draft]) -> Decoding:
    for channel in SCALED:
        measured = (measure(draft, channel) for draft in drafts)
        is_counts = any(unit is None and value is not None and 100 < value <= MAX_COUNT for value, unit in measured)
        if is_counts and not decoding.scale and channel not in decoding.counts:
            decoding = replace(decoding, counts=(*decoding.counts, channel))
    return decoding


def _needing(decoding: Decoding, setting: str, is_needed: bool = True) -> Decoding:
    needs = {*decoding.needs, setting} if is_needed else {*decoding.needs} - {setting}
    return replace(decoding, needs=tuple(sorted(needs)))
