"""The `alerts`, `amend`, `digest` and `heartbeat` jobs."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from dewline import changes, fetching, fields, stations, times
from dewline.agronomy.crops import Crops
from dewline.agronomy.findings import Finding
from dewline.agronomy.models import RANK, joined, level_name
from dewline.alerts import conditions, delivery, operations, outbox, targets
from dewline.alerts.outbox import Notification
from dewline.assets import Run, Skip
from dewline.db import Database
from dewline.errors import Failure
from dewline.fields import advice
from dewline.locales import Message, message
from dewline.settings import Settings

DIGEST_ITEMS = 8  # of fields, and again of other alerts


def update(db: Database, settings: Settings, crops: Crops, hub_findings: Callable[[], list[Finding]], run: Run) -> None:
    """Open, raise and clear alerts, and put the news in the outbox."""
    found, frozen = conditions.assess(db, settings, crops, hub_findings(), run.time)
    plan = partial(operations.plan, assessed=found, frozen=frozen, now=run.time)
    with db.read() as connection:
        changed = plan(connection) or not targets.is_in_step(connection, settings)
        # `deliver` runs on this job's event, so one is also needed to send after a failure or the quiet hours.
        if not changed and not delivery.due(connection, settings, run.time):
            raise Skip(message("skip.no_alert_changed"))
    run.on_commit(lambda writing: targets.sync(writing, settings, run.time))
    # Worked out again under the lock, so that an acknowledgement made meanwhile is not overwritten.
    run.on_commit(lambda writing: operations.apply(writing, plan(writing), run.time))


def amend(db: Database, crops: Crops, run: Run) -> None:
    """Bring a field's open alerts into line with its advice, as soon as that changes."""
    changed = {change.field for change in changes.from_events(run.triggering_asset_events)}
    with db.read() as connection:
        found, chosen = conditions.assess_again(connection, crops, changed, run.time)
        plan = partial(operations.plan_fields, assessed=found, chosen=chosen, now=run.time)
        if not plan(connection):
            raise Skip(message("skip.no_alert_changed"))
    run.on_commit(lambda writing: operations.apply(writing, plan(writing), run.time))


def digest(db: Database, settings: Settings, run: Run) -> None:
    """Sum up the fields and the open alerts in one notification."""
    with db.read() as connection:
        lines = list(_fields_in_brief(connection, run.time))
        others = [each.title for each in operations.every(connection) if each.kind != "risk" and each.wants_attention]
    lines += others[:DIGEST_ITEMS]
    if others[DIGEST_ITEMS:]:
        lines.append(message("alert.more", count=len(others) - DIGEST_ITEMS))
    title = message("alert.digest.title", date=times.iso(run.time, settings.tz))
    summary = Notification("digest", run.time, RANK["unknown"], title, lines, "/")
    run.on_commit(lambda writing: targets.sync(writing, settings, run.time))
    run.on_commit(lambda writing: outbox.put(writing, outbox.targets(writing), [summary]))


def heartbeat(settings: Settings, hub_findings: Callable[[], list[Finding]], run: Run) -> None:
    """Tell an outside service that the hub is alive and watching."""
    kinds = {each.kind for each in hub_findings()}
    for name in ("alerts", "deliver"):
        if kinds & {f"job_failed:{name}", f"job_paused:{name}"}:
            raise Skip(message("skip.heartbeat_held", job=name))
    assert settings.alerts.heartbeat_url
    try:
        status, _ = fetching.get(settings.alerts.heartbeat_url.get_secret_value(), settings.ca_file)
    except Failure as error:
        raise Failure("error.heartbeat_unreachable", problem=error.message) from None
    if status >= 300:
        raise Failure("error.heartbeat_refused", status=status)


def _fields_in_brief(connection: sqlite3.Connection, now: int) -> Iterator[Message]:
    risks = (advice.get(connection, field.id, now) for field in fields.every(connection) if field.live)
    growing = [(risk.level, risk) for risk in risks if risk.level]
    if not growing:
        yield message("alert.digest.no_fields")
        return
    counts = Counter(level for level, *_ in growing)
    yield message("alert.digest.levels", **{level: counts[level] for level in RANK})
    for level, risk in sorted(growing, key=lambda each: -RANK[each[0]])[:DIGEST_ITEMS]:
        if level != "low":
            name = conditions.subject(risk.field.name, stations.get(connection, risk.field.station))
            said = joined(risk.headline or risk.reason, risk.action)
            yield message("alert.digest.field", subject=name, level=level_name(level), action=said)
    if unconfirmed := sum(not risk.field.confirmed for _, risk in growing):
        yield message("alert.digest.unconfirmed", count=unconfirmed)
