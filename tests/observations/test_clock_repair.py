"""A Pi with no RTC: it boots three days behind, into times that its last boot had already measured."""

import pytest

from dewline import stations, times
from dewline.formats import frame
from dewline.observations import live
from dewline.times import DAY, HOUR, MINUTE
from dewline_edge.event import Line
from tests.support.farm import START, Farm

BOOT = START + 4 * DAY
BEHIND = 3 * DAY


def dry(time):
    return 20 + time // HOUR % 3, 50, 500, 500


def fog(first, count, *, behind, synced):
    """Lines of the new boot, 5 minutes apart."""
    monos = {n: (n - 1) * 5 * MINUTE for n in range(first, first + count)}
    return [
        Line(n, BOOT + mono - behind, mono, synced, frame.encode(1, n, 20 + n % 2, 96, 500, 500))
        for n, mono in monos.items()
    ]


def wet_hours(farm):
    farm.hub.run_pending_jobs()
    return [times.parse(row["time"]) for row in farm.export("hourly") if row["wet"] == "1"]


@pytest.fixture
def booted(farm):
    farm.measure(dry, 4 * DAY)
    farm.send(fog(1, 144, behind=BEHIND, synced=False), stream="late", boot="late")
    return farm


def test_until_the_clock_is_right_the_readings_are_kept_and_marked_and_make_no_false_wet_hour(booted):
    assert wet_hours(booted) == []
    assert [row["clock"] for row in booted.export("readings") if row["humidity"] == "96"] == ["unsynced"] * 144
    assert booted.notices()["clock_unsynced"] == "hint"


@pytest.mark.parametrize("stream", ["late", "the bridge's next start"])
def test_one_true_stamp_retimes_the_boots_readings_hours_and_risk(booted, tmp_path, stream):
    booted.hub.run_pending_jobs()
    booted.send(fog(145, 12, behind=0, synced=True), stream=stream, boot="late")
    assert wet_hours(booted) == [BOOT + hour * HOUR for hour in range(13)]
    assert "clock_unsynced" not in booted.notices()

    with Farm(tmp_path / "with a true clock") as undisturbed:
        undisturbed.measure(dry, 4 * DAY)
        undisturbed.send(fog(1, 156, behind=0, synced=True), stream="late", boot="late")
        assert booted.derived() == undisturbed.derived() == booted.rebuilt()


def test_a_backlog_that_comes_after_the_true_stamp_is_retimed_as_it_comes(farm):
    farm.send(fog(301, 12, behind=0, synced=True))
    farm.send(fog(1, 300, behind=BEHIND, synced=False))
    assert wet_hours(farm) == [BOOT + hour * HOUR for hour in range(26)]


def test_a_clock_set_by_hand_retimes_too_and_stays_marked(farm):
    farm.send(fog(1, 300, behind=BEHIND, synced=False))
    assert wet_hours(farm)[0] == BOOT - BEHIND
    farm.send(fog(301, 12, behind=0, synced=False))
    assert wet_hours(farm) == [BOOT + hour * HOUR for hour in range(26)]
    assert "clock_unsynced" in farm.notices()
    with farm.hub.db.read() as connection:
        assert live.latest(connection, farm.hub.live, stations.get(connection, "north"))["clock"] == "unsynced"
    assert farm.derived() == farm.rebuilt()


def test_another_boots_true_stamp_says_nothing_of_this_one(farm):
    farm.send(fog(1, 12, behind=BEHIND, synced=False))
    farm.send(fog(1, 12, behind=0, synced=True), stream="next", boot="next")
    assert wet_hours(farm) == [BOOT - BEHIND, BOOT]


def test_a_repair_that_a_crash_interrupts_goes_on_after_the_restart(tmp_path):
    with Farm(tmp_path) as farm:
        farm.send(fog(1, 12, behind=BEHIND, synced=False))
        farm.send(fog(13, 12, behind=0, synced=True))
    with Farm(tmp_path) as farm:
        while farm.history.catch_up():
            pass
        assert [times.parse(row["time"]) for row in farm.export("readings")] == [
            BOOT + n * 5 * MINUTE for n in range(24)
        ]
