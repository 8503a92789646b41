"""Adding, changing and moving fields, and the crops that they may have."""

import datetime
import logging
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, get_args

import pydantic

from dewline import fields
from dewline.agronomy.advice import about as about_model
from dewline.agronomy.models import Resistance
from dewline.agronomy.models.scouting import Use
from dewline.agronomy.water import SOILS
from dewline.errors import BadInput
from dewline.fields import checks, moves, record_rules, records, succession
from dewline.locales import message
from dewline.web.routes.risk import Field, get_field
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Name, Offset, Page, Reply, about, optional

log = logging.getLogger(__name__)
routes = Routes("Fields")


class FieldChange(Body):
    """What is left out stays as it is. Giving `harvest` confirms a field.

    `stage` records one, and null deletes the season's. `station` is for the whole season, so it undoes every move.
    """

    name: Name = optional()
    station: Name = optional()
    crop: Name = optional()
    planted: datetime.date = optional()
    harvest: datetime.date = optional()
    stage: Name | None = optional()
    use: Use = optional()
    leads: Annotated[
        Annotated[dict[Name, Name | None], pydantic.Field(max_length=64)] | None,
        about("A model for each target to change. Null goes back to the crop's own, for one target or for all."),
    ] = optional()
    resistance: Resistance | None = optional()
    maturity_group: float | None = optional()
    soil: Name | None = optional()


class NewField(FieldChange):
    name: Name
    station: Name
    crop: Name
    planted: datetime.date
    harvest: datetime.date = about("The last day on which the field gets advice.")


class NextSeason(FieldChange):
    """What is left out stays as in the last season, except what belongs to a crop that changes."""

    planted: datetime.date
    harvest: datetime.date


class PastSeason(Reply):
    id: str = about("That of the field which holds it.")
    name: str
    crop: str
    crop_name: str
    planted: datetime.date
    harvest: datetime.date


class NewMove(Body):
    station: Name
    since: datetime.date = pydantic.Field(alias="from", description="The first day of the new station's hours.")


@routes.post("/api/v1/fields", status=201, once=True)
def add_field(call: Call, body: NewField) -> Field:
    """Add a field. Its id is made from its name."""
    with call.change() as connection:
        added = fields.create(connection, call.hub.crops, now=call.hub.now(), **body.model_dump(exclude_unset=True))
    return get_field(call, added.id)


@routes.patch("/api/v1/fields/{id}")
def change_field(call: Call, id: Name, body: FieldChange) -> Field:
    """Change or confirm a field. Dates after an ended season start the next, and that season is kept."""
    with call.change() as connection:
        succession.change(connection, call.hub.crops, call.hub.now(), id, **body.model_dump(exclude_unset=True))
    return get_field(call, id)


@routes.post("/api/v1/fields/{id}/seasons", status=201, once=True)
def start_next_season(call: Call, id: Name, body: NextSeason) -> Field:
    """Start an ended field's next season. The last one is kept as a field of its own, with its records."""
    with call.change() as connection:
        succession.start_next(connection, call.hub.crops, call.hub.now(), id, **body.model_dump(exclude_unset=True))
    return get_field(call, id)


@routes.get("/api/v1/fields/{id}/seasons")
def list_past_seasons(call: Call, id: Name, offset: Offset = 0, limit: Limit = 50) -> Page[PastSeason]:
    """A field's past seasons, newest first."""
    with call.hub.db.read() as connection:
        found = succession.past_seasons(connection, id)

    def reply(season: fields.Field) -> PastSeason:
        crop = call.hub.crops.find(season.crop)
        return PastSeason(**season._asdict(), crop_name=call.say(crop.name) if crop else season.crop)

    return Page[PastSeason].of(found, offset, limit, reply)


@routes.delete("/api/v1/fields/{id}")
def delete_field(call: Call, id: Name, with_records: bool = True) -> None:
    """Delete a field with its records and risk. With `with_records=false`, a field that has records is refused."""
    with call.change() as connection:
        recorded = records.every(connection, id)
        fields.delete(connection, id, with_records=with_records)
    for record in recorded:  # a 204 has no body in which to say what else went
        log.warning("Deleted with its field: %r", record)


@routes.post("/api/v1/fields/{id}/moves", status=201, once=True)
def move_field(call: Call, id: Name, body: NewMove) -> Field:
    """Move a field to another station from a date. Before it, the field keeps the old station's hours."""
    with call.change() as connection:
        moves.move(connection, call.hub.now(), id, body.station, body.since)
    return get_field(call, id)


@routes.delete("/api/v1/fields/{id}/moves/last")
def undo_move(call: Call, id: Name) -> None:
    """Take back a field's last move."""
    with call.change() as connection:
        moves.undo(connection, id)


class Named(Reply):
    id: str
    name: str


class Target(Named):
    unit: str | None = about("Of a count that has a threshold.")
    most: float | None = about("The highest count that makes sense, as for a percentage.")


class Targets(Reply):
    """What each kind of record may name."""

    spray: list[Target]
    count: list[Target]
    biofix: list[Target]


class Lead(Named):
    """A target that has more than one model."""

    models: list[Named]
    usual: str | None = about("The model that leads unless a field chooses another.")


class RecordKind(Named):
    parts: list[str] = about("The keys that it takes, besides `date` and `note`.")


class Crop(Named):
    limits: str | None
    stages: list[Named]
    has_uses: bool = about("Whether grain or seed makes a difference.")
    targets: Targets
    leads: list[Lead]
    resistances: list[Named] = about("Empty if no model of the crop heeds the cultivar's resistance.")
    has_maturity_groups: bool
    soils: list[Named]
    record_kinds: list[RecordKind] = about("Those that this crop can have.")
    spray_kinds: list[Named]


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
    """A crop's stages, the targets of its records, and the choices that a field has."""
    crop = call.hub.crops.get(id)
    targets = {
        kind: [
            Target(id=key, name=call.say(name), unit=call.say_any(unit), most=most) for key, name, unit, most in choices
        ]
        for kind, choices in records.choices(crop).items()
    }

    def named(section: str, keys: Iterable[str]) -> list[Named]:
        return [Named(id=key, name=call.say(message(f"choice.{section}.{key}"))) for key in keys]

    leads = [
        Lead(
            id=target,
            name=call.say(crop.targets[target]),
            models=[Named(id=name, name=call.say(about_model(crop, name).title)) for name in models],
            usual=crop.lead(target, {}),
        )
        for target, models in checks.possible_leads(crop).items()
        if len(models) > 1
    ]
    kinds = record_rules.kinds(crop)
    return Crop(
        id=id,
        name=call.say(crop.name),
        limits=call.say_any(crop.limits),
        stages=[Named(id=key, name=call.say(name)) for key, name in crop.stages.items()],
        has_uses=any(threshold.use for count in crop.counts.values() for threshold in count.thresholds),
        targets=Targets.model_validate(targets),
        leads=leads,
        resistances=named("resistance", get_args(Resistance) if checks.heeds_resistance(crop) else ()),
        has_maturity_groups=checks.has_maturity_groups(crop),
        soils=named("soil", SOILS),
        record_kinds=[
            RecordKind(**dict(each), parts=[*parts])
            for each, parts in zip(named("record", kinds), kinds.values(), strict=True)
        ],
        spray_kinds=named("spray", records.USUAL_DAYS),
    )
