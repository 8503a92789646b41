"""Moving a field to another station from a date. Before it, the field keeps the old station's hours."""

from datetime import date, timedelta
from sqlite3 import Connection

from dewline import fields, stations, times
from dewline.errors import BadInput
from dewline.fields import Field


def move(connection: Connection, now: int, field: str, station: str, since: date) -> Field:
    """The new station's hours count from the midnight that begins `since`."""
    before, new = fields.get(connection, field), stations.get(connection, station)
    context = {"field": field, "station": station, "day": str(since)}
    if station == before.station:
        raise BadInput("error.move.same", **context)
    if before.planted is None or before.harvest is None:
        raise BadInput("error.move.unconfirmed", **context)
    # One clock goes by several names, such as UTC and Etc/UTC. On another, past days would be cut at other hours.
    season = (before.planted + timedelta(days=count) for count in range((before.harvest - before.planted).days + 2))
    if any(times.start_of(day, new.zone) != times.start_of(day, before.zone) for day in season):
        raise BadInput("error.move.zone", **context, zone=before.zone, other=new.zone)
    if since > before.today(now):
        raise BadInput("error.record.future", day=str(since), today=str(before.today(now)))
    if not before.planted < since <= before.harvest:
        raise BadInput("error.move.season", **context, planted=str(before.planted), harvest=str(before.harvest))
    if before.moves and since <= before.moves[-1].date:
        raise BadInput("error.move.order", **context, last=str(before.moves[-1].date))
    connection.execute("INSERT INTO field_moves VALUES (?, ?, ?)", (field, since.isoformat(), before.station))
    return _put(connection, field, station)


def undo(connection: Connection, field: str) -> Field:
    """Take back the field's last move."""
    if not (made := fields.get(connection, field).moves):
        raise BadInput("error.move.none", field=field)
    connection.execute("DELETE FROM field_moves WHERE field = ? AND date = ?", (field, made[-1].date.isoformat()))
    return _put(connection, field, made[-1].station)


def _put(connection: Connection, field: str, station: str) -> Field:
    connection.execute("UPDATE fields SET station = ? WHERE id = ?", (station, field))
    moved = fields.get(connection, field)
    fields.announce(connection, moved)  # the latitude, which the whole season uses, may differ
    return moved
