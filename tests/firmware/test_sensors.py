import pytest

from tests.support.firmware import HEALTHY, build, dht11, dht22, needs_avr, reply, run

pytestmark = needs_avr


def first_frame(*commands, **settings):
    (frame,) = run(build(**settings), HEALTHY + [(0, command) for command in commands], 2.3).frames
    return frame


def test_a_frame_holds_every_sensor():
    assert first_frame() == {"v": "1", "boot": "1", "seq": "0", "t": "23.4", "rh": "87", "soil": "512", "light": "733"}


@pytest.mark.parametrize(
    ("data", "temperature"),
    [((90, 0, 0, 2), "0.2"), ((90, 0, 0, 0x83), "-0.3"), ((90, 0, 10, 0x81), "-10.1"), ((90, 0, 0, 0x80), "0.0")],
)
def test_a_dht11_has_its_sign_in_the_tenths(data, temperature):
    assert first_frame(reply(*data))["t"] == temperature


# The first four are replies of real sensors, from github.com/arendst/Tasmota/issues/14165.
@pytest.mark.parametrize(
    ("data", "temperature", "humidity"),
    [
        ("039B001DBB", "2.9", "92.3"),
        ("01C880024B", "-0.2", "45.6"),
        ("0233FFF72B", "-0.9", "56.3"),
        ("0211FFF103", "-1.5", "52.9"),
        ("03E88190FC", "-40.0", "100"),
        ("03E8FE7059", "-40.0", "100"),
    ],
)
def test_a_dht22_is_read_with_a_sign_bit_or_in_twos_complement(data, temperature, humidity):
    frame = first_frame("dht 22", "reply " + " ".join(map(str, bytes.fromhex(data))), DHT=22)
    assert (frame["t"], frame["rh"]) == (temperature, humidity)


@pytest.mark.parametrize("timing", ["20 48 22 68", "40 55 30 68", "200 48 30 75", "40 65 24 85", "10000 54 24 71"])
def test_quick_and_slow_sensors_are_read(timing):
    frame = first_frame(f"timing {timing}", dht11(21.5, 85))
    assert (frame["t"], frame["rh"]) == ("21.5", "85")


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("bits 0", "dht_timeout"),
        ("bits 17", "dht_timeout"),
        ("bits 39", "dht_timeout"),
        ("short 1", "dht_timeout"),
        ("reply 87 0 23 4 115", "dht_checksum"),
        (reply(0, 0, 0, 0), "dht_range"),
        (reply(174, 0, 46, 8), "dht_range"),
        (reply(87, 0, 255, 0), "dht_range"),
        (reply(87, 0, 23, 12), "dht_range"),
    ],
)
def test_a_failed_dht_is_named_and_the_other_sensors_still_report(fault, error):
    frame = first_frame(fault)
    assert [frame[key] for key in ("t", "rh", "soil", "light", "err")] == ["", "", "512", "733", error]


def test_the_wrong_kind_of_dht_never_gives_a_reading():
    # As a DHT11's, these bytes would be a believable 1.4 °C and 3.2 %.
    assert first_frame("dht 22", dht22(26.0, 77.0))["err"] == "dht_range"
    assert first_frame(DHT=22)["err"] == "dht_timeout"
    assert first_frame("dht 22", DHT=22)["err"] == "dht_range"  # a DHT11 that answers the short request


def test_a_failed_read_does_not_repeat_the_last_value_and_keeps_the_led_lit():
    station = run(build(INTERVAL=5), [*HEALTHY, (4, "bits 0"), (9, "bits 40")], 13)
    assert station.column("rh") == ["87", "", "87"]
    assert station.times("led", 1) == pytest.approx([2, 7], abs=0.2)
    assert station.times("led", 0) == pytest.approx([2, 12], abs=0.2)


def test_a_locked_dht_comes_back_after_its_power_is_cut():
    station = run(build(INTERVAL=5), [*HEALTHY, (0, "switched"), (3, "lock")], 23)
    assert station.column("t") == ["23.4", "", "", "", "23.4"]
    assert station.column("soil") == ["512"] * 5
    assert station.times("frame") == pytest.approx([2, 7, 12, 17, 22], abs=0.2)


def test_a_locked_dht_on_fixed_power_stays_missing_while_the_other_sensors_report():
    station = run(build(INTERVAL=5), [*HEALTHY, (0, "lock")], 18)
    assert station.column("err") == ["dht_timeout"] * 4
    assert station.column("light") == ["733"] * 4


def test_occasional_failures_cut_no_power():
    steps = [(0, "switched"), (0, "bits 0"), (9, "bits 40"), (14, "bits 0")]
    station = run(build(INTERVAL=5), HEALTHY + steps, 18)
    assert station.column("rh") == ["", "", "87", ""]
    assert [moment for moment in station.times("dht_power", 0) if moment > 0] == []


def test_at_a_long_interval_the_dht_is_read_twice_so_that_its_value_is_current():
    station = run(build(INTERVAL=11), [*HEALTHY, (0, "delayed"), (12, dht11(18.0, 95))], 15.5)
    assert station.column("rh") == ["87", "95"]
    assert station.times("frame") == pytest.approx([4.2, 15.2], abs=0.1)


def test_at_the_default_interval_the_dht_is_read_once():
    assert len(run(build(), HEALTHY, 5).times("dht_request")) == 1


def test_a_dht_that_missed_the_first_of_two_requests_gives_no_old_value():
    steps = [(0, "delayed"), (12, dht11(18.0, 95)), (12, "bits 0"), (14, "bits 40")]
    station = run(build(INTERVAL=11), HEALTHY + steps, 15.5)
    assert station.column("rh") == ["87", ""]
    assert station.column("err") == [None, "dht_timeout"]


def test_a_garbled_first_reply_does_not_spoil_the_second():
    steps = [(0, "reply 87 0 23 4 115"), (3, dht11(23.4, 87))]
    assert run(build(INTERVAL=11), HEALTHY + steps, 4.5).column("rh") == ["87"]


def test_the_leaf_grid_is_powered_only_while_it_is_sampled():
    station = run(build(LEAF=1, INTERVAL=5), [*HEALTHY, (0, "leaf 1023"), (4, "leaf 140")], 7.5)
    assert station.column("leaf") == ["1023", "140"]
    assert station.durations("leaf_power") == pytest.approx([0.03, 0.03], abs=0.005)


def test_the_leaf_value_is_a_median_and_brings_no_other_key():
    frame = first_frame("leaf 0 1023 303 0 301 1023 304 300 0 302", LEAF=1, INTERVAL=5)
    assert frame == {**first_frame(), "leaf": "302"}


def test_the_optional_keys_come_after_light_and_before_the_error():
    frame = first_frame(SHT=41, RAIN=1, LEAF=1)
    assert list(frame) == ["v", "boot", "seq", "t", "rh", "soil", "light", "tips", "leaf", "err"]


def test_the_soil_probe_is_powered_under_one_percent_of_the_time():
    station = run(build(), [*HEALTHY, (0, "switched")], 13)
    powered = station.durations("soil_power")
    assert station.column("soil") == ["512", "512"]
    assert len(powered) == 2
    assert max(powered) < 0.01 * 10


def test_spikes_do_not_move_the_median():
    frame = first_frame("soil 0 1023 503 0 501 1023 504 500 0 502", "light 0 9 8 7 6 5 4 3 2 1")
    assert (frame["soil"], frame["light"]) == ("502", "5")


def test_the_first_conversion_after_a_change_of_pin_is_discarded():
    # Four of the nine kept samples are 900. Keeping the first would make it five, and the median 900.
    counts = "900 900 900 900 900 300"
    frame = first_frame(f"soil {counts}", f"light {counts}")
    assert (frame["soil"], frame["light"]) == ("300", "300")
