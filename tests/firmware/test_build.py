import re
import shutil
import subprocess

import pytest

from tests.support.firmware import ARDUINO, FIRMWARE, build, dht11, make, needs_avr, run
from tests.support.recordings import LOGS, RECORDINGS, record

pytestmark = needs_avr

EVERY_PART = {"SHT": 41, "RAIN": 1, "LEAF": 1}


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("settings", [{}, {"DHT": 22}, EVERY_PART])
def test_it_takes_under_8_kb_of_flash_and_512_bytes_of_ram(settings):
    text, data, bss = map(int, output_of("avr-size", build(**settings)).splitlines()[1].split()[:3])
    assert text + data < 8192
    assert data + bss < 512


@pytest.mark.parametrize("settings", [{}, EVERY_PART])
def test_it_has_no_heap(settings):
    symbols = output_of("avr-nm", build(**settings))
    assert " main\n" in symbols
    assert not re.search(r" (malloc|realloc|free|__brkval)$", symbols, re.MULTILINE)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("DHT=12", "DHT must be 11 or 22"),
        ("INTERVAL=1", "INTERVAL must be from 5"),
        ("WATCHDOG=2", "WATCHDOG must be 0 or 1"),
        ("SHT=21", "SHT must be 30, 31"),
        ("RAIN=2", "RAIN must be 0 or 1"),
        ("LEAF=2", "LEAF must be 0 or 1"),
    ],
)
def test_a_wrong_setting_stops_the_build(setting, message):
    made = make(setting)
    assert made.returncode != 0
    assert message in made.stderr


def test_flashing_writes_the_build_with_the_settings_asked_for():
    commands = make("--dry-run", "flash", "DHT=22", "PORT=/dev/ttyUSB3", "BAUD=57600").stdout
    assert "-P '/dev/ttyUSB3' -b 57600 -D -U flash:w:build/uno-DHT22/dewline.hex:i" in commands


@pytest.mark.skipif(not shutil.which("arduino-builder"), reason="needs arduino-builder")
def test_the_arduino_ide_builds_a_working_sketch_with_no_library(tmp_path):
    output_of(
        *("arduino-builder", "-compile", "-fqbn", "arduino:avr:uno", "-build-path", tmp_path),
        *("-hardware", ARDUINO.parents[1], "-tools", "/usr/bin"),
        # Without the IDE's own package, only this folder says how to run ctags.
        *("-hardware", "/usr/share/arduino-builder"),
        # Debian's compiler is too old for the core's String class, whatever the sketch.
        *("-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"),
        FIRMWARE / "dewline" / "dewline.ino",
    )
    build()  # for the bench
    assert run(tmp_path / "dewline.ino.elf", [(0, dht11(23.4, 87))], 3).column("t") == ["23.4"]


@pytest.mark.parametrize("name", RECORDINGS)
def test_the_recorded_logs_are_what_the_firmware_sends(name):
    assert record(name) == (LOGS / name).read_bytes()


def test_every_firmware_log_is_a_recording():
    assert {path.name for path in LOGS.glob("firmware-*.log")} == set(RECORDINGS)
