"""A field's timeline, and the report on its season."""

import pytest

from dewline import stations
from dewline.times import DAY, HOUR
from tests.support.api import client_of, ok, refused
from tests.support.farm import START
from tests.support.growing import Grower, day
from tests.support.outside import OpenMeteo
from tests.support.watch import Watch, dry, wet

FIELD = "/api/v1/fields/north"


def of_target(reply, name):
    return next(each for each in reply["targets"] if each["id"] == name)


@pytest.fixture
def potatoes(farm):
    """Three weeks in which only the nights that end on days 3, 6 and 16 are wet. Sprayed on day 2."""
    grower = Grower(farm)
    grower.measure(lambda time: (wet if (time - START + DAY // 2) // DAY in (3, 6, 16) else dry)(time), 0, 21)
    grower.change(crop="potato", planted=day(0), harvest=day(100))
    grower.record("stage", stage="vegetative", date=day(0))
    grower.record("spray", "late_blight", date=day(2), product="Mine")
    return grower


def test_the_timeline_shows_which_infection_periods_a_cover_reached(potatoes, api):
    potatoes.record("rain", date=day(5), value=55)
    found = ok(api.get(f"{FIELD}/timeline"))
    assert (found["first"], found["last"], found["forecast"]) == ("2025-03-01", "2025-03-21", False)
    assert found["rain"] == [{"date": "2025-03-06", "depth": 55, "source": "typed", "at_least": False}]
    blight = of_target(found, "late_blight")
    assert [(each["from"][:13], each["to"][:13], each["covered"]) for each in blight["infections"]] == [
        ("2025-03-03T20", "2025-03-04T08", True),
        ("2025-03-06T20", "2025-03-07T08", False),
        ("2025-03-16T20", "2025-03-17T08", False),
    ]
    (spray,), (cover,) = found["sprays"], blight["covers"]
    assert (cover["record"], cover["ends_by"], spray["product"]) == (spray["record"], "rain", "Mine")
    assert cover["summary"] == "55 mm of rain ended the cover of 3 Mar 2025."


def test_a_range_narrows_the_timeline_and_a_wrong_one_is_refused(potatoes, api):
    found = ok(api.get(f"{FIELD}/timeline?from=2025-03-15&to=2025-03-16"))
    blight = of_target(found, "late_blight")
    assert (len(blight["days"]), len(blight["infections"]), blight["covers"], found["sprays"]) == (2, 1, [], [])
    assert "comes before" in refused(api.get(f"{FIELD}/timeline?from=2025-03-15&to=2025-03-01"), 400)["detail"]
    refused(api.get(f"{FIELD}/timeline?from=2001-01-01&to=2025-03-01"), 400)
    refused(api.get("/api/v1/fields/south/timeline"), 404)


def test_the_report_sets_the_sprays_called_for_beside_a_weekly_calendar(potatoes, api):
    potatoes.change(leads={"late_blight": "hutton"})
    potatoes.write_crop("potato", "models.hutton.moderate = 0.5\nmodels.hutton.high = 1")
    potatoes.hub.rebuild()
    (blight,) = ok(api.get(f"{FIELD}/report"))["targets"]
    assert (blight["infections"], [each["from"][:10] for each in blight["uncovered"]]) == (3, ["2025-03-16"])
    # The first would have covered the second wet night.
    assert (blight["called_for"], blight["weekly"], blight["sprayed"]) == (["2025-03-04", "2025-03-17"], 3, 1)
    assert blight["summary"].startswith("3 infection periods, 1 of them not covered. The advice called for 2 sprays")


def test_a_field_with_no_readings_has_an_empty_timeline_and_report(farm, api):
    grower = Grower(farm)
    grower.do(stations.ensure, "south", "UTC")
    grower.plant("bare", "grape", station="south")
    assert ok(api.get("/api/v1/fields/bare/timeline"))["targets"] == []
    assert ok(api.get("/api/v1/fields/bare/report"))["targets"] == []


def test_the_timeline_runs_on_into_the_forecast_whose_rain_cuts_a_cover_short(tmp_path):
    with OpenMeteo(lambda: START, wet) as service, Watch(tmp_path, forecast_url=f"http://{service.host}") as watch:
        service.now, service.rain = watch.hub.now, lambda time: 60.0 * (time == START + 5 * DAY + 10 * HOUR)
        watch.live(dry, 3 * DAY + 9 * HOUR)
        watch.record("spray", targets=["soybean_rust"], spray_kind="protectant")
        with watch.hub.db.write() as connection:
            stations.update(connection, "north", latitude=-15.8, longitude=-47.9)
        watch.live(dry, HOUR)
        watch.hub.engine.trigger("ahead")
        watch.wait(HOUR)
        found = ok(client_of(watch.hub).get(f"{FIELD}/timeline"))
    rust = of_target(found, "soybean_rust")
    assert (found["forecast"], found["last"]) == (True, "2025-03-09")
    assert [each["forecast"] for each in rust["days"]] == [False] * 4 + [True] * 5
    assert [(each["date"], each["source"]) for each in found["rain"] if each["depth"]] == [("2025-03-06", "forecast")]
    assert [(each["forecast"], each["covered"]) for each in rust["infections"][:3]] == [(True, True)] * 2 + [
        (True, False)
    ]
    assert [(each["until"], each["ended"], each["forecast"]) for each in rust["covers"]] == [
        ("2025-03-06", False, True)
    ]
