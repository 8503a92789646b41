"""Bringing the risk up to date after a change, without making the request wait long for it."""

import logging
import sqlite3
import threading

from dewline.errors import Failure
from dewline.hub import Hub

log = logging.getLogger(__name__)

# Enough for a spray to show in the very next reply. A year's calibration goes on behind.
WAIT_SECONDS = 2


class Settler:
    """At most one thread works and one waits, however many changes come."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._lock = threading.Lock()
        self._working = threading.Lock()
        self._waiting: threading.Thread | None = None

    def settle(self) -> None:
        with self._lock:
            if self._waiting is None:
                # It must not delay a stop. The worker takes up whatever is left.
                self._waiting = threading.Thread(target=self._work, name="settle", daemon=True)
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
