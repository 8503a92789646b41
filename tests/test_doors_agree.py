"""The command line and the API, each on one of two identical hubs, give the same results and the same refusals."""

import json
import shlex
from datetime import UTC, datetime, timedelta

import pytest

from dewline import settings, stations, times
from dewline.hub import Hub
from dewline.times import DAY, HOUR
from tests.support import running
from tests.support.api import client_of, ok
from tests.support.farm import Farm, fair
from tests.support.weather import foggy, table


def day(offset):
    return str(datetime.now(UTC).date() + timedelta(days=offset))


FIELD, STATION = "/fields/north", "/stations/north"
RECORDS, CALIBRATIONS = f"{FIELD}/records", f"{STATION}/calibrations"
SEASON = {"planted": day(-2), "harvest": day(90)}
DATES = f"--planted {day(-2)} --harvest {day(90)}"
EXCLUSIONS, REREAD = f"{STATION}/exclusions", "/imports/2/reread"
SPRAY = {"kind": "spray", "targets": ["soybean_rust"]}
OFFSET = {"channel": "humidity", "offset": 3}


class Doors:
    def __init__(self, farm, twin, dewline, api):
        self._farms, self._dewline, self.api = (farm, twin), dewline, api

    def command(self, line):
        return self._dewline(*shlex.split(line), "--json")

    def replay(self, path):
        for farm in self._farms:
            assert running.call(farm.hub.settings.data, "replay", path, "--station", "north").returncode == 0

    def add_station(self, name):
        for farm in self._farms:
            with farm.hub.db.write() as connection:
                stations.add(connection, name, "UTC")

    def request(self, method, path, body=None):
        return self.api.open(f"/api/v1{path}", method=method, json=body)

    def accept(self, line, *request):
        """What each door answered."""
        done, reply = self.command(line), self.request(*request)
        assert (done.returncode, reply.status_code // 100) == (0, 2), (done.stderr, reply.text)
        by_command, by_api = self.stored()
        assert by_command == by_api
        return json.loads(done.stdout), reply.json if reply.data else None

    def refuse(self, line, *request):
        """The refusal, which is the same through both."""
        before = self.stored()
        done, reply = self.command(line), self.request(*request)
        assert (done.returncode, reply.status_code in (400, 404)) == (2, True), (done.stdout, reply.text)
        assert done.stderr == f"dewline: {reply.json['detail']}\n"
        assert self.stored() == before
        return reply.json["detail"]

    def stored(self):
        return [_stored(farm) for farm in self._farms]


def _stored(farm):
    settings_of_stations = (
        "SELECT id, zone, wet_rh, wet_rh_by_hand, wet_leaf, columns, units, scale, latitude FROM stations"
    )
    tables = ("fields", "field_moves", "records", "calibrations", "exclusions", "former_station_ids")
    queries = [settings_of_stations, "SELECT longitude FROM stations", *(f"SELECT * FROM {each}" for each in tables)]
    with farm.hub.db.read() as connection:
        return [connection.execute(query).fetchall() for query in queries], farm.export("hourly"), farm.export("risk")


def assert_same_values(printed, replied, but=()):
    assert {key: printed[key] for key in printed if key not in but} == {
        key: replied[key] for key in printed if key not in but
    }


@pytest.fixture
def doors(farm, dewline, tmp_path, monkeypatch):
    monkeypatch.setattr("dewline.web.routing.WAIT_SECONDS", 60)
    # Commands run on the real clock, so the readings end an hour or two ago, before the risk goes stale.
    start = times.now() // HOUR * HOUR - 3 * DAY - HOUR
    with Farm(tmp_path / "twin") as twin, Hub(settings.load(tmp_path / "twin", {})) as hub:
        for each in (farm, twin):
            each.measure(fair, 3 * DAY, start=start, step=15 * times.MINUTE)
        yield Doors(farm, twin, dewline, client_of(hub))


def test_changes_have_the_same_results(doors):
    for line, *request in [
        ("station set north --wet-rh 85 --units f", "PATCH", STATION, {"wet_rh": 85, "units": "f"}),
        ("station set north --clear wet-rh --wet-leaf 30", "PATCH", STATION, {"wet_rh": None, "wet_leaf": 30}),
        ("station set north --clear units", "PATCH", STATION, {"units": None}),
        (f"field set north --harvest {day(90)} --stage r3", "PATCH", FIELD, {"harvest": day(90), "stage": "r3"}),
        (
            f"field add 'Talhão 3' {DATES} --crop potato",
            "POST",
            "/fields",
            {"name": "Talhão 3", "station": "north", "crop": "potato"} | SEASON,
        ),
        ("record count north stink_bug 3", "POST", RECORDS, {"kind": "count", "targets": ["stink_bug"], "value": 3}),
        (f"record spray north --against soybean_rust --date {day(0)}", "POST", RECORDS, SPRAY | {"date": day(0)}),
        (f"record set 3 --date {day(-1)} --note ' east '", "PATCH", "/records/3", {"date": day(-1), "note": " east "}),
        ("field set north --stage ''", "PATCH", FIELD, {"stage": None}),
    ]:
        assert_same_values(*doors.accept(line, *request))
    doors.accept("record delete 2", "DELETE", "/records/2")
    doors.accept("field delete talhao-3", "DELETE", "/fields/talhao-3")
    soil = {"channel": "soil", "zero": 900, "full": 300, "since": day(-1)}
    doors.accept(f"calibrate --soil-dry 900 --soil-wet 300 --from {day(-1)}", "POST", CALIBRATIONS, soil)
    doors.accept("calibrate --delete 1", "DELETE", f"{CALIBRATIONS}/1")
    tip = {"channel": "rain", "per_tip": 0.2}
    printed, replied = doors.accept("calibrate --rain-per-tip 0.2", "POST", CALIBRATIONS, tip)
    assert_same_values(printed["calibrations"][0], replied)
    assert replied["per_tip"] == 0.2


def test_records_and_a_fields_choices_are_entered_alike(doors):
    spray = {"date": day(-1), "time": "06:30", "product": "Mix", "spray_kind": "systemic", "days": 12}
    flags = f"--date {day(-1)} --time 6:30 --product Mix --kind systemic --days 12"
    choices = {"crop": "potato", "leads": {"late_blight": "hutton"}, "resistance": "moderately-resistant"}
    for line, *request in [
        (f"record spray north --against soybean_rust {flags}", "POST", RECORDS, SPRAY | spray),
        ("record edit 1 --days 0 --time ''", "PATCH", "/records/1", {"days": None, "time": None}),
        ("record stage north r1", "POST", RECORDS, {"kind": "stage", "stage": "r1"}),
        ("record rain north 12,5", "POST", RECORDS, {"kind": "rain", "value": 12.5}),
        ("record irrigation north 1in", "POST", RECORDS, {"kind": "irrigation", "value": 1, "unit": "in"}),
        ("record edit 3 --value 0.5in", "PATCH", "/records/3", {"value": 0.5, "unit": "in"}),
        ("field set north --maturity-group 6,5 --soil loam", "PATCH", FIELD, {"maturity_group": 6.5, "soil": "loam"}),
        (
            "field set north --crop potato --lead late_blight=hutton --resistance moderately-resistant",
            "PATCH",
            FIELD,
            choices,
        ),
        (
            "field set north --lead late_blight= --soil ''",
            "PATCH",
            FIELD,
            {"leads": {"late_blight": None}, "soil": None},
        ),
    ]:
        assert_same_values(*doors.accept(line, *request))
    assert "500 mm" in doors.refuse("record rain north 900", "POST", RECORDS, {"kind": "rain", "value": 900})
    assert "sandy-loam" in doors.refuse("field set north --soil peat", "PATCH", FIELD, {"soil": "peat"})


def test_a_field_is_moved_and_moved_back_alike(doors):
    doors.add_station("south")
    doors.accept(f"field set north {DATES}", "PATCH", FIELD, SEASON)
    before, move = doors.stored(), ("POST", f"{FIELD}/moves", {"station": "south", "from": day(-1)})
    printed, replied = doors.accept(f"field move north south --from {day(-1)}", *move)
    assert_same_values(printed, replied)
    assert (replied["station"], replied["moves"]) == ("south", [{"date": day(-1), "station": "north"}])
    assert "already" in doors.refuse(f"field move north south --from {day(-1)}", *move)
    doors.accept("field move north --undo", "DELETE", f"{FIELD}/moves/last")
    assert doors.stored() == before


def test_a_station_is_renamed_and_deleted_alike(doors):
    doors.add_station("south")
    for cause, new in [("already", "south"), ("such as 'top-hill'", "Top Hill")]:
        assert cause in doors.refuse(f"station rename north '{new}'", "POST", f"{STATION}/rename", {"id": new})
    assert_same_values(*doors.accept("station rename north hill", "POST", f"{STATION}/rename", {"id": "hill"}))
    assert "now called hill" in doors.refuse("station delete north", "DELETE", STATION)
    listed = ok(doors.request("GET", "/stations/hill/contents"))
    assert listed["summary"] in doors.refuse("station delete hill", "DELETE", "/stations/hill")
    printed, replied = doors.accept("station delete hill --with-data", "DELETE", "/stations/hill?with_data=true")
    assert_same_values(printed, replied)
    assert (replied, replied["readings"]) == (listed, 288)
    doors.accept("station delete south", "DELETE", "/stations/south")


def test_the_next_season_is_started_or_refused_alike(doors):
    dates, body = f"--planted {day(0)} --harvest {day(90)}", {"planted": day(0), "harvest": day(90), "crop": "potato"}
    start = (f"field next north {dates} --crop potato", "POST", f"{FIELD}/seasons", body)
    assert "has not ended" in doors.refuse(*start)
    doors.accept(f"field set north --harvest {day(-1)}", "PATCH", FIELD, {"harvest": day(-1)})
    assert_same_values(*doors.accept(*start))
    (past,) = ok(doors.request("GET", f"{FIELD}/seasons"))["items"]
    assert (past["crop"], past["harvest"]) == ("soybean", day(-1))
    printed, replied = doors.accept(f"field report {past['id']}", "GET", f"/fields/{past['id']}/report")
    assert [each["ending"] for each in printed] == [each["ending"] for each in replied["targets"]] != []


def test_a_sensor_that_sends_percent_is_calibrated_in_percent_alike(doors, tmp_path):
    moments = range(times.now() // HOUR * HOUR - HOUR // 2, times.now(), 5 * times.MINUTE)
    doors.replay(table(tmp_path / "soil.csv", moments, lambda _: (20, 70, 40.5), "temperature,humidity,soil"))
    body = {"channel": "soil", "zero": 12, "full": 85}
    assert "in percent" in doors.refuse("calibrate --soil-dry 12 --soil-wet 85", "POST", CALIBRATIONS, body)
    body["scale"] = "percent"
    line = "calibrate --soil-dry 12% --soil-wet"
    assert "5 apart" in doors.refuse(f"{line} 14%", "POST", CALIBRATIONS, body | {"full": 14})
    doors.accept(f"{line} 85%", "POST", CALIBRATIONS, body)
    assert ok(doors.request("GET", f"{STATION}/latest"))["soil"] == 39.04


def test_an_exclusion_is_made_listed_and_taken_back_alike(doors):
    before, body = doors.stored(), {"channel": "humidity", "from": day(-1)}
    printed, replied = doors.accept(f"exclude humidity --from {day(-1)}", "POST", EXCLUSIONS, body)
    assert (printed["exclusions"], replied["to"]) == ([replied], None)
    assert doors.stored()[0][1] != before[0][1]
    printed, replied = doors.accept("exclude", "GET", EXCLUSIONS)
    assert printed["exclusions"] == replied["items"] != []
    doors.accept("exclude --delete 1", "DELETE", f"{EXCLUSIONS}/1")
    assert doors.stored() == before


def test_an_import_is_read_again_or_refused_alike(doors, tmp_path):
    moments = range(times.parse(day(-9)), times.parse(day(-7)), HOUR)
    doors.replay(table(tmp_path / "old.csv", moments, lambda time: (*foggy(time), 1.5), "temperature,humidity,x"))
    columns = "time,temperature,humidity,wind"
    printed, replied = doors.accept(f"imports reread 2 --columns {columns}", "POST", REREAD, {"columns": columns})
    assert (printed["imports"], replied["gained"]) == ([replied], {"wind": 48})
    columns = "time,temperature,humidity,-"
    assert "--force" in doors.refuse(f"imports reread 2 --columns {columns}", "POST", REREAD, {"columns": columns})
    forced = {"columns": columns, "force": True}
    assert doors.accept(f"imports reread 2 --columns {columns} --force", "POST", REREAD, forced)[1]["lost"]


def test_bad_input_is_refused_in_the_same_words(doors):
    for cause, line, *request in [
        ("Did you mean 'north'", "station set nort --wet-rh 85", "PATCH", "/stations/nort", {"wet_rh": 85}),
        ("from 50 to 100", "station set north --wet-rh 9", "PATCH", STATION, {"wet_rh": 9}),
        ("needs a latitude", "station set north --longitude 3", "PATCH", STATION, {"longitude": 3}),
        ("Mars/Base", "station set north --tz Mars/Base", "PATCH", STATION, {"zone": "Mars/Base"}),
        ("from -30 to 30", "calibrate --humidity-offset 45", "POST", CALIBRATIONS, OFFSET | {"offset": 45}),
        ("from 1 to 100", "station set north --wet-leaf 0", "PATCH", STATION, {"wet_leaf": 0}),
        ("25.4", "calibrate --rain-per-tip 0.01", "POST", CALIBRATIONS, {"channel": "rain", "per_tip": 0.01}),
        ("mean 'rain'", f"exclude rian --from {day(-1)}", "POST", EXCLUSIONS, {"channel": "rian", "from": day(-1)}),
        (
            "nothing to exclude",
            f"exclude rain --from {day(5)}",
            "POST",
            EXCLUSIONS,
            {"channel": "rain", "from": day(5)},
        ),
        ("no exclusion 4", "exclude --delete 4", "DELETE", f"{EXCLUSIONS}/4"),
        ("no import 1", "imports reread 1", "POST", "/imports/1/reread", {}),
        ("no calibration 4", "calibrate --delete 4", "DELETE", f"{CALIBRATIONS}/4"),
        ("both dates", f"field set north --planted {day(-2)}", "PATCH", FIELD, {"planted": day(-2)}),
        ("no crop 'soy'", "field set north --crop soy", "PATCH", FIELD, {"crop": "soy"}),
        ("no stage 'R9'", "field set north --stage R9", "PATCH", FIELD, {"stage": "R9"}),
        ("no field 'south'", "risk south", "GET", "/fields/south"),
        ("what the spray was against", "record spray north", "POST", RECORDS, {"kind": "spray"}),
        ("at most 2000", f"record note north {'x' * 2001}", "POST", RECORDS, {"kind": "note", "note": "x" * 2001}),
        ("no record 7", "record delete 7", "DELETE", "/records/7"),
    ]:
        assert cause in doors.refuse(line, *request)


def test_a_second_undated_calibration_is_refused_or_says_what_it_replaced(doors):
    doors.accept("calibrate --humidity-offset 2", "POST", f"{CALIBRATIONS}?replace=false", OFFSET | {"offset": 2})
    line = "calibrate --humidity-offset 3"
    assert "calibrated already" in doors.refuse(line, "POST", f"{CALIBRATIONS}?replace=false", OFFSET)
    printed, replied = doors.accept(f"{line} --replace", "POST", CALIBRATIONS, OFFSET)
    assert printed["replaced"] == [replied["replaced"]]
    assert (replied["replaced"]["offset"], replied["offset"]) == (2, 3)


def test_deleting_a_field_with_records_is_refused_or_logs_them(doors, caplog):
    doors.accept("record note north hail", "POST", RECORDS, {"kind": "note", "note": "hail"})
    assert "has records (1)" in doors.refuse("field delete north", "DELETE", f"{FIELD}?with_records=false")
    doors.accept("field delete north --with-records", "DELETE", FIELD)
    assert json.loads(doors.command("record list").stdout) == []
    assert "hail" in caplog.text


def test_both_shapes_of_risk_hold_the_same_values(doors):
    (printed,), replied = doors.accept("risk north", "GET", FIELD)
    assert_same_values(printed, replied, but=("models", "conditions_now"))
    assert len(printed["models"]) > 1
    for pair in zip(printed["models"], replied["models"], strict=True):
        assert_same_values(*pair)
    (today,) = ok(doors.api.get("/api/internal/today"))["fields"]["items"]
    assert printed["conditions_now"]
    for pair in zip(printed["conditions_now"], today["conditions"], strict=True):
        assert_same_values(*pair)


def test_status_agrees_with_the_health_of_the_hub_and_its_stations(doors):
    printed, replied = doors.accept("status", "GET", "/health")
    sizes = ("database_bytes", "wal_bytes", "disk_free_bytes")
    assert_same_values(replied["hub"], printed, but=sizes)
    (station,) = printed["stations"]
    assert station["notices"]
    assert_same_values(station, ok(doors.request("GET", STATION)))


def test_the_crops_offer_the_same_stages_and_targets(doors):
    printed, replied = doors.accept("field crops", "GET", "/crops")
    for listed, crop in zip(printed, replied["items"], strict=True):
        assert (listed["name"], listed["stages"]) == (crop["name"], [stage["id"] for stage in crop["stages"]])
        for kind, targets in crop["targets"].items():
            assert listed.get(kind, []) == [target["id"] for target in targets]
