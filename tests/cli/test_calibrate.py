import json
import subprocess
import sys

import pytest

from dewline import stations
from dewline.observations import live
from dewline.times import DAY, HOUR
from tests.support import running
from tests.support.farm import START


@pytest.fixture(autouse=True)
def _two_damp_days(farm):
    farm.measure(lambda time: (20 + time // HOUR % 2, 85, 700, 300), 2 * DAY)


def test_a_dated_offset_changes_readings_hours_and_risk_from_that_date_only(farm, dewline):
    def rust():
        return [row["value"] for row in farm.export("risk") if row["model"] == "soybean_rust"][-1]

    assert float(rust()) == 0
    assert (
        dewline("calibrate", "--humidity-offset", 5, "--temperature-offset", -1.5, "--from", "2025-03-02").returncode
        == 0
    )
    assert farm.column("readings", "humidity") == [85] * 288 + [90] * 288
    assert farm.column("hourly", "wet") == [0] * 24 + [1] * 24
    assert farm.column("hourly", "temperature")[23:25] == [21, 18.5]
    assert float(rust()) == 1
    assert "rh=85" in farm.export("raw")[-1]["line"]
    assert farm.derived() == farm.rebuilt()
    with farm.hub.db.read() as connection:
        assert live.latest(connection, farm.hub.live, stations.get(connection, "north"))["humidity"] == 90


def test_a_later_calibration_replaces_an_earlier_one_and_can_be_deleted(farm, dewline):
    dewline("calibrate", "--humidity-offset", 2)
    done = dewline("calibrate", "--humidity-offset", 20, "--from", "2025-03-02", "--json")
    assert set(farm.column("hourly", "humidity")) == {87, 100}
    dewline("calibrate", "--delete", json.loads(done.stdout)["calibrations"][-1]["id"])
    assert set(farm.column("hourly", "humidity")) == {87}


@pytest.mark.parametrize(("dry", "wet", "percent"), [(1023, 400, 51.85), (0, 880, 79.55), ("0%", "50%", 63.15)])
def test_two_points_work_either_way_round(farm, dewline, dry, wet, percent):
    dewline("calibrate", "--soil-dry", dry, "--soil-wet", wet, "--light-dark", 600, "--light-bright", 100)
    row = farm.export("readings", START, START + 1)[0]
    assert (float(row["soil"]), row["soil_raw"], row["light"]) == (percent, "700", "60")


def test_wet_rh_moves_the_wet_hours(farm, dewline):
    dewline("calibrate", "--wet-rh", 85)
    assert set(farm.column("hourly", "wet")) == {1}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--soil-dry", 500, "--soil-wet", 500), "at least 50 counts apart"),
        (("--soil-dry", 500), "--soil-dry and --soil-wet"),
        (("--soil-dry", "nan", "--soil-wet", 2), "from 0 to 1023"),
        (("--humidity-offset", "nan"), "from -30 to 30"),
        (("--temperature-offset", 1, "--humidity-offset", 45), "from -30 to 30"),
        (("--wet-rh", 9), "from 50 to 100"),
        (("--wet-rh", "1e300"), "from 50 to 100"),
        (("--humidity-offset", 1, "--from", "02/03/2025"), "2025-03-14"),
        (("--station", "nort"), "Did you mean 'north'"),
        (("--delete", 4), "no calibration 4"),
    ],
)
def test_a_bad_calibration_is_refused_whole(dewline, arguments, complaint):
    done = dewline("calibrate", *arguments)
    assert (done.returncode, complaint in done.stderr) == (2, True), done.stderr
    assert json.loads(dewline("calibrate", "--json").stdout)["calibrations"] == []


def test_a_second_calibration_must_say_when_it_starts(dewline):
    dewline("calibrate", "--humidity-offset", 2)
    assert "--from" in dewline("calibrate", "--humidity-offset", 3).stderr


def test_a_replaced_calibration_is_shown(dewline):
    dewline("calibrate", "--humidity-offset", 2)
    assert "Replaced calibration 1 of humidity: +2." in dewline("calibrate", "--humidity-offset", 3, "--replace").stdout


def test_a_new_row_in_the_table_of_channels_gets_its_options():
    script = """
from dewline import channels, cli
channels.CHANNELS["soil_heat"] = channels.Channel("soil_heat", "°C", -20, 60, max_offset=5)
cli.main(["calibrate", "--help"])
"""
    shown = subprocess.check_output([sys.executable, "-c", script], env=running.environment(COLUMNS="200"), text=True)
    assert "--soil-heat-offset" in shown
