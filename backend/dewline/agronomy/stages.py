"""A field's growth stage on a day, from what was recorded and what the weather suggests."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from dewline.agronomy.crops import Crop

MODEL = "stage"  # the id of the model that estimates it, in a crop file that has one


class Stage(NamedTuple):
    id: str
    estimated: bool
    since: date | None  # the day of its record


def on(crop: Crop, day: date, recorded: Sequence[tuple[date, str]], estimate: str | None) -> Stage | None:
    """The last stage recorded by that day, unless the estimate has run on past it.

    Of two records on one day the later in `recorded` holds. Stages that the crop file no longer has are passed over.
    """
    order = list(crop.stages)
    made = sorted((each for each in recorded if each[0] <= day and each[1] in order), key=lambda each: each[0])
    if estimate in order and (not made or order.index(estimate) > order.index(made[-1][1])):
        return Stage(estimate, True, None)
    return Stage(made[-1][1], False, made[-1][0]) if made else None
