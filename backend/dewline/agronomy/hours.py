"""From readings to hours: check, then summarise."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dewline import times
from dewline.agronomy import quality
from dewline.agronomy.calibration import Columns, Floats
from dewline.channels import CHANNELS, FIRST_VALUES

# A channel's hour counts when its readings cover this share of it.
MIN_COVERAGE = 0.5
# A healthy DHT11 holds one value for most of an hour, and fog may hold it for several.
STUCK_HOURS = 24
STUCK_HOURS_IF_LIGHT_MOVES = 10
_LIGHT_MOVED = 25
_QUANTILES = {"temperature": {"q3": 0.75}, "humidity": {"median": 0.5}}
# A shorter dispute between live streams is one bridge taking over from another.
_DOUBTFUL_FROM = 10 * times.MINUTE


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
    doubtful: int = 0  # live streams overlap and disagree, so it must not be used either
    imported: int = 0  # its humidity comes from a file
    wet_from: Literal["sensor", "rain", "humidity"] | None = None  # what decided `wet`
    wet_rh: float | None = None  # these three are the agronomy.wetness.Threshold in force
    ceiling: float | None = None
    fog_nights: int = 0
    leaf_fault: Literal["never_dries", "never_wet"] | None = None  # why the leaf sensor did not decide
    more: Mapping[str, float] = {}  # the figures of the channels that have no attribute here

    def get(self, name: str) -> Any:
        """A figure of any channel, such as `humidity_max`, or None."""
        return getattr(self, name) if name in self._fields else self.more.get(name)

    def counts(self, channel: str) -> bool:
        """Whether the models may use the hour's temperature or humidity."""
        return self.get(f"{channel}_coverage") >= MIN_COVERAGE and not self.stuck and not self.doubtful

    @property
    def flat(self) -> tuple[float, float] | None:
        """The temperature and humidity, if neither moved in this hour."""
        if self.temperature_min is None or self.humidity_min is None:
            return None
        still = self.temperature_min == self.temperature_max and self.humidity_min == self.humidity_max
        return (self.temperature_min, self.humidity_min) if still else None


def summarise(readings: Columns) -> list[Hour]:
    """Check and sum up one station's readings, as `observations.sources.read` gives them. `wetness` then sets `wet`."""
    if not len(readings["time"]):
        return []
    starts, hour = np.unique(readings["hour"], return_inverse=True)
    flagged, jumps = quality.all_spikes(readings), quality.frost_jumps(readings)
    counted = {
        "readings": np.ones(len(hour)),
        "blanks": readings["blank"],
        "spikes": np.any(list(flagged.values()), axis=0),
        "frost_jumps": jumps,
        "soil_beyond": readings["soil_beyond"],
    }
    flagged["temperature"] |= quality.after_frost_jump(readings, jumps)
    flagged["rain"] = readings.get("rain_after_gap", 0 * readings["time"]) > 0
    values = {name: np.where(flagged.get(name, False), np.nan, readings[name]) for name in CHANNELS}

    hours: dict[str, Any] = aggregate(values, hour, readings["span"], readings["stream"])
    hours |= {name: np.bincount(hour, column).astype(int) for name, column in counted.items()}
    from_file = np.where(np.isnan(values["humidity"]), 0, readings["span"] * (2 * readings["imported"] - 1))
    hours["imported"] = (np.bincount(hour, from_file) > 0).astype(int)
    hours["doubtful"] = (np.bincount(hour, readings["span"] * readings["disputed"]) >= _DOUBTFUL_FROM).astype(int)
    hours["time"] = starts.astype(np.int64)
    return list(_as_hours(hours))


def aggregate(values: Columns, hour: NDArray[np.intp], span: Floats, source: Floats) -> Columns:
    """Each hour's figures, for the channels that have values. `hour` numbers each row's hour, from 0.

    Rows that are summaries themselves may bring their own extremes, in columns such as `temperature_min`. The rows of
    one source weigh the same within an hour, and sources that follow each other weigh by the time that they cover.
    """
    size = hour.max(initial=-1) + 1
    share = np.unique(source * size + hour, return_inverse=True)[1]
    weight = (
        (np.bincount(share, span) / np.bincount(share))[share] if len(np.unique(source)) > 1 else np.ones(len(span))
    )
    figures = {}
    for name in values.keys() & CHANNELS.keys():
        if (seen := ~np.isnan(values[name])).any():
            own, hours, weights = values[name][seen], hour[seen], weight[seen]
            total = np.where((total := np.bincount(hours, weights, size)) > 0, total, np.nan)
            is_sum = CHANNELS[name].summary == "sum"
            figures[name] = (
                np.bincount(hours, own, size) + 0 * total if is_sum else np.bincount(hours, own * weights, size) / total
            )
            figures[f"{name}_coverage"] = np.minimum(np.bincount(hours, span[seen], size) / times.HOUR, 1)
            for suffix, part in ({"min": 0.0, "max": 1.0} | _QUANTILES.get(name, {})).items():
                given = values.get(f"{name}_{suffix}", values[name])[seen]
                figures[f"{name}_{suffix}"] = _quantile(
                    np.where(np.isnan(given), own, given), hours, weights, part, size
                )
    return {name: column.round(4) for name, column in figures.items()}


def _quantile(values: Floats, hour: NDArray[np.intp], weights: Floats, part: float, size: int) -> Floats:
    """For each hour, the lowest value that has more than `part` of the hour's weight at or below it."""
    if part in (0, 1):
        extreme = np.full(size, np.nan)
        (np.fmax if part else np.fmin).at(extreme, hour, values)
        return extreme
    order = np.lexsort((values, hour))
    totals = np.bincount(hour, weights, size)
    found = np.searchsorted(np.cumsum(weights[order]), np.cumsum(totals) - (1 - part - 1e-7) * totals, "right")
    return np.where(totals > 0, values[order][found.clip(max=len(values) - 1)], np.nan)


def _as_hours(columns: Mapping[str, NDArray[Any]]) -> Iterator[Hour]:
    absent: dict[str, Any] = {
        name: 0.0 if name.endswith("_coverage") else None for name in Hour._fields if name not in Hour._field_defaults
    }
    later = [name for name in columns if name not in Hour._fields and not name.startswith(FIRST_VALUES)]
    for row in zip(*(column.tolist() for column in columns.values()), strict=True):
        seen = {name: value for name, value in zip(columns, row, strict=True) if value == value}  # NaN is not
        more = {name: seen[name] for name in sorted(later) if name.removesuffix("_coverage") in seen}
        yield Hour(**absent | {name: seen[name] for name in seen.keys() & Hour._fields}, more=more)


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
