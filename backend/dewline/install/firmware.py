"""Building the station's firmware for the sensors that it has, and writing it to the board."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import dewline
from dewline.errors import BadInput, Failure

DHTS = (11, 22)
SHTS = (30, 31, 35, 40, 41, 45)
INTERVALS = range(5, 601)
# With no board answering, avrdude tries ten times, for five seconds each.
WRITE_SECONDS = 120

_PACKAGES = "make gcc-avr avr-libc arduino-core-avr avrdude"


@dataclass(frozen=True)
class Options:
    """The settings of the sketch's settings.h. An `sht` is read in place of the DHT."""

    dht: int = 11
    sht: int | None = None
    rain: bool = False
    leaf: bool = False
    interval: int = 10
    old_bootloader: bool = False

    def __post_init__(self) -> None:
        if self.dht not in DHTS:
            raise BadInput("error.flash.choice", option="--dht", choices=list(map(str, DHTS)))
        if self.sht not in (None, *SHTS):
            raise BadInput("error.flash.choice", option="--sht", choices=list(map(str, SHTS)))
        if self.interval not in INTERVALS:
            raise BadInput("error.flash.interval", least=INTERVALS[0], most=INTERVALS[-1])

    @property
    def sensor(self) -> str:
        return f"SHT{self.sht}" if self.sht else f"DHT{self.dht}"

    @property
    def baud(self) -> int:
        return 57600 if self.old_bootloader else 115200

    @property
    def variables(self) -> list[str]:
        # After a watchdog reset, the old bootloader never starts the sketch again.
        values = {"DHT": self.dht, "SHT": self.sht or 0, "RAIN": self.rain, "LEAF": self.leaf}
        values |= {"INTERVAL": self.interval, "WATCHDOG": not self.old_bootloader}
        return [f"{name}={value:d}" for name, value in values.items()]


def sources() -> Path:
    """A wheel has them inside the package, and a checkout at its top."""
    package = Path(dewline.__file__).parent
    return package / "firmware" if (package / "firmware").is_dir() else package.parents[1] / "firmware"


def require(*programs: str) -> None:
    for program in programs:
        if not shutil.which(program):
            raise Failure("error.flash.no_program", program=program, packages=_PACKAGES)


@contextmanager
def built(options: Options) -> Iterator[Path]:
    """The firmware as an Intel HEX file. It is built in a copy of the sources, since they may belong to root."""
    require("make", "avr-g++")
    with tempfile.TemporaryDirectory(prefix="dewline-firmware-") as folder:
        shutil.copytree(sources() / "dewline", Path(folder, "dewline"))
        shutil.copy(sources() / "Makefile", folder)
        done = subprocess.run(["make", "--silent", *options.variables], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise Failure("error.flash.build", problem=_ending(done.stderr), packages=_PACKAGES)
        yield next(Path(folder).glob("build/*/dewline.hex"))


def write(image: Path, port: str, baud: int) -> None:
    """avrdude reads the firmware back, and fails if it differs."""
    command = ["avrdude", "-p", "atmega328p", "-c", "arduino", "-P", port, "-b", str(baud), "-D"]
    command += ["-U", f"flash:w:{image}:i"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=WRITE_SECONDS)
    except subprocess.TimeoutExpired:
        raise Failure("error.flash.no_answer", port=port) from None
    if done.returncode and any(sign in done.stderr for sign in ("not in sync", "not responding")):
        raise Failure("error.flash.no_answer", port=port)
    if done.returncode:
        raise Failure("error.flash.write", port=port, problem=_ending(done.stderr))


def _ending(output: str) -> str:
    return "\n".join([line for line in output.splitlines() if line.strip()][-6:])
