"""One run of one job: claim it, call it outside any transaction, and commit all that it did at once."""

import json
import logging
import sqlite3
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress

from filelock import FileLock, Timeout

from dewline.assets import backfills, events, logs, rules, store
from dewline.assets.deadline import Deadline
from dewline.assets.jobs import Cause, Claim, Job, Run, Skip
from dewline.assets.rules import JobState, Moment, Outcome
from dewline.errors import Failure
from dewline.locales import Message, message
from dewline.text import encodable

log = logging.getLogger(__name__)

MAX_MESSAGE = 1000

Rule = Callable[[Job, JobState, Moment], Cause | None]  # says why a job should start now, if it should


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

    def run_if_due(self, rule: Rule = rules.due, *, wait: bool = False) -> bool:
        """Say whether the job ran. If another thread or process is running it, only `wait` waits for that."""
        with suppress(Timeout), FileLock(self._lock_file, blocking=wait, poll_interval=0.02):
            if claim := self._claim(rule):
                self._execute(claim)
                return True
        return False

    def perform(self, claim: Claim, output: logs.Output) -> None:
        """Call the job's function in this process, and commit the run. A skip or a failure is raised."""
        run, deadline = Run(self._job, claim), Deadline(self._job.timeout, self._abandoned)

        def call() -> None:
            with output.copying_log():
                self._job.function(run)

        deadline.call(call)
        with self._store.write_for_job() as connection:
            if not self._is_in_progress(connection, claim):  # its worker died, and another has taken over
                raise Failure("error.job.interrupted")
            if run.writes:
                deadline.call(lambda: _write(run, connection), connection.interrupt)
            self._finish(connection, "success", {"en": ""}, claim, run)

    def _claim(self, rule: Rule) -> Claim | None:
        job = self._job
        with self._store.write() as connection:
            current = store.load(connection, job.name)
            if current.running:  # but we hold the lock, so that run's worker has died
                gave_up = current.interruptions + 1 >= rules.MAX_INTERRUPTIONS
                reason = message("error.job.interrupted_often" if gave_up else "error.job.interrupted")
                current = self._finish(connection, "failed" if gave_up else "interrupted", reason)
            _, moment = self._store.look()
            if rules.clock_was_corrected(current, moment.now):
                current.cron_from = moment.now
                store.save(connection, job.name, current)
            cause = rule(job, current, moment)
            if cause is None:
                return None
            rules.start(job, current, cause, moment)
            piece = backfills.next_piece(connection, job.name) if cause == "backfill" else None
            pending = (current.assets, current.taken, current.upto, current.discarded)
            current.events = len(piece.extras) if piece else events.count(connection, *pending)
            store.save(connection, job.name, current)
        with self._store.read() as connection:
            taken = backfills.events_of(connection, piece, moment) if piece else events.between(connection, *pending)
            inlets = events.by_id(connection, (moment.newest.get(asset.uri, 0) for asset in job.inlets))
        return Claim(current.claims, cause, moment.now, taken, inlets, piece)

    def _execute(self, claim: Claim) -> None:
        job, output = self._job, logs.Output()
        error = None
        try:
            (job.perform or self.perform)(claim, output)
        except KeyboardInterrupt:
            raise
        except BaseException as raised:  # a job that calls sys.exit() has failed, like any other
            error = raised
            if not isinstance(error, Failure | Skip):
                output.write(traceback_of(error))
        if error is None and not str(output):
            return
        with self._store.write() as connection:
            # Another process may have committed the run, and only then have crashed.
            if error is not None and self._is_in_progress(connection, claim):
                outcome: Outcome = "skipped" if isinstance(error, Skip) else "failed"
                done = self._finish(connection, outcome, reason_of(error), claim)
                if outcome == "failed" and (done.piece_attempts if claim.piece else done.failures) == 1:
                    log.error("Job %s failed: %s", job.name, error, exc_info=not isinstance(error, Failure) and error)
            if text := str(output):
                state = store.load(connection, job.name)
                logs.save(connection, job.name, max(state.last_run or 0, state.piece_run or 0), text)

    def _is_in_progress(self, connection: sqlite3.Connection, claim: Claim) -> bool:
        state = store.load(connection, self._job.name)
        return state.running is not None and state.claims == claim.number

    def _finish(
        self,
        db: sqlite3.Connection,
        outcome: Outcome,
        reason: Message,
        claim: Claim | None = None,
        run: Run | None = None,
    ) -> JobState:
        """Record the run and emit its outlets. There is no `claim` if its worker died, and a `run` if it succeeded."""
        job = self._job
        current = store.load(db, job.name)  # afresh: it may have been paused or triggered meanwhile
        current.finished = self._store.now()
        number = store.add_run(db, job.name, current, outcome, reason, claim)
        if claim and claim.piece and outcome != "failed":
            current.pieces_left -= backfills.remove_piece(db, claim.piece)
        rules.finish(job, current, outcome, number)
        store.save(db, job.name, current)
        if run or (outcome == "skipped" and job.on_skip == "publish"):
            for asset in job.outlets:
                extra = run.outlet_events[asset].extra if run else {"changed": False}
                events.record(db, asset, extra, time=current.finished, source=events.Source(job.name, number))
        return current


def traceback_of(error: BaseException) -> str:
    """From the job's own first frame on: those of the engine, which called it, explain nothing."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__package__") in (__package__, "dewline.user_jobs"):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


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
