"""A field's water balance from day to day, when some days are missing.

Two balances run side by side. In the drier, a missing day was hot and no rain fell unseen. In the wetter, the crop
took nothing and unseen rain filled the soil. The truth lies between them, so there is "no need" only if the drier
says so. A soaking fills both, which closes the range.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from statistics import fmean
from typing import Literal, NamedTuple

from dewline.agronomy import water
from dewline.agronomy.evapotranspiration import MM_PER_MJ
from dewline.agronomy.models import Level
from dewline.agronomy.sun import extraterrestrial_radiation
from dewline.agronomy.water import CropWater, Growth, Soil
from dewline.agronomy.water_weather import Measured, Method

# `gap`: the gauge missed part of the day, so more may have fallen. `none`: there is no gauge, and no rain is assumed.
RainFrom = Literal["gauge", "typed", "gap", "none"]

NOTICE = 3  # days: the level is moderate when the refill line is nearer than this
_RECENT = 7  # measured days, which stand for those to come
_GAUGE_GONE_AFTER = 7  # measured days without it
# A missing day's ET0 is at most this many times the highest recent one or, with none, this share of the sun's energy.
_HOTTER, _DESERT = 1.25, 0.6


class Planting(NamedTuple):
    """All that the balance needs of a field, besides its weather."""

    crop: CropWater
    soil: Soil
    latitude: float
    planted: date
    harvest: date | None
    leafed: date | None = None  # the first record of the crop's `from_stage`
    rains: Mapping[date, float] = {}  # typed in
    irrigations: Mapping[date, float] = {}

    def growth(self, day: date) -> Growth:
        if self.harvest is None:
            return self.crop.fully_grown
        start = self.leafed if self.leafed and self.leafed <= day else self.planted
        return self.crop.growth((day - start).days, (self.harvest - start).days)


class WaterDay(NamedTuple):
    """In mm. It holds all that the next day starts from."""

    date: date
    provisional: bool  # in progress: its rain and irrigation are counted, and its evapotranspiration is not yet
    level: Level
    method: Method | None
    et0: float | None
    etc: float | None  # what the crop would take with enough water
    used: float | None  # what it could take
    rain: float | None
    rain_from: RainFrom
    irrigation: float
    drained: float
    depletion: float  # by the drier balance
    least_depletion: float  # by the wetter
    total_available: float
    readily_available: float
    daily_use: float | None  # the crop's need at the recent ET0
    probe: float | None
    probe_jumped: bool
    seen_until: int | None
    days_without_gauge: int | None  # None when there is no gauge
    recent_et0: tuple[float, ...]

    @property
    def is_missing(self) -> bool:
        return self.et0 is None and not self.provisional

    @property
    def days_left(self) -> float:
        """Until the refill line, if it stays dry."""
        return (self.readily_available - self.depletion) / self.daily_use if self.daily_use else float("inf")


def run(planting: Planting, days: Iterable[Measured], previous: WaterDay | None = None) -> Iterator[WaterDay]:
    """Go on from the day before the first, or else from a full soil."""
    for measured in days:
        previous = _next(planting, measured, previous)
        yield previous


def _next(planting: Planting, measured: Measured, previous: WaterDay | None) -> WaterDay:
    growth, et0 = planting.growth(measured.date), measured.et0
    recent = (*(previous.recent_et0 if previous else ()), *(() if et0 is None else (et0,)))[-_RECENT:]
    without_gauge = _days_without_gauge(measured, previous)
    rain, rain_from = _rain(planting, measured, has_gauge=without_gauge is not None)
    irrigation = planting.irrigations.get(measured.date, 0.0)

    def step(depletion: float, demand: float) -> water.Balance:
        stepped = (planting.crop, planting.soil, growth, depletion, demand, rain or 0, irrigation)
        return water.step(*stepped, is_over=not measured.in_progress)

    if measured.in_progress:
        highest = lowest = fmean(recent or [0])
    elif et0 is None:
        highest, lowest = _highest_et0(planting, measured.date, recent), 0
    else:
        highest = lowest = et0
    drier = step(previous.depletion if previous else 0, highest)
    wetter = step(previous.least_depletion if previous else 0, lowest)
    day = WaterDay(
        date=measured.date,
        provisional=measured.in_progress,
        level="unknown",
        method=measured.method,
        et0=et0,
        etc=None if et0 is None else growth.kc * et0,
        used=None if et0 is None else drier.used,
        rain=rain,
        rain_from=rain_from,
        irrigation=irrigation,
        drained=drier.drained,
        depletion=drier.depletion,
        least_depletion=0.0 if rain_from == "gap" else min(wetter.depletion, drier.depletion),
        total_available=drier.total_available,
        readily_available=drier.readily_available,
        daily_use=growth.kc * fmean(recent) if recent else None,
        probe=measured.probe,
        probe_jumped=measured.probe_jumped,
        seen_until=measured.seen_until or (previous.seen_until if previous else None),
        days_without_gauge=without_gauge,
        recent_et0=recent,
    )
    return day._replace(level=_level(day))


def _level(day: WaterDay) -> Level:
    if day.least_depletion >= day.readily_available:
        return "high"
    if day.is_missing or day.daily_use is None or day.depletion >= day.readily_available:
        return "unknown"
    return "moderate" if day.days_left < NOTICE else "low"


def _highest_et0(planting: Planting, day: date, recent: Sequence[float]) -> float:
    return _HOTTER * max(recent) if recent else _DESERT * MM_PER_MJ * extraterrestrial_radiation(day, planting.latitude)


def _days_without_gauge(measured: Measured, previous: WaterDay | None) -> int | None:
    """A silent gauge leaves gaps for a week, and is then taken to be gone. Days of a silent station do not count."""
    if measured.rain is not None:
        return 0
    if previous is None or previous.days_without_gauge is None:
        return None
    days = previous.days_without_gauge + (measured.et0 is not None)
    return days if days <= _GAUGE_GONE_AFTER else None


def _rain(planting: Planting, measured: Measured, *, has_gauge: bool) -> tuple[float | None, RainFrom]:
    """What the grower typed for a day replaces the gauge's figure, so that they can correct it."""
    if measured.date in planting.rains:
        return planting.rains[measured.date], "typed"
    if not has_gauge:
        return None, "none"
    return measured.rain, "gauge" if measured.rain_is_whole else "gap"
