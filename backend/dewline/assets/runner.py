"""One run of one job: claim it, call it outside any transaction, and commit all that it did at once."""

import ctypes
import json
import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from filelock import FileLock, Timeout

from dewline.assets import events, rules, store
from dewline.assets.jobs import Job, Run, Skip
from dewline.assets.rules import JobState, Outcome
from dewline.errors import Failure
from dewline.locales import Message, message
from dewline.text import encodable

log = logging.getLogger(__name__)

MAX_MESSAGE = 1000
# A thread stuck in a system call cannot be ended, so only this many are left behind for each job.
MAX_ABANDONED = 3
UNWIND_SECONDS = 0.2


class _Abandoned(BaseException):
    """Raised inside a late run. Not an Exception, so that the job's own handlers let it through."""


class Deadline:
    """A time limit on the monotonic clock. Threads that outlast it are added to `abandoned`."""

    def __init__(self, timeout: float | None, abandoned: list[threading.Thread]) -> None:
        self._timeout = timeout
        self._started = time.monotonic()
        self._abandoned = abandoned

    def call(self, function: Callable[[], object], interrupt: Callable[[], None] = lambda: None) -> None:
        """Call the function: in this thread if there is no limit, else in one that can be left behind."""
        if self._timeout is None:
            function()
            return
        self._abandoned[:] = [thread for thread in self._abandoned if thread.is_alive()]
        if len(self._abandoned) >= MAX_ABANDONED:
            raise Failure("error.job.hanging", count=MAX_ABANDONED)
        raised: list[BaseException] = []

        def target() -> None:
            with suppress(_Abandoned):  # it may arrive while another error is being handled
                try:
                    function()
                except BaseException as error:
                    raised.append(error)

        thread = threading.Thread(target=target, daemon=True)
        thread.start()
        try:
            thread.join(self._started + self._timeout - time.monotonic())
        finally:
            if late := thread.is_alive():
                # Without this an endless loop would keep a core busy until the next restart.
                ident = ctypes.c_ulong(thread.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(_Abandoned))
                interrupt()
                thread.join(UNWIND_SECONDS)
                self._abandoned.append(thread)
        if late:
            raise Failure("error.job.timed_out", seconds=self._timeout)
        if raised:
            raise raised[0]


class Runner:
    """A file lock allows one run at a time. It dies with its holder, so a killed run is known at once."""

    def __init__(self, job: Job, shared: store.Store) -> None:
        self._job, self._store = job, shared
        self._lock_file = f"{shared.path}-locks/{job.name}"
        self._abandoned: list[threading.Thread] = []

    def is_locked(self) -> bool:
        with suppress(Timeout), FileLock(self._lock_file, blocking=False):
            return False
        return True

    def run_if_due(self, *, at_once: bool = False) -> bool:
        """Say whether the job ran. If another thread or process is running it, only `at_once` waits for that."""
        with suppress(Timeout), FileLock(self._lock_file, blocking=at_once, poll_interval=0.02):
            if run := self._claim(at_once):
                self._execute(run)
                return True
        return False

    def _claim(self, at_once: bool) -> Run | None:
        job = self._job
        with self._store.write() as connection:
            current = store.load_all(connection)[job.name]
            if current.running:  # but we hold the lock, so that run's worker has died
                gave_up = current.interruptions + 1 >= rules.MAX_INTERRUPTIONS
                reason = message("error.job.interrupted_often" if gave_up else "error.job.interrupted")
                current = self._finish(connection, "failed" if gave_up else "interrupted", reason, None)
            _, moment = self._store.look()
            if rules.clock_was_corrected(current, moment.now):
                current.cron_from = moment.now
                store.save(connection, job.name, current)
            cause = rules.due(job, current, moment, at_once=at_once)
            if cause is None:
                return None
            rules.start(job, current, cause, moment)
            current.events = events.count(connection, current.assets, current.taken, current.upto)
            store.save(connection, job.name, current)
        with self._store.read() as connection:
            taken = events.between(connection, current.assets, current.taken, current.upto)
            inlets = events.by_id(connection, (moment.newest.get(asset.uri, 0) for asset in job.inlets))
        return Run(job, cause, moment.now, taken, inlets)

    def _execute(self, run: Run) -> None:
        job, deadline = self._job, Deadline(self._job.timeout, self._abandoned)
        try:
            deadline.call(lambda: job.function(run))
            with self._store.write() as connection:
                if run.writes:
                    deadline.call(lambda: _write(run, connection), connection.interrupt)
                self._finish(connection, "success", {"en": ""}, run)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a job that calls sys.exit() has failed, like any other
            outcome: Outcome = "skipped" if isinstance(error, Skip) else "failed"
            with self._store.write() as connection:
                done = self._finish(connection, outcome, reason_of(error), run)
            if done.failures == 1:
                log.error("Job %s failed: %s", job.name, error, exc_info=not isinstance(error, Failure))

    def _finish(self, db: sqlite3.Connection, outcome: Outcome, reason: Message, run: Run | None) -> JobState:
        """Record the run and emit its outlets. `run` is None for one whose worker died."""
        job = self._job
        current = store.load_all(db)[job.name]  # afresh: it may have been paused or triggered meanwhile
        current.finished = self._store.now()
        inlets = [event.id for each in run.inlet_events.values() for event in each] if run else []
        current.last_run = store.add_run(db, job.name, current, outcome, reason, inlets)
        rules.finish(job, current, outcome)
        store.save(db, job.name, current)
        if run and (outcome == "success" or (outcome == "skipped" and job.on_skip == "publish")):
            for asset in job.outlets:
                extra = run.outlet_events[asset].extra if outcome == "success" else {"changed": False}
                events.record(db, asset, extra, time=current.finished, source=events.Source(job.name, current.last_run))
        return current


def reason_of(error: BaseException) -> Message:
    """What to store of an error or a skip: its message as plain JSON if it has a short one, or else its text."""
    if isinstance(error, Failure | Skip) and error.message:
        stored = encodable(json.dumps(error.message, ensure_ascii=False, default=str))
        if len(stored) <= MAX_MESSAGE:
            return dict(json.loads(stored))
    text = str(error) if isinstance(error, Failure | Skip) else f"{type(error).__name__}: {error}"
    return {"en": encodable(text[:MAX_MESSAGE])}


def _write(run: Run, connection: sqlite3.Connection) -> None:
    for write in run.writes:
        write(connection)
        if not connection.in_transaction:
            raise Failure("error.job.committed")
