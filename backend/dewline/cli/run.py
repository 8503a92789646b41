"""`dewline run`, and the roles one at a time."""

import logging
import sqlite3
import threading

import typer

from dewline import stations
from dewline.cli.bridge import bridge_role, broker_transport
from dewline.cli.common import Host, Port, Serial, StationOption, Zone, open_hub, say
from dewline.errors import BadInput
from dewline.hub import Hub
from dewline.locales import message
from dewline.observations import amqp
from dewline.observations.consumers import Direct, LiveConsumer
from dewline.roles import Role, supervise

log = logging.getLogger(__name__)


def run(
    context: typer.Context,
    serial: Serial = None,
    station: StationOption = None,
    tz: Zone = None,
    host: Host = None,
    port: Port = None,
) -> None:
    """Run every role. Without --serial this is a hub with no bridge of its own."""
    hub = open_hub(context, serial=serial, station=station, tz=tz, host=host, port=port)
    supervise(hub_roles(hub, hub.settings.serial) | {"serve": _server(hub)})


def ingest(context: typer.Context, tz: Zone = None) -> None:
    """Store what arrives through RabbitMQ, and on the stations' MQTT topics. With mqtt_publish, publish too."""
    hub = open_hub(context, tz=tz)
    if not hub.settings.amqp_url and not hub.settings.mqtt_url:
        raise BadInput("error.command.ingest")
    supervise({"ingest": _ingest(hub)} | _mqtt(hub))


def worker(context: typer.Context, tz: Zone = None) -> None:
    """Run the jobs as their assets are updated."""
    supervise({"worker": _worker(open_hub(context, tz=tz))})


def serve(context: typer.Context, host: Host = None, port: Port = None) -> None:
    """Serve the API and the dashboard."""
    supervise({"serve": _server(open_hub(context, host=host, port=port))})


def hub_roles(hub: Hub, port: str | None) -> dict[str, Role]:
    """Every role but the web server. There is a bridge only if there is a port."""
    roles = {"ingest": _ingest(hub), "worker": _worker(hub)} | _mqtt(hub)
    if port:
        roles["bridge"] = bridge_role(hub.settings, port, broker_transport(hub.settings) or _direct(hub))
    return roles


def _direct(hub: Hub) -> Direct:
    return Direct(hub.history_consumer(), LiveConsumer(hub.db, hub.live, hub.settings, hub.now))


def _mqtt(hub: Hub) -> dict[str, Role]:
    """It runs beside the database, which has the topics, so its lines have no need of RabbitMQ."""
    settings = hub.settings
    if not settings.mqtt_url:
        if settings.mqtt_publish:
            raise BadInput("error.setting.publish_needs_url")
        return {}
    from dewline_edge.listener import Listener  # not at the top: most hubs need no paho
    from dewline_edge.mqtt import Broker, MqttError

    def topics() -> dict[str, str]:
        with hub.db.read() as connection:
            return stations.with_topics(connection)

    try:
        broker = Broker(settings.mqtt_url.get_secret_value(), settings.ca_file)
    except MqttError as error:
        raise BadInput(str(error)) from None
    listener = Listener(settings.data, broker, topics, _direct(hub), settings.spool_megabytes * 2**20)
    if not settings.mqtt_publish:
        return {"mqtt": listener.run}
    from dewline.publishing.publisher import Publisher

    return {"mqtt": listener.run, "publisher": Publisher(hub, broker).run}


def _worker(hub: Hub) -> Role:
    # A crop file may have been edited while nothing was running.
    hub.engine.trigger("crops")
    return hub.work


def _ingest(hub: Hub) -> Role:
    """Consume the broker's queues. With no broker the bridge calls the consumers, and only repairs are left to do."""
    if hub.settings.crop not in (crops := hub.crops.names()):
        raise BadInput("error.setting.bad", name="crop", problem=message("error.setting.choice", choices=crops))
    history, live = hub.history_consumer(), LiveConsumer(hub.db, hub.live, hub.settings, hub.now)
    if url := hub.settings.amqp_url:
        return lambda stop: amqp.consume(url.get_secret_value(), history, live, stop, hub.settings.ca_file)

    def repair(stop: threading.Event) -> None:
        pause = 0.0
        while not stop.wait(pause):
            try:
                pause = 0.05 if history.catch_up() else 1
            except sqlite3.Error as error:
                log.error("Cannot derive readings again: %s", error)
                pause = 30

    return repair


def _server(hub: Hub) -> Role:
    from dewline.web.server import Server  # not at the top: `ingest` and `worker` need no Flask

    server = Server(hub)
    say(f"Dewline is at {server.url} (data in {hub.settings.data}). Ctrl+C stops it.")
    return server.run
