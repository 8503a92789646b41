"""A day's reference evapotranspiration (ET0), in mm, by FAO-56 (Allen et al. 1998, chapters 3 and 4).

It is what a well-watered lawn would lose. Latitudes are in degrees, and negative in the south.
"""

from datetime import date
from math import log, sqrt

from dewline.agronomy.sun import extraterrestrial_radiation
from dewline.agronomy.weather import saturation_vapour_pressure

MM_PER_MJ = 0.408  # the water that 1 MJ/m² evaporates
_STEFAN_BOLTZMANN = 4.903e-9  # MJ/K⁴/m² a day
_ABSORBED = 0.77  # of the sunshine on grass


def et0_hargreaves(day: date, latitude: float, t_min: float, t_max: float) -> float:
    """From the day's extremes in °C alone (equation 52). It cannot see cloud or wind.

    >>> round(et0_hargreaves(date(2025, 7, 15), 45.72, 14.8, 26.6), 1)
    5.0
    """
    radiation = MM_PER_MJ * extraterrestrial_radiation(day, latitude)
    return max(0.0023 * ((t_min + t_max) / 2 + 17.8) * sqrt(t_max - t_min) * radiation, 0)


def et0_penman_monteith(
    day: date,
    latitude: float,
    t_min: float,
    t_max: float,
    rh_min: float,
    rh_max: float,
    solar: float,
    wind: float | None = None,
    *,
    wind_height: float = 2,
    elevation: float = 0,
) -> float:
    """From the day's extremes in °C and %, its sunshine in MJ/m², and its mean wind in m/s (equation 6).

    Heights are in metres. With no wind, the book's stand-in of 2 m/s is used.

    >>> uccle = date(2025, 7, 6), 50.8, 12.3, 21.5, 63, 84, 22.07, 2.78
    >>> round(et0_penman_monteith(*uccle, wind_height=10, elevation=100), 1)
    3.9
    """
    mean = (t_min + t_max) / 2
    cold, warm = saturation_vapour_pressure(t_min), saturation_vapour_pressure(t_max)
    vapour = (cold * rh_max + warm * rh_min) / 200
    deficit = (cold + warm) / 2 - vapour
    slope = 4098 * saturation_vapour_pressure(mean) / (mean + 237.3) ** 2
    psychrometric = 0.000665 * 101.3 * ((293 - 0.0065 * elevation) / 293) ** 5.26
    wind_at_2_m = 2 if wind is None else wind * 4.87 / log(67.8 * wind_height - 5.42)

    clear_sky = (0.75 + 0.00002 * elevation) * extraterrestrial_radiation(day, latitude)
    clearness = min(max(solar / clear_sky if clear_sky else 0, 0.3), 1)  # the floor is ASCE's
    emitted = _STEFAN_BOLTZMANN * ((t_max + 273.16) ** 4 + (t_min + 273.16) ** 4) / 2
    net_radiation = _ABSORBED * solar - emitted * (0.34 - 0.14 * sqrt(vapour)) * (1.35 * clearness - 0.35)

    by_sun = MM_PER_MJ * slope * net_radiation
    by_air = psychrometric * 900 / (mean + 273) * wind_at_2_m * deficit
    return max(float(by_sun + by_air) / float(slope + psychrometric * (1 + 0.34 * wind_at_2_m)), 0)
