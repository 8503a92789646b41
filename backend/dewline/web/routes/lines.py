"""Lines from any device that can POST."""

from dewline import stations
from dewline.web import push
from dewline.web.guard import bearer_of
from dewline.web.problems import Refusal
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Name, Reply, about

routes = Routes("Stations")


class StoredLines(Reply):
    stored: int = about("How many lines were stored, readable or not. It is 0 for a post that was stored before.")


@routes.post("/api/v1/stations/{id}/lines", need="send", takes="text/plain")
def send_lines(call: Call, id: Name) -> StoredLines:
    """Send lines, in any format that a serial port may send.

    The reply comes once they are on the disk. A retry with the same `Idempotency-Key` header is stored once.
    """
    with call.hub.db.read() as connection:
        id = stations.current_id(connection, id)
    if call.caller.station not in (None, id):
        raise Refusal(403, "station_token", station=call.caller.station)
    body = push.read_body(call.request)
    return StoredLines(stored=call.keep(push.Intake).take(call.request, id, bearer_of(call.request) or "", body))
