"""Which sources hold a channel for the same days, and which of them is used, in words. `sources` applies the rule."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product

from dewline import times
from dewline.channels import CHANNELS, FIRST_VALUES, VALUES
from dewline.locales import Message, message
from dewline.observations import exclusions, streams, value_chunks
from dewline.observations.exclusions import Exclusion
from dewline.observations.streams import Stream
from dewline.stations import Station

# For each channel, the values of a reading that it may come from.
VALUES_OF = {
    name: tuple(value for value in VALUES if value in (name, channel.raw, *channel.forms) and value != "boot")
    for name, channel in CHANNELS.items()
}
_MOST_NAMES = 3


def span(
    connection: sqlite3.Connection, station: Station, among: Sequence[Stream], channel: str, start: int, stop: int
) -> tuple[int, int] | None:
    """The first and the last time within a range at which any of the streams gave the channel."""
    start = max(start, min((each.start or start for each in among), default=stop))
    stop = min(stop, max((each.stop or stop for each in among), default=start))
    found: list[int] = []
    for backwards in (False, True):
        if channel in FIRST_VALUES:
            missing = -32768 if channel == "temperature" else -1
            query = f"""SELECT time FROM readings WHERE station = ? AND time >= ? AND time < ?
                AND stream IN ({", ".join(str(each.id) for each in among)})
                AND ({" OR ".join(f"{name} != {missing}" for name in VALUES_OF[channel])})
                ORDER BY time {"DESC" * backwards} LIMIT 1"""
            found += connection.execute(query, (station.number, start, stop)).fetchone() or ()
        else:
            for each, name in product(among, VALUES_OF[channel]):
                own = max(start, each.start or start), min(stop, each.stop or stop)
                values = value_chunks.follow(connection, station.number, each.id, name, *own, backwards=backwards)
                found += (time for time, _ in islice(values, 1))
        if not found:
            break
    return (min(found), max(found)) if found else None


def of_import(
    connection: sqlite3.Connection,
    station: Station,
    number: int | None,
    channels: Collection[str],
    start: int,
    stop: int,
) -> Iterator[Message]:
    """What else the station has of a file's channels and range. `number` is None until the file is stored."""
    others = [each for each in streams.overlapping(connection, station.id, start, stop) if each.id != number]
    groups: dict[str, list[Stream]] = {}
    for each in sorted(others, key=lambda each: each.rank):
        kind = "live" if each.live else "later" if number and each.id > number else "earlier"
        groups.setdefault(kind, []).append(each)
    for kind, group in groups.items():
        spans = {name: span(connection, station, group, name, start, stop) for name in CHANNELS if name in channels}
        if shared := {name: found for name, found in spans.items() if found}:
            days = _days(min(first for first, _ in shared.values()), max(last for _, last in shared.values()), station)
            yield message(f"overlap.{kind}", days=days, channels=list(map(_channel, shared)), files=_names(group))
    for excluded in exclusions.of(connection, station.id):
        first, end = max(start, excluded.start), min(stop, excluded.stop)
        if excluded.channel in channels and first < end and number not in excluded.imports:
            yield message("overlap.excluded", days=_days(first, end - 1, station), channel=_channel(excluded.channel))


def struck_files(connection: sqlite3.Connection, station: Station, excluded: Exclusion) -> list[Stream]:
    return [each for each in streams.every(connection, station.id) if each.id in excluded.imports]


def of_exclusion(connection: sqlite3.Connection, station: Station, excluded: Exclusion) -> Message:
    """What an exclusion strikes out, and which files fill its place."""
    _, channel, start, stop, _ = excluded
    known = streams.overlapping(connection, station.id, start, stop)
    files = struck_files(connection, station, excluded)
    struck = [message("exclusion.live")] * any(each.live for each in known) + [each.name for each in files]
    said = [
        message(
            "exclusion.open" if stop == times.LATEST else "exclusion.struck",
            channel=_channel(channel),
            start=times.iso(start, station.zone),
            stop=times.iso(stop, station.zone),
            sources=struck or [message("exclusion.live")],
        )
    ]
    # A stand-in that has failed too may be struck by a second exclusion.
    wider = [each for each in exclusions.of(connection, station.id) if each.start <= start and stop <= each.stop]
    failed = {number for each in wider if each.channel == channel for number in each.imports}
    for stream in (each for each in known if not each.live and each.id not in failed):
        if found := span(connection, station, [stream], channel, start, stop):
            said.append(message("exclusion.filled", file=stream.name, days=_days(*found, station)))
    return message(
        "exclusion.sentences", all=said if said[1:] else [*said, message("exclusion.unfilled", id=station.id)]
    )


def _channel(channel: str) -> Message:
    return message(f"channel.{channel}")


def _days(first: int, last: int, station: Station) -> Message:
    one, other = (times.iso(time, station.zone)[:10] for time in (first, last))
    return message("overlap.day" if one == other else "overlap.days", first=one, last=other)


def _names(files: Sequence[Stream]) -> list[str]:
    return [each.name for each in files[:_MOST_NAMES]] + ["…"] * (len(files) > _MOST_NAMES)
