"""MQTT's topic filters, and a message as a raw line. The hub reads these too, so paho is not imported here.

A line is `mqtt`, any marks, the topic as a JSON string, and the payload with line feeds and backslashes escaped:

    mqtt id=17 queued "tele/shed/SENSOR" {"AM2301":{"Temperature":20.1}}
"""

import json
import re
from typing import NamedTuple

from dewline_edge.event import MAX_MESSAGE_BYTES, MESSAGE_START

MAX_TOPIC_CHARACTERS = 256
_KEPT_OF_CUT = 200

_LINE = re.compile(rb'mqtt(?: id=(\d{1,5}))?( retained)?( queued)?( cut)? ("(?:[^"\\]|\\.)*") (.*)', re.DOTALL)
_ESCAPE = re.compile(rb"\\([n\\])")


class Message(NamedTuple):
    topic: str
    payload: bytes
    id: int = 0  # the broker's number for a delivery that it wants acknowledged, which a redelivery repeats
    retained: bool = False  # the broker's copy of the topic's last message, of any age
    queued: bool = False  # it waited at the broker through a long outage, so its stamp is not its time
    cut: bool = False  # it was too long, and this is its beginning


def to_line(message: Message) -> bytes:
    marks = [f"id={message.id}"] * bool(message.id) + [mark for mark in Message._fields[3:] if getattr(message, mark)]
    head = " ".join([*marks, json.dumps(message.topic[:MAX_TOPIC_CHARACTERS], ensure_ascii=False), ""])
    payload = message.payload[:MAX_MESSAGE_BYTES].replace(b"\\", b"\\\\").replace(b"\n", b"\\n")
    line = MESSAGE_START + head.encode(errors="replace") + payload
    if not message.cut and (len(line) > MAX_MESSAGE_BYTES or len(message.topic) > MAX_TOPIC_CHARACTERS):
        return to_line(message._replace(payload=message.payload[:_KEPT_OF_CUT], cut=True))
    return line


def from_line(line: bytes) -> Message | None:
    """None if the line is not a message."""
    if not (match := _LINE.fullmatch(line)):
        return None
    number, retained, queued, cut, topic, payload = match.groups()
    payload = _ESCAPE.sub(lambda escape: b"\n" if escape[1] == b"n" else b"\\", payload)
    try:
        return Message(json.loads(topic.decode()), payload, int(number or 0), bool(retained), bool(queued), bool(cut))
    except ValueError:
        return None


def is_filter(text: str) -> bool:
    """Whether a broker would take it: `+` is a whole level, and `#` is the whole of the last one."""
    levels = text.split("/")
    has_stray_wildcard = "#" in levels[:-1] or any(len(level) > 1 and {"+", "#"} & set(level) for level in levels)
    return 0 < len(text) <= MAX_TOPIC_CHARACTERS and text.isprintable() and not has_stray_wildcard


def matches(topic_filter: str, topic: str) -> bool:
    wanted, levels = topic_filter.split("/"), topic.split("/")
    if wanted[-1] == "#":
        wanted, levels = wanted[:-1], levels[: len(wanted) - 1]
    return len(wanted) == len(levels) and all(each in ("+", level) for each, level in zip(wanted, levels, strict=True))
