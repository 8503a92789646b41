"""The two consumers of a bridge's raw events.

The history consumer stores each line once, with its asset events in the same commit. The live consumer puts new
readings in the live store, ahead of any backlog. With no broker, `Direct` hands each event straight to both.
"""

import json
import logging
import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from dewline import changes, formats, stations, stores, times
from dewline.changes import Change
from dewline.db import Database, damage
from dewline.formats import Reading, frame
from dewline.formats.decoding import DEFAULT_INTERVAL
from dewline.observations import clock, damaged_blocks, derive, lines, streams
from dewline.observations.live import LiveStore
from dewline.observations.streams import Stream
from dewline.settings import Settings
from dewline.stations import Station
from dewline.text import encodable
from dewline_edge.event import Line, RawEvent

log = logging.getLogger(__name__)

# How long one call may spend on repairs before it lets new readings in.
CATCH_UP_SECONDS = 0.25
DAMAGE_REST_SECONDS = 600
CONTEXT_LINES = 24


class HistoryConsumer:
    def __init__(
        self,
        db: Database,
        settings: Settings,
        on_first_reading: derive.OnFirstReading,
        now: Callable[[], int] = times.now,
    ) -> None:
        self._on_first_reading = on_first_reading
        self._rest_until = 0.0
        self._db = db
        self._settings = settings
        self._now = now

    def store(self, events: Sequence[RawEvent]) -> None:
        """Returns once all the events are durable, and stores none of them if it raises."""
        with self._db.write() as connection:
            self.store_in(connection, events)

    def store_in(self, connection: sqlite3.Connection, events: Sequence[RawEvent]) -> None:
        """As part of the caller's transaction."""
        changed = [change for event in events for change in self._store(connection, event)]
        changes.announce(connection, stores.readings, changed)
        # With no broker this spares the SD card a commit. With one, the live queue may have run ahead, and
        # announced a reading that only SQLite can now serve.
        changes.announce(connection, stores.latest, changed)

    def set_aside(self, body: bytes, reason: str) -> None:
        log.warning("Set aside a message of %d bytes: %s", len(body), reason)
        with self._db.write() as connection:
            set_aside(connection, body, reason, self._now())

    def catch_up(self) -> bool:
        """Work for a moment on the ranges that a clock repair or the like left stale. Is there more to do?"""
        deadline = time.monotonic() + CATCH_UP_SECONDS
        try:
            while deadline > self._rest_until and derive.step(self._db, self._on_first_reading):
                if time.monotonic() > deadline:
                    return True
        except sqlite3.DatabaseError as error:
            if not damage.is_damage(error):
                raise
            # Damage to old pages must not keep new lines out.
            log.error("Cannot derive readings again, as the database is damaged (%s). Run `dewline doctor`.", error)
            self._rest_until = deadline + DAMAGE_REST_SECONDS
        return False

    def _store(self, connection: sqlite3.Connection, event: RawEvent) -> list[Change]:
        station, stream = open_stream(connection, event, self._settings.tz, self._now())
        if not stream.live:
            set_aside(connection, event.stream.encode(), "the stream's name is that of an import", self._now())
            return []
        # New lines set `received` below, so a report that has not changed need not be written first.
        is_news = any(line.n > stream.last for line in event.lines)
        if event.report is not None:
            if (report := json.dumps(event.report)) != stream.report or not is_news:
                stream = streams.update(connection, stream, report=report, received=self._now())
            if event.report.get("simulated") and not station.simulated:
                station = stations.update(connection, station.id, simulated=True)
        if not event.lines:
            return []

        stream = clock.repair_times(connection, stream, event.lines)
        if (first := min(event.lines).n) <= stream.last:  # sent again, so they can replace a damaged block
            held = lines.blocks(connection, stream, first, max(event.lines).n)
            stream = damaged_blocks.set_aside(connection, stream, held)
        new = lines.add_live(connection, stream, event.lines)
        if not new:
            return []
        stream = _learn(connection, stream, new)
        decoded = derive.decode_live(stream, new)
        stream = streams.update(
            connection,
            stream,
            lines=stream.lines + len(new),
            rejected=stream.rejected + len(decoded.rejected),
            last=max(stream.last, new[-1].n),
            received=self._now(),
            **_restarts(stream, new[-1]),
            **streams.widened(stream, *lines.range_of(stream, new)),
        )

        if decoded.grouped:
            # Each event reads the stream's loose lines again, so they cannot wait for the `tidy` job.
            if stream.lines % lines.MOST_LOOSE < len(new):
                lines.merge(connection, stream)
            # These lines may complete a reading that earlier ones began, or begin one that later ones complete.
            start, stop = lines.range_of(stream, new)
            around = Change(station.id, start - derive.READING_SPAN, stop + derive.READING_SPAN)
            derive.redo(connection, around, self._on_first_reading)
            return [around]
        if not decoded.readings:
            return []
        derive.store(connection, station, stream, decoded.readings, self._on_first_reading)
        return [Change(station.id, *derive.range_of(decoded.readings))]


def _learn(connection: sqlite3.Connection, stream: Stream, new: Sequence[Line]) -> Stream:
    """What the lines prove about their format holds for the stream's earlier lines too."""
    known = formats.Decoding.from_json(stream.decoding)
    if known.payload == "frame":
        return stream
    # With a few earlier lines beside them, one wild temperature is not taken for Fahrenheit.
    earlier = lines.live_numbered(connection, stream, new[0].n - CONTEXT_LINES, new[0].n - 1)
    learnt = formats.learn(known, [(line.n, line.time, line.data) for line in (*earlier, *new)])
    if learnt == known:
        return stream
    if replace(learnt, unread=known.unread) != known:
        stream = derive.mark_stale(connection, stream)
    return streams.update(connection, stream, decoding=learnt.to_json())


def _restarts(stream: Stream, newest: Line) -> dict[str, int]:
    """The firmware's boot counter shows a board that keeps resetting, as on a weak supply or a watchdog loop."""
    boot = frame.boot_of(newest.data) if newest.n > stream.last else None
    if boot is None or boot == stream.board_boot:
        return {}
    steps = 0 if stream.board_boot is None else max(boot - stream.board_boot, 1)
    return {"board_boot": boot, "restarts": stream.restarts + steps}


class LiveConsumer:
    def __init__(self, db: Database, store: LiveStore, settings: Settings, now: Callable[[], int] = times.now) -> None:
        self._db = db
        self._store = store
        self._settings = settings
        self._now = now

    def store(self, events: Sequence[RawEvent]) -> None:
        changed = self.cache(events)
        # Losing this event to a power cut is harmless: the next reading brings another.
        with self._db.write(durable=False) as connection:
            changes.announce(connection, stores.latest, changed)

    def cache(self, events: Sequence[RawEvent]) -> list[Change]:
        """Enough for events that the history consumer has just stored, and so announced."""
        new: dict[Station, list[Reading]] = defaultdict(list)
        changed = []
        for event, (station, stream) in self._sources([event for event in events if event.lines]):
            changed.append(Change(station.id, event.lines[0].time, event.lines[-1].time + 1))
            decoded = derive.decode_live(stream, event.lines)
            # One event may not hold all of a reading on several lines. SQLite serves those once it has them.
            if stream.live and decoded.readings and not decoded.grouped:
                new[station] += map(Reading._make, decoded.readings)
        self._store.put(new)
        return changed

    def _sources(self, events: Sequence[RawEvent]) -> list[tuple[RawEvent, tuple[Station, Stream]]]:
        with self._db.read() as connection:
            known = [(event, find_stream(connection, event)) for event in events]
        return [(event, source or self._open(event)) for event, source in known]

    def _open(self, event: RawEvent) -> tuple[Station, Stream]:
        with self._db.write(durable=False) as connection:
            return open_stream(connection, event, self._settings.tz, self._now())


class Direct:
    def __init__(self, history: HistoryConsumer, live: LiveConsumer) -> None:
        self._history = history
        self._live = live

    def send(self, event: RawEvent, *, live: bool) -> None:
        self._history.store([event])
        if live:
            self._live.cache([event])

    def idle(self) -> None:
        pass

    def close(self) -> None:
        pass


def find_stream(connection: sqlite3.Connection, event: RawEvent) -> tuple[Station, Stream] | None:
    """The event's station and stream, if they exist. The station may have been renamed since."""
    stream = streams.find(connection, stations.current_id(connection, event.station), event.stream)
    return (stations.get(connection, stream.station), stream) if stream else None


def open_stream(connection: sqlite3.Connection, event: RawEvent, zone: str, now: int) -> tuple[Station, Stream]:
    """The same, each made if it is new."""
    if found := find_stream(connection, event):
        return found
    station = stations.ensure(connection, stations.current_id(connection, event.station), zone)
    return station, streams.create(
        connection,
        station.id,
        key=event.stream,
        name=str((event.report or {}).get("host", "")),
        decoding=formats.live_decoding(station.columns, station.units, station.scale).to_json(),
        interval=DEFAULT_INTERVAL,
        now=now,
        boot_id=event.boot_id,
    )


KEPT = 100
KEPT_BYTES = 4096


class SetAside(NamedTuple):
    id: int
    time: int
    reason: str
    size: int
    body: bytes


def set_aside(connection: sqlite3.Connection, body: bytes, reason: str, now: int) -> None:
    cursor = connection.execute(
        "INSERT INTO set_aside (time, reason, size, body) VALUES (?, ?, ?, ?)",
        (now, encodable(reason[:500]), len(body), body[:KEPT_BYTES]),
    )
    connection.execute("DELETE FROM set_aside WHERE id <= ? - ?", (cursor.lastrowid, KEPT))


def newest_set_aside(connection: sqlite3.Connection, limit: int = KEPT) -> list[SetAside]:
    """Newest first. The first one's id is the number set aside so far."""
    query = "SELECT id, time, reason, size, body FROM set_aside ORDER BY id DESC LIMIT ?"
    return list(map(SetAside._make, connection.execute(query, (limit,))))
