import pytest

from dewline import fields, stations, times
from dewline.alerts import conditions
from dewline.formats import frame
from dewline.observations import live
from dewline.times import DAY, HOUR, MINUTE
from dewline_edge.event import Line, RawEvent
from tests.support.farm import START, Farm, fair

YEAR = 365 * DAY


def boot(farm, start, count=3, *, synced=False, hub_too=False):
    """A boot of the Pi with its clock at `start`. With `hub_too`, the hub runs on that same Pi."""
    now, moments = farm.time, range(start, start + count * 5 * MINUTE, 5 * MINUTE)
    lines = [Line(n, time, time - start, synced, frame.encode(2, n, *fair(time))) for n, time in enumerate(moments, 1)]
    farm.time = lines[-1].time if hub_too else now
    farm.history.store([RawEvent("north", f"wrong-{start}", f"wrong-{start}", lines)])
    farm.hub.run_pending_jobs()
    farm.time = now


def outcome(farm):
    with farm.hub.db.read() as connection:
        planted = fields.get(connection, "north").planted
        latest = live.latest(connection, farm.hub.live, stations.get(connection, "north"))
    return farm.export("hourly"), farm.export("risk"), planted, latest


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with Farm(tmp_path_factory.mktemp("undisturbed")) as farm:
        farm.measure(fair, 2 * DAY)
        farm.measure(fair, DAY, start=START + 2 * DAY, stream="next")
        return outcome(farm)


@pytest.mark.parametrize(
    ("start", "how"),
    [
        (START + YEAR, {}),
        (START + YEAR, {"hub_too": True}),
        (START + YEAR, {"synced": True, "hub_too": True}),
        (START + 3 * DAY + 5 * HOUR, {"synced": True}),
        (START - 20 * YEAR, {"synced": True}),
        (0, {"count": 600}),
    ],
)
def test_a_boot_with_a_wrong_date_costs_only_its_own_readings(farm, undisturbed, start, how):
    farm.measure(fair, 2 * DAY)
    boot(farm, start, **how)
    farm.measure(fair, DAY, start=START + 2 * DAY, stream="next")
    assert outcome(farm) == undisturbed
    assert len(farm.export("readings")) == 3 * 288 + how.get("count", 3)
    assert farm.notices()["dated_ahead" if start > START else "misdated:early"] == "hint"
    assert farm.derived() == farm.rebuilt()


def test_lines_from_the_future_do_not_hide_silence(farm):
    farm.measure(fair, DAY)
    last = farm.time
    stray = farm.lines([(START + YEAR, frame.encode(1, 0, *fair(START)))])
    farm.history.store([RawEvent("north", "first", "boot", stray)])
    farm.time = last + HOUR
    assert (farm.health().state, farm.health().last_reading) == ("silent", last)
    assert farm.notices()["dated_ahead"] == "warning"
    found, _ = conditions.assess(farm.hub.db, farm.hub.settings, farm.hub.crops, [], farm.time)
    assert [each.level for each in found if each.kind == "silent"] == ["high"]


def test_a_hub_whose_own_clock_falls_behind_doubts_no_history(farm):
    farm.measure(fair, 2 * DAY)
    hours = farm.export("hourly")
    farm.time = START - YEAR
    boot(farm, START - YEAR, hub_too=True)
    assert farm.export("hourly") == hours


def test_readings_count_once_the_hubs_clock_has_caught_up(farm):
    farm.time = START
    boot(farm, START - 2 * DAY, 12)
    boot(farm, START + DAY, 24, synced=True)
    assert len(farm.export("hourly")) == 1
    farm.measure(fair, HOUR, start=START + DAY + 2 * HOUR)
    assert len(farm.export("hourly")) == 4


@pytest.mark.parametrize("shifts", [[-20 * YEAR], [-31 * DAY, -YEAR], [YEAR]])
def test_a_files_rows_with_a_wrong_date_move_neither_end_of_the_season(farm, dewline, tmp_path, shifts):
    moments = [START + hour * HOUR for hour in range(72)]
    for place, shift in enumerate(shifts, 1):
        moments[place * 20] += shift
    rows = (f"{times.iso(time)},{fair(time)[0]},{fair(time)[1]}" for time in moments)
    (tmp_path / "log.csv").write_text("\n".join(["time,temperature,humidity", *rows]))
    assert dewline("replay", tmp_path / "log.csv", "--station", "north").returncode == 0
    hours, risk, planted, _ = outcome(farm)
    assert (len(hours), str(planted)) == (72 - len(shifts), "2025-03-01")
    assert {row["date"][:7] for row in risk} <= {"2025-02", "2025-03"}
    assert any(kind.startswith("misdated") for kind in farm.notices())


def test_a_new_seasons_first_reading_is_no_stray(farm):
    farm.measure(fair, DAY)
    farm.measure(fair, 5 * MINUTE, start=START + YEAR // 2, stream="spring")
    assert (farm.health().state, farm.health().last_reading) == ("live", START + YEAR // 2)
