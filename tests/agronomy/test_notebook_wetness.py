"""With `wet_rh=None`, a frame's hours are judged as a hub judges them."""

import pandas as pd
import pytest

import dewline
from dewline import agronomy
from dewline.errors import BadInput
from dewline.times import DAY, HOUR, MINUTE
from tests.support import weather
from tests.support.farm import START, Farm

NOON = START + 12 * HOUR


def readings(step=HOUR, error=-12, **columns):
    """Nine foggy nights. A sensor that reads 12 points low never reaches 90 %."""
    moments = range(NOON, NOON + 9 * DAY, step)
    frame = pd.DataFrame((weather.foggy(time, error) for time in moments), columns=["temperature", "humidity"])
    frame = frame.assign(temperature=21.0, time=pd.to_datetime(moments, unit="ms", utc=True))
    return frame.assign(**columns)


def at_night(value, otherwise=0):
    return lambda frame: [otherwise if 8 <= at.hour < 20 else value for at in frame["time"]]


def values(frame, wet_rh=None):
    return agronomy.run_model(frame, "soybean_rust", wet_rh=wet_rh)["value"].tolist()


def test_the_threshold_is_learnt_from_earlier_nights_only():
    assert values(readings(), wet_rh=90) == [0] * 9
    assert values(readings()) == [0] * 4 + values(readings(error=0), wet_rh=90)[4:]
    assert values(readings())[-1] > 0


@pytest.mark.parametrize("step", [HOUR, 10 * MINUTE])
def test_rain_wets_leaves_in_dry_air_unless_a_threshold_is_given(step):
    frame = readings(step, humidity=60, rain=at_night(0.2))
    assert (values(frame), values(frame, wet_rh=90)) == ([2] * 9, [0] * 9)


def test_doubled_rows_do_not_turn_a_trace_into_rain():
    frame = readings(humidity=60, rain=at_night(0.06))
    assert values(pd.concat([frame, frame])) == [0] * 9


def test_a_leaf_sensor_outranks_humidity_and_can_stand_in_for_it():
    frame = readings(humidity=60, leaf_wetness=at_night(80))
    assert values(frame) == values(frame.drop(columns="humidity")) == [2] * 9
    assert values(readings(error=0, leaf_wetness=0))[0] == 0


def test_a_frame_with_no_rows_gives_none():
    assert agronomy.run_crop(readings().iloc[:0], "soybean", wet_rh=None).empty


@pytest.mark.parametrize("column", [{"rain": -1}, {"leaf_wetness": 700}])
def test_impossible_rain_or_wetness_is_refused(column):
    with pytest.raises(BadInput, match=next(iter(column))):
        values(readings(**column))


@pytest.mark.parametrize("read", [dewline.readings, dewline.hours])
@pytest.mark.parametrize("part", ["tips", "leaf"])
def test_a_hubs_own_data_gives_the_hubs_risk(tmp_path, read, part):
    def line(time):
        more = {"tips": (time - NOON + 20 * HOUR) // DAY, "leaf": 100 if time % DAY < 9 * HOUR else 1023}
        return weather.frame(*weather.foggy(time, error=-12), **{part: more[part]})

    with Farm(tmp_path) as farm:
        weather.stream(farm, range(NOON, NOON + 9 * DAY, 15 * MINUTE), line)
    ours, hubs = (
        each.loc[each["model"] == "soybean_rust", ["date", "value", "total", "level"]].to_numpy().tolist()
        for each in (agronomy.run_crop(read(data=tmp_path), "soybean", wet_rh=None), dewline.risk(data=tmp_path))
    )
    assert ours == hubs
    assert ours[-1][2] > 0
