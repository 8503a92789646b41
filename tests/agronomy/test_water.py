"""Evapotranspiration and the balance, on the examples of FAO-56 and on days of our own."""

import math
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dewline import agronomy
from dewline.agronomy import SOILS, CropWater, Soil, water_balance, water_days
from dewline.agronomy.crops import Crops, read
from dewline.agronomy.water_advice import advise
from dewline.agronomy.water_days import Planting
from dewline.agronomy.water_weather import Measured
from dewline.errors import BadInput
from dewline.locales import render

MONDAY = date(2025, 3, 3)
# On loam it has 65 mm, and is refilled at 26. At an ET0 of 5 it uses 5 mm a day.
STEADY = CropWater(kc=[1, 1, 1], roots=[0.5, 0.5], p=0.4, adjust_p=False)
UCCLE = date(2025, 7, 6), 50.8, 12.3, 21.5, 63, 84, 22.07


def on(number):
    return MONDAY + timedelta(days=number)


def balance(et0, rain=None, probe=None, jumps=(), **planting):
    """A day for each ET0 from Monday on, and then one that has just begun. `rain` is a gauge's."""
    days = [
        Measured(
            on(at),
            in_progress=at == len(et0),
            et0=value,
            method=value and "hargreaves",
            rain=None if rain is None else [*rain, 0][at],
            rain_is_whole=rain is not None and [*rain, 0][at] is not None,
            probe=probe and [*probe, None][at],
            probe_jumped=at in jumps,
        )
        for at, value in enumerate([*et0, None])
    ]
    return list(water_days.run(Planting(STEADY, SOILS["loam"], -16, MONDAY, on(100), **planting), days))


def told(days, forecast=None, harvest=None):
    return advise(days, days[-1].date, harvest, forecast or {})


def test_penman_monteith_gives_the_books_example_18():
    assert agronomy.et0_penman_monteith(*UCCLE, 2.78, wind_height=10, elevation=100) == pytest.approx(3.88, abs=0.01)
    assert agronomy.et0_penman_monteith(*UCCLE) == pytest.approx(agronomy.et0_penman_monteith(*UCCLE, 2), abs=0.001)


def test_the_polar_night_and_deep_frost_evaporate_nothing():
    assert agronomy.et0_hargreaves(date(2025, 12, 21), 80, -5, 0) == 0
    assert agronomy.et0_hargreaves(date(2025, 2, 1), 55, -35, -25) == 0
    assert agronomy.et0_penman_monteith(date(2025, 12, 21), 80, -5, 0, 100, 100, 0) == 0


@pytest.mark.parametrize(
    ("soil", "total", "readily"), [((0.15, 0.06), 72, 29), ((0.32, 0.15), 136, 54), ((0.35, 0.23), 96, 38)]
)
def test_available_water_is_that_of_the_books_example_36(soil, total, readily):
    (day,) = water_balance(CropWater(kc=[1, 1, 1], roots=[0.8, 0.8], p=0.4), Soil(*soil), [5])
    assert (round(day.total_available), round(day.readily_available)) == (total, readily)


def test_a_crop_under_stress_takes_less_as_in_the_books_example_37():
    tomato = CropWater(kc=[1.2, 1.2, 1.2], roots=[0.8, 0.8], p=0.4, adjust_p=False)
    days = water_balance(tomato, Soil(0.32, 0.12), [5] * 10, depletion=55)
    printed = [61, 67, 72.8, 78.3, 83.4, 88.2, 92.6, 96.9, 100.8, 104.5]
    assert [day.depletion for day in days] == pytest.approx(printed, abs=0.06)


def test_a_drizzle_counts_for_nothing_and_a_downpour_drains():
    days = water_balance(STEADY, "loam", [5, 5, 5], rain=[0.9, 1, 40])
    assert [(day.depletion, day.drained) for day in days] == [(5, 0), (9, 0), (0, 26)]


def test_stages_stretch_to_the_season_and_a_perennials_start_again_at_its_leafing():
    crop = CropWater(kc=[0.4, 1.2, 0.6], days=[10, 10, 10, 10], roots=[0.2, 0.6], p=0.5)
    assert [crop.growth(age, 80).kc for age in (20, 30, 50, 70, 90)] == pytest.approx([0.4, 0.8, 1.2, 0.9, 0.6])
    assert crop.growth(30, 80).roots == pytest.approx(0.4)
    planting = Planting(crop, SOILS["loam"], 45, MONDAY, on(120), leafed=on(40))
    assert planting.growth(on(70)) == crop.growth(30, 80)
    assert planting._replace(harvest=None).growth(MONDAY) == (1.2, 0.6)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("lome", [5]), "loam"),
        ((Soil(0.1, 0.2), [5]), "wilting point"),
        (("loam", [5, math.nan]), "et0 needs a number"),
        (("loam", [5, 5], [1]), "rain needs a number"),
    ],
)
def test_the_public_balance_refuses_what_it_cannot_run(arguments, said):
    with pytest.raises(BadInput, match=said):
        water_balance(STEADY, *arguments)


def test_every_shipped_crop_has_its_keys():
    for crop in map(Crops().get, Crops().names()):
        assert crop.water.from_stage in (None, *crop.stages)


@pytest.mark.parametrize(
    ("line", "said"),
    [("roots = [0.6, 0.2]", "roots"), ("kc = [1.0]", "water.kc"), ("p = 50", "water.p"), ("from_stage = 'x'", "stage")],
)
def test_a_wrong_key_is_named(tmp_path, line, said):
    (tmp_path / "potato.toml").write_text(f"[water]\n{line}\n")
    with pytest.raises(BadInput, match=said):
        read(tmp_path / "potato.toml")


@pytest.mark.parametrize(
    ("et0", "level", "action"),
    [
        ([2], "low", "No irrigation is needed for a week."),
        ([5], "low", "Irrigate by Saturday: 26 mm."),
        ([5] * 3, "moderate", "Irrigate by Saturday: 26 mm."),
        ([5] * 5, "moderate", "Irrigate today: 26 mm."),
        ([5] * 6, "high", "Irrigate today: 30 mm."),
    ],
)
def test_the_advice_is_a_day_and_a_depth(et0, level, action):
    advice = told(balance(et0))
    assert (advice.level, render(advice.action)) == (level, action)


def test_the_advice_is_in_the_readers_language_and_units_and_history_has_dates():
    days = balance([5] * 3)
    assert render(told(days).action, "pt") == "Irrigue até sábado: 26 mm."
    assert render(told(days).action, units="f") == "Irrigate by Saturday: 1.02 in."
    assert render(advise(days, None, None, {}).action) == "Irrigate by 8 Mar 2025: 26 mm."
    assert render(told(days, harvest=on(4)).action) == "No irrigation is needed before the harvest."


def test_only_enough_rain_that_comes_in_time_is_worth_waiting_for():
    days = balance([5] * 4)
    waiting = told(days, {on(5): 10, on(6): 8})
    assert (waiting.level, render(waiting.action)) == ("moderate", "Wait: 18 mm of rain is forecast.")
    assert told(days, {on(5): 6}).verdict == told(days, {on(7): 40}).verdict == "irrigate"
    assert told(balance([5] * 10), {on(10): 40}).verdict == "irrigate"


def test_typed_rain_replaces_the_gauges_for_its_day():
    days = balance([5] * 3, rain=[0, 4, 4], rains={on(1): 2})
    assert [(day.rain, day.rain_from, day.depletion) for day in days[1:3]] == [(2, "typed", 8), (4, "gauge", 9)]


def test_with_no_gauge_the_advice_says_what_it_assumes():
    def notes(**more):
        return " ".join(map(render, told(balance([5, 5], **more)).notes))

    assert "assumes no rain. Record" in notes()
    assert "no rain but what you record" in notes(rains={on(0): 3})
    assert notes(rain=[0, 0]) == "Evapotranspiration is by Hargreaves, from temperature alone."


def test_missing_days_open_a_range_that_a_soaking_closes():
    et0, rain = [5, *[None] * 4, 5], [0, *[None] * 4, 0]
    days = balance(et0, rain)
    assert [day.level for day in days] == ["low", *["unknown"] * 6]
    assert (told(days).verdict, render(told(days).action)) == ("check", "Check the soil: it may need up to 34 mm.")
    soaked = balance(et0, rain, irrigations={on(6): 35})[-1]
    assert (soaked.level, soaked.least_depletion, soaked.depletion) == ("low", 0, 0)


def test_a_gauge_that_falls_silent_leaves_gaps_and_is_then_taken_to_be_gone():
    days = balance([5] * 10, [0, *[None] * 9])[:-1]
    assert [day.rain_from for day in days] == ["gauge", *["gap"] * 7, "none", "none"]
    assert days[7].level == "unknown"


@given(st.lists(st.tuples(st.floats(4, 5), st.sampled_from([0, 0, 0, 3, 12, 50]), st.booleans()), max_size=30))
def test_the_range_holds_the_balance_that_the_missing_days_would_have_given(days):
    days = [(5, 0, True), *days]
    truth = balance([et0 for et0, _, _ in days], [rain for _, rain, _ in days])
    gappy = balance(
        [et0 if seen else None for et0, _, seen in days], [rain if seen else None for _, rain, seen in days]
    )
    for true, known in zip(truth, gappy, strict=True):
        assert known.least_depletion - 1e-9 <= true.depletion <= known.depletion + 1e-9
        assert true.level != "high" or known.level in ("high", "unknown")


def test_a_jump_is_asked_about_for_a_week_unless_water_is_on_record():
    assert told(balance([5] * 4, jumps=[1, 2])).watered_on == on(1)
    assert told(balance([5] * 4, jumps=[1, 2], irrigations={on(1): 9})).watered_on is None
    assert told(balance([5] * 4, [9, 0, 0, 0], jumps=[1])).watered_on is None
    assert told(balance([5] * 8, jumps=[1])).watered_on is None


def test_a_probe_that_disagrees_for_days_is_reported_and_never_moves_the_balance():
    def noted(days):
        return [note["key"] for note in told(days).notes if "probe" in note["key"]]

    falling, flat = balance([5] * 9, probe=range(70, 43, -3)), balance([5] * 9, probe=[70] * 9)
    assert (noted(falling), noted(flat)) == ([], ["water.note.probe_wetter"])
    assert [day.depletion for day in falling] == [day.depletion for day in flat]
    blocked = balance([5] * 7, probe=[70, 70, 68, 60, 45, 44, 43], irrigations={on(at): 5 for at in range(7)})
    assert noted(blocked) == ["water.note.probe_drier"]
