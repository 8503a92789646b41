import pkgutil
import subprocess
import sys
from datetime import UTC, date, datetime

import pandas as pd
import pytest

import dewline
from dewline.errors import BadInput, NotFound
from dewline.observations.derive import configure
from dewline.times import DAY, HOUR
from tests.support import weather
from tests.support.examples import examples, promised_output
from tests.support.farm import START, Farm, fair
from tests.support.growing import Grower, wet


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Three days in São Paulo, of `north` and of a station with an awkward name and no thermometer."""
    folder = tmp_path_factory.mktemp("frames")
    with Farm(folder, tz="America/Sao_Paulo") as farm:
        farm.measure(fair, 3 * DAY, start=START + 3 * HOUR)
        farm.measure(lambda time: (None, 50, 1023, 0), HOUR, station="-007")
    return folder


def test_readings_are_numbers_at_local_times(data):
    frame = dewline.readings("north", "2025-03-02", date(2025, 3, 2), data=data)
    assert (len(frame), str(frame["time"].iloc[0])) == (288, "2025-03-02 00:00:00-03:00")
    first = frame.loc[0, ["temperature", "humidity", "soil_raw", "light_raw"]]
    assert tuple(first) == fair(START + DAY + 3 * HOUR)


def test_names_stay_text_and_missing_values_are_nan(data):
    frame = dewline.readings(end=datetime(2025, 3, 1, 0, 10, tzinfo=UTC), data=data)
    assert frame["station"].tolist() == ["-007", "-007"]
    assert frame["temperature"].isna().all()
    assert set(dewline.risk(data=data)["field"]) >= {"north"}


def test_advice_water_and_records_hold_what_their_exports_do(farm):
    grower = Grower(farm)
    grower.measure(wet, 0, 4)
    grower.do(configure, "north", latitude=-15.8, longitude=-47.9)
    grower.change(crop="tomato", harvest=date(2025, 6, 1), soil="loam")
    grower.record("spray", "late_blight", date=date(2025, 3, 2), product="007", spray_kind="systemic", days=3)
    frames = {name: getattr(dewline, name)(data=farm.hub.settings.data) for name in ("advice", "water", "records")}
    for name, frame in frames.items():
        rows = farm.export(name)
        assert (list(frame), frame["date"].astype(str).tolist()) == (list(rows[0]), [row["date"] for row in rows])
    until = frames["advice"].query("target == 'late_blight'")["covered_until"]
    assert (pd.isna(until.iloc[0]), until.iloc[1]) == (True, pd.Timestamp("2025-03-04"))
    assert frames["records"][["product", "days"]].to_numpy().tolist() == [["007", 3]]


def test_hours_are_the_means_of_their_readings(data):
    span = ("north", pd.Timestamp("2025-03-02T09:00"), "2025-03-02T10:00")
    (mean,) = dewline.hours(*span, data=data)["temperature"]
    assert mean == pytest.approx(dewline.readings(*span, data=data)["temperature"].mean(), abs=1e-3)


def test_readings_and_hours_carry_rain_and_leaf_wetness_and_hours_say_why_they_were_wet(tmp_path):
    def line(time):
        return weather.frame(*fair(time)[:2], tips=10 * (time > START + HOUR), leaf=0 if time < START + HOUR else 1023)

    with Farm(tmp_path) as farm:
        weather.stream(farm, range(START, START + 3 * HOUR, HOUR // 6), line)
    readings, hours = dewline.readings(data=tmp_path), dewline.hours(data=tmp_path)
    assert readings["rain"].sum() == pytest.approx(2.794)
    assert hours["rain"].tolist() == pytest.approx([0, 2.794, 0])
    assert hours[["leaf_wetness", "wet", "wet_from"]].to_numpy().tolist() == [
        [100, 1, "sensor"],
        *[[0, 0, "sensor"]] * 2,
    ]
    for frame in (readings, hours):
        assert frame[["wind", "solar"]].isna().all(axis=None)


def test_risk_has_a_row_for_each_model_and_day(data):
    frame = dewline.risk("north", "2025-03-02", "2025-03-02", data=data)
    assert set(frame["date"]) == {pd.Timestamp("2025-03-02")}
    assert frame["model"].is_unique
    assert frame["value"].max() > 0


@pytest.mark.parametrize("read", [dewline.readings, dewline.hours, dewline.risk])
def test_an_empty_range_keeps_its_columns(data, read):
    empty = read(start="2030-01-01", data=data)
    assert (len(empty), list(empty)) == (0, list(read(data=data)))


def test_mistakes_are_named_and_create_nothing(data, tmp_path):
    with pytest.raises(NotFound, match="Did you mean 'north'"):
        dewline.hours("nort", data=data)
    with pytest.raises(BadInput, match="is not after"):
        dewline.hours(start="2025-03-09", end="2025-03-01", data=data)
    for folder in (tmp_path, tmp_path / "typo"):
        with pytest.raises(NotFound, match="no hub"):
            dewline.hours(data=folder)
    assert list(tmp_path.iterdir()) == []


def test_fields_are_listed_and_each_frame_of_fields_takes_one(data):
    listed = dewline.list_fields("north", data=data)
    assert listed[["field", "station", "planted"]].to_numpy().tolist() == [
        ["north", "north", pd.Timestamp("2025-03-01")]
    ]
    for read in (dewline.risk, dewline.advice):
        assert set(read(field="north", data=data)["field"]) == {"north"}
        assert read("-007", field="north", data=data).empty
    with pytest.raises(NotFound, match="Did you mean 'north'"):
        dewline.records(field="nort", data=data)


def test_only_a_users_own_tables_are_read(farm):
    with farm.hub.db.write() as connection:
        connection.execute("""CREATE TABLE "user_a ""b" AS SELECT 1 AS n""")
    assert dewline.read_table('user_a "b', data=farm.hub.settings.data).to_dict("list") == {"n": [1]}
    with pytest.raises(NotFound, match="no table 'tokens'"):
        dewline.read_table("tokens", data=farm.hub.settings.data)


def test_no_public_function_has_a_modules_name_since_importing_that_would_replace_it():
    assert {module.name for module in pkgutil.iter_modules(dewline.__path__)} & set(dewline.__all__) == set()


def test_importing_the_package_does_not_load_pandas():
    subprocess.run([sys.executable, "-c", "import sys, dewline; assert 'pandas' not in sys.modules"], check=True)


def test_the_documented_reading_prints_what_the_page_says(data, monkeypatch, capsys):
    monkeypatch.setenv("DEWLINE_DATA", str(data))
    exec(example := examples("python.md")[0], {})
    assert capsys.readouterr().out == promised_output(example)
