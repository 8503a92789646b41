"""Soybean's stages by a shortened CROPGRO (DSSAT 4.8): warmth speeds development, and long days slow it."""

from collections.abc import Mapping
from datetime import date
from functools import cache
from math import inf
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from dewline.agronomy import sun
from dewline.agronomy.days import Day
from dewline.agronomy.models import LastRecords
from dewline.agronomy.models.phenology import StageModel
from dewline.agronomy.models.unseen import Rates
from dewline.locales import Message, message

# Needs are in development days: days at the best temperature and day length.
_TO_EMERGE = 4  # from 3 cm deep
_EMERGING = 4  # how long VE lasts, which is ours
_TO_RIPEN = 12  # from R7 to R8, in calendar days
_TOO_HOT = 45


class Group(NamedTuple):
    critical: float  # the day length above which flowering is delayed, in hours
    sensitivity: float  # the share of the rate lost for each hour above it
    shift: float  # by which the critical length is shorter after R1
    to_r1: float  # from emergence
    to_r3: float  # from R1
    to_r5: float  # from R1
    to_r7: float  # from R5


_GROUPS = [
    Group(14.10, 0.171, 0.189, 16.8, 6, 13, 30.8),
    Group(13.84, 0.203, 0.234, 17.0, 6, 13, 31.6),
    Group(13.59, 0.249, 0.279, 17.4, 6, 13.5, 32.4),
    Group(13.40, 0.285, 0.324, 19.0, 6, 14, 33.2),
    Group(13.09, 0.294, 0.369, 19.4, 7, 15, 34.0),
    Group(12.83, 0.303, 0.414, 19.8, 8, 15.5, 34.8),
    Group(12.58, 0.311, 0.459, 20.2, 9, 16, 35.6),
    Group(12.33, 0.320, 0.504, 20.8, 10, 16, 36.4),
    Group(12.07, 0.330, 0.549, 21.5, 10, 16, 37.2),
    Group(11.88, 0.340, 0.549, 23.0, 10, 16, 37.4),
]


@cache
def _group(number: float) -> Group:
    """Seed is sold in tenths of a group, such as 6.4, which lie between the rows."""
    return Group._make(float(np.interp(number, range(len(_GROUPS)), column)) for column in zip(*_GROUPS, strict=True))


@cache
def _starts(group: Group) -> Mapping[str, float]:
    r1 = _TO_EMERGE + group.to_r1
    r7 = r1 + group.to_r5 + group.to_r7
    vegetative = {"sown": 0, "VE": _TO_EMERGE, "V": _TO_EMERGE + _EMERGING}
    return vegetative | {"R1": r1, "R3": r1 + group.to_r3, "R5": r1 + group.to_r5, "R7": r7, "R8": r7 + _TO_RIPEN}


def _held(share: float) -> float:
    return min(max(share, 0), 1)


def _warmth(day: Day, base: float, best_from: float, best_to: float) -> float:
    """The day's mean of an hourly response that rises from `base` to 1, stays level, and falls to 0 again."""
    return fmean(
        _held(min((mean - base) / (best_from - base), (_TOO_HOT - mean) / (_TOO_HOT - best_to)))
        for mean in day.temperatures
        if mean is not None
    )


class SoybeanStages(StageModel):
    unit = "development_days"

    type: Literal["soybean_stages"]

    def missing_facts(self, last: LastRecords) -> list[Message]:
        needed = {"needs_location": last.latitude, "needs_group": last.maturity_group}
        return [message(f"risk.stage.{key}") for key, fact in needed.items() if fact is None]

    def stage_starts(self, last: LastRecords) -> Mapping[str, float]:
        return _starts(_group(last.maturity_group or 0))

    def rates(self, day: Day, last: LastRecords) -> Rates:
        """For emergence, flowering, pods and seed fill. Cool nights delay flowering."""
        loss, below = (0.028, 18) if (last.maturity_group or 0) < 4 else (0.035, 20)
        pods = _warmth(day, 6, 26, 30)
        return [
            _warmth(day, 7, 28, 35),
            pods * _held(1 - loss * (below - day.minimum)),
            pods,
            _warmth(day, -15, 26, 34),
        ]

    def grow(self, position: float, rates: Rates, day: date, share: float, last: LastRecords) -> float:
        group, starts = _group(last.maturity_group or 0), self.stage_starts(last)
        excess = sun.day_length(day, last.latitude or 0) - group.critical
        before_r1, after_r1 = (_held(1 - group.sensitivity * (excess + shift)) for shift in (0, group.shift))
        emergence, flowering, pods, fill = rates
        phases = [
            (starts["VE"], emergence),
            (starts["R1"], flowering * before_r1),
            (starts["R5"], pods * after_r1),
            (starts["R7"], fill * after_r1),
            (inf, 1),
        ]
        for end, rate in phases:
            if position < end:
                if position + rate * share < end:
                    return position + rate * share
                position, share = end, share - (end - position) / rate  # the rest of the day goes to the next phase
        return position
