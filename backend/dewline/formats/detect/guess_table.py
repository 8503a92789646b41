"""How to decode a table, from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence

from dewline.errors import BadInput
from dewline.formats.cells import BLANKS, filled, is_missing, quantity, quoted
from dewline.formats.decode.table import columns_for
from dewline.formats.decoding import Decoding, Prefix
from dewline.formats.detect.clocks import is_time_label
from dewline.formats.detect.layout import Layout, find_layout, header_words
from dewline.formats.detect.roles import (
    SAMPLE_LINES,
    Guess,
    check_names,
    choose_clock,
    column_needs,
    is_dated,
    with_clock,
)
from dewline.formats.labels import SKIP, Names, choose, listed, meaning, plain
from dewline.formats.options import Need
from dewline.formats.reading import CHANNELS
from dewline.formats.stamps import stated_offset

_ZONE_TITLE = re.compile(r"time ?zone|fuso|zona horaria|fuseau|\btimes?\b.{0,12}\b(?:utc|gmt)")
_ROLE_NAMES = f"{', '.join(CHANNELS)}, or - to skip it"


def choose_layout(
    lines: Sequence[bytes], prefix: Prefix | None, positions: tuple[str, ...], names: Names
) -> Layout | None:
    """A stamp at the start of a row is its first cell if the header or the user counts it so, and else a prefix."""
    sample = lines[:SAMPLE_LINES]
    whole = find_layout(sample, None, names)
    stripped = find_layout(sample, prefix, names) if prefix else None
    if not whole or not stripped:
        return whole or stripped
    if 2 * sum(row.kinds[0] in "sn" for row in whole.rows) <= len(whole.rows):
        return stripped
    is_cell = whole.delimiter != BLANKS and whole.width > stripped.width
    if whole.labels and (not whole.overflows or (is_cell and is_time_label(whole.labels[0]))):
        return whole if is_cell or not stripped.labels or stripped.overflows else stripped
    if not positions:
        return whole if is_cell and not stripped.labels else stripped
    stamps = [role for role, kind in zip(positions, whole.rows[-1].kinds, strict=False) if kind == "s"]
    is_counted = "time" in positions or len(positions) == whole.width
    return whole if is_cell and is_counted and not set(stamps).intersection(CHANNELS) else stripped


def guess_table(layout: Layout, positions: tuple[str, ...], names: Names) -> Guess:
    if layout.prefix:  # the user may count the prefix as a column
        positions = tuple(role for role in positions if role != "time" or len(positions) <= layout.width)
    width = max(layout.width, len(layout.labels), len(positions))
    labels = [] if layout.overflows else layout.labels
    labels = [*labels, *[""] * (width - len(labels))]
    cells = [[row.cells[i] if i < len(row.cells) else "" for row in layout.rows] for i in range(width)]
    if len(positions) > max(layout.width, len(layout.labels)):
        raise BadInput(f"--columns names {len(positions)} columns, and its rows have {layout.width}.")
    check_names(names, labels)
    roles, ties = ([*positions, *[SKIP] * (width - len(positions))], []) if positions else _choose(labels, cells, names)
    clock, doubt = choose_clock(labels, cells, roles, len(positions))
    clock = clock if clock and (not layout.prefix or is_dated(clock, cells)) else None
    roles = with_clock(roles, clock)
    decoding = Decoding(
        payload="table",
        prefix=layout.prefix,
        names=names,
        positions=positions,
        delimiter=layout.delimiter,
        preamble=max((row.n for row in layout.titles + layout.header if row.n < layout.rows[0].n), default=0),
        header=header_words(layout),
        columns=columns_for(labels, roles),
        widths=_widths(layout, roles, is_anchored=clock is not None and 0 in clock.roles),
        clock="fields" if clock else "prefix" if layout.prefix else "interval",
        numbers=clock.numbers if clock else "epoch",
        offset=_offset(layout, [labels[position] for position in clock.roles]) if clock else None,
    )
    if positions and not set(positions).intersection(CHANNELS):
        raise BadInput(f"--columns must name at least one of {listed(CHANNELS, 'and')}.")
    if not positions and not any(labels):
        reason = (
            "its rows have more cells than its header has names"
            if layout.labels
            else "nothing says what its values are"
        )
        example = ",".join("time" if role in ("date", "time") else "?" for role in roles[: layout.width])
        reason += f", as in {quoted(layout.delimiter.join(layout.rows[-1].cells))}. For each ? put {_ROLE_NAMES}."
        return Guess(decoding, [Need("columns", reason, example, ("",) * layout.width)], doubt)
    numeric = [
        (label, role) for label, role, column in zip(labels, roles, cells, strict=True) if any(map(quantity, column))
    ]
    unused = tuple(label for label, role in numeric if role == SKIP and label)
    return Guess(
        decoding, column_needs([label for label, _ in numeric], roles, ties, bool(names or positions)), doubt, unused
    )


def _choose(labels: list[str], cells: list[list[str]], names: Names) -> tuple[list[str], list[list[str]]]:
    """As `choose`, but a column with no numbers in it is no rival to one that has some."""
    has_numbers = [any(map(quantity, column)) for column in cells]
    roles, ties = choose([label if has else "" for label, has in zip(labels, has_numbers, strict=True)], names)
    others, _ = choose(["" if has else label for label, has in zip(labels, has_numbers, strict=True)], names)
    if {"temp out", "out hum"} <= set(map(plain, labels)):  # Davis gives soil in centibars, and does not say so
        roles = [SKIP if role == "soil" else role for role in roles]
        return roles, [tie for tie in ties if "soil" not in plain(tie[0])]
    contested = {found.role for tie in ties if (found := meaning(tie[0]))}
    for position, role in enumerate(others):
        # A channel with nothing in it so far may have values further on.
        is_unclaimed = role not in (*roles, *contested) and all(map(is_missing, cells[position]))
        if role in ("time", "station") or (role != SKIP and is_unclaimed):
            roles[position] = role
    return roles, ties


def _widths(layout: Layout, roles: list[str], *, is_anchored: bool) -> tuple[int, int]:
    """A short row may have lost its beginning, unless it begins with its time, or its end, unless that is unused."""
    seen = Counter(len(row.cells) for row in layout.rows)
    most = max(len(layout.labels), max(layout.width, 1))
    if not is_anchored and (not layout.labels or layout.delimiter == BLANKS):
        return layout.width, layout.width
    usual = min(
        width for width, count in seen.items() if width == layout.width or (count > 1 and 4 * count > seen.total())
    )
    used = filled([role.strip(SKIP) for role in roles])
    return min(usual, used) if is_anchored and layout.delimiter != BLANKS else usual, most


def _offset(layout: Layout, labels: list[str]) -> int | None:
    titles = [" ".join(row.cells) for row in layout.titles]
    stated = [*labels, *(title for title in titles if _ZONE_TITLE.search(plain(title)))]
    if any(plain(label) == "hora medicao" for label in labels):  # INMET's archive is in UTC, and does not say so
        return 0
    return next((offset for text in stated if (offset := stated_offset(text)) is not None), None)
