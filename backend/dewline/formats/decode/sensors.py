"""Files in which a line says whose its values are, which they are, or what unit they are in.

Each function takes a block's drafts and gives them on, so that what follows sees one sensor and whole readings.
"""

import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from dewline.channels import VALUES
from dewline.formats.decode.capture import MOST_LINES
from dewline.formats.decode.values import Draft
from dewline.formats.decoding import DEGREES, NAME, SENSOR, UNIT, VALUE, Decoding, Row
from dewline.formats.labels import SKIP, unit_of
from dewline.formats.stamps import Stamp, stamp_of
from dewline.formats.words import plain
from dewline.times import DAY, HOUR, MINUTE, SECOND

Drafts = Iterable[tuple[Draft, bool]]

# Values that are sent one by one arrive within this of each other.
_ONE_MOMENT = 10 * SECOND
# WeeWX numbers its systems of units.
_WEEWX_DEGREES = {"1": "f", "16": "c", "17": "c"}
# A value that is written only when it changes is repeated this often, so that its hours count as measured.
_REPEAT = 10 * MINUTE
# When nothing of a place has changed for this long, its sensor is more likely dead than steady.
_LONGEST_SILENCE = 3 * HOUR
_LONGEST_STEADY = DAY  # for temperature and humidity, while other values change
_AIR = [VALUES.index(name) for name in ("temperature", "humidity")]
_NEVER_HELD = VALUES.index("rain")  # the rain of one step fell once


def refined(decoding: Decoding, drafts: Drafts) -> Drafts:
    """Most files need none of the steps, and pay for none."""
    if decoding.only_sensors:
        drafts = _of_chosen_sensors(decoding, drafts)
    if decoding.has(VALUE):
        drafts = _joined(decoding, _named(decoding, drafts))
    if decoding.has(DEGREES) or decoding.unit_changes:
        drafts = _with_degrees(decoding, drafts)
    return drafts


def stamp_for(decoding: Decoding, draft: Draft) -> Stamp | None:
    if decoding.clock != "fields":
        return draft.stamp
    return stamp_of(draft.fields, decoding.numbers, odd=decoding.reads_odd_stamps)


def sensor_name(keys: Iterable[str]) -> str:
    """It has no comma, as the `sensor` option is a list."""
    name = "/".join(" ".join(key.replace(",", " ").split()) for key in keys if key.strip())
    return unicodedata.normalize("NFC", name)


def sensor_of(draft: Draft) -> str:
    return sensor_name(draft.fields[role] for role in sorted(draft.fields) if role.startswith(SENSOR))


def series_of(draft: Draft) -> str:
    """The label of a line's one value."""
    return f"{draft.fields.get(NAME, '')} {draft.fields.get(UNIT, '')}".strip()


@lru_cache(maxsize=64)
def degrees_in(text: str) -> str | None:
    return _WEEWX_DEGREES.get(text.strip().removesuffix(".0")) or unit_of(text, "temperature")


def _of_chosen_sensors(decoding: Decoding, drafts: Drafts) -> Iterator[tuple[Draft, bool]]:
    for draft, ended in drafts:
        yield draft if sensor_of(draft) in decoding.only_sensors else draft._replace(fields={}), ended


def _named(decoding: Decoding, drafts: Drafts) -> Iterator[tuple[Draft, bool]]:
    """A line's one value, under the role that its name has."""
    roles = dict(decoding.labels) | {plain(source.label): source.role for source in decoding.weather}
    aliases = dict(decoding.aliases)
    for draft, ended in drafts:
        role = roles.get(label := plain(series := series_of(draft)), SKIP)
        if role == SKIP or VALUE not in draft.fields:
            yield draft._replace(fields={}), ended
        else:
            units = {role: unit_of(aliases.get(label, series), role)} if role == "temperature" else {}
            yield draft._replace(fields=draft.fields | {role: draft.fields[VALUE]}, units=units), ended


def _joined(decoding: Decoding, drafts: Drafts) -> Iterator[tuple[Draft, bool]]:
    """The values of one moment make one reading, whatever other sensors' lines lie between them."""
    group: Draft | None = None
    for draft, ended in drafts:
        if group and ((draft.problem and ended) or draft.n - group.n >= MOST_LINES or _is_new(decoding, group, draft)):
            yield group, True
            group = None
        if not group and draft.fields:
            group = draft
        elif not group:
            yield draft, ended
        elif draft.fields:
            fields, units = draft.fields | group.fields, draft.units | group.units
            group = group._replace(lines=group.lines + draft.lines, fields=fields, units=units)
    if group:
        yield group, False


def _is_new(decoding: Decoding, group: Draft, draft: Draft) -> bool:
    """Whether a line is of another reading: it has no role that the group lacks, or it is of another moment."""
    if not draft.fields:
        return False
    ours, theirs = stamp_for(decoding, group), stamp_for(decoding, draft)
    is_apart = ours and theirs and (ours.day != theirs.day or abs(ours.time - theirs.time) > _ONE_MOMENT)
    return bool(is_apart) or bool(ours) != bool(theirs) or draft.fields.keys() <= group.fields.keys()


def _with_degrees(decoding: Decoding, drafts: Drafts) -> Iterator[tuple[Draft, bool]]:
    changes = decoding.unit_changes
    for draft, ended in drafts:
        unit = draft.units.get("temperature") or degrees_in(draft.fields.get(DEGREES, ""))
        if not unit and changes:
            unit = changes[bisect(changes, draft.n, key=lambda change: change[0]) - 1][1]
        yield draft._replace(units=draft.units | {"temperature": unit}), ended


class Held:
    """Fills in what a source leaves out because it has not changed. Its `state` goes on to the next block."""

    def __init__(self, state: list[Any] | None) -> None:
        self._last: int | None = state[0] if state else None
        # By place in VALUES: the value, and when it was written.
        self._values: dict[int, tuple[float, int]] = {i: (x, since) for i, x, since in state[1]} if state else {}

    @property
    def state(self) -> list[Any]:
        return [self._last, [[index, *held] for index, held in sorted(self._values.items())]]

    def readings(self, draft: Draft, time: int, values: tuple[Any, ...]) -> list[Row]:
        """Those of the pause before this line, and its own. A value such as `unavailable` ends the one before it."""
        last, self._last = self._last, time
        if last is None or not 0 <= time - last <= _LONGEST_SILENCE:
            self._values = {index: held for index, held in self._values.items() if index not in _AIR}
            last = time
        # Older history is kept as a value for each hour, on the hour.
        step = _REPEAT if last % HOUR or time % HOUR else HOUR
        rows = [self._row(draft.n, moment) for moment in range(last + step, time - step // 2, step)]
        for index, name in enumerate(VALUES):
            if values[index] is not None:
                self._values[index] = values[index], time
            elif name in draft.fields:
                self._values.pop(index, None)
        rows.append(self._row(draft.n, time))
        self._values.pop(_NEVER_HELD, None)
        return [row for row in rows if any(value is not None for value in row[2:])]

    def _row(self, n: int, time: int) -> Row:
        values: list[Any] = [None] * len(VALUES)
        for index, (value, since) in self._values.items():
            if index not in _AIR or time - since <= _LONGEST_STEADY:
                values[index] = value
        return (n, time, *values)
