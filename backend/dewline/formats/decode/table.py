"""Rows of cells whose meaning comes from their position: CSV and its kin, and a sketch's bare numbers."""

from collections.abc import Iterator, Sequence

from dewline.formats.cells import BLANKS, LONGEST_LINE, are_values, filled, is_missing, quantity, quoted, split, text_of
from dewline.formats.decode.values import ROLES, Record
from dewline.formats.decoding import Column, Decoding
from dewline.formats.labels import SKIP, channel_of, choose, plain, unit_of
from dewline.formats.reading import CHANNELS
from dewline.formats.stamps import Stamp, read_stamp, strip_prefix

MOST_LINES_IN_A_ROW = 50


def columns_for(labels: Sequence[str], roles: Sequence[str]) -> tuple[Column, ...]:
    return tuple(
        Column(position, label, role, unit_of(label, channel_of(role)) if channel_of(role) in CHANNELS else None)
        for position, (label, role) in enumerate(zip(labels, roles, strict=True))
        if role != SKIP
    )


def rows(
    decoding: Decoding, lines: Sequence[bytes], first: int, *, final: bool
) -> Iterator[tuple[int, int, Stamp | None, str, list[str] | None]]:
    """Each row's line number, count of lines, prefix, text and cells. A row with an unclosed quote has no cells."""
    index = max(0, min(decoding.preamble + 1 - first, len(lines)))
    while index < len(lines):
        stamp, text = strip_prefix(text_of(lines[index]), decoding.prefix)
        cells, count = split(text, decoding.delimiter) if len(text) <= LONGEST_LINE else None, 1
        if cells is None and len(text) <= LONGEST_LINE:
            following = lines[index + 1 : index + MOST_LINES_IN_A_ROW]
            cells, count = _rest_of_row(text, following, decoding.delimiter)
            if not count and not final and len(following) < MOST_LINES_IN_A_ROW - 1:
                yield first + index, 0, stamp, text, None
                return
        yield first + index, count or 1, stamp, text, cells
        index += count or 1


def _rest_of_row(text: str, following: Sequence[bytes], delimiter: str) -> tuple[list[str] | None, int]:
    """A row with a line break in a quoted cell, and its count of lines: 0 if the lines run out first."""
    for count, line in enumerate(map(text_of, following), start=2):
        alone = split(line, delimiter) or []
        readable = [bool(quantity(cell) or read_stamp(cell)) for cell in alone[:3]]
        is_row = sum(readable) > 1 and (readable[0] or '"' not in line)
        if (
            is_row or len(text) + len(line) > LONGEST_LINE
        ):  # so the quote was left open by a cut, and must not swallow sound rows
            return None, 1
        text = f"{text} {line}"
        if (cells := split(text, delimiter)) is not None:
            return cells, count
    return None, 0


class Table:
    """Reads rows in order. Files that were joined end to end may bring a new header, which then holds."""

    def __init__(self, decoding: Decoding, state: list[list[object]] | None) -> None:
        self._decoding = decoding
        self.state = state
        self._may_be_chatter = decoding.clock != "fields"
        self._widths, self._columns = decoding.widths, decoding.columns
        if state:
            self._adopt([str(label) for label in state[0]])
        self._units = {column.role: column.unit for column in self._columns}

    def records(self, lines: Sequence[bytes], first: int, *, final: bool) -> Iterator[tuple[Record, bool]]:
        """Each row's record, and whether the row has ended."""
        for n, count, stamp, text, cells in rows(self._decoding, lines, first, final=final):
            if cells is None:
                problem = "it is too long" if len(text) > LONGEST_LINE else "a quoted cell never ends"
                yield Record(n, 1, stamp, {}, {}, problem=problem), count > 0
                continue
            width = len(cells)
            fields = {role: cells[position] for position, _, role, _ in self._columns if position < width}
            used = [cell for role, cell in fields.items() if role in ROLES]
            if not (are_values(used) if self._may_be_chatter else any(map(quantity, used))):
                yield self._without_numbers(Record(n, count, stamp, fields, {}), text, cells), True
            elif text.startswith("#"):
                yield Record(n, count, stamp, {}, {}), True
            elif width < self._widths[0] or (width > self._widths[1] and filled(cells) > self._widths[1]):
                usual = self._widths[width > self._widths[0]]
                problem = f"it has {width} cell{'s' * (width > 1)} where other rows have {usual}"
                yield Record(n, count, stamp, {}, {}, problem=problem), True
            else:
                yield Record(n, count, stamp, fields, self._units), True

    def _without_numbers(self, record: Record, text: str, cells: list[str]) -> Record:
        """A row of missing values, a damaged row, a header or a remark."""
        written = [cell for role, cell in record.fields.items() if role in ROLES and not is_missing(cell)]
        if not any(quantity(cell) or read_stamp(cell) for cell in cells):
            if plain(" ".join(cells)) not in self._decoding.header and self._decoding.header:
                self._adopt([cell.strip() for cell in cells])
            is_failed_read = not written and len(cells) >= self._widths[0] and any(map(str.isalpha, text))
            return record if is_failed_read and self._widths[0] > 1 else record._replace(fields={})
        if written and not text.startswith("#") and self._decoding.delimiter != BLANKS:
            garbled = next(cell for cell in written if not quantity(cell))
            return record._replace(fields={}, problem=f"{quoted(garbled)} is not a number")
        if len(cells) < self._widths[0] and (quantity(cells[0]) or read_stamp(cells[0])):
            return record._replace(fields={}, problem="it is cut short")
        return record if len(cells) >= self._widths[0] and not written else record._replace(fields={})

    def _adopt(self, labels: list[str]) -> None:
        """Follow a new header, if it has the same time columns as the first and names some channel."""
        decoding = self._decoding
        roles, _ = choose(labels, decoding.names)
        words = [plain(label) for label in labels]
        if decoding.positions or len(labels) < 2 or not set(roles).intersection(ROLES):
            return
        for column in decoding.columns:
            if column.role not in ROLES and column.role != "station":
                if plain(column.label) not in words:
                    return
                roles[words.index(plain(column.label))] = column.role
        if all(column.role in ROLES for column in decoding.columns) and sum(role in ROLES for role in roles) < 2:
            return
        self._columns = columns_for(labels, roles)
        self._units = {column.role: column.unit for column in self._columns}
        self._widths = (self._columns[-1].position + 1, len(labels))
        self.state = [list(labels)]
