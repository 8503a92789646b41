"""From readings to hours: check, then summarise."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dewline import times
from dewline.agronomy import quality
from dewline.agronomy.calibration import Columns
from dewline.channels import CHANNELS

# A channel's hour counts when its readings cover this share of it.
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
    stuck: int = 0  # temperature and humidity are a dead sensor's repeats, and must not be used
    more: Mapping[str, float] = {}  # the figures of the channels that have no attribute here

    def get(self, name: str) -> Any:
        """A figure of any channel, such as `humidity_max`, or None."""
        return getattr(self, name) if name in self._fields else self.more.get(name)

    @property
    def flat(self) -> tuple[float, float] | None:
        """The temperature and humidity, if neither moved in this hour."""
        if self.temperature_min is None or self.humidity_min is None:
            return None
        still = self.temperature_min == self.temperature_max and self.humidity_min == self.humidity_max
        return (self.temperature_min, self.humidity_min) if still else None


def summarise(readings: Columns) -> list[tuple[int, Hour]]:
    """Check and sum up the readings of several series in one pass. Each hour comes with its series number.

    Beside the calibrated columns, each reading has `series`, `hour`, its stream's `interval` and `wet_rh`.
    """
    if not len(readings["time"]):
        return []
    starts = (np.diff(readings["series"], prepend=-1) != 0) | (np.diff(readings["hour"], prepend=np.nan) != 0)
    group = np.cumsum(starts)
    flagged, jumps = quality.all_spikes(readings), quality.frost_jumps(readings)
    counts = {
        "readings": np.ones(len(group), int),
        "blanks": np.isnan(readings["temperature"] + readings["humidity"]),
        "spikes": np.any(list(flagged.values()), axis=0),
        "frost_jumps": jumps,
        "soil_beyond": readings["soil_beyond"] > 0,
    }
    flagged["temperature"] |= quality.after_frost_jump(readings, jumps)
    present = [name for name in CHANNELS if name in Hour._fields or not np.isnan(readings[name]).all()]
    values = pd.DataFrame({name: np.where(flagged.get(name, False), np.nan, readings[name]) for name in present})

    hours = aggregate(values, readings["interval"], group).join(pd.DataFrame(counts).groupby(group).sum())
    hours["time"] = readings["hour"][starts].astype(np.int64)
    hours["wet"] = (hours["humidity_median"] >= readings["wet_rh"][starts]).astype("Int64")
    hours["wet"] = hours["wet"].mask(hours["humidity_median"].isna())
    return list(zip(readings["series"][starts].astype(int).tolist(), _as_hours(hours), strict=True))


def aggregate(values: pd.DataFrame, spans: Any, hour: Any) -> pd.DataFrame:
    """Each hour's figures, from a column for each channel, the time that each row stands for, and each row's hour.

    Rows that are summaries themselves may bring their own extremes, in columns such as `temperature_min`.
    """
    channels = values.filter(list(CHANNELS))
    grouped = channels.groupby(hour)
    sums = [name for name in channels if CHANNELS[str(name)].summary == "sum"]

    def extremes(suffix: str) -> Any:
        return values.reindex(columns=channels.columns + suffix).fillna(channels.add_suffix(suffix)).groupby(hour)

    figures = [
        grouped.mean().assign(**grouped[sums].sum(min_count=1)),
        extremes("_min").min(),
        extremes("_max").max(),
        extremes("_q3")["temperature_q3"].quantile(0.75, interpolation="higher"),
        grouped["humidity"].quantile(0.5, interpolation="higher").rename("humidity_median"),
        (channels.notna().mul(spans, axis=0).groupby(hour).sum() / times.HOUR).clip(upper=1).add_suffix("_coverage"),
    ]
    return pd.concat(figures, axis="columns").round(4)


def _as_hours(table: pd.DataFrame) -> Iterator[Hour]:
    own = [name for name in Hour._fields if name not in Hour._field_defaults]
    later = [name for name in CHANNELS if name in table and name not in own]
    rows = table[own].astype(object)
    for index, row in enumerate(rows.where(rows.notna(), None).to_numpy().tolist()):
        more = {
            key: float(table[key].iat[index])
            for name in later
            if table[f"{name}_coverage"].iat[index]
            for key in (name, f"{name}_min", f"{name}_max", f"{name}_coverage")
        }
        yield Hour(*row)._replace(more=more)


def mark_stuck(hours: Sequence[Hour]) -> list[Hour]:
    """One station's hours, in order, with `stuck` set. That depends on at most STUCK_HOURS to each side."""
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
