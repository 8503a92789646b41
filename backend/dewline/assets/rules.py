"""The trigger rules: when a job is due, and how a run changes its state. No I/O here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import lru_cache
from typing import Literal

from cronsim import CronSim

from dewline.assets.jobs import Cause, Job

Outcome = Literal["success", "skipped", "failed", "interrupted"]

MAX_BACKOFF_SECONDS = 3600
# A run that loses its worker this many times in a row counts as failed, so that it cannot crash workers for ever.
MAX_INTERRUPTIONS = 3
# As in Vixie cron: a clock set back by less than this repeats no run, and a larger step is taken as a correction.
CLOCK_CORRECTION_MS = 3 * 3_600_000


@dataclass
class JobState:
    """Times are in milliseconds since the epoch; `taken`, `tried` and `upto` are event ids."""

    assets: list[str]  # the URIs in its condition, so that an engine without this job still spares its events
    cron: str | None
    cron_from: int  # the next cron run is the first one after this time
    taken: int  # events up to here are done with
    tried: int  # events up to here trigger nothing more, but go to the next run if they are not taken
    paused: bool = False
    requested: bool = False
    running: Cause | None = None
    upto: int = 0  # the newest event given to the run in progress
    events: int = 0  # how many it was given
    started: int = 0
    finished: int = 0
    triggered: int | None = None  # when events last started a run: min_interval counts from here
    retry: Cause | None = None  # the cause of a run that is owed another attempt
    attempts: int = 0  # failed attempts at that run
    failures: int = 0  # since the last success
    interruptions: int = 0
    last_run: int | None = None
    unknown_since: int | None = None  # when a worker first found no definition of this job
    claims: int = 0  # runs started
    discarded: Sequence[int] = ()  # events after `taken` that no run is to be given
    # A backfill has counts of its own, so that it neither clears a live run's failure nor holds live runs back.
    backfill: Mapping[str, str | None] | None = None  # what was last asked for
    pieces: int = 0
    pieces_left: int = 0
    piece_attempts: int = 0  # failed attempts at the next piece
    piece_run: int | None = None


@dataclass(frozen=True)
class Moment:
    """What the rules know besides the job: the time, the zone, and the id of each asset's newest event."""

    now: int
    zone: tzinfo
    newest: Mapping[str, int]


def due(job: Job, state: JobState, moment: Moment, *, at_once: bool = False) -> Cause | None:
    """The cause for which the job should start now, if any. `at_once` ignores min_interval and back-off."""
    if state.requested:
        return "manual"
    if state.paused:
        return None
    if state.retry:
        return state.retry if at_once or retry_at(job, state, moment.now) is None else None
    if job.cron and next_cron(job.cron, state.cron_from, moment.zone) <= moment.now:
        return "cron"
    if is_met(job, state, moment) and (at_once or deferred_until(job, state, moment.now) is None):
        return "assets"
    return None


def piece_due(job: Job, state: JobState, moment: Moment, *, at_once: bool = False) -> Cause | None:
    """Whether the next piece of a backfill should start now. `at_once` goes past waits, but not past a failure."""
    if state.paused or not state.pieces_left:
        return None
    if at_once:
        return None if state.piece_attempts else "backfill"
    backing_off = state.piece_attempts and _end_of_wait(state.finished, _backoff(job, state.piece_attempts), moment.now)
    return None if state.retry or backing_off or state.piece_attempts > job.retries else "backfill"


def due_for_worker(job: Job, state: JobState, moment: Moment) -> Cause | None:
    """Live work goes first, so a backfill holds it up by one piece at most."""
    return due(job, state, moment) or piece_due(job, state, moment)


def updated(state: JobState, moment: Moment) -> list[str]:
    """The assets of the job's condition that have an event which can still trigger it."""
    return [uri for uri in state.assets if moment.newest.get(uri, 0) > state.tried]


def is_met(job: Job, state: JobState, moment: Moment) -> bool:
    uris = updated(state, moment)
    return bool(uris) and job.schedule is not None and job.schedule.missing(uris) is None


def deferred_until(job: Job, state: JobState, now: int) -> int | None:
    return None if state.triggered is None else _end_of_wait(state.triggered, job.min_interval, now)


def retry_at(job: Job, state: JobState, now: int) -> int | None:
    return None if state.interruptions else _end_of_wait(state.finished, _backoff(job, state.attempts), now)


def _backoff(job: Job, attempts: int) -> float:
    return min(job.retry_delay * 2.0 ** min(attempts - 1, 32), max(MAX_BACKOFF_SECONDS, job.retry_delay))


def _end_of_wait(start: int, seconds: float, now: int) -> int | None:
    """None once the wait is over. A clock set back to before its start ends it too, or it might last for years."""
    end = start + round(seconds * 1000)
    return end if start <= now < end else None


@lru_cache(maxsize=256)
def next_cron(line: str, after: int, zone: tzinfo) -> int:
    times = (round(time.timestamp() * 1000) for time in CronSim(line, datetime.fromtimestamp(after / 1000, zone)))
    # In the hour that daylight saving repeats, cronsim may give a time's first occurrence, which is already past.
    return next(time for time in times if time > after)


def clock_was_corrected(state: JobState, now: int) -> bool:
    return state.cron is not None and state.cron_from > now + CLOCK_CORRECTION_MS


def start(job: Job, state: JobState, cause: Cause, moment: Moment) -> None:
    if cause in ("cron", "backfill"):
        state.upto = state.taken
    elif cause == "assets" or is_met(job, state, moment):
        state.upto = max(state.tried, *moment.newest.values())
        state.triggered = moment.now
    else:
        # A manual run redoes what failed, and leaves the events of a partly met condition pending.
        state.upto = state.tried
    if cause == "manual" and state.requested:
        state.requested, state.attempts = False, 0
    state.running, state.started, state.claims = cause, moment.now, state.claims + 1


def finish(job: Job, state: JobState, outcome: Outcome, run: int) -> None:
    cause, state.running = state.running, None
    state.interruptions = state.interruptions + 1 if outcome == "interrupted" else 0
    if cause == "backfill":
        state.piece_run, state.piece_attempts = run, state.piece_attempts + 1 if outcome == "failed" else 0
        return
    state.last_run, state.retry, state.tried = run, None, max(state.tried, state.upto)
    if cause == "cron":
        state.cron_from = max(state.cron_from, state.finished)
    if outcome == "interrupted":
        state.retry = cause
    elif outcome == "failed":
        state.failures += 1
        state.retry, state.attempts = (cause, state.attempts + 1) if state.attempts < job.retries else (None, 0)
    else:
        state.taken, state.attempts, state.failures = state.upto, 0, 0
        state.discarded = tuple(each for each in state.discarded if each > state.taken)
