import json
import socket
import subprocess
import sys

import pytest

from dewline import cli
from dewline.times import DAY, MINUTE
from tests.support import running
from tests.support.farm import fair

NAMES = [name for commands in cli.COMMANDS.values() for name in commands]


@pytest.mark.parametrize("name", NAMES)
def test_every_command_has_help(dewline, name):
    done = dewline(name, "--help")
    assert (done.returncode, f"dewline {name}" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("statsu",), "status"),
        (("export", "everything"), "readings"),
        (("export", "readings", "--station", "nowhere"), "no station 'nowhere'"),
        (("export", "readings", "--from", "2025-03-02", "--to", "2025-03-01"), "is not after"),
        (("run", "--tz", "Mars/Olympus"), "--tz"),
        (("run", "--station", "North Field"), "north-field"),
        (("ingest",), "DEWLINE_AMQP_URL"),
        (("station", "add", "North Field"), "north-field"),
        (("station", "set", "north"), "Nothing to change"),
        (("rebuild", "--station", "nowhere"), "no station 'nowhere'"),
    ],
)
def test_bad_input_exits_2_with_the_cause(dewline, arguments, complaint):
    done = dewline(*arguments)
    assert (done.returncode, complaint in done.stderr, "Traceback" in done.stderr) == (2, True, False), done.stderr


def test_a_mistyped_crop_setting_is_refused_before_anything_runs(dewline, monkeypatch):
    monkeypatch.setenv("DEWLINE_CROP", "soybeen")
    done = dewline("run")
    assert (done.returncode, "soybean" in done.stderr) == (2, True)


def test_a_port_in_use_gets_one_line(dewline):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = dewline("run", "--port", taken.getsockname()[1])
    assert (done.returncode, done.stderr.count("\n"), "--port" in done.stderr) == (1, 1, True)


def test_an_empty_hub_says_what_to_do_next(dewline):
    assert "dewline demo" in dewline("status").stdout
    assert dewline("export", "readings").stdout.startswith(
        "time,station,temperature,humidity,soil,light,soil_raw,light_raw"
    )


def test_status_gives_each_finding_as_a_sentence(farm, dewline):
    farm.measure(lambda time: (21, 55, *fair(time)[2:]), DAY)
    assert "have not moved since 1 Mar 2025 00:00" in dewline("status").stdout
    (station,) = json.loads(dewline("status", "--json").stdout)["stations"]
    assert (station["lines"], station["interval"], station["last_reading"]) == (288, 300, "2025-03-01T23:55:00+00:00")
    assert "stuck" in [notice["kind"] for notice in station["notices"]]


def test_export_takes_dates_as_whole_local_days(farm, dewline):
    farm.measure(fair, 3 * DAY)
    assert dewline("station", "set", "north", "--tz", "America/Sao_Paulo").returncode == 0
    rows = dewline("export", "hourly", "--from", "2025-03-02", "--to", "2025-03-02").stdout.splitlines()[1:]
    assert (len(rows), rows[0][:25]) == (24, "2025-03-02T03:00:00+00:00")


def test_export_into_a_closed_pipe_ends_quietly(farm):
    farm.measure(fair, 5 * DAY, step=MINUTE)
    command = [sys.executable, "-m", "dewline", "--data", farm.hub.settings.data, "export", "readings"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert child.stderr.read() == b""


def test_station_settings_can_be_given_ahead_of_the_first_reading_and_cleared(dewline):
    dewline("station", "add", "east", "--tz", "Europe/Lisbon")
    dewline("station", "set", "east", "--units", "f", "--latitude", 38.7, "--longitude", -9.1)
    dewline("station", "set", "east", "--clear", "location")
    (station,) = json.loads(dewline("station", "list", "--json").stdout)
    assert (station["zone"], station["units"], station["latitude"]) == ("Europe/Lisbon", "f", None)


def test_an_interrupted_rebuild_loses_nothing_and_the_next_command_finishes_it(farm, dewline):
    for day in range(3):
        farm.measure(fair, DAY, start=farm.time + day * DAY)
    right = farm.derived()
    with farm.hub.db.write() as connection:
        connection.execute("UPDATE readings SET soil_raw = 1")

    def interrupt(piece):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        farm.hub.rebuild(progress=interrupt)
    soil = farm.column("readings", "soil_raw")
    assert (len(soil), soil.count(1)) == (3 * 288, 2 * 288)
    assert dewline("calibrate").returncode == 0
    assert 1 not in farm.column("readings", "soil_raw")
    assert farm.derived() == right


def test_under_journald_a_log_line_carries_its_priority_and_no_time(tmp_path):
    done = running.call(tmp_path, "status", JOURNAL_STREAM="8:1", DEWLINE_JOBS="missing.py")
    assert done.stderr.startswith("<3>Jobs left out. missing.py")
