"""What people record about a field: sprays, scouting counts, biofixes, stages, rain, irrigation and notes."""

import datetime
import json
import sqlite3
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from dewline import fields, times
from dewline.agronomy.advice import Counted
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.verdicts import Season
from dewline.errors import NotFound
from dewline.fields import Field
from dewline.fields.record_rules import USUAL_DAYS as USUAL_DAYS
from dewline.fields.record_rules import Kind as Kind
from dewline.fields.record_rules import Record as Record
from dewline.fields.record_rules import checked
from dewline.fields.record_rules import choices as choices
from dewline.fields.record_rules import of_this_season as of_this_season

_SELECT = f"SELECT {', '.join(Record._fields)} FROM records"
_EDITABLE = Record._fields[3:]


def _record(row: tuple[Any, ...]) -> Record:
    key, field, kind, day, targets, value, stage, note, time, *rest = row
    day, time = date.fromisoformat(day), time and datetime.time.fromisoformat(time)
    return Record(key, field, kind, day, tuple(json.loads(targets)), value, stage, note, time, *rest)


def get(connection: sqlite3.Connection, record: int) -> Record:
    if 0 < record < 2**63 and (row := connection.execute(f"{_SELECT} WHERE id = ?", (record,)).fetchone()):
        return _record(row)
    raise NotFound("error.record.missing", number=str(record))


def every(connection: sqlite3.Connection, field: str | None = None, *, from_field: bool = True) -> list[Record]:
    """Oldest first. `from_field` takes in the stages that were recorded by setting a field's `stage`."""
    where, values = ("field = ?", [field]) if field else ("true", [])
    query = f"{_SELECT} WHERE {where} AND from_field <= ? ORDER BY date, id"
    return [_record(row) for row in connection.execute(query, [*values, from_field])]


def add(connection: sqlite3.Connection, crops: Crops, now: int, field: str, kind: Kind, **values: Any) -> Record:
    """`values` are a date, a note and the kind's `PARTS`, and a depth's `unit` if it is not mm.

    Without a date it is today's, and then a spray without a time takes the present one.
    """
    owner = fields.get(connection, field)
    values = {name: value for name, value in values.items() if value is not None}
    blank = Record(0, field, kind, values.get("date", owner.today(now)))
    if kind == "count":
        blank = blank._replace(stage=_stage_on(owner, every(connection, field), blank.date) or owner.stage)
    if kind == "spray" and "date" not in values:
        blank = blank._replace(time=times.to_datetime(now, owner.zone).time())
    record = checked(crops, now, owner, blank, values)
    query = f"INSERT INTO records (field, kind, {', '.join(_EDITABLE)}) VALUES (?, ?{', ?' * len(_EDITABLE)})"
    key = connection.execute(query, (field, kind, *_stored(record))).lastrowid
    _announce(connection, owner, record)
    return get(connection, key or 0)


def update(connection: sqlite3.Connection, crops: Crops, now: int, record: int, **values: Any) -> Record:
    """Correct any of the values that `add` takes. None clears one."""
    before = get(connection, record)
    owner = fields.get(connection, before.field)
    if values.get("date", before.date) != before.date:
        values.setdefault("time", None)  # it may be only the time at which the spray was entered
    after = checked(crops, now, owner, before, values)
    if after != before:
        assignments = ", ".join(f"{name} = ?" for name in _EDITABLE)
        connection.execute(f"UPDATE records SET {assignments} WHERE id = ?", (*_stored(after), record))
        _announce(connection, owner, before, after)
    return after


def delete(connection: sqlite3.Connection, record: int) -> Record:
    deleted = get(connection, record)
    connection.execute("DELETE FROM records WHERE id = ?", (record,))
    _announce(connection, fields.get(connection, deleted.field), deleted)
    return deleted


def season(field: Field, crop: Crop, name: str, recorded: Sequence[Record]) -> Season:
    """What bears on one of the crop's models or counts."""
    recorded = of_this_season(field, recorded)
    return Season(
        [each.date for each in recorded if each.kind == "spray" and crop.target(name) in each.targets],
        [each.date for each in recorded if each.kind == "biofix" and name in each.targets],
        stages=stages(field, recorded),
        rains=rains(field, recorded),
        resistance=field.resistance,
        planted=field.planted if field.confirmed else None,
        latitude=field.latitude,
        maturity_group=field.maturity_group,
    )


def sprays(field: Field, target: str, recorded: Sequence[Record]) -> list[Record]:
    """The season's sprays against a target, oldest first."""
    found = (each for each in of_this_season(field, recorded) if each.kind == "spray" and target in each.targets)
    return sorted(found, key=lambda each: (each.date, each.time or datetime.time.min))


def stages(field: Field, recorded: Sequence[Record]) -> list[tuple[date, str]]:
    """The stages seen this season, at counts too, oldest first. The last one entered for a day stands."""
    seen = (each for each in of_this_season(field, recorded) if each.stage_of == field.crop)
    return list({each.date: each.stage for each in seen if each.stage}.items())


def rains(field: Field, recorded: Sequence[Record]) -> dict[date, float]:
    """The mm typed in for each day. A 0 says that the day was dry."""
    return _daily_totals(field, recorded, "rain")


def irrigations(field: Field, recorded: Sequence[Record]) -> dict[date, float]:
    return _daily_totals(field, recorded, "irrigation")


def counts(field: Field, crop: Crop, name: str, recorded: Sequence[Record], *, now: bool = False) -> list[Counted]:
    """The highest count of each day, oldest first.

    Each is judged at the later of its own stage and the field's on that day, or with `now` the field's present one.
    """
    if name not in crop.counts:
        return []
    found = [each for each in of_this_season(field, recorded) if each.kind == "count" and name in each.targets]
    highest = {each.date: each for each in sorted(found, key=lambda each: (each.date, each.value))}
    order, judged = list(crop.stages), []
    for record in highest.values():
        known = (record.stage, _stage_on(field, recorded, date.max if now else record.date), now and field.stage)
        stage = max((each for each in order if each in known), key=order.index, default=field.stage)
        day, value = record.date.isoformat(), record.value or 0
        judged.append(Counted(day, value, *crop.counts[name].judge(value, day, order, stage, field.use)))
    return judged


def _stage_on(field: Field, recorded: Sequence[Record], day: date) -> str | None:
    return next((stage for since, stage in reversed(stages(field, recorded)) if since <= day), None)


def _daily_totals(field: Field, recorded: Sequence[Record], kind: Kind) -> dict[date, float]:
    totals: dict[date, float] = {}
    for each in of_this_season(field, recorded):
        if each.kind == kind:
            totals[each.date] = round(totals.get(each.date, 0) + (each.value or 0), 3)
    return totals


def _stored(record: Record) -> tuple[Any, ...]:
    time = record.time and record.time.isoformat("minutes")
    values = record._asdict() | {"date": record.date.isoformat(), "targets": json.dumps(record.targets), "time": time}
    return tuple(values[name] for name in _EDITABLE)


def _announce(connection: sqlite3.Connection, field: Field, *changed: Record) -> None:
    # A wetness day begins at noon on the day before its date. A stage, a count's too, bears on the days before it.
    start = times.start_of(min(each.date for each in changed) - timedelta(days=1), field.zone)
    fields.announce(connection, field, times.EARLIEST if any(each.stage for each in changed) else start)
