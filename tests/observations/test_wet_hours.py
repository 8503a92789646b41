import random

import pytest

from dewline import stations
from dewline.agronomy.calibration import Calibration
from dewline.fields import advice
from dewline.locales import render
from dewline.observations import exclusions, hours
from dewline.stations import calibrations
from dewline.times import DAY, HOUR, MINUTE
from tests.support.farm import START
from tests.support.weather import foggy, frame, stream, table

NOON = START + 12 * HOUR
STEP = 20 * MINUTE


def nights(count, first=0, step=STEP):
    return range(NOON + first * DAY, NOON + (first + count) * DAY, step)


def stored(farm):
    with farm.hub.db.read() as connection:
        return hours.between(connection, stations.get(connection, "north"), START, START + 999 * DAY)


def by_night(farm, name):
    found = {}
    for hour in stored(farm):
        found.setdefault((hour.time - NOON) // DAY, []).append(hour.get(name))
    return list(found.values())


def wet_hours(farm):
    return [sum(night) for night in by_night(farm, "wet")]


def thresholds(farm):
    return [night[-1] for night in by_night(farm, "wet_rh")]


def change(farm, operation, *arguments, **values):
    with farm.hub.db.write() as connection:
        operation(connection, "north", *arguments, **values)
    farm.hub.run_pending_jobs()


@pytest.mark.parametrize(("error", "threshold", "at_first"), [(0, 90, 10), (-7, 85, 8), (-12, 80, 0)])
def test_a_sensor_that_reads_low_finds_every_wet_hour_after_four_foggy_nights(farm, error, threshold, at_first):
    stream(farm, nights(6), lambda time: frame(*foggy(time, error)))
    assert thresholds(farm) == [90] * 4 + [threshold] * 2
    assert wet_hours(farm) == [at_first] * 4 + [10] * 2


def test_the_plateaus_of_a_dry_season_are_not_fog(farm):
    stream(farm, nights(4), lambda time: frame(*foggy(time, top=98)))
    stream(farm, nights(20, 4), lambda time: frame(*foggy(time, top=86)))
    assert thresholds(farm)[-1] == 90
    assert set(wet_hours(farm)[4:]) == {0}


def test_later_nights_change_no_earlier_hour(farm):
    stream(farm, nights(6), lambda time: frame(*foggy(time, -10)))
    before = stored(farm)
    stream(farm, nights(6, 6), lambda time: frame(*foggy(time)))
    assert stored(farm)[: len(before)] == before
    assert thresholds(farm)[-1] == 90


def test_learning_starts_afresh_at_a_dated_humidity_calibration(farm):
    stream(farm, nights(6), lambda time: frame(*foggy(time)))
    stream(farm, nights(6, 6), lambda time: frame(*foggy(time, -10)))
    assert thresholds(farm)[-1] == 90
    change(farm, calibrations.add, Calibration("humidity", NOON + 6 * DAY, 0))
    assert thresholds(farm)[6:] == [90] * 4 + [82] * 2


def test_a_neighbours_file_teaches_the_stations_own_sensor_nothing(farm, dewline, tmp_path):
    stream(farm, nights(5), lambda time: frame(*foggy(time, -10)))
    dewline("replay", table(tmp_path / "near.csv", nights(5, 5), foggy), "--station", "north")
    stream(farm, nights(1, 10), lambda time: frame(*foggy(time, -10)))
    assert thresholds(farm)[4:] == [82, 90, 90, 90, 90, 90, 82]


def test_a_threshold_set_by_hand_goes_by_that_humidity_alone_until_it_is_cleared(farm):
    stream(farm, nights(5), lambda time: frame(*foggy(time, -7), tips=(time - NOON) // DAY * 3, leaf=1023))
    learnt = stored(farm)
    change(farm, stations.update, wet_rh=90)
    assert wet_hours(farm) == [8] * 5
    assert {hour.wet_from for hour in stored(farm)} == {"humidity"}
    change(farm, stations.update, wet_rh=None)
    assert stored(farm) == learnt


def test_an_hour_with_rain_is_wet_in_dry_air(farm):
    stream(farm, nights(1), lambda time: frame(*foggy(time), tips=5 * (time > NOON + 2 * HOUR)))
    assert [(row["wet"], row["wet_from"], row["rain"]) for row in farm.export("hourly")[1:4]] == [
        ("0", "humidity", "0"),
        ("1", "rain", "1.397"),
        ("0", "humidity", "0"),
    ]
    change(farm, calibrations.add, Calibration("rain", START, per_tip=0.2))
    assert farm.column("hourly", "rain")[2] == 1


def test_rain_across_a_long_gap_is_in_the_readings_and_in_no_hour(farm):
    moments = [*nights(1)[:6], *nights(1)[30:36]]
    stream(farm, moments, lambda time: frame(20, 60, tips=50 * (time >= moments[6])))
    assert sum(filter(None, farm.column("readings", "rain"))) == pytest.approx(50 * 0.2794)
    assert (set(farm.column("hourly", "rain")), set(farm.column("hourly", "wet"))) == ({0}, {0})


def test_tips_are_not_lost_when_the_bridge_restarts(farm):
    stream(farm, nights(1)[:3], lambda _: frame(20, 60, tips=4))
    stream(farm, nights(1)[3:6], lambda _: frame(20, 60, tips=14), "second")
    assert farm.column("hourly", "rain") == [0, 2.794]


def test_a_working_leaf_sensor_decides(farm):
    stream(farm, nights(2), lambda time: frame(*foggy(time), leaf=100 if 3 <= time % DAY // HOUR < 9 else 1000))
    assert wet_hours(farm) == [6, 6]
    assert {hour.wet_from for hour in stored(farm)} == {"sensor"}
    change(farm, stations.update, wet_leaf=95)
    assert wet_hours(farm) == [0, 0]


@pytest.mark.parametrize(("leaf", "fault"), [(0, "leaf_never_dries"), (1023, "leaf_never_wet")])
def test_a_leaf_sensor_that_never_changes_gives_way_to_humidity(farm, leaf, fault):
    stream(farm, nights(5), lambda time: frame(*foggy(time), leaf=leaf))
    assert wet_hours(farm)[3:] == [10, 10]
    assert farm.notices()[fault] == "warning"
    stream(farm, nights(1, 5), lambda time: frame(*foggy(time), leaf=0 if time % DAY < 4 * HOUR else 1023))
    assert (stored(farm)[-1].wet_from, farm.notices()) == ("sensor", {})


@pytest.mark.parametrize(("tips_a_day", "found"), [(0, True), (3, False)])
def test_a_gauge_that_catches_nothing_on_wet_afternoons_seems_blocked(farm, tips_a_day, found):
    def line(time):
        humidity = 95 + time // HOUR % 2 if 10 <= time % DAY // HOUR < 18 else 70
        return frame(foggy(time)[0], humidity, tips=tips_a_day * (time - START) // DAY)

    stream(farm, nights(5), line)
    assert ("gauge_blocked" in farm.notices()) == found


@pytest.mark.parametrize(
    ("days", "more", "error"),
    [(3, {}, "(±5 points of humidity, ±2 °C)"), (9, {}, "(±2 points of humidity, ±2 °C)"), (3, {"leaf": 0}, "(±2 °C)")],
)
def test_the_sensors_error_narrows_when_the_threshold_is_learnt_or_wetness_is_measured(farm, days, more, error):
    def line(time):
        return frame(*foggy(time, -5), **{key: 0 if foggy(time)[1] > 70 else 1023 for key in more})

    stream(farm, nights(days + 1)[:-6], line)
    with farm.hub.db.read() as connection:
        rust = next(
            each for each in advice.get(connection, "north", farm.time).models if each.about.id == "soybean_rust"
        )
    assert error in " ".join(map(render, rust.notes))


@pytest.mark.parametrize("seed", range(4))
def test_lines_in_any_order_with_files_and_corrections_give_what_a_rebuild_gives(farm, dewline, tmp_path, seed):
    chance = random.Random(seed)
    batches = []
    for name, error, start, stop in (("first", -9, 0, 7), ("second", -9, 7, 12), ("rival", -30, 8.2, 8.9)):
        time, stamped, tips = NOON + int(start * DAY), [], 0
        while time < NOON + stop * DAY:
            step = chance.choice([5, 10, 10, 30, 60]) * MINUTE
            for _ in range(chance.randint(3, 25)):
                tips += chance.random() < 0.05
                leaf = {"leaf": 0 if foggy(time)[1] > 90 and time < NOON + 3 * DAY else 1023} if seed % 2 else {}
                stamped.append((time, frame(*foggy(time, error), tips=tips, **leaf)))
                time += step
            time += chance.choice([0, 0, 0, 1, 5]) * HOUR
        lines = farm.lines(stamped, stream=name)
        batches += [(name, lines[first : first + 37]) for first in range(0, len(lines), 37)]
    chance.shuffle(batches)
    near = table(
        tmp_path / "near.csv", nights(6, 3, HOUR), lambda time: (*foggy(time), 0.2), "temperature,humidity,rain (mm)"
    )
    for number, (name, lines) in enumerate(batches):
        farm.send(lines, stream=name)
        farm.hub.run_pending_jobs()
        if number == 8:
            assert dewline("replay", near, "--station", "north").returncode == 0
        if number == 12:
            change(farm, exclusions.add, "humidity", NOON + 4 * DAY, NOON + 5 * DAY)
    assert {hour.wet_from for hour in stored(farm)} >= {"rain", "humidity"}
    assert farm.derived() == farm.rebuilt()


def test_a_reading_at_a_time_across_noon_gives_what_a_rebuild_gives(farm):
    def line(time):
        return frame(*foggy(time, -7), tips=time // (7 * HOUR) % 1000)

    stream(farm, nights(4)[:-9], line)
    for time in (*nights(4)[-9:], *nights(1, 4)[:9]):
        stream(farm, [time], line)
    assert thresholds(farm) == [90] * 4 + [85]
    assert farm.derived() == farm.rebuilt()
