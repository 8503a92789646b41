"""What may come: tonight's outlook and the forecast."""

from typing import Any

from pydantic import Field

from dewline import fields, stations
from dewline.agronomy.decisions import CoverState
from dewline.agronomy.models import Level
from dewline.ahead import days_ahead, forecasts, outlook
from dewline.locales import message
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Name, Reply, Time, Worded, about

routes = Routes("Ahead")


class OutlookNight(Reply):
    """What the outlook would have said that evening, and what came."""

    date: str
    probability: float
    base_rate: float
    wet: bool


class OutlookRecord(Reply):
    """Over the last year, each night predicted from the nights before it only."""

    nights: int
    brier_skill: float | None = about("Above 0, it beats the rate of the previous 30 days; 1 is perfect.")
    summary: Worded
    recent: list[OutlookNight] = about("The last 30, oldest first.")


class Outlook(Reply):
    state: outlook.State
    summary: Worded = about("The chance in words, or why there is none.")
    date: str | None = about("The day on whose noon the night ends. This and the next three are null unless ready.")
    probability: float | None = about("Of six or more wet hours from noon to noon, from 0 to 1.")
    base_rate: float | None
    grounds: Worded | None
    record: OutlookRecord | None


class OutlookEffect(Reply):
    """The field's level at noon, if the rest of the night is wet and if it is dry."""

    if_wet: Level
    if_dry: Level
    summary: Worded


class ForecastModel(Reply):
    id: str
    title: Worded
    value: float | None
    total: float | None
    level: Level


class ForecastTarget(Reply):
    id: str
    name: Worded
    level: Level
    pressure: Level = about("What the weather alone says.")
    headline: Worded
    cover: CoverState = about("With the forecast's rain counted.")
    covered_until: str | None


class ForecastDay(Reply):
    date: str
    level: Level = about("The worst target's, with its stage, cover and counts.")
    pressure: Level = about("By the weather alone.")
    headline: Worded = Field(validation_alias="hedged_headline")
    reason: Worded = Field(validation_alias="hedged_reason")
    targets: list[ForecastTarget] = about("Worst first.")
    models: list[ForecastModel]
    rain: float | None = about("In mm, over the calendar day. For today, what is still to come. Null if unknown.")


class DryHours(Reply):
    """The last dry hours before the next infection period that no spray covers."""

    summary: Worded
    target: str
    start: Time | None = Field(serialization_alias="from", description="Null if no dry spell comes first.")
    stop: Time | None = Field(serialization_alias="to")
    infection_from: Time
    infection_to: Time


class ForecastCredit(Reply):
    """To be shown, with both links, beside anything drawn from the forecast."""

    text: Worded
    url: str = forecasts.HOME
    licence_url: str = forecasts.LICENCE


class Forecast(Reply):
    state: days_ahead.State
    summary: Worded
    fetched: Time | None
    problem: Worded | None = about("Why the last fetch failed.")
    days: list[ForecastDay] = about("From today up to five days on. Empty unless ready.")
    dry_hours: DryHours | None
    credit: ForecastCredit


class FieldAhead(Reply):
    outlook: Outlook
    effect: OutlookEffect | None
    forecast: Forecast


@routes.get("/api/v1/stations/{id}/outlook")
def get_outlook(call: Call, id: Name) -> Outlook:
    """The chance of a wet night, and the outlook's record at this station."""
    with call.hub.db.read() as connection:
        return call.reply(
            Outlook, _with_score(outlook.tonight(connection, stations.get(connection, id), call.hub.now()))
        )


@routes.get("/api/v1/fields/{id}/ahead")
def get_ahead(call: Call, id: Name) -> FieldAhead:
    """Tonight's outlook with what it would do to the field, and the days ahead by the forecast."""
    crops, now = call.hub.crops, call.hub.now()
    with call.hub.db.read() as connection:
        field = fields.get(connection, id)
        tonight = outlook.tonight(connection, stations.get(connection, field.station), now)
        effect = outlook.effect(connection, field, crops, tonight, now)
        forecast = days_ahead.of_field(connection, field, crops, now)
    credited = forecast._asdict() | {"summary": forecast.summary, "credit": {"text": message("ahead.forecast.credit")}}
    return call.reply(FieldAhead, {"outlook": _with_score(tonight), "effect": effect, "forecast": credited})


def _with_score(tonight: outlook.Tonight) -> dict[str, Any]:
    last = tonight.outlook
    score = last and last.record._asdict() | {"summary": outlook.describe_score(last.record), "recent": last.recent}
    return tonight._asdict() | {"record": score}
