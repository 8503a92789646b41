"""`dewline flash`, with a real compiler and a stand-in for avrdude."""

import os
from contextlib import closing

import pytest

from dewline.errors import Failure
from dewline.install import flash
from dewline_edge.sources.serial import Port
from tests.support.guides import quoted, sections
from tests.support.machines import FakeMachine
from tests.support.servers import program


@pytest.fixture
def avrdude(tmp_path, monkeypatch):
    """Takes what the stand-in is to do."""
    program("avr-g++")
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)

    def behave(script):
        (tmp_path / "bin/avrdude").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin/avrdude").chmod(0o755)

    return behave


def test_the_guides_options_and_an_old_bootloader_reach_the_board(dewline, avrdude, station, tmp_path):
    avrdude(f'echo "$*" > {tmp_path}/options')
    (command,) = (each for heading in sections("wiring.md") for each in quoted("wiring.md", heading, "dewline flash "))
    done = dewline(*command.split()[1:], "--old-bootloader", "--interval", 30, "--serial", station.port)
    assert "Every 30 s it reads the SHT31, with a rain gauge and a leaf wetness grid" in done.stdout
    assert "interval = 30" in done.stdout
    options = (tmp_path / "options").read_text()
    assert "-b 57600" in options
    assert "SHT31-RAIN1-LEAF1-INTERVAL30-WATCHDOG0" in options
    assert not (tmp_path / "farm").exists()


def test_a_board_that_does_not_answer_is_named(dewline, avrdude, station):
    avrdude("echo 'avrdude: stk500_getsync() attempt 10 of 10: not in sync' >&2; exit 1")
    done = dewline("flash", "--serial", station.port)
    assert done.returncode == 1
    assert "--old-bootloader" in done.stderr


def test_a_port_that_a_bridge_has_is_left_alone(dewline, avrdude, station, tmp_path):
    avrdude(f"touch {tmp_path}/written")
    with closing(Port(station.port)) as bridge:
        bridge.read()
        assert "Another program" in dewline("flash", "--serial", station.port).stderr
    assert not (tmp_path / "written").exists()


def test_the_service_is_started_again_when_writing_fails(tmp_path):
    machine = FakeMachine(tmp_path / "root")
    with pytest.raises(Failure), flash._service_stopped(machine):
        raise Failure("error.flash.no_answer", port="/dev/ttyACM0")
    assert machine.commands() == ["systemctl stop dewline.service", "systemctl start dewline.service"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (("--dht", 12), "--dht takes one of"),
        (("--sht", 21), "--sht takes one of"),
        (("--dht", 22, "--sht", 31), "not both"),
        (("--interval", 4), "from 5 to 600"),
        (("--serial", "socket://127.0.0.1:2000"), "over the network"),
        (("--serial", "/no/such/port"), "There is no port"),
    ],
)
def test_bad_options_are_refused(dewline, options, complaint):
    done = dewline("flash", *options)
    assert done.returncode != 0
    assert complaint in done.stderr
