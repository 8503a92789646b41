"""A new channel needs a row in the table and its words, and no code. This adds two to a copy of the package."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import dewline

ROWS = """
        Channel("pressure", "hPa", 300, 1100, frame_key="p", max_offset=20, other_units=(Unit("inHg", per=0.02953),)),
        Channel("tank", "%", 0, 100, frame_key="tank", analog=Analog(0, MAX_COUNT, ("empty", "full"))),"""
WORDS = '_TABLE = {\n    "pressure": "pressure pressao",\n    "tank": "tank",\n'
READ = """
import json, sys
from binascii import crc_hqx
from dewline.formats import decode_live, learn, live_decoding
from dewline.formats.detect.describe import describe
from dewline.formats.options import Options
from dewline.locales import render
from tests.support.logs import decoding_of, read

def framed(more):
    body = f"DEW,v=1,boot=1,seq=1,t=18.0,rh=88,soil=1,light=2{more}"
    return f"${body}*{crc_hqx(body.encode(), 0xFFFF):04X}"

found = {}
for name, (log, columns) in json.load(sys.stdin).items():
    log = log if "FRAME" not in log else log.split("FRAME")[0] + framed(log.split("FRAME")[1])
    options = {"start": "2025-03-14T10:00", "columns": columns}
    (reading,) = read(log, **options)
    described = describe(decoding_of(log, **options), Options(), render)["columns"]
    lines = [(1, 0, log.encode())]
    live = decode_live(learn(live_decoding(columns), lines), lines).readings
    found[name] = {
        "values": [reading.temperature, reading.pressure, reading.tank, reading.tank_raw],
        "units": {column["channel"]: column["unit"] for column in described},
        "live": [row[2:] == reading[2:] for row in live],
    }
print(json.dumps(found))
"""
STAMP = "[2025-03-14 10:00:00] "
CASES = {
    "frame": ("FRAME,p=1013.2,tank=700", None, [18, 1013.2, None, 700]),
    "stamped frame": (f"{STAMP}FRAME,p=1013.2,tank=700", None, [18, 1013.2, None, 700]),
    "frame with an error": (f"{STAMP}FRAME,p=,tank=700,err=bmp", None, [18, None, None, 700]),
    "frame with one key": (f"{STAMP}FRAME,tank=7", None, [18, None, None, 7]),
    "frame with neither": (f"{STAMP}FRAME", None, [18, None, None, None]),
    "text": ("Temp: 18 Pressão: 30 inHg Tank: 40 %", None, [18, 1015.92, 40, None]),
    "json": ('{"temp": 18, "pressure": 1013.2, "tank": 700}', None, [18, 1013.2, None, 700]),
    "out of range": ('{"temp": 18, "pressure": 12, "tank_raw": 2000}', None, [18, None, None, None]),
    "bare": ("700,18,1013.2", "tank,temperature,pressure", [18, 1013.2, None, 700]),
    "table": ("time,temp,Pressure (inHg),tank\n2025-03-14 10:00,18,30,40", None, [18, 1015.92, 40, None]),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    copy = tmp_path_factory.mktemp("channels") / "dewline"
    shutil.copytree(Path(dewline.__file__).parent, copy, ignore=shutil.ignore_patterns("static", "__pycache__"))
    for name, old, new in (
        ("channels.py", "\n    )\n}\n", ROWS + "\n    )\n}\n"),
        ("formats/synonyms.py", "_TABLE = {\n", WORDS),
    ):
        (copy / name).write_text((copy / name).read_text().replace(old, new, 1))
    paths = f"import sys; sys.path[:0] = {[str(copy.parent), str(Path(__file__).parents[2])]}"
    logs = json.dumps({name: case[:2] for name, case in CASES.items()})
    done = subprocess.run([sys.executable, "-c", paths + READ], input=logs, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", CASES)
def test_every_payload_gives_a_new_channel(found, name):
    assert found[name]["values"] == CASES[name][2]
    if name != "table":
        assert found[name]["live"] == [True]


def test_the_summary_gives_a_new_channels_unit(found):
    assert found["table"]["units"] == {"temperature": "°C, assumed", "pressure": "inHg", "tank": "percent, assumed"}
    assert (found["frame"]["units"]["pressure"], found["frame"]["units"]["tank"]) == ("hPa", "counts")
