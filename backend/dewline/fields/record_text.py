"""Records for a reader: each in a line of words, and all as rows to export."""

from collections.abc import Iterator, Sequence
from typing import Any

from dewline import fields
from dewline.agronomy.crops import Crop
from dewline.db import Database
from dewline.fields import records
from dewline.fields.records import Record
from dewline.locales import Message, message
from dewline.stations import Station

EXPORTED = (
    "field",
    "date",
    "record",
    "kind",
    "targets",
    "value",
    "stage",
    "time_of_day",
    "product",
    "spray_kind",
    "days",
    "note",
)
EXPORTED_TEXT = ("kind", "targets", "stage", "time_of_day", "product", "spray_kind", "note")


def summary(record: Record, crop: Crop | None) -> Message:
    """What was recorded, without its date or note. Ids stand in for names that the crop no longer has."""
    known = {choice.id: choice.name for choice in records.choices(crop)[record.kind]} if crop else {}
    names = [known.get(target, target) for target in record.targets]
    stage = crop.stages.get(record.stage, record.stage) if crop and record.stage else record.stage
    details: list[Message | str | None] = [
        record.product,
        record.spray_kind and message(f"record.{record.spray_kind}"),
        message("record.days", days=record.days) if record.days else None,
        message("record.at", time=f"{record.time:%H:%M}") if record.time else None,
        message("record.at_stage", stage=record.stage) if record.kind == "count" and record.stage else None,
    ]
    said = message(f"record.summary.{record.kind}", names=names, value=record.value, stage=stage)
    return message("record.with", summary=said, details=[*filter(None, details)]) if any(details) else said


def export_rows(db: Database, chosen: Sequence[Station], start: int, stop: int) -> Iterator[Sequence[Any]]:
    """The records of the stations' fields on the days that the range touches, oldest first."""
    with db.read() as connection:
        found = [
            record
            for station in chosen
            for field in fields.every(connection, station.id)
            for record in records.every(connection, field.id)
            if field.today(start) <= record.date <= field.today(stop - 1)
        ]
    for record in sorted(found, key=lambda each: (each.date, each.id)):
        row = record._asdict() | {"record": record.id, "date": str(record.date), "targets": " ".join(record.targets)}
        row["time_of_day"] = record.time and f"{record.time:%H:%M}"
        yield [row[name] or "" if name in EXPORTED_TEXT else row[name] for name in EXPORTED]
