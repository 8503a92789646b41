"""The water balance on a whole hub: its job, its advice, its alert and each door to it."""

import contextlib
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import dewline as package
from dewline import fields, stations
from dewline.agronomy import water_weather
from dewline.agronomy.crops import Crops
from dewline.alerts import outbox
from dewline.errors import BadInput
from dewline.fields import records, water
from dewline.locales import render
from dewline.observations import derive, streams
from dewline.times import DAY, HOUR
from tests.support.api import client_of, ok, refused
from tests.support.farm import START, Farm, fair
from tests.support.growing import day
from tests.support.outside import OpenMeteo, Web
from tests.support.watch import Watch
from tests.support.weather import frame

WATER = "/api/v1/fields/north/water"


def sunny(time):
    temperature, humidity, soil, light = fair(time)
    return temperature, min(humidity, 75), soil, light


def change(watch, station=None, **values):
    with watch.hub.db.write() as connection:
        stations.update(connection, "north", **station or {})
        fields.update(connection, watch.hub.crops, "north", **values)
    watch.work()


def reply(watch, query=""):
    return ok(client_of(watch.hub).get(WATER + query))


@pytest.fixture
def service():
    with OpenMeteo(None, sunny) as service:
        yield service


@pytest.fixture
def watch(tmp_path, service):
    """Grown potatoes on loam, which need water every four days or so, at noon on their second day."""
    with (
        Web() as hook,
        Watch(tmp_path / "farm", [f"json://{hook.host}/"], forecast_url=f"http://{service.host}") as watch,
    ):
        service.now = watch.hub.now
        watch.hub.engine.pause("deliver")
        watch.live(sunny, DAY + 12 * HOUR)
        change(watch, {"latitude": -16}, crop="potato", soil="loam")
        yield watch


def news(watch):
    with watch.hub.db.write() as connection:
        [target] = outbox.targets(connection)
        waiting = outbox.waiting(connection, target)
        outbox.delivered(connection, target, waiting, watch.time)
    return [title for each in waiting.values() if "water" in (title := render(each.title))]


def test_a_field_opts_in_by_its_soil_and_is_told_what_else_is_needed(watch):
    change(watch, {"latitude": None})
    assert "station set north --latitude" in reply(watch)["advice"]["reason"]
    watch.hub.crops.folder.mkdir()
    (watch.hub.crops.folder / "tomato.toml").write_text("water = false\n")
    change(watch, {"latitude": -16}, crop="tomato")
    assert (reply(watch)["advice"]["level"], reply(watch)["days"]) == ("unknown", [])
    assert "no [water] table" in reply(watch)["advice"]["reason"]
    change(watch, crop="potato", soil=None)
    assert reply(watch) == {"soil": None, "advice": None, "days": [], "totals": None}


def test_irrigation_counts_at_once_and_the_season_adds_up(watch):
    watch.live(sunny, 5 * DAY)
    due = reply(watch)["advice"]
    assert (due["level"], due["action"]) == ("high", f"Irrigate today: {round(due['depth'])} mm.")
    watch.record("irrigation", value=40)
    watch.work()
    assert reply(watch)["advice"]["depletion"] == 0
    watch.live(sunny, 2 * DAY)
    found = reply(watch)
    totals, last = found["totals"], found["days"][-1]
    assert (totals["days"], totals["missing_days"], totals["rain"], totals["irrigation"]) == (9, 0, None, 40)
    assert last["depletion"] == pytest.approx(totals["used"] - 40 + totals["drained"], abs=0.02)
    assert last["reserve"] == pytest.approx(52 - last["depletion"], abs=0.02)
    assert [each["date"] for each in reply(watch, "?from=2025-03-02&to=2025-03-03")["days"]] == [
        "2025-03-02",
        "2025-03-03",
    ]
    refused(client_of(watch.hub).get(f"{WATER}?from=2020-01-01&to=2025-03-03"), 400)


def test_the_export_and_the_frame_hold_the_same_days(watch):
    first, today = watch.export("water")
    assert list(first) == [
        "field",
        "date",
        "et0",
        "etc",
        "rain",
        "irrigation",
        "depletion",
        "readily_available",
        "level",
    ]
    assert (first["rain"], today["et0"], float(first["etc"])) == (
        "",
        "",
        pytest.approx(1.15 * float(first["et0"]), 1e-3),
    )
    table = package.water("north", "2025-03-01", "2025-03-01", data=watch.hub.settings.data)
    assert table["depletion"].tolist() == [float(first["depletion"])]


def test_the_advice_has_its_own_line_and_is_no_part_of_the_level(watch, dewline):
    watch.live(sunny, 6 * DAY)
    field = ok(client_of(watch.hub).get("/api/v1/fields/north"))
    (today,) = ok(client_of(watch.hub).get("/api/v1/fields"))["items"]
    assert field["water"] == today["water"] == reply(watch)["advice"]
    change(watch, soil=None)
    assert (
        field["water"]["level"]
        == "high"
        != ok(client_of(watch.hub).get("/api/v1/fields/north"))["level"]
        == field["level"]
    )
    change(watch, soil="loam")
    assert "Water: " in dewline("risk").stdout


def test_a_silent_station_makes_it_unknown_and_its_return_does_not_make_it_low(watch):
    watch.wait(5 * HOUR)
    assert (reply(watch)["advice"]["level"], reply(watch)["advice"]["stale"]) == ("unknown", True)
    watch.wait(5 * DAY)
    watch.live(sunny, 2 * HOUR)
    assert (reply(watch)["advice"]["verdict"], reply(watch)["totals"]["missing_days"]) == ("check", 5)


def test_a_dry_spell_is_told_once_and_once_more_when_it_is_watered(watch):
    told = []
    for number in range(10):
        if number >= 7:
            watch.record("irrigation", value=50)
        watch.live(sunny, DAY)
        told += news(watch)
    assert told == ["north: the soil's water is running low", "north: the soil has enough water again"]


def test_forecast_rain_puts_it_off_and_opens_no_alert(watch, service):
    service.rain = lambda time: 9.0 if time // HOUR - START // HOUR in (4 * 24, 4 * 24 + 1) else 0.0
    change(watch, {"longitude": -48}, soil=None)
    watch.live(sunny, 2 * DAY)
    news(watch)
    change(watch, soil="loam")
    watch.live(sunny, HOUR)
    advice = reply(watch)["advice"]
    assert (advice["level"], advice["action"], news(watch)) == ("moderate", "Wait: 18 mm of rain is forecast.", [])
    assert "Open-Meteo" in advice["notes"][-1]


def test_a_probe_that_jumps_asks_until_the_water_is_recorded(watch):
    watch.live(lambda time: (*sunny(time)[:2], 300, 500), DAY)
    assert reply(watch)["advice"]["watered_on"] == "2025-03-02"
    watch.record("irrigation", date=day(1), value=10)
    watch.work()
    assert reply(watch)["advice"]["watered_on"] is None


def test_a_location_that_is_kept_is_never_sent(watch, service, dewline):
    watch.live(sunny, 4 * HOUR)  # with a latitude alone
    done = dewline("station", "set", "north", "--longitude", -48, "--elevation", 1160, "--no-forecast", "--json")
    assert (json.loads(done.stdout)["elevation"], json.loads(done.stdout)["forecast"]) == (1160, False)
    api = client_of(watch.hub)
    assert ok(api.patch("/api/v1/stations/north", json={"longitude": -47}))["forecast"] is False
    watch.live(sunny, 4 * HOUR)
    assert (ok(api.get("/api/v1/fields/north/ahead"))["forecast"]["state"], service.requests) == ("off", [])
    ok(api.patch("/api/v1/stations/north", json={"forecast": True}))
    watch.live(sunny, HOUR)
    assert [request.query["latitude"] for request in service.requests] == ["-16.00"]


def test_a_new_reading_costs_a_day_or_two(watch, monkeypatch):
    watch.live(sunny, 12 * DAY)
    measured, measure = set(), water_weather.measure
    monkeypatch.setattr(
        water_weather, "measure", lambda *given, **more: measured.add(given[0]) or measure(*given, **more)
    )
    watch.live(sunny, HOUR)
    assert {day(13)} <= measured <= {day(12), day(13)}


def lines(random):
    """Twelve days of hourly frames, with gaps, showers, a gauge that comes and goes and a probe that jumps."""
    hour = tips = 0
    while hour < 12 * 24:
        length, soil, has_gauge = random.randint(5, 60), random.choice([300, 500]), random.random() < 0.7
        for time in range(START + hour * HOUR, START + (hour + length) * HOUR, HOUR):
            tips += random.choice([0] * 20 + [30])
            yield time, frame(*fair(time)[:2], soil=soil, **{"tips": tips} if has_gauge else {})
        hour += length + random.choice([0, 0, 1, 3, 30])


def enter_something(connection, random, now):
    some_day, recorded, crops = day(random.randint(-2, 14)), records.every(connection), Crops()
    match random.randrange(9):
        case 0:
            settings = [{"latitude": 40}, {"elevation": 900}, {"zone": "Asia/Kolkata"}, {"zone": "America/New_York"}]
            stations.update(connection, "north", **random.choice(settings))
        case 1:
            fields.update(
                connection, crops, "north", planted=day(random.randint(-2, 3)), harvest=day(random.randint(9, 30))
            )
        case 2:
            fields.update(
                connection, crops, "north", crop=random.choice(crops.names()), soil=random.choice(["sand", "clay"])
            )
        case 3 if recorded:
            records.update(connection, crops, now, random.choice(recorded).id, date=some_day)
        case 4 if recorded:
            records.delete(connection, random.choice(recorded).id)
        case 5:
            records.add(connection, crops, now, "north", "stage", date=some_day, stage="bud_break")
        case _:
            records.add(connection, crops, now, "north", random.choice(["rain", "irrigation"]), date=some_day, value=7)


@settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True))
def test_any_order_and_batching_gives_what_a_rebuild_gives(random):
    with tempfile.TemporaryDirectory() as folder, Farm(Path(folder)) as farm:
        farm.time, stamped, batches = START + 16 * DAY, list(lines(random)), []
        turn = random.randrange(len(stamped) // 2, len(stamped))
        for stream, part in (("first", stamped[:turn]), ("second", stamped[turn:])):
            numbered = farm.lines(part, stream=stream)
            while numbered:
                size = random.choice([1, 11, 30, 60])
                batches.append((numbered[:size], stream))
                numbered = numbered[size:]
        order = sorted(range(len(batches)), key=lambda index: index + random.choice([0, 0, 0, 3, 100]))
        for number, (batch, stream) in enumerate(batches[index] for index in order):
            farm.send(batch, stream=stream)
            with contextlib.suppress(BadInput), farm.hub.db.write() as connection:
                if number == 0:
                    stations.update(connection, "north", latitude=-16)
                    fields.update(connection, Crops(), "north", crop="apple", soil="loam")
                elif random.random() < 0.6:
                    enter_something(connection, random, farm.time)
            farm.hub.run_pending_jobs()
        if random.random() < 0.5:
            with farm.hub.db.write() as connection:
                derive.mark_stale(connection, second := streams.find(connection, "north", "second"))
                streams.delete(connection, second)
            farm.hub.run_pending_jobs()

        with farm.hub.db.write() as connection:
            piecemeal = water.days(connection, "north")
            for table in ("readings", "hours", "water"):
                connection.execute(f"DELETE FROM {table}")
        farm.hub.rebuild()
        with farm.hub.db.read() as connection:
            assert water.days(connection, "north") == piecemeal != []
