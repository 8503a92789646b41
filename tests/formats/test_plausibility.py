from math import cos, pi

import pytest

from dewline.formats.plausibility import WeatherCheck
from tests.support.logs import decoded

MIDNIGHT = 1744848000


def warmth(hour):
    """From -1 before dawn to 1 in the afternoon."""
    return cos((hour - 15) * pi / 12)


def doubts(row, hours=96, zone="UTC"):
    rows = (f"{MIDNIGHT + 1800 * n},{','.join(map(str, row(n / 2)))}\n" for n in range(2 * hours))
    check = WeatherCheck(zone)
    check.add(decoded("time,temp (C),rh\n" + "".join(rows)))
    return [each["key"].removeprefix("doubt.") for each in check.warnings()]


def outdoors(hour):
    return round(16 + 6 * warmth(hour), 1), round(75 - 20 * warmth(hour))


@pytest.mark.parametrize(
    "row",
    [
        outdoors,
        lambda h: (round(17 + warmth(h), 1), 98),
        lambda h: (round(30 + 9 * warmth(h)), round(20 - 9 * warmth(h))),
    ],
    ids=["mild", "days of rain", "desert"],
)
def test_outdoor_weather_passes(row):
    assert doubts(row) == []


@pytest.mark.parametrize(
    ("wanted", "row"),
    [
        ("hot", lambda h: (outdoors(h)[0] + 32, outdoors(h)[1])),
        ("indoors", lambda h: (round(21 + warmth(h), 1), 45)),
        ("humidity_flat", lambda h: (outdoors(h)[0], 45)),
        ("humidity_rises", lambda h: (outdoors(h)[0], round(60 + 20 * warmth(h)))),
        ("warm_nights", lambda h: outdoors(h + 12)),
        ("leaps", lambda h: (outdoors(h)[0] + 10 * (h % 1 > 0), outdoors(h)[1])),
        ("stuck", lambda _: (8, 90)),
        ("no_humidity", lambda h: (outdoors(h)[0], "")),
        ("blanked", lambda h: (outdoors(h)[0], outdoors(h)[1] if h < 48 else 255)),
        ("rejected", lambda h: outdoors(h) if h % 2 < 1 else ("x", "y")),
        ("silent_end", lambda h: outdoors(h) if h < 48 else ("nan", "nan")),
    ],
)
def test_what_is_not_outdoor_weather_is_named(wanted, row):
    assert doubts(row) == [wanted]


def test_the_days_cycle_is_judged_in_the_stations_zone():
    assert doubts(outdoors, zone="Pacific/Auckland") == ["warm_nights"]
