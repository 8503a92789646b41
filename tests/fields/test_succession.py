"""Going on from one season to the next."""

from datetime import date

import pytest

from dewline import fields
from dewline.agronomy.crops import Crops
from dewline.errors import BadInput
from dewline.fields import advice, records, succession
from dewline.times import DAY
from tests.support.farm import Farm, fair

NEXT = {"planted": date(2025, 3, 7), "harvest": date(2025, 7, 1)}


def change(farm, operation, field="north", **values):
    with farm.hub.db.write() as connection:
        result = operation(connection, Crops(), farm.time, field, **values)
    farm.hub.run_pending_jobs()
    return result


def levels(farm, field):
    return [{**row, "field": ""} for row in farm.export("risk") if row["field"] == field]


@pytest.fixture
def ended(tmp_path):
    with Farm(tmp_path) as farm:
        farm.measure(fair, 8 * DAY, step=DAY // 24)
        change(farm, succession.change, planted=date(2025, 3, 1), harvest=date(2025, 3, 5), soil="loam", stage="R3")
        change(farm, records.add, kind="spray", targets=["soybean_rust"], date=date(2025, 3, 3))
        yield farm


@pytest.mark.parametrize("operation", [succession.start_next, succession.change])
def test_the_last_season_is_kept_as_it_was(ended, operation):
    before = levels(ended, "north")
    field, kept, _ = change(ended, operation, crop="potato", **NEXT)
    assert (field.id, field.crop, field.soil, field.stage) == ("north", "potato", "loam", None)
    assert (kept.id, kept.name, kept.crop, kept.stage) == ("north-2025", "north 2025", "soybean", "R3")
    assert levels(ended, kept.id) == before != []
    assert min(row["date"] for row in levels(ended, "north")) == "2025-03-07"
    with ended.hub.db.read() as connection:
        assert {each.field for each in records.every(connection)} == {kept.id}
        assert succession.past_seasons(connection, "north") == [kept]
        assert [each.field for each in advice.page(connection, ended.time, past_seasons=False).fields] == [field]
    assert ended.derived() == ended.rebuilt()


def test_corrected_dates_say_how_many_records_they_leave_out(ended):
    assert change(ended, succession.change, planted=date(2025, 3, 4))[1:] == (None, 1)


def test_a_mistyped_year_is_corrected_without_keeping_a_season(farm):
    farm.measure(fair, DAY)
    change(farm, succession.change, planted=date(2024, 3, 1), harvest=date(2024, 7, 1))
    assert change(farm, succession.change, planted=date(2025, 3, 1), harvest=date(2025, 7, 1)).kept is None


def test_a_season_with_readings_and_no_records_is_kept(farm):
    farm.measure(fair, 8 * DAY, step=DAY // 24)
    change(farm, succession.change, planted=date(2025, 3, 1), harvest=date(2025, 3, 5))
    assert change(farm, succession.change, **NEXT).kept.id == "north-2025"


def test_a_next_season_that_is_refused_changes_nothing(ended):
    for cause, values in [("ran until", {"planted": date(2025, 3, 5)}), ("no crop", {"crop": "soy"})]:
        with pytest.raises(BadInput, match=cause):
            change(ended, succession.start_next, **NEXT | values)
    with ended.hub.db.read() as connection:
        assert len(fields.every(connection)) == 1
    change(ended, succession.start_next, **NEXT)
    for cause, field in [("has not ended", "north"), ("past season of north", "north-2025")]:
        with pytest.raises(BadInput, match=cause):
            change(ended, succession.start_next, field, **NEXT)
