"""From a day's hours to its ET0, rain and probe."""

import math
from datetime import date

import pytest

from dewline.agronomy import et0_hargreaves, et0_penman_monteith
from dewline.agronomy.hours import Hour
from dewline.agronomy.water_weather import Place, measure
from dewline.times import DAY, HOUR

DATE, PLACE = date(2025, 3, 3), Place(-16, 1100)


def sunshine(hour):
    return 800 * math.sin(math.pi * (hour - 6) / 12) if 6 < hour < 18 else None  # the night is left blank


def measured(without=(), soil=lambda _: 50, **channels):
    hours = {}
    for at in set(range(-24, 24)) - set(without):
        air = {"temperature": 30 if at == 14 else 20, "humidity": 40 if at == 14 else 80}
        figures = {name + part: value for name, value in air.items() for part in ("", "_min", "_max")}
        figures |= {"temperature_coverage": 1, "humidity_coverage": 1, "soil": soil(at), "time": at * HOUR}
        more = {name: value for name, of in channels.items() if (value := of(at)) is not None}
        more |= {f"{name}_coverage": 1 for name in more}
        hours[at * HOUR] = Hour(**dict.fromkeys(Hour._fields) | figures | {"more": more})
    return measure(DATE, range(0, DAY, HOUR), hours, PLACE, in_progress=False)


def test_penman_monteith_is_used_on_a_day_with_measured_sunshine():
    solar = sum(sunshine(hour) or 0 for hour in range(24)) * 0.0036
    day = measured(solar=sunshine, wind=lambda _: 4)
    expected = et0_penman_monteith(DATE, -16, 20, 30, 40, 80, solar, 4, elevation=1100)
    assert (day.method, day.et0) == ("penman_monteith", pytest.approx(expected))


@pytest.mark.parametrize(
    "solar", [lambda _: None, lambda _: 0, lambda _: 1500, lambda hour: None if 10 <= hour < 14 else sunshine(hour)]
)
def test_hargreaves_stands_in_for_a_sensor_that_is_absent_dead_or_patchy(solar):
    day = measured(solar=solar)
    assert (day.method, day.et0) == ("hargreaves", et0_hargreaves(DATE, -16, 20, 30))


@pytest.mark.parametrize(
    ("without", "counts"), [(range(5), True), (range(6), False), ((11, 12), True), ((13, 14, 15), False)]
)
def test_a_day_that_lacks_its_heat_has_no_et0(without, counts):
    assert (measured(without).et0 is not None) == counts


def test_rain_is_whole_only_if_the_gauge_saw_most_of_the_day():
    assert measured(rain=lambda _: 0.5)[4:6] == (12, True)
    assert measured(rain=lambda hour: 0.5 if hour < 10 else None)[4:6] == (5, False)


@pytest.mark.parametrize(
    ("soil", "jumped"),
    [
        (lambda hour: 55 if hour >= 9 else 40, True),
        (lambda hour: 50 + 6 * math.sin(2 * math.pi * hour / 24), False),  # it follows the day's heat
        (lambda hour: 70 if hour == 9 else 40, False),
        (lambda hour: 55 if hour >= 9 else 0, False),  # it is plugged in
        (lambda hour: 55 if hour >= -14 else 40, False),  # that was yesterday
    ],
)
def test_a_jump_is_a_rise_that_lasts(soil, jumped):
    assert measured(soil=soil).probe_jumped == jumped
