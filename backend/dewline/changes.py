"""What an asset event says: which stations and time ranges changed.

    {"changes": [{"station": "north", "from": "2025-03-14T10:00:00+00:00", "to": "2025-03-14T11:00:00+00:00"}]}

A change that concerns one field only, such as a spray, also has "field". An event without "changes", such as one
emitted by hand, names no range, so there is nothing to redo for it.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from dewline import times
from dewline.assets import Asset, Event, events

MAX_NAME = 200  # more than any station's or field's id


class Change(NamedTuple):
    """From `start` up to, but not including, `stop`; by default all time."""

    station: str
    start: int = times.EARLIEST
    stop: int = times.LATEST
    field: str | None = None


def merge(changes: Iterable[Change], within: int = times.HOUR) -> list[Change]:
    """Join the ranges that lie `within` of each other. The result is sorted by station."""
    merged: list[Change] = []
    for change in sorted(changes, key=lambda each: (each.station, each.field or "", each.start)):
        last = merged[-1] if merged else None
        if last and (last.station, last.field) == (change.station, change.field) and change.start <= last.stop + within:
            merged[-1] = last._replace(stop=max(last.stop, change.stop))
        else:
            merged.append(change)
    return merged


def to_extra(changes: Iterable[Change]) -> dict[str, Any]:
    entries = [
        {"station": station, "from": times.iso(start), "to": times.iso(stop)} | ({"field": field} if field else {})
        for station, start, stop, field in merge(changes)
    ]
    return {"changes": entries}


def from_events(by_asset: Mapping[Asset, Iterable[Event]]) -> list[Change]:
    """All that a run's `triggering_asset_events` say has changed."""
    return merge(change for each in by_asset.values() for event in each for change in _from_extra(event.extra))


def announce(connection: sqlite3.Connection, asset: Asset, changes: Iterable[Change]) -> None:
    """Emit the event in the transaction that makes the changes."""
    extra = to_extra(changes)
    if extra["changes"]:
        events.record(connection, asset, extra)


def _from_extra(extra: Mapping[str, Any]) -> Iterable[Change]:
    entries = extra.get("changes")
    for entry in entries if isinstance(entries, list) else ():
        # Anyone may emit an event. One that makes no sense must not fail its job, which would be handed it for ever.
        try:
            start = max(times.parse(entry["from"]), times.EARLIEST) if "from" in entry else times.EARLIEST
            stop = min(times.parse(entry["to"]), times.LATEST) if "to" in entry else times.LATEST
            station, field = str(entry["station"]), str(entry["field"]) if entry.get("field") else None
        except (KeyError, TypeError, ValueError):
            continue
        if start <= stop and all(name.isprintable() and len(name) <= MAX_NAME for name in (station, field or "")):
            yield Change(station, start, stop, field)


Item = TypeVar("Item")


def in_passes(items: Iterable[Item], size_of: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """Group a job's work on many stations into passes of about `limit`, which bounds its memory."""
    gathered: list[Item] = []
    size = 0
    for item in items:
        gathered.append(item)
        size += size_of(item)
        if size >= limit:
            yield gathered
            gathered, size = [], 0
    if gathered:
        yield gathered
