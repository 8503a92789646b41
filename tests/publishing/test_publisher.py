"""What a client of a real Mosquitto sees. tests/home_assistant shows the same to a real Home Assistant."""

import json
from contextlib import contextmanager

import pytest

from dewline import settings, times
from dewline.doctor import mqtt as doctor
from dewline.errors import BadInput
from dewline.fields import advice
from dewline.publishing import states
from dewline.publishing.messages import Messages
from dewline.publishing.publisher import Publisher
from dewline.times import DAY, HOUR, MINUTE
from dewline_edge.mqtt import Broker
from dewline_edge.topics import Message, to_line
from tests.support.bridges import running
from tests.support.farm import START, Farm, fair
from tests.support.running import start
from tests.support.servers import PASSWORD
from tests.support.waiting import until

STATUS, STATION, FIELD = "dewline/status", "dewline/station/north", "dewline/field/north"


def retained(mosquitto):
    with Broker(mosquitto.url).connect("watcher") as connection:
        connection.subscribe("#", qos=0)
        connection.subscribe("answered/after/the/retained")
        return {each.topic: each.payload.decode() for each in connection.receive(0) if each.retain}


@contextmanager
def publishing(farm, mosquitto):
    with running(Publisher(farm.hub, Broker(mosquitto.url), pause=0).run):
        until(lambda: retained(mosquitto).get(STATUS) == "online", "the hub to be online")
        yield


def bodies(farm):
    return {state.kind: state.body for state in states.every(farm.hub)}


def dry(time):
    temperature, humidity, *rest = fair(time)
    return temperature, humidity - 30, *rest


def test_every_discovered_sensor_finds_its_value_and_a_stopped_hub_is_offline(farm, mosquitto):
    farm.measure(dry, 2 * DAY)
    with publishing(farm, mosquitto):
        held = retained(mosquitto)
        farm.measure(lambda _: (21.5, 55, 500, 300), MINUTE, start=START + 2 * DAY)
        until(lambda: json.loads(retained(mosquitto)[STATION])["temperature"] == 21.5, "the next reading")
    assert retained(mosquitto)[STATUS] == "offline"

    sensors = [json.loads(text) for topic, text in held.items() if topic.startswith("homeassistant/sensor/dewline/")]
    assert {"Temperature", "Humidity", "Level", "Action", "Cover"} <= {each["name"] for each in sensors}
    assert len({each["unique_id"] for each in sensors}) == len(sensors)
    for sensor in sensors:
        value = json.loads(held[sensor["state_topic"]])
        for key in sensor["value_template"].split('"')[1::2]:
            value = value[key]
        assert value is None or value in sensor.get("options", [value])
        assert {"topic": STATUS} in sensor["availability"]
    with farm.hub.db.read() as connection:
        assert json.loads(held[FIELD])["level"] == advice.get(connection, "north", farm.time).level


def test_a_silent_station_has_no_values_and_its_low_field_is_unavailable(farm):
    farm.measure(dry, 8 * DAY, step=10 * MINUTE)
    assert [(each["available"], each.get("level")) for each in bodies(farm).values()] == [(True, None), (True, "low")]
    farm.time += HOUR
    station, field = bodies(farm).values()
    assert (station["available"], station["state"], station["temperature"]) == (False, "silent", None)
    assert not field["available"]
    assert field["warnings"][0] in station["warnings"]


def test_a_warning_outlasts_its_stations_silence(farm):
    farm.measure(lambda time: (22 + time // MINUTE % 3 / 10, 99 if time % DAY < 20 * HOUR else 70, 500, 300), 4 * DAY)
    farm.time += HOUR
    assert (bodies(farm)["field"]["level"], bodies(farm)["field"]["available"]) == ("high", True)


def test_a_paused_job_is_shown_with_the_level_in_the_hubs_language(tmp_path):
    with Farm(tmp_path, language="pt") as farm:
        farm.measure(fair, HOUR)
        farm.hub.engine.pause("disease")
        assert "disease" in bodies(farm)["field"]["warnings"][-1]
        assert "Nível" in [value.name for value in states.every(farm.hub)[1].values]


def test_a_field_deleted_while_the_hub_was_down_is_removed_and_nothing_else_is(farm, mosquitto, dewline):
    farm.measure(fair, HOUR)
    others = {"homeassistant/sensor/barn/a/config": "{}", "barn/field/north": "{}", "dewline/vines/temperature": "9"}
    mosquitto.send(*others.items(), retain=True)
    with publishing(farm, mosquitto):
        assert FIELD in retained(mosquitto)
    assert dewline("field", "delete", "north").returncode == 0
    with publishing(farm, mosquitto):
        wanted = {STATUS, *others, *Messages(farm.hub.settings).of(states.every(farm.hub))}
        until(lambda: retained(mosquitto).keys() == wanted, "the field to go")
    assert FIELD not in wanted


def test_a_broker_that_forgets_is_told_again_and_its_outage_is_logged_once(farm, mosquitto, caplog):
    farm.measure(fair, HOUR)
    with publishing(farm, mosquitto):
        before = retained(mosquitto)
        mosquitto.kill()
        until(lambda: caplog.messages, "the loss to be logged")
        mosquitto.start()
        until(lambda: retained(mosquitto) == before, "all to be published again")
    assert caplog.text.count("Cannot publish") == 1
    assert PASSWORD not in caplog.text


def test_a_killed_hub_is_offline_by_its_will_and_the_doctor_says_so(mosquitto, tmp_path):
    data, asked = tmp_path / "data", {"DEWLINE_MQTT_URL": mosquitto.url, "DEWLINE_MQTT_PUBLISH": "true"}

    def check():
        return list(doctor.check(settings.load(data, asked), times.now()))[-1]

    with start(data, "ingest", **asked):
        until(lambda: retained(mosquitto).get(STATUS) == "online", "the hub to be online", 120, 0.1)
        assert check().state == "ok"
    until(lambda: retained(mosquitto)[STATUS] == "offline", "the will")
    assert (check().state, check().text) == ("warning", "Nothing is publishing under dewline/.")


def test_a_station_does_not_read_what_the_hub_publishes(farm):
    farm.measure(fair, HOUR)
    payload = Messages(farm.hub.settings).of(states.every(farm.hub))[STATION].encode()
    farm.send(farm.lines([(farm.time, to_line(Message(STATION, payload)))], "wide"), "wide")
    assert (farm.health("wide").lines, farm.health("wide").last_reading) == (1, None)


def test_settings_that_cannot_work_are_refused(dewline, tmp_path, monkeypatch):
    with pytest.raises(BadInput, match=r"DEWLINE_MQTT_PREFIX.*one word"):
        settings.load(tmp_path, {"DEWLINE_MQTT_PREFIX": "farm/#"})
    monkeypatch.setenv("DEWLINE_MQTT_PUBLISH", "true")
    assert "no broker to publish to" in dewline("run").stderr
