"""How long a spray covers the crop. These are rules of thumb, and the days on the grower's label come first."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

from pydantic import Field

from dewline.agronomy.days import MOST_MISSING_HOURS
from dewline.agronomy.models import Section
from dewline.times import DAY, HOUR

Kind = Literal["protectant", "systemic"]
# Why a cover ends: its days run out, the lead model calls for a shorter interval, rain washes it off, or rain fell
# before it had dried.
End = Literal["days", "interval", "rain", "early_rain"]

WORN_AFTER = 7  # days, from which less rain washes a protectant off
DRYING_TIME, EARLY_RAIN = 2 * HOUR, 2  # so many mm within this time put any spray in doubt


class Rule(Section):
    """The `cover` table of a target. Wash-off is Schilder's rule (2010)."""

    protectant_days: int = Field(7, ge=1, le=365)
    systemic_days: int = Field(14, ge=1, le=365)
    wash_off: float = Field(50, gt=0)  # mm since the spray
    wash_off_worn: float = Field(25, gt=0)


class Spray(NamedTuple):
    date: date
    kind: Kind | None = None  # a spray of no stated kind is taken for a protectant, which lasts less
    days: int | None = None  # from the label
    time: int | None = None
    product: str | None = None
    id: int | None = None  # of its record


class Rain(NamedTuple):
    """One calendar day's rain in mm. An amount that was typed in stands for the whole day, in place of the gauge's."""

    start: int  # the day's midnight
    gauge: Sequence[tuple[int, float]] = ()  # the start and the rain of each hour that was measured
    typed: float | None = None


class Cover(NamedTuple):
    """What one spray gives, as known on some day. Every part is plain JSON."""

    sprayed: str
    kind: Kind
    days: int  # the most that it can last
    start: int  # noon, if the spray's time is not known
    stop: int
    until: str  # the last day that it covers
    why: End = "days"  # it ended, or will if no more rain falls
    ended: bool = False
    rain: float = 0  # since the spray
    interval: int | None = None  # the last that the lead model called for
    timed: bool = False
    rain_hours: int = 0  # since the midnight before the spray, whose rain is known
    rain_gaps: bool = False
    rain_before: float = 0  # typed in for the day of the spray, and so not counted
    product: str | None = None
    record: int | None = None


def begin(spray: Spray, midnight: int, rule: Rule, usual_days: int | None = None) -> Cover:
    """`usual_days` is a model's own interval between sprays, for a spray that states neither its kind nor its days."""
    by_kind = rule.systemic_days if spray.kind == "systemic" else rule.protectant_days
    days = spray.days or (None if spray.kind else usual_days) or by_kind
    start = midnight + 12 * HOUR if spray.time is None else spray.time
    sprayed, kind = spray.date.isoformat(), spray.kind or "protectant"
    cover = Cover(sprayed, kind, days, start, start, sprayed, timed=spray.time is not None)
    return _lasting(cover, days, "days")._replace(product=spray.product, record=spray.id)


def advance(cover: Cover, day: date, rain: Rain, interval: int | None, rule: Rule) -> Cover:
    """The cover once one more day is known, from the day of the spray on. One that has ended stays so."""
    if cover.ended:
        return cover
    age = (day - date.fromisoformat(cover.sprayed)).days
    limits: list[tuple[int, End]] = [(cover.days, "days"), (interval or cover.days, "interval")]
    if cover.kind == "protectant" and cover.rain >= rule.wash_off_worn:
        limits.append((WORN_AFTER, "rain"))
    length, why = min(limits, key=lambda limit: limit[0])
    if length <= age:
        # An interval that shortens today does not take back the days that were covered.
        covered = min(age, (date.fromisoformat(cover.until) - date.fromisoformat(cover.sprayed)).days + 1)
        return _lasting(cover, max(length, covered), why)._replace(ended=True, interval=interval)
    return _rained_on(_lasting(cover, length, why)._replace(interval=interval), day, age, rain, rule)


def _lasting(cover: Cover, days: int, why: End) -> Cover:
    until = date.fromisoformat(cover.sprayed) + timedelta(days=days - 1)
    return cover._replace(stop=cover.start + days * DAY, until=until.isoformat(), why=why)


def _rained_on(cover: Cover, day: date, age: int, rain: Rain, rule: Rule) -> Cover:
    cover = cover._replace(
        rain_gaps=24 * age - cover.rain_hours > MOST_MISSING_HOURS,
        rain_hours=cover.rain_hours + (len(rain.gauge) if rain.typed is None else 24),
    )
    falls = rain.gauge
    if rain.typed is not None and age:
        falls = [(rain.start, rain.typed)]
    elif rain.typed:
        # A spray on the day of heavy rain most often renews what that rain washed off.
        cover = cover._replace(rain_before=rain.typed)
    is_worn, washes = age >= WORN_AFTER, cover.kind == "protectant"
    for time, amount in falls:
        if time + HOUR <= cover.start:
            continue
        cover = cover._replace(rain=round(cover.rain + amount, 2))
        is_drying = cover.timed and falls is rain.gauge and time < cover.start + DRYING_TIME
        if is_drying and cover.rain >= EARLY_RAIN:
            return cover._replace(stop=cover.start, until=day.isoformat(), why="early_rain", ended=True)
        if washes and cover.rain >= (min(rule.wash_off_worn, rule.wash_off) if is_worn else rule.wash_off):
            return cover._replace(stop=max(time, cover.start), until=day.isoformat(), why="rain", ended=True)
    if washes and cover.rain >= rule.wash_off_worn and cover.stop > cover.start + WORN_AFTER * DAY:
        return _lasting(cover, WORN_AFTER, "rain")
    return cover
