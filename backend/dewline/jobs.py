"""The jobs: what each runs on, and what it updates."""

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any

from dewline import airflow, stations
from dewline import stores as a
from dewline.agronomy.crops import Crops
from dewline.agronomy.findings import Finding
from dewline.ahead import days_ahead, forecast_job, outlook
from dewline.alerts import jobs as alerts
from dewline.assets import Job, Run, Skip, job
from dewline.db import Database, backup
from dewline.errors import Failure
from dewline.fields import advice_job, crop_versions, risk_jobs
from dewline.observations import conditions, hourly, lines
from dewline.observations.live import LiveStore
from dewline.settings import Settings

# The jobs that turn readings and records into advice. Commands run these, and leave the rest to the worker.
DERIVING = ("conditions", "hourly", "disease", "pests", "advice")


def built_in(
    db: Database,
    settings: Settings,
    crops: Crops,
    live: LiveStore,
    now: Callable[[], int],
    findings: Callable[[], list[Finding]],
) -> list[Job]:
    """`findings` gives the hub's own troubles, such as a full disk or a failing job."""

    def define(name: str, work: Callable[..., None], *needs: object, **rules: Any) -> Job:
        rules.setdefault("retries", 3)
        return job(name=name, **rules)(update_wrapper(partial(work, *needs), work))

    alerting = {"schedule": a.advice | a.conditions | a.ahead, "outlets": [a.alerts]} | alerts.pace(settings)
    fetching = {"on_skip": "publish", "timeout": 900}
    jobs = [
        define("conditions", conditions.update, db, live, schedule=a.latest, outlets=[a.conditions], min_interval=60),
        define("hourly", hourly.update, db, schedule=a.readings | a.records, outlets=[a.hourly], min_interval=60),
        define("disease", risk_jobs.update_disease, db, crops, schedule=a.hourly | a.records, outlets=[a.disease]),
        define("pests", risk_jobs.update_pests, db, crops, schedule=a.hourly | a.records, outlets=[a.pests]),
        define("advice", advice_job.update, db, crops, schedule=a.disease | a.pests, outlets=[a.advice]),
        define("forecast", forecast_job.update, db, settings, cron="7 * * * *", outlets=[a.forecast], **fetching),
        define("ahead", days_ahead.update, db, crops, schedule=a.hourly & a.forecast, outlets=[a.ahead]),
        define("outlook", outlook.update, db, cron="2,32 * * * *", inlets=[a.hourly], outlets=[a.outlook]),
        define("alerts", alerts.update, db, settings, findings, **alerting),
        define("digest", alerts.digest, db, settings, cron=alerts.digest_cron(settings), outlets=[a.alerts]),
        define("deliver", alerts.deliver, db, settings, now, schedule=a.alerts),
        define("heartbeat", alerts.heartbeat, settings, findings, cron="*/5 * * * *", retries=0, timeout=60),
        define("crops", crop_versions.watch, db, crops, cron="*/5 * * * *"),
        define("backup", nightly, db, settings, now, cron="23 3 * * *"),
        define("tidy", lines.tidy, db, cron="17 * * * *"),
        *airflow.jobs(settings),
    ]
    unwanted = alerts.unwanted_jobs(settings)
    return [each for each in jobs if each.name not in unwanted]


def nightly(db: Database, settings: Settings, now: Callable[[], int], run: Run) -> None:
    """Copy the hub's data, and delete the oldest copies."""
    keep, folder = settings.backup.keep, backup.folder_of(settings)
    if not keep:
        raise Skip("backup.keep is 0")
    with db.read() as connection:
        # On a new card, a week of empty copies would otherwise push out those that its owner means to restore.
        if not stations.every(connection):
            raise Skip("there is no station yet")
    try:
        # No parents are made: a missing one is most likely a drive that is not mounted.
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise Failure(f"Cannot use {folder} for backups: {error.strerror}. Check backup.folder.") from None

    newest = backup.nightly_path(folder, now())
    if not newest.exists():
        backup.create(settings.data, newest)
    # Only now that there is a sound new one. It stays even if a wrong clock has made it look the oldest.
    others = [path for path in backup.nightly_backups(folder) if path != newest]
    for path in others[: max(len(others) - (keep - 1), 0)]:
        path.unlink()
