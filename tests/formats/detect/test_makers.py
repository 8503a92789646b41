"""The layouts of real stations' and loggers' files. Each in `logs/exports` holds the same night, in Madrid."""

import pytest

from dewline.errors import BadInput
from dewline.formats import Decoding, decode_block
from tests.support.logs import LOGS, asked, decoded, decoding_of, detected, moments, read, weather

MADRID = {"tz": "Europe/Madrid"}


def export(name):
    return (LOGS / "exports" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "coldest"),
    [
        ("davis_standard.txt", {}, 9),
        ("davis_indoor_humidity.txt", {}, 9),
        ("davis_high_temperature.txt", {}, 9),
        ("ecowitt_dateutc.jsonl", {}, 9),
        ("ecowitt_form.log", {}, 9),
        ("german_console.csv", {}, 9),
        ("localised_ampm.csv", {}, 9),
        ("temperature_not_named.log", {}, 9),
        ("toa5_panel_temperature.dat", {}, 9),
        ("weewx_us_units.csv", {}, 2),
        ("tasmota_temp_unit.jsonl", {}, 3),
        ("cold_fahrenheit_unlabelled.csv", {"units": "f"}, 3),
    ],
)
def test_a_makers_file_gives_the_outdoor_air_at_the_right_times(name, options, coldest):
    temperatures, humidities = zip(*weather(export(name), **MADRID, **options), strict=True)
    assert (min(temperatures), max(temperatures)) == pytest.approx((coldest, coldest + 5), abs=0.06)
    assert (min(humidities), max(humidities)) == (84, 96)
    times = moments(export(name), **MADRID, **options)
    assert (len(times), times[0], times[-1]) == (16, "2025-04-17 19:00:00", "2025-04-18 02:30:00")


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("cold_fahrenheit_unlabelled.csv", "units"),
        ("unit_changes_midway.csv", "units"),
        ("outdoor_sensor_lost.csv", "columns"),
        ("long_table_named_rows.csv", "sensor"),
        ("rtl433_several_sensors.jsonl", "sensor"),
    ],
)
def test_what_a_file_leaves_in_doubt_is_asked(name, option):
    assert asked(export(name)) == [option]


def test_neither_a_row_of_totals_nor_the_case_of_a_header_changes_a_scale():
    clean = export("weewx_us_units.csv")
    totals = b"Total,16,480,480.32,1094.4,654.2,656,1423,32.0,0.0,0.0,596.6,0,112\n"
    for changed in (clean + totals, clean.upper(), clean.lower()):
        assert read(changed) == read(clean)


TABLES = {
    "italian": "Tempo,Temperatura interna(℃),Umidità interna(%),Temperatura esterna(℃),Umidità esterna(%),"
    "Temperatura percepita(℃)\n2025/4/17 21:00,21,44,14,84,9\n2025/4/17 22:00,21,44,13,85,9",
    "german compounds": "Datum;Uhrzeit;Bodentemperatur;Außentemperatur;Innentemperatur;rel. Luftfeuchte\n"
    "17.04.2025;21:00;9;14,0;21;84\n17.04.2025;22:00;9;13,0;21;85",
    "dwd": "STATIONS_ID;MESS_DATUM;QN_9;TT_TU;RF_TU;eor\n 44;2025041721; 3; 14; 84;eor\n 44;2025041722; 3; 13; 85;eor",
    "lascar": "Shed,Time,Celsius(°C),Humidity(%rh),Dew Point(°C)\n1,2025-04-17 21:00:00,14,84,9\n"
    "2,2025-04-17 22:00:00,13,85,9",
    "local and utc": "Time,Temp,RH,DateUTC\n2025-04-17 14:00,14,84,2025-04-17 21:00\n"
    "2025-04-17 15:00,13,85,2025-04-17 22:00",
    "afternoon first": "time,temp,rh\n2025/4/17 下午 09:00:00,14,84\n2025/4/17 下午 10:00:00,13,85",
    "greek": "time,temp,rh\n17/4/2025 9:00 μ.μ.,14,84\n17/4/2025 10:00 μ.μ.,13,85",
    "unpadded": "time,temp,rh\n2025-4-17-21-0-0,14,84\n2025-4-17-22-0-0,13,85",
    "spaced date": "celcius, humidity, date, time\n14,84,2025 - 04 - 17 ,21:00:00\n13,85,2025 - 04 - 17 ,22:00:00",
    "fixed width, with a gap": "Station: North\n\nTimestamp            Soil temp   Air temp (C)   Rel humidity\n"
    "2025-04-17 21:00:00  9.0         14.0           84\n2025-04-17 22:00:00              13.0           85",
    "a web server's log": "".join(
        f'10.0.0.9 - - "GET /wu?ID=X&indoortempf=70&tempf={f}&humidity={rh}&dateutc=2025-4-17%20{h}:0:0 HTTP/1.1" 200\n'
        for f, rh, h in [(57.2, 84, 21), (55.4, 85, 22)]
    ),
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_other_languages_and_layouts(table):
    assert weather(table) == [(14, 84), (13, 85)]
    assert moments(table) == ["2025-04-17 21:00:00", "2025-04-17 22:00:00"]


DAVIS = """\
                  Temp     Hi   Out  Wind                  In   Soil 1   Leaf
  Date    Time     Out   Temp   Hum Speed   Bar    Rain   Hum   Moist.  Wet 1
-----------------------------------------------------------------------------
 4/17/25  9:00 p  57.2   60.2    84   0.0  30.015  0.00    59     22      0
 4/17/25 10:00 p  55.4   60.2    85  10.0  30.015  0.10    59     22     15
"""


def test_davis_in_us_units_is_known_by_its_barometer():
    last = read(DAVIS)[-1]
    assert (last.temperature, last.humidity, last.leaf_wetness, last.soil) == (13, 85, 100, None)
    assert (last.rain, last.wind) == pytest.approx((2.54, 4.47), abs=0.01)


def test_fixed_width_rows_under_another_header_are_rejected_and_under_the_same_are_read():
    other = DAVIS.replace("Temp   Hum Speed", " Hum  Temp Speed")
    result = decoded(DAVIS + other + DAVIS.replace("4/17", "4/18"))
    assert [row[0] for row in result.readings] == [4, 5, 14, 15]
    assert {9, 10} <= {n for n, _ in result.rejected}


def test_a_unit_that_changes_midway_is_read_part_by_part():
    temperatures = [each for each, _ in weather(export("unit_changes_midway.csv"), units="mixed")]
    assert temperatures[4:8] == [9.61, 9.39, 9.2, 8.9]


def test_a_unit_that_changes_deep_in_a_long_file_is_found_at_its_line():
    rows = (f"{1744916400 + 10 * n},{15 if n < 14_000 else 59},80\n" for n in range(20_000))
    assert decoding_of("time,temp,rh\n" + "".join(rows), units="mixed").unit_changes == ((0, "c"), (14_002, "f"))


def test_a_spike_is_no_change_of_unit():
    rows = (f"2025-04-17 21:{n:02},{59 if n == 5 else 15},80\n" for n in range(12))
    assert len(read("time,temp,rh\n" + "".join(rows))) == 12


def test_each_line_may_state_its_own_unit():
    lines = '{"Time":"2025-04-17T21:00:00","T":50,"TempUnit":"F"}\n{"Time":"2025-04-17T21:05:00","T":9,"TempUnit":"C"}'
    assert [each.temperature for each in read(lines)] == [10, 9]


def test_a_twelve_hour_clock_without_am_or_pm_is_refused_at_its_line():
    with pytest.raises(BadInput, match="no AM or PM: at line 14"):
        read(export("twelve_hour_clock_no_ampm.csv"))


def test_a_stream_of_an_earlier_edition_does_not_begin_to_read_unpadded_times():
    log = export("unpadded_hyphens.csv")
    stored = Decoding.from_json(decoding_of(log).to_json().replace('"edition":3', '"edition":1'))
    assert (len(decode_block(stored, log.splitlines(), 1, None, final=True).readings), len(read(log))) == (2, 7)


@pytest.mark.parametrize(
    "log",
    [
        pytest.param(
            "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n"
            "40.4,-3.7,650.0,7200,Europe/Madrid,GMT+2\n\n"
            "time,temperature_2m (°C),relative_humidity_2m (%)\n2025-04-17T21:00,14.0,84\n2025-04-17T22:00,13.0,86\n",
            id="Open-Meteo",
        ),
        pytest.param(
            'Name;Long;Lat;ModuleName;ModuleType\n"Orchard";-3.7;40.4;"Outdoor";"Outdoor Module"\n'
            'Timestamp;"Timezone : Europe/Madrid";Temperature;Humidity\n'
            '1744916400;"2025/04/17 21:00:00";14;84\n1744920000;"2025/04/17 22:00:00";13;86\n',
            id="Netatmo",
        ),
        pytest.param(
            "sensor_id;sensor_type;location;lat;lon;timestamp;temperature;humidity\n"
            "7;DHT22;3;40.4;-3.7;2025-04-17T19:00:00;14.00;84.00\n7;DHT22;3;40.4;-3.7;2025-04-17T20:00:00;13.00;86.00\n",
            id="Sensor.Community",
        ),
    ],
)
def test_a_file_that_shows_its_zone_is_read_rightly_by_a_hub_in_another(log):
    assert moments(log, tz="America/Sao_Paulo") == ["2025-04-17 19:00:00", "2025-04-17 20:00:00"]
    assert not detected(log, tz="America/Sao_Paulo").notes


@pytest.mark.parametrize("head", ["Time zone: Europe/Madrid\ntime,temp,rh", "Time (Europe/Madrid),temp,rh"])
def test_a_zone_that_a_file_only_names_is_pointed_out_unless_it_is_the_one_in_use(head):
    log = f"{head}\n2025-04-17 21:00,14,84\n2025-04-17 22:00,13,86\n"
    (note,) = detected(log, tz="America/Sao_Paulo").notes
    assert "Europe/Madrid" in str(note)
    assert not detected(log, **MADRID).notes
