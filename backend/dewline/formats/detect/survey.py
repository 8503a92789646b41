"""What only the whole of a file can show: how high its values go, and how its dates run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from dewline.channels import ANALOG, MAX_COUNT
from dewline.formats import frame
from dewline.formats.cells import text_of
from dewline.formats.decode.capture import is_prototype
from dewline.formats.decode.files import banners, captured, stamp_for
from dewline.formats.decode.table import Table
from dewline.formats.decode.values import HOT, Draft, measure
from dewline.formats.decoding import Decoding
from dewline.formats.stamps import Day, Stamp
from dewline.times import DAY

# After the first few blocks, only a share of each is read, unless a single line could still change the result.
_WHOLE_BLOCKS = 2
_SHARE = 16
_MOST_KEPT = 1000
_SENTINELS = {9999, 65535}


class Survey:
    def __init__(self, decoding: Decoding) -> None:
        self._decoding = decoding
        self._table = Table(decoding, None)
        self.lines = 0
        self.stamps: list[Stamp] = []  # the first few
        self.days: set[Day] = set()  # those whose order is not plain from how they are written
        self.stations: set[str] = set()
        self.has_banner = False  # before the first reading
        self.is_prototype = False
        # For each channel, of the values that state no unit: how many there are, and how many are of each kind.
        self.tally: Counter[tuple[str, str]] = Counter()

    def read(self, blocks: Iterable[Sequence[bytes]]) -> None:
        for index, lines in enumerate(blocks):
            if index == 0:
                self._read_head(lines)
            if self._decoding.payload == "frame" and index and not self._is_order_open():
                self._take(captured(self._decoding, [line for line in lines if frame.START not in line], 1))
            elif index < _WHOLE_BLOCKS or self._needs_every_line():
                self._take(self._drafts(lines))
            else:
                self._take(self._drafts(lines[: len(lines) // _SHARE]), weight=_SHARE)
            self.lines += len(lines)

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
                steps[(after.time - before.time) % DAY > DAY // 2 if is_on_clock else key(after) < key(before)] += 1
        # Without a year, one step back may be New Year or a restart.
        is_dated = bool(self.stamps and self.stamps[0].has_year)
        may_be = is_dated or self._decoding.clock == "fields"
        return may_be and steps[True] > 2 * steps[False] + (not is_dated)

    def _drafts(self, lines: Sequence[bytes]) -> Iterable[tuple[Draft, bool]]:
        if self._decoding.payload == "table":
            return self._table.drafts(lines, self.lines + 1, final=True)
        return captured(self._decoding, lines, self.lines + 1)

    def _read_head(self, lines: Sequence[bytes]) -> None:
        first = next((draft.n for draft, _ in self._drafts(lines) if draft.fields or draft.values), len(lines))
        self.has_banner = any(banners(lines[:first]))
        self.is_prototype = any(is_prototype(text_of(line)) for line in lines[first - 1 : first + 8])
        self._table = Table(self._decoding, None)

    def _is_order_open(self) -> bool:
        return bool(self.days) and len(self.orders()) > 1

    def _needs_every_line(self) -> bool:
        is_scale_open = any(self.tally[each, "all"] and not self.tally[each, "counts"] for each in ANALOG)
        return (is_scale_open and not self.is_prototype) or self._is_order_open() or len(self.stations) == 1

    def _take(self, drafts: Iterable[tuple[Draft, bool]], weight: int = 1) -> None:
        for draft, _ in drafts:
            if not (draft.fields or draft.values):
                continue
            if stamp := stamp_for(self._decoding, draft):
                if len(self.stamps) < _MOST_KEPT:
                    self.stamps.append(stamp)
                if stamp.day and not stamp.day.is_ordered and len(self.days) < _MOST_KEPT:
                    self.days.add(stamp.day)
            if (station := draft.fields.get("station", "").strip()) and len(self.stations) < _MOST_KEPT:
                self.stations.add(station)
            if draft.fields:
                self._count(draft, weight)

    def _count(self, draft: Draft, weight: int) -> None:
        kinds = []
        value, unit = measure(draft, "temperature")
        if value and unit is None and -80 < value < 200:
            kinds.append(("temperature", "hot" if value > HOT else "cool"))
        value, unit = measure(draft, "humidity")
        if value and 0 < value <= 100:
            kinds.append(("humidity", "fraction" if value <= 1 else "percent"))
        for channel in ANALOG:
            value, unit = measure(draft, channel)
            if value is not None and unit is None and value >= 0 and value not in _SENTINELS:
                small = "fraction" if 0 < value < 1 else "percent"
                kinds.append((channel, small if value <= 100 else "counts" if value <= MAX_COUNT else "beyond"))
        for channel, kind in kinds:
            self.tally[channel, "all"] += weight
            self.tally[channel, kind] += weight
