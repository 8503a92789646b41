"""The time that each reading stands for, and which source speaks for that time when several overlap.

A reading stands for the time until its stream's next one, unless that is a gap. So an hour's coverage depends neither
on the number of its readings nor on one interval for the whole stream. Each result depends only on a few readings on
either side, so a few hours can be redone by themselves.
"""

import numpy as np
from numpy.typing import NDArray

from dewline import times
from dewline.agronomy.calibration import Floats
from dewline.agronomy.quality import Mask

# A pause this short is no gap, whatever the pace: a sensor may sleep between bursts of readings.
_SHORT_PAUSE = 15 * times.MINUTE
# A bridge and a terminal's log stamp the same line up to this far apart.
_SAME_MOMENT = 2 * times.SECOND
# A stream that pauses for longer has ended, as far as other sources are concerned.
_ENDED = 4 * times.HOUR


def pace(time: Floats, default: float) -> Floats:
    """The usual time between one stream's readings, around each.

    That is the lower median of the four nearest steps, so that a gap is no step. Three long steps in a row, though,
    are a slower pace from the first of them.
    """
    moments, index = np.unique(time, return_inverse=True)
    if len(moments) < 2:
        return np.full(len(time), float(default))
    padded = np.concatenate([[np.nan] * 2, moments[1:] - moments[:-1], [np.nan] * 3])
    steps = np.array([padded[shift : shift + len(moments)] for shift in range(5)])
    shortest, second = np.sort(steps[:4], axis=0)[:2]
    usual: Floats = np.fmax(np.fmax(shortest, second), steps[2:].min(axis=0))[index]
    return usual


def spans(time: Floats, usual: Floats) -> Floats:
    """The time that each of one stream's readings stands for, up to an hour. Those with the same stamp share it."""
    moments, index, sharing = np.unique(time, return_inverse=True, return_counts=True)
    step = np.diff(moments, append=np.inf)[index]
    whole = np.where(step <= np.maximum(1.5 * usual, _SHORT_PAUSE), step, usual)
    span: Floats = np.minimum(whole, times.HOUR) / sharing[index]
    return span


def held_until(time: Floats, span: Floats) -> Floats:
    """The time until which each of one stream's readings keeps lesser sources out.

    A stream's last reading holds only its own moment, so that a stream which follows it loses nothing.
    """
    moments, index, sharing = np.unique(time, return_inverse=True, return_counts=True)
    is_last = np.diff(moments, append=np.inf)[index] > _ENDED
    until: Floats = time + np.where(is_last, _SAME_MOMENT, span * sharing[index])
    return until


def outranked_by(time: Floats, until: Floats, rank: Floats) -> NDArray[np.intp]:
    """For each value of one channel, the index of a value from a better source that stands for its time, or -1.

    The values are in order of time, and the lowest rank is the best.
    """
    better = np.full(len(time), -1)
    for each in np.unique(rank)[:-1]:
        own = np.flatnonzero(rank == each)
        nearest = np.searchsorted(time[own], time + _SAME_MOMENT, "right") - 1
        covered: Mask = (rank > each) & (better < 0) & (nearest >= 0) & (time < until[own[nearest]])
        better[covered] = own[nearest[covered]]
    return better
