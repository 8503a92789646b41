"""Keeps the broker's retained messages equal to what the hub knows.

Nothing is stored about what was sent. On connecting, the broker says what it has retained, so a field that was deleted
while the hub was down is removed like any other. The broker itself announces a hub that dies, by its last will.
"""

import logging
import threading
import time
from collections.abc import Iterator

from dewline.hub import Hub
from dewline.publishing import states
from dewline.publishing.messages import OFFLINE, ONLINE, Messages
from dewline_edge.mqtt import Broker, Connection, MqttError, Will, client_id
from dewline_edge.sources import backoff
from dewline_edge.state import Problems

log = logging.getLogger(__name__)

PAUSE_SECONDS = 5.0
# On a hub with hundreds of fields the pause grows, so that publishing takes no more than this share of a core.
_MOST_OF_A_CORE = 0.05
_LISTEN_SECONDS = 0.5


class Publisher:
    def __init__(self, hub: Hub, broker: Broker, pause: float = PAUSE_SECONDS) -> None:
        self._hub = hub
        self._broker = broker
        self._pause = pause
        self._messages = Messages(hub.settings)
        self._problems = Problems()
        self._failures = 0

    def run(self, stop: threading.Event) -> None:
        log.info("Publishing to %s under %s/.", self._broker.address, self._hub.settings.mqtt_prefix)
        will = Will(self._messages.status_topic, OFFLINE)
        while not stop.is_set():
            try:
                with self._broker.connect(client_id(self._hub.settings.data, "publisher"), will=will) as connection:
                    try:
                        self._keep_up(connection, stop)
                    finally:
                        connection.publish(*will, retain=True)  # a broker drops the will of a client that says goodbye
            except Exception as error:  # whatever it was, taking readings must go on
                if not self._problems.has("publish"):
                    cause = error if isinstance(error, MqttError) else repr(error)
                    self._problems.begin("publish", f"Cannot publish readings and levels. {cause}")
                self._failures += 1
                stop.wait(backoff(self._failures))

    def _keep_up(self, connection: Connection, stop: threading.Event) -> None:
        for topic_filter in self._messages.filters:
            connection.subscribe(topic_filter, qos=0)
        retained: dict[str, str | None] = {}  # None where the payload is from before this connection
        due = 0.0
        while not stop.is_set():
            for message in connection.receive(_LISTEN_SECONDS):
                if message.retain:
                    retained.setdefault(message.topic, None)
            if time.monotonic() >= due:
                self._hub.refresh_settings()
                began = time.thread_time()
                # The status goes last, or the values from before an outage would show as present for a moment.
                wanted = self._messages.of(states.every(self._hub)) | {self._messages.status_topic: ONLINE}
                for topic, payload in _changes(retained, wanted):
                    if stop.is_set():  # thousands of sensors take minutes, and the watchdog counts these checks
                        return
                    connection.publish(topic, payload, retain=True)
                retained = dict(wanted)
                due = time.monotonic() + max(self._pause, (time.thread_time() - began) / _MOST_OF_A_CORE)
                self._failures = 0
                self._problems.end("publish", f"Publishing to {self._broker.address} again.")


def _changes(retained: dict[str, str | None], wanted: dict[str, str]) -> Iterator[tuple[str, str]]:
    # An empty payload deletes a retained message. Sensors go before the state that they read.
    for topic in sorted(retained.keys() - wanted.keys(), key=lambda topic: not topic.endswith("/config")):
        yield topic, ""
    yield from ((topic, payload) for topic, payload in wanted.items() if retained.get(topic) != payload)
