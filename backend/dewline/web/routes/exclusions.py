"""Exclusions: a failed sensor's values, struck out for a range."""

from pydantic import Field

from dewline import reports, stations
from dewline.observations import exclusions
from dewline.web.channel_fields import ChannelId
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Name, Number, Offset, Page, Reply, Time, When, about

routes = Routes("Stations")


class Exclusion(Reply):
    id: int
    channel: ChannelId
    start: Time = Field(serialization_alias="from")
    stop: Time | None = Field(serialization_alias="to", description="Null while the sensor is still broken.")
    files: list[str] = about("The imported files that it strikes, besides the station's live readings.")
    summary: str = about("What is struck out, and what fills its place.")


class NewExclusion(Body):
    channel: Name
    start: When = Field(alias="from")
    stop: When | None = Field(None, alias="to", description="A date is included. Leave it out for an open end.")


@routes.get("/api/v1/stations/{id}/exclusions")
def list_exclusions(call: Call, id: Name, offset: Offset = 0, limit: Limit = 50) -> Page[Exclusion]:
    """A station's exclusions, earliest first."""
    with call.hub.db.read() as connection:
        station = stations.get(connection, id)
        return Page[Exclusion].of(
            exclusions.of(connection, id),
            offset,
            limit,
            lambda each: Exclusion(**reports.exclusion(connection, station, each, call.say)),
        )


@routes.post("/api/v1/stations/{id}/exclusions", status=201, once=True)
def add_exclusion(call: Call, id: Name, body: NewExclusion) -> Exclusion:
    """Strike out a channel for a range, so that a neighbour's file can fill it. Hours and risk follow."""
    with call.change() as connection:
        station = stations.get(connection, id)
        start, stop = station.parse_range(body.start, body.stop, call.hub.now())
        added = exclusions.add(connection, id, body.channel, start, stop)
    with call.hub.db.read() as connection:
        return Exclusion(**reports.exclusion(connection, station, added, call.say))


@routes.delete("/api/v1/stations/{id}/exclusions/{exclusion}")
def delete_exclusion(call: Call, id: Name, exclusion: Number) -> None:
    """Take an exclusion back, so that its values count again."""
    with call.change() as connection:
        exclusions.delete(connection, id, exclusion)
