"""Replay and a draining backlog, against the floor: the least that any Python pipeline does."""

import json
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks import weather
from benchmarks.figures import Figure
from benchmarks.processes import services, started, timed
from dewline import times
from dewline_edge.event import Line
from dewline_edge.spool import Spool, Stream, spool_path
from tests.support.running import get
from tests.support.serial import Station
from tests.support.servers import free_port
from tests.support.waiting import until

FRAMES = 500_000


def floor(folder: Path) -> float:
    """Rows a second for `json.loads`, then inserts committed a thousand at a time with synchronous=FULL."""
    lines = [json.dumps({"at": n, "t": 22.1, "rh": 80, "soil": 500, "light": 500}) for n in range(FRAMES)]
    with closing(sqlite3.connect(Path(tempfile.mkdtemp(dir=folder), "floor.db"))) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("CREATE TABLE rows (at PRIMARY KEY, t, rh, soil, light) WITHOUT ROWID")
        begun = time.perf_counter()
        for first in range(0, FRAMES, 1000):
            parsed = [tuple(json.loads(line).values()) for line in lines[first : first + 1000]]
            with db:
                db.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", parsed)
        return FRAMES / (time.perf_counter() - begun)


def replay(folder: Path) -> Iterator[Figure]:
    weather.write_log(folder / "season.log", FRAMES, times.parse("2025-03-01"))
    floors, rates = [floor(folder)], []
    for attempt in range(3):
        rates.append(FRAMES / timed(folder / str(attempt), "replay", folder / "season.log", "--tz", "UTC").seconds)
        floors.append(floor(folder))
    yield against_floor("Replay of 500,000 frames, to finished risk", statistics.median(rates), floors, 45)
    yield Figure("Disk for a reading, raw line included", size_of(folder / "0") / FRAMES, "B", "at most", 54)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def drain(folder: Path) -> Iterator[Figure]:
    start = times.now() - times.HOUR - FRAMES * weather.STEP
    spool_path(folder / "pi", "s").parent.mkdir(parents=True)
    with Spool(spool_path(folder / "pi", "s")) as spool:
        for first in range(1, FRAMES + 1, 1000):
            monos = {n: n * weather.STEP for n in range(first, first + 1000)}
            lines = [Line(n, start + mono, mono, True, weather.frame_at(start + mono)) for n, mono in monos.items()]
            spool.put(Stream("backlog", "an-earlier-boot"), lines)

    floors, port = [floor(folder)], free_port()
    with (
        services(folder) as urls,
        started(folder / "hub", "run", "--port", port, **urls),
        Station(folder / "tty") as tty,
    ):
        until(lambda: get(port, "/health"), "the hub")
        begun = time.perf_counter()
        with started(folder / "pi", "bridge", "--serial", tty.port, "--station", "s", **urls):
            until(lambda: lines_stored(folder / "hub") == FRAMES, "the backlog", 600, 0.05)
            rate = FRAMES / (time.perf_counter() - begun)
    yield against_floor("Draining a backlog through RabbitMQ", rate, [*floors, floor(folder)], 15)


def lines_stored(data: Path) -> int:
    with closing(sqlite3.connect(data / "dewline.db")) as db:
        return int(db.execute("SELECT total(lines) FROM streams").fetchone()[0])


def against_floor(name: str, rate: float, floors: list[float], target: float) -> Figure:
    least = statistics.median(floors)
    return Figure(
        name, 100 * rate / least, "% of the floor", "at least", target, f"{rate:,.0f} and {least:,.0f} a second"
    )
