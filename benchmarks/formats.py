"""Replay of each kind of file, against the floor and against stamped frames."""

import statistics
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import layouts, weather
from benchmarks.figures import Figure
from benchmarks.processes import timed
from benchmarks.throughput import against_floor, floor, size_of
from dewline import times
from tests.support import running

READINGS = 200_000
_COMMON = {"frames with rain": layouts.frames_with_rain, "JSON lines": layouts.json_lines, "CSV": layouts.csv}
_OTHERS = {
    "frames after Unix time": layouts.frames_after_unix_time,
    "CSV with decimal commas": layouts.portuguese_csv,
    "labelled text": layouts.labelled_text,
    "text on three lines": layouts.several_lines,
    "a row for each value": layouts.row_for_each_value,
    "a workbook": layouts.workbook,
}


def formats(folder: Path) -> Iterator[Figure]:
    start = times.parse("2025-03-01")
    samples = [weather.sample_at(start + n * weather.STEP) for n in range(READINGS)]
    for name, layout in _COMMON.items():
        floors = [floor(folder)]
        rate = READINGS / _seconds(folder, layout, samples)
        yield against_floor(f"Replay of 200,000 readings as {name}", rate, [*floors, floor(folder)], 35)

    frames = _seconds(folder, layouts.frames, samples)
    slower = {name: _seconds(folder, layout, samples) / frames for name, layout in _OTHERS.items()}
    every = ", ".join(f"{name} {ratio:.1f}" for name, ratio in slower.items())
    yield Figure("The slowest format, against frames", max(slower.values()), "times", "at most", 5, every)

    timed(folder / "eight", "replay", layouts.eight_channels(folder, samples), "--tz", "UTC")
    last = running.exported(folder / "eight", "readings")[-1]
    if unread := [channel for channel in ("rain", "leaf_wetness", "wind", "solar") if not last[channel]]:
        raise RuntimeError(f"Not read: {unread}")
    yield Figure("Disk for a reading of eight channels", size_of(folder / "eight") / READINGS, "B", "at most", 80)


def _seconds(folder: Path, layout: layouts.Layout, samples: Sequence[weather.Sample]) -> float:
    """The median of three replays, each into a new hub."""
    path, taken = layout(folder, samples), []
    for _ in range(3):
        with tempfile.TemporaryDirectory(dir=folder) as data:
            taken.append(timed(Path(data), "replay", path, "--tz", "UTC").seconds)
            if (stored := running.count(Path(data), "readings")) != len(samples):
                raise RuntimeError(f"{stored} of {len(samples)} readings were stored.")
    return statistics.median(taken)
