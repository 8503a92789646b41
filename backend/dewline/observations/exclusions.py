"""Exclusions: a failed sensor's channel, struck out for a range so that another source can fill it."""

import json
import sqlite3
from typing import NamedTuple

from dewline import changes, stations, stores
from dewline.changes import Change
from dewline.channels import CHANNELS
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.observations import streams
from dewline.observations.streams import Stream


class Exclusion(NamedTuple):
    id: int
    channel: str
    start: int
    stop: int
    imports: list[int]  # it applies to these, and to every live stream


def of(connection: sqlite3.Connection, station: str) -> list[Exclusion]:
    query = "SELECT id, channel, start, stop, imports FROM exclusions WHERE station = ? ORDER BY start, id"
    return [Exclusion._make((*row, json.loads(imports))) for *row, imports in connection.execute(query, (station,))]


def add(connection: sqlite3.Connection, station: str, channel: str, start: int, stop: int) -> Exclusion:
    """Strike out the station's own values. A file that only stands in for those, or that comes later, still counts."""
    stations.get(connection, station)
    if channel not in CHANNELS:
        raise BadInput(
            "error.exclusion.channel", channel=channel, hint=did_you_mean(channel, CHANNELS), known=list(CHANNELS)
        )
    own: list[Stream] = []
    for stream in sorted(streams.overlapping(connection, station, start, stop), key=lambda each: each.rank):
        if stream.live or not any(_overlap(stream, each, start, stop) for each in own):
            own.append(stream)
    if not own:
        raise BadInput("error.exclusion.empty", station=station)
    imports = [stream.id for stream in own if not stream.live]
    row = (station, channel, start, stop, json.dumps(imports))
    number = connection.execute("INSERT INTO exclusions VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
    changes.announce(connection, stores.records, [Change(station, start, stop)])
    return Exclusion(number or 0, channel, start, stop, imports)


def delete(connection: sqlite3.Connection, station: str, number: int) -> Exclusion:
    for found in of(connection, stations.get(connection, station).id):
        if found.id == number:
            connection.execute("DELETE FROM exclusions WHERE id = ?", (number,))
            changes.announce(connection, stores.records, [Change(station, found.start, found.stop)])
            return found
    raise NotFound("error.exclusion.missing", station=station, number=number)


def _overlap(one: Stream, other: Stream, start: int, stop: int) -> bool:
    """Whether `other` runs for over half of the time that `one` has within the range."""
    first, last = max(start, one.start or start), min(stop, one.stop or stop)
    return 2 * (min(last, other.stop or last) - max(first, other.start or first)) > last - first
