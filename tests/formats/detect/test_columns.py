import pytest

from dewline.errors import BadInput
from dewline.formats.options import Undecided
from tests.support.logs import decoding_of, weather


def table(header, *rows):
    return f"time,{header}\n" + "".join(f"2025-04-17 2{n}:00,{row}\n" for n, row in enumerate(rows))


def question(log, **options):
    with pytest.raises(Undecided) as refusal:
        decoding_of(log, **options)
    return refusal.value


def test_indoor_humidity_is_not_paired_with_outdoor_temperature():
    assert weather(table("Outdoor Temp,Indoor Temp,Indoor Humidity", "14,21,44")) == [(14, None)]


def test_an_outdoor_sensor_that_starts_late_is_still_the_one():
    rows = "".join(f"{1744916400 + 60 * n},21,{'--' if n < 450 else 14}\n" for n in range(452))
    assert weather("time,Indoor Temp,Outdoor Temp\n" + rows) == [(14, None)] * 2


def test_indoor_values_are_read_when_the_user_names_them():
    log = table("In Temp,In Hum,Out Temp,Out Hum", "21,44,--,--")
    assert question(log).needs[0].channels == ("temperature", "humidity")
    assert weather(log, columns="in temp=temperature,in hum=humidity") == [(21, 44)]


def test_a_loggers_own_temperature_is_never_the_air():
    assert weather(table("PTemp_C,Panel Temp,RH", "30,31,84")) == [(None, 84)]


def test_humidity_beside_an_unknown_number_asks_whether_that_is_the_temperature():
    (need,) = question(table("grad,humidity,serial", "14.2,84,900100", "14.0,84,900100")).needs
    assert (need.example, need.channels) == ("NAME=temperature", ("temperature",))


def test_a_tie_shows_each_columns_values_and_suggests_neither():
    refusal = question(table("temp1,temp2", "21.5,14.5"))
    assert "'temp1' (21.5) and 'temp2' (14.5)" in str(refusal)
    assert refusal.needs[0].example == "NAME=temperature"


@pytest.mark.parametrize("header", ['time,"a, b=1",x,y\n', "time,Temp,Temp,Temp\n", "time,t,t (F),u\n", ""])
def test_each_listed_key_picks_its_own_column(header):
    log = f"{header}2025-04-17 21:00,1,50,3\n2025-04-17 22:00,1,50,3\n"
    columns = question(log if header != "time,t,t (F),u\n" else log.replace("2025-04-17", "03/04/25")).columns
    assert [each.values[0] for each in columns[1:]] == ["1", "50", "3"]
    assert weather(log, columns=f"{columns[1].key}=temperature,{columns[3].key}=humidity")[0] == (1, 3)


def test_naming_a_prefix_as_the_time_does_not_shift_the_positions():
    log = "[2025-04-17 21:00:00] 14.2,84,540\n[2025-04-17 21:30:00] 14.0,85,541"
    assert weather(log, columns="time,temperature,humidity") == [(14.2, 84), (14, 85)]


def test_positions_that_count_a_date_and_a_time_as_one_are_refused():
    with pytest.raises(BadInput, match="Column 2 holds times"):
        weather("Date,Time,a,b\n2025-04-17,21:00,14,84\n2025-04-17,22:00,13,85", columns="time,temperature,humidity")
