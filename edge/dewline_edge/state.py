"""A bridge's state: its present problems, whether it runs, and what other processes can read in its spool."""

import fcntl
import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from dewline_edge.spool import SpoolError, check_version, spool_path, tally

log = logging.getLogger(__name__)

_MAX_TEXTS = 10


class Problems:
    """Each part's present problem, logged once when it begins and once when it ends. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._present: dict[str, str] = {}
        self._logged: dict[str, set[str]] = {}

    def begin(self, part: str, text: str) -> None:
        with self._lock:
            self._present[part] = text
            # One outage can alternate between errors, such as "refused" and "timed out".
            logged = self._logged.setdefault(part, set())
            if text not in logged and len(logged) < _MAX_TEXTS:
                logged.add(text)
                log.warning(text)

    def end(self, part: str, text: str) -> None:
        with self._lock:
            if self._present.pop(part, None):
                del self._logged[part]
                log.info(text)

    def has(self, part: str) -> bool:
        return part in self._present

    def summary(self, but: str | None = None) -> str | None:
        with self._lock:
            return " ".join(text for part, text in self._present.items() if part != but) or None


class SpoolInUse(SpoolError):
    """Another bridge has this station's spool."""


@dataclass(frozen=True)
class BridgeState:
    """Times are milliseconds since the epoch. `problem` is a present one; `last_problem` may be over."""

    station: str
    running: bool
    port: str | None = None
    problem: str | None = None
    last_problem: str | None = None
    dropped_from: int | None = None
    dropped_to: int | None = None
    last_line: int | None = None
    kept: int = 0
    backlog: int = 0
    dropped: int = 0

    @property
    def is_mqtt(self) -> bool:
        return (self.port or "").startswith(("mqtt://", "mqtts://"))


@contextmanager
def claim(path: Path) -> Iterator[None]:
    """Be the only bridge on this spool. The kernel lets go of the lock however the process ends."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.with_suffix(".lock").open("a")
    except OSError as error:
        raise SpoolError(f"Cannot use the spool {path}: {error.strerror}.") from None
    with file:
        # `status` holds the lock for an instant to see whether it is free.
        for _ in range(10):
            if _try_lock(file, fcntl.LOCK_EX):
                break
            time.sleep(0.03)
        else:
            raise SpoolInUse(
                f"A bridge for the station {path.stem} is already running on this data folder. "
                "Stop it, or give this one another --station."
            )
        yield


def read_states(folder: Path) -> list[BridgeState]:
    """One for each station that has a spool in this data folder. A spool that cannot be read is its `problem`."""
    pattern = spool_path(folder, "*")
    return [_read(path) for path in sorted(pattern.parent.glob(pattern.name))]


def _read(path: Path) -> BridgeState:
    running = _is_claimed(path)
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
            db.execute("BEGIN")
            if not check_version(db, path):
                return BridgeState(path.stem, running)
            port, problem, last_problem, start, stop, last_line = db.execute(
                "SELECT port, problem, last_problem, dropped_from, dropped_to, "
                "(SELECT time FROM lines ORDER BY id DESC LIMIT 1) FROM state"
            ).fetchone()
            problem = problem if running else None
            return BridgeState(path.stem, running, port, problem, last_problem, start, stop, last_line, *tally(db))
    except sqlite3.Error as error:
        return BridgeState(path.stem, running, problem=f"Cannot read the spool {path}: {error}.")
    except SpoolError as error:
        return BridgeState(path.stem, running, problem=str(error))


def _is_claimed(path: Path) -> bool:
    """A shared lock, which filelock lacks, so that two processes asking at once do not take each other for a bridge."""
    try:
        with path.with_suffix(".lock").open() as file:
            return not _try_lock(file, fcntl.LOCK_SH)
    except OSError:
        return False


def _try_lock(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
