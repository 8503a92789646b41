"""Fields: a crop and a season, watched by one station. Every change is announced on `records`."""

import re
import sqlite3
import unicodedata
from collections.abc import Callable
from datetime import date
from itertools import count
from typing import Any, NamedTuple

from dewline import changes, stations, stores, times
from dewline.agronomy.crops import Crops
from dewline.agronomy.models.counts import Use
from dewline.changes import Change
from dewline.errors import BadInput, NotFound, did_you_mean

LONGEST_NAME = 80
LONGEST_SEASON = 731  # days
YEARS = range(1970, 2101)


class Field(NamedTuple):
    id: str
    name: str
    station: str
    crop: str
    planted: date | None  # until confirmed, the day of the station's first hour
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


_EDITABLE = ("name", "station", "crop", "planted", "harvest", "stage", "use")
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


def find(connection: sqlite3.Connection, field: str) -> Field | None:
    row = connection.execute(f"{_SELECT} WHERE fields.id = ?", (field,)).fetchone()
    return _field(row) if row else None


def get(connection: sqlite3.Connection, field: str) -> Field:
    if found := find(connection, field):
        return found
    known = [key for (key,) in connection.execute("SELECT id FROM fields")]
    raise NotFound(f"There is no field {field!r}.{did_you_mean(slug(field), known)}")


def every(connection: sqlite3.Connection, station: str | None = None) -> list[Field]:
    where, values = ("WHERE fields.station = ?", [station]) if station else ("", [])
    return [_field(row) for row in connection.execute(f"{_SELECT} {where} ORDER BY fields.id", values)]


def first_field(crop: str) -> Callable[[sqlite3.Connection, str], None]:
    """What gives a station with no field an unconfirmed one of this crop, so that risk shows at once."""

    def create_first(connection: sqlite3.Connection, station: str) -> None:
        if not every(connection, station):
            row = (_free_id(connection, station), station, station, crop)
            connection.execute("INSERT INTO fields (id, name, station, crop) VALUES (?, ?, ?, ?)", row)
            announce(connection, get(connection, row[0]))

    return create_first


def create(
    connection: sqlite3.Connection,
    crops: Crops,
    name: str,
    station: str,
    crop: str,
    planted: date,
    harvest: date,
    stage: str | None = None,
    use: Use = "grain",
) -> Field:
    """A confirmed field. Its id is made from its name, and never changes."""
    values: dict[str, Any] = {"name": name, "station": station, "crop": crop, "planted": planted, "harvest": harvest}
    values = _checked(connection, crops, None, values | {"stage": stage, "use": use})
    values["id"] = _free_id(connection, slug(name) or "field")
    connection.execute(f"INSERT INTO fields ({', '.join(values)}) VALUES (:{', :'.join(values)})", values)
    created = get(connection, values["id"])
    announce(connection, created)
    return created


def update(connection: sqlite3.Connection, crops: Crops, field: str, **values: Any) -> Field:
    """Change any of name, station, crop, planted, harvest, stage and use. Giving a harvest confirms the field."""
    before = get(connection, field)
    if values.get("crop", before.crop) != before.crop:
        values.setdefault("stage", None)  # stages belong to a crop
    if before.confirmed or values.keys() & {"planted", "harvest"}:
        values = {"planted": before.planted, "harvest": before.harvest} | values
    if values := _checked(connection, crops, before, values):
        assignments = ", ".join(f"{name} = :{name}" for name in values)
        connection.execute(f"UPDATE fields SET {assignments} WHERE id = :id", values | {"id": field})
    after = get(connection, field)
    if after != before:
        announce(connection, after)
    return after


def delete(connection: sqlite3.Connection, field: str) -> Field:
    """Its records and its risk go with it. The station's readings stay."""
    deleted = get(connection, field)
    connection.execute("DELETE FROM fields WHERE id = ?", (field,))
    announce(connection, deleted)
    return deleted


def announce(connection: sqlite3.Connection, field: Field, start: int = times.EARLIEST) -> None:
    changes.announce(connection, stores.records, [Change(field.station, start, field=field.id)])


def check_stage(crops: Crops, crop: str, stage: str) -> str:
    """The stage as the crop file spells it."""
    stages = crops.get(crop).stages
    for known in stages:
        if known.casefold() == stage.casefold():
            return known
    choices = f"Its stages are {', '.join(stages)}." if stages else "Its crop file has no [stages]."
    raise BadInput(f"The crop {crop} has no stage {stage!r}. {choices}")


def fold(text: str) -> str:
    """Without case or accents, so that "varzea" finds "Várzea"."""
    if text.isascii():
        return text.lower()
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", fold(name))[:60].strip("-")


def _free_id(connection: sqlite3.Connection, wanted: str) -> str:
    candidates = (wanted if number == 1 else f"{wanted[:58]}-{number}" for number in count(1))
    return next(key for key in candidates if not find(connection, key))


def _checked(
    connection: sqlite3.Connection, crops: Crops, before: Field | None, given: dict[str, Any]
) -> dict[str, Any]:
    """The values as they are stored."""
    for name in given.keys() - _EDITABLE:
        raise BadInput(f"A field has no {name!r}.{did_you_mean(name, _EDITABLE)}")
    for name in given.keys() - {"stage", "planted", "harvest"}:
        if given[name] is None:
            raise BadInput(f"A field's {name} cannot be empty.")
    values = dict(given)
    if "name" in given:
        values["name"] = _checked_name(given["name"])
    if "station" in given:
        stations.get(connection, given["station"])
    if "crop" in given:
        crops.get(given["crop"])
    if given.get("stage") is not None:
        values["stage"] = check_stage(crops, given.get("crop", before.crop if before else ""), given["stage"])
    if given.get("use", "grain") not in ("grain", "seed"):
        raise BadInput(f"A field's use is grain or seed, not {given['use']!r}.")
    if "planted" in given:
        _check_season(given["planted"], given["harvest"])
        values |= {name: given[name].isoformat() for name in ("planted", "harvest")}
    return values


def _checked_name(name: str) -> str:
    tidy = " ".join(name.split())
    if not 1 <= len(tidy) <= LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in tidy):
        raise BadInput(f"A field's name is 1 to {LONGEST_NAME} printable characters.")
    return tidy


def _check_season(planted: date | None, harvest: date | None) -> None:
    if planted is None or harvest is None:
        raise BadInput("A confirmed field needs both dates: planted, and the expected harvest.")
    if planted.year not in YEARS or harvest.year not in YEARS:
        raise BadInput(f"The dates of a season must lie between the years {YEARS[0]} and {YEARS[-1]}.")
    if harvest <= planted:
        raise BadInput(f"The harvest ({harvest}) must come after the planting ({planted}).")
    if (harvest - planted).days > LONGEST_SEASON:
        raise BadInput(
            f"A season is at most two years, and {planted} to {harvest} is longer. "
            "For an orchard or a vineyard, give the start of this season as the planting date."
        )
