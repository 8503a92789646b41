"""A field that moves to another station keeps its past."""

import pytest

from dewline import fields, stations
from dewline.changes import Change
from dewline.errors import BadInput
from dewline.fields import moves, seasons
from dewline.observations.hours import for_models
from dewline.stations import calibrations
from dewline.stations.calibrations import Calibration
from dewline.times import DAY, HOUR
from tests.support.farm import START
from tests.support.growing import Grower, day, dry, wet


@pytest.fixture
def grower(farm):
    grower = Grower(farm)
    grower.measure(wet, 0, 8)
    grower.measure(dry, 0, 8, station="south")
    grower.do(stations.update, "north", latitude=-16, longitude=-48)
    grower.do(stations.update, "south", latitude=-16, longitude=-48)
    grower.change(planted=day(0), harvest=day(100), soil="loam")
    return grower


def move(grower, station, since, field="north"):
    return grower.do(moves.move, grower.farm.time, field, station, day(since))


def derived(grower, field="north"):
    rows = {table: grower.farm.export(table) for table in ("risk", "advice", "water")}
    return {table: [row | {"field": ""} for row in each if row["field"] == field] for table, each in rows.items()}


def test_a_moved_field_is_like_one_whose_station_had_each_weather_in_turn(grower):
    before = derived(grower)
    grower.measure(lambda time: (wet if time < START + 4 * DAY else dry)(time), 0, 8, station="both")
    grower.do(stations.update, "both", latitude=-16, longitude=-48)
    grower.change("both", planted=day(0), harvest=day(100), soil="loam")
    move(grower, "south", 4)
    assert all(before.values())
    assert derived(grower) == derived(grower, "both") != before
    assert grower.do(moves.undo, "north").station == "north"
    assert derived(grower) == before


def test_a_change_to_the_old_stations_hours_reaches_the_field_as_a_rebuild_would(grower):
    move(grower, "south", 4)
    moved = derived(grower)
    grower.do(calibrations.add, "north", Calibration("temperature", START + DAY, -10))
    assert all(rows != moved[table] for table, rows in derived(grower).items())
    grower.measure(wet, 8, 2)
    grower.measure(wet, 8, 1, station="south")
    piecemeal = derived(grower)
    assert piecemeal["risk"][-1]["date"] == str(day(9))
    grower.hub.rebuild()
    assert derived(grower) == piecemeal


def test_a_field_can_move_back_and_a_station_for_the_whole_season_undoes_that(grower):
    move(grower, "south", 2)
    field = move(grower, "north", 5)
    assert [field.station_on(day(number)) for number in (1, 2, 4, 5)] == ["north", "south", "south", "north"]
    hours = grower.do(seasons.field_hours, field, START, START + 8 * DAY)
    assert [hour.time for hour in hours] == list(range(START, START + 8 * DAY, HOUR))
    north, south = (grower.do(for_models, [Change(station)]) for station in ("north", "south"))
    assert hours == north[: 2 * 24] + south[2 * 24 : 5 * 24] + north[5 * 24 : 8 * 24] != north[: 8 * 24]
    assert grower.change(station="south").moves == ()


def test_a_field_moves_between_two_names_of_one_zone(grower):
    grower.do(stations.add, "west", "Etc/UTC")
    assert move(grower, "west", 4).station == "west"


def test_a_move_that_makes_no_sense_is_refused(grower):
    grower.do(stations.add, "far", "Asia/Kolkata")
    field = move(grower, "south", 4)
    for cause, *where in [
        ("already", "south", 5),
        ("one zone", "far", 5),
        ("has not come yet", "north", 50),
        ("For the whole season", "north", 0),
        ("last moved on", "north", 4),
        ("no season yet", "north", 4, "south"),
    ]:
        with pytest.raises(BadInput, match=cause):
            move(grower, *where)
    with pytest.raises(BadInput, match="has not moved"):
        grower.do(moves.undo, "south")
    assert grower.do(fields.get, "north") == field
