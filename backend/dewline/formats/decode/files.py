"""Decodes a file block by block. A block, its decoding and the state at its start always give the same readings."""

import json
import re
from binascii import crc_hqx
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from dewline.channels import VALUES
from dewline.formats.cells import quoted, text_of
from dewline.formats.decode import capture
from dewline.formats.decode.lookalikes import Lookalikes
from dewline.formats.decode.sensors import Held, refined, stamp_for
from dewline.formats.decode.table import Table
from dewline.formats.decode.timeline import Timeline
from dewline.formats.decode.values import Draft, assumed_units, convert
from dewline.formats.decoding import NO_VALUES, TIME_ROLES, Decoded, Decoding, Row, Unreadable
from dewline.formats.frame import COUNTS, NO_LATER, USUAL, air_values, later_values
from dewline.formats.labels import station_ids
from dewline.formats.stamps import Day, Stamp, read_stamp
from dewline.times import HOUR, MINUTE, SECOND

_BANNER = re.compile(r"(?:=~=~.{0,40}PuTTY log|Script started on) (\S+ [\d:]+(?:[-+][\d:]+)?)")
# A usual frame after an ISO time, as `bridge --record` and minicom write it.
_STAMPED = re.compile(rb"\[?(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d):([0-5]\d)(?:\.(\d{3}))?(Z?)\]?[ \t]" + USUAL).fullmatch
_MINUTES = {b"%02d:%02d" % (h, m): h * HOUR + m * MINUTE for h in range(24) for m in range(60)}
_SECONDS = {b"%02d" % second: second * SECOND for second in range(60)}


def decode_block(decoding: Decoding, lines: Sequence[bytes], first: int, state: str | None, *, final: bool) -> Decoded:
    """The readings in a block of lines numbered from `first`.

    Unless `final`, the lines of a reading that may go on in the next block are left out of `consumed`.
    """
    saved = json.loads(state or "{}")
    timeline, table = Timeline(decoding, saved.get("time")), Table(decoding, saved.get("header"))
    held = Held(saved.get("held")) if decoding.on_change else None
    block = _Block(decoding, timeline, held, lines, first)
    if decoding.payload == "frame" and decoding.clock == "prefix" and decoding.prefix == "stamp":
        index = 0
        while (index := block.take_frames(index)) < len(lines):
            for draft, _ in captured(decoding, lines[index : index + 1], first + index):
                block.take(draft)
            index += 1
    else:
        block.take_all(table, final=final)
    decoded = block.decoded
    block.follow_banners(decoded.consumed)
    decoded.ignored = decoded.consumed - block.in_readings - len(decoded.rejected)
    saved = {"time": timeline.state} | ({"header": table.state} if table.state else {})
    saved |= {"held": held.state} if held else {}
    decoded.state = json.dumps(saved, separators=(",", ":"))
    return decoded


def read_drafts(
    decoding: Decoding, table: Table, lines: Sequence[bytes], first: int, *, final: bool = True
) -> Iterator[tuple[Draft, bool]]:
    if decoding.payload == "table":
        return table.drafts(lines, first, final=final)
    return captured(decoding, lines, first)


def captured(decoding: Decoding, lines: Sequence[bytes], first: int) -> Iterator[tuple[Draft, bool]]:
    return capture.gather(capture.read_line(decoding, n, line) for n, line in enumerate(lines, first))


def banners(lines: Sequence[bytes]) -> Iterator[tuple[int, Stamp]]:
    """Where a terminal says that it began to log: the line's index, and the time."""
    for index, line in enumerate(lines):
        match = (b"PuTTY log" in line or line.startswith(b"Script")) and _BANNER.search(text_of(line))
        if match and (stamp := read_stamp(match[1])):
            yield index, stamp


class _Block:
    """Gives each draft its time and values, and accounts for its lines."""

    def __init__(
        self, decoding: Decoding, timeline: Timeline, held: Held | None, lines: Sequence[bytes], first: int
    ) -> None:
        self._decoding, self._timeline, self._lines, self._first = decoding, timeline, lines, first
        self.decoded, self._assumed = Decoded(consumed=len(lines)), assumed_units(decoding)
        self._held = held
        self.in_readings = 0  # lines
        self._banners = deque(banners(lines) if decoding.banners else ())

    def take_frames(self, begin: int) -> int:
        """The short cut for stamped frames, from index `begin` on. Returns the index of the first line in doubt."""
        lines, first, found = self._lines, self._first, list[Any]()
        edition, reads_later = self._decoding.edition, self._decoding.reads_weather
        today, in_utc, midnight = b"", b"", None
        for index in range(begin, len(lines)):
            if not (match := _STAMPED(lines[index])):
                break
            day, minute, second, fraction, utc, body, boot, air, soil, light, later, crc = match.groups()
            if day != today or utc != in_utc:
                today, in_utc = day, utc
                midnight = self._timeline.midnight(Day(int(day[:4]), int(day[5:7]), int(day[8:])), 0 if utc else None)
            if midnight is None or crc_hqx(body, 0xFFFF) != int(crc, 16):
                break
            values = air_values(air, edition)
            try:
                time = midnight + _MINUTES[minute] + _SECONDS[second] + (int(fraction) if fraction else 0)
                row = (first + index, time, values[0], values[1], None, None, COUNTS[soil], COUNTS[light])
            except KeyError:
                break
            found.append(row + (later_values(later, boot) if later and reads_later else NO_LATER))
        self._add_rows(found)
        return begin + len(found)

    def take_all(self, table: Table, *, final: bool) -> None:
        decoding, lines, first, readings = self._decoding, self._lines, self._first, self.decoded.readings

        def long_way(line: bytes, n: int) -> Draft:
            return next(read_drafts(decoding, table, [line], n))[0]

        lookalikes = Lookalikes(decoding, lines, first, long_way) if Lookalikes.may_be_in(decoding) else None
        n: int | None = first
        while n is not None:
            drafts, n = refined(decoding, read_drafts(decoding, table, lines[n - first :], n, final=final)), None
            for draft, ended in drafts:
                if not ended and not final:
                    self.decoded.consumed = draft.n - first
                    return
                self.take(draft)
                gave_one = draft.lines == 1 and readings and readings[-1][0] == draft.n
                if lookalikes and gave_one and (found := lookalikes.after(draft, readings[-1][1], table.state)):
                    self._add_rows(found)
                    n = found[-1][0] + 1
                    break

    def take(self, draft: Draft) -> None:
        self.follow_banners(draft.n - self._first)
        try:
            self._add(draft)
        except Unreadable as error:
            self.decoded.rejected += [(draft.n + i, error.message) for i in range(draft.lines)]

    def _add_rows(self, found: list[Row]) -> None:
        """Readings that a short cut gave, each from one line."""
        for reading in found[-2:]:
            self._timeline.arrive(reading[1])
        self.decoded.readings += found
        self.in_readings += len(found)

    def follow_banners(self, stop: int) -> None:
        while self._banners and self._banners[0][0] < stop:
            with suppress(Unreadable):
                self._timeline.restart(self._banners.popleft()[1])

    def _add(self, draft: Draft) -> None:
        if (only := self._decoding.only) is not None and only not in station_ids(draft.fields.get("station", "")):
            return
        if draft.problem or (not draft.values and draft.fields.keys().isdisjoint(VALUES)):
            self._pass_time(draft)
            if draft.problem:
                raise Unreadable(draft.problem)
            return
        values, blanked = convert(draft, self._assumed, self._decoding)
        self.decoded.blanked += blanked
        if self._held:
            self.decoded.readings += (found := self._held.readings(draft, self._time(draft), values))
            self.in_readings += draft.lines if found else 0
            return
        if values == NO_VALUES:
            with suppress(Unreadable):
                self._time(draft)
            return
        self.decoded.readings.append((draft.n, self._time(draft), *values))
        self.in_readings += draft.lines

    def _pass_time(self, draft: Draft) -> None:
        """Move the clock on past a line with no reading: its stamp may pass midnight, or it was a damaged reading."""
        with suppress(Unreadable):
            if draft.stamp and self._decoding.clock == "prefix":
                if not draft.stamp.day or (self._timeline.last is None and not draft.stamp.has_year):
                    self._timeline.at(draft.stamp)
            elif draft.problem and self._decoding.clock == "interval" and self._timeline.last is not None:
                self._timeline.tick()

    def _time(self, draft: Draft) -> int:
        if self._decoding.clock == "interval":
            return self._timeline.tick()
        stamp = stamp_for(self._decoding, draft)
        if stamp is None:
            written = " ".join(text for role, text in draft.fields.items() if role in TIME_ROLES).strip()
            raise Unreadable("rejected.not_a_time" if written else "rejected.no_time", text=quoted(written))
        return self._timeline.at(stamp, distinct=True)
