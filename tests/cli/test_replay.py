import csv
import io
import json
import os
import pty
import random
import subprocess
import sys

import pytest

from dewline import times
from tests.support.logs import LOGS

ZONE = ("--tz", "America/Sao_Paulo")
DAY, MOMENT = ("--start", "2025-03-14"), ("--start", "2025-03-14T23:59:30")
BARE = ("--columns", "light,soil,temperature,humidity")
# Every sample holds the same weather: the serial logs ten seconds apart over midnight, and the tables hourly.
WEATHER = [(18, 88), (18, 89), (18.5, 90), (18.5, 91), (19, 92), (19, 93)]
SAMPLES = {
    "arduino-ide-json.log": DAY,
    "arduino-ide-portuguese.log": DAY,
    "arduino-unpadded-dhttester.log": DAY,
    "arduino-unpadded-spanish.log": DAY,
    "bare-device-monitor-250314-235930.log": BARE,
    "epoch-frame.log": (),
    "epoch-plotter.log": (),
    "grabserial-equals.log": MOMENT,
    "grabserial-prototype.log": MOMENT,
    "minicom-frame.log": (),
    "minicom-plotter.log": (),
    "plain-equals.log": MOMENT,
    "plain-prototype.log": MOMENT,
    "plotter-device-monitor-250314-235930.log": (),
    "putty-equals.log": (),
    "putty-frame.log": (),
    "tab-json.log": (),
    "tab-spanish.log": (),
    "teraterm-utf16-portuguese.log": (),
    "teraterm-utf16-prototype.log": (),
    "ts-bare.log": DAY + BARE,
    "ts-dhttester.log": DAY,
    "davis.txt": (),
    "hobo.csv": (),
    "inmet.csv": (),
    "newest-first.csv": (),
    "semicolons.csv": (),
    "thingspeak.csv": ("--columns", "field2=temperature,field1=humidity"),
    "unlabelled-fahrenheit.csv": ("--units", "f"),
}


def stored(dewline):
    return list(csv.DictReader(io.StringIO(dewline("export", "readings").stdout)))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_previewed_right_and_nothing_is_stored(dewline, name):
    (report,) = json.loads(dewline("replay", LOGS / name, *ZONE, *SAMPLES[name], "--preview", "--json").stdout)["files"]
    begin, step = ("2025-03-15T02:59:30", 10) if name.endswith(".log") else ("2025-03-14T13:00", 3600)
    found = sorted((times.parse(row["time"]) // 1000, row["temperature"], row["humidity"]) for row in report["preview"])
    assert found == [(times.parse(begin) // 1000 + step * index, *air) for index, air in enumerate(WEATHER)]
    assert stored(dewline) == []


def test_the_summary_says_what_was_understood_and_what_was_not(dewline):
    done = dewline("replay", LOGS / "damaged-frames.log", LOGS / "hobo.csv", *ZONE)
    for said in (
        "damaged-frames.log: station damaged-frames, import 1",
        "4, from 2025-03-14 23:59:30-03:00 to 2025-03-15 00:00:20-03:00",
        "7: 4 stored, 0 duplicate, 0 ignored, 3 rejected",
        "line 3: the frame's checksum is wrong",
        "UTC-03:00, as the file states",
        "SEN S/N: 100) (°F)",
    ):
        assert said in done.stdout
    assert "hobo" in dewline("export", "hourly").stdout


def test_an_import_is_listed_and_taken_back(dewline):
    dewline("replay", LOGS / "hobo.csv", LOGS / "davis.txt", "--station", "north")
    listed = json.loads(dewline("imports", "list", "--json").stdout)
    assert [(each["id"], each["file"], each["lines"]) for each in listed] == [(1, "hobo.csv", 8), (2, "davis.txt", 8)]
    assert "8 lines of hobo.csv" in dewline("imports", "undo", 1).stdout
    assert len(stored(dewline)) == 6
    assert dewline("imports", "undo", 1).returncode == 2


def test_speed_plays_the_whole_file(dewline):
    assert dewline("replay", LOGS / "minicom-frame.log", "--speed", 500).returncode == 0
    assert len(stored(dewline)) == 6


@pytest.mark.parametrize(
    ("content", "options", "complaint"),
    [
        (b"", (), "log is empty"),
        (random.Random(0).randbytes(100_000), (), "log is not text"),
        (b"Hello\nworld\n", (), "nothing that looks like a reading"),
        (b"time,temp\n2165-01-01 00:00,18\n", (), "Line 2 is rejected: 2165-01-01 is in the future"),
        (b"time,temp\n2025-01-01 00:00,-999\n", (), "missing or impossible"),
        ((LOGS / "ambiguous-dates.csv").read_bytes(), (), "--date-order dmy|mdy"),
        (None, (), "No such file"),
        (b"T=18", ("--start", "14/03/2025"), "--start: '14/03/2025' is not a date"),
        (b"T=18", ("--interval", "0"), "--interval"),
        (b"T=18", ("--speed", "0"), "--speed"),
        (b"T=18", ("--tz", "Mars/Olympus"), "Mars/Olympus"),
        (b"T=18", ("--station", "North Field"), "north-field"),
        (b"T=18", ("--crop", "soybeen"), "Did you mean 'soybean'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_explained_and_even_the_sound_file_is_not_stored(dewline, tmp_path, content, options, complaint):
    if content is not None:
        (tmp_path / "log").write_bytes(content)
    done = dewline("replay", LOGS / "hobo.csv", tmp_path / "log", *options)
    assert (done.returncode, stored(dewline)) == (2, [])
    assert complaint in done.stderr


def test_a_summary_is_printed_under_an_ascii_locale(tmp_path):
    command = [sys.executable, "-m", "dewline", "--data", tmp_path, "replay", LOGS / "exports/german_console.csv"]
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run([*command, "--preview"], env=ascii_only, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Temperatur Aussen(?)" in done.stdout


def test_at_a_terminal_a_doubtful_file_can_be_turned_down_before_it_is_stored(tmp_path):
    (log := tmp_path / "hot.csv").write_text(
        "time,temp,rh\n" + "".join(f"2025-03-14 0{n}:00,46,80\n" for n in range(8))
    )
    ours, theirs = pty.openpty()
    os.write(ours, b"n\n")
    command = [sys.executable, "-m", "dewline", "--data", tmp_path / "data"]
    done = subprocess.run([*command, "replay", log], stdin=theirs, stdout=theirs, stderr=theirs, check=False)
    said = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert (done.returncode, "too hot for outdoor air" in said) == (2, True)
    assert json.loads(subprocess.check_output([*command, "imports", "list", "--json"])) == []
