"""Many stations, each with a rain gauge, an outlook and a forecast, through a real RabbitMQ into one hub."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import count, pairwise
from pathlib import Path

from benchmarks import weather
from benchmarks.figures import Figure, p95
from benchmarks.history import requests
from benchmarks.processes import services, started, usage
from benchmarks.throughput import lines_stored
from dewline import settings, stations, times
from dewline.assets import operations
from dewline.hub import Hub
from dewline.jobs import DERIVING
from dewline_edge.broker import AmqpTransport
from dewline_edge.event import Line, RawEvent
from tests.support.outside import OpenMeteo
from tests.support.running import get
from tests.support.servers import free_port
from tests.support.waiting import until

PLACES = 400  # as many as the forecast fetches in one run
DAYS = 45  # an outlook needs 40 nights
SETTLING_ROUNDS, ROUNDS = 12, 36
_BOOTED = times.parse("2025-01-01")
_REPORT = {"host": "pi", "port": "/dev/ttyUSB0", "problem": None, "backlog": 0, "dropped": 0, "reconnects": 0}


def fleet(size: int, folder: Path) -> Iterator[Figure]:
    names = [f"farm-{number}" for number in range(size)]
    with Hub(settings.load(folder / "hub", {}, tz="UTC")) as hub:
        _seed(hub, names)
        yield from _measure(hub, names, folder)


def _seed(hub: Hub, names: list[str]) -> None:
    """A reading an hour for weeks, and then an hour at the full rate."""
    now, consumer = times.now(), hub.history_consumer()
    moments = [
        *range(now - DAYS * times.DAY, now - times.HOUR, times.HOUR),
        *range(now - times.HOUR, now, weather.STEP),
    ]
    lines = [_line(n, time) for n, time in enumerate(moments, 1)]
    for station in names:
        consumer.store([RawEvent(station, "stream", "boot", lines)])
    with hub.db.write() as connection:
        for number, station in enumerate(names):
            stations.update(connection, station, latitude=-15.0, longitude=-50 + number % PLACES / 100)
    hub.run_pending_jobs()


def _measure(hub: Hub, names: list[str], folder: Path) -> Iterator[Figure]:
    """Two minutes of catching up, four ordinary ones, and then the day's busiest, with every forecast and outlook."""
    port = free_port()
    with (
        services(folder) as urls,
        OpenMeteo(times.now, lambda time: weather.sample_at(time)[1:3]) as meteo,
        started(hub.settings.data, "run", "--port", port, DEWLINE_FORECAST_URL=f"http://{meteo.host}", **urls) as pid,
        closing(AmqpTransport(urls["DEWLINE_AMQP_URL"])) as transport,
    ):
        for job in ("forecast", "outlook"):
            hub.engine.pause(job)
        until(lambda: get(port, "/health"), "the hub")
        start, rounds, backlog = times.now(), _rounds(hub, names, transport), []

        def play(is_done: Callable[[], bool]) -> tuple[float, float]:
            """The hub's CPU seconds, and the seconds that have passed."""
            before, begun = usage(pid).cpu_seconds, time.monotonic()
            while not is_done():
                backlog.append(next(rounds))
            return usage(pid).cpu_seconds - before, time.monotonic() - begun

        settling_cpu, settling = play(lambda: len(backlog) >= SETTLING_ROUNDS)
        ordinary_cpu, ordinary = play(lambda: len(backlog) >= ROUNDS)
        for job in ("forecast", "outlook"):
            hub.engine.resume(job)
            hub.engine.trigger(job)
        busy_cpu, busy = play(lambda: len(backlog) >= ROUNDS + 18 and _looked_ahead(hub) == len(names))
        memory, behind = usage(pid).pss_mib, _behind(hub, start)
        hub.run_pending_jobs()
        slowest, which = max((p95(taken), name) for name, taken in requests(port, names[0]).items())

    label = f"{len(names):,} stations"
    # It swells while the jobs run. If it were growing, it would not fall back between them.
    growth = min(backlog[-6:]) - min(backlog[:6])
    yield Figure(f"{label}: backlog growth", growth, "lines", "at most", 100, f"{max(backlog)} at most")
    yield Figure(f"{label}: risk behind by", behind, "s", "at most", 120)
    an_hour = (settling_cpu + busy_cpu + ordinary_cpu / ordinary * (3600 - settling - busy)) / 3600
    parts = f"{100 * settling_cpu / settling:.0f} % catching up, {100 * ordinary_cpu / ordinary:.0f} % usually, "
    parts += f"{100 * busy_cpu / busy:.0f} % for its busiest {busy:.0f} s; {memory:.0f} MiB"
    yield Figure(f"{label}: the hub's CPU over an hour", 100 * an_hour, "% of a core", "at most", 50, parts)
    yield Figure(f"{label}: slowest dashboard request, p95", slowest, "ms", "at most", 500, which)


def _line(n: int, time: int) -> Line:
    return Line(n, time, time - _BOOTED, True, weather.sample_at(time).frame(rain=True))


def _rounds(hub: Hub, names: list[str], transport: AmqpTransport) -> Iterator[int]:
    """Publish as the bridges would, each line a confirmed message. Gives the backlog after each round."""
    begun, first = time.monotonic(), lines_stored(hub.settings.data) // len(names) + 1
    for turn in count():
        for index, station in enumerate(names):
            due = begun + (turn + index / len(names)) * weather.STEP / times.SECOND
            time.sleep(max(due - time.monotonic(), 0))
            transport.send(RawEvent(station, "stream", "boot", [_line(first + turn, times.now())], _REPORT), live=True)
        if time.monotonic() - due > weather.STEP / times.SECOND:
            raise RuntimeError("The benchmark cannot publish as fast as the stations would.")
        yield (first + turn) * len(names) - lines_stored(hub.settings.data)


def _looked_ahead(hub: Hub) -> int:
    """How many stations have both an outlook and the days ahead."""
    with hub.db.read() as connection:
        counts = connection.execute("SELECT (SELECT count(*) FROM ahead), (SELECT count(*) FROM outlooks)").fetchone()
    return int(min(counts))


def _behind(hub: Hub, start: int) -> float:
    """The longest wait of a reading that just missed one `hourly` run, until the jobs after the next had ended."""
    runs = [run for job in DERIVING[1:] for run in operations.runs(hub.engine, job, limit=1000) if run.started > start]
    if failed := [run for run in runs if run.failed]:
        raise RuntimeError(failed[0].message)
    starts = sorted(run.started for run in runs if run.job == "hourly")
    return (
        max(
            max(run.finished for run in runs if taken <= run.started < following) - missed
            for (missed, taken), following in zip(pairwise(starts), [*starts[2:], times.LATEST], strict=True)
        )
        / times.SECOND
    )
