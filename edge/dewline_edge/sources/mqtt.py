"""The messages under one MQTT topic filter, each as a line.

The session lasts, and a message is acknowledged only once its line is on the disk. So after any failure the broker
sends again what it is unsure of, with the same number, ahead of anything new. Such a message is known by being among
the last lines kept.
"""

import time
from collections import deque
from collections.abc import Callable, Sequence

from paho.mqtt.client import MQTTMessage

from dewline_edge import topics
from dewline_edge.event import Line
from dewline_edge.mqtt import Broker, Connection, MqttError, Unreachable
from dewline_edge.sources import READ_SECONDS, SourceError, backoff
from dewline_edge.spool import RECENT_LINES
from dewline_edge.topics import Message

# Past a burst of this many, messages that come faster than this are dropped and counted.
BURST_MESSAGES = 2000
MESSAGES_A_SECOND = 10
# After a longer outage, the time at which a waiting message arrives says too little about when it was measured.
LONG_OUTAGE_SECONDS = 300
# MQTT does not mark what waited. It comes in one rush on connecting, which ends at the first pause.
_RUSH_PAUSE_SECONDS = 1.0
_LONGEST_RUSH_SECONDS = 60
# A connection that ends sooner is part of the same outage.
_STEADY_SECONDS = 5


class MqttSource:
    def __init__(self, broker: Broker, topic_filter: str, client_id: str, now: Callable[[], float] = time.time) -> None:
        self.name = f"{broker.address} {topic_filter}"
        self._broker = broker
        self._filter = topic_filter
        self._client_id = client_id
        self._now = now
        self._connection: Connection | None = None
        self._unacknowledged: list[MQTTMessage] = []
        self._recent: deque[int] = deque(maxlen=RECENT_LINES)
        self._may_repeat: set[int] = set()
        self._allowance = float(BURST_MESSAGES)
        self._outage: str | None = None
        self._failures = self._opens = self._cut = self._too_fast = 0
        self._listened = self._opened = self._rush_ends = 0.0
        self._is_rush_old = False

    def resume(self, kept: Sequence[Line]) -> None:
        self._recent.extend(_identity(message) for line in kept if (message := topics.from_line(line.data)))
        self._listened = kept[-1].time / 1000 if kept else 0.0

    def read(self) -> list[bytes]:
        try:
            delivered = (self._connection or self._connect()).receive(READ_SECONDS)
        except MqttError as error:
            self.close()
            self._failures += 1
            # One outage is one problem, though it shows first as a lost connection and then as a refused one.
            if not (self._outage and isinstance(error, Unreachable)):
                self._outage = str(error)
            raise SourceError(self._outage, backoff(self._failures)) from None
        now = self._now()
        is_rush = self._opened <= now < min(self._rush_ends, self._opened + _LONGEST_RUSH_SECONDS)
        if is_rush and delivered:
            self._rush_ends = now + _RUSH_PAUSE_SECONDS
        if not is_rush:
            self._allowance = min(self._allowance + max(now - self._listened, 0) * MESSAGES_A_SECOND, BURST_MESSAGES)
            self._listened = now
        if now - self._opened > _STEADY_SECONDS:
            self._failures = 0
        self._outage = None
        self._unacknowledged += [each for each in delivered if each.qos]
        return [line for each in delivered if (line := self._line(each, is_rush and each.qos > 0))]

    def acknowledge(self) -> None:
        if self._connection:
            for message in self._unacknowledged:
                self._connection.acknowledge(message)
        self._unacknowledged.clear()

    def recovery(self) -> str | None:
        return f"Listening to {self.name} again."

    def counts(self) -> dict[str, int]:
        return {"cut": self._cut, "reconnects": max(self._opens - 1, 0), "too_fast": self._too_fast}

    def close(self) -> None:
        connection, self._connection = self._connection, None
        self._unacknowledged.clear()
        if connection:
            connection.close()

    def _connect(self) -> Connection:
        self._connection = connection = self._broker.connect(self._client_id, lasting=True)
        connection.subscribe(self._filter)
        self._opens += 1
        self._opened = self._now()
        self._may_repeat = set(self._recent) if connection.resumed else set()
        self._rush_ends = self._opened + _RUSH_PAUSE_SECONDS * connection.resumed
        self._is_rush_old = abs(self._opened - self._listened) > LONG_OUTAGE_SECONDS
        return connection

    def _line(self, delivered: MQTTMessage, has_waited: bool) -> bytes | None:
        """None for a message that is already kept, or that comes too fast."""
        queued = has_waited and self._is_rush_old and not delivered.retain
        message = Message(_topic_of(delivered), bytes(delivered.payload), delivered.mid, delivered.retain, queued)
        line = topics.to_line(message)
        message = topics.from_line(line) or message  # perhaps cut, as `resume` will find it
        identity = _identity(message)
        # The DUP flag is not enough, as a broker that was killed goes back to what it saved, and sends that as new.
        if message.id and identity in self._may_repeat:
            self._may_repeat.remove(identity)
            return None
        if message.id and not delivered.dup and not message.retained:
            self._may_repeat.clear()
        if not has_waited:
            if self._allowance < 1:
                self._too_fast += 1
                return None
            self._allowance -= 1
        self._cut += message.cut
        self._recent.append(identity)
        return line


def _identity(message: Message) -> int:
    return hash((message.id, message.topic, message.payload))


def _topic_of(message: MQTTMessage) -> str:
    try:
        return message.topic
    except UnicodeDecodeError:  # against the standard, but not every broker checks
        return "\N{REPLACEMENT CHARACTER}"
