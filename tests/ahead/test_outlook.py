import json
import random

import pytest

from dewline import times
from dewline.agronomy import versions
from dewline.observations.derive import configure
from dewline.times import DAY, HOUR, MINUTE
from tests.support.api import client_of, ok, refused
from tests.support.farm import START
from tests.support.watch import Watch
from tests.support.weather import frame, stream

NOON = START + 12 * HOUR
# Then a dry week, and two wet nights which leave soybean rust one short of high.
WET_NIGHTS = [random.Random(day).random() < 0.5 for day in range(50)] + [False] * 7 + [True] * 3
TONIGHT = len(WET_NIGHTS) - 1


def weather(time):
    day, hour = divmod((time - NOON) // HOUR, 24)
    is_wet = WET_NIGHTS[min(day, TONIGHT)]
    humidity = (96 if is_wet else 75) if 8 <= hour < 20 else (80 if is_wet else 50)
    return 21 + hour % 2, humidity, 500, 500


@pytest.fixture
def watch(tmp_path):
    """At a quarter to six on the last afternoon."""
    with Watch(tmp_path / "farm", time=NOON) as watch:
        watch.live(weather, TONIGHT * DAY + 6 * HOUR - 15 * MINUTE)
        yield watch


def ahead(watch, query=""):
    return ok(client_of(watch.hub).get(f"/api/v1/fields/north/ahead{query}"))


def test_the_outlook_comes_at_18_00_says_what_the_night_would_do_and_ends_at_noon(watch):
    before = ahead(watch)
    assert (before["outlook"]["state"], before["outlook"]["probability"], before["effect"]) == ("later", None, None)
    assert before["outlook"]["record"]["brier_skill"] > 0.5

    watch.live(weather, 45 * MINUTE)
    outlook, effect = (ahead(watch)[part] for part in ("outlook", "effect"))
    assert (outlook["state"], outlook["date"]) == ("ready", "2025-04-30")
    assert outlook["probability"] > 0.7
    assert f"{round(100 * outlook['probability'])} %" in outlook["summary"]
    assert (effect["if_wet"], effect["if_dry"]) == ("high", "moderate")
    assert "alto" in ahead(watch, "?lang=pt")["effect"]["summary"]

    watch.live(weather, 12 * HOUR)
    assert ahead(watch)["outlook"] == outlook
    assert [run.message for run in watch.wait(30 * MINUTE, ["outlook"])] == ["no station has a new evening"]
    watch.live(weather, 6 * HOUR)
    assert ahead(watch)["outlook"]["state"] == "later"
    assert ok(client_of(watch.hub).get("/api/v1/fields/north"))["level"] == "high"


def reads_low(time):
    """It never reaches 90 %."""
    temperature, humidity, *_ = weather(time)
    return frame(temperature, humidity - 8)


def with_leaf_sensor(time):
    """Leaves are wet on the same nights, in air that stays under 80 %."""
    temperature, humidity, *_ = weather(time)
    return frame(temperature, humidity - 18, leaf=100 if humidity == 96 else 1023)


def until_the_evening(watch, line):
    stream(watch, range(NOON, NOON + TONIGHT * DAY + 6 * HOUR + 30 * MINUTE, 30 * MINUTE), line)
    watch.wait(15 * MINUTE)


@pytest.mark.parametrize("line", [reads_low, with_leaf_sensor])
def test_nights_are_wet_as_the_station_judges_them(tmp_path, line):
    with Watch(tmp_path / "farm", time=NOON) as watch:
        until_the_evening(watch, line)
        found = ahead(watch)
    assert found["outlook"]["probability"] > 0.7
    assert (found["effect"]["if_wet"], found["effect"]["if_dry"]) == ("high", "moderate")


@pytest.mark.parametrize(("line", "setting"), [(reads_low, {"wet_rh": 90}), (with_leaf_sensor, {"wet_leaf": 95})])
def test_the_stored_outlook_is_dropped_when_its_nights_are_judged_anew(tmp_path, line, setting):
    with Watch(tmp_path / "farm", time=NOON) as watch:
        until_the_evening(watch, line)
        assert ahead(watch)["outlook"]["state"] == "ready"
        with watch.hub.db.write() as connection:
            configure(connection, "north", **setting)
        watch.hub.run_pending_jobs()
        assert ahead(watch)["outlook"]["state"] == "no_skill"  # no night was wet


def test_a_spray_after_18_00_is_taken_into_account(watch):
    watch.live(weather, 45 * MINUTE)
    watch.record("spray", targets=["soybean_rust"])
    watch.work()
    assert ahead(watch)["effect"]["if_wet"] == "moderate"


@pytest.mark.parametrize(
    ("kind", "values", "level"),
    [("stage", {"stage": "R8"}, "low"), ("count", {"targets": ["soybean_rust"], "value": 4}, "high")],
)
def test_a_stage_or_a_count_outranks_the_night(watch, kind, values, level):
    watch.live(weather, 45 * MINUTE)
    watch.record(kind, **values)
    watch.work()
    assert ahead(watch)["effect"]["summary"] == f"Wet or dry, by noon the level would be {level}."


def test_a_station_that_falls_silent_has_a_record_and_no_outlook(watch):
    watch.wait(DAY + 2 * HOUR)
    outlook = ok(client_of(watch.hub).get("/api/v1/stations/north/outlook"))
    assert (outlook["state"], outlook["probability"]) == ("no_readings", None)
    assert outlook["record"]["nights"] > 20
    refused(client_of(watch.hub).get("/api/v1/stations/south/outlook"), 404)


def test_the_command_shows_tonight_and_the_backtest(watch, dewline, monkeypatch):
    report = json.loads(dewline("outlook", "--backtest", "--json").stdout)
    assert (report["station"], report["nights"], report["to"]) == ("north", 28, "2025-04-29")
    assert report["brier_skill"] == pytest.approx(1 - report["brier"] / report["base_brier"], abs=0.001)
    assert "Brier skill 0." in dewline("outlook", "--backtest").stdout

    watch.live(weather, 45 * MINUTE)
    monkeypatch.setattr(times.time, "time_ns", lambda: watch.time * 1_000_000)
    assert "high if the rest of the night is wet" in dewline("outlook").stdout


@pytest.mark.parametrize("jobs", [None, ["advice"]], ids=["stored", "no_worker"])
def test_the_command_and_the_api_agree(watch, dewline, monkeypatch, jobs):
    watch.live(weather, 45 * MINUTE, only=jobs)
    monkeypatch.setattr(times.time, "time_ns", lambda: watch.time * 1_000_000)
    served, printed = ahead(watch), json.loads(dewline("outlook", "--json").stdout)
    outlook, [field] = served["outlook"], printed["fields"]
    assert outlook["state"] == "ready"
    for key in ("state", "summary", "date", "probability", "base_rate"):
        assert printed[key] == outlook[key]
    assert printed["record"]["brier_skill"] == outlook["record"]["brier_skill"]
    assert (field["if_wet"], field["if_dry"]) == (served["effect"]["if_wet"], served["effect"]["if_dry"])
    text = dewline("outlook").stdout
    assert all(each in text for each in (outlook["grounds"], outlook["record"]["summary"], served["effect"]["summary"]))


def test_an_outlook_that_another_release_stored_is_made_again(watch, monkeypatch):
    watch.live(weather, 45 * MINUTE)
    before = ahead(watch)

    def store(outlook):
        with watch.hub.db.write() as connection:
            connection.execute(f"UPDATE outlooks SET outlook = {outlook}")

    def is_made_again():
        served = ahead(watch)
        runs = [run.message for _ in range(2) for run in watch.wait(30 * MINUTE, ["outlook"])]
        return served["outlook"] == before["outlook"] and runs == ["", "no station has a new evening"]

    store("""'["2025-04-30", "learning", 3, [0, null, null, null], [], null, null, null, []]'""")
    assert is_made_again()
    store("""replace(outlook, '"probability"', '"chance"')""")
    assert is_made_again()
    store("json_set(outlook, '$.result.probability', 0.01)")
    assert ahead(watch)["outlook"]["probability"] == 0.01
    monkeypatch.setattr(versions, "RISK", versions.RISK + 1)
    assert is_made_again()


def test_the_command_with_too_little_to_go_on(farm, dewline):
    assert "no station yet" in dewline("outlook").stderr
    farm.measure(weather, 3 * DAY)
    assert json.loads(dewline("outlook", "--backtest", "--json").stdout)["brier_skill"] is None
    assert "still learning" in dewline("outlook").stdout
    farm.measure(weather, HOUR, station="south")
    result = dewline("outlook", "--backtest")
    assert (result.returncode, "--station" in result.stderr) == (2, True)
    assert dewline("outlook", "--station", "south").returncode == 0
