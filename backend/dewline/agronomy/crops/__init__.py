"""Crop files: those that ship beside this module, and a user's own, which add to them or change them."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from hashlib import sha256
from importlib import resources
from pathlib import Path
from typing import Any, Self

from pydantic import Field, PrivateAttr, ValidationError, model_validator
from pydantic_core import ErrorDetails

from dewline.agronomy.models import AnyModel
from dewline.agronomy.models.base import Name, Section, Text
from dewline.agronomy.models.counts import Count
from dewline.agronomy.models.ranges import Ranges
from dewline.errors import BadInput, NotFound, did_you_mean

FOLDER = "crops"  # in the data folder
MOST_BYTES = 256 * 1024
_CROP_ID = re.compile(r"[a-z][a-z0-9_-]{0,63}")


class Crop(Section):
    name: Text
    limits: Text | None = None
    stages: dict[str, Text] = Field(default_factory=dict)
    models: dict[Name, AnyModel] = Field(min_length=1, max_length=32)
    counts: dict[Name, Count] = Field(default_factory=dict)
    conditions: dict[Name, Ranges] = Field(default_factory=dict)
    _edited: frozenset[str] = PrivateAttr(frozenset())

    @model_validator(mode="after")
    def _check_stages(self) -> Self:
        for key, stage in self._stages_named():
            if stage is not None and stage not in self.stages:
                raise ValueError(f"{key}: {stage!r} is not in [stages].{did_you_mean(stage, self.stages)}")
        return self

    def _stages_named(self) -> Iterator[tuple[str, str | None]]:
        yield from ((f"models.{name}.from_stage", model.from_stage) for name, model in self.models.items())
        for name, count in self.counts.items():
            for threshold in count.thresholds:
                yield f"counts.{name}.thresholds.from_stage", threshold.from_stage
                yield f"counts.{name}.thresholds.before_stage", threshold.before_stage

    def target(self, name: str) -> str:
        """What a spray must have been against to bear on this model or count. Two models may share a target."""
        return (self.models.get(name) or self.counts[name]).target or name

    @property
    def targets(self) -> dict[str, Text]:
        """What can be sprayed against, with the name that its first model or count gives it."""
        found: dict[str, Text] = {}
        harmful = {name: model for name, model in self.models.items() if model.kind != "growth"}
        for name, each in [*harmful.items(), *self.counts.items()]:
            found.setdefault(self.target(name), each.name)
        return found

    def is_edited(self, name: str) -> bool:
        """Whether a user's file changes this model or count, so that its source no longer vouches for all of it."""
        return name in self._edited


class Crops:
    """The crops that a hub knows. Files are read at each call, so a change needs no restart."""

    def __init__(self, data: Path | None = None) -> None:
        self.folder = data / FOLDER if data else None

    def names(self) -> list[str]:
        own = (path.stem for path in self.folder.glob("*.toml")) if self.folder else ()
        return sorted({*_shipped(), *filter(_CROP_ID.fullmatch, own)})

    def get(self, name: str) -> Crop:
        """Raises BadInput, with the file and the key, when the crop's file is wrong."""
        path = self._path(name)
        if not path and name not in _shipped():
            names = self.names()
            raise NotFound(f"There is no crop {name!r}.{did_you_mean(name, names)} The crops are {', '.join(names)}.")
        return read(path) if path else _parse(_shipped()[name], "", f"{name}.toml")

    def problems(self) -> list[str]:
        """What is wrong with each of the user's files."""
        found = []
        for path in sorted(self.folder.glob("*.toml")) if self.folder else ():
            try:
                read(path)
            except BadInput as error:
                found.append(str(error))
            if not _CROP_ID.fullmatch(path.stem):
                found.append(f"{path} is not used: name a crop file with a-z, 0-9, - and _, starting with a letter.")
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
    files = (file for file in resources.files(__name__).iterdir() if file.name.endswith(".toml"))
    return {file.name.removesuffix(".toml"): file.read_text(encoding="utf-8") for file in files}


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise BadInput(f"{path} is larger than {MOST_BYTES // 1024} KiB, the limit for a crop file.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"Cannot read {path}: save it as UTF-8.") from None


@lru_cache(maxsize=64)
def _parse(shipped: str, own: str, where: str) -> Crop:
    try:
        base, changes = tomllib.loads(shipped), tomllib.loads(own)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{where} is not valid TOML: {error}.") from None
    document = _merge(base, changes)
    try:
        crop = Crop.model_validate(document)
    except ValidationError as error:
        # A mistyped key is also a missing one, and the typing is the better clue.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise BadInput(f"{where}: {_explain(first, base.get('models', {}))}") from None
    crop._edited = frozenset(
        name for part in ("models", "counts") for name in changes.get(part, ()) if name in base.get(part, ())
    )
    return crop


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key, and anything else is replaced. `false` in place of a table removes it."""
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(merged.get(key), dict) and value is False:
            del merged[key]
        elif isinstance(merged.get(key), dict) and isinstance(value, dict):
            merged[key] = _merge(merged[key], value)
        else:
            merged[key] = value
    return merged


def _explain(error: ErrorDetails, shipped_models: Iterable[str]) -> str:
    path = [part for part in error["loc"] if part != "[key]"]
    if path[:1] == ["models"]:
        del path[2:3]  # pydantic puts the model's type here
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
    match error["type"]:
        case "extra_forbidden":
            return f"there is no key {key}.{did_you_mean(str(path[-1]), _keys() - {path[-1]})}"
        case "missing":
            return f"{key} is missing."
        case "union_tag_not_found":
            return f"{key}.type is missing.{did_you_mean(str(path[-1]), shipped_models)}"
        case "union_tag_invalid":
            return f"{key}.type must be one of {error['ctx']['expected_tags']}."
        case "string_pattern_mismatch" if "{2,3}" in error["ctx"]["pattern"]:
            return f"{key}: a language is a code such as en or pt."
        case "string_pattern_mismatch":
            return f"{key}: a name is made of a-z, 0-9 and _, and starts with a letter."
    problem = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    problem = problem if problem.endswith((".", "?")) else f"{problem}."
    return f"{key}: {problem}" if key else problem


def _keys() -> set[str]:
    schema = Crop.model_json_schema()
    return {key for table in (schema, *schema["$defs"].values()) for key in table.get("properties", ())}
