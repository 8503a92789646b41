"""Rain, leaf wetness, wind and solar radiation, from tables, labelled lines and frames."""

from dataclasses import replace

import pytest

from dewline import times
from dewline.channels import LATER_VALUES
from dewline.errors import BadInput
from dewline.formats import Decoding, Reading, decode_block, decode_live, learn, live_decoding, unread
from dewline.formats.decoding import EDITION
from dewline.formats.options import Options
from tests.support.logs import asked, decoding_of, lines_of, read
from tests.support.weather import frame

START = times.parse("2025-03-14")
SHOWER = ["0.0", "0.2", "1.4", "0.0", "0.6", "0.0"]


def table(header, *rows, minutes=10, air="temp,rh"):
    lines = (f"{times.iso(START + n * minutes * times.MINUTE)},8,88,{row}" for n, row in enumerate(rows))
    return "\n".join([f"time,{air},{header}", *lines])


def later(reading):
    return {name: value for name in LATER_VALUES if (value := getattr(reading, name)) is not None}


def heard(*texts, **settings):
    """The decoding and the readings of a port whose lines come 10 s apart."""
    lines = [(n, n * 10_000, text.encode()) for n, text in enumerate(texts, 1)]
    decoding = live_decoding(**settings)
    for stop in range(len(lines)):
        decoding = learn(Decoding.from_json(decoding.to_json()), lines[: stop + 1])
    return decoding, [later(Reading._make(row)) for row in decode_live(decoding, lines).readings]


@pytest.mark.parametrize(
    ("label", "cell", "wanted"),
    [
        ("Rain in mm", "1.5", {"rain": 1.5}),
        ("Rain (in)", "0.01", {"rain": 0.254}),
        ("Rain", "0.1 in", {"rain": 2.54}),
        ("Rain_mm_Tot", "2", {"rain": 2}),
        ('"Rain, mm (LGR S/N: 10, SEN S/N: 11)"', "2", {"rain": 2}),
        ("Precipitación (l/m²)", "2", {"rain": 2}),
        ("Chuva acumulada (mm)", "12", {"rain_counter": 12}),
        ("Lluvia diaria (mm)", "12", {"rain_counter": 12}),
        ("dailyrainin", "1", {"rain_counter": 25.4}),
        ("Precip. (in/hr)", "1", {"rain_rate": 25.4}),
        ("Intensidade da chuva (mm/h)", "6", {"rain_rate": 6}),
        ("Wind Speed (km/h)", "36", {"wind": 10}),
        ("windspeedmph", "10", {"wind": 4.47}),
        ("Velocidad del viento (nudos)", "10", {"wind": 5.14}),
        ("Vel. Vento (m/s)", "3", {"wind": 3}),
        ("WS_ms_Avg", "3", {"wind": 3}),
        ("Wind 10 min avg (m/s)", "3", {"wind": 3}),
        ("Radiación solar (W/m2)", "640", {"solar": 640}),
        ("SlrkW_Avg", "0.64", {"solar": 640}),
        ("Solar Rad.", "640", {"solar": 640}),
        ("Radiação global (kJ/m²)", "360", {"solar": 600}),
        ("Solar (W/m²)", "-2", {"solar": 0}),
        ("Molhamento foliar (%)", "40", {"leaf_wetness": 40}),
        ("Leaf Wet 1", "6", {"leaf_wetness": 40}),
        ("leaf", "700", {"leaf_wetness_raw": 700}),
        ("wet_minutes", "5", {"leaf_wetness_minutes": 5}),
        ("Rain (mm)", "-9999", {}),
    ],
)
def test_a_column_is_read_in_its_form_and_unit(label, cell, wanted):
    assert later(read(table(label, cell, cell))[0]) == wanted


@pytest.mark.parametrize(
    "label",
    [
        *("Rain probability", "Chance of rain (%)", "Previsão de chuva (mm)", "Rain (%)", "Max rain rate (mm/h)"),
        *("Rain Drop Value", "Rain sensor", "Rain 24h (mm)", "rainin", "Rain duration (min)", "Snow (mm)"),
        *("Wind gust (m/s)", "windgustmph", "Wind Dir", "Dir. Vento (m/s)", "Ráfaga de viento (km/h)", "Wind chill"),
        *("Wind run (km)", "Wind min (m/s)", "Wind speed", "Solar panel", "Solar (V)", "solar", "Solar (lux)"),
        *("UV radiation (W/m²)", "Clear sky GHI (W/m²)", "Net radiation (W/m²)", "Leaf temp", "Leaf wetness", "wet"),
    ],
)
def test_what_is_something_else_or_in_doubt_is_not_read(label):
    assert later(read(table(label, "4.5", "4.5"))[0]) == {}


@pytest.mark.parametrize("cells", ["0 1 1 0", "1023 1023 412 1020", "67.0 59.0 66.0", "0 0 0", "0 0 0 100"])
def test_a_rain_detector_is_not_a_gauge_unless_the_user_says_so(cells):
    log = table("rain", *cells.split())
    assert later(read(log)[0]) == {}
    assert later(read(log, columns="rain=rain:counter")[0]) == {"rain_counter": float(cells.split()[0])}


@pytest.mark.parametrize(
    ("header", "row", "label"),
    [
        ("Rain rate (mm/h),Daily rain (mm)", "1,2", "Daily rain (mm)"),
        ("Daily rain (mm),Rain (mm),Rain rate (mm/h)", "1,2,3", "Rain (mm)"),
        ("rainratein,hourlyrainin,dailyrainin,totalrainin", "1,2,3,4", "totalrainin"),
        ("Weekly Rain(mm),Monthly Rain(mm),Yearly Rain(mm)", "1,2,3", "Yearly Rain(mm)"),
        ("Weekly Rain(mm),Monthly Rain(mm)", "1,2", "Monthly Rain(mm)"),
        ("Hourly rain (mm),Rain rate (mm/h)", "1,2", "Rain rate (mm/h)"),
        ("Total rain (mm),Rain rate (mm/h)", ",2", "Rain rate (mm/h)"),
    ],
)
def test_of_several_rain_columns_the_one_that_loses_least_is_read(header, row, label):
    assert [each.label for each in decoding_of(table(header, row, row)).weather] == [label]


@pytest.mark.parametrize(
    ("label", "cells", "minutes", "form"),
    [
        ("Rain (mm)", ["412.6"] * 3 + ["413.0"], 10, "rain_counter"),
        ("Rain (mm)", ["0"] * 5 + ["0.2", "0.4"] + ["0.8"] * 12 + ["0"], 10, "rain_counter"),
        ("Rain (mm)", ["0.2"] * 30, 60, "rain"),
        ("Rain (mm)", ["0", "1", "2", "3", "5"], 60, "rain"),
        ("Total precipitation (mm)", SHOWER, 60, "rain"),
        ("Hourly rain (mm)", SHOWER, 60, "rain"),
    ],
)
def test_the_values_tell_a_running_total_from_depths(label, cells, minutes, form):
    header, *rows = table(label, *cells, minutes=minutes).splitlines()
    for ordered in (rows, rows[::-1]):
        assert [each.role for each in decoding_of("\n".join([header, *ordered])).weather] == [form]


@pytest.mark.parametrize(
    ("air", "options", "unit"),
    [
        ("temp,rh", {}, "mm"),
        ("temp,rh", {"units": "f"}, "in"),
        ("temp (°F),rh", {}, "in"),
        ("gust (mph),rh", {}, "in"),
        ("pressure (inHg),rh", {}, "in"),
        ("temp (°C),gust (mph)", {}, None),
        ("temp (°C),gust (mph)", {"columns": "rain=rain:mm"}, "mm"),
    ],
)
def test_rain_with_no_unit_follows_the_rest_of_the_file(air, options, unit):
    weather = decoding_of(table("rain", *SHOWER, air=air), **options).weather
    assert [each.unit for each in weather] == ([unit] if unit else [])


def test_a_file_with_nothing_but_rain_in_no_unit_asks():
    log = "time,rain\n2025-03-14 10:00,0.2\n2025-03-14 11:00,0.0"
    assert asked(log) == ["columns"]
    assert read(log, columns="time,rain:in")[0].rain == 5.08


@pytest.mark.parametrize(
    ("role", "wanted"),
    [
        ("rain", {"rain": 3}),
        ("rain:in:rate", {"rain_rate": 76.2}),
        ("rain:tips", {"rain_tips": 3}),
        ("wind:km/h", {"wind": 0.83}),
        ("leaf_wetness:0-15", {"leaf_wetness": 20}),
        ("leaf_wetness:minutes", {"leaf_wetness_minutes": 3}),
        ("solar", {"solar": 3}),
    ],
)
def test_the_user_names_a_form_and_a_unit_for_a_file_or_a_port(role, wanted):
    assert later(read(table("x", 3), columns=f"x={role}")[0]) == wanted
    assert later(read("18,3", columns=f"temperature,{role}", start="2025-03-14T10:00")[0]) == wanted
    assert heard("18,3", columns=f"temperature,{role}")[1] == [wanted]
    assert heard("Temp: 18 x: 3", columns=f"x={role}")[1] == [wanted]


@pytest.mark.parametrize("role", ["rain:hourly", "rain:mm:in", "wind:counter", "temperature:f"])
def test_an_unknown_form_or_unit_is_refused(role):
    with pytest.raises(BadInput, match=role.partition(":")[0]):
        Options(columns=f"x={role}")


@pytest.mark.parametrize(
    "line",
    [
        "Temp: 18 C Rain: 0.1 in Wind: 10mph Leaf: 40 % Solar: 640 W/m2 Hum: 88",
        "temp=18 hum=88 rain_mm=2.54 wind_ms=4.47 leaf_wetness=40 solar=640",
        '{"temp": 18, "hum": 88, "rain": {"value": 0.1, "unit": "in"}, "wind": "10 mph", "leaf": 40, "solar": 640}',
        "Temperatura 18 C, Umidade 88 %, Chuva 2.54 mm, Vento 4.47 m/s, Molhamento 40 %, Radiação 640 W/m²",
    ],
)
def test_a_sketch_gives_all_four_in_a_log_and_on_a_port(line):
    wanted = {"rain": 2.54, "wind": 4.47, "leaf_wetness": 40, "solar": 640}
    (reading,) = read(f"[2025-03-14 10:00:00] {line}")
    assert (reading.temperature, reading.humidity, later(reading)) == (18, 88, wanted)
    assert heard(line)[1] == [wanted]


def test_rain_on_a_line_of_its_own_joins_the_reading():
    log = "T=18 H=88 soil=500 light=20\nRain: 0.2 mm\n" * 3
    assert [(x.temperature, x.rain) for x in read(log, start="2025-03-14T10:00")] == [(18, 0.2)] * 3


def test_a_port_learns_that_its_rain_is_a_running_total():
    assert heard(*["Temp: 18 Rain: 12.4 mm"] * 3)[1] == [{"rain_counter": 12.4}] * 3


def test_a_port_lists_what_it_does_not_read():
    decoding, _ = heard("Version: 2", "Temp: 18 Pressure: 1013 Rain: 1 millis: 5", "Battery: 3.3", "Battery: 3.3")
    assert unread(decoding) == ("Pressure", "Rain", "Battery")
    assert unread(heard(frame(18, 88, tips=1, bat=3.3).decode())[0]) == ("bat",)


def test_a_later_header_may_move_rain_and_change_its_unit():
    log = table("Rain (mm)", *SHOWER) + "\ntime,Rain (in),temp,rh\n2025-03-15T00:00:00Z,1.0,8,88"
    assert read(log)[-1].rain == 25.4


@pytest.mark.parametrize("more", [{}, {"err": "none"}])
def test_a_frame_gives_its_tips_with_their_boot_on_either_path(more):
    line = frame(18, 88, boot=7, tips=70_000, leaf=140, **more).decode()
    wanted = {"rain_tips": 70_000, "boot": 7, "leaf_wetness_raw": 140}
    assert [later(read(f"[2025-03-14 10:00:00] {line}")[0])] == heard(line)[1] == [wanted]


@pytest.mark.parametrize("line", [frame(18, 103, tips=2, leaf=140).decode(), "Temp: 18 Hum: 103 Rain: 2 mm"])
def test_a_stream_that_the_first_release_stored_is_read_as_it_was(line):
    log = f"[2025-03-14 10:00:00] {line}"
    assert (read(log)[0].humidity, bool(later(read(log)[0]))) == (100, True)
    stored = Decoding.from_json(replace(decoding_of(log), weather=()).to_json().replace(f',"edition":{EDITION}', ""))
    lines, live = [(1, 0, line.encode())], Decoding.from_json("{}")
    rows = (
        decode_block(stored, lines_of(log), 1, None, final=True).readings
        + decode_live(learn(live, lines), lines).readings
    )
    assert [(x.temperature, x.humidity, later(x)) for x in map(Reading._make, rows)] == [(18, None, {})] * 2
