import pytest

from dewline.formats import frame
from dewline.locales import render
from dewline.times import HOUR, MINUTE, SECOND
from tests.support.farm import START, fair


def frames(farm, count, stream="first", start=START, boot=lambda n: 1):
    stamped = [(start + n * 10 * SECOND, frame.encode(boot(n), n, *fair(start + n))) for n in range(count)]
    return farm.lines(stamped, stream=stream)


def sentence(farm, kind):
    return next(render(each.message) for each in farm.health().findings if each.kind == kind)


def test_a_station_turns_silent_with_no_new_event(farm):
    farm.send(frames(farm, 10))
    assert (farm.health().state, farm.notices()) == ("live", {})
    farm.time += 6 * MINUTE
    assert farm.health().state == "silent"
    assert sentence(farm, "silent").startswith("No reading since 1 Mar 2025 00:01.")


def test_a_station_that_sends_only_junk_is_not_live(farm):
    farm.send(farm.lines([(START + n, b"$DEW,v=1,t=2") for n in range(10)]))
    assert farm.health().state == "waiting"
    assert sentence(farm, "damaged").startswith("10 of 10 lines were damaged")


@pytest.mark.parametrize(("backlog", "told"), [(0, True), (5, False)])
def test_a_hole_in_a_stream_is_shown_unless_its_lines_are_on_their_way(farm, backlog, told):
    lines = frames(farm, 10)
    farm.send(lines[:3] + lines[8:], report={"backlog": backlog})
    assert (farm.health().missing, "missing" in farm.notices()) == (5, told)
    farm.send(lines, report={"backlog": 0})
    assert (farm.health().missing, farm.notices()) == (0, {})


def test_what_the_bridge_dropped_is_told(farm):
    farm.send(frames(farm, 2), report={"dropped": 12, "problem": "The disk is full."})
    assert "dropped 12 lines" in sentence(farm, "dropped")
    assert "The disk is full." in sentence(farm, "bridge")


def test_two_bridges_with_one_id_are_reported_and_a_restart_is_not(farm):
    farm.send(frames(farm, 10), report={"host": "shed"})
    farm.send(frames(farm, 10, "second", START + HOUR), stream="second", report={"host": "shed"})
    assert farm.notices() == {}
    farm.send(frames(farm, 10, "third", START + HOUR + SECOND), stream="third", boot="other", report={"host": "barn"})
    assert "(shed, barn)" in sentence(farm, "two_bridges")


def test_the_arduinos_restarts_are_counted(farm):
    for line in frames(farm, 8, boot=lambda n: 40 + n // 2):
        farm.send([line])
    assert "restarted 3 times" in sentence(farm, "restarts")


def test_readings_from_the_future_are_reported(farm):
    farm.send(frames(farm, 2, start=START + 5 * HOUR))
    farm.time = START
    assert "5 hours in the future" in sentence(farm, "clock_ahead")


def test_silence_follows_the_recent_pace_even_across_a_restart(farm):
    farm.send(frames(farm, 300))
    farm.send(farm.lines([(START + HOUR + n * 15 * MINUTE, frame.encode(1, n, *fair(START))) for n in range(5)]))
    farm.time += 14 * MINUTE
    assert (farm.health().state, farm.health().interval) == ("live", 15 * MINUTE)
    farm.send(frames(farm, 1, "second", farm.time), stream="second")
    farm.time += 14 * MINUTE
    assert farm.health().state == "live"
    farm.send(frames(farm, 10, "second", farm.time), stream="second")
    farm.time += 6 * MINUTE
    assert (farm.health().state, farm.health().interval) == ("silent", 10 * SECOND)
