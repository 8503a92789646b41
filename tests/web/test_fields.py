import pytest

from dewline import times
from dewline.times import HOUR
from tests.support.api import ok, refused
from tests.support.farm import fair

FIELDS = "/api/v1/fields"
NORTH = f"{FIELDS}/north"
SEASON = {"planted": "2025-03-01", "harvest": "2025-07-01"}


@pytest.fixture(autouse=True)
def _wait_for_the_risk(monkeypatch):
    monkeypatch.setattr("dewline.web.routing.WAIT_SECONDS", 60)


def model(reply, name):
    return next(each for each in reply["models"] if each["id"] == name)


def test_an_empty_hub_has_nothing_to_show(api):
    today = ok(api.get("/api/internal/today"))
    assert (today["fields"], today["stations"]) == ({"items": [], "total": 0, "next": None}, [])


def test_a_first_field_is_confirmed_by_giving_its_season(week, api):
    assert ok(api.get(NORTH))["confirmed"] is False
    field = ok(api.patch(NORTH, json=SEASON | {"crop": "potato"}))
    assert (field["confirmed"], field["crop_name"], field["harvest"]) == (True, "Potato", "2025-07-01")
    assert "soybean_rust" not in [each["id"] for each in field["models"]]
    assert "after the planting" in refused(api.patch(NORTH, json={"harvest": "2025-02-01"}), 400)["detail"]


def test_sentences_follow_the_language_and_units_and_numbers_do_not(week, api):
    english, other = (model(ok(api.get(NORTH + query)), "soybean_rust") for query in ("", "?lang=pt&units=f"))
    assert (english["name"], other["name"]) == ("Asian soybean rust", "Ferrugem-asiática")
    assert "°C" in english["reason"]
    assert "°F" in other["reason"]
    assert english["total"] == other["total"]


def test_a_count_makes_its_field_the_worst_until_it_is_corrected(farm, api):
    farm.measure(fair, 2 * HOUR)
    name = '<b>Várzea</b> "=1"'
    added = ok(api.post(FIELDS, json={"name": name, "station": "north", "crop": "soybean"} | SEASON), 201)
    path = f"{FIELDS}/{added['id']}"
    count = ok(api.post(f"{path}/records", json={"kind": "count", "targets": ["stink_bug"], "value": 3}), 201)
    assert count["date"] == "2025-03-01"
    listed = ok(api.get(FIELDS))["items"]
    assert [(each["name"], each["level"]) for each in listed] == [(name, "high"), ("north", "unknown")]
    assert ok(api.get(f"{FIELDS}?q=varzea"))["total"] == ok(api.get(f"{FIELDS}?level=high"))["total"] == 1

    ok(api.patch(f"/api/v1/records/{count['id']}", json={"value": 0.5}))
    assert ok(api.get(path))["level"] == "unknown"
    ok(api.delete(f"/api/v1/records/{count['id']}"), 204)
    assert ok(api.get(f"{path}/records"))["items"] == []
    ok(api.delete(path), 204)
    refused(api.get(path), 404)


def test_the_season_has_the_days_of_the_export_and_each_models_sprays(week, api):
    spray = {"kind": "spray", "targets": ["soybean_rust"], "date": "2025-03-05"}
    ok(api.post(f"{NORTH}/records", json=spray), 201)
    season = ok(api.get(f"{NORTH}/season"))
    rust = model(season, "soybean_rust")
    exported = [row for row in week.export("risk") if row["model"] == "soybean_rust"]
    assert len(exported) >= 8
    assert [(day["date"], day["level"], day["total"]) for day in rust["days"]] == [
        (row["date"], row["level"], float(row["total"])) for row in exported
    ]
    assert (rust["sprays"], model(season, "whitefly")["sprays"]) == (["2025-03-05"], [])
    assert {"level": "high", "total": 6} in rust["thresholds"]


def test_a_day_shows_the_hours_behind_it_from_noon_to_noon(week, api):
    day = ok(api.get("/api/internal/fields/north/models/soybean_rust/days/2025-03-04"))
    assert (day["from"], day["to"]) == ("2025-03-03T12:00:00+00:00", "2025-03-04T12:00:00+00:00")
    stored = week.export("hourly", times.parse(day["from"]), times.parse(day["to"]))
    assert [hour["wet"] for hour in day["hours"]] == [row["wet"] == "1" for row in stored]
    assert day["reason"]
    assert day["notes"]


def test_a_crop_lists_what_its_records_may_name(week, api):
    crop = ok(api.get("/api/v1/crops/soybean"))
    assert crop in ok(api.get("/api/v1/crops"))["items"]
    for kind, targets in crop["targets"].items():
        for target in targets:
            value = {"value": 1} if kind == "count" else {}
            ok(api.post(f"{NORTH}/records", json={"kind": kind, "targets": [target["id"]]} | value), 201)
    assert "soybean_rust" in refused(api.post(f"{NORTH}/records", json={"kind": "spray"}), 400)["detail"]


def test_a_wrong_crop_file_breaks_no_list(week, api):
    folder = week.hub.settings.data / "crops"
    folder.mkdir()
    (folder / "soybean.toml").write_text("[models.soybean_rust]\nhihg = 4\n")
    week.hub.run_pending_jobs()
    assert ok(api.get("/api/internal/today"))["fields"]["items"][0]["level"] == "unknown"
    assert "soybean" not in [crop["id"] for crop in ok(api.get("/api/v1/crops"))["items"]]
    assert "hihg" in refused(api.get(f"{NORTH}/season"), 400)["detail"]
