"""The doctor's check of each station that has a token of its own."""

from collections.abc import Iterator

from dewline import times
from dewline.db import Database, database
from dewline.doctor.connections import Check
from dewline.observations import streams
from dewline.observations.streams import Stream
from dewline.settings import Settings
from dewline.web import access
from dewline.web.guard import is_loopback

MOST_STATIONS = 10
_OVERDUE = times.HOUR


def check(settings: Settings, now: int) -> Iterator[Check]:
    if not (senders := _last_streams(settings)):
        yield Check("http", "skipped", "Not in use: no token was made with --station.")
        return
    waiting = [station for station, stream in senders.items() if not stream]
    # `dewline run --host` may have overruled the setting, which a post that has arrived would show.
    if waiting == list(senders) and is_loopback(settings.host) and not settings.public_url:
        text = f"The setting host is {settings.host}, so no console or other device can reach the hub."
        yield Check("http", "warning", text, "Run `dewline password`, and start the hub with --host 0.0.0.0.")
    worst_first = sorted(senders.items(), key=lambda each: each[1].received if each[1] else 0)
    yield from (_station(station, stream, settings.port, now) for station, stream in worst_first[:MOST_STATIONS])


def _last_streams(settings: Settings) -> dict[str, Stream | None]:
    if not (path := settings.data / database.FILE_NAME).exists():
        return {}
    with Database(path) as db, db.read() as connection:
        return {
            token.station: max(
                (stream for stream in streams.every(connection, token.station) if stream.pushed),
                key=lambda stream: stream.received,
                default=None,
            )
            for token in access.tokens(connection)
            if token.station
        }


def _station(station: str, stream: Stream | None, port: int, now: int) -> Check:
    fix = f"Check that the device has the hub's present IP address, port {port} and the path /push/TOKEN, over HTTP."
    if not stream:
        untried = " No real console has been tried with Dewline, so try its other protocol too."
        return Check("http", "warning", f"{station} has a token, and has sent nothing yet.", fix + untried)
    age = now - stream.received
    text = f"{station} last posted {age // times.SECOND:,} s ago, from {stream.name}."
    return Check("http", "warning", text, fix) if age > _OVERDUE else Check("http", "ok", text)
