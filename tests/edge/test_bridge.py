import logging
import random
import sys
import threading
from itertools import pairwise
from pathlib import Path

import pytest

from dewline_edge.bridge import Bridge, drain, resend
from dewline_edge.event import Line, decode
from dewline_edge.sources.serial import Port
from dewline_edge.spool import Spool, Stream, spool_path
from dewline_edge.state import SpoolInUse, read_states
from tests.support.bridges import FakeClock, Recorder, running
from tests.support.serial import Station, frame
from tests.support.servers import Process
from tests.support.waiting import until

WEEK = 7 * 8640


@pytest.fixture
def hub():
    return Recorder()


@pytest.fixture
def bridge(tmp_path, station, hub):
    def start(interval=10, **options):
        return running(Bridge(tmp_path, "north", Port(station.port, interval=interval), hub, **options).run)

    return start


def state(folder):
    return read_states(folder)[0]


def arrives(hub, data):
    until(lambda: data in hub.texts(), f"{data!r} at the hub")


def test_a_line_is_stamped_and_sent_to_both_sides(bridge, station, hub, tmp_path):
    with bridge(clock=FakeClock()):
        station.wait_until_opened()
        station.send(frame(1))
        arrives(hub, frame(1))
        assert state(tmp_path).running
    (event,) = hub.live
    assert (event.station, event.boot_id) == ("north", "boot-1")
    assert event.lines == [Line(1, 1_741_996_770_123, 60_000, True, frame(1))]
    assert event.report.items() >= {"port": station.port, "backlog": 0, "dropped": 0, "problem": None}.items()
    after = state(tmp_path)
    assert (after.running, after.port, after.backlog, after.last_line) == (False, station.port, 0, 1_741_996_770_123)


def test_the_port_stays_open_through_an_outage_which_is_logged_once(bridge, station, hub, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    hub.failure = "The hub is away"
    with bridge():
        station.wait_until_opened()
        for seq in range(1, 4):
            station.send(frame(seq))
            until(lambda seq=seq: state(tmp_path).backlog == seq, "the line to be spooled")
        until(lambda: state(tmp_path).problem, "the problem to show")
        hub.failure = None
        until(lambda: state(tmp_path).problem is None, "the problem to end")
    assert hub.texts() == [frame(1), frame(2), frame(3)]
    assert not station.was_opened()
    assert caplog.messages == ["The hub is away. Lines wait in the spool.", "Lines are reaching the hub again."]
    assert state(tmp_path).last_problem == caplog.messages[0]


def test_both_runs_are_kept_when_the_arduinos_counter_restarts_at_each_open(bridge, station, hub):
    for start in (1, 2):
        with bridge():
            station.wait_until_opened()
            station.send(frame(0), frame(1))
            until(lambda start=start: len(hub.lines()) == 2 * start, "both lines")
    assert hub.texts() == [frame(0), frame(1)] * 2
    assert len({(event.stream, line.n) for event in hub.events for line in event.lines}) == 4


def test_an_unplugged_station_is_reported_once_and_found_again_on_another_device(bridge, station, hub, caplog):
    caplog.set_level(logging.INFO)
    with bridge():
        station.wait_until_opened()
        station.send(frame(1))
        arrives(hub, frame(1))
        before = station.device
        station.unplug()
        until(lambda: hub.events[-1].report["problem"], "the hub to be told")
        with Station(Path(station.port).with_name("other")):
            station.plug_in()
        assert station.device != before
        station.wait_until_opened()
        station.send(frame(0, boot=2))
        arrives(hub, frame(0, boot=2))
    assert [line.n for line in hub.lines()] == [1, 2]
    assert hub.events[-1].report.items() >= {"problem": None, "reconnects": 1}.items()
    lost, back = caplog.messages
    assert "is missing" in lost
    assert back == f"Lines are arriving from {station.port}."


def test_a_port_that_goes_silent_is_reopened(bridge, station, hub, tmp_path):
    with bridge(interval=0.05):
        station.wait_until_opened()
        station.wait_until_opened()
        assert "sends no lines" in state(tmp_path).problem
        until(lambda: station.send(frame(1)) or hub.lines(), "a line after reopening", pause=0.05)


def test_a_new_line_does_not_wait_for_a_weeks_backlog(tmp_path, station):
    with Spool(spool_path(tmp_path, "north")) as spool:
        spool.put(Stream("old", "boot-0"), [Line(n, n, n, True, frame(n)) for n in range(1, WEEK + 1)])

    class SlowAtFirst(Recorder):
        def send(self, event, *, live):
            super().send(event, live=live)
            if len(self.events) == 1:
                station.wait_until_opened()
                station.send(b"new")
                until(lambda: state(tmp_path).kept > WEEK, "the new line to be spooled")

    hub = SlowAtFirst()
    with running(Bridge(tmp_path, "north", station.port, hub).run):
        until(lambda: hub.events and hub.events[-1].report["backlog"] == 0, "the backlog to drain")
    assert [line.data for line in hub.events[1].lines] == [b"new"]
    assert hub.live == [hub.events[1]]
    assert [line.n for event in hub.events if event.stream == "old" for line in event.lines] == list(range(1, WEEK + 1))
    assert len(hub.events) < 70


def test_lines_from_over_an_hour_ago_are_not_live(bridge, station, hub, tmp_path):
    clock, hub.failure = FakeClock(), "away"
    with bridge(clock=clock):
        station.wait_until_opened()
        station.send(b"old")
        until(lambda: state(tmp_path).backlog == 1, "the old line")
        clock.now += 3_600_001
        station.send(b"new")
        until(lambda: state(tmp_path).backlog == 2, "the new line")
        hub.failure = None
        arrives(hub, b"old")
    assert [line.data for event in hub.live for line in event.lines] == [b"new"]


def test_the_record_has_each_lines_time_and_bytes(bridge, station, hub, tmp_path):
    (tmp_path / "field.log").write_bytes(b"earlier\n")
    with bridge(clock=FakeClock(), record=tmp_path / "field.log"):
        station.wait_until_opened()
        station.send(b"\xff\x00junk", frame(1))
        arrives(hub, frame(1))
    assert (tmp_path / "field.log").read_bytes() == (
        b"earlier\n[2025-03-14T23:59:30.123Z] \xff\x00junk\n[2025-03-14T23:59:30.124Z] " + frame(1) + b"\n"
    )


def test_a_record_that_cannot_be_written_stops_no_line(bridge, station, hub, tmp_path):
    with bridge(record=Path("/dev/full")):
        station.wait_until_opened()
        station.send(b"one")
        until(lambda: "No space left" in (state(tmp_path).problem or ""), "the problem to show")
        station.send(b"two")
        arrives(hub, b"two")


def test_one_bridge_at_a_time_has_a_stations_spool(bridge, station, tmp_path):
    stopped = threading.Event()
    stopped.set()
    with bridge():
        station.wait_until_opened()
        with pytest.raises(SpoolInUse, match="north is already running"):
            Bridge(tmp_path, "north", station.port, Recorder()).run(stopped)
        Bridge(tmp_path, "south", station.port, Recorder()).run(stopped)
    assert [each.station for each in read_states(tmp_path)] == ["north", "south"]


def test_a_resend_is_taken_up_by_the_running_bridge_or_can_be_sent_without_one(bridge, station, hub, tmp_path):
    with bridge():
        station.wait_until_opened()
        station.send(frame(1))
        until(lambda: hub.lines() and state(tmp_path).backlog == 0, "the line to be sent")
        assert resend(tmp_path, "north") == 1
        until(lambda: len(hub.lines()) == 2, "the line to be sent again")
    resend(tmp_path, "north")
    drain(tmp_path, "north", hub)
    assert hub.lines() == hub.lines()[:1] * 3


CHILD = """
import sys, threading
from pathlib import Path
from dewline_edge.bridge import Bridge
from dewline_edge.event import encode

class Printer:
    def send(self, event, *, live):
        print("", encode(event).decode(), "END", sep="\\n", flush=True)
    def idle(self): pass

Bridge(Path(sys.argv[1]), "north", sys.argv[2], Printer()).run(threading.Event())
"""


def test_whenever_it_is_killed_all_that_it_sent_was_committed_and_all_that_it_committed_is_sent(tmp_path, station, hub):
    chance = random.Random(21)
    child = Process([sys.executable, "-c", CHILD, tmp_path, station.port], tmp_path / "sent")
    for _ in range(6):
        with child:
            station.wait_until_opened()
            for seq in range(chance.randrange(100, 1000)):
                station.send(frame(seq))
    printed = child.output().splitlines()
    sent = [decode(body.encode()) for body, end in pairwise(printed) if end == "END"]
    assert sent
    drain(tmp_path, "north", hub)
    delivered = {(event.stream, line) for event in sent + hub.events for line in event.lines}

    kept = Recorder()
    resend(tmp_path, "north")
    drain(tmp_path, "north", kept)
    assert delivered == {(event.stream, line) for event in kept.events for line in event.lines}
    assert all(line.data == frame(line.n - 1) for line in kept.lines())
