"""Stations: their settings, health, latest reading, raw lines and calibrations."""

import sqlite3
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

from dewline import channels, fields, reports, stations, times
from dewline.agronomy import calibration
from dewline.errors import NotFound
from dewline.observations import calibrating, health, lines, live, streams
from dewline.observations.derive import configure
from dewline.observations.wet_rule import Kind
from dewline.stations import calibrations
from dewline.text import encodable
from dewline.web.channel_fields import ChannelId, with_keys
from dewline.web.routes.health import Notice
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Name, Number, Offset, Page, Reply, Search, Time, When, about, optional

routes = Routes("Stations")


class BridgeReport(Reply):
    """The last report that the station's bridge sent."""

    host: str | None = None
    port: str | None = None
    problem: str | None = None
    backlog: int | None = Field(None, description="Lines that it has yet to send.")
    dropped: int | None = None
    reconnects: int | None = None

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_none(cls, value: Any, check: ValidatorFunctionWrapHandler) -> Any:
        """A report comes from outside, so a value of the wrong type is left out rather than failing the reply."""
        try:
            return check(encodable(value) if isinstance(value, str) else value)
        except ValidationError:
            return None


class Wetness(Reply):
    wet_rh: float = about("The humidity from which leaves count as wet: the threshold in force.")
    wet_rule: Kind = about("Where that threshold comes from.")
    fog_rh: float | None = about("What the sensor reads in fog, once that is learnt.")
    fog_nights: int = about("The foggy nights that it has learnt from.")
    wet_leaf: float = about("The leaf wetness from which an hour is wet.")
    wetness: str = about("All of this in a grower's words.")


class Station(Wetness):
    id: str
    zone: str
    columns: str | None = about("With `units` and `scale`, how to read another sketch's live lines.")
    units: str | None
    scale: str | None
    latitude: float | None
    longitude: float | None
    elevation: float | None = about("Metres above sea level.")
    forecast: bool = about("Whether its latitude and longitude, once it has both, are sent for a forecast.")
    topic: str | None = about("The MQTT topic filter whose messages are its lines.")
    simulated: bool
    state: health.State
    channels: list[ChannelId] = about("Those that it has measured.")
    unread: list[str] = about("The labels of values on its live port that are not read.")
    first_reading: Time | None
    last_reading: Time | None
    interval: float | None = about("Seconds between its last few readings.")
    lines: int
    rejected: int
    missing: int = about("Lines that the bridge numbered and the hub does not have.")
    bridge: BridgeReport | None
    notices: list[Notice]


def _limits(name: str) -> Any:
    """Only documents the limits. The operation enforces them, so that the command refuses in the same words."""
    low, high = stations.LIMITS[name]
    return Field(json_schema_extra={"minimum": low, "maximum": high})


class StationChange(Body):
    """What is left out stays as it is, and null unsets. A `wet_rh` of null goes back to the learnt threshold."""

    zone: Name = optional()
    wet_rh: Annotated[float, _limits("wet_rh")] | None = optional()
    wet_leaf: Annotated[float, _limits("wet_leaf")] = optional()
    columns: Name | None = optional()
    units: Literal["c", "f"] | None = optional()
    scale: Literal["counts", "percent"] | None = optional()
    latitude: Annotated[float, _limits("latitude")] | None = optional()
    longitude: Annotated[float, _limits("longitude")] | None = optional()
    elevation: Annotated[float, _limits("elevation")] | None = optional()
    forecast: bool = optional()
    topic: str | None = optional()


@with_keys(channels.SHOWN_VALUES)
class Reading(Reply):
    """Calibrated, except the raw counts. A value that this reading lacks is null, never an earlier one."""

    time: Time
    station: str
    clock: Literal["unsynced"] | None = about("Set when the station's clock was not synchronised.")


class RawLine(Reply):
    n: int
    time: Time
    text: str = about("Bytes that are not printable UTF-8 are written as backslash escapes.")


class RawLines(Reply):
    items: list[RawLine] = about("Newest first.")


class Calibration(Reply):
    id: int
    channel: ChannelId
    since: Time | None = about("It holds from then, or from the start, until the channel's next.")
    offset: float | None
    zero: float | None
    full: float | None
    per_tip: float | None


class AddedCalibration(Calibration):
    replaced: Calibration | None = about("The channel's calibration from the same time, which is now deleted.")


class NewCalibration(Body):
    channel: ChannelId
    since: When | None = None
    offset: float | None = Field(None, description="For a channel that is calibrated by an offset: what to add.")
    zero: float | None = Field(None, description="For one that is calibrated by two points: the counts at 0 %.")
    full: float | None = Field(None, description="The counts at 100 %.")
    per_tip: float | None = Field(None, description="For a rain gauge that sends tips: the mm of each.")
    scale: Annotated[calibrating.Scale, about("Of `zero` and `full`: counts, unless the sensor sends percent.")] = (
        optional()
    )


class SensorValue(Reply):
    channel: ChannelId
    time: Time
    value: float
    scale: calibrating.Scale | None = about("Of a channel that is calibrated by two points.")
    counts: tuple[int, int] | None = about("Those that an uncalibrated 0 % and 100 % stand for.")


class SensorValues(Reply):
    items: list[SensorValue]


def station_reply(call: Call, connection: sqlite3.Connection, station: stations.Station) -> Station:
    now = call.hub.now()
    wetness = reports.wetness(connection, station, now, call.say)
    return Station(**station._asdict() | wetness | reports.station_health(connection, station, now, call.say))


@routes.get("/api/v1/stations")
def list_stations(
    call: Call, q: Search = "", order: Literal["id", "worst"] = "id", offset: Offset = 0, limit: Limit = 50
) -> Page[Station]:
    """The stations, by id or worst first: the silent ones, then those with warnings, then the rest."""
    with call.hub.db.read() as connection:
        words = fields.fold(q).split()
        found = [station for station in stations.every(connection) if all(each in station.id for each in words)]
        if order == "worst":
            found.sort(key=lambda station: _worst_first(health.of(connection, station, call.hub.now())))
        return Page[Station].of(found, offset, limit, lambda station: station_reply(call, connection, station))


@routes.get("/api/v1/stations/{id}")
def get_station(call: Call, id: Name) -> Station:
    """A station's settings and health."""
    with call.hub.db.read() as connection:
        return station_reply(call, connection, stations.get(connection, id))


@routes.patch("/api/v1/stations/{id}")
def change_station(call: Call, id: Name, body: StationChange) -> Station:
    """Change a station's settings. What they alter is worked out again."""
    with call.change() as connection:
        configure(connection, id, **body.model_dump(exclude_unset=True))
    return get_station(call, id)


@routes.get("/api/v1/stations/{id}/latest")
def get_latest(call: Call, id: Name) -> Reading:
    """A station's newest reading, however old."""
    with call.hub.db.read() as connection:
        latest = live.latest(connection, call.hub.live, stations.get(connection, id))
    if latest is None:
        raise NotFound("error.station.no_reading", station=id)
    return Reading.model_validate(latest)


@routes.get("/api/internal/stations/{id}/lines")
def list_lines(call: Call, id: Name, limit: Annotated[int, Field(ge=1, le=200)] = 20) -> RawLines:
    """The last lines from a station's serial port."""
    with call.hub.db.read() as connection:
        known = streams.every(connection, stations.get(connection, id).id)
        sending = [each for each in known if each.live and each.last]
        if not sending:
            return RawLines(items=[])
        stream = max(sending, key=lambda each: each.stop or each.received)
        found = lines.live_numbered(connection, stream, stream.last - limit + 1, stream.last)
    items = [RawLine(n=each.n, time=stream.time_of(each), text=_printable(each.data)) for each in reversed(found)]
    return RawLines(items=items)


@routes.get("/api/v1/stations/{id}/calibrations")
def list_calibrations(call: Call, id: Name, offset: Offset = 0, limit: Limit = 50) -> Page[Calibration]:
    """A station's calibrations, oldest first."""
    with call.hub.db.read() as connection:
        found = calibrations.of(connection, stations.get(connection, id).id)
    return Page[Calibration].of(found, offset, limit, _calibration)


@routes.get("/api/internal/stations/{id}/uncalibrated")
def list_uncalibrated(call: Call, id: Name) -> SensorValues:
    """Each channel's last value as its sensor gave it."""
    with call.hub.db.read() as connection:
        found = calibrating.uncalibrated(connection, stations.get(connection, id))
    counts = {name: (analog.zero, analog.full) for name, analog in channels.ANALOG.items()}
    return SensorValues(items=[SensorValue(**each._asdict(), counts=counts.get(name)) for name, each in found.items()])


@routes.post("/api/v1/stations/{id}/calibrations", status=201, once=True)
def add_calibration(call: Call, id: Name, body: NewCalibration, replace: bool = True) -> AddedCalibration:
    """Calibrate a channel, in place of any calibration of it from the same time. Hours and risk follow.

    With `replace=false`, a channel that is calibrated already needs `since`.
    """
    with call.change() as connection:
        since = calibrations.parse_since(body.since, stations.get(connection, id).zone, call.hub.now())
        given = calibration.Calibration(body.channel, since, body.offset, body.zero, body.full, per_tip=body.per_tip)
        added, replaced = calibrating.add(connection, id, given, body.scale or "counts", replace=replace)
    return AddedCalibration(**dict(_calibration(added)), replaced=_calibration(replaced) if replaced else None)


@routes.delete("/api/v1/stations/{id}/calibrations/{calibration}")
def delete_calibration(call: Call, id: Name, calibration: Number) -> None:
    """Take a calibration back."""
    with call.change() as connection:
        calibrations.delete(connection, id, calibration)


def _worst_first(found: health.StationHealth) -> tuple[bool, bool]:
    return found.state != "silent", all(each.severity != "warning" for each in found.findings)


def _calibration(found: calibration.Calibration) -> Calibration:
    return Calibration(**found._asdict() | {"since": None if found.since <= times.EARLIEST else found.since})


def _printable(data: bytes) -> str:
    text = data.removesuffix(b"\r").decode(errors="backslashreplace")
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
