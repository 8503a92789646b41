"""What a check of `dewline doctor` comes back with."""

from typing import Literal, NamedTuple


class Check(NamedTuple):
    """A `problem` stops readings, risk or alerts. A `warning` could. `skipped` is a part that is not in use."""

    part: str
    state: Literal["ok", "skipped", "warning", "problem"]
    finding: str
    fix: str | None = None
