"""Raw lines, kept for ever in compressed blocks. A live line is a row of its own until the `tidy` job merges it."""

import heapq
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from dewline import times
from dewline.assets import Run, Skip
from dewline.db import Database
from dewline.db.damage import DamagedBlock
from dewline.locales import message
from dewline.observations import packing, streams
from dewline.observations.streams import Stream
from dewline_edge.event import Line

log = logging.getLogger(__name__)

BLOCK_LINES = 4096
MOST_LOOSE = BLOCK_LINES // 4  # in a stream, before they are worth merging
# A backlog comes in batches this large, which are worth compressing at once.
_WORTH_A_BLOCK = 256


class Block(NamedTuple):
    first: int
    last: int
    start: int | None
    stop: int | None
    state: str | None
    data: bytes


_BLOCKS = f"SELECT {', '.join(Block._fields)} FROM blocks WHERE stream = ?"
_LOOSE = "SELECT n, time, mono, synced, data FROM lines WHERE stream = ?"


def put_block(connection: sqlite3.Connection, stream: Stream, block: Block) -> None:
    """Store a block, in place of any that starts at the same line."""
    connection.execute("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?)", (stream.id, *block))


def blocks(connection: sqlite3.Connection, stream: Stream, first: int = 1, last: int = 2**62) -> Iterator[Block]:
    """The blocks that hold any of the lines `first` to `last`, in order."""
    holder = "coalesce((SELECT max(first) FROM blocks WHERE stream = ? AND first <= ?), 0)"
    query = f"{_BLOCKS} AND first BETWEEN {holder} AND ? AND last >= ? ORDER BY first"
    return map(Block._make, connection.execute(query, (stream.id, stream.id, first, last, first)))


def block_from(connection: sqlite3.Connection, stream: Stream, first: int) -> Block | None:
    """The first block that begins at this line or later."""
    row = connection.execute(f"{_BLOCKS} AND first >= ? ORDER BY first LIMIT 1", (stream.id, first)).fetchone()
    return Block._make(row) if row else None


def blocks_between(connection: sqlite3.Connection, stream: Stream, start: int, stop: int) -> Iterator[Block]:
    inside = "SELECT first FROM blocks WHERE stream = ?1 AND start < ?2 AND stop > ?3"
    query = f"{_BLOCKS} AND first IN ({inside}) ORDER BY first"
    return map(Block._make, connection.execute(query, (stream.id, stop, start)))


def next_block_stop(connection: sqlite3.Connection, station: str, after: int) -> int | None:
    """The first time after `after` at which one of the station's blocks ends."""
    query = "SELECT min(b.stop) FROM streams s JOIN blocks b ON b.stream = s.id WHERE station = ? AND b.stop > ?"
    stop: int | None = connection.execute(query, (station, after)).fetchone()[0]
    return stop


def add_live(connection: sqlite3.Connection, stream: Stream, lines: Sequence[Line]) -> list[Line]:
    """Store the lines that the stream does not have yet, and return those, in order."""
    by_number = {line.n: line for line in reversed(lines)}
    first, last = min(by_number), max(by_number)
    if first <= stream.last:
        query = "SELECT n FROM lines WHERE stream = ? AND n BETWEEN ? AND ?"
        for (n,) in connection.execute(query, (stream.id, first, last)):
            by_number.pop(n, None)
        for block in blocks(connection, stream, first, last):
            for n in range(block.first, block.last + 1):
                by_number.pop(n, None)
    new = sorted(by_number.values())
    for run in _unbroken(new):
        if len(run) >= _WORTH_A_BLOCK:
            put_block(connection, stream, _live_block(stream, run))
        else:
            connection.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?)", [(stream.id, *line) for line in run])
    return new


def live_after(connection: sqlite3.Connection, stream: Stream, after: int) -> list[Line]:
    """Up to a block's worth of the lines that follow line `after`, past a hole of any size. Empty at the end."""
    query = """SELECT min(n) FROM (SELECT min(n) AS n FROM lines WHERE stream = ?1 AND n > ?2
               UNION ALL SELECT max(min(first), ?2 + 1) FROM blocks WHERE stream = ?1 AND last > ?2)"""
    while (first := connection.execute(query, (stream.id, after)).fetchone()[0]) is not None:
        after = first + BLOCK_LINES - 1
        if found := live_numbered(connection, stream, first, after):  # a damaged block gives none
            return found
    return []


def live_numbered(connection: sqlite3.Connection, stream: Stream, first: int, last: int) -> list[Line]:
    loose = connection.execute(f"{_LOOSE} AND n BETWEEN ? AND ? ORDER BY n", (stream.id, first, last))
    merged = _unpacked(blocks(connection, stream, first, last))
    return [line for line in heapq.merge(map(Line._make, loose), merged) if first <= line.n <= last]


def live_between(connection: sqlite3.Connection, stream: Stream, start: int, stop: int) -> list[Line]:
    """In order of number, by their repaired times."""
    loose = connection.execute(f"{_LOOSE} ORDER BY n", (stream.id,))
    merged = _unpacked(blocks_between(connection, stream, start, stop))
    return [line for line in heapq.merge(map(Line._make, loose), merged) if start <= stream.time_of(line) < stop]


def measure_live(connection: sqlite3.Connection, stream: Stream) -> tuple[int, int]:
    """Bring each block's range into line with the stream's clock correction, and return the stream's range."""
    ranges = []
    for (first,) in connection.execute("SELECT first FROM blocks WHERE stream = ?", (stream.id,)).fetchall():
        ranges.append(range_of(stream, list(_unpacked(blocks(connection, stream, first, first)))))
        query = "UPDATE blocks SET start = ?, stop = ? WHERE stream = ? AND first = ?"
        connection.execute(query, (*ranges[-1], stream.id, first))
    if loose := list(map(Line._make, connection.execute(_LOOSE, (stream.id,)))):
        ranges.append(range_of(stream, loose))
    return min(start for start, _ in ranges), max(stop for _, stop in ranges)


def range_of(stream: Stream, lines: Sequence[Line]) -> tuple[int, int]:
    moments = list(map(stream.time_of, lines))
    return min(moments), max(moments) + 1


def untidy(connection: sqlite3.Connection, now: int) -> list[int]:
    """The streams with enough loose lines for a block, or whose bridge has moved on."""
    query = """SELECT stream FROM (SELECT stream, count(*) AS loose FROM lines GROUP BY stream)
               JOIN streams ON id = stream WHERE loose >= ? OR received < ?"""
    return [stream for (stream,) in connection.execute(query, (MOST_LOOSE, now - times.DAY))]


def merge(connection: sqlite3.Connection, stream: Stream) -> int:
    """Move up to a block's worth of loose lines into blocks. Returns how many."""
    loose = list(map(Line._make, connection.execute(f"{_LOOSE} ORDER BY n LIMIT ?", (stream.id, BLOCK_LINES))))
    for run in _unbroken(loose):
        put_block(connection, stream, _live_block(stream, run))
        connection.execute("DELETE FROM lines WHERE stream = ? AND n <= ?", (stream.id, run[-1].n))
    return len(loose)


def _live_block(stream: Stream, lines: Sequence[Line]) -> Block:
    return Block(lines[0].n, lines[-1].n, *range_of(stream, lines), None, packing.pack_live(lines))


def _unpacked(found: Iterator[Block]) -> Iterator[Line]:
    for block in found:
        with _skipping_damage(block):
            yield from packing.unpack_live(block.data, block.first)


def of_file(block: Block) -> list[bytes]:
    with _skipping_damage(block):
        return packing.unpack_file(block.data)
    return []


@contextmanager
def _skipping_damage(block: Block) -> Iterator[None]:
    """One who only reads cannot set a block aside, and goes on without it."""
    try:
        yield
    except DamagedBlock:
        log.error("Raw lines %d to %d are damaged, and are left out. Run `dewline doctor`.", block.first, block.last)


def _unbroken(lines: Sequence[Line]) -> Iterator[list[Line]]:
    for _, run in groupby(enumerate(lines), key=lambda each: each[1].n - each[0]):
        yield [line for _, line in run]


def tidy(db: Database, run: Run) -> None:
    """Compress the raw lines."""
    with db.read() as connection:
        waiting = untidy(connection, run.time)
    if not waiting:
        raise Skip(message("skip.no_lines"))
    # Moving lines changes no result, so each block has a short transaction of its own and ingestion goes on between.
    for stream in waiting:
        merged = BLOCK_LINES
        while merged == BLOCK_LINES:
            with db.write(durable=False) as connection:
                merged = merge(connection, streams.get(connection, stream))
