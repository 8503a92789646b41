"""The jobs: what each runs on, and what it updates."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import partial, update_wrapper
from typing import Any

from dewline import airflow, stations
from dewline import stores as a
from dewline.agronomy.crops import Crops
from dewline.agronomy.findings import Finding
from dewline.ahead import days_ahead, forecasts, outlook
from dewline.alerts import delivery, targets
from dewline.alerts import jobs as alerts
from dewline.assets import Job, Run, Skip, job
from dewline.db import Database, backup
from dewline.errors import Failure
from dewline.fields import advice_job, outdated, risk_jobs, water_job
from dewline.locales import message
from dewline.observations import conditions, derive, hourly, lines
from dewline.observations.live import LiveStore
from dewline.pacing import in_turn
from dewline.settings import Settings

# The jobs that turn readings and records into advice. Commands run these, and leave the rest to the worker.
DERIVING = ("conditions", "hourly", "disease", "pests", "advice", "water", "amend")

Now = Callable[[], int]
Findings = Callable[[], list[Finding]]  # gives the hub's own troubles, such as a full disk


def built_in(
    db: Database, settings: Settings, live: LiveStore, now: Now, findings: Findings, run_deriving: Callable[[], None]
) -> list[Job]:
    """`run_deriving` runs the DERIVING jobs at once."""

    def define(name: str, work: Callable[..., None], *needs: object, **rules: Any) -> Job:
        rules.setdefault("retries", 3)
        call = partial(work, *needs)
        return job(name=name, **rules)(update_wrapper(in_turn(call) if name in DERIVING else call, work))

    crops, sends, at = Crops(settings.data), targets.every(settings), settings.alerts.digest_at
    # With no target, `alerts` only fills a page of the dashboard, so it runs less often.
    pace = {"cron": "*/5 * * * *", "min_interval": 60} if sends else {"cron": "*/15 * * * *", "min_interval": 900}
    alerting = {"schedule": a.advice | a.water | a.conditions | a.ahead, "outlets": [a.alerts], **pace}
    fetching = {"on_skip": "publish", "timeout": 900}
    jobs = [
        define("conditions", conditions.update, db, live, schedule=a.latest, outlets=[a.conditions], min_interval=60),
        define("hourly", hourly.update, db, schedule=a.readings | a.records, outlets=[a.hourly], min_interval=60),
        define("disease", risk_jobs.update_disease, db, crops, schedule=a.hourly | a.records, outlets=[a.disease]),
        define("pests", risk_jobs.update_pests, db, crops, schedule=a.hourly | a.records, outlets=[a.pests]),
        define("advice", advice_job.update_advice, db, crops, schedule=a.disease | a.pests, outlets=[a.advice]),
        define("water", water_job.update, db, crops, schedule=a.hourly | a.records, outlets=[a.water]),
        define("forecast", forecasts.update, db, settings, cron="7 * * * *", outlets=[a.forecast], **fetching),
        define("ahead", days_ahead.update, db, crops, schedule=a.hourly & a.forecast, outlets=[a.ahead]),
        define("outlook", outlook.update, db, cron="2,32 * * * *", inlets=[a.hourly], outlets=[a.outlook]),
        define("alerts", alerts.update, db, settings, crops, findings, **alerting),
        define("amend", alerts.amend, db, crops, schedule=a.advice, inlets=[a.water], outlets=[a.alerts]),
        define("digest", alerts.digest, db, settings, cron=at and f"{at.minute} {at.hour} * * *", outlets=[a.alerts]),
        # It has no retries, as each target backs off by itself, and `alerts` says when one is due again.
        define("deliver", delivery.deliver, db, settings, now, schedule=a.alerts, retries=0),
        define("heartbeat", alerts.heartbeat, settings, findings, cron="*/5 * * * *", retries=0, timeout=60),
        define("crops", outdated.watch_crops, db, crops, cron="*/5 * * * *"),
        define("rederive", outdated.rederive, db, run_deriving, cron="47 * * * *"),
        define("backup", back_up, db, settings, now, cron="23 3 * * *"),
        define("tidy", lines.tidy, db, cron="17 * * * *"),
        *airflow.jobs(settings),
    ]
    wanted = {"digest": at, "heartbeat": settings.alerts.heartbeat_url}
    return [each for each in jobs if wanted.get(each.name, True)]


def back_up(db: Database, settings: Settings, now: Now, run: Run) -> None:
    """Copy the hub's data, and delete the oldest copies."""
    keep, folder = settings.backup.keep, backup.folder_of(settings)
    if not keep:
        raise Skip(message("skip.backups_off"))
    with db.read() as connection:
        # On a freshly installed hub, empty backups would push out the ones that its owner has yet to restore.
        if not stations.every(connection):
            raise Skip(message("skip.nothing_to_back_up"))
    try:
        # No parents are made: a missing one is most likely a drive that is not mounted.
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise Failure("error.backup.folder", folder=folder, problem=error.strerror) from None

    newest = backup.nightly_path(folder, now())
    if not newest.exists():
        with suppress(sqlite3.DatabaseError):  # worse damage, of which `create` gives the better account
            derive.mend_blocks(db, backup.every(folder))
        backup.create(settings.data, newest)
    backup.delete_old(folder, newest, keep)
