"""What the hub asks of a child process. Both ends run the same code, so these travel pickled."""

from pathlib import Path
from typing import Any, NamedTuple

from dewline.assets.jobs import Claim


class Describe(NamedTuple):
    """There is a reply for each source: its `Definition`s, or a message that says what is wrong with it."""

    data: Path
    sources: list[str]
    import_seconds: float


class Definition(NamedTuple):
    identity: int  # the same when two sources import one job
    description: str
    options: dict[str, Any]  # the fields of `Job`, but for its function


class Perform(NamedTuple):
    """The reply is the run's outcome and its reason. A success has been committed by then."""

    data: Path
    source: str
    import_seconds: float
    job: str
    timeout: float
    claim: Claim
    clock_offset: float  # of the hub's clock from the system's, in seconds
