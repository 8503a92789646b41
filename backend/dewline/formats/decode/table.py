"""Rows of cells whose meaning comes from their position: CSV and its kin, and a sketch's bare numbers."""

from collections.abc import Iterator, Sequence

from dewline.channels import VALUES
from dewline.formats.cells import (
    BLANKS,
    LONGEST_LINE,
    are_values,
    filled,
    is_missing,
    quantity,
    quoted,
    split,
    split_at,
    text_of,
)
from dewline.formats.decode.values import Draft
from dewline.formats.decoding import SENSOR, VALUE, Column, Decoding, Source
from dewline.formats.glossary import translated
from dewline.formats.labels import SKIP, choose, unit_of
from dewline.formats.stamps import Stamp, read_stamp, strip_prefix
from dewline.formats.weather.names import claim
from dewline.formats.weather.units import CHANNEL_OF, FACTORS
from dewline.formats.words import plain
from dewline.locales import message

MOST_LINES_IN_A_ROW = 50
WATCHED = "?"  # begins the role of a column that detection has yet to decide on


def columns_for(labels: Sequence[str], meant: Sequence[str], roles: Sequence[str]) -> tuple[Column, ...]:
    return tuple(Column(i, labels[i], role, unit_of(meant[i], role)) for i, role in enumerate(roles) if role != SKIP)


def rows(
    decoding: Decoding, lines: Sequence[bytes], first: int, *, final: bool
) -> Iterator[tuple[int, int, Stamp | None, str, list[str] | None]]:
    """Each row's line number, count of lines, prefix, text and cells. A row with an unclosed quote has no cells."""
    index = max(0, min(decoding.preamble + 1 - first, len(lines)))
    while index < len(lines):
        stamp, text = strip_prefix(text_of(lines[index]), decoding.prefix)
        cells, count = split(text, decoding.delimiter) if len(text) <= LONGEST_LINE else None, 1
        if decoding.cuts and len(text) <= LONGEST_LINE:
            cells = split_at(text, decoding.cuts)
        elif cells is None and len(text) <= LONGEST_LINE:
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
        # If a sound row follows, the quote was left open because its line was cut, and must not swallow that row.
        if (sum(readable) > 1 and (readable[0] or '"' not in line)) or len(text) + len(line) > LONGEST_LINE:
            return None, 1
        text = f"{text} {line}"
        if (cells := split(text, delimiter)) is not None:
            return cells, count
    return None, 0


def _moved(source: Source, labels: list[str], roles: list[str]) -> Column | None:
    """A column in a new header: under the same label, or one that differs only in stating another unit."""
    wanted = claim(plain(source.label))
    for position, label in enumerate(labels):
        if roles[position] == SKIP and plain(label) == plain(source.label):
            return Column(position, label, source.role, source.unit)
    for position, label in enumerate(labels):
        found = claim(plain(label)) if roles[position] == SKIP else None
        if wanted and found and found.unit in FACTORS[source.role] and found == wanted._replace(unit=found.unit):
            return Column(position, label, source.role, found.unit)
    return None


class Table:
    """Reads rows in order. Files that were joined end to end may bring a new header, which then holds."""

    def __init__(self, decoding: Decoding, state: list[list[str]] | None) -> None:
        self._decoding = decoding
        self.state = state
        self._may_be_chatter = decoding.clock != "fields"
        self._widths, self._columns = decoding.widths, decoding.columns
        # Where lines are of several sensors, what counts as a value may be any of theirs.
        is_keyed = any(role == VALUE or role.startswith(SENSOR) for role in decoding.roles)
        self._measured = {*VALUES, VALUE, *(role for role in decoding.roles if is_keyed and role.startswith(WATCHED))}
        self._is_long = decoding.has(VALUE)
        self._units = {column.role: column.unit for column in self._columns}
        if state and not decoding.cuts:
            self._adopt(state[0])

    def drafts(self, lines: Sequence[bytes], first: int, *, final: bool) -> Iterator[tuple[Draft, bool]]:
        """Each row's draft, and whether the row has ended."""
        for n, count, stamp, text, cells in rows(self._decoding, lines, first, final=final):
            if cells is None:
                problem = message("rejected.too_long" if len(text) > LONGEST_LINE else "rejected.open_quote")
                yield Draft(n, 1, stamp, {}, {}, problem=problem), count > 0
                continue
            width = len(cells)
            fields = {role: cells[position] for position, _, role, _ in self._columns if position < width}
            used = [cell for role, cell in fields.items() if role in self._measured]
            if self._decoding.cuts and self._is_under_other_header(cells):
                yield Draft(n, count, stamp, {}, {}, problem=message("rejected.other_header")), True
            elif not self._is_long and not (are_values(used) if self._may_be_chatter else any(map(quantity, used))):
                yield self._without_numbers(Draft(n, count, stamp, fields, {}), text, cells), True
            elif text.startswith("#") or (self._is_long and not any(map(str.isdigit, text))):
                yield Draft(n, count, stamp, {}, {}), True
            elif width < self._widths[0] or (width > self._widths[1] and filled(cells) > self._widths[1]):
                problem = message("rejected.width", cells=width, usual=self._widths[width > self._widths[0]])
                yield Draft(n, count, stamp, {}, {}, problem=problem), True
            else:
                yield Draft(n, count, stamp, fields, self._units), True

    def _is_under_other_header(self, cells: list[str]) -> bool:
        """Columns of fixed width have moved if a later header differs, and nothing says where to."""
        words = plain(" ".join(cells)).split() if not cells[0][:1].isdigit() else []
        if words and words[0] in plain(self._decoding.columns[0].label).split():
            self.state = None if " ".join(words) in self._decoding.header else [words]
        return self.state is not None

    def _without_numbers(self, draft: Draft, text: str, cells: list[str]) -> Draft:
        """A row of missing values, a damaged row, a header or a remark."""
        written = [cell for role, cell in draft.fields.items() if role in VALUES and not is_missing(cell)]
        if not any(quantity(cell) or read_stamp(cell) for cell in cells):
            if (
                plain(" ".join(cells)) not in self._decoding.header
                and self._decoding.header
                and not self._decoding.cuts
            ):
                self._adopt([cell.strip() for cell in cells])
            is_failed_read = not written and len(cells) >= self._widths[0] and any(map(str.isalpha, text))
            return draft if is_failed_read and self._widths[0] > 1 else draft._replace(fields={})
        if written and not text.startswith("#") and self._decoding.delimiter != BLANKS:
            garbled = next(cell for cell in written if not quantity(cell))
            return draft._replace(fields={}, problem=message("rejected.not_a_number", text=quoted(garbled)))
        if len(cells) < self._widths[0] and (quantity(cells[0]) or read_stamp(cells[0])):
            return draft._replace(fields={}, problem=message("rejected.cut_short"))
        return draft if len(cells) >= self._widths[0] and not written else draft._replace(fields={})

    def _adopt(self, labels: list[str]) -> None:
        """Follow a new header, if it has the same time columns as the first and names some channel."""
        decoding = self._decoding
        meant = [translated(label) for label in labels] if decoding.edition > 2 else labels
        roles, _ = choose(labels, decoding.names, meant)
        words = [plain(label) for label in labels]
        roles = [SKIP if role in CHANNEL_OF else role for role in roles]
        weather = {found.position: found for each in decoding.weather if (found := _moved(each, labels, roles))}
        roles = [weather[i].role if i in weather else role for i, role in enumerate(roles)]
        if decoding.positions or len(labels) < 2 or not set(roles).intersection(VALUES):
            return
        for column in decoding.columns:
            if column.role not in VALUES and column.role != "station" and not column.role.startswith(WATCHED):
                if plain(column.label) not in words:
                    return
                roles[words.index(plain(column.label))] = column.role
        if all(column.role in VALUES for column in decoding.columns) and sum(role in VALUES for role in roles) < 2:
            return
        self._columns = tuple(weather.get(each.position, each) for each in columns_for(labels, meant, roles))
        self._units = {column.role: column.unit for column in self._columns}
        self._widths = (self._columns[-1].position + 1, len(labels))
        self.state = [list(labels)]
