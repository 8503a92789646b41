"""The shape of a table, from its first lines: the delimiter, the header and the rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile, zip_longest
from typing import NamedTuple, TypeVar

from dewline.formats.cells import BLANKS, filled, is_missing, quantity
from dewline.formats.decode import table
from dewline.formats.decode.values import ROLES
from dewline.formats.decoding import Decoding, Prefix
from dewline.formats.detect.clocks import is_time_label
from dewline.formats.labels import Names, choose, plain
from dewline.formats.stamps import read_stamp

_T = TypeVar("_T")

_DELIMITERS = ("\t", ";", "|", ",", BLANKS)
_MOST_HEADER_ROWS = 4
_MOST_TITLE_ROWS = 200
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
        return _commonest([len(row.cells) for row in self.rows])

    @property
    def overflows(self) -> bool:
        """Whether rows have cells that the header does not name, so that names may not be over their values."""
        width = _commonest([filled(row.cells) for row in self.rows])
        return bool(self.labels) and (
            width > len(self.labels) or (self.delimiter == BLANKS and width < len(self.labels))
        )


def find_layout(lines: Sequence[bytes], prefix: Prefix | None, names: Names) -> Layout | None:
    delimiter, rows = max(
        ((each, _rows(lines, prefix, each)) for each in _DELIMITERS), key=lambda tried: _neatness(tried[1])
    )
    data = [row for row in rows if row.is_data]
    if not data:
        return None
    usual = _commonest([row.kinds for row in data[len(data) // 2 :]])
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
        cells = [_rejoined(row.cells) if delimiter == BLANKS else row.cells for row in header]
        labels = [" ".join(" ".join(column).split()) for column in zip_longest(*cells, fillvalue="")]
        roles, ties = choose(labels, names)
        channels = sum(role in ROLES for role in roles) + len(ties)
        is_before = header[-1].n < first.n
        fits = len(labels) >= min(width, 2) and (channels or (is_before and filled(labels) >= width))
        # Rows above the names are titles, unless they are as wide as the names or help to make sense of them.
        is_under_title = filled(header[0].cells) < filled(header[-1].cells)
        reach = len(header) if channels and not is_under_title else -len(header)
        score = (2 * channels - len(ties) + 1, any(map(is_time_label, labels)), reach, header[-1].n * is_before)
        # One column of numbers under changing words is labels and values on lines of their own.
        fits = fits and (
            width > 1
            or len({row.cells[0] for row in rows if row.is_words and row.n >= min(header[-1].n, first.n)}) == 1
        )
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


def _rejoined(words: list[str]) -> list[str]:
    """Labels that were split at blanks, with each unit back on its label."""
    return [label.replace("\0", " ") for label in re.sub(r" (?=[(\[%°])", "\0", " ".join(words)).split(" ")]


def header_words(layout: Layout) -> tuple[str, ...]:
    return tuple(plain(" ".join(row.cells)) for row in layout.header)


def _commonest(values: list[_T]) -> _T:
    return Counter(values).most_common(1)[0][0]
