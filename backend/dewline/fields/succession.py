"""One season after another.

A field keeps its id from season to season, so that links, scripts and MQTT topics go on working. The season that it
leaves is kept as a field of its own, with its records and moves.
"""

from datetime import date
from sqlite3 import Connection
from typing import Any, NamedTuple

from dewline import fields, times
from dewline.agronomy.crops import Crops
from dewline.errors import BadInput
from dewline.fields import Field, advice, checks, records, risk

_COPIED = "station, crop, planted, harvest, use, leads, resistance, maturity_group, soil"


class Changed(NamedTuple):
    field: Field
    kept: Field | None = None  # the season that it left
    left_out: int = 0  # the records that its new dates put outside the season


def start_next(
    connection: Connection, crops: Crops, now: int, field: str, planted: date, harvest: date, **values: Any
) -> Changed:
    """Go on to a later season. `values` are as for `fields.update`, and what they leave out stays."""
    before = fields.get(connection, field)
    if before.season_of:
        raise BadInput("error.season.past", field=field, present=before.season_of)
    if advice.status_of(before, now) != "ended":
        raise BadInput("error.season.not_ended", field=field)
    if not _is_after(before, planted):
        raise BadInput("error.season.overlap", planted=str(planted), harvest=str(before.harvest))
    kept = _keep_season(connection, before, planted)
    return Changed(fields.update(connection, crops, field, now=now, planted=planted, harvest=harvest, **values), kept)


def change(connection: Connection, crops: Crops, now: int, field: str, **values: Any) -> Changed:
    """`fields.update`, except that dates after an ended season keep that season, if anything happened in it."""
    before, kept = fields.get(connection, field), None
    is_next = "planted" in values and _is_after(before, values["planted"]) and advice.status_of(before, now) == "ended"
    if is_next and _has_history(connection, before):
        kept = _keep_season(connection, before, values["planted"])
    after = fields.update(connection, crops, field, now=now, **values)
    entered = [each for each in records.every(connection, field, from_field=False) if each.kind != "note"]
    left_out = set(records.of_this_season(before, entered)) - set(records.of_this_season(after, entered))
    return Changed(after, kept, len(left_out))


def past_seasons(connection: Connection, field: str) -> list[Field]:
    """Newest first."""
    query = "SELECT id FROM fields WHERE season_of = ? ORDER BY planted DESC"
    found = connection.execute(query, (fields.get(connection, field).id,)).fetchall()
    return [fields.get(connection, key) for (key,) in found]


def _is_after(field: Field, planted: date) -> bool:
    return field.harvest is not None and planted > field.harvest


def _has_history(connection: Connection, field: Field) -> bool:
    """A season with no record and no reading is taken for a mistyped year."""
    assert field.planted
    stays = field.stays(times.start_of(field.planted, field.zone), risk.end_of_season(field))
    hour = "SELECT 1 FROM hours WHERE station = (SELECT number FROM stations WHERE id = ?) AND time >= ? AND time < ?"
    was_measured = any(connection.execute(hour, stay[:3]).fetchone() for stay in stays)
    return was_measured or bool(records.every(connection, field.id, from_field=False))


def _keep_season(connection: Connection, field: Field, until: date) -> Field:
    """Copy the field, and give the copy its moves and its records from before `until`."""
    assert field.planted
    assert field.harvest
    years = str(field.planted.year) + (f"/{field.harvest:%y}" if field.harvest.year != field.planted.year else "")
    values = {
        "field": field.id,
        "kept": fields.free_id(connection, f"{field.id[:53]}-{field.planted.year}"),
        "name": f"{field.name[: checks.LONGEST_NAME - len(years) - 1]} {years}",
        "until": until.isoformat(),
    }
    for statement in (
        f"""INSERT INTO fields (id, name, season_of, {_COPIED})
            SELECT :kept, :name, coalesce(season_of, id), {_COPIED} FROM fields WHERE id = :field""",
        "UPDATE records SET field = :kept WHERE field = :field AND date < :until",
        "UPDATE field_moves SET field = :kept WHERE field = :field",
    ):
        connection.execute(statement, values)
    kept = fields.get(connection, values["kept"])
    fields.announce(connection, kept)
    return kept
