"""What the API and the commands say of wet hours, rain and a station's sources."""

import json

import pytest

from dewline import times
from dewline.times import DAY, HOUR, MINUTE
from tests.support.api import ok
from tests.support.farm import START
from tests.support.weather import foggy, frame, stream, table

NORTH = "/api/v1/stations/north"
RULE = ("wet_rule", "wet_rh", "fog_rh", "fog_nights")


def measure(farm, days, first=0, **more):
    """A sensor that reads 7 points low. `more` has a function of time for each other key of the frame."""
    moments = range(START + first * DAY, START + (first + days) * DAY, 15 * MINUTE)
    stream(farm, moments, lambda time: frame(*foggy(time, -7), **{key: of(time) for key, of in more.items()}))


def rule(reply):
    return tuple(reply[key] for key in RULE)


def tips(time):
    """One tip each quarter of an hour from 14:00 to 15:00, every day."""
    return 4 * ((time - START) // DAY) + min(max((time % DAY - 14 * HOUR) // (15 * MINUTE) + 1, 0), 4)


def test_a_station_says_what_it_has_learnt_at_every_door(farm, api, dewline):
    measure(farm, 2)
    station = ok(api.get(NORTH))
    assert rule(station) == ("learning", 90, None, 2)
    assert station["wetness"].endswith("Foggy nights so far: 2.")
    measure(farm, 10, first=2)
    station = ok(api.get(NORTH))
    assert rule(station) == ("learnt", 85, 93, 12)
    said = "In fog this sensor reads 93 %, so leaves count as wet from 85 %. Learnt from 12 foggy nights."
    assert station["wetness"] == said
    assert rule(json.loads(dewline("station", "list", "--json").stdout)[0]) == rule(station)
    assert said in dewline("station", "list").stdout
    assert said in dewline("calibrate").stdout


def test_a_threshold_set_by_hand_can_be_taken_back(farm, api):
    measure(farm, 8)
    assert rule(ok(api.patch(NORTH, json={"wet_rh": 90}))) == ("by_hand", 90, None, 0)
    ok(api.patch(NORTH, json={"wet_rh": None}))
    farm.hub.run_pending_jobs()
    assert rule(ok(api.get(NORTH))) == ("learnt", 85, 93, 8)


def test_a_changed_sensor_is_learnt_afresh_from_that_moment(farm, api):
    measure(farm, 8)
    assert (
        api.post(f"{NORTH}/calibrations", json={"channel": "humidity", "offset": 0, "since": "now"}).status_code == 201
    )
    assert rule(ok(api.get(NORTH))) == ("learning", 90, None, 0)


def test_a_day_has_its_own_nights_threshold_and_says_why_each_hour_was_wet(farm, api):
    measure(farm, 8, tips=tips)
    early, late = (ok(api.get(f"/api/internal/fields/north/models/soybean_rust/days/2025-03-0{n}")) for n in (2, 8))
    assert (early["wet_rh"], late["wet_rh"]) == (90, 85)
    assert late["wetness"].startswith("An hour with rain is wet")
    hours = {hour["time"][11:13]: (hour["wet"], hour["wet_from"], hour["rain"]) for hour in late["hours"]}
    assert hours["14"] == (True, "rain", pytest.approx(4 * 0.2794))
    assert (hours["16"], hours["21"]) == ((False, "humidity", 0), (True, "humidity", 0))
    (hour,) = ok(api.get(f"{NORTH}/hours?from=2025-03-08T14:00&limit=1"))["items"]
    assert (hour["wet_from"], hour["wet_rh"], hour["doubtful"], hour["wind"]) == ("rain", 85, False, None)


def test_a_leaf_sensor_is_said_to_decide_first(farm, api):
    measure(farm, 2, leaf=lambda time: 100 if time % DAY < 6 * HOUR else 1000)
    assert ok(api.patch(NORTH, json={"wet_leaf": 30}))["wetness"].startswith(
        "The leaf sensor decides first: wet from 30"
    )


def test_rain_has_a_days_total_and_no_trend_and_is_unknown_after_a_silence(farm, api, dewline):
    measure(farm, 3, tips=tips)
    assert dewline("calibrate", "--rain-per-tip", 0.5).stdout.rstrip().endswith("0.5 mm a tip")
    now = ok(api.get("/api/internal/stations/north/now"))
    assert (now["totals"], now["trends"]["rain"], now["latest"]["rain"]) == ({"rain": 2}, None, 0)
    assert "rain_tips" not in now["latest"]
    farm.time += 8 * HOUR
    assert ok(api.get("/api/internal/stations/north/now"))["totals"] == {"rain": None}


def test_the_channels_say_how_each_is_calibrated(api):
    channels = {each["id"]: each for each in ok(api.get("/api/v1/channels"))["items"]}
    assert (channels["rain"]["calibration"], channels["rain"]["per_tip"]) == ("per_tip", 0.2794)
    assert [channels[name]["calibration"] for name in ("leaf_wetness", "wind")] == ["two_points", None]


def test_values_on_the_port_that_are_not_read_are_listed(farm, api, dewline):
    stream(farm, range(START, START + HOUR, MINUTE), lambda _: b'{"temperature": 20, "humidity": 60, "co2": 410}')
    assert ok(api.get(NORTH))["unread"] == ["co2"]
    assert "not read: co2." in dewline("status").stdout


def test_an_exclusion_says_what_it_strikes_and_what_fills_it(farm, dewline, tmp_path):
    def replay(name, first, days, *flags):
        path = table(tmp_path / name, range(START + first * DAY, START + (first + days) * DAY, HOUR), weather)
        return json.loads(dewline("replay", path, "--station", "north", "--json", *flags).stdout)["files"][0][
            "overlaps"
        ]

    def weather(time):
        return foggy(time, error)

    error = -30
    assert replay("own.csv", 0, 6) == []
    assert dewline("exclude", "humidity", "--from", "2025-03-03", "--to", "2025-03-04").stdout.startswith(
        "Exclusion 1. Humidity is struck out from 3 Mar 2025 00:00 until 5 Mar 2025 00:00, in own.csv. Nothing fills"
    )
    error = 0
    overlaps = replay("neighbour.csv", 3, 9, "--preview")
    assert overlaps[0].startswith(
        "From 4 Mar 2025 to 6 Mar 2025, the station has readings from own.csv (Temperature, Humidity). What was"
    )
    assert overlaps[1].startswith("On 4 Mar 2025, the station's own values are excluded (Humidity)")
    assert replay("neighbour.csv", 3, 9) == overlaps
    assert dewline("exclude").stdout.endswith("in own.csv. On 4 Mar 2025, neighbour.csv fills its place.\n")
    midnights = [row["humidity"] for row in farm.export("hourly") if "T00" in row["time"]]
    assert midnights[1:5] == ["70", "", "100", "70"]

    for number in (1, 2):
        assert dewline("imports", "undo", number).returncode == 0
    assert json.loads(dewline("exclude", "--json").stdout)["exclusions"][0]["files"] == []
    assert dewline("exclude", "humidity").returncode == 2


def test_a_file_overlaps_live_readings_only_in_the_channels_and_days_that_they_have(farm, dewline, tmp_path):
    def overlaps(first, header):
        moments = range(START + first * DAY, START + (first + 2) * DAY, HOUR)
        path = table(tmp_path / "file.csv", moments, foggy, header)
        return dewline("replay", path, "--station", "north", "--preview").stdout

    measure(farm, 2)
    measure(farm, 2, first=6)
    assert "On 2 Mar 2025, the station has its own live readings (Temperature)." in overlaps(1, "temperature,solar")
    assert "overlap" not in overlaps(3, "temperature,humidity")


def test_a_preview_shows_a_rain_counter_under_its_own_label(dewline, tmp_path):
    moments = range(START, START + DAY, HOUR)
    header = "temperature,humidity,Rain total (mm)"
    path = table(tmp_path / "gauge.csv", moments, lambda time: (*foggy(time), 115 + (time - START) // HOUR), header)
    row = json.loads(dewline("replay", path, "--preview", "--json").stdout)["files"][0]["preview"][1]
    assert (row["time"], row["rain"]) == (times.iso(START + HOUR), None)
    assert row["as_given"] == {"Rain, running total (mm)": 116}
    assert "Rain, running total (mm)" in dewline("replay", path, "--preview").stdout
