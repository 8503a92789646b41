import pytest

from tests.support.firmware import build, needs_avr, run, sht_reply

pytestmark = needs_avr

SHT31, SHT41 = 31, 41
# 25 °C, and 50 % from an SHT31 or 56.5 % from an SHT41.
REPLY = sht_reply(0x6666, 0x8000)


def run_sht(model, steps, seconds):
    healthy = [(0, f"sht {model // 10}"), (0, REPLY), (0, "soil 512"), (0, "light 733")]
    return run(build(SHT=model, INTERVAL=5), healthy + steps, seconds)


def first_frame(model, *commands):
    (frame,) = run_sht(model, [(0, command) for command in commands], 2.3).frames
    return frame


# Both datasheets give -45 + 175 x for degrees, where x is the raw value over 65535.
# Percent is 100 x for an SHT3x, and -6 + 125 x for an SHT4x.
@pytest.mark.parametrize(
    ("model", "reply", "temperature", "humidity"),
    [
        (SHT31, "sht_reply 0x66 0x66 0x93 0xBE 0xEF 0x92", "25.0", "74.6"),  # BE EF 92 is the datasheets' CRC example
        (SHT41, "sht_reply 0x66 0x66 0x93 0xBE 0xEF 0x92", "25.0", "87.2"),
        (SHT31, sht_reply(16740, 65535), "-0.3", "100"),
        (SHT31, sht_reply(1873, 655), "-40.0", "1"),
        (SHT41, sht_reply(46811, 55522), "80.0", "99.9"),
        (SHT41, sht_reply(20000, 57000), "8.4", "100"),  # 102.7 %, as in fog
    ],
)
def test_raw_values_become_degrees_and_percent(model, reply, temperature, humidity):
    frame = first_frame(model, reply)
    assert (frame["t"], frame["rh"], frame.get("err")) == (temperature, humidity, None)


@pytest.mark.parametrize("model", [SHT31, SHT41])
def test_a_sensor_at_the_other_address_is_found(model):
    assert first_frame(model, f"sht {model // 10} 0x45")["t"] == "25.0"


@pytest.mark.parametrize(
    ("model", "fault", "error"),
    [
        (SHT31, "sht 0", "sht_timeout"),
        (SHT31, "sht 4", "sht_timeout"),  # the other family, whose humidity has another scale
        (SHT41, "sht 3", "sht_timeout"),
        (SHT31, "sht_short 1 0", "sht_bus"),
        (SHT31, "sht_short 0 1", "sht_bus"),
        (SHT31, "sht_reply 0x66 0x67 0x93 0xBE 0xEF 0x92", "sht_checksum"),
        (SHT41, "sht_reply 0x66 0x66 0x93 0xBE 0xEE 0x92", "sht_checksum"),
        (SHT31, sht_reply(65535, 30000), "sht_range"),
        (SHT41, sht_reply(26214, 0), "sht_range"),
    ],
)
def test_a_failure_is_named_and_the_other_sensors_still_report(model, fault, error):
    frame = first_frame(model, fault)
    assert [frame[key] for key in ("t", "rh", "soil", "light", "err")] == ["", "", "512", "733", error]


@pytest.fixture(scope="module")
def reply_starts():
    return run_sht(SHT31, [], 2.3).times("sht_reply")[0]


@pytest.mark.parametrize("short", ["sht_short 1 0", "sht_short 0 1"])
def test_a_line_that_sticks_during_a_reply_costs_only_that_reading(short, reply_starts):
    station = run_sht(SHT31, [(reply_starts + 0.002, short), (5, "sht_short 0 0")], 7.3)
    assert station.column("err") == ["sht_checksum", None]
    assert station.times("frame") == pytest.approx([2.1, 7.1], abs=0.1)


def test_a_sensor_left_holding_the_data_line_by_a_reset_is_freed(reply_starts):
    # The reply's first four bits are zeros, so the sensor is holding SDA low when the board resets.
    station = run_sht(SHT31, [(0, sht_reply(0x0FFF, 0x8000)), (reply_starts + 0.0002, "reset")], 4.4)
    assert [(frame["boot"], frame["t"]) for frame in station.frames] == [("2", "-34.1")]


def test_a_locked_sensor_comes_back_after_its_power_is_cut():
    station = run_sht(SHT41, [(0, "switched"), (1, "sht_lock")], 17.3)
    assert station.column("err") == ["sht_bus"] * 3 + [None]
    assert station.times("frame") == pytest.approx([2.1, 7.1, 12.1, 17.1], abs=0.1)


def test_the_board_never_puts_5_volts_on_the_bus():
    station = run_sht(SHT41, [], 2.3)
    assert station.column("rh") == ["56.5"]
    assert station.times("i2c_5_volts") == []
