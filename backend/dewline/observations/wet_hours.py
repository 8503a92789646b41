"""Which hours are wet, for the `hourly` job.

The threshold is learnt from the year before, so a change to a past night can alter a year of later hours. A change to
the night in progress alters no threshold, and that usual case reads no history.
"""

import sqlite3
from collections.abc import Callable, Sequence

from dewline import times
from dewline.agronomy import wetness
from dewline.agronomy.days import date_of
from dewline.agronomy.hours import Hour
from dewline.agronomy.wetness import Learner, Threshold
from dewline.channels import DEFAULT_WET_RH
from dewline.observations import hours
from dewline.stations import Station, calibrations

_YEAR = (wetness.MEMORY.days + 2) * times.DAY


def update(
    connection: sqlite3.Connection, station: Station, before: dict[int, Hour], after: dict[int, Hour], *, afresh: bool
) -> None:
    """Judge the hours in `after`. Later hours that the change bears on join `before` and `after`.

    With `afresh`, no stored judgement is trusted to be current.
    """
    if station.wet_rh_by_hand:
        after |= {time: wetness.by_humidity(hour, Threshold(station.wet_rh)) for time, hour in after.items()}
        return
    changed = [time for time in before.keys() | after.keys() if afresh or _differs(before.get(time), after.get(time))]
    first = min(changed, default=times.LATEST)
    after |= {time: before[time] for time in after if time < first}
    if not changed:
        return

    has_leaf = "leaf_wetness" in hours.channels(connection, station) or any(
        "leaf_wetness" in hour.more for hour in after.values()
    )
    # With no leaf sensor to judge, the hour before is read only for the threshold that it holds.
    start = first - (wetness.LEAF_MEMORY if has_leaf else times.HOUR)
    stored = {hour.time: hour for hour in hours.between(connection, station, start, max(changed) + _YEAR)}
    gone = before.keys() - after.keys()
    current = [hour for time, hour in sorted((stored | after).items()) if time >= start and time not in gone]

    restarts = [each.since for each in calibrations.of(connection, station.id) if each.channel == "humidity"]
    tonight = None if afresh or restarts[-1:] > [first - times.DAY] else _tonight(station, stored, current, first)
    threshold_of = tonight or _learner(connection, station, current, start, restarts).threshold

    def in_force(hour: Hour) -> Threshold:
        return threshold_of(hour) if hour.time >= first else _threshold(hour)

    judged = wetness.mark_wet(current, in_force, station.wet_leaf)
    after |= {hour.time: hour for hour in judged if hour.time >= first}
    before |= {time: stored[time] for time in stored.keys() & after.keys()}


def _differs(stored: Hour | None, made: Hour | None) -> bool:
    """Whether an hour has come, gone or measured something else."""
    if stored is None or made is None or stored.wet_rh is None:
        return True
    return wetness.by_humidity(stored, Threshold()) != wetness.by_humidity(made, Threshold())


def _threshold(hour: Hour) -> Threshold:
    return Threshold(hour.wet_rh or DEFAULT_WET_RH, hour.ceiling, hour.fog_nights)


def _tonight(
    station: Station, stored: dict[int, Hour], current: Sequence[Hour], first: int
) -> Callable[[Hour], Threshold] | None:
    """The threshold already stored with the last night, if the change lies wholly within that night."""
    night = date_of(first, station.zone, wetness=True)
    judged = (
        hour for hour in stored.values() if hour.wet_rh and date_of(hour.time, station.zone, wetness=True) == night
    )
    known = {hour.imported: _threshold(hour) for hour in judged}
    later = (hour for hour in current if hour.time >= first)
    if all(hour.imported in known and date_of(hour.time, station.zone, wetness=True) == night for hour in later):
        return lambda hour: known[hour.imported]
    return None


def _learner(
    connection: sqlite3.Connection, station: Station, current: Sequence[Hour], start: int, restarts: Sequence[int]
) -> Learner:
    earlier = hours.humidity(connection, station, start - _YEAR, start)
    since = [(hour.time, hour.humidity, hour.imported) for hour in current if hour.humidity and hour.counts("humidity")]
    return Learner([*earlier, *since], station.zone, restarts)
