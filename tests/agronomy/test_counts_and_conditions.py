import pytest

from dewline.agronomy.crops import Crops
from dewline.locales import render

SOYBEAN = Crops().get("soybean")
MIDDLES = {
    "caterpillar": (28, 75, 51.5, 29.5),
    "stink_bug": (26, 50, 26.5, 24.5),
    "whitefly": (29, 45, 24, 19.5),
}


def count(name, value, stage, use="grain"):
    return SOYBEAN.counts[name].judge(value, "2025-03-01", list(SOYBEAN.stages), stage, use)


def score(pest, *values):
    return SOYBEAN.conditions[pest].score(dict(zip(("temperature", "humidity", "soil", "light"), values, strict=False)))


@pytest.mark.parametrize(
    ("name", "stage", "use", "threshold"),
    [
        ("caterpillar", "V", "grain", 20),
        ("defoliation", "V", "grain", 30),
        ("defoliation", "R1", "grain", 15),
        ("defoliation", None, "grain", 15),
        ("stink_bug", "R3", "grain", 2),
        ("stink_bug", "R8", "seed", 1),
        ("stink_bug", None, "grain", 2),
    ],
)
def test_a_count_is_high_from_its_threshold(name, stage, use, threshold):
    assert [count(name, value, stage, use)[0] for value in (threshold - 0.1, threshold)] == ["low", "high"]


def test_stink_bugs_have_no_threshold_before_pod_set():
    level, reason = count("stink_bug", 9, "R2")
    assert (level, render(reason)) == (
        "low",
        "9 stink bugs per metre on 1 Mar 2025; no threshold applies at this stage.",
    )


def test_the_reason_says_when_the_stage_had_to_be_assumed():
    assert "stage is not set" in render(count("defoliation", 20, None)[1])
    assert "stage is not set" not in render(count("caterpillar", 20, None)[1])


@pytest.mark.parametrize("pest", MIDDLES)
def test_conditions_score_a_hundred_in_the_middle_of_every_range(pest):
    assert score(pest, *MIDDLES[pest])[:2] == (100, "high")


@pytest.mark.parametrize(
    ("readings", "wanted"),
    [
        ((22, 72), (40, "low")),
        ((22, 72.03), (40.1, "moderate")),
        ((28, 66), (70, "moderate")),
        ((28, 66.03), (70.1, "high")),
        ((28, 99, 0, 100), (25, "low")),
        ((28, 75, None, 59), (66.7, "moderate")),
        ((21.9, 75, 51.5, 29.5), (0, "low")),
        ((34.1, 75, 51.5, 29.5), (0, "low")),
        ((28, None, 51.5, 29.5), (None, "unknown")),
        ((float("nan"), 75), (None, "unknown")),
    ],
)
def test_conditions_are_the_mean_of_the_factors_present(readings, wanted):
    found = score("caterpillar", *readings)
    assert found[:2] == wanted
    assert render(found.reason, "pt") != render(found.reason, "en")
