import logging
import time
from contextlib import closing

import pytest

from dewline_edge.bridge import Bridge
from dewline_edge.broker import HISTORY, LIVE, AmqpTransport, Broker, BrokerError
from dewline_edge.event import Line, RawEvent, decode
from dewline_edge.state import read_states
from tests.support.bridges import running
from tests.support.link import Link
from tests.support.servers import PASSWORD, free_port
from tests.support.waiting import until

EVENT = RawEvent("north", "a", "b", [Line(1, 1000, 1000, True, b"hello")])


def send(url, ca_file=None):
    with closing(AmqpTransport(url, ca_file)) as transport:
        transport.send(EVENT, live=False)


def texts(rabbit):
    return [line.data for body in rabbit.take(HISTORY) for line in decode(body).lines]


def deliver(station, folder, data):
    kept = read_states(folder)[0].kept
    station.send(data)
    until(lambda: (state := read_states(folder)[0]).kept > kept and not state.backlog, f"{data!r} to be confirmed")


def test_history_gets_every_event_durably_and_live_only_the_new(rabbit):
    with closing(AmqpTransport(rabbit.url)) as transport:
        transport.send(EVENT, live=False)
        transport.send(EVENT, live=True)
    with rabbit.channel() as channel:
        _, properties, body = channel.basic_get(HISTORY, auto_ack=True)
    assert (properties.delivery_mode, decode(body)) == (2, EVENT)
    assert (len(rabbit.take(HISTORY)), len(rabbit.take(LIVE))) == (1, 1)


def test_the_live_queue_is_bounded_and_the_history_queue_is_not(rabbit):
    Broker(rabbit.url).connect().close()
    with rabbit.channel() as channel:
        channel.confirm_delivery()
        for queue in (LIVE, HISTORY) * 20:
            channel.basic_publish("dewline", queue, b"x" * 2**20)
    assert (rabbit.waiting(LIVE), rabbit.waiting(HISTORY)) == (16, 20)


def test_a_message_that_reaches_only_the_live_queue_does_not_count_as_sent(rabbit):
    with closing(AmqpTransport(rabbit.url)) as transport:
        transport.send(EVENT, live=True)
        with rabbit.channel() as channel:
            channel.queue_delete(HISTORY)
        with pytest.raises(BrokerError, match=r"dewline\.history, which is missing"):
            transport.send(EVENT, live=True)
        transport.send(EVENT, live=True)
    assert texts(rabbit) == [b"hello"]


def test_a_bridge_outlasts_the_deletion_of_everything_on_the_broker(rabbit, station, tmp_path):
    with running(Bridge(tmp_path, "north", station.port, AmqpTransport(rabbit.url)).run):
        station.wait_until_opened()
        deliver(station, tmp_path, b"before")
        rabbit.clear()
        deliver(station, tmp_path, b"after")
    assert texts(rabbit) == [b"after"]


def test_the_connection_outlasts_a_pause_of_many_heartbeats(rabbit, station, tmp_path):
    with (
        Link(rabbit.url) as link,
        running(Bridge(tmp_path, "north", station.port, AmqpTransport(link.url + "?heartbeat=2")).run),
        Link(rabbit.url) as other,
    ):
        station.wait_until_opened()
        deliver(station, tmp_path, b"before")
        # The pause lasts until the broker has given up on a connection that was opened later and then left alone.
        with closing(AmqpTransport(other.url + "?heartbeat=2")) as neglected:
            neglected.send(EVENT, live=False)
            until(lambda: not other.in_use, "the broker to drop the other connection")
        deliver(station, tmp_path, b"after")
        assert link.connections == 1
    assert texts(rabbit) == [b"before", b"hello", b"after"]


def test_through_a_disk_alarm_lines_are_spooled_and_a_stop_is_prompt(rabbit, station, tmp_path):
    def bridge(options):
        return running(Bridge(tmp_path, "north", station.port, AmqpTransport(rabbit.url + options)).run)

    rabbit.control("set_disk_free_limit", "1000000GB")
    try:
        with bridge("?blocked_connection_timeout=60"):
            station.wait_until_opened()
            station.send(b"one")
            until(lambda: "blocked" in rabbit.control("list_connections", "state"), "the broker to block the bridge")
            stopping = time.monotonic()
        assert time.monotonic() - stopping < 30, "it waited for the connection's own timeout"
        with bridge("?blocked_connection_timeout=0.5"):
            station.wait_until_opened()
            until(lambda: "short of disk" in (read_states(tmp_path)[0].problem or ""), "the alarm to be reported")
            station.send(b"two")
            until(lambda: read_states(tmp_path)[0].backlog == 2, "both lines to wait")
            rabbit.control("set_disk_free_limit", "50MB")
            deliver(station, tmp_path, b"three")
    except BaseException:
        rabbit.control("set_disk_free_limit", "50MB")
        raise
    assert set(texts(rabbit)) == {b"one", b"two", b"three"}


def test_a_link_that_dies_without_a_word_is_noticed(rabbit):
    with Link(rabbit.url) as link, closing(AmqpTransport(link.url + "?heartbeat=1")) as transport:
        transport.send(EVENT, live=False)
        link.stall()
        with pytest.raises(BrokerError, match="cannot be reached"):
            transport.send(EVENT, live=False)
        link.mend()
        transport.send(EVENT, live=False)
    assert texts(rabbit) == [b"hello", b"hello"]


def test_tls_works_with_a_trusted_certificate(rabbit):
    send(rabbit.tls_url, rabbit.ca_file)
    assert texts(rabbit) == [b"hello"]


@pytest.mark.parametrize(
    ("address", "trust", "cause"),
    [
        (lambda rabbit: rabbit.tls_url, False, "certificate that cannot be trusted"),
        (lambda rabbit: rabbit.tls_url.replace("127.0.0.1", "localhost"), True, "not valid for 'localhost'"),
        (lambda rabbit: rabbit.url.replace("amqp:", "amqps:"), True, "TLS handshake"),
        (lambda rabbit: rabbit.url.replace(PASSWORD, PASSWORD + "x"), False, "refused the user name or the password"),
        (lambda rabbit: rabbit.url.replace("%2F", "other"), False, "virtual host"),
        (lambda rabbit: rabbit.url.replace(str(rabbit.port), str(free_port())), False, "cannot be reached"),
    ],
)
def test_a_failure_to_connect_names_its_cause_and_never_the_password(rabbit, caplog, address, trust, cause):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(BrokerError, match=cause) as failure:
        send(address(rabbit), rabbit.ca_file if trust else None)
    assert PASSWORD not in str(failure.value) + caplog.text


@pytest.mark.parametrize(
    "url",
    [
        "amqp://farm:s3cret/x@127.0.0.1/",
        "amqp://farm:123?s3cret=1@127.0.0.1/",
        "amqp://farm:123#s3cret@127.0.0.1/",
        "amqp://farm:s3cret@127.0.0.1/?heartbeat=s3cret",
        "amqp://farm:s3cret@[127.0.0.1/",
        "farm:s3cret@127.0.0.1",
    ],
)
def test_a_malformed_address_is_refused_without_being_quoted(url):
    with pytest.raises(BrokerError, match="must look like") as refusal:
        Broker(url)
    assert "s3cret" not in str(refusal.value)


def test_a_queue_that_was_declared_differently_is_named(rabbit):
    with rabbit.channel() as channel:
        channel.queue_declare(HISTORY, durable=True, arguments={"x-max-length": 5})
    with pytest.raises(BrokerError, match=r"x-max-length.*dewline\.history"):
        send(rabbit.url)
