"""Crop models, weather formulas and the water balance, as pure functions that also work on your own data.

>>> from dewline import agronomy
>>> agronomy.run_crop(frame, "soybean", zone="America/Sao_Paulo")  # doctest: +SKIP
"""

import importlib
from typing import TYPE_CHECKING, Any

from dewline.agronomy.evapotranspiration import et0_hargreaves, et0_penman_monteith
from dewline.agronomy.weather import dew_point, saturation_vapour_pressure, single_sine, vapour_pressure_deficit

if TYPE_CHECKING:
    from dewline.agronomy.notebook import conditions_now, run_crop, run_model
    from dewline.agronomy.water import SOILS, CropWater, Soil, water_balance

_OF_WATER = ("SOILS", "CropWater", "Soil", "water_balance")
__all__ = [
    "SOILS",
    "CropWater",
    "Soil",
    "conditions_now",
    "dew_point",
    "et0_hargreaves",
    "et0_penman_monteith",
    "run_crop",
    "run_model",
    "saturation_vapour_pressure",
    "single_sine",
    "vapour_pressure_deficit",
    "water_balance",
]


def __getattr__(name: str) -> Any:
    # The rest is loaded on first use, so that only its callers pay for pandas and pydantic.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "water" if name in _OF_WATER else "notebook"
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return __all__
