"""Everything on the dashboard's first page, in one request."""

import sqlite3

from dewline import channels, reports, stations
from dewline.agronomy.models import Level
from dewline.fields import advice
from dewline.web.channel_fields import with_keys
from dewline.web.routes import health
from dewline.web.routes.risk import Field, FieldLimit, crop_names
from dewline.web.routes.stations import Reading, Station, station_reply
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Name, Offset, Page, Reply, Search, about

routes = Routes("Dashboard")

MOST_WITHOUT_FIELD = 5


class PestNow(Reply):
    """A rule of thumb on the last few minutes. It is no part of the field's level."""

    id: str
    name: str
    source: str
    score: float | None = about("From 0 to 100.")
    level: Level
    reason: str


class TodayField(Field):
    conditions: list[PestNow]


@with_keys(channels.CHANNELS)
class Trends(Reply):
    """The change over the last hour. Null with less than half an hour of readings, or if the channel is summed."""


@with_keys(name for name, channel in channels.CHANNELS.items() if channel.summary == "sum")
class Totals(Reply):
    """Over the last 24 hours. Null when more than five of them have no value."""


class StationNow(Station):
    latest: Reading | None
    trends: Trends
    totals: Totals


class LevelCounts(Reply):
    """The fields that match the search."""

    high: int = 0
    moderate: int = 0
    unknown: int = 0
    low: int = 0
    out_of_season: int = 0


class Today(Reply):
    fields: Page[TodayField]
    levels: LevelCounts
    stations: list[StationNow] = about("Those of the fields on this page, then a few that have no field.")
    notices: list[health.Notice] = about("The hub's own.")


@routes.get("/api/internal/today")
def get_today(
    call: Call, q: Search = "", level: Level | None = None, offset: Offset = 0, limit: FieldLimit = 10
) -> Today:
    """Fields worst first, with their stations' readings and problems. Only a search finds past seasons."""
    now, names_of_crops = call.hub.now(), crop_names(call) if q else {}
    with call.hub.db.read() as connection:
        page = advice.page(
            connection,
            now,
            search=q,
            level=level,
            crop_names=names_of_crops,
            past_seasons=bool(q),
            limit=limit,
            offset=offset,
        )
        shown = [_field(call, connection, risk) for risk in page.fields]
        names = list(dict.fromkeys(field.station for field in shown))
        if not (q or level or offset):
            names += stations.without_field(connection, MOST_WITHOUT_FIELD)
        watching = [_station(call, connection, name) for name in names]
    return Today(
        fields=Page[TodayField].at(offset, page.total, shown),
        levels=LevelCounts(**{name or "out_of_season": count for name, count in page.by_level.items()}),
        stations=watching,
        notices=reports.hub_health(call.hub, call.say)["notices"],
    )


@routes.get("/api/internal/stations/{id}/now")
def get_station_now(call: Call, id: Name) -> StationNow:
    """A station with its latest reading, trends and totals."""
    with call.hub.db.read() as connection:
        return _station(call, connection, id)


def _field(call: Call, connection: sqlite3.Connection, risk: advice.FieldRisk) -> TodayField:
    return TodayField(**reports.field_with_conditions(call.hub, connection, risk, call.say))


def _station(call: Call, connection: sqlite3.Connection, name: str) -> StationNow:
    station = stations.get(connection, name)
    now = reports.station_now(call.hub, connection, station)
    return StationNow.model_validate(dict(station_reply(call, connection, station)) | now)
