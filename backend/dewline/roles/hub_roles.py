"""The hub's roles, each a function that works until it is told to stop."""

import logging
import sqlite3
import threading

from dewline.errors import BadInput
from dewline.hub import Hub
from dewline.observations import amqp
from dewline.observations.consumers import Direct, LiveConsumer
from dewline.roles.bridging import broker_transport, make_bridge
from dewline.roles.supervision import Role
from dewline_edge.uplink import Transport

log = logging.getLogger(__name__)


def transport(hub: Hub) -> Transport:
    return broker_transport(hub.settings) or Direct(
        hub.history_consumer(), LiveConsumer(hub.db, hub.live, hub.settings, hub.now)
    )


def bridge(hub: Hub, port: str) -> Role:
    return make_bridge(hub.settings, port, transport(hub)).run


def worker(hub: Hub) -> Role:
    # A crop file may have been edited while nothing was running.
    hub.engine.trigger("crops")
    return hub.engine.serve


def ingest(hub: Hub) -> Role:
    """Consume the broker's queues. With no broker the bridge calls the consumers, and only repairs are left to do."""
    crops = hub.crops.names()
    if hub.settings.crop not in crops:
        raise BadInput(f"Bad setting crop: there is no {hub.settings.crop!r}. The crops are {', '.join(crops)}.")
    history, url = hub.history_consumer(), hub.settings.amqp_url
    if url:
        return lambda stop: amqp.consume(
            url.get_secret_value(),
            history,
            LiveConsumer(hub.db, hub.live, hub.settings, hub.now),
            stop,
            hub.settings.ca_file,
        )

    def repair(stop: threading.Event) -> None:
        pause = 0.0
        while not stop.wait(pause):
            try:
                pause = 0.05 if history.catch_up() else 1
            except sqlite3.Error as error:
                log.error("Cannot derive readings again: %s", error)
                pause = 30

    return repair
