"""A field's stored water balance: its days, its season's totals, and the advice that they give now."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from heapq import merge
from sqlite3 import Connection
from typing import Any, NamedTuple

from dewline import fields, times
from dewline.agronomy import water_advice, water_probe
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.water_advice import WaterAdvice, unknown
from dewline.agronomy.water_days import WaterDay
from dewline.db import Database
from dewline.errors import BadInput
from dewline.fields import Field
from dewline.fields.advice import STALE_AFTER
from dewline.locales import Message, message
from dewline.stations import Station

EXPORTED = ("date", "et0", "etc", "rain", "irrigation", "depletion", "readily_available", "level")
_COLUMNS = ", ".join(WaterDay._fields)
_START_MATTERS_FOR = timedelta(days=21)
_DAYS_AT_ONCE = 100


class Totals(NamedTuple):
    """In mm. Missing days add nothing to the first three."""

    et0: float
    etc: float
    used: float
    rain: float | None  # None if none was measured or typed in
    irrigation: float
    drained: float
    days: int
    missing_days: int


def days(connection: Connection, field: str, first: date = date.min, last: date = date.max) -> list[WaterDay]:
    """Oldest first."""
    return _select(connection, "field = ? AND date BETWEEN ? AND ? ORDER BY date", field, str(first), str(last))


def newest(connection: Connection, field: str, last: date = date.max, *, complete: bool = False) -> WaterDay | None:
    condition = "field = ? AND date <= ? AND provisional <= ? ORDER BY date DESC LIMIT 1"
    return next(iter(_select(connection, condition, field, str(last), not complete)), None)


def replace(connection: Connection, field: str, gone: Iterable[date], new: Iterable[WaterDay]) -> None:
    connection.executemany("DELETE FROM water WHERE field = ? AND date = ?", ((field, str(day)) for day in gone))
    query = f"REPLACE INTO water (field, {_COLUMNS}) VALUES (?{', ?' * len(WaterDay._fields)})"
    connection.executemany(query, ((field, str(day.date), *day[1:-1], json.dumps(day.recent_et0)) for day in new))


def totals(found: Sequence[WaterDay]) -> Totals:
    def total(name: str) -> float:
        return float(sum(getattr(day, name) or 0 for day in found))

    rain = total("rain") if any(day.rain is not None for day in found) else None
    missing = sum(day.is_missing for day in found)
    return Totals(
        total("et0"), total("etc"), total("used"), rain, total("irrigation"), total("drained"), len(found), missing
    )


def advice(
    connection: Connection, field: Field, crops: Crops, now: int, forecast: Mapping[date, float]
) -> WaterAdvice | None:
    """None for a field that has no soil or is out of season. `forecast` is the rain that is yet to come, by day."""
    today = field.today(now)
    if not field.soil or (field.planted and field.harvest and not field.planted <= today <= field.harvest):
        return None
    try:
        crop = crops.get(field.crop)
    except BadInput as error:
        return unknown(error.message)
    if crop.water is None:
        return unknown(message("water.reason.no_crop_keys", crop=crop.name))
    if field.latitude is None:
        return unknown(message("water.reason.no_latitude", station=field.station))
    last = newest(connection, field.id, today)
    if last is None or last.seen_until is None:
        return unknown(message("water.reason.pending"))
    if field.live and now - last.seen_until > STALE_AFTER:
        return unknown(message("risk.field.stale", time=times.iso(last.seen_until, field.zone)))._replace(stale=True)
    # Another station's probe has another scale.
    first = max([last.date - water_probe.MEMORY, *(move.date for move in field.moves if move.date <= last.date)])
    recent = days(connection, field.id, first, last.date)
    is_current = field.live or last.date + timedelta(days=not last.provisional) >= today
    found = water_advice.advise(recent, today if is_current else None, field.harvest, forecast)
    return found._replace(notes=[*found.notes, *_assumptions(field, crop, last.date)])


def export_rows(db: Database, chosen: Sequence[Station], start: int, stop: int) -> Iterator[Sequence[Any]]:
    """The field and `EXPORTED` for the days that the range touches, oldest first."""
    with db.read() as connection:
        found = [field for station in chosen for field in fields.every(connection, station.id) if field.soil]
    yield from merge(*(_exported(db, field, start, stop) for field in found), key=lambda row: (row[1], row[0]))


def _exported(db: Database, field: Field, start: int, stop: int) -> Iterator[tuple[Any, ...]]:
    query = f"""SELECT field, {", ".join(EXPORTED)} FROM water
        WHERE field = ? AND date > ? AND date <= ? ORDER BY date LIMIT {_DAYS_AT_ONCE}"""
    done, last = str(field.today(start) - timedelta(days=1)), str(field.today(stop - 1))
    while True:
        with db.read() as connection:
            rows = connection.execute(query, (field.id, done, last)).fetchall()
        yield from (tuple(round(each, 3) if isinstance(each, float) else each for each in row) for row in rows)
        if len(rows) < _DAYS_AT_ONCE:
            return
        done = rows[-1][1]


def _assumptions(field: Field, crop: Crop, day: date) -> Iterator[Message]:
    if not field.confirmed:
        yield message("water.note.unconfirmed")
    elif crop.water and crop.water.days is None:
        yield message("water.note.grown_crop")
    if field.planted and day - field.planted < _START_MATTERS_FOR:
        yield message("water.note.started_full", date=str(field.planted))


def _select(connection: Connection, condition: str, *values: object) -> list[WaterDay]:
    rows = connection.execute(f"SELECT {_COLUMNS} FROM water WHERE {condition}", values)
    stored = (
        WaterDay._make((date.fromisoformat(day), *rest, tuple(json.loads(recent)))) for day, *rest, recent in rows
    )
    return [day._replace(provisional=bool(day.provisional), probe_jumped=bool(day.probe_jumped)) for day in stored]
