import pytest

from dewline.errors import BadInput
from tests.support.logs import asked, decoded, moments, read, weather

TIMES = ["2025-03-14 13:00:00", "2025-03-14 14:00:00"]
WEATHER = [(18.5, 88), (-0.5, 89)]

TABLES = {
    "inmet, old": "REGIÃO:;CO\nLATITUDE:;-15,78\nDATA DE FUNDAÇÃO (YYYY-MM-DD):;2000-05-07\n"
    "DATA (YYYY-MM-DD);HORA (UTC);RADIACAO GLOBAL (KJ/m²);TEMPERATURA DO AR - BULBO SECO, HORARIA (°C);"
    "TEMPERATURA MÁXIMA NA HORA ANT. (AUT) (°C);UMIDADE RELATIVA DO AR, HORARIA (%);\n"
    "2025-03-14;13:00;-9999;18,5;19;88;\n2025-03-14;14:00;-9999;-,5;19;89;\n2025-03-14;15:00;-9999;-9999;-9999;-9999;",
    "inmet, from its portal": '"Data";"Hora (UTC)";"Temp. Ins. (C)";"Temp. Max. (C)";"Umi. Ins. (%)";'
    '"Pto Orvalho Ins. (C)"\n'
    '"14/03/2025";"1300";"18,5";"19,0";"88,0";"3,1"\n"14/03/2025";"1400";"-0,5";"19,0";"89,0";"3,1"',
    "inmet, from its archive": "Nome: BRASILIA\nLatitude: -15.7\nData Inicial: 2025-03-14\n\n"
    "Data Medicao;Hora Medicao;TEMPERATURA DA CPU DA ESTACAO(°C);TEMPERATURA DO AR - BULBO SECO, HORARIA(°C);"
    "UMIDADE RELATIVA DO AR, HORARIA(%);\n2025-03-14;1300;30;18,5;88;\n2025-03-14;1400;null;-,5;89;",
    "davis": "\t\tTemp\tHi\tOut\tWind\tHeat\tIn \tIn\nDate\tTime\tOut\tTemp\tHum\tDir\tIndex\tTemp\tHum\n"
    "3/14/25\t10:00 a\t18.5\t19\t88\tNNE\t20\t23\t50\n3/14/25\t11:00 a\t-0.5\t19\t89\t---\t20\t23\t50",
    "campbell": '"TOA5","North","CR1000","1234"\n"TIMESTAMP","RECORD","AirTC_Avg","RH"\n'
    '"TS","RN","Deg C","%"\n"","","Avg","Smp"\n'
    '"2025-03-14 10:00:00",0,18.5,88\n"2025-03-14 11:00:00",1,-0.5,89',
    "open-meteo": "latitude,longitude,elevation,utc_offset_seconds,timezone\n-15.7,-47.9,1160.0,0,GMT\n\n"
    "time,temperature_2m (°C),relative_humidity_2m (%)\n2025-03-14T13:00,18.5,88\n2025-03-14T14:00,-0.5,89",
    "units in a second row": "Date,Time,Temp,RH\n,,°F,%\n2025-03-14,10:00,65.3,88\n2025-03-14,11:00,31.1,89",
    "units in the cells": "Time,Temperature,Humidity\n2025-03-14 10:00,65.3 °F,88 %\n2025-03-14 11:00,31.1 °F,89 %",
    "zone in the header": "#,Date-Time (CET),Temp (°C),RH (%)\n1,03/14/25 14:00,18.5,88\n2,03/14/25 15:00,-0.5,89",
    "french": "Date;Heure;Température de l'air (°C);Température du sol;Humidité relative (%);Point de rosée\n"
    "14/03/2025;10h00;18,5;9;88;3\n14/03/2025;11h00;-0,5;9;89;3",
    "spanish": "Fecha|Hora|Temperatura|Humedad relativa\n14-03-2025|10:00 a. m.|18.5|88\n"
    "14-03-2025|11:00 a. m.|-0.5|89",
    "quoted decimal commas": 'data,temp,ur\n14/03/2025 10:00,"18,5",88\n14/03/2025 11:00,"-0,5",89',
    "blanks": "date       time   temp (C)  rh (%)\n2025-03-14 10:00  18.5      88\n2025-03-14 11:00  -0.5      89",
    "blanks, one name for the time": "timestamp temp rh\n2025-03-14 10:00:00 18.5 88\n2025-03-14 11:00:00 -0.5 89",
    "time in parts": "Year,Month,Day,Hour,Minute,Temp,RH\n2025,3,14,10,0,18.5,88\n2025,3,14,11,0,-0.5,89",
    "hour as a number": "date,hour,temp,rh\n2025-03-14,10,18.5,88\n2025-03-14,11,-0.5,89",
    "time before date": "Time,Date,T,H\n10:00,14.03.2025,18.5,88\n11:00,14.03.2025,-0.5,89",
    "time last": "hum,temp,when\n88,18.5,2025-03-14 10:00\n89,-0.5,2025-03-14 11:00",
    "date with a midnight": "Date,Time,T,H\n2025-03-14 00:00:00,10:00,18.5,88\n2025-03-14 00:00:00,11:00,-0.5,89",
    "local and utc": "local time,time (UTC),temp,rh\n2025-03-14 15:00,2025-03-14 13:00,18.5,88\n"
    "2025-03-14 16:00,2025-03-14 14:00,-0.5,89",
    "epoch": "id,timestamp,outTemp,outHumidity,inTemp\n1,1741957200,18.5,88,22\n2,1741960800,-0.5,89,22",
    "spreadsheet days": "Data,Temp,UR\n45730.4166667,18.5,88\n45730.4583333,-0.5,89",
    "excel's sep line": "sep=;\ntime;temp;rh\n2025-03-14 10:00;18,5;88\n2025-03-14 11:00;-0,5;89",
    "commented header": "# Logger 2, every 3600 s\n# time,temp,rh\n2025-03-14 10:00,18.5,88\n# moved\n"
    "2025-03-14 11:00,-0.5,89",
    "titles with numbers": "Soil and temperature log,,\nPlot,12,3\nTime zone,UTC,\n,,\ntime,temp,rh\n"
    "2025-03-14 13:00,18.5,88\n2025-03-14 14:00,-0.5,89\n,,\nEnd of report,,",
    "over-long header": "time,temp,rh,soil,light,notes\n2025-03-14 10:00,18.5,88\n2025-03-14 11:00,-0.5,89",
    "unused cells left off": "time,temp,rh,wind,notes\n2025-03-14 10:00,18.5,88,3,rain\n2025-03-14 11:00,-0.5,89",
    "empty rival": "time,temp1,temp2,rh\n2025-03-14 10:00,18.5,,88\n2025-03-14 11:00,-0.5,,89",
    "line break in the header": 'time,"Temp\n(°C)","RH\n(%)"\n2025-03-14 10:00,18.5,88\n2025-03-14 11:00,-0.5,89',
    "line break in a cell": 'time,note,temp,rh\n2025-03-14 10:00,"one,\n\n""two""",18.5,88\n'
    '2025-03-14 11:00,5" rain,-0.5,89',
    "notes that look labelled": "time,temp,rh,note\n2025-03-14 10:00,18.5,88,temp: 3\n2025-03-14 11:00,-0.5,89,hum: 4",
    "joined files, other order": "time,temp,rh\n2025-03-14 10:00,18.5,88\ntime,RH,Temp (F)\n2025-03-14 11:00,89,31.1",
    "fraction of 1": "time,temp,humidity\n2025-03-14 10:00,18.5,0.88\n2025-03-14 11:00,-0.5,0.89",
    "kelvin": "time,temp (K),rh\n2025-03-14 10:00,291.65,88\n2025-03-14 11:00,272.65,89",
    "wide digits": "time,temp,rh\n2025-03-14 10:00,１８．５,８８\n2025-03-14 11:00,−0.5,89",
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_read_with_no_options(name):
    found = decoded(TABLES[name], tz="Etc/GMT+3")
    assert (moments(TABLES[name], tz="Etc/GMT+3"), [row[2:4] for row in found.readings]) == (TIMES, WEATHER)
    assert found.rejected == []


@pytest.mark.parametrize(
    ("row", "columns"),
    [
        ("2025-03-14 {h}:00,{t},{rh}", "time,temperature,humidity"),
        ("2025-03-14 {h}:00,{t},{rh}", "temperature,humidity"),
        ("2025-03-14,{h}:00,{t},{rh}", "time,time,temperature,humidity"),
        ("2025-03-14,{h}:00,{t},{rh}", "time,temperature,humidity"),
        ("2025-03-14;{h}:00;{t};7;{rh};9", "time,time,temperature,-,humidity"),
        ("2025-03-14 {h}:00 {t} {rh}", "time,temperature,humidity"),
        ("2025-03-14 {h}:00 {t} {rh}", "time,time,temperature,humidity"),
        ("2025-03-14 {h}:00 {t},{rh}", "time,temperature,humidity"),
        ("2025-03-14 {h}:00,{t},{rh},7", "time,temperature,humidity"),
        ('7,"2025-03-14 {h}:00",{rh},{t}', "-,time,humidity,temperature"),
    ],
)
def test_columns_by_position_may_count_the_time_as_the_user_sees_fit(row, columns):
    log = "\n".join(row.format(h=h, t=t, rh=rh) for h, (t, rh) in zip((13, 14), WEATHER, strict=True))
    assert (moments(log, columns=columns), weather(log, columns=columns)) == (TIMES, WEATHER)


def test_a_table_of_nothing_but_channels_is_read():
    assert weather("Humidity,Temp\n88,18.5\n89,-0.5", start="2025-03-14T10:00") == WEATHER


def test_columns_by_position_outrank_the_header_but_keep_its_units():
    log = "time,Temp (F),Other (F),RH\n2025-03-14 13:00,50,65.3,88"
    assert weather(log, columns="time,-,temperature,humidity") == [(18.5, 88)]


def test_columns_by_name_leave_the_others_to_be_found():
    log = 'when,"Probe, °F (S/N 1)",Temp,RH\n2025-03-14 13:00,65.3,30,88'
    assert weather(log, columns="probe=temperature") == [(18.5, 88)]


@pytest.mark.parametrize(
    ("columns", "complaint"),
    [
        ("field9=temperature", "names 'field9', which it does not have"),
        ("time,temperature,humidity,soil", "names 4 columns, and its rows have 3"),
        ("time,temprature", "Did you mean 'temperature'"),
        ("time,temperature,temperature", "temperature twice"),
        ("time,field1=temperature", "all by position"),
        ("time,-", "at least one of"),
    ],
)
def test_wrong_columns_are_explained(columns, complaint):
    with pytest.raises(BadInput, match=complaint):
        read("time,field1,field2\n2025-03-14 13:00,18,88", columns=columns)


@pytest.mark.parametrize(
    "log",
    [
        "time,temp,rh\n2025-03-14 13:00,18,5,88\n2025-03-14 14:00,18,6,88",
        "time,temp1,temp2,rh\n2025-03-14 13:00,18,19,88",
        "time,temp,temp,rh\n2025-03-14 13:00,18,19,88",
        "time,soil,a,b\n2025-03-14 13:00,40,18,88",
        "time,max temp,min temp\n2025-03-14 13:00,18,12",
        "date time air temp rh\n2025-03-14 13:00 18 88",
    ],
)
def test_columns_that_could_be_misread_are_asked_about(log):
    assert asked(log) == ["columns"]


def test_rows_that_were_cut_or_run_together_are_rejected():
    good = "2025-03-14 13:00,18.5,88\n"
    found = decoded(f'time,temp,rh\n{good * 4}2025-03-14 13:00,1\n8.5,88\n{good[:-1]}{good}"2025-03\n{good * 4}')
    assert [row[2:4] for row in found.readings] == [(18.5, 88)] * 8
    assert [n for n, _ in found.rejected] == [6, 7, 8, 9]


def test_one_bad_value_blanks_only_itself():
    found = decoded("time,temp,rh\n2025-03-14 13:00,18.5,88\n2025-03-14 14:00,1x8,89\n2025-03-14 15:00,18,140")
    assert ([row[2:4] for row in found.readings], found.blanked) == ([(18.5, 88), (None, 89), (18, None)], 2)


def test_a_year_may_begin_with_months_of_empty_rows():
    log = (
        "Data;Hora UTC;Chuva;Temperatura;Umidade;\n"
        + "2025/01/01;0000 UTC;;;;\n" * 5000
        + "2025/03/14;1300 UTC;0;18,5;88;"
    )
    assert (moments(log), weather(log)) == (TIMES[:1], WEATHER[:1])


def test_a_table_of_days_is_not_taken_for_readings_at_midnight():
    assert asked("date,temp,rh\n2025-03-14,18,88\n2025-03-15,18,88") == ["interval", "start"]


def test_a_table_of_several_stations_is_read_one_station_at_a_time():
    log = "time,station,temp,rh\n2025-03-14 13:00,South Field,30,40\n2025-03-14 13:00,North,18.5,88"
    assert asked(log, station="other") == ["station"]
    assert (weather(log, station="north"), weather(log, station="south-field")) == ([(18.5, 88)], [(30, 40)])


def analog(values, header="soil", **options):
    log = f"time;temp;{header}\n" + "".join(f"2025-03-14 13:00;18;{value}\n" for value in values)
    return [(reading.soil, reading.soil_raw) for reading in read(log, **options)]


def test_one_value_above_100_anywhere_makes_a_channel_counts():
    assert set(analog([40] * 30_000 + [101] + [40] * 5000)) == {(None, 40), (None, 101)}


def test_soil_is_percent_unless_shown_or_said_to_be_counts():
    assert analog([40, -999]) == [(40, None), (None, None)]
    assert analog([40], scale="counts") == analog([40], "soil_raw") == [(None, 40)]
    assert (
        analog([40, 40, 101], scale="percent") == analog([40, 40, 101], "soil (%)") == [(40, None)] * 2 + [(None, None)]
    )
    assert analog([540, "1.023"]) == [(None, 540), (None, 1023)]


def test_a_scale_that_is_neither_percent_nor_counts_is_not_read():
    assert analog([900, 2800, 4095]) == analog([30] * 3, "soil (kPa)") == analog([0.31] * 3) == [(None, None)] * 3


def test_the_centibars_of_a_davis_are_not_taken_for_percent():
    (reading,) = read("\t\tTemp\tOut\tSoil 1\nDate\tTime\tOut\tHum\tMoist.\n14/03/25\t10:00\t18.5\t88\t30")
    assert [value for value in reading[2:] if value is not None] == [18.5, 88]


def test_fahrenheit_is_suspected_from_the_whole_file_and_not_its_cold_beginning():
    log = "time,temp\n" + "2025-03-14 13:00,40\n" * 20_000 + "2025-03-14 13:00,70\n" * 60_000
    assert asked(log) == ["units"]
