"""Telling systemd that every role is still at work, so that it restarts a process in which one has hung.

Each turn of a role's loop asks whether it should stop. That question is the sign of life, so a role needs no
code of its own for this: it is only given a `Pulse` as its stop event.
"""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

log = logging.getLogger(__name__)

# Longer than any wait that a role makes on purpose, such as for a busy database or a silent broker.
STUCK_SECONDS = 180


class Pulse(threading.Event):
    """A view of the shared stop event that remembers when its role last looked."""

    def __init__(self, stop: threading.Event, now: Callable[[], float]) -> None:
        super().__init__()
        self._shared = stop
        self._now = now
        self._waiting = False
        self._looked = now()

    def is_set(self) -> bool:
        self._looked = self._now()
        return self._shared.is_set()

    def wait(self, timeout: float | None = None) -> bool:
        self._waiting = True
        try:
            return self._shared.wait(timeout)
        finally:
            self._looked = self._now()
            self._waiting = False

    def set(self) -> None:
        self._shared.set()

    def silence(self) -> float:
        """Seconds since the role last looked."""
        return 0 if self._waiting else self._now() - self._looked


class Watchdog:
    """Speaks to systemd through NOTIFY_SOCKET, and to a container's health check by touching WATCHDOG_FILE."""

    def __init__(
        self, stop: threading.Event, environ: Mapping[str, str] = os.environ, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._stop = stop
        self._now = now
        self._address = environ.get("NOTIFY_SOCKET")
        self._file = environ.get("WATCHDOG_FILE")
        self._pulses: dict[str, Pulse] = {}
        self._stuck: list[str] = []

    def watch(self, role: str) -> threading.Event:
        """The stop event to give that role."""
        self._pulses[role] = Pulse(self._stop, self._now)
        return self._pulses[role]

    def run(self) -> None:
        """Call from the main thread once the roles have started. Returns when `stop` is set."""
        self._notify("READY=1")
        self.feed()
        while not self._stop.wait(1):
            self.feed()
        self._notify("STOPPING=1")

    def feed(self) -> None:
        stuck = [role for role, pulse in self._pulses.items() if pulse.silence() > STUCK_SECONDS]
        for role in stuck:
            if role not in self._stuck:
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
        # One lost message does no harm, and if all are lost systemd acts on that.
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.sendto(message.encode(), socket.MSG_DONTWAIT, address)
