"""What both ways from a bridge to the hub promise."""

import contextlib
import sqlite3

import pytest

from dewline import stores
from dewline.observations.amqp import consume
from dewline.observations.consumers import Direct
from dewline_edge.broker import AmqpTransport
from dewline_edge.event import Line, RawEvent
from tests.support.bridges import running
from tests.support.consumers import START, Consumers, event
from tests.support.waiting import until


@pytest.fixture
def hub(tmp_path):
    with Consumers(tmp_path) as consumers:
        yield consumers


@pytest.fixture(params=["direct", "rabbitmq"])
def transport(request, hub):
    if request.param == "direct":
        yield Direct(hub.history, hub.live)
        return
    url = request.getfixturevalue("amqp_url")
    with running(lambda stop: consume(url, hub.history, hub.live, stop)), contextlib.closing(AmqpTransport(url)) as way:
        yield way


def test_a_new_line_is_stored_and_both_assets_are_updated(transport, hub):
    transport.send(event(1), live=True)
    until(lambda: hub.events(stores.readings) and hub.events(stores.latest), "both events")
    assert hub.stored() == [1]


def test_a_backlog_is_stored_without_troubling_the_live_side(transport, hub, monkeypatch):
    seen = []
    monkeypatch.setattr(hub.store, "put", lambda new: seen.extend(each.n for own in new.values() for each in own))
    transport.send(event(1, 2), live=False)
    until(lambda: hub.stored() == [1, 2], "the backlog")
    transport.send(event(3), live=True)
    assert until(lambda: seen, "the new line on the live side") == [3]


def test_lines_sent_twice_or_out_of_order_are_stored_once(transport, hub):
    for numbers in ([5, 6], [1, 2, 3], [3, 4, 5], [5, 6], [7]):
        transport.send(event(*numbers), live=True)
    until(lambda: 7 in hub.stored(), "the last line")
    assert hub.stored() == [1, 2, 3, 4, 5, 6, 7]
    assert hub.query("SELECT lines, last FROM streams") == [(7, 7)]


def test_every_byte_of_an_unreadable_line_is_kept(transport, hub):
    junk = bytes(each for each in range(256) if each != ord("\n"))
    transport.send(RawEvent("north", "first", "boot-1", [Line(1, START + 123, 456, True, junk)]), live=True)
    kept = until(lambda: hub.query("SELECT n, time, mono, data FROM lines"), "the line")
    assert kept == [(1, START + 123, 456, junk)]
    assert hub.stored() == []


def test_a_report_needs_no_line_to_travel_with(transport, hub):
    transport.send(RawEvent("north", "first", "boot-1", [], {"problem": "No port."}), live=False)
    assert "No port." in until(lambda: hub.query("SELECT report FROM streams"), "the report")[0][0]


def test_a_line_that_was_accepted_is_stored_even_if_the_disk_was_full_at_the_time(transport, hub, monkeypatch):
    attempts, write = [], hub.db.write

    def full(**_):
        attempts.append(1)
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(hub.db, "write", full)
    try:
        transport.send(event(1), live=False)
        accepted = True
    except sqlite3.Error:
        accepted = False
    until(lambda: attempts, "an attempt to store")
    monkeypatch.setattr(hub.db, "write", write)
    if not accepted:
        transport.send(event(1), live=False)
    until(lambda: hub.stored() == [1], "the line")
    assert hub.set_aside() == []


def test_with_no_broker_a_new_line_costs_the_hub_one_commit(hub, monkeypatch):
    commits, write = [], hub.db.write
    monkeypatch.setattr(hub.db, "write", lambda **how: commits.append(how) or write(**how))
    Direct(hub.history, hub.live).send(event(1), live=True)
    assert (len(commits), hub.events(stores.readings), hub.events(stores.latest)) == (1, 1, 1)
