"""Changes to the stored alerts, each in one transaction with what it puts in the outbox."""

import sqlite3
from collections.abc import Collection, Sequence

from dewline import alerts
from dewline.alerts import Alert, outbox, state, wording
from dewline.alerts.state import Condition
from dewline.errors import BadInput
from dewline.times import HOUR

LONGEST_SNOOZE = 30 * 24  # hours


def apply(connection: sqlite3.Connection, signs: Sequence[Condition], spared: Collection[str], now: int) -> None:
    """Bring the alerts in line with the signs, except those of the `spared` stations."""
    notes = []
    for alert, news in steps(connection, signs, spared, now):
        alerts.save(connection, alert)
        if news:
            notes.append(wording.note(alert, news, now))
        elif alert.closed is not None:
            outbox.withdraw(connection, alert.key)
    outbox.put(connection, outbox.targets(connection), notes)
    alerts.prune(connection)


def steps(
    connection: sqlite3.Connection, signs: Sequence[Condition], spared: Collection[str], now: int
) -> list[state.Step]:
    # A station may have been removed since its signs were read.
    judged = {None, *(name for (name,) in connection.execute("SELECT id FROM stations"))} - set(spared)
    standing = (alert for alert in alerts.standing(connection) if alert.station in judged)
    return list(state.steps(standing, (sign for sign in signs if sign.station in judged), now))


def enrol(connection: sqlite3.Connection, targets: Collection[str], now: int) -> None:
    """Make these the targets. A new one is told of the alerts that still want attention."""
    if new := outbox.keep_targets(connection, targets):
        wanting = (alert for alert in alerts.open_now(connection) if wants_attention(alert))
        outbox.put(connection, new, [wording.note(alert, "reminder", now) for alert in wanting])


def wants_attention(alert: Alert) -> bool:
    return alert.acknowledged is None and alert.snoozed_until is None and alert.current != "low"


def acknowledge(connection: sqlite3.Connection, number: int, now: int) -> Alert:
    """Say no more of it until it rises or clears."""
    alert = _open(connection, number)
    return _hush(connection, alert._replace(acknowledged=alert.acknowledged or now, snoozed_until=None))


def snooze(connection: sqlite3.Connection, number: int, hours: float, now: int) -> Alert:
    """Say no more of it for a time, unless it rises, and then say how it stands."""
    if not 0 <= hours <= LONGEST_SNOOZE:
        raise BadInput(f"A snooze lasts from 0 to {LONGEST_SNOOZE} hours, not {hours:g}.")
    alert = _open(connection, number)
    return _hush(connection, alert._replace(acknowledged=None, snoozed_until=now + round(hours * HOUR)))


def _open(connection: sqlite3.Connection, number: int) -> Alert:
    alert = alerts.get(connection, number)
    if alert.closed is not None:
        raise BadInput(f"Alert {number} has closed already.")
    return alert


def _hush(connection: sqlite3.Connection, alert: Alert) -> Alert:
    alerts.save(connection, alert)
    outbox.withdraw(connection, alert.key)
    return alert
