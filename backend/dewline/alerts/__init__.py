"""Alerts: those that stand, and the last of those that have closed."""

import json
import sqlite3
from typing import Any, Literal, NamedTuple

from dewline.agronomy.levels import RANK, Level
from dewline.errors import NotFound
from dewline.locales import Message

KEPT_CLOSED = 1000

Kind = Literal["risk", "scouting", "forecast", "dry_soil", "silent", "sensor", "hub"]


class Alert(NamedTuple):
    """A row of `alerts`, where the columns are explained. One that is not stored yet has no id."""

    id: int | None
    key: str
    kind: Kind
    station: str | None
    field: str | None
    subject: Message | str
    details: list[Message]
    level: Level
    current: Level
    left: dict[Level, int]
    since: int
    updated: int
    closed: int | None = None
    acknowledged: int | None = None
    snoozed_until: int | None = None

    @property
    def raised(self) -> bool:
        return self.level != "low"


_JSON = ("subject", "details", "left")
_COLUMNS = ", ".join(f'"{name}"' for name in Alert._fields)


def _select(connection: sqlite3.Connection, where: str, *values: object) -> list[Alert]:
    def parse(row: tuple[Any, ...]) -> Alert:
        alert = Alert._make(row)
        return alert._replace(**{name: json.loads(getattr(alert, name)) for name in _JSON})

    return list(map(parse, connection.execute(f"SELECT {_COLUMNS} FROM alerts WHERE {where}", values)))


def standing(connection: sqlite3.Connection) -> list[Alert]:
    """All that have not closed, with those too new to raise."""
    return _select(connection, "closed IS NULL")


def open_now(connection: sqlite3.Connection) -> list[Alert]:
    """The worst first, and then the newest."""
    raised = (alert for alert in standing(connection) if alert.raised)
    return sorted(raised, key=lambda alert: (-RANK[alert.level], -alert.since, alert.key))


def closed(connection: sqlite3.Connection) -> list[Alert]:
    """The last to close first."""
    return _select(connection, "closed IS NOT NULL ORDER BY closed DESC, id DESC")


def get(connection: sqlite3.Connection, number: int) -> Alert:
    for alert in _select(connection, "id = ? AND level != 'low'", number):
        return alert
    raise NotFound(f"There is no alert {number}.")


def save(connection: sqlite3.Connection, alert: Alert) -> None:
    if alert.closed is not None and not alert.raised:  # it passed before anyone was told
        connection.execute("DELETE FROM alerts WHERE id = ?", (alert.id,))
        return
    row = [json.dumps(value) if name in _JSON else value for name, value in alert._asdict().items()]
    connection.execute(f"REPLACE INTO alerts ({_COLUMNS}) VALUES ({', '.join('?' * len(row))})", row)


def prune(connection: sqlite3.Connection) -> None:
    old = "SELECT id FROM alerts WHERE closed IS NOT NULL ORDER BY closed DESC, id DESC LIMIT -1 OFFSET ?"
    connection.execute(f"DELETE FROM alerts WHERE id IN ({old})", (KEPT_CLOSED,))
