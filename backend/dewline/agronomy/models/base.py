"""What every model has: its description in a crop file, and one step of a fold over days."""

from abc import abstractmethod
from datetime import date
from functools import cached_property
from itertools import pairwise
from math import ceil, floor
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from dewline.agronomy.days import Day
from dewline.agronomy.levels import Level, joined
from dewline.locales import Message, message

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,63}$")]
Celsius = Annotated[float, Field(ge=-50, le=60)]
# A plain string stands for every language.
Text = Annotated[
    dict[Annotated[str, StringConstraints(pattern="^[a-z]{2,3}$")], str],
    BeforeValidator(lambda text: {"en": text} if isinstance(text, str) else text),
    Field(min_length=1),
]


class Section(BaseModel):
    """A table of a crop file."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True)

    def _rising(self, *keys: str) -> Self:
        given = [(key, getattr(self, key)) for key in keys if getattr(self, key) is not None]
        for (lower, low), (upper, high) in pairwise(given):
            if low >= high:
                raise ValueError(f"{lower.rstrip('_')} ({low:g}) must be below {upper} ({high:g})")
        return self


class Marks(NamedTuple):
    """The last spray against a model's target and its last biofix, on or before the day."""

    spray: date | None = None
    biofix: date | None = None


class Step(NamedTuple):
    """What a model makes of one more day. `state` is plain JSON, and all that the next day needs."""

    state: Any
    value: float
    total: float
    level: Level
    reason: Message
    at_least: bool
    projected: date | None = None


class Model(Section):
    wetness: ClassVar[bool] = False  # whether it needs humidity, and so noon-to-noon days
    unit: ClassVar[str] = "index"  # of its total

    name: Text
    kind: Literal["disease", "pest", "growth"]
    source: Text
    region: Text
    method: Text | None = None
    limits: Text | None = None
    target: Name | None = None
    advice: dict[Literal["low", "moderate", "high"], Text] = {}
    ours: list[Literal["moderate", "high"]] = []
    from_stage: str | None = None
    biofix: Literal["optional", "required"] | None = None
    spray_interval: int | None = Field(None, ge=1, le=365)

    @abstractmethod
    def step(self, state: Any, day: Day, marks: Marks) -> Step:
        """`state` is None on the first day and on the day of a biofix."""

    @abstractmethod
    def thresholds(self, total: float) -> list[tuple[Level, float]]:
        """The lines to draw against a running total that has come as far as `total`."""

    def restarts(self, day: date, marks: Marks) -> bool:
        return marks.biofix == day


class Banded(Model):
    """A model whose level is the band that its total lies in."""

    moderate: float | None = None
    high: float | None = None

    @model_validator(mode="after")
    def _check_bands(self) -> Self:
        return self._rising("moderate", "high")

    def band(self, total: float) -> Level:
        if self.high is not None and total >= self.high:
            return "high"
        return "moderate" if self.moderate is not None and total >= self.moderate else "low"

    def judge(self, least: float, most: float, reason: Message) -> tuple[Level, Message]:
        """What was seen can prove moderate or high. Low needs the missing hours not to matter."""
        if self.band(least) == "low" != self.band(most):
            return "unknown", joined(reason, message("risk.could_be_higher"))
        return self.band(least), reason

    def thresholds(self, total: float) -> list[tuple[Level, float]]:
        bands: list[tuple[Level, float | None]] = [("moderate", self.moderate), ("high", self.high)]
        return [(level, start) for level, start in bands if start is not None]


class Infection(Banded):
    """A model that scores so many wet hours at their mean temperature."""

    wetness = True
    high: float

    @abstractmethod
    def score(self, hours: int, temperature: float) -> float: ...

    def ceiling(self, hours: int, day: Day) -> float:
        """The most that so many wet hours could score, when some of them were not seen."""
        if day.counts and day.seen:
            return self._best(hours, floor(day.minimum), ceil(day.maximum))
        if hours not in self._ceilings:
            self._ceilings[hours] = self._best(hours, 0, 40)
        return self._ceilings[hours]

    @cached_property
    def _ceilings(self) -> dict[int, float]:
        return {}

    def _best(self, hours: int, coldest: int, warmest: int) -> float:
        return max(self.score(hours, half / 2) for half in range(2 * coldest, 2 * warmest + 1))


def mean_to_tenth(degrees: float, hours: int) -> float:
    """Tables are entered with the mean to 0.1 °C. A half rounds up, whatever noise the sum has gathered."""
    return round(degrees / hours + 1e-9, 1) if hours else 0.0
