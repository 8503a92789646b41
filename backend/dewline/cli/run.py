"""`dewline run`, and the roles one at a time."""

import typer

from dewline.cli.common import Host, Port, Serial, StationOption, Zone, open_hub, say
from dewline.errors import BadInput
from dewline.hub import Hub
from dewline.roles import hub_roles
from dewline.roles.supervision import Role, supervise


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
    chosen = {"ingest": hub_roles.ingest(hub), "worker": hub_roles.worker(hub)}
    if hub.settings.serial:
        chosen["bridge"] = hub_roles.bridge(hub, hub.settings.serial)
    supervise(chosen | {"serve": _server(hub)})


def ingest(context: typer.Context, tz: Zone = None) -> None:
    """Store what arrives through RabbitMQ."""
    hub = open_hub(context, tz=tz)
    if not hub.settings.amqp_url:
        raise BadInput("`ingest` reads from RabbitMQ: set DEWLINE_AMQP_URL. With no broker, use `dewline run`.")
    supervise({"ingest": hub_roles.ingest(hub)})


def worker(context: typer.Context, tz: Zone = None) -> None:
    """Run the jobs as their assets are updated."""
    supervise({"worker": hub_roles.worker(open_hub(context, tz=tz))})


def serve(context: typer.Context, host: Host = None, port: Port = None) -> None:
    """Serve the API and the dashboard."""
    supervise({"serve": _server(open_hub(context, host=host, port=port))})


def _server(hub: Hub) -> Role:
    from dewline.web.server import Server  # not at the top: `ingest` and `worker` need no Flask

    server = Server(hub)
    say(f"Dewline is at {server.url} (data in {hub.settings.data}). Ctrl+C stops it.")
    return server.run
