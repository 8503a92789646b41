"""Rain since the reading before, from the other forms that gauges report. The limits here are Dewline's own.

Each function takes one gauge's values in order of time. NaN means that the amount is not known.
"""

import numpy as np

from dewline import times
from dewline.agronomy.calibration import Floats
from dewline.agronomy.quality import Mask

# More than this in an hour is a fault. The limit grows with the square root of the time, as heavy rain does.
_HEAVIEST_HOUR = 150
# A counter that drops has restarted from zero only if what it now shows could have fallen at this many mm an hour.
_HEAVIEST_AFTER_RESET = 60
_FEW_TIPS = 2  # mm


def from_counter(time: Floats, total: Floats, day: Floats) -> Floats:
    """From a running total in mm that may reset, wrap or glitch. `day` numbers each reading's local day.

    >>> ten_minutes, same_day = np.arange(6) * 600_000.0, np.zeros(6)
    >>> from_counter(ten_minutes, np.array([115, 49, 115, 116, 0.5, 2]), same_day).tolist()
    [nan, nan, 0.0, 1.0, 0.5, 1.5]
    """
    sound = ~_glitches(total, day)
    now, before, hours = total[sound], _previous(total[sound]), _hours_since(time[sound])
    restarted = (now < before / 2) & (now <= np.maximum(_HEAVIEST_AFTER_RESET * hours, _FEW_TIPS))
    depth = np.full(len(total), np.nan)
    depth[sound] = _possible(np.where(now < before, np.where(restarted, now, 0), now - before), hours)
    return depth


def tips_between(time: Floats, tips: Floats, boot: Floats, mm_per_tip: float) -> Floats:
    """From the firmware's count of tips, which starts again at each boot. A frame's checksum rules out a glitch."""
    restarted = (tips < _previous(tips)) | (np.abs(boot - _previous(boot)) > 0)
    since = np.where(restarted, tips, tips - _previous(tips))
    return np.where(np.isnan(_possible(since * mm_per_tip, _hours_since(time))), np.nan, since)


def from_rate(time: Floats, rate: Floats, pace: Floats) -> Floats:
    """From mm an hour. A rate says nothing of a gap in the readings, so after one it stands for a single step."""
    step = np.diff(time, prepend=-np.inf)
    return rate * np.where(step <= 1.5 * pace, step, pace) / times.HOUR


def after_long_gap(time: Floats, pace: Floats) -> Mask:
    """The readings whose rain fell at some time in a gap of over an hour, so that it belongs to no one hour."""
    return np.diff(time, prepend=time[:1]) > np.maximum(65 * times.MINUTE, 1.5 * pace)


def _glitches(total: Floats, day: Floats) -> Mask:
    """Single values that leave the line and come back to about where it was."""
    before, after = _previous(total), _previous(total[::-1])[::-1]
    away = np.maximum(before - total, total - after)
    # A daily total that drops to nothing at midnight can look the same, in light rain.
    may_be_reset = (_previous(day) != _previous(day[::-1])[::-1]) & (np.minimum(total, after) <= _FEW_TIPS)
    returns = (after >= before) & (away > after - before)
    found: Mask = returns & ~(may_be_reset & (before <= _FEW_TIPS))
    return found


def _possible(depth: Floats, hours: Floats) -> Floats:
    return np.where(depth <= np.maximum(_HEAVIEST_HOUR * np.sqrt(hours), _FEW_TIPS), depth, np.nan)


def _hours_since(time: Floats) -> Floats:
    return (time - _previous(time)) / times.HOUR


def _previous(values: Floats) -> Floats:
    return np.concatenate([[np.nan], values])[:-1]
