"""What a station has measured: as a chart's series, as hours, and as CSV."""

import re
import sqlite3
import threading
from typing import Annotated, Literal

from flask import Response
from pydantic import Field

from dewline import exports, stations, times
from dewline.channels import CHANNELS
from dewline.hub import Hub
from dewline.observations import hours, readings, series
from dewline.web.channel_fields import ChannelId, WetFrom, with_keys
from dewline.web.problems import Refusal
from dewline.web.routing import Call, Routes
from dewline.web.schemas import From, Name, Reply, Time, To, about

routes = Routes("History")

# A download holds one of the server's threads for as long as its client takes.
DOWNLOADS_AT_ONCE = 2


class Point(Reply):
    """One step. Flagged values are not in `mean`, `min` or `max`. A point without them is a gap in the line."""

    time: Time
    mean: float | None
    min: float | None
    max: float | None
    flagged: bool = about("A quality check left out values in this step.")
    flagged_value: float | None = about("Their mean, where it is known.")


class Series(Reply):
    station: str
    zone: str
    channel: ChannelId
    start: Time = Field(serialization_alias="from")
    stop: Time = Field(serialization_alias="to")
    source: Literal["readings", "hours"]
    step: float = about("In seconds.")
    points: list[Point]


@with_keys(CHANNELS)
class Hour(Reply):
    """Calibrated, and without the single values that a check flagged."""

    time: Time
    temperature_min: float | None
    temperature_max: float | None
    temperature_q3: float | None = about("Reached for a quarter of the hour.")
    humidity_min: float | None
    humidity_max: float | None
    humidity_median: float | None
    wet: bool | None
    wet_from: WetFrom | None = about("What decided `wet`: a leaf sensor, rain, or humidity.")
    wet_rh: float | None = about("The humidity threshold that was in force.")
    temperature_coverage: float
    humidity_coverage: float
    stuck: bool = about("Temperature and humidity are those of a dead sensor.")
    doubtful: bool = about("Live streams overlap and disagree, so the models do not use it.")
    temperature_counts: bool = about("The models use this hour's temperature.")
    humidity_counts: bool = about("The models use its humidity, and a `wet` that comes from it.")
    rain_counts: bool = about("The models use its rain.")


class Hours(Reply):
    items: list[Hour]
    next: Time | None = about("The `from` of the next page, if there is one.")


def _hours(connection: sqlite3.Connection, station: stations.Station, start: int, stop: int) -> list[Hour]:
    gauged = hours.gauged(connection, station, start, stop)
    return [
        Hour(
            **dict.fromkeys(CHANNELS) | hour._asdict() | dict(hour.more),
            temperature_counts=hour.counts("temperature"),
            humidity_counts=hour.counts("humidity"),
            rain_counts=hour.time in gauged,
        )
        for hour in hours.between(connection, station, start, stop)
    ]


@routes.get("/api/v1/stations/{id}/series")
def get_series(call: Call, id: Name, channel: ChannelId, start: From = None, stop: To = None) -> Series:
    """A channel over up to 20 years, in about 1,000 steps that keep the extremes.

    By default it ends with the station's last reading, and spans a day.
    """
    with call.hub.db.read() as connection:
        station = stations.get(connection, id)
        begin, end = times.parse_range(start, stop, station.zone)
        if stop is None:
            last = readings.last_time(connection, station)
            last = call.hub.now() // times.HOUR * times.HOUR if last is None else last
            end = last + times.SECOND if last >= begin else begin + times.DAY
        if start is None:
            begin = end - times.DAY
        source, step, points = series.of(connection, station, channel, begin, end)
    asked = {"station": id, "zone": station.zone, "channel": channel, "start": begin, "stop": end}
    return Series.model_validate(asked | {"source": source, "step": step / times.SECOND, "points": points})


@routes.get("/api/v1/stations/{id}/hours")
def list_hours(
    call: Call, id: Name, start: From = None, stop: To = None, limit: Annotated[int, Field(ge=1, le=5000)] = 500
) -> Hours:
    """A station's hours as stored, oldest first. An hour with no reading has no item."""
    with call.hub.db.read() as connection:
        station = stations.get(connection, id)
        begin, end = times.parse_range(start, stop, station.zone)
        following = series.hour_after(connection, station, begin, end, limit)
        return Hours(items=_hours(connection, station, begin, end if following is None else following), next=following)


@routes.get("/api/v1/export/{table}", gives="text/csv")
def export_csv(
    call: Call,
    table: exports.Table,
    station: Annotated[list[Name], Field(default_factory=list, max_length=50, description="By default, all.")],
    start: From = None,
    stop: To = None,
) -> Response:
    """The same CSV as `dewline export`, streamed.

    Dates are in the stations' zone, or in the hub's if they have several.
    """
    with call.hub.db.read() as connection:
        chosen, zone = exports.choose(connection, station, call.hub.settings.tz)
    begin, end = times.parse_range(start, stop, zone)
    name = re.sub(r"[^a-z0-9_-]", "", "-".join(["dewline", *station[:3], table]))
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    downloads = call.keep(_downloads)
    if not downloads.acquire(blocking=False):
        raise Refusal(429, "downloads", {"Retry-After": "10"})
    response = Response(exports.as_csv(call.hub.db, table, chosen, begin, end), headers=headers, mimetype="text/csv")
    response.call_on_close(downloads.release)
    return response


def _downloads(_: Hub) -> threading.Semaphore:
    return threading.Semaphore(DOWNLOADS_AT_ONCE)
