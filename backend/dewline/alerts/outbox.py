"""The notifications that wait for each target, and how sending to it has gone."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dewline.locales import Message

MOST_WAITING = 1000  # for each target


class Notification(NamedTuple):
    """Not yet worded. It replaces a waiting one with the same `topic`. `page` is its address in the dashboard."""

    topic: str
    time: int
    urgency: int
    title: Message
    lines: list[Message]
    page: str


class Target(NamedTuple):
    name: str
    delivered: int | None = None
    tried: int | None = None
    failures: int = 0
    problem: Message | None = None
    dropped: int = 0
    waiting: int = 0


def targets(connection: sqlite3.Connection) -> dict[str, Target]:
    queued = "SELECT count(*) FROM outbox WHERE target = name"
    rows = connection.execute(f"SELECT name, delivered, tried, failures, problem, dropped, ({queued}) FROM targets")
    return {row[0]: Target._make(row)._replace(problem=row[4] and json.loads(row[4])) for row in rows}


def keep_targets(connection: sqlite3.Connection, names: Iterable[str]) -> list[str]:
    """Make these the targets, and return the new ones. Any other is deleted, with its notifications."""
    known, wanted = targets(connection).keys(), set(names)
    connection.executemany("DELETE FROM targets WHERE name = ?", zip(known - wanted))
    connection.executemany("INSERT INTO targets (name) VALUES (?)", zip(wanted - known))
    return sorted(wanted - known)


def put(connection: sqlite3.Connection, names: Iterable[str], new: Sequence[Notification]) -> None:
    """A full outbox drops what is least urgent, and of that the oldest."""
    rows = [(*each[:3], json.dumps(each.title), json.dumps(each.lines), each.page) for each in new]
    excess = "SELECT id FROM outbox WHERE target = ? ORDER BY urgency DESC, id DESC LIMIT -1 OFFSET ?"
    insert = f"REPLACE INTO outbox (target, {', '.join(Notification._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?)"
    for name in names if rows else ():
        connection.executemany(insert, ((name, *row) for row in rows))
        if dropped := connection.execute(f"DELETE FROM outbox WHERE id IN ({excess})", (name, MOST_WAITING)).rowcount:
            connection.execute("UPDATE targets SET dropped = dropped + ? WHERE name = ?", (dropped, name))


def withdraw(connection: sqlite3.Connection, topic: str) -> None:
    connection.execute("DELETE FROM outbox WHERE target IN (SELECT name FROM targets) AND topic = ?", (topic,))


def waiting(connection: sqlite3.Connection, name: str) -> dict[int, Notification]:
    """By id, the most urgent first."""
    query = f"SELECT id, {', '.join(Notification._fields)} FROM outbox WHERE target = ? ORDER BY urgency DESC, id"
    return {
        number: Notification(topic, time, urgency, json.loads(title), json.loads(lines), page)
        for number, topic, time, urgency, title, lines, page in connection.execute(query, (name,))
    }


def delivered(connection: sqlite3.Connection, name: str, numbers: Iterable[int], now: int) -> None:
    """A notification that was replaced during the sending has a new id, and so stays."""
    connection.executemany("DELETE FROM outbox WHERE id = ?", zip(numbers))
    query = "UPDATE targets SET delivered = ?1, tried = ?1, failures = 0, problem = NULL WHERE name = ?2"
    connection.execute(query, (now, name))


def failed(connection: sqlite3.Connection, name: str, problem: Message, now: int) -> None:
    query = "UPDATE targets SET tried = ?, failures = failures + 1, problem = ? WHERE name = ?"
    connection.execute(query, (now, json.dumps(problem), name))
