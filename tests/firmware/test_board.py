import re
import subprocess
from itertools import pairwise

import pytest

from tests.support.firmware import ARDUINO, HEALTHY, build, needs_avr, run

pytestmark = needs_avr

OLD_BOOTLOADER = ARDUINO / "bootloaders/atmega/ATmegaBOOT_168_atmega328.hex"


def intervals(station):
    return [later - earlier for earlier, later in pairwise(station.times("frame"))]


def test_it_sends_every_ten_seconds_and_sleeps_between():
    station = run(build(), HEALTHY, 23)
    assert station.column("seq") == ["0", "1", "2"]
    assert intervals(station) == pytest.approx([10, 10], abs=0.01)
    assert station.times("reset") == []
    assert station.final_value("asleep_percent") >= 90
    assert station.final_value("stack_bytes") < 256


def test_a_modem_probe_changes_nothing():
    probe = "input " + " ".join(map(str, b"AT\r+++ATE0\r"))
    # From before the DHT's first reply until after the frame, and on into the sleep after it.
    moments = [2 + step / 100 for step in range(20)] + [3, 4, 5, 6]
    probed = run(build(INTERVAL=5), HEALTHY + [(moment, probe) for moment in moments], 8)
    assert probed.column("t") == ["23.4", "23.4"]
    assert probed.output == run(build(INTERVAL=5), HEALTHY, 8).output


def test_the_interval_holds_when_millis_wraps():
    elf = build(INTERVAL=5)
    symbols = subprocess.run(["avr-nm", elf], capture_output=True, text=True, check=True).stdout

    def overwrite(name, value):
        address = int(re.search(rf"^0080(\w+) . {name}$", symbols, re.MULTILINE)[1], 16)
        return f"ram {address} " + " ".join(map(str, value.to_bytes(4, "little")))

    # Moving the clock ends the warm-up, so the first interval starts 7 s before the wrap and the second spans it.
    station = run(elf, [*HEALTHY, (1.5, overwrite("timer0_millis", 2**32 - 7000))], 17)
    assert station.times("frame")[0] == pytest.approx(1.6, abs=0.1)
    assert intervals(station) == pytest.approx([5, 5, 5], abs=0.01)
    assert station.column("t") == ["23.4"] * 4


def test_the_watchdog_ends_a_hang_with_one_reset_and_the_reboot_is_counted():
    station = run(build(), [*HEALTHY, (3, "hang")], 10)
    assert station.times("reset") == pytest.approx([7], abs=0.2)
    assert [(frame["boot"], frame["seq"], frame["t"]) for frame in station.frames] == [
        ("1", "0", "23.4"),
        ("2", "0", "23.4"),
    ]


def test_the_old_bootloader_loops_after_a_watchdog_reset_unless_it_is_built_without():
    looping = run(build(), [*HEALTHY, (4, "hang")], 8.5, OLD_BOOTLOADER)
    assert len(looping.times("reset")) > 10

    without_watchdog = run(build(WATCHDOG=0), [*HEALTHY, (4, "hang"), (9, "reset")], 13, OLD_BOOTLOADER)
    assert without_watchdog.times("reset") == []
    assert without_watchdog.column("boot") == ["1", "2"]


@pytest.mark.parametrize(("stored", "boot"), [("255 255", "1"), ("255 0", "256"), ("254 255", "65535")])
def test_the_boot_count_goes_on_from_the_eeprom(stored, boot):
    assert run(build(), [*HEALTHY, (0, f"eeprom {stored}")], 2.3).column("boot") == [boot]


def test_a_flickering_supply_does_not_wear_the_eeprom():
    resets = [(moment / 4, "reset") for moment in range(1, 9)]
    assert run(build(), HEALTHY + resets, 4.3).column("boot") == ["1"]
