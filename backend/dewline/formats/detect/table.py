"""How to decode a table, from its first lines: the delimiter, the header, the rows and the role of each column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile, zip_longest
from statistics import mode
from typing import NamedTuple

from dewline.channels import CHANNELS, VALUES
from dewline.errors import BadInput
from dewline.formats.cells import BLANKS, filled, is_missing, quantity, quoted
from dewline.formats.decode import table
from dewline.formats.decoding import Decoding, Prefix
from dewline.formats.detect.roles import (
    SAMPLE_LINES,
    Clock,
    Detected,
    check_names,
    choose_clock,
    column_needs,
    degrees_of,
)
from dewline.formats.labels import SKIP, Names, choose, is_time_label, meaning
from dewline.formats.options import Need
from dewline.formats.stamps import read_stamp, stated_offset
from dewline.formats.words import plain
from dewline.locales import message

_ZONE_TITLE = re.compile(r"time ?zone|fuso|zona horaria|fuseau|\btimes?\b.{0,12}\b(?:utc|gmt)")
_DELIMITERS = ("\t", ";", "|", ",", BLANKS)
_MOST_HEADER_ROWS = 4
_MOST_TITLE_ROWS = 200
_BETWEEN_LABELS = re.compile(r" (?![(\[%°])")  # a blank before a unit is within a label
# A cell like this shows that the row was not split where it should be.
_UNSPLIT = re.compile(r"\d\"?[,;|\t]|[,;|\t]\"?-?\d|\d +-?\d")


class Row(NamedTuple):
    n: int
    cells: list[str]
    kinds: str  # for each cell: n(umber), s(tamp), t(ext) or a blank
    has_prefix: bool

    @property
    def is_data(self) -> bool:
        # A station that was out of order leaves rows with nothing but their time.
        return "n" in self.kinds or (self.kinds.rstrip() in ("s", "ss") and self.kinds.endswith("  "))

    @property
    def is_words(self) -> bool:
        return "t" in self.kinds and "n" not in self.kinds and "s" not in self.kinds


class Layout(NamedTuple):
    prefix: Prefix | None
    delimiter: str
    titles: list[Row]
    header: list[Row]
    labels: list[str]  # one for each column; empty without a header
    rows: list[Row]

    @property
    def width(self) -> int:
        """The usual count of cells in a row."""
        return mode([len(row.cells) for row in self.rows])

    @property
    def overflows(self) -> bool:
        """Whether rows have cells that the header does not name, so that names may not be over their values."""
        extra = mode(filled(row.cells) for row in self.rows) - len(self.labels)
        return bool(self.labels) and (extra > 0 or (self.delimiter == BLANKS and extra < 0))


def _layout(lines: Sequence[bytes], prefix: Prefix | None, names: Names) -> Layout | None:
    tried = {each: _rows(lines, prefix, each) for each in _DELIMITERS}
    delimiter, rows = max(tried.items(), key=lambda each: _neatness(each[1]))
    data = [row for row in rows if row.is_data]
    if not data:
        return None
    usual = mode([row.kinds for row in data[len(data) // 2 :]])
    first = next(row for row in data if row.kinds == usual)
    header, labels = _find_header(rows, first, delimiter, names)
    if prefix and header and not header[-1].has_prefix:  # then its first names are those of the prefix
        labels = list(dropwhile(is_time_label, labels))
    # A capture may begin amid the rows, and meet the header only when the board is reset.
    begins = min(header[-1].n + 1, first.n) if header else 1
    titles = [row for row in rows if row.n < begins and row not in header]
    return Layout(prefix, delimiter, titles, header, labels, [row for row in data if row.n >= begins])


def _rows(lines: Sequence[bytes], prefix: Prefix | None, delimiter: str) -> list[Row]:
    split = table.rows(Decoding(prefix=prefix, delimiter=delimiter), lines, 1, final=True)
    rows = (Row(n, cells, "".join(map(_kind, cells)), stamp is not None) for n, _, stamp, _, cells in split if cells)
    return [row for row in rows if row.kinds.strip()]


@lru_cache(maxsize=4096)
def _kind(cell: str) -> str:
    return "n" if quantity(cell) else " " if is_missing(cell) else "s" if read_stamp(cell) else "t"


def _neatness(rows: list[Row]) -> tuple[float, bool]:
    """How well a delimiter fits: the share of numbers that it leaves in cells of their own."""
    numbers = sum(row.kinds.count("n") + row.kinds.count("s") for row in rows)
    cells = (pair for row in rows if not row.is_words for pair in zip(row.cells, row.kinds, strict=True))
    unsplit = sum(kind == "t" and bool(_UNSPLIT.search(cell)) for cell, kind in cells)
    lost = sum(row.is_words and any(map(_UNSPLIT.search, row.cells)) for row in rows)
    is_split = 2 * sum(len(row.cells) > 1 for row in rows) > len(rows)
    return round(numbers / (numbers + unsplit + lost or 1), 1) - 0.3 * (not is_split), is_split


def _find_header(rows: list[Row], first: Row, delimiter: str, names: Names) -> tuple[list[Row], list[str]]:
    """The rows of words that name the most channels, and the label that they give each column."""
    width = filled(first.cells)
    best: tuple[list[Row], list[str]] = [], []
    best_score = (0, False, 0, 0)
    for header in _runs_of_words(rows[:_MOST_TITLE_ROWS]):
        cells = [_BETWEEN_LABELS.split(" ".join(row.cells)) if delimiter == BLANKS else row.cells for row in header]
        labels = [" ".join(" ".join(column).split()) for column in zip_longest(*cells, fillvalue="")]
        roles, ties = choose(labels, names)
        channels = sum(role in VALUES for role in roles) + len(ties)
        is_before = header[-1].n < first.n
        fits = len(labels) >= min(width, 2) and (channels > 0 or (is_before and filled(labels) >= width))
        # Rows above the names are titles, unless they are as wide as the names or help to make sense of them.
        is_under_title = filled(header[0].cells) < filled(header[-1].cells)
        reach = len(header) if channels and not is_under_title else -len(header)
        score = (2 * channels - len(ties) + 1, any(map(is_time_label, labels)), reach, header[-1].n * is_before)
        if width <= 1:  # under changing words, one column of numbers is no table, but labels and values line by line
            fits &= len({row.cells[0] for row in rows if row.is_words and row.n >= min(header[-1].n, first.n)}) == 1
        if fits and score > best_score and (is_before or best_score[0] <= 1):
            best, best_score = (header, labels), score
    return best


def _runs_of_words(rows: list[Row]) -> Iterator[list[Row]]:
    for begin in range(len(rows)):
        for end in range(begin + 1, min(begin + _MOST_HEADER_ROWS, len(rows)) + 1):
            run = rows[begin:end]
            is_title = len(run) > 1 and any(row.kinds.rstrip() == "t" or row.cells[0].endswith(":") for row in run)
            if not run[-1].is_words or is_title:
                break
            yield run


def choose_layout(
    lines: Sequence[bytes], prefix: Prefix | None, positions: tuple[str, ...], names: Names
) -> Layout | None:
    """A stamp at the start of a row is its first cell if the header or the user counts it so, and else a prefix."""
    sample = lines[:SAMPLE_LINES]
    whole = _layout(sample, None, names)
    stripped = _layout(sample, prefix, names) if prefix else None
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


def guess_table(layout: Layout, positions: tuple[str, ...], names: Names) -> Detected:
    if layout.prefix:  # the user may count the prefix as a column
        positions = tuple(role for role in positions if role != "time" or len(positions) <= layout.width)
    width = max(layout.width, len(layout.labels), len(positions))
    labels = [] if layout.overflows else layout.labels
    labels = [*labels, *[""] * (width - len(labels))]
    cells = [[row.cells[i] if i < len(row.cells) else "" for row in layout.rows] for i in range(width)]
    if len(positions) > max(layout.width, len(layout.labels)):
        raise BadInput("replay.columns.too_many", named=len(positions), width=layout.width)
    check_names(names, labels)
    roles, ties = ([*positions, *[SKIP] * (width - len(positions))], []) if positions else _choose(labels, cells, names)
    clock, doubt = choose_clock(labels, cells, roles, len(positions))
    clock = clock if clock.is_dated or not layout.prefix else Clock({})
    roles = clock.assign(roles)
    decoding = Decoding(
        payload="table",
        prefix=layout.prefix,
        names=names,
        positions=positions,
        delimiter=layout.delimiter,
        preamble=max((row.n for row in layout.titles + layout.header if row.n < layout.rows[0].n), default=0),
        header=tuple(plain(" ".join(row.cells)) for row in layout.header),
        columns=table.columns_for(labels, roles),
        widths=_widths(layout, roles, is_anchored=0 in clock.roles),
        clock="fields" if clock.roles else "prefix" if layout.prefix else "interval",
        numbers=clock.numbers,
        offset=_offset(layout, [labels[position] for position in clock.roles]) if clock.roles else None,
    )
    if positions and not set(positions).intersection(CHANNELS):
        raise BadInput("replay.columns.no_channel", channels=[*CHANNELS])
    if not positions and not any(labels):
        example = ",".join("time" if role in ("date", "time") else "?" for role in roles[: layout.width])
        row = quoted(layout.delimiter.join(layout.rows[-1].cells))
        reason = message("need.overflow" if layout.labels else "need.unlabelled", row=row, channels=[*CHANNELS])
        return Detected(decoding, [Need("columns", reason, example, ("",) * layout.width)], doubt)
    numeric = [position for position, column in enumerate(cells) if any(map(quantity, column))]
    needs = column_needs([labels[position] for position in numeric], roles, ties, bool(names or positions))
    unused = tuple(labels[i] for i in numeric if roles[i] == SKIP and labels[i])
    if layout.delimiter == BLANKS and len({len(row.cells) for row in layout.header}) > 1:
        # The rows of such a header do not line up by position, so it cannot be trusted to say which value is rain.
        labels = [label if role != SKIP else "" for label, role in zip(labels, roles, strict=True)]
    return Detected(decoding, needs, doubt, unused, labels=labels, degrees=degrees_of(cells, roles))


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
    """The fewest and the most cells in a sound row. One that begins with its time may lack unused cells at its end."""
    seen = Counter(len(row.cells) for row in layout.rows)
    most = max(len(layout.labels), layout.width, 1)
    if not is_anchored and (not layout.labels or layout.delimiter == BLANKS):
        return layout.width, layout.width
    usual = min(width for width, count in seen.items() if width == layout.width or count > max(1, seen.total() / 4))
    used = filled([role.strip(SKIP) for role in roles])
    return min(usual, used) if is_anchored and layout.delimiter != BLANKS else usual, most


def _offset(layout: Layout, labels: list[str]) -> int | None:
    titles = [" ".join(row.cells) for row in layout.titles]
    stated = [*labels, *(title for title in titles if _ZONE_TITLE.search(plain(title)))]
    if any(plain(label) == "hora medicao" for label in labels):  # INMET's archive is in UTC, and does not say so
        return 0
    return next((offset for text in stated if (offset := stated_offset(text)) is not None), None)
