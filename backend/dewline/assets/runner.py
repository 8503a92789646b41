"""One run of one job: claim it, call it outside any transaction, and commit all that it did at once."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path

from dewline.assets import events, locks, pruning, rules, state
from dewline.assets.deadline import Deadline
from dewline.assets.jobs import Job, Run, Skip
from dewline.assets.schema import transaction
from dewline.assets.view import View
from dewline.db import wakeup
from dewline.errors import Failure
from dewline.text import encodable

log = logging.getLogger(__name__)
MAX_MESSAGE = 1000


class Runner:
    def __init__(self, job: Job, path: Path, view: View, now: Callable[[], int]) -> None:
        self._job = job
        self._path = path
        self._view = view
        self._now = now
        self._abandoned: list[threading.Thread] = []

    def run_if_due(self, *, hurry: bool = False) -> bool | None:
        """Say whether the job ran. None means that another thread or process holds it."""
        with locks.hold(self._path, self._job.name) as held:
            if not held:
                return None
            run = self._claim(hurry)
            if run:
                self._execute(run)
        return run is not None

    def _claim(self, hurry: bool) -> Run | None:
        job = self._job
        with transaction(self._path) as connection:
            current = state.load_all(connection)[job.name]
            if current.running:  # yet the lock was free, so that run's worker is gone
                gave_up = current.interruptions + 1 >= rules.MAX_INTERRUPTIONS
                message = "the worker stopped during the run" + (", again and again" if gave_up else "")
                current = self._finish(connection, "failed" if gave_up else "interrupted", message, [])
            _, moment = self._view.look()
            if rules.clock_was_corrected(current, moment.now):
                current.cron_from = moment.now
                state.save(connection, job.name, current)
            cause = rules.due(job, current, moment, hurry=hurry)
            if cause is None:
                return None
            rules.start(job, current, cause, moment)
            current.events = events.count(connection, current.assets, current.taken, current.upto)
            state.save(connection, job.name, current)
        with self._view.read() as connection:
            taken = events.between(connection, current.assets, current.taken, current.upto)
            inlets = events.by_id(connection, (moment.newest.get(asset.uri, 0) for asset in job.inlets))
        return Run(job, cause, moment.now, taken, inlets)

    def _execute(self, run: Run) -> None:
        job = self._job
        inlets = [event.id for each in run.inlet_events.values() for event in each]
        deadline = Deadline(job.timeout, self._abandoned)
        try:
            deadline.call(lambda: job.function(run))
            with transaction(self._path) as connection:
                if run.writes:
                    deadline.call(lambda: _write(run, connection), connection.interrupt)
                done = self._finish(connection, "success", "", inlets)
                self._publish(connection, done, run)
        except Skip as skip:
            with transaction(self._path) as connection:
                done = self._finish(connection, "skipped", str(skip), inlets)
                if job.on_skip == "publish":
                    self._publish(connection, done, None)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a job that calls sys.exit() has failed, like any other
            expected = isinstance(error, Failure)
            message = str(error) if expected else f"{type(error).__name__}: {error}"
            with transaction(self._path) as connection:
                done = self._finish(connection, "failed", message, inlets)
            if done.failures == 1:
                log.error("Job %s failed: %s", job.name, message, exc_info=not expected)
        wakeup.notify()

    def _finish(
        self, connection: sqlite3.Connection, outcome: state.Outcome, message: str, inlets: list[int]
    ) -> state.JobState:
        name = self._job.name
        current = state.load_all(connection)[name]  # afresh: it may have been paused or triggered meanwhile
        current.finished = self._now()
        message = encodable(message[:MAX_MESSAGE])
        current.last_run = state.add_run(connection, name, current, outcome, message, inlets)
        rules.finish(self._job, current, outcome)
        state.save(connection, name, current)
        pruning.prune_runs(connection, current.last_run)
        return current

    def _publish(self, connection: sqlite3.Connection, done: state.JobState, run: Run | None) -> None:
        assert done.last_run is not None
        source = events.Source(self._job.name, done.last_run)
        for asset in self._job.outlets:
            extra = run.outlet_events[asset].extra if run else {"changed": False}
            events.record(connection, asset, extra, time=done.finished, source=source)


def _write(run: Run, connection: sqlite3.Connection) -> None:
    for write in run.writes:
        write(connection)
        if not connection.in_transaction:
            raise Failure("a function given to on_commit ended the run's transaction; leave that to the engine")
