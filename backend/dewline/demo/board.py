"""The firmware's frames, byte for byte."""

import contextlib
import os
import select
import threading
import time
import tty
from binascii import crc_hqx
from collections.abc import Callable
from typing import NamedTuple, Self


class Sample(NamedTuple):
    """What the sensors give at one moment. Temperature and humidity are None when the DHT does not answer."""

    temperature: float | None
    humidity: float | None
    soil: int
    light: int


class Station:
    """One boot of the firmware."""

    def __init__(self, boot: int = 1) -> None:
        self._boot = boot
        self._seq = 0

    def frame(self, sample: Sample) -> bytes:
        """The next line, with its ending."""
        if sample.temperature is None or sample.humidity is None:
            air, error = "t=,rh=", ",err=dht_timeout"
        else:
            air, error = f"t={sample.temperature:z.1f},rh={round(sample.humidity, 1):g}", ""
        body = f"DEW,v=1,boot={self._boot},seq={self._seq},{air},soil={sample.soil},light={sample.light}{error}"
        self._seq += 1
        return f"${body}*{crc_hqx(body.encode(), 0xFFFF):04X}\r\n".encode()


_LOOK_EVERY = 0.05
# pyserial empties the port just after opening it, so a line sent at once would be lost.
_BOOT_SECONDS = 0.3


class SimulatedPort:
    """While a program has `path` open, it gets `next_line()` at once and then every `interval` seconds."""

    def __init__(self, next_line: Callable[[], bytes], interval: float = 10.0) -> None:
        self._next_line = next_line
        self._interval = interval
        self._master, slave = os.openpty()
        tty.setraw(slave)
        self.path = os.ttyname(slave)
        os.close(slave)
        os.set_blocking(self._master, False)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._play, name="simulated station", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()
        os.close(self._master)

    def _play(self) -> None:
        hang_up = select.poll()
        hang_up.register(self._master, select.POLLHUP)
        due = time.monotonic() + _BOOT_SECONDS
        while not self._stop.wait(min(_LOOK_EVERY, self._interval)):
            now = time.monotonic()
            if hang_up.poll(0):
                due = now + _BOOT_SECONDS
            elif now >= due:
                due = max(due + self._interval, now)
                with contextlib.suppress(OSError):  # like a real port, it drops what nobody reads
                    os.write(self._master, self._next_line())
