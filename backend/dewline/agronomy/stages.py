"""A field's growth stage on a day, from what was recorded and what the weather suggests."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from dewline.agronomy.crops import Crop
from dewline.agronomy.models.phenology import StageModel

MODEL = "stage"  # the id of the model that estimates it, in a crop file that has one
_STAYS_DOWN = 14  # days for which a record that the crop is not yet up holds, when there is no estimate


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
    if not made:
        return None
    since, stage = made[-1]
    if estimate is None and (day - since).days > _STAYS_DOWN and _is_not_up(crop, stage):
        return None  # or a forgotten record would keep the leaf diseases low all season
    return Stage(stage, False, since)


def _is_not_up(crop: Crop, stage: str) -> bool:
    model = crop.models.get(MODEL)
    is_annual = isinstance(model, StageModel) and model.from_planting and stage in model.leafless
    return is_annual and stage == next(iter(crop.stages))
