"""The sun's course, by FAO-56 (Allen et al. 1998). Latitudes are in degrees, and negative in the south."""

from datetime import date
from math import acos, cos, pi, radians, sin, tan

_SOLAR_CONSTANT = 0.0820 * 24 * 60  # MJ/m² a day


def day_length(day: date, latitude: float) -> float:
    """The hours from sunrise to sunset: 0 in the polar night, and 24 under the midnight sun.

    >>> round(day_length(date(2025, 9, 3), -20), 1)
    11.7
    """
    return 24 / pi * _sunset_angle(radians(latitude), _declination(day))


def extraterrestrial_radiation(day: date, latitude: float) -> float:
    """The day's sunshine on level ground if there were no atmosphere, in MJ/m².

    >>> round(extraterrestrial_radiation(date(2025, 9, 3), -20), 1)
    32.2
    """
    place, declination = radians(latitude), _declination(day)
    sunset = _sunset_angle(place, declination)
    nearness = 1 + 0.033 * cos(_year_angle(day))
    height = sunset * sin(place) * sin(declination) + cos(place) * cos(declination) * sin(sunset)
    return _SOLAR_CONSTANT / pi * nearness * height


def _year_angle(day: date) -> float:
    return 2 * pi * day.timetuple().tm_yday / 365


def _declination(day: date) -> float:
    return 0.409 * sin(_year_angle(day) - 1.39)


def _sunset_angle(latitude: float, declination: float) -> float:
    # Beyond the polar circles the sun may neither rise nor set.
    return acos(min(max(-tan(latitude) * tan(declination), -1), 1))
