import logging
import threading
from contextlib import closing, contextmanager

import pytest

from dewline import stations, stores
from dewline.changes import Change
from dewline.errors import BadInput
from dewline.observations import derive, health
from dewline.observations.amqp import BURST, SPACING_SECONDS, Spacer, consume
from dewline_edge.bridge import Bridge, resend
from dewline_edge.broker import EXCHANGE, HISTORY, LIVE, AmqpTransport, Broker
from dewline_edge.event import MAX_EVENT_BYTES, encode
from dewline_edge.state import read_states
from tests.support.bridges import running
from tests.support.consumers import START, Consumers, event
from tests.support.link import Link
from tests.support.serial import frame
from tests.support.servers import PASSWORD, free_port
from tests.support.waiting import until


@pytest.fixture
def hub(tmp_path):
    with Consumers(tmp_path / "hub") as consumers:
        yield consumers


def consuming(hub, url, ca_file=None):
    return running(lambda stop: consume(url, hub.history, hub.live, stop, ca_file))


def publish(rabbit, *bodies, queue=HISTORY):
    Broker(rabbit.url).connect().close()
    with rabbit.channel() as channel:
        for body in bodies:
            channel.basic_publish(EXCHANGE, queue, body if isinstance(body, bytes) else encode(body))


def test_wrong_messages_among_good_ones_are_set_aside_once_with_their_cause(rabbit, hub):
    publish(rabbit, event(1), b"hello", event(2), b'{"v": 9}', b" " * (MAX_EVENT_BYTES + 1), event(3))
    with consuming(hub, rabbit.url):
        until(lambda: hub.stored() == [1, 2, 3], "the good lines")
    hello, newer, large = hub.set_aside()
    assert (hello.body, newer.body, large.size) == (b"hello", b'{"v": 9}', MAX_EVENT_BYTES + 1)
    assert ("not JSON" in hello.reason, '"v" is 9' in newer.reason, "limit" in large.reason) == (True, True, True)
    assert rabbit.waiting(HISTORY) == 0


def test_a_wrong_message_on_the_live_queue_is_set_aside_too(rabbit, hub):
    publish(rabbit, b"hello", event(1), queue=LIVE)
    with consuming(hub, rabbit.url):
        until(lambda: hub.events(stores.latest), "the good message")
    assert [each.body for each in hub.set_aside()] == [b"hello"]


def test_a_message_that_trips_a_bug_takes_no_other_with_it(rabbit, hub, monkeypatch):
    store = hub.history.store

    def buggy(events):
        if event(2) in events:
            raise KeyError("soil")
        store(events)

    monkeypatch.setattr(hub.history, "store", buggy)
    publish(rabbit, event(1), event(2), event(3))
    with consuming(hub, rabbit.url):
        until(lambda: hub.stored() == [1, 3], "the other lines")
    assert [(each.body, "KeyError" in each.reason) for each in hub.set_aside()] == [(encode(event(2)), True)]


def test_a_full_disk_leaves_messages_on_the_queue_and_storing_resumes_by_itself(rabbit, hub, monkeypatch, caplog):
    write, room = hub.db.write, [0]

    @contextmanager
    def limited(**options):
        with write(**options) as connection:
            connection.execute(f"PRAGMA max_page_count = {1 + room[0]}")
            yield connection

    monkeypatch.setattr(hub.db, "write", limited)
    publish(rabbit, event(*range(1, 1001)))
    with consuming(hub, rabbit.url):
        until(lambda: "disk is full" in caplog.text, "the failure")
    assert hub.stored() == []
    until(lambda: rabbit.waiting(HISTORY) == 1, "the message to be handed back")
    caplog.clear()
    with consuming(hub, rabbit.url):
        until(lambda: "disk is full" in caplog.text, "the failure")
        room[0] = 10**6
        until(lambda: len(hub.stored()) == 1000, "the lines")
    assert [record.levelname for record in caplog.records if record.levelname != "INFO"] == ["WARNING"]
    assert hub.set_aside() == []


def test_new_readings_pass_a_history_consumer_that_is_held_up(rabbit, hub, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(hub.history, "store", lambda _: release.wait(60))
    with consuming(hub, rabbit.url), closing(AmqpTransport(rabbit.url)) as transport:
        try:
            transport.send(event(1), live=False)
            transport.send(event(2), live=True)
            until(lambda: hub.events(stores.latest), "the live side")
        finally:
            release.set()


def test_many_stations_share_commits(rabbit, hub):
    publish(rabbit, *(event(1, station=f"s{number}") for number in range(300)))
    with consuming(hub, rabbit.url):
        until(lambda: len(hub.stored()) == 300, "every station's line")
    assert hub.events(stores.readings) < 30
    assert rabbit.waiting(HISTORY) == 0


def test_a_lone_reading_never_waits_and_a_steady_flow_is_paced():
    pace, commits, due = Spacer(), [], 0.0
    for second in range(100):
        assert pace.delay(second) == 0
        pace.spend(second)
    for arrival in (200 + each / 100 for each in range(1000)):
        if arrival >= due:
            assert pace.delay(arrival) < SPACING_SECONDS + 1e-6
            due = arrival + pace.delay(arrival)
            pace.spend(due)
            commits.append(due)
    assert len(commits) == pytest.approx(10 / SPACING_SECONDS + BURST, abs=2)


def test_consuming_resumes_after_a_cut_link_which_is_logged_once(rabbit, hub, caplog):
    caplog.set_level(logging.INFO)
    with Link(rabbit.url) as link, consuming(hub, link.url):
        publish(rabbit, event(1))
        until(hub.stored, "the first line")
        link.cut()
        publish(rabbit, event(2))
        until(lambda: caplog.messages, "the loss to be logged")
        link.mend()
        until(lambda: hub.stored() == [1, 2], "the second line")
    assert [text.split(" ", 3)[3] for text in caplog.messages] == ["cannot be reached.", "is back."]
    assert PASSWORD not in caplog.text


def test_consuming_resumes_after_its_queue_is_deleted(rabbit, hub):
    with consuming(hub, rabbit.url):
        publish(rabbit, event(1))
        until(hub.stored, "the first line")
        rabbit.clear()
        publish(rabbit, event(2))
        until(lambda: hub.stored() == [1, 2], "the second line")


def test_the_hub_consumes_over_tls(rabbit, hub):
    publish(rabbit, event(1))
    with consuming(hub, rabbit.tls_url, rabbit.ca_file):
        until(lambda: hub.stored() == [1], "the line")


def test_repairs_go_on_while_the_broker_is_away(hub):
    hub.history.store([event(1, 2)])
    with hub.db.write() as connection:
        connection.execute("DELETE FROM readings")
        derive.add_stale(connection, Change("north", START, START + 60_000))
    with consuming(hub, f"amqp://127.0.0.1:{free_port()}"):
        until(lambda: hub.stored() == [1, 2], "the readings to be derived again")


def test_an_address_that_cannot_be_used_is_refused_at_once(hub):
    with pytest.raises(BadInput, match="amqp_url must look like"):
        consume("amqp://127.0.0.1/?hartbeat=5", hub.history, hub.live, threading.Event())


def test_lines_purged_from_the_queue_show_as_a_gap_that_a_resend_fills(rabbit, hub, station, tmp_path):
    def deliver(*numbers):
        station.send(*(frame(n, soil=n) for n in numbers))
        until(lambda: (state := read_states(tmp_path)[0]).kept == numbers[-1] and not state.backlog, "the confirm")

    def missing():
        with hub.db.read() as connection:
            return health.of(connection, stations.get(connection, "north"), START).missing

    with running(Bridge(tmp_path, "north", station.port, AmqpTransport(rabbit.url)).run):
        station.wait_until_opened()
        deliver(1, 2, 3)
        with rabbit.channel() as channel:
            channel.queue_purge(HISTORY)
        deliver(4)
        with consuming(hub, rabbit.url):
            until(lambda: hub.stored() == [4], "the line after the gap")
            assert missing() == 3
            resend(tmp_path, "north")
            until(lambda: hub.stored() == [1, 2, 3, 4], "the gap to be filled")
    assert missing() == 0
