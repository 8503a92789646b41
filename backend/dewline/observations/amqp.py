"""Feeding the two consumers from RabbitMQ. A message is acknowledged only once SQLite has committed it."""

import logging
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dewline.errors import BadInput, Failure
from dewline.observations.consumers import HistoryConsumer, LiveConsumer
from dewline_edge.broker import HISTORY, LIVE, Broker, BrokerError, Session
from dewline_edge.event import BadEvent, RawEvent, decode
from dewline_edge.state import Problems

log = logging.getLogger(__name__)

PREFETCH = 100
# About 4,000 frames: a backlog must not hold the database's write lock for long.
BATCH_BYTES = 2**19
# After a burst of this many commits, they are spaced out so that many stations share each one.
BURST = 5
SPACING_SECONDS = 0.25
# Waking for each message would cost more than storing it, so a batch is gathered by turns of reading and sleeping.
READ_SECONDS, SLEEP_SECONDS = 0.005, 0.06
REPAIR_PAUSE_SECONDS = 0.1
IDLE_SECONDS = 0.5
FIRST_RETRY_SECONDS = 0.25
LAST_RETRY_SECONDS = 5.0


def consume(
    url: str, history: HistoryConsumer, live: LiveConsumer, stop: threading.Event, ca_file: Path | None = None
) -> None:
    """Work until `stop` is set, whatever happens to the broker. Raises only for an address that cannot be used."""
    try:
        broker = Broker(url, ca_file)
    except BrokerError as error:
        raise BadInput(str(error)) from None
    problems, done = Problems(), threading.Event()
    # On a connection and a thread of its own, so that new readings never wait behind a backlog.
    second = _Consumer(broker, LIVE, live.store, history.set_aside, lambda: False, problems)
    thread = threading.Thread(target=second.run, args=(done,), name="live", daemon=True)
    thread.start()
    try:
        _Consumer(broker, HISTORY, history.store, history.set_aside, history.catch_up, problems).run(stop)
    finally:
        done.set()
        thread.join(2 * IDLE_SECONDS)


class Spacer:
    """Lets a lone reading through at once, and holds a steady flow to one commit for each spacing."""

    _booked_until = 0.0

    def delay(self, now: float) -> float:
        return max(self._booked_until - now - (BURST - 1) * SPACING_SECONDS, 0)

    def spend(self, now: float) -> None:
        self._booked_until = min(max(self._booked_until, now) + SPACING_SECONDS, now + BURST * SPACING_SECONDS)


@dataclass
class _Consumer:
    broker: Broker
    queue: str
    store: Callable[[Sequence[RawEvent]], None]
    set_aside: Callable[[bytes, str], None]
    catch_up: Callable[[], bool]  # does a moment of other work between batches, and says whether there is more
    problems: Problems
    spacer: Spacer = field(default_factory=Spacer)
    pause: float = FIRST_RETRY_SECONDS

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                self._connect_and_receive(stop)
            except Exception as error:  # closing the connection has handed the messages back to the broker
                log.debug("Storing failed", exc_info=True)
                self.problems.begin(self.queue, f"Cannot store what is in {self.queue}, so it waits there: {error}")
            stop.wait(self.pause)
            self.pause = min(2 * self.pause, LAST_RETRY_SECONDS)

    def _connect_and_receive(self, stop: threading.Event) -> None:
        try:
            with self.broker.connect() as session:
                self._receive(session, stop)
        except BrokerError as error:
            self.problems.begin("broker", str(error))
            # Repairs need no broker.
            while self.catch_up() and not stop.wait(REPAIR_PAUSE_SECONDS):
                pass

    def _receive(self, session: Session, stop: threading.Event) -> None:
        inbox: deque[tuple[int, bytes]] = deque()
        channel = session.channel
        channel.add_on_cancel_callback(lambda _: session.fail("has lost one of Dewline's queues"))
        session.ask(channel.basic_qos, prefetch_count=PREFETCH)
        session.ask(
            channel.basic_consume, self.queue, lambda _, method, __, body: inbox.append((method.delivery_tag, body))
        )
        self.problems.end("broker", f"{self.broker.name} is back.")
        if not self.problems.has(self.queue):
            self.pause = FIRST_RETRY_SECONDS
        while not stop.is_set():
            if not session.wait(lambda: inbox, REPAIR_PAUSE_SECONDS if self.catch_up() else IDLE_SECONDS):
                continue
            while self.spacer.delay(time.monotonic()) and not session.wait(lambda: _is_full(inbox), READ_SECONDS):
                time.sleep(min(self.spacer.delay(time.monotonic()), SLEEP_SECONDS))
            self.spacer.spend(time.monotonic())
            last, bodies = _take(inbox)
            self._store_or_set_aside(list(self._decode(bodies)))
            channel.basic_ack(last, multiple=True)
            self.problems.end(self.queue, f"What is in {self.queue} is being stored again.")

    def _decode(self, bodies: list[bytes]) -> Iterator[tuple[bytes, RawEvent]]:
        for body in bodies:
            try:
                yield body, decode(body)
            except BadEvent as error:
                self.set_aside(body, str(error))

    def _store_or_set_aside(self, messages: list[tuple[bytes, RawEvent]]) -> None:
        """One message that cannot be stored must neither take others with it nor come back for ever."""
        try:
            if messages:
                self.store([event for _, event in messages])
        except Exception as error:
            if _is_the_hubs_fault(error):
                raise
            if len(messages) == 1:
                log.debug("A message could not be stored", exc_info=True)
                self.set_aside(messages[0][0], f"it could not be stored ({type(error).__name__}: {error})")
            else:
                for message in messages:
                    self._store_or_set_aside([message])


def _is_the_hubs_fault(error: Exception) -> bool:
    """A full, busy or damaged disk, or a wrong setting: any message would have failed."""
    damaged = type(error) is sqlite3.DatabaseError
    return damaged or isinstance(error, sqlite3.OperationalError | OSError | MemoryError | Failure)


def _is_full(inbox: deque[tuple[int, bytes]]) -> bool:
    return len(inbox) >= PREFETCH or sum(len(body) for _, body in inbox) >= BATCH_BYTES


def _take(inbox: deque[tuple[int, bytes]]) -> tuple[int, list[bytes]]:
    """A batch, and the delivery tag of its last message."""
    tag, size, bodies = 0, 0, []
    while inbox and size < BATCH_BYTES:
        tag, body = inbox.popleft()
        bodies.append(body)
        size += len(body)
    return tag, bodies
