import json

from tests.formats.test_weather import SHOWER, table


def summary(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["files"][0]


def test_rain_in_doubt_is_left_unread_with_the_way_to_read_it(dewline, tmp_path):
    (tmp_path / "north.csv").write_text(table("Rain", *SHOWER, air="temp (°C),gust (mph)"), encoding="utf-8")
    said = summary(dewline("replay", tmp_path / "north.csv", "--json"))
    assert "Rain" in said["unused"]
    assert "--columns 'rain=rain:mm'" in said["notes"][0]
    done = dewline("imports", "reread", "1", "--columns", "rain=rain:mm", "--json")
    assert json.loads(done.stdout)["imports"][0]["gained"] == {"rain": 6}


def test_an_export_replays_to_the_same_values(dewline, tmp_path):
    rows = (f"{total},{n * 7},{700 + n},{n}" for n, total in enumerate([3, 3, 4, 5, 5, 6]))
    (tmp_path / "north.csv").write_text(table("Total rain (mm),Wind (km/h),Leaf raw,Solar (W/m2)", *rows))
    said = summary(dewline("replay", tmp_path / "north.csv", "--json"))
    assert said["columns"][2] == {"channel": "rain", "label": "Total rain (mm)", "unit": "mm, a running or daily total"}
    exported = dewline("export", "readings").stdout
    (tmp_path / "export.csv").write_text(exported)
    assert dewline("imports", "undo", "1").returncode == 0
    assert len(summary(dewline("replay", tmp_path / "export.csv", "--station", "north", "--json"))["unused"]) == 0
    assert dewline("export", "readings").stdout == exported
