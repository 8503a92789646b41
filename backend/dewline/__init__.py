"""Early warning of crop pests and diseases from a grower's own field."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dewline.dataframes import advice, hours, list_fields, read_table, readings, records, risk, water

__all__ = ["advice", "hours", "list_fields", "read_table", "readings", "records", "risk", "water"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the bridge never loads pandas.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.dataframes"), name)
