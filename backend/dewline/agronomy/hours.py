"""From readings to hours: check, then summarise."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from dewline import times
from dewline.agronomy import quality
from dewline.agronomy.calibration import CHANNELS, Columns

# An hour counts when it has this share of the readings expected.
MIN_COVERAGE = 0.5
# A healthy DHT11 holds one value for most of an hour, and fog may hold it for several.
STUCK_HOURS = 24
STUCK_HOURS_IF_LIGHT_MOVES = 10
_LIGHT_MOVED = 25


class Hour(NamedTuple):
    """The values of one clock hour that passed the checks on single values, and counts of those that did not."""

    time: int
    temperature: float | None
    temperature_min: float | None
    temperature_max: float | None
    temperature_q3: float | None  # reached for a quarter of the hour
    humidity: float | None
    humidity_min: float | None
    humidity_max: float | None
    humidity_median: float | None  # reached for half of the hour
    soil: float | None
    soil_min: float | None
    soil_max: float | None
    light: float | None
    light_min: float | None
    light_max: float | None
    wet: int | None
    temperature_coverage: float
    humidity_coverage: float
    readings: int
    blanks: int  # readings without temperature or humidity
    spikes: int
    frost_jumps: int
    soil_beyond: int
    stuck: int = 0  # temperature and humidity are a dead sensor's last words, and must not be used

    @property
    def flat(self) -> tuple[float, float] | None:
        """The temperature and humidity, if neither moved in this hour."""
        if self.temperature_min is None or self.humidity_min is None:
            return None
        still = self.temperature_min == self.temperature_max and self.humidity_min == self.humidity_max
        return (self.temperature_min, self.humidity_min) if still else None


def summarise(readings: Columns) -> list[tuple[int, Hour]]:
    """The hours of several series in one pass, each with its series number.

    Beside the calibrated columns, each reading has `series`, `hour`, its stream's `interval` and `wet_rh`.
    """
    if not len(readings["time"]):
        return []
    slipped = quality.slipped_bits(readings)
    spiked = {channel: slipped | quality.spikes(readings, channel) for channel in ("temperature", "humidity")}
    starts = (np.diff(readings["series"], prepend=-1) != 0) | (np.diff(readings["hour"], prepend=np.nan) != 0)
    group = np.cumsum(starts)

    table = pd.DataFrame({channel: readings[channel] for channel in CHANNELS})
    table["blanks"] = table["temperature"].isna() | table["humidity"].isna()
    table["spikes"] = spiked["temperature"] | spiked["humidity"]
    table["frost_jumps"] = quality.frost_jumps(readings)
    table["soil_beyond"] = readings["soil_beyond"] > 0
    spiked["temperature"] |= table.groupby(group)["frost_jumps"].cummax().to_numpy()
    for channel, flagged in spiked.items():
        table[channel] = table[channel].mask(flagged)
        table[f"{channel}_coverage"] = table[channel].notna() * readings["interval"] / times.HOUR

    grouped = table.groupby(group)
    values = grouped[list(CHANNELS)]
    hours = pd.concat(
        [
            values.mean(),
            values.min().add_suffix("_min"),
            values.max().add_suffix("_max"),
            grouped["temperature"].quantile(0.75, interpolation="higher").rename("temperature_q3"),
            grouped["humidity"].quantile(0.5, interpolation="higher").rename("humidity_median"),
            grouped[["temperature_coverage", "humidity_coverage"]].sum().clip(upper=1),
            grouped[["blanks", "spikes", "frost_jumps", "soil_beyond"]].sum(),
            grouped.size().rename("readings"),
        ],
        axis="columns",
    ).round(4)
    hours["time"] = readings["hour"][starts].astype(np.int64)
    hours["wet"] = (hours["humidity_median"] >= readings["wet_rh"][starts]).astype("Int64")
    hours["wet"] = hours["wet"].mask(hours["humidity_median"].isna())
    rows = hours[list(Hour._fields[:-1])].astype(object)
    series = readings["series"][starts].astype(int).tolist()
    return list(zip(series, (Hour(*row) for row in rows.where(rows.notna(), None).to_numpy().tolist()), strict=True))


def mark_stuck(hours: Sequence[Hour]) -> list[Hour]:
    """One station's hours, in order, with `stuck` set. A verdict looks at most STUCK_HOURS to each side."""
    marked = []
    runs = groupby(enumerate(hours), key=lambda each: (each[1].flat, each[1].time - each[0] * times.HOUR))
    for (flat, _), numbered in runs:
        run = [hour for _, hour in numbered]
        light = [value for hour in run for value in (hour.light_min, hour.light_max) if value is not None]
        light_moved = bool(light) and max(light) - min(light) >= _LIGHT_MOVED
        for hour in run:
            if len(run) >= STUCK_HOURS:
                # One reading an hour with no other channel is too little evidence to discard anything.
                stuck = bool(flat) and (hour.readings > 1 or hour.light is not None)
            else:
                stuck = bool(flat) and len(run) >= STUCK_HOURS_IF_LIGHT_MOVES and light_moved
            marked.append(hour if stuck == hour.stuck else hour._replace(stuck=int(stuck)))
    return marked
