"""Degree-days, Gubler-Thomas and chill hours."""

import pandas as pd
import pytest

from dewline import agronomy
from dewline.locales import render
from tests.support.nights import LOST, MISSING, MODELS, dry, judge, last, levels, on, swing

TEN_FOR_WHITEFLY = swing(13.3, 23.3)
TEN_FOR_MOTHS = swing(15, 25)  # 18 in Fahrenheit
GOOD, BAD = dry(6, 25) + dry(18, 15), dry(24, 15)
GOOD_AND_HOT, BAD_AND_HOT = dry(6, 25) + dry(18, 35), dry(24, 35)


@pytest.mark.parametrize(("model", "base", "period"), [("whitefly", 8.3, 472.6), ("stink_bug", 15.5, 197.4)])
@pytest.mark.parametrize(("share", "level"), [(0.8999, "low"), (0.9, "moderate"), (0.9999, "moderate"), (1, "low")])
def test_the_last_tenth_of_a_period_is_the_time_to_scout(model, base, period, share, level):
    for completed in (0, 1):
        verdict = last(model, [dry(24, base + period * (completed + share) / 40)] * 40)
        assert (verdict.total, verdict.level) == (pytest.approx(period * (completed + share), abs=0.01), level)


def test_the_reason_gives_generations_completed_and_the_date_of_the_next():
    verdict = last("whitefly", [TEN_FOR_WHITEFLY] * 50)
    assert verdict.projected == on(94).isoformat()
    assert render(verdict.reason) == (
        "Degree-days (°C) above 8.3 °C since 1 Mar 2025: 500. Cycles completed: 1. "
        "Next, at 945: the end of generation 2, expected around 3 Jun 2025."
    )


def test_in_steady_weather_the_projected_date_comes_true_whatever_the_hour():
    reached = next(each.date for each in judge("whitefly", [TEN_FOR_WHITEFLY] * 50) if each.total >= 472.6)
    for hours in (0, 6, 13, 22):
        assert last("whitefly", [*[TEN_FOR_WHITEFLY] * 10, dry(hours, 18.3)]).projected == reached


def test_no_date_is_projected_in_the_cold():
    assert last("stink_bug", [swing(5, 10)] * 3).projected is None


def test_a_missing_day_does_not_delay_the_time_to_scout():
    found = judge("whitefly", [TEN_FOR_WHITEFLY, LOST, *[TEN_FOR_WHITEFLY] * 42])
    assert [verdict.level for verdict in found[:3]] == ["low", "unknown", "low"]
    assert [(verdict.total, verdict.level) for verdict in found[-3:]] == [
        (410, "low"),
        (420, "moderate"),
        (430, "moderate"),
    ]
    assert found[-1].at_least


def test_weeks_without_readings_leave_the_timing_unknown_until_a_biofix():
    days = [*[LOST] * 50, *[TEN_FOR_WHITEFLY] * 50]
    assert set(levels("whitefly", days)) == {"unknown"}
    assert levels("whitefly", days, biofixes=[98])[-3:] == ["unknown", "low", "low"]


def test_a_warm_afternoon_alone_is_not_taken_for_a_whole_warm_day():
    assert last("whitefly", [[MISSING] * 12 + dry(6, 28.3) + [MISSING] * 6]).total == 5


def test_codling_moth_has_a_value_but_no_total_before_its_biofix():
    found = judge("codling_moth", [TEN_FOR_MOTHS] * 3, biofixes=[1])
    assert [each[1:4] for each in found] == [(10, None, "unknown"), (10, 10, "low"), (10, 20, "low")]


def test_codling_moth_stops_developing_at_its_cutoff():
    assert last("codling_moth", [swing(32, 40)], biofixes=[0]).value == pytest.approx(21.1)


def test_codling_moth_is_moderate_before_each_milestone_and_high_for_a_week_after_a_hatch():
    found = judge("codling_moth", [TEN_FOR_MOTHS] * 80, biofixes=[0])
    days = {
        level: [number for number, each in enumerate(found, 1) if each.level == level] for level in ("moderate", "high")
    }
    assert days["moderate"] == [13, 55, 56, 57, 58, 69]  # from 225, 979 and 1231 °F degree-days
    assert days["high"] == [*range(14, 21), *range(70, 77)]  # from 250 and 1250
    assert "Degree-days (°C) above 10 °C since 1 Mar 2025: 140 (252 in °F). Reached" in render(found[13].reason)
    assert render(found[-1].reason).endswith("The last milestone is past.")


@pytest.mark.parametrize(
    ("day", "value"),
    [
        (dry(6, 21.1) + dry(18, 15), 20),
        (dry(6, 29.4) + dry(18, 15), 20),
        (dry(6, 21) + dry(18, 15), 0),
        (dry(6, 29.5) + dry(18, 15), 0),
        (dry(5, 25) + dry(1, 15) + dry(5, 25) + dry(13, 15), 0),
    ],
)
def test_a_good_day_for_mildew_has_six_mild_hours_in_a_row(day, value):
    assert last("gubler_thomas", [day]).value == value


@pytest.mark.parametrize(
    ("days", "index"),
    [
        ([GOOD, GOOD, BAD, GOOD, GOOD, GOOD, BAD], [20, 40, 0, 20, 40, 60, 50]),
        ([GOOD] * 6 + [BAD_AND_HOT, BAD, GOOD_AND_HOT], [20, 40, 60, 80, 100, 100, 90, 80, 90]),
        ([GOOD] * 3 + [BAD] * 7 + [GOOD, BAD], [20, 40, 60, 50, 40, 30, 20, 10, 0, 0, 20, 10]),
    ],
)
def test_the_mildew_index(days, index):
    assert [verdict.total for verdict in judge("gubler_thomas", days)] == index


def test_the_mildew_bands():
    assert levels("gubler_thomas", [GOOD] * 3 + [BAD] * 3)[2:] == ["high", "moderate", "moderate", "low"]


@pytest.mark.parametrize(("minutes", "value"), [(10, 20), (15, 10)])
def test_heat_sets_mildew_back_from_a_quarter_of_an_hour(minutes, value):
    frame = pd.DataFrame({"temperature": 25.0}, index=pd.date_range("2025-03-01", periods=4 * 288, freq="5min"))
    frame.loc["2025-03-04 14:00" : f"2025-03-04 14:{minutes - 1}", "temperature"] = 35
    assert agronomy.run_model(frame, "gubler_thomas")["value"].iloc[-1] == value


def test_a_missing_day_that_could_have_started_the_mildew_season_is_not_forgotten():
    assert levels("gubler_thomas", [GOOD, LOST, GOOD, BAD, BAD, BAD])[1:] == [*["unknown"] * 4, "low"]


def test_chill_hours_count_from_zero_to_seven_point_two():
    day = dry(1, -0.1) + dry(2, 0) + dry(4, 7.2) + dry(17, 7.3)
    assert [verdict[1:4] for verdict in judge("chill_hours", [day, day])] == [(6, 6, "low"), (6, 12, "low")]


def test_the_lines_to_draw_run_to_the_next_milestone():
    assert MODELS["whitefly"].thresholds(500) == [("moderate", 472.6), ("moderate", 945.2)]
    assert MODELS["codling_moth"].thresholds(0) == [("high", 138.9)]
