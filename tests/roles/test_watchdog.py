import os
import signal
import socket
import sys
import threading

import pytest

from dewline.roles import STUCK_SECONDS, Watchdog
from tests.support.servers import Process, free_port
from tests.support.waiting import until


@pytest.fixture
def systemd(tmp_path_factory):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(str(tmp_path_factory.mktemp("sd") / "notify"))
        yield listener


def heard(listener):
    try:
        return listener.recv(100, socket.MSG_DONTWAIT)
    except BlockingIOError:
        return None


def test_one_stuck_role_starves_it_and_is_named_once(systemd, tmp_path, caplog):
    now, alive = [0.0], tmp_path / "alive"
    environ = {"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_FILE": str(alive)}
    watchdog = Watchdog(threading.Event(), environ, lambda: now[0])
    bridge, worker = watchdog.watch("bridge"), watchdog.watch("worker")

    now[0] = STUCK_SECONDS + 1
    bridge.is_set()
    watchdog.feed()
    watchdog.feed()
    assert (heard(systemd), alive.exists()) == (None, False)
    assert [record.args[0] for record in caplog.records] == ["worker"]

    worker.wait(0)
    watchdog.feed()
    assert (heard(systemd), alive.exists()) == (b"WATCHDOG=1", True)


def test_a_role_that_waits_for_the_stop_is_not_stuck(systemd):
    now, stop = [0.0], threading.Event()
    watchdog = Watchdog(stop, {"NOTIFY_SOCKET": systemd.getsockname()}, lambda: now[0])
    role = threading.Thread(target=watchdog.watch("idle").wait)
    now[0] = STUCK_SECONDS + 1
    role.start()
    until(lambda: watchdog.feed() or heard(systemd), "the watchdog to be fed")
    stop.set()
    role.join()


def test_an_abstract_socket_is_reached():
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("")
        Watchdog(threading.Event(), {"NOTIFY_SOCKET": "@" + listener.getsockname()[1:].decode()}).feed()
        assert heard(listener) == b"WATCHDOG=1"


# The real command, with so little patience that a role whose loop never looks at its stop event is soon named.
IMPATIENT = """
from dewline import roles as watchdog
watchdog.STUCK_SECONDS = 5
from dewline.cli import main
main()
"""


@pytest.mark.parametrize("role", ["run", "bridge"])
def test_the_real_roles_feed_it_for_as_long_as_they_run(role, systemd, station, amqp_url, tmp_path):
    environ = {"NOTIFY_SOCKET": systemd.getsockname(), "DEWLINE_PORT": str(free_port()), "DEWLINE_AMQP_URL": amqp_url}
    command = [sys.executable, "-c", IMPATIENT, "--data", tmp_path, role, "--serial", station.port]
    systemd.settimeout(60)
    with Process(command, tmp_path / "log", os.environ | environ) as dewline:
        assert systemd.recv(100) == b"READY=1"
        assert [systemd.recv(100) for _ in range(8)] == [b"WATCHDOG=1"] * 8
        dewline.child.send_signal(signal.SIGTERM)
        assert dewline.child.wait(30) == 0
