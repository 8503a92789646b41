"""Builds the firmware and runs it in simavr. The script's commands are listed in firmware/bench/bench.c."""

import fcntl
import re
import shutil
import subprocess
from binascii import crc_hqx
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

FIRMWARE = Path(__file__).parents[2] / "firmware"
ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")
BENCH = FIRMWARE / "build" / "bench"

needs_avr = pytest.mark.skipif(
    not (shutil.which("avr-g++") and shutil.which("cc") and ARDUINO.is_dir() and Path("/usr/include/simavr").is_dir()),
    reason="needs gcc gcc-avr avr-libc arduino-core-avr libsimavr-dev libelf-dev",
)


def make(*arguments):
    (FIRMWARE / "build").mkdir(exist_ok=True)
    with (FIRMWARE / "build" / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run in several processes
        command = ["make", "--silent", "--no-print-directory", "-C", FIRMWARE, *arguments]
        return subprocess.run(command, capture_output=True, text=True)


@cache
def build(**settings):
    """The path of the ELF with these settings, such as DHT=22."""
    made = make("bench", "elf-path", *(f"{name}={value}" for name, value in settings.items()))
    assert made.returncode == 0, made.stderr
    assert "warning:" not in made.stderr.replace("make: warning:", ""), made.stderr
    return Path(made.stdout.strip())


def reply(*data):
    """The command that makes a DHT send these four bytes and their checksum."""
    return "reply " + " ".join(str(byte) for byte in (*data, sum(data) % 256))


def dht11(temperature, humidity):
    whole, tenths = divmod(round(abs(temperature) * 10), 10)
    return reply(humidity, 0, whole, tenths | (0x80 if temperature < 0 else 0))


def dht22(temperature, humidity):
    raw = round(abs(temperature) * 10) | (0x8000 if temperature < 0 else 0)
    return reply(*divmod(round(humidity * 10), 256), *divmod(raw, 256))


def sht_reply(temperature, humidity):
    """The command that makes an SHT send these two raw 16-bit values, each with its CRC."""
    values = [raw.to_bytes(2, "big") for raw in (temperature, humidity)]
    return "sht_reply " + " ".join(str(byte) for value in values for byte in (*value, _crc8(value)))


def _crc8(data):
    crc = 0xFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1) ^ (0x131 if crc & 0x80 else 0)
    return crc


HEALTHY = [(0, dht11(23.4, 87)), (0, "soil 512"), (0, "light 733")]


def script(steps):
    return "".join(f"{moment} {command}\n" for moment, command in sorted(steps, key=lambda step: step[0])).encode()


@dataclass
class Run:
    output: bytes
    trace: str

    @property
    def frames(self):
        """Each line's fields. Fails unless the output is whole frames with the right CRC and nothing else."""
        frames = []
        for line in self.output.splitlines(keepends=True):
            match = re.fullmatch(rb"\$(DEW,(.*))\*([0-9A-F]{4})\r\n", line)
            assert match, line
            assert int(match[3], 16) == crc_hqx(match[1], 0xFFFF), line
            frames.append(dict(field.split("=") for field in match[2].decode().split(",")))
        return frames

    def column(self, key):
        return [frame.get(key) for frame in self.frames]

    def times(self, what, value=1):
        """When the bench traced this event, in seconds."""
        return [float(moment) for moment in re.findall(rf"^([\d.]+) {what} {value}$", self.trace, re.MULTILINE)]

    def durations(self, what):
        """How long a pin stayed high each time, in seconds."""
        return [off - on for on, off in zip(self.times(what, 1), self.times(what, 0), strict=True)]

    def final_value(self, what):
        """A total that the bench reports at the end of a run."""
        return int(re.search(rf" {what} (\d+)$", self.trace, re.MULTILINE)[1])


def run(elf, steps, seconds, bootloader=None):
    """Run for `seconds` of simulated time. `steps` are (seconds, command) pairs."""
    command = [BENCH, elf, bootloader] if bootloader else [BENCH, elf]
    done = subprocess.run(command, input=script([*steps, (seconds, "end")]), capture_output=True)
    assert done.returncode == 0, done.stderr
    return Run(done.stdout, done.stderr.decode())
