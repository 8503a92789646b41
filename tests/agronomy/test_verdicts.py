"""The rules that all models share: days, gaps, the day in progress and the sensor's error."""

import json
from datetime import date
from math import isnan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dewline.agronomy import days, gaps, verdicts
from dewline.agronomy.models import RANK
from dewline.locales import render
from dewline.times import HOUR
from tests.support.nights import FIRST, LOST, MISSING, MODELS, dry, gauged, judge, last, levels, night, on, weather, wet

DRY_WEEK = [night(0)] * 7
RISK_MODELS = {name for name, model in MODELS.items() if model.is_risk}  # a stage estimate has no level


def notes(model, verdict):
    return " ".join(render(note) for note in verdicts.notes(MODELS[model], verdict))


@pytest.mark.parametrize(
    ("given", "filled"),
    [
        ([10, None, 13], [10, 11.5, 13]),
        ([10, None, None, 13], [10, 11, 12, 13]),
        ([10, None, None, None, 14], [10, None, None, None, 14]),
        ([None, 10, None], [None, 10, None]),
    ],
)
def test_gaps_of_one_or_two_hours_are_filled_on_a_line_and_marked(given, filled):
    hours = list(weather([(temperature, 95) for temperature in given], 0).hours.values())
    assert [None if isnan(hour.temperature) else hour.temperature for hour in hours] == filled
    assert [hour.temperature_filled for hour in hours] == [a != b for a, b in zip(given, filled, strict=True)]
    assert not any(hour.humidity_filled for hour in hours)


def test_hours_with_no_row_are_filled_too():
    found = gaps.weather([gaps.Measured(0, 10), gaps.Measured(2 * HOUR, 12)], "UTC", 90)
    assert [hour.maximum for _, hour in sorted(found.hours.items())] == [10, 11, 12]


def test_filled_hours_count_as_wet_and_the_notes_say_so():
    verdict = last("soybean_rust", [dry(6) + wet(3) + [MISSING] * 2 + wet(3) + dry(10)])
    assert (verdict.value, verdict.missing, verdict.filled) == (1, 0, 2)
    assert notes("soybean_rust", verdict).startswith("22 of the day's 24 hours were measured. 2 more were filled in")


@pytest.mark.parametrize("model", sorted(RISK_MODELS - {"downy_mildew"}))
def test_a_day_with_more_than_five_hours_missing_is_never_low(model):
    def level(missing):
        each_day = [*[dry(24, 17)] * 7, dry(9, 17) + [MISSING] * missing + dry(15 - missing, 17)]
        return last(model, map(gauged, each_day), biofixes=[0]).level

    assert (level(5), level(6)) == ("low", "unknown")


def test_wetness_needs_humidity_but_degree_days_do_not():
    no_humidity = [[(21, None)] * 24] * 8
    assert (
        render(last("tomcast", no_humidity).reason)
        == "On 8 Mar 2025, 24 of 24 hours have no usable temperature and humidity."
    )
    assert last("whitefly", no_humidity).level == "low"


@pytest.mark.parametrize(("first", "lengths"), [(date(2025, 3, 29), [24, 23, 24]), (date(2025, 10, 25), [24, 25, 24])])
@pytest.mark.parametrize("model", ["tomcast", "chill_hours"])
def test_days_follow_the_clock_when_it_changes(model, first, lengths):
    found = judge(model, [dry(sum(lengths))], zone="Europe/London", first=first)
    assert [(verdict.hours, verdict.missing, verdict.provisional) for verdict in found] == [
        (n, 0, False) for n in lengths
    ]


def test_the_day_in_progress_raises_a_level():
    found = judge("soybean_rust", [*DRY_WEEK, night(11), dry(3) + wet(8)])
    assert [(each.level, each.total, each.provisional) for each in found[-2:]] == [
        ("low", 2, False),
        ("moderate", 3, True),
    ]


def test_the_day_in_progress_does_not_lower_a_level_until_it_is_over():
    week = [night(18), night(18), *DRY_WEEK[:5]]
    held = last("soybean_rust", [*week, dry(23)])
    assert (held.value, held.total, held.level, held.held_from) == (0, 6, "high", on(6).isoformat())
    assert last("soybean_rust", [*week, dry(24)]).level == "moderate"


def test_hours_that_have_yet_to_come_are_not_missing_but_those_that_passed_are():
    assert last("soybean_rust", [*DRY_WEEK, dry(1)]).level == "low"
    assert last("soybean_rust", [*DRY_WEEK, dry(1) + [MISSING] * 6 + dry(1)]).level == "unknown"


@pytest.mark.parametrize("model", sorted(RISK_MODELS))
def test_a_first_hour_of_readings_says_nothing_yet(model):
    assert last(model, [dry(1)], biofixes=[0]).level == "unknown"


def test_a_spray_takes_effect_on_the_day_in_progress():
    assert last("tomcast", [*[night(22)] * 5, dry(3)], sprays=[5]).level == "low"
    assert last("soybean_rust", [*[night(22)] * 5, dry(3)], sprays=[5]).level == "moderate"


@pytest.mark.parametrize(
    ("humidity", "temperature", "level", "within_error"),
    [
        (95, 21, "high", ["high", "high"]),
        (94, 21, "high", ["low", "high"]),
        (85, 21, "low", ["low", "high"]),
        (84, 21, "low", ["low", "low"]),
        (99, 29, "low", ["low", "high"]),
    ],
)
def test_a_verdict_says_whether_it_would_change_within_the_sensors_error(humidity, temperature, level, within_error):
    verdict = last("soybean_rust", [night(12, temperature, humidity)] * 7)
    assert (verdict.level, verdict.within_error) == (level, within_error)
    assert ("could be from low to high" in notes("soybean_rust", verdict)) == (within_error == ["low", "high"])


def test_a_band_that_is_dewlines_own_is_labelled_so():
    assert "Dewline's own" in notes("hutton", last("hutton", [night(6)]))
    assert "Dewline's own" not in notes("hutton", last("hutton", [night(6)] * 2))


def test_one_wet_week_as_it_was_as_a_sensor_that_reads_low_and_as_one_pinned_at_a_hundred():
    true, low, pinned = (
        last("soybean_rust", [day] * 7) for day in (night(14), night(14, humidity=76), wet(24, humidity=100))
    )
    assert (true.level, true.never_dries, true.within_error) == ("high", False, ["high", "high"])
    assert (low.level, low.never_dries) == ("low", False)
    assert (pinned.level, pinned.never_dries) == ("high", True)
    assert "Uncertain" in notes("soybean_rust", pinned)


def test_a_sensor_that_never_dries_cannot_say_low():
    assert levels("wallin", [wet(24, 27, 100)] * 3) == ["low", "low", "unknown"]


def test_a_clock_that_was_decades_out_does_not_cost_a_verdict_for_each_day():
    start = days.start_of(FIRST, "UTC", wetness=True)
    record = days.Weather({**weather(wet(1), 0).hours, **weather(night(0), start).hours}, "UTC")
    found = list(verdicts.run(MODELS["wallin"], record.days(date(1970, 1, 1), None, True), verdicts.Season()))
    assert len(found) == verdicts.LONGEST_SILENCE + 2
    assert (found[-1].date, found[-1].level) == (FIRST.isoformat(), "unknown")


spells = st.lists(
    st.tuples(st.integers(1, 16), st.integers(9, 31), st.sampled_from([50, 99])), min_size=12, max_size=30
)


def hours_of(drawn):
    return [(temperature, humidity) for length, temperature, humidity in drawn for _ in range(length)]


@settings(max_examples=15)
@given(spells, st.integers(0, 8), st.lists(st.integers(0, 9), max_size=2), st.data())
@pytest.mark.parametrize("name", sorted(MODELS))
def test_resuming_from_a_stored_verdict_gives_what_one_run_gives(name, drawn, lost, marked, data):
    model, hours = MODELS[name], hours_of(drawn)
    rain = data.draw(st.dictionaries(st.integers(0, len(hours)), st.sampled_from([0.2, 3, 40]), max_size=6))
    gauge_until = data.draw(st.sampled_from([0, 60, len(hours), len(hours)]))
    hours[:gauge_until] = gauged(hours[:gauge_until], rain)
    hours[20:20] = [MISSING] * (5 * lost)
    record = weather(hours, days.start_of(FIRST, "UTC", model.wetness))
    season = verdicts.Season([on(each) for each in marked], [on(each) for each in marked[:1]])
    season = season._replace(stages=[(on(each + 1), "bud_break") for each in marked[1:]], rains={on(1): 0, on(3): 12})
    every_day = list(record.days(FIRST, None, model.wetness))
    whole = json.loads(json.dumps(list(verdicts.run(model, every_day, season))))
    cut = data.draw(st.integers(1, len(whole)))
    resumed = list(verdicts.run(model, every_day[cut:], season, verdicts.Verdict(*whole[cut - 1])))
    assert json.loads(json.dumps(resumed)) == whole[cut:]


@settings(max_examples=15)
@given(spells, st.integers(0, 150), st.integers(6, 60))
@pytest.mark.parametrize(
    "name",
    ["soybean_rust", "wallin", "tomcast", "hutton", "broome", "gubler_thomas", "irish_rules", "simcast", "black_rot",
     "apple_scab", "downy_mildew"],
)  # fmt: skip
def test_losing_whole_days_never_turns_a_warning_into_low(name, drawn, start, length):
    hours = gauged(hours_of(drawn * 2), dict.fromkeys(range(start, 1000, 37), 11))
    hours = hours[: len(hours) // 24 * 24]
    first, stop = start // 24, (start + length) // 24 + 1
    each_day = [hours[index : index + 24] for index in range(0, len(hours), 24)]
    holed = [LOST if first <= number < stop else day for number, day in enumerate(each_day)]
    for true, told in zip(levels(name, each_day), levels(name, holed), strict=True):
        assert told != "low" or RANK[true] < RANK["moderate"]
