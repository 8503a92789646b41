"""The table `more_readings`: the values of later channels, a quarter of an hour of one stream to a row.

A row for each value would cost more than all the rest of a reading. A chunk is zlib data that holds columns of
little-endian 8-byte integers, each as its steps from one reading to the next: the time, the line's number, and then
each of the row's `names` in ten-thousandths.
"""

import logging
import sqlite3
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dewline import times
from dewline.agronomy.calibration import Columns
from dewline.channels import FIRST_VALUES, LATER_VALUES
from dewline.formats.decoding import Row

log = logging.getLogger(__name__)

SPAN = 15 * times.MINUTE
FIRST = 2 + len(FIRST_VALUES)  # where these values begin in a Row
_SCALE = 10_000
_MISSING = -(2**50)
_RANGE = "FROM more_readings WHERE station = ? AND start > ? AND start < ?"


class Chunk(NamedTuple):
    start: int
    stream: int
    names: list[str]
    table: NDArray[np.int64]  # a row for the time, one for the line's number and one for each name

    def within(self, start: int, stop: int) -> NDArray[np.bool_]:
        return (start <= self.table[0, :]) & (self.table[0, :] < stop)

    def rows_for(self, names: Sequence[str]) -> NDArray[np.int64]:
        """The table with these names, which include its own."""
        if names == self.names:
            return self.table
        table = np.full((2 + len(names), self.table.shape[1]), _MISSING)
        table[[0, 1, *(2 + names.index(name) for name in self.names)]] = self.table
        return table


def add(connection: sqlite3.Connection, station: int, stream: int, rows: Sequence[Row]) -> None:
    """A value that is already stored for the same line and time stays."""
    columns = list(zip(*rows, strict=True))
    given = {
        name: each for name, each in zip(LATER_VALUES, columns[FIRST:], strict=False) if each.count(None) < len(rows)
    }
    if not given:
        return
    values = np.array(list(given.values()), np.float64)
    scaled = np.where(np.isnan(values), _MISSING, np.rint(values * _SCALE)).astype(np.int64)
    table = np.concatenate([[columns[1], columns[0]], scaled])[:, (scaled != _MISSING).any(axis=0)]
    table = table[:, np.lexsort(table[1::-1])]
    starts = (table[0] - table[0] % SPAN).tolist()
    stored = _select(connection, station, starts[0], starts[-1] + 1, "AND stream = ?", stream)
    earlier = {each.start: each for each in stored}
    for start in dict.fromkeys(starts):
        chunk = Chunk(start, stream, list(given), table[:, bisect_left(starts, start) : bisect_right(starts, start)])
        _put(connection, station, _merged(earlier[start], chunk) if start in earlier else chunk)


def delete(connection: sqlite3.Connection, station: int, start: int, stop: int) -> None:
    """What a damaged block gave stays, as it cannot be derived again."""
    spared = connection.execute("SELECT stream, first, last FROM damaged_blocks WHERE keeps_readings").fetchall()
    found = list(_select(connection, station, start, stop))
    connection.execute(f"DELETE {_RANGE}", (station, start - SPAN, stop))
    for chunk in found:
        stays = ~chunk.within(start, stop)
        for stream, first, last in spared:
            stays |= (stream == chunk.stream) & (first <= chunk.table[1]) & (chunk.table[1] <= last)
        if stays.any():
            _put(connection, station, chunk._replace(table=chunk.table[:, stays]))


def read(connection: sqlite3.Connection, station: int, start: int, stop: int) -> dict[str, Columns]:
    """For each name with values in the range: their `value`, `time`, `stream` and `n`, sorted by the last three."""
    if not (found := list(_select(connection, station, start, stop))):
        return {}
    names = _names_in(found)
    table = np.hstack([each.rows_for(names) for each in found])
    stream = np.repeat([each.stream for each in found], [each.table.shape[1] for each in found])
    order = np.lexsort([table[1], stream, table[0]])
    order = order[(start <= table[0, order]) & (table[0, order] < stop)]
    result = {}
    for name, values in zip(names, table[2:], strict=True):
        if len(own := order[values[order] != _MISSING]):
            keys = {"time": table[0, own], "n": table[1, own], "stream": stream[own]}
            result[name] = {key: each.astype(float) for key, each in keys.items()} | {"value": values[own] / _SCALE}
    return result


def follow(
    connection: sqlite3.Connection,
    station: int,
    stream: int,
    name: str,
    start: int,
    stop: int,
    *,
    backwards: bool = False,
) -> Iterator[tuple[int, float]]:
    """One stream's times and values, read only as far as they are asked for."""
    if start >= stop:
        return
    clauses = f"AND stream = ? AND instr(names, ?) ORDER BY start {'DESC' * backwards}"
    for chunk in _select(connection, station, start, stop, clauses, stream, name):
        if name in chunk.names:
            values = chunk.table[2 + chunk.names.index(name)]
            own = np.flatnonzero(chunk.within(start, stop) & (values != _MISSING))[:: -1 if backwards else 1]
            yield from zip(chunk.table[0, own].tolist(), (values[own] / _SCALE).tolist(), strict=True)


def _select(
    connection: sqlite3.Connection, station: int, start: int, stop: int, clauses: str = "", *values: object
) -> Iterator[Chunk]:
    query = f"SELECT start, stream, names, data {_RANGE} {clauses}"
    for begins, stream, names, data in connection.execute(query, (station, start - SPAN, stop, *values)):
        try:
            steps = np.frombuffer(zlib.decompress(data), "<i8").reshape(2 + len(names.split()), -1)
        except zlib.error:
            log.error("Some values of %s are damaged, and count as missing until `dewline rebuild`.", times.iso(begins))
        else:
            yield Chunk(begins, stream, names.split(), steps.cumsum(axis=1))


def _put(connection: sqlite3.Connection, station: int, chunk: Chunk) -> None:
    steps = chunk.table.astype("<i8", order="C")
    steps[:, 1:] -= chunk.table[:, :-1]
    connection.execute(
        "INSERT INTO more_readings VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET names = ?4, data = ?5",
        (station, chunk.start, chunk.stream, " ".join(chunk.names), zlib.compress(steps.tobytes(), 3)),
    )


def _merged(old: Chunk, new: Chunk) -> Chunk:
    names = _names_in([old, new])
    table = np.concatenate([old.rows_for(names), new.rows_for(names)], axis=1)
    if new.table[0, 0] <= old.table[0, -1]:
        table = table[:, np.lexsort(table[1::-1])]  # a stable sort, so a repeat comes after the stored reading
        repeats = 1 + np.flatnonzero((table[:2, 1:] == table[:2, :-1]).all(axis=0))
        table[:, repeats - 1] = np.where(table[:, repeats - 1] == _MISSING, table[:, repeats], table[:, repeats - 1])
        table = np.delete(table, repeats, axis=1)
    return old._replace(names=names, table=table)


def _names_in(found: Iterable[Chunk]) -> list[str]:
    names = {name for each in found for name in each.names}
    return [name for name in LATER_VALUES if name in names]
