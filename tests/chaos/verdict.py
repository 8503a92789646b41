"""Comparing the hub that went through the soak with the spools, and with a hub that was left in peace."""

import sqlite3
from collections import Counter
from contextlib import closing, suppress

from dewline import settings, times
from dewline.db import database
from dewline.fields import first_field
from dewline.hub import Hub
from dewline.observations import consumers, lines, streams
from dewline.observations.consumers import HistoryConsumer
from dewline_edge.event import Line, RawEvent
from dewline_edge.spool import spool_path
from tests.support.running import exported
from tests.support.waiting import until

ZONE = "America/Sao_Paulo"


def _query(path, sql, *values):
    with closing(sqlite3.connect(path, timeout=30)) as db:
        return db.execute(sql, values).fetchall()


def count_lines(hub):
    with suppress(sqlite3.OperationalError):
        if (hub / database.FILE_NAME).exists():
            return _query(hub / database.FILE_NAME, "SELECT coalesce(sum(lines), 0) FROM streams")[0][0]
    return 0


def last_spooled(folder):
    return _query(spool_path(folder, folder.name), "SELECT data FROM lines ORDER BY id DESC LIMIT 1")[0][0]


def read_spools(folders):
    """An event for each stream, read without the spool's own code."""
    events = []
    for folder in folders:
        path = spool_path(folder, folder.name)
        assert _query(path, "PRAGMA integrity_check") == [("ok",)]
        for number, name, boot_id in _query(path, "SELECT id, name, boot_id FROM streams ORDER BY id"):
            rows = _query(path, "SELECT n, time, mono, synced, data FROM lines WHERE stream = ? ORDER BY n", number)
            assert [row[0] for row in rows] == list(range(1, len(rows) + 1))
            events.append(RawEvent(folder.name, name, boot_id, [Line(*row) for row in rows]))
    return events


def wait_for_hub(hub, spooled, waiting):
    count = sum(len(event.lines) for event in spooled)
    until(lambda: not waiting(), "the history queue to empty", 300, 0.5)
    # If some never come, `judge` says which.
    with suppress(AssertionError):
        until(lambda: count_lines(hub) >= count, "the last lines", 60, 0.1)


def judge(folder, spooled):
    """Return how many of the days' levels there are of each kind."""
    assert _query(folder / "hub" / database.FILE_NAME, "PRAGMA integrity_check") == [("ok",)]
    with Hub(settings.load(folder / "hub", {}, tz=ZONE)) as hub:
        with hub.db.read() as connection:
            _check_lines(connection, spooled)
            assert consumers.newest_set_aside(connection) == []
        # This only hurries the events that are pending. One that a kill had lost would stay lost.
        hub.run_pending_jobs()
    with Hub(settings.load(folder / "calm", {}, tz=ZONE)) as calm:
        HistoryConsumer(calm.db, calm.settings, first_field("soybean")).store(spooled)
        calm.run_pending_jobs()

    for table in ("readings", "hourly", "risk"):
        found, expected = _export(folder / "hub", table), _export(folder / "calm", table)
        assert len(found) == len(expected), f"{table} has {len(found)} rows, and {len(expected)} when undisturbed"
        for row, wanted in zip(found, expected, strict=True):
            assert row == wanted, f"{table} has {row}, and {wanted} when undisturbed"
    levels = Counter(row["level"] for row in found)
    assert levels.keys() - {"unknown"}, "no day has a known level, so the comparison shows nothing"
    return dict(levels)


def _check_lines(connection, spooled):
    assert sum(stream.lines for stream in streams.every(connection)) <= sum(len(event.lines) for event in spooled)
    for event in spooled:
        stream = streams.find(connection, event.station, event.stream)
        assert stream, f"the hub has none of a stream of {event.station}"
        stored = sorted(lines.live_between(connection, stream, times.EARLIEST, times.LATEST))
        missing = sorted({line.n for line in event.lines} - {line.n for line in stored})
        assert not missing, f"the hub lacks {len(missing)} lines of {event.station}, from number {missing[0]}"
        assert stored == event.lines, f"the hub's lines of {event.station} are not those in the spool"


def _export(folder, table):
    return sorted(exported(folder, table), key=lambda row: list(row.values()))
