"""Serial logs: any prefix with any payload."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from dewline import times
from dewline.errors import BadInput
from dewline.formats import frame
from tests.support.logs import BY_POSITION, PAYLOADS, SAMPLES, asked, decoded, moments, read, weather

ZONE = "America/Sao_Paulo"
BEGIN = datetime(2024, 12, 31, 23, 59, 40, tzinfo=ZoneInfo(ZONE))

# Each with the options that it needs.
PREFIXES = {
    "none": (lambda at: "", {"start": "2024-12-31T23:59:40"}),
    "arduino ide": (lambda at: f"{at:%H:%M:%S}.000 -> ", {"start": "2024-12-31"}),
    "arduino ide, unpadded": (lambda at: f"{at.hour}:{at.minute}:{at:%S}.000 -> ", {"start": "2024-12-31"}),
    "platformio": (lambda at: f"{at:%H:%M:%S}.000 > ", {"name": "device-monitor-241231-235938.log"}),
    "minicom": (lambda at: f"[{at:%Y-%m-%d %H:%M:%S}] ", {}),
    "tera term": (lambda at: f"[{at:%Y-%m-%d %H:%M:%S}.000] ", {}),
    "old tera term": (lambda at: f"[{at:%a %b %d %H:%M:%S}.000 {at.year}] ", {}),
    "ts": (lambda at: f"{at:%b %d %H:%M:%S} ", {"start": "2024-12-31"}),
    "syslog": (lambda at: f"{at:%b} {at.day:2} {at:%H:%M:%S} ", {"start": "2024-12-31"}),
    "grabserial": (lambda at: f"[{(at - BEGIN).seconds + 3:.6f} 0.010000] ", {"start": "2024-12-31T23:59:40"}),
    "grabserial, system time": (lambda at: f"[{at:%H:%M:%S}.000000 0.010000] ", {"start": "2024-12-31"}),
    "epoch": (lambda at: f"{at.timestamp():.6f} ", {}),
    "epoch milliseconds": (lambda at: f"{at.timestamp() * 1000:.0f},", {}),
    "tab": (lambda at: f"{at:%Y-%m-%d %H:%M:%S}\t", {}),
    "python logging": (lambda at: f"{at:%Y-%m-%d %H:%M:%S},000 - ", {}),
    "day first": (lambda at: f"{at:%d/%m/%Y %H:%M:%S};", {}),
    "twelve hours": (lambda at: f"{at:%m/%d/%Y %I:%M:%S %p} | ", {}),
    "offset": (lambda at: f"{at.isoformat()} ", {}),
    "bridge --record": (lambda at: f"[{at.astimezone(ZoneInfo('UTC')):%Y-%m-%dT%H:%M:%S}.000Z] ", {}),
}


@pytest.mark.parametrize("prefix", PREFIXES)
def test_every_payload_is_read_after_every_prefix_across_new_year(prefix):
    stamp, for_prefix = PREFIXES[prefix]
    instants = [BEGIN + timedelta(seconds=10 * index) for index in range(len(SAMPLES))]
    for payload, (form, for_payload) in PAYLOADS.items():
        log = f"{stamp(BEGIN)}DHT11 test, version 2\n"
        for at, (t, h, s, light) in zip(instants, SAMPLES, strict=True):
            text = form.format(t=t, h=h, s=s, l=light) if form else frame.encode(1, 1, t, h, s, light).decode()
            log += "".join(f"{stamp(at)}{line}\r\n" for line in text.split("\n"))
        try:
            found = [
                (r.time, r.temperature, r.humidity, r.soil_raw, r.light_raw)
                for r in read(log, tz=ZONE, **for_prefix | for_payload)
            ]
        except BadInput as error:
            found = str(error)
        assert found == [(times.from_datetime(at), *each) for at, each in zip(instants, SAMPLES, strict=True)], payload


START = {"start": "2025-03-14T10:00:00"}


@pytest.mark.parametrize(
    "line",
    [
        "Temperature: 64.40°F 18.00°C Humidity: 88%",
        "Temp (F): 64.4, Temp (C): 18.0, RH: 88",
        "Temp: 18,0 °C, Umidade: 88,0 %",
        "Soil temp: 12.0  Air temp: 18.0  Dew point: 15.9  Humidity: 88",
        "Status: OK  Temp: 18.0  Hum: 88",
        "Max temp: 30 Min temp: 2 Temp: 18 Hum: 88",
        "[DHT11] Temperature = 18.00 C ; Humidity = 88.00 %RH",
        "Sample OK: Temp: 18 *C, Hum: 88 %",
        "Pressure: 1013 hPa Temperature: 18.0 Humidity: 88",
        "Soil: T=12.0 H=40\nAir: T=18.0 H=88",
        "Temperature: 18.00 *C\nTemperature: 64.40 *F\nHumidity: 88 %",
        "Temperatura do ar: 18.0\nTemperatura do solo: 12.0\nUmidade relativa: 88",
        "Temperatura: 18.0 graus Celsius | Umidade: 88 por cento",
        "\x1b[32mTemp: 18.0\x1b[0m Hum: 88",
        "temp,18.0,hum,88",
        "Sample OK: 18 *C, 88 H",
        "Indoor temp: 25 Hum: 50\nTemp: 18 Hum: 88",
        'farm/north {"tempC": "18.0", "tempF": 64.4, "relHum": 88},',
        '{"temperature": {"value": 64.4, "unit": "F"}, "humidity": {"value": 88, "unit": "%"}}',
        '{"temperature":18.0}\n{"humidity":88}',
        "{temp:18.0,hum:88,}",
    ],
)
def test_the_air_is_told_from_all_else_that_a_sketch_prints(line):
    assert weather(f"{line}\n" * 3, **START) == [(18, 88)] * 3


def test_a_sketch_in_latin_1_is_read():
    assert weather("Température: 18.0 °C Humidité: 88 %".encode("latin-1"), **START) == [(18, 88)]


def test_two_sensors_with_an_equal_claim_are_asked_about():
    log = "Temp1: 18.0\nTemp2: 25.0\nHum: 88\n" * 2
    assert asked(log, **START) == ["columns"]
    assert weather(log, columns="temp2=temperature", **START) == [(25, 88)] * 2


def test_a_numbered_sensor_keeps_its_own_humidity():
    log = "Sensor 1 Temp: 18 Hum: 88\nSensor 2 Temp: 25 Hum: 50\n" * 2
    assert weather(log, columns="sensor 2 temp=temperature,sensor 2 hum=humidity", **START) == [(25, 50)] * 2


def test_sensors_told_apart_only_by_headings_are_refused_rather_than_mixed():
    with pytest.raises(BadInput, match="under 'Soil' and 'Air' in turn"):
        read("Air\nTemp: 18\nHum: 88\nSoil\nTemp: 12\nHum: 40\n" * 3, **START)


def test_values_on_the_line_after_their_labels_are_not_taken_for_one_column():
    assert asked("Temperatura:\n18.0\nUmidade:\n48\n" * 3, **START) == ["columns"]


def test_a_stamp_that_landed_amid_a_value_gives_no_value():
    log = "10:00:00.000 -> Temp: 18.10:00:00.033 -> 5\n10:00:10.000 -> Temp: 18.5"
    assert weather(log, start="2025-03-14") == [(18.5, None)]


def test_labels_that_mean_nothing_are_asked_about():
    log = '{"a": 18.0, "b": 88}\n'
    assert asked(log, **START) == ["columns"]
    assert weather(log, columns="a=temperature,b=humidity", **START) == [(18, 88)]


def test_a_label_that_lost_its_beginning_is_not_another_channel():
    log = "t: 20\n" + "Temperature: 18.0\nHumidity: 88\nLight: 20\n" * 5
    assert weather(log, **START) == [(18, 88)] * 5


def test_a_value_cut_from_its_unit_is_not_read():
    log = "Humidity: 88 % Temperature: 18.0 C\n" * 5 + "Humidity: 88 % Temperature: 1"
    assert weather(log, **START)[-1] == (None, 88)


@pytest.mark.parametrize("piece", ['{"temp":18.0,"hum":8', 'mp":18.0,"hum":88}', '"hum":8', '{"temp":1{"temp":18.0}'])
def test_cut_json_is_rejected(piece):
    whole = '{"temp":18.0,"hum":88}\n'
    found = decoded(f"{whole * 2}{piece}\n{whole * 2}", **START)
    assert [row[2:4] for row in found.readings] == [(18, 88)] * 4
    assert [n for n, _ in found.rejected] == [3]


def test_a_damaged_or_failed_reading_still_takes_its_interval():
    good = frame.encode(1, 1, 18, 88, 1, 1).decode()
    failed = frame.encode(1, 1, None, None, None, None).decode()
    assert moments(f"{good}\n{good[:20]}\n{failed}\n{good}", **START) == ["2025-03-14 10:00:00", "2025-03-14 10:00:30"]


def test_a_sketch_that_prints_as_a_frame_would_is_read_when_the_log_has_no_frames():
    assert weather("t=18.0,rh=88\n" * 3, **START) == [(18, 88)] * 3


def test_a_log_may_change_from_another_sketch_to_frames():
    sent = frame.encode(1, 1, 19, 90, 1, 1).decode()
    log = "Temp: 18 Hum: 88\n" * 2 + f"{sent}\nt=19.0,rh=9\n{sent}\n"
    assert weather(log, **START) == [(18, 88), (18, 88), (19, 90), (19, 90)]


def test_a_pause_ends_a_reading_so_that_a_log_may_begin_amid_one():
    log = "10:00:00 -> Hum: 87\n10:00:10 -> Temp: 18\n10:00:10 -> Hum: 88\n10:00:20 -> Temp: 19\n10:00:21 -> Hum: 89"
    assert weather(log, start="2025-03-14") == [(None, 87), (18, 88), (19, 89)]


@pytest.mark.parametrize(
    "form",
    [
        '{{"ts": 174194640{i}, "temp": 18, "hum": 88}}',
        '{{"date": "14/03/2025", "time": "10:00:0{i}", "temp": 18, "hum": 88}}',
        "Data: 14/03/2025 Hora: 10:00:0{i} Temp: 18 Umidade: 88",
        "--- 2025-03-14 10:00:0{i} ---\nTemp: 18\nHum: 88",
        "Temp: 18\nHum: 88\nTime: 2025-03-14T10:00:0{i}Z",
        '12:34:56.000 -> {{"time": "2025-03-14T07:00:0{i}-03:00", "temp": 18, "hum": 88}}',
    ],
)
def test_a_time_among_the_values_is_used(form):
    log = "\n".join(form.format(i=i) for i in (0, 5))
    assert (moments(log), weather(log)) == (["2025-03-14 10:00:00", "2025-03-14 10:00:05"], [(18, 88)] * 2)


def test_a_count_of_milliseconds_goes_on_after_the_board_restarts():
    log = "".join(f'{{"millis": {ms}, "temp": 18, "hum": 88}}\n' for ms in (2000, 62000, 2000, 32000))
    assert [moment[-5:] for moment in moments(log, **START)] == ["00:00", "01:00", "01:10", "01:40"]


def test_a_stopwatch_counts_from_the_start():
    assert moments("00:00:02 T=18 H=88\n00:01:02 T=18 H=88", **START) == ["2025-03-14 10:00:00", "2025-03-14 10:01:00"]


def test_a_count_in_an_unknown_unit_is_asked_about_unless_it_agrees_with_the_usual_interval():
    assert asked("uptime=5 T=18\nuptime=65 T=18", **START) == ["interval"]
    assert moments("uptime=5 T=18\nuptime=15 T=18", **START) == ["2025-03-14 10:00:00", "2025-03-14 10:00:10"]


def test_each_putty_banner_sets_the_clock():
    banner = "=~=~=~=~=~=~=~=~=~=~=~= PuTTY log 2025.03.{} 10:00:00 =~=~=~=~=~=~=~=~=~=~=~=\n"
    log = "".join(banner.format(day) + "T=18 H=88\n" * 2 for day in (14, 16))
    assert moments(log) == ["2025-03-14 10:00:00", "2025-03-14 10:00:10", "2025-03-16 10:00:00", "2025-03-16 10:00:10"]
    assert moments(log, start="2025-03-13T08:00:00")[::2] == ["2025-03-13 08:00:00", "2025-03-16 10:00:00"]


def test_the_start_is_the_date_of_the_first_line_even_if_that_is_no_reading():
    log = "23:59:58.000 -> Starting\n00:00:01.000 -> T=18 H=88"
    assert moments(log, start="2025-03-14") == ["2025-03-15 00:00:01"]


def test_a_header_that_a_sketch_prints_names_its_bare_numbers_even_before_it():
    log = "10:00:00.000 -> 87,17.5\n10:00:05.000 -> Humidity,Temp\n10:00:10.000 -> 88,18.0\n10:00:20.000 -> 89,18.5"
    assert weather(log, start="2025-03-14") == [(17.5, 87), (18, 88), (18.5, 89)]


def test_bare_numbers_with_one_missing_are_rejected_rather_than_shifted():
    found = decoded("40,18.0,88\n" + "320,540,18.0,88\n" * 3 + "320,540,1", **BY_POSITION, **START)
    assert ([row[2:4] for row in found.readings], [n for n, _ in found.rejected]) == ([(18, 88)] * 3, [1, 5])


def test_all_the_missing_options_are_named_at_once():
    assert asked("Temp: 64.4 Hum: 88") == ["units", "start"]
    assert asked("64.4,88\n64.5,88") == ["columns", "start"]
    assert asked("T=18 H=88", start="2025-03-14") == ["start"]
