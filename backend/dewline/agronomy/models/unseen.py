"""What the days missing from a sum of development were worth, judged by the station's own days around them.

A missing day is taken to lie between the slowest and the fastest of the last fourteen whole days. A gap stays open,
with bounds that may still move, until seven whole days have followed it. So it is judged in the end by the week before
and the week after, which allows for a season that warms or cools across it.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Generic, NamedTuple, Self, TypeVar

from dewline.agronomy.days import MOST_MISSING_HOURS, Day

LONGEST_GAP = 30  # days. The weeks around a longer one say too little about it.
_WEEK = 7

Rates = Sequence[float]  # a day's development, for each of a model's processes
T = TypeVar("T")


class Bounds(NamedTuple, Generic[T]):
    low: T
    likely: T
    high: T


def is_whole(day: Day) -> bool:
    return day.length - len(day.seen) <= MOST_MISSING_HOURS


def seen_share(day: Day) -> float:
    """The extremes of part of a day say little about the rest of it, so only that part is counted."""
    return 1 if is_whole(day) else len(day.seen) / day.length


def unseen_share(day: Day) -> float:
    return 0 if day.counts else day.missing / day.length


class Unseen(NamedTuple):
    """The open gap, as plain JSON for a model's state."""

    recent: Sequence[Rates] = ()  # of the last whole days
    days: float = 0  # missing
    followed: int = 0  # by so many whole days

    def after(self, day: Day, rates: Rates) -> Self:
        if not is_whole(day):
            return self._replace(days=round(self.days + unseen_share(day), 4))
        recent = [*self.recent, [round(rate, 3) for rate in rates]][-2 * _WEEK :]
        return self._replace(recent=recent, followed=self.followed + 1 if self.days else 0)

    @property
    def is_final(self) -> bool:
        """Whether it is time to add the gap to the sum for good, and to call `closed`."""
        return self.followed >= _WEEK

    def closed(self) -> Self:
        return self._replace(days=0, followed=0)

    @property
    def is_bounded(self) -> bool:
        """A gap needs as many whole days beside it as it is long, or a week of them."""
        return self.days <= LONGEST_GAP and len(self.recent) >= min(self.days, _WEEK)

    def rates(self) -> Bounds[Rates]:
        """Those of a missing day."""
        processes = list(zip(*self.recent, strict=True))
        return Bounds._make([pick(each) for each in processes] for pick in (min, fmean, max))

    def pace(self) -> Rates:
        """The mean of the last week's whole days."""
        return [fmean(each) for each in zip(*self.recent[-_WEEK:], strict=True)]
