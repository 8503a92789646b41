"""How each station is doing. It is worked out when asked for, because a station that falls silent triggers no job."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

from dewline import formats, stations, times
from dewline.agronomy.findings import Finding, finding
from dewline.formats import Decoding
from dewline.observations import derive, hours, misdated, mqtt_findings, push_findings, readings, streams
from dewline.observations.streams import Stream
from dewline.stations import Station

SILENT_AFTER = 5 * times.MINUTE
# Trouble with a stream is shown for this long after the stream's end.
_REMEMBERED = 14 * times.DAY
# A station's pace is the usual step between this many of its last readings: enough to ignore an outage or two.
_PACE_READINGS = 6

State = Literal["live", "silent", "imported", "waiting"]


@dataclass(frozen=True)
class StationHealth:
    id: str
    zone: str
    simulated: bool
    state: State
    last_reading: int | None
    interval: int | None  # between its last few readings
    lines: int
    rejected: int
    missing: int  # lines that the bridge numbered and the hub does not have
    bridge: dict[str, Any] | None  # the bridge's last report
    channels: list[str]
    unread: list[str]  # the labels of values on its live port that are not read
    findings: list[Finding]


def is_silent(age: float, interval: float) -> bool:
    """Whether a station that sends every `interval` is overdue when its last reading is `age` old."""
    return age > max(SILENT_AFTER, 5 * interval)


def every(connection: sqlite3.Connection, now: int) -> list[StationHealth]:
    return [of(connection, station, now) for station in stations.every(connection)]


def of(connection: sqlite3.Connection, station: Station, now: int) -> StationHealth:
    ahead = misdated.first_ahead(connection, station, now)
    last = readings.last_time(connection, station, ahead)
    found = [_cut(stream, last) if ahead else stream for stream in streams.every(connection, station.id)]
    live = [stream for stream in found if stream.live]
    heard = max(live, key=lambda each: (each.received < now + times.DAY, each.received, each.id), default=None)
    newest = max((stream for stream in live or found if stream.stop), key=lambda stream: stream.stop or 0, default=None)
    report = json.loads(heard.report) if heard and heard.report else None
    interval = _recent_interval(connection, station, newest) if newest else None

    state: State = "waiting" if last is None else "imported"
    if last is not None and newest and newest.live:
        state = "silent" if is_silent(now - last, interval or 0) else "live"
    findings = [
        *_silence(state, last, now, station.zone),
        *misdated.findings(connection, station, ahead, state == "live"),
        *(_line_findings(connection, newest) if newest and newest.live else ()),
        *_bridge(report or {}),
        *_streams([stream for stream in live if now - stream.received < _REMEMBERED], report or {}, now),
        *hours.findings(connection, station.id),
    ]
    return StationHealth(
        id=station.id,
        zone=station.zone,
        simulated=station.simulated,
        state=state,
        last_reading=last,
        interval=interval,
        lines=sum(stream.lines for stream in found),
        rejected=sum(stream.rejected for stream in found),
        missing=sum(stream.last - stream.lines for stream in live),
        bridge=report,
        channels=hours.channels(connection, station),
        unread=list(formats.unread(Decoding.from_json(newest.decoding))) if newest and newest.live else [],
        findings=sorted(findings, key=lambda each: each.severity != "warning"),
    )


def _cut(stream: Stream, last: int | None) -> Stream:
    """Without the part of its range that lies after the station's last true reading."""
    if last is None or stream.start is None or stream.stop is None:
        return stream
    return (
        stream._replace(stop=min(stream.stop, last + 1))
        if stream.start <= last
        else stream._replace(start=None, stop=None)
    )


def _recent_interval(connection: sqlite3.Connection, station: Station, newest: Stream) -> int:
    """A bridge that has just restarted has too few readings to tell, so its previous start stands in."""

    def last_times(of: Stream) -> list[int]:
        start, stop = of.start or 0, of.stop or 0
        return readings.times_of(connection, station, of.id, start, stop, _PACE_READINGS, newest_first=True)

    moments = last_times(newest)
    if len(moments) < 2 and (earlier := streams.live_before(connection, newest)):
        moments = last_times(earlier)
    return derive.usual_step(moments) or newest.interval


def _silence(state: State, last: int | None, now: int, zone: str) -> Iterator[Finding]:
    if last is None:
        yield finding("no_reading", "hint")
    elif state == "silent":
        yield finding("silent", since=times.iso(last, zone))
    elif state == "live" and last > now + SILENT_AFTER:
        yield finding("clock_ahead", by=(last - now) / times.SECOND)


def _line_findings(connection: sqlite3.Connection, stream: Stream) -> Iterator[Finding]:
    """What the newest stream's lines say of the board and its cable."""
    if stream.pushed:
        yield from push_findings.of_stream(connection, stream)
    elif Decoding.from_json(stream.decoding).payload == "mqtt":
        yield from mqtt_findings.of_stream(connection, stream)
    elif needs := Decoding.from_json(stream.decoding).needs:
        yield finding("needs", station=stream.station, options=[f"--{name}" for name in needs])
    elif stream.rejected >= 10 and stream.rejected >= stream.lines / 20:
        yield finding("damaged", rejected=stream.rejected, lines=stream.lines)
    if stream.restarts >= 3:
        yield finding("restarts", "hint", count=stream.restarts)


def _bridge(report: dict[str, Any]) -> Iterator[Finding]:
    if report.get("problem"):
        yield finding("bridge", problem=str(report["problem"]))
    if isinstance(report.get("dropped"), int) and report["dropped"] > 0:
        yield finding("dropped", count=report["dropped"])


def _streams(recent: Sequence[Stream], report: dict[str, Any], now: int) -> Iterator[Finding]:
    # While a backlog drains, the lines that are not here yet are on their way.
    if (missing := sum(stream.last - stream.lines for stream in recent)) and not report.get("backlog"):
        yield finding("missing", count=missing)
    if unsure := sum(stream.lines for stream in recent if not stream.clock_synced):
        yield finding("clock_unsynced", "hint", count=unsure)
    today = [stream for stream in recent if now - stream.received < times.DAY]
    for one, other in combinations(today[-8:], 2):
        if _ran_at_once(one, other):
            yield finding("two_bridges", hosts=[one.name or "?", other.name or "?"])
            return


def _ran_at_once(one: Stream, other: Stream) -> bool:
    """Were both being captured at once? With clocks that may be wrong, they must also have been arriving at once."""
    if one.start is None or one.stop is None or other.start is None or other.stop is None:
        return False
    same_clock = one.boot_id == other.boot_id or bool(one.clock_synced and other.clock_synced)
    if same_clock:
        return min(one.stop, other.stop) > max(one.start, other.start) + times.SECOND
    return min(one.received, other.received) > max(one.created, other.created) + 5 * times.MINUTE
