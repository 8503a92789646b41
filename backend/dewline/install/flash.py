"""`dewline flash`."""

import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from dewline import settings as deployment
from dewline.cli.common import Serial, say, wording
from dewline.errors import BadInput, Failure
from dewline.install import firmware, service
from dewline.install.machine import Machine
from dewline.locales import Message, message
from dewline_edge.sources import SourceError
from dewline_edge.sources.serial import AUTO, Port, find_board, is_address

Dht = Annotated[int | None, typer.Option(metavar="11|22", help="The type of DHT (11).")]
Sht = Annotated[int | None, typer.Option(metavar="N", help="An SHT30, 31, 35, 40, 41 or 45 in place of the DHT.")]
Rain = Annotated[bool, typer.Option("--rain", help="A rain gauge is connected.")]
Leaf = Annotated[bool, typer.Option("--leaf", help="A leaf wetness grid is connected.")]
Interval = Annotated[int | None, typer.Option(metavar="SECONDS", help="Between frames (the setting interval).")]
OldBootloader = Annotated[bool, typer.Option("--old-bootloader", help="For a Nano that has the old bootloader.")]
Output = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save the firmware as a HEX file, and flash nothing.")
]


def flash(
    context: typer.Context,
    serial: Serial = None,
    dht: Dht = None,
    sht: Sht = None,
    rain: Rain = False,
    leaf: Leaf = False,
    interval: Interval = None,
    old_bootloader: OldBootloader = False,
    output: Output = None,
) -> None:
    """Build the station's firmware and write it to an Uno or a Nano. The service is stopped while it is written."""
    # Read and not loaded: this may run as root, who must create nothing in the service's folder.
    settings = deployment.read(context.obj, serial=serial)
    words = wording(settings)
    if dht is not None and sht is not None:
        raise BadInput("error.flash.two_sensors")
    seconds = round(settings.interval) if interval is None else interval
    options = firmware.Options(firmware.Options.dht if dht is None else dht, sht, rain, leaf, seconds, old_bootloader)
    if output:
        with firmware.built(options) as image:
            shutil.copyfile(image, output)
        say(words(message("flash.saved", path=output)))
    else:
        port = _find(settings.serial or AUTO)
        _write(Machine(), options, port)
        say(words(message("flash.written", port=port)))
    gauge, grid = message("flash.rain" if rain else "flash.no_rain"), message("flash.leaf" if leaf else "flash.no_leaf")
    say(words(message("flash.parts", sensor=options.sensor, rain=gauge, leaf=grid, seconds=seconds)))
    if seconds != settings.interval:
        say(words(message("flash.set_interval", seconds=seconds)))


def _find(name: str) -> str:
    if is_address(name):
        raise BadInput("error.flash.network")
    try:
        port = find_board() if name == AUTO else name
    except SourceError as error:
        raise Failure(str(error)) from None
    if not Path(port).exists():
        raise Failure("error.flash.no_port", port=port)
    return port


def _write(machine: Machine, options: firmware.Options, port: str) -> None:
    firmware.require("avrdude")
    # Built first, so that the service is stopped for as short a time as can be.
    with firmware.built(options) as image, _port_to_ourselves(machine, port):
        firmware.write(image, port, options.baud)


@contextmanager
def _port_to_ourselves(machine: Machine, port: str) -> Iterator[None]:
    """avrdude ignores a bridge's lock on the port, and the two would each take some of the bootloader's replies."""
    is_running = service.installed_data(machine) is not None and service.is_running(machine)
    if is_running and os.geteuid() == 0:
        with _service_stopped(machine):
            _check_free(port)
            yield
    else:
        _check_free(port, message("error.flash.service") if is_running else "")
        yield


def _check_free(port: str, hint: Message | str = "") -> None:
    try:
        with closing(Port(port)) as opened:
            opened.read()
    except SourceError as error:
        raise Failure("error.flash.port", problem=str(error), hint=hint) from None


@contextmanager
def _service_stopped(machine: Machine) -> Iterator[None]:
    """It is started again whatever happens, even if the SSH connection drops."""
    endings = (signal.SIGHUP, signal.SIGTERM)
    handlers = {each: signal.signal(each, lambda number, _: sys.exit(128 + number)) for each in endings}
    try:
        machine.run("systemctl", "stop", service.UNIT.name).apply()
        yield
    finally:
        machine.run("systemctl", "start", service.UNIT.name, hint=message("error.install.see_log")).apply()
        for each, handler in handlers.items():
            signal.signal(each, handler)
