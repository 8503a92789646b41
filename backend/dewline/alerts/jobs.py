"""The `alerts`, `deliver`, `digest` and `heartbeat` jobs."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from dewline import alerts, fetching, fields, stations, times
from dewline.agronomy.findings import Finding
from dewline.agronomy.levels import RANK, word
from dewline.alerts import conditions, delivery, operations, outbox, wording
from dewline.alerts.outbox import Note
from dewline.assets import Run, Skip
from dewline.db import Database
from dewline.errors import Failure
from dewline.fields import advice
from dewline.locales import Message, message
from dewline.settings import Settings

DIGEST_ITEMS = 8  # of fields, and again of other alerts


def pace(settings: Settings) -> dict[str, Any]:
    """With nobody to tell, alerts only fill a page of the dashboard, which can wait."""
    if settings.alerts.targets:
        return {"cron": "*/5 * * * *", "min_interval": 60}
    return {"cron": "*/15 * * * *", "min_interval": 900}


def digest_cron(settings: Settings) -> str | None:
    at = settings.alerts.digest_at
    return None if at is None else f"{at.minute} {at.hour} * * *"


def unwanted_jobs(settings: Settings) -> set[str]:
    """Those that the settings leave nothing to do, and that need not exist."""
    wanted = {
        "deliver": settings.alerts.targets,
        "digest": settings.alerts.targets and digest_cron(settings),
        "heartbeat": settings.alerts.heartbeat_url,
    }
    return {name for name, reason in wanted.items() if not reason}


def update(db: Database, settings: Settings, hub_findings: Callable[[], list[Finding]], run: Run) -> None:
    """Open, raise and clear alerts, and put the news in the outbox."""
    found, spared = conditions.read(db, settings, hub_findings(), run.time)
    targets = delivery.urls(settings).keys()
    with db.read() as connection:
        changed = operations.steps(connection, found, spared, run.time) or outbox.targets(connection).keys() != targets
        # This job's event is also what sends again after a failure or the quiet hours.
        if not changed and not delivery.due(connection, settings, run.time):
            raise Skip("no alert changed")

    def write(connection: sqlite3.Connection) -> None:
        # Worked out again under the lock, so that an acknowledgement made meanwhile is not overwritten.
        operations.enrol(connection, targets, run.time)
        operations.apply(connection, found, spared, run.time)

    run.on_commit(write)


def deliver(db: Database, settings: Settings, now: Callable[[], int], run: Run) -> None:
    """Send the outbox to the notification targets."""
    if not delivery.deliver(db, settings, now):
        raise Skip("nothing to send now")


def digest(db: Database, settings: Settings, run: Run) -> None:
    """Sum up the fields and the open alerts in one notification."""
    with db.read() as connection:
        lines = [*_fields_in_brief(connection, run.time), *_alerts_in_brief(connection)]
    title = message("alert.digest.title", date=times.iso(run.time, settings.tz))
    note = Note("digest", run.time, RANK["unknown"], title, lines, "/")

    def write(connection: sqlite3.Connection) -> None:
        targets = delivery.urls(settings).keys()
        operations.enrol(connection, targets, run.time)
        outbox.put(connection, targets, [note])

    run.on_commit(write)


def heartbeat(settings: Settings, hub_findings: Callable[[], list[Finding]], run: Run) -> None:
    """Tell an outside service that the hub is alive and watching."""
    troubles = {each.kind for each in hub_findings()}
    for name in ("alerts", "deliver"):
        if troubles & {f"job_failed:{name}", f"job_paused:{name}"}:
            raise Skip(f"held back, since the job {name} is not working")
    assert settings.alerts.heartbeat_url
    try:
        status, _ = fetching.get(settings.alerts.heartbeat_url.get_secret_value(), settings.ca_file)
    except Failure as error:
        raise Failure(f"Cannot reach alerts.heartbeat_url: {error}.") from None
    if status >= 300:
        raise Failure(f"alerts.heartbeat_url answered {status}.")


def _fields_in_brief(connection: sqlite3.Connection, now: int) -> Iterator[Message]:
    risks = (advice.get(connection, field.id, now) for field in fields.every(connection) if field.live)
    growing = [(risk.level, risk.field, risk.action) for risk in risks if risk.level]
    if not growing:
        yield message("alert.digest.no_fields")
        return
    counts = Counter(level for level, *_ in growing)
    yield message("alert.digest.levels", **{level: counts[level] for level in RANK})
    for level, field, action in sorted(growing, key=lambda each: -RANK[each[0]])[:DIGEST_ITEMS]:
        if level != "low":
            name = conditions.subject(field.name, stations.get(connection, field.station))
            yield message("alert.digest.field", subject=name, level=word(level), action=action)
    if unconfirmed := sum(not field.confirmed for _, field, _ in growing):
        yield message("alert.digest.unconfirmed", count=unconfirmed)


def _alerts_in_brief(connection: sqlite3.Connection) -> Iterator[Message]:
    others = [
        alert for alert in alerts.open_now(connection) if alert.kind != "risk" and operations.wants_attention(alert)
    ]
    yield from map(wording.title, others[:DIGEST_ITEMS])
    if others[DIGEST_ITEMS:]:
        yield message("alert.more", count=len(others) - DIGEST_ITEMS)
