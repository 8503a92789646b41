import contextlib
import grp
import os
import select
import termios
from pathlib import Path
from types import SimpleNamespace

import pytest
import serial

from dewline_edge.event import MAX_LINE_BYTES
from dewline_edge.sources import SourceError
from dewline_edge.sources import serial as ports
from dewline_edge.sources.serial import Port, Splitter
from tests.support.serial import Station, frame
from tests.support.waiting import until

NOBODY = 65534


@pytest.fixture(autouse=True)
def _short_reads(monkeypatch):
    monkeypatch.setattr(ports, "READ_SECONDS", 0.005)


@pytest.fixture
def open_port():
    with contextlib.ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(contextlib.closing(Port(*arguments, **options)))


@pytest.fixture
def by_path(tmp_path, monkeypatch):
    monkeypatch.setattr(ports, "BY_PATH", tmp_path / "by-path")
    ports.BY_PATH.mkdir()
    return ports.BY_PATH


def hears(port, station):
    port.read()
    station.send(b"hello")
    return until(port.read, "a line") == [b"hello"]


def usb(monkeypatch, vendors):
    listed = [SimpleNamespace(device=device, vid=vendor) for device, vendor in vendors.items()]
    monkeypatch.setattr(ports, "comports", lambda: listed)


def test_a_frame_cut_at_any_byte_by_a_read_timeout_arrives_whole(station, open_port):
    port, data = open_port(station.port), frame(1, rh=87) + b"\n"
    port.read()
    for cut in range(1, len(data)):
        station.write(data[:cut])
        assert port.read() + port.read() + port.read() == []
        station.write(data[cut:])
        assert until(port.read, "the frame") == [data[:-1]]


def test_junk_and_blank_lines_are_passed_on_untouched():
    assert Splitter().feed(b"\xf0\x00\xff$DEW\r\n\r\n\nnext") == [b"\xf0\x00\xff$DEW\r", b"\r", b""]


@pytest.mark.parametrize("step", [1, 100, 10_000])
def test_an_overlong_line_is_cut_short_and_its_end_is_not_taken_for_a_line(step):
    data, splitter = b"x" * 5000 + b"23.4,87\n" + b"y" * MAX_LINE_BYTES + b"\n", Splitter()
    lines = [line for start in range(0, len(data), step) for line in splitter.feed(data[start : start + step])]
    assert lines == [b"x" * MAX_LINE_BYTES, b"y" * MAX_LINE_BYTES]
    assert splitter.cut == 1


def test_half_a_line_from_before_an_unplugging_is_not_joined_to_the_next(station, open_port):
    port = open_port(station.port)
    port.read()
    station.write(b"whole\n23.4,8")
    until(port.read, "the whole line")
    port.read()
    station.unplug()
    with pytest.raises(SourceError, match="is missing"):
        port.read()
    station.plug_in()
    assert hears(port, station)
    assert port.splitter.cut == 1


@pytest.mark.parametrize("error", [termios.error(5, "I/O error"), OSError(5, "I/O error"), serial.SerialException("x")])
@pytest.mark.parametrize("step", ["read", "_reset_input_buffer"])
def test_every_kind_of_error_from_unplugging_leads_to_reopening(station, open_port, monkeypatch, error, step):
    def fail(*_):
        raise error

    port = open_port(station.port)
    with monkeypatch.context() as patch:
        patch.setattr(serial.Serial, step, fail)
        with pytest.raises(SourceError, match="is missing"):
            port.read()
    assert hears(port, station)


def test_a_device_that_comes_back_under_another_name_is_found_by_its_socket(tmp_path, by_path, open_port):
    port = open_port(str(tmp_path / "ttyUSB0"))
    with Station(tmp_path / "ttyUSB0") as station:
        (by_path / "usb-0:1.2").symlink_to(station.port)
        assert hears(port, station)
    with pytest.raises(SourceError):
        port.read()
    with Station(tmp_path / "ttyUSB1") as station:
        (by_path / "usb-0:1.2").unlink()
        (by_path / "usb-0:1.2").symlink_to(station.port)
        assert hears(port, station)


def test_auto_takes_the_one_board_and_leaves_a_modem_alone(station, open_port, monkeypatch):
    usb(monkeypatch, {"/missing/modem": 0x2C7C, "/missing/ttyAMA0": None})
    port = open_port("auto")
    with pytest.raises(SourceError, match="No Arduino"):
        port.read()
    usb(monkeypatch, {"/missing/modem": 0x2C7C, station.device: 0x1A86})
    assert hears(port, station)


def test_auto_refuses_to_guess_between_two_boards_and_gives_their_lasting_names(station, by_path, monkeypatch):
    (by_path / "usb-0:1.2").symlink_to(station.device)
    usb(monkeypatch, {station.device: 0x1A86, "/missing/ttyUSB1": 0x1A86})
    with pytest.raises(SourceError, match=r"--serial: .*by-path/usb-0:1\.2 \(CH340\), /missing/ttyUSB1"):
        Port("auto").read()
    assert not station.was_opened()


def test_a_port_in_use_is_left_to_its_owner_and_the_usual_rivals_are_named(station, open_port):
    first, second = open_port(station.port), open_port(station.port)
    first.read()
    with pytest.raises(SourceError, match=r"Another program .* ModemManager or brltty"):
        second.read()
    assert hears(first, station)
    first.close()
    assert hears(second, station)
    assert station.heard() == b""


def test_a_file_or_a_folder_is_not_taken_for_a_port(tmp_path):
    (tmp_path / "field.log").write_text("23.4,87\n")
    for path in (tmp_path / "field.log", tmp_path):
        with pytest.raises(SourceError, match="not a serial port"):
            Port(str(path)).read()


def test_permission_denied_names_the_real_group_and_the_port_is_tried_again(station, open_port):
    device, port, root = Path(station.device), open_port(station.device), os.geteuid() == 0
    # Not dialout. The owner's bits shut out an ordinary user, and root gives up its powers for a moment.
    group = grp.getgrnam("tty") if root else grp.getgrgid(os.getegid())
    os.chown(device, -1, group.gr_gid)
    device.chmod(0o060)
    os.seteuid(NOBODY if root else os.geteuid())
    try:
        with pytest.raises(SourceError, match=f"sudo usermod -aG {group.gr_name} "):
            port.read()
        os.seteuid(os.getuid())
        device.chmod(0)
        os.seteuid(NOBODY if root else os.geteuid())
        with pytest.raises(SourceError, match="udev rule"):
            port.read()
    finally:
        os.seteuid(os.getuid())
    device.chmod(0o660)
    assert hears(port, station)


def test_a_silent_port_is_reopened_after_six_intervals_and_then_ever_more_slowly(station, open_port):
    clock = SimpleNamespace(now=0)
    port, closings = open_port(station.port, interval=10, now=lambda: clock.now), []
    for clock.now in range(0, 500, 10):
        try:
            port.read()
        except SourceError as error:
            closings.append((clock.now, "sends no lines" in str(error)))
    assert closings == [(70, True), (210, True), (470, True)]
    assert hears(port, station)


def test_a_sketch_that_is_known_to_be_slow_is_not_reset(station, open_port):
    clock = SimpleNamespace(now=0)
    port = open_port(station.port, interval=10, now=lambda: clock.now)
    port.read()
    clock.now = 600
    station.send(b"slow")
    until(lambda: station.unread() == 5, "the line to reach the port")
    assert port.read() == [b"slow"]
    clock.now = 1300
    assert port.read() == []
    assert port.opens == 1


def test_a_second_reader_is_not_taken_for_a_missing_cable(station, open_port, monkeypatch):
    port = open_port(station.port)
    hears(port, station)
    rival, wait = os.open(station.port, os.O_RDONLY | os.O_NOCTTY), select.select

    def rival_comes_first(*arguments):
        ready = wait(*arguments)
        if ready[0]:
            os.read(rival, 4096)
        return ready

    station.send(frame(1))
    monkeypatch.setattr(serial.serialposix, "select", SimpleNamespace(select=rival_comes_first, error=OSError))
    with os.fdopen(rival), pytest.raises(SourceError, match="Another program is reading"):
        until(lambda: port.read() and False, "the rival to take the line")
