"""Why a station's posts give no readings, and which of a console's sensors there are to choose from."""

import json
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from dewline.agronomy.findings import Finding, finding
from dewline.channels import CHANNELS
from dewline.formats import Decoding
from dewline.formats.decode import console
from dewline.formats.decode.console_keys import KEYS
from dewline.locales import Message, message
from dewline.observations import derive, lines
from dewline.observations.streams import Stream
from dewline_edge.event import Line

# A sensor that misses this many uploads in a row is lost, not just late.
_LAST_LINES = 10


class Sensors(NamedTuple):
    """The console's sensors for one channel."""

    channel: str
    chosen: str | None  # the key that is read
    heard: dict[str, float]  # each sensor's key, with its last value as sent


def of_stream(connection: sqlite3.Connection, stream: Stream) -> Iterator[Finding]:
    decoding = Decoding.from_json(stream.decoding)
    if decoding.payload == "console":
        yield from _of_console(stream.station, decoding, sensors(connection, stream))
    elif decoding.needs:
        yield finding("needs", station=stream.station, options=[f"--{name}" for name in decoding.needs])
    elif reason := why_no_reading(connection, stream):
        yield finding("posts_not_understood", reason=reason)
    if count := json.loads(stream.report or "{}").get("too_fast"):
        yield finding("posts_too_fast", count=count)


def why_no_reading(connection: sqlite3.Connection, stream: Stream) -> Message | None:
    """For any live stream. None if one of its last lines gave a reading."""
    decoded = derive.decode_live(stream, last := _last_lines(connection, stream))
    if decoded.readings or not last:
        return None
    if decoded.rejected:
        return decoded.rejected[-1][1]
    return message("rejected.impossible_values" if decoded.blanked else "rejected.no_known_label")


def sensors(connection: sqlite3.Connection, stream: Stream) -> list[Sensors]:
    """What a console has sent lately. Empty for any other stream."""
    if (decoding := Decoding.from_json(stream.decoding)).payload != "console":
        return []
    form: console.Form = {}
    for line in _last_lines(connection, stream):
        sent = console.parse(line.data)
        form |= {name: sent[name] for name in console.measured(sent)}
    numbers, chosen, found = console.measured(form), console.chosen(decoding), []
    for channel in CHANNELS:
        names = console.sensors(form, channel)
        if (key := chosen.get(channel)) and key in numbers:
            # The key that is read stands for its sensor, even where that has a better one.
            names = [key if KEYS[each].sensor == KEYS[key].sensor else each for each in names]
        found.append(Sensors(channel, key, {name: numbers[name] for name in names}))
    return [each for each in found if each.chosen or each.heard]


def _of_console(station: str, decoding: Decoding, found: list[Sensors]) -> Iterator[Finding]:
    by_user = console.named(decoding)
    if decoding.needs:
        extra = [name for each in found if each.channel == "temperature" for name in each.heard]
        if extra:
            yield finding("console_choose_air", station=station, keys=extra, example=f"{extra[0]}=temperature")
        else:
            yield finding("console_no_air")
    if lost := [each.chosen for each in found if each.chosen and each.chosen not in each.heard]:
        yield finding("console_lost", keys=lost)
    if unknown := [name for name, role in decoding.names if role in CHANNELS and by_user.get(role) != name.lower()]:
        yield finding("console_unknown_key", keys=unknown)
    several = [each for each in found if len(each.heard) > 1 and each.channel not in (*by_user, *console.AIR)]
    if read := {each.chosen: each.channel for each in several if each.chosen}:
        example = ",".join(f"{name}={channel}" for name, channel in (*decoding.names, *read.items()))
        yield finding("console_several", "hint", station=station, keys=list(read), example=example)


def _last_lines(connection: sqlite3.Connection, stream: Stream) -> list[Line]:
    return lines.live_numbered(connection, stream, stream.last - _LAST_LINES + 1, stream.last)
