"""What a file's first lines show: its prefix, its payload, and which value is which."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, get_args

from dewline.channels import VALUES
from dewline.errors import BadInput
from dewline.formats import frame
from dewline.formats.cells import BLANKS, quoted, text_of
from dewline.formats.decode.capture import Pair, form_pairs, is_json, json_pairs, text_pairs
from dewline.formats.decoding import Decoding, Payload, Prefix, Unreadable
from dewline.formats.detect.columns import AIR, Field, assign, column_needs, degrees_of, listed, names_among, some
from dewline.formats.detect.makers import understood
from dewline.formats.detect.roles import SAMPLE_LINES, Clock, Detected, choose_clock, offset_of, with_labels
from dewline.formats.detect.sensors import is_value_label, value_position
from dewline.formats.detect.table import Layout, choose_layout, guess_table
from dewline.formats.glossary import translated
from dewline.formats.labels import SKIP, Names, choose, is_time_label, meaning, named_role, parse_columns
from dewline.formats.stamps import strip_prefix
from dewline.formats.words import plain


class _Line(NamedTuple):
    n: int
    payload: Payload
    pairs: list[Pair]


def guess(lines: Sequence[bytes], columns: str | None) -> Detected | None:
    """None when nothing in the lines looks like a reading."""
    positions, names = parse_columns(columns)
    texts = [text_of(line) for line in lines]
    prefix = _prefix(texts)
    payloads = [strip_prefix(text, prefix)[1] for text in texts]
    labelled = [found for n, line in enumerate(lines, 1) if (found := _label(n, line, payloads[n - 1]))]
    telling = {line.n for line in labelled if line.payload != "text" or any(_is_channel(p, names) for p in line.pairs)}
    has_frames = any(line.payload == "frame" for line in labelled)
    if not has_frames and (layout := choose_layout(lines, prefix, positions, names)):
        has_channels = _names_channels(layout, names)
        spoken = telling if layout.delimiter != BLANKS else {line.n for line in labelled}
        rows = sum(has_channels or row.n not in spoken for row in layout.rows)
        if rows * (2 if has_channels else 1) > sum(n <= SAMPLE_LINES for n in telling):
            return guess_table(layout, positions, names)
    _refuse_sections(labelled, payloads[:SAMPLE_LINES])
    if not labelled:
        return None
    guessed = _capture(labelled, prefix, positions, names)
    return _with_keys(guessed, lines) if guessed.decoding.payload == "frame" else guessed


def _names_channels(layout: Layout, names: Names) -> bool:
    """Whether a table's header names a channel, or the value of one. Words between blanks may be a mere sentence."""
    roles, _ = choose(layout.labels, names, understood(layout.labels))
    is_named = not set(roles).isdisjoint(VALUES) or any(map(is_value_label, layout.labels))
    return is_named and (layout.delimiter != BLANKS or bool(layout.cuts))


def has_air(lines: Sequence[bytes]) -> bool:
    """Whether the lines seem to give a temperature or a humidity at some times."""
    with suppress(BadInput):
        if (found := guess(lines, None)) and found.decoding.clock != "interval":
            return any(each.channel in AIR for each in found.fields) or value_position(found.fields) is not None
    return False


def _with_keys(found: Detected, lines: Sequence[bytes]) -> Detected:
    """Note which optional keys the frames have, and which keys are not Dewline's."""
    text = b"".join(lines)
    keys = tuple(key for key in frame.LATER_KEYS if f",{key}=".encode() in text)
    unknown = dict.fromkeys(key for line in lines[:SAMPLE_LINES:8] for key in frame.unknown_keys(line))
    return found._replace(decoding=replace(found.decoding, keys=keys), unused=tuple(unknown))


def _refuse_sections(lines: list[_Line], texts: list[str]) -> None:
    """The same labels under headings that take turns are several sensors, which would be mixed into one."""
    valued = {line.n: line.pairs for line in lines if any(_is_channel(pair, ()) for pair in line.pairs)}
    headings: dict[str, list[str]] = defaultdict(list)
    heading = ""
    for n, text in enumerate(texts, 1):
        for label, _ in valued.get(n, ()):
            headings[label].append(heading)
        if n not in valued and any(map(str.isalpha, text)):
            heading = text
    for label, seen in headings.items():
        turns = list(dict.fromkeys(seen[1:]))
        if meaning(label) and 1 < len(turns) < len(seen) / 2 + 1 and seen[1:] == (turns * len(seen))[: len(seen) - 1]:
            raise BadInput("replay.sections", label=quoted(label), headings=some(turns))


def _prefix(texts: list[str]) -> Prefix | None:
    texts = [text for text in texts if any(map(str.isdigit, text))][:SAMPLE_LINES]
    stamped = {prefix: sum(all(strip_prefix(text, prefix)) for text in texts) for prefix in get_args(Prefix)}
    best: Prefix = max(stamped, key=stamped.__getitem__)
    return best if 5 * stamped[best] > len(texts) else None


def _label(n: int, line: bytes, text: str) -> _Line | None:
    if frame.is_marked(line):
        return _Line(n, "frame", []) if frame.START in line else _Line(n, "any", [])
    if not is_json(text) and (pairs := form_pairs(text)):
        return _Line(n, "form", pairs)
    with suppress(Unreadable):
        pairs = json_pairs(text) if is_json(text) else text_pairs(text)
        return _Line(n, "json" if is_json(text) else "text", pairs) if pairs else None
    return None


def _is_channel(pair: Pair, names: Names) -> bool:
    found = meaning(translated(pair[0]))
    return bool((found and found.role in VALUES) or named_role(pair[0], names) in VALUES)


def _capture(lines: list[_Line], prefix: Prefix | None, positions: tuple[str, ...], names: Names) -> Detected:
    frames = any(line.payload in ("frame", "any") for line in lines)
    if frames:
        keys = {line.n: ",".join(f"{label}=" for label, _ in line.pairs) for line in lines if line.payload == "text"}
        lines = [line for line in lines if not frame.could_be_piece(keys.get(line.n, ""))]
    kinds = Counter(line.payload for line in lines if not line.pairs or any(_is_channel(p, names) for p in line.pairs))
    structured: Payload = "form" if 2 * sum(line.payload == "form" for line in lines) > len(lines) else "json"
    # A few lines of text among frames or JSON are pieces of those, or chatter.
    is_text = 4 * kinds["text"] > kinds.total() or not (frames or any(line.payload == structured for line in lines))
    payload: Payload = "text" if is_text else "frame" if frames and kinds["frame"] >= kinds["json"] else structured
    fields = _fields([line for line in lines if is_text or line.payload == structured])
    is_named = payload != "frame" and value_position(fields) is None  # else the user's names are not of these labels
    if positions and payload != "frame":
        raise BadInput("replay.columns.by_name")
    assignment = assign(fields, names if is_named else names_among(names, fields))
    clock, doubt = choose_clock(fields, assignment.roles, 0)
    clock = Clock({}) if frames else clock
    roles = clock.assign(assignment.roles)
    decoding = with_labels(Decoding(payload=payload, frames=frames, prefix=prefix, names=names), fields, roles)
    if clock.roles and (prefix is None or clock.is_dated):
        decoding = replace(decoding, clock="fields", numbers=clock.numbers, offset=offset_of(fields, clock))
    elif prefix:
        decoding = replace(decoding, clock="prefix")
    if payload == "frame":
        return Detected(decoding)
    return Detected(
        decoding,
        column_needs(fields, assignment._replace(roles=roles), is_told=bool(names) or frames),
        doubt,
        unused=tuple(each.label for each, role in zip(fields, roles, strict=True) if role == SKIP),
        fields=fields,
        roles=roles,
        columns=listed(fields, roles, is_table=False),
        degrees=degrees_of(fields, roles),
        notes=assignment.notes,
    )


def _fields(lines: list[_Line]) -> list[Field]:
    written: dict[str, str] = {}
    cells: dict[str, list[str]] = defaultdict(list)
    for line in lines:
        for given, value in line.pairs:
            # A JSON line's one value is labelled with its unit, which differs from line to line.
            label = "value" if line.payload == "json" and given.startswith("value ") else given
            written.setdefault(plain(label), label)
            cells[plain(label)].append(value)
    # A label that is seen once, among others that are seen often, is a damaged copy of one of them.
    most = max(map(len, cells.values()), default=0)
    kept = [label for label, values in cells.items() if len(values) > 1 or most < 4 or is_time_label(label)]
    meant = understood([written[label] for label in kept])
    return [Field(written[label], each, cells[label][:SAMPLE_LINES]) for label, each in zip(kept, meant, strict=True)]
