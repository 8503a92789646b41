"""Keep a small data folder in today's formats, for later versions to open: `python -m tests.released.make NAME`."""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from dewline.formats import frame
from dewline.observations import lines, streams
from dewline.times import DAY, HOUR, MINUTE
from dewline_edge.event import Line
from dewline_edge.spool import Spool, Stream, spool_path
from tests.support import running
from tests.support.farm import START, Farm, fair

LOGS = Path(__file__).parent.parent / "logs"
ZONE = "America/Sao_Paulo"

SETTINGS = f"""\
tz = "{ZONE}"
language = "pt"
station = "north"
spool_megabytes = 50
port = 8080

[alerts]
quiet_from = "21:00"
quiet_to = "06:00"
dry_soil = 15

[backup]
keep = 3
"""

COMMANDS = [
    ("replay", LOGS / "hobo.csv", "--station", "table"),
    ("replay", LOGS / "teraterm-utf16-portuguese.log", "--station", "text", "--crop", "tomato"),
    ("replay", LOGS / "arduino-ide-json.log", "--station", "json", "--start", "2025-03-14"),
    ("replay", LOGS / "damaged-frames.log", "--station", "frames"),
    ("calibrate", "--station", "north", "--humidity-offset", 3, "--soil-dry", 1000, "--soil-wet", 400),
    ("field", "set", "north", "--planted", "2025-03-01", "--harvest", "2025-07-01", "--stage", "R3"),
    ("record", "spray", "north", "--against", "soybean_rust", "--date", "2025-03-03"),
    ("record", "count", "north", "stink_bug", 3, "--date", "2025-03-04"),
    ("record", "note", "north", "Várzea alagada", "--date", "2025-03-04"),
    ("token", "add", "warehouse", "--read-only"),
    ("token", "add", "console", "--station", "north"),
    ("replay", LOGS / "exports/weewx_us_units.csv", "--station", "weewx"),
    ("replay", LOGS / "exports/home_assistant_history.csv", "--station", "history"),
    ("station", "set", "north", "--latitude", -15.79, "--elevation", 1160),
    ("station", "set", "weewx", "--topic", "shed/#"),
    ("field", "set", "north", "--soil", "loam", "--maturity-group", 6.5),
    ("record", "spray", "north", "--against", "whitefly", "--date", "2025-03-02", "--kind", "systemic", "--days", 10),
    ("record", "rain", "north", 12.5, "--date", "2025-03-02"),
    ("record", "irrigation", "north", 20, "--date", "2025-03-04"),
    ("exclude", "light", "--station", "north", "--from", "2025-03-02", "--to", "2025-03-02"),
    ("settings", "set", "--units", "f"),
    ("alerts", "add", "phone", "--server", "http://127.0.0.1:9"),
]

# What a user can see of the folder. Commands may gain columns and keys later, but these must stay.
VIEWS = [
    *(("export", table) for table in ("raw", "readings", "hourly", "risk", "advice", "records", "water")),
    *((group, "list", "--json") for group in ("station", "field", "record", "imports", "token")),
    ("calibrate", "--station", "north", "--json"),
    ("exclude", "--station", "north", "--json"),
]


def fill(data):
    data.mkdir()
    (data / "dewline.toml").write_text(SETTINGS)
    with Farm(data, tz=ZONE) as farm:
        farm.measure(fair, 4 * DAY, step=HOUR)
        with farm.hub.db.write() as connection:
            lines.merge(connection, streams.every(connection)[0])
        farm.measure(fair, 5 * HOUR, start=START + 4 * DAY, step=HOUR)
    for command in COMMANDS:
        done = running.call(data, *command)
        assert done.returncode == 0, done.stderr
    spool_path(data, "north").parent.mkdir(exist_ok=True)
    with Spool(spool_path(data, "north")) as spool:
        unsent = [
            Line(n, START + 5 * DAY + n * MINUTE, n * MINUTE, True, frame.encode(2, n, 20, 60, n, 9)) for n in (1, 2, 3)
        ]
        spool.put(Stream("unsent", "last-boot"), unsent)


def main(name):
    kept = Path(__file__).with_name(name)
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        fill(data)
        seen = {" ".join(view): running.call(data, *view).stdout for view in VIEWS}
        for database in data.rglob("*.db"):
            with closing(sqlite3.connect(database)) as connection:
                connection.execute("VACUUM")
        shutil.copytree(data, kept / "data", ignore=shutil.ignore_patterns("*-locks", "*.lock", "*-wal", "*-shm"))
    (kept / "seen.json").write_text(json.dumps(seen, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
