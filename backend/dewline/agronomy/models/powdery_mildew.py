"""The Gubler-Thomas index for powdery mildew of grape, which needs only temperature and uses calendar days."""

from collections.abc import Iterable
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import Field

from dewline.agronomy.days import Day, runs
from dewline.agronomy.models import Banded, Celsius, LastRecords, Step, lower_bound
from dewline.locales import message

_MILDEW_ONSET = 60


class GublerThomas(Banded):
    """Powdery mildew of grape (Gubler et al. 1999). With gaps, the state lists every possible (index, started)."""

    rising = (*Banded.rising, "from_ to hot")

    type: Literal["gubler_thomas"]
    from_: Celsius = Field(alias="from")
    to: Celsius
    hot: Celsius
    hours: int = Field(ge=1, le=24)
    high: float
    # The days between sprays at each level.
    intervals: dict[Literal["low", "moderate", "high"], Annotated[int, Field(ge=1, le=365)]] = Field(
        default_factory=dict
    )

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        before = state or [(0, False)]
        mild = [None if mean is None else self.from_ <= mean <= self.to for mean in day.temperatures]
        run, possible_run = _longest(each is True for each in mild), _longest(each is not False for each in mild)
        good = len(run) >= self.hours
        hot = any(hour.upper_quartile + day.warmer >= self.hot for hour in day.seen)
        cases = product(before, {good, len(possible_run) >= self.hours}, {hot, hot or not day.counts})
        after = sorted({_advance(index, started, *weather) for (index, started), *weather in cases})
        (least, started), most = after[0], after[-1][0]
        reason = message(
            "risk.mildew.index" if started else "risk.mildew.onset",
            hours=len(run),
            coldest=self.from_,
            warmest=self.to,
            needed=self.hours,
            heat=[message("risk.mildew.hot", hot=self.hot)] if hot else [],
            total=lower_bound(least, most > least),
            threshold=self.high,
        )
        step = Step(after, _points(before[0][1], good, hot), least, *self.judge(least, most, reason), most > least)
        # With gaps, the interval is that of the highest index possible.
        interval = {str(level): days for level, days in self.intervals.items()}.get(self.band(most))
        return step._replace(infections=[day.period(run)] if good and started else (), interval=interval)


def _points(started: bool, good: bool, hot: bool) -> int:
    if not started:
        return 20 if good else 0
    return 20 - 10 * hot if good else -10


def _advance(index: int, started: bool, good: bool, hot: bool) -> tuple[int, bool]:
    index = min(max(index + _points(started, good, hot), 0), 100) if started or good else 0
    return index, started or index >= _MILDEW_ONSET


def _longest(flags: Iterable[bool]) -> range:
    return max(runs(flags), key=len, default=range(0))
