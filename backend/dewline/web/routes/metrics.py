"""Prometheus metrics, read from the database at each scrape, so that they are right whichever process serves them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import get_args

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from dewline import times
from dewline.agronomy.findings import Finding
from dewline.assets import inspect
from dewline.hub import Hub
from dewline.observations import health
from dewline.web.routing import Call, Routes

routes = Routes("Hub")


@routes.get("/metrics", gives="text/plain")
def get_metrics(call: Call) -> Response:
    """Metrics in Prometheus's text format."""
    registry = CollectorRegistry()
    registry.register(_Metrics(call.hub))
    ProcessCollector(registry=registry)
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass(eq=False)
class _Metrics(Collector):
    hub: Hub

    def collect(self) -> Iterable[Metric]:
        return [*_of_hub(self.hub), *_of_stations(self.hub)]


def _of_hub(hub: Hub) -> Iterator[Metric]:
    found = hub.health()
    yield GaugeMetricFamily("dewline_database_bytes", "The size of the database.", found.database_bytes)
    yield GaugeMetricFamily("dewline_wal_bytes", "The size of its write-ahead log.", found.wal_bytes)
    yield GaugeMetricFamily("dewline_disk_free_bytes", "Free space for the data folder.", found.disk_free_bytes)
    yield GaugeMetricFamily("dewline_set_aside_messages", "Messages that were no raw event.", found.set_aside)
    yield GaugeMetricFamily("dewline_warnings", "The hub's own warnings.", _warnings(found.findings))

    jobs = {job.name: job for job in found.jobs}
    runs = {name: job.last_run for name, job in jobs.items() if job.last_run}
    yield _each("job", "failures", "Failed runs since the last success.", {n: j.failures for n, j in jobs.items()})
    yield _each("job", "paused", "1 while it is paused.", {name: job.paused for name, job in jobs.items()})
    ended = {name: _seconds(run.finished) for name, run in runs.items()}
    yield _each("job", "last_run_timestamp_seconds", "When its last run ended.", ended)
    took = {name: _seconds(run.finished - run.started) for name, run in runs.items()}
    yield _each("job", "last_run_duration_seconds", "How long its last run took.", took)

    assets = inspect.assets(hub.engine)
    updated = {asset.uri: _seconds(asset.updated) for asset in assets}
    yield _each("asset", "updated_timestamp_seconds", "The time of its last event.", updated)
    yield _each("asset", "stale", "1 when it is older than it should be.", {each.uri: each.stale for each in assets})


def _of_stations(hub: Hub) -> Iterator[Metric]:
    with hub.db.read() as connection:
        found = health.every(connection, hub.now())
    states = GaugeMetricFamily("dewline_stations", "Stations in each state.", labels=["state"])
    for state in get_args(health.State):
        states.add_metric([state], sum(each.state == state for each in found))
    yield states
    last = {each.id: _seconds(each.last_reading) for each in found}
    yield _each("station", "last_reading_timestamp_seconds", "The time of its last reading.", last)
    yield _each("station", "lines", "Lines stored.", {each.id: each.lines for each in found})
    yield _each("station", "rejected_lines", "Lines that were unreadable.", {each.id: each.rejected for each in found})
    yield _each("station", "missing_lines", "Lines sent and not here.", {each.id: each.missing for each in found})
    backlog = {each.id: (each.bridge or {}).get("backlog") for each in found}
    yield _each("station", "backlog_lines", "Lines that its bridge has yet to send.", backlog)
    yield _each("station", "warnings", "Its warnings.", {each.id: _warnings(each.findings) for each in found})


def _each(thing: str, name: str, about: str, values: Mapping[str, object]) -> Metric:
    # Prometheus keeps the label "job" for itself.
    family = GaugeMetricFamily(f"dewline_{thing}_{name}", about, labels=["name" if thing == "job" else thing])
    for label, value in values.items():
        if isinstance(value, int | float):
            family.add_metric([label], value)
    return family


def _seconds(ms: int | None) -> float | None:
    return None if ms is None else ms / times.SECOND


def _warnings(notices: Iterable[Finding]) -> int:
    return sum(notice.severity == "warning" for notice in notices)
