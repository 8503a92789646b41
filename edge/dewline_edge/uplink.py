"""Sending the spool's lines to the hub: the newest first, then the backlog, for as long as it takes."""

import logging
import threading
from collections.abc import Callable
from typing import Protocol

from dewline_edge.clock import Clock
from dewline_edge.event import RawEvent, Report
from dewline_edge.spool import Batch, Spool, Stream
from dewline_edge.state import Problems

log = logging.getLogger(__name__)

PART = "uplink"
LIVE_AGE = 3_600_000
IDLE_SECONDS = 1.0
FIRST_RETRY_SECONDS = 0.25
LAST_RETRY_SECONDS = 10.0


class Transport(Protocol):
    """The way to the hub. One thread makes all the calls. The text of an exception is shown to the user."""

    def send(self, event: RawEvent, *, live: bool) -> None:
        """Return only when the event is stored durably. If `live`, also offer it to the live consumer."""

    def idle(self) -> None:
        """Called about once a second when there is nothing to send."""

    def close(self) -> None: ...


class Uplink:
    def __init__(
        self,
        spool: Spool,
        station: str,
        stream: Stream,
        transport: Transport,
        clock: Clock,
        problems: Problems,
        report: Callable[[int], Report],
    ) -> None:
        """`report` makes the status report for an event, given how many lines the event has."""
        self._spool = spool
        self._station = station
        self._stream = stream
        self._transport = transport
        self._clock = clock
        self._problems = problems
        self._report = report
        self._reported: object = None
        self._work = threading.Event()
        self._stopping = threading.Event()

    def wake(self) -> None:
        self._work.set()

    def stop(self) -> None:
        self._stopping.set()
        self._work.set()

    def run(self) -> None:
        pause = FIRST_RETRY_SECONDS
        while not self._stopping.is_set():
            self._work.clear()
            try:
                if self.step():
                    self._problems.end(PART, "Lines are reaching the hub again.")
                    pause = FIRST_RETRY_SECONDS
                elif not self._stopping.is_set() and not self._work.wait(IDLE_SECONDS):
                    self._transport.idle()
            except Exception as error:  # whatever it was, the lines are still in the spool
                log.debug("Sending failed", exc_info=True)
                if not self._stopping.is_set():
                    cause = str(error).rstrip(".") or type(error).__name__
                    self._problems.begin(PART, f"{cause}. Lines wait in the spool.")
                self._stopping.wait(pause)
                pause = min(2 * pause, LAST_RETRY_SECONDS)
        self._transport.close()

    def step(self) -> bool:
        """Send the new lines and one batch of the backlog. Say whether anything was sent."""
        # A line that arrives during this step belongs to the next one, not to the backlog.
        end = self._spool.end()
        if new := self._spool.newest(self._clock.boot_id, self._clock.mono() - LIVE_AGE):
            self._send(new, live=True)
        if old := self._spool.oldest(before=end):
            self._send(old, live=False)
        if new or old:
            return True
        # With no lines to send, an empty event reports a changed problem, or tests whether the hub is back.
        if self._problems.summary(but=PART) != self._reported or self._problems.has(PART):
            self._send(Batch(range(0), self._stream, []), live=False)
            return True
        return False

    def _send(self, batch: Batch, *, live: bool) -> None:
        problem = self._problems.summary(but=PART)
        report = self._report(len(batch.lines))
        self._transport.send(RawEvent(self._station, *batch.stream, batch.lines, report), live=live)
        self._reported = problem
        if batch.lines:
            self._spool.mark_sent(batch)
