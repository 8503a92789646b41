"""A measured figure beside its target."""

import statistics
from collections.abc import Sequence
from typing import Literal, NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    bound: Literal["at most", "at least"] = "at most"
    target: float | None = None
    detail: str = ""

    @property
    def holds(self) -> bool:
        if self.target is None:
            return True
        return self.value <= self.target if self.bound == "at most" else self.value >= self.target


def p95(samples: Sequence[float]) -> float:
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]
