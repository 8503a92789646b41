"""How the hub itself is doing, for `status`, the API and alerts."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from dewline import stations, times
from dewline.agronomy.findings import Finding, finding
from dewline.ahead import forecasts
from dewline.alerts import delivery, targets
from dewline.assets import Engine, operations
from dewline.assets.operations import JobInfo
from dewline.db import Database, backup, loss
from dewline.fields import outdated
from dewline.locales import Message
from dewline.observations import consumers, damaged_blocks, derive, mqtt_findings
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
    db: Database, settings: Settings, live: LiveStore, engine: Engine, broken_job_files: Sequence[Message], now: int
) -> HubHealth:
    """Sends no command to Redis or the broker, so it is cheap enough for every poll."""
    with db.read() as connection:
        aside = next(iter(consumers.newest_set_aside(connection, 1)), None)
        repairing = derive.first_stale(connection)
        sending = {each.name: each.progress for each in targets.with_progress(connection, settings)}
        others = [*forecasts.findings(connection, now), *outdated.findings(connection)]
        damaged = damaged_blocks.findings(connection, now)
        with_topics = stations.with_topics(connection)
    bridges, jobs = read_states(settings.data), operations.jobs(engine)
    wal, free = _size(Path(f"{db.path}-wal")), shutil.disk_usage(settings.data).free

    findings = [*_loss(db, settings), *damaged]
    findings += [finding("job_file", problem=problem) for problem in broken_job_files]
    findings += [*of_assets(engine), *_of_jobs(jobs)]
    for bridge in (each for each in bridges if each.problem):
        findings.append(finding(f"local_bridge:{bridge.station}", station=bridge.station, problem=bridge.problem))
    for name, to in sending.items():
        if to.problem and to.waiting:
            findings.append(finding(f"target:{name}", name=name, waiting=to.waiting, problem=to.problem))
    findings += [*others, *mqtt_findings.of_hub(with_topics, settings, bridges)]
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


def of_assets(engine: Engine) -> list[Finding]:
    """Assets that nothing updates. One whose name is like no other's may well be waiting for an event from outside."""
    return [
        finding(f"asset:{each.uri}", "warning" if each.problem["values"]["hint"] else "hint", problem=each.problem)
        for each in operations.assets(engine)
        if each.problem
    ]


def _of_jobs(jobs: Sequence[JobInfo]) -> list[Finding]:
    findings = []
    for job in jobs:
        # A target that fails has a finding of its own, below.
        if job.failures and job.last_run and job.last_run.reason.get("key") != delivery.NOT_SENT:
            error = job.last_run.reason
            findings.append(finding(f"job_failed:{job.name}", job=job.name, count=job.failures, error=error))
        elif job.paused:
            findings.append(finding(f"job_paused:{job.name}", "hint", job=job.name))
        if job.backfill and job.backfill.error:
            findings.append(finding(f"backfill:{job.name}", "hint", job=job.name, error=job.backfill.error))
    return findings


def _loss(db: Database, settings: Settings) -> list[Finding]:
    if (noticed := loss.noticed(db.path)) is None:
        return []
    return [finding("database_lost", since=times.iso(noticed, settings.tz), remedy=backup.remedy_for_loss(settings))]


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
