import random

import pytest

from dewline.agronomy import days, outlook
from dewline.times import HOUR
from tests.support.nights import FIRST, LOST, MISSING, night, on, weather


def climate(count, *, telling=True, seed=1):
    """Days on which a damp afternoon mostly leads to a wet night, or on which it says nothing."""
    dice, made = random.Random(seed), []
    for _ in range(count):
        damp = dice.uniform(40, 85)
        is_wet = (damp if telling else dice.uniform(40, 85)) + dice.gauss(0, 4) > 62
        made.append([(26, damp)] * 8 + [(18, 96 if is_wet else 80)] * 10 + [(22, 60)] * 6)
    return made


def history(each_day, zone="UTC"):
    hours = [hour for day in each_day for hour in day]
    return outlook.nights(weather(hours, days.start_of(FIRST, zone, wetness=True), zone))


def evening(humidity):
    return [(26, humidity)] * 6


def test_it_learns_what_brings_a_wet_night_here():
    past = climate(120)
    damp, dry = (outlook.make(history([*past, evening(humidity)]), on(120)) for humidity in (82, 42))
    assert (damp.state, damp.record.nights) == ("ready", 89)
    assert damp.probability > 0.85
    assert dry.probability < 0.15
    assert damp.record.brier_skill > 0.5


def test_it_is_not_offered_where_it_does_not_beat_the_base_rate():
    made = outlook.make(history([*climate(60, telling=False), evening(50)]), on(60))
    assert (made.state, made.probability) == ("no_skill", None)
    assert made.record.brier_skill < 0


def test_a_station_whose_nights_are_all_alike_gets_no_outlook():
    made = outlook.make(history([*[night(0)] * 60, evening(50)]), on(60))
    assert (made.state, made.record.brier_skill) == ("no_skill", None)


def test_noise_earns_no_skill_to_speak_of():
    skills = [outlook.score(outlook.backtest(history(climate(150, telling=False, seed=seed)))) for seed in range(3)]
    assert max(each.brier_skill for each in skills) < 0.05


@pytest.mark.parametrize(("count", "state"), [(0, "learning"), (30, "learning"), (40, "learning"), (41, "ready")])
def test_it_is_offered_only_once_it_has_learnt_and_been_checked(count, state):
    assert outlook.make(history([*climate(count), evening(70)]), on(count)).state == state


def test_nothing_after_18_00_changes_what_was_said_then():
    days_ = climate(90)
    trials = outlook.backtest(history(days_))
    for index in (45, 60, 89):
        live = outlook.make(history([*days_[:index], days_[index][:6]]), on(index))
        [trial] = [each for each in trials if each.date == str(on(index))]
        assert (live.probability, live.base_rate) == (trial.probability, trial.base_rate)


def test_the_base_rate_is_that_of_the_30_nights_before():
    days_ = climate(60)
    wet = [day[10][1] > 90 for day in days_]
    assert outlook.backtest(history(days_))[-1].base_rate == pytest.approx(sum(wet[29:59]) / 30, abs=1e-4)


def test_skill_is_the_share_of_the_base_rates_error_that_is_saved():
    trials = [outlook.Trial("", 0.8, 0.5, True), outlook.Trial("", 0.4, 0.5, False)]
    assert outlook.score(trials) == (2, 0.1, 0.25, 0.6)


def test_an_hour_filled_in_from_later_ones_is_no_input():
    tonight = [*evening(70)[:5], MISSING, (20, 99)]
    assert outlook.make(history([*climate(60), tonight]), on(60)).state == "no_readings"


def test_a_lost_night_gives_no_outlook_on_the_next_and_is_not_counted_as_dry():
    found = history([*climate(60), LOST, evening(70)])
    assert outlook.make(found, on(61)).state == "no_readings"
    assert [each.wet for each in found if each.day.date == on(60)] in ([], [None])


def test_a_night_that_its_missing_hours_could_decide_is_not_scored():
    short = night(4)
    short[14:18] = [MISSING] * 4
    assert [each.wet for each in history([short, night(4), night(6)])] == [None, False, True]


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Kolkata"])
def test_the_supposed_night_runs_from_18_00_to_noon_and_is_wet_enough(zone):
    made = outlook.make(history(climate(62), zone), on(60))
    stamps = [hour.time for hour in made.supposed]
    assert stamps == list(range(outlook.evening_of(on(60), zone), days.start_of(on(61), zone, wetness=True), HOUR))
    assert sum(hour.wet for hour in made.supposed) == 10
