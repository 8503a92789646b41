"""Each model's verdict on each day of a field."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from heapq import merge
from typing import Any, NamedTuple

from dewline import fields
from dewline.agronomy.levels import Level
from dewline.agronomy.models.base import Model
from dewline.agronomy.verdicts import Verdict
from dewline.db.database import Database
from dewline.fields import Field
from dewline.formats.cells import safe_text
from dewline.locales import Message
from dewline.stations import Station

_ROWS_AT_ONCE = 2000


class Row(NamedTuple):
    """As stored, so that equal rows are told from changed ones without decoding."""

    model: str
    date: str
    job: str
    value: float | None
    total: float | None
    level: Level
    provisional: bool
    at_least: bool
    counted: str | None
    verdict: str
    state: str


class Figures(NamedTuple):
    """A day without its reason, which is much quicker to read."""

    date: str
    value: float | None
    total: float | None
    level: Level
    provisional: bool
    at_least: bool


_COLUMNS = ", ".join(Row._fields)
encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False).encode


def job_of(model: Model) -> str:
    return "disease" if model.kind == "disease" else "pests"


def row_of(model: str, job: str, verdict: Verdict, counted: Message | None = None) -> Row:
    """`counted` is the reason of a scouting count that makes the day high."""
    detail = {
        name: value for name, value in verdict._asdict().items() if value != Verdict._field_defaults.get(name, ...)
    }
    state = detail.pop("state", None)
    level: Level = "high" if counted else verdict.level
    columns = (verdict.value, verdict.total, level, verdict.provisional, verdict.at_least)
    return Row(model, verdict.date, job, *columns, encode(counted) if counted else None, encode(detail), encode(state))


def last_verdict(
    connection: sqlite3.Connection, field: str, model: str, *, complete: bool, before: date = date.max
) -> Verdict | None:
    """The newest verdict on the weather, with its state."""
    query = """SELECT verdict, state FROM risk WHERE field = ? AND model = ? AND date < ? AND provisional <= ?
        ORDER BY date DESC LIMIT 1"""
    row = connection.execute(query, (field, model, before.isoformat(), not complete)).fetchone()
    return Verdict(**json.loads(row[0]), state=json.loads(row[1])) if row else None


def days(connection: sqlite3.Connection, field: str, model: str, first: date, last: date) -> list[Verdict]:
    """The verdicts from `first` to `last`, with the level and reason of a scouting count where one made a day high."""
    query = "SELECT verdict, counted FROM risk WHERE field = ? AND model = ? AND date BETWEEN ? AND ? ORDER BY date"
    found = []
    for detail, counted in connection.execute(query, (field, model, first.isoformat(), last.isoformat())):
        verdict = Verdict(**json.loads(detail))
        found.append(
            verdict._replace(level="high", reason=json.loads(counted), within_error=()) if counted else verdict
        )
    return found


def figures(connection: sqlite3.Connection, field: str, model: str, first: date, last: date) -> list[Figures]:
    query = f"""SELECT {", ".join(Figures._fields)} FROM risk
        WHERE field = ? AND model = ? AND date BETWEEN ? AND ? ORDER BY date"""
    rows = connection.execute(query, (field, model, first.isoformat(), last.isoformat()))
    return [Figures._make((*row, bool(provisional), bool(at_least))) for *row, provisional, at_least in rows]


def last_date(connection: sqlite3.Connection, field: str, model: str) -> str | None:
    query = "SELECT max(date) FROM risk WHERE field = ? AND model = ?"
    last: str | None = connection.execute(query, (field, model)).fetchone()[0]
    return last


def recent_levels(connection: sqlite3.Connection, field: str, model: str, until: str) -> list[tuple[str, Level]]:
    """The week that ends on `until`."""
    query = """SELECT date, level FROM risk WHERE field = ?1 AND model = ?2 AND date BETWEEN date(?3, '-6 days') AND ?3
        ORDER BY date"""
    return connection.execute(query, (field, model, until)).fetchall()


def rows_after(connection: sqlite3.Connection, field: str, model: str, day: str) -> list[Row]:
    query = f"SELECT {_COLUMNS} FROM risk WHERE field = ? AND model = ? AND date > ?"
    return list(map(Row._make, connection.execute(query, (field, model, day))))


def rows_of_job(connection: sqlite3.Connection, field: str, job: str) -> list[Row]:
    return list(
        map(Row._make, connection.execute(f"SELECT {_COLUMNS} FROM risk WHERE field = ? AND job = ?", (field, job)))
    )


def replace(connection: sqlite3.Connection, field: str, gone: Iterable[Row], new: Iterable[Row]) -> None:
    # The job is part of the match because a model that changed its kind may be the other job's by now.
    query = "DELETE FROM risk WHERE field = ? AND model = ? AND date = ? AND job = ?"
    connection.executemany(query, ((field, *row[:3]) for row in gone))
    assignments = ", ".join(f"{name} = excluded.{name}" for name in Row._fields[2:])
    query = f"""INSERT INTO risk (field, {_COLUMNS}) VALUES (?{", ?" * len(Row._fields)})
        ON CONFLICT (field, model, date) DO UPDATE SET {assignments}"""
    connection.executemany(query, ((field, *row) for row in new))


def failures(connection: sqlite3.Connection, field: str) -> dict[str, str]:
    """Why the field's risk could not be worked out, by job."""
    return dict(connection.execute("SELECT job, error FROM risk_failures WHERE field = ?", (field,)))


def set_failure(connection: sqlite3.Connection, field: str, job: str, error: str | None) -> None:
    connection.execute("DELETE FROM risk_failures WHERE field = ? AND job = ?", (field, job))
    if error:
        connection.execute("INSERT INTO risk_failures VALUES (?, ?, ?)", (field, job, error))


def crop_versions(connection: sqlite3.Connection) -> dict[str, str | None]:
    """The crops that fields have, each with the fingerprint of its files when they were last looked at."""
    return dict(
        connection.execute("SELECT DISTINCT crop, fingerprint FROM fields LEFT JOIN crop_versions USING (crop)")
    )


def set_crop_version(connection: sqlite3.Connection, crop: str, fingerprint: str) -> None:
    connection.execute("INSERT OR REPLACE INTO crop_versions VALUES (?, ?)", (crop, fingerprint))


def export_rows(db: Database, chosen: Sequence[Station], start: int, stop: int) -> Iterator[Sequence[Any]]:
    """Field, model, date, value, total and level for the days that the range touches, oldest first."""
    with db.read() as connection:
        series = [
            (field, model)
            for station in chosen
            for field in fields.every(connection, station.id)
            for (model,) in connection.execute("SELECT DISTINCT model FROM risk WHERE field = ?", (field.id,))
        ]
    size = max(_ROWS_AT_ONCE // max(len(series), 1), 10)
    for day, field_id, model, *figures, level in merge(*(_series(db, *each, start, stop, size) for each in series)):
        yield safe_text(field_id), model, day, *("" if each is None else f"{each:.10g}" for each in figures), level


def _series(db: Database, field: Field, model: str, start: int, stop: int, size: int) -> Iterator[tuple[Any, ...]]:
    first, last = (field.today(time).isoformat() for time in (start, stop - 1))
    query = """SELECT date, field, model, value, total, level FROM risk
        WHERE field = ? AND model = ? AND date > ? AND date BETWEEN ? AND ? ORDER BY date LIMIT ?"""
    done = ""
    while True:
        with db.read() as connection:
            rows = connection.execute(query, (field.id, model, done, max(first, done), last, size)).fetchall()
        yield from rows
        if len(rows) < size:
            return
        done = rows[-1][0]
