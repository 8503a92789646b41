"""`dewline doctor`, and the result of one of its checks."""

from typing import Literal, NamedTuple


class Check(NamedTuple):
    """A `problem` stops readings, risk or alerts. A `warning` could. `skipped` is a part that is not in use."""

    part: str
    state: Literal["ok", "skipped", "warning", "problem"]
    text: str
    fix: str | None = None
