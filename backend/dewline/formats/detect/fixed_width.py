"""Tables that are laid out with blanks, in which a name belongs to the values below it.

                      Temp     Hi   Out
      Date    Time     Out   Temp   Hum
    -----------------------------------
     6/10/25  9:30 p  21.0   21.2    76

The rows of such a header have different numbers of words, so only their positions pair them.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from dewline.formats.cells import is_missing, quantity
from dewline.formats.stamps import read_any_stamp

Span = tuple[int, int]

_WORD = re.compile(r"\S+")
_PHRASE = re.compile(r"\S+(?: \S+)*")
_MOST_HEADER_ROWS = 4


class FixedWidth(NamedTuple):
    header: range  # of indexes into the lines
    labels: list[str]
    cuts: tuple[int, ...]  # where each column but the first begins


def find(texts: Sequence[str]) -> FixedWidth | None:
    data = [index for index, text in enumerate(texts) if _is_values(text)]
    # A title may have numbers too, so the rows begin at the first line of values that has names above it.
    for first in data[:20]:
        rows = [texts[index] for index in data if index >= first]
        if (header := _header_above(texts, first)) and (found := _paired([texts[i] for i in header], rows)):
            return FixedWidth(header, *found)
    return None


def _is_values(text: str) -> bool:
    words = text.split()
    values = sum(bool(quantity(word) or read_any_stamp(word)) for word in words)
    return values > 1 and 2 * (values + sum(map(is_missing, words))) > len(words) and "\t" not in text


def _header_above(texts: Sequence[str], first: int) -> range:
    def is_names(text: str) -> bool:
        return len(_PHRASE.findall(text)) > 1 and not _is_values(text) and not re.search(r"[:=\t]", text)

    stop = first
    while stop and not any(map(str.isalnum, texts[stop - 1])):  # a rule, or an empty line
        stop -= 1
    start = stop
    while start and stop - start < _MOST_HEADER_ROWS and is_names(texts[start - 1]):
        start -= 1
    return range(start, stop)


def _paired(header: list[str], rows: list[str]) -> tuple[list[str], tuple[int, ...]] | None:
    """The labels and the cuts, or None if names and values do not line up."""
    # A few damaged rows must not close the gaps between the columns.
    inked = (20 * sum(each != " " for each in column) > len(rows) for column in zip_longest(*rows, fillvalue=" "))
    spans = [word.span() for word in _WORD.finditer("".join("#" if is_inked else " " for is_inked in inked))]
    if 2 * sum(len(row.split()) > len(spans) for row in rows) > len(rows) or not any("  " in row for row in rows):
        return None
    names = [phrase.span() for phrase in _PHRASE.finditer(max(header, key=lambda text: len(text.split())))]
    empty = [name for name in names if all(_overlap(name, span) <= 0 for span in spans)]
    spans = sorted(spans + empty)
    words: list[list[str]] = [[] for _ in spans]
    reach = list(spans)  # of each column, with the names that it has so far
    for text in reversed(header):
        for index, (start, stop) in reversed(_placed(text, reach)):
            words[index].insert(0, text[start:stop])
            reach[index] = min(reach[index][0], start), max(reach[index][1], stop)
    columns = _merged(spans, [" ".join(each) for each in words])
    if not columns or len(columns) < 2 or any(label for (span, label) in columns[:1] if span in empty):
        return None
    cuts = tuple((before[1] + after[0] + 1) // 2 for (before, _), (after, _) in pairwise(columns))
    return [label for _, label in columns], cuts


def _placed(text: str, columns: list[Span]) -> list[tuple[int, Span]]:
    """Each name in a row of the header, with its column. Names that are one blank apart may be of different columns."""
    placed = []
    for phrase in _PHRASE.finditer(text):
        near = bisect(columns, phrase.span())
        is_shared = sum(_overlap(phrase.span(), column) > 0 for column in columns) > 1
        for part in _WORD.finditer(text, *phrase.span()) if is_shared else [phrase]:
            candidates = range(max(near - 2, 0), len(columns))
            placed.append((max(candidates, key=lambda index: _overlap(part.span(), columns[index])), part.span()))
    return placed


def _merged(spans: list[Span], labels: list[str]) -> list[tuple[Span, str]] | None:
    """Values with no name of their own are part of their neighbour, as a time is of its date, or `p` of `9:30 p`."""
    columns: list[tuple[Span, str]] = []
    for span, label in zip(spans, labels, strict=True):
        if columns and span[0] - columns[-1][0][1] <= 2 and not (label and columns[-1][1]) and len(columns) <= 3:
            (start, _), before = columns.pop()
            columns.append(((start, span[1]), before or label))
        else:
            columns.append((span, label))
    return columns if all(label for _, label in columns[1:]) else None


def _overlap(one: Span, other: Span) -> int:
    """Negative by the width of the gap, if there is one."""
    return min(one[1], other[1]) - max(one[0], other[0])
