import csv
import os
import subprocess
import sys

import pytest

from dewline_edge.broker import HISTORY
from dewline_edge.event import decode
from dewline_edge.state import read_states
from tests.support.serial import frame
from tests.support.servers import PASSWORD, Process, free_port
from tests.support.waiting import until

ENV = {name: value for name, value in os.environ.items() if not name.startswith("DEWLINE_")}


def dewline(folder, *words, **variables):
    command = [sys.executable, "-m", "dewline", "--data", folder, *words]
    return subprocess.run(command, env=ENV | variables, capture_output=True, text=True, check=False, timeout=120)


@pytest.fixture
def bridge(tmp_path, station):
    def make(*words, python=(), **variables):
        command = [sys.executable, *python, "-m", "dewline", "--data", tmp_path / "pi", "bridge", "--station", "north"]
        return Process([*command, "--serial", station.port, *words], tmp_path / "bridge.log", ENV | variables)

    return make


def all_sent(folder, count):
    until(lambda: (state := read_states(folder)[0]).kept == count and not state.backlog, f"{count} lines to be sent")


def readings(folder):
    """Without the column that says whether the clock was synchronised, which a record does not hold."""
    rows = csv.DictReader(dewline(folder, "export", "readings").stdout.splitlines())
    return [{name: value for name, value in row.items() if name != "clock"} for row in rows]


def test_with_a_broker_it_loads_nothing_of_the_hub_and_stops_cleanly(bridge, station, rabbit, tmp_path):
    with bridge(
        python=["-X", "importtime"], DEWLINE_AMQP_URL=rabbit.tls_url, DEWLINE_CA_FILE=str(rabbit.ca_file)
    ) as it:
        station.wait_until_opened()
        station.send(frame(1))
        all_sent(tmp_path / "pi", 1)
        it.child.terminate()
        assert it.child.wait(30) == 0
    loaded = {line.rpartition("|")[2].strip() for line in it.output().splitlines()}
    assert "pika" in loaded
    assert not loaded & {"numpy", "pandas", "flask", "redis", "dewline.db"}
    assert [decode(body).lines[0].data for body in rabbit.take(HISTORY)] == [frame(1)]


def test_a_record_replays_to_the_same_readings_as_were_stored_live(bridge, station, tmp_path):
    sent = [b"\xf0\x00junk", *(frame(n, t=20 + n / 10, soil=n) for n in range(1, 21)), frame(21)[:-9], frame(22, rh="")]
    with bridge("--record", tmp_path / "north.log") as it:
        station.wait_until_opened()
        station.send(*sent)
        all_sent(tmp_path / "pi", len(sent))
        it.child.terminate()
        it.child.wait(30)
    replayed = dewline(tmp_path / "desk", "replay", tmp_path / "north.log")
    assert replayed.returncode == 0, replayed.stderr
    live = readings(tmp_path / "pi")
    assert len(live) == 21
    assert readings(tmp_path / "desk") == live


def test_resend_works_beside_a_running_bridge_without_one_and_at_a_start(bridge, station, rabbit, tmp_path):
    folder, broker = tmp_path / "pi", {"DEWLINE_AMQP_URL": rabbit.url}
    with bridge(**broker):
        station.wait_until_opened()
        station.send(frame(1))
        all_sent(folder, 1)
        assert "running bridge" in dewline(folder, "bridge", "--resend", "--station", "north", **broker).stdout
        all_sent(folder, 1)
    assert "Sent 1 line again" in dewline(folder, "bridge", "--resend", "--station", "north", **broker).stdout
    with bridge("--resend", **broker):
        station.wait_until_opened()
        all_sent(folder, 1)
    assert [decode(body).lines[0].data for body in rabbit.take(HISTORY)] == [frame(1)] * 4


def test_a_missing_port_and_a_missing_broker_get_one_line_each(bridge, station):
    station.unplug()
    with bridge(DEWLINE_AMQP_URL=f"amqp://farm:{PASSWORD}@127.0.0.1:{free_port()}") as it:
        until(lambda: "cannot be reached" in it.output(), "both complaints")
        station.plug_in()
        station.wait_until_opened()
    _, port, broker = it.output().splitlines()
    assert f"{station.port} is missing" in port
    assert "RabbitMQ at 127.0.0.1" in broker
    assert PASSWORD not in it.output()


def test_a_second_bridge_for_the_station_is_turned_away(bridge, station, tmp_path):
    broker = {"DEWLINE_AMQP_URL": f"amqp://127.0.0.1:{free_port()}"}
    with bridge(**broker):
        station.wait_until_opened()
        second = dewline(tmp_path / "pi", "bridge", "--station", "north", "--serial", station.port, **broker)
    assert second.returncode == 1
    assert second.stderr.startswith("dewline: A bridge for the station north is already running")


@pytest.mark.parametrize(
    ("words", "variables", "cause"),
    [
        ([], {}, "--serial auto"),
        (["--serial", "none", "--station", "North Field"], {}, "north-field"),
        (["--serial", "none", "--record", "/missing/field.log"], {}, "Cannot write --record"),
        (["--resend", "--station", "north"], {}, "no spool for the station north"),
        (["--serial", "none"], {"DEWLINE_AMQP_URL": "amqps://127.0.0.1", "DEWLINE_CA_FILE": "/missing"}, "ca_file"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(tmp_path, words, variables, cause):
    refused = dewline(tmp_path, "bridge", *words, **variables)
    assert refused.returncode == 2
    (line,) = refused.stderr.splitlines()
    assert cause in line
