"""Stamping lines with the time, and with the time since boot, from which the hub repairs a wrong clock."""

import ctypes
import time
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from dewline_edge.event import MAX_TIME, Line

# The kernel's estimate of the clock's error when it has none. timedatectl calls anything below it synchronised.
_UNKNOWN_ERROR_MICROSECONDS = 16_000_000
_TIMESYNCD_FLAG = Path("/run/systemd/timesync/synchronized")
_MAX_LEAD = 1000  # how many milliseconds a stamp may run ahead of the clock


class Clock(Protocol):
    boot_id: str

    def time(self) -> int:
        """Milliseconds since the epoch, right or wrong."""

    def mono(self) -> int:
        """Milliseconds since boot, which never jump."""

    def synced(self) -> bool:
        """Whether a time service vouches for `time`."""


class _Timex(ctypes.Structure):
    _fields_ = (
        ("modes", ctypes.c_uint),
        ("offset", ctypes.c_long),
        ("freq", ctypes.c_long),
        ("maxerror", ctypes.c_long),
        ("rest", ctypes.c_byte * 256),
    )


class SystemClock:
    def __init__(self) -> None:
        try:
            self.boot_id = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        except OSError:
            self.boot_id = str(uuid.uuid4())
        self._adjtimex = getattr(ctypes.CDLL(None), "adjtimex", None)
        # Unlike CLOCK_MONOTONIC, it counts on through a suspend. Only Linux has it.
        self._since_boot = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)

    def time(self) -> int:
        return time.time_ns() // 1_000_000

    def mono(self) -> int:
        return time.clock_gettime_ns(self._since_boot) // 1_000_000

    def synced(self) -> bool:
        state = _Timex()
        if self._adjtimex and self._adjtimex(ctypes.byref(state)) >= 0:
            return bool(state.maxerror < _UNKNOWN_ERROR_MICROSECONDS)
        # A sandbox may refuse the call, though with no modes set it only reads.
        return _TIMESYNCD_FLAG.exists()


class Stamper:
    """Numbers and stamps the lines of one stream."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._n = 0
        self._mono = -1

    def stamp(self, texts: Iterable[bytes]) -> list[Line]:
        # Asked first, so that a time from just before a correction is never called synchronised.
        synced = self._clock.synced()
        mono = self._clock.mono()
        offset = self._clock.time() - mono
        lines = []
        for data in texts:
            self._n += 1
            # Lines read together get a millisecond each, or the hub would take equal readings for duplicates.
            self._mono = min(max(mono, self._mono + 1), mono + _MAX_LEAD)
            lines.append(Line(self._n, min(max(self._mono + offset, 0), MAX_TIME), self._mono, synced, data))
        return lines
