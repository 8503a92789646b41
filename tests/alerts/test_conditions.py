"""What raises and clears an alert on a whole hub. The news is read from the outbox, so nothing is sent."""

import json
import shutil
import threading
from datetime import date

import pytest

from dewline import fields, times
from dewline.agronomy.crops import Crops
from dewline.demo.simulation import Season
from dewline.times import DAY, HOUR, MINUTE
from tests.support.api import client_of, ok, refused
from tests.support.farm import START
from tests.support.waiting import until
from tests.support.watch import Listener, Watch, dry, wet


@pytest.fixture
def watch(tmp_path, hook):
    with Listener(tmp_path / "farm", hook, alerts_dry_soil=30) as watch:
        yield watch


def as_file(path, weather, start, stop):
    rows = (f"{times.iso(time)},{weather(time)[0]},{weather(time)[1]}\n" for time in range(start, stop, HOUR))
    path.write_text("time,temperature,humidity\n" + "".join(rows))
    return path


def test_a_wet_spell_is_told_as_it_rises_and_once_when_it_is_over(watch):
    told = []
    for weather in [wet] * 4 + [dry] * 12:
        watch.live(weather, DAY)
        told += watch.news()
    assert told == ["north: moderate risk", "north: high risk", "north: risk is low again"]
    assert not watch.open()


def test_a_silent_station_clears_nothing(watch):
    watch.live(wet, 4 * DAY)
    watch.news()
    told = []
    for duration in (4 * HOUR, HOUR, 2 * DAY, 2 * DAY, 30 * DAY):
        watch.wait(duration)
        told += watch.news()
    assert told == ["north: the station is silent", "north: unknown risk"]
    watch.live(dry, HOUR, every=15 * MINUTE)
    assert watch.news() == ["north: the station is back"]
    assert watch.titles() == ["north: unknown risk"]


def test_a_confirmed_field_is_not_asked_again_and_its_alert_ends_with_its_season(watch):
    watch.live(wet, DAY)
    with watch.hub.db.write() as connection:
        fields.update(connection, Crops(), "north", planted=date(2025, 3, 1), harvest=date(2025, 3, 5))
    watch.live(wet, 3 * DAY)
    assert watch.news() == ["north: high risk"]
    assert "Confirm" not in watch.said[0].body
    watch.live(wet, 2 * DAY)
    assert (watch.news(), watch.open()) == ([], [])


def test_a_count_at_its_threshold_alerts_until_the_next_count(watch):
    watch.live(dry, 9 * DAY)
    watch.record("count", targets=["stink_bug"], value=3)
    watch.work()
    assert watch.news() == ["north: scouting threshold reached"]
    assert "threshold 2" in watch.said[0].body
    watch.live(dry, DAY)
    watch.record("count", targets=["stink_bug"], value=0)
    watch.work()
    assert watch.news() == ["north: no longer at the scouting threshold"]


def test_an_old_count_is_no_news(watch):
    watch.live(dry, 10 * DAY)
    watch.record("count", targets=["stink_bug"], value=3, date=date(2025, 3, 2))
    watch.work()
    assert watch.news() == []


def test_risk_is_not_called_low_while_a_count_is_over_its_threshold(watch):
    watch.live(wet, 4 * DAY)
    watch.record("count", targets=["stink_bug"], value=3)
    watch.live(dry, 12 * DAY, every=2 * DAY)
    assert "north: risk is low again" not in watch.news()
    assert {alert.kind for alert in watch.open()} == {"risk", "scouting"}


def soil(counts):
    return lambda time: (*dry(time)[:2], counts, dry(time)[3])


def test_dry_soil_needs_three_hours_under_the_users_limit(watch):
    watch.live(soil(500), 5 * HOUR)
    watch.live(soil(820), 3 * HOUR)
    assert watch.news() == []
    watch.live(soil(820), HOUR)
    assert watch.news() == ["north: dry soil"]
    assert "limit of 30 % for 3 hours, and is at 20 %" in watch.said[0].body
    watch.live(soil(500), 30 * HOUR, every=3 * HOUR)
    assert watch.news() == ["north: the soil is moist again"]


def test_without_a_limit_no_soil_is_dry(tmp_path, hook):
    with Listener(tmp_path, hook) as watch:
        watch.live(soil(1000), 8 * HOUR)
        assert watch.news() == []


@pytest.mark.parametrize("counts", [lambda time: 1023, lambda time: 1000 - dry(time)[3] // 4])
def test_a_faulty_probe_is_a_finding_and_not_dry_soil(watch, counts):
    def weather(time):
        return *dry(time)[:2], counts(time), dry(time)[3]

    watch.live(weather, DAY)
    watch.live(weather, 2 * HOUR, every=HOUR)
    assert watch.news() == ["north: check the station"]
    assert [alert.key.split(":")[2][:4] for alert in watch.open()] == ["soil"]


def test_a_failing_job_and_a_filling_disk_are_told_and_so_is_their_end(tmp_path, hook, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "import pathlib\nfrom dewline.assets import job\n\n@job(cron='* * * * *')\n"
        "def broken(run):\n    pathlib.Path(__file__).with_name('mended').read_text()\n"
    )
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=100 * 2**20))
    with Listener(tmp_path, hook, jobs=[str(tmp_path / "mine.py")]) as watch:
        for _ in range(3):
            watch.wait(10 * MINUTE)
        assert watch.news() == ["Dewline hub: needs attention"] * 2
        assert "Only 100 MB" in watch.said[1].body
        assert "broken" in watch.said[0].body
        (tmp_path / "mended").touch()
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=2**40))
        for _ in range(3):
            watch.wait(HOUR)
        assert watch.news() == ["Dewline hub: a problem has cleared"] * 2


def test_a_replay_sends_nothing_though_a_worker_runs_and_the_file_reaches_the_present(tmp_path, hook, dewline):
    now = times.now() // HOUR * HOUR
    file = as_file(tmp_path / "north.csv", wet, now - 9 * DAY, now)
    with Watch(tmp_path / "farm", [hook.url], time=now) as watch:
        stop = threading.Event()
        worker = threading.Thread(target=watch.hub.engine.serve, args=(stop,))
        worker.start()
        try:
            assert dewline("replay", file, "--tz", "UTC").returncode == 0
            until(watch.targets, "the alerts job")
        finally:
            stop.set()
            worker.join()
        watch.wait(2 * HOUR)
        assert ok(client_of(watch.hub).get("/api/v1/fields/north"))["level"] == "high"
        assert (watch.open(), hook.requests) == ([], [])


def test_a_file_neither_raises_the_risk_of_a_dead_station_nor_brings_it_back(watch, tmp_path, dewline):
    watch.live(dry, DAY)
    watch.wait(5 * DAY)
    watch.wait(HOUR)
    assert watch.news() == ["north: the station is silent"]
    file = as_file(tmp_path / "north.csv", wet, START + DAY, watch.time + HOUR)
    assert dewline("replay", file, "--tz", "UTC").returncode == 0
    for _ in range(3):
        watch.wait(20 * MINUTE)
    assert ok(client_of(watch.hub).get("/api/v1/fields/north"))["level"] == "high"
    assert watch.news() == []


def test_a_backlog_of_old_readings_raises_no_risk(watch):
    watch.time = START + 20 * DAY
    watch.measure(wet, 5 * DAY)
    watch.work()
    assert watch.news() == []


def test_a_run_that_finds_nothing_new_writes_nothing(watch):
    watch.live(wet, 4 * DAY)
    watch.news()
    assert [run.message for run in watch.wait(5 * MINUTE, only=["alerts"])] == ["no alert changed"]


def test_acknowledging_and_snoozing_through_the_api(watch):
    watch.live(wet, 4 * DAY)
    api = client_of(watch.hub)
    [alert] = ok(api.get("/api/v1/alerts?lang=pt"))["items"]
    assert (alert["title"], alert["page"], alert["acknowledged"]) == ("north: risco alto", "/field/?id=north", None)
    path = f"/api/v1/alerts/{alert['id']}"
    assert ok(api.post(f"{path}/acknowledge"))["acknowledged"] == times.iso(watch.time)
    assert watch.news() == []
    assert ok(api.post(f"{path}/snooze", json={"hours": 2}))["snoozed_until"] == times.iso(watch.time + 2 * HOUR)
    watch.live(wet, HOUR)
    assert watch.news() == []
    watch.live(wet, 2 * HOUR)
    assert watch.news() == ["Still open. north: high risk"]

    refused(api.post("/api/v1/alerts/99/acknowledge"), 404)
    with watch.hub.db.write() as connection:
        fields.delete(connection, "north")
    watch.work()
    assert [each["id"] for each in ok(api.get("/api/v1/alerts?state=closed"))["items"]] == [alert["id"]]
    assert "closed already" in api.post(f"{path}/acknowledge").json["detail"]


def test_the_commands(watch, dewline):
    assert "No open alert" in dewline("alerts", "list").stdout
    watch.live(wet, 4 * DAY)
    assert "#1 north: high risk" in dewline("alerts", "list").stdout
    assert dewline("alerts", "acknowledge", 1).returncode == 0
    assert json.loads(dewline("alerts", "list", "--json").stdout)["alerts"][0]["acknowledged"]
    assert "snoozed until" in dewline("alerts", "snooze", 1).stdout
    for arguments, said in (
        (["snooze", 1, "--hours", "nan"], "0 to 720"),
        (["snooze", 7], "no alert 7"),
        (["test"], "No target"),
    ):
        result = dewline("alerts", *arguments)
        assert result.returncode == 2
        assert said in result.stderr


def test_the_command_and_the_api_list_the_same_alerts(watch, dewline):
    watch.live(wet, 4 * DAY)
    watch.record("count", targets=["stink_bug"], value=3)
    watch.work()
    api = client_of(watch.hub)
    ok(api.post("/api/v1/alerts/1/snooze", json={"hours": 2}))

    def agree(state, *flags):
        listed = json.loads(dewline("alerts", "list", "--json", *flags).stdout)["alerts"]
        served = ok(api.get(f"/api/v1/alerts?state={state}"))["items"]
        assert [each | {"page": "/field/?id=north"} for each in listed] == served
        return len(served)

    assert (agree("open"), agree("closed", "--closed")) == (2, 0)
    watch.live(wet, DAY)
    watch.record("count", targets=["stink_bug"], value=0)
    watch.work()
    assert (agree("open"), agree("closed", "--closed")) == (1, 1)


def test_what_the_first_release_stored_is_worded_and_is_not_sent_again(watch):
    watch.live(dry, DAY)
    watch.wait(2 * HOUR)
    watch.wait(HOUR)
    with watch.hub.db.write() as connection:
        for table, column in (("alerts", "details"), ("outbox", "lines")):
            rename = f"UPDATE {table} SET {column} = replace({column}, 'finding.silent', 'health.silent')"
            assert connection.execute(f"{rename} WHERE {column} LIKE '%finding.silent%'").rowcount == 1
    [before] = ok(client_of(watch.hub).get("/api/v1/alerts"))["items"]
    assert before["lines"][0].startswith("No reading since")
    assert watch.news() == ["north: the station is silent"]
    assert watch.said[0].body.startswith("No reading since")
    for duration in (5 * MINUTE, 2 * HOUR):
        watch.wait(duration)
        assert (watch.news(), ok(client_of(watch.hub).get("/api/v1/alerts"))["items"]) == ([], [before])


def test_a_simulated_season_gives_few_notifications_and_leaves_no_high_risk_untold(watch):
    season, told, high = Season(START + 28 * DAY, "UTC", 1), [], 0
    api = client_of(watch.hub)
    for step in range(28):
        watch.live(lambda time: tuple(season.sample(time)), DAY, only=["alerts"])
        told += [step for title in watch.news() if "risk" in title]
        if ok(api.get("/api/v1/fields/north"))["level"] == "high":
            high += 1
            assert "north: high risk" in watch.titles()
    assert high
    assert max(sum(start <= step < start + 7 for step in told) for start in told) <= 3
