"""Turns a file's stamps into instants, carrying the date over midnight, New Year and changes of the clocks."""

from datetime import date, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from dewline import times
from dewline.formats.decoding import Decoding, Unreadable
from dewline.formats.stamps import ZONE_NAMES, Day, Stamp, full_year
from dewline.times import DAY, HOUR, MINUTE

# A clock that was never set starts in 1970.
EARLIEST = times.parse("1980-01-01")

# A step back of less than this is a clock being corrected, not another day.
_JITTER = 5 * MINUTE
_UNIX = date(1970, 1, 1)
_TICK = timedelta(milliseconds=1)


class Timeline:
    """Follows the lines in the order of the file. Its `state` lets a later block go on where this one stops."""

    def __init__(self, decoding: Decoding, state: list[int | None] | None) -> None:
        self._decoding = decoding
        self._direction = -1 if decoding.newest_first else 1
        self.latest = decoding.until or times.LATEST
        self.last: int | None  # the instant of the previous stamp
        self._start: int | None  # where to begin while there is no `last`
        self._step: int | None  # between the two latest different instants
        self._elapsed: int | None  # what the previous stamp counted, if it was a count
        self.last, self._start, self._step, self._elapsed = state or (None, decoding.start, None, None)

    @property
    def state(self) -> list[int | None]:
        return [self.last, self._start, self._step, self._elapsed]

    def restart(self, stamp: Stamp) -> None:
        """A terminal began a new log. The user's own start outranks the first such banner."""
        if self.last is not None or self._decoding.start is None:
            self._start, self.last, self._elapsed = self.at(stamp), None, None

    def tick(self) -> int:
        """The instant of a reading that has no time of its own."""
        return self.arrive(self._begin() if self.last is None else self.last + self._decoding.interval)

    def at(self, stamp: Stamp, *, distinct: bool = False) -> int:
        """The instant of a stamp. `distinct` says that it is a new reading's, and not a line of chatter's."""
        if stamp.elapsed or (self._decoding.stopwatch and not stamp.day):
            return self._after(stamp.time)
        if stamp.day is None:
            return self.arrive(self._next_on_clock(stamp, distinct))
        instants = self._instants(self._date(stamp.day) * DAY + stamp.time, stamp.zone)
        if not instants:
            raise Unreadable("rejected.skipped_time", zone=self._decoding.zone)
        return self.arrive(instants[0] if len(instants) == 1 else self._either(instants, distinct))

    def midnight(self, day: Day, zone: int | None) -> int | None:
        """When a dated day begins, if adding a time of day to that is all that a stamp needs."""
        number = _day_number(*day[:3])
        offset = _steady_offset(self._decoding.zone, number) if zone is None and number is not None else zone
        if number is None or offset is None:
            return None
        begins = number * DAY - offset
        return begins if EARLIEST <= begins <= self.latest - DAY else None

    def arrive(self, instant: int) -> int:
        if not EARLIEST <= instant <= self.latest:
            when = times.iso(min(max(instant, times.EARLIEST), times.LATEST))[:10]
            raise Unreadable("rejected.future" if instant > EARLIEST else "rejected.long_ago", date=when)
        if self.last is not None and instant != self.last:
            self._step = abs(instant - self.last)
        self.last = instant
        return instant

    def _begin(self) -> int:
        if self._start is None:
            raise Unreadable("rejected.before_dates")
        return self._start

    def _after(self, elapsed: int) -> int:
        previous, self._elapsed = self._elapsed, elapsed
        if self.last is None or previous is None or (elapsed - previous) * self._direction < 0:  # the count began again
            return self.tick()
        return self.arrive(self.last + elapsed - previous)

    def _date(self, day: Day) -> int:
        """Days since 1970."""
        year, month, number = day[:3]
        if not day.is_ordered:
            order = self._decoding.date_order
            if order is None:
                raise Unreadable("rejected.date_order")
            year, month, number = (day[order.index(part)] for part in "ymd")
            year = 0 if year < 0 else full_year(year)
        year = year or self._year_of(month)
        if (found := _day_number(year, month, number)) is None:
            raise Unreadable("rejected.no_such_day", day=number, month=month, year=year)
        return found

    def _year_of(self, month: int) -> int:
        near = times.to_datetime(self._begin() if self.last is None else self.last, self._decoding.zone)
        turned = self.last is not None and (near.month - month) * self._direction > 1
        return near.year + self._direction * turned

    def _next_on_clock(self, stamp: Stamp, distinct: bool) -> int:
        """The first instant from here on at which the clock shows this time."""
        if self._start is None:
            raise Unreadable("rejected.no_date")
        direction = 1 if self.last is None else self._direction
        since = self._begin() if self.last is None else self.last - direction * _JITTER
        today = since // DAY
        if self.last is None and stamp.zone is not None:  # take the start's date, in the stamp's own zone
            since = (times.to_datetime(since, self._decoding.zone).date() - _UNIX).days * DAY
            return self._instants(since + stamp.time, stamp.zone)[0]
        for day in range(today - direction, today + 4 * direction, direction):
            instants = self._instants(day * DAY + stamp.time, stamp.zone)
            if any((instant - since) * direction >= 0 for instant in instants):
                return instants[0] if len(instants) == 1 else self._either(instants, distinct)
        raise Unreadable("rejected.fits_no_day")

    def _either(self, instants: list[int], distinct: bool) -> int:
        """Of the two times that the clocks show when they go back, the one that keeps the file in order."""
        first, second = instants[:: self._direction]
        if self.last is None:
            return first
        back = (self.last - first) * self._direction
        is_hourly = distinct and (self._step or HOUR) >= HOUR
        return second if back > _JITTER or (back == 0 and is_hourly) else first

    def _instants(self, wall: int, zone: int | str | None) -> list[int]:
        """When a clock shows `wall`: once, or twice or never when the clocks change."""
        if zone is None:
            zone = self._decoding.offset
        if zone is None:
            zone = _steady_offset(self._decoding.zone, wall // DAY)
        if isinstance(zone, int):
            return [wall - zone]
        folds = _folds(self._decoding.zone, wall)
        if zone is None:
            early, late = (wall - offset for offset, _ in folds)
            return [early] if early == late else [early, late] if early < late else []
        hours = ZONE_NAMES[zone]
        offset = next((offset for offset, name in folds if name == zone), None if hours is None else hours * HOUR)
        if offset is None:
            raise Unreadable("rejected.zone", zone=zone)
        return [wall - offset]


@lru_cache(maxsize=1024)
def _day_number(year: int, month: int, day: int) -> int | None:
    try:
        return (date(year, month, day) - _UNIX).days
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _steady_offset(zone: str, day: int) -> int | None:
    """The zone's offset on a day when the clocks do not change."""
    offsets = {offset for wall in (day * DAY, (day + 1) * DAY) for offset, _ in _folds(zone, wall)}
    return offsets.pop() if len(offsets) == 1 else None


def _folds(zone: str, wall: int) -> list[tuple[int, str | None]]:
    """The offset and the abbreviation before and after any change of the clocks at this wall time."""
    shown = times.to_datetime(min(max(wall, times.EARLIEST), times.LATEST))
    moments = (shown.replace(tzinfo=ZoneInfo(zone), fold=fold) for fold in (0, 1))
    return [((moment.utcoffset() or timedelta()) // _TICK, moment.tzname()) for moment in moments]
