"""The hub: one data folder's settings, stores and jobs, for every role and command to share."""

import logging
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from dewline import changes, fields, health, jobs, stations, stores, times, user_jobs
from dewline.agronomy.crops import Crops
from dewline.assets import Engine, Job
from dewline.changes import Change
from dewline.db import Database, backup, damage, database
from dewline.errors import Failure
from dewline.fields import outdated
from dewline.observations import derive
from dewline.observations.consumers import HistoryConsumer
from dewline.observations.live import LiveStore, SqliteLive
from dewline.settings import Settings

log = logging.getLogger(__name__)


class Hub(AbstractContextManager["Hub"]):
    """Opens the database, and connects to nothing else until it is used. `now` gives milliseconds."""

    def __init__(self, settings: Settings, now: Callable[[], int] = times.now) -> None:
        self.settings = settings
        self._refreshing = threading.Lock()
        self.now = now
        self.crops = Crops(settings.data)
        self.on_first_reading = fields.first_field(settings.crop)
        with ExitStack() as stack:
            self.db = stack.enter_context(Database(settings.data / database.FILE_NAME, backup.folder_of(settings)))
            self.live = _live_store(settings)
            stack.callback(self.live.close)
            built_in = self._built_in_jobs(settings)
            self.user_jobs, self.broken_job_files = user_jobs.load(settings, built_in, now)
            every = [*built_in, *self.user_jobs]
            engine = Engine(self.db.path, every, zone=settings.tz, clock=lambda: now() / 1000, inputs=stores.INPUTS)
            self.engine = stack.enter_context(engine)
            if outdated.mark_stations(self.db):
                self.engine.trigger("rederive")
            self._stack = stack.pop_all()

    def refresh_settings(self) -> None:
        """Follow the owner's preferences, which any process may have changed. Call it outside a transaction."""
        with self._refreshing:
            if (fresh := self.settings.refreshed()) is not self.settings:
                self.engine.redefine(self._built_in_jobs(fresh))
                self.settings = fresh

    def work(self, stop: threading.Event) -> None:
        """Be a worker until `stop` is set."""
        self.engine.serve(stop, before_each_look=self.refresh_settings)

    def _built_in_jobs(self, settings: Settings) -> list[Job]:
        return jobs.built_in(self.db, settings, self.live, self.now, lambda: self.health().findings, self._run_deriving)

    def run_pending_jobs(self, *, with_user_jobs: bool = False) -> None:
        """Bring readings, hours, risk and advice up to date now, whether or not a worker is running."""
        derive.finish(self.db, self.on_first_reading)
        if edited := outdated.edited_crops(self.db, self.crops):
            with self.db.write() as connection:
                outdated.announce_crops(connection, edited)
        self._run_deriving()
        outdated.finish(self.db, self._run_deriving)
        states, _ = self.engine.store.look()
        for name in (each for each in jobs.DERIVING if states[each].paused):
            log.warning("The job %s is paused, so the risk may be behind. Run `dewline jobs resume %s`.", name, name)
        if with_user_jobs:
            self.engine.run_now([job.name for job in self.user_jobs])

    def refresh_outdated(self) -> None:
        """For a command that only reads: first redo what an edited crop file or an update has made outdated."""
        if outdated.next_pieces(self.db) or outdated.edited_crops(self.db, self.crops):
            self.run_pending_jobs()

    def _run_deriving(self) -> None:
        for run in {run.job: run for run in self.engine.run_now(jobs.DERIVING)}.values():
            if run.failed:
                raise Failure("error.stored_but_job_failed", job=run.job, problem=run.reason)

    def rebuild(self, station: str | None = None, progress: Callable[[Change], None] = lambda _: None) -> list[str]:
        """Rebuild one station or all, and return their ids.

        What remains to do is in the database from the first commit on, and each range is replaced in one transaction.
        So an interrupted rebuild leaves nothing missing, and the next command or the running hub finishes it.
        """
        with self.db.read() as connection:
            # A range that can never be derived would hold the station's alerts back for good.
            if problem := damage.in_structure(connection):
                raise Failure("error.database.damaged", problem=problem)
        derive.mend_blocks(self.db, backup.every(backup.folder_of(self.settings)))
        with self.db.write() as connection:
            chosen = [stations.get(connection, station)] if station else stations.every(connection)
            everything = [Change(each.id) for each in chosen]
            for change in everything:
                derive.add_stale(connection, change)
            # Hours that come out the same announce nothing, so the models must be told too.
            changes.announce(connection, stores.records, everything)
        while piece := derive.step(self.db, self.on_first_reading):
            progress(piece)
        self.run_pending_jobs()
        return [each.id for each in chosen]

    def health(self) -> health.HubHealth:
        return health.check(self.db, self.settings, self.live, self.engine, self.broken_job_files, self.now())

    def history_consumer(self) -> HistoryConsumer:
        return HistoryConsumer(self.db, self.settings, self.on_first_reading, self.now)

    def close(self) -> None:
        self._stack.close()

    def __exit__(self, *_: object) -> None:
        self.close()


def _live_store(settings: Settings) -> LiveStore:
    if settings.redis_url is None:
        return SqliteLive()
    from dewline.observations.redis import RedisLive  # not at the top: a Pi without Redis is spared its memory

    return RedisLive(settings.redis_url.get_secret_value(), settings.ca_file)
