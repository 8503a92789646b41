import csv
import gzip
import json

import pytest
import redis
from prometheus_client.parser import text_string_to_metric_families

from dewline import stores, times
from dewline.formats import frame
from dewline.times import DAY, HOUR, MINUTE
from tests.support.api import client_of, ok, refused
from tests.support.farm import START, Farm, fair

NORTH = "/api/v1/stations/north"
TODAY = "/api/internal/today"


def send(farm, *values, time=START):
    farm.send(farm.lines([(time, frame.encode(1, 0, *values))]))


def poll(api, path, last):
    return api.get(path, headers={"If-None-Match": last.headers["ETag"]})


def test_the_latest_reading_has_the_columns_of_the_export_and_carries_nothing_forward(farm, api):
    send(farm, 21.5, 80, 500, 700)
    send(farm, None, None, 0, 1023, time=START + MINUTE)
    assert ok(api.get(f"{NORTH}/latest")) == {
        "time": "2025-03-01T00:01:00+00:00",
        "station": "north",
        "temperature": None,
        "humidity": None,
        "soil": 100,
        "light": 100,
        "soil_raw": 0,
        "light_raw": 1023,
        **dict.fromkeys(("rain", "leaf_wetness", "leaf_wetness_raw", "wind", "solar")),
        "clock": None,
    }


def test_a_station_names_the_channels_that_it_has(farm, api):
    farm.measure(lambda _: (20, 85, None, None), 2 * HOUR)
    assert ok(api.get(NORTH))["channels"] == ["temperature", "humidity"]
    table = {channel["id"]: channel for channel in ok(api.get("/api/v1/channels"))["items"]}
    assert (table["temperature"]["unit"], table["temperature"]["calibration"]) == ("°C", "offset")
    assert [point["id"] for point in table["soil"]["points"]] == ["dry", "wet"]


def test_a_mistyped_station_or_parameter_is_named(farm, api):
    send(farm, 21.5, 80, 500, 700)
    assert "Did you mean 'north'" in refused(api.get("/api/v1/stations/nort/latest"), 404)["detail"]
    assert "form" in refused(api.get(f"{NORTH}/hours?form=2025-03-01"), 400)["detail"]
    assert "limit" in refused(api.get("/api/v1/stations?limit=1001"), 400)["detail"]
    assert "once" in refused(api.get("/api/v1/stations?limit=1&limit=2"), 400)["detail"]
    refused(api.get("/api/v1/nothing"), 404)
    assert "GET" in api.put(NORTH).headers["Allow"]


def test_stations_are_searched_and_paged(farm, api):
    for name in ("east", "north", "north-2", "north-3"):
        farm.send(farm.lines([(START, frame.encode(1, 0, *fair(START)))], name), name)
    first = ok(api.get("/api/v1/stations?q=NOR&limit=2"))
    assert ([each["id"] for each in first["items"]], first["total"], first["next"]) == (["north", "north-2"], 3, 2)
    last = ok(api.get("/api/v1/stations?q=NOR&limit=2&offset=2"))
    assert ([each["id"] for each in last["items"]], last["next"]) == (["north-3"], None)


def test_silent_stations_come_first_and_then_those_with_warnings(farm, api):
    for name, time, problem in (("c", START, None), ("a", START + HOUR, None), ("b", START + HOUR, "No such port.")):
        farm.send(farm.lines([(time, frame.encode(1, 0, *fair(time)))], name), name, report={"problem": problem})
    assert [each["id"] for each in ok(api.get("/api/v1/stations?order=worst"))["items"]] == ["c", "b", "a"]


def test_text_that_is_not_unicode_breaks_no_reply(farm, api):
    farm.send(farm.lines([(START, b"hello")]), report={"problem": "/dev/tty\udcff"})
    farm.hub.engine.emit(stores.records, {"file": "\udcff.csv"})
    assert ok(api.get(TODAY))["stations"][0]["bridge"]["problem"] == "/dev/tty?"
    assert ok(api.get("/api/v1/events?asset=records"))["items"][0]["extra"] == {"file": "?.csv"}


def test_a_poll_is_a_304_until_a_reading_a_setting_a_job_or_silence_changes_it(week, api):
    def read_on():
        send(week, 30, 50, 500, 700, time=week.time + MINUTE)

    def go_quiet():
        week.time += 4 * HOUR

    changes = (read_on, lambda: api.patch(NORTH, json={"wet_rh": 85}), lambda: week.hub.engine.pause("tidy"), go_quiet)
    last = api.get(TODAY)
    for change in changes:
        week.time += 20 * times.SECOND
        unchanged = poll(api, TODAY, last)
        assert (unchanged.status_code, unchanged.data) == (304, b"")
        change()
        last = poll(api, TODAY, last)
        assert last.status_code == 200
    (field,), (station,) = last.json["fields"]["items"], last.json["stations"]
    assert (field["level"], field["stale"], station["state"]) == ("unknown", True, "silent")
    assert {pest["level"] for pest in field["conditions"]} == {"unknown"}


def test_a_failed_job_shows_in_the_next_poll(tmp_path):
    with Farm(tmp_path, backup={"folder": tmp_path / "not mounted" / "backups"}) as farm:
        send(farm, 21.5, 80, 500, 700)
        api = client_of(farm.hub)
        last = api.get(TODAY)
        farm.hub.engine.trigger("backup")
        farm.hub.engine.run_pending(only=["backup"])
        assert "job_failed:backup" in [finding["kind"] for finding in ok(poll(api, TODAY, last))["notices"]]


def test_an_unchanged_poll_costs_no_redis_command(tmp_path, redis_url):
    with Farm(tmp_path, redis_url=redis_url) as farm, redis.Redis.from_url(redis_url) as server:
        farm.measure(fair, 2 * HOUR)
        api = client_of(farm.hub)
        firsts = {path: api.get(path) for path in (TODAY, f"{NORTH}/latest")}
        before = server.info("commandstats")
        assert "cmdstat_zrangebyscore" in before
        assert {poll(api, path, first).status_code for path, first in firsts.items()} == {304}
        after = server.info("commandstats")
        assert {name for name in after if after[name] != before.get(name)} == {"cmdstat_info"}


def test_a_large_reply_is_compressed(week, api):
    response = api.get(TODAY, headers={"Accept-Encoding": "gzip"})
    assert json.loads(gzip.decompress(response.data)) == ok(api.get(TODAY))


def test_the_trend_is_the_last_hours_change_and_ignores_a_spike(farm, api):
    def warming(time):
        return 44 if time == START + 2 * HOUR - MINUTE else 20 + 3 * (time - START) / HOUR, 80, 500, 700

    farm.measure(warming, 20 * MINUTE, step=MINUTE)
    assert ok(api.get(TODAY))["stations"][0]["trends"]["temperature"] is None
    farm.measure(warming, 100 * MINUTE, start=START + 20 * MINUTE, step=MINUTE)
    trends = ok(api.get(TODAY))["stations"][0]["trends"]
    assert (trends["temperature"], trends["humidity"]) == (pytest.approx(3, abs=0.15), 0)


def test_a_station_whose_lines_cannot_be_read_shows_and_its_settings_mend_it(farm, api):
    farm.send(farm.lines([(START + n * MINUTE, b"81,21.5") for n in range(6)]))
    (station,) = ok(api.get(TODAY))["stations"]
    assert "needs" in [notice["kind"] for notice in station["notices"]]
    ok(api.patch(NORTH, json={"columns": "humidity,temperature"}))
    assert ok(api.get(f"{NORTH}/latest"))["temperature"] == 21.5


@pytest.mark.parametrize(
    "body", [{"zone": "Mars/Base"}, {"zone": None}, {"wet_rh": "90"}, {"longitude": 3}, {"id": "x"}]
)
def test_a_bad_setting_changes_nothing(farm, api, body):
    send(farm, 21.5, 80, 500, 700)
    before = ok(api.get(NORTH))
    refused(api.patch(NORTH, json={"scale": "counts"} | body), 400)
    assert ok(api.get(NORTH)) == before


def test_a_body_must_be_small_json(api):
    refused(api.patch(NORTH, data="wet_rh=85"), 415)
    refused(api.patch(NORTH, data="{", content_type="application/json"), 400)
    refused(api.patch(NORTH, data='{"wet_rh": NaN}', content_type="application/json"), 400)
    assert "64 KiB" in refused(api.patch(NORTH, json={"zone": "x" * 70_000}), 413)["detail"]


def test_a_calibration_changes_readings_and_hours_and_can_be_taken_back(farm, api):
    farm.measure(lambda _: (20, 85, 500, 700), 2 * HOUR)
    given = {"channel": "humidity", "offset": 7, "since": "2025-03-01T01:00"}
    added = ok(api.post(f"{NORTH}/calibrations", json=given), 201)
    farm.hub.run_pending_jobs()
    assert ok(api.get(f"{NORTH}/calibrations"))["items"] == [{key: added[key] for key in added if key != "replaced"}]
    assert ok(api.get(f"{NORTH}/latest"))["humidity"] == 92
    assert [hour["wet"] for hour in ok(api.get(f"{NORTH}/hours"))["items"]] == [False, True]
    ok(api.delete(f"{NORTH}/calibrations/{added['id']}"), 204)
    assert ok(api.get(f"{NORTH}/latest"))["humidity"] == 85
    refused(api.post(f"{NORTH}/calibrations", json={"channel": "soil", "zero": 500, "full": 500}), 400)


def test_text_from_the_serial_line_or_the_bridge_stays_text(farm, api):
    report = {"host": "pi", "backlog": "many", "port": ["?"]}
    farm.send(farm.lines([(START, b"=1+1"), (START + 1, b"<b>\xff\x1b[2J")]), report=report)
    lines = ok(api.get("/api/internal/stations/north/lines"))["items"]
    assert [line["text"] for line in lines] == [r"<b>\xff\x1b[2J", "=1+1"]
    assert ok(api.get(NORTH))["bridge"]["backlog"] is None
    with api.get("/api/v1/export/raw?station=north") as download:
        assert next(csv.DictReader(download.text.splitlines()))["line"] == "'=1+1"
        assert download.headers["Content-Disposition"] == 'attachment; filename="dewline-north-raw.csv"'


def test_a_download_is_the_export(week, api):
    with api.get("/api/v1/export/hourly?from=2025-03-02&to=2025-03-02") as download:
        rows = list(csv.DictReader(download.text.splitlines()))
    assert len(rows) == 24
    assert rows == week.export("hourly", START + DAY, START + 2 * DAY)


def test_metrics_give_levels_and_readings_and_neither_outlives_a_silent_station(week, api):
    def scrape(name):
        families = text_string_to_metric_families(api.get("/metrics").text)
        samples = next(family.samples for family in families if family.name == name)
        return {each.labels.get("channel") or each.labels["level"]: each.value for each in samples}

    none = dict.fromkeys(("low", "unknown", "moderate", "high"), 0)
    assert scrape("dewline_field_level") == none | {ok(api.get("/api/v1/fields/north"))["level"]: 1}
    assert scrape("dewline_station_reading")["humidity"] == week.column("readings", "humidity")[-1]
    week.time += DAY
    assert (scrape("dewline_field_level"), scrape("dewline_station_reading")) == (none | {"unknown": 1}, {})


def test_metrics_tell_of_stations_and_jobs(week, api):
    week.hub.engine.pause("tidy")
    families = text_string_to_metric_families(api.get("/metrics").text)
    found = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert found["dewline_station_last_reading_timestamp_seconds", "north"] == week.time / 1000
    assert found["dewline_station_lines", "north"] == 8 * 24 * 12
    assert found["dewline_stations", "live"] == 1
    assert (found["dewline_job_paused", "tidy"], found["dewline_job_paused", "hourly"]) == (1, 0)
