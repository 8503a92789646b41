"""Sprays, scouting counts, biofixes and notes."""

import datetime
from typing import Annotated

from pydantic import Field

from dewline import fields
from dewline.fields import records
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Name, Number, Offset, Page, Reply, about, optional

routes = Routes("Records")


class Record(Reply):
    id: int
    field: str
    kind: records.Kind
    date: datetime.date
    targets: list[str] = about("What a spray was against, what was counted, or the models of a biofix.")
    value: float | None
    stage: str | None = about("At the time of a count.")
    note: str


class RecordChange(Body):
    """What is left out stays as it is."""

    date: datetime.date = optional()
    targets: Annotated[list[Name], Field(max_length=64)] = optional()
    value: float | None = optional()
    stage: Name | None = optional()
    note: Annotated[str, Field(max_length=records.LONGEST_NOTE)] = optional()


class NewRecord(RecordChange):
    """By default it is dated today, and a count has the field's stage. The crop lists the targets."""

    kind: records.Kind


@routes.get("/api/v1/fields/{id}/records")
def list_records(call: Call, id: Name, offset: Offset = 0, limit: Limit = 50) -> Page[Record]:
    """A field's records, newest first."""
    with call.hub.db.read() as connection:
        found = records.every(connection, fields.get(connection, id).id)
    return Page[Record].of(found[::-1], offset, limit, Record.model_validate)


@routes.post("/api/v1/fields/{id}/records", status=201)
def add_record(call: Call, id: Name, body: NewRecord) -> Record:
    """Add a record. The risk follows."""
    with call.hub.db.write() as connection:
        added = records.add(connection, call.hub.crops, call.hub.now(), id, **body.model_dump(exclude_unset=True))
    call.run_pending_jobs()
    return Record.model_validate(added)


@routes.patch("/api/v1/records/{id}")
def change_record(call: Call, id: Number, body: RecordChange) -> Record:
    """Correct a record."""
    values = body.model_dump(exclude_unset=True)
    with call.hub.db.write() as connection:
        changed = records.update(connection, call.hub.crops, call.hub.now(), id, **values)
    call.run_pending_jobs()
    return Record.model_validate(changed)


@routes.delete("/api/v1/records/{id}")
def delete_record(call: Call, id: Number) -> None:
    """Delete a record."""
    with call.hub.db.write() as connection:
        records.delete(connection, id)
    call.run_pending_jobs()
