"""The ways in that a bridge reads. Each gives raw lines, which the bridge stamps and commits to its spool."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from dewline_edge import BridgeError
from dewline_edge.event import Line

READ_SECONDS = 0.25
RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 10.0


class SourceError(BridgeError):
    """The source cannot be read at present. The text gives the cause in one sentence, and then what to try."""

    def __init__(self, text: str, pause: float = RETRY_SECONDS) -> None:
        super().__init__(text)
        self.pause = pause  # seconds until it is worth reading again


def backoff(failures: int) -> float:
    """The pause after so many failures in a row, for a source on another computer."""
    return min(RETRY_SECONDS * (1 << min(failures - 1, 8)), _LONGEST_RETRY_SECONDS)


class Source(Protocol):
    """Opens on the first read, and again on the read after any failure. One thread reads it."""

    @property
    def name(self) -> str:
        """Where the lines come from, for people to read. It never holds a password."""

    def resume(self, kept: Sequence[Line]) -> None:
        """Called before the first read with the spool's newest lines, so that it can tell one that comes again."""

    def read(self) -> list[bytes]:
        """The new lines, as soon as there are any; none after about READ_SECONDS. Raises SourceError."""

    def acknowledge(self) -> None:
        """All that has been read is on the disk, so the sender may forget it."""

    def recovery(self) -> str | None:
        """What to log if a failure came before the last read. None if that read does not show that it is over."""

    def counts(self) -> Mapping[str, int]:
        """For the bridge's report: at least the lines `cut` short, and the `reconnects`."""

    def close(self) -> None: ...
