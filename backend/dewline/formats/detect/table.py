"""How to decode a table, from its first lines: the delimiter, the header, the rows and the role of each column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile, zip_longest
from statistics import mode
from typing import NamedTuple
from zoneinfo import available_timezones

from dewline.channels import CHANNELS, VALUES
from dewline.errors import BadInput
from dewline.formats.cells import BLANKS, filled, is_missing, quantity, quoted, text_of
from dewline.formats.decode import table
from dewline.formats.decoding import Decoding, Prefix
from dewline.formats.detect import fixed_width
from dewline.formats.detect.columns import Assignment, Field, assign, column_needs, degrees_of, listed, names_among
from dewline.formats.detect.makers import understood
from dewline.formats.detect.roles import SAMPLE_LINES, Clock, Detected, choose_clock, offset_of
from dewline.formats.detect.sensors import value_position
from dewline.formats.labels import SKIP, Names, choose, is_time_label
from dewline.formats.options import Need
from dewline.formats.stamps import read_any_stamp, stated_offset
from dewline.formats.words import plain
from dewline.locales import message

_ZONE_TITLE = re.compile(r"time ?zone|fuso|zona horaria|fuseau|\btimes?\b.{0,12}\b(?:utc|gmt)")
_ZONE_NAME = re.compile(r"[A-Z]\w+(?:/[A-Z][\w-]+)+")
_DELIMITERS = ("\t", ";", "|", ",", BLANKS)
_ANNOTATIONS = ("#group", "#datatype", "#default")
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
    cuts: tuple[int, ...] = ()  # if its columns are of fixed width

    @property
    def width(self) -> int:
        """The usual count of cells in a row."""
        return mode([len(row.cells) for row in self.rows])

    @property
    def overflows(self) -> bool:
        """Whether rows have cells that the header does not name, so that names may not be over their values."""
        extra = mode(filled(row.cells) for row in self.rows) - len(self.labels)
        is_ragged = self.delimiter == BLANKS and (extra < 0 or self._stacks_names())
        return bool(self.labels) and not self.cuts and (extra > 0 or is_ragged)

    def _stacks_names(self) -> bool:
        """Whether the header's rows hold different numbers of names, so that counting cannot pair them."""
        return len({len(_BETWEEN_LABELS.split(" ".join(row.cells))) for row in self.header}) > 1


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


def _rows(lines: Sequence[bytes], prefix: Prefix | None, delimiter: str, cuts: tuple[int, ...] = ()) -> list[Row]:
    split = table.rows(Decoding(prefix=prefix, delimiter=delimiter, cuts=cuts), lines, 1, final=True)
    rows = (Row(n, cells, "".join(map(_kind, cells)), stamp is not None) for n, _, stamp, _, cells in split if cells)
    return [row for row in rows if row.kinds.strip()]


@lru_cache(maxsize=4096)
def _kind(cell: str) -> str:
    return "n" if quantity(cell) else " " if is_missing(cell) else "s" if read_any_stamp(cell) else "t"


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
        meant = understood(labels)
        roles, ties = choose(labels, names, meant)
        channels = sum(role in VALUES for role in roles) + len(ties)
        is_before = header[-1].n < first.n
        fits = len(labels) >= min(width, 2) and (channels > 0 or (is_before and filled(labels) >= width))
        # Rows above the names are titles, unless they are as wide as the names or help to make sense of them.
        is_under_title = filled(header[0].cells) < filled(header[-1].cells)
        reach = len(header) if channels and not is_under_title else -len(header)
        score = (2 * channels - len(ties) + 1, any(map(is_time_label, meant)), reach, header[-1].n * is_before)
        if width <= 1:  # under changing words, one column of numbers is no table, but labels and values line by line
            fits &= len({row.cells[0] for row in rows if row.is_words and row.n >= min(header[-1].n, first.n)}) == 1
        if fits and score > best_score and (is_before or best_score[0] <= 1):
            best, best_score = (header, labels), score
    return best


def _is_title(row: Row) -> bool:
    """Or one of the annotations that InfluxDB writes above its names."""
    return row.kinds.rstrip() == "t" or row.cells[0].endswith(":") or row.cells[0] in _ANNOTATIONS


def _runs_of_words(rows: list[Row]) -> Iterator[list[Row]]:
    for begin in range(len(rows)):
        for end in range(begin + 1, min(begin + _MOST_HEADER_ROWS, len(rows)) + 1):
            run = rows[begin:end]
            is_title = len(run) > 1 and any(map(_is_title, run))
            if not run[-1].is_words or is_title:
                break
            yield run


def choose_layout(
    lines: Sequence[bytes], prefix: Prefix | None, positions: tuple[str, ...], names: Names
) -> Layout | None:
    """A stamp at the start of a row is its first cell if the header or the user counts it so, and else a prefix."""
    sample = lines[:SAMPLE_LINES]
    whole = _layout(sample, None, names)
    if whole and not positions and (fixed := _fixed_layout(sample, whole, names)):
        return fixed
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


def _fixed_layout(lines: Sequence[bytes], plain_layout: Layout, names: Names) -> Layout | None:
    """Blanks that line values up under their names, where counting words would pair them wrongly or not at all."""
    found = fixed_width.find([text_of(line) for line in lines]) if plain_layout.delimiter == BLANKS else None
    if not found or (found.labels == plain_layout.labels and len({len(row.cells) for row in plain_layout.rows}) == 1):
        return None
    roles, ties = choose(found.labels, names, understood(found.labels))
    if len(found.header) == 1 and not ties and set(roles).isdisjoint(VALUES):
        return None
    rows = _rows(lines, None, BLANKS, found.cuts)
    titles, header = ([row for row in rows if row.n - 1 in part] for part in (range(found.header.start), found.header))
    data = [row for row in rows if row.n > found.header.stop and row.is_data]
    return Layout(None, BLANKS, titles, header, found.labels, data, found.cuts) if data else None


def guess_table(layout: Layout, positions: tuple[str, ...], names: Names) -> Detected:
    positions = _after_prefix(layout, positions) if layout.prefix else positions
    if len(positions) > max(layout.width, len(layout.labels)):
        raise BadInput("replay.columns.too_many", named=len(positions), width=layout.width)
    if positions and not set(positions).intersection(CHANNELS):
        raise BadInput("replay.columns.no_channel", channels=[*CHANNELS])
    fields = _fields(layout)
    if positions:
        assignment = Assignment([*positions, *[SKIP] * (len(fields) - len(positions))], [])
    else:  # where a line has one value, the user's names may be of what the lines call it
        assignment = assign(
            fields, names if value_position(fields) is None else names_among(names, fields), is_table=True
        )
    _refuse_times_as_values(fields, assignment.roles if positions or names else [])
    clock, doubt = choose_clock(fields, assignment.roles, len(positions))
    clock = clock if clock.is_dated or not layout.prefix else Clock({})
    roles = clock.assign(assignment.roles)
    labels = [each.label for each in fields]
    decoding = Decoding(
        payload="table",
        prefix=layout.prefix,
        names=names,
        positions=positions,
        delimiter=layout.delimiter,
        cuts=layout.cuts,
        preamble=max((row.n for row in layout.titles + layout.header if row.n < layout.rows[0].n), default=0),
        header=tuple(plain(" ".join(row.cells)) for row in layout.header),
        columns=table.columns_for(labels, [each.meant for each in fields], roles),
        widths=_widths(layout, roles, is_anchored=0 in clock.roles),
        clock="fields" if clock.roles else "prefix" if layout.prefix else "interval",
        numbers=clock.numbers,
        offset=_offset(layout, offset_of(fields, clock)) if clock.roles else None,
    )
    columns = listed(fields, roles, is_table=True)
    if not positions and not names and not any(labels):
        example = ",".join("time" if role in ("date", "time") else "?" for role in roles[: layout.width])
        row = quoted(layout.delimiter.join(layout.rows[-1].cells))
        reason = message("need.overflow" if layout.labels else "need.unlabelled", row=row, channels=[*CHANNELS])
        return Detected(decoding, [Need("columns", reason, example, ("",) * layout.width)], doubt, columns=columns)
    needs = column_needs(fields, assignment._replace(roles=roles), is_told=bool(names or positions))
    unused = tuple(x.label for x, role in zip(fields, roles, strict=True) if role == SKIP and x.label and x.numbers)
    degrees = degrees_of(fields, roles)
    return Detected(
        decoding,
        needs,
        doubt,
        unused,
        fields=fields,
        roles=roles,
        columns=columns,
        degrees=degrees,
        notes=assignment.notes,
        named_zone=_named_zone([*_zone_titles(layout), *(labels[position] for position in clock.roles)]),
    )


def _fields(layout: Layout) -> list[Field]:
    width = max(layout.width, len(layout.labels))
    labels = [] if layout.overflows else layout.labels
    labels = [*labels, *[""] * (width - len(labels))]
    cells = [[row.cells[i] if i < len(row.cells) else "" for row in layout.rows] for i in range(width)]
    return [Field(*each) for each in zip(labels, understood(labels), cells, strict=True)]


def _after_prefix(layout: Layout, positions: tuple[str, ...]) -> tuple[str, ...]:
    """The user may count the prefix as a column or two. A `time` is another column only if that one could be a time."""
    if len(positions) > layout.width and "time" in positions:
        return tuple(role for role in positions if role != "time")
    if positions[:1] == ("time",) and not choose_clock(_fields(layout)[:1], ["time"], 1)[0].roles:
        return tuple(dropwhile("time".__eq__, positions))
    return positions


def _refuse_times_as_values(fields: list[Field], roles: list[str]) -> None:
    """The usual cause is a list of positions that leaves out the time, or counts a date and a time as one."""
    for position, (each, role) in enumerate(zip(fields, roles, strict=False), 1):
        if role in CHANNELS and not each.numbers and _kind(each.cells[0]) == "s":
            raise BadInput("replay.columns.is_time", role=role, position=position, text=quoted(each.cells[0]))


def _widths(layout: Layout, roles: list[str], *, is_anchored: bool) -> tuple[int, int]:
    """The fewest and the most cells in a sound row. One that begins with its time may lack unused cells at its end."""
    seen = Counter(len(row.cells) for row in layout.rows)
    most = max(len(layout.labels), layout.width, 1)
    if not is_anchored and (not layout.labels or layout.delimiter == BLANKS):
        return layout.width, layout.width
    usual = min(width for width, count in seen.items() if width == layout.width or count > max(1, seen.total() / 4))
    used = filled([role.strip(SKIP) for role in roles])
    return min(usual, used) if is_anchored and layout.delimiter != BLANKS else usual, most


def _offset(layout: Layout, in_label: int | None) -> int | None:
    stated = [in_label, *map(stated_offset, _zone_titles(layout))]
    return next((offset for offset in stated if offset is not None), None)


def _zone_titles(layout: Layout) -> Iterator[str]:
    """The titles that speak of the time zone. Titles may be a small table too, with names over their values."""
    for row, below in zip_longest(layout.titles, layout.titles[1:]):
        if below and row.is_words and not below.is_words and len(row.cells) == len(below.cells) > 1:
            titles = list(map(" ".join, zip(row.cells, below.cells, strict=True)))
        else:
            titles = [" ".join(row.cells)]
        yield from (title for title in titles if _ZONE_TITLE.search(plain(title)))


def _named_zone(titles: Sequence[str]) -> str | None:
    names = (name for title in titles for name in _ZONE_NAME.findall(title))
    return next((name for name in names if name in available_timezones()), None)
