"""The MQTT source, its connection and the listener, on a real Mosquitto."""

import logging
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dewline_edge import topics
from dewline_edge.bridge import Bridge
from dewline_edge.event import MAX_MESSAGE_BYTES, Line
from dewline_edge.listener import Listener
from dewline_edge.mqtt import Broker, MqttError, Will, client_id
from dewline_edge.sources import mqtt as source
from dewline_edge.sources.mqtt import MqttSource
from dewline_edge.spool import Spool, SpoolError
from dewline_edge.state import read_states
from dewline_edge.topics import Message
from tests.support.bridges import Recorder, running
from tests.support.servers import PASSWORD, free_port
from tests.support.waiting import until


@pytest.fixture
def hub():
    return Recorder()


@pytest.fixture
def bridge(mosquitto, hub, tmp_path):
    @contextmanager
    def start(url=mosquitto.url, **options):
        before = mosquitto.subscriptions("farm/#")
        reader = MqttSource(Broker(url, mosquitto.ca_file), "farm/#", "north", **options)
        with running(Bridge(tmp_path, "north", reader, hub).run):
            until(lambda: mosquitto.subscriptions("farm/#") > before, "the subscription")
            yield

    return start


def heard(hub, last):
    """Every message at the hub in the order of capture, once the payload `last` is there."""

    def messages():
        lines = {(event.stream, line.n): line for event in list(hub.events) for line in event.lines}
        return [topics.from_line(line.data) for line in sorted(lines.values(), key=lambda line: line.mono)]

    until(lambda: last in [each.payload for each in messages()], f"{last!r} at the hub")
    return messages()


def payloads(hub, last):
    return [each.payload for each in heard(hub, last)]


@given(st.text(max_size=50), st.binary(max_size=200), st.integers(0, 65535), st.booleans(), st.booleans())
def test_a_line_gives_back_its_message(topic, payload, number, retained, queued):
    line = topics.to_line(message := Message(topic, payload, number, retained, queued))
    assert b"\n" not in line
    assert topics.from_line(line) == message


@pytest.mark.parametrize("text", ["", "a/#/b", "a#", "a/b+", "a\0", "x" * 257])
def test_what_a_broker_would_refuse_is_no_filter(text):
    assert not topics.is_filter(text)


@pytest.mark.parametrize("url", ["url", "tls_url"])
def test_topic_and_payload_are_kept_as_they_came(url, bridge, mosquitto, hub):
    with bridge(getattr(mosquitto, url)):
        mosquitto.send(("farm/a b", b'{\n"x": "\\n\xff"}'), ("elsewhere", "1"), ("farm/c", "x" * 9000), ("farm", "end"))
        found = [each[:2] for each in heard(hub, b"end")]
    assert found == [("farm/a b", b'{\n"x": "\\n\xff"}'), ("farm/c", b"x" * 9000), ("farm", b"end")]


def test_what_comes_while_the_hub_is_stopped_waits_and_is_marked_after_a_long_outage(bridge, mosquitto, hub):
    mosquitto.send(("farm/old", "retained"), retain=True)
    with bridge():
        assert [each.retained for each in heard(hub, b"retained")] == [True]
    mosquitto.send(("farm/t", "soon"))
    with bridge():
        heard(hub, b"soon")
    mosquitto.send(*[("farm/t", str(n)) for n in range(100)])
    with bridge(now=lambda: time.time() + 3600):
        found = [(each.payload, each.queued) for each in heard(hub, b"99") if not each.retained]
    assert found == [(b"soon", False), *((b"%d" % n, True) for n in range(100))]


def test_nothing_is_acknowledged_while_the_spool_fails(bridge, mosquitto, hub, tmp_path, monkeypatch):
    def fail(*_):
        raise SpoolError("The card is worn out.")

    with monkeypatch.context() as patch:
        patch.setattr(Spool, "put", fail)
        with bridge():
            mosquitto.send(("farm/t", "precious"))
            until(lambda: "worn out" in (read_states(tmp_path)[0].problem or ""), "the spool to fail")
    with bridge():
        assert payloads(hub, b"precious") == [b"precious"]


def test_a_message_that_was_kept_but_not_acknowledged_is_kept_once(bridge, mosquitto, hub, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(MqttSource, "acknowledge", lambda _: None)
        with bridge():
            mosquitto.send(("farm/t", "20"), ("farm/t", "20"), ("farm/t", "21"))
            heard(hub, b"21")
    with bridge():
        mosquitto.send(("farm/t", "20"), ("farm/t", "end"))
        assert payloads(hub, b"end") == [b"20", b"20", b"21", b"20", b"end"]


def test_a_lost_broker_is_logged_once_and_so_is_its_return(bridge, mosquitto, hub, tmp_path, caplog):
    caplog.set_level(logging.INFO, "dewline_edge")
    with bridge():
        mosquitto.send(("farm/t", "before"))
        heard(hub, b"before")
        mosquitto.kill()
        until(lambda: read_states(tmp_path)[0].problem, "the problem")
        mosquitto.start()
        until(lambda: not read_states(tmp_path)[0].problem, "the problem to end")
        mosquitto.send(("farm/t", "after"))
        assert payloads(hub, b"after") == [b"before", b"after"]
    assert [record.levelname for record in caplog.records if "mqtt://" in record.message] == ["WARNING", "INFO"]
    assert PASSWORD not in caplog.text + repr(hub.events)


def test_what_is_too_long_or_too_fast_is_counted(bridge, mosquitto, hub, monkeypatch):
    monkeypatch.setattr(source, "BURST_MESSAGES", 5)
    clock = [0.0]
    with bridge(now=lambda: clock[0]):
        mosquitto.send(("farm/big", "x" * MAX_MESSAGE_BYTES), *[("farm/t", str(n)) for n in range(10)])
        heard(hub, b"3")

        def reported():
            clock[0] += 0.1  # time for one more, which carries the report
            mosquitto.send(("farm/t", "more"))
            return hub.events[-1].report["too_fast"]

        until(reported, "the count", pause=0.3)
    assert heard(hub, b"3")[0] == Message("farm/big", b"x" * 200, 1, cut=True)
    assert hub.events[-1].report["cut"] == 1


def test_only_what_comes_first_after_connecting_can_be_a_redelivery(mosquitto):
    with closing(MqttSource(Broker(mosquitto.url), "farm/#", "north")) as first:
        first.read()
    mosquitto.send(("farm/t", "new"), ("farm/t", "20"))
    with closing(MqttSource(Broker(mosquitto.url), "farm/#", "north")) as second:
        second.resume([Line(1, time.time_ns() // 10**6, 0, True, b'mqtt id=2 "farm/t" 20')])
        lines = []
        until(lambda: lines.extend(second.read()) or len(lines) == 2, "both messages")
    assert lines == [b'mqtt id=1 "farm/t" new', b'mqtt id=2 "farm/t" 20']


def test_each_mistake_in_the_address_is_named_without_the_password(mosquitto):
    def failure(url, ca_file=mosquitto.ca_file):
        with pytest.raises(MqttError) as raised:
            Broker(url, ca_file).connect("test")
        assert "s3cret" not in str(raised.value)
        return str(raised.value)

    assert "the user and the password" in failure(mosquitto.url.replace("farm:", "other:"))
    assert "set ca_file" in failure(mosquitto.tls_url, None)
    assert "Cannot read certificates" in failure(mosquitto.tls_url, mosquitto.log)
    assert "8883" in failure(mosquitto.tls_url.replace("mqtts", "mqtt"))
    assert "8883" in failure(mosquitto.url.replace("mqtt", "mqtts"))
    assert "Connection refused" in failure(f"mqtt://farm:{PASSWORD}@127.0.0.1:{free_port()}")
    assert "Leave the topic out" in failure(f"{mosquitto.url}/farm")
    assert "%23" in failure("mqtt://farm:s3cret#1@127.0.0.1")


def test_a_connection_publishes_and_leaves_its_will_only_if_it_is_not_closed(mosquitto):
    broker, received = Broker(mosquitto.url), []
    with broker.connect("reader") as reader:
        reader.subscribe("out/#")
        with broker.connect("tidy", will=Will("out/tidy", "offline")) as tidy:
            tidy.publish("out/level", "high", retain=True)
        sudden = broker.connect("sudden", will=Will("out/sudden", "offline"))
        sudden._client.socket().close()
        until(lambda: received.extend(reader.receive(0.1)) or len(received) == 2, "both messages")
    assert [(each.topic, each.payload) for each in received] == [("out/level", b"high"), ("out/sudden", b"offline")]


def test_a_client_id_lasts_and_is_one_data_folders_alone(tmp_path):
    first = client_id(tmp_path / "one", "north")
    assert first == client_id(tmp_path / "one", "north")
    assert len({first, client_id(tmp_path / "one", "south"), client_id(tmp_path / "two", "north")}) == 3


def test_the_listener_follows_the_topics_and_ends_a_session_that_is_not_wanted(mosquitto, hub, tmp_path):
    wanted = {"north": "farm/north", "all": "farm/#"}
    with running(Listener(tmp_path, Broker(mosquitto.url), wanted.copy, hub).run):
        until(lambda: mosquitto.subscriptions("farm/north") and mosquitto.subscriptions("farm/#"), "both")
        mosquitto.send(("farm/north", "1"))
        until(lambda: {event.station for event in hub.events if event.lines} == {"north", "all"}, "a line for each")
        del wanted["all"]
        wanted["north"] = "farm/moved"
        until(lambda: mosquitto.subscriptions("farm/moved"), "the new topic")
        until(lambda: [state.running for state in read_states(tmp_path)] == [False, True], "the other to stop")
        mosquitto.send(("farm/north", "2"), ("farm/moved", "3"))
        assert payloads(hub, b"3") == [b"1", b"1", b"3"]
    for station, topic, is_kept in (("north", "farm/north", False), ("north", "farm/moved", True)):
        with Broker(mosquitto.url).connect(client_id(tmp_path, station, topic), lasting=True) as connection:
            assert connection.resumed == is_kept


def test_a_hub_with_no_mqtt_url_does_not_load_paho():
    code = "import sys, dewline.cli.run, dewline.doctor.command; sys.exit('paho' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
