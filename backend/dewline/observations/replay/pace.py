"""Plays a file's readings at some multiple of the speed at which they were taken."""

from collections.abc import Callable

# Readings that fall due within this many seconds of each other are stored together.
_BEAT = 0.25


class Pace:
    """A `pace` for `replay.store`. `rest` runs before each wait, when all that is due has been stored."""

    def __init__(
        self, speed: float, clock: Callable[[], float], sleep: Callable[[float], None], rest: Callable[[], None]
    ) -> None:
        self._speed, self._clock, self._sleep, self._rest = speed, clock, sleep, rest
        self._origin: tuple[int, float] | None = None  # the first reading's time, and the clock then
        self._reached = 0.0  # the clock when the readings now being gathered began
        self._refused = False

    def __call__(self, time: int) -> bool:
        if self._origin is None:
            self._origin, self._reached = (time, self._clock()), self._clock()
        due = self._origin[1] + abs(time - self._origin[0]) / 1000 / self._speed
        if self._refused:
            self._rest()
            self._sleep(max(due - self._clock(), self._reached + _BEAT - self._clock(), 0))
            self._reached = max(due, self._clock())
        self._refused = due > self._reached
        return not self._refused
