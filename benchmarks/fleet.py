"""A thousand stations, each with a reading every 10 s, through a real RabbitMQ into one hub."""

import time
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path

from benchmarks import weather
from benchmarks.figures import Figure, p95
from benchmarks.history import requests
from benchmarks.processes import services, started, usage
from dewline import settings, times
from dewline.assets import operations
from dewline.fields import first_field
from dewline.hub import Hub
from dewline.jobs import DERIVING
from dewline.observations.consumers import HistoryConsumer
from dewline_edge.broker import AmqpTransport
from dewline_edge.event import Line, RawEvent
from tests.support.running import get
from tests.support.servers import free_port
from tests.support.waiting import until

STATIONS = [f"farm-{number}" for number in range(1000)]
ROUNDS = 30
_REPORT = {"host": "pi", "port": "/dev/ttyUSB0", "problem": None, "backlog": 0, "dropped": 0, "reconnects": 0}


def fleet(folder: Path) -> Iterator[Figure]:
    port = free_port()
    with Hub(settings.load(folder / "hub", {}, tz="UTC")) as hub:
        _seed(hub)
        with services(folder) as urls, started(hub.settings.data, "run", "--port", port, **urls) as pid:
            until(lambda: get(port, "/health"), "the hub")
            before, begun, start = usage(pid), time.monotonic(), times.now()
            backlog = _play(hub, urls["DEWLINE_AMQP_URL"])
            after, elapsed = usage(pid), time.monotonic() - begun
            behind = _behind(hub, start)
            slowest, which = max((p95(taken), name) for name, taken in requests(port, STATIONS[500]).items())
    # It swells while the jobs run. If it were growing, it would not fall back between them.
    growth = min(backlog[-6:]) - min(backlog[:6])
    yield Figure("1,000 stations: backlog growth in 5 min", growth, "lines", "at most", 100, f"{max(backlog)} at most")
    yield Figure("1,000 stations: risk behind by", behind, "s", "at most", 120)
    cpu = 100 * (after.cpu_seconds - before.cpu_seconds) / elapsed
    yield Figure("1,000 stations: the hub's CPU", cpu, "% of a core", "at most", 50, f"{after.pss_mib:.0f} MiB")
    yield Figure("1,000 stations: slowest dashboard request, p95", slowest, "ms", "at most", 500, which)


def _seed(hub: Hub) -> None:
    """Nine days at half-hour steps, so that every model has a full window, then an hour at the full rate."""
    now = times.now()
    history = HistoryConsumer(hub.db, hub.settings, first_field("soybean"))
    past = {
        "days": range(now - 9 * times.DAY, now - times.HOUR, 30 * times.MINUTE),
        "hour": range(now - times.HOUR, now, weather.STEP),
    }
    for stream, moments in past.items():
        lines = [Line(n, time, time - moments[0], True, weather.frame_at(time)) for n, time in enumerate(moments, 1)]
        for station in STATIONS:
            history.store([RawEvent(station, stream, stream, lines)])
    hub.run_pending_jobs()


def _play(hub: Hub, url: str) -> list[int]:
    """Publish as the bridges would, each line a confirmed message. Returns the backlog after each round."""
    backlog, begun, booted = [], time.monotonic(), times.now()
    with closing(AmqpTransport(url)) as transport:
        for turn in range(ROUNDS):
            for index, station in enumerate(STATIONS):
                due = begun + (turn + index / len(STATIONS)) * weather.STEP / times.SECOND
                time.sleep(max(due - time.monotonic(), 0))
                now = times.now()
                line = Line(turn + 1, now, now - booted, True, weather.frame_at(now))
                transport.send(RawEvent(station, "now", "now", [line], _REPORT), live=True)
            with hub.db.read() as connection:
                (stored,) = connection.execute("SELECT total(lines) FROM streams WHERE key = 'now'").fetchone()
            backlog.append((turn + 1) * len(STATIONS) - int(stored))
    return backlog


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
