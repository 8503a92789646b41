"""Checks on single values. They flag values for the hourly summary to leave out, and change nothing that is stored.

Each takes one station's arrays, in order of time.
A flag depends only on the values within `reach` of the one checked, so a few hours can be redone by themselves.
"""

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
    index, values, gaps = _neighbourhoods(readings, channel)
    at_once, per_minute = CHANNELS[channel].spike or (np.inf, 0)
    values[gaps > _CLOSE] = np.nan
    # Only the few values next to a jump can be spikes, and only for those is a median worth its cost.
    near_jump = np.flatnonzero((np.abs(values[[1, 3]] - values[2]) > at_once).any(axis=0))
    values, gaps = values[:, near_jump], gaps[:, near_jump]
    limit = at_once + per_minute * np.fmin(gaps[1], gaps[3]) / times.MINUTE
    enough = np.count_nonzero(~np.isnan(values), axis=0) >= 3
    flagged = np.zeros(len(readings["time"]), bool)
    if len(near_jump):
        flagged[index[near_jump]] = enough & (np.abs(values[2] - np.nanmedian(values, axis=0)) > limit)
    return flagged


def slipped_bits(readings: Columns) -> Mask:
    """Readings with temperature and humidity both doubled or both halved, which passes a DHT's checksum.

    Warmer air is drier, so weather does not do this even from one hour to the next.
    """
    found = np.ones((2, len(readings["time"])), bool)
    for channel, least in (("temperature", 4), ("humidity", 10)):
        index, values, _ = _neighbourhoods(readings, channel)
        here, beside = values[2], values[[1, 3]]
        for row, factor in enumerate((2.0, 0.5)):
            fits = (np.abs(here - factor * beside) <= 0.12 * here) & (np.abs(here - beside) >= least)
            found[row] &= np.bincount(index[fits.all(axis=0)], minlength=found.shape[1]) > 0
    either: Mask = found[0] | found[1]
    return either


def frost_jumps(readings: Columns) -> Mask:
    """Readings where the temperature leaps from near freezing and stays: frost read as warmth, for a lost sign bit."""
    index, values, gaps = _neighbourhoods(readings, "temperature")
    earlier, before, here, after = values[:4]
    # Two cold values, since the way back from one stray 0 is a leap too.
    leapt = (np.fmax(earlier, before) < _FROST_BELOW) & (here - before > _FROST_JUMP) & (gaps[1] <= _CLOSE)
    flagged = np.zeros(len(readings["time"]), bool)
    flagged[index] = leapt & (after - before > _FROST_JUMP) & ~np.isnan(earlier)
    return flagged


def _neighbourhoods(readings: Columns, channel: str) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Where the channel has values; for each, the five values around it in its stream, and their distances in time."""
    index = np.flatnonzero(~np.isnan(readings[channel]))
    around = np.full((3, 5, len(index)), np.nan)
    around[:, 2] = [readings[name][index] for name in (channel, "time", "stream")]
    for shift in (1, 2):
        around[:, 2 - shift, shift:], around[:, 2 + shift, :-shift] = around[:, 2, :-shift], around[:, 2, shift:]
    values, moments, stream = around
    gaps = np.abs(moments - moments[2])
    unrelated = (stream != stream[2]) | (gaps > reach(readings["interval"][index]))
    values[unrelated] = gaps[unrelated] = np.nan
    return index, values, gaps
