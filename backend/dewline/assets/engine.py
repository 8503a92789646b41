"""The engine: a set of jobs on one database, run on demand or by a worker loop."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from dewline import times
from dewline.assets import events, rules, store
from dewline.assets.events import Asset
from dewline.assets.jobs import Job, in_order
from dewline.assets.runner import Rule, Runner
from dewline.db import database
from dewline.errors import NotFound, did_you_mean

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2  # how soon it hears of another process's event
GRACE_SECONDS = 1.0  # for runs to end when the worker stops; later ones are redone at the next start
TROUBLE_SECONDS = 5.0  # before trying again when the database itself fails


class Engine(AbstractContextManager["Engine"]):
    """Any number of engines, in any number of threads and processes, may share a database."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        jobs: Iterable[Job] = (),
        *,
        zone: str = "UTC",
        clock: Callable[[], float] = time.time,
        inputs: Iterable[Asset] = (),
    ) -> None:
        """`inputs` are the assets that your own code emits, so no job needs to update them."""
        self.inputs = tuple(inputs)
        self.path = Path(path).resolve()
        self.jobs = in_order(jobs)
        self.zone = ZoneInfo(times.check_zone(zone))
        self.store = store.Store(self.path, self.zone, clock)
        self.runners = {name: Runner(job, self.store) for name, job in self.jobs.items()}
        self._register()

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def emit(
        self, asset: Asset, extra: Mapping[str, Any] | None = None, *, connection: sqlite3.Connection | None = None
    ) -> int:
        """Announce an update, and return the event's id. Given a connection, the event joins its transaction."""
        with nullcontext(connection) if connection else self.store.write(durable=True) as writing:
            return events.record(writing, asset, extra, time=self.store.now())

    def trigger(self, name: str) -> None:
        """Ask for one run, even of a paused job."""
        self._set(name, requested=True)

    def pause(self, name: str) -> None:
        """Start no more runs. Events are kept for the run that follows `resume`."""
        self._set(name, paused=True)

    def resume(self, name: str) -> None:
        self._set(name, paused=False)

    def redefine(self, jobs: Iterable[Job]) -> None:
        """Replace jobs by others of the same names. A run in progress ends as it began."""
        changed = {self.job(each.name).name: each for each in jobs}
        self.jobs = in_order((self.jobs | changed).values())
        self.runners = self.runners | {name: Runner(job, self.store) for name, job in changed.items()}
        self._register()

    def job(self, name: str) -> Job:
        if name not in self.jobs:
            raise NotFound("error.job.unknown", job=name, hint=did_you_mean(name, self.jobs))
        return self.jobs[name]

    def run_now(self, only: Iterable[str] | None = None) -> list[store.RunRecord]:
        """Like `run_pending`, but ignore min_interval and back-off, and wait for runs that other workers hold."""
        return self.run_pending(hurry=True, only=only)

    def run_pending(self, *, hurry: bool = False, only: Iterable[str] | None = None) -> list[store.RunRecord]:
        """Run all that is due, chains too, and return the runs. Failures are not raised. `hurry` means `run_now`."""
        chosen = self.jobs if only is None else {self.job(name).name for name in only}
        names = [name for name in self.jobs if name in chosen]
        with self.store.read() as connection:
            ((before,),) = connection.execute("SELECT coalesce(max(id), 0) FROM asset_runs")
        # Producers come first, so one pass finishes a chain. More passes would chase live events for ever.
        if hurry:
            for name in names:
                self._catch_up(name)
        while sum(self._needs_attention(name) and self.runners[name].run_if_due() for name in names):
            pass
        while self.store.prune_events():
            pass
        with self.store.read() as connection:
            return [run for run in store.select_runs(connection, "id > ?", (before,)) if run.job in chosen]

    def serve(self, stop: threading.Event, *, before_each_look: Callable[[], None] = lambda: None) -> None:
        """Be a worker until `stop` is set. Each run has a thread of its own, so none holds up another job."""
        busy: dict[str, threading.Thread] = {}
        next_sweep, rule = time.monotonic(), rules.due_for_worker
        woken = threading.Event()
        database.commit_listeners.add(woken)
        try:
            while not stop.is_set():
                woken.clear()
                try:
                    before_each_look()
                    look = self.store.look()
                    for name, runner in self.runners.items():
                        if name not in busy and self._needs_attention(name, rule, look) and not runner.is_locked():
                            self._spawn(name, busy, stop, partial(runner.run_if_due, rule))
                    self.store.prune_events()
                    if time.monotonic() >= next_sweep:
                        next_sweep += times.DAY / times.SECOND
                        self._spawn("", busy, stop, lambda: self.store.forget_removed_jobs(self.jobs))
                except (sqlite3.Error, OSError) as error:
                    log.error("The worker cannot use %s: %s", self.path, error)
                    stop.wait(TROUBLE_SECONDS)
                woken.wait(POLL_SECONDS)
        finally:
            database.commit_listeners.discard(woken)
        end = time.monotonic() + GRACE_SECONDS
        for thread in list(busy.values()):
            thread.join(end - time.monotonic())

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
                database.wake_workers()

        busy[name] = thread = threading.Thread(target=target, name=f"job {name}", daemon=True)
        thread.start()

    def _catch_up(self, name: str) -> None:
        """Return once the job has been offered every event that exists now."""
        wanted = max(self.store.look()[1].newest.values(), default=0)
        at_once = partial(rules.due, at_once=True)
        while self._needs_attention(name, at_once) and self.runners[name].run_if_due(at_once, wait=True):
            state = self.store.look()[0][name]
            if state.tried >= wanted or state.retry:
                return

    def _needs_attention(self, name: str, rule: Rule = rules.due, look: store.Look | None = None) -> bool:
        """Whether the job is due, or its state may need repair: a run shown in progress may have lost its worker."""
        states, moment = look or self.store.look()
        due = rule(self.jobs[name], states[name], moment)
        return bool(due or states[name].running or rules.clock_was_corrected(states[name], moment.now))

    def _set(self, name: str, **changes: bool) -> None:
        self.job(name)
        with self.store.write(durable=True) as connection:
            current = store.load(connection, name)
            vars(current).update(changes)
            store.save(connection, name, current)

    def _register(self) -> None:
        """Start new jobs at the end of the log, and note changed definitions. Otherwise write nothing."""
        stored = {name: (each.assets, each.cron, each.unknown_since) for name, each in self.store.look()[0].items()}
        uris = {name: [asset.uri for asset in job.triggers] for name, job in self.jobs.items()}
        if all(stored.get(name) == (uris[name], job.cron, None) for name, job in self.jobs.items()):
            return
        with self.store.write(durable=True) as connection:
            known, newest = store.load_all(connection), events.last_id(connection)
            for name, job in self.jobs.items():
                current = known.get(name) or rules.JobState([], job.cron, self.store.now(), taken=newest, tried=newest)
                if current.cron != job.cron:
                    current.cron, current.cron_from = job.cron, self.store.now()
                if not current.assets:
                    current.taken = current.tried = newest
                current.assets, current.unknown_since = uris[name], None
                store.save(connection, name, current)
