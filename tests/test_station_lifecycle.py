"""Renaming and deleting a station."""

from datetime import date

import pytest

from dewline import fields, stations
from dewline.agronomy.calibration import Calibration
from dewline.agronomy.crops import Crops
from dewline.alerts import operations
from dewline.errors import BadInput, NotFound
from dewline.fields import moves, records
from dewline.locales import render
from dewline.stations import calibrations, lifecycle
from dewline.times import DAY
from dewline.web import access
from tests.support.api import client_of, ok
from tests.support.farm import START, fair


@pytest.fixture
def farm(farm):
    """Two stations. The field `south` spent its first day at north."""
    for name in ("north", "south"):
        farm.measure(fair, 2 * DAY, station=name)
    with farm.hub.db.write() as connection:
        season = {"planted": date(2025, 3, 1), "harvest": date(2025, 7, 1)}
        fields.update(connection, Crops(), "south", station="north", **season)
        moves.move(connection, farm.time, "south", "south", date(2025, 3, 2))
        records.add(connection, Crops(), farm.time, "north", "note", note="hail")
        calibrations.add(connection, "north", Calibration("humidity", START, offset=2))
        access.add_token(connection, "console", farm.time, station="north")
    farm.hub.run_pending_jobs()
    return farm


def change(farm, operation, *arguments, **options):
    with farm.hub.db.write() as connection:
        result = operation(connection, *arguments, **options)
    farm.hub.run_pending_jobs()
    return result


def run_alerts(farm):
    farm.hub.engine.trigger("alerts")
    assert not any(run.failed for run in farm.hub.engine.run_now(["alerts"]))
    return change(farm, operations.every)


def test_a_renamed_station_keeps_everything(farm):
    risk, had = farm.export("risk"), change(farm, lifecycle.contents, "north")
    change(farm, lifecycle.rename, "north", "hill")
    assert change(farm, lifecycle.contents, "hill") == had._replace(station="hill", fields=["hill"])
    assert [{**row, "station": ""} for row in farm.export("risk")] == [{**row, "station": ""} for row in risk]
    assert farm.derived() == farm.rebuilt()
    with pytest.raises(NotFound, match="now called hill"):
        change(farm, stations.get, "north")


def test_a_bridge_that_sends_under_a_former_id_reaches_the_station(farm):
    change(farm, lifecycle.rename, "north", "hil")
    change(farm, lifecycle.rename, "hil", "hill")
    before = change(farm, lifecycle.contents, "hill").readings
    farm.measure(fair, DAY, start=START + 2 * DAY, station="north")
    assert [each.id for each in change(farm, stations.every)] == ["hill", "south"]
    assert (change(farm, lifecycle.contents, "hill").readings, farm.health("hill").missing) == (before + 288, 0)


def test_a_device_that_posts_to_a_former_id_reaches_the_station(farm):
    change(farm, stations.add, "shde", "UTC")
    token = change(farm, access.add_token, "shed", farm.time, station="shde")
    change(farm, lifecycle.rename, "shde", "shed")
    options = {"data": "temperature=20,humidity=70", "headers": {"Authorization": f"Bearer {token}"}}
    assert ok(client_of(farm.hub).post("/api/v1/stations/shde/lines", **options)) == {"stored": 1}
    assert change(farm, lifecycle.contents, "shed").readings == 1


def test_a_former_id_is_taken_over_only_on_purpose(farm):
    change(farm, lifecycle.rename, "north", "hill")
    with pytest.raises(BadInput, match="now called hill"):
        change(farm, stations.ensure, "north", "UTC")
    change(farm, lifecycle.rename, "hill", "north")
    assert change(farm, stations.current_id, "north") == change(farm, stations.current_id, "hill") == "north"


def test_an_open_alert_outlasts_a_new_id(farm):
    for _ in range(2):  # a silence must last before it is told of
        farm.time += DAY
        run_alerts(farm)
    before = {alert.id for alert in run_alerts(farm) if alert.kind == "silent"}
    change(farm, lifecycle.rename, "north", "hill")
    after = {alert.id: alert.station for alert in run_alerts(farm) if alert.kind == "silent"}
    assert (after.keys(), sorted(after.values())) == (before, ["hill", "south"])


def test_deleting_says_what_goes_and_leaves_nothing_behind(farm):
    with pytest.raises(BadInput, match=r"576 readings, 1 calibration, 1 token, 1 record,? and 1 field \(north\)"):
        change(farm, lifecycle.delete, "north")
    farm.time += DAY
    run_alerts(farm)
    said = render(change(farm, lifecycle.delete, "north", with_data=True).summary)
    assert "The days that south spent at it" in said
    assert [(each.id, each.moves) for each in change(farm, fields.every)] == [("south", ())]
    assert {alert.station for alert in run_alerts(farm)} <= {"south", None}
    assert farm.derived() == farm.rebuilt()


def test_a_new_station_does_not_inherit_the_readings_of_a_deleted_one(farm):
    number = change(farm, stations.get, "south").number
    change(farm, lifecycle.delete, "south", with_data=True)
    assert change(farm, stations.add, "west", "UTC").number == number
    assert change(farm, lifecycle.delete, "west").is_empty
