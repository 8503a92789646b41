"""Each target's decision, from readings and records to what a grower is told."""

import datetime

import pytest

from dewline.locales import render
from dewline.times import DAY, HOUR
from tests.support import weather
from tests.support.farm import START
from tests.support.growing import Grower, day, dry


def blighty(time):
    """Sixteen wet hours a night, from 17:00."""
    return 22 + time // HOUR % 2, 60 if 9 <= time % DAY // HOUR < 17 else 97, 500, 500


@pytest.fixture
def grower(farm):
    return Grower(farm)


def grow(grower, crop, air, days):
    grower.measure(air, 0, days)
    grower.change(crop=crop, planted=day(0), harvest=day(120))


def grow_with_gauge(grower, crop, days, showers):
    """`showers` has the mm that fall in an hour, by the number of its day and its hour."""

    def line(time):
        fallen = sum(depth for (number, hour), depth in showers.items() if START + number * DAY + hour * HOUR < time)
        return weather.frame(*blighty(time)[:2], tips=round(fallen / 0.2794))

    weather.stream(grower.farm, range(START, START + days * DAY, HOUR // 2), line)
    grower.change(crop=crop, planted=day(0), harvest=day(120))


def test_a_vine_sprayed_weekly_is_told_of_its_cover_and_is_not_high(grower):
    grow(grower, "grape", blighty, 20)
    assert grower.told().level == "high"
    assert render(grower.target("powdery_mildew").headline).endswith("No spray is on record.")
    for number in (2, 9, 16):
        grower.record("spray", *grower.crops.get("grape").targets, date=day(number))
    told = grower.told()
    assert (told.level, render(told.headline)) == ("moderate", "Powdery mildew: Covered until Sunday, 23 Mar 2025.")
    assert "The spray of 17 Mar 2025" in render(told.action)
    assert any("Wash-off is not counted" in render(note) for note in told.targets[0].notes)
    assert {row["level"] for number, row in grower.decided("powdery_mildew").items() if number > 2} == {"moderate"}


@pytest.mark.parametrize(("crop", "stage"), [("grape", "dormant"), ("soybean", "R8"), ("potato", "senescent")])
def test_a_crop_with_no_leaves_is_low_and_says_why(grower, crop, stage):
    grow(grower, crop, blighty, 25)
    assert grower.told().level == "high"
    grower.record("stage", stage=stage, date=day(22))
    told = grower.told()
    assert (told.level, told.growth_stage.id, told.growth_stage.estimated) == ("low", stage, False)
    assert "the stage recorded on 23 Mar 2025" in render(told.headline)


def test_an_estimated_stage_only_lowers_high_to_moderate_until_it_is_corrected(grower):
    grow(grower, "potato", blighty, 5)
    told = grower.told()
    assert (told.level, told.growth_stage.id, told.growth_stage.estimated) == ("moderate", "sprouting", True)
    assert "record its stage" in render(told.action)
    grower.record("stage", stage="emergence", date=day(3))
    assert grower.told().level == "high"
    assert [row["level"] for row in grower.decided("late_blight").values()][:4] == ["low", "low", "low", "high"]


def test_a_stage_set_after_the_season_does_not_make_the_season_low(grower):
    grow(grower, "potato", blighty, 20)
    grower.change(harvest=day(17), stage="emergence")
    assert grower.decided("late_blight")[15]["level"] == "high"


def test_weekly_sprays_leave_a_tomato_high_when_blitecast_calls_for_five_days(grower):
    grow(grower, "tomato", blighty, 21)
    for number in (0, 7, 14):
        grower.record("spray", "late_blight", date=day(number))
    week = [grower.decided("late_blight")[number] for number in range(14, 21)]
    assert [(row["level"], row["cover"]) for row in week] == [("moderate", "covered")] * 5 + [("high", "ended")] * 2
    assert "on a 5-day schedule" in render(grower.target("late_blight").headline)


def test_a_sum_that_stays_high_in_dry_weather_does_not_blame_the_present_weather(grower):
    grow(grower, "tomato", blighty, 8)
    grower.measure(dry, 8, 3)
    assert render(grower.target("late_blight").headline).startswith("Enough infection weather has added up")


def test_a_pests_headline_says_what_comes_next_and_its_reason_has_the_sum(grower):
    grow(grower, "soybean", dry, 10)
    whitefly = grower.target("whitefly")
    assert (render(whitefly.headline)[:5], render(whitefly.reason)[:11]) == ("Next,", "Degree-days")


def test_lesions_make_a_field_high_until_a_count_finds_none(grower):
    grow(grower, "potato", dry, 20)
    assert grower.told().level == "low"
    grower.record("count", "late_blight", value=40, date=day(3))
    grower.record("spray", "late_blight", date=day(18))
    assert grower.told().level == "high"
    assert render(grower.told().headline) == "Late blight: Found in the field on 4 Mar 2025: a count of 40."
    assert any("Count again" in render(note) for note in grower.target("late_blight").notes)
    grower.record("count", "late_blight", value=0)
    assert grower.told().level == "low"


def test_stink_bugs_counted_at_r5_are_high_though_the_field_says_v(grower):
    grow(grower, "soybean", dry, 10)
    grower.change(stage="V")
    grower.record("count", "stink_bug", value=6, stage="R5", date=day(8))
    assert (grower.told().level, grower.told().targets[0].id) == ("high", "stink_bug")


@pytest.mark.parametrize(
    ("spray", "rains", "cover", "until"),
    [
        ({"days": 14}, {4: 49}, "ended", 8),  # 25 mm ends a protectant once it is a week old
        ({"days": 14}, {4: 24}, "covered", 15),
        ({"days": 14}, {4: 24, 9: 2}, "ended", 9),
        ({"days": 14}, {3: 30, 4: 22}, "ended", 4),
        ({"days": 14}, {2: 60}, "covered", 15),  # taken to have fallen before the spray
        ({"spray_kind": "systemic"}, {4: 80}, "covered", 15),
        ({}, {}, "ended", 8),
    ],
)
def test_rain_that_is_typed_in_washes_off_a_protectant(grower, spray, rains, cover, until):
    grow(grower, "potato", dry, 11)
    grower.record("spray", "late_blight", date=day(2), **spray)
    for number, depth in rains.items():
        grower.record("rain", date=day(number), value=depth)
    found = grower.target("late_blight")
    assert (found.cover, found.covered_until) == (cover, str(day(until)))


def test_a_wash_off_is_said_first_even_when_the_level_is_low(grower):
    grow(grower, "potato", dry, 6)
    grower.record("spray", "late_blight", date=day(2))
    grower.record("rain", date=day(4), value=52)
    assert grower.told().level == "low"
    assert render(grower.target("late_blight").headline).startswith("52 mm of rain ended the cover of 3 Mar 2025. No ")


def test_the_gauge_ends_a_cover_and_early_rain_puts_any_spray_in_doubt(grower):
    grow_with_gauge(grower, "potato", 6, {(3, 10): 52, (5, 10): 3})
    grower.record("stage", stage="emergence", date=day(0))
    grower.record("spray", "late_blight", date=day(1))
    assert [grower.decided("late_blight")[number]["level"] for number in (2, 3)] == ["moderate", "high"]
    assert render(grower.target("late_blight").headline).startswith("52 mm of rain ended the cover of 2 Mar 2025.")
    late = grower.record("spray", "late_blight", date=day(5), time=datetime.time(9, 30), spray_kind="systemic")
    assert (grower.told().level, grower.target("late_blight").cover_ends_by) == ("high", "early_rain")
    grower.correct(late, time=datetime.time(13))
    assert grower.told().level == "moderate"


def test_an_infection_period_with_no_cover_is_named_for_a_week(grower):
    grow(grower, "potato", blighty, 3.5)
    grower.record("stage", stage="emergence", date=day(0))
    grower.measure(dry, 3.5, 3)
    assert grower.told().level == "low"
    assert any("had no cover" in render(note) for note in grower.target("late_blight").notes)
    grower.record("spray", "late_blight")
    assert any("before the spray" in render(note) for note in grower.target("late_blight").notes)
    grower.measure(dry, 6.5, 5)
    assert not any("infection period" in render(note) for note in grower.target("late_blight").notes)


def test_cover_never_makes_an_unknown_day_known(grower):
    grow(grower, "potato", dry, 3)
    grower.record("spray", "late_blight", date=day(2))
    grower.measure(dry, 6, 1)
    assert [grower.decided("late_blight")[4][key] for key in ("level", "cover")] == ["unknown", "covered"]


def test_a_disease_that_the_station_cannot_watch_is_named_and_leaves_the_level_alone(grower):
    grow(grower, "grape", lambda time: (10 + time // HOUR % 3, *dry(time)[1:]), 4)
    assert (grower.told().level, grower.target("black_rot").level) == ("low", "unknown")
    assert any(render(note).startswith("Not watched, so not known to be safe") for note in grower.told().notes)
