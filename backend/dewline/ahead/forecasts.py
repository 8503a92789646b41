"""The weather forecast for each place, and what the models make of it for each field."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from dewline import stations, times
from dewline.agronomy.levels import Level
from dewline.fields import Field
from dewline.locales import Message
from dewline.stations import Station

STALE_AFTER = times.DAY

State = Literal["ready", "off", "waiting", "stale"]
Point = tuple[int, float | None, float | None]  # time, temperature, humidity


class Fetch(NamedTuple):
    """How fetching for one place has gone."""

    fetched: int | None = None
    problem: str | None = None


class ModelAhead(NamedTuple):
    id: str
    title: Message
    value: float | None
    total: float | None
    level: Level


class DayAhead(NamedTuple):
    date: str
    level: Level
    reason: Message
    models: Sequence[ModelAhead]


class Run(NamedTuple):
    """A field's models, run on one forecast."""

    place: str
    fetched: int
    days: Sequence[DayAhead]


class Ahead(NamedTuple):
    state: State
    fetched: int | None = None
    problem: str | None = None
    days: Sequence[DayAhead] = ()


def place_of(station: Station) -> str | None:
    """To about a kilometre, which is finer than the forecast's grid and tells the service no more than it needs."""
    if station.latitude is None or station.longitude is None:
        return None
    return f"{station.latitude:.2f},{station.longitude:.2f}"


def places(connection: sqlite3.Connection) -> dict[str, str]:
    """The place of each station that has opted in."""
    return {station.id: place for station in stations.every(connection) if (place := place_of(station))}


def fetches(connection: sqlite3.Connection) -> dict[str, Fetch]:
    return {place: Fetch(*rest) for place, *rest in connection.execute("SELECT place, fetched, problem FROM forecasts")}


def points(connection: sqlite3.Connection, place: str) -> list[Point]:
    row = connection.execute("SELECT points FROM forecasts WHERE place = ?", (place,)).fetchone()
    return list(map(tuple, json.loads(row[0]))) if row else []


def put_points(connection: sqlite3.Connection, place: str, new: Sequence[Point], now: int) -> None:
    connection.execute("REPLACE INTO forecasts VALUES (?, ?, NULL, ?)", (place, now, json.dumps(new)))


def put_problem(connection: sqlite3.Connection, place: str, problem: str) -> None:
    """The last forecast stays in use until it is stale."""
    connection.execute(
        "INSERT INTO forecasts (place, problem) VALUES (?1, ?2) ON CONFLICT (place) DO UPDATE SET problem = ?2",
        (place, problem),
    )


def forget(connection: sqlite3.Connection, gone: Iterable[str]) -> None:
    connection.executemany("DELETE FROM forecasts WHERE place = ?", zip(gone))


def is_fresh(fetched: int | None, now: int) -> bool:
    return fetched is not None and abs(now - fetched) <= STALE_AFTER


def fields_run(connection: sqlite3.Connection) -> set[str]:
    return {field for (field,) in connection.execute("SELECT field FROM ahead")}


def run_of(connection: sqlite3.Connection, field: str) -> Run | None:
    row = connection.execute("SELECT place, fetched, days FROM ahead WHERE field = ?", (field,)).fetchone()
    if row is None:
        return None
    days = [DayAhead._make((*day, list(map(ModelAhead._make, models)))) for *day, models in json.loads(row[2])]
    return Run(row[0], row[1], days)


def stored_form(run: Run | None) -> tuple[str, int, str] | None:
    return run and (run.place, run.fetched, json.dumps(run.days))


def put_run(connection: sqlite3.Connection, field: str, form: tuple[str, int, str] | None) -> None:
    connection.execute("DELETE FROM ahead WHERE field = ?", (field,))
    if form:
        connection.execute("INSERT INTO ahead SELECT id, ?, ?, ? FROM fields WHERE id = ?", (*form, field))


def ahead(connection: sqlite3.Connection, field: Field, now: int) -> Ahead:
    """The days from today on. A forecast that is stale, or for another place, gives none."""
    place = place_of(stations.get(connection, field.station))
    if place is None:
        return Ahead("off")
    problem = next(
        (each for (each,) in connection.execute("SELECT problem FROM forecasts WHERE place = ?", (place,))), None
    )
    run = run_of(connection, field.id)
    if run is None or run.place != place:
        return Ahead("waiting", problem=problem)
    if not is_fresh(run.fetched, now):
        return Ahead("stale", run.fetched, problem)
    return Ahead("ready", run.fetched, problem, [day for day in run.days if day.date >= str(field.today(now))])
