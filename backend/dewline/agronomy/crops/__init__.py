"""Crop files: those that ship beside this module, and a user's own, which add to them or change them."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, PrivateAttr, ValidationError, model_validator
from pydantic_core import ErrorDetails

from dewline.agronomy.crops.targets import TargetRules
from dewline.agronomy.models import Model, Name, Section, Text
from dewline.agronomy.models.irish_rules import IrishRules
from dewline.agronomy.models.phenology import DegreeDayStages, StageModel
from dewline.agronomy.models.powdery_mildew import GublerThomas
from dewline.agronomy.models.rain_spells import AppleScab, RainSpells
from dewline.agronomy.models.scouting import Count, Ranges
from dewline.agronomy.models.simcast import SimCast
from dewline.agronomy.models.soybean_stages import SoybeanStages
from dewline.agronomy.models.spells import Broome, Logistic, Magarey
from dewline.agronomy.models.temperature import DegreeDays, HourCount
from dewline.agronomy.models.wetness import Hutton, Table
from dewline.agronomy.water import CropWater
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.locales import Message, catalogue, languages, message

FOLDER = "crops"  # in the data folder
MOST_BYTES = 256 * 1024
_CROP_ID = re.compile(r"[a-z][a-z0-9_-]{0,63}")
# The kinds of model that a crop file can name as a `type`.
AnyModel = (
    Broome
    | DegreeDays
    | DegreeDayStages
    | SoybeanStages
    | GublerThomas
    | HourCount
    | Hutton
    | IrishRules
    | RainSpells
    | AppleScab
    | SimCast
    | Logistic
    | Magarey
    | Table
)


class Crop(Section):
    name: Text
    limits: Text | None = None
    stages: dict[str, Text] = Field(default_factory=dict)
    models: dict[Name, Annotated[AnyModel, Field(discriminator="type")]] = Field(min_length=1, max_length=32)
    counts: dict[Name, Count] = Field(default_factory=dict)
    conditions: dict[Name, Ranges] = Field(default_factory=dict)
    target_rules: dict[Name, TargetRules] = Field(default_factory=dict, alias="targets")
    water: CropWater | None = None
    _edited: frozenset[str] = PrivateAttr(frozenset())
    _appended_stages: frozenset[str] = PrivateAttr(frozenset())  # a user's, which follow a shipped crop's in `stages`

    @model_validator(mode="after")
    def _check_stages(self) -> Self:
        named = [(f"models.{name}.from_stage", model.from_stage) for name, model in self.models.items()]
        for name, count in self.counts.items():
            named += [(f"counts.{name}.thresholds.from_stage", each.from_stage) for each in count.thresholds]
            named += [(f"counts.{name}.thresholds.before_stage", each.before_stage) for each in count.thresholds]
        for key, stage in named:
            if stage is not None and stage not in self.stages:
                raise BadInput("error.crop.no_stage", key=key, stage=stage, hint=did_you_mean(stage, self.stages))
        for name, model in self.models.items():
            if isinstance(model, StageModel):
                model.bind(f"models.{name}", self.stages)
        return self

    def target(self, name: str) -> str:
        """The spray target that affects this model or count. Two models may share a target."""
        return (self.models.get(name) or self.counts[name]).target or name

    @property
    def targets(self) -> dict[str, Text]:
        """What can be sprayed against, with the name that its first model or count gives it."""
        found: dict[str, Text] = {}
        harmful = {name: model for name, model in self.models.items() if model.kind != "growth"}
        for name, each in [*harmful.items(), *self.counts.items()]:
            found.setdefault(self.target(name), each.name)
        return found

    def rules(self, target: str) -> TargetRules:
        return self.target_rules.get(target) or TargetRules()

    def models_of(self, target: str) -> list[str]:
        """The models that can lead a target."""
        return [name for name, model in self.models.items() if model.kind != "growth" and self.target(name) == target]

    def kind_of(self, target: str) -> str:
        """A target that has no model is counted, and so taken for a pest."""
        return next((self.models[name].kind for name in self.models_of(target)), "pest")

    def lead(self, target: str, chosen: Mapping[str, str]) -> str | None:
        """The model that the field has chosen, or else the crop file's. None if neither names one that exists."""
        names = self.models_of(target)
        return next((name for name in (chosen.get(target), self.rules(target).lead) if name in names), None)

    def running(self, chosen: Mapping[str, str]) -> dict[str, Model]:
        """The models that a field with these leads runs."""

        def runs(name: str) -> bool:
            return self.lead(self.target(name), chosen) == name or self.models_of(self.target(name)) == [name]

        return {name: model for name, model in self.models.items() if not model.only_as_lead or runs(name)}

    def outside_window(self, target: str, stage: str) -> Literal["before", "after"] | None:
        """Whether the stage comes before or after those in which the target matters."""
        order, rules = [each for each in self.stages if each not in self._appended_stages], self.rules(target)
        if stage not in order:
            return None  # its place in the season is not known
        if rules.from_stage in order and order.index(stage) < order.index(rules.from_stage):
            return "before"
        return (
            "after" if rules.before_stage in order and order.index(stage) >= order.index(rules.before_stage) else None
        )

    def is_edited(self, name: str) -> bool:
        """Whether a user's file changes this model or count, so that it may differ from its source."""
        return name in self._edited


class Crops:
    """The crops that a hub knows. Files are read at each call, so a change needs no restart, and parsed only once."""

    def __init__(self, data: Path | None = None) -> None:
        self.folder = data / FOLDER if data else None

    def names(self) -> list[str]:
        own = (path.stem for path in self.folder.glob("*.toml")) if self.folder else ()
        return sorted({*_shipped(), *filter(_CROP_ID.fullmatch, own)})

    def get(self, name: str) -> Crop:
        """Raises BadInput, with the file and the key, when the crop's file is wrong."""
        path = self._path(name)
        if not path and name not in _shipped():
            raise NotFound("error.crop.unknown", crop=name, hint=did_you_mean(name, self.names()), crops=self.names())
        return read(path) if path else _parse(_shipped()[name], "", f"{name}.toml")

    def find(self, name: str) -> Crop | None:
        """None if the file is wrong or gone. For callers that need not say why, as each field's reason does."""
        try:
            return self.get(name)
        except BadInput:
            return None

    def problems(self) -> list[Message]:
        """What is wrong with each of the user's files."""
        found = []
        for path in sorted(self.folder.glob("*.toml")) if self.folder else ():
            try:
                read(path)
            except BadInput as error:
                found.append(error.message)
            if not _CROP_ID.fullmatch(path.stem):
                found.append(message("error.crop.file_name", path=str(path)))
        return found

    def fingerprint(self, name: str) -> str:
        """Changes whenever the crop may have."""
        path = self._path(name)
        try:
            own = _text(path) if path else ""
        except BadInput as error:
            own = str(error)
        return sha256(f"{_shipped().get(name)}\0{own}".encode()).hexdigest()[:16]

    def _path(self, name: str) -> Path | None:
        path = self.folder / f"{name}.toml" if self.folder and _CROP_ID.fullmatch(name) else None
        return path if path and path.exists() else None


def read(path: Path) -> Crop:
    """A file named after a shipped crop holds only what it changes."""
    return _parse(_shipped().get(path.stem, ""), _text(path), str(path))


@cache
def _shipped() -> dict[str, str]:
    return {file.stem: file.read_text(encoding="utf-8") for file in Path(__file__).parent.glob("*.toml")}


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise BadInput("error.crop.too_large", path=str(path), limit=MOST_BYTES // 1024)
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput("error.crop.unreadable", path=str(path), problem=error.strerror) from None
    except UnicodeDecodeError:
        raise BadInput("error.crop.not_utf8", path=str(path)) from None


@lru_cache(maxsize=64)
def _parse(shipped: str, own: str, where: str) -> Crop:
    try:
        base, changes = tomllib.loads(shipped), tomllib.loads(own)
        crop = Crop.model_validate(_merge(_without_retyped(_without_lapsed(base, changes), changes), changes))
    except tomllib.TOMLDecodeError as error:
        raise BadInput("error.crop.not_toml", path=where, problem=str(error)) from None
    except ValidationError as error:
        # A mistyped key is reported both as unknown and as missing. The first is the better clue.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise BadInput("error.crop.at", where=where, problem=_explain(first, base.get("models", {}))) from None
    parts = ("models", "counts")
    crop._edited = frozenset(name for part in parts for name in changes.get(part, ()) if name in base.get(part, ()))
    if base:
        crop._appended_stages = frozenset(crop.stages.keys() - base.get("stages", {}).keys())
    try:
        _check_targets(crop, changes.get("targets") or {})
        if (stage := (changes.get("water") or {}).get("from_stage")) and stage not in crop.stages:
            hint = did_you_mean(stage, crop.stages)
            raise BadInput("error.crop.no_stage", key="water.from_stage", stage=stage, hint=hint)
    except BadInput as error:
        raise BadInput("error.crop.at", where=where, problem=error.message) from None
    return crop


def _check_targets(crop: Crop, written: Mapping[str, Any]) -> None:
    """Only what the user wrote. A shipped rule lapses when their file removes the model or stage that it names."""
    for target, given in written.items():
        if given is False:
            continue
        if target not in crop.targets:
            raise BadInput("error.crop.no_target", target=target, targets=list(crop.targets))
        if (lead := given.get("lead")) and lead not in crop.models_of(target):
            raise BadInput("error.crop.no_lead", target=target, model=lead, models=crop.models_of(target))
        for key in ("from_stage", "before_stage"):
            if (stage := given.get(key)) and stage not in crop.stages:
                hint = did_you_mean(stage, crop.stages)
                raise BadInput("error.crop.no_stage", key=f"targets.{target}.{key}", stage=stage, hint=hint)
            if stage in crop._appended_stages:
                raise BadInput("error.crop.appended_stage", key=f"targets.{target}.{key}", stage=stage)
        if (first := crop.rules(target).from_stage) and crop.outside_window(target, first):
            raise BadInput("error.crop.empty_window", target=target)


def _without_lapsed(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """The shipped estimate lapses when a user's file removes stages and does not say what becomes of it."""
    stages, own = changes.get("stages"), changes.get("models")
    removes = stages is False or (isinstance(stages, dict) and False in stages.values())
    if not base or not removes or (isinstance(own, dict) and "stage" in own):
        return base
    return {**base, "models": {name: model for name, model in base["models"].items() if name != "stage"}}


def _without_retyped(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """A user's model of another type takes from the shipped one only the keys that its own type has.

    So their file keeps working when a release gives that model more keys, or ships one under the id that they chose.
    """
    if not base or not isinstance(own := changes.get("models"), dict):
        return base
    models = dict(base["models"])
    for name, kind in product(own.keys() & models.keys(), get_args(AnyModel)):
        (tag,) = get_args(kind.model_fields["type"].annotation)
        if isinstance(own[name], dict) and own[name].get("type") == tag != models[name]["type"]:
            keys = {field.alias or key for key, field in kind.model_fields.items()}
            keys -= {"method", "limits", "advice", "ours"} if "source" in own[name] else set()
            models[name] = {key: value for key, value in models[name].items() if key in keys}
    return {**base, "models": models}


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key and texts language by language. `false` removes either. The rest is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        old = merged.get(key)
        if isinstance(old, str) and isinstance(value, dict):
            old = {"en": old} | {code: text for code in languages() if (text := catalogue(code).get(f"crops.{old}"))}
        if isinstance(old, dict | str) and value is False:
            del merged[key]
        else:
            merged[key] = _merge(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
    return merged


def _explain(error: ErrorDetails, shipped_models: Iterable[str]) -> Message:
    path = [part for part in error["loc"] if part != "[key]"]
    if path[:1] == ["models"]:
        del path[2:3]  # pydantic puts the model's type here
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
    match error:
        case {"type": "extra_forbidden"}:
            schema = Crop.model_json_schema()
            known = {name for table in (schema, *schema["$defs"].values()) for name in table.get("properties", ())}
            return message("error.crop.no_key", key=key, hint=did_you_mean(str(path[-1]), known - {path[-1]}))
        case {"type": "missing"}:
            return message("error.crop.missing", key=key, hint="")
        case {"type": "union_tag_not_found"}:
            return message("error.crop.missing", key=f"{key}.type", hint=did_you_mean(str(path[-1]), shipped_models))
        case {"type": "union_tag_invalid", "ctx": {"expected_tags": types}}:
            return message("error.crop.type", key=key, types=types)
        case {"ctx": {"pattern": str(pattern)}}:
            return message("error.crop.language" if "{2,3}" in pattern else "error.crop.name", key=key)
        case {"ctx": {"error": BadInput() as ours}}:
            return message("error.crop.at", where=key, problem=ours.message) if key else ours.message
    # The rest is pydantic's own text, which exists only in English.
    return message("error.crop.at", where=key, problem=f"{error['msg'].replace('Input should', 'it should')}.")
