"""What people record about a field."""

import datetime
from typing import Annotated

import pydantic

from dewline import fields
from dewline.fields import checks, record_rules, record_text, records
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Name, Number, Offset, Page, Reply, about, optional

routes = Routes("Records")


class Record(Reply):
    id: int
    field: str
    kind: records.Kind
    date: datetime.date
    targets: list[str] = about("What a spray was against, what was counted, or the models of a biofix.")
    value: float | None = about("A count, or mm of rain or irrigation.")
    stage: str | None = about("Of a stage record, or at the time of a count.")
    stage_of: str | None = about("The crop that was seen at `stage`. Null if a count only took the field's stage.")
    note: str
    time: datetime.time | None = about("Of a spray, by the station's clock.")
    product: str | None
    spray_kind: record_rules.SprayKind | None = about("A spray that has none counts as a protectant.")
    days: int | None = about("The label's interval, if it was given.")
    summary: str = about("The record in one line, without its date or note.")


class RecordChange(Body):
    """What is left out stays as it is, except that a new `date` drops the old `time`."""

    date: datetime.date = optional()
    targets: Annotated[list[Name], pydantic.Field(max_length=64)] = optional()
    value: float | None = optional()
    unit: Annotated[record_rules.DepthUnit, about("Of the `value` of rain or irrigation: mm unless given.")] = (
        optional()
    )
    stage: Name | None = optional()
    note: Annotated[str, pydantic.Field(json_schema_extra={"maxLength": record_rules.LONGEST_NOTE})] = optional()
    time: datetime.time | None = optional()
    product: Annotated[str, pydantic.Field(json_schema_extra={"maxLength": checks.LONGEST_NAME})] | None = optional()
    spray_kind: record_rules.SprayKind | None = optional()
    days: int | None = optional()


class NewRecord(RecordChange):
    """By default it is dated today, a spray has the present time, and a count has the field's stage.

    The crop lists the targets, and the parts of each kind.
    """

    kind: records.Kind


@routes.get("/api/v1/fields/{id}/records")
def list_records(call: Call, id: Name, all: bool = False, offset: Offset = 0, limit: Limit = 50) -> Page[Record]:
    """A field's records, newest first. With `all`, also the stages that setting the field's `stage` recorded."""
    with call.hub.db.read() as connection:
        found = records.every(connection, fields.get(connection, id).id, from_field=all)
    return Page[Record].at(offset, len(found), _replies(call, id, found[::-1][offset : offset + limit]))


@routes.post("/api/v1/fields/{id}/records", status=201, once=True)
def add_record(call: Call, id: Name, body: NewRecord) -> Record:
    """Add a record. The risk follows."""
    with call.change() as connection:
        added = records.add(connection, call.hub.crops, call.hub.now(), id, **body.model_dump(exclude_unset=True))
    return _replies(call, id, [added])[0]


@routes.patch("/api/v1/records/{id}")
def change_record(call: Call, id: Number, body: RecordChange) -> Record:
    """Correct a record."""
    values = body.model_dump(exclude_unset=True)
    with call.change() as connection:
        changed = records.update(connection, call.hub.crops, call.hub.now(), id, **values)
    return _replies(call, changed.field, [changed])[0]


@routes.delete("/api/v1/records/{id}")
def delete_record(call: Call, id: Number) -> None:
    """Delete a record."""
    with call.change() as connection:
        records.delete(connection, id)


def _replies(call: Call, field: str, found: list[records.Record]) -> list[Record]:
    with call.hub.db.read() as connection:
        crop = call.hub.crops.find(fields.get(connection, field).crop)
    return [Record(**each._asdict(), summary=call.say(record_text.summary(each, crop))) for each in found]
