"""Measure, and print a table. Name groups to run only those: `python -m benchmarks replay latency`."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import assets, fleet, formats, history, peer, station, throughput, upgrade
from benchmarks.figures import Figure


def triggers(_: Path) -> Iterator[Figure]:
    yield Figure("Asset event to job start, median", assets.start_in_process_ms(), "ms", "at most", 15)
    yield Figure("The same across processes", assets.start_across_processes_ms(), "ms", "at most", 250)
    yield Figure("CPU of an idle worker", assets.idle_cpu_percent(), "% of a core", "at most", 1)


GROUPS: dict[str, Callable[[Path], Iterator[Figure]]] = {
    "replay": throughput.replay,
    "formats": formats.formats,
    "peer": peer.peer,
    "drain": throughput.drain,
    "latency": station.latency,
    "triggers": triggers,
    "quiet": station.quiet_day,
    "memory": history.memory,
    "history": history.history,
    "upgrade": upgrade.upgrade,
    "fleet": partial(fleet.fleet, 2000),
    "half-fleet": partial(fleet.fleet, 1000),
}


def main(names: list[str]) -> None:
    if unknown := set(names) - GROUPS.keys():
        sys.exit(f"No such group: {', '.join(unknown)}. There are: {', '.join(GROUPS)}.")
    print("| Figure | Measured | Target | |\n| --- | --- | --- | --- |")
    missed = 0
    for name in names or GROUPS:
        with tempfile.TemporaryDirectory() as folder:
            for figure in GROUPS[name](Path(folder)):
                missed += not figure.holds
                remarks = "; ".join(filter(None, ("" if figure.holds else "MISSED", figure.detail)))
                target = "" if figure.target is None else f"{figure.bound} {figure.target:g}"
                cells = (figure.name, f"{figure.value:.3g} {figure.unit}", target, remarks)
                print(f"| {' | '.join(cells)} |", flush=True)
    sys.exit(f"{missed} missed." if missed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
