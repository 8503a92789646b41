import json
import socket
from binascii import crc_hqx
from itertools import cycle

import pytest

from dewline import settings, times
from dewline.db import Database, backup
from dewline.demo.simulation import Sample, SimulatedPort, Station
from dewline.doctor import command, connections
from dewline.fields import first_field
from dewline.install import service
from dewline.observations.consumers import HistoryConsumer
from dewline_edge.bridge import Bridge
from dewline_edge.event import Line, RawEvent
from dewline_edge.spool import Loss, Spool, spool_path
from tests.support.bridges import FakeClock, Recorder, running
from tests.support.machines import FakeMachine
from tests.support.running import call
from tests.support.serial import frame
from tests.support.servers import PASSWORD, free_port
from tests.support.waiting import until

SHT_FIXES = {b"timeout": "SDA and SCL", b"bus": "pull-up", b"checksum": "SHT's cable", b"range": "Replace the SHT"}


def checksummed(body):
    return b"$%s*%04X\r\n" % (body, crc_hqx(body, 0xFFFF))


class Patient:
    def __init__(self, folder):
        self.data, self.machine, self.clock = folder / "data", FakeMachine(folder / "root"), FakeClock()
        self.data.mkdir()

    def put(self, path, text=""):
        self.machine.at(path).parent.mkdir(parents=True, exist_ok=True)
        self.machine.at(path).write_text(str(text))

    def store_a_reading(self):
        deployment = settings.load(self.data, {})
        line = Line(1, self.clock.time(), self.clock.mono(), True, frame(0))
        with Database(self.data / "dewline.db") as db:
            HistoryConsumer(db, deployment, first_field("soybean"), self.clock.time).store(
                [RawEvent("north", "one", "boot", [line])]
            )

    def checks(self, **variables):
        environ = {f"DEWLINE_{name.upper()}": str(value) for name, value in variables.items()}
        return list(command.examine(settings.load(self.data, environ), self.machine, self.clock))

    def check(self, part, **variables):
        """The state of one part, and all that is said of it."""
        (found,) = [check for check in self.checks(**variables) if check.part == part]
        return found.state, f"{found.text} {found.fix or ''}"


@pytest.fixture
def pi(tmp_path):
    return Patient(tmp_path)


def says(outcome, state, words):
    assert outcome[0] == state, outcome
    assert words in outcome[1], outcome
    assert PASSWORD not in outcome[1]
    return True


def test_a_new_data_folder_has_no_problem_and_stays_empty(pi):
    assert [check.part for check in pi.checks() if check.state not in ("ok", "skipped")] == ["alerts"]
    assert list(pi.data.iterdir()) == []


@pytest.mark.parametrize(
    ("line", "state", "words"),
    [
        (Station().frame(Sample(23.4, 87, 512, 733)), "ok", "t=23.4,rh=87"),
        (Station().frame(Sample(None, None, 512, 733)), "problem", "data on D3"),
        *(
            (checksummed(b"DEW,v=1,boot=1,seq=0,t=,rh=,soil=510,light=730,err=sht_" + error), "problem", fix)
            for error, fix in SHT_FIXES.items()
        ),
        (b"\x80\xf8\x00x\xfe\r\n", "warning", "baud (9600)"),
        (b"", "problem", "dewline flash"),
    ],
    ids=["frames", "no DHT", *map(bytes.decode, SHT_FIXES), "wrong speed", "silence"],
)
def test_it_listens_to_a_free_port(pi, line, state, words, monkeypatch):
    monkeypatch.setattr(connections, "BOOT_SECONDS", 30 if line else 0)
    with SimulatedPort(cycle([line]).__next__, interval=0.005) as port:
        assert says(pi.check("frames", serial=port.path, interval=0.1), state, words)


def test_a_missing_port_comes_with_its_fix(pi):
    assert says(pi.check("port", serial=pi.data / "ttyUSB9"), "problem", "Check the USB cable")


def test_a_running_bridge_is_asked_and_keeps_its_port(pi, station):
    hub = Recorder()
    with running(Bridge(pi.data, "north", station.port, hub, clock=pi.clock).run):
        station.wait_until_opened()
        station.send(frame(0))
        until(hub.lines, "the line")
        assert says(pi.check("bridge", serial=station.port), "ok", "0 s ago")
        assert not station.was_opened()

        pi.clock.now += times.HOUR
        assert says(pi.check("bridge"), "problem", "3600 s ago")
        station.unplug()
        until(lambda: "is missing" in pi.check("bridge")[1], "the bridge's own complaint")


def test_a_stopped_bridges_last_problem_and_dropped_lines_are_shown(pi):
    with Spool(spool_path(pi.data, "north")) as spool:
        spool.save_state("/dev/ttyUSB0", "The disk is full.")
        spool.save_state("/dev/ttyUSB0", None)
        assert says(pi.check("spool"), "ok", "The disk is full.")
        spool.count_loss(Loss(12, times.DAY, 2 * times.DAY))
    texts = [check.text for check in pi.checks(tz="UTC") if check.state == "warning"]
    assert "north dropped 12 unsent lines, from 1970-01-02T00:00:00+00:00 to 1970-01-03T00:00:00+00:00." in texts


def test_it_names_the_rivals_for_the_port(pi):
    pi.put("/proc/411/comm", "ModemManager\n")
    assert says(pi.check("rivals"), "warning", "ModemManager is running")
    pi.put(service.RULES)
    assert says(pi.check("rivals"), "ok", "Neither")
    pi.put("/usr/lib/udev/rules.d/85-brltty.rules")
    assert says(pi.check("rivals"), "warning", "apt remove brltty")


def test_an_unconfirmed_clock_is_a_warning(pi):
    pi.clock.is_synced = False
    assert says(pi.check("clock"), "warning", "real-time clock")


def test_a_pi_5_is_told_that_its_clock_chip_needs_a_battery(pi):
    pi.clock.is_synced = False
    pi.put("/sys/class/rtc/rtc0/battery_voltage", "4000\n")
    assert says(pi.check("clock"), "warning", "no working battery")
    pi.put("/sys/class/rtc/rtc0/battery_voltage", "2964099\n")
    assert "power cut" not in pi.check("clock")[1]


@pytest.mark.parametrize(("limits", "state"), [(["LOW_DISK"], "warning"), (["LOW_DISK", "FULL_DISK"], "problem")])
def test_a_filling_disk_is_reported(pi, limits, state, monkeypatch):
    for limit in limits:
        monkeypatch.setattr(command, limit, 2**60)
    assert says(pi.check("disk"), state, "backup.keep")


def test_it_knows_a_stopped_service_and_another_data_folder(pi):
    pi.put(service.UNIT, "BindPaths=-/var/lib/dewline\n")
    assert says(pi.check("service"), "warning", "/usr/local/bin/dewline doctor")
    pi.put(service.UNIT, f"BindPaths=-{pi.data}\n")
    assert says(pi.check("service"), "ok", "running")
    pi.machine.failing = "is-active"
    assert says(pi.check("service"), "problem", "journalctl")


def test_a_station_that_has_gone_silent_is_named(pi):
    pi.store_a_reading()
    assert says(pi.check("station"), "ok", "1 of 1")
    pi.clock.now += times.HOUR
    assert says(pi.check("station"), "warning", "north: No reading since")


def test_a_damaged_database_names_the_backup_to_restore_and_hides_no_other_check(pi):
    pi.store_a_reading()
    assert says(pi.check("database"), "ok", "is sound")
    (pi.data / "backups").mkdir()
    newest = backup.nightly_path(pi.data / "backups", pi.clock.time())
    backup.create(pi.data, newest)
    (pi.data / "dewline.db").write_bytes(b"worn out" * 1000)

    assert says(pi.check("database"), "problem", f"dewline restore {newest}")
    assert says(pi.check("backups"), "ok", newest.name)
    pi.clock.now += 3 * times.DAY
    assert says(pi.check("backups"), "warning", "over two days old")


def test_it_logs_in_to_the_broker(pi, amqp_url):
    assert says(pi.check("broker", amqp_url=amqp_url), "warning", "No hub is reading")
    wrong = amqp_url.replace(PASSWORD, PASSWORD + "x")
    assert says(pi.check("broker", amqp_url=wrong), "problem", "refused the user name or the password")


def test_it_writes_to_redis(pi, redis_server):
    assert says(pi.check("redis", redis_url=redis_server.url), "ok", "answers")
    redis_server.kill()
    assert says(pi.check("redis", redis_url=redis_server.url), "warning", "cannot be reached")


@pytest.mark.filterwarnings("ignore:'imghdr' is deprecated")  # Apprise imports it
@pytest.mark.parametrize("form", ["json://me:{secret}@{server}/hook", "mailto://me:{secret}@{server}?from=a@farm.test"])
def test_it_connects_to_a_targets_server_and_sends_nothing(pi, form):
    with socket.create_server(("127.0.0.1", 0)) as server:
        target = form.format(secret=PASSWORD, server=f"127.0.0.1:{server.getsockname()[1]}")
        assert says(pi.check("alerts", alerts_targets=target), "ok", "can be reached")
        with server.accept()[0] as connection:
            assert connection.recv(1) == b""
    assert says(pi.check("alerts", alerts_targets=target), "problem", "cannot be reached")


def test_the_command_fails_on_a_problem_and_prints_no_secret(tmp_path):
    assert call(tmp_path, "doctor").returncode == 0
    broken = {
        "DEWLINE_AMQP_URL": f"amqp://farm:{PASSWORD}@127.0.0.1:{free_port()}",
        "DEWLINE_ALERTS_TARGETS": f"nonsense://{PASSWORD} tgram://{PASSWORD}",
    }
    done = call(tmp_path, "doctor", "--json", **broken)
    problems = [check for check in json.loads(done.stdout) if check["state"] == "problem"]
    assert (done.returncode, done.stderr) == (1, "")
    assert [check["part"] for check in problems] == ["broker", "alerts", "alerts"]
    assert all(check["finding"] and check["fix"] for check in problems)
    assert PASSWORD not in done.stdout


def test_a_damaged_spool_is_named_while_its_bridge_is_stopped(pi):
    (pi.data / "spool").mkdir()
    (pi.data / "spool/north.db").write_bytes(bytes(4096))
    assert says(pi.check("spool"), "problem", "north.db")
