"""Broome, Magarey and the strawberry models. The expected figures were worked out from the published formulas."""

import pytest

from dewline.locales import render
from tests.support.nights import LOST, MISSING, MODELS, dry, judge, last, levels, night, wet


@pytest.mark.parametrize(
    ("model", "hours", "temperature", "value", "level"),
    [
        ("broome", 12, 20, 0.3845, "low"),
        ("broome", 13, 20, 0.6371, "moderate"),
        ("broome", 14, 20, 0.8898, "moderate"),
        ("broome", 15, 20, 1.1425, "high"),
        ("strawberry_botrytis", 13, 20, 0.4403, "low"),
        ("strawberry_botrytis", 14, 20, 0.5176, "moderate"),
        ("strawberry_botrytis", 16, 20, 0.6660, "moderate"),
        ("strawberry_botrytis", 17, 20, 0.7311, "high"),
        ("strawberry_anthracnose", 7, 25, 0.1458, "low"),
        ("strawberry_anthracnose", 8, 25, 0.1847, "moderate"),
        ("strawberry_anthracnose", 13, 25, 0.4749, "moderate"),
        ("strawberry_anthracnose", 14, 25, 0.5439, "high"),
    ],
)
def test_values_on_each_side_of_each_band(model, hours, temperature, value, level):
    verdict = last(model, [night(hours, temperature)])
    assert (verdict.value, verdict.level) == (pytest.approx(value, abs=0.001), level)


@pytest.mark.parametrize(
    ("model", "moderate", "high"),
    [("broome", 0.5, 1), ("strawberry_botrytis", 0.5, 0.7), ("strawberry_anthracnose", 0.15, 0.5)],
)
def test_a_band_starts_at_its_threshold(model, moderate, high):
    scores = (moderate - 1e-9, moderate, high - 1e-9, high)
    assert [MODELS[model].band(score) for score in scores] == ["low", "moderate", "moderate", "high"]


def test_broome_holds_temperature_to_its_range_and_stops_above_forty():
    score = MODELS["broome"].score
    assert score(20, 3) == score(20, 12) != score(20, 12.1)
    assert score(20, 40) == score(20, 32) != score(20, 31.9)
    assert score(20, 40.1) == score(0, 20)


@pytest.mark.parametrize(("model", "joined"), [("broome", 4), ("strawberry_botrytis", 3), ("downy_mildew", 0)])
def test_a_spell_survives_only_so_many_dry_hours(model, joined):
    def broken(pause):
        return last(model, [wet(8) + dry(pause) + wet(6) + dry(10 - pause)]).value

    assert broken(joined) == last(model, [night(14)]).value
    assert broken(joined + 1) == last(model, [night(8)]).value


def test_a_spell_carries_on_past_noon_and_is_not_counted_again_once_over():
    found = judge("broome", [dry(16, 20) + wet(8, 20), wet(7, 20) + dry(17), night(0)])
    assert [verdict.level for verdict in found] == ["low", "high", "low"]
    assert render(found[1].reason) == "A wet spell of 15 h at about 20 °C: index 1.14, threshold 1."


def test_strawberry_takes_the_longest_spell_and_grape_the_worst():
    day = [wet(10, 12) + dry(5) + wet(9, 20)]
    assert "10 h" in render(last("strawberry_botrytis", day).reason)
    assert "9 h" in render(last("broome", day).reason)


@pytest.mark.parametrize(
    ("temperature", "needed"),
    [(20, 2), (10, 4.136), (28, 5.129), (3, 14), (1, 14), (30, 14), (0.9, None), (30.1, None)],
)
def test_downy_mildew_infects_after_the_hours_that_its_temperature_needs(temperature, needed):
    assert MODELS["downy_mildew"].hours_needed(temperature) == pytest.approx(needed or float("inf"), abs=0.001)
    enough = -int(-needed // 1) if needed else 24
    days = [night(enough - 1, temperature), night(0), night(enough, temperature)]
    assert levels("downy_mildew", days) == ["low", "low", "high" if needed else "low"]


def test_missing_hours_that_could_have_joined_two_spells_make_the_day_unknown():
    assert last("strawberry_botrytis", [wet(6) + [MISSING] * 4 + wet(6) + dry(8)]).level == "unknown"
    assert last("strawberry_botrytis", [dry(6) + [MISSING] * 4 + dry(14)]).level == "low"


def test_a_spell_that_may_have_begun_in_a_missing_day_is_not_low():
    assert levels("broome", [LOST, wet(3) + dry(21)]) == ["unknown", "unknown"]
    assert levels("broome", [LOST, dry(5) + wet(3) + dry(16)]) == ["unknown", "low"]


def test_a_long_spell_proves_high_though_most_of_the_day_is_missing():
    assert last("broome", [wet(15, 20) + [MISSING] * 9]).level == "high"
