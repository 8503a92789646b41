"""Calibration: correcting what a sensor reports, by an offset or by two known points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dewline.channels import ANALOG, CHANNELS, MAX_COUNT, MM_PER_TIP
from dewline.errors import BadInput

Floats = NDArray[np.float64]
Columns = dict[str, Floats]

# Two points this close would turn the converter's noise into several percent.
LEAST_SPREAD = 50
PER_TIP = (0.05, 2)  # mm. The lower limit catches 0.01, which is a common gauge's tip in inches


class Calibration(NamedTuple):
    """In force from `since` until the channel's next: an offset, the counts at 0 % and 100 %, or mm for each tip."""

    channel: str
    since: int
    offset: float | None = None
    zero: float | None = None
    full: float | None = None
    id: int | None = None
    per_tip: float | None = None


def check(calibration: Calibration) -> None:
    name, _, offset, zero, full, _, per_tip = calibration
    adjustable = [each.id for each in CHANNELS.values() if each.max_offset or each.analog or each.id == "rain"]
    if name not in adjustable:
        raise BadInput("error.calibration.channel", channel=name, choices=adjustable)
    if name == "rain":
        if per_tip is None or not PER_TIP[0] <= per_tip <= PER_TIP[1]:
            raise BadInput("error.calibration.per_tip", least=PER_TIP[0], most=PER_TIP[1])
    elif limit := CHANNELS[name].max_offset:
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
            from_counts = percent_of(readings[channel.raw], channel.analog.zero, channel.analog.full)
            plain = np.where(np.isnan(from_counts), plain, from_counts)
        values = _with_tips(readings, calibrations) if name == "rain" else plain
        for _, since, offset, zero, full, *_ in (
            each for each in calibrations if each.channel == name and not each.per_tip
        ):
            is_offset = zero is None or full is None
            corrected = plain + (offset or 0) if is_offset else percent_of(counts_of(name, plain), zero, full)
            values = np.where(readings["time"] >= since, corrected, values)
        if channel.analog and channel.analog.fault_margin:
            beyond = np.abs(values - 50) > 50 + channel.analog.fault_margin
            values, done[f"{name}_beyond"] = np.where(beyond, np.nan, values), beyond.astype(np.float64)
        # Rounded, so that 84.9 + 5.1 is 90 and counts as wet. Adding 0 turns -0.0 into 0.0.
        done[name] = values.clip(channel.low, channel.high).round(4 if channel.summary == "sum" else 2) + 0.0
    return done


def _with_tips(readings: Columns, calibrations: Sequence[Calibration]) -> Floats:
    """Rain in mm. Only tips are calibrated: a source that gives mm has done that itself."""
    tips = readings.get("tips", readings["rain"] * np.nan)
    per_tip = np.full(len(tips), MM_PER_TIP)
    for each in calibrations:
        if each.per_tip:
            per_tip[readings["time"] >= each.since] = each.per_tip
    return np.where(np.isnan(tips), readings["rain"], tips * per_tip)


def percent_of(counts: Floats, zero: Any, full: Any) -> Any:
    return 100 * (counts - zero) / (full - zero)
