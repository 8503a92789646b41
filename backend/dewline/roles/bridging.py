"""A bridge as the settings describe it. Nothing here may import the hub, which a bridge alone has no room for."""

import socket
from pathlib import Path

from dewline.errors import BadInput
from dewline.settings import Settings
from dewline_edge.amqp import AmqpTransport
from dewline_edge.bridge import Bridge
from dewline_edge.broker import BrokerError
from dewline_edge.event import station_id_from
from dewline_edge.uplink import Transport


def station_of(settings: Settings) -> str:
    return settings.station or station_id_from(socket.gethostname())


def broker_transport(settings: Settings) -> Transport | None:
    """None when no broker is set."""
    try:
        return AmqpTransport(settings.amqp_url.get_secret_value(), settings.ca_file) if settings.amqp_url else None
    except BrokerError as error:
        raise BadInput(str(error)) from None


def make_bridge(settings: Settings, port: str, transport: Transport, record: Path | None = None) -> Bridge:
    return Bridge(
        settings.data,
        station_of(settings),
        port,
        transport,
        baud=settings.baud,
        interval=settings.interval,
        record=record,
        spool_limit=settings.spool_megabytes * 2**20,
    )
