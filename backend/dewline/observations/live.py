"""The live store: each station's latest reading and last hour. SQLite is the truth, and the default."""

import math
import sqlite3
from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from dewline.agronomy.calibration import Columns
from dewline.formats import Reading
from dewline.observations import readings, streams
from dewline.stations import Station


class LiveStore(Protocol):
    """No method raises because a cache is down. What is cached holds for one `station.generation` only."""

    def put(self, station: Station, new: Sequence[Reading]) -> None:
        """Take readings as decoded, in any order, perhaps again."""

    def recent(self, connection: sqlite3.Connection, station: Station, span: int) -> list[Reading]:
        """The newest reading and those up to `span` (an hour at most) before it, as decoded, oldest first."""

    def problem(self) -> str | None:
        """Why the cache is not being used, if it is not."""

    def close(self) -> None: ...


class SqliteLive:
    """Needs no copy of its own: the history consumer has stored the same readings."""

    def put(self, station: Station, new: Sequence[Reading]) -> None:
        pass

    def recent(self, connection: sqlite3.Connection, station: Station, span: int) -> list[Reading]:
        last = readings.last_time(connection, station)
        return [] if last is None else readings.between(connection, station, last - span, last + 1)

    def problem(self) -> str | None:
        return None

    def close(self) -> None:
        pass


class Latest(NamedTuple):
    time: int
    station: str
    temperature: float | None
    humidity: float | None
    soil: float | None
    light: float | None
    soil_raw: int | None
    light_raw: int | None
    clock: Literal["unsynced"] | None


def recent(connection: sqlite3.Connection, live: LiveStore, station: Station, span: int) -> Columns:
    """`LiveStore.recent`, calibrated."""
    return readings.calibrated(connection, station, live.recent(connection, station, span))


def latest(connection: sqlite3.Connection, live: LiveStore, station: Station) -> Latest | None:
    """The newest reading, calibrated. A value that it lacks is None, never an earlier one."""
    found = recent(connection, live, station, 0)
    if not len(found["time"]):
        return None
    measured = (float(found[name][-1]) for name in Latest._fields[2:-1])
    temperature, humidity, soil, light, *counts = (None if math.isnan(value) else value for value in measured)
    soil_raw, light_raw = (None if count is None else round(count) for count in counts)
    time = int(found["time"][-1])
    unsynced = streams.is_unsynced_at(connection, station.id, time)
    return Latest(
        time, station.id, temperature, humidity, soil, light, soil_raw, light_raw, "unsynced" if unsynced else None
    )
