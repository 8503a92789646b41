import pytest

from tests.support.firmware import HEALTHY, build, dht11, needs_avr, run, sht_reply

pytestmark = needs_avr


def tip(start, duration=0.05):
    return [(start, "gauge 1"), (start + duration, "gauge 0")]


def bounces(start, duration, period):
    """The switch closes and opens once every `period`, and ends up open."""
    return [step for n in range(round(duration / period)) for step in tip(start + n * period, period / 2)]


def run_gauge(steps, seconds=2.3):
    return run(build(RAIN=1, INTERVAL=5), HEALTHY + steps, seconds)


def test_tips_add_up_from_boot_through_warm_up_and_sleep():
    station = run_gauge(tip(1) + tip(3) + tip(5), 12.3)
    assert station.column("tips") == ["1", "3", "3"]
    assert station.column("leaf") == [None] * 3
    assert station.final_value("asleep_percent") >= 90


def test_the_count_restarts_with_each_boot():
    station = run_gauge([*tip(0.5), *tip(1), (3, "reset"), *tip(4)], 5.3)
    assert [(frame["boot"], frame["tips"]) for frame in station.frames] == [("1", "2"), ("2", "1")]


def test_a_tip_that_bounces_on_closing_and_opening_counts_once():
    steps = bounces(1, 0.01, 0.001) + tip(1.011) + bounces(1.07, 0.08, 0.02)
    assert run_gauge(steps).column("tips") == ["1"]


def test_spikes_from_the_cable_are_not_tips():
    spikes = [step for n in range(20) for step in tip(0.5 + n * 0.0503, 0.002)]
    assert run_gauge(spikes).column("tips") == ["0"]


def test_a_switch_that_stays_closed_counts_once_and_not_again_at_the_next_boot():
    assert run_gauge([(0.5, "gauge 1"), (3, "reset")], 5.3).column("tips") == ["1", "0"]


def test_no_tip_is_lost_at_nine_a_second_while_a_failed_dht_is_restarted():
    # More tips than a byte can count, each of them only 4 ms long.
    steps = [step for n in range(270) for step in tip(0.2 + n / 9, 0.004)]
    station = run_gauge([(0, "switched"), (0, "lock"), *steps], 32.3)
    assert station.column("rh")[2:4] == ["", "87"]
    assert station.column("tips")[-1] == "270"


@pytest.mark.parametrize("timing", ["20 48 22 68", "200 48 30 75", "40 65 24 85"])
def test_a_tip_during_the_dhts_reply_is_counted_and_the_reply_is_read(timing):
    sensor = [(0, f"timing {timing}"), (0, dht11(21.5, 85))]
    (reply_starts,) = run_gauge(sensor).times("dht_request")
    # The reply lasts over 4 ms, and the switch first bounces faster than the reply's bits.
    steps = bounces(reply_starts, 0.0008, 0.00002) + tip(reply_starts + 0.0009, 0.0031)
    (frame,) = run_gauge(sensor + steps).frames
    assert (frame["t"], frame["rh"], frame["tips"]) == ("21.5", "85", "1")


def test_a_tip_during_an_shts_reply_is_counted_and_the_reply_is_read():
    elf, sensor = build(SHT=41, RAIN=1, LEAF=1), [(0, "sht 4"), (0, sht_reply(0x6666, 0x8000))]
    (reply_starts,) = run(elf, sensor, 2.3).times("sht_reply")
    (frame,) = run(elf, sensor + tip(reply_starts, 0.004), 2.3).frames
    assert (frame["t"], frame["rh"], frame["tips"]) == ("25.0", "56.5", "1")
