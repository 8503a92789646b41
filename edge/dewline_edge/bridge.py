"""The bridge: one thread reads a source into the spool and another sends from it, so neither waits for the other."""

import logging
import shutil
import socket
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO

from dewline_edge import uplink
from dewline_edge.clock import Clock, Stamper, SystemClock
from dewline_edge.event import MAX_REPORT_TEXT, Line, RawEvent, Report, check_station_id
from dewline_edge.sources import Source, SourceError
from dewline_edge.sources.serial import Port
from dewline_edge.spool import (
    BATCH_LINES,
    DEFAULT_LIMIT,
    RESERVE_BYTES,
    Loss,
    Spool,
    SpoolError,
    SpoolFull,
    SpoolReplaced,
    Stream,
    spool_path,
)
from dewline_edge.state import Problems, claim
from dewline_edge.uplink import Transport, Uplink

log = logging.getLogger(__name__)

STOP_SECONDS = 1.5
# More than a day at one line every 10 s.
HELD_LINES = 10_000
LOW_DISK_BYTES = 100 * 2**20
_MINUTE = 60_000
_HOUR = 60 * _MINUTE


class Intake:
    """Puts lines into the spool, and holds them in memory while the disk is full or failing. Those are not sent."""

    def __init__(self, spool: Spool, stream: Stream, problems: Problems) -> None:
        self.held: list[Line] = []
        # Dropped from memory, and not yet counted in the spool.
        self.loss: Loss | None = None
        self._spool = spool
        self._stream = stream
        self._problems = problems

    def add(self, lines: Sequence[Line]) -> None:
        """Commit these lines, and any that were held."""
        self.held += lines
        try:
            while self.held:
                self._put(self.held[:BATCH_LINES])
                del self.held[:BATCH_LINES]
            if self.loss:
                self._spool.count_loss(self.loss)
                _log_loss(self.loss, "the spool could not be written")
                self.loss = None
        except SpoolError as error:
            self._drop(self.held[:-HELD_LINES])
            del self.held[:-HELD_LINES]
            fate = "The oldest lines in memory are being dropped." if self.loss else "New lines wait in memory."
            self._problems.begin("spool", f"{error} {fate}")
        else:
            self._problems.end("spool", "The spool can be written again.")

    def check_disk(self) -> None:
        folder = self._spool.path.parent
        with suppress(OSError):
            free = shutil.disk_usage(folder).free
            if free < LOW_DISK_BYTES:
                text = f"The disk that holds {folder} has under {LOW_DISK_BYTES // 2**20} MiB free. Make room."
                self._problems.begin("disk", text)
            else:
                self._problems.end("disk", "The disk has room again.")
            if free > 2 * RESERVE_BYTES:
                self._spool.keep_reserve()

    def close(self) -> None:
        self.add([])
        self._drop(self.held)
        if self.loss:
            _log_loss(self.loss, "the spool could not be written before the bridge stopped")
            with suppress(SpoolError):
                self._spool.count_loss(self.loss)

    def _put(self, lines: list[Line]) -> None:
        while True:
            try:
                loss = self._spool.put(self._stream, lines)
                break
            except SpoolFull:
                if not self._spool.make_room():
                    raise
        if loss:
            _log_loss(loss, "the spool is at its limit (the setting spool_megabytes)")

    def _drop(self, lines: list[Line]) -> None:
        if lines:
            before = self.loss or Loss(0, lines[0].time, 0)
            self.loss = Loss(before.lines + len(lines), before.start, lines[-1].time)


class Bridge:
    """One run of a bridge, whose lines make one stream.

    A `source` that is text names a serial port with the usual settings. `spool_limit` is in bytes.
    """

    def __init__(
        self,
        folder: Path,
        station: str,
        source: Source | str,
        transport: Transport,
        *,
        record: Path | None = None,
        spool_limit: int = DEFAULT_LIMIT,
        clock: Clock | None = None,
    ) -> None:
        self._path = spool_path(folder, check_station_id(station))
        self._station = station
        self._source: Source = Port(source) if isinstance(source, str) else source
        self._transport = transport
        self._record = record
        self._limit = spool_limit
        self._clock = clock or SystemClock()
        self._stream = Stream(uuid.uuid4().hex, self._clock.boot_id)
        self._stamper = Stamper(self._clock)
        self._problems = Problems()
        self._saved: tuple[str, str | None] | None = None
        self._pause = 0.0  # before the next read
        self._next_minute = self._clock.mono()
        self._next_hour = self._clock.mono() + _HOUR

    def run(self, stop: threading.Event) -> None:
        """Raises SpoolError, or OSError for the record, if it cannot start. Later failures are retried."""
        with ExitStack() as stack:
            stack.enter_context(claim(self._path))
            spool = stack.enter_context(Spool(self._path, self._limit))
            record = stack.enter_context(self._record.open("ab", buffering=0)) if self._record else None
            with suppress(SpoolError):  # the intake will report it, and a line kept twice beats none kept
                self._source.resume(spool.recent())
            intake = Intake(spool, self._stream, self._problems)
            sender = stack.enter_context(self._sending(spool, intake))
            stack.enter_context(closing(intake))
            stack.enter_context(closing(self._source))
            while not stop.wait(self._pause):
                if lines := self._read():
                    intake.add(lines)
                    sender.wake()
                    if record:
                        self._write(record, lines)
                if not intake.held:
                    self._source.acknowledge()
                self._maintain(spool, intake)

    @contextmanager
    def _sending(self, spool: Spool, intake: Intake) -> Iterator[Uplink]:
        def report(sending: int) -> Report:
            tally, loss, problem = spool.tally(), intake.loss, self._problems.summary(but=uplink.PART)
            return {
                "host": _printable(socket.gethostname()),
                "port": _printable(self._source.name),
                "problem": problem and _printable(problem),
                "backlog": max(tally.backlog - sending, 0),
                "dropped": tally.dropped + (loss.lines if loss else 0),
                **self._source.counts(),
            }

        sender = Uplink(spool, self._station, self._stream, self._transport, self._clock, self._problems, report)
        # A daemon, since a broker that has stopped reading can block it for minutes, and the process must exit.
        thread = threading.Thread(target=sender.run, name="uplink", daemon=True)
        thread.start()
        try:
            yield sender
        finally:
            sender.stop()
            thread.join(STOP_SECONDS)

    def _read(self) -> list[Line]:
        self._pause = 0
        try:
            texts = self._source.read()
        except SourceError as error:
            self._problems.begin("source", str(error))
            self._pause = error.pause
            return []
        lines = self._stamper.stamp(texts) if texts else []
        if self._problems.has("source") and (recovery := self._source.recovery()):
            self._problems.end("source", recovery)
        return lines

    def _write(self, record: BinaryIO, lines: list[Line]) -> None:
        text = b"".join(b"[%s] %s\n" % (iso(line.time).encode(), line.data) for line in lines)
        try:
            while text:
                text = text[record.write(text) :]
        except OSError as error:
            self._problems.begin("record", f"Cannot write the record {self._record}: {error.strerror}.")
        else:
            self._problems.end("record", f"Recording to {self._record} again.")

    def _maintain(self, spool: Spool, intake: Intake) -> None:
        now = self._clock.mono()
        # These chores can wait while the spool cannot be written, which the intake already reports.
        with suppress(SpoolError):
            if now >= self._next_minute:
                self._next_minute = now + _MINUTE
                intake.check_disk()
                intake.add([])  # retries the lines held in memory
            if now >= self._next_hour:
                self._next_hour = now + _HOUR
                spool.count_hour()
            problem = self._problems.summary()
            state = (_printable(self._source.name), problem and _printable(problem))
            if state != self._saved:
                spool.save_state(*state)
                self._saved = state


def resend(folder: Path, station: str) -> int:
    """Have every line that is still kept sent again, and say how many. A running bridge notices within a second."""
    with Spool(spool_path(folder, station)) as spool:
        with suppress(SpoolReplaced):
            return spool.mark_all_unsent()
        return spool.mark_all_unsent()


def drain(folder: Path, station: str, transport: Transport) -> None:
    """Send a spool's backlog with no source. The first failure is raised."""
    path = spool_path(folder, station)
    with closing(transport), claim(path), Spool(path) as spool:
        try:
            _send_backlog(spool, station, transport)
        except SpoolReplaced:
            _send_backlog(spool, station, transport)


def _send_backlog(spool: Spool, station: str, transport: Transport) -> None:
    while batch := spool.oldest():
        transport.send(RawEvent(station, *batch.stream, batch.lines), live=False)
        spool.mark_sent(batch)


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else "?" for each in text[:MAX_REPORT_TEXT])


def iso(time: int) -> str:
    moment = datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=time)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _log_loss(loss: Loss, reason: str) -> None:
    log.warning("Dropped %d unsent lines from %s to %s: %s.", loss.lines, iso(loss.start), iso(loss.stop), reason)
