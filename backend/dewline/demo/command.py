"""`dewline demo`: a simulated station, played through the real bridge, in a data folder that holds nothing else."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from filelock import FileLock, Timeout

from dewline import times
from dewline.cli.bridge import bridge_role, broker_transport
from dewline.cli.common import Host, Port, load_settings, say
from dewline.demo.simulation import Season, SimulatedPort, Station
from dewline.errors import BadInput, Failure
from dewline.locales import message, render
from dewline.roles import supervise
from dewline.settings import Settings
from dewline_edge.event import MAX_LINES, Line, RawEvent
from dewline_edge.uplink import Transport

if TYPE_CHECKING:
    from dewline.fields.records import Kind
    from dewline.hub import Hub

STATION = "demo"
# Only a folder with this file in it is ever emptied. It holds the time at which the season ends.
MARK = "simulated-season"
SEASON_INTERVAL = 5 * times.MINUTE
# The only settings taken from the real hub. None leads to the user's broker, cache, phone, jobs or backups.
_INHERITED = ("tz", "language", "units", "host", "port", "password", "log_level")
_LATITUDE = -15.8  # for the water balance. With no longitude, no forecast is fetched.
# By days before the season's end. Two wet spells each wash off a spray, and the one against whitefly still holds.
_RECORDS: "list[tuple[int, Kind, dict[str, Any]]]" = [
    (48, "stage", {"stage": "VE"}),
    (35, "irrigation", {"value": 20}),
    (30, "spray", {"targets": ["soybean_rust"], "spray_kind": "protectant", "days": 10}),
    (17, "spray", {"targets": ["soybean_rust"], "spray_kind": "protectant", "days": 21}),
    (6, "stage", {"stage": "R3"}),
    (6, "irrigation", {"value": 20}),
    (4, "count", {"targets": ["stink_bug"], "value": 0.5}),
    (3, "spray", {"targets": ["whitefly"], "spray_kind": "systemic"}),
]

AsBridge = Annotated[
    bool, typer.Option("--bridge", help="Run no hub: send the simulated station to the broker in DEWLINE_AMQP_URL.")
]


def demo(context: typer.Context, host: Host = None, port: Port = None, bridge: AsBridge = False) -> None:
    """Serve the dashboard on a simulated station and season. It starts afresh each time, and leaves your data alone."""
    real = load_settings(context, host=host, port=port)
    (_bridge if bridge else _hub)(real)


def _hub(real: Settings) -> None:
    from dewline.cli.run import hub_roles  # not at the top: a bridge needs none of the hub
    from dewline.hub import Hub
    from dewline.web.guard import is_loopback
    from dewline.web.server import Server

    if not is_loopback(real.host) and not real.password:
        raise BadInput("error.command.demo_password", host=real.host)
    settings = settings_within(real)
    with season_in(settings, times.now(), afresh=True) as season, Hub(settings) as hub:
        server = Server(hub)
        say("Simulating a station and eight weeks of weather. None of it is real.")
        fill(hub, season)
        with port_of(season) as station:
            say(f"The demo is at {server.url} (data in {settings.data}). Ctrl+C stops it.")
            supervise({"serve": server.run} | hub_roles(hub, station.path))


def _bridge(real: Settings) -> None:
    if not (transport := broker_transport(real)):
        raise BadInput("error.command.demo_broker")
    settings = settings_within(real)
    with season_in(settings, times.now(), afresh=False) as season, port_of(season) as station:
        say(f"Sending the simulated station {STATION} to RabbitMQ.")
        supervise({"bridge": bridge_role(settings, station.path, Simulated(transport, season))})


def fill(hub: "Hub", season: Season) -> None:
    """Leave the hub as a grower would have: a season of readings, a confirmed field and its records."""
    from dewline import fields, stations
    from dewline.fields import records

    hub.history_consumer().store(past_events(season))
    crops, today = hub.crops, times.to_datetime(season.end, hub.settings.tz).date()
    # The first whole day of readings.
    planted = times.to_datetime(season.start + times.DAY, hub.settings.tz).date()
    with hub.db.write() as connection:
        name, harvest = render(message("demo.field"), hub.settings.language), planted + timedelta(days=120)
        stations.update(connection, STATION, latitude=_LATITUDE)
        fields.update(connection, crops, STATION, name=name, planted=planted, harvest=harvest, soil="sandy-loam")
        for days_ago, kind, values in _RECORDS:
            records.add(connection, crops, season.end, STATION, kind, date=today - timedelta(days=days_ago), **values)
    hub.run_pending_jobs()
    # The worker does these as it starts, rather than at their next turn on the clock.
    hub.engine.trigger("outlook")
    hub.engine.trigger("alerts")


def settings_within(real: Settings) -> Settings:
    inherited = {name: getattr(real, name) for name in _INHERITED}
    return Settings.model_validate(inherited | {"data": real.data / "demo", "station": STATION, "backup": {"keep": 0}})


@contextmanager
def season_in(settings: Settings, now: int, *, afresh: bool) -> Iterator[Season]:
    """Claim the demo's folder. With `afresh` it is emptied and the season ends now; else an earlier one goes on."""
    folder, mark = settings.data, settings.data / MARK
    folder.mkdir(exist_ok=True)
    if not mark.exists() and any(folder.iterdir()):
        raise BadInput("error.command.demo_folder", folder=folder)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(mark, blocking=False))
        except Timeout:
            raise Failure("error.command.demo_running", folder=folder) from None
        if afresh or not mark.read_text().isdecimal():
            for path in set(folder.iterdir()) - {mark}:
                (shutil.rmtree if path.is_dir() and not path.is_symlink() else Path.unlink)(path)
            mark.write_text(str(now))
        yield Season(int(mark.read_text()), settings.tz)


def past_events(season: Season) -> list[RawEvent]:
    """The season as a bridge would have sent it. The same season is the same stream, so a hub stores it once."""
    lines = [
        Line(n, time, time - season.start, True, frame.removesuffix(b"\n"))
        for n, (time, frame) in enumerate(season.lines(SEASON_INTERVAL), start=1)
    ]
    name = f"season-{season.end}"
    batches = (lines[first : first + MAX_LINES] for first in range(0, len(lines), MAX_LINES))
    return [RawEvent(STATION, name, name, batch, {"host": "simulator", "simulated": True}) for batch in batches]


def port_of(season: Season) -> SimulatedPort:
    station = Station(boot=3)
    return SimulatedPort(lambda: station.frame(season.sample(times.now())))


class Simulated:
    """A transport that sends the season first, and marks everything as simulated."""

    def __init__(self, transport: Transport, season: Season) -> None:
        self._transport = transport
        self._past = past_events(season)

    def send(self, event: RawEvent, *, live: bool) -> None:
        while self._past:
            self._transport.send(self._past[0], live=False)
            del self._past[0]
        self._transport.send(replace(event, report={**(event.report or {}), "simulated": True}), live=live)

    def idle(self) -> None:
        self._transport.idle()

    def close(self) -> None:
        self._transport.close()
