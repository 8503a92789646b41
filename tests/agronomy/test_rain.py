import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dewline.agronomy import rain
from dewline.times import DAY, HOUR, MINUTE


def depths(totals, step=10 * MINUTE, start=HOUR):
    time = start + step * np.arange(len(totals), dtype=float)
    return np.nan_to_num(rain.from_counter(time, np.array(totals, float), time // DAY)).round(4).tolist()


@pytest.mark.parametrize(
    ("totals", "expected"),
    [
        pytest.param([412.6, 412.6, 413.6], [0, 0, 1], id="the first total is no rain"),
        pytest.param([412.6, 413, 0.2, 0.6], [0, 0.4, 0.2, 0.4], id="reset"),
        pytest.param([1023.4, 1023.8, 0.4], [0, 0.4, 0.4], id="wrap"),
        pytest.param([115, 49, 115], [0, 0, 0], id="glitch down"),
        pytest.param([115, 0, 116], [0, 0, 1], id="glitch to zero in rain"),
        pytest.param([115, 140, 115], [0, 0, 0], id="glitch up"),
        pytest.param([0, 12, 0], [0, 0, 0], id="glitch up from nothing"),
        pytest.param([115, 49, 49, 115], [0, 0, 0, 0], id="glitch of two readings"),
        pytest.param([12.6, 12.5, 12.5], [0, 0, 0], id="a step back is no reset"),
        pytest.param([3, 3, 900, 900, 901], [0, 0, 0, 0, 1], id="another gauge's total"),
    ],
)
def test_a_counter_gives_the_rain_that_fell(totals, expected):
    assert depths(totals) == expected


def test_a_shower_in_the_last_step_of_a_daily_total_counts():
    assert depths([0, 3, 0, 0.2], start=DAY - 20 * MINUTE) == [0, 3, 0, 0.2]


@given(st.lists(st.integers(0, 40), min_size=2, max_size=30), st.data())
def test_lost_lines_lose_no_counted_rain(tips, data):
    total, time = 50 + 0.2 * np.cumsum(tips), 10.0 * MINUTE * np.arange(len(tips))
    kept = sorted({0, len(tips) - 1} | data.draw(st.sets(st.integers(0, len(tips) - 1))))
    assert np.nansum(rain.from_counter(time[kept], total[kept], 0 * time[kept])) == pytest.approx(total[-1] - total[0])


def test_tips_start_again_at_each_boot_even_if_the_count_is_no_lower():
    time, boot = 10.0 * MINUTE * np.arange(5), np.array([1.0, 1, 2, 2, 3])
    tips = rain.tips_between(time, np.array([7.0, 9, 10, 11, 0]), boot, 0.2794)
    assert tips[1:].tolist() == [2, 10, 1, 0]


def test_a_rate_stands_for_one_step_and_not_for_a_gap():
    time = np.array([0.0, 10, 20, 200]) * MINUTE
    assert rain.from_rate(time, np.full(4, 6.0), np.full(4, 10.0 * MINUTE)).tolist() == [1, 1, 1, 1]
