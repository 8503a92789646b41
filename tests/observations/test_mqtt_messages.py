"""From MQTT messages to readings and findings. The messages are written after each maker's documentation."""

import json
import random
import shlex

import pytest

from dewline import times
from dewline.locales import render
from dewline.times import HOUR, MINUTE, SECOND
from dewline_edge.topics import Message, to_line
from tests.support.farm import START, Farm

EVENTS, UP = "rtl_433/pi/events", "v3/farm@ttn/devices/north/up"
NEXUS = {"time": "2025-03-01 00:00:00", "model": "Nexus-TH", "id": 42, "channel": 2, "battery_ok": 1}


def line(topic, payload, **marks):
    return to_line(Message(topic, (payload if isinstance(payload, str) else json.dumps(payload)).encode(), 1, **marks))


def send(farm, *lines, at=START, step=5):
    farm.send(farm.lines([(at + index * step, each) for index, each in enumerate(lines)]))
    farm.hub.run_pending_jobs()


def uplink(decoded, **more):
    return line(UP, {"end_device_ids": {"device_id": "north"}, **more, "uplink_message": {"decoded_payload": decoded}})


def esphome(**values):
    return [line(f"vines/sensor/{name}/state", str(value)) for name, value in values.items()]


def readings(farm):
    names = ("temperature", "humidity", "soil", "light", "rain", "leaf_wetness", "wind", "solar")
    return [{name: float(row[name]) for name in names if row[name]} for row in farm.export("readings")]


def said(farm, kind):
    return next(render(each.message) for each in farm.health().findings if each.kind == kind)


AIR = {"temperature": 20, "humidity": 71}
CASES = {
    "Tasmota in Fahrenheit, beside its chip": [
        line("tele/shed/LWT", "Online"),
        line("tele/shed/STATE", {"Time": "2025-03-01T01:00:00", "Wifi": {"RSSI": 76}}),
        line("stat/shed/STATUS10", {"StatusSNS": {"AM2301": {"Temperature": 50, "Humidity": 50}, "TempUnit": "F"}}),
        line(
            "tele/shed/SENSOR",
            {"AM2301": {"Temperature": 68, "Humidity": 71, "DewPoint": 58}, "ESP32": {"Temperature": 118}}
            | {"TempUnit": "F"},
        ),
    ],
    "Tasmota with a probe": [
        line(
            "tele/shed/SENSOR",
            {"DS18B20": {"Id": "01144A0CB2AA", "Temperature": 9}, "SHT3X-0x44": {"Temperature": 20, "Humidity": 71}},
        )
    ],
    "ESPHome": [
        line("vines/status", "online"),
        line("vines/debug", "[D][sensor:094]: 'Temperature': Sending state 25.0 °C"),
        *esphome(internal_temperature=48, sht31_humidity=71, wifi_signal=-67, sht31_temperature=20.0),
    ],
    "Zigbee2MQTT": [
        line("zigbee2mqtt/bridge/logging", {"level": "info", "temperature": 3}),
        line("zigbee2mqtt/plug", {"device_temperature": 35, "power": 4}),
        line("zigbee2mqtt/lamp", {"brightness": 90, "color_temp": 40}),
        line("zigbee2mqtt/vines/set", {"temperature": 1}),
        line("zigbee2mqtt/vines", AIR | {"device_temperature": 27, "temperature_sensitivity": 0.5, "battery": 90}),
    ],
    "rtl_433 in both forms, repeated": 2
    * [
        line(EVENTS, NEXUS | {"temperature_F": 68.0, "humidity": 71}),
        line("rtl_433/pi/devices/Nexus-TH/2/42/id", "42"),
        line("rtl_433/pi/devices/Nexus-TH/2/42/temperature_F", "68.000"),
        line("rtl_433/pi/devices/Nexus-TH/2/42/humidity", "71"),
    ],
    "The Things Stack, with a probe": [uplink({"BatV": 3.05, "TempC_DS": 9.5, "TempC_SHT": "20.00", "Hum_SHT": 71})],
    "labelled text": [line("farm/north", "T=20 H=71")],
}


@pytest.mark.parametrize("case", CASES)
def test_each_kind_of_device_gives_one_reading_of_the_air(case, farm):
    for index, each in enumerate(CASES[case]):
        send(farm, each, at=START + 5 * index)
    assert readings(farm) == [AIR]
    assert farm.notices() == {}
    assert farm.health().lines == len(CASES[case])
    assert farm.derived() == farm.rebuilt()


def test_rtl_433s_rain_is_a_counter_and_its_gusts_are_not_wind(farm):
    for minute, inches in enumerate((12.00, 12.00, 12.05)):
        air = NEXUS | {"temperature_C": 20, "humidity": 71, "wind_avg_km_h": 18, "wind_max_km_h": 50}
        other = NEXUS | {"rain_in": inches, "rain_rate_in_h": 1, "wind_dir_deg": 45}
        send(farm, line(EVENTS, air), line(EVENTS, other), at=START + minute * MINUTE, step=18 * SECOND)
    assert readings(farm)[1:] == [AIR | {"wind": 5, "rain": 0}, AIR | {"wind": 5, "rain": pytest.approx(1.27)}]


def test_the_esphome_examples_gauge_is_read_and_a_failed_sensor_is_missing(farm):
    send(farm, *esphome(temperature=20, humidity=71, rain_total_mm=0.28), step=2 * SECOND)
    send(farm, *esphome(temperature="nan", humidity="nan", rain_total_mm=0.84), at=START + MINUTE, step=2 * SECOND)
    assert readings(farm)[1:] == [{"rain": pytest.approx(0.56)}]


def test_a_value_of_doubtful_form_is_listed_as_unread_until_it_is_named(farm, dewline):
    for minute in (0, 1):
        send(farm, *esphome(temperature=20, humidity=71, rain=0.1 * minute), at=START + minute * MINUTE)
    assert (readings(farm), farm.health().unread) == ([AIR, AIR], ["rain"])
    assert dewline("station", "set", "north", "--columns", "rain=rain:counter:in").returncode == 0
    assert readings(farm)[-1] == AIR | {"rain": pytest.approx(2.54)}


def test_fahrenheit_that_does_not_say_so_is_asked_about(farm, dewline):
    send(farm, *esphome(temperature=68, humidity=71))
    assert "--units" in said(farm, "needs")
    dewline("station", "set", "north", "--units", "f")
    assert readings(farm) == [AIR]


def test_a_retained_or_undated_waiting_message_is_no_reading(farm):
    send(farm, line("z/vines", AIR, retained=True), line("z/dead", AIR, retained=True))
    assert "retained" in said(farm, "not_understood")
    send(farm, line("z/vines", AIR | {"Time": "2025-03-01T00:00:00"}, queued=True), at=START + SECOND)
    assert "waited at the broker" in said(farm, "not_understood")
    assert readings(farm) == []
    send(farm, line("z/vines", AIR), at=START + MINUTE)
    assert (readings(farm), farm.notices()) == ([AIR], {})


@pytest.mark.parametrize(
    ("data", "time"),
    [
        (uplink(AIR, received_at="2025-02-28T21:00:00.123456789Z"), "2025-02-28T21:00:00.123Z"),
        (uplink(AIR, received_at="2019-01-01T00:00:00Z"), "2025-03-01"),
        (uplink(AIR, received_at="2025-03-02T00:00:00Z"), "2025-03-01"),
        (uplink(AIR, received_at="2025-13-45T00:00:00Z"), "2025-03-01"),
        (line("tele/a/SENSOR", AIR | {"Time": "2025-02-28T22:00:00+01:00"}, queued=True), "2025-02-28T21:00:00Z"),
        (line("tele/a/SENSOR", AIR | {"Time": "2025-02-28T22:00:00+01:00"}), "2025-03-01"),
    ],
)
def test_a_senders_time_is_used_only_when_it_is_believable(data, time, farm):
    send(farm, data)
    assert farm.health().last_reading == times.parse(time)
    assert farm.derived() == farm.rebuilt()


TWO = {
    "two_sensors": [line(EVENTS, NEXUS | AIR), line(EVENTS, NEXUS | {"id": 7, "temperature": 5, "humidity": 40})],
    "two_values": [uplink({"TempC_SHT": 20, "Hum_SHT": 71, "Ext_TempC_SHT": 5, "Ext_Hum_SHT": 40})],
}


@pytest.mark.parametrize("kind", TWO)
def test_two_sensors_give_no_reading_until_the_findings_command_is_run(kind, farm, dewline):
    for each in TWO[kind]:
        send(farm, each)
    assert readings(farm) == []
    assert dewline(*shlex.split(said(farm, kind).split("`")[1])[1:]).returncode == 0
    assert (readings(farm), farm.notices()) == ([AIR], {})


def test_a_second_sensor_that_turns_up_late_leaves_the_earlier_readings(farm):
    send(farm, line("z/vines", AIR))
    send(farm, line("z/kitchen", AIR), line("z/vines", AIR), at=START + 3 * HOUR)
    assert "z/vines, z/kitchen" in said(farm, "two_sensors")
    assert readings(farm) == [AIR]
    assert farm.derived() == farm.rebuilt()


def test_a_new_topic_leaves_the_old_sensors_readings(farm, dewline):
    send(farm, line("z/old", AIR))
    dewline("station", "set", "north", "--topic", "z/new")
    assert readings(farm) == [AIR]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (line(UP, {"end_device_ids": {}, "uplink_message": {"frm_payload": "AQI="}}), "payload formatter"),
        (line("a/b", '{"temperature": 2'), "JSON is cut short"),
        (line("a/b", '{"a":' * 3000), "JSON is cut short"),
        (line("a/b", {"x1": 20, "x2": 71}), "(x1, x2)"),
        (line("a/b", "x" * 20_000), "over 16 KiB"),
        (line("a/b", "online"), "no measurement: 'online'"),
        (line("a/b", {"AM2301": {"Temperature": None, "Humidity": None}}), "the sensor's wires"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_message_that_is_not_understood_is_kept_and_the_station_says_why(data, words, farm):
    send(farm, data)
    assert farm.health().lines == 1
    assert words in said(farm, "not_understood")


def test_values_join_alike_whatever_the_batches_and_their_order(farm, tmp_path):
    chance, stamped, time = random.Random(1), [], START
    for _ in range(300):
        time += chance.choice([3, 900, 10 * SECOND, 28 * SECOND, 31 * SECOND, MINUTE])
        name = chance.choice(["temperature", "humidity", "soil_moisture", "rain_step_mm"])
        stamped.append((time, *esphome(**{name: chance.randint(20, 22)})))
    lines = farm.lines(stamped)
    batches = [lines[start : start + 3] for start in range(0, len(lines), 3)]
    chance.shuffle(batches)
    for batch in [lines[:40], *batches]:
        farm.send(batch)
    with Farm(tmp_path / "at-once") as calm:
        calm.send(lines)
        assert len(calm.derived()[0]) > 100
        assert farm.derived()[0] == calm.derived()[0]
