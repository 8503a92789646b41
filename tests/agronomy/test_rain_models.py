"""Apple scab, black rot and the 3-10 rule, and what every disease model says of infection and intervals."""

import pandas as pd
import pytest

from dewline import agronomy
from dewline.agronomy import crops, days
from dewline.agronomy.models.rain_spells import mature_share
from dewline.errors import BadInput
from dewline.locales import render
from dewline.times import HOUR
from tests.support.nights import FIRST, LOST, MODELS, dry, gauged, judge, last, levels, night, on, wet

DRY = gauged(night(0))


def shower(hours, temperature=20, at=0, depth=1):
    """A day in which rain starts so many wet hours, `at` hours after noon."""
    return gauged(dry(at, temperature) + wet(hours, temperature) + dry(24 - at - hours, temperature), {at: depth})


@pytest.mark.parametrize(
    ("name", "temperature", "needed"),
    [("apple_scab", 6, 18), ("apple_scab", 8.5, 13), ("apple_scab", 16, 6), ("apple_scab", 26, 11),
     ("black_rot", 12.8, 12), ("black_rot", 14.2, 11), ("black_rot", 26.7, 6)],
)  # fmt: skip
def test_infection_takes_the_wet_hours_of_the_curve(name, temperature, needed):
    assert [last(name, [shower(hours, temperature)]).level for hours in (needed - 1, needed)] == ["low", "high"]


@pytest.mark.parametrize(("name", "temperature"), [("apple_scab", 26.1), ("black_rot", 9.9), ("black_rot", 32.3)])
def test_there_is_no_infection_outside_the_curve(name, temperature):
    assert last(name, [shower(24, temperature)]).value == 0


def test_only_rain_starts_a_spell_and_eight_dry_hours_end_it():
    assert last("black_rot", [shower(20, depth=0.2)]).level == "low"
    joined, apart = (gauged(wet(4) + dry(gap) + wet(4) + dry(16 - gap), {0: 1}) for gap in (7, 8))
    assert (last("black_rot", [joined]).level, last("black_rot", [apart]).level) == ("high", "low")


def test_rain_is_wet_whatever_the_humidity():
    assert last("black_rot", [gauged(night(0), dict.fromkeys(range(8), 1))]).level == "high"


def test_later_hours_cannot_undo_an_infection():
    assert last("apple_scab", [gauged(wet(8, 24) + wet(16, 30), {0: 1})]).level == "high"


@pytest.mark.parametrize("name", ["apple_scab", "black_rot"])
def test_a_station_without_a_gauge_is_told_to_add_one(name):
    verdict = last(name, [night(0)] * 3, rains={on(day): 0 for day in range(3)})
    assert (verdict.level, verdict.value, verdict.lacks) == ("unknown", None, ["rain"])
    assert "Add a rain gauge" in render(verdict.reason)


def test_a_silent_gauge_is_a_gap_until_it_has_been_gone_for_two_weeks():
    found = judge("black_rot", [DRY, *[night(0)] * 14, DRY, DRY])
    assert [each.level for each in found] == ["low", *["unknown"] * 14, "low", "low"]
    assert [day for day, each in enumerate(found) if each.lacks] == [14]
    assert last("black_rot", [LOST]).lacks == []


def test_ascospores_wait_for_day_when_rain_begins_at_night():
    from_ten = shower(14, at=10)  # five of its hours come after 07:00
    assert last("apple_scab", [DRY, from_ten], biofixes=[0]).value == round(5 / 6, 4)
    assert last("apple_scab", [DRY, shower(14, at=6)], biofixes=[0]).level == "high"
    unrecorded = last("apple_scab", [DRY, from_ten])
    assert unrecorded.level == "high"
    assert "No green tip is recorded" in render(unrecorded.reason)


def test_half_the_ascospores_are_mature_at_249_degree_days():
    assert (mature_share(249), round(mature_share(349), 3)) == (pytest.approx(0.5), 0.841)


@pytest.mark.parametrize("green_tip", [{"biofixes": [0]}, {"stages": [(on(0), "bud_break")]}])
def test_infection_is_moderate_once_rain_has_released_the_last_ascospores(green_tip):
    # 420 degree-days have passed after day 21, and day 23 has the first rain over 2.5 mm since.
    season = [shower(8)] * 23 + [shower(8, depth=3), shower(8), DRY]
    assert levels("apple_scab", season, **green_tip) == ["high"] * 24 + ["moderate", "low"]


def test_ascospores_stop_maturing_after_a_dry_week():
    reasons = [render(each.reason) for each in judge("apple_scab", [DRY] * 20, biofixes=[0])]
    assert reasons[6] != reasons[7] == reasons[19]
    assert reasons[19].endswith("15 %.")  # seven days of 21 degree-days


def test_downy_mildew_waits_for_ten_millimetres_in_two_mild_days():
    dew, six = gauged(night(8)), gauged(night(8), {10: 6})
    found = judge("downy_mildew", [dew, six, dew, six, six, dew])
    assert [each.level for each in found] == ["low"] * 4 + ["high"] * 2
    assert [bool(each.infections) for each in found] == [False] * 4 + [True] * 2
    assert found[0].value == found[-1].value > 1
    assert levels("downy_mildew", [gauged(night(16, 9), {10: 20})]) == ["low"]


def test_rain_that_is_not_known_never_makes_downy_mildew_low():
    dew = gauged(night(8))
    assert levels("downy_mildew", [night(8)] * 2) == ["high"] * 2
    assert levels("downy_mildew", [dew, LOST, dew]) == ["low", "unknown", "high"]
    assert levels("downy_mildew", [dew], stages=[(on(-30), "flowering")]) == ["high"]
    assert levels("downy_mildew", [night(8)] * 3, rains={on(0): 0, on(1): 4, on(2): 6}) == ["low", "low", "high"]


def test_a_vine_first_seen_in_mid_season_may_be_infected_already():
    dew = [gauged(night(8))] * 3
    assert levels("downy_mildew", dew, stages=[(on(0), "fruit_set")]) == ["high"] * 3
    assert levels("downy_mildew", dew, stages=[(on(1), "fruit_set")]) == ["low", "high", "high"]
    assert levels("downy_mildew", dew, stages=[(on(0), "bud_break"), (on(1), "flowering")]) == ["low"] * 3


def test_bud_break_starts_the_wait_for_rain_again():
    season = [gauged(night(8), {10: 20}), gauged(night(8))]
    assert levels("downy_mildew", season, stages=[(on(1), "bud_break")]) == ["high", "low"]


def test_powdery_mildew_shortens_the_interval_as_its_index_rises():
    assert [each.interval for each in judge("gubler_thomas", [dry(24, 25)] * 3)] == [14, 10, 7]


@pytest.mark.parametrize("name", [name for name, model in MODELS.items() if model.kind == "disease"])
def test_every_disease_model_dates_its_infection_periods(name):
    day = gauged(dry(2, 15) + wet(20, 23) + dry(2, 15), {2: 12})
    verdict = last(name, [gauged(dry(24, 15))] + [day] * 3)
    stop = days.start_of(on(3), "UTC", MODELS[name].wetness) + 22 * HOUR
    # A model that bridges the four dry hours has one period from the first wet hour on.
    assert verdict.infections in ([(stop - 20 * HOUR, stop)], [(stop - 68 * HOUR, stop)])
    assert not last(name, [gauged(dry(24, 15))] * 2).infections


def test_a_users_model_keeps_working_when_one_ships_under_its_id(tmp_path):
    (path := tmp_path / "grape.toml").write_text("""
        [models.black_rot]
        type = "logistic"
        kind = "disease"
        name = "Rot"
        source = "Mine"
        region = "Here"
        x = { constant = -4, w = 0.5 }
        high = 0.5

        [models.downy_mildew]
        type = "hutton"
        minimum = 10
        wet_hours = 4
        high = 1
    """)
    models = crops.read(path).models
    assert [last(models[name], [night(9)]).level for name in ("black_rot", "downy_mildew")] == ["high", "high"]
    assert (models["black_rot"].limits, models["downy_mildew"].name) == (None, {"en": "Downy mildew"})


@pytest.mark.parametrize("change", ["blitecast = false", "spray_restarts = false\nwindow = 3"])
def test_a_crop_file_can_do_without_blitecast(tmp_path, change):
    (path := tmp_path / "tomato.toml").write_text(f"[models.wallin]\n{change}")
    assert last(crops.read(path).models["wallin"], [night(13)] * 8, sprays=[6]).level == "low"


def test_a_curve_out_of_order_is_refused(tmp_path):
    (path := tmp_path / "grape.toml").write_text("models.black_rot.curve = [{at = 20, hours = 6}, {at = 9, hours = 9}]")
    with pytest.raises(BadInput, match="from cold to warm, but the one at 9"):
        crops.read(path)


def frame(each_day):
    hours = [hour for day in each_day for hour in day]
    index = pd.date_range(pd.Timestamp(FIRST) - pd.Timedelta(hours=12), periods=len(hours), freq="h")
    return pd.DataFrame(hours, index, ["temperature", "humidity", "rain"])


@pytest.mark.parametrize("wet_rh", [90, None])
def test_a_notebook_gives_rain_resistance_and_stages_to_the_models(wet_rh):
    def run(name, **options):
        return agronomy.run_model(frame([shower(9), shower(9, at=14)]), name, wet_rh=wet_rh, **options)

    assert run("apple_scab")["level"].tolist() == ["high", "high"]
    assert run("apple_scab", stages={"bud_break": FIRST})["level"].tolist() == ["high", "low"]
    assert run("simcast", resistance="moderately-resistant")["total"].tolist() == [3, 6]


@pytest.mark.parametrize("rain", ["trace", -9999])
def test_a_rain_column_that_cannot_be_used_is_missing(rain):
    assert set(agronomy.run_model(frame([DRY] * 2).assign(rain=rain), "black_rot")["level"]) == {"unknown"}


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"resistance": "resistant"}, "'resistant' is no resistance"),
        ({"stages": {"budbreak": FIRST}}, "Did you mean 'bud_break'"),
        ({"latitude": 123}, "latitude must be from -90 to 90"),
    ],
)
def test_a_notebook_names_a_wrong_option(options, said):
    with pytest.raises(BadInput, match=said):
        agronomy.run_crop(frame([DRY]), "apple", **options)
