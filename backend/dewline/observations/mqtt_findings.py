"""Why a station's MQTT messages give no readings, and what to do about it."""

import json
import shlex
import sqlite3
from collections.abc import Iterable, Iterator, Sequence

from dewline.agronomy.findings import Finding, finding
from dewline.formats import Decoding
from dewline.formats.decode import mqtt
from dewline.observations import lines
from dewline.observations.streams import Stream
from dewline.settings import Settings
from dewline_edge.state import BridgeState

_LAST_LINES = 50


def of_stream(connection: sqlite3.Connection, stream: Stream) -> Iterator[Finding]:
    decoding, station = Decoding.from_json(stream.decoding), stream.station
    choice = mqtt.choose(decoding)
    if len(choice.devices) > 1:
        example = f"--topic {shlex.quote(choice.devices[0])}"
        yield finding("two_sensors", station=station, topics=choice.devices, example=example)
    elif choice.ties:
        example = "--columns " + shlex.quote(",".join(f"{tied[0]}={channel}" for channel, tied in choice.ties.items()))
        labels = [label for tied in choice.ties.values() for label in tied]
        yield finding("two_values", station=station, labels=labels, example=example)
    elif decoding.needs:
        yield finding("needs", station=station, options=[f"--{name}" for name in decoding.needs])
    else:
        last = lines.live_numbered(connection, stream, stream.last - _LAST_LINES + 1, stream.last)
        if why := mqtt.why_no_reading(decoding, [(line.n, stream.time_of(line), line.data) for line in last]):
            # A device's status, or what the broker retained, is all that comes until the next measurement is due.
            is_lasting = stream.rejected or len(last) == _LAST_LINES
            yield finding("not_understood", "warning" if is_lasting else "hint", topic=why[0], reason=why[1])
        elif stream.rejected >= max(10, stream.lines / 20):
            yield finding("some_not_understood", rejected=stream.rejected, lines=stream.lines)
    if isinstance(count := json.loads(stream.report or "{}").get("too_fast"), int) and count:
        yield finding("too_fast", count=count)


def of_hub(with_topics: Iterable[str], settings: Settings, bridges: Sequence[BridgeState]) -> Iterator[Finding]:
    """The stations whose topics nothing can be listening to."""
    on_a_port = {bridge.station for bridge in bridges if bridge.running and bridge.port and not bridge.is_mqtt}
    listening = {bridge.station for bridge in bridges if bridge.running and bridge.is_mqtt}
    for station in (each for each in with_topics if each not in listening):
        if station in on_a_port:
            yield finding(f"topic_and_port:{station}", station=station)
        elif not settings.mqtt_url:
            yield finding(f"no_mqtt_url:{station}", station=station)
