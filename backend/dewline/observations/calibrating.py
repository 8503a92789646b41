"""Calibrating against what the sensor itself reports: in counts, or in percent."""

from contextlib import suppress
from math import isnan
from sqlite3 import Connection
from typing import Literal, NamedTuple

from dewline import stations, times
from dewline.agronomy.calibration import Calibration, check, counts_of, percent_of
from dewline.channels import ANALOG, CHANNELS
from dewline.errors import BadInput
from dewline.locales import message
from dewline.observations import readings
from dewline.stations import Station, calibrations

Scale = Literal["counts", "percent"]

# Two points that put a typical value this far outside 0 to 100 % were read on the other scale.
_FAR_OUTSIDE = 15


class Uncalibrated(NamedTuple):
    """A channel's last value as its sensor gave it."""

    channel: str
    time: int
    value: float
    scale: Scale | None  # of an analog channel


def uncalibrated(connection: Connection, station: Station, before: int | None = None) -> dict[str, Uncalibrated]:
    """By channel, from the station's last hour of readings, or the last one `before` a time."""
    if (last := readings.last_time(connection, station, before)) is None:
        return {}
    hour = readings.decoded(connection, station, last - times.HOUR, last + 1)
    found = {}
    for row, time in enumerate(map(int, hour["time"])):
        for name, channel in CHANNELS.items():
            if channel.analog and not isnan(counts := float(hour[channel.raw][row])):
                found[name] = Uncalibrated(name, time, counts, "counts")
            elif not isnan(value := float(hour[name][row])):
                found[name] = Uncalibrated(name, time, value, "percent" if channel.analog else None)
    return found


def add(
    connection: Connection, station: str, given: Calibration, scale: Scale = "counts", *, replace: bool = False
) -> tuple[Calibration, Calibration | None]:
    """`calibrations.add`, for two points on either scale."""
    if given.channel in ANALOG and scale == "percent":
        given = _in_counts(given)
    elif given.channel in ANALOG:
        check(given)
        _check_scale(connection, stations.get(connection, station), given)
    return calibrations.add(connection, station, given, replace=replace)


def _in_counts(given: Calibration) -> Calibration:
    if given.zero is not None and given.full is not None:
        counted = given._replace(zero=counts_of(given.channel, given.zero), full=counts_of(given.channel, given.full))
        with suppress(BadInput):  # its words are about counts
            check(counted)
            return counted
    raise BadInput("error.calibration.percent", channel=message(f"channel.{given.channel}"))


def _check_scale(connection: Connection, station: Station, given: Calibration) -> None:
    """A sensor's percentages, taken for counts, would blank its history or pin it to one end."""
    others = (each for each in calibrations.of(connection, station.id) if each.channel == given.channel)
    until = min((each.since for each in others if each.since > given.since), default=None)
    last = uncalibrated(connection, station, until).get(given.channel)
    if last and last.scale == "percent":
        corrected = percent_of(counts_of(given.channel, last.value), given.zero, given.full)
        if abs(corrected - 50) > 50 + _FAR_OUTSIDE:
            raise BadInput("error.calibration.scale", channel=message(f"channel.{given.channel}"), value=last.value)
