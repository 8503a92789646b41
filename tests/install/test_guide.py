"""The Pi guide's own commands, followed as a reader would. stand_ins.py has the programs that are not real here."""

import json
import re
import shutil
import socket
import sqlite3
import ssl
import subprocess
import sys
import tomllib
from contextlib import closing, suppress
from http.client import HTTPSConnection

import pytest

from dewline.install.command import CHECKLIST
from tests.install.pi import Pi
from tests.support import first_release
from tests.support.guides import ROOT, blocks, quoted, sections, swapped
from tests.support.outside import Web
from tests.support.servers import Process, free_port, program
from tests.support.waiting import until

PASSWORD = "a long password"
DEFAULTS = {"Serial port": "", "Time zone": "", "Crop": ""}


def build(source, folder):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=source, check=True)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build(ROOT, tmp_path_factory.mktemp("wheel"))


@pytest.fixture
def first_wheel(tmp_path):
    """Without its dashboard, which takes minutes to build."""
    try:
        source = first_release.unpack(tmp_path / "first")
    except LookupError as error:
        pytest.skip(str(error))
    project = source / "pyproject.toml"
    project.write_text(re.sub(r"hooks\.custom.*", "", project.read_text()))
    return build(source, tmp_path / "dist")


def install_wheel(pi, wheel):
    shutil.copy(wheel, pi.home)
    pi.run(blocks("pi.md", "2. Install Dewline")[1])


def make_service(pi):
    (command,) = blocks("pi.md", "3. Make it a service")
    answers = {"Serial port": pi.board.port, "Time zone": "America/Sao_Paulo", "Crop": "potato"}
    return pi.run(f"{command.strip()} --port {pi.port}", answers | {"Password": PASSWORD, "Once more": PASSWORD})


@pytest.fixture(scope="module")
def pi(wheel, tmp_path_factory):
    with Pi(tmp_path_factory.mktemp("pi")) as pi:
        install_wheel(pi, wheel)
        pi.printed = make_service(pi)
        yield pi


def temperatures(pi):
    with closing(sqlite3.connect(pi.data / "dewline.db")) as connection:
        return {value for (value,) in connection.execute("SELECT temperature / 100.0 FROM readings")}


def measure(pi, temperature):
    """Frames go on until one is stored, since opening the port discards what it holds."""
    until(lambda: pi.next_frame(t=temperature) or temperature in temperatures(pi), "a reading", 90, 0.5)


def settings(pi):
    return tomllib.loads((pi.data / "dewline.toml").read_text())


def test_a_wheel_becomes_a_service_that_reads_the_board(pi):
    assert f":{pi.port}" in pi.printed
    assert CHECKLIST in pi.printed
    assert PASSWORD not in (pi.data / "dewline.toml").read_text()
    measure(pi, 11.5)
    assert [field["crop"] for field in json.loads(pi.run("dewline field list --json"))] == ["potato"]


def test_variables_reach_a_command_through_sudo(pi):
    assert "DEWLINE_TZ" in pi.run("DEWLINE_TZ=Mars/Olympus dewline status", check=False)


def test_the_wheel_flashes_the_board_while_the_service_lets_go_of_it(pi):
    program("avr-g++")
    (commands,) = blocks("pi.md", "4. Flash the board")
    assert blocks("wiring.md", "Flashing") == [commands]
    assert "reads the DHT11" in pi.run(commands)
    assert f"-P {pi.board.port} -b 115200" in (pi.root / "board.options").read_text()
    assert (pi.root / "board.hex").read_text().endswith(":00000001FF\n")
    measure(pi, 12.5)


def test_a_test_alert_goes_to_the_topic_that_was_printed(pi):
    add, test = blocks("pi.md", "5. Get alerts")
    with Web() as ntfy:
        printed = pi.run(f"{add.strip()} --server http://{ntfy.host}")
        pi.run(test)
        assert ntfy.received[0]["topic"] in printed
        pi.run("dewline alerts remove phone")


def test_the_doctor_says_what_the_checklist_expects(pi):
    def boot():
        pi.cut_power()
        pi.run("sudo systemctl start dewline")
        measure(pi, max(temperatures(pi)) + 0.5)

    def plug_in():
        pi.board.plug_in()
        measure(pi, 14.5)

    def says(expected):
        return expected <= {" ".join(line.split()[:2]) for line in pi.run("dewline doctor", check=False).splitlines()}

    actions = {
        "Unplug the board": pi.board.unplug,
        "Plug it in again": plug_in,
        "Cut the power, and restore it": boot,
        "Boot with no network": lambda: (pi.root / "no-network").touch() or boot(),
    }
    rows = re.findall(r"^\| (.+?) \| (`.+?) \|", sections("pi.md")["6. Check it before you leave it"], re.MULTILINE)
    assert [step for step, _ in rows] == list(actions)
    measure(pi, 13.5)
    for step, cell in rows:
        expected = re.findall("`(.+?)`", cell)
        assert re.search(f"{step} +{', '.join(expected)}", CHECKLIST)
        before = temperatures(pi)
        actions[step]()
        until(lambda wanted=frozenset(expected): says(wanted), f"{expected} after: {step}", 90)
        assert before <= temperatures(pi)


def test_the_tls_recipe_serves_a_login_through_caddy(pi, tmp_path):
    heading, name, tls_port = "Reaching it from a phone", "farm.example.org", free_port()
    options = f"admin off\nlocal_certs\nskip_install_trust\nstorage file_system {tmp_path}\nhttps_port {tls_port}"
    options += "\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
    (site,) = blocks("pi.md", heading, "")
    (tmp_path / "Caddyfile").write_text(f"{{\n{options}\n}}\n" + swapped(site, {"8000": pi.port}))
    caddy = [program("caddy"), "run", "--config", tmp_path / "Caddyfile", "--adapter", "caddyfile"]
    pi.run(*blocks("pi.md", heading), DEFAULTS)
    assert (settings(pi)["host"], settings(pi)["public_url"]) == ("127.0.0.1", f"https://{name}")

    def ask(method, path, body=None, **headers):
        trust = ssl.create_default_context(cafile=tmp_path / "pki/authorities/local/root.crt")
        with closing(HTTPSConnection(name)) as https, socket.create_connection(("127.0.0.1", tls_port)) as plain:
            https.sock = trust.wrap_socket(plain, server_hostname=name)
            headers |= {"Origin": f"https://{name}", "X-Requested-With": "test", "Content-Type": "application/json"}
            https.request(method, path, body and json.dumps(body), headers)
            with https.getresponse() as reply:
                return reply.status, reply.getheader("Set-Cookie"), reply.read()

    def first_page():
        with suppress(OSError):
            return ask("GET", "/")

    with Process(caddy, tmp_path / "caddy.log", {"HOME": str(tmp_path)}):
        assert b"/_next/static/" in until(first_page, "Caddy", 60, 0.1)[2]
        assert ask("GET", "/api/v1/stations")[0] == 401
        _, cookie, _ = ask("POST", "/api/internal/session", {"password": PASSWORD})
        assert "Secure" in cookie
        assert ask("GET", "/api/v1/stations", Cookie=cookie.partition(";")[0])[0] == 200

    pi.run(*quoted("pi.md", heading, "dewline install"))
    assert (settings(pi)["host"], settings(pi).get("public_url"), pi.is_running) == ("0.0.0.0", None, True)


def test_a_restore_undoes_later_changes_and_gets_the_later_readings_back(pi):
    (commands,) = blocks("backup.md", "")
    back_up, restore = commands.split("\n\n")
    measure(pi, 5.5)
    pi.run(back_up + "\ndewline station add mistake")
    measure(pi, 6.5)
    pi.run(swapped(restore, {"20260114T183000Z": "*"}))
    assert "mistake" not in pi.run("dewline station list")
    until(lambda: {5.5, 6.5} <= temperatures(pi), "the bridge to send its lines again", 90, 0.2)


def test_backups_go_to_the_drive_that_the_guide_sets_up(pi):
    pi.run(swapped(*blocks("backup.md", "Every night"), {" -o dewline": ""}))
    with (pi.data / "dewline.toml").open("a") as file:
        file.write(swapped(*blocks("backup.md", "Every night", "toml"), {"/mnt": pi.root / "mnt"}))
    pi.run("dewline backup")
    assert list(pi.root.glob("mnt/usb/dewline/backups/dewline-*.db"))


def test_the_first_release_is_upgraded_with_all_it_held_and_then_uninstalled(first_wheel, wheel, tmp_path):
    with Pi(tmp_path / "pi") as pi:
        install_wheel(pi, first_wheel)
        make_service(pi)
        measure(pi, 21.5)
        before = settings(pi)

        shutil.copy(wheel, pi.home)
        assert "Password" not in pi.run(blocks("pi.md", "Upgrading")[1], DEFAULTS)
        assert wheel.name.split("-")[1] in pi.run("/opt/dewline/.venv/bin/pip show dewline")
        assert settings(pi) == before
        assert list(pi.data.glob("backups/dewline-*.db"))
        measure(pi, 22.5)

        pi.run("dewline uninstall")
        assert not pi.is_running
        assert [path for top in ("etc", "usr") for path in (pi.root / top).rglob("*") if path.is_file()] == []
        assert temperatures(pi) == {21.5, 22.5}


def test_a_bridge_alone_gets_its_broker_by_a_question_or_a_variable(wheel, tmp_path):
    asked, scripted = blocks("pi.md", "A bridge alone")
    broker = f"127.0.0.1:{free_port()}"
    with Pi(tmp_path / "pi") as pi:
        install_wheel(pi, wheel)
        pi.run(asked, {"Serial port": pi.board.port, "broker": f"amqp://{broker}", "Once more": f"amqp://{broker}"})
        assert settings(pi)["amqp_url"] == f"amqp://{broker}"
        pi.run(swapped(scripted, {"hub.example.org": broker}))
        assert settings(pi)["amqp_url"] == f"amqps://farm:PASSWORD@{broker}/farm"
        assert (settings(pi)["station"], pi.is_running) == ("north-field", True)


def test_the_steps_for_a_clone_name_targets_that_make_has():
    text = blocks("pi.md", "2. Install Dewline")[0] + blocks("pi.md", "Upgrading")[0]
    targets = re.findall(r"make -C /opt/dewline (\w+)", text)
    assert len(targets) == 2
    subprocess.run([program("make"), "--dry-run", "wheel", *targets], cwd=ROOT, check=True, capture_output=True)
