"""A limit on guessing the password."""

import math
import threading
from collections.abc import Callable

from dewline import times
from dewline.hub import Hub
from dewline.web.problems import Refusal

WINDOW = 5 * times.MINUTE
FROM_ONE_ADDRESS = 5
# Addresses are cheap to come by, and a proxy's word on them can be forged.
FROM_ALL = 30


class Attempts:
    def __init__(self, hub: Hub) -> None:
        self._now = hub.now
        self._failures: list[tuple[int, str]] = []
        self._lock = threading.Lock()

    def make(self, address: str, check: Callable[[], bool]) -> bool:
        """Run the check, unless too many have failed of late. One runs at a time, as each takes memory."""
        with self._lock:
            now = self._now()
            self._failures = [(time, who) for time, who in self._failures if 0 <= now - time < WINDOW]
            own = [failure for failure in self._failures if failure[1] == address]
            for failures, most in ((own, FROM_ONE_ADDRESS), (self._failures, FROM_ALL)):
                if len(failures) >= most:
                    wait = math.ceil((failures[0][0] + WINDOW - now) / times.SECOND)
                    raise Refusal(429, "attempts", {"Retry-After": str(wait)}, wait=wait)
            if passed := check():
                self._failures = [failure for failure in self._failures if failure[1] != address]
            else:
                self._failures.append((now, address))
            return passed
