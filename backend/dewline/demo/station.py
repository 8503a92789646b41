"""The demo: a simulated station, played through the real bridge, in a data folder that holds nothing else."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dewline import times
from dewline.demo.board import SimulatedPort, Station
from dewline.demo.season import Season
from dewline.errors import BadInput, Failure
from dewline.settings import Settings
from dewline_edge.event import MAX_LINES, Line, RawEvent
from dewline_edge.uplink import Transport

STATION = "demo"
# Only a folder with this file in it is ever emptied. It holds the time at which the season ends.
MARK = "simulated-season"
SEASON_INTERVAL = 5 * times.MINUTE
# Nothing that leads to the user's broker, cache, phone, jobs or backups.
_INHERITED = ("tz", "language", "units", "host", "port", "password", "log_level")


def settings_within(real: Settings) -> Settings:
    inherited = {name: getattr(real, name) for name in _INHERITED}
    return Settings.model_validate(inherited | {"data": real.data / "demo", "station": STATION, "backup": {"keep": 0}})


@contextmanager
def season_in(settings: Settings, now: int, *, afresh: bool) -> Iterator[Season]:
    """Claim the demo's folder. With `afresh` it is emptied and the season ends now; else an earlier one goes on."""
    folder, mark = settings.data, settings.data / MARK
    folder.mkdir(exist_ok=True)
    if not mark.exists() and any(folder.iterdir()):
        raise BadInput(f"{folder} holds files that are not the demo's. Choose another place with --data.")
    with mark.open("a+") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Failure(f"A demo is already running in {folder}. Stop it, or give this one another --data.") from None
        if afresh or not mark.read_text().isdecimal():
            _empty(folder, but=mark)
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


def port(season: Season) -> SimulatedPort:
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


def _empty(folder: Path, but: Path) -> None:
    for path in set(folder.iterdir()) - {but}:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
