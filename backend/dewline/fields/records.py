"""What people record about a field: sprays, scouting counts, biofixes and notes."""

import json
import sqlite3
import unicodedata
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from dewline import fields, times
from dewline.agronomy.advice import Counted, about
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.verdicts import Season
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.fields import Field
from dewline.locales import Message, message

Kind = Literal["spray", "count", "biofix", "note"]

OTHER = "other"  # the target of a spray that no model is about, such as weeds
LONGEST_NOTE = 2000
HIGHEST_COUNT = 100_000
_EARLIEST_BEFORE_PLANTING = timedelta(days=366)
_EDITABLE = ("date", "targets", "value", "stage", "note")


class Record(NamedTuple):
    id: int
    field: str
    kind: Kind
    date: date
    targets: tuple[str, ...] = ()  # what a spray was against, what was counted, or the models of a biofix
    value: float | None = None
    stage: str | None = None  # at the time of a count
    note: str = ""


_SELECT = f"SELECT {', '.join(Record._fields)} FROM records"


class Choice(NamedTuple):
    """Something that a record can be about."""

    id: str
    name: Message
    unit: Message | None = None  # of a count that has a threshold


def choices(crop: Crop) -> dict[Kind, list[Choice]]:
    """The targets that each kind of record may name."""
    targets = [Choice(key, name) for key, name in crop.targets.items()]
    counts = [Choice(key, count.name, count.unit) for key, count in crop.counts.items()]
    return {
        "spray": [*targets, Choice(OTHER, message("risk.other"))],
        "count": [*counts, *(target for target in targets if target.id not in crop.counts)],
        "biofix": [Choice(key, about(crop, key).title) for key, model in crop.models.items() if model.biofix],
        "note": [],
    }


def _record(row: tuple[Any, ...]) -> Record:
    key, field, kind, day, targets, *rest = row
    return Record(key, field, kind, date.fromisoformat(day), tuple(json.loads(targets)), *rest)


def get(connection: sqlite3.Connection, record: int) -> Record:
    if 0 < record < 2**63 and (row := connection.execute(f"{_SELECT} WHERE id = ?", (record,)).fetchone()):
        return _record(row)
    raise NotFound("error.record.missing", number=str(record))


def every(connection: sqlite3.Connection, field: str | None = None) -> list[Record]:
    """Oldest first."""
    where, values = ("WHERE field = ?", [field]) if field else ("", [])
    return [_record(row) for row in connection.execute(f"{_SELECT} {where} ORDER BY date, id", values)]


def add(connection: sqlite3.Connection, crops: Crops, now: int, field: str, kind: Kind, **values: Any) -> Record:
    """`values` are any of date, targets, value, stage and note. The date defaults to today."""
    owner = fields.get(connection, field)
    blank = Record(0, field, kind, owner.today(now), stage=owner.stage if kind == "count" else None)
    record = _checked(crops, now, owner, blank, {name: value for name, value in values.items() if value is not None})
    query = f"INSERT INTO records (field, kind, {', '.join(_EDITABLE)}) VALUES (?, ?, ?, ?, ?, ?, ?)"
    key = connection.execute(query, (field, kind, *_stored(record))).lastrowid
    _announce(connection, owner, record.date)
    return get(connection, key or 0)


def update(connection: sqlite3.Connection, crops: Crops, now: int, record: int, **values: Any) -> Record:
    """Correct any of date, targets, value, stage and note."""
    before = get(connection, record)
    owner = fields.get(connection, before.field)
    after = _checked(crops, now, owner, before, values)
    if after != before:
        assignments = ", ".join(f"{name} = ?" for name in _EDITABLE)
        connection.execute(f"UPDATE records SET {assignments} WHERE id = ?", (*_stored(after), record))
        _announce(connection, owner, min(before.date, after.date))
    return after


def delete(connection: sqlite3.Connection, record: int) -> Record:
    deleted = get(connection, record)
    connection.execute("DELETE FROM records WHERE id = ?", (record,))
    _announce(connection, fields.get(connection, deleted.field), deleted.date)
    return deleted


def season(field: Field, crop: Crop, name: str, recorded: Sequence[Record]) -> Season:
    """The sprays and biofixes that bear on one of the crop's models or counts."""
    recorded = _of_this_season(field, recorded)
    return Season(
        [each.date for each in recorded if each.kind == "spray" and crop.target(name) in each.targets],
        [each.date for each in recorded if each.kind == "biofix" and name in each.targets],
    )


def counts(field: Field, crop: Crop, name: str, recorded: Sequence[Record], *, now: bool = False) -> list[Counted]:
    """The highest count of each day, oldest first, judged at its own stage, or with `now` at the present one."""
    if name not in crop.counts:
        return []
    found = [each for each in _of_this_season(field, recorded) if each.kind == "count" and name in each.targets]
    highest = {each.date: each for each in sorted(found, key=lambda each: (each.date, each.value))}
    judged = []
    for record in highest.values():
        stage = (field.stage or record.stage) if now else (record.stage or field.stage)
        day, value = record.date.isoformat(), record.value or 0
        judged.append(Counted(day, value, *crop.counts[name].judge(value, day, list(crop.stages), stage, field.use)))
    return judged


def _of_this_season(field: Field, recorded: Sequence[Record]) -> Sequence[Record]:
    if field.planted is None or field.harvest is None:
        return recorded
    return [each for each in recorded if field.planted <= each.date <= field.harvest]


def _stored(record: Record) -> tuple[Any, ...]:
    return record.date.isoformat(), json.dumps(record.targets), record.value, record.stage, record.note


def _announce(connection: sqlite3.Connection, field: Field, day: date) -> None:
    # A wetness day begins at noon on the day before its date.
    fields.announce(connection, field, times.start_of(day - timedelta(days=1), field.zone))


def _checked(crops: Crops, now: int, field: Field, before: Record, values: dict[str, Any]) -> Record:
    record = before._replace(**values)
    record = record._replace(note=(record.note or "").strip(), targets=tuple(record.targets or ()))
    if not before.id or record.date != before.date:
        _check_date(record, field, now)
    if len(record.note) > LONGEST_NOTE or any(unicodedata.category(each) == "Cs" for each in record.note):
        raise BadInput("error.record.long_note", longest=LONGEST_NOTE)
    if record.kind != "count" and (record.value is not None or record.stage is not None):
        raise BadInput("error.record.not_a_count", kind=record.kind)
    if record.kind == "note":
        if record.targets or not record.note:
            raise BadInput("error.record.note")
        return record
    crop = crops.get(field.crop)
    record = record._replace(targets=_checked_targets(record, field, crop))
    if record.kind == "count":
        count = crop.counts.get(record.targets[0])
        most = (count and count.most) or HIGHEST_COUNT
        if record.value is None or not 0 <= record.value <= most:  # NaN fails this too
            raise BadInput("error.record.value", target=record.targets[0], most=most)
    return record._replace(stage=fields.check_stage(crops, field.crop, record.stage)) if record.stage else record


def _check_date(record: Record, field: Field, now: int) -> None:
    day, today = record.date, field.today(now)
    if day > today:
        raise BadInput("error.record.future", day=str(day), today=str(today))
    if day < (field.planted or today) - _EARLIEST_BEFORE_PLANTING:
        raise BadInput("error.record.too_old", day=str(day), field=field.id)
    if record.kind != "note" and not _of_this_season(field, [record]):
        dates = {"day": str(day), "planted": str(field.planted), "harvest": str(field.harvest)}
        raise BadInput("error.record.out_of_season", field=field.id, kind=record.kind, **dates)


def _checked_targets(record: Record, field: Field, crop: Crop) -> tuple[str, ...]:
    allowed = [choice.id for choice in choices(crop)[record.kind]]
    context = {"kind": record.kind, "crop": field.crop, "targets": allowed}
    if not allowed:
        raise BadInput("error.record.no_model", **context)
    given = list(record.targets)
    if record.kind == "biofix" and not given:
        given = [name for name in allowed if len(allowed) == 1 or crop.models[name].biofix == "required"]
    if not given or (record.kind == "count" and len(given) > 1):
        raise BadInput(f"error.record.which.{record.kind}", **context)
    # A model's name is accepted for its target, so "hutton" means late blight.
    named = [crop.target(name) if name not in allowed and name in crop.models else name for name in given]
    for name, meant in zip(given, named, strict=True):
        if meant not in allowed:
            raise BadInput("error.record.target", **context, name=name, hint=did_you_mean(name, allowed))
    return tuple(dict.fromkeys(named))
