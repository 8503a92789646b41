"""Running the jobs that a change makes due, without making the request wait long for them."""

import logging
import sqlite3
import threading

from dewline.errors import Failure
from dewline.hub import Hub

log = logging.getLogger(__name__)

# Long enough for a spray to show in the reply. Longer work, such as a calibration, goes on in the background.
WAIT_SECONDS = 2


class JobRunner:
    """At most one thread works and one waits, however many changes come."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._lock = threading.Lock()
        self._working = threading.Lock()
        self._waiting: threading.Thread | None = None

    def run_pending(self) -> None:
        with self._lock:
            if self._waiting is None:
                # A daemon, so that it cannot delay shutdown. The worker finishes whatever is left.
                self._waiting = threading.Thread(target=self._work, name="pending-jobs", daemon=True)
                self._waiting.start()
            thread = self._waiting
        thread.join(WAIT_SECONDS)

    def _work(self) -> None:
        with self._working:
            with self._lock:
                self._waiting = None
            try:
                self._hub.run_pending_jobs()
            except (Failure, sqlite3.Error, OSError) as error:
                log.warning("Could not follow up a change: %s", error)
