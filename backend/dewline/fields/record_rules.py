"""What each kind of record holds, and the checks on what is entered."""

import datetime
import unicodedata
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple, get_args
from zoneinfo import ZoneInfo

from dewline import times
from dewline.agronomy.advice import about
from dewline.agronomy.crops import Crop, Crops
from dewline.errors import BadInput, did_you_mean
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
EARLIEST_BEFORE_PLANTING = timedelta(days=366)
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
    spray_kind: SprayKind | None = None  # a spray that has none counts as a protectant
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


class Choice(NamedTuple):
    """Something that a record can be about."""

    id: str
    name: Message
    unit: Message | None = None  # of a count that has a threshold
    most: float | None = None  # of a count, if less than HIGHEST_COUNT


def choices(crop: Crop) -> dict[Kind, list[Choice]]:
    """The targets that each kind of record may name."""
    targets = [Choice(key, name) for key, name in crop.targets.items()]
    counts = [Choice(key, count.name, count.unit, count.most) for key, count in crop.counts.items()]
    return {
        "spray": [*targets, Choice(OTHER, message("risk.other"))],
        "count": [*counts, *(target for target in targets if target.id not in crop.counts)],
        "biofix": [Choice(key, about(crop, key).title) for key, model in crop.models.items() if model.biofix],
        "note": [],
        "stage": [],
        "rain": [],
        "irrigation": [],
    }


def kinds(crop: Crop) -> dict[Kind, tuple[str, ...]]:
    """The `PARTS` of the kinds of record that a crop can have."""
    lacks = {"biofix": not choices(crop)["biofix"], "count": not choices(crop)["count"], "stage": not crop.stages}
    return {kind: parts for kind, parts in PARTS.items() if not lacks.get(kind)}


def of_this_season(field: Field, recorded: Sequence[Record]) -> Sequence[Record]:
    if field.planted is None or field.harvest is None:
        return recorded
    return [each for each in recorded if field.planted <= each.date <= field.harvest]


def checked(crops: Crops, now: int, field: Field, before: Record, values: dict[str, Any]) -> Record:
    """The record with these values, as it is to be stored."""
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
    kind: Any = record.spray_kind and checks.one_of("spray_kind", record.spray_kind, get_args(SprayKind))
    time = record.time and record.time.replace(second=0, microsecond=0)
    return record._replace(product=product or None, spray_kind=kind or None, time=time)


def _check_date(record: Record, field: Field, now: int) -> None:
    day, today = record.date, field.today(now)
    if day > today:
        raise BadInput("error.record.future", day=str(day), today=str(today))
    if day < (field.planted or today) - EARLIEST_BEFORE_PLANTING:
        raise BadInput("error.record.too_old", day=str(day), field=field.id)
    if record.kind != "note" and not of_this_season(field, [record]):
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
