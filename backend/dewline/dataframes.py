"""A hub's data as DataFrames, for jobs and notebooks. They hold what `dewline export` writes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import chain
from pathlib import Path

import pandas as pd

from dewline import exports, fields, settings, stations, times
from dewline.db import Database, database
from dewline.errors import NotFound, did_you_mean

When = str | date | None
Folder = str | os.PathLike[str] | None

_FIELD_COLUMNS = ("name", "station", "crop", "planted", "harvest", "stage", "soil", "zone", "season_of")


def readings(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """Calibrated readings, oldest first. `end` is the last date, or the time to stop before."""
    return _frame("readings", station, start, end, data)


def hours(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """Hourly values from the readings that passed the quality checks. The arguments are those of `readings`."""
    return _frame("hourly", station, start, end, data)


def risk(
    station: str | None = None, start: When = None, end: When = None, *, field: str | None = None, data: Folder = None
) -> pd.DataFrame:
    """A row for each model and day, of one `field` or all. The other arguments are those of `readings`."""
    return _frame("risk", station, start, end, data, field)


def advice(
    station: str | None = None, start: When = None, end: When = None, *, field: str | None = None, data: Folder = None
) -> pd.DataFrame:
    """The decision on each field, target and day. The arguments are those of `risk`."""
    frame = _frame("advice", station, start, end, data, field)
    return frame.assign(covered_until=pd.to_datetime(frame["covered_until"]))


def water(
    station: str | None = None, start: When = None, end: When = None, *, field: str | None = None, data: Folder = None
) -> pd.DataFrame:
    """The water balance, in mm, for each day of each field that has a soil. The arguments are those of `risk`."""
    return _frame("water", station, start, end, data, field)


def records(
    station: str | None = None, start: When = None, end: When = None, *, field: str | None = None, data: Folder = None
) -> pd.DataFrame:
    """Sprays, counts and the other records. The arguments are those of `risk`."""
    return _frame("records", station, start, end, data, field)


# Not `fields`: importing the package of that name would put it in the function's place.
def list_fields(station: str | None = None, *, data: Folder = None) -> pd.DataFrame:
    """A row for each field, or for each that a station watches. Its `field` column joins it to the other frames."""
    with _open(data) as (db, _), db.read() as connection:
        found = fields.every(connection, station and stations.get(connection, station).id)
    rows = [(each.id, *(getattr(each, name) for name in _FIELD_COLUMNS)) for each in found]
    frame = pd.DataFrame(rows, columns=["field", *_FIELD_COLUMNS])
    return frame.assign(planted=pd.to_datetime(frame["planted"]), harvest=pd.to_datetime(frame["harvest"]))


def read_table(name: str, *, data: Folder = None) -> pd.DataFrame:
    """One of the tables or views that your own jobs keep. Their names start with `user_`."""
    with _open(data) as (db, _), db.read() as connection:
        query = "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name GLOB 'user_*'"
        known = [each for (each,) in connection.execute(query)]
        if name not in known:
            raise NotFound("error.frame.no_table", name=name, hint=did_you_mean(name, known))
        quoted = name.replace('"', '""')
        return pd.read_sql_query(f'SELECT * FROM "{quoted}"', connection)


@contextmanager
def _open(data: Folder) -> Iterator[tuple[Database, str]]:
    """The hub's database, and its zone."""
    folder = None if data is None else Path(data).expanduser()
    # Loading the settings would create a mistyped folder.
    deployment = None if folder and not folder.is_dir() else settings.load(folder)
    if deployment is None or not (deployment.data / database.FILE_NAME).exists():
        raise NotFound("error.frame.no_hub", folder=str(deployment.data if deployment else folder))
    with Database(deployment.data / database.FILE_NAME) as db:
        yield db, deployment.tz


def _frame(
    table: exports.Table, station: str | None, start: When, end: When, data: Folder, field: str | None = None
) -> pd.DataFrame:
    with _open(data) as (db, hub_zone):
        with db.read() as connection:
            if field is not None:
                watcher = fields.get(connection, field).station
                station = station or watcher
            chosen, zone = exports.choose(connection, [] if station is None else [station], hub_zone)
        first, last = times.parse_range(str(start) if start else None, str(end) if end else None, zone)
        header = list(exports.HEADERS[table])
        types = {name: "int64" if name == "time" else str if name in exports.TEXT_COLUMNS else float for name in header}
        batches = chain([[]], exports.batches(db, table, chosen, first, last))  # the empty one keeps the columns
        frame = pd.concat((pd.DataFrame(rows, columns=header).astype(types) for rows in batches), ignore_index=True)
    if field is not None:
        frame = frame[frame["field"] == field].reset_index(drop=True)
    if "date" in frame:
        return frame.assign(date=pd.to_datetime(frame["date"]))
    return frame.assign(time=pd.to_datetime(frame["time"], unit="ms", utc=True).dt.as_unit("us").dt.tz_convert(zone))
