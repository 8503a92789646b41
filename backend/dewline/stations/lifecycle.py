"""Renaming and deleting a station. Both reach into every table that names one."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from dewline import changes, stations, stores
from dewline.changes import Change
from dewline.errors import BadInput
from dewline.locales import Message, message
from dewline.stations import Station

_COLUMNS_WITH_ITS_ID = """SELECT tables.name, keys."from"
    FROM sqlite_schema AS tables, pragma_foreign_key_list(tables.name) AS keys
    WHERE tables.type = 'table' AND keys."table" = 'stations' AND keys."to" = 'id'"""
_COUNTED = {
    "readings": "readings WHERE station = :number",
    "imports": "streams WHERE station = :id AND boot_id IS NULL",
    "calibrations": "calibrations WHERE station = :id",
    "exclusions": "exclusions WHERE station = :id",
    "tokens": "tokens WHERE station = :id",
    "records": "records JOIN fields ON fields.id = field WHERE station = :id",
}
_NAMED_AT_MOST = 10


class Contents(NamedTuple):
    """What goes with a station when it is deleted."""

    station: str
    readings: int
    imports: int
    calibrations: int
    exclusions: int
    tokens: int
    records: int
    fields: Sequence[str]  # names
    former_fields: Sequence[str]  # they have moved to another station, and lose only their hours at this one
    has_bridge: bool

    @property
    def is_empty(self) -> bool:
        return not any(self[1:])

    @property
    def summary(self) -> Message:
        parts = [message(f"contents.{name}", count=count) for name in _COUNTED if (count := getattr(self, name))]
        if self.fields:
            parts.append(message("contents.fields", count=len(self.fields), names=_first_few(self.fields)))
        said = [message("contents.goes" if parts else "contents.nothing", station=self.station, parts=parts)]
        if self.former_fields:
            said.append(message("contents.former_fields", names=_first_few(self.former_fields)))
        if self.has_bridge:
            said.append(message("contents.comes_back"))
        return message("contents.sentences", parts=said)


def rename(connection: Connection, station: str, new: str) -> Station:
    """Give a station another id. Its fields keep theirs, and its device may go on sending under the old one."""
    if stations.get(connection, station).id == new:
        return stations.get(connection, new)
    stations.reserve_id(connection, new)
    ids = {"old": station, "new": new}
    connection.execute("PRAGMA defer_foreign_keys = ON")  # until this transaction ends
    for table, column in [("stations", "id"), *connection.execute(_COLUMNS_WITH_ITS_ID).fetchall()]:
        connection.execute(f"UPDATE {table} SET {column} = :new WHERE {column} = :old", ids)
    if _has_device(connection, new):
        connection.execute("INSERT INTO former_station_ids VALUES (:old, :new)", ids)
    # A station's first field is named after it.
    connection.execute("UPDATE fields SET name = :new WHERE station = :new AND name = :old", ids)
    _rekey_alerts(connection, station, new)
    # Events that jobs have yet to take name the old id, so what they asked for is asked again.
    for asset in (stores.records, stores.latest):
        changes.announce(connection, asset, [Change(new)])
    return stations.get(connection, new)


def contents(connection: Connection, station: str) -> Contents:
    keys = stations.get(connection, station)._asdict()

    def names(where: str) -> list[str]:
        return [name for (name,) in connection.execute(f"SELECT name FROM fields WHERE {where} ORDER BY name", keys)]

    counts = {
        name: connection.execute(f"SELECT count(*) FROM {rows}", keys).fetchone()[0] for name, rows in _COUNTED.items()
    }
    return Contents(
        station,
        **counts,
        fields=names("station = :id"),
        former_fields=names("station != :id AND id IN (SELECT field FROM field_moves WHERE station = :id)"),
        has_bridge=_has_bridge(connection, station),
    )


def delete(connection: Connection, station: str, *, with_data: bool = False) -> Contents:
    """Delete a station, and return what went with it. One that has anything goes only `with_data`."""
    found, keys = contents(connection, station), stations.get(connection, station)._asdict()
    if not (with_data or found.is_empty):
        raise BadInput("error.station.has_data", summary=found.summary)
    query = """SELECT station, id FROM fields
        WHERE station = :id OR id IN (SELECT field FROM field_moves WHERE station = :id)"""
    affected = [Change(watching, field=field) for watching, field in connection.execute(query, keys)]
    # The rest goes by ON DELETE CASCADE.
    for rows in (
        "outbox WHERE topic IN (SELECT key FROM alerts WHERE station = :id)",
        "readings WHERE station = :number",
        "more_readings WHERE station = :number",
        "streams WHERE station = :id",
        "field_moves WHERE station = :id",
        "stations WHERE id = :id",
    ):
        connection.execute(f"DELETE FROM {rows}", keys)
    changes.announce(connection, stores.records, affected)
    return found


def _has_device(connection: Connection, station: str) -> bool:
    """Whether anything may be set up to send under its id."""
    query = """SELECT 1 FROM streams WHERE station = ?1 AND boot_id NOTNULL
        UNION ALL SELECT 1 FROM tokens WHERE station = ?1"""
    return bool(connection.execute(query, (station,)).fetchone())


def _has_bridge(connection: Connection, station: str) -> bool:
    """A bridge makes a station that is missing. A post does not."""
    query = "SELECT 1 FROM streams WHERE station = ? AND boot_id NOTNULL AND key NOT LIKE 'push-%'"
    return bool(connection.execute(query, (station,)).fetchone())


def _rekey_alerts(connection: Connection, old: str, new: str) -> None:
    """A station's own alerts have keys like `silent:north`. Under the old key, one would be cleared and raised anew."""
    query = "SELECT id, kind, key FROM alerts WHERE station = ? AND field IS NULL AND closed IS NULL"
    for number, kind, key in connection.execute(query, (new,)).fetchall():
        renamed = key.replace(f"{kind}:{old}", f"{kind}:{new}", 1)
        connection.execute("UPDATE alerts SET key = ? WHERE id = ?", (renamed, number))
        connection.execute("UPDATE OR REPLACE outbox SET topic = ? WHERE topic = ?", (renamed, key))


def _first_few(names: Sequence[str]) -> list[str]:
    return [*names[:_NAMED_AT_MOST], *(["…"] if names[_NAMED_AT_MOST:] else [])]
