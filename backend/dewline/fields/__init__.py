"""Fields: a crop and a season, watched by one station at a time. Every change is announced on `records`."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from itertools import count
from sqlite3 import Connection
from typing import Any, NamedTuple

from dewline import changes, stations, stores, times
from dewline.agronomy.crops import Crops
from dewline.agronomy.days import date_of
from dewline.agronomy.models import Resistance
from dewline.agronomy.models.scouting import Use
from dewline.changes import Change
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.fields import checks
from dewline_edge.event import slug


class Move(NamedTuple):
    """On `date` the field left `station`."""

    date: date
    station: str


class Field(NamedTuple):
    id: str
    name: str
    station: str  # the present one
    crop: str
    planted: date | None  # until the field is confirmed, the day of the station's first hour
    harvest: date | None  # the season's last day
    stage: str | None  # that of its latest stage record since planting
    use: Use
    zone: str
    live: bool  # its station has had a bridge, not just imported files
    leads: Mapping[str, str] = {}  # the model that the grower chose for a target
    resistance: Resistance = "susceptible"
    maturity_group: float | None = None
    soil: str | None = None  # its texture
    latitude: float | None = None  # its station's
    moves: tuple[Move, ...] = ()  # oldest first
    season_of: str | None = None  # for a past season, the field that went on from it

    def __hash__(self) -> int:
        return hash(self.id)  # `leads` has none

    @property
    def confirmed(self) -> bool:
        return self.harvest is not None

    def today(self, now: int) -> date:
        return times.to_datetime(now, self.zone).date()

    def is_day_over(self, day: date, wetness: bool, now: int) -> bool:
        """By the clock. A wetness day ends at noon."""
        return day < date_of(now, self.zone, wetness)

    def station_on(self, day: date) -> str:
        return next((move.station for move in self.moves if day < move.date), self.station)

    def stays(self, start: int = times.EARLIEST, stop: int = times.LATEST) -> list[Change]:
        """The part of a range that each of its stations watched, oldest first."""
        edges = [times.EARLIEST, *(times.start_of(move.date, self.zone) for move in self.moves), times.LATEST]
        names = [*(move.station for move in self.moves), self.station]
        parts = (Change(name, max(start, edges[at]), min(stop, edges[at + 1])) for at, name in enumerate(names))
        return [part for part in parts if part.start < part.stop]


IS_LIVE = "EXISTS (SELECT 1 FROM streams WHERE streams.station = fields.station AND boot_id IS NOT NULL)"
# Stages belong to a crop and a season, so a change of either leaves the old ones behind.
_STAGES = "records.field = fields.id AND stage_of = crop AND date >= coalesce(planted, '')"
_SELECT = f"""
    SELECT fields.id, name, station, crop, planted, harvest,
        (SELECT stage FROM records WHERE kind = 'stage' AND {_STAGES} ORDER BY date DESC, id DESC LIMIT 1),
        use, zone, {IS_LIVE}, leads, resistance, maturity_group, soil, latitude,
        (SELECT json_group_object(date, station) FROM field_moves WHERE field = fields.id), season_of,
        CASE WHEN planted IS NULL THEN (SELECT min(time) FROM hours WHERE hours.station = stations.number) END
    FROM fields JOIN stations ON stations.id = fields.station"""


def _field(row: tuple[Any, ...]) -> Field:
    *values, first_hour = row
    found: dict[str, Any] = dict(zip(Field._fields, values, strict=True))
    if found["planted"]:
        found |= {key: date.fromisoformat(found[key]) for key in ("planted", "harvest")}
    elif first_hour is not None:
        found["planted"] = times.to_datetime(first_hour, found["zone"]).date()
    moves = sorted(Move(date.fromisoformat(day), station) for day, station in json.loads(found["moves"]).items())
    found |= {"live": bool(found["live"]), "leads": json.loads(found["leads"]), "moves": tuple(moves)}
    return Field(**found)


def find(connection: Connection, field: str) -> Field | None:
    row = connection.execute(f"{_SELECT} WHERE fields.id = ?", (field,)).fetchone()
    return _field(row) if row else None


def get(connection: Connection, field: str) -> Field:
    if found := find(connection, field):
        return found
    known = [key for (key,) in connection.execute("SELECT id FROM fields")]
    raise NotFound("error.field.missing", field=field, hint=did_you_mean(slug(field), known))


def every(connection: Connection, station: str | None = None) -> list[Field]:
    """All fields, or those that a station watches now."""
    where, values = ("WHERE fields.station = ?", [station]) if station else ("", [])
    return [_field(row) for row in connection.execute(f"{_SELECT} {where} ORDER BY fields.id", values)]


def affected(connection: Connection, changed: Iterable[Change]) -> list[tuple[Field, int]]:
    """The fields that the changes affect, each with the time of its earliest change.

    A change to a station also reaches the fields that have left it, if it lies before they did.
    """
    starts: dict[str, dict[str | None, int]] = defaultdict(dict)
    for station, start, _, key in changed:
        starts[station][key] = min(start, starts[station].get(key, start))
    query = f"""{_SELECT} WHERE fields.station = ?1 OR fields.id IN (SELECT field FROM field_moves WHERE station = ?1)
        ORDER BY fields.id"""
    found: dict[Field, int] = {}
    for station, by_field in starts.items():
        for field in map(_field, connection.execute(query, (station,)).fetchall()):
            since = [by_field[field.id]] if field.id in by_field else []
            if None in by_field and any(stay.station == station for stay in field.stays(by_field[None])):
                since.append(by_field[None])
            if since:
                found[field] = min(*since, found.get(field, times.LATEST))
    return list(found.items())


def first_field(crop: str) -> Callable[[Connection, str], None]:
    """A callback for a station's first reading. It adds an unconfirmed field, so that risk shows at once."""

    def create_first(connection: Connection, station: str) -> None:
        if not every(connection, station):
            row = (free_id(connection, station), station, station, crop)
            connection.execute("INSERT INTO fields (id, name, station, crop) VALUES (?, ?, ?, ?)", row)
            announce(connection, get(connection, row[0]))

    return create_first


def create(
    connection: Connection, crops: Crops, name: str, station: str, crop: str, planted: date, harvest: date, **more: Any
) -> Field:
    """Add a confirmed field. `more` is as for `update`. Its id is made from its name, and never changes."""
    stations.get(connection, station)
    now, stage = more.pop("now", None), more.pop("stage", None)
    given = {"name": name, "station": station, "crop": crop, "planted": planted, "harvest": harvest}
    given["leads"] = checks.leads(crops, crop, {}, more.pop("leads", None))
    values = checks.stored_form(crops, crop, given | more)
    values["id"] = free_id(connection, slug(name)[:60].rstrip("-") or "field")
    connection.execute(f"INSERT INTO fields ({', '.join(values)}) VALUES (:{', :'.join(values)})", values)
    if stage is not None:
        _set_stage(connection, crops, get(connection, values["id"]), stage, now)
    created = get(connection, values["id"])
    announce(connection, created)
    return created


def update(connection: Connection, crops: Crops, field: str, *, now: int | None = None, **values: Any) -> Field:
    """Change any of name, station, crop, planted, harvest, stage, use, leads, resistance, maturity_group and soil.

    Giving a harvest confirms the field. A station is for the whole season, and a stage is recorded as of `now`.
    """
    before = get(connection, field)
    crop, leads = values.get("crop", before.crop), before.leads
    if crop != before.crop:
        values, leads = {"leads": None, "resistance": None, "maturity_group": None} | values, {}
    if "leads" in values:
        values["leads"] = checks.leads(crops, crop, leads, values["leads"])
    if before.confirmed or values.keys() & {"planted", "harvest"}:
        values = {"planted": before.planted, "harvest": before.harvest} | values
    if "station" in values:
        stations.get(connection, values["station"])
        connection.execute("DELETE FROM field_moves WHERE field = ?", (field,))
    if stored := checks.stored_form(crops, crop, {name: each for name, each in values.items() if name != "stage"}):
        assignments = ", ".join(f"{name} = :{name}" for name in stored)
        connection.execute(f"UPDATE fields SET {assignments} WHERE id = :id", stored | {"id": field})
    restaged = "stage" in values and _set_stage(connection, crops, get(connection, field), values["stage"], now)
    after = get(connection, field)
    if restaged or after != before:
        announce(connection, after)
    return after


def delete(connection: Connection, field: str, *, with_records: bool = False) -> Field:
    """Delete a field and its risk. Records cannot be derived again, so they go only `with_records`."""
    deleted = get(connection, field)
    query = "SELECT count(*) FROM records WHERE field = ? AND NOT from_field"
    (recorded,) = connection.execute(query, (field,)).fetchone()
    if recorded and not with_records:
        raise BadInput("error.field.has_records", field=field, count=recorded)
    connection.execute("DELETE FROM fields WHERE id = ?", (field,))
    announce(connection, deleted)
    return deleted


def announce(connection: Connection, field: Field, start: int = times.EARLIEST) -> None:
    changes.announce(connection, stores.records, [Change(field.station, start, field=field.id)])


def fold(text: str) -> str:
    """Without case or accents, so that "varzea" finds "Várzea"."""
    if text.isascii():
        return text.lower()
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def free_id(connection: Connection, wanted: str) -> str:
    candidates = (wanted if number == 1 else f"{wanted[:58]}-{number}" for number in count(1))
    return next(key for key in candidates if not find(connection, key))


def _set_stage(connection: Connection, crops: Crops, field: Field, stage: str | None, now: int | None) -> bool:
    """Make this the field's stage by recording it, or with None delete the season's stages. True if any changed."""
    current = f"SELECT records.id FROM records JOIN fields ON {_STAGES} WHERE fields.id = ? AND kind = 'stage'"
    if stage is None:
        return connection.execute(f"DELETE FROM records WHERE id IN ({current})", (field.id,)).rowcount > 0
    if (stage := checks.stage(crops, field.crop, stage)) == field.stage:
        return False
    day = min(field.today(times.now() if now is None else now), field.harvest or date.max)
    (latest,) = connection.execute(f"SELECT max(date) FROM records WHERE id IN ({current})", (field.id,)).fetchone()
    dated = max(day.isoformat(), (field.planted or day).isoformat(), latest or "")
    # A second choice on one day corrects the first.
    connection.execute(f"DELETE FROM records WHERE id IN ({current}) AND from_field AND date = ?", (field.id, dated))
    query = """INSERT INTO records (field, kind, date, targets, stage, note, stage_of, from_field)
        VALUES (?, 'stage', ?, '[]', ?, '', ?, 1)"""
    connection.execute(query, (field.id, dated, stage, field.crop))
    return True
