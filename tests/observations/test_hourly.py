import pytest

from dewline import stations, times
from dewline.changes import Change
from dewline.observations import hourly, hours
from dewline.times import DAY, HOUR, MINUTE, SECOND
from tests.support.farm import START, Farm, fair


def play(farm, pairs, step=10 * SECOND):
    farm.measure(lambda time: (*pairs[(time - START) // step], 500, 500), len(pairs) * step, step=step)


def counted(farm, column):
    with farm.hub.db.read() as connection:
        return [getattr(hour, column) is not None for hour in hours.for_models(connection, [Change("north")])]


@pytest.mark.parametrize(("wet_readings", "wet"), [(5, 0), (6, 1)])
def test_an_hour_is_wet_when_half_of_its_readings_are(farm, wet_readings, wet):
    play(farm, [(20, 90)] * wet_readings + [(21, 89)] * (12 - wet_readings), 5 * MINUTE)
    assert farm.column("hourly", "wet") == [wet]


@pytest.mark.parametrize(("present", "counts"), [(5, False), (6, True)])
def test_an_hour_counts_for_a_channel_that_has_half_its_readings(farm, present, counts):
    play(farm, [(20, 80)] * present + [(20, None)] * (12 - present), 5 * MINUTE)
    assert (counted(farm, "humidity_median"), counted(farm, "temperature")) == ([counts], [True])


def test_hours_follow_the_local_clock_in_a_half_hour_zone(tmp_path):
    with Farm(tmp_path, tz="Asia/Kolkata") as farm:
        farm.measure(fair, HOUR, start=START + 30 * MINUTE)
        assert [(row["time"], row["coverage"]) for row in farm.export("hourly")] == [("2025-03-01T00:30:00+00:00", "1")]
        with farm.hub.db.write() as connection:
            stations.update(connection, "north", zone="UTC")
        farm.hub.run_pending_jobs()
        assert farm.column("hourly", "coverage") == [0.5, 0.5]


@pytest.mark.parametrize("step", [2 * SECOND, MINUTE, 15 * MINUTE, HOUR])
@pytest.mark.parametrize("slip", [(44, 90), (11, 22)])
def test_a_doubled_or_halved_sample_is_left_out_of_the_hour_and_kept_as_a_reading(farm, step, slip):
    play(farm, [(22, 45), slip, (22, 45)], step)
    for name, value in (("temperature_min", 22), ("temperature_max", 22), ("humidity", 45)):
        assert set(farm.column("hourly", name)) - {None} == {value}
    assert farm.column("readings", "temperature") == [22, slip[0], 22]


def test_a_spike_blanks_its_own_value_only(farm):
    play(farm, [(20, 60)] * 3 + [(60, 72)] * 2 + [(20, 60)] * 3)
    assert (farm.column("hourly", "temperature_max"), farm.column("hourly", "humidity")) == ([20], [63])


def test_a_lasting_step_is_accepted(farm):
    play(farm, [(30, 40)] * 4 + [(20, 94)] * 4)
    assert (farm.column("hourly", "temperature"), farm.column("hourly", "humidity")) == ([25], [67])


def test_a_storm_in_an_hourly_file_is_no_spike(farm):
    play(farm, [(31, 40), (31, 41), (20, 94), (29, 45), (30, 42)], HOUR)
    assert farm.column("hourly", "humidity") == [40, 41, 94, 45, 42]


def test_frost_read_as_warmth_is_left_out_and_reported(farm):
    play(farm, [(2, 95), (1, 95), (0.2, 95), (13.3, 95), (13.5, 95)])
    assert farm.column("hourly", "temperature_max") == [2]
    assert farm.notices()["frost_jump"] == "warning"


def test_the_way_back_from_a_stray_zero_is_no_frost(farm):
    play(farm, [(26, 85)] * 3 + [(0, 85)] + [(26, 85)] * 4)
    assert farm.column("hourly", "temperature_min") == [26]
    assert farm.notices() == {"spikes": "hint"}


@pytest.mark.parametrize(("frozen_hours", "unused"), [(3, 0), (12, 12)])
def test_a_sensor_frozen_while_the_light_cycles_is_not_used(farm, frozen_hours, unused):
    def weather(time):
        return (20, 70, *fair(time)[2:]) if 2 <= (time - START) / HOUR < 2 + frozen_hours else fair(time)

    farm.measure(weather, DAY)
    assert counted(farm, "humidity_median").count(False) == farm.column("hourly", "temperature").count(None) == unused


@pytest.mark.parametrize("order", [range(16), range(15, -1, -1), [*range(0, 16, 2), *range(1, 16, 2)]])
def test_a_frozen_sensor_is_found_in_whatever_order_its_hours_arrive(farm, order):
    def weather(time):
        return (20, 70, *fair(time)[2:]) if 2 <= (time - START) / HOUR < 14 else fair(time)

    farm.time = START + DAY
    for hour in order:
        farm.measure(weather, HOUR, start=START + hour * HOUR)
    assert counted(farm, "humidity_median") == [True] * 2 + [False] * 12 + [True] * 2
    assert farm.notices()["was_stuck"] == "hint"
    assert farm.derived() == farm.rebuilt()


def test_a_night_of_steady_fog_is_used(farm):
    farm.measure(lambda _: (15, 97, 500, 20), 13 * HOUR)
    assert farm.column("hourly", "wet") == [1] * 13


def test_a_day_without_any_change_is_not_used_even_with_no_light_sensor(farm):
    farm.measure(lambda _: (22, 60, None, None), 25 * HOUR)
    assert not any(counted(farm, "temperature"))


def test_the_size_of_a_pass_changes_no_hour(farm, monkeypatch):
    farm.measure(lambda time: (50, 99, 1, 1) if time % (3 * HOUR) == 0 else fair(time), DAY, step=MINUTE)
    whole = farm.derived()
    monkeypatch.setattr(hourly, "PASS_READINGS", 50)
    assert farm.rebuilt() == whole


def test_a_new_reading_redoes_its_own_hour_alone(farm):
    farm.measure(fair, 3 * DAY + 30 * MINUTE)
    farm.measure(fair, MINUTE, start=START + 3 * DAY + 30 * MINUTE)
    with farm.hub.db.read() as connection:
        (extra,) = connection.execute(
            "SELECT extra FROM asset_events WHERE asset LIKE '%hourly' ORDER BY id DESC"
        ).fetchone()
    assert times.iso(START + 3 * DAY) in extra
    assert extra.count("from") == 1


def test_a_station_that_fails_loses_its_hours_and_holds_up_no_other(farm, monkeypatch):
    def summarise(readings, real=hourly.summarise):
        if (readings["temperature"] == 13).any():
            raise ArithmeticError("unlucky")
        return real(readings)

    monkeypatch.setattr(hourly, "summarise", summarise)
    farm.send(farm.lines([(START, b"T=13 H=60")], "south"), "south")
    farm.measure(fair, HOUR)
    assert [row["station"] for row in farm.export("hourly")] == ["north"]
    assert farm.notices("south")["failed"] == "warning"
