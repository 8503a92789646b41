"""`dewline bridge`. With a broker it loads nothing of the hub, so that it fits the smallest Pi."""

import socket
from pathlib import Path
from typing import Annotated

import typer

from dewline.cli.common import Serial, StationOption, load_settings, say
from dewline.errors import BadInput, NotFound
from dewline.roles import Role, supervise
from dewline.settings import Settings
from dewline_edge import bridge as bridges
from dewline_edge.broker import AmqpTransport, BrokerError
from dewline_edge.event import station_id_from
from dewline_edge.sources import SourceError
from dewline_edge.sources.serial import Port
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
    if resend and _resend(context, settings, then_run=serial is not None):
        return
    if not settings.serial:
        raise BadInput("error.command.no_port")
    try:
        if record:
            record.open("ab").close()
    except OSError as error:
        raise BadInput("error.command.record", path=record, problem=error.strerror) from None
    transport = _transport(context, settings)
    role = bridge_role(settings, settings.serial, transport, record)
    destination = "RabbitMQ" if settings.amqp_url else f"the hub in {settings.data}"
    say(f"Sending lines from {settings.serial} to {destination} as the station {_station(settings)}.")
    supervise({"bridge": role})


def _station(settings: Settings) -> str:
    return settings.station or station_id_from(socket.gethostname())


def broker_transport(settings: Settings) -> Transport | None:
    """None when no broker is set."""
    try:
        return AmqpTransport(settings.amqp_url.get_secret_value(), settings.ca_file) if settings.amqp_url else None
    except BrokerError as error:
        raise BadInput(str(error)) from None


def bridge_role(settings: Settings, port: str, transport: Transport, record: Path | None = None) -> Role:
    try:
        source = Port(port, settings.baud, settings.interval)
    except SourceError as error:
        raise BadInput(str(error)) from None
    limit = settings.spool_megabytes * 2**20
    return bridges.Bridge(settings.data, _station(settings), source, transport, record=record, spool_limit=limit).run


def _resend(context: typer.Context, settings: Settings, *, then_run: bool) -> bool:
    """Have the spool sent again, and say whether the command should end there."""
    station = _station(settings)
    running = {state.station: state.running for state in read_states(settings.data)}
    if station not in running:
        if then_run:
            return False
        key = "error.command.other_spool" if running else "error.command.no_spool"
        raise NotFound(key, folder=settings.data, station=station, others=list(running))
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


def _transport(context: typer.Context, settings: Settings) -> Transport:
    if transport := broker_transport(settings):
        return transport
    from dewline.db import Database, database
    from dewline.fields import first_field
    from dewline.observations.consumers import Direct, HistoryConsumer, LiveConsumer
    from dewline.observations.live import SqliteLive

    # No Redis: each line is in SQLite before the live consumer gets it, so a cache would add nothing.
    db = context.with_resource(Database(settings.data / database.FILE_NAME))
    return Direct(HistoryConsumer(db, settings, first_field(settings.crop)), LiveConsumer(db, SqliteLive(), settings))
