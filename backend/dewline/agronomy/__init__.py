"""Crop models and weather formulas, as pure functions that also work on your own data.

>>> from dewline import agronomy
>>> agronomy.run_crop(frame, "soybean", zone="America/Sao_Paulo")  # doctest: +SKIP
"""

import importlib
from typing import TYPE_CHECKING, Any

from dewline.agronomy.weather import dew_point, saturation_vapour_pressure, single_sine, vapour_pressure_deficit

if TYPE_CHECKING:
    from dewline.agronomy.notebook import conditions_now, run_crop, run_model

__all__ = [
    "conditions_now",
    "dew_point",
    "run_crop",
    "run_model",
    "saturation_vapour_pressure",
    "single_sine",
    "vapour_pressure_deficit",
]


def __getattr__(name: str) -> Any:
    # The notebook functions are loaded on first use, so that only their callers pay for pandas.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.notebook"), name)


def __dir__() -> list[str]:
    return __all__
