"""Lines that a device sends over HTTP. The hub stamps and numbers them itself, as a bridge does a port's.

Each sender has a stream for each boot of the hub's computer, so that a wrong clock is repaired as a bridge's is.
"""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from dewline import stations, times
from dewline.db import Database
from dewline.formats.decode import console, posts
from dewline.formats.decode.console_keys import IDENTITIES
from dewline.observations import streams
from dewline.observations.consumers import HistoryConsumer, LiveConsumer
from dewline_edge.clock import Clock
from dewline_edge.event import Line, RawEvent, Report

# The sender's time is believed within these bounds of the hub's.
OLDEST, FURTHEST_AHEAD = 7 * times.DAY, times.MINUTE
# A sender that stays further behind than this has a wrong clock, or is set to local time.
_LAGGING = 2 * times.MINUTE
_JITTER = 10 * times.SECOND  # in how long a post takes to arrive
# A post that says when it was measured, or has a key, is known again for this long.
REMEMBERED = times.DAY
# Any other may equal the one before because the weather has not changed. The firmware's readings are 10 s apart.
RETRY = 8 * times.SECOND


class Post(NamedTuple):
    station: str
    lines: Sequence[bytes]
    token: str  # the secret that let it in, or "" for a login
    address: str  # where it came from
    key: str | None = None  # the sender's own name for this post, which a retry repeats
    too_fast: int = 0  # how many lines the hub has lately refused from this station


class Receiver:
    def __init__(self, db: Database, history: HistoryConsumer, live: LiveConsumer, clock: Clock) -> None:
        self._db = db
        self._history = history
        self._live = live
        self._clock = clock

    def store(self, post: Post) -> int:
        """Returns once the lines are durable, with how many were stored: none, if the post is a repeat."""
        synced = self._clock.synced()
        now, mono = self._clock.time(), self._clock.mono()
        key, texts = self._stream_key(post), [posts.without_secrets(line, post.token) for line in post.lines]
        claimed = [posts.claimed_time(text) for text in texts]
        with self._db.write() as connection:
            station = stations.get(connection, post.station).number
            is_behind = _stays_behind(connection, station, claimed[-1], now)
            if not _is_new(connection, station, post.key, texts, claimed[-1], now):
                return 0
            stream, lines = streams.find(connection, post.station, key), []
            for index, (text, claim) in enumerate(zip(texts, claimed, strict=True)):
                # A millisecond each, or equal readings that came together would be taken for duplicates.
                time = claim if claim is not None and _is_plausible(claim, now) and not is_behind else now + index
                lines.append(Line((stream.last if stream else 0) + index + 1, time, mono + time - now, synced, text))
            report: Report = {"host": post.address, "port": "HTTP", "too_fast": post.too_fast}
            is_news = not stream or stream.report != json.dumps(report)
            event = RawEvent(post.station, key, self._clock.boot_id, lines, report if is_news else None)
            self._history.store_in(connection, [event])
        self._live.cache([event])
        return len(lines)

    def _stream_key(self, post: Post) -> str:
        """Two consoles that share a token get a stream each, so that they are not blended.

        One byte tells them apart, which gives no console's key away and bounds the number of a token's streams.
        """
        kind = "lines"
        if all(map(console.is_upload, post.lines)):
            form = console.parse(post.lines[0])
            identity = next((form[name] for name in IDENTITIES if name in form), "")
            kind = f"console-{_digest(post.token, identity).hex()[:2]}"
        return f"{streams.PUSHED}{_digest(self._clock.boot_id, post.token).hex()[:16]}-{kind}"


def _digest(*parts: str | bytes) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()[:16]


def _is_plausible(claim: int, now: int) -> bool:
    return now - OLDEST <= claim <= now + FURTHEST_AHEAD


def _stays_behind(connection: sqlite3.Connection, station: int, claim: int | None, now: int) -> bool:
    """A backlog catches up with the present. A wrong clock moves no faster than the hub's, from post to post."""
    query = "SELECT claimed, arrived FROM pushes WHERE station = ? ORDER BY arrived DESC LIMIT 1"
    claimed, arrived = connection.execute(query, (station,)).fetchone() or (None, now)
    if claim is None or claimed is None or (pause := now - arrived) < 2 * times.SECOND:
        return False
    keeps_pace = 0 <= claim - claimed < pause + min(pause, _JITTER)
    return bool(keeps_pace and min(now - claim, arrived - claimed) > _LAGGING)


def _is_new(
    connection: sqlite3.Connection, station: int, key: str | None, texts: list[bytes], claim: int | None, now: int
) -> bool:
    """Remember a post, and say whether it was unknown."""
    connection.execute("DELETE FROM pushes WHERE station = ? AND arrived < ?", (station, now - REMEMBERED))
    digest = _digest(key or "", *texts)
    if key:
        since = now - REMEMBERED
    elif claim is None:
        since = now - RETRY
    else:
        # A clock that has never been set may claim the same moment for ever.
        since = (claim if _is_plausible(claim, now) else now) - _LAGGING
    query = "SELECT 1 FROM pushes WHERE station = ? AND arrived > ? AND arrived <= ? AND digest = ?"
    if connection.execute(query, (station, since, now + RETRY, digest)).fetchone():
        return False
    connection.execute("INSERT INTO pushes VALUES (?, ?, ?, ?)", (station, now, digest, claim))
    return True
