"""No container runs here. Compose reads the file, and its commands are then started as processes."""

import json
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
import yaml

from dewline import cli, settings
from dewline.hub import Hub
from tests.support import guides
from tests.support.running import DEWLINE, call, count, environment, get, wait_for
from tests.support.serial import frame
from tests.support.servers import PASSWORD, Process, free_port, listening, program

ROOT = Path(__file__).parents[1]
REQUIRED = {
    "DEWLINE_TZ": "America/Sao_Paulo",
    "DEWLINE_PASSWORD": "for-the-dashboard",
    "RABBITMQ_PASSWORD": PASSWORD,
    "REDIS_PASSWORD": "for-the-cache",
}
ROLES = ("ingest", "worker", "web", "simulator", "bridge")


@cache
def compose():
    if shutil.which("docker") and subprocess.run(["docker", "compose", "version"], capture_output=True).returncode == 0:
        return ["docker", "compose"]
    return [program("docker-compose")]


def config(tmp_path, variables, *files, profiles=("simulated", "serial")):
    (tmp_path / "env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    command = [*compose(), "--env-file", tmp_path / "env", *(f"--profile={name}" for name in profiles)]
    for file in ("docker-compose.yml", *files):
        command += ["-f", ROOT / file]
    return subprocess.run([*command, "config"], env=environment(), capture_output=True, text=True)


def services(tmp_path, variables=REQUIRED, *files, **options):
    done = config(tmp_path, variables, *files, **options)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


@pytest.mark.parametrize("missing", REQUIRED)
def test_it_has_no_default_password_or_zone(missing, tmp_path):
    done = config(tmp_path, {name: value for name, value in REQUIRED.items() if name != missing})
    assert done.returncode != 0
    assert f"Set {missing} in .env" in done.stderr


def test_only_the_dashboard_and_mosquitto_are_published_and_only_to_this_computer(tmp_path):
    found = services(tmp_path, profiles=("simulated", "serial", "mqtt"))
    published = {name: service["ports"] for name, service in found.items() if "ports" in service}
    assert published.keys() == {"mosquitto", "web"}
    assert all("127.0.0.1" in str(port) for ports in published.values() for port in ports)
    assert all(service["healthcheck"]["test"] and service["restart"] for service in found.values())
    assert {name: service["profiles"] for name, service in found.items() if "profiles" in service} == {
        "simulator": ["simulated"],
        "bridge": ["serial"],
        "mosquitto": ["mqtt"],
    }


def test_the_broker_is_published_where_it_is_asked_to_be(tmp_path):
    found = services(tmp_path, REQUIRED | {"BROKER_ADDRESS": "10.0.0.1:5672"}, "deploy/compose.broker.yml")
    assert "10.0.0.1" in str(found["rabbitmq"]["ports"])
    assert "ports" not in found["redis"]


def test_mosquitto_is_a_profile_on_this_computer_and_the_hub_is_given_its_address(tmp_path):
    url = "mqtt://dewline:x@mosquitto"
    found = services(tmp_path, REQUIRED | {"DEWLINE_MQTT_URL": url}, profiles=["mqtt"])
    assert "127.0.0.1" in str(found["mosquitto"]["ports"])
    assert found["ingest"]["environment"]["DEWLINE_MQTT_URL"] == url
    done = subprocess.run(["sh", ROOT / "deploy/mosquitto/start.sh"], env={}, capture_output=True, text=True)
    assert "Set MQTT_PASSWORD in .env" in done.stderr


def test_the_bridge_names_no_device_that_must_be_there_at_its_start(tmp_path):
    bridge = services(tmp_path)["bridge"]
    assert "devices" not in bridge
    assert "/host/dev" in str(bridge["volumes"])
    assert {"c 166:* rw", "c 188:* rw"} <= set(bridge["device_cgroup_rules"])


def follow(folder, script):
    """Run a part of the guide. For each Compose command, give its words and the services that it would act on."""
    notes = folder / "notes"
    notes.write_text("")
    stand_ins = f'git() {{ :; }}; docker() {{ echo "$*" >> {notes}; }}'
    subprocess.run(["bash", "-e", "-c", f"{stand_ins}\n{script}"], cwd=folder, check=True)
    # Compose 1 shows the services of every profile, so those that are off are left out here.
    profiles = {*re.findall(r"^COMPOSE_PROFILES=(.*)", (folder / ".env").read_text(), re.MULTILINE)[-1].split(",")}
    done = subprocess.run([*compose(), "config"], cwd=folder, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = yaml.safe_load(done.stdout)["services"]
    active = {name: each for name, each in found.items() if "profiles" not in each or profiles & {*each["profiles"]}}
    for _, verb, *words in map(shlex.split, notes.read_text().splitlines()):
        assert not verb.startswith("-"), f"{verb} belongs in .env, or the next command would drop it"
        yield verb, [word for word in words if not word.startswith("-")], active


def test_no_command_of_the_guide_drops_a_file_or_a_profile_that_an_earlier_step_added(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    (tmp_path / "Dockerfile").touch()
    hub = {"rabbitmq", "redis", "ingest", "worker", "web", "simulator"}
    everything = hub | {"bridge", "mosquitto"}

    steps = [*guides.blocks("compose.md", "Start"), *guides.blocks("compose.md", "Stations")]
    started = [active for step in steps for _, _, active in follow(tmp_path, step)]
    assert [set(active) for active in started] == [hub, hub | {"bridge"}, everything, everything]
    assert ["ports" in active["rabbitmq"] for active in started] == [False, False, False, True]

    heading = "Commands, backups and upgrades"
    later = guides.blocks("compose.md", heading)
    later += [each for part in ("Start", heading) for each in guides.quoted("compose.md", part, "docker compose ")]
    commands = list(follow(tmp_path, "\n".join(later)))
    assert {"exec", "cp", "stop", "run", "up", "down"} <= {verb for verb, _, _ in commands}
    known = {name for panel in cli.COMMANDS.values() for name in panel}
    for verb, words, active in commands:
        assert set(active) == everything
        assert "10.0.0.1" in str(active["rabbitmq"]["ports"])
        assert {word.partition(":")[0] for word in (words if verb == "stop" else words[:1])} <= everything
        # `run` goes through the image's entry point, and `exec` does not.
        if verb == "exec":
            assert (words[1], words[2] in known) == ("dewline", True)
        if verb == "run":
            assert words[1] in known


def test_the_image_runs_dewline_as_the_user_who_owns_its_data():
    last_stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    (user,) = re.findall(r"^USER (\d+)$", last_stage, re.MULTILINE)
    assert int(user) > 0
    assert f"useradd --uid {user} " in last_stage
    assert json.loads(re.search(r"^ENTRYPOINT (.+)$", last_stage, re.MULTILINE)[1]) == ["dewline"]


def test_its_commands_and_environment_make_a_working_hub(rabbit, station, tmp_path):
    found, web_port, redis_port = services(tmp_path), free_port(), free_port()
    broker = found["rabbitmq"]["environment"]
    assert broker["RABBITMQ_DEFAULT_PASS"] == PASSWORD

    def volume(name):
        mount = found[name]["volumes"][0]
        source, target = mount.split(":")[:2] if isinstance(mount, str) else (mount["source"], mount["target"])
        return target, tmp_path / source

    def outside(name):
        """The container's environment, with its own names for hosts and files replaced by this test's."""
        mounted_at, folder = volume(name)
        swaps = {
            f"//{broker['RABBITMQ_DEFAULT_USER']}:": "//farm:",
            "@rabbitmq:5672": f"@127.0.0.1:{rabbit.port}",
            "@redis:6379": f"@127.0.0.1:{redis_port}",
            "0.0.0.0": "127.0.0.1",
        }
        whole = {mounted_at: str(folder), "/tmp/alive": str(tmp_path / f"{name}.alive")}
        whole["/host/dev/ttyACM0"] = station.port
        variables = {"DEWLINE_PORT": str(web_port)}
        for key, value in found[name]["environment"].items():
            for old, new in swaps.items():
                value = value.replace(old, new)
            variables[key] = whole.get(value, value)
        return environment(**variables)

    def healthy(name, variables):
        kind, script = found[name]["healthcheck"]["test"]
        assert kind == "CMD-SHELL"
        script = script.replace("$$", "$").replace("redis-cli", f"redis-cli -p {redis_port}")
        return subprocess.run(script, shell=True, env=variables, capture_output=True).returncode == 0

    assert not healthy("worker", outside("worker"))
    with ExitStack() as stack:
        program("redis-server")
        command = [*found["redis"]["command"], "--bind", "127.0.0.1", "--port", redis_port]
        redis = stack.enter_context(Process(command, tmp_path / "redis.log"))
        wait_for(lambda: listening(redis_port), "Redis", redis)
        assert healthy("redis", environment(**found["redis"]["environment"]))
        assert not healthy("redis", environment())

        station.unplug()  # as at a boot with no board
        roles = [
            stack.enter_context(Process([*DEWLINE, *found[name]["command"]], tmp_path / f"{name}.log", outside(name)))
            for name in ROLES
        ]
        wait_for(lambda: all(healthy(name, outside(name)) for name in ROLES), "every role to be healthy", *roles)
        hub = volume("web")[1]
        token = call(hub, "token", "add", "test").stdout.strip()
        station.plug_in()
        wait_for(station.was_opened, "the bridge to open its device", *roles)
        station.send(frame(0, t=21.5))

        latest = wait_for(lambda: get(web_port, "/stations/station/latest", token), "the real station", *roles)
        assert latest["temperature"] == 21.5
        assert get(web_port, "/stations/station/latest") is None
        wait_for(lambda: get(web_port, "/stations/demo/latest", token), "the simulated station", *roles)
        # The worker would defer the rest of the simulated season's hours for a minute, unless it is asked for them.
        with Hub(settings.load(hub, {})) as asker:
            wait_for(lambda: asker.engine.trigger("hourly") or count(hub, "risk") > 100, "the worker's risk", *roles)

        stations = json.loads(call(hub, "status", "--json").stdout)["stations"]
        assert {each["id"]: (each["simulated"], each["zone"]) for each in stations} == {
            "demo": (True, "America/Sao_Paulo"),
            "station": (False, "America/Sao_Paulo"),
        }
        (warning,) = (line for role in roles for line in role.output().splitlines() if re.search("WARNING|ERROR", line))
        assert station.port in warning
