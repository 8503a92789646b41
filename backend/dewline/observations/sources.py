"""A station's readings from one source at a time, as hours and charts take them.

Where streams overlap, a live one outranks a file and an earlier file a later one, channel by channel. The values that
lose, and those that the user has struck out, become NaN here. Nothing stored is changed.
"""

import sqlite3
from collections.abc import Sequence

import numpy as np

from dewline import times
from dewline.agronomy import coverage, quality
from dewline.agronomy.calibration import Columns, Floats
from dewline.channels import CHANNELS
from dewline.observations import exclusions, misdated, readings, streams
from dewline.observations.streams import Stream
from dewline.stations import Station

# What becomes of a reading depends on at most so many readings of each stream on either side, within so long.
_NEIGHBOURS, _FURTHEST = 8, 8 * times.HOUR
_NEAREST = 2 * times.MINUTE


def widen(connection: sqlite3.Connection, station: Station, start: int, stop: int) -> tuple[int, int]:
    """The range with the neighbours that its readings depend on, and which depend on them."""
    first, last = start - _NEAREST, stop + _NEAREST
    for stream in streams.overlapping(connection, station.id, start - _FURTHEST, stop + _FURTHEST):
        earliest, latest = max(start - _FURTHEST, stream.start or 0), min(stop + _FURTHEST, stream.stop or 0)
        before = readings.times_of(connection, station, stream.id, earliest, start, _NEIGHBOURS, newest_first=True)
        after = readings.times_of(connection, station, stream.id, stop, latest, _NEIGHBOURS)
        first, last = min([first, *before]), max([last, *(time + 1 for time in after)])
    return first, last


def read(
    connection: sqlite3.Connection, station: Station, start: int, stop: int, believed: misdated.Range | None = None
) -> Columns:
    """The range's calibrated readings and their neighbours, with the columns that `agronomy.hours.summarise` takes."""
    first, last = widen(connection, station, start, stop)
    believed = believed or misdated.believed(connection, station)
    first, last = max(first, believed.start), min(last, believed.stop)
    found = readings.columns(connection, station, first, last)
    known = sorted(streams.overlapping(connection, station.id, first, last), key=lambda stream: stream.rank)
    found["hour"] = times.hour_of(found["time"], station.zone)
    if not (keep := ~_misplaced(found, [stream for stream in known if stream.live])).all():
        found = {name: column[keep] for name, column in found.items()}

    for name in ("interval", "span", "disputed", "imported"):
        found[name] = np.zeros(len(found["time"]))
    for stream in known:
        own = found["stream"] == stream.id
        found["interval"][own] = coverage.pace(found["time"][own], stream.interval)
        found["span"][own] = coverage.spans(found["time"][own], found["interval"][own])
        found["imported"][own] = not stream.live

    # A file may hold other channels alone, such as rain. Among other streams, that is no sign of a failing sensor.
    shared = found["hour"][1:][(np.diff(found["hour"]) == 0) & (np.diff(found["stream"]) != 0)]
    is_extra = found["imported"] * np.isin(found["hour"], shared)
    found["blank"] = np.isnan(found["temperature"] + found["humidity"]) * (1 - is_extra)

    live = [stream.id for stream in known if stream.live]
    for each in exclusions.of(connection, station.id):
        source = found.get(f"{each.channel}_stream", found["stream"])
        struck = (found["time"] >= each.start) & (found["time"] < each.stop) & np.isin(source, [*live, *each.imports])
        found[f"{each.channel}_struck"] = np.where(
            struck, found[each.channel], found.get(f"{each.channel}_struck", np.nan)
        )
        found[each.channel] = np.where(struck, np.nan, found[each.channel])
    if len(known) > 1:
        until = found["time"].copy()
        for stream in known:
            own = found["stream"] == stream.id
            until[own] = coverage.held_until(found["time"][own], found["span"][own])
        for channel in CHANNELS:
            _drop_outranked(found, channel, known, until)
    return found


def _drop_outranked(found: Columns, channel: str, ranked: Sequence[Stream], until: Floats) -> None:
    """Also marks as `disputed` each live value that is further from the one that outranks it than sensors can err."""
    rows = np.flatnonzero(~np.isnan(found[channel]))
    source, values = found.get(f"{channel}_stream", found["stream"])[rows], found[channel][rows]
    rank = np.select([source == stream.id for stream in ranked], list(range(len(ranked))), len(ranked))
    better = coverage.outranked_by(found["time"][rows], until[rows], rank)
    if tolerance := CHANNELS[channel].tolerance:
        is_live = rank < sum(stream.live for stream in ranked)
        found["disputed"][rows[is_live & (better >= 0) & (np.abs(values - values[better]) > tolerance)]] = 1
    found[channel] = found[channel].copy()
    found[channel][rows[better >= 0]] = np.nan


def _misplaced(found: Columns, live: Sequence[Stream]) -> quality.Mask:
    """Readings stamped by an unsynchronised clock into an hour that another boot of the Pi was measuring.

    One of the two clocks was wrong. Mixing their readings would invent weather, so the less trusted ones are left out.
    """
    misplaced = np.zeros(len(found["time"]), bool)
    present = set(np.unique(found["stream"]))
    trusted_first = [each for each in live if each.id in present]
    for rank, stream in enumerate(trusted_first):
        others = [each.id for each in trusted_first[:rank] if each.boot_id != stream.boot_id]
        if stream.clock_synced or not others:
            continue
        own, theirs = found["stream"] == stream.id, np.isin(found["stream"], others)
        for hour in np.intersect1d(found["hour"][own], found["hour"][theirs]):
            inside = found["hour"] == hour
            misplaced |= own & inside & (found["time"] <= found["time"][theirs & inside].max())
    return misplaced
