"""Each model's verdict on each day of a field."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from heapq import merge
from sqlite3 import Connection
from typing import Any, NamedTuple

from dewline import fields, times
from dewline.agronomy import versions
from dewline.agronomy.models import Level, Model
from dewline.agronomy.verdicts import Verdict
from dewline.db.database import Database
from dewline.fields import Field
from dewline.locales import Message, message
from dewline.stations import Station

_ROWS_AT_ONCE = 2000


class Row(NamedTuple):
    """A row as stored, so that rows can be compared without decoding their JSON."""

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
    version: int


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


def end_of_season(field: Field) -> int:
    return times.start_of(field.harvest + timedelta(days=1), field.zone) if field.harvest else times.LATEST


def known_keys(stored: dict[str, Any], known: Sequence[str]) -> dict[str, Any]:
    """Another release may have stored keys that this one does not have."""
    return {name: stored[name] for name in known if name in stored}


def row_of(model: str, job: str, verdict: Verdict, counted: Message | None = None) -> Row:
    """`counted` is the reason of a scouting count that makes the day high."""
    detail = {key: value for key, value in verdict._asdict().items() if value != Verdict._field_defaults.get(key, ...)}
    state = encode(detail.pop("state", None))
    level, reason = ("high", encode(counted)) if counted else (verdict.level, None)
    columns = (verdict.value, verdict.total, level, verdict.provisional, verdict.at_least)
    return Row._make((model, verdict.date, job, *columns, reason, encode(detail), state, versions.RISK))


def _verdict(row: Row) -> Verdict:
    """Columns and defaults stand in for keys that the row lacks. State of another version is left out."""
    stand_in = Verdict(row.date, row.value, row.total, row.level, message("risk.field.pending"))
    state = json.loads(row.state) if row.version == versions.RISK else None
    return stand_in._replace(**known_keys(json.loads(row.verdict), Verdict._fields), state=state)


def _select(connection: Connection, condition: str, *values: object) -> list[Row]:
    return list(map(Row._make, connection.execute(f"SELECT {_COLUMNS} FROM risk WHERE {condition}", values)))


def last_verdict(
    connection: Connection, field: str, model: str, *, complete: bool, before: date = date.max
) -> Verdict | None:
    """The newest verdict on the weather."""
    condition = "field = ? AND model = ? AND date < ? AND provisional <= ? ORDER BY date DESC LIMIT 1"
    return next(map(_verdict, _select(connection, condition, field, model, str(before), not complete)), None)


def verdicts_from(connection: Connection, field: str, model: str, first: date) -> list[Verdict]:
    """The verdicts on the weather from a day on, oldest first, without their state."""
    rows = _select(connection, "field = ? AND model = ? AND date >= ? ORDER BY date", field, model, str(first))
    return [_verdict(row._replace(state="null")) for row in rows]


def verdict_on(connection: Connection, field: str, model: str, day: date) -> Verdict | None:
    """With the level and reason of a scouting count, if one made the day high."""
    rows = _select(connection, "field = ? AND model = ? AND date = ?", field, model, str(day))
    if rows and rows[0].counted:
        return _verdict(rows[0])._replace(level="high", reason=json.loads(rows[0].counted), within_error=())
    return _verdict(rows[0]) if rows else None


def figures(connection: Connection, field: str, model: str, first: date, last: date) -> list[Figures]:
    query = f"""SELECT {", ".join(Figures._fields)} FROM risk
        WHERE field = ? AND model = ? AND date BETWEEN ? AND ? ORDER BY date"""
    rows = connection.execute(query, (field, model, first.isoformat(), last.isoformat()))
    return [Figures._make((*row, bool(provisional), bool(at_least))) for *row, provisional, at_least in rows]


def stored_rows(connection: Connection, field: str, job: str, after: Mapping[str, str] | None) -> list[Row]:
    """All of the job's rows, or, given a date for each model, only the later ones."""
    if after is None:
        return _select(connection, "field = ? AND job = ?", field, job)
    condition = "field = ? AND model = ? AND date > ?"
    return [row for model, day in after.items() for row in _select(connection, condition, field, model, day)]


def replace(
    connection: Connection, field: str, job: str, gone: list[Row], new: list[Row], error: Message | None
) -> None:
    """Store what a job has changed of a field's days, and its failure if it had one."""
    # The job is part of the match because a model that changed its kind may be the other job's by now.
    query = "DELETE FROM risk WHERE field = ? AND model = ? AND date = ? AND job = ?"
    connection.executemany(query, ((field, *row[:3]) for row in gone))
    assignments = ", ".join(f"{name} = excluded.{name}" for name in Row._fields[2:])
    query = f"""INSERT INTO risk (field, {_COLUMNS}) VALUES (?{", ?" * len(Row._fields)})
        ON CONFLICT (field, model, date) DO UPDATE SET {assignments}"""
    connection.executemany(query, ((field, *row) for row in new))
    connection.execute("DELETE FROM risk_failures WHERE field = ? AND job = ?", (field, job))
    if error:
        connection.execute("INSERT INTO risk_failures VALUES (?, ?, ?)", (field, job, encode(error)))


def failures(connection: Connection, field: str) -> dict[str, Message]:
    """Why the field's risk could not be worked out, by job."""
    rows = connection.execute("SELECT job, error FROM risk_failures WHERE field = ?", (field,))
    return {job: json.loads(error) for job, error in rows}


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
    yield from merge(*(_series(db, *each, start, stop, size) for each in series), key=lambda row: (row[2], row[:2]))


def _series(db: Database, field: Field, model: str, start: int, stop: int, size: int) -> Iterator[tuple[Any, ...]]:
    first, last = (field.today(time).isoformat() for time in (start, stop - 1))
    query = """SELECT field, model, date, value, total, level FROM risk
        WHERE field = ? AND model = ? AND date > ? AND date BETWEEN ? AND ? ORDER BY date LIMIT ?"""
    done = ""
    while True:
        with db.read() as connection:
            rows = connection.execute(query, (field.id, model, done, max(first, done), last, size)).fetchall()
        yield from rows
        if len(rows) < size:
            return
        done = rows[-1][2]
