"""A station-year of readings, and ten of them: what grows with the history, and what must not."""

import statistics
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import weather
from benchmarks.figures import Figure, p95
from benchmarks.processes import Cost, started, timed
from dewline import settings, times
from dewline.hub import Hub
from dewline_edge.event import Line, RawEvent
from tests.support.running import get
from tests.support.servers import free_port
from tests.support.waiting import until

YEAR = 365 * weather.A_DAY
SAMPLES = 60


class _Costs(NamedTuple):
    reading_ms: float
    requests_ms: dict[str, list[float]]


def history(folder: Path) -> Iterator[Figure]:
    end = times.now() // times.HOUR * times.HOUR - 30 * times.MINUTE
    # Both are filled first, so that what is timed is timed within the same minute or two.
    for years in (1, 10):
        _replay(folder / str(years), years * YEAR, end)
        timed(folder / str(years), "station", "set", "s", "--latitude", "-15.8")
        timed(folder / str(years), "field", "set", "s", "--soil", "loam")
    one, ten = (_Costs(*_time(folder / str(years), end)) for years in (1, 10))
    slowest = max(one.requests_ms, key=lambda name: p95(one.requests_ms[name]))
    yield Figure(
        "Slowest dashboard request on a station-year, p95", p95(one.requests_ms[slowest]), "ms", "at most", 50, slowest
    )

    medians = {
        name: (statistics.median(taken), statistics.median(ten.requests_ms[name]))
        for name, taken in one.requests_ms.items()
    }
    grown = max(medians, key=lambda name: medians[name][1] / medians[name][0])
    yield _growth("Ten years against one: a new reading's work", one.reading_ms, ten.reading_ms, "ms", 1.5)
    yield _growth(f"Ten years against one: the request that slows most ({grown})", *medians[grown], "ms", 1.5)


def memory(folder: Path) -> Iterator[Figure]:
    end, sizes = times.parse("2025-03-01"), (500_000, 5_000_000)
    small, large = (_replay(folder / str(count), count, end).peak_mib for count in sizes)
    yield _growth("Peak memory of replay, 5 million frames against 500,000", small, large, "MiB", 1.2)
    small, large = (timed(folder / str(count), "export", "readings").peak_mib for count in sizes)
    yield _growth("The same of export", small, large, "MiB", 1.2)


def _growth(name: str, before: float, after: float, unit: str, target: float) -> Figure:
    return Figure(name, after / before, "times", "at most", target, f"{before:.3g} and {after:.3g} {unit}")


def requests(port: int, station: str) -> dict[str, list[float]]:
    """Milliseconds for each of the requests that the dashboard's pages make, with no cached reply."""
    now = times.parse(get(port, f"/stations/{station}/latest")["time"])
    day = times.iso(now - 2 * times.DAY)[:10]
    spans = {"an hour": 1 / 24, "a day": 1, "two days": 2, "a week": 7, "a month": 30, "a year": 365}
    paths = {
        "Today": "/internal/today",
        "health": "/v1/health",
        "latest": f"/v1/stations/{station}/latest",
        "stations": "/v1/stations",
        "a station": f"/v1/stations/{station}",
        "raw lines": f"/internal/stations/{station}/lines",
        "a field": f"/v1/fields/{station}",
        "a season": f"/v1/fields/{station}/season",
        "a timeline": f"/v1/fields/{station}/timeline",
        "water": f"/v1/fields/{station}/water?from={times.iso(now - 360 * times.DAY)[:10]}",
        "a day's hours": f"/internal/fields/{station}/models/soybean_rust/days/{day}",
        "pipeline": "/v1/pipeline",
        "events": "/v1/events",
        "runs": "/v1/runs",
    }
    for name, days in spans.items():
        start, stop = (times.iso(each)[:19] for each in (now - round(days * times.DAY), now))
        paths[f"a chart of {name}"] = f"/v1/stations/{station}/series?channel=temperature&from={start}Z&to={stop}Z"

    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.addheaders = [("Accept-Encoding", "gzip")]
    taken: dict[str, list[float]] = {name: [] for name in paths}
    for _ in range(SAMPLES):
        for name, path in paths.items():
            begun = time.perf_counter()
            with opener.open(f"http://127.0.0.1:{port}/api{path}") as reply:
                reply.read()
            taken[name].append(1000 * (time.perf_counter() - begun))
    return taken


def _replay(data: Path, count: int, end: int) -> Cost:
    log = data.with_suffix(".log")
    weather.write_log(log, count, end)
    cost = timed(data, "replay", log, "--station", "s", "--tz", "UTC")
    log.unlink()
    return cost


def _time(data: Path, end: int) -> tuple[float, dict[str, list[float]]]:
    reading_ms, port = _one_reading(data, end), free_port()
    with started(data, "run", "--port", port):
        until(lambda: get(port, "/health"), "the hub")
        return reading_ms, requests(port, "s")


def _one_reading(data: Path, start: int) -> float:
    """Storing it, and every job that follows, to finished advice."""
    taken = []
    with Hub(settings.load(data, {}, tz="UTC")) as hub:
        for n in range(1, SAMPLES + 1):
            moment = start + n * weather.STEP
            event = RawEvent("s", "live", "boot", [Line(n, moment, moment - start, True, weather.frame_at(moment))])
            begun = time.perf_counter()
            hub.history_consumer().store([event])
            hub.run_pending_jobs()
            taken.append(1000 * (time.perf_counter() - begun))
    return statistics.median(taken)
