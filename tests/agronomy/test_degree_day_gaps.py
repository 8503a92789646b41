"""What a gap in the weather does to a sum of degree-days."""

import json

from dewline.agronomy import days, verdicts
from dewline.locales import render
from tests.support.nights import FIRST, LOST, MISSING, MODELS, dry, judge, last, levels, on, weather

COOL, MILD, WARM = (dry(24, 8.3 + rate) for rate in (8, 10, 12))  # for whitefly
WEEK = [COOL, WARM, *[MILD] * 5]


def test_a_gap_gives_a_range_of_dates():
    verdict = last("whitefly", [*WEEK, *[LOST] * 10, *WEEK])
    assert (verdict.total, verdict.at_least, verdict.level) == (140, True, "low")
    dates = (verdict.projected_earliest, verdict.projected, verdict.projected_latest)
    assert dates == tuple(str(on(number)) for number in (45, 47, 49))
    assert render(verdict.reason).endswith(
        "expected between 15 Apr 2025 and 19 Apr 2025. "
        "With about 10 days of readings missing, the days around them suggest a true total of 220 to 260."
    )


def test_the_warning_covers_whatever_the_gap_held_and_then_ends():
    found = levels("whitefly", [*WEEK, *[LOST] * 10, *WEEK * 10])
    warned = set()
    for hidden in (COOL, MILD, WARM):
        truth = levels("whitefly", [*WEEK, *[hidden] * 10, *WEEK * 10])
        warned |= {number for number, level in enumerate(truth) if level == "moderate"}
    assert {number for number, level in enumerate(found) if level == "moderate"} == warned
    assert "unknown" not in found[17:]


def test_a_treatment_timing_is_high_from_its_earliest_day_until_a_week_after_its_latest():
    found = levels("codling_moth", [dry(24, 15), dry(24, 25), LOST, LOST, *[dry(24, 20)] * 20], biofixes=[0])
    assert [number for number, level in enumerate(found, 1) if level == "high"] == list(range(13, 22))


def test_the_days_after_a_gap_bound_it_too():
    assert "220 to 260" not in render(last("whitefly", [*[COOL] * 7, *[LOST] * 10]).reason)
    assert "220 to 260" in render(last("whitefly", [*[COOL] * 7, *[LOST] * 10, *[WARM] * 7]).reason)


def test_a_range_too_wide_to_time_anything_is_unknown():
    verdict = last("whitefly", [dry(24, 9), dry(24, 30), *[MILD] * 5, *[LOST] * 20, *[MILD] * 3])
    assert (verdict.level, verdict.projected) == ("unknown", None)


def test_resuming_from_any_day_equals_a_rebuild():
    each_day = [*WEEK, *[LOST] * 4, *WEEK[:3], LOST, *WEEK * 2]
    whole = judge("whitefly", each_day)
    record = weather([*(hour for day in each_day for hour in day), MISSING], days.start_of(FIRST, "UTC", False))
    for number, verdict in enumerate(whole, 1):
        stored = verdict._replace(state=json.loads(json.dumps(verdict.state)))
        rest = verdicts.run(MODELS["whitefly"], record.days(on(number), None, False), verdicts.Season(), stored)
        assert json.dumps(list(rest)) == json.dumps(whole[number:])
