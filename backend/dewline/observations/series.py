"""A channel over a range, reduced to what a chart can show; and which way each channel is heading."""

import math
import sqlite3
import statistics
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dewline import times
from dewline.agronomy import quality
from dewline.agronomy.calibration import Floats
from dewline.channels import CHANNELS
from dewline.errors import BadInput
from dewline.observations import hours, readings, sources
from dewline.stations import Station
from dewline.times import DAY, HOUR, MINUTE, SECOND

MOST_STEPS = 1000
LONGEST_YEARS = 20
# Past either of these a series is drawn from the hours, whose cost does not depend on the station's interval.
_MOST_READINGS = 9_000  # a day, at the usual 10 s
_LONGEST_FROM_READINGS = 2 * DAY
_STEPS = (
    *(count * SECOND for count in (1, 2, 5, 10, 15, 30)),
    *(count * MINUTE for count in (1, 1.5, 2, 3, 5, 10, 15, 30)),
    *(count * HOUR for count in (1, 2, 3, 4, 6, 8, 12)),
    *(count * DAY for count in range(1, 9)),
)
_TREND_SAMPLE = 5 * MINUTE


class Point(NamedTuple):
    """One step. A point with nothing but its time starts a gap."""

    time: int
    mean: float | None = None
    min: float | None = None
    max: float | None = None
    flagged: bool = False
    flagged_value: float | None = None


class Series(NamedTuple):
    source: Literal["readings", "hours"]
    step: int
    points: list[Point]


def of(connection: sqlite3.Connection, station: Station, channel: str, start: int, stop: int) -> Series:
    if not 0 < stop - start <= LONGEST_YEARS * 366 * DAY:
        raise BadInput("error.series_range", years=LONGEST_YEARS)
    detailed = stop - start <= _LONGEST_FROM_READINGS and (
        readings.first_time(connection, station, start, _MOST_READINGS, before=stop) is None
    )
    step = int(next(each for each in _STEPS if each * MOST_STEPS >= stop - start and (detailed or each >= HOUR)))
    # Steps start on the local clock's round times, so they stay put as a live range slides.
    origin = start - (start + times.offset_at(start, station.zone)) % step
    if detailed:
        return Series("readings", step, list(_from_readings(connection, station, channel, start, stop, origin, step)))
    return Series("hours", step, list(_from_hours(connection, station, channel, stop, origin, step)))


def hour_after(connection: sqlite3.Connection, station: Station, start: int, stop: int, count: int) -> int | None:
    """When the stored hour starts that follows the range's first `count`, if there is one."""
    query = "SELECT time FROM hours WHERE station = ? AND time >= ? AND time < ? ORDER BY time LIMIT 1 OFFSET ?"
    row = connection.execute(query, (station.number, start, stop, count)).fetchone()
    return row[0] if row else None


def trends(connection: sqlite3.Connection, station: Station) -> dict[str, float | None]:
    """Each channel's change over the hour up to the last reading. None with less than half an hour of readings."""
    found: dict[str, float | None] = dict.fromkeys(CHANNELS)
    last = readings.last_time(connection, station)
    first = None if last is None else readings.first_time(connection, station, last - HOUR)
    if last is None or first is None or last - first < 30 * MINUTE:
        return found
    # The medians of a few minutes at each end, so that one bad value cannot reverse the trend.
    ends = [
        readings.columns(connection, station, start, start + _TREND_SAMPLE + 1)
        for start in (first, last - _TREND_SAMPLE)
    ]
    early, late = (_median(end["time"]) for end in ends)
    for channel in found:
        before, after = (_median(end[channel]) for end in ends)
        change = (after - before) * HOUR / (late - early)
        found[channel] = None if math.isnan(change) else round(change, 1) + 0.0
    return found


def _median(values: Floats) -> float:
    return float(statistics.median([value for value in values.tolist() if not math.isnan(value)] or [math.nan]))


def _from_readings(
    connection: sqlite3.Connection, station: Station, channel: str, start: int, stop: int, origin: int, step: int
) -> Iterator[Point]:
    # From the start of the hour, since a frost jump spoils the rest of its hour.
    found = sources.read(connection, station, times.hour_of(start, station.zone), stop)
    flagged = quality.all_spikes(found).get(channel, found.get(f"{channel}_beyond", 0 * found["time"]) > 0)
    if channel == "temperature":
        flagged |= quality.after_frost_jump(found, quality.frost_jumps(found))
    if channel in quality.AIR:
        stuck = [
            hour.time for hour in hours.between(connection, station, start - HOUR, stop) if hour.stuck or hour.doubtful
        ]
        flagged = (flagged | np.isin(found["hour"], stuck)) & ~np.isnan(found[channel])
    if (struck := found.get(f"{channel}_struck")) is not None:
        flagged |= ~np.isnan(struck)
        found[channel] = np.where(np.isnan(struck), found[channel], struck)
    shown = (found["time"] >= start) & (found["time"] < stop) & (flagged | ~np.isnan(found[channel]))
    if not shown.any():
        return iter(())
    moments, values, flagged = found["time"][shown], found[channel][shown], flagged[shown]
    slots = (moments - (moments - origin) % step).astype(np.int64)
    firsts = np.flatnonzero(np.diff(slots, prepend=slots[0] - 1))
    good, bad = np.where(flagged, np.nan, values), np.where(flagged, values, np.nan)
    columns = (
        np.add.reduceat(np.nan_to_num(good), firsts) if CHANNELS[channel].summary == "sum" else _means(good, firsts),
        np.fmin.reduceat(good, firsts),
        np.fmax.reduceat(good, firsts),
        _means(bad, firsts),
    )
    mean, low, high, left_out = ([None if x != x else x for x in each.round(2).tolist()] for each in columns)
    marks = np.logical_or.reduceat(flagged, firsts).tolist()
    late = np.diff(moments, prepend=moments[0]) > 1.5 * found["interval"][shown]
    points = map(Point, slots[firsts].tolist(), mean, low, high, marks, left_out)
    return _with_gaps(zip(points, late[firsts].tolist(), strict=True), step)


def _means(values: Floats, firsts: NDArray[np.intp]) -> Floats:
    counts = np.add.reduceat((~np.isnan(values)).astype(float), firsts)
    means: Floats = np.add.reduceat(np.nan_to_num(values), firsts) / np.where(counts > 0, counts, np.nan)
    return means


def _from_hours(
    connection: sqlite3.Connection, station: Station, channel: str, stop: int, origin: int, step: int
) -> Iterator[Point]:
    stuck = "(stuck OR doubtful)" if channel in quality.AIR else "0"
    flags = {"temperature": "spikes OR frost_jumps", "humidity": "spikes", "soil": "soil_beyond"}
    flagged = f"({stuck} OR {flags.get(channel, 0)})"
    value, low, high = (hours.column(channel + suffix) for suffix in ("", "_min", "_max"))
    query = f"""
        SELECT time - (time - :origin) % :step AS slot,
            round({"sum" if CHANNELS[channel].summary == "sum" else "avg"}({value}) FILTER (WHERE NOT {stuck}), 2),
            min({low}) FILTER (WHERE NOT {stuck}),
            max({high}) FILTER (WHERE NOT {stuck}),
            max({flagged}),
            round(avg({value}) FILTER (WHERE {stuck}), 2)
        FROM hours
        WHERE station = :station AND time >= :origin AND time < :stop AND ({value} IS NOT NULL OR {flagged})
        GROUP BY slot ORDER BY slot"""
    rows = connection.execute(query, {"station": station.number, "origin": origin, "stop": stop, "step": step})
    points = (Point(time, mean, low, high, bool(mark), value) for time, mean, low, high, mark, value in rows)
    return _with_gaps(((point, True) for point in points), step)


def _with_gaps(points: Iterable[tuple[Point, bool]], step: int) -> Iterator[Point]:
    """Mark empty steps as a gap, unless the steps are merely shorter than the station's interval."""
    due = None
    for point, late in points:
        if late and due is not None and point.time > due:
            yield Point(due)
        yield point
        due = point.time + step
