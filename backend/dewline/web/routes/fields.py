"""Fields, each with its level, action and reason; their records; and the crops that they may have."""

import datetime
import logging
from contextlib import suppress
from typing import Annotated

import pydantic

from dewline import fields
from dewline.agronomy.models.scouting import Use
from dewline.errors import BadInput
from dewline.fields import records
from dewline.web.routes.risk import Field, get_field
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Name, Number, Offset, Page, Reply, about, optional

log = logging.getLogger(__name__)
routes = Routes("Fields")


class FieldChange(Body):
    """What is left out stays as it is. Giving `harvest` confirms a field."""

    name: Name = optional()
    station: Name = optional()
    crop: Name = optional()
    planted: datetime.date = optional()
    harvest: datetime.date = optional()
    stage: Name | None = optional()
    use: Use = optional()


class NewField(FieldChange):
    name: Name
    station: Name
    crop: Name
    planted: datetime.date
    harvest: datetime.date = about("The last day on which the field gets advice.")


@routes.post("/api/v1/fields", status=201)
def add_field(call: Call, body: NewField) -> Field:
    """Add a field. Its id is made from its name."""
    with call.change() as connection:
        added = fields.create(connection, call.hub.crops, **body.model_dump(exclude_unset=True))
    return get_field(call, added.id)


@routes.patch("/api/v1/fields/{id}")
def change_field(call: Call, id: Name, body: FieldChange) -> Field:
    """Change or confirm a field."""
    with call.change() as connection:
        fields.update(connection, call.hub.crops, id, **body.model_dump(exclude_unset=True))
    return get_field(call, id)


@routes.delete("/api/v1/fields/{id}")
def delete_field(call: Call, id: Name, with_records: bool = True) -> None:
    """Delete a field with its records and risk. With `with_records=false`, a field that has records is refused."""
    with call.change() as connection:
        recorded = records.every(connection, id)
        fields.delete(connection, id, with_records=with_records)
    for record in recorded:  # a 204 has no body in which to say what else went
        log.warning("Deleted with its field: %r", record)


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
    targets: Annotated[list[Name], pydantic.Field(max_length=64)] = optional()
    value: float | None = optional()
    stage: Name | None = optional()
    note: Annotated[str, pydantic.Field(json_schema_extra={"maxLength": records.LONGEST_NOTE})] = optional()


class NewRecord(RecordChange):
    """By default it is dated today, and a count has the field's stage. The crop lists the targets."""

    kind: records.Kind


class Named(Reply):
    id: str
    name: str


class Target(Named):
    unit: str | None = about("Of a count that has a threshold.")


class Targets(Reply):
    """What each kind of record may name."""

    spray: list[Target]
    count: list[Target]
    biofix: list[Target]


class Crop(Named):
    limits: str | None
    stages: list[Named]
    has_uses: bool = about("Whether grain or seed makes a difference.")
    targets: Targets


@routes.get("/api/v1/crops")
def list_crops(call: Call, offset: Offset = 0, limit: Limit = 50) -> Page[Crop]:
    """The crops, except any whose file is wrong."""
    found = []
    for name in call.hub.crops.names():
        with suppress(BadInput):
            found.append(get_crop(call, name))
    return Page[Crop].of(found, offset, limit, lambda crop: crop)


@routes.get("/api/v1/crops/{id}")
def get_crop(call: Call, id: Name) -> Crop:
    """A crop's stages, and the targets of its records."""
    crop = call.hub.crops.get(id)
    targets = {
        kind: [Target(id=key, name=call.say(name), unit=call.say_any(unit)) for key, name, unit in choices]
        for kind, choices in records.choices(crop).items()
    }
    return Crop(
        id=id,
        name=call.say(crop.name),
        limits=call.say_any(crop.limits),
        stages=[Named(id=key, name=call.say(name)) for key, name in crop.stages.items()],
        has_uses=any(threshold.use for count in crop.counts.values() for threshold in count.thresholds),
        targets=Targets.model_validate(targets),
    )


@routes.get("/api/v1/fields/{id}/records", tag="Records")
def list_records(call: Call, id: Name, offset: Offset = 0, limit: Limit = 50) -> Page[Record]:
    """A field's records, newest first."""
    with call.hub.db.read() as connection:
        found = records.every(connection, fields.get(connection, id).id)
    return Page[Record].of(found[::-1], offset, limit, Record.model_validate)


@routes.post("/api/v1/fields/{id}/records", status=201, tag="Records")
def add_record(call: Call, id: Name, body: NewRecord) -> Record:
    """Add a record. The risk follows."""
    with call.change() as connection:
        added = records.add(connection, call.hub.crops, call.hub.now(), id, **body.model_dump(exclude_unset=True))
    return Record.model_validate(added)


@routes.patch("/api/v1/records/{id}", tag="Records")
def change_record(call: Call, id: Number, body: RecordChange) -> Record:
    """Correct a record."""
    values = body.model_dump(exclude_unset=True)
    with call.change() as connection:
        changed = records.update(connection, call.hub.crops, call.hub.now(), id, **values)
    return Record.model_validate(changed)


@routes.delete("/api/v1/records/{id}", tag="Records")
def delete_record(call: Call, id: Number) -> None:
    """Delete a record."""
    with call.change() as connection:
        records.delete(connection, id)
