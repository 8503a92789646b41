"""Fields, each with its level, action and reason."""

import datetime
from typing import Annotated

import pydantic

from dewline import reports
from dewline.agronomy.cover import End
from dewline.agronomy.decisions import CoverState
from dewline.agronomy.headlines import Basis
from dewline.agronomy.models import Level, Resistance
from dewline.agronomy.models.scouting import Use
from dewline.fields import advice
from dewline.locales import languages, render
from dewline.web.routes.water import WaterAdvice
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Name, Offset, Page, Reply, Search, Time, about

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
    degree_days: bool = about("Its values, totals and thresholds are degree-days, always in °C.")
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
    provisional: bool = about("The readings have not reached the end of the day.")
    uncertain: bool = about("The level could change within the sensor's error.")
    projected: datetime.date | None = about("The date of the next milestone.")
    good_to: Time | None = about("The end of the last hour that the model has seen.")
    counted: bool = about("The level comes from a scouting count.")
    stale: bool
    recent: list[DayLevel] = about("The last week.")


class Seen(Reply):
    """The latest count of one thing."""

    name: str = about("The id of what was counted.")
    date: datetime.date
    value: float
    level: Level
    reason: str


class TargetRisk(Reply):
    """The decision on one disease or pest."""

    id: str
    name: str
    kind: str = about("disease or pest.")
    level: Level
    basis: Basis = about("What set the level.")
    headline: str = about("The one thing to say first.")
    action: str
    reason: str
    notes: list[str]
    date: datetime.date
    model: str | None = about("The one that leads. Null for a target that is only counted.")
    pressure: Level = about("What the weather alone says.")
    watched: bool = about("False if no model of it can run at this station. It is then no part of the field's level.")
    cover: CoverState
    covered_until: datetime.date | None = about("The last day of the cover, whether it has ended or not.")
    cover_ends_by: End | None = about("Why the cover ended, or will if no more rain falls.")
    sprayed: datetime.date | None = about("The date of the spray that gave the cover.")
    product: str | None = about("The grower's own name for it.")
    seen: list[Seen]
    stale: bool


class GrowthStage(Reply):
    """The last stage recorded, unless the estimate has run on past it."""

    id: str
    name: str
    estimated: bool = about("A stage record confirms or corrects it.")
    since: datetime.date | None = about("The day of its record.")
    reason: str


class Move(Reply):
    date: datetime.date
    station: str = about("The one that the field left, whose hours it keeps before that date.")


class Field(Reply):
    id: str
    name: str
    station: str
    zone: str
    crop: str
    crop_name: str
    confirmed: bool = about("Until it is, `planted` follows the station's first reading, and there is no `harvest`.")
    live: bool = about("Its station has sent readings, not just had files imported. Only then can it go stale.")
    planted: datetime.date | None
    harvest: datetime.date | None
    stage: str | None = about("That of the latest stage record since planting.")
    growth_stage: GrowthStage | None
    use: Use
    leads: dict[str, str] = about("The model that was chosen to lead a target. Other targets have the crop's own.")
    resistance: Resistance
    maturity_group: float | None
    soil: str | None = about("Its texture.")
    moves: list[Move] = about("Oldest first.")
    season_of: str | None = about("For a past season that was kept, the field that went on from it.")
    status: advice.Status
    level: Level | None = about("Null outside the season.")
    headline: str = about("The one thing to say first.")
    action: str
    reason: str
    notes: list[str]
    as_of: datetime.date | None = about("For a field with only imported data, its last complete day.")
    stale: bool = about("Its station has been quiet for too long.")
    good_to: Time | None
    targets: list[TargetRisk] = about("Worst first. The first gives the field its level, action and reason.")
    models: list[ModelRisk] = about("Worst first.")
    water: WaterAdvice | None = about("When to irrigate. Null with no soil, and out of season.")


def crop_names(call: Call) -> dict[str, str]:
    """What each crop is called in every language, for a search: a grower may know it only as soja."""
    crops = call.hub.crops
    found = {key: crop.name for key in crops.names() if (crop := crops.find(key))}
    return {key: " ".join(render(name, language) for language in languages()) for key, name in found.items()}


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
    now, names = call.hub.now(), crop_names(call) if q else {}
    with call.hub.db.read() as connection:
        page = advice.page(
            connection, now, search=q, station=station, level=level, crop_names=names, limit=limit, offset=offset
        )
        shown = [Field(**reports.field_risk(call.hub, connection, each, call.say)) for each in page.fields]
    return Page[Field].at(offset, page.total, shown)


@routes.get("/api/v1/fields/{id}")
def get_field(call: Call, id: Name) -> Field:
    """A field with its advice."""
    with call.hub.db.read() as connection:
        return Field(**reports.field_risk(call.hub, connection, advice.get(connection, id, call.hub.now()), call.say))
