import random

import pytest

from dewline.agronomy.calibration import Calibration
from dewline.locales import render
from dewline.stations import calibrations
from dewline.times import DAY, EARLIEST, HOUR, MINUTE
from tests.support.farm import START, fair


def altered(**changes):
    """Fair weather with some channels replaced by functions of the true values and the days gone by."""

    def weather(time):
        true = dict(zip(("temperature", "humidity", "soil", "light"), fair(time), strict=True))
        return tuple((true | {name: change(true, (time - START) / DAY) for name, change in changes.items()}).values())

    return weather


def noise(days):
    return random.Random(days).randint(-8, 8)


def watered(days):
    """Counts: soaked every fourth day, and drying between."""
    return 400 + 60 * (days % 4) + noise(days)


@pytest.mark.parametrize(
    ("weather", "days", "expected"),
    [
        (fair, 7, {}),
        (altered(humidity=lambda true, _: true["humidity"] - 23), 7, {"never_wet": "hint"}),
        (altered(humidity=lambda *_: 100), 7, {"never_dries": "warning"}),
        (altered(humidity=lambda *_: 55), 2, {"humidity_stuck": "warning"}),
        (altered(temperature=lambda *_: 21), 2, {"temperature_stuck": "warning"}),
        (altered(temperature=lambda *_: 21, humidity=lambda *_: 55), 0.6, {"stuck": "warning"}),
        (altered(humidity=lambda true, days: None if noise(days) == 0 else true["humidity"]), 2, {}),
        (altered(humidity=lambda true, days: None if days > 1 else true["humidity"]), 2, {"air_missing": "warning"}),
        (altered(temperature=lambda true, days: 55 if days == 0.5 else true["temperature"]), 1, {"spikes": "hint"}),
        (altered(soil=lambda true, days: 0.8 * true["light"] + noise(days)), 1, {"soil_follows_light": "warning"}),
        (altered(soil=lambda *_: 1023), 2, {"soil_pinned": "warning"}),
        (altered(soil=lambda _, days: round(watered(days))), 60, {}),
        (altered(soil=lambda _, days: round(watered(days) + 3 * days)), 60, {"soil_drift": "hint"}),
    ],
)
def test_each_fault_is_told_apart_with_what_to_check(farm, weather, days, expected):
    farm.measure(lambda time: (*weather(time)[:2], *map(round, weather(time)[2:])), round(days * DAY), step=15 * MINUTE)
    assert farm.notices() == expected
    for notice in farm.health().findings:
        assert render(notice.message) != render(notice.message, "pt")


def test_a_failed_soil_read_is_blanked_and_reported_rather_than_clamped_to_wet(farm):
    farm.measure(altered(soil=lambda _, days: 0 if days >= 0.5 else 390), DAY)
    with farm.hub.db.write() as connection:
        calibrations.add(connection, "north", Calibration("soil", EARLIEST, zero=1023, full=400))
    farm.hub.run_pending_jobs()
    assert farm.column("hourly", "soil") == [100] * 12 + [None] * 12
    assert farm.notices() == {"soil_beyond": "warning"}


def test_a_finding_clears_when_the_fault_does(farm):
    farm.measure(altered(humidity=lambda *_: None), 4 * HOUR)
    assert "air_missing" in farm.notices()
    farm.measure(fair, 4 * HOUR, start=START + 4 * HOUR)
    assert farm.notices() == {}


def test_readings_that_cover_too_little_of_each_hour_are_reported(farm):
    for hour in range(5):
        farm.measure(fair, 10 * MINUTE, start=START + hour * HOUR, step=MINUTE)
    assert farm.notices() == {"sparse": "warning"}
