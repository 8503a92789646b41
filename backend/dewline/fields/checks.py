"""The rules for a field's own values."""

import json
import unicodedata
from collections.abc import Mapping
from datetime import date
from typing import Any, get_args

from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.models import Resistance
from dewline.agronomy.water import SOILS
from dewline.errors import BadInput, did_you_mean

LONGEST_NAME = 80
LONGEST_SEASON = 731  # days
YEARS = range(1970, 2101)
LATEST_MATURITY_GROUP = 9


def stored_form(crops: Crops, crop: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Check the given values, and return them in the form in which they are stored."""
    values = dict(given)
    if "name" in given:
        values["name"] = name = " ".join(given["name"].split())
        if not name or not is_short_text(name):
            raise BadInput("error.field.name", longest=LONGEST_NAME)
    if "crop" in given:
        crops.get(given["crop"])
    if "planted" in given:
        _check_season(given["planted"], given["harvest"])
        values |= {key: given[key].isoformat() for key in ("planted", "harvest")}
    if "leads" in given:
        values["leads"] = json.dumps(given["leads"], sort_keys=True)
    if "resistance" in given:
        values["resistance"] = one_of("resistance", given["resistance"] or "susceptible", get_args(Resistance))
    if given.get("soil") is not None:
        values["soil"] = one_of("soil", given["soil"], tuple(SOILS))
    if given.get("maturity_group") is not None:
        _check_maturity_group(crops, crop, given["maturity_group"])
    return values


def is_short_text(text: str) -> bool:
    return len(text) <= LONGEST_NAME and all(unicodedata.category(each) not in ("Cc", "Cs") for each in text)


def one_of(name: str, typed: str, allowed: tuple[str, ...]) -> str:
    """The choice that was meant, so that "Sandy loam" is `sandy-loam`."""
    meant = "-".join(typed.lower().replace("_", " ").split())
    if meant not in allowed:
        raise BadInput(f"error.choice.{name}", name=typed[:80], choices=allowed, hint=did_you_mean(meant, allowed))
    return meant


def stage(crops: Crops, crop: str, typed: str) -> str:
    """The stage as the crop file spells it."""
    stages = crops.get(crop).stages
    for known in stages:
        if known.casefold() == typed.casefold():
            return known
    raise BadInput("error.field.stage" if stages else "error.field.no_stages", crop=crop, stage=typed, stages=[*stages])


def possible_leads(crop: Crop) -> dict[str, list[str]]:
    """The models that may lead each target."""
    return {target: models for target in crop.targets if (models := crop.models_of(target))}


def leads(crops: Crops, crop: str, before: Mapping[str, str], given: Mapping[str, str | None] | None) -> dict[str, str]:
    """The leads after a change. None for a target goes back to the crop's own, and None for `given` does so for all."""
    if given is None:
        return {}
    possible = possible_leads(crops.get(crop))
    for target, model in given.items():
        if model is None and target in before:  # even if the crop file has since lost that target
            continue
        if target not in possible:
            hint = did_you_mean(target, possible)
            raise BadInput("error.field.lead_target", crop=crop, target=target, targets=[*possible], hint=hint)
        if model is not None and model not in (models := possible[target]):
            hint = did_you_mean(model, models)
            raise BadInput("error.field.lead_model", target=target, model=model, models=models, hint=hint)
    return {target: model for target, model in {**before, **given}.items() if model}


def heeds_resistance(crop: Crop) -> bool:
    return any(model.type == "simcast" for model in crop.models.values())


def has_maturity_groups(crop: Crop) -> bool:
    return any(model.type == "soybean_stages" for model in crop.models.values())


def _check_maturity_group(crops: Crops, crop: str, group: float) -> None:
    if not has_maturity_groups(crops.get(crop)):
        raise BadInput("error.field.no_maturity_group", crop=crop)
    if not 0 <= group <= LATEST_MATURITY_GROUP:
        raise BadInput("error.field.maturity_group", last=LATEST_MATURITY_GROUP)


def _check_season(planted: date | None, harvest: date | None) -> None:
    if planted is None or harvest is None:
        raise BadInput("error.field.both_dates")
    if planted.year not in YEARS or harvest.year not in YEARS:
        raise BadInput("error.field.years", first=YEARS[0], last=YEARS[-1])
    if harvest <= planted:
        raise BadInput("error.field.order", planted=str(planted), harvest=str(harvest))
    if (harvest - planted).days > LONGEST_SEASON:
        raise BadInput("error.field.too_long", planted=str(planted), harvest=str(harvest))
