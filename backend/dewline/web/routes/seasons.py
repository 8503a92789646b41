"""A field's season day by day, and the hours behind a day."""

import datetime
from typing import Annotated

from pydantic import Field

from dewline import fields, reports, stations
from dewline.agronomy import verdicts
from dewline.agronomy.models import Level
from dewline.fields import records, risk, seasons
from dewline.web.channel_fields import WetFrom
from dewline.web.routes.risk import Model
from dewline.web.routes.stations import Wetness
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Day, Name, Reply, Time, about

routes = Routes("Fields")


class RiskDay(Reply):
    date: datetime.date
    value: float | None = about("That day's.")
    total: float | None = about("The model's running figure.")
    level: Level
    at_least: bool = about("The total has gaps in it.")
    provisional: bool = about("The readings have not reached the end of the day.")
    in_progress: bool = about("Nor has the clock.")


class ModelSeason(Model):
    sprays: list[datetime.date] = about("The records that bear on this model, like `biofixes`.")
    biofixes: list[datetime.date]
    days: list[RiskDay]


class Season(Reply):
    models: list[ModelSeason]


class ModelHour(Reply):
    time: Time
    temperature: float | None
    humidity: float | None = about("The median, which is what `wet_rh` is compared with.")
    wet: bool | None
    wet_from: WetFrom | None = about("What decided `wet`: a leaf sensor, rain, or humidity.")
    rain: float | None
    leaf_wetness: float | None
    filled: bool = about("A short gap, filled from the hours beside it.")


class DayDetail(Wetness):
    """The wet threshold is that of the night which ends on this day."""

    verdict: RiskDay | None
    reason: str | None
    notes: list[str]
    start: Time | None = Field(serialization_alias="from", description="Null for a count, which has no hours.")
    stop: Time | None = Field(serialization_alias="to")
    hours: list[ModelHour] = about("Those that have passed, missing ones too.")


@routes.get("/api/v1/fields/{id}/season")
def get_season(
    call: Call,
    id: Name,
    first: Annotated[Day | None, Field(alias="from")] = None,
    last: Annotated[Day | None, Field(alias="to")] = None,
) -> Season:
    """Each model's value, total and level for each day, over two years at most. By default, the newest."""
    with call.hub.db.read() as connection:
        field = fields.get(connection, id)
        crop = call.hub.crops.get(field.crop)
        found, recorded = seasons.season(connection, field, crop, first, last), records.every(connection, id)
    models = [
        reports.model(model, thresholds, call.say)
        | records.season(field, crop, model.id, recorded)._asdict()
        | {"days": [_risk_day(field, day, model.wetness, call.hub.now()) for day in days]}
        for model, thresholds, days in found
    ]
    return Season.model_validate({"models": models})


@routes.get("/api/internal/fields/{id}/models/{model}/days/{date}")
def get_day(call: Call, id: Name, model: Name, date: Day) -> DayDetail:
    """One model's verdict on one day, and the hours just as it saw them."""
    with call.hub.db.read() as connection:
        field = fields.get(connection, id)
        crop = call.hub.crops.get(field.crop)
        only_counted = model in crop.counts and model not in crop.models
        seen = None if only_counted else seasons.model_day(connection, field, crop, model, date)
        verdict = risk.verdict_on(connection, id, model, date)
        station, until = stations.get(connection, field.station), min(seasons.night_end(field, date), call.hub.now())
        wetness = reports.wetness(connection, station, until, call.say)
    notes = verdicts.notes(crop.models[model], verdict) if verdict and seen else []
    shown = verdict and _risk_day(field, verdict, bool(seen) and crop.models[model].wetness, call.hub.now())
    notes = notes if shown and shown.in_progress else verdicts.once_over(notes)
    said = {"reason": verdict and call.say(verdict.reason), "notes": list(map(call.say, notes))}
    hours = seen._asdict() if seen else {"start": None, "stop": None, "hours": []}
    return DayDetail.model_validate({"verdict": shown} | wetness | said | hours)


def _risk_day(field: fields.Field, day: risk.Figures | verdicts.Verdict, wetness: bool, now: int) -> RiskDay:
    in_progress = day.provisional and not field.is_day_over(datetime.date.fromisoformat(day.date), wetness, now)
    return RiskDay.model_validate(day._asdict() | {"in_progress": in_progress})
