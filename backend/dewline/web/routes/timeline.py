"""A field's timeline, and the report on its season."""

import datetime
from typing import Annotated

from pydantic import Field

from dewline import fields
from dewline.agronomy.cover import End, Kind
from dewline.agronomy.models import Level
from dewline.ahead import timeline
from dewline.fields import season_report
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Day, Name, Reply, Time, Worded, about

routes = Routes("Fields")


class Period(Reply):
    start: Time = Field(serialization_alias="from")
    stop: Time = Field(serialization_alias="to")


class TimelineInfection(Period):
    covered: bool = about("From its first hour to its last.")
    forecast: bool = about("Some of it is still to come.")


class TimelineCover(Period):
    """What one spray gave. A spray with no time counts from noon."""

    sprayed: datetime.date
    until: datetime.date = about("The last day that it covers.")
    ended: bool
    ends_by: End = Field(validation_alias="why", description="Why it ended, or will if no more rain falls.")
    product: str | None
    record: int | None
    forecast: bool = about("The forecast ends it sooner than what has been measured does.")
    summary: Worded


class TimelineDay(Reply):
    date: datetime.date
    level: Level
    forecast: bool


class TimelineTarget(Reply):
    id: str
    name: Worded
    kind: str = about("disease or pest.")
    days: list[TimelineDay]
    infections: list[TimelineInfection] = about("By the model that leads, at the stages when the crop is at risk.")
    covers: list[TimelineCover]


class TimelineRain(Reply):
    date: datetime.date
    depth: float = about("In mm.")
    source: timeline.RainSource
    at_least: bool = about("The gauge has only part of the day.")


class TimelineSpray(Reply):
    record: int = Field(validation_alias="id")
    date: datetime.date
    time: datetime.time | None
    targets: list[str]
    product: str | None
    kind: Kind | None = Field(validation_alias="spray_kind")


class Timeline(Reply):
    first: datetime.date
    last: datetime.date
    measured_to: Time | None = about("The end of the last hour with readings.")
    forecast: bool = about("Some of it comes from the forecast, whose credit must then be shown.")
    rain: list[TimelineRain] = about("A day that is absent is not known to be dry. Today's may also have a forecast.")
    sprays: list[TimelineSpray]
    targets: list[TimelineTarget]


class TargetReport(Reply):
    id: str
    name: Worded
    summary: Worded
    watched: bool = about("False if no model of it can run at this station. The figures then mean nothing.")
    infections: int = about("The number of infection periods.")
    uncovered: list[Period] = about("Those that no spray covered from start to end.")
    sprayed: int = about("The number of days with a recorded spray.")
    called_for: list[datetime.date] = about("The sprays of a grower who followed the advice.")
    weekly: int = about("The sprays of a weekly calendar, over the days when the crop was at risk.")
    unknown_days: int = about("Days with no level, which count towards neither.")
    last_day: datetime.date | None = about("The season's last day with readings, so far.")
    last_level: Level
    ending: Worded = about("Those two in words.")


class SeasonReport(Reply):
    targets: list[TargetReport] = about("The diseases.")
    method: Worded


@routes.get("/api/v1/fields/{id}/timeline")
def get_timeline(
    call: Call,
    id: Name,
    first: Annotated[Day | None, Field(alias="from")] = None,
    last: Annotated[Day | None, Field(alias="to")] = None,
) -> Timeline:
    """Infection periods, rain, sprays and the cover that each gave. By default, four weeks and the forecast."""
    with call.hub.db.read() as connection:
        found = timeline.of(connection, fields.get(connection, id), call.hub.crops, call.hub.now(), first, last)
    targets = [
        line._asdict()
        | {"covers": [cover._asdict() | {"summary": said, "forecast": cut} for cover, said, cut in line.covers]}
        for line in found.targets
    ]
    return call.reply(Timeline, found._asdict() | {"targets": targets})


@routes.get("/api/v1/fields/{id}/report")
def get_report(call: Call, id: Name) -> SeasonReport:
    """Each disease's uncovered infection periods, and the sprays that the advice called for beside weekly ones."""
    with call.hub.db.read() as connection:
        field = fields.get(connection, id)
        return call.reply(SeasonReport, season_report.of(connection, field, call.hub.crops.get(field.crop)))
