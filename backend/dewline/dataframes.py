"""A hub's data as DataFrames, for jobs and notebooks. They hold what `dewline export` writes."""

import io
import os
from datetime import date
from pathlib import Path

import pandas as pd

from dewline import exports, settings, times
from dewline.db import Database, database
from dewline.errors import NotFound
from dewline.formats.cells import unsafe_text

When = str | date | None
Folder = str | os.PathLike[str] | None

_TEXT = ("station", "clock", "field", "model", "level")
_hub_folder: Path | None = None


def readings(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """Calibrated readings, oldest first. `end` is the last date, or the time to stop before."""
    return _frame("readings", station, start, end, data)


def hours(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """Hourly values from the readings that passed the quality checks. The arguments are those of `readings`."""
    return _frame("hourly", station, start, end, data)


def risk(station: str | None = None, start: When = None, end: When = None, *, data: Folder = None) -> pd.DataFrame:
    """A row for each of the station's fields, each model and each day. The arguments are those of `readings`."""
    return _frame("risk", station, start, end, data)


def use(data: Path) -> None:
    """Make this the default data folder, so that a job reads the hub that runs it, however that was started."""
    global _hub_folder
    _hub_folder = data


def _frame(table: exports.Table, station: str | None, start: When, end: When, data: Folder) -> pd.DataFrame:
    folder = _hub_folder if data is None else Path(data).expanduser()
    # Loading the settings would create a mistyped folder.
    deployment = None if folder and not folder.is_dir() else settings.load(folder)
    if deployment is None or not (deployment.data / database.FILE_NAME).exists():
        raise NotFound(f"There is no hub in {deployment.data if deployment else folder}. Pass its folder as data=.")
    text = io.BytesIO()
    with Database(deployment.data / database.FILE_NAME) as db:
        with db.read() as connection:
            chosen, zone = exports.choose(connection, [] if station is None else [station], deployment.tz)
        first, last = times.parse_range(_text(start), _text(end), zone)
        text.writelines(piece.encode() for piece in exports.as_csv(db, table, chosen, first, last))
    text.seek(0)
    types = {name: str if name in (*_TEXT, "time", "date") else float for name in exports.HEADERS[table]}
    missing = {name: [""] for name, kind in types.items() if kind is float}
    frame = pd.read_csv(text, dtype=types, keep_default_na=False, na_values=missing)
    for name in frame.columns.intersection(["station", "field"]):
        frame[name] = frame[name].replace({text: unsafe_text(text) for text in frame[name].unique()})
    if "date" in frame:
        return frame.assign(date=pd.to_datetime(frame["date"]))
    return frame.assign(time=pd.to_datetime(frame["time"], format="ISO8601", utc=True).dt.tz_convert(zone))


def _text(moment: When) -> str | None:
    return None if moment is None else str(moment)
