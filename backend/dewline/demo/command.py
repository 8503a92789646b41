"""`dewline demo`."""

from typing import Annotated

import typer

from dewline import times
from dewline.cli.common import Host, Port, load_settings, say
from dewline.demo import station as simulation
from dewline.errors import BadInput
from dewline.roles.bridging import broker_transport, make_bridge
from dewline.roles.supervision import supervise
from dewline.settings import Settings

AsBridge = Annotated[
    bool, typer.Option("--bridge", help="Run no hub: send the simulated station to the broker in DEWLINE_AMQP_URL.")
]


def demo(context: typer.Context, host: Host = None, port: Port = None, bridge: AsBridge = False) -> None:
    """Serve the dashboard on a simulated station and season. Each start is a fresh one, apart from your real data."""
    real = load_settings(context, host=host, port=port)
    (_bridge if bridge else _hub)(real)


def _hub(real: Settings) -> None:
    # Not at the top: a bridge needs none of the hub.
    from dewline.demo import farm
    from dewline.hub import Hub
    from dewline.roles import hub_roles
    from dewline.web.guard import is_loopback
    from dewline.web.server import Server

    if not is_loopback(real.host) and not real.password:
        raise BadInput(f"Serving the demo on {real.host} needs a password. Give one in DEWLINE_PASSWORD.")
    settings = simulation.settings_within(real)
    with simulation.season_in(settings, times.now(), afresh=True) as season, Hub(settings) as hub:
        server = Server(hub)
        say("Simulating a station and eight weeks of weather. None of it is real.")
        farm.fill(hub, season)
        with simulation.port(season) as station:
            say(f"The demo is at {server.url} (data in {settings.data}). Ctrl+C stops it.")
            bridge = hub_roles.bridge(hub, station.path)
            supervise(
                {
                    "serve": server.run,
                    "ingest": hub_roles.ingest(hub),
                    "worker": hub_roles.worker(hub),
                    "bridge": bridge,
                }
            )


def _bridge(real: Settings) -> None:
    transport = broker_transport(real)
    if not transport:
        raise BadInput("--bridge sends to a hub through RabbitMQ. Set DEWLINE_AMQP_URL.")
    settings = simulation.settings_within(real)
    with simulation.season_in(settings, times.now(), afresh=False) as season, simulation.port(season) as station:
        say(f"Sending the simulated station {simulation.STATION} to RabbitMQ.")
        supervise({"bridge": make_bridge(settings, station.path, simulation.Simulated(transport, season)).run})
