"""Stations: their settings, health, latest reading, raw lines and calibrations."""

import sqlite3
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

from dewline import stations, times
from dewline.agronomy import calibration
from dewline.errors import NotFound
from dewline.observations import health, lines, live, readings, streams
from dewline.observations.configure import configure
from dewline.observations.series import Channel
from dewline.stations import calibrations
from dewline.text import encodable
from dewline.web.routes.health import Notice, worded
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Name, Number, Offset, Page, Reply, Search, Time, When, about, optional

routes = Routes("Stations")


class BridgeReport(Reply):
    """The bridge's last word on itself."""

    host: str | None = None
    port: str | None = None
    problem: str | None = None
    backlog: int | None = Field(None, description="Lines that it has yet to send.")
    dropped: int | None = None
    reconnects: int | None = None

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_none(cls, value: Any, check: ValidatorFunctionWrapHandler) -> Any:
        """Anything that can reach the broker can send a report."""
        try:
            return check(encodable(value) if isinstance(value, str) else value)
        except ValidationError:
            return None


class Station(Reply):
    id: str
    zone: str
    wet_rh: float = about("The humidity from which leaves count as wet.")
    columns: str | None = about("With `units` and `scale`, how to read another sketch's live lines.")
    units: str | None
    scale: str | None
    latitude: float | None
    longitude: float | None
    simulated: bool
    state: health.State
    first_reading: Time | None
    last_reading: Time | None
    interval: float | None = about("Seconds between readings.")
    lines: int
    rejected: int
    missing: int = about("Lines that the bridge numbered and the hub does not have.")
    bridge: BridgeReport | None
    notices: list[Notice]


class StationChange(Body):
    """What is left out stays as it is, and null unsets."""

    zone: Name = optional()
    wet_rh: Annotated[float, Field(ge=50, le=100)] = optional()
    columns: Name | None = optional()
    units: Literal["c", "f"] | None = optional()
    scale: Literal["counts", "percent"] | None = optional()
    latitude: Annotated[float, Field(ge=-90, le=90)] | None = optional()
    longitude: Annotated[float, Field(ge=-180, le=180)] | None = optional()


class Reading(Reply):
    """Calibrated, but for the raw counts. A value that this reading lacks is null, never an earlier one."""

    time: Time
    station: str
    temperature: float | None
    humidity: float | None
    soil: float | None
    light: float | None
    soil_raw: int | None
    light_raw: int | None
    clock: Literal["unsynced"] | None = about("Set when the station's clock was not synchronised.")


class RawLine(Reply):
    n: int
    time: Time
    text: str = about("Bytes that are not printable UTF-8 are written as backslash escapes.")


class RawLines(Reply):
    items: list[RawLine] = about("Newest first.")


class Calibration(Reply):
    id: int
    channel: Channel
    since: Time | None = about("It holds from then, or from the start, until the channel's next.")
    offset: float | None
    zero: float | None
    full: float | None


class NewCalibration(Body):
    channel: Channel
    since: When | None = None
    offset: float | None = Field(None, description="For temperature and humidity: what to add.")
    zero: float | None = Field(None, description="For soil and light: the counts at 0 %, that is dry or dark.")
    full: float | None = Field(None, description="The counts at 100 %.")


def shaped(call: Call, connection: sqlite3.Connection, station: stations.Station) -> Station:
    found = health.of(connection, station, call.hub.now())
    more = {
        "first_reading": readings.first_time(connection, station),
        "interval": found.interval and found.interval / times.SECOND,
        "notices": worded(call, found.findings),
    }
    return Station(**station._asdict() | vars(found) | more)


@routes.get("/api/v1/stations")
def list_stations(
    call: Call, q: Search = "", order: Literal["id", "worst"] = "id", offset: Offset = 0, limit: Limit = 50
) -> Page[Station]:
    """The stations, by id or worst first: the silent ones, then those with warnings, then the rest."""
    with call.hub.db.read() as connection:
        found = [station for station in stations.every(connection) if q.strip().casefold() in station.id]
        if order == "worst":
            found.sort(key=lambda station: _soundness(health.of(connection, station, call.hub.now())))
        return Page[Station].of(found, offset, limit, lambda station: shaped(call, connection, station))


@routes.get("/api/v1/stations/{id}")
def get_station(call: Call, id: Name) -> Station:
    """A station's settings and health."""
    with call.hub.db.read() as connection:
        return shaped(call, connection, stations.get(connection, id))


@routes.patch("/api/v1/stations/{id}")
def change_station(call: Call, id: Name, body: StationChange) -> Station:
    """Change a station's settings. What they alter is worked out again."""
    with call.hub.db.write() as connection:
        configure(connection, id, **body.model_dump(exclude_unset=True))
    call.run_pending_jobs()
    return get_station(call, id)


@routes.get("/api/v1/stations/{id}/latest")
def get_latest(call: Call, id: Name) -> Reading:
    """A station's newest reading, however old."""
    with call.hub.db.read() as connection:
        latest = live.latest(connection, call.hub.live, stations.get(connection, id))
    if latest is None:
        raise NotFound(f"Station {id!r} has no reading yet.")
    return Reading.model_validate(latest)


@routes.get("/api/internal/stations/{id}/lines")
def list_lines(call: Call, id: Name, limit: Annotated[int, Field(ge=1, le=200)] = 20) -> RawLines:
    """The last lines from a station's serial port."""
    with call.hub.db.read() as connection:
        sending = [
            each for each in streams.every(connection, stations.get(connection, id).id) if each.live and each.last
        ]
        if not sending:
            return RawLines(items=[])
        stream = max(sending, key=lambda each: each.stop or each.received)
        found = lines.live_numbered(connection, stream, stream.last - limit + 1, stream.last)
    return RawLines(
        items=[RawLine(n=each.n, time=stream.time_of(each), text=_legible(each.data)) for each in found[::-1]]
    )


@routes.get("/api/v1/stations/{id}/calibrations")
def list_calibrations(call: Call, id: Name, offset: Offset = 0, limit: Limit = 50) -> Page[Calibration]:
    """A station's calibrations, oldest first."""
    with call.hub.db.read() as connection:
        found = calibrations.of(connection, stations.get(connection, id).id)
    return Page[Calibration].of(found, offset, limit, _calibration)


@routes.post("/api/v1/stations/{id}/calibrations", status=201)
def add_calibration(call: Call, id: Name, body: NewCalibration) -> Calibration:
    """Calibrate a channel, in place of any calibration of it from the same time. Hours and risk follow."""
    with call.hub.db.write() as connection:
        station = stations.get(connection, id)
        since = times.EARLIEST if body.since is None else times.parse(body.since, station.zone)
        given = calibration.Calibration(body.channel, since, body.offset, body.zero, body.full)
        added = calibrations.add(connection, id, given)
    call.run_pending_jobs()
    return _calibration(added)


@routes.delete("/api/v1/stations/{id}/calibrations/{calibration}")
def delete_calibration(call: Call, id: Name, calibration: Number) -> None:
    """Take a calibration back."""
    with call.hub.db.write() as connection:
        calibrations.delete(connection, id, calibration)
    call.run_pending_jobs()


def _soundness(found: health.StationHealth) -> tuple[bool, bool]:
    return found.state != "silent", all(notice.severity != "warning" for notice in found.findings)


def _calibration(found: calibration.Calibration) -> Calibration:
    return Calibration(**found._asdict() | {"since": None if found.since <= times.EARLIEST else found.since})


def _legible(data: bytes) -> str:
    text = data.removesuffix(b"\r").decode(errors="backslashreplace")
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
