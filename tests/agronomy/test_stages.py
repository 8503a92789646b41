"""Growth stages: the estimates, the records that override them, and the gaps that blur them."""

import json
from datetime import date, timedelta

import pytest

from dewline.agronomy import days, stages, sun, verdicts
from dewline.agronomy.crops import Crops, read
from dewline.agronomy.stages import Stage
from dewline.errors import BadInput
from dewline.locales import render
from tests.support.nights import FIRST, LOST, MISSING, dry, on, swing, weather

TWENTY_FOR_POTATO = swing(18, 35)  # the ceiling makes it 18 to 26
TEN_FOR_APPLE = swing(11.1, 21.1)
BEST_FOR_SOYBEAN = dry(24, 28)
EQUATOR = {"latitude": 0, "maturity_group": 5}
NEW_YEAR = date(2025, 1, 1)


def estimate(crop, each_day, recorded=(), first=FIRST, previous=None, **facts):
    """The crop is planted on the day before the first. Records are (day index, stage)."""
    model = Crops().get(crop).models[stages.MODEL]
    record = weather([*(hour for day in each_day for hour in day), MISSING], days.start_of(first, "UTC", False))
    made = [(first + timedelta(days=number), stage) for number, stage in recorded]
    season = verdicts.Season(stages=made, **{"planted": first - timedelta(days=1)} | facts)
    start = date.fromisoformat(previous.date) + timedelta(days=1) if previous else first
    found = list(verdicts.run(model, record.days(start, None, False), season, previous))
    assert {verdict.level for verdict in found} <= {"low"}
    assert not any("…" in render(each.reason, language) for each in found for language in ("en", "pt", "es"))
    return found


def first_days(found):
    """The day after planting on which each stage is first given."""
    return {each.stage: number for number, each in reversed(list(enumerate(found, 1)))}


def test_the_polar_day_and_night():
    assert [sun.day_length(date(2025, month, 21), 80) for month in (6, 12)] == [24, 0]
    assert sun.extraterrestrial_radiation(date(2025, 12, 21), 80) == 0


def test_potato_follows_its_degree_days():
    found = estimate("potato", [TWENTY_FOR_POTATO] * 70)
    expected = {"sprouting": 1, "emergence": 10, "vegetative": 13, "tuber_set": 28, "maturing": 50, "mature": 64}
    assert first_days(found) == expected
    assert render(found[14].reason) == (
        "Estimated stage: Vegetative, by the weather since planting on 28 Feb 2025. "
        "Next: Tuber set, estimated for around 28 Mar 2025."
    )


def test_tomato_follows_its_degree_days():
    found = estimate("tomato", [swing(22, 30)] * 110)  # 18 a day
    assert first_days(found) == {"seedling": 1, "vegetative": 3, "flowering": 30, "ripening": 87, "ripe": 108}


def test_soybean_in_the_best_weather_takes_just_the_days_that_its_group_needs():
    found = estimate("soybean", [BEST_FOR_SOYBEAN] * 90, **EQUATOR)
    assert first_days(found) == {"sown": 1, "VE": 4, "V": 8, "R1": 24, "R3": 32, "R5": 40, "R7": 75, "R8": 87}


def test_long_days_and_a_later_group_delay_flowering():
    def flowers(latitude, group):
        facts = {"first": date(2025, 6, 1), "latitude": latitude, "maturity_group": group}
        return first_days(estimate("soybean", [BEST_FOR_SOYBEAN] * 80, **facts))["R1"]

    assert flowers(-30, 5) < flowers(30, 5) < flowers(30, 5.5) < flowers(30, 6)


@pytest.mark.parametrize(
    ("lacking", "asks"), [("latitude", "--latitude"), ("maturity_group", "--maturity-group"), ("planted", "Confirm")]
)
def test_what_is_not_known_is_asked_for_and_not_guessed(lacking, asks):
    verdict = estimate("soybean", [BEST_FOR_SOYBEAN] * 5, **EQUATOR | {lacking: None})[-1]
    assert (verdict.stage, verdict.total) == (None, None)
    assert asks in render(verdict.reason)


def test_apple_counts_from_the_new_year_whenever_its_season_starts():
    planted = date(2025, 1, 20)
    assert Crops().get("apple").models["stage"].first_day(planted, 43) == NEW_YEAR
    found = first_days(estimate("apple", [TEN_FOR_APPLE] * 40, first=NEW_YEAR, planted=planted, latitude=43))
    assert (found["bud_break"], found["bloom"], found["fruiting"]) == (6, 20, 33)


def test_a_warm_autumn_does_not_wake_an_orchard():
    found = estimate("apple", [TEN_FOR_APPLE] * 33, first=date(2024, 12, 1), latitude=43)
    assert [each.total for each in found[-3:]] == [0, 10, 20]


@pytest.mark.parametrize("latitude", [-28, 20, None])
def test_elsewhere_apple_runs_only_from_recorded_growth(latitude):
    found = estimate("apple", [TEN_FOR_APPLE] * 30, [(2, "dormant"), (10, "bud_break")], latitude=latitude)
    assert {each.stage for each in found[:10]} == {None}
    assert (found[10].total, first_days(found)["bloom"]) == (56, 25)


@pytest.mark.parametrize(
    ("stage", "total"), [("vegetative", 420), ("tuber_set", 550), ("bulking", 767), ("emergence", 200)]
)
def test_a_record_confirms_the_estimate_or_moves_it_and_it_runs_on(stage, total):
    found = estimate("potato", [TWENTY_FOR_POTATO] * 22, [(20, stage)])
    assert [(each.stage, each.total) for each in found[-2:]] == [(stage, total), (stage, total + 20)]
    assert "as recorded on 21 Mar 2025" in render(found[-1].reason)


def test_a_crop_that_is_late_to_come_up_is_not_sent_back_to_planting():
    assert first_days(estimate("potato", [TWENTY_FOR_POTATO] * 20, [(8, "sprouting")]))["emergence"] == 10
    found = estimate("potato", [TWENTY_FOR_POTATO] * 20, [(12, "sprouting")])
    assert [each.stage for each in found[16:18]] == ["sprouting", "emergence"]


def test_missing_days_do_not_make_the_estimate_late():
    found = estimate("potato", [*[TWENTY_FOR_POTATO] * 7, *[LOST] * 12, *[TWENTY_FOR_POTATO] * 10])
    assert (first_days(found)["emergence"], first_days(found)["tuber_set"]) == (10, 28)


def test_a_crop_that_a_gap_may_have_brought_up_is_not_called_leafless():
    verdict = estimate("potato", [*[dry(24, 7)] * 6, TWENTY_FOR_POTATO, *[LOST] * 8])[-1]
    assert (verdict.total < 200, verdict.stage) == (True, "emergence")
    assert "anywhere from Sprouting to Emergence" in render(verdict.reason)


def test_a_crop_that_a_gap_may_have_left_green_is_not_called_ripe():
    each_day = [*[BEST_FOR_SOYBEAN] * 65, dry(24, 5), *[LOST] * 11]
    verdict = estimate("soybean", each_day, **EQUATOR)[-1]
    assert (verdict.total > 74.1, verdict.stage) == (True, "R6")


def test_after_too_long_a_gap_only_a_record_brings_the_estimate_back():
    found = estimate("potato", [*[LOST] * 31, *[TWENTY_FOR_POTATO] * 20], [(45, "tuber_set")])
    assert {each.stage for each in found[:45]} == {None}
    assert "31 days of readings" in render(found[44].reason)
    assert found[-1].total == 650


def test_resuming_from_any_day_equals_a_rebuild():
    each_day = [LOST if number % 17 > 12 else swing(12 + number % 7, 30) for number in range(50)]
    facts = {"recorded": [(25, "V")], "latitude": 30, "maturity_group": 4.5}
    whole = estimate("soybean", each_day, **facts)
    for number in range(0, 49, 3):
        stored = whole[number]._replace(state=json.loads(json.dumps(whole[number].state)))
        assert json.dumps(estimate("soybean", each_day, previous=stored, **facts)) == json.dumps(whole[number + 1 :])


@pytest.mark.parametrize(
    ("day", "guess", "expected"),
    [
        (4, None, None),
        (4, "V", Stage("V", True, None)),
        (5, "V", Stage("R1", False, on(5))),
        (9, "R1", Stage("R1", False, on(5))),
        (9, "R3", Stage("R3", True, None)),
    ],
)
def test_an_estimate_never_lies_before_the_last_record(day, guess, expected):
    assert stages.on(Crops().get("soybean"), on(day), [(on(5), "R1")], guess) == expected


def test_a_forgotten_record_that_the_crop_is_not_up_lapses():
    found = [stages.on(Crops().get("soybean"), on(day), [(FIRST, "sown")], None) for day in (14, 15)]
    assert found == [Stage("sown", False, FIRST), None]


@pytest.mark.parametrize(
    ("text", "estimates"),
    [("stages = false", False), ("stages.tuber_set = false", False), ('stages.hilled = "Hilled"', True)],
)
def test_a_file_that_changes_the_stages_still_loads(tmp_path, text, estimates):
    (tmp_path / "potato.toml").write_text(text)
    assert (stages.MODEL in read(tmp_path / "potato.toml").models) == estimates


@pytest.mark.parametrize(
    ("change", "says"),
    [("tuberset = 600", "Did you mean 'tuber_set'"), ("tuber_set = 100", "order"), ("sprouting = 5", "at 0")],
)
def test_a_mistake_in_the_starts_is_named(tmp_path, change, says):
    (tmp_path / "potato.toml").write_text(f"models.stage.starts.{change}")
    with pytest.raises(BadInput, match=says):
        read(tmp_path / "potato.toml")
