"""Weather formulas. Each takes numbers, arrays or Series: temperatures in °C, humidity in percent."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dewline.errors import BadInput


def saturation_vapour_pressure(temperature: ArrayLike) -> Any:
    """In kPa, by FAO-56.

    >>> print(round(saturation_vapour_pressure(24.5), 3))
    3.075
    """
    return 0.6108 * np.exp(_exponent(temperature))


def vapour_pressure_deficit(temperature: ArrayLike, humidity: ArrayLike) -> Any:
    """In kPa, by FAO-56.

    >>> print(round(vapour_pressure_deficit(24.5, 60), 2))
    1.23
    """
    return saturation_vapour_pressure(temperature) * (1 - np.divide(humidity, 100))


def dew_point(temperature: ArrayLike, humidity: ArrayLike) -> Any:
    """In °C, by FAO-56. Air with no humidity has none, and gives NaN.

    >>> print(round(dew_point(25, 60), 1))
    16.7
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        g = np.log(np.divide(humidity, 100)) + _exponent(temperature)
        return 237.3 * g / (17.27 - g)


def single_sine(minimum: ArrayLike, maximum: ArrayLike, base: float, cutoff: float | None = None) -> Any:
    """A day's degree-days by the single sine method with a horizontal cutoff (Baskerville & Emin 1969).

    >>> print(round(single_sine(8, 20, base=10), 2))
    4.35
    """
    if np.any(np.greater(minimum, maximum)):
        raise BadInput("error.minimum_above_maximum")
    if cutoff is not None and cutoff <= base:
        raise BadInput("error.cutoff_not_above_base", cutoff=cutoff, base=base)
    mean = np.add(maximum, minimum) / 2
    # Never zero, so that a day of constant temperature needs no special case.
    amplitude = np.maximum(np.subtract(maximum, minimum) / 2, 1e-12)

    def above(threshold: float) -> Any:
        # Clipping covers the days that lie wholly above or wholly below the threshold.
        sine = np.minimum(np.maximum((threshold - mean) / amplitude, -1), 1)
        return ((mean - threshold) * np.arccos(sine) + amplitude * np.sqrt(1 - sine**2)) / np.pi

    return above(base) if cutoff is None else above(base) - above(cutoff)


def _exponent(temperature: ArrayLike) -> Any:
    return np.multiply(17.27, temperature) / np.add(temperature, 237.3)
