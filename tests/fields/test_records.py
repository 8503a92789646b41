"""What people enter about a field: sprays, stages, water and the field's own choices."""

import csv
import json
from datetime import time

import pytest

import dewline as library
from dewline import fields
from dewline.cli import typed
from dewline.errors import BadInput
from dewline.fields import record_text, records
from dewline.locales import render
from dewline.times import DAY, HOUR, MINUTE
from tests.support.farm import START
from tests.support.growing import Grower, day, dry


@pytest.fixture
def grower(farm):
    grower = Grower(farm)
    grower.measure(dry, 0, 5)
    farm.time = START + 5 * DAY + 7 * HOUR + 30 * MINUTE + 20_000
    grower.change(planted=day(0), harvest=day(100))
    return grower


def stored(grower):
    return grower.do(fields.get, "north"), grower.do(records.every)


def test_a_spray_has_the_present_time_only_while_its_date_is_not_given(grower):
    now, dated = grower.record("spray", "other"), grower.record("spray", "other", date=day(5))
    assert (now.moment("UTC"), dated.time) == (START + 5 * DAY + 7 * HOUR + 30 * MINUTE, None)
    assert grower.correct(now, note="east").time == time(7, 30)
    assert grower.correct(now, date=day(4)).time is None
    assert grower.correct(now, date=day(3), time=time(18)).time == time(18)


def test_a_spray_lasts_for_its_labels_days_or_those_of_its_kind(grower):
    spray = grower.record("spray", "soybean_rust", date=day(2))
    assert (spray.cover_days, grower.correct(spray, spray_kind="Systemic").cover_days) == (7, 14)
    spray = grower.correct(spray, days=10, product=" My  mix ")
    assert spray.cover_days == 10
    said = render(record_text.summary(spray, grower.crops.get("soybean")))
    assert said == "Sprayed against Asian soybean rust (My mix, systemic, 10 days)"


def test_a_days_water_adds_up_and_a_dry_day_is_known(grower):
    for kind, value, more in [("rain", 10, {}), ("rain", 0.5, {"unit": "in"}), ("rain", 0, {"date": day(1)})]:
        grower.record(kind, value=value, **more)
    watered = grower.record("irrigation", value=20)
    grower.correct(watered, value=1, unit="in")
    assert records.rains(*stored(grower)) == {day(1): 0, day(5): 22.7}
    assert records.irrigations(*stored(grower)) == {day(5): 25.4}


@pytest.mark.parametrize(
    ("cause", "kind", "values"),
    [
        ("0 to 500 mm", "rain", {"value": 501}),
        ("0 to 500 mm", "rain", {"value": 20, "unit": "in"}),
        ("0 to 500 mm", "rain", {"value": float("nan")}),
        ("0 to 500 mm", "rain", {}),
        ("above 0", "irrigation", {"value": 0}),
        ("no `targets`", "rain", {"value": 1, "targets": ["other"]}),
        ("no `unit`", "count", {"value": 1, "targets": ["stink_bug"], "unit": "in"}),
        ("no `product`", "stage", {"stage": "R1", "product": "x"}),
        ("Say which stage", "stage", {}),
        ("no stage 'R9'", "stage", {"stage": "R9"}),
        ("outside the season", "stage", {"stage": "R1", "date": day(-1)}),
        ("1 to 60 days", "spray", {"targets": ["other"], "days": 0}),
        ("Did you mean 'systemic'", "spray", {"targets": ["other"], "spray_kind": "sistemic"}),
        ("at most 80", "spray", {"targets": ["other"], "product": "x" * 81}),
        ("08:00 has not come yet", "spray", {"targets": ["other"], "time": time(8)}),
    ],
)
def test_a_wrong_record_is_refused(grower, cause, kind, values):
    with pytest.raises(BadInput, match=cause):
        grower.do(records.add, grower.crops, grower.farm.time, "north", kind, **values)
    assert grower.do(records.every) == []


def test_a_depth_is_read_as_typed_and_never_guessed():
    read = [tuple(typed.depth(text, "c").values()) for text in ("12,5", "12.5 mm", "0,5IN", "2 inches")]
    assert read == [(12.5, "mm"), (12.5, "mm"), (0.5, "in"), (2, "in")]
    assert typed.depth("0", "f")["value"] == 0
    for text, units, cause in [("0.5", "f", "0.5in or 0.5mm"), ("1,200", "c", "1200 or 1.200"), ("2cm", "c", "depth")]:
        with pytest.raises(BadInput, match=cause):
            typed.depth(text, units)


def test_the_fields_stage_is_its_latest_recorded_one(grower):
    grower.record("stage", stage="r3", date=day(4))
    grower.record("stage", stage="R1", date=day(1))
    assert stored(grower)[0].stage == "R3"
    for stage in ("R3", "R4", "R5", "R5"):
        assert grower.change(stage=stage).stage == stage
    assert records.stages(*stored(grower)) == [(day(1), "R1"), (day(4), "R3"), (day(5), "R5")]
    assert len(stored(grower)[1]) == 3
    assert (grower.change(stage=None).stage, stored(grower)[1]) == (None, [])


def test_a_stage_set_outside_the_season_is_dated_at_its_nearer_end(grower):
    for name, first, last, dated in [("past", -20, 2, 2), ("coming", 30, 90, 30)]:
        field = grower.plant(name, first=first, last=last, stage="R1")
        assert records.stages(field, grower.do(records.every, name)) == [(day(dated), "R1")]
        assert grower.do(fields.delete, name).stage == "R1"  # no --with-records is asked for


def test_a_new_crop_or_season_leaves_the_old_stages_behind_but_keeps_them(grower):
    grower.record("stage", stage="R7", date=day(1))
    assert grower.change(crop="potato").stage is None
    assert records.stages(*stored(grower)) == []
    assert grower.change(crop="soybean").stage == "R7"
    assert grower.change(planted=day(3)).stage is None
    with pytest.raises(BadInput, match=r"has records \(1\)"):
        grower.do(fields.delete, "north")


def test_a_count_is_evidence_only_of_a_stage_that_was_given_with_it(grower):
    grower.record("stage", stage="V", date=day(0))
    assert grower.record("count", "stink_bug", value=1, date=day(1)).stage == "V"
    grower.record("count", "stink_bug", value=6, stage="R5", date=day(3))
    field, recorded = stored(grower)
    assert records.stages(field, recorded) == [(day(0), "V"), (day(3), "R5")]
    assert records.counts(field, grower.crops.get("soybean"), "stink_bug", recorded, now=True)[-1].level == "high"


def test_a_fields_choices_are_checked_cleared_and_dropped_with_its_crop(grower):
    field = grower.change(
        crop="potato", leads={"late_blight": "hutton"}, resistance="Moderately resistant", soil="Loam"
    )
    assert (field.leads, field.resistance, field.soil) == ({"late_blight": "hutton"}, "moderately-resistant", "loam")
    for cause, values in [
        ("Did you mean 'late_blight'", {"leads": {"lateblight": "hutton"}}),
        ("can be led by", {"leads": {"late_blight": "tomcast"}}),
        ("no maturity groups", {"maturity_group": 6}),
        ("from 0 to 9", {"crop": "soybean", "maturity_group": 10}),
        ("Did you mean 'sandy-loam'", {"soil": "sandyloam"}),
    ]:
        with pytest.raises(BadInput, match=cause):
            grower.change(**values)
    assert grower.change(leads={"late_blight": None}).leads == {}
    grower.change(leads={"late_blight": "hutton"})
    field = grower.change(crop="soybean", maturity_group=6.5)
    assert (field.leads, field.resistance, field.maturity_group, field.soil) == ({}, "susceptible", 6.5, "loam")
    assert grower.change(soil=None).soil is None


def test_every_record_is_exported_and_its_text_stays_text(grower, dewline):
    grower.record("spray", "soybean_rust", "other", product="=1+1", days=10, note='@x, "y"\nz')
    grower.record("rain", value=12.5, date=day(1))
    grower.change(stage="R1")
    rain, spray, stage = csv.DictReader(dewline("export", "records").stdout.splitlines(keepends=True))
    assert (rain["value"], rain["product"], stage["stage"]) == ("12.5", "", "R1")
    assert (spray["product"], spray["note"], spray["time_of_day"]) == ("'=1+1", '\'@x, "y"\nz', "07:30")
    frame = library.records(start=day(2), data=grower.hub.settings.data)
    assert (frame["product"].tolist(), frame["days"][0]) == (["=1+1", ""], 10)
    assert [len(json.loads(dewline("record", "list", *flag, "--json").stdout)) for flag in ([], ["--all"])] == [2, 3]
