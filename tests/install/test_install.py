import json
import os
import re
import stat
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from dewline import settings
from dewline.cli import main
from dewline.errors import BadInput, Failure
from dewline.install import command, service, templates
from dewline.install.machine import Machine
from dewline.install.service import HOME, JOURNAL, LAUNCHER, RULES, UNIT, USERS, Program
from dewline.locales import message
from tests.support.machines import FakeMachine
from tests.support.servers import program as find_program

BROKER = "amqps://farm:s3cret@hub.example/farm"


@pytest.fixture
def pi(tmp_path):
    machine = FakeMachine(tmp_path / "root")
    machine.at("/run/udev").mkdir(parents=True)
    machine.add_user("ana", "/home/ana")
    machine.at("/home/ana").mkdir(parents=True, mode=0o700)
    machine.give("/home/ana", "ana")
    machine.program = machine.add_program("/opt/dewline")
    return machine


def plan(pi, *, environ=None, ask=None, **flags):
    return service.install(pi, command.decide(pi, pi.program, flags, {"SUDO_USER": "ana", **(environ or {})}, ask))


def install(pi, **options):
    for step in plan(pi, **options):
        step.apply()


def settings_of(pi, data=HOME):
    return tomllib.loads(pi.read(data / "dewline.toml"))


def unit_of(pi):
    return pi.read(UNIT).splitlines()


def answering(*answers):
    """Gives the answers in turn until one passes the check. An empty one takes the default."""
    left = list(answers)

    def ask(question, default, check):
        while True:
            answer = left.pop(0) or default or ""
            try:
                check(answer)
            except BadInput as error:
                ask.complaints.append(str(error))
            else:
                return answer

    ask.complaints, ask.left = [], left
    return ask


def test_it_makes_a_user_its_folder_and_a_started_service(pi):
    install(pi, tz="America/Sao_Paulo", crop="potato")

    assert settings_of(pi) == {"tz": "America/Sao_Paulo", "crop": "potato", "serial": "auto"}
    assert pi.owner(HOME) == pi.owner(HOME / "dewline.toml") == "dewline"
    assert stat.S_IMODE(pi.at(HOME / "dewline.toml").stat().st_mode) == 0o600
    start = "ExecStart=/opt/dewline/.venv/bin/python -P -m dewline --data /var/lib/dewline run"
    assert {start, "User=dewline", "SupplementaryGroups=dialout", "Type=notify", "WatchdogSec=60"} <= set(unit_of(pi))
    assert 'ATTRS{idVendor}=="1a86", ATTRS{idProduct}=="7523", GROUP="dialout"' in pi.read(RULES)
    assert pi.commands() == [
        "systemd-sysusers /etc/sysusers.d/dewline.conf",
        "udevadm control --reload",
        "udevadm trigger --subsystem-match=tty",
        "systemctl daemon-reload",
        "systemctl enable dewline.service",
        "systemctl restart dewline.service",
    ]


@pytest.mark.parametrize(
    "options",
    [{}, {"bridge": True, "environ": {"DEWLINE_AMQP_URL": BROKER}}, {"data": Path("/srv/100% $HOME farm")}],
    ids=["hub", "bridge", "odd folder"],
)
def test_systemd_accepts_the_unit_and_rates_it_well_confined(pi, options):
    analyze = find_program("systemd-analyze")
    pi.program = Program(Path(sys.executable), ())  # it checks that the program exists
    install(pi, **options)

    verified = subprocess.run([analyze, "verify", "--man=no", pi.at(UNIT)], capture_output=True, text=True)
    assert (verified.returncode, [line for line in verified.stderr.splitlines() if "dewline" in line]) == (0, [])
    rated = subprocess.run([analyze, "security", "--offline=true", "--threshold=30", pi.at(UNIT)], capture_output=True)
    assert rated.returncode == 0, rated.stdout.decode()
    assert service.installed_data(pi) == options.get("data", HOME)


def test_systemd_reads_the_new_user(pi):
    install(pi)
    command = [find_program("systemd-sysusers"), "--dry-run", f"--root={pi.at('/')}"]
    assert "Creating user 'dewline'" in subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_it_asks_for_what_the_flags_leave_open_until_the_answer_is_sound(pi):
    ask = answering("", "America/Sao Paulo", "America/Sao_Paulo", "short", "a long password")
    install(pi, crop="grape", ask=ask)

    assert settings_of(pi) == {"crop": "grape", "serial": "auto", "tz": "America/Sao_Paulo", "host": "0.0.0.0"}
    assert "Did you mean" in ask.complaints[0]
    assert "8 to 256 characters" in ask.complaints[1]
    assert ask.left == []


def test_the_password_goes_to_the_service_user_on_standard_input_and_into_no_file(pi):
    assert not any("a long password" in step.shown for step in plan(pi, password="a long password"))
    install(pi, password="a long password")
    given = [(arguments[:3], stdin) for arguments, stdin in pi.ran if stdin]
    assert given == [(("runuser", "-u", "dewline"), "a long password\n")]
    assert not any("a long password" in path.read_text() for path in pi.at("/").rglob("*") if path.is_file())


def test_a_bridge_alone_keeps_its_broker_out_of_the_unit_and_the_dry_run(pi):
    options = {"bridge": True, "station": "north", "environ": {"DEWLINE_AMQP_URL": BROKER}}
    assert "s3cret" not in "".join(step.shown for step in plan(pi, **options))
    install(pi, **options)
    assert settings_of(pi) == {"station": "north", "amqp_url": BROKER, "serial": "auto"}
    assert "s3cret" not in pi.read(UNIT)

    install(pi)
    assert service.is_bridge_only(pi)


def test_variables_become_the_services_settings_and_a_dry_run_hides_them(pi):
    variables = {
        "DEWLINE_MQTT_URL": "mqtt://a:s3cret@hub",
        "DEWLINE_BACKUP_KEEP": "3",
        "DEWLINE_PASSWORD": "s3cret too",
    }
    assert "s3cret" not in "".join(step.shown for step in plan(pi, environ=variables))
    install(pi, environ=variables)
    found = settings.read(pi.at(HOME), {})
    assert (found.mqtt_url.get_secret_value(), found.backup.keep, found.password) == ("mqtt://a:s3cret@hub", 3, None)
    assert [stdin for _, stdin in pi.ran if stdin] == ["s3cret too\n"]


def test_only_a_journal_that_is_in_memory_is_moved_to_the_card(pi):
    install(pi)
    assert pi.read(JOURNAL) is None

    pi.at("/run/log/journal/abc").mkdir(parents=True)
    pi.at("/run/log/journal/abc/system.journal").touch()
    install(pi)
    assert "Storage=persistent" in pi.read(JOURNAL)
    assert "journalctl --flush" in pi.commands()

    for step in service.uninstall(pi):
        step.apply()
    assert pi.read(JOURNAL) is None


def test_a_new_setting_goes_above_the_files_tables():
    text = service.with_settings('jobs = [\n  "a.py",\n]\n[backup]\nkeep = 2  # small card\n', {"port": 81, "tz": None})
    assert tomllib.loads(text) == {"jobs": ["a.py"], "port": 81, "backup": {"keep": 2}}
    assert "# small card" in text


def test_installing_again_keeps_the_settings_and_comments(pi):
    install(pi, tz="Europe/Lisbon", serial="/dev/ttyUSB0", data=Path("/srv/farm"))
    file = pi.at("/srv/farm/dewline.toml")
    file.write_text(file.read_text() + '# mine\n[backup]\nfolder = "/home/ana/copies"\n')

    install(pi, serial="none", port=8080)
    assert settings_of(pi, Path("/srv/farm")) == {
        "port": 8080,
        "tz": "Europe/Lisbon",
        "crop": "soybean",
        "backup": {"folder": "/home/ana/copies"},
    }
    assert "# mine" in file.read_text()
    assert "BindPaths=-/home/ana/copies" in unit_of(pi)

    install(pi)
    assert "serial" not in settings_of(pi, Path("/srv/farm"))


def test_a_checkout_in_a_private_home_runs_as_its_owner_on_their_usual_data(pi):
    pi.program = pi.add_program("/home/ana/dewline")
    install(pi)

    data = "/home/ana/.local/share/dewline"
    assert {"User=ana", f"BindPaths=-{data}", "BindReadOnlyPaths=-/home/ana/dewline/.venv"} <= set(unit_of(pi))
    assert pi.owner(data) == pi.owner("/home/ana/.local") == "ana"
    assert pi.read(USERS) is None


def test_a_program_that_the_service_could_not_reach_is_refused(pi, monkeypatch, capsys):
    pi.at("/run/systemd/system").mkdir(parents=True)
    pi.at("/opt/dewline").chmod(0o700)
    monkeypatch.delenv("SUDO_USER", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr("dewline.install.command.Machine", lambda: pi)
    monkeypatch.setattr(Program, "running", lambda: pi.program)
    with pytest.raises(SystemExit, match="2"):
        main(["install"])
    assert "dewline may not enter /opt/dewline" in capsys.readouterr().err
    assert (pi.read(UNIT), pi.ran) == (None, [])


def test_it_takes_the_group_and_the_ids_of_an_unusual_port(pi):
    usb = pi.at("/sys/devices/usb1/1-1")
    (usb / "1-1:1.0/ttyUSB4").mkdir(parents=True)
    (usb / "idVendor").write_text("067b\n")
    (usb / "idProduct").write_text("2303\n")
    pi.at("/sys/class/tty/ttyUSB4").mkdir(parents=True)
    pi.at("/sys/class/tty/ttyUSB4/device").symlink_to(usb / "1-1:1.0/ttyUSB4")
    pi.at("/dev").mkdir()
    pi.at("/dev/ttyUSB4").touch()
    pi.at("/dev/ttyUSB4").chmod(0o660)
    group = os.getgid() or 46
    os.chown(pi.at("/dev/ttyUSB4"), -1, group)
    pi.group_names[group] = "plugdev"

    install(pi, serial="/dev/ttyUSB4")
    assert "SupplementaryGroups=plugdev" in unit_of(pi)
    assert 'ATTRS{idVendor}=="067b", ATTRS{idProduct}=="2303", GROUP="plugdev"' in pi.read(RULES)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"tz": "Mars/Olympus"}, "--tz"),
        ({"crop": "soybeen"}, "soybean"),
        ({"station": "North Field"}, "--station"),
        ({"host": "0.0.0.0"}, "--password-stdin"),
        ({"public_url": "https://farm.example.org"}, "needs a password"),
        ({"public_url": "https://example.org/farm", "password": "a long password"}, "must not have a path"),
        ({"environ": {"DEWLINE_PORT": "eighty"}}, "DEWLINE_PORT"),
        ({"password": "short"}, "8 to 256"),
        ({"bridge": True}, "DEWLINE_AMQP_URL"),
        ({"bridge": True, "serial": "none", "environ": {"DEWLINE_AMQP_URL": BROKER}}, "--serial"),
        ({"user": "root"}, "not run as root"),
        ({"user": "nobody-here"}, "no user"),
        ({"user": "ana\nUser=root"}, "not a user name"),
        ({"data": Path("/srv/a\nUser=root")}, "systemd cannot use"),
        ({"data": Path("/opt")}, "does not belong to dewline"),
    ],
)
def test_bad_input_is_refused_before_anything_changes(pi, options, complaint):
    before = sorted(pi.at("/").rglob("*"))
    with pytest.raises(BadInput, match=complaint):
        install(pi, **options)
    assert (sorted(pi.at("/").rglob("*")), pi.ran) == (before, [])


def test_a_value_cannot_add_a_setting(pi):
    install(pi, serial='x"\npublic_read = true\n#')
    assert "public_read" not in settings_of(pi)


def test_uninstalling_removes_its_own_files_and_keeps_the_data(pi):
    pi.at(LAUNCHER).parent.mkdir(parents=True)
    pi.at(LAUNCHER).write_text("put here by pip")
    install(pi)
    pi.ran.clear()
    for step in service.uninstall(pi):
        step.apply()

    assert pi.commands()[0] == "systemctl disable --now dewline.service"
    assert [pi.read(path) for path in (UNIT, RULES, USERS, LAUNCHER)] == [None, None, None, "put here by pip"]
    assert settings_of(pi)["serial"] == "auto"
    assert service.uninstall(pi) == []


def test_the_launcher_hands_the_data_folder_and_the_arguments_on(tmp_path):
    me = subprocess.run(["id", "-un"], capture_output=True, text=True, check=True).stdout.strip()
    echo = (sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))")
    (tmp_path / "dewline").write_text(templates.launcher(echo, me, Path("/srv/a farm")))

    def launch(*arguments):
        return json.loads(subprocess.run(["sh", tmp_path / "dewline", *arguments], capture_output=True).stdout)

    assert launch("replay", "a $b.log") == ["--data", "/srv/a farm", "replay", "a $b.log"]
    assert launch("demo") == ["demo"]


def test_a_failed_command_is_reported_with_its_output_and_the_hint():
    with pytest.raises(Failure, match=r"failed: no luck `journalctl"):
        Machine().run("sh", "-c", "echo no luck >&2; exit 3", hint=message("error.install.see_log")).apply()


def test_a_dry_run_prints_the_files_and_makes_none(pi, monkeypatch, capsys):
    monkeypatch.setattr("dewline.install.command.Machine", lambda: pi)
    monkeypatch.setattr(Program, "running", lambda: pi.program)
    before = sorted(pi.at("/").rglob("*"))
    with pytest.raises(SystemExit, match="0"):
        main(["install", "--dry-run", "--tz", "UTC"])

    printed = capsys.readouterr().out
    files = (USERS, HOME / "dewline.toml", LAUNCHER, RULES, UNIT)
    assert re.findall(r"# ---- (.+)", printed) == list(map(str, files))
    assert "$ systemctl enable dewline.service" in printed
    assert (sorted(pi.at("/").rglob("*")), pi.ran) == (before, [])
