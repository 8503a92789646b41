"""One pass over a whole file, for what its first lines cannot show."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median

from dewline import times
from dewline.channels import MAX_COUNT
from dewline.formats import frame
from dewline.formats.cells import text_of
from dewline.formats.decode.capture import is_prototype
from dewline.formats.decode.files import banners, captured, read_drafts
from dewline.formats.decode.sensors import refined, stamp_for
from dewline.formats.decode.table import Table
from dewline.formats.decode.values import HOT, SCALED, Draft, measure
from dewline.formats.decoding import Decoding
from dewline.formats.detect.unit_changes import JUMP, UnitChanges
from dewline.formats.detect.weather import WeatherSurvey
from dewline.formats.stamps import Day, Stamp

# After the first few blocks, only a share of each is read, unless a single line could still change the result.
_WHOLE_BLOCKS = 2
_SHARE = 16
_MOST_KEPT = 1000
# Temperatures that are mostly below this are far likelier to be a mild spell in °C than a hard frost in °F.
_FROSTY = 27
_SENTINELS = {9999, 65535}
_TAIL = 32  # lines


class Survey:
    """What only the whole of a file can show: how high its values go, and how its dates run."""

    def __init__(self, decoding: Decoding, head: Sequence[bytes], weather: WeatherSurvey) -> None:
        self._decoding = decoding = weather.watching(decoding)
        self._weather = weather
        self.lines = 0
        self.stamps: list[Stamp] = []  # the first few
        self.days: set[Day] = set()  # those whose order is not plain from how they are written
        self.stations: set[str] = set()
        self.unit_changes = UnitChanges()
        self.with_values: set[str] = set()  # of temperature and humidity
        self._hours: set[int] = set()  # of the day
        self._previous: Stamp | None = None
        self._noon_to_one: int | None = None  # the first line at which one day's clock goes from 12 to 1, or back
        drafts = self._drafts(head, Table(decoding, None))
        first = next((draft.n for draft, _ in drafts if draft.fields or draft.values), len(head))
        self.has_banner = any(banners(head[:first]))  # before the first reading
        self.is_prototype = any(is_prototype(text_of(line)) for line in head[first - 1 : first + 8])
        # For each channel, of the values that state no unit: how many there are, and how many are of each kind.
        self.tally: Counter[tuple[str, str]] = Counter()

    def read(self, blocks: Iterable[Sequence[bytes]]) -> None:
        table = Table(self._decoding, None)
        for index, lines in enumerate(blocks):
            if self._decoding.payload == "frame" and index and not self._is_order_open():
                self._take(captured(self._decoding, [line for line in lines if line.find(frame.START) < 0], 1))
            elif index < _WHOLE_BLOCKS or self._needs_every_line() or self._ends_far_off(lines):
                self._take(self._drafts(lines, table))
            else:
                self._take(self._drafts(lines[: len(lines) // _SHARE], table), weight=_SHARE)
                self.unit_changes.skip()
                self._take(self._tail(lines), weight=0)
            self.lines += len(lines)

    @property
    def twelve_hour_line(self) -> int | None:
        """Where the clock shows that it has twelve hours, and does not say AM or PM."""
        return self._noon_to_one if self._hours <= set(range(1, 13)) else None

    def _follow_clock(self, n: int, stamp: Stamp) -> None:
        before, self._previous = self._previous, stamp
        self._hours.add(hour := stamp.time // times.HOUR)
        if before and not self._noon_to_one and not stamp.elapsed and before.day == stamp.day:
            self._noon_to_one = n if {hour, before.time // times.HOUR} == {1, 12} else None

    def share(self, channel: str, kind: str) -> float:
        return self.tally[channel, kind] / (self.tally[channel, "all"] or 1)

    def orders(self) -> list[str]:
        """The orders of day and month that fit as many of the dates as any does."""
        fitting = {
            order: sum(1 <= day[order.index("m")] <= 12 and 1 <= day[order.index("d")] <= 31 for day in self.days)
            for order in ("dmy", "mdy")
        }
        return [order for order, count in fitting.items() if count == max(fitting.values())]

    def is_newest_first(self, order: str | None) -> bool:
        def key(stamp: Stamp) -> tuple[int, ...]:
            day = stamp.day or Day(0, 0, 0)
            return *(day[:3] if day.is_ordered else (day[(order or "dmy").index(part)] for part in "ymd")), stamp.time

        steps: Counter[bool] = Counter()
        for before, after in pairwise(self.stamps):
            if key(before) != key(after):
                is_on_clock = not after.day and not after.elapsed
                steps[
                    (after.time - before.time) % times.DAY > times.DAY // 2 if is_on_clock else key(after) < key(before)
                ] += 1
        # Without a year, one step back may be New Year or a restart.
        is_dated = bool(self.stamps and self.stamps[0].has_year)
        may_be = is_dated or self._decoding.clock == "fields"
        return may_be and steps[True] > 2 * steps[False] + (not is_dated)

    def _drafts(self, lines: Sequence[bytes], table: Table) -> Iterable[tuple[Draft, bool]]:
        return refined(self._decoding, read_drafts(self._decoding, table, lines, self.lines + 1))

    def _tail(self, lines: Sequence[bytes]) -> Iterable[tuple[Draft, bool]]:
        tail = lines[-_TAIL:]
        first = self.lines + len(lines) - len(tail) + 1
        return refined(self._decoding, read_drafts(self._decoding, Table(self._decoding, None), tail, first))

    def _ends_far_off(self, lines: Sequence[bytes]) -> bool:
        """Whether a block ends so far from the last temperature before it that the unit may change within it."""
        if (last := self.unit_changes.last) is None:
            return False
        ends = [value for draft, _ in self._tail(lines) if (value := measure(draft, "temperature")[0]) is not None]
        return bool(ends) and abs(median(ends) - last) >= JUMP

    def _is_order_open(self) -> bool:
        return bool(self.days) and len(self.orders()) > 1

    def _needs_every_line(self) -> bool:
        is_scale_open = any(self.tally[each, "all"] and not self.tally[each, "counts"] for each in SCALED)
        is_open = (is_scale_open and not self.is_prototype) or self._is_order_open() or self._weather.awaits_rain
        return is_open or len(self.stations) == 1

    def _take(self, drafts: Iterable[tuple[Draft, bool]], weight: int = 1) -> None:
        for draft, _ in drafts:
            if not (draft.fields or draft.values):
                continue
            if stamp := stamp_for(self._decoding, draft):
                self._follow_clock(draft.n, stamp)
                if len(self.stamps) < _MOST_KEPT:
                    self.stamps.append(stamp)
                if stamp.day and not stamp.day.is_ordered and len(self.days) < _MOST_KEPT:
                    self.days.add(stamp.day)
            if (station := draft.fields.get("station", "").strip()) and len(self.stations) < _MOST_KEPT:
                self.stations.add(station)
            if draft.fields:
                self._count(draft, weight)
                if weight and (stamp or self._decoding.clock != "fields"):  # a row of totals has no time
                    self._weather.add(draft)

    def _count(self, draft: Draft, weight: int) -> None:
        kinds = []
        value, unit = measure(draft, "temperature")
        if value is not None:
            self.with_values.add("temperature")
        if value and unit is None and -80 < value < 200:
            self.unit_changes.add(draft.n, value)
            kinds.append(("temperature", "hot" if value > HOT else "either" if value > _FROSTY else "cool"))
        value, unit = measure(draft, "humidity")
        if value and 0 < value <= 100:
            self.with_values.add("humidity")
            kinds.append(("humidity", "fraction" if value <= 1 else "percent"))
        for channel in SCALED:
            value, unit = measure(draft, channel)
            if value is not None and unit is None and value >= 0 and value not in _SENTINELS:
                small = "fraction" if 0 < value < 1 else "percent"
                kinds.append((channel, small if value <= 100 else "counts" if value <= MAX_COUNT else "beyond"))
        for channel, kind in kinds:
            self.tally[channel, "all"] += weight
            self.tally[channel, kind] += weight
