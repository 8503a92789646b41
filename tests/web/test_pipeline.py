from dewline import stores
from dewline.jobs import DERIVING
from dewline.times import DAY
from tests.support.api import ok, refused
from tests.support.engines import Probe
from tests.support.farm import fair


def job(api, name, query=""):
    return next(each for each in ok(api.get(f"/api/v1/pipeline{query}"))["jobs"] if each["name"] == name)


def test_the_graph_is_the_engines_own(farm, api):
    graph = ok(api.get("/api/v1/pipeline"))
    assert [each["name"] for each in graph["jobs"]] == list(farm.hub.engine.jobs)
    hourly = next(asset for asset in graph["assets"] if asset["name"] == "hourly")
    assert hourly["producers"] == ["hourly"]
    assert {"disease", "pests"} <= set(hourly["consumers"])
    assert job(api, "advice")["why"] == {"key": "waiting", "text": "waiting for disease or pests"}
    assert "disease ou pests" in job(api, "advice", "?lang=pt")["why"]["text"]


def test_a_job_is_paused_run_and_resumed(farm, api):
    ok(api.post("/api/v1/jobs/tidy/pause"), 204)
    assert job(api, "tidy")["why"]["key"] == "paused"
    ok(api.post("/api/v1/jobs/tidy/run"), 204)
    farm.hub.engine.run_pending()
    assert [run["cause"] for run in ok(api.get("/api/v1/runs?job=tidy"))["items"]] == ["manual"]
    ok(api.post("/api/v1/jobs/tidy/resume"), 204)
    assert job(api, "tidy")["paused"] is False
    assert "tidy" in refused(api.post("/api/v1/jobs/tidi/run"), 404)["detail"]


def test_advice_leads_back_to_the_readings(week, api):
    (event,) = ok(api.get("/api/v1/events?asset=advice&limit=1"))["items"]
    lineage = ok(api.get(f"/api/v1/events/{event['id']}/lineage"))
    assert {"advice", "disease", "hourly"} <= {run["job"] for run in lineage["runs"]}
    first = next(each for each in lineage["events"] if each["asset"] == "sqlite://dewline/readings")
    assert (first["source"], first["extra"]["changes"][0]["station"]) == (None, "north")


def test_emitted_events_are_paged_newest_first(api):
    for number in range(3):
        ok(api.post("/api/v1/events", json={"asset": "records", "extra": {"number": number}}), 201)
    first = ok(api.get("/api/v1/events?limit=2"))
    rest = ok(api.get(f"/api/v1/events?limit=2&before={first['next']}"))
    assert [event["extra"]["number"] for event in first["items"] + rest["items"]] == [2, 1, 0]
    assert rest["next"] is None


def test_a_fields_lineage_is_its_own_and_ends_at_readings_even_after_a_record(farm, api):
    farm.measure(fair, 2 * DAY)
    farm.measure(fair, 3 * DAY, station="south")
    ok(api.patch("/api/v1/fields/north", json={"name": "Top", "planted": "2025-03-01", "harvest": "2025-06-01"}))
    steps = ok(api.get("/api/v1/fields/north/lineage"))["steps"]
    said = {step["name"]: [period["text"] for period in step["periods"]] for step in steps}
    hours = "station north, 1 Mar 2025 00:00 to 3 Mar 2025 00:00"
    assert (steps[0]["name"], steps[-1]["name"]) == ("advice", "readings")
    assert (said["advice"], said["records"], said["readings"]) == ([f"field Top, {hours}"],) * 2 + ([hours],)
    assert "south" not in str(said)


def test_a_failure_shows_its_log_and_events_and_a_backfill_its_progress(farm, api):
    farm.measure(fair, DAY)
    engine = farm.hub.engine
    engine.redefine([Probe("ahead", schedule=stores.forecast, error=KeyError("price")).job])
    event = engine.emit(stores.forecast)
    (run,) = engine.run_now(["ahead"])
    assert "Traceback" in ok(api.get(f"/api/v1/runs/{run.id}/log"))["text"]
    refused(api.get("/api/v1/runs/9999/log"), 404)
    assert [each["id"] for each in ok(api.get("/api/v1/jobs/ahead/events"))["items"]] == [event]
    assert ok(api.post("/api/v1/jobs/ahead/discard", json={"events": "all"})) == {"discarded": 1}

    ok(api.post("/api/v1/jobs/pests/backfill", json={"from": "2025-03-01"}), 204)
    assert job(api, "pests")["why"]["text"] == "backfilling: 0 of 1 done"
    ok(api.post("/api/v1/jobs/pests/backfill", json=job(api, "pests")["backfill"]["request"]), 204)
    ok(api.delete("/api/v1/jobs/pests/backfill"), 204)
    assert job(api, "pests")["backfill"] is None


def test_no_malformed_event_stops_a_built_in_job(farm):
    farm.measure(fair, 2 * DAY)
    before, engine = farm.derived(), farm.hub.engine
    odd = [
        "\ud800",
        "\0",
        "x" * 5000,
        None,
        3,
        [],
        {"a": 1},
        "1900-01-01T00:00+14:00",
        "2200-12-31T23:00-12:00",
        "north",
    ]
    entries = [{"station": "north", key: value} for key in ("station", "field", "from", "to") for value in odd]
    many = [{"station": f"s{number}"} for number in range(12_000)]
    for changes in (entries, odd, "text", many):
        for asset in (stores.readings, stores.latest, stores.records, stores.hourly, stores.disease, stores.advice):
            engine.emit(asset, {"changes": changes})
        assert [run.message for run in engine.run_now(DERIVING) if run.failed] == []
    assert farm.derived() == before
