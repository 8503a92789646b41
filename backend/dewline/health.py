"""How the hub itself is doing, for `status`, the API and alerts."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from dewline import times
from dewline.agronomy.findings import Finding, finding
from dewline.ahead import forecast_job
from dewline.alerts import delivery
from dewline.assets import Engine, inspect
from dewline.assets.inspect import JobInfo
from dewline.db import Database
from dewline.observations import set_aside, stale
from dewline.observations.live import LiveStore
from dewline.settings import Settings
from dewline_edge.state import BridgeState, read_states

MEGABYTE = 2**20
LOW_DISK = 500 * MEGABYTE
LARGE_WAL = 256 * MEGABYTE


@dataclass(frozen=True)
class HubHealth:
    transport: Literal["direct", "rabbitmq"]
    live_store: Literal["sqlite", "redis"]
    database_bytes: int
    wal_bytes: int
    disk_free_bytes: int
    set_aside: int
    bridges: list[BridgeState]  # those with a spool in this data folder
    jobs: list[JobInfo]
    findings: list[Finding]


def check(
    db: Database, settings: Settings, live: LiveStore, engine: Engine, broken_job_files: Sequence[object], now: int
) -> HubHealth:
    """Sends no command to Redis or the broker, so it is cheap enough for every poll."""
    with db.read() as connection:
        aside = next(iter(set_aside.newest(connection, 1)), None)
        repairing = stale.first(connection)
        outside = [*delivery.findings(connection, settings), *forecast_job.findings(connection, now)]
    bridges, jobs = read_states(settings.data), inspect.jobs(engine)
    wal, free = _size(Path(f"{db.path}-wal")), shutil.disk_usage(settings.data).free

    findings = [*_jobs(broken_job_files, jobs), *_bridges(bridges), *outside]
    if free < LOW_DISK:
        findings.append(finding("disk", megabytes=free // MEGABYTE))
    if wal > LARGE_WAL:
        findings.append(finding("wal", megabytes=wal // MEGABYTE))
    if problem := live.problem():
        findings.append(finding("redis", problem=problem))
    if aside and now - aside.time < 7 * times.DAY:
        findings.append(finding("set_aside", count=aside.id, reason=aside.reason))
    if repairing:
        findings.append(finding("repairing", "hint", station=repairing[1].station))
    return HubHealth(
        transport="rabbitmq" if settings.amqp_url else "direct",
        live_store="redis" if settings.redis_url else "sqlite",
        database_bytes=_size(db.path),
        wal_bytes=wal,
        disk_free_bytes=free,
        set_aside=aside.id if aside else 0,
        bridges=bridges,
        jobs=jobs,
        findings=findings,
    )


def _jobs(broken_job_files: Sequence[object], jobs: list[JobInfo]) -> Iterator[Finding]:
    for problem in broken_job_files:
        yield finding("job_file", problem=str(problem))
    for job in jobs:
        if job.failures and job.last_run:
            yield finding(f"job_failed:{job.name}", job=job.name, count=job.failures, error=job.last_run.message)
        elif job.paused:
            yield finding(f"job_paused:{job.name}", "hint", job=job.name)


def _bridges(bridges: list[BridgeState]) -> Iterator[Finding]:
    for bridge in bridges:
        if bridge.problem:
            yield finding(f"local_bridge:{bridge.station}", station=bridge.station, problem=bridge.problem)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
