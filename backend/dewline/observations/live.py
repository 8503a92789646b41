"""The live store: each station's latest reading and last hour. SQLite is the truth, and the default."""

import math
import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from dewline.agronomy.calibration import Columns
from dewline.channels import SHOWN_VALUES
from dewline.formats import Reading
from dewline.observations import readings, streams
from dewline.stations import Station


class LiveStore(Protocol):
    """No method raises because a cache is down. What is cached holds for one `station.generation` only."""

    def put(self, new: Mapping[Station, Sequence[Reading]]) -> None:
        """Take readings as decoded, in any order, perhaps again."""

    def recent(self, connection: sqlite3.Connection, station: Station, span: int) -> list[Reading]:
        """The newest reading and those up to `span` (an hour at most) before it, as decoded, oldest first.

        Those that SQLite has come with their first four channels only.
        """

    def problem(self) -> str | None:
        """Why the cache is not being used, if it is not."""

    def close(self) -> None: ...


class SqliteLive:
    """Needs no copy of its own: the history consumer has stored the same readings."""

    def put(self, new: Mapping[Station, Sequence[Reading]]) -> None:
        pass

    def recent(self, connection: sqlite3.Connection, station: Station, span: int) -> list[Reading]:
        last = readings.last_time(connection, station)
        return [] if last is None else readings.first_channels(connection, station, last - span, last + 1)

    def problem(self) -> str | None:
        return None

    def close(self) -> None:
        pass


def recent(connection: sqlite3.Connection, live: LiveStore, station: Station, span: int) -> Columns:
    """`LiveStore.recent`, calibrated."""
    return readings.calibrated(connection, station, live.recent(connection, station, span))


def latest(connection: sqlite3.Connection, live: LiveStore, station: Station) -> dict[str, Any] | None:
    """The newest reading, calibrated. A value that it lacks is None, never an earlier one."""
    found = recent(connection, live, station, 0)
    if not len(found["time"]):
        return None
    time = int(found["time"][-1])
    stored = readings.columns(connection, station, time, time + 1)  # with every channel
    found = stored if len(stored["time"]) else found
    values = {name: None if math.isnan(value := float(found[name][-1])) else value for name in SHOWN_VALUES}
    clock = "unsynced" if streams.is_unsynced_at(connection, station.id, time) else None
    return {"time": time, "station": station.id, **values, "clock": clock}
