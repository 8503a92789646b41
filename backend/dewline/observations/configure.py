"""Changing a station's settings, some of which alter how its live lines are read."""

import sqlite3
from typing import Any

from dewline import formats, stations
from dewline.observations import derive, lines, streams
from dewline.stations import Station


def configure(connection: sqlite3.Connection, station: str, **values: Any) -> Station:
    """Apply settings. `derive.finish` then derives again any readings that they alter.

    `columns`, `units` and `scale` describe the sketch that is running now. They apply to the newest live stream, and
    to older ones that could not be read for want of them; other streams may be another sketch's and stay as they are.
    """
    before = stations.get(connection, station)
    after = stations.update(connection, station, **values)
    fresh = formats.live_decoding(after.columns, after.units, after.scale)
    if (after.columns, after.units, after.scale) == (before.columns, before.units, before.scale):
        return after
    live = [stream for stream in streams.every(connection, station) if stream.live]
    for stream in live:
        if stream is live[-1] or formats.Decoding.from_json(stream.decoding).needs:
            decoding, rejected, done = fresh, 0, 0
            while raw := lines.live_after(connection, stream, done):
                done = raw[-1].n
                stamped = [(line.n, line.time, line.data) for line in raw]
                decoding = formats.learn(decoding, stamped)
                rejected += len(formats.decode_live(decoding, stamped).rejected)
            streams.update(connection, stream, decoding=decoding.to_json(), rejected=rejected)
            derive.mark_stale(connection, stream)
    return after
