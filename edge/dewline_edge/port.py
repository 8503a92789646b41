"""The serial port: finding it, reading whole lines from it, and saying what to do when it fails."""

import errno
import grp
import os
import pwd
import stat
import termios
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import serial
from serial.tools.list_ports import comports

from dewline_edge import BridgeError
from dewline_edge.event import MAX_LINE_BYTES

AUTO = "auto"
BY_PATH = Path("/dev/serial/by-path")
READ_SECONDS = 0.25
MISSED_INTERVALS = 6
MAX_SILENCE_SECONDS = 3600

# Makers of boards and of the USB chips on clones. A 4G modem has serial ports too, and must be left alone.
_VENDORS = {
    0x2341: "Arduino",
    0x2A03: "Arduino",
    0x1A86: "CH340",
    0x0403: "FTDI",
    0x10C4: "CP210x",
    0x067B: "PL2303",
    0x239A: "Adafruit",
    0x1B4F: "SparkFun",
    0x2E8A: "Raspberry Pi",
    0x303A: "Espressif",
}
# termios.error is no OSError, and pyserial lets it through. ValueError is its answer to a speed that it cannot set.
_FAILURES = (OSError, termios.error, ValueError)


class PortError(BridgeError):
    """The port cannot be read at present. The text says why, and what to try."""


def find_board() -> str:
    """The one USB serial port that looks like an Arduino."""
    boards = sorted((port.device, _VENDORS[port.vid]) for port in comports() if port.vid in _VENDORS)
    if not boards:
        raise PortError(
            "No Arduino is plugged in. Check the USB cable, or name the port with --serial. "
            "If the port vanishes just after plugging in, remove brltty."
        )
    if len(boards) > 1:
        choices = ", ".join(f"{_socket_of(device) or device} ({maker})" for device, maker in boards)
        raise PortError(f"More than one port could be the station. Choose one with --serial: {choices}.")
    return boards[0][0]


def _socket_of(device: str) -> str | None:
    """The name that a device has by the USB socket it is in. Two CH340s share a by-id name, but never this one."""
    target = os.path.realpath(device)
    return next((str(link) for link in sorted(BY_PATH.glob("*")) if os.path.realpath(link) == target), None)


class Splitter:
    """Turns bytes into lines, however they are cut up on the way."""

    def __init__(self) -> None:
        self.cut = 0
        self._pending = b""

    def feed(self, chunk: bytes) -> list[bytes]:
        *lines, rest = (self._pending + chunk).split(b"\n")
        # The end of an overlong line is not made a line of its own, as it could pass for a reading.
        self._pending = rest[: MAX_LINE_BYTES + 1]
        self.cut += sum(len(line) > MAX_LINE_BYTES for line in lines)
        return [line[:MAX_LINE_BYTES] for line in lines]

    def abandon(self) -> None:
        """Drop an unfinished line: without a checksum, 87 cut to 8 would look sound."""
        self.cut += bool(self._pending)
        self._pending = b""


class Port:
    """Opens on the first read, and again on the read after any failure."""

    def __init__(
        self, name: str, baud: int = 9600, interval: float = 10.0, now: Callable[[], float] = time.monotonic
    ) -> None:
        self.name = name
        self.device = name
        self.opens = 0
        self.splitter = Splitter()
        self._baud = baud
        self._interval = interval
        self._now = now
        self._serial: serial.Serial | None = None
        self._socket: str | None = None
        self._quiet_since = self._last_line = now()
        self._gaps: deque[float] = deque(maxlen=50)
        self._silences = 0

    def read(self) -> list[bytes]:
        """The lines that are complete, as soon as there are any; none after a short wait."""
        try:
            port = self._serial or self._open()
            lines = self.splitter.feed(port.read(port.in_waiting or 1))
        except _FAILURES as error:
            reason = self._explain(error)
            self.close()
            raise PortError(reason) from None
        now = self._now()
        if lines:
            self._gaps.append(now - self._last_line)
            self._quiet_since = self._last_line = now
            self._silences = 0
        elif now - self._quiet_since > self._allowed_silence():
            self._silences += 1
            self.close()
            raise PortError(
                f"{self.device} is open but sends no lines. Check that the sketch runs, at {self._baud} baud."
            )
        return lines

    def close(self) -> None:
        port, self._serial = self._serial, None
        self.splitter.abandon()
        if port:
            port.close()

    def _open(self) -> serial.Serial:
        self.device = self._locate()
        self._serial = serial.Serial(self.device, self._baud, timeout=READ_SECONDS, exclusive=True)
        self._socket = _socket_of(self.device)
        self._quiet_since = self._now()
        self.opens += 1
        return self._serial

    def _locate(self) -> str:
        if self.name == AUTO:
            return find_board()
        # After a glitch on the cable, ttyUSB0 comes back as ttyUSB1, in the same socket.
        if self._socket and not Path(self.name).exists() and Path(self._socket).exists():
            return self._socket
        return self.name

    def _allowed_silence(self) -> float:
        """Seconds until the port is reopened. That resets an Uno, so they double each time, for slow sketches."""
        expected = max(MISSED_INTERVALS * self._interval, 3 * max(self._gaps, default=0))
        return min(expected * (1 << min(self._silences, 16)), MAX_SILENCE_SECONDS)

    def _explain(self, error: Exception) -> str:
        code = None if self._serial else getattr(error, "errno", None)
        if code in (errno.EACCES, errno.EPERM):
            return f"Not allowed to open {self.device}. {_how_to_get_access(self.device)}"
        if code in (errno.EBUSY, errno.EAGAIN):
            return (
                f"Another program has {self.device} open. "
                "Close the serial monitor or the other bridge, or stop ModemManager or brltty."
            )
        if isinstance(error, ValueError):
            return f"{self.device} cannot be opened at {self._baud} baud: {error}."
        if code == errno.EISDIR or "Inappropriate ioctl" in str(error):
            return f"{self.device} is not a serial port. To read a recorded file, use `dewline replay`."
        return f"The serial port {self.device} is missing. Check the USB cable and the name, or use --serial auto."


def _how_to_get_access(device: str) -> str:
    try:
        status = Path(device).stat()
        group, user = grp.getgrgid(status.st_gid).gr_name, pwd.getpwuid(os.geteuid()).pw_name
    except (OSError, KeyError):
        return "Add this user to the group that `ls -lL` shows for it."
    if status.st_gid == 0 or not status.st_mode & stat.S_IWGRP:
        return f"Only its owner may use it (its group is {group}). `dewline install` adds a udev rule for it."
    return f"Run `sudo usermod -aG {group} {user}`, then log in again or restart the service."
