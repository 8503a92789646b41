"""From readings and records, through the jobs, to what a grower is told."""

import pytest

from dewline import changes, fields, stores
from dewline.agronomy import gaps
from dewline.agronomy.models.wetness import Table
from dewline.ahead import supposing
from dewline.fields import advice, records, risk, seasons
from dewline.locales import render
from dewline.times import DAY, HOUR, MINUTE
from tests.support.farm import START
from tests.support.growing import Grower, day, dry, wet


@pytest.fixture
def grower(farm):
    return Grower(farm)


def test_a_stations_first_field_shows_risk_at_once_and_asks_to_be_confirmed(grower):
    grower.measure(wet, 0, 5)
    told = grower.told()
    assert (told.level, told.field.crop, told.field.planted, told.field.confirmed) == ("high", "soybean", day(0), False)
    assert render(told.reason).startswith("Asian soybean rust: Day ")
    assert "once the canopy has developed" in render(told.action)
    assert "Confirm this field's crop" in render(told.notes[-1])
    grower.change(harvest=day(100))
    assert (grower.told().field.planted, grower.told().field.confirmed, grower.told().notes) == (day(0), True, [])


def test_an_unconfirmed_planting_date_follows_late_data(grower):
    grower.measure(dry, 5, 2)
    grower.measure(dry, 3, 2)
    assert (grower.told().field.planted, min(grower.days("whitefly"))) == (day(3), str(day(3)))


def test_a_field_is_unknown_rather_than_low_while_one_model_is(grower):
    grower.measure(dry, 0, 3)
    assert [(model.about.id, model.level) for model in grower.told().models] == [
        ("soybean_rust", "unknown"),
        ("whitefly", "low"),
        ("stink_bug", "low"),
        ("stage", "low"),
    ]
    assert grower.told().level == "unknown"
    grower.measure(dry, 3, 6)
    assert grower.told().level == "low"


@pytest.mark.parametrize(("weather", "level"), [(dry, "low"), (wet, "high")])
def test_a_quiet_station_turns_its_field_unknown_with_no_event(grower, farm, weather, level):
    grower.measure(weather, 0, 9)
    farm.time = START + 9 * DAY + 3 * HOUR
    assert (grower.told().level, grower.told().good_to) == (level, START + 9 * DAY)
    farm.time += MINUTE
    told = grower.told()
    assert (told.level, told.stale, grower.page().by_level) == ("unknown", True, {"unknown": 1})
    assert render(told.reason).startswith("No usable reading since 10 Mar 2025 00:00.")
    assert ("was high" in render(told.reason)) == (level == "high")


def test_a_dead_humidity_sensor_leaves_the_temperature_models_standing(grower):
    grower.measure(dry, 0, 9)
    grower.measure(lambda time: (dry(time)[0], None, 500, 500), 9, 0.25)
    assert [(model.about.id, model.level, model.stale) for model in grower.told().models][:2] == [
        ("soybean_rust", "unknown", True),
        ("whitefly", "low", False),
    ]


def test_readings_dated_in_the_future_are_not_believed(grower, farm):
    grower.measure(dry, 0, 9)
    farm.time = START
    assert grower.told().level == "unknown"
    assert "clocks is wrong" in render(grower.told().reason)


def test_days_that_a_silent_station_missed_get_unknown_rows(grower):
    grower.measure(dry, 0, 9)
    grower.measure(dry, 12, 1)
    assert [(row["value"], row["level"]) for row in grower.days("soybean_rust").values()][10:12] == [
        ("", "unknown")
    ] * 2


def test_a_season_has_a_start_and_an_end(grower, farm):
    grower.measure(wet, 0, 1)
    grower.plant("Short", first=2, last=8)
    assert (grower.told("short").status, grower.told("short").level) == ("not_planted", None)
    grower.measure(wet, 1, 8)
    assert grower.told("short").level == "high"
    grower.measure(wet, 9, 3)
    told = grower.told("short")
    assert (told.status, told.level, told.models, render(told.reason)) == (
        "ended",
        None,
        (),
        "The season ended on 9 Mar 2025.",
    )
    assert list(grower.days("soybean_rust", "short")) == [str(day(number)) for number in range(2, 9)]


def test_a_spray_acts_on_its_own_target_and_field_and_can_be_corrected_or_deleted(grower):
    grower.measure(wet, 0, 11)
    for name in ("a", "b"):
        grower.plant(name, "tomato")

    def totals():
        return [grower.model(*each).total for each in (("tomcast", "a"), ("wallin", "a"), ("tomcast", "b"))]

    assert totals() == [23, 10, 23]
    spray = grower.record("spray", "early_blight", field="a", date=day(8))
    assert totals() == [5, 10, 23]
    grower.correct(spray, date=day(9), targets=["tomcast", "wallin"])
    assert totals() == [3, 1, 23]
    grower.do(records.delete, spray.id)
    assert totals() == [23, 10, 23]


def test_after_a_spray_against_rust_the_advice_gives_the_date(grower):
    grower.measure(wet, 0, 9)
    grower.record("spray", "soybean_rust")
    assert grower.told().level == "moderate"
    assert "The spray of 9 Mar 2025 covers the crop until 24 Mar 2025" in render(grower.told().action)
    assert "calls for no other before 25 Mar 2025" in render(grower.model("soybean_rust").action)


def test_a_count_at_its_threshold_is_high_until_the_next_count_whatever_the_station_does(grower, farm):
    grower.measure(dry, 0, 9)
    grower.change(stage="r5")
    grower.record("count", "stink_bug", value=2, date=day(6))
    assert render(grower.told().reason) == "Brown stink bug: 2 stink bugs per metre on 7 Mar 2025, threshold 2."
    assert [row["level"] for row in grower.days("stink_bug").values()][5:] == ["low", "high", "high", "high"]
    farm.time += 3 * DAY
    assert (grower.told().level, grower.page().by_level) == ("high", {"high": 1})
    grower.record("spray", "stink_bug")
    assert (grower.told().level, render(grower.told().action)[:11]) == ("high", "Count again")
    grower.record("count", "stink_bug", value=0.5)
    assert grower.told().level == "unknown"


def test_a_count_is_judged_again_when_the_stage_or_the_use_changes(grower):
    grower.measure(dry, 0, 9)
    grower.change(stage="V")
    grower.record("count", "defoliation", value=20)
    grower.record("count", "stink_bug", value=1)

    def high():
        return [model.about.id for model in grower.told().models if model.level == "high"]

    assert high() == []
    grower.measure(dry, 9, 1)
    grower.change(stage="R3")
    assert high() == ["defoliation"]
    grower.change(use="seed")
    assert high() == ["stink_bug", "defoliation"]
    assert [row["level"] for row in grower.days("defoliation").values()] == ["low"]  # as it was on the day


def test_a_low_sample_does_not_hide_a_high_one_of_the_same_day(grower):
    grower.measure(dry, 0, 1)
    for value in (25, 3):
        grower.record("count", "caterpillar", value=value)
    assert (grower.told().level, grower.model("caterpillar").value) == ("high", 25)


def test_the_stage_shapes_the_advice_and_not_the_level(grower):
    grower.measure(lambda time: (35 + time // HOUR % 2, 40, 500, 500), 0, 9)
    said = {}
    for stage in (None, "R2", "R3"):
        grower.change(stage=stage)
        assert grower.model("stink_bug").level == "moderate"
        said[stage] = render(grower.model("stink_bug").action)
    assert said[None] == f"{said['R3']} It matters from this stage on: Pod set (R3)."
    assert said["R2"].startswith("This matters from a later stage")


def test_an_orchard_asks_for_its_biofix_and_then_projects_the_hatch(grower):
    grower.measure(wet, 0, 6)
    grower.change(crop="apple")
    assert (grower.told().level, render(grower.told().action)[:17]) == ("unknown", "Record the biofix")
    assert grower.days("soybean_rust") == {}
    grower.record("biofix", date=day(2))
    moth = grower.model("codling_moth")
    assert (moth.level, moth.total, moth.projected) == ("low", 46, str(day(14)))


def test_a_changed_crop_file_is_noticed_and_a_wrong_one_makes_only_its_fields_unknown(grower):
    grower.measure(wet, 0, 9)
    grower.plant("potatoes", "potato")
    for text, level in (
        ("models.soybean_rust.high = 20", "moderate"),
        ("models.soybean_rust.hgih = 20", "unknown"),
        ("", "high"),
    ):
        grower.write_crop("soybean", text)
        grower.hub.engine.trigger("crops")
        grower.hub.engine.run_now(["crops", "disease", "pests", "advice"])
        assert (grower.told().level, grower.told("potatoes").level) == (level, "moderate")
        assert ("models.soybean_rust.hgih" in render(grower.told().reason)) == (level == "unknown")
        assert ("não existe a chave" in render(grower.told().reason, "pt")) == (level == "unknown")
    assert len(grower.days("soybean_rust")) == 10


@pytest.mark.parametrize("failing", ["reading", "stepping"])
def test_a_station_that_fails_turns_unknown_holds_up_no_other_and_recovers(grower, farm, monkeypatch, failing):
    for station, weather in (("north", wet), ("south", dry)):
        grower.measure(weather, 0, 9, station)
    before, fill, step = farm.export("risk"), gaps.weather, Table.step
    with monkeypatch.context() as patch:
        if failing == "reading":
            patch.setattr(gaps, "weather", lambda hours, *at: 1 / 0 if any(x.wet for x in hours) else fill(hours, *at))
        else:
            patch.setattr(Table, "step", lambda *given: 1 / 0 if given[2].wet_hours else step(*given))
        farm.rebuilt()
    assert (grower.told().level, grower.told("south").level) == ("unknown", "low")
    assert "ZeroDivisionError" in render(grower.told().reason)
    grower.record("note", note="any change will do")
    assert (farm.export("risk"), grower.told().level) == (before, "high")


def test_a_new_reading_redoes_the_last_day_only(grower):
    grower.measure(wet, 0, 30.25)
    with grower.hub.db.write() as connection:
        # Any run over the earlier days would now change them.
        connection.execute("UPDATE hours SET temperature_coverage = 0 WHERE time < ?", (START + 28 * DAY,))
        before = set(connection.execute("SELECT date, * FROM risk"))
    grower.measure(wet, 30.25, 1 / 24)
    with grower.hub.db.read() as connection:
        assert [row[0] for row in set(connection.execute("SELECT date, * FROM risk")) - before] == [str(day(30))] * 4
    made = grower.told().made
    grower.farm.time += MINUTE
    grower.record("note", note="changes nothing")
    assert grower.told().made == made


def test_numbers_in_names_sort_by_value(grower):
    grower.measure(dry, 0, 1)
    for name in ("Plot 10", "Plot 2"):
        grower.plant(name, first=0)
    assert [each.field.name for each in grower.page(search="plot").fields] == ["Plot 2", "Plot 10"]


def test_fields_are_listed_worst_first_with_search_and_paging(grower):
    for station, weather in (("north", dry), ("south", wet)):
        grower.measure(weather, 0, 9, station)
    grower.plant("Várzea 1", first=5)
    grower.plant("Várzea 2", first=0, last=3)

    def ids(**options):
        return [each.field.id for each in grower.page(**options).fields]

    assert ids() == ["south", "varzea-1", "north", "varzea-2"]
    assert (ids(limit=2, offset=1), ids(level="low"), ids(station="south")) == (
        ["varzea-1", "north"],
        ["north"],
        ["south"],
    )
    assert (ids(search="VARZEA north"), ids(search="%")) == (["varzea-1", "varzea-2"], [])
    assert grower.page(search="várzea", level="unknown")[1:] == (1, {"unknown": 1, None: 1})


def test_a_season_and_the_hours_behind_a_day(grower):
    grower.measure(lambda time: (None, None, 500, 500) if time == START + 2 * DAY else wet(time), 0, 4)
    grower.record("count", "stink_bug", value=5, date=day(2))
    field, crop = grower.told().field, grower.crops.get("soybean")
    with grower.hub.db.read() as connection:
        rust, _, bugs, _ = seasons.season(connection, field, crop, day(1))
        night = seasons.model_day(connection, field, crop, "soybean_rust", day(2))
    assert (rust.thresholds, [each.total for each in rust.days]) == ([("moderate", 3), ("high", 6)], [3, 5, 7, 7])
    assert [each.level for each in bugs.days] == ["low", "high", "high"]
    assert (night.start, len(night.hours), sum(hour.wet for hour in night.hours)) == (START + DAY + 12 * HOUR, 24, 12)
    assert [hour.time for hour in night.hours if hour.filled] == [START + 2 * DAY]


def test_supposed_hours_give_what_measuring_them_would_and_store_nothing(grower, farm):
    grower.measure(dry, 0, 8.75)
    times = range(START + 8 * DAY, START + 12 * DAY, HOUR)
    supposed = [supposing.Supposed(time, *wet(time)[:2]) for time in times]
    field, crop, before = grower.told().field, grower.crops.get("soybean"), farm.export("risk")
    with grower.hub.db.read() as connection:
        foreseen = supposing.run_on(connection, field, crop, supposed).verdicts
    assert farm.export("risk") == before
    assert [each.level for each in foreseen["soybean_rust"]] == ["low", "moderate", "high", "high"]
    grower.measure(wet, 8.75, 3.25)
    with grower.hub.db.read() as connection:
        for name, first in (("soybean_rust", 9), ("whitefly", 8)):
            measured = filter(None, (risk.verdict_on(connection, "north", name, day(n)) for n in range(first, 20)))
            assert [each[:5] for each in foreseen[name]] == [each[:5] for each in measured]


def test_conditions_now_come_from_a_median_go_stale_and_are_no_part_of_the_level(grower, farm):
    ideal = (28, 75, 496, 302)
    farm.measure(lambda time: (60, 5, 0, 0) if time == START + 9 * MINUTE else ideal, 10 * MINUTE, step=MINUTE)
    grower.do(changes.announce, stores.latest, [changes.Change("north")])

    def caterpillar():
        with farm.hub.db.read() as connection:
            return advice.pests_now(
                connection, fields.get(connection, "north"), grower.crops.get("soybean"), farm.time
            )[0]

    assert (round(caterpillar().score), caterpillar().level, grower.told().level) == (100, "high", "unknown")
    farm.time += 16 * MINUTE
    assert (caterpillar().score, caterpillar().level) == (None, "unknown")
