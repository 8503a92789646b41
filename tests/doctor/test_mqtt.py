from dewline import settings, times
from dewline.doctor import mqtt
from dewline_edge.listener import Listener
from dewline_edge.mqtt import Broker
from tests.support.api import client_of, ok
from tests.support.bridges import Recorder, running
from tests.support.servers import PASSWORD
from tests.support.waiting import until


def last_check(data, url=""):
    *_, check = mqtt.check(settings.load(data, {"DEWLINE_MQTT_URL": url}), times.now())
    assert PASSWORD not in repr(check)
    return f"{check.state}: {check.text} {check.fix}"


def test_it_follows_a_station_from_no_broker_to_its_first_message(mosquitto, dewline, tmp_path):
    data = tmp_path / "farm"
    dewline("station", "add", "north")
    assert last_check(data).startswith("skipped")
    assert "No station has a topic" in last_check(data, mosquitto.url)
    assert "mqtt_url" in dewline("station", "set", "north", "--topic", "farm/#").stdout
    assert "there is no MQTT broker" in " ".join(dewline("status").stdout.split())
    assert last_check(data).startswith("problem: There is no broker for the topics of north")
    assert "the user and the password" in last_check(data, mosquitto.url.replace("farm:", "other:"))
    assert last_check(data, mosquitto.url).startswith("warning: Nothing is listening to farm/#")
    with running(Listener(data, Broker(mosquitto.url), lambda: {"north": "farm/#"}, Recorder()).run):
        until(lambda: mosquitto.subscriptions("farm/#"), "the subscription")
        until(lambda: "no message on farm/# yet" in last_check(data, mosquitto.url), "a warning", pause=0.1)
        mosquitto.send(("farm/t", "20"))
        until(lambda: last_check(data, mosquitto.url).startswith("ok: north is listening"), "ok", pause=0.1)


def test_the_command_and_the_api_take_and_refuse_the_same_topics(farm, dewline):
    dewline("station", "add", "north")
    api, path = client_of(farm.hub), "/api/v1/stations/north"
    refused, reply = dewline("station", "set", "north", "--topic", "a#"), api.patch(path, json={"topic": "a#"})
    assert refused.returncode == 2
    assert "not an MQTT topic filter" in refused.stderr
    assert "not an MQTT topic filter" in reply.text
    assert ok(api.patch(path, json={"topic": "a/#"}))["topic"] == "a/#"
    dewline("station", "set", "north", "--clear", "topic")
    assert ok(api.get(path))["topic"] is None
