"""A serial port, here or on the network: finding it, reading whole lines, and saying what to do when it fails."""

import errno
import grp
import os
import pwd
import stat
import termios
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

import serial
from serial.tools.list_ports import comports

from dewline_edge.event import MAX_LINE_BYTES, Line
from dewline_edge.sources import READ_SECONDS, RETRY_SECONDS, SourceError, backoff

AUTO = "auto"
BY_PATH = Path("/dev/serial/by-path")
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


def is_address(name: str) -> bool:
    """Whether a port is meant to be on the network."""
    return "://" in name


def check_address(name: str) -> None:
    try:
        parts = urlsplit(name)
        is_sound = parts.scheme in ("socket", "rfc2217") and parts.hostname and parts.port and not parts.username
    except ValueError:
        is_sound = False
    if not is_sound:
        raise SourceError(
            "That is not the address of a serial port. Write socket://HOST:PORT for a server that passes plain bytes, "
            "or rfc2217://HOST:PORT for one that also sets the speed."
        )


def find_board() -> str:
    """The one USB serial port that looks like an Arduino."""
    boards = sorted((port.device, _VENDORS[port.vid]) for port in comports() if port.vid in _VENDORS)
    if not boards:
        raise SourceError(
            "No Arduino is plugged in. Check the USB cable, or name the port with --serial. "
            "If the port vanishes just after plugging in, remove brltty."
        )
    if len(boards) > 1:
        choices = ", ".join(f"{_socket_of(device) or device} ({maker})" for device, maker in boards)
        raise SourceError(f"More than one port could be the station. Choose one with --serial: {choices}.")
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
    """A source. `name` is a path, AUTO, or a socket:// or rfc2217:// address. `interval` is in seconds."""

    def __init__(
        self, name: str, baud: int = 9600, interval: float = 10.0, now: Callable[[], float] = time.monotonic
    ) -> None:
        if is_address(name):
            check_address(name)
        self.name = name  # with AUTO, the port that was found
        self._wanted = name
        self.opens = 0
        self.splitter = Splitter()
        self._baud = baud
        self._interval = interval
        self._now = now
        self._serial: serial.Serial | None = None
        self._socket: str | None = None
        self._quiet_since = self._last_line = now()
        self._gaps: deque[float] = deque(maxlen=50)
        self._silences = self._failures = 0
        self._has_read = False

    def resume(self, kept: Sequence[Line]) -> None:
        """A port sends nothing twice."""

    def read(self) -> list[bytes]:
        try:
            port = self._serial or self._open()
            lines = self.splitter.feed(port.read(port.in_waiting or 1))
        except _FAILURES as error:
            self._failures += 1
            if is_address(self.name):
                failure = SourceError(self._explain_network(error), backoff(self._failures))
            else:
                failure = SourceError(self._explain(error), RETRY_SECONDS)
            self.close()
            raise failure from None
        now, self._has_read = self._now(), bool(lines)
        if lines:
            self._gaps.append(now - self._last_line)
            self._quiet_since = self._last_line = now
            self._silences = self._failures = 0
        elif now - self._quiet_since > self._allowed_silence():
            self._silences += 1
            self.close()
            speed = "the speed that its server is set to" if self.name.startswith("socket:") else f"{self._baud} baud"
            network = "the network, and " if is_address(self.name) else ""
            raise SourceError(
                f"{self.name} is open but sends no lines. Check {network}that the sketch runs, at {speed}."
            )
        return lines

    def acknowledge(self) -> None:
        """A board waits for no answer."""

    def recovery(self) -> str | None:
        return f"Lines are arriving from {self.name}." if self._has_read else None

    def counts(self) -> dict[str, int]:
        return {"cut": self.splitter.cut, "reconnects": max(self.opens - 1, 0)}

    def close(self) -> None:
        port, self._serial = self._serial, None
        self.splitter.abandon()
        if port:
            port.close()

    def _open(self) -> serial.Serial:
        self.name = self._locate()
        self._serial = serial.serial_for_url(self.name, self._baud, timeout=READ_SECONDS, exclusive=True)
        self._socket = _socket_of(self.name)
        self._quiet_since = self._now()
        self.opens += 1
        return self._serial

    def _locate(self) -> str:
        if self._wanted == AUTO:
            return find_board()
        # After a glitch on the cable, ttyUSB0 comes back as ttyUSB1, in the same socket.
        if self._socket and not Path(self._wanted).exists() and Path(self._socket).exists():
            return self._socket
        return self._wanted

    def _allowed_silence(self) -> float:
        """Seconds until the port is reopened. That resets an Uno, so they double each time, for slow sketches."""
        expected = max(MISSED_INTERVALS * self._interval, 3 * max(self._gaps, default=0))
        return min(expected * (1 << min(self._silences, 16)), MAX_SILENCE_SECONDS)

    def _explain_network(self, error: Exception) -> str:
        fix = "Check the address, the network, and that its server runs and has no other client."
        if self._serial:
            return f"The connection to {self.name} was lost. {fix}"
        # pyserial words the socket's error into one of its own.
        if isinstance(cause := error.__context__ or error, OSError) and not isinstance(cause, serial.SerialException):
            return f"Cannot connect to {self.name} ({cause.strerror or cause}). {fix}"
        if "expected a string" in str(error):
            return f"{self.name} has an option that is not known. Leave out the ? and what follows it."
        return (
            f"{self.name} answers on the network, but does not agree to RFC 2217 at {self._baud} baud. "
            "If its server passes plain bytes, use socket:// instead."
        )

    def _is_attached(self) -> bool:
        """Linux answers no question about a terminal that has been unplugged."""
        try:
            return bool(self._serial and termios.tcgetattr(self._serial.fileno()))
        except _FAILURES:
            return False

    def _explain(self, error: Exception) -> str:
        code = None if self._serial else getattr(error, "errno", None)
        if code in (errno.EACCES, errno.EPERM):
            return f"Not allowed to open {self.name}. {_how_to_get_access(self.name)}"
        if code in (errno.EBUSY, errno.EAGAIN):
            return (
                f"Another program has {self.name} open. "
                "Close the serial monitor or the other bridge, or stop ModemManager or brltty."
            )
        # pyserial says this both of a port that has gone and of one whose bytes someone else took first.
        if "returned no data" in str(error) and self._is_attached():
            return (
                f"Another program is reading {self.name}, and takes some of its lines. "
                f"Close the serial monitor, screen or cat: `sudo fuser -v {self.name}` names it."
            )
        if isinstance(error, ValueError):
            return f"{self.name} cannot be opened at {self._baud} baud: {error}."
        if code == errno.EISDIR or "Inappropriate ioctl" in str(error):
            return f"{self.name} is not a serial port. To read a recorded file, use `dewline replay`."
        return f"The serial port {self.name} is missing. Check the USB cable and the name, or use --serial auto."


def _how_to_get_access(device: str) -> str:
    try:
        status = Path(device).stat()
        group, user = grp.getgrgid(status.st_gid).gr_name, pwd.getpwuid(os.geteuid()).pw_name
    except (OSError, KeyError):
        return "Add this user to the group that `ls -lL` shows for it."
    if status.st_gid == 0 or not status.st_mode & stat.S_IWGRP:
        return f"Only its owner may use it (its group is {group}). `dewline install` adds a udev rule for it."
    return f"Run `sudo usermod -aG {group} {user}`, then log in again or restart the service."
