"""The notifications that wait for each target, and how sending to it has gone. A target is named by its id."""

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


class Progress(NamedTuple):
    delivered: int | None = None
    tried: int | None = None
    tested: int | None = None
    test_passed: bool | None = None
    failures: int = 0
    problem: Message | None = None  # that of the last try or test
    dropped: int = 0
    waiting: int = 0

    @property
    def works(self) -> bool:
        return bool(self.delivered or self.test_passed) and not self.problem


def progress(connection: sqlite3.Connection) -> dict[str, Progress]:
    queued = "SELECT count(*) FROM outbox WHERE target = targets.id"
    rows = connection.execute(f"SELECT id, {', '.join(Progress._fields[:-1])}, ({queued}) FROM targets")
    return {
        target: each._replace(
            problem=json.loads(str(each.problem)) if each.problem else None,
            test_passed=None if each.tested is None else bool(each.test_passed),
        )
        for target, each in ((row[0], Progress._make(row[1:])) for row in rows)
    }


def targets(connection: sqlite3.Connection) -> list[str]:
    return [target for (target,) in connection.execute("SELECT id FROM targets")]


def keep_targets(connection: sqlite3.Connection, ids: Iterable[str]) -> list[str]:
    """Make these the targets, and return the new ones. Any other is deleted, with its notifications."""
    known, wanted = set(targets(connection)), set(ids)
    connection.executemany("DELETE FROM targets WHERE id = ?", zip(known - wanted))
    connection.executemany("INSERT INTO targets (id) VALUES (?)", zip(wanted - known))
    return sorted(wanted - known)


def change_id(connection: sqlite3.Connection, old: str, new: str) -> None:
    if old in (known := targets(connection)) and new not in known:
        connection.execute("PRAGMA defer_foreign_keys = ON")  # until the commit
        connection.execute("UPDATE targets SET id = ? WHERE id = ?", (new, old))
        connection.execute("UPDATE outbox SET target = ? WHERE target = ?", (new, old))


def put(connection: sqlite3.Connection, ids: Iterable[str], new: Sequence[Notification]) -> None:
    """A full outbox drops what is least urgent, and of that the oldest."""
    rows = [(*each[:3], json.dumps(each.title), json.dumps(each.lines), each.page) for each in new]
    excess = "SELECT id FROM outbox WHERE target = ? ORDER BY urgency DESC, id DESC LIMIT -1 OFFSET ?"
    insert = f"REPLACE INTO outbox (target, {', '.join(Notification._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?)"
    for target in ids if rows else ():
        connection.executemany(insert, ((target, *row) for row in rows))
        if dropped := connection.execute(f"DELETE FROM outbox WHERE id IN ({excess})", (target, MOST_WAITING)).rowcount:
            connection.execute("UPDATE targets SET dropped = dropped + ? WHERE id = ?", (dropped, target))


def withdraw(connection: sqlite3.Connection, topic: str) -> None:
    connection.execute("DELETE FROM outbox WHERE target IN (SELECT id FROM targets) AND topic = ?", (topic,))


def waiting(connection: sqlite3.Connection, target: str) -> dict[int, Notification]:
    """By id, the most urgent first."""
    query = f"SELECT id, {', '.join(Notification._fields)} FROM outbox WHERE target = ? ORDER BY urgency DESC, id"
    return {
        number: Notification(topic, time, urgency, json.loads(title), json.loads(lines), page)
        for number, topic, time, urgency, title, lines, page in connection.execute(query, (target,))
    }


def delivered(connection: sqlite3.Connection, target: str, numbers: Iterable[int], now: int) -> None:
    """A notification that was replaced during the sending has a new id, and so stays."""
    connection.executemany("DELETE FROM outbox WHERE id = ?", zip(numbers))
    query = "UPDATE targets SET delivered = ?1, tried = ?1, failures = 0, problem = NULL WHERE id = ?2"
    connection.execute(query, (now, target))


def failed(connection: sqlite3.Connection, target: str, problem: Message, now: int) -> None:
    query = "UPDATE targets SET tried = ?, failures = failures + 1, problem = ? WHERE id = ?"
    connection.execute(query, (now, json.dumps(problem), target))


def tested(connection: sqlite3.Connection, target: str, problem: Message | None, now: int) -> None:
    """A test that gets through also ends the backing off."""
    query = (
        "UPDATE targets SET tested = ?1, test_passed = ?2, problem = ?3, failures = failures * (NOT ?2) WHERE id = ?4"
    )
    connection.execute(query, (now, problem is None, problem and json.dumps(problem), target))
