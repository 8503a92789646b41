"""Checks on single values. They flag values for the hourly summary to leave out, and change nothing that is stored.

Each takes one station's arrays, in order of time.
A flag depends only on the values within `reach` of the one checked, so a few hours can be redone by themselves.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dewline import times
from dewline.agronomy.calibration import Columns, Floats
from dewline.channels import CHANNELS

Mask = NDArray[np.bool_]
AIR = ("temperature", "humidity")  # measured by one sensor, so they fail together

# Further apart than this, as in an hourly file, real weather can jump by any amount.
_CLOSE = 15 * times.MINUTE
_FROST_BELOW, _FROST_JUMP = 3.0, 8.0


def reach(interval: Floats | float) -> Floats:
    """How far away a reading may be and still count as a neighbour, at this pace."""
    return np.clip(np.multiply(interval, 3.0), 2 * times.MINUTE, 65 * times.MINUTE)


def all_spikes(readings: Columns) -> dict[str, Mask]:
    """For each channel that has spike limits. A DHT's slipped bit spoils its temperature and its humidity."""
    found = {name: spikes(readings, name) for name, channel in CHANNELS.items() if channel.spike}
    slipped = slipped_bits(readings)
    return found | {name: found[name] | slipped for name in AIR}


def after_frost_jump(readings: Columns, jumps: Mask) -> Mask:
    """A frost jump spoils the temperature for the rest of its hour."""
    spoilt = jumps.copy()
    for index in np.flatnonzero(jumps):
        spoilt[index:] |= readings["hour"][index:] == readings["hour"][index]
    return spoilt


def spikes(readings: Columns, channel: str) -> Mask:
    """Values far from the median of themselves and two neighbours each side. A lasting step is no spike."""
    at_once, per_minute = CHANNELS[channel].spike or (np.inf, 0)
    flagged = np.zeros(len(readings["time"]), bool)
    if near := _near_jumps(readings, channel, at_once):
        rows, values, gaps = near
        values[gaps > _CLOSE] = np.nan
        jumped = (np.abs(values[[1, 3]] - values[2]) > at_once).any(axis=0)
        enough = np.count_nonzero(~np.isnan(values), axis=0) >= 3
        limit = at_once + per_minute * np.fmin(gaps[1], gaps[3]) / times.MINUTE
        flagged[rows] = jumped & enough & (np.abs(values[2] - np.nanmedian(values, axis=0)) > limit)
    return flagged


def slipped_bits(readings: Columns) -> Mask:
    """Readings with temperature and humidity both doubled or both halved, which passes a DHT's checksum.

    Warmer air is drier, so weather does not do this even from one hour to the next.
    """
    found = np.ones((2, len(readings["time"])), bool)
    for channel, least in (("temperature", 4), ("humidity", 10)):
        if not (near := _near_jumps(readings, channel, least)):
            return np.zeros(found.shape[1], bool)
        here, beside = near.values[2], near.values[[1, 3]]
        for row, factor in enumerate((2.0, 0.5)):
            fits = (np.abs(here - factor * beside) <= 0.12 * here) & (np.abs(here - beside) >= least)
            found[row] &= np.bincount(near.rows[fits.all(axis=0)], minlength=found.shape[1]) > 0
    either: Mask = found[0] | found[1]
    return either


def frost_jumps(readings: Columns) -> Mask:
    """Readings where the temperature leaps from near freezing and stays: frost read as warmth, for a lost sign bit."""
    flagged = np.zeros(len(readings["time"]), bool)
    if near := _near_jumps(readings, "temperature", _FROST_JUMP):
        earlier, before, here, after = near.values[:4]
        # Two cold values, since the way back from one stray 0 is a leap too.
        leapt = (np.fmax(earlier, before) < _FROST_BELOW) & (here - before > _FROST_JUMP) & (near.gaps[1] <= _CLOSE)
        flagged[near.rows] = leapt & (after - before > _FROST_JUMP) & ~np.isnan(earlier)
    return flagged


class _Neighbourhoods(NamedTuple):
    """A column for each of some readings, and five rows: the reading itself, between two neighbours on each side."""

    rows: NDArray[np.intp]  # of those readings
    values: Floats  # NaN for a neighbour that is too far off, or from another stream
    gaps: Floats  # in time, from the middle one


def _near_jumps(readings: Columns, channel: str, least: float) -> _Neighbourhoods | None:
    """Every check looks for a jump, so only the few values on either side of one are worth a closer look."""
    present = np.flatnonzero(~np.isnan(readings[channel]))
    seen = readings[channel][present]
    if not len(jumps := np.flatnonzero(np.abs(seen[1:] - seen[:-1]) >= least)):
        return None
    places = np.union1d(jumps, jumps + 1) + np.arange(-2, 3)[:, None]
    rows = present.take(places, mode="clip")
    values, moments, stream = (readings[name][rows] for name in (channel, "time", "stream"))
    gaps = np.abs(moments - moments[2])
    unrelated = (places < 0) | (places >= len(present)) | (stream != stream[2])
    unrelated |= gaps > reach(readings["interval"][rows[2]])
    values[unrelated] = gaps[unrelated] = np.nan
    return _Neighbourhoods(rows[2], values, gaps)
