"""Running roles as threads of one process, under systemd's watchdog, which restarts the process if one hangs.

A role's loop keeps checking its stop event. The event that it is given notes each check, which shows that it is alive.
"""

import gc
import logging
import math
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

log = logging.getLogger(__name__)

# Longer than any wait that a role makes on purpose, such as for a busy database or a silent broker.
STUCK_SECONDS = 180
STOP_SECONDS = 4.0

Role = Callable[[threading.Event], None]  # works until the event is set


class WatchedStop(threading.Event):
    """A view of the shared stop event that remembers when its role last checked it."""

    def __init__(self, stop: threading.Event, now: Callable[[], float]) -> None:
        super().__init__()
        self._shared = stop
        self._now = now
        self.checked = now()

    def is_set(self) -> bool:
        self.checked = self._now()
        return self._shared.is_set()

    def wait(self, timeout: float | None = None) -> bool:
        self.checked = math.inf  # a role that waits here is not stuck, however long it waits
        try:
            return self._shared.wait(timeout)
        finally:
            self.checked = self._now()

    def set(self) -> None:
        self._shared.set()


class Watchdog:
    """Speaks to systemd through NOTIFY_SOCKET, and to a container's health check by touching WATCHDOG_FILE."""

    def __init__(
        self, stop: threading.Event, environ: Mapping[str, str] = os.environ, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._stop = stop
        self._now = now
        self._address = environ.get("NOTIFY_SOCKET")
        self._file = environ.get("WATCHDOG_FILE")
        self._roles: dict[str, WatchedStop] = {}
        self._stuck: set[str] = set()

    def watch(self, role: str) -> threading.Event:
        """The stop event to give that role."""
        self._roles[role] = WatchedStop(self._stop, self._now)
        return self._roles[role]

    def run(self) -> None:
        """Call from the main thread once the roles have started. Returns when `stop` is set."""
        self._notify("READY=1")
        self.feed()
        while not self._stop.wait(1):
            self.feed()
        self._notify("STOPPING=1")

    def feed(self) -> None:
        stuck = {role for role, stop in self._roles.items() if self._now() - stop.checked > STUCK_SECONDS}
        for role in sorted(stuck - self._stuck):
            log.error("The role %s has done nothing for %d seconds.", role, STUCK_SECONDS)
        self._stuck = stuck
        if stuck:
            return
        self._notify("WATCHDOG=1")
        if self._file:
            with suppress(OSError):
                Path(self._file).touch()

    def _notify(self, message: str) -> None:
        if not self._address:
            return
        # A leading @ stands for Linux's abstract namespace.
        address = "\0" + self._address[1:] if self._address.startswith("@") else self._address
        # One lost message does no harm. If all are lost, systemd restarts the service.
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.sendto(message.encode(), socket.MSG_DONTWAIT, address)


def supervise(roles: Mapping[str, Role]) -> None:
    """Run until a signal comes. If one role ends, all do, so that the service manager restarts them."""
    stop = threading.Event()
    watchdog = Watchdog(stop)
    failures: list[Exception] = []

    def work(role: Role, watched: threading.Event) -> None:
        try:
            role(watched)
        except Exception as error:
            failures.append(error)
        finally:
            stop.set()

    threads = [
        threading.Thread(target=work, args=(role, watchdog.watch(name)), name=name, daemon=True)
        for name, role in roles.items()
    ]
    # What start-up loaded stays for good. Without this, each full collection walks it all and stalls a request.
    gc.freeze()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for thread in threads:
            thread.start()
        watchdog.run()
    except KeyboardInterrupt:
        stop.set()
    finally:
        signal.signal(signal.SIGTERM, previous)
    deadline = time.monotonic() + STOP_SECONDS
    for thread in filter(threading.Thread.is_alive, threads):
        thread.join(deadline - time.monotonic())
    if failures:
        raise failures[0]
