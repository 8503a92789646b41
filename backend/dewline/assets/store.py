"""What the engine keeps in SQLite: each job's state, and a bounded history of events and runs.

Pruning spares the events that a job has yet to take, each asset's last event and each job's last run.
"""

import json
import logging
import sqlite3
import threading
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NoReturn

from dewline.assets.jobs import Cause, Claim
from dewline.assets.rules import JobState, Moment, Outcome
from dewline.db import database
from dewline.errors import Failure
from dewline.locales import Message, render

log = logging.getLogger(__name__)

BUSY_SECONDS = 60
KEEP_EVENTS = 50_000
KEEP_RUNS = 20_000
EVERY = 1000  # rows between prunings: deleting them together touches far fewer pages
BATCH = 5000  # rows to a transaction, so that writers never wait long
FORGET_AFTER_MS = 30 * 86_400_000
_STATES = "SELECT name, state FROM asset_jobs"
Look = tuple[dict[str, JobState], Moment]


@dataclass(frozen=True)
class RunRecord:
    """A run that has ended. It was given so many `events`: those of `assets` with after < id <= upto.

    Left out are the `discarded`. A run of a backfill was given its `piece` instead.
    """

    id: int
    job: str
    cause: Cause
    state: Outcome
    started: int
    finished: int
    message: str  # why it failed or skipped, in English
    events: int
    after: int
    upto: int
    assets: list[str] = field(repr=False)
    inlets: list[int] = field(repr=False)  # event ids
    reason: Message = field(repr=False)  # the same, to be worded in a reader's language
    discarded: list[int] = field(repr=False)
    piece: dict[str, dict[str, Any] | None] = field(repr=False)
    has_log: bool = field(repr=False)

    @property
    def failed(self) -> bool:
        return self.state == "failed"


class _Transaction(sqlite3.Connection):
    """A connection that a job's code cannot commit by accident, as `DataFrame.to_sql` and `with connection` would."""

    def commit(self) -> None:
        pass

    def __exit__(self, *_: object) -> Literal[False]:
        return False

    def executescript(self, _: str, /) -> NoReturn:
        raise Failure("error.job.script")


class Store:
    """An engine's access to its database. Safe to share between threads."""

    def __init__(self, path: Path, zone: tzinfo, clock: Callable[[], float]) -> None:
        self.path, self._zone, self._clock = path, zone, clock
        self._reader = database.open_migrated(path, hub=False)
        self._writers = database.Pool(self._connect)
        self._lock = threading.Lock()
        self._version = None
        self._states: dict[str, JobState] = {}
        self._newest: dict[str, int] = {}
        self._horizon = 0
        self._pruned_upto: dict[str, int] = {}

    def now(self) -> int:
        return round(self._clock() * 1000)

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """A connection that sees one consistent state of the database."""
        with self._lock, self._reader:
            self._reader.execute("BEGIN")
            yield self._reader

    @contextmanager
    def write(self, *, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. Unless it is durable, a power cut may undo the whole of it."""
        with self._writers.borrow() as connection, database.transaction(connection, durable=durable):
            yield connection

    @contextmanager
    def write_for_job(self) -> Iterator[sqlite3.Connection]:
        """On a new connection, so that a run which has timed out is left holding a closed one.

        It is not durable, which is harmless for a run: after a power cut it is simply due again.
        """
        with closing(self._connect()) as connection, database.transaction(connection, durable=False):
            yield connection

    def _connect(self) -> sqlite3.Connection:
        return database.connect(self.path, BUSY_SECONDS, _Transaction)

    def look(self) -> Look:
        """The state of every job, and the present moment. The states are cached, so do not change them."""
        with self.read() as connection:
            ((version,),) = connection.execute("PRAGMA data_version")
            if version != self._version:
                # Only new events are scanned, which is what lets the log do without an index.
                since = max(self._newest.values(), default=0)
                rows = connection.execute("SELECT asset, id FROM asset_events WHERE id > ? ORDER BY id", (since,))
                self._newest = self._newest | dict(rows)
                self._states = {name: _parse_cached(text) for name, text in connection.execute(_STATES)}
                self._version = version
            return self._states, Moment(self.now(), self._zone, self._newest)

    def prune_events(self) -> bool:
        """Delete a batch of each asset's old events, if enough have gathered, and say whether more may remain."""
        states, moment = self.look()
        horizon = max(moment.newest.values(), default=0) - KEEP_EVENTS
        if horizon < self._horizon + EVERY:
            return False
        more = False
        for uri, newest in moment.newest.items():
            upto = min(horizon, newest - 1, *(each.taken for each in states.values() if uri in each.assets))
            with self.read() as connection:
                query = "SELECT id FROM asset_events WHERE id > ? AND id <= ? AND asset = ? ORDER BY id LIMIT ?"
                ids = connection.execute(query, (self._pruned_upto.get(uri, 0), upto, uri, BATCH)).fetchall()
            if ids:
                with self.write() as connection:
                    connection.executemany("DELETE FROM asset_events WHERE id = ?", ids)
            self._pruned_upto[uri] = ids[-1][0] if len(ids) == BATCH else upto
            more |= len(ids) == BATCH
        if not more:
            self._horizon = horizon
        return more

    def forget_removed_jobs(self, known: Container[str]) -> None:
        """Stop keeping events for a job that no worker has defined for a month, which leaves time to mend a file."""
        with self.write() as connection:
            now = self.now()
            for name, each in load_all(connection).items():
                since = None if name in known else min(each.unknown_since or now, now)
                if since is not None and now - since > FORGET_AFTER_MS:
                    log.warning("Job %s has not been defined for 30 days; its pending events are dropped", name)
                    connection.execute("DELETE FROM asset_jobs WHERE name = ?", (name,))
                    connection.execute("DELETE FROM asset_pieces WHERE job = ?", (name,))
                elif since != each.unknown_since:
                    each.unknown_since = since
                    save(connection, name, each)

    def close(self) -> None:
        with self._lock:
            self._reader.close()
        self._writers.close()


def load(connection: sqlite3.Connection, name: str) -> JobState:
    ((state,),) = connection.execute("SELECT state FROM asset_jobs WHERE name = ?", (name,))
    return _parse(state)


def load_all(connection: sqlite3.Connection) -> dict[str, JobState]:
    return {name: _parse(state) for name, state in connection.execute(_STATES)}


def _parse(state: str) -> JobState:
    return JobState(**json.loads(state))


# Every commit has a worker look again, and most change no job's state.
_parse_cached = lru_cache(maxsize=128)(_parse)


def save(connection: sqlite3.Connection, name: str, state: JobState) -> None:
    # Defaults are left out so that the rows of all jobs share a page or two.
    changed = {key: value for key, value in vars(state).items() if value != getattr(JobState, key, ...)}
    query = "INSERT INTO asset_jobs VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET state = excluded.state"
    connection.execute(query, (name, json.dumps(changed, separators=(",", ":"))))


def add_run(
    connection: sqlite3.Connection, job: str, state: JobState, end: Outcome, reason: Message, claim: Claim | None
) -> int:
    """Add to the history the run that `state` shows in progress, and return its id."""
    text, stored = (render(reason), json.dumps(reason)) if "key" in reason else (reason["en"], None)
    values = (job, state.running, end, state.started, state.finished, text, state.events, state.taken, state.upto)
    inlets = [event.id for event in claim.inlets] if claim else []
    rare = (
        json.dumps(each) if each else None for each in (state.discarded, claim and claim.piece and claim.piece.extras)
    )
    row = (*values, json.dumps(state.assets), json.dumps(inlets), stored, *rare)
    number = connection.execute(f"INSERT INTO asset_runs VALUES (NULL{', ?' * len(row)})", row).lastrowid
    assert number is not None
    if number % EVERY == 0:
        spared = json.dumps(
            [run for each in load_all(connection).values() for run in (each.last_run, each.piece_run) if run]
        )
        query = "DELETE FROM asset_runs WHERE id <= ? AND id NOT IN (SELECT value FROM json_each(?))"
        connection.execute(query, (number - KEEP_RUNS, spared))
        connection.execute("DELETE FROM asset_logs WHERE run NOT IN (SELECT id FROM asset_runs)")
    return number


def select_runs(connection: sqlite3.Connection, where: str, values: Sequence[object]) -> list[RunRecord]:
    query = f"""SELECT id, job, cause, state, started, finished, message, events, after, upto,
        assets, inlets, coalesce(reason, json_object('en', message)), coalesce(discarded, '[]'),
        coalesce(piece, '{{}}'), iif(id IN (SELECT run FROM asset_logs), 'true', 'false')
        FROM asset_runs WHERE {where}"""
    return [RunRecord(*(*row[:10], *map(json.loads, row[10:]))) for row in connection.execute(query, values)]
