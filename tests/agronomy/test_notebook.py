import pandas as pd
import pytest

from dewline import agronomy
from dewline.errors import BadInput


def readings(days=9, every="h", zone=None):
    """Wet from 20:00 to 08:00, at 21 °C."""
    start = pd.Timestamp("2025-03-01 12:00", tz=zone)
    time = pd.date_range(start, start + pd.Timedelta(days=days), freq=every, inclusive="left")
    return pd.DataFrame(
        {"time": time, "temperature": 21.0, "humidity": [60 if 8 <= at.hour < 20 else 97 for at in time]}
    )


def test_a_crop_gives_a_row_for_each_model_and_day():
    risk = agronomy.run_crop(readings(), "soybean")
    assert risk.groupby("model").size().to_dict() == {"soybean_rust": 9, "stage": 10, "stink_bug": 10, "whitefly": 10}
    rust = risk[risk["model"] == "soybean_rust"].set_index("date")
    assert rust.loc["2025-03-10", ["value", "total", "level"]].tolist() == [2, 14, "high"]


@pytest.mark.parametrize(
    "frame",
    [
        readings(every="10min"),
        readings(zone="Asia/Kolkata"),
        readings().set_index("time"),
        readings().iloc[::-1],
        readings().astype({"time": str, "humidity": "Int64"}),
        pd.concat([readings(), readings()]),
    ],
    ids=["finer", "zoned", "indexed", "newest first", "text", "doubled"],
)
def test_the_shape_of_the_frame_makes_no_difference(frame):
    before = frame.copy()
    pd.testing.assert_frame_equal(agronomy.run_model(frame, "tomcast"), agronomy.run_model(readings(), "tomcast"))
    pd.testing.assert_frame_equal(frame, before)


def test_days_are_those_of_the_zone_given():
    frame = readings(zone="UTC")
    assert agronomy.run_model(frame, "tomcast", zone="Asia/Tokyo")["missing"].iloc[0] == 9


def test_an_hour_with_under_half_of_its_readings_is_missing():
    frame = readings(every="10min")
    afternoon = frame["time"].between("2025-03-02 13:00", "2025-03-02 15:59")
    for kept, missing in ((30, 0), (20, 3)):
        thinned = frame[~afternoon | (frame["time"].dt.minute < kept)]
        assert agronomy.run_model(thinned, "tomcast")["missing"].sum() == missing


def test_the_season_and_its_records_can_be_given():
    risk = agronomy.run_crop(
        readings(), "tomato", planted="2025-03-03", harvest="2025-03-06", sprays={"tomcast": ["2025-03-04"]}
    )
    totals = risk.groupby("model")["total"].agg(list).to_dict()
    assert totals == {"tomcast": [2, 0, 2, 4], "wallin": [1, 2, 3, 4], "stage": [0, 14, 28, 42]}


def test_planting_before_the_first_reading_gives_unknown_days_and_totals_of_at_least():
    risk = agronomy.run_model(readings(), "wallin", planted="2025-02-20")
    assert set(risk["level"]) == {"unknown"}
    assert risk[["total", "at_least"]].iloc[-1].tolist() == [9, True]


def test_degree_days_need_no_humidity():
    risk = agronomy.run_model(readings().drop(columns="humidity"), "codling_moth", biofix="2025-03-02")
    assert risk["total"].iloc[1:3].tolist() == [11, 22]


def test_a_gap_gives_degree_days_a_range_of_dates():
    frame = readings(days=20).assign(temperature=lambda each: 18 + 4 * (each["time"].dt.day % 2))
    whole = agronomy.run_model(frame, "whitefly", planted="2025-03-02").iloc[-1]
    lost = frame["time"].between("2025-03-09", "2025-03-15")
    gapped = agronomy.run_model(frame[~lost], "whitefly", planted="2025-03-02").iloc[-1]
    assert pd.isna(whole["projected_earliest"])
    assert gapped["projected_earliest"] <= whole["projected"] <= gapped["projected_latest"]
    assert gapped["projected_earliest"] < gapped["projected_latest"]


def test_a_crop_file_of_ones_own_can_be_run(tmp_path):
    (tmp_path / "tomato.toml").write_text("models.tomcast.moderate = 1\nmodels.tomcast.high = 2")
    assert agronomy.run_crop(readings(), tmp_path / "tomato.toml")["level"].iloc[0] == "high"


def test_an_empty_frame_gives_no_rows():
    assert agronomy.run_crop(readings().iloc[:0], "grape").empty


def test_conditions_now_scores_each_row():
    scores = agronomy.conditions_now(pd.DataFrame({"temperature": [28, None], "humidity": [75, 75]}))
    assert scores["caterpillar"].fillna(-1).tolist() == [100, -1]


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (readings().rename(columns={"humidity": "Humidity"}), {}, "no column 'humidity'. Did you mean 'Humidity'"),
        (readings().drop(columns="time"), {}, "needs dates and times"),
        (readings().assign(time="03/01/2025"), {}, "ISO 8601"),
        (readings().assign(temperature=75), {}, "temperature must be in °C"),
        (readings().assign(temperature="warm"), {}, "must be numbers"),
        (readings().assign(humidity=0.9), {}, "humidity must be in percent"),
        (readings().assign(station=["a", "b"] * 108), {}, "several stations"),
        (readings(), {"zone": "Mars"}, "not the name of a time zone"),
        (readings(), {"planted": "spring"}, "not a date"),
        (readings(), {"wet_rh": 0.9}, "wet_rh"),
        (readings(), {"sprays": {"tomcat": []}}, "Did you mean 'tomcast'"),
    ],
)
def test_a_frame_that_cannot_be_right_is_refused(frame, options, message):
    with pytest.raises(BadInput, match=message):
        agronomy.run_model(frame, "tomcast", **options)
