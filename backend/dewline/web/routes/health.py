"""The hub itself: its health, as JSON and as Prometheus metrics."""

from collections.abc import Iterable, Iterator, Mapping
from types import SimpleNamespace
from typing import Literal, get_args

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric

from dewline import reports, stations, times
from dewline.agronomy.findings import Finding
from dewline.agronomy.models import Level
from dewline.ahead import water
from dewline.assets import operations
from dewline.channels import CHANNELS
from dewline.fields import advice
from dewline.hub import Hub
from dewline.observations import health, live
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Reply, Time, about

routes = Routes("Hub")


class Notice(Reply):
    """A finding: something to check."""

    kind: str = about("Names the trouble, and stays the same while it lasts.")
    severity: Literal["warning", "hint"]
    text: str


class LocalBridge(Reply):
    station: str
    running: bool
    port: str | None
    problem: str | None
    last_line: Time | None
    backlog: int
    dropped: int


class HubHealth(Reply):
    transport: Literal["direct", "rabbitmq"]
    live_store: Literal["sqlite", "redis"]
    database_bytes: int
    wal_bytes: int
    disk_free_bytes: int
    set_aside: int = about("Messages from the broker that were no raw event.")
    bridges: list[LocalBridge] = about("Those on the hub's own machine.")
    notices: list[Notice]


class Health(Reply):
    status: Literal["up"] = "up"
    hub: HubHealth | None = about("Only for a caller who may read.")


@routes.get("/api/v1/health", need="nothing")
def get_health(call: Call) -> Health:
    """Whether the hub is up, and how each part is doing.

    It answers 200 to anyone while the database can be read, which suits a container's health check.
    """
    return Health(hub=HubHealth(**reports.hub_health(call.hub, call.say)) if call.caller.may_read else None)


@routes.get("/metrics", gives="text/plain")
def get_metrics(call: Call) -> Response:
    """Metrics in Prometheus's text format, read from the database, so that any process can serve them."""
    hub = call.hub
    metrics = [*_of_hub(hub), *_of_stations(hub), *_of_fields(hub), *ProcessCollector(registry=None).collect()]
    return Response(generate_latest(SimpleNamespace(collect=lambda: metrics)), content_type=CONTENT_TYPE_PLAIN_0_0_4)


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

    assets = operations.assets(hub.engine)
    updated = {asset.uri: _seconds(asset.updated) for asset in assets}
    yield _each("asset", "updated_timestamp_seconds", "The time of its last event.", updated)
    yield _each("asset", "stale", "1 when it is older than it should be.", {each.uri: each.stale for each in assets})


def _of_stations(hub: Hub) -> Iterator[Metric]:
    with hub.db.read() as connection:
        found = health.every(connection, hub.now())
        sending = (stations.get(connection, each.id) for each in found if each.state == "live")
        latest = {station.id: live.latest(connection, hub.live, station) or {} for station in sending}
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

    readings = GaugeMetricFamily("dewline_station_reading", "Its newest value.", labels=["station", "channel"])
    for station, reading in latest.items():
        for channel in (name for name in CHANNELS if reading.get(name) is not None):
            readings.add_metric([station, channel], reading[channel])
    yield readings


def _of_fields(hub: Hub) -> Iterator[Metric]:
    """A level is a series for each of its values, as no number could stand for `unknown`."""
    levels = GaugeMetricFamily("dewline_field_level", "1 for its level now.", labels=["field", "level"])
    targets = GaugeMetricFamily("dewline_target_level", "1 for its level now.", labels=["field", "target", "level"])
    covered = GaugeMetricFamily("dewline_target_covered", "1 while a spray covers it.", labels=["field", "target"])
    now = hub.now()
    with hub.db.read() as connection:
        growing = [risk for risk in advice.page(connection, now).fields if risk.level and not risk.as_of]
        balances = {risk.field.id: water.of_field(connection, risk.field, hub.crops, now) for risk in growing}
    for risk in growing:
        for level in get_args(Level):
            levels.add_metric([risk.field.id, level], risk.level == level)
            for target in risk.targets:
                targets.add_metric([risk.field.id, target.id, level], target.level == level)
        for target in risk.targets:
            covered.add_metric([risk.field.id, target.id], target.cover == "covered")
    yield from (levels, targets, covered)
    depletion = {field: balance and balance.depletion for field, balance in balances.items()}
    yield _each("field", "depletion_millimeters", "The water that its root zone lacks.", depletion)


def _each(thing: str, name: str, about: str, values: Mapping[str, object]) -> Metric:
    # Prometheus reserves the label "job".
    family = GaugeMetricFamily(f"dewline_{thing}_{name}", about, labels=["name" if thing == "job" else thing])
    for label, value in values.items():
        if isinstance(value, int | float):
            family.add_metric([label], value)
    return family


def _seconds(ms: int | None) -> float | None:
    return None if ms is None else ms / times.SECOND


def _warnings(found: Iterable[Finding]) -> int:
    return sum(each.severity == "warning" for each in found)
