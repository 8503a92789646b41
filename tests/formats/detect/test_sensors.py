import json

import pytest

from dewline.errors import BadInput
from dewline.formats.options import Undecided
from tests.support.logs import decoding_of, moments, read, weather


def rtl(second, model, id, **values):
    return json.dumps({"time": f"2025-04-17 21:00:{second:02}", "model": model, "id": id} | values) + "\n"


RTL = "".join(
    rtl(n, "Nexus-TH", 41, temperature_C=14, humidity=84)
    + rtl(n, "inFactory-TH", 7, temperature_F=77, humidity=46)
    + rtl(n, "Doorbell", 3, button=1)
    for n in (0, 30)
)


def sensors(log, **options):
    with pytest.raises(Undecided) as refusal:
        decoding_of(log, **options)
    return {each.name: each.first for each in refusal.value.sensors}


def test_the_sensors_that_measure_something_are_listed_with_their_first_values():
    assert sensors(RTL) == {
        "Nexus-TH/41": {"temperature": "14", "humidity": "84"},
        "inFactory-TH/7": {"temperature": "77", "humidity": "46"},
    }


@pytest.mark.parametrize(
    ("options", "wanted"),
    [({"sensor": "Nexus-TH/41"}, (14, 84)), ({"sensor": "7"}, (25, 46)), ({"station": "nexus-th-41"}, (14, 84))],
)
def test_the_chosen_sensor_is_read_by_its_own_labels(options, wanted):
    assert weather(RTL, **options) == [wanted] * 2


@pytest.mark.parametrize("wanted", ["TH", "Oregon"])
def test_a_name_that_picks_no_one_sensor_is_refused_with_the_list(wanted):
    with pytest.raises(BadInput, match="which are 'Nexus-TH/41' and 'inFactory-TH/7'"):
        read(RTL, sensor=wanted)


@pytest.mark.parametrize(
    ("header", "row"), [("time,sensor,temp\n", "%d,%s,14\n"), ("", '{"time": %d, "sensor": "%s", "temp": 14}\n')]
)
def test_a_sensor_that_turns_up_late_in_a_long_file_is_noticed(header, row):
    rows = (row % (1744916400 + n, "shed" if n == 9000 else "crop") for n in range(10_000))
    assert list(sensors(header + "".join(rows))) == ["crop", "shed"]


def test_names_that_take_turns_are_sensors_whatever_their_column_is_called():
    rows = (f"2025-04-17 21:0{n},{'ab'[n % 2]},{14 + n % 2},84\n" for n in range(8))
    assert list(sensors("time,hvor,temp,rh\n" + "".join(rows))) == ["a", "b"]


def test_a_rows_number_and_the_weather_in_words_are_no_sensors():
    rows = (f"{n},2025-04-17 21:0{n},{'Fog' if n < 5 else 'Rain'},14,84\n" for n in range(8))
    assert len(read("id,time,conditions,temp,rh\n" + "".join(rows))) == 8


LONG = "time,device,field,value\n" + "".join(
    f"2025-04-17 2{hour}:00:0{n},{row}\n"
    for hour in (1, 2)
    for n, row in enumerate(["crop,temp,14", "shed,temp,24", "shed,rh,44", "crop,battery,3", "crop,rh,84"])
)


def test_one_places_values_are_joined_across_other_places_lines():
    assert list(sensors(LONG)) == ["crop", "shed"]
    assert weather(LONG, sensor="crop") == [(14, 84)] * 2
    assert moments(LONG, sensor="shed") == ["2025-04-17 21:00:01", "2025-04-17 22:00:01"]


def test_json_lines_with_one_value_each_are_joined_in_their_own_units():
    lines = [{"sensor": "temperature", "value": 57.2, "unit": "F"}, {"sensor": "humidity", "value": 84, "unit": "%"}]
    log = "\n".join(json.dumps({"ts": f"2025-04-17T2{hour}:00:00Z"} | line) for hour in (1, 2) for line in lines)
    assert weather(log) == [(14, 84)] * 2


def history(*rows):
    lines = (f"sensor.{name},{state},2025-04-17T{time}:00.120Z\n" for time, name, state in rows)
    return "entity_id,state,last_changed\n" + "".join(lines)


def test_two_places_are_never_paired_unless_the_user_says_so():
    log = history(("19:01", "garden_temperature", 14), ("19:01", "bathroom_humidity", 95))
    assert list(sensors(log)) == ["garden", "bathroom"]
    assert weather(log, sensor="garden,bathroom") == [(14, 95)]
    assert weather(log, columns="sensor.garden_temperature=temperature") == [(14, None)]


def test_the_value_column_of_one_series_may_be_named():
    assert weather(history(("19:01", "x", 14), ("19:02", "x", 13)), columns="state=temperature") == [
        (14, None),
        (13, None),
    ]


def test_places_that_differ_only_in_another_alphabet_are_refused_and_not_blended():
    with pytest.raises(BadInput, match="Split it"):
        read(history(("19:01", "сад_temperature", 14), ("19:01", "дом_temperature", 21)), sensor="сад")


def test_outdoors_outranks_indoors():
    assert weather(history(("19:01", "indoor_temperature", 21), ("19:01", "outdoor_temperature", 14))) == [(14, None)]


def test_home_assistants_value_holds_until_it_changes_or_is_unavailable():
    log = history(
        ("19:01", "crop_temperature", 14),
        ("19:01", "crop_humidity", 100),
        ("19:31", "crop_temperature", 13),
        ("19:41", "crop_humidity", "unavailable"),
    )
    assert weather(log) == [(14, 100)] * 3 + [(13, 100), (13, None)]


def test_nothing_is_held_across_hours_of_silence():
    log = history(("01:01", "crop_temperature", 14), ("01:01", "crop_humidity", 60), ("09:01", "crop_temperature", 9))
    assert weather(log) == [(14, 60), (9, None)]
