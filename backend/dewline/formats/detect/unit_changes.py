"""Finds where temperatures with no unit go from Celsius to Fahrenheit, or back, as when a console is set anew."""

from collections import deque
from itertools import pairwise
from typing import NamedTuple

# The two scales are further apart than this for any weather above -25 °C.
JUMP = 12
_STEADY = 3  # values on each side, so that a spike is no change
_CLOSE = 3  # °C, between the values on each side once they are in one unit
_MOST = 100


class Change(NamedTuple):
    line: int
    before: float
    after: float

    @property
    def unit(self) -> str:
        return "f" if self.after > self.before else "c"


class UnitChanges:
    def __init__(self) -> None:
        self.found: list[Change] = []
        self._recent: deque[tuple[int, float]] = deque(maxlen=2 * _STEADY)

    @property
    def last(self) -> float | None:
        return self._recent[-1][1] if self._recent else None

    def add(self, line: int, value: float) -> None:
        recent = self._recent
        recent.append((line, value))
        if len(recent) < 2 * _STEADY or abs(recent[_STEADY][1] - recent[_STEADY - 1][1]) < JUMP:
            return
        change = Change(recent[_STEADY][0], recent[_STEADY - 1][1], recent[_STEADY][1])
        celsius, fahrenheit = sorted(change[1:])
        is_alone = sum(abs(after - before) >= JUMP for (_, before), (_, after) in pairwise(recent)) == 1
        is_turn = not self.found or self.found[-1].unit != change.unit
        if is_alone and is_turn and abs((fahrenheit - 32) / 1.8 - celsius) < _CLOSE and len(self.found) < _MOST:
            self.found.append(change)

    def skip(self) -> None:
        """The next value is not the neighbour of the last."""
        self._recent.clear()

    def units(self) -> tuple[tuple[int, str], ...]:
        """Each unit, with the line from which it holds."""
        first = [(0, "c" if change.unit == "f" else "f") for change in self.found[:1]]
        return (*first, *((change.line, change.unit) for change in self.found))
