"""A whole hub, a real Mosquitto and a real Home Assistant. `make test-home-assistant` runs this."""

import json
import os
from pathlib import Path

import pytest

from dewline import times
from dewline.times import DAY, HOUR, MINUTE
from tests.support.farm import fair
from tests.support.running import start, wait_for
from tests.support.servers import PASSWORD, Process, free_port


@pytest.fixture
def home_assistant(mosquitto, tmp_path):
    python, script = Path(os.environ["HOME_ASSISTANT_VENV"], "bin/python"), Path(__file__).with_name("instance.py")
    with Process([python, script, tmp_path, mosquitto.port, PASSWORD], tmp_path / "home-assistant.log") as process:
        wait_for((tmp_path / "shown.json").exists, "Home Assistant to start", process)
        yield process


def test_sensors_appear_with_no_yaml_and_follow_the_hub(home_assistant, mosquitto, farm, dewline, tmp_path):
    def shown():
        return json.loads((tmp_path / "shown.json").read_text())

    def states():
        return {name.removeprefix("sensor."): each["state"] for name, each in shown()["sensors"].items()}

    def expect(**wanted):
        wait_for(lambda: wanted.items() <= states().items(), wanted, home_assistant)

    def run(*words):
        done = dewline(*words)
        assert done.returncode == 0, done.stderr

    now = times.now()
    farm.measure(fair, 3 * DAY, start=now - 3 * DAY - HOUR, station="quiet")
    farm.measure(fair, 3 * DAY, start=now - 3 * DAY)
    weather = b"temperature=21.5 humidity=77 wind_m_s=3.5 solar_w_m2=410 rain_total_mm=2"
    farm.send(farm.lines([(now - MINUTE, weather), (now, weather)], stream="second"), stream="second")
    season = ("--planted", times.iso(now - 2 * DAY)[:10], "--harvest", times.iso(now + 99 * DAY)[:10])
    run("station", "set", "north", "--latitude", "45")
    run("field", "add", "Vines {{ 1 }}", "--station", "north", "--crop", "grape", *season)
    run("field", "set", "vines-1", "--soil", "loam")

    asked = {"DEWLINE_MQTT_URL": mosquitto.url, "DEWLINE_MQTT_PUBLISH": "true"}
    with start(farm.hub.settings.data, "run", "--port", free_port(), **asked) as hub:
        expect(north_temperature="21.5", north_humidity="77.0", quiet_temperature="unavailable", vines_1_cover="none")
        (risk,) = [each for each in json.loads(dewline("risk", "--json").stdout) if each["id"] == "vines-1"]
        expect(vines_1_level=risk["level"], vines_1_action=risk["action"], vines_1_water=risk["water"]["verdict"])
        assert shown()["sensors"]["sensor.vines_1_level"]["reason"] == risk["reason"]
        assert shown()["sensors"]["sensor.north_temperature"]["unit_of_measurement"] == "°C"
        assert "Vines {{ 1 }}" in shown()["devices"]

        run("record", "spray", "vines-1", "--against", "powdery_mildew")
        expect(vines_1_powdery_mildew_cover="covered")

        hub.kill()
        wait_for(lambda: set(states().values()) == {"unavailable"}, "all to be unavailable", home_assistant)
        run("field", "delete", "vines-1", "--with-records")
        hub.start()
        expect(north_temperature="21.5")
        wait_for(lambda: "Vines {{ 1 }}" not in shown()["devices"], "the field to go", home_assistant)
        assert [name for name in states() if name.startswith("vines")] == []
    assert home_assistant.output() == ""
