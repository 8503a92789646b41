"""The engine: a set of jobs on one database, run on demand or by a worker loop."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dewline.assets import events, locks, pruning, rules, state
from dewline.assets.conditions import Asset
from dewline.assets.jobs import Job, in_order
from dewline.assets.runner import Runner
from dewline.assets.schema import transaction
from dewline.assets.view import View
from dewline.db import wakeup
from dewline.errors import BadInput, NotFound, did_you_mean

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
GRACE_SECONDS = 1.0  # for runs to end when the worker stops; later ones are redone at the next start
TROUBLE_SECONDS = 5.0  # before trying again when the database itself fails
DAY_SECONDS = 86_400


class Engine:
    """Any number of engines, in any number of threads and processes, may share a database."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        jobs: Iterable[Job] = (),
        *,
        zone: str = "UTC",
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.path = Path(path).resolve()
        self.jobs = in_order(jobs)
        try:
            self.zone = ZoneInfo(zone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise BadInput(f"{zone!r} is not a time zone. Use a name such as America/Sao_Paulo.") from None
        self._clock = clock
        self.view = View(self.path, self.zone, self._now)
        self._runners = {name: Runner(job, self.path, self.view, self._now) for name, job in self.jobs.items()}
        self._pruner = pruning.EventPruner(self.path, self.view)
        self._register()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.view.close()

    def emit(
        self, asset: Asset, extra: Mapping[str, Any] | None = None, *, connection: sqlite3.Connection | None = None
    ) -> int:
        """Announce an update, and return the event's id. Given a connection, the event joins its transaction."""
        if connection is not None:
            return events.record(connection, asset, extra, time=self._now())
        with transaction(self.path, durable=True) as own:
            number = events.record(own, asset, extra, time=self._now())
        wakeup.notify()
        return number

    def trigger(self, name: str) -> None:
        """Ask for one run, even of a paused job."""
        self._set(name, requested=True)

    def pause(self, name: str) -> None:
        """Start no more runs. Events are kept for the run that follows `resume`."""
        self._set(name, paused=True)

    def resume(self, name: str) -> None:
        self._set(name, paused=False)

    def job(self, name: str) -> Job:
        if name not in self.jobs:
            raise NotFound(f"There is no job {name!r}.{did_you_mean(name, self.jobs)}")
        return self.jobs[name]

    def run_pending(self, *, hurry: bool = False, only: Iterable[str] | None = None) -> list[state.RunRecord]:
        """Run all that is due, chains too, and return the runs that ended meanwhile. Failures are not raised.

        With `hurry`, what is pending goes through the whole chain before this returns: `min_interval` and back-off
        are ignored, and a run that another worker holds is waited for.
        """
        chosen = self.jobs if only is None else {self.job(name).name for name in only}
        names = [name for name in self.jobs if name in chosen]
        with self.view.read() as connection:
            before = state.last_run_id(connection)
        # Producers come first, so one pass finishes a chain. Hurrying again would chase live events for ever.
        if hurry:
            for name in names:
                self._hurry(name)
        while sum(bool(self._needs_attention(name) and self._runners[name].run_if_due()) for name in names):
            pass
        while self._pruner.prune():
            pass
        with self.view.read() as connection:
            return [run for run in state.select_runs(connection, "id > ?", (before,)) if run.job in chosen]

    def serve(self, stop: threading.Event) -> None:
        """Be a worker until `stop` is set. Each run has a thread of its own, so none holds up another job."""
        busy: dict[str, threading.Thread] = {}
        next_sweep = time.monotonic()
        with wakeup.listen() as woken:
            while not stop.is_set():
                woken.clear()
                try:
                    self._start_due(busy, stop)
                    self._pruner.prune()
                    if time.monotonic() >= next_sweep:
                        next_sweep += DAY_SECONDS
                        self._spawn("", busy, stop, self._sweep)
                except (sqlite3.Error, OSError) as error:
                    log.error("The worker cannot use %s: %s", self.path, error)
                    stop.wait(TROUBLE_SECONDS)
                woken.wait(POLL_SECONDS)
        end = time.monotonic() + GRACE_SECONDS
        for thread in list(busy.values()):
            thread.join(end - time.monotonic())

    def _start_due(self, busy: dict[str, threading.Thread], stop: threading.Event) -> None:
        states, moment = self.view.look()
        for name, job in self.jobs.items():
            if name not in busy and _needs_attention(job, states[name], moment) and not locks.is_held(self.path, name):
                self._spawn(name, busy, stop, self._runners[name].run_if_due)

    def _spawn(
        self, name: str, busy: dict[str, threading.Thread], stop: threading.Event, work: Callable[[], object]
    ) -> None:
        def target() -> None:
            try:
                work()
            except (sqlite3.Error, OSError) as error:
                if not stop.is_set():
                    log.error("The worker cannot write to %s: %s", self.path, error)
                stop.wait(TROUBLE_SECONDS)
            finally:
                del busy[name]
                wakeup.notify()

        busy[name] = thread = threading.Thread(target=target, name=f"job {name}", daemon=True)
        thread.start()

    def _sweep(self) -> None:
        with transaction(self.path) as connection:
            pruning.forget_removed_jobs(connection, self.jobs, self._now())

    def _hurry(self, name: str) -> None:
        """Return once the job has been offered every event that exists now."""
        job, wanted = self.jobs[name], max(self.view.look()[1].newest.values(), default=0)
        ran = False
        while True:
            states, moment = self.view.look()
            current = states[name]
            if ran and not current.running and (current.tried >= wanted or current.retry):
                return
            if not current.running and rules.due(job, current, moment, hurry=True) is None:
                return
            if self._runners[name].run_if_due(hurry=True) is None:
                time.sleep(POLL_SECONDS / 5)
            else:
                ran = True

    def _needs_attention(self, name: str) -> bool:
        states, moment = self.view.look()
        return _needs_attention(self.jobs[name], states[name], moment)

    def _now(self) -> int:
        return round(self._clock() * 1000)

    def _set(self, name: str, **changes: bool) -> None:
        self.job(name)
        with transaction(self.path, durable=True) as connection:
            current = state.load_all(connection)[name]
            vars(current).update(changes)
            state.save(connection, name, current)
        wakeup.notify()

    def _register(self) -> None:
        """Start new jobs at the end of the log, and note changed definitions. Otherwise write nothing."""
        with self.view.read() as connection:
            known = state.load_all(connection)
        if all(name in known and _matches(job, known[name]) for name, job in self.jobs.items()):
            return
        with transaction(self.path, durable=True) as connection:
            known, newest = state.load_all(connection), events.last_id(connection)
            for name, job in self.jobs.items():
                current = known.get(name) or state.JobState([], job.cron, self._now(), taken=newest, tried=newest)
                if current.cron != job.cron:
                    current.cron, current.cron_from = job.cron, self._now()
                if not current.assets:
                    current.taken = current.tried = newest
                current.assets, current.unknown_since = [asset.uri for asset in job.triggers], None
                state.save(connection, name, current)


def _matches(job: Job, current: state.JobState) -> bool:
    uris = [asset.uri for asset in job.triggers]
    return (current.assets, current.cron, current.unknown_since) == (uris, job.cron, None)


def _needs_attention(job: Job, current: state.JobState, moment: rules.Moment) -> bool:
    """Whether the job is due, or may need putting right. A run shown in progress may have lost its worker."""
    return bool(current.running or rules.due(job, current, moment) or rules.clock_was_corrected(current, moment.now))
