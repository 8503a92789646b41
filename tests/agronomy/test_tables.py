"""Soybean rust, Wallin, TOMCAST and Hutton."""

import pytest

from dewline.locales import render
from tests.support.nights import LOST, MISSING, MODELS, dry, judge, last, levels, night, on, wet

# Each row's coldest and warmest tenth of a degree, and the fewest wet hours for each value.
TABLES = {
    "soybean_rust": {(8, 14.9): [12, 15], (15, 19.9): [8, 14, 18], (20, 24.9): [8, 11, 18], (25, 28): [8, 12, 18]},
    "wallin": {(7.2, 11.6): [16, 19, 22], (11.7, 15): [13, 16, 19, 22], (15.1, 26.6): [10, 13, 16, 19]},
    "tomcast": {
        (13, 17.9): [7, 16, 21],
        (18, 20.9): [4, 9, 16, 23],
        (21, 25.9): [3, 6, 13, 21],
        (26, 29.9): [4, 9, 16, 23],
    },
}
RUST = {0: night(0), 1: night(8), 2: night(11), 3: night(18)}


def rust(*values):
    return [RUST[value] for value in values]


@pytest.mark.parametrize(
    ("model", "temperature", "needed"),
    [(model, end, needed) for model, rows in TABLES.items() for ends, needed in rows.items() for end in ends],
)
def test_each_edge_of_each_table(model, temperature, needed):
    days = [night(hours - short, temperature) for hours in needed for short in (1, 0)]
    wanted = [value - short for value in range(1, len(needed) + 1) for short in (1, 0)]
    assert [verdict.value for verdict in judge(model, days)] == wanted


@pytest.mark.parametrize(
    ("model", "cold", "warm"), [("soybean_rust", 7.9, 28.1), ("wallin", 7.1, 26.7), ("tomcast", 12.9, 30)]
)
def test_outside_its_table_a_wet_day_scores_nothing(model, cold, warm):
    assert [verdict.value for verdict in judge(model, [night(24, cold), night(24, warm)])] == [0, 0]


@pytest.mark.parametrize(("temperature", "value"), [(28.04, 2), (28.05, 0)])
def test_the_wet_hours_mean_is_rounded_to_a_tenth_and_dry_hours_are_no_part_of_it(temperature, value):
    assert last("soybean_rust", [dry(12, 40) + wet(12, temperature)]).value == value


@pytest.mark.parametrize(("humidity", "value"), [(89.9, 0), (90, 2)])
def test_an_hour_is_wet_from_the_stations_threshold_up(humidity, value):
    assert last("soybean_rust", [night(12, humidity=humidity)]).value == value


@pytest.mark.parametrize(
    ("values", "level"), [((2, 0), "low"), ((3, 0), "moderate"), ((3, 2), "moderate"), ((3, 3), "high")]
)
def test_the_rust_bands(values, level):
    verdict = last("soybean_rust", rust(0, 0, 0, 0, 0, *values))
    assert (verdict.total, verdict.level) == (sum(values), level)


def test_rust_forgets_a_night_after_seven_days():
    assert [verdict.total for verdict in judge("soybean_rust", rust(3, 1, *[0] * 7))] == [3, *[4] * 6, 1, 0]


def test_the_rust_reason_gives_its_numbers_in_each_language():
    reason = last("soybean_rust", rust(0, 2, 2, 0, 2, 0, 2)).reason
    assert render(reason) == "4 of the last 7 nights were wet for 11 h or more at about 21 °C: index 8, threshold 6."
    assert render(reason, "pt", "f") == (
        "4 das últimas 7 noites tiveram 11 h ou mais de molhamento a cerca de 69,8 °F: índice 8, limiar 6."
    )


def test_a_new_station_is_unknown_until_its_week_is_full():
    found = judge("soybean_rust", rust(*[0] * 7))
    assert [verdict.level for verdict in found] == [*["unknown"] * 6, "low"]
    assert render(found[1].reason).startswith("Day 2 of 7.")


def test_a_first_week_can_prove_its_level_early():
    assert levels("soybean_rust", rust(2, 1, 3)) == ["unknown", "moderate", "high"]


def test_a_missing_night_keeps_rust_from_low_for_as_long_as_it_is_in_the_week():
    found = judge("soybean_rust", [*rust(*[0] * 7), LOST, *rust(*[0] * 7)])[6:]
    assert [verdict.level for verdict in found] == ["low", *["unknown"] * 7, "low"]
    assert [verdict.at_least for verdict in found] == [False, *[True] * 7, False]
    assert found[1].value is None
    assert "index at least 0" in render(found[2].reason)


def test_a_missing_night_does_not_hide_a_level_that_the_others_prove():
    verdict = last("soybean_rust", [*rust(0, 0, 0, 0, 3, 3), LOST])
    assert (verdict.value, verdict.total, verdict.level, verdict.at_least) == (None, 6, "high", True)


def test_a_few_missing_hours_make_rust_unknown_only_when_they_could_matter():
    holed = dry(6) + wet(6) + [MISSING] * 3 + dry(9)
    assert last("soybean_rust", [*rust(0, 0, 0, 0, 0, 1), holed]).level == "low"
    assert last("soybean_rust", [*rust(0, 0, 0, 0, 0, 2), holed]).level == "unknown"


def test_for_sixteen_days_after_a_spray_rust_is_at_most_moderate():
    found = judge("soybean_rust", rust(*[2] * 22), sprays=[4])
    assert [verdict.level for verdict in found[3:]] == ["high", *["moderate"] * 16, "high", "high"]
    assert (found[10].total, found[10].protected_until) == (14, on(20).isoformat())


@pytest.mark.parametrize(("model", "hours", "moderate", "high"), [("wallin", 10, 15, 18), ("tomcast", 3, 15, 20)])
def test_the_bands_of_the_sums(model, hours, moderate, high):
    assert levels(model, [night(hours)] * high) == ["low"] * (moderate - 1) + ["moderate"] * (high - moderate) + [
        "high"
    ]


@pytest.mark.parametrize("model", [MODELS["wallin"].model_copy(update={"blitecast": False}), "tomcast"])
def test_a_spray_restarts_a_sum_and_clears_its_gaps(model):
    found = judge(model, [*[LOST] * 5, *[night(22)] * 8], sprays=[10])
    assert [(verdict.total, verdict.level) for verdict in found[9:]] == [
        (20, "high"),
        (0, "low"),
        (4, "low"),
        (8, "low"),
    ]
    assert found[10].value == 4
    assert not found[-1].at_least
    assert "2 of the 2 nights since the spray of 11 Mar 2025" in render(found[-1].reason)


def test_wallin_sums_from_emergence_when_that_is_recorded():
    assert [verdict.total for verdict in judge("wallin", [night(19)] * 4, biofixes=[2])] == [4, 8, 4, 8]


def test_a_sum_is_low_only_while_its_missing_days_could_not_lift_it():
    assert last("wallin", [LOST, LOST, LOST, night(13)]).level == "low"  # 14 at most
    assert last("wallin", [LOST, LOST, LOST, night(16)]).level == "unknown"


@pytest.mark.parametrize(("minimum", "hours", "value"), [(10, 6, 1), (9.9, 6, 0), (10, 5, 0)])
def test_the_edges_of_a_hutton_day(minimum, hours, value):
    assert last("hutton", [dry(1, minimum) + wet(hours) + dry(23 - hours)]).value == value


def test_one_hutton_day_is_moderate_and_two_in_a_row_are_high():
    days = [night(hours) for hours in (6, 0, 6, 6, 6, 0)]
    assert levels("hutton", days) == ["moderate", "low", "moderate", "high", "high", "low"]


def test_a_hutton_day_after_a_missing_one_is_at_least_moderate():
    found = judge("hutton", [night(6), LOST, night(6)])
    assert [(verdict.level, verdict.at_least) for verdict in found[1:]] == [("unknown", True), ("moderate", True)]


def test_hutton_tells_its_users_where_it_was_made():
    assert all("Brazil" in render(text) for text in (MODELS["hutton"].limits, MODELS["hutton"].advice["high"]))
