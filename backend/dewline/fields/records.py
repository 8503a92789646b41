"""What people record about a field: sprays, scouting counts, biofixes, stages, rain, irrigation and notes."""

import datetime
import json
import sqlite3
import unicodedata
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple, get_args
from zoneinfo import ZoneInfo

from dewline import fields, times
from dewline.agronomy.advice import Counted, about
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.verdicts import Season
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.fields import Field, checks
from dewline.locales import Message, message

Kind = Literal["spray", "count", "biofix", "note", "stage", "rain", "irrigation"]
SprayKind = Literal["protectant", "systemic"]
DepthUnit = Literal["mm", "in"]

OTHER = "other"  # the target of a spray that no model is about, such as weeds
LONGEST_NOTE = 2000
HIGHEST_COUNT = 100_000
USUAL_DAYS: dict[SprayKind, int] = {"protectant": 7, "systemic": 14}
MOST_DAYS = 60
MOST_MM = {"rain": 500, "irrigation": 200}
MM_PER_INCH = 25.4
_EARLIEST_BEFORE_PLANTING = timedelta(days=366)
# What each kind has, besides a date and a note.
PARTS: dict[Kind, tuple[str, ...]] = {
    "spray": ("targets", "time", "product", "spray_kind", "days"),
    "count": ("targets", "value", "stage"),
    "biofix": ("targets",),
    "stage": ("stage",),
    "rain": ("value",),
    "irrigation": ("value",),
    "note": (),
}


class Record(NamedTuple):
    id: int
    field: str
    kind: Kind
    date: date
    targets: tuple[str, ...] = ()  # what a spray was against, what was counted, or the models of a biofix
    value: float | None = None  # a count, or mm of rain or irrigation
    stage: str | None = None  # of a stage record, or at the time of a count
    note: str = ""
    time: datetime.time | None = None  # of a spray, by the station's clock
    product: str | None = None
    spray_kind: SprayKind | None = None  # every spray has one
    days: int | None = None  # the label's interval, if the grower gave it
    stage_of: str | None = None  # the crop that was seen at `stage`; None when a count only took the field's stage

    @property
    def cover_days(self) -> int:
        return self.days or USUAL_DAYS[self.spray_kind or "protectant"]

    def moment(self, zone: str) -> int | None:
        """When a spray went on, if its time is known."""
        if self.time is None:
            return None
        return times.from_datetime(datetime.datetime.combine(self.date, self.time, ZoneInfo(zone)))


_SELECT = f"SELECT {', '.join(Record._fields)} FROM records"
_EDITABLE = Record._fields[3:]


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
        "stage": [],
        "rain": [],
        "irrigation": [],
    }


def _record(row: tuple[Any, ...]) -> Record:
    key, field, kind, day, targets, value, stage, note, time, *rest = row
    day, time = date.fromisoformat(day), time and datetime.time.fromisoformat(time)
    return Record(key, field, kind, day, tuple(json.loads(targets)), value, stage, note, time, *rest)


def get(connection: sqlite3.Connection, record: int) -> Record:
    if 0 < record < 2**63 and (row := connection.execute(f"{_SELECT} WHERE id = ?", (record,)).fetchone()):
        return _record(row)
    raise NotFound("error.record.missing", number=str(record))


def every(connection: sqlite3.Connection, field: str | None = None) -> list[Record]:
    """Oldest first."""
    where, values = ("WHERE field = ?", [field]) if field else ("", [])
    return [_record(row) for row in connection.execute(f"{_SELECT} {where} ORDER BY date, id", values)]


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
    record = _checked(crops, now, owner, blank, values)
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
    after = _checked(crops, now, owner, before, values)
    if after != before:
        assignments = ", ".join(f"{name} = ?" for name in _EDITABLE)
        connection.execute(f"UPDATE records SET {assignments} WHERE id = ?", (*_stored(after), record))
        _announce(connection, owner, min(before, after, key=lambda each: each.date))
    return after


def delete(connection: sqlite3.Connection, record: int) -> Record:
    deleted = get(connection, record)
    connection.execute("DELETE FROM records WHERE id = ?", (record,))
    _announce(connection, fields.get(connection, deleted.field), deleted)
    return deleted


def season(field: Field, crop: Crop, name: str, recorded: Sequence[Record]) -> Season:
    """What bears on one of the crop's models or counts."""
    recorded = _of_this_season(field, recorded)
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
    found = (each for each in _of_this_season(field, recorded) if each.kind == "spray" and target in each.targets)
    return sorted(found, key=lambda each: (each.date, each.time or datetime.time.min))


def stages(field: Field, recorded: Sequence[Record]) -> list[tuple[date, str]]:
    """The stages seen this season, at counts too, oldest first. The last one entered for a day stands."""
    seen = (each for each in _of_this_season(field, recorded) if each.stage_of == field.crop)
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
    found = [each for each in _of_this_season(field, recorded) if each.kind == "count" and name in each.targets]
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
    for each in _of_this_season(field, recorded):
        if each.kind == kind:
            totals[each.date] = round(totals.get(each.date, 0) + (each.value or 0), 3)
    return totals


def _of_this_season(field: Field, recorded: Sequence[Record]) -> Sequence[Record]:
    if field.planted is None or field.harvest is None:
        return recorded
    return [each for each in recorded if field.planted <= each.date <= field.harvest]


def _stored(record: Record) -> tuple[Any, ...]:
    time = record.time and record.time.isoformat("minutes")
    values = record._asdict() | {"date": record.date.isoformat(), "targets": json.dumps(record.targets), "time": time}
    return tuple(values[name] for name in _EDITABLE)


def _announce(connection: sqlite3.Connection, field: Field, record: Record) -> None:
    # A wetness day begins at noon on the day before its date. An earlier count with no stage is judged at the field's.
    start = times.start_of(record.date - timedelta(days=1), field.zone)
    fields.announce(connection, field, times.EARLIEST if record.kind == "stage" else start)


def _checked(crops: Crops, now: int, field: Field, before: Record, values: dict[str, Any]) -> Record:
    unit = values.pop("unit", None)
    record = before._replace(**values)
    record = record._replace(note=(record.note or "").strip(), targets=tuple(record.targets or ()))
    if not before.id or record.date != before.date:
        _check_date(record, field, now)
    _check_parts(record)
    if record.kind in MOST_MM:
        return record._replace(value=_checked_depth(record, unit if "value" in values else None))
    if unit:
        raise BadInput("error.record.no_part", kind=record.kind, part="unit")
    if "targets" in PARTS[record.kind]:
        record = record._replace(targets=_checked_targets(record, field, crops.get(field.crop)))
    if record.kind == "spray":
        return _checked_spray(record, before, field, now)
    if record.kind == "count":
        count = crops.get(field.crop).counts.get(record.targets[0])
        most = (count and count.most) or HIGHEST_COUNT
        if record.value is None or not 0 <= record.value <= most:  # NaN fails this too
            raise BadInput("error.record.value", target=record.targets[0], most=most)
    if record.kind == "stage" and not record.stage:
        raise BadInput("error.record.which.stage", stages=[*crops.get(field.crop).stages])
    if "stage" not in values:
        return record
    stage = checks.stage(crops, field.crop, record.stage) if record.stage else None
    return record._replace(stage=stage, stage_of=stage and field.crop)


def _check_parts(record: Record) -> None:
    if len(record.note) > LONGEST_NOTE or any(unicodedata.category(each) == "Cs" for each in record.note):
        raise BadInput("error.record.long_note", longest=LONGEST_NOTE)
    if record.kind == "note" and (record.targets or not record.note):
        raise BadInput("error.record.note")
    for name in {name: None for parts in PARTS.values() for name in parts if name not in PARTS[record.kind]}:
        if getattr(record, name) not in (None, ()):
            raise BadInput("error.record.no_part", kind=record.kind, part=name)


def _checked_depth(record: Record, unit: DepthUnit | None) -> float:
    most = MOST_MM[record.kind]
    depth = -1 if record.value is None else round(record.value * (MM_PER_INCH if unit == "in" else 1), 3)
    if not 0 <= depth <= most or (depth == 0 and record.kind == "irrigation"):
        raise BadInput(f"error.record.depth.{record.kind}", most=most, inches=round(most / MM_PER_INCH, 1))
    return depth + 0.0  # never -0.0


def _checked_spray(record: Record, before: Record, field: Field, now: int) -> Record:
    product = " ".join((record.product or "").split())
    if not checks.is_short_text(product):
        raise BadInput("error.record.product", longest=checks.LONGEST_NAME)
    if record.days is not None and not 1 <= record.days <= MOST_DAYS:
        raise BadInput("error.record.days", most=MOST_DAYS)
    if record.time and record.time.tzinfo:
        raise BadInput("error.record.time_offset")
    moment = record.moment(field.zone)
    if moment and moment > now and (record.date, record.time) != (before.date, before.time):
        today = f"{times.to_datetime(now, field.zone):%H:%M}"
        raise BadInput("error.record.future", day=f"{record.time:%H:%M}", today=today)
    kind: Any = checks.one_of("spray_kind", record.spray_kind or "protectant", get_args(SprayKind))
    time = record.time and record.time.replace(second=0, microsecond=0)
    return record._replace(product=product or None, spray_kind=kind, time=time)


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
