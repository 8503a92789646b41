"""The stored alerts. Each change is made in one transaction with what it puts in the outbox."""

import json
import sqlite3
from collections.abc import Collection, Sequence

from dewline.agronomy.models import RANK
from dewline.alerts import outbox, state
from dewline.alerts.outbox import Notification
from dewline.alerts.state import Alert, Assessment, News, Step
from dewline.errors import BadInput, NotFound
from dewline.locales import message
from dewline.times import HOUR, SECOND

KEPT_CLOSED = 1000
LONGEST_SNOOZE = 30 * 24  # hours

_JSON = ("subject", "details", "left")
_COLUMNS = ", ".join(f'"{name}"' for name in Alert._fields)
_CLOSED = "closed IS NOT NULL ORDER BY closed DESC, id DESC"


def every(connection: sqlite3.Connection, *, closed: bool = False) -> list[Alert]:
    """The open alerts, worst and then newest first. Or the closed ones, last first."""
    if closed:
        return _select(connection, _CLOSED)
    raised = (alert for alert in standing(connection) if alert.raised)
    return sorted(raised, key=lambda alert: (-RANK[alert.level], -alert.since, alert.key))


def standing(connection: sqlite3.Connection) -> list[Alert]:
    """All that have not closed, including those too new to raise."""
    return _select(connection, "closed IS NULL")


def acknowledge(connection: sqlite3.Connection, number: int, now: int) -> Alert:
    """Send nothing more about it until it rises or clears."""
    alert = _get_open(connection, number)
    return _mute(connection, alert._replace(acknowledged=alert.acknowledged or now, snoozed_until=None))


def snooze(connection: sqlite3.Connection, number: int, hours: float, now: int) -> Alert:
    """Send nothing more about it for a time, unless it rises, and then a reminder. 0 ends a snooze."""
    if not 0 <= hours <= LONGEST_SNOOZE:
        raise BadInput("error.snooze_hours", most=LONGEST_SNOOZE, hours=f"{hours:g}")
    alert = _get_open(connection, number)
    if hours:
        return _mute(connection, alert._replace(acknowledged=None, snoozed_until=now + round(hours * HOUR)))
    awake = alert._replace(acknowledged=None, snoozed_until=None)
    _save(connection, awake)
    if awake.wants_attention and not alert.wants_attention:
        outbox.put(connection, outbox.targets(connection), [_notification(awake, "reminder", now)])
    return awake


def plan(connection: sqlite3.Connection, assessed: Sequence[Assessment], frozen: set[str], now: int) -> list[Step]:
    """What would change. The alerts of `frozen` stations stay as they are."""
    # A station may have been removed since it was assessed.
    judged = {None, *(name for (name,) in connection.execute("SELECT id FROM stations"))} - frozen
    alerts = (alert for alert in standing(connection) if alert.station in judged)
    return list(state.steps(alerts, (each for each in assessed if each.station in judged), now))


def plan_fields(
    connection: sqlite3.Connection, assessed: Sequence[Assessment], chosen: Collection[str], now: int
) -> list[Step]:
    """What would change of the alerts of some fields."""
    existing = {name for (name,) in connection.execute("SELECT id FROM fields")}
    alerts = (alert for alert in standing(connection) if alert.field in chosen)
    return list(state.steps(alerts, (each for each in assessed if each.field in existing), now))


def apply(connection: sqlite3.Connection, steps: Sequence[Step], now: int) -> None:
    # A count or a cover that raises a field's risk is told once, by its own alert.
    told = [(alert.field, alert.details[:1]) for alert, news in steps if news == "raised" and alert.kind != "risk"]
    notifications = []
    for alert, news in steps:
        _save(connection, alert)
        is_told = news == "raised" and alert.kind == "risk" and (alert.field, alert.details[:1]) in told
        if is_told or (alert.closed is not None and news != "cleared"):
            outbox.withdraw(connection, alert.key)
        elif news and news != "amended":
            notifications.append(_notification(alert, news, now))
    _reword_waiting(connection, [alert for alert, news in steps if news == "amended"], now)
    outbox.put(connection, outbox.targets(connection), notifications)
    oldest = f"SELECT id FROM alerts WHERE {_CLOSED} LIMIT -1 OFFSET ?"
    connection.execute(f"DELETE FROM alerts WHERE id IN ({oldest})", (KEPT_CLOSED,))


def remind(connection: sqlite3.Connection, targets: Collection[str], now: int) -> None:
    """Tell these targets of the alerts that still want attention."""
    if targets:
        reminders = [_notification(each, "reminder", now) for each in every(connection) if each.wants_attention]
        outbox.put(connection, targets, reminders)


def _reword_waiting(connection: sqlite3.Connection, alerts: Sequence[Alert], now: int) -> None:
    for target in outbox.targets(connection) if alerts else ():
        waiting = {each.topic for each in outbox.waiting(connection, target).values()}
        outbox.put(connection, [target], [_notification(x, "raised", now) for x in alerts if x.key in waiting])


def _notification(alert: Alert, news: News, now: int) -> Notification:
    if news != "cleared":
        heading = message("alert.reminder", title=alert.title) if news == "reminder" else alert.title
        return Notification(alert.key, now, RANK[alert.level], heading, alert.lines, alert.page)
    # It names what has cleared, as a target that was out of reach may have heard of nothing else.
    past = message("alert.lasted", title=alert.title, seconds=(now - alert.since) / SECOND)
    details = alert.details if alert.kind == "risk" else [message("alert.was", details=alert.details)]
    heading = message(f"alert.cleared.{alert.kind}", subject=alert.subject)
    return Notification(alert.key, now, RANK["low"], heading, [past, *details], alert.page)


def _get_open(connection: sqlite3.Connection, number: int) -> Alert:
    if not (found := _select(connection, "id = ? AND level != 'low'", number)):
        raise NotFound("error.no_alert", number=number)
    if found[0].closed is not None:
        raise BadInput("error.alert_closed", number=number)
    return found[0]


def _mute(connection: sqlite3.Connection, alert: Alert) -> Alert:
    _save(connection, alert)
    outbox.withdraw(connection, alert.key)
    return alert


def _select(connection: sqlite3.Connection, where: str, *values: object) -> list[Alert]:
    rows = map(Alert._make, connection.execute(f"SELECT {_COLUMNS} FROM alerts WHERE {where}", values))
    decoded = (row._replace(**{name: json.loads(getattr(row, name)) for name in _JSON}) for row in rows)
    return [alert._replace(cleared=bool(alert.cleared)) for alert in decoded]


def _save(connection: sqlite3.Connection, alert: Alert) -> None:
    if alert.closed is not None and not alert.raised:  # it passed before anyone was told
        connection.execute("DELETE FROM alerts WHERE id = ?", (alert.id,))
        return
    row = [json.dumps(value) if name in _JSON else value for name, value in alert._asdict().items()]
    connection.execute(f"REPLACE INTO alerts ({_COLUMNS}) VALUES ({', '.join('?' * len(row))})", row)
