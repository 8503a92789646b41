"""The daily balance of water in a crop's root zone, by FAO-56 (Allen et al. 1998, chapters 6 and 8).

Water is in mm. The depletion is what the root zone lacks of being full. Runoff and capillary rise are taken as none.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from dewline.agronomy.models import Section
from dewline.errors import BadInput, did_you_mean

LEAST_USEFUL_RAIN = 0.2  # of the day's ET0. Less evaporates from the leaves and the surface.


class Soil(NamedTuple):
    """The share of its volume that a soil holds as water: once it has drained, and when roots can take no more."""

    field_capacity: float
    wilting_point: float


# The midpoints of the book's Table 19, by texture.
SOILS = {
    "sand": Soil(0.12, 0.045),
    "loamy-sand": Soil(0.15, 0.065),
    "sandy-loam": Soil(0.23, 0.11),
    "loam": Soil(0.25, 0.12),
    "silt-loam": Soil(0.29, 0.15),
    "silt": Soil(0.32, 0.15),
    "silty-clay-loam": Soil(0.335, 0.205),
    "silty-clay": Soil(0.36, 0.23),
    "clay": Soil(0.36, 0.22),
}


class CropWater(Section):
    """A crop file's [water] table."""

    kc: Annotated[list[Annotated[float, Field(gt=0, le=2)]], Field(min_length=3, max_length=3)]  # initial, mid, end
    # The lengths of the initial, growth, mid and late stages. Without them the crop is always fully grown.
    days: Annotated[list[Annotated[float, Field(gt=0, le=731)]], Field(min_length=4, max_length=4)] | None = None
    roots: Annotated[list[Annotated[float, Field(ge=0.05, le=5)]], Field(min_length=2, max_length=2)]  # m: first, full
    p: Annotated[float, Field(ge=0.1, le=0.8)]  # the share of the soil's water that the crop takes without stress
    adjust_p: bool = True  # for each day's demand
    from_stage: str | None = None  # a perennial's leafing, which restarts `days` when it is recorded

    @model_validator(mode="after")
    def _check_roots(self) -> Self:
        if self.roots[0] > self.roots[1]:
            raise BadInput(
                "error.crop.not_below", lower="roots[1]", low=self.roots[0], upper="roots[2]", high=self.roots[1]
            )
        return self

    def growth(self, age: float, season: float | None = None) -> "Growth":
        """The crop so many days after sowing or leafing, with its stages stretched to a season of that many days."""
        if self.days is None:
            return self.fully_grown
        stretch = season / sum(self.days) if season else 1
        initial, grown, ageing, end = accumulate(length * stretch for length in self.days)
        risen = _within((age - initial) / (grown - initial), 0, 1)
        fallen = _within((age - ageing) / (end - ageing), 0, 1)
        (first_kc, mid_kc, end_kc), (first_roots, full_roots) = self.kc, self.roots
        kc = first_kc + risen * (mid_kc - first_kc) + fallen * (end_kc - mid_kc)
        return Growth(kc, first_roots + risen * (full_roots - first_roots))

    @property
    def fully_grown(self) -> "Growth":
        return Growth(self.kc[1], self.roots[1])


class Growth(NamedTuple):
    kc: float  # the crop's evapotranspiration as a multiple of ET0
    roots: float  # m


class Balance(NamedTuple):
    """One day of the balance."""

    kc: float
    roots: float
    total_available: float  # what the root zone holds for the crop when full (TAW)
    readily_available: float  # the depletion at which stress begins, and irrigation is due (RAW)
    ks: float  # the share of its need that the crop could take
    used: float
    drained: float
    depletion: float  # at the end of the day


def step(
    crop: CropWater,
    soil: Soil,
    growth: Growth,
    depletion: float,
    et0: float,
    rain: float,
    irrigation: float,
    *,
    is_over: bool = True,
) -> Balance:
    """The day that begins at this depletion. Roots that deepen reach soil that is full.

    Until the day `is_over`, `et0` is only what is expected, and the crop takes nothing.
    """
    need = growth.kc * et0
    total = 1000 * (soil.field_capacity - soil.wilting_point) * growth.roots
    readily = total * (_within(crop.p + 0.04 * (5 - need), 0.1, 0.8) if crop.adjust_p else crop.p)
    ks = _within((total - depletion) / (total - readily), 0, 1)
    used = ks * need if is_over else 0.0
    after = depletion + used - irrigation - (rain if rain >= LEAST_USEFUL_RAIN * et0 else 0)
    return Balance(*growth, total, readily, ks, used, max(0.0, -after), _within(after, 0, total))


def water_balance(
    crop: CropWater,
    soil: Soil | str,
    et0: Sequence[float],
    rain: Sequence[float] | None = None,
    irrigation: Sequence[float] | None = None,
    *,
    depletion: float = 0,
    season: float | None = None,
) -> list[Balance]:
    """A row for each day from sowing, starting at `depletion`. `soil` may name a texture. No day may be missing.

    >>> tomato = CropWater(kc=[1.2, 1.2, 1.2], roots=[0.8, 0.8], p=0.4, adjust_p=False)
    >>> [round(day.depletion, 1) for day in water_balance(tomato, Soil(0.32, 0.12), [5, 5, 5], depletion=55)]
    [61.0, 67.0, 72.8]
    """
    if isinstance(soil, str):
        if soil not in SOILS:
            raise BadInput("error.water.soil", soil=soil, soils=[*SOILS], hint=did_you_mean(soil, SOILS))
        soil = SOILS[soil]
    if not 0 <= soil.wilting_point < soil.field_capacity <= 1:
        raise BadInput("error.water.shares")
    given = {"et0": et0, "rain": rain, "irrigation": irrigation}
    series = {name: [0] * len(et0) if values is None else list(values) for name, values in given.items()}
    for name, values in series.items():
        if len(values) != len(et0) or not all(value is not None and value >= 0 for value in values):  # NaN is not
            raise BadInput("error.water.series", name=name, days=len(et0))
    days = []
    for age, water in enumerate(zip(*series.values(), strict=True)):
        days.append(step(crop, soil, crop.growth(age, season), depletion, *water))
        depletion = days[-1].depletion
    return days


def _within(value: float, low: float, high: float) -> float:
    return float(min(max(value, low), high))
