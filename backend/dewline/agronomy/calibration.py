"""Calibration: correcting what a sensor reports, by an offset or by two known points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dewline.channels import ANALOG, CHANNELS, MAX_COUNT
from dewline.errors import BadInput

Floats = NDArray[np.float64]
Columns = dict[str, Floats]

# Two points this close would turn the converter's noise into several percent.
LEAST_SPREAD = 50


class Calibration(NamedTuple):
    """In force from `since` until the channel's next: an offset, or the counts at 0 % and 100 %."""

    channel: str
    since: int
    offset: float | None = None
    zero: float | None = None
    full: float | None = None
    id: int | None = None


def check(calibration: Calibration) -> None:
    name, _, offset, zero, full, _ = calibration
    adjustable = [each.id for each in CHANNELS.values() if each.max_offset or each.analog]
    if name not in adjustable:
        raise BadInput("error.calibration.channel", channel=name, choices=adjustable)
    if limit := CHANNELS[name].max_offset:
        if offset is None or not abs(offset) <= limit:
            raise BadInput("error.calibration.offset", channel=name, limit=limit)
    elif zero is None or full is None or not (0 <= zero <= MAX_COUNT and 0 <= full <= MAX_COUNT):
        raise BadInput("error.calibration.points", channel=name, most=MAX_COUNT)
    elif abs(zero - full) < LEAST_SPREAD:
        raise BadInput("error.calibration.spread", channel=name, zero=zero, full=full, least=LEAST_SPREAD)


def counts_of(channel: str, percent: Any) -> Any:
    """The counts behind a percentage, or an array of them, that was worked out over the converter's whole range."""
    analog = ANALOG[channel]
    return analog.zero + (analog.full - analog.zero) * percent / 100


def calibrate(readings: Columns, calibrations: Sequence[Calibration]) -> Columns:
    """Apply calibrations, given oldest first. `<channel>_beyond` marks the values dropped as failed reads."""
    done = dict(readings)
    for name, channel in CHANNELS.items():
        plain = readings[name]
        if channel.analog:
            from_counts = _percent(readings[channel.raw], channel.analog.zero, channel.analog.full)
            plain = np.where(np.isnan(from_counts), plain, from_counts)
        values = plain
        for _, since, offset, zero, full, _ in (each for each in calibrations if each.channel == name):
            is_offset = zero is None or full is None
            corrected = plain + (offset or 0) if is_offset else _percent(counts_of(name, plain), zero, full)
            values = np.where(readings["time"] >= since, corrected, values)
        if channel.analog and channel.analog.fault_margin:
            beyond = np.abs(values - 50) > 50 + channel.analog.fault_margin
            values, done[f"{name}_beyond"] = np.where(beyond, np.nan, values), beyond.astype(np.float64)
        # Rounded, so that 84.9 + 5.1 is 90 and counts as wet. Adding 0 turns -0.0 into 0.0.
        done[name] = values.clip(channel.low, channel.high).round(2) + 0.0
    return done


def _percent(counts: Floats, zero: Any, full: Any) -> Any:
    return 100 * (counts - zero) / (full - zero)
