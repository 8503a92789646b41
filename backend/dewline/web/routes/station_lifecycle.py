"""Renaming and deleting a station."""

from dewline.stations import lifecycle
from dewline.web.routes.stations import Station, get_station
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Name, Reply, Worded, about

routes = Routes("Stations")


class NewId(Body):
    id: Name


class StationContents(Reply):
    station: str
    readings: int
    imports: int
    calibrations: int
    exclusions: int
    tokens: int
    records: int = about("Those of its fields.")
    fields: list[str] = about("Their names.")
    former_fields: list[str] = about("They have moved to another station, and lose only their hours at this one.")
    has_bridge: bool = about("A bridge that still sends makes the station anew.")
    summary: Worded


@routes.post("/api/v1/stations/{id}/rename", once=True)
def rename_station(call: Call, id: Name, body: NewId) -> Station:
    """Give a station another id. Its tokens go on working, and so does a bridge that sends under the old id."""
    with call.change() as connection:
        lifecycle.rename(connection, id, body.id)
    return get_station(call, body.id)


@routes.get("/api/v1/stations/{id}/contents")
def get_station_contents(call: Call, id: Name) -> StationContents:
    """What would go with a station if it were deleted."""
    with call.hub.db.read() as connection:
        return call.reply(StationContents, lifecycle.contents(connection, id))


@routes.delete("/api/v1/stations/{id}")
def delete_station(call: Call, id: Name, with_data: bool = False) -> StationContents:
    """Delete a station, and say what went with it. One that has anything is refused without `with_data=true`."""
    with call.change() as connection:
        deleted = lifecycle.delete(connection, id, with_data=with_data)
    return call.reply(StationContents, deleted)
