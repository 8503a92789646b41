"""One CSV file through `dewline replay`, and through WeeWX's `weectl import`."""

import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks import layouts, weather
from benchmarks.figures import Figure
from benchmarks.processes import timed
from benchmarks.throughput import size_of
from dewline import times
from tests.support import running

WEEWX = "weewx==5.5.2"
STEP = 5 * times.MINUTE  # WeeWX's usual interval. It takes none under a minute.
ROWS = 30 * times.DAY // STEP

_IMPORT_SETTINGS = """
source = CSV
[CSV]
    file = {file}
    interval = derive
    qc = True
    calc_missing = {calculate}
    raw_datetime_format = %Y-%m-%d %H:%M:%S
    [[FieldMap]]
        [[[dateTime]]]
            source_field = time
            unit = unix_epoch
        [[[outTemp]]]
            source_field = temperature
            unit = degree_C
        [[[outHumidity]]]
            source_field = humidity
            unit = percent
"""


def peer(folder: Path) -> Iterator[Figure]:
    start = times.parse("2024-03-01")
    file = layouts.csv(folder, [weather.sample_at(start + n * STEP) for n in range(ROWS)])
    _run(sys.executable, "-m", "venv", folder / "venv")
    _run(folder / "venv/bin/pip", "install", "--quiet", WEEWX)

    ours = timed(folder / "hub", "replay", file, "--tz", "UTC").seconds
    if running.count(folder / "hub", "readings") != ROWS:
        raise RuntimeError("Dewline did not store every row.")
    plain, full = (_import(folder, file, calculate=each) for each in (False, True))
    seconds = f"{ours:.1f} and {plain:.1f} s; WeeWX takes {full:.1f} s with its derived values"
    yield Figure("A month's CSV, against WeeWX's time", ours / plain, "times", detail=seconds)
    small, large = size_of(folder / "hub") / ROWS, size_of(folder / "weewx-False/archive") / ROWS
    yield Figure("The same, against its disk", small / large, "times", detail=f"{small:.0f} and {large:.0f} B a row")


def _import(folder: Path, file: Path, *, calculate: bool) -> float:
    """Seconds for WeeWX to import the file into a new station. `calculate` adds dew point and the like."""
    weectl, station, settings = folder / "venv/bin/weectl", folder / f"weewx-{calculate}", folder / "import.conf"
    _run(weectl, "station", "create", station, "--no-prompt", "--units=metricwx", "--register=n")
    settings.write_text(_IMPORT_SETTINGS.format(file=file, calculate=calculate))
    begun = time.perf_counter()
    _run(weectl, "import", f"--config={station}/weewx.conf", f"--import-config={settings}", "--no-prompt")
    seconds = time.perf_counter() - begun
    with closing(sqlite3.connect(station / "archive/weewx.sdb")) as db:
        if db.execute("SELECT count(outHumidity) FROM archive").fetchone() != (ROWS,):
            raise RuntimeError("WeeWX did not store every row.")
    return seconds


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, env=os.environ | {"TZ": "UTC"}, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stdout[-2000:] + done.stderr[-2000:])
