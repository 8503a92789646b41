"""A bridge for each station that has an MQTT topic, started and stopped as the topics change.

Each has its own connection and session. So two stations' filters may overlap, and one that floods holds up no other.
"""

import logging
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dewline_edge import BridgeError
from dewline_edge.bridge import STOP_SECONDS, Bridge
from dewline_edge.mqtt import Broker, MqttError, client_id
from dewline_edge.sources.mqtt import MqttSource
from dewline_edge.spool import DEFAULT_LIMIT
from dewline_edge.state import Problems
from dewline_edge.uplink import Transport

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
RETRY_SECONDS = 5.0


class _Running(NamedTuple):
    topic: str
    stop: threading.Event
    thread: threading.Thread


class Listener:
    """`topics` gives each station's filter as it now stands. All the bridges share `transport`, each from a thread."""

    def __init__(
        self,
        folder: Path,
        broker: Broker,
        topics: Callable[[], Mapping[str, str]],
        transport: Transport,
        spool_limit: int = DEFAULT_LIMIT,
    ) -> None:
        self._folder = folder
        self._broker = broker
        self._topics = topics
        self._transport = transport
        self._limit = spool_limit
        self._running: dict[str, _Running] = {}
        self._problems = Problems()
        self._is_closing = False

    def run(self, stop: threading.Event) -> None:
        try:
            while not stop.is_set():
                self._follow_topics()
                stop.wait(POLL_SECONDS)
        finally:
            self._is_closing = True
            for each in self._running.values():
                each.stop.set()
            for each in self._running.values():
                each.thread.join(2 * STOP_SECONDS)

    def _follow_topics(self) -> None:
        try:
            wanted = self._topics()
        except Exception as error:  # whatever it was, the bridges that run must go on
            self._problems.begin("topics", f"Cannot read the stations' topics: {error}")
            return
        self._problems.end("topics", "The stations' topics can be read again.")
        for station, running in list(self._running.items()):
            if wanted.get(station) != running.topic:
                running.stop.set()
                running.thread.join(POLL_SECONDS)
            if not running.thread.is_alive():
                del self._running[station]
        for station in wanted.keys() - self._running.keys():
            topic, stop = wanted[station], threading.Event()
            thread = threading.Thread(target=self._listen, args=(station, topic, stop), name=station, daemon=True)
            self._running[station] = _Running(topic, stop, thread)
            thread.start()

    def _listen(self, station: str, topic: str, stop: threading.Event) -> None:
        log.info("The station %s takes its lines from %s %s.", station, self._broker.address, topic)
        problems = Problems()
        while not stop.is_set():
            try:
                source = MqttSource(self._broker, topic, client_id(self._folder, station, topic))
                Bridge(self._folder, station, source, self._transport, spool_limit=self._limit).run(stop)
            except BridgeError as error:
                problems.begin("start", f"The station {station} cannot listen to {topic}. {error}")
                stop.wait(RETRY_SECONDS)
        if not self._is_closing:
            # The topic is no longer wanted. A connection that does not last ends the session, and what it would queue.
            with suppress(MqttError):
                self._broker.connect(client_id(self._folder, station, topic)).close()
