"""Decodes a file block by block. A block, its decoding and the state at its start always give the same readings."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from dewline.formats.cells import quoted, text_of
from dewline.formats.decode import capture
from dewline.formats.decode.frames import read_stamped_frames
from dewline.formats.decode.table import Table
from dewline.formats.decode.timeline import Timeline
from dewline.formats.decode.values import ROLES, Record, convert
from dewline.formats.decoding import Decoding
from dewline.formats.reading import NO_VALUES, Decoded, Unreadable
from dewline.formats.stamps import Stamp, banner, stamp_of


def decode_block(decoding: Decoding, lines: Sequence[bytes], first: int, state: str | None, *, final: bool) -> Decoded:
    """The readings in a block of lines numbered from `first`.

    Unless `final`, the lines of a reading that may go on in the next block are left out of `consumed`.
    """
    saved = json.loads(state or "{}")
    timeline, table = Timeline(decoding, saved.get("time")), Table(decoding, saved.get("header"))
    block = _Block(decoding, timeline, lines, first)
    if decoding.payload == "table":
        block.take(table.records(lines, first, final=final), final=final)
    elif decoding.payload == "frame" and decoding.clock == "prefix" and decoding.prefix == "stamp":
        index = 0
        while (index := block.take_frames(index)) < len(lines):
            block.take(captured(decoding, lines[index : index + 1], first + index), final=True)
            index += 1
    else:
        block.take(captured(decoding, lines, first), final=final)
    decoded = block.decoded
    block.follow_banners(decoded.consumed)
    decoded.ignored = decoded.consumed - block.accounted
    saved = {"time": timeline.state} | ({"header": table.state} if table.state else {})
    decoded.state = json.dumps(saved, separators=(",", ":"))
    return decoded


def captured(decoding: Decoding, lines: Sequence[bytes], first: int) -> Iterator[tuple[Record, bool]]:
    return capture.gather(capture.read_line(decoding, n, line) for n, line in enumerate(lines, first))


def banners(lines: Sequence[bytes]) -> Iterator[tuple[int, Stamp]]:
    """Where a terminal says that it began to log: the line's index, and the time."""
    for index, line in enumerate(lines):
        if (b"PuTTY log" in line or line.startswith(b"Script")) and (stamp := banner(text_of(line))):
            yield index, stamp


def stamp_for(decoding: Decoding, record: Record) -> Stamp | None:
    return stamp_of(record.fields, decoding.numbers) if decoding.clock == "fields" else record.stamp


def station_key(name: str) -> str:
    """A station's name in a file, as the id that would select it."""
    return re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-")[:64]


class _Block:
    """Gives each record its time and values, and accounts for its lines."""

    def __init__(self, decoding: Decoding, timeline: Timeline, lines: Sequence[bytes], first: int) -> None:
        self._decoding, self._timeline, self._lines, self._first = decoding, timeline, lines, first
        self.decoded = Decoded(consumed=len(lines))
        self.accounted = 0  # lines in a reading, or rejected
        self._banners = deque(banners(lines) if decoding.banners else ())

    def take_frames(self, index: int) -> int:
        stop = read_stamped_frames(self._lines, index, self._first, self._timeline, self.decoded)
        self.accounted += stop - index
        return stop

    def take(self, records: Iterable[tuple[Record, bool]], *, final: bool) -> None:
        for record, ended in records:
            if not ended and not final:
                self.decoded.consumed = record.n - self._first
                break
            self.follow_banners(record.n - self._first)
            try:
                self._add(record)
            except Unreadable as error:
                self.decoded.rejected += [(record.n + i, str(error)) for i in range(record.lines)]
                self.accounted += record.lines

    def follow_banners(self, stop: int) -> None:
        while self._banners and self._banners[0][0] < stop:
            with suppress(Unreadable):
                self._timeline.restart(self._banners.popleft()[1])

    def _add(self, record: Record) -> None:
        decoding = self._decoding
        if decoding.only is not None and station_key(record.fields.get("station", "")) != decoding.only:
            return
        if record.problem or not (record.values or not record.fields.keys().isdisjoint(ROLES)):
            self._pass_time(record)
            if record.problem:
                raise Unreadable(record.problem)
            return
        values, blanked = (record.values, 0) if record.values else convert(decoding, record)
        self.decoded.blanked += blanked
        if values == NO_VALUES:
            with suppress(Unreadable):
                self._time(record)
            return
        self.decoded.readings.append((record.n, self._time(record), *values))
        self.accounted += record.lines

    def _pass_time(self, record: Record) -> None:
        """A line with no reading still shows the date turning, and a damaged reading still took its interval."""
        with suppress(Unreadable):
            if record.stamp and self._decoding.clock == "prefix":
                if not record.stamp.day or (self._timeline.last is None and not record.stamp.has_year):
                    self._timeline.at(record.stamp)
            elif record.problem and self._decoding.clock == "interval" and self._timeline.last is not None:
                self._timeline.tick()

    def _time(self, record: Record) -> int:
        if self._decoding.clock == "interval":
            return self._timeline.tick()
        stamp = stamp_for(self._decoding, record)
        if stamp is None:
            written = " ".join(text for role, text in record.fields.items() if role not in (*ROLES, "station")).strip()
            raise Unreadable(f"{quoted(written)} is not a time" if written else "it has no time")
        return self._timeline.at(stamp, distinct=True)
