"""A hub's data as DataFrames, for jobs and notebooks. They hold what `dewline export` writes."""

import os
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from datetime import date
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from dewline import exports, settings, times
from dewline.db import Database, database
from dewline.errors import NotFound

When = str | date | None
Folder = str | os.PathLike[str] | None

_hub_folder: ContextVar[Path | None] = ContextVar("hub_folder", default=None)


def readings(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """Calibrated readings, oldest first. `end` is the last date, or the time to stop before."""
    return _frame("readings", station, start, end, data)


def hours(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """Hourly values from the readings that passed the quality checks. The arguments are those of `readings`."""
    return _frame("hourly", station, start, end, data)


def risk(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """A row for each of the station's fields, each model and each day. The arguments are those of `readings`."""
    return _frame("risk", station, start, end, data)


def advice(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """The decision on each field, target and day. The arguments are those of `readings`."""
    frame = _frame("advice", station, start, end, data)
    return frame.assign(covered_until=pd.to_datetime(frame["covered_until"]))


def water(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """The water balance, in mm, for each day of each field that has a soil. The arguments are those of `readings`."""
    return _frame("water", station, start, end, data)


def records(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """Every record of the station's fields. The arguments are those of `readings`."""
    return _frame("records", station, start, end, data)


def with_folder(data: Path, function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, with `data` as the default folder while it runs. So a job reads the hub that runs it."""

    @wraps(function)
    def call(*arguments: Any) -> Any:
        context = copy_context()
        context.run(_hub_folder.set, data)
        return context.run(function, *arguments)

    return call


def _frame(table: exports.Table, station: str | None, start: When, end: When, data: Folder) -> pd.DataFrame:
    folder = _hub_folder.get() if data is None else Path(data).expanduser()
    # Loading the settings would create a mistyped folder.
    deployment = None if folder and not folder.is_dir() else settings.load(folder)
    if deployment is None or not (deployment.data / database.FILE_NAME).exists():
        raise NotFound("error.frame.no_hub", folder=str(deployment.data if deployment else folder))
    with Database(deployment.data / database.FILE_NAME) as db:
        with db.read() as connection:
            chosen, zone = exports.choose(connection, [] if station is None else [station], deployment.tz)
        first, last = times.parse_range(str(start) if start else None, str(end) if end else None, zone)
        header = list(exports.HEADERS[table])
        types = {name: "int64" if name == "time" else str if name in exports.TEXT_COLUMNS else float for name in header}
        batches = chain([[]], exports.batches(db, table, chosen, first, last))  # the empty one keeps the columns
        frame = pd.concat((pd.DataFrame(rows, columns=header).astype(types) for rows in batches), ignore_index=True)
    if "date" in frame:
        return frame.assign(date=pd.to_datetime(frame["date"]))
    return frame.assign(time=pd.to_datetime(frame["time"], unit="ms", utc=True).dt.as_unit("us").dt.tz_convert(zone))
