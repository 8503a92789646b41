"""The forecast, against a server on this machine that answers as Open-Meteo's documentation says."""

import json

import pytest

from dewline import stations, times
from dewline.agronomy import versions
from dewline.ahead import days_ahead
from dewline.ahead.forecasts import Point
from dewline.locales import render
from dewline.observations.derive import configure
from dewline.times import DAY, HOUR, MINUTE
from tests.support import weather
from tests.support.api import client_of, ok
from tests.support.farm import START
from tests.support.outside import OpenMeteo
from tests.support.watch import Watch, dry, wet


@pytest.fixture
def service():
    with OpenMeteo(lambda: START, wet) as service:
        yield service


@pytest.fixture
def watch(tmp_path, service):
    """Nine dry days and an afternoon, at a station that has not opted in."""
    with Watch(tmp_path / "farm", forecast_url=f"http://{service.host}", forecast_api_key="s3cret") as watch:
        service.now = watch.hub.now
        watch.live(dry, 9 * DAY + 14 * HOUR)
        yield watch


def opt_in(watch, latitude=-15.78931, longitude=-47.92582, station="north"):
    with watch.hub.db.write() as connection:
        stations.ensure(connection, station, "UTC")
        stations.update(connection, station, latitude=latitude, longitude=longitude)


def ahead(watch):
    return ok(client_of(watch.hub).get("/api/v1/fields/north/ahead"))["forecast"]


def levels(watch):
    return [day["level"] for day in ahead(watch)["days"]]


def said(runs, job):
    return [run.message for run in runs if run.job == job]


def test_nothing_is_asked_until_a_station_has_coordinates(watch, service):
    assert said(watch.live(dry, HOUR), "forecast") == ["no station has coordinates"]
    assert (service.requests, ahead(watch)["state"]) == ([], "off")


def test_the_models_run_five_days_on_and_the_measured_risk_stays_as_it_was(watch, service):
    measured = watch.export("risk")
    opt_in(watch)
    watch.live(dry, 15 * MINUTE)
    watch.hub.engine.trigger("ahead")
    watch.wait(HOUR)
    [request] = service.requests
    assert (request.query["latitude"], request.query["longitude"], request.query["apikey"]) == (
        "-15.79",
        "-47.93",
        "s3cret",
    )
    found = ahead(watch)
    assert [(day["date"][-2:], day["level"]) for day in found["days"]] == [
        ("11", "low"), ("12", "moderate"), ("13", "high"), ("14", "high"), ("15", "high"),
    ]  # fmt: skip
    assert found["days"][2]["reason"].startswith("If the forecast holds: ")
    assert found["credit"]["text"] == "Weather data by Open-Meteo.com"
    assert max(row["date"] for row in watch.export("risk")) == max(row["date"] for row in measured)
    assert {row["value"] for row in watch.export("risk") if row["model"] == "soybean_rust"} <= {"0", "0.0", ""}


def test_a_forecast_that_comes_true_gave_the_totals_that_are_then_measured(watch):
    opt_in(watch)
    watch.live(wet, HOUR)
    foretold = {
        day["date"]: each["total"]
        for day in ahead(watch)["days"]
        for each in day["models"]
        if each["id"] == "soybean_rust"
    }
    watch.live(wet, 6 * DAY, only=["advice"])
    measured = {row["date"]: float(row["total"]) for row in watch.export("risk") if row["model"] == "soybean_rust"}
    assert len(foretold) == 5
    assert foretold.items() <= measured.items()


def rust_ahead(watch):
    return [each["value"] for day in ahead(watch)["days"] for each in day["models"] if each["id"] == "soybean_rust"]


def test_a_day_has_its_rain_and_today_only_what_is_still_to_come(watch, service, dewline, monkeypatch):
    showers = {9 * 24 + 3: 5, 9 * 24 + 23: 1.5, 10 * 24: 2, 10 * 24 + 9: 0.4, 11 * 24 + 5: None, 12 * 24: -999}
    service.weather, service.rain = dry, lambda time: showers.get((time - START) // HOUR, 0)
    opt_in(watch)
    watch.live(dry, HOUR)
    rain = {day["date"][-2:]: day["rain"] for day in ahead(watch)["days"]}
    assert rain == {"11": 2.4, "12": None, "13": None, "14": 0, "15": 0}
    monkeypatch.setattr(times.time, "time_ns", lambda: watch.time * 1_000_000)
    assert "2025-03-11  low. Rain to come: 2.4 mm." in dewline("outlook").stdout

    watch.live(dry, 14 * HOUR)
    assert [ahead(watch)["days"][0][key] for key in ("date", "rain")] == ["2025-03-11", 0.4]


@pytest.mark.parametrize(("by_hand", "value"), [(False, 2), (True, 0)])
def test_forecast_rain_wets_leaves_in_dry_air_unless_the_threshold_is_set_by_hand(watch, service, by_hand, value):
    service.weather, service.rain = dry, lambda time: 0.5 if wet(time)[1] == 96 else 0
    opt_in(watch)
    if by_hand:
        with watch.hub.db.write() as connection:
            configure(connection, "north", wet_rh=88)
    watch.live(dry, HOUR)
    assert rust_ahead(watch) == [value] * 5


def test_a_forecast_stored_or_served_without_rain_still_gives_its_days(watch, service):
    stamps = range(START + 9 * DAY, START + 16 * DAY, HOUR)
    temperature, humidity, *_ = zip(*map(wet, stamps), strict=True)
    hourly = {"time": [time // 1000 for time in stamps], "temperature_2m": temperature}
    service.raw = json.dumps({"hourly": hourly | {"relative_humidity_2m": humidity}}).encode()
    opt_in(watch)
    watch.live(dry, HOUR)
    served = ahead(watch)["days"]
    assert [day["rain"] for day in served] == [None] * 5
    with watch.hub.db.write() as connection:
        connection.execute("UPDATE forecasts SET points = replace(points, ', null]', ']')")
        connection.execute("UPDATE ahead SET days = '[]'")
    assert ahead(watch)["days"] == served


@pytest.mark.parametrize(("humidity", "value"), [(87, 0), (91, 2)])
def test_what_a_station_has_learnt_of_its_sensor_is_not_applied_to_the_forecast(tmp_path, service, humidity, value):
    service.weather = lambda time: (21, humidity if wet(time)[1] == 96 else 60)
    with Watch(tmp_path / "farm", forecast_url=f"http://{service.host}") as watch:
        service.now = watch.hub.now
        opt_in(watch)
        watch.live(lambda time: (*weather.foggy(time, error=-7), 500, 500), 9 * DAY + 14 * HOUR)
        watch.live(dry, HOUR)
        assert ok(client_of(watch.hub).get("/api/v1/stations/north"))["wet_rh"] == 85
        assert rust_ahead(watch) == [value] * 5


def test_high_risk_in_the_forecast_is_an_alert_until_it_is_measured(watch):
    opt_in(watch)
    watch.live(wet, HOUR)
    [alert] = watch.open()
    assert watch.titles() == ["north: high risk forecast"]
    text = " ".join(map(render, alert.lines))
    assert "would be high on 13 Mar 2025" in text
    assert "Open-Meteo.com" in text
    watch.live(wet, 3 * DAY, every=DAY)
    assert watch.titles() == ["north: high risk"]


def record(watch, kind, **values):
    ok(client_of(watch.hub).post("/api/v1/fields/north/records", json={"kind": kind, **values}), 201)


def test_a_new_record_is_taken_in_at_once(watch):
    opt_in(watch)
    watch.live(dry, HOUR)
    record(watch, "spray", targets=["soybean_rust"], days=5)
    days = ahead(watch)["days"]
    assert [(day["level"], day["pressure"]) for day in days[2:]] == [("moderate", "high")] * 2 + [("high", "high")]
    assert "Covered until Friday" in days[2]["headline"]
    record(watch, "stage", stage="R8")
    assert (levels(watch), ahead(watch)["dry_hours"]) == (["low"] * 5, None)


def test_a_forecast_that_comes_true_gave_the_decisions_that_are_then_made(watch):
    record(watch, "spray", targets=["soybean_rust"], days=4)
    opt_in(watch)
    watch.live(wet, HOUR)
    keys = ("level", "cover", "covered_until")
    foretold = {
        (day["date"], each["id"]): [each[key] or "" for key in keys]
        for day in ahead(watch)["days"]
        for each in day["targets"]
    }
    watch.live(wet, 6 * DAY, only=["advice"])
    decided = {(row["date"], row["target"]): [row[key] for key in keys] for row in watch.export("advice")}
    assert len(foretold) == 15
    assert foretold == {key: decided[key] for key in foretold}


def test_forecast_rain_ends_a_cover_and_the_alert_names_the_last_dry_hours(watch, service):
    storm = START + 11 * DAY + 16 * HOUR
    service.rain = lambda time: 30 if storm <= time < storm + 2 * HOUR else 0
    service.weather = wet
    record(watch, "spray", targets=["soybean_rust"], days=14)
    opt_in(watch)
    watch.live(wet, DAY, every=12 * HOUR)
    found = ahead(watch)
    assert found["days"][0]["headline"].startswith("If the forecast holds: Asian soybean rust: 60 mm of rain ended")
    dry_hours = [found["dry_hours"][key][8:16] for key in ("from", "to", "infection_from")]
    assert dry_hours == ["12T18:00", "12T20:00", "12T20:00"]
    [alert] = [each for each in watch.open() if each.kind != "risk"]
    assert render(alert.title) == "north: the spray's cover is about to end"
    text = " ".join(map(render, alert.lines))
    assert all(each in text for each in ("60 mm of rain", found["dry_hours"]["summary"], "Open-Meteo.com"))


@pytest.mark.parametrize(("drizzle", "hours"), [(0, ["10T15:00", "10T20:00"]), (0.5, [None, None])])
def test_the_last_dry_hours_are_still_to_come_and_have_no_rain(watch, service, drizzle, hours):
    service.rain = lambda time: drizzle if time < START + 9 * DAY + 19 * HOUR else 0
    opt_in(watch)
    watch.live(dry, HOUR + 15 * MINUTE)
    found = ahead(watch)["dry_hours"]
    assert [found[key] and found[key][8:16] for key in ("from", "to")] == hours
    assert ("No dry spell of 2 hours" in found["summary"]) == bool(drizzle)


def test_it_is_fetched_every_three_hours_and_a_skip_still_lets_ahead_run(watch, service):
    opt_in(watch)
    runs = watch.live(dry, 7 * HOUR, every=HOUR)
    assert len(service.requests) == 3
    assert said(runs, "forecast") == [""] + ["the forecast has not changed"] * 6
    assert len(said(runs, "ahead")) == 7


def test_an_outage_keeps_the_last_forecast_for_a_day_and_holds_nothing_back(watch, service):
    opt_in(watch)
    watch.live(dry, HOUR)
    service.status = None
    watch.live(dry, 6 * HOUR)
    assert (ahead(watch)["state"], len(levels(watch))) == ("ready", 5)
    assert ahead(watch)["problem"].startswith("Cannot reach the forecast service")
    watch.live(wet, 4 * DAY)
    assert (ahead(watch)["state"], levels(watch)) == ("stale", [])
    assert watch.titles() == ["north: high risk"]
    assert "forecast" in [each.kind for each in watch.hub.health().findings]
    service.status = 200
    watch.live(wet, HOUR)
    assert (ahead(watch)["state"], ahead(watch)["problem"]) == ("ready", None)


def test_refusals_and_nonsense_are_explained_without_the_key(watch, service, caplog):
    opt_in(watch)
    hourly = {"time": [1], "temperature_2m": [20], "relative_humidity_2m": [50]}
    answers = [
        (400, {"error": True, "reason": "The API key s3cret is invalid"}, "400. The API key … is invalid"),
        (429, {"error": True, "reason": "Daily API request limit exceeded"}, "429. Daily API request limit"),
        (502, "<html>", "answered 502."),
        (200, "<html>", "not a forecast"),
        (200, [], "not a forecast"),
        (200, {"hourly": hourly | {"time": ["2025-03-10T00:00"]}}, "not a forecast"),
        (200, {"hourly": hourly | {"time": [1e300]}}, "not a forecast"),
        (200, {"hourly": hourly | {"temperature_2m": []}}, "not a forecast"),
        (200, {"hourly": hourly | {"temperature_2m": ["warm"]}}, "not a forecast"),
    ]
    for service.status, body, expected in answers:
        service.raw = json.dumps(body).encode()
        [message] = said(watch.wait(HOUR, ["forecast"]), "forecast")
        assert expected in message
        assert (ahead(watch)["state"], ahead(watch)["problem"]) == ("waiting", message)
    assert "s3cret" not in caplog.text


@pytest.mark.parametrize(("rain", "days"), [(None, 3), (0, 5)])
def test_nulls_are_unknown_and_never_low(watch, service, rain, days):
    def holed(time):
        day = (time - START) / DAY
        return (None, None) if day > 13.2 else (dry(time)[0], None if 10.6 < day < 11.4 else 60)

    service.weather, service.rain = holed, lambda _: rain
    opt_in(watch)
    watch.live(dry, HOUR)
    found = levels(watch)
    assert (found[:2], len(found)) == (["low", "unknown"], days)
    assert set(found[3:]) <= {"unknown"}


def test_many_stations_share_places_and_stay_within_the_free_limits(watch, service):
    with watch.hub.db.write() as connection:
        for number in range(900):
            stations.ensure(connection, f"s{number}", "UTC")
            stations.update(connection, f"s{number}", latitude=number // 2 / 10, longitude=number % 2 / 1000)
    service.weather = lambda _: (20, 50)
    asked = []
    for _ in range(3):
        del service.requests[:]
        watch.wait(HOUR, ["forecast"])
        asked.append(sum(len(request.query["latitude"].split(",")) for request in service.requests))
    assert asked == [400, 50, 0]


def test_a_moved_station_drops_its_old_forecast_and_opting_out_forgets_it(watch):
    opt_in(watch)
    watch.live(dry, HOUR)
    opt_in(watch, 10, 10)
    assert (ahead(watch)["state"], levels(watch)) == ("waiting", [])
    opt_in(watch, None, None)
    watch.live(dry, HOUR)
    with watch.hub.db.read() as connection:
        assert connection.execute("SELECT place FROM forecasts UNION SELECT place FROM ahead").fetchall() == []


@pytest.mark.parametrize(
    ("zone", "start", "temperature"), [("UTC", 0, 15), ("Asia/Kolkata", -30, 10), ("Asia/Kathmandu", 15, 17.5)]
)
def test_each_of_the_stations_hours_takes_the_forecast_at_its_middle(zone, start, temperature):
    first = days_ahead.as_hours([Point(START, 10, 50, 1), Point(START + HOUR, 20, 50, 3)], zone)[0]
    assert (first.time, first.temperature, first.rain) == (START + start * MINUTE, temperature, 3)


def test_the_command_and_the_api_give_the_same_days_and_problem(watch, service, dewline, monkeypatch):
    opt_in(watch)
    watch.live(wet, HOUR)
    service.status = None
    watch.live(wet, 3 * HOUR)
    monkeypatch.setattr(times.time, "time_ns", lambda: watch.time * 1_000_000)
    printed, served = json.loads(dewline("outlook", "--json").stdout)["fields"][0]["forecast"], ahead(watch)
    assert (printed["state"], printed["problem"], len(printed["days"])) == ("ready", served["problem"], 5)
    assert [(day["date"], day["level"], f"If the forecast holds: {day['reason']}") for day in printed["days"]] == [
        (day["date"], day["level"], day["reason"]) for day in served["days"]
    ]
    in_portuguese = ok(client_of(watch.hub).get("/api/v1/fields/north/ahead?lang=pt"))["forecast"]
    assert in_portuguese["problem"].startswith("Não foi possível alcançar")


@pytest.mark.parametrize("release", ["first", "other_parts", "other_version"])
def test_days_that_another_release_stored_are_made_again_and_their_alert_stays(watch, monkeypatch, release):
    opt_in(watch)
    watch.live(wet, HOUR)
    before, alerts = ahead(watch), watch.open()
    stored = {
        "first": """'[["2025-03-11", "high", {"en": "Old"}, []]]'""",
        "other_parts": """replace(days, '"total"', '"sum"')""",
        "other_version": """replace(days, '"high"', '"low"')""",
    }[release]
    with watch.hub.db.write() as connection:
        connection.execute(f"UPDATE ahead SET days = {stored}")
        connection.execute("UPDATE forecasts SET problem = 'The forecast service answered 502.'")
    if release == "other_version":
        assert "high" not in levels(watch)
        monkeypatch.setattr(versions, "RISK", versions.RISK + 1)
    assert ahead(watch) == before | {"problem": "The forecast service answered 502."}
    watch.wait(15 * MINUTE, ["alerts"])
    assert [(each.id, each.kind) for each in watch.open()] == [(alerts[0].id, "forecast")]
