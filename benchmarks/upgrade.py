"""A station-year that the first release stored, opened by this one."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import weather
from benchmarks.figures import Figure
from benchmarks.processes import started
from dewline import times
from tests.support import first_release, running
from tests.support.servers import free_port
from tests.support.waiting import until


def upgrade(folder: Path) -> Iterator[Figure]:
    weather.write_log(folder / "year.log", 365 * weather.A_DAY, times.now() // 1000 * 1000)
    _run_first_release(folder, "--data", folder / "hub", "replay", folder / "year.log", "--station", "s", "--tz", "UTC")
    port = free_port()

    def shows_progress() -> bool:
        return any(each["kind"] == "rederiving" for each in running.get(port, "/health")["hub"]["notices"])

    begun = time.monotonic()
    with started(folder / "hub", "run", "--port", port):
        until(lambda: running.get(port, "/stations/s/latest"), "a reading", 600, 0.05)
        served = time.monotonic() - begun
        if not shows_progress():
            raise RuntimeError("The hub's health does not say that it is deriving again.")
        until(lambda: not shows_progress(), "the hours and the risk", 600, 0.5)
        rest = f"hours and risk are derived again after {time.monotonic() - begun:.0f} s"
    yield Figure("Upgrade of a station-year: readings served after", served, "s", "at most", 10, rest)


def _run_first_release(folder: Path, *arguments: str | Path) -> None:
    source = first_release.unpack(folder / "first")
    path = os.pathsep.join(str(source / each) for each in ("backend", "edge"))
    environment = running.environment(PYTHONPATH=path)
    subprocess.run([*running.DEWLINE, *arguments], env=environment, stdout=subprocess.DEVNULL, check=True)
