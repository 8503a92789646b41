"""Times are integer milliseconds since the epoch, UTC, everywhere inside Dewline."""

import time
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from dewline.errors import BadInput, did_you_mean

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
# The ends of "all time": 1900 and 2200.
EARLIEST = -2_208_988_800_000
LATEST = 7_258_118_400_000

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(milliseconds=1)


def now() -> int:
    return time.time_ns() // 1_000_000


def check_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise BadInput("error.times.zone", name=name, hint=did_you_mean(name, available_timezones())) from None
    return name


def from_datetime(moment: datetime) -> int:
    return (moment - _EPOCH) // _TICK


def to_datetime(ms: int, zone: str | None = None) -> datetime:
    moment = _EPOCH + ms * _TICK
    return moment.astimezone(ZoneInfo(zone)) if zone else moment


def iso(ms: int, zone: str | None = None) -> str:
    return to_datetime(ms, zone).isoformat(timespec="milliseconds" if ms % SECOND else "seconds")


def parse(text: str, zone: str = "UTC", *, whole_day: bool = False) -> int:
    """An ISO 8601 date or time, in `zone` unless it says otherwise. With `whole_day`, a bare date means its end."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise BadInput("error.times.unreadable", text=text) from None
    if not 1900 <= moment.year <= 2200:
        raise BadInput("error.times.year", text=text)
    if whole_day and len(text) <= len("2025-03-14"):
        moment += timedelta(days=1)
    return from_datetime(moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(zone)))


def parse_range(start: str | None, end: str | None, zone: str) -> tuple[int, int]:
    """From `start` up to `end`, which includes the whole day if it is a bare date. Either may be left open."""
    first = EARLIEST if start is None else parse(start, zone)
    stop = LATEST if end is None else parse(end, zone, whole_day=True)
    if stop <= first:
        raise BadInput("error.times.range", end=end or 2200, start=start or 1900)
    return first, stop


def start_of(day: date, zone: str) -> int:
    return from_datetime(datetime(day.year, day.month, day.day, tzinfo=ZoneInfo(zone)))


def hour_phase(zone: str) -> int:
    """How far past the UTC hour the zone's clock hours start: half an hour in India, nothing in most places."""
    return -(ZoneInfo(zone).utcoffset(datetime(2025, 7, 1, tzinfo=UTC)) or timedelta()) // _TICK % HOUR


def hour_of(time: Any, zone: str) -> Any:
    """When the zone's clock hour starts that holds this time, or each of an array of times."""
    return time - (time - hour_phase(zone)) % HOUR


def offset_at(time: int, zone: str) -> int:
    return (to_datetime(time, zone).utcoffset() or timedelta()) // _TICK
