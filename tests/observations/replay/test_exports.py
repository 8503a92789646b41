"""Other programs' files that need more than decoding: workbooks, and histories that are not in order of time."""

import io
import json
from datetime import datetime, timedelta

import openpyxl
import pytest

from dewline.errors import BadInput
from dewline.formats.options import Options, Undecided
from dewline.observations import streams
from dewline.observations.replay.rereading import reread
from tests.support.logs import LOGS

pytestmark = pytest.mark.usefixtures("small_blocks")


def air(farm):
    return [(float(row["temperature"]), float(row["humidity"])) for row in farm.export("readings")]


@pytest.mark.parametrize(
    ("name", "count"), [("home_assistant_history.csv", 12), ("influx_long.csv", 10), ("zentra_xlsx.xlsx", 16)]
)
def test_each_moment_has_one_reading_with_both_values(farm, load, name, count):
    load((LOGS / "exports" / name).read_bytes(), name)
    assert (len(air(farm)), air(farm)[0]) == (count, (14, 84))


def history(minutes):
    """A night of fog, in which the humidity never changes."""
    begin = datetime.fromisoformat("2025-04-17T19:00:30Z")
    rows = [f"sensor.crop_temperature,{14 - n / 100},{begin + timedelta(minutes=n)}\n" for n in range(0, minutes, 7)]
    return f"entity_id,state,last_changed\n{''.join(rows)}sensor.crop_humidity,100,{begin}\n"


def test_a_history_that_grows_continues_its_import_and_its_steady_hours_are_measured(farm, load):
    first, second = load(history(200)), load(history(480))
    assert (second.id, second.new_readings) == (first.id, second.readings - first.readings)
    farm.hub.run_pending_jobs()
    assert [float(hour["humidity"]) for hour in farm.export("hourly")] == [100] * 8
    assert farm.derived() == farm.rebuilt()
    assert reread(farm.hub.db, first.id, Options(), farm.hub.on_first_reading).losses == []


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_read_object_by_object(farm, load, indent):
    objects = [{"dateutc": 1744916400000 + 300_000 * n, "tempf": 57.2, "humidity": 84 + n} for n in range(2)]
    load(json.dumps(objects, indent=indent), "ambient.json")
    assert air(farm) == [(14, 84), (14, 85)]


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Logger", "z6-1"])
    for title, temperature in sheets.items():
        sheet = book.create_sheet(title)
        sheet.append(["Time", "Temp", "RH"])
        sheet.append([datetime.fromisoformat("2025-04-17 21:00"), temperature, 84])
    book.save(content)
    return content.getvalue()


def test_the_only_sheet_with_weather_is_read(farm, load):
    load(workbook(Data=14.1), "upload")
    assert air(farm) == [(14.1, 84)]


def test_of_several_sheets_the_user_chooses(farm, load):
    with pytest.raises(Undecided) as refusal:
        load(workbook(North=14, South=15), "farm.xlsx")
    assert [(need.option, need.choices) for need in refusal.value.needs] == [("sheet", ("North", "South"))]
    with pytest.raises(BadInput, match="no sheet 'East'"):
        load(workbook(North=14, South=15), "farm.xlsx", sheet="East")
    load(workbook(North=14, South=15), "farm.xlsx", sheet="south")
    assert air(farm) == [(15, 84)]


def test_a_damaged_workbook_is_refused(load):
    content = bytearray(workbook(Data=14))
    start = content.index(b"xl/workbook.xml") + 30
    content[start : start + 20] = bytes(20)
    with pytest.raises(BadInput, match="workbook that cannot be read"):
        load(bytes(content), "farm.xlsx")


def test_an_earlier_releases_import_that_grows_is_read_as_it_was(farm, load):
    rows = [f"2025-04-17 21:0{n},{'ab'[n % 2]},{14 + n},84\n" for n in range(8)]
    summary = load("time,x,temp,rh\n" + "".join(rows[:2]))
    with farm.hub.db.write() as connection:
        stream = streams.get(connection, summary.id)
        streams.update(connection, stream, decoding=json.dumps(json.loads(stream.decoding) | {"edition": 1}))
    assert load("time,x,temp,rh\n" + "".join(rows)).new_readings == 6  # today, it would ask for a sensor
