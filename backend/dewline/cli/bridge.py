"""`dewline bridge`. With a broker it loads nothing of the hub, so that it fits the smallest Pi."""

from pathlib import Path
from typing import Annotated

import typer

from dewline.cli.common import Serial, StationOption, load_settings, say
from dewline.errors import BadInput, Failure, NotFound
from dewline.roles.bridging import broker_transport, make_bridge, station_of
from dewline.roles.supervision import supervise
from dewline.settings import Settings
from dewline_edge import bridge as bridges
from dewline_edge.broker import BrokerError
from dewline_edge.spool import SpoolError
from dewline_edge.state import read_states
from dewline_edge.uplink import Transport

Record = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also add each line, with its time, to a file that `replay` reads.")
]
Resend = Annotated[bool, typer.Option("--resend", help="Send the last 14 days again, to fill gaps at the hub.")]


def bridge(
    context: typer.Context,
    serial: Serial = None,
    station: StationOption = None,
    record: Record = None,
    resend: Resend = False,
) -> None:
    """Send a serial port's lines to the hub: through RabbitMQ if one is set, or else into this data folder."""
    settings = load_settings(context, serial=serial, station=station)
    try:
        if resend and _resend(context, settings, then_run=serial is not None):
            return
    except (SpoolError, BrokerError) as error:
        raise Failure(str(error)) from None
    if not settings.serial:
        raise BadInput("Name the Arduino's port with --serial, such as /dev/ttyUSB0, or use --serial auto.")
    if record:
        _check_record(record)
    transport = _transport(context, settings)
    destination = "RabbitMQ" if settings.amqp_url else f"the hub in {settings.data}"
    say(f"Sending lines from {settings.serial} to {destination} as the station {station_of(settings)}.")
    supervise({"bridge": make_bridge(settings, settings.serial, transport, record).run})


def _resend(context: typer.Context, settings: Settings, *, then_run: bool) -> bool:
    """Say whether that was all there is to do."""
    station = station_of(settings)
    running = {state.station: state.running for state in read_states(settings.data)}
    if station not in running:
        if then_run:
            return False
        others = f" Choose one with --station: {', '.join(running)}." if running else " Check --data."
        raise NotFound(f"{settings.data} has no spool for the station {station}.{others}")
    count = bridges.resend(settings.data, station)
    lines = "1 line" if count == 1 else f"{count:,} lines"
    if running[station]:
        say(f"The running bridge will send {lines} again.")
    elif then_run:
        say(f"{lines} will be sent again.")
        return False
    else:
        bridges.drain(settings.data, station, _transport(context, settings))
        say(f"Sent {lines} again.")
    return True


def _check_record(path: Path) -> None:
    try:
        path.open("ab").close()
    except OSError as error:
        raise BadInput(f"Cannot write --record {path}: {error.strerror}.") from None


def _transport(context: typer.Context, settings: Settings) -> Transport:
    if transport := broker_transport(settings):
        return transport
    from dewline.db import Database, database
    from dewline.fields import first_field
    from dewline.observations.consumers import Direct, HistoryConsumer, LiveConsumer
    from dewline.observations.live import SqliteLive

    # Each line is in SQLite before the live side hears of it, so a cache would have nothing to add.
    db = context.with_resource(Database(settings.data / database.FILE_NAME))
    return Direct(HistoryConsumer(db, settings, first_field(settings.crop)), LiveConsumer(db, SqliteLive(), settings))
