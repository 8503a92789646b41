"""Which device an MQTT message is from, and the labelled values in it.

    Tasmota           tele/NAME/SENSOR                 {"AM2301": {"Temperature": 68.0}, "TempUnit": "F"}
    ESPHome           NAME/sensor/LABEL/state          18.4
    Zigbee2MQTT       zigbee2mqtt/NAME                 {"temperature": 18.4}
    rtl_433           BASE/events                      {"model": "Nexus-TH", "channel": 1, "id": 42, "humidity": 91}
                      BASE/devices/MODEL/1/42/LABEL    91
    The Things Stack  v3/APP/devices/NAME/up           {"uplink_message": {"decoded_payload": {"Hum_SHT": 96.4}}}

Any other JSON, a number under its label's topic, a frame and labelled text are read in the same way.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from dewline.channels import VALUES
from dewline.formats import frame
from dewline.formats.cells import is_missing, quantity, text_of
from dewline.formats.decode import capture
from dewline.formats.decoding import Unreadable
from dewline.times import DAY, MINUTE
from dewline_edge.event import MAX_MESSAGE_BYTES, MESSAGE_START
from dewline_edge.topics import Message

FRAME = "frame."  # begins the labels of a frame's values, which end with their names in VALUES
# In all that a hub publishes, so that a station with a wide filter does not take its own readings in again.
OWN_MARK: dict[str, Any] = {"origin": "dewline"}
_MOST_VALUES = 200
_DEEPEST = 4
_LONGEST_LABEL = 80

# Topics that may hold a temperature which is no new measurement: commands, logs, device lists and discovery.
_NOT_MEASURED = re.compile(
    r"^(cmnd|stat|homeassistant|tasmota/discovery|esphome/discover)/|^[^/]+/bridge/|/(set|get|down)(/|$)"
    r"|/(availability|status|debug|config|command|states|join|LWT|STATE|INFO\d)$"
    r"|/(binary_sensor|text_sensor|number|select|switch|climate|light)/[^/]+/[^/]+$"
)
_ESPHOME = re.compile(r"(.+)/sensor/([^/]+)/state")
_RTL_433_DEVICE = ("type", "model", "subtype", "channel", "id")  # in the order of its topics' levels
# The time that a sender writes. Without an offset it is of an unknown zone, and no use.
_TIME = rb'": ?"(\d{4}-\d\d-\d\d[T ][\d:.]{8,18}(?:Z|[+-]\d\d:?\d\d))"'
_BY_A_SERVER = re.compile(rb'"(?:received_at|last_seen)' + _TIME)
# A device's own clock may be days out, so it is believed only when the hub's stamp is known to be worse.
_BY_A_DEVICE = re.compile(rb'mqtt id=\d+ queued .*?"[Tt]ime' + _TIME)
_OLDEST, _FURTHEST_AHEAD = 7 * DAY, MINUTE


class Payload(NamedTuple):
    device: str  # the topic filter that takes this device and no other
    values: dict[str, str]  # by label, as written
    degrees: str | None = None  # "c" or "f", if the message says


def sent_time(line: bytes, stamp: int) -> int | None:
    """The time that a message's line gives for itself, if that is believable beside the time that it came."""
    if line.startswith(MESSAGE_START) and (match := _BY_A_SERVER.search(line) or _BY_A_DEVICE.match(line)):
        with suppress(ValueError, OverflowError):
            sent = round(datetime.fromisoformat(match[1].decode()).timestamp() * 1000)
            return min(sent, stamp) if stamp - _OLDEST <= sent <= stamp + _FURTHEST_AHEAD else None
    return None


def read(message: Message) -> Payload:
    """Raises Unreadable for a message that should have had values."""
    topic, text = message.topic, text_of(message.payload).strip()
    if _NOT_MEASURED.search(topic):
        return Payload(topic, {})
    if message.cut:
        raise Unreadable("rejected.mqtt_long", kibibytes=MAX_MESSAGE_BYTES // 1024)
    if text.startswith("{"):
        return _from_json(topic, text)
    if frame.is_marked(message.payload):
        given = zip(VALUES, frame.read(message.payload).values, strict=True)
        return Payload(topic, {FRAME + name: str(value) for name, value in given if value is not None})
    if quantity(text) or (text and is_missing(text)):
        parent, label = match.groups() if (match := _ESPHOME.fullmatch(topic)) else topic.rpartition("/")[::2]
        return Payload(f"{parent}/#" if parent else "+", {label[:_LONGEST_LABEL]: text})
    return Payload(topic, dict(capture.text_pairs(text)))


def _from_json(topic: str, text: str) -> Payload:
    try:
        document = json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    except (ValueError, RecursionError):
        raise Unreadable("rejected.json") from None
    if OWN_MARK.items() <= document.items():
        return Payload(topic, {})
    if "end_device_ids" in document:
        uplink = document.get("uplink_message")
        if not isinstance(uplink, dict):
            return Payload(topic, {})
        if not isinstance(document := uplink.get("decoded_payload"), dict):
            raise Unreadable("rejected.mqtt_undecoded")
    elif "model" in document and topic.endswith("/events"):
        levels = (re.sub(r"[^\w.-]", "_", str(document[key])) for key in _RTL_433_DEVICE if key in document)
        topic = "/".join([topic.removesuffix("events") + "devices", *levels, "#"])
    degrees = str(document.get("TempUnit")).lower()
    return Payload(topic, dict(islice(_numbers(document), _MOST_VALUES)), degrees if degrees in ("c", "f") else None)


def _numbers(document: dict[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """A null counts, as it is how a sensor that has failed shows."""
    for key, value in document.items():
        if not key.isprintable():
            continue
        if isinstance(value, dict) and len(path) < _DEEPEST:
            yield from _numbers(value, (*path, key))
        elif value in (None, "NaN") or (isinstance(value, str) and quantity(value)):
            yield ".".join((*path, key))[-_LONGEST_LABEL:], value or "nan"
