"""Clock repair. A Pi with no RTC boots at a believable old time, and jumps when it finds a time server.

Its monotonic clock is right throughout, so one line with a true stamp gives the true time of every line of that boot.
"""

import sqlite3
from collections.abc import Sequence

from dewline.observations import derive, lines, streams
from dewline.observations.streams import CLOCK_JUMP, Stream
from dewline_edge.event import Line


def repair_times(connection: sqlite3.Connection, stream: Stream, arrived: Sequence[Line]) -> Stream:
    """Learn what lines not yet stored say of their boot's clock, and mark stale whatever that re-times."""
    if stream.clock_synced:
        return stream
    offset = next((line.time - line.mono for line in arrived if line.synced), None)
    if offset is not None or not stream.lines:
        same_boot = [each for each in streams.every(connection, stream.station) if each.boot_id == stream.boot_id]
        if offset is None:
            offset = next((each.clock_offset for each in same_boot if each.clock_synced), None)
        if offset is not None:
            for each in same_boot:
                if not each.clock_synced:
                    _correct(connection, streams.update(connection, each, clock_synced=True), offset)
            return streams.get(connection, stream.id)
    # With no time server, a jump means that somebody set the clock, so the newest line knows best.
    newest = max(arrived)
    return _correct(connection, stream, newest.time - newest.mono) if newest.n > stream.last else stream


def _correct(connection: sqlite3.Connection, stream: Stream, offset: int) -> Stream:
    if stream.clock_offset is not None and abs(offset - stream.clock_offset) <= CLOCK_JUMP:
        return stream
    stream = streams.update(connection, derive.mark_stale(connection, stream), clock_offset=offset)
    if stream.lines:
        start, stop = lines.measure_live(connection, stream)
        stream = streams.update(connection, stream, start=start, stop=stop)
        derive.mark_stale(connection, stream)
    return stream
