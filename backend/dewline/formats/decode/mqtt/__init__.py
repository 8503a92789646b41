"""Lines that hold MQTT messages.

Many devices send each value by itself. A message with the temperature makes a reading, and any other joins the nearest
such one within JOIN. That depends only on the lines nearby, so any range decodes as it would in the whole stream.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from dewline.formats.cells import quantity, quoted
from dewline.formats.decode.mqtt import payloads
from dewline.formats.decode.mqtt.payloads import Payload, sent_time
from dewline.formats.decode.mqtt.sensors import choose, same_device, use_of
from dewline.formats.decode.values import Draft, assumed_units, convert
from dewline.formats.decoding import NO_VALUES, Decoded, Decoding, Unreadable
from dewline.formats.stamps import Stamp
from dewline.locales import Message, message
from dewline.times import HOUR, SECOND
from dewline_edge import topics

__all__ = ["are_messages", "choose", "decode", "drafts", "learn", "sent_time", "why_no_reading"]

Line = tuple[int, int, bytes]  # its number, its time and its data
Part = tuple[int, Draft]  # one message's time and values

JOIN = 29 * SECOND
# A radio sensor sends everything two or three times, and rtl_433 passes each on in two forms.
_REPEAT = 2 * SECOND
# A second sensor that is heard this soon after the stream's start was there all along.
_SETTLING = HOUR
_MOST_DEVICES = 6
_MOST_LABELS = 24
_MOST_UNREAD = 16


def are_messages(decoding: Decoding, lines: Sequence[Line]) -> bool:
    if decoding.payload == "any":
        return bool(lines) and all(topics.from_line(data) for _, _, data in lines)
    return decoding.payload == "mqtt"


def learn(decoding: Decoding, lines: Sequence[Line]) -> Decoding:
    """The decoding with the sensors that these lines show."""
    known = {(device, label): (topic, since) for device, topic, label, since in decoding.sensors}
    start, labels = decoding.start, dict.fromkeys(decoding.unread)
    for n, time, topic, payload in _fresh(lines):
        useful = [label for label in payload.values if use_of(decoding, payload.device, label)]
        start = time if start is None and useful else start
        for label in useful:
            key, since = (payload.device, label), n if start is not None and time > start + _SETTLING else 0
            if key in known:
                known[key] = known[key][0], min(known[key][1], since)
            elif _has_room(list(known), payload.device):
                known[key] = topic, since
        labels |= dict.fromkeys(label for label, text in payload.values.items() if quantity(text))
    sensors = tuple((device, topic, label, since) for (device, label), (topic, since) in known.items())
    decoding = replace(decoding, payload="mqtt", sensors=sensors, start=start)
    choice = choose(decoding)
    needs = {*decoding.needs} - {"topic", "columns"}
    needs |= {"topic"} if len(choice.devices) > 1 else {"columns"} if choice.ties else set()
    unread = tuple(label for label in labels if label not in choice.uses)[:_MOST_UNREAD]
    return replace(decoding, needs=tuple(sorted(needs)), unread=unread)


def decode(decoding: Decoding, lines: Sequence[Line]) -> Decoded:
    decoded, parts, assumed = Decoded(consumed=len(lines), grouped=True), [], assumed_units(decoding)
    for n, time, data in lines:
        try:
            if draft := _draft(decoding, (n, time, data)):
                parts.append((time, draft))
        except Unreadable as error:
            decoded.rejected.append((n, error.message))
    decoded.ignored = len(lines) - len(decoded.rejected)
    for time, draft in _join(sorted(parts, key=lambda part: (part[0], part[1].n))):
        values, blanked = convert(draft, assumed, decoding)
        decoded.blanked += blanked
        if values != NO_VALUES:
            decoded.readings.append((draft.n, time, *values))
            decoded.ignored -= draft.lines
    return decoded


def drafts(decoding: Decoding, lines: Sequence[Line]) -> Iterator[Draft]:
    """What each line that has any of the station's values says."""
    for line in lines:
        with suppress(Unreadable):
            if draft := _draft(decoding, line):
                yield draft


def why_no_reading(decoding: Decoding, lines: Sequence[Line]) -> tuple[str, Message] | None:
    """The topic of the most telling of these lines, and why it gave no reading. None if any gave one."""
    if decode(decoding, lines).readings:
        return None
    reasons = [
        (*_why(decoding, sent, (n, time, data)), n, sent.topic)
        for n, time, data in lines
        if (sent := topics.from_line(data))
    ]
    if not reasons:
        return None
    _, reason, _, topic = max(reasons, key=lambda each: (each[0], each[2]))
    return topic, reason


def _why(decoding: Decoding, sent: topics.Message, line: Line) -> tuple[int, Message]:
    """With how telling the reason is."""
    try:
        payload = payloads.read(sent)
    except Unreadable as error:
        return 3, error.message
    if not payload.values:
        return 0, message("rejected.mqtt_no_values", text=quoted(sent.payload.decode(errors="replace")))
    if not any(use_of(decoding, payload.device, label) for label in payload.values):
        return 1, message("rejected.mqtt_labels", labels=list(decoding.unread or payload.values)[:8])
    if not _is_fresh(sent, line):
        return 2, message("rejected.mqtt_retained" if sent.retained else "rejected.mqtt_queued")
    return 4, message("rejected.mqtt_impossible")


def _is_fresh(sent: topics.Message, line: Line) -> bool:
    return not sent.retained and (not sent.queued or sent_time(line[2], line[1]) is not None)


def _fresh(lines: Sequence[Line]) -> Iterator[tuple[int, int, str, Payload]]:
    for line in lines:
        with suppress(Unreadable):
            if (sent := topics.from_line(line[2])) and _is_fresh(sent, line):
                yield line[0], line[1], sent.topic, payloads.read(sent)


def _has_room(known: list[tuple[str, str]], device: str) -> bool:
    own = sum(each == device for each, _ in known)
    return own < _MOST_LABELS if own else len({each for each, _ in known}) < _MOST_DEVICES


def _draft(decoding: Decoding, line: Line) -> Draft | None:
    n, time, data = line
    if not (sent := topics.from_line(data)) or not _is_fresh(sent, line):
        return None
    payload, choice = payloads.read(sent), choose(decoding, n)
    uses = {label: choice.uses[label] for label in payload.values if label in choice.uses}
    if not uses or not same_device(payload.device, choice.devices[0]):
        return None
    fields = {use.role: payload.values[label] for label, use in uses.items()}
    units = {use.role: use.unit for use in uses.values()}
    if payload.degrees and "temperature" in units:
        units["temperature"] = payload.degrees
    return Draft(n, 1, Stamp(None, time), fields, units)


def _join(parts: list[Part]) -> list[Part]:
    anchors: list[Part] = []
    others: list[Part] = []
    previous: Part | None = None
    for time, draft in parts:
        if "temperature" not in draft.fields:
            others.append((time, draft))
            continue
        is_repeat = previous and time - previous[0] < _REPEAT and _agree(draft, previous[1])
        (others if is_repeat else anchors).append(previous := (time, draft))
    moments, alone = [time for time, _ in anchors], []
    nearest = [(_nearest(moments, time), time, draft) for time, draft in others]
    for (distance, index), time, draft in sorted(nearest, key=lambda each: each[0][0]):
        if distance <= JOIN:
            anchors[index] = moments[index], _merged(anchors[index][1], draft)
        else:
            alone.append((time, draft))
    return sorted(anchors + alone, key=lambda part: part[1].n)


def _agree(one: Draft, other: Draft) -> bool:
    return all(quantity(text) == quantity(other.fields.get(role, text)) for role, text in one.fields.items())


def _nearest(moments: list[int], time: int) -> tuple[int, int]:
    """The distance to the nearest of some sorted moments, and its index."""
    after = bisect_left(moments, time)
    near = [(abs(moments[index] - time), index) for index in (after - 1, after) if 0 <= index < len(moments)]
    return min(near, default=(JOIN + 1, 0))


def _merged(reading: Draft, part: Draft) -> Draft:
    """The reading's own values stand, but rain that comes in steps adds up."""
    fields = part.fields | reading.fields
    steps = [found[0] for each in (reading, part) if (found := quantity(each.fields.get("rain", "")))]
    if len(steps) == 2 and "temperature" not in part.fields:
        fields["rain"] = f"{sum(steps):f}"
    return reading._replace(lines=reading.lines + 1, fields=fields, units=part.units | reading.units)
