"""The Irish Rules, SimCast and BLITECAST."""

import pytest

from dewline.agronomy import days, verdicts
from dewline.agronomy.models.simcast import blight_units, fungicide_units
from dewline.locales import render
from dewline.times import HOUR
from tests.support.nights import FIRST, LOST, MODELS, dry, gauged, judge, last, levels, night, on, weather, wet

NOON = days.start_of(FIRST, "UTC", wetness=True)


def filled_out(hours):
    return hours + dry(24 - len(hours))


# The Irish Rules


@pytest.mark.parametrize(
    ("hours", "value", "level"),
    [
        (wet(9), 0, "low"),
        (wet(10), 1, "moderate"),
        (wet(13), 4, "high"),
        (wet(13, temperature=11.9), 0, "low"),
        (wet(13, humidity=87), 0, "low"),
        (wet(13, humidity=88), 0, "low"),  # with no sign of wet leaves, the fourteenth hour is the first
        (wet(15, humidity=88), 2, "moderate"),
        (wet(12, humidity=88) + wet(1), 4, "high"),  # wet three hours after the tenth
        (wet(13, humidity=88) + wet(1), 1, "moderate"),
        (wet(7) + wet(6, humidity=88), 4, "high"),  # and three before it
        (wet(6) + wet(7, humidity=88), 0, "low"),
        (wet(10) + dry(1) + wet(3), 3, "moderate"),  # the hour right after a break is passed over
        (wet(10) + dry(5) + wet(3), 4, "high"),
        (wet(10) + dry(6) + wet(3), 1, "moderate"),
    ],
)
def test_effective_blight_hours(hours, value, level):
    verdict = last("irish_rules", [gauged(filled_out(hours))])
    assert (verdict.value, verdict.total, verdict.level) == (value, value, level)


def test_rain_shows_wet_leaves_and_unmeasured_rain_might_have():
    day = filled_out(wet(13, humidity=88))
    assert last("irish_rules", [gauged(day, {9: 0.1})]).value == 4
    assert last("irish_rules", [day]).level == "unknown"
    assert "Rain that was not measured" in render(last("irish_rules", [day]).reason)
    assert levels("irish_rules", [night(13), night(9)]) == ["high", "low"]


def test_a_count_runs_past_noon_and_so_does_its_infection_period():
    found = judge("irish_rules", [dry(13) + wet(11), filled_out(wet(3)), night(0)])
    assert [each.value for each in found] == [2, 5, 0]
    start = NOON + 13 * HOUR
    assert [each.infections for each in found] == [[(start, start + 11 * HOUR)], [(start, start + 14 * HOUR)], []]


@pytest.mark.parametrize(("name", "value"), [("irish_rules", 4), ("simcast", 7)])
def test_humidity_limits_move_with_the_stations_threshold(name, value):
    def value_at(wet_rh):
        record = weather(night(13, humidity=82), NOON, wet_rh=wet_rh)
        return next(verdicts.run(MODELS[name], record.days(FIRST, None, True), verdicts.Season())).value

    assert (value_at(90), value_at(82)) == (0, value)


# SimCast


@pytest.mark.parametrize(
    ("resistance", "hours", "temperature", "units"),
    [
        ("susceptible", 6, 18, 0),
        ("susceptible", 7, 18, 5),
        ("susceptible", 7, 12.4, 1),
        ("susceptible", 7, 12.5, 5),
        ("susceptible", 24, 27.5, 0),
        ("moderately-susceptible", 11, 20, 5),
        ("moderately-resistant", 16, 25, 1),
    ],
)
def test_blight_units(resistance, hours, temperature, units):
    assert blight_units(resistance, hours, temperature) == units


@pytest.mark.parametrize(("day", "rain", "units"), [(1, 0.9, 1), (1, 1.4, 4), (1, 1.5, 5), (5, 8, 4), (40, 9, 3)])
def test_fungicide_units(day, rain, units):
    assert fungicide_units(day, rain) == units


def test_separate_humid_runs_are_added():
    verdict = last("simcast", [filled_out(wet(7) + dry(1) + wet(10))])
    assert (verdict.value, len(verdict.infections)) == (11, 2)


@pytest.mark.parametrize(
    ("resistance", "due"), [("susceptible", 6), ("moderately-susceptible", 12), ("moderately-resistant", 14)]
)
def test_a_more_resistant_cultivar_waits_longer(resistance, due):
    found = judge("simcast", [gauged(night(9))] * 16, sprays=[0], resistance=resistance)
    assert [each.level for each in found].index("high") == found[-1].interval == due


def test_rain_brings_the_next_spray_forward_but_not_within_five_days():
    soaked = [gauged(night(0), {3: 12})] * 7  # 7, 6 and 5 fungicide units on the first three days
    assert levels("simcast", soaked, sprays=[0]) == ["low"] * 3 + ["moderate"] * 3 + ["high"]
    assert levels("simcast", [gauged(night(0))] * 17, sprays=[0]) == ["low"] * 16 + ["high"]


def test_simcast_takes_typed_rain_and_is_not_low_without_any():
    week = [night(0)] * 7
    assert "record each day's rain" in render(last("simcast", week, sprays=[0]).reason)
    assert last("simcast", week, sprays=[0]).level == "unknown"
    assert last("simcast", week, sprays=[0], rains={on(day): 0 for day in range(7)}).level == "low"
    assert last("simcast", week, sprays=[0], rains={on(1): 10, on(2): 10}).level == "high"
    assert last("simcast", [gauged(day) for day in week], sprays=[0], rains={on(1): 10, on(2): 10}).level == "low"


# BLITECAST


def week_of(severity, rain):
    """Ten days with so much rain in each, and then a week whose severity values add up to `severity`."""
    nights = [night(0)] * 10 + [night(10)] * severity + [night(0)] * (7 - severity)
    return nights if rain is None else [gauged(each, {0: rain}) for each in nights]


@pytest.mark.parametrize(
    ("rain", "calls"),
    [
        (2.9, ["low", "low", "moderate", 7, 7, 5]),
        (3, ["low", "moderate", 7, 5, 5, 5]),
        (None, ["low", "moderate", 7, 5, 5, 5]),  # the wetter row
    ],
)
def test_after_the_first_spray_the_last_week_sets_level_and_interval(rain, calls):
    found = [last("wallin", week_of(severity, rain), sprays=[1]) for severity in range(2, 8)]
    assert [each.interval if each.level == "high" else each.level for each in found] == calls


@pytest.mark.parametrize("day", [night(0, temperature=25.5), dry(23) + dry(1, 7.1)])
def test_a_hot_or_a_cold_day_is_not_rain_favourable(day):
    assert last("wallin", [gauged(day, {0: 9})] * 20).level == "low"


def test_a_field_sprayed_weekly_is_not_low_when_five_days_are_called_for():
    found = judge("wallin", [night(13)] * 28, sprays=[6, 13, 20, 27])[6:]
    assert {(each.level, each.interval) for each in found} == {("high", 5)}
    assert [each.total for each in found[:8]] == [0, 2, 4, 6, 8, 10, 12, 0]


def test_a_lost_night_in_the_week_is_not_low():
    assert levels("wallin", [night(0)] * 7 + [LOST] + [night(0)] * 7, sprays=[0])[-2:] == ["unknown", "low"]


def test_ten_rain_favourable_days_call_for_the_first_spray_until_it_is_made():
    season = [gauged(night(0), {0: 5})] * 15 + [gauged(night(0))] * 15  # 30 mm by the sixth day
    assert levels("wallin", season, sprays=[29]) == ["low"] * 14 + ["high"] * 15 + ["low"]
    assert last("wallin", [night(0)] * 15, rains={on(day): 5 for day in range(15)}).level == "high"
    assert last("wallin", [night(0)] * 15).level == "low"  # with no gauge, Wallin's sum decides


def test_a_silent_gauge_could_hide_those_ten_days():
    assert levels("wallin", [gauged(night(0))] * 10 + [night(0)] + [gauged(night(0))] * 9)[-2:] == ["low", "unknown"]


def test_the_day_in_progress_does_not_lengthen_the_interval():
    week = [gauged(night(0))] * 10 + [gauged(night(10))] * 7
    assert last("wallin", [*week, gauged(dry(3))], sprays=[1]).interval == 5
