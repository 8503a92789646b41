"""What may come: tonight's outlook and the forecast."""

import sqlite3

from dewline import fields, stations
from dewline.agronomy.levels import Level
from dewline.ahead import forecasts, open_meteo, outlook
from dewline.locales import message
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Name, Reply, Time, about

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
    summary: str
    recent: list[OutlookNight] = about("The last 30, oldest first.")


class Outlook(Reply):
    state: outlook.State
    summary: str = about("The chance in words, or why there is none.")
    date: str | None = about("The day on whose noon the night ends. This and the next three are null unless ready.")
    probability: float | None = about("Of six or more wet hours from noon to noon, from 0 to 1.")
    base_rate: float | None
    grounds: str | None
    record: OutlookRecord | None


class OutlookEffect(Reply):
    """The field's level at noon, if the rest of the night is wet and if it is dry."""

    if_wet: Level
    if_dry: Level
    summary: str


class ForecastModel(Reply):
    id: str
    title: str
    value: float | None
    total: float | None
    level: Level


class ForecastDay(Reply):
    date: str
    level: Level = about("By the weather alone.")
    reason: str
    models: list[ForecastModel]


class ForecastCredit(Reply):
    """To be shown, with both links, beside anything drawn from the forecast."""

    text: str
    url: str = open_meteo.HOME
    licence_url: str = open_meteo.LICENCE


class Forecast(Reply):
    state: forecasts.State
    summary: str
    fetched: Time | None
    problem: str | None = about("Why the last fetch failed.")
    days: list[ForecastDay] = about("From today up to five days on. Empty unless ready.")
    credit: ForecastCredit


class FieldAhead(Reply):
    outlook: Outlook
    effect: OutlookEffect | None
    forecast: Forecast


@routes.get("/api/v1/stations/{id}/outlook")
def get_outlook(call: Call, id: Name) -> Outlook:
    """The chance of a wet night, and the outlook's record at this station."""
    with call.hub.db.read() as connection:
        return _outlook(call, _tonight(call, connection, id))


@routes.get("/api/v1/fields/{id}/ahead")
def get_ahead(call: Call, id: Name) -> FieldAhead:
    """Tonight's outlook with what it would do to the field, and the days ahead by the forecast."""
    now = call.hub.now()
    with call.hub.db.read() as connection:
        field = fields.get(connection, id)
        tonight, ahead = _tonight(call, connection, field.station), forecasts.ahead(connection, field, now)
        effect = outlook.effect(connection, field, call.hub.crops, tonight.offered, now)
    return FieldAhead(
        outlook=_outlook(call, tonight),
        effect=effect
        and OutlookEffect(if_wet=effect.wet.level, if_dry=effect.dry.level, summary=call.say(effect.summary)),
        forecast=Forecast(
            state=ahead.state,
            summary=call.say(message(f"ahead.forecast.{ahead.state}")),
            fetched=ahead.fetched,
            problem=ahead.problem,
            days=[_day(call, day) for day in ahead.days],
            credit=ForecastCredit(text=call.say(message("ahead.forecast.credit"))),
        ),
    )


def _tonight(call: Call, connection: sqlite3.Connection, station: str) -> outlook.Tonight:
    zone = stations.get(connection, station).zone
    return outlook.tonight(outlook.get(connection, station), zone, call.hub.now())


def _outlook(call: Call, tonight: outlook.Tonight) -> Outlook:
    made, offered = tonight.outlook, tonight.offered
    record = made and OutlookRecord(
        nights=made.record.nights,
        brier_skill=made.record.brier_skill,
        summary=call.say(outlook.verdict_on(made.record)),
        recent=[OutlookNight(**trial._asdict()) for trial in made.recent],
    )
    return Outlook(
        state=tonight.state,
        summary=call.say(outlook.summary(tonight)),
        date=offered and offered.date,
        probability=offered and offered.probability,
        base_rate=offered and offered.base_rate,
        grounds=call.say(outlook.grounds(offered.inputs)) if offered and offered.inputs else None,
        record=record,
    )


def _day(call: Call, day: forecasts.DayAhead) -> ForecastDay:
    return ForecastDay(
        date=day.date,
        level=day.level,
        reason=call.say(message("ahead.forecast.reason", reason=day.reason)),
        models=[ForecastModel(**model._asdict() | {"title": call.say(model.title)}) for model in day.models],
    )
