"""Looking back on one target's season: which infection periods were covered, and what the advice would have asked."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from math import ceil
from typing import NamedTuple

from dewline.agronomy import decisions, stages, verdicts
from dewline.agronomy.cover import Cover, Spray
from dewline.agronomy.crops import Crop
from dewline.agronomy.days import Day
from dewline.agronomy.decisions import Decision, Diary
from dewline.agronomy.models import Period
from dewline.agronomy.verdicts import Season, Verdict


class Infection(NamedTuple):
    start: int
    stop: int
    covered: bool  # from its first hour to its last


class Programme(NamedTuple):
    """The sprays of a grower who follows the advice, beside those of one who goes by the calendar."""

    called_for: Sequence[date]
    weekly: int  # over the days on which the crop was at risk and its level was known
    unknown_days: int


def infections(periods: Iterable[Period], covers: Iterable[Cover]) -> list[Infection]:
    """Oldest first. A period that several days have each seen a part of counts once."""
    covered = _joined((each.start, each.stop) for each in covers)
    return [
        Infection(start, stop, any(first <= start and stop <= last for first, last in covered))
        for start, stop in _joined(periods)
    ]


def follow_advice(
    crop: Crop,
    target: str,
    diary: Diary,
    models: Mapping[str, tuple[Season, Sequence[Day]]],
    gauge: Mapping[int, float],
) -> Programme:
    """Replay the season with a protectant on each day that is high, in place of the sprays that were made.

    The models are run again because a spray restarts some of them. Counts are left out: they show what the real sprays
    let through. `models` has the season and the days of the target's models, and of the one that estimates the stage.
    """
    days = {name: {day.date: day for day in each} for name, (_, each) in models.items()}
    rain = decisions.rain_by_day(gauge, diary.zone)
    sprayed: list[date] = []
    before: dict[str, Verdict] = {}
    previous: Decision | None = None

    def judge(day: date) -> tuple[dict[str, Verdict], Decision]:
        found = {
            name: verdict
            for name, (season, _) in models.items()
            if day in days[name]
            for verdict in verdicts.run(
                crop.models[name], [days[name][day]], season._replace(sprays=sprayed), before.get(name)
            )
        }
        supposed = diary._replace(sprays={target: [Spray(each) for each in sprayed]}, samples=())
        return found, decisions.decide(crop, target, day, supposed, found, rain.get(day, ()), previous)

    known = unknown = 0
    for day in sorted({day for name, each in days.items() if name != stages.MODEL for day in each}):
        found, decision = judge(day)
        if decision.level == "high":
            sprayed.append(day)
            found, decision = judge(day)
        known += decision.at_risk and decision.level != "unknown"
        unknown += decision.level == "unknown"
        before, previous = before | found, decision
    return Programme(sprayed, ceil(known / 7), unknown)


def _joined(periods: Iterable[Period]) -> list[Period]:
    found: list[Period] = []
    for start, stop in sorted(map(tuple, periods)):
        if found and start <= found[-1][1]:
            found[-1] = (found[-1][0], max(stop, found[-1][1]))
        else:
            found.append((start, stop))
    return found
