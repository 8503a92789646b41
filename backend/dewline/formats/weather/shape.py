"""How a column's values behave, which tells a counter from a depth, and a gauge from a detector."""

from collections import Counter
from dataclasses import dataclass, field

from dewline.formats.cells import quantity
from dewline.times import HOUR

_LOWEST = -9  # anything less is a sentinel, and no sensor's drift
_SENTINELS = {255, 999, 999.9, 9999, 9999.9, 32767, 65535}
# Rain does not fall at exactly the same depth in step after step, when that is so many mm, or so many mm an hour.
_STEADY_DEPTH = 20
_STEADY_RATE = 100
_ENOUGH_HOLDS = 8


@dataclass(slots=True)
class Shape:
    """A summary of any number of values, in the order of their lines."""

    count: int = 0
    zeros: int = 0
    high: float = 0
    has_mark: bool = False  # some value is written with a decimal mark
    has_fraction: bool = False
    holds: int = 0  # the same again, other than zero
    rises: int = 0
    climbs: int = 0  # the rises that began above zero
    falls: int = 0
    last: float | None = None
    units: Counter[str] = field(default_factory=Counter)  # as written after the values

    def add(self, cell: str) -> None:
        if not (found := quantity(cell)) or found[0] <= _LOWEST or found[0] in _SENTINELS:
            return
        value, unit = max(found[0], 0), found[1]
        self.count += 1
        self.zeros += value == 0
        self.high = max(self.high, value)
        self.has_mark = self.has_mark or "." in cell or "," in cell
        self.has_fraction = self.has_fraction or value % 1 != 0
        if unit:
            self.units[unit] += 1
        if self.last is not None:
            self.holds += value == self.last != 0
            self.rises += value > self.last
            self.climbs += value > self.last > 0
            self.falls += value < self.last
        self.last = value

    def backwards(self) -> None:
        """The lines were newest first."""
        self.rises, self.falls, self.climbs = self.falls, self.rises, self.falls

    @property
    def is_stepwise(self) -> bool:
        """Whether the values fall about as often as they rise or hold, which no running total does."""
        return self.falls > 1 and self.holds + self.rises < 3 * self.falls

    def is_running(self, mm: float, step: int) -> bool:
        """Whether these can only be a running total, each unit being so many mm: it climbs, and then stays up."""
        if self.holds + self.rises < 6 * self.falls or self.holds < 2:
            return False
        is_too_much = self.high * mm >= min(_STEADY_DEPTH, _STEADY_RATE * step / HOUR)
        stays_up = self.holds >= _ENOUGH_HOLDS
        return (is_too_much and (stays_up or not self.zeros)) or (stays_up and self.climbs > self.falls)

    def may_be_detector(self) -> bool:
        """Whether these could be yes and no, or the counts or percent of a board that only tells wet from dry."""
        if self.has_fraction:
            return False
        if not self.high:
            return not self.has_mark
        return self.high == 1 or self.high >= 50 or 2 * self.zeros < self.count
