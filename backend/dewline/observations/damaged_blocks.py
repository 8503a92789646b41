"""Blocks of raw lines that a worn card has spoilt.

One is set aside, and its lines count as missing until a resend or a backup brings them back. The readings that it gave
stay, since nothing else can give them again.
"""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from dewline import times
from dewline.agronomy.findings import Finding, finding
from dewline.changes import Change
from dewline.db import damage, holdings
from dewline.observations import lines, packing, streams
from dewline.observations.lines import Block
from dewline.observations.streams import Stream

log = logging.getLogger(__name__)

_SHOWN_FOR = 14 * times.DAY


def set_aside(connection: sqlite3.Connection, stream: Stream, blocks: Iterable[Block]) -> Stream:
    """Check these blocks of a stream, and return the stream as it then is."""
    for block in [each for each in blocks if not damage.is_sound(each.data)]:
        log.error("Lines %d to %d of stream %d are damaged, and are set aside.", block.first, block.last, stream.id)
        query = "INSERT OR REPLACE INTO damaged_blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1)"
        connection.execute(query, (stream.id, *block, times.now()))
        connection.execute("DELETE FROM blocks WHERE stream = ? AND first = ?", (stream.id, block.first))
        stream = streams.update(connection, stream, lines=stream.lines - (block.last - block.first + 1))
    return stream


def give_up_readings(connection: sqlite3.Connection, stream: Stream) -> Stream:
    """For a stream whose times or decoding were wrong: readings that cannot be corrected are worse than none."""
    stream = set_aside(connection, stream, lines.blocks(connection, stream))
    connection.execute("UPDATE damaged_blocks SET keeps_readings = 0 WHERE stream = ?", (stream.id,))
    return stream


def bring_back(connection: sqlite3.Connection, backups: Sequence[Path]) -> Iterator[Change]:
    """Take the lines of blocks that were set aside from any backup in which they are sound. Gives their ranges."""
    query = f"SELECT stream, {', '.join(Block._fields)} FROM damaged_blocks"
    for number, *row in connection.execute(query).fetchall():
        stream, block = streams.get(connection, number), Block(*row)
        data = next(filter(None, (_sound_copy(path, stream, block) for path in backups)), None)
        if data and stream.live:
            if new := lines.add_live(connection, stream, packing.unpack_live(data, block.first)):
                start, stop = lines.range_of(stream, new)
                streams.update(
                    connection, stream, lines=stream.lines + len(new), **streams.widened(stream, start, stop)
                )
                yield Change(stream.station, start, stop)
        elif data:
            if not list(lines.blocks(connection, stream, block.first, block.last)):
                lines.put_block(connection, stream, block._replace(data=data))
                streams.update(connection, stream, lines=stream.lines + block.last - block.first + 1)
        else:
            continue
        query = "UPDATE damaged_blocks SET keeps_readings = 0 WHERE stream = ? AND first = ?"
        connection.execute(query, (number, block.first))


def findings(connection: sqlite3.Connection, now: int) -> list[Finding]:
    query = """SELECT station, sum(d.last - first + 1) FROM damaged_blocks d JOIN streams ON id = stream
        WHERE found > ? GROUP BY station"""
    rows = connection.execute(query, (now - _SHOWN_FOR,))
    return [finding(f"damaged_blocks:{station}", station=station, count=count) for station, count in rows]


def _sound_copy(backup: Path, stream: Stream, block: Block) -> bytes | None:
    query = """SELECT data FROM streams JOIN blocks ON stream = id
        WHERE (station, key, created, first, blocks.last) = (?, ?, ?, ?, ?)"""
    with suppress(sqlite3.Error), closing(holdings.open_backup(backup)) as db:
        row = db.execute(query, (stream.station, stream.key, stream.created, block.first, block.last)).fetchone()
        return row[0] if row and damage.is_sound(row[0]) else None
    return None
