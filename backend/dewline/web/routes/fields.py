"""Fields, each with its level, action and reason."""

import datetime
from collections.abc import Iterable
from typing import Annotated

import pydantic

from dewline import fields
from dewline.agronomy import advice as models
from dewline.agronomy.levels import Level
from dewline.agronomy.models.counts import Use
from dewline.fields import advice
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Name, Offset, Page, Reply, Search, Time, about, optional

routes = Routes("Fields")

FieldLimit = Annotated[int, pydantic.Field(ge=1, le=200)]


class Threshold(Reply):
    level: Level
    total: float = about("The running total from which this level holds.")


class Model(Reply):
    """A model, or a scouting count that has none."""

    id: str
    name: str = about("The pest or disease.")
    title: str = about("The same, with the method where a crop has two for it.")
    kind: str = about("disease, pest, growth or scouting.")
    target: str = about("What a spray must be against to bear on it.")
    unit: str
    source: str
    region: str | None
    limits: str | None
    wetness: bool = about("Its days run from noon to noon.")
    thresholds: list[Threshold]


class DayLevel(Reply):
    date: datetime.date
    level: Level


class ModelRisk(Model):
    level: Level
    action: str
    reason: str
    notes: list[str] = about("How complete the data was, what the sensor's error would do, and the like.")
    date: datetime.date | None
    value: float | None
    total: float | None
    at_least: bool = about("The total has gaps in it.")
    provisional: bool = about("The day is still in progress.")
    uncertain: bool = about("The level could change within the sensor's error.")
    projected: datetime.date | None = about("The date of the next milestone.")
    good_to: Time | None = about("The end of the last hour that the model has seen.")
    counted: bool = about("The level comes from a scouting count.")
    stale: bool
    recent: list[DayLevel] = about("The last week.")


class Field(Reply):
    id: str
    name: str
    station: str
    zone: str
    crop: str
    crop_name: str
    confirmed: bool = about("Until it is, `planted` follows the station's first reading, and there is no `harvest`.")
    planted: datetime.date | None
    harvest: datetime.date | None
    stage: str | None
    use: Use
    status: advice.Status
    level: Level | None = about("Null outside the season.")
    action: str
    reason: str
    notes: list[str]
    as_of: datetime.date | None = about("For a field with only imported data, its last complete day.")
    stale: bool = about("Its station has been quiet for too long.")
    good_to: Time | None
    models: list[ModelRisk] = about("Worst first.")


class NewField(Body):
    name: Name
    station: Name
    crop: Name
    planted: datetime.date
    harvest: datetime.date = about("The last day on which the field gets advice.")
    stage: Name | None = None
    use: Use = optional()


class FieldChange(Body):
    """What is left out stays as it is. Giving `harvest` confirms a field."""

    name: Name = optional()
    station: Name = optional()
    crop: Name = optional()
    planted: datetime.date = optional()
    harvest: datetime.date = optional()
    stage: Name | None = optional()
    use: Use = optional()


def described(call: Call, model: models.About, thresholds: Iterable[tuple[Level, float]]) -> dict[str, object]:
    """The values of a `Model`."""
    words = {
        name: call.say_any(getattr(model, name)) for name in ("name", "title", "unit", "source", "region", "limits")
    }
    return model._asdict() | words | {"thresholds": [{"level": level, "total": total} for level, total in thresholds]}


def shaped(call: Call, risk: advice.FieldRisk) -> Field:
    more = {
        "confirmed": risk.field.confirmed,
        "crop_name": call.say(risk.crop_name),
        "models": [
            model._asdict()
            | described(call, model.about, model.thresholds)
            | _advice(call, model)
            | {"recent": [{"date": date, "level": level} for date, level in model.recent]}
            for model in risk.models
        ],
    }
    return Field.model_validate(risk.field._asdict() | risk._asdict() | _advice(call, risk) | more)


def _advice(call: Call, risk: advice.FieldRisk | models.ModelRisk) -> dict[str, object]:
    return {"action": call.say(risk.action), "reason": call.say(risk.reason), "notes": list(map(call.say, risk.notes))}


@routes.get("/api/v1/fields")
def list_fields(
    call: Call,
    q: Search = "",
    station: Name | None = None,
    level: Level | None = None,
    offset: Offset = 0,
    limit: FieldLimit = 50,
) -> Page[Field]:
    """The fields with their advice, worst first."""
    with call.hub.db.read() as connection:
        page = advice.page(
            connection, call.hub.now(), search=q, station=station, level=level, limit=limit, offset=offset
        )
    return Page[Field].at(offset, page.total, [shaped(call, each) for each in page.fields])


@routes.get("/api/v1/fields/{id}")
def get_field(call: Call, id: Name) -> Field:
    """A field with its advice."""
    with call.hub.db.read() as connection:
        return shaped(call, advice.get(connection, id, call.hub.now()))


@routes.post("/api/v1/fields", status=201)
def add_field(call: Call, body: NewField) -> Field:
    """Add a field. Its id is made from its name."""
    with call.hub.db.write() as connection:
        added = fields.create(connection, call.hub.crops, **body.model_dump(exclude_unset=True))
    call.run_pending_jobs()
    return get_field(call, added.id)


@routes.patch("/api/v1/fields/{id}")
def change_field(call: Call, id: Name, body: FieldChange) -> Field:
    """Change or confirm a field."""
    with call.hub.db.write() as connection:
        fields.update(connection, call.hub.crops, id, **body.model_dump(exclude_unset=True))
    call.run_pending_jobs()
    return get_field(call, id)


@routes.delete("/api/v1/fields/{id}")
def delete_field(call: Call, id: Name) -> None:
    """Delete a field with its records and risk. The station's readings stay."""
    with call.hub.db.write() as connection:
        fields.delete(connection, id)
