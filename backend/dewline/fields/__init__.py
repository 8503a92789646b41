"""Fields: a crop and a season, watched by one station. Every change is announced on `records`."""

import unicodedata
from collections.abc import Callable
from datetime import date
from itertools import count
from sqlite3 import Connection
from typing import Any, NamedTuple

from dewline import changes, stations, stores, times
from dewline.agronomy.crops import Crops
from dewline.agronomy.models.scouting import Use
from dewline.changes import Change
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline_edge.event import slug

LONGEST_NAME = 80
LONGEST_SEASON = 731  # days
YEARS = range(1970, 2101)


class Field(NamedTuple):
    id: str
    name: str
    station: str
    crop: str
    planted: date | None  # until the field is confirmed, the day of the station's first hour
    harvest: date | None  # the season's last day
    stage: str | None
    use: Use
    zone: str
    live: bool  # its station has had a bridge, not just imported files

    @property
    def confirmed(self) -> bool:
        return self.harvest is not None

    def today(self, now: int) -> date:
        return times.to_datetime(now, self.zone).date()


IS_LIVE = "EXISTS (SELECT 1 FROM streams WHERE streams.station = fields.station AND boot_id IS NOT NULL)"
_SELECT = f"""
    SELECT fields.id, name, station, crop, planted, harvest, stage, use, zone, {IS_LIVE},
        CASE WHEN planted IS NULL THEN (SELECT min(time) FROM hours WHERE hours.station = stations.number) END
    FROM fields JOIN stations ON stations.id = fields.station"""


def _field(row: tuple[Any, ...]) -> Field:
    key, name, station, crop, planted, harvest, stage, use, zone, live, first_hour = row
    if planted:
        planted, harvest = date.fromisoformat(planted), date.fromisoformat(harvest)
    elif first_hour is not None:
        planted = times.to_datetime(first_hour, zone).date()
    return Field(key, name, station, crop, planted, harvest, stage, use, zone, bool(live))


def find(connection: Connection, field: str) -> Field | None:
    row = connection.execute(f"{_SELECT} WHERE fields.id = ?", (field,)).fetchone()
    return _field(row) if row else None


def get(connection: Connection, field: str) -> Field:
    if found := find(connection, field):
        return found
    known = [key for (key,) in connection.execute("SELECT id FROM fields")]
    raise NotFound("error.field.missing", field=field, hint=did_you_mean(slug(field), known))


def every(connection: Connection, station: str | None = None) -> list[Field]:
    where, values = ("WHERE fields.station = ?", [station]) if station else ("", [])
    return [_field(row) for row in connection.execute(f"{_SELECT} {where} ORDER BY fields.id", values)]


def first_field(crop: str) -> Callable[[Connection, str], None]:
    """A callback for a station's first reading. It adds an unconfirmed field, so that risk shows at once."""

    def create_first(connection: Connection, station: str) -> None:
        if not every(connection, station):
            row = (_free_id(connection, station), station, station, crop)
            connection.execute("INSERT INTO fields (id, name, station, crop) VALUES (?, ?, ?, ?)", row)
            announce(connection, get(connection, row[0]))

    return create_first


def create(
    connection: Connection, crops: Crops, name: str, station: str, crop: str, planted: date, harvest: date, **more: Any
) -> Field:
    """Add a confirmed field. `more` may be its stage and use. Its id is made from its name, and never changes."""
    given = {"name": name, "station": station, "crop": crop, "planted": planted, "harvest": harvest}
    values = _checked(connection, crops, crop, {"use": "grain", **given, **more})
    values["id"] = _free_id(connection, slug(name)[:60].rstrip("-") or "field")
    connection.execute(f"INSERT INTO fields ({', '.join(values)}) VALUES (:{', :'.join(values)})", values)
    created = get(connection, values["id"])
    announce(connection, created)
    return created


def update(connection: Connection, crops: Crops, field: str, **values: Any) -> Field:
    """Change any of name, station, crop, planted, harvest, stage and use. Giving a harvest confirms the field."""
    before = get(connection, field)
    if values.get("crop", before.crop) != before.crop:
        values.setdefault("stage", None)  # stages belong to a crop
    if before.confirmed or values.keys() & {"planted", "harvest"}:
        values = {"planted": before.planted, "harvest": before.harvest} | values
    if values := _checked(connection, crops, values.get("crop", before.crop), values):
        assignments = ", ".join(f"{name} = :{name}" for name in values)
        connection.execute(f"UPDATE fields SET {assignments} WHERE id = :id", values | {"id": field})
    after = get(connection, field)
    if after != before:
        announce(connection, after)
    return after


def delete(connection: Connection, field: str, *, with_records: bool = False) -> Field:
    """Delete a field and its risk. Records cannot be derived again, so they go only `with_records`."""
    deleted = get(connection, field)
    (recorded,) = connection.execute("SELECT count(*) FROM records WHERE field = ?", (field,)).fetchone()
    if recorded and not with_records:
        raise BadInput("error.field.has_records", field=field, count=recorded)
    connection.execute("DELETE FROM fields WHERE id = ?", (field,))
    announce(connection, deleted)
    return deleted


def announce(connection: Connection, field: Field, start: int = times.EARLIEST) -> None:
    changes.announce(connection, stores.records, [Change(field.station, start, field=field.id)])


def check_stage(crops: Crops, crop: str, stage: str) -> str:
    """The stage as the crop file spells it."""
    stages = crops.get(crop).stages
    for known in stages:
        if known.casefold() == stage.casefold():
            return known
    raise BadInput("error.field.stage" if stages else "error.field.no_stages", crop=crop, stage=stage, stages=[*stages])


def fold(text: str) -> str:
    """Without case or accents, so that "varzea" finds "Várzea"."""
    if text.isascii():
        return text.lower()
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def _free_id(connection: Connection, wanted: str) -> str:
    candidates = (wanted if number == 1 else f"{wanted[:58]}-{number}" for number in count(1))
    return next(key for key in candidates if not find(connection, key))


def _checked(connection: Connection, crops: Crops, crop: str, given: dict[str, Any]) -> dict[str, Any]:
    """Check the given values, and return them in the form in which they are stored."""
    values = dict(given)
    if "name" in given:
        values["name"] = name = " ".join(given["name"].split())
        if not 1 <= len(name) <= LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
            raise BadInput("error.field.name", longest=LONGEST_NAME)
    if "station" in given:
        stations.get(connection, given["station"])
    if "crop" in given:
        crops.get(given["crop"])
    if given.get("stage") is not None:
        values["stage"] = check_stage(crops, crop, given["stage"])
    if "planted" in given:
        _check_season(given["planted"], given["harvest"])
        values |= {key: given[key].isoformat() for key in ("planted", "harvest")}
    return values


def _check_season(planted: date | None, harvest: date | None) -> None:
    if planted is None or harvest is None:
        raise BadInput("error.field.both_dates")
    if planted.year not in YEARS or harvest.year not in YEARS:
        raise BadInput("error.field.years", first=YEARS[0], last=YEARS[-1])
    if harvest <= planted:
        raise BadInput("error.field.order", planted=str(planted), harvest=str(harvest))
    if (harvest - planted).days > LONGEST_SEASON:
        raise BadInput("error.field.too_long", planted=str(planted), harvest=str(harvest))
