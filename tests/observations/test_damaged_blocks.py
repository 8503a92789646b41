import pytest

from dewline import times
from dewline.db import backup
from dewline.formats import frame
from dewline.times import DAY, MINUTE
from dewline_edge.event import Line
from tests.support.damage import spoil_block
from tests.support.farm import START, fair

PER_DAY = 288


def day(number, *, behind=0, synced=True):
    """Enough lines to be stored as a block."""
    moments = {n: START + n * 5 * MINUTE for n in range(number * PER_DAY + 1, (number + 1) * PER_DAY + 1)}
    return [
        Line(n, time - behind, time - START, synced, frame.encode(1, n, *fair(time))) for n, time in moments.items()
    ]


@pytest.fixture
def live(farm):
    for number in range(3):
        farm.send(day(number))
    farm.hub.run_pending_jobs()
    return farm


@pytest.fixture
def imported(farm, dewline, tmp_path):
    rows = (f"{times.iso(START - n * 10_000)},{20 + n % 7},{60 + n % 9},{n % 2}" for n in range(9000, 0, -1))
    (tmp_path / "log.csv").write_text("\n".join(["time,temperature,humidity,rain (mm)", *rows]))
    assert dewline("replay", tmp_path / "log.csv", "--station", "north").returncode == 0
    return farm


@pytest.fixture(params=["live", "imported"])
def either(request):
    return request.getfixturevalue(request.param)


def test_a_damaged_block_is_found_and_set_aside_and_its_readings_stay(either, dewline):
    before, raw = either.derived(), either.export("raw")
    spoil_block(either, 1)
    assert "raw lines fail their checksum" in dewline("doctor").stdout
    assert "dewline rebuild" in dewline("backup").stderr
    left = either.export("raw")
    assert (left[0], left[-1]) == (raw[0], raw[-1])

    either.hub.rebuild()
    assert (either.derived(), either.export("raw")) == (before, left)
    assert f"{len(raw) - len(left)} raw lines of north were found damaged" in dewline("status").stdout.replace(",", "")
    assert dewline("backup").returncode == 0


def test_the_nightly_backup_brings_the_lines_back_from_an_earlier_one(either):
    before = either.derived(), either.export("raw")
    for is_damaged in (False, True):
        if is_damaged:
            spoil_block(either, 1)
        either.time += DAY
        either.hub.engine.trigger("backup")
        assert not either.hub.engine.run_now(["backup"])[-1].failed
    assert len(backup.every(backup.folder_of(either.hub.settings))) == 2
    assert (either.rebuilt(), either.export("raw")) == before
    assert either.health().missing == 0


@pytest.mark.parametrize("is_known", [True, False])
def test_a_resend_replaces_a_damaged_block(live, is_known):
    raw = live.export("raw")
    spoil_block(live, 1)
    if is_known:
        live.hub.rebuild()
        assert live.health().missing == PER_DAY
    live.send(day(1))
    assert (live.export("raw"), live.health().missing) == (raw, 0)


def test_readings_that_a_clock_repair_cannot_reach_do_not_stay_at_the_wrong_time(farm):
    for number in range(2):
        farm.send(day(number, behind=10 * DAY, synced=False))
    spoil_block(farm, 0)
    farm.send(day(2))
    assert [times.parse(row["time"]) for row in farm.derived()[0]] == [line.time for line in day(1) + day(2)]
    assert farm.health().missing == PER_DAY


def test_the_same_file_can_be_imported_again_over_a_damaged_block(imported, dewline, tmp_path):
    readings = imported.export("readings")
    spoil_block(imported, 1)
    assert dewline("replay", tmp_path / "log.csv", "--station", "north").returncode == 0
    assert imported.rebuilt()[0] == readings
