"""One day that is still to come: each target's decision, and the field's level from the worst of them."""

from collections.abc import Sequence
from typing import NamedTuple

from dewline.agronomy import target_risk
from dewline.agronomy.advice import about
from dewline.agronomy.cover import Cover
from dewline.agronomy.crops import Crop
from dewline.agronomy.decisions import CoverState, Decision
from dewline.agronomy.headlines import Basis
from dewline.agronomy.models import RANK, Level, Period, worst
from dewline.ahead.supposing import Outcome
from dewline.locales import Message, message


class ModelAhead(NamedTuple):
    id: str
    title: Message
    value: float | None
    total: float | None
    level: Level


class TargetAhead(NamedTuple):
    id: str
    name: Message
    kind: str
    level: Level
    pressure: Level
    basis: Basis
    headline: Message
    cover: CoverState
    covered_until: str | None
    periods: Sequence[Period]  # of infection
    covers: Sequence[Cover]  # those that are running, and the last that ended


class DayAhead(NamedTuple):
    date: str
    level: Level
    reason: Message
    headline: Message
    pressure: Level  # what the weather alone says
    models: Sequence[ModelAhead]  # worst first, like `targets`
    targets: Sequence[TargetAhead]
    rain: float | None = None  # mm in the calendar day; for today, what is still to come

    @property
    def hedged_reason(self) -> Message:
        return hedged(self.reason)

    @property
    def hedged_headline(self) -> Message:
        return hedged(self.headline)


def hedged(said: Message) -> Message:
    return message("ahead.forecast.reason", reason=said)


def day_ahead(crop: Crop, date: str, outcome: Outcome, *, whole: bool) -> DayAhead | None:
    """None unless every model has a verdict on the day, and with `whole` one that has seen all of its hours."""
    found = [(name, each) for name, run in outcome.verdicts.items() for each in run if each.date == date]
    if not found or len(found) < len(outcome.verdicts) or (whole and any(each.provisional for _, each in found)):
        return None
    found.sort(key=lambda pair: -RANK[pair[1].level])
    models = [ModelAhead(name, about(crop, name).title, each.value, each.total, each.level) for name, each in found]
    decided = sorted((each for each in outcome.decisions if each.date == date), key=_urgency)
    if not decided:  # a crop that has only growth models
        reason = message("risk.named", name=models[0].title, reason=found[0][1].reason)
        return DayAhead(date, models[0].level, reason, reason, models[0].level, models, [])
    first = target_risk.of(crop, decided[0], None, None)
    return DayAhead(
        date,
        first.level,
        message("risk.named", name=first.title, reason=first.reason),
        message("risk.named", name=first.name, reason=first.headline),
        worst(each.pressure for each in decided if each.model and each.watched),
        models,
        [_target_ahead(crop, each) for each in decided],
    )


def _urgency(decision: Decision) -> tuple[bool, int, int]:
    return not decision.watched, -RANK[decision.level], -RANK[decision.pressure]


def _target_ahead(crop: Crop, decision: Decision) -> TargetAhead:
    target, cover = decision.target, decision.cover
    return TargetAhead(
        id=target,
        name=crop.targets[target],
        kind=crop.kind_of(target),
        level=decision.level,
        pressure=decision.pressure,
        basis=decision.basis,
        headline=decision.headline,
        cover=decision.cover_state,
        covered_until=cover.until if cover else None,
        periods=decision.periods,
        covers=decision.covers or ([cover] if cover else []),
    )
