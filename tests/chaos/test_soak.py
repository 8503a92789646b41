from tests.chaos import mqtt
from tests.chaos.soak import soak


def test_every_spooled_line_is_stored_once_and_risk_is_the_same_whatever_is_killed(tmp_path, rabbit, redis_server):
    soak(tmp_path, rabbit, redis_server, lines=9000, kills=7, seconds=25, seed=1)


def test_every_mqtt_message_is_stored_once_when_the_hub_and_mosquitto_are_killed(tmp_path, mosquitto):
    mqtt.soak(tmp_path, mosquitto, kills=3, seed=1)
