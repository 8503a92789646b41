"""What every model has: levels, its description in a crop file, and one step of a fold over days."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from dewline.agronomy.days import Day
from dewline.errors import BadInput
from dewline.locales import Message, message

Level = Literal["low", "unknown", "moderate", "high"]
# Unknown ranks above low, and below any level that is known to be raised.
RANK: dict[Level, int] = {"low": 0, "unknown": 1, "moderate": 2, "high": 3}
Resistance = Literal["susceptible", "moderately-susceptible", "moderately-resistant"]
Period = tuple[int, int]  # its start and its stop, in milliseconds

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,63}$")]
Celsius = Annotated[float, Field(ge=-50, le=60)]
# A text by language. A plain string is English, which the catalogues may translate.
Text = Annotated[
    dict[Annotated[str, StringConstraints(pattern="^[a-z]{2,3}$")], str],
    BeforeValidator(lambda text: {"en": text} if isinstance(text, str) else text),
    Field(min_length=1),
]


def worst(levels: Iterable[Level]) -> Level:
    return max(levels, key=RANK.__getitem__, default="unknown")


def level_name(level: Level) -> Message:
    return message(f"risk.level.{level}")


def joined(*parts: Any) -> Message:
    """Several messages as one."""
    return message("risk.joined", parts=list(parts))


def lower_bound(total: Message | float, has_gaps: bool) -> Message | float:
    """A total for a message, with "at least" before it if it has gaps."""
    return message("risk.at_least", number=total) if has_gaps else total


class Section(BaseModel):
    """A table of a crop file."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True)
    rising: ClassVar[tuple[str, ...]] = ()  # groups of keys whose values must rise, such as "base cutoff"

    @model_validator(mode="after")
    def _check_rising(self) -> Self:
        for keys in self.rising:
            given = [(key.rstrip("_"), value) for key in keys.split() if (value := getattr(self, key)) is not None]
            for (lower, low), (upper, high) in pairwise(given):
                if low >= high:
                    raise BadInput("error.crop.not_below", lower=lower, low=low, upper=upper, high=high)
        return self


class LastRecords(NamedTuple):
    """What is known of the field on a day: the last spray against a model's target, its last biofix, and the rest."""

    spray: date | None = None
    biofix: date | None = None
    stages: Sequence[tuple[date, str]] = ()  # those recorded up to the day, oldest first
    rains: Mapping[date, float] = {}  # typed in, in mm. A step must not read those of later days.
    resistance: Resistance = "susceptible"
    planted: date | None = None
    latitude: float | None = None
    maturity_group: float | None = None


class Step(NamedTuple):
    """A model's result for one day. `state` is plain JSON, and all that the next day needs."""

    state: Any
    value: float
    total: float | None
    level: Level
    reason: Message
    at_least: bool
    projected: date | None = None
    projected_earliest: date | None = None  # the range that gaps leave around `projected`
    projected_latest: date | None = None
    stage: str | None = None  # as estimated
    infections: Sequence[Period] = ()  # those that the day's hours showed. One may have begun on an earlier day.
    interval: int | None = None  # the days between sprays that the model now calls for


class Model(Section):
    wetness: ClassVar[bool] = False  # whether it needs humidity, and so noon-to-noon days
    unit: ClassVar[str] = "index"  # of its total
    needs: ClassVar[tuple[str, ...]] = ()  # the channels, beyond temperature and humidity, that it cannot run without
    is_risk: ClassVar[bool] = True  # or else its level means nothing, and the rules for levels pass it by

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
    only_as_lead: bool = False  # it is no second opinion, and runs only for a field whose target it leads

    @abstractmethod
    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        """`state` is None on the first day and on the day of a biofix."""

    @abstractmethod
    def thresholds(self, total: float) -> list[tuple[Level, float]]:
        """The lines to draw against a running total that has come as far as `total`."""

    def first_day(self, planted: date, latitude: float | None) -> date:
        """The day from which it counts, which may come before the field's season."""
        return planted

    def restarts(self, day: date, last: LastRecords) -> bool:
        return last.biofix == day


class Banded(Model):
    """A model whose level is the band that its total lies in."""

    rising: ClassVar[tuple[str, ...]] = ("moderate high",)

    moderate: float | None = None
    high: float | None = None

    def band(self, total: float) -> Level:
        if self.high is not None and total >= self.high:
            return "high"
        return "moderate" if self.moderate is not None and total >= self.moderate else "low"

    def judge(self, least: float, most: float, reason: Message) -> tuple[Level, Message]:
        """`least` is the measured total, and `most` what the missing hours could make it. Low needs both to be low."""
        if self.band(least) == "low" != self.band(most):
            return "unknown", joined(reason, message("risk.could_be_higher"))
        return self.band(least), reason

    def thresholds(self, total: float) -> list[tuple[Level, float]]:
        bands: list[tuple[Level, float | None]] = [("moderate", self.moderate), ("high", self.high)]
        return [(level, start) for level, start in bands if start is not None]
