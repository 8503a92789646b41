"""What the commands and the API do with an engine. Times are in milliseconds since the epoch."""

import difflib
import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from dewline import times
from dewline.assets import events as log
from dewline.assets import logs, rules, store
from dewline.assets.engine import Engine
from dewline.assets.events import Asset, Event
from dewline.assets.jobs import Job
from dewline.assets.store import RunRecord
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.locales import Message, message

MAX_PAGE = 1000
MAX_ID = 2**63 - 1


@dataclass(frozen=True)
class AssetInfo:
    uri: str
    name: str
    fresh_for: float | None
    updated: int | None
    last_event: int | None
    stale: bool  # it has a fresh_for, and no update that recent
    producers: list[str]
    consumers: list[str]
    problem: Message | None  # set if a job needs it and nothing updates it


class Why(NamedTuple):
    key: str
    text: Message


@dataclass(frozen=True)
class Backfill:
    """One that is unfinished."""

    request: Mapping[str, str | None]
    pieces: int
    done: int
    error: Message | None  # why the next piece failed


@dataclass(frozen=True)
class JobInfo:
    name: str
    description: str
    schedule: str | None
    cron: str | None
    min_interval: float
    triggers: list[str]  # URIs, like the next two
    inlets: list[str]
    outlets: list[str]
    paused: bool
    failures: int
    last_run: RunRecord | None
    why: Why
    isolated: bool  # it runs in a process of its own
    backfill: Backfill | None


@dataclass(frozen=True)
class Lineage:
    """An event and what led to it, newest first. An event's `source` names its run, and `inputs` each run's events."""

    events: list[Event]
    runs: list[RunRecord]
    inputs: dict[int, list[int]]
    complete: bool  # False if some of it has been pruned, or did not fit the limit


def assets(engine: Engine) -> list[AssetInfo]:
    """Every asset that a job names or that has an event. With `jobs`, this is the graph."""
    _, moment = engine.store.look()
    with engine.store.read() as connection:
        newest = {event.asset: event for event in log.by_id(connection, moment.newest.values())}
    jobs = engine.jobs.values()
    named = [asset for job in jobs for asset in (*job.triggers, *job.inlets, *job.outlets)]
    fresh_for = {asset: asset.fresh_for for asset in named if asset.fresh_for is not None}
    updated = {*engine.inputs, *newest, *(asset for job in jobs for asset in job.outlets)}

    def describe(asset: Asset) -> AssetInfo:
        event, limit = newest.get(asset), fresh_for.get(asset)
        return AssetInfo(
            uri=asset.uri,
            name=asset.name,
            fresh_for=limit,
            updated=event.time if event else None,
            last_event=event.id if event else None,
            stale=limit is not None and (event is None or abs(moment.now - event.time) > limit * 1000),
            producers=[job.name for job in jobs if asset in job.outlets],
            consumers=[job.name for job in jobs if asset in job.triggers],
            problem=None if asset in updated else _never_updated(asset, jobs, updated),
        )

    return [describe(asset) for asset in dict.fromkeys([*named, *newest])]


def _never_updated(asset: Asset, jobs: Iterable[Job], updated: Iterable[Asset]) -> Message:
    # Names are compared, since whole URIs that share their start all look alike.
    by_name = {each.name.lower(): each.uri for each in sorted(updated, key=repr)}
    near = difflib.get_close_matches(asset.name.lower(), by_name, n=1, cutoff=0.7)
    hint = message("error.did_you_mean", match=by_name[near[0]]) if near else ""
    needing = [job.name for job in jobs if asset in (*job.triggers, *job.inlets)]
    return message("why.never_updated", uri=asset.uri, jobs=needing, hint=hint)


def jobs(engine: Engine) -> list[JobInfo]:
    """Every job, each after those that trigger it."""
    states, _ = engine.store.look()
    return [
        JobInfo(
            name=name,
            description=(job.function.__doc__ or "").strip().partition("\n")[0],
            schedule=None if job.schedule is None else str(job.schedule),
            cron=job.cron,
            min_interval=job.min_interval,
            triggers=[asset.uri for asset in job.triggers],
            inlets=[asset.uri for asset in job.inlets],
            outlets=[asset.uri for asset in job.outlets],
            paused=states[name].paused,
            failures=states[name].failures,
            last_run=_run(engine, states[name].last_run),
            why=why(engine, name),
            isolated=job.perform is not None,
            backfill=backfill(engine, name),
        )
        for name, job in engine.jobs.items()
    ]


def backfill(engine: Engine, name: str) -> Backfill | None:
    state = engine.store.look()[0][name]
    if not state.pieces_left:
        return None
    failed = _run(engine, state.piece_run) if state.piece_attempts else None
    return Backfill(
        state.backfill or {}, state.pieces, state.pieces - state.pieces_left, failed.reason if failed else None
    )


def find_asset(engine: Engine, text: str) -> Asset:
    """The known asset with this URI or, if only one has it, this name."""
    known = assets(engine)
    found = [each for each in known if each.uri == Asset(text).uri] or [each for each in known if each.name == text]
    if len(found) > 1:
        raise BadInput("error.asset.ambiguous", name=text, uris=[each.uri for each in found])
    if not found:
        raise NotFound("error.asset.unknown", name=text, hint=did_you_mean(text, (each.name for each in known)))
    return Asset(found[0].uri)


def emit(engine: Engine, asset: str, extra: dict[str, Any]) -> tuple[int, Asset]:
    """Add an event, and give its id and asset. A whole URI may be new; a name must be that of a known asset."""
    chosen = Asset(asset) if "://" in asset else find_asset(engine, asset)
    return engine.emit(chosen, extra), chosen


def events(
    engine: Engine, asset: Asset | str | None = None, *, before: int | None = None, limit: int = 50
) -> list[Event]:
    """A page of events, newest first. For the next page, pass the last one's id as `before`."""
    chosen = find_asset(engine, asset) if isinstance(asset, str) else asset
    with engine.store.read() as connection:
        return log.select(connection, *_page("asset", None if chosen is None else chosen.uri, before, limit))


def runs(engine: Engine, job: str | None = None, *, before: int | None = None, limit: int = 50) -> list[RunRecord]:
    """A page of the runs that have ended, newest first. For the next page, pass the last one's id as `before`."""
    name = None if job is None else engine.job(job).name
    with engine.store.read() as connection:
        return store.select_runs(connection, *_page("job", name, before, limit))


def run_log(engine: Engine, number: int | None = None, job: str | None = None) -> tuple[RunRecord, str]:
    """A run, by default the job's last, and what it wrote."""
    found = next(iter(runs(engine, job, before=None if number is None else number + 1, limit=1)), None)
    if found is None or number not in (None, found.id):
        raise NotFound("error.job.never_ran", job=job) if number is None else NotFound("error.job.no_run", id=number)
    with engine.store.read() as connection:
        return found, logs.load(connection, found.id)


def lineage(
    engine: Engine, event_id: int, *, limit: int = MAX_PAGE, follow: Callable[[Event], bool] = lambda _: True
) -> Lineage:
    """Follow an event back through runs and their events to those that no job emitted."""
    with engine.store.read() as connection:
        found = {event.id: event for event in log.by_id(connection, [event_id])}
        if not found:
            raise NotFound("error.asset.no_event", id=event_id)
        queue, complete = deque(found.values()), True
        seen: dict[int, RunRecord] = {}
        inputs: dict[int, list[int]] = {}
        while queue:
            source = queue.popleft().source
            if source is None or source.run in seen:
                continue
            records = store.select_runs(connection, "id = ?", (source.run,))
            if not records or len(found) >= limit:
                complete = False
                continue
            run = seen[source.run] = records[0]
            room = limit - len(found)
            given = log.between(connection, run.assets, run.after, run.upto, run.discarded, room)
            read = log.by_id(connection, run.inlets)
            complete &= (0 if run.piece else run.events) + len(run.inlets) == len(given) + len(read) <= room
            kept = {event.id: event for event in (read + given)[:room] if follow(event)}
            inputs[run.id] = sorted(kept)
            queue.extend(event for event in kept.values() if event.id not in found)
            found |= kept
    newest_first = [found[number] for number in sorted(found, reverse=True)]
    return Lineage(newest_first, [seen[number] for number in sorted(seen, reverse=True)], inputs, complete)


def why(engine: Engine, name: str) -> Why:
    """Why a job is or is not running."""
    job, (states, moment) = engine.job(name), engine.store.look()
    state = states[name]
    if state.running and engine.runners[name].is_locked():
        return _why("running", since=_clock_time(state.started, moment))
    if state.paused and not state.requested:
        return _why("paused")
    if state.running or rules.due(job, state, moment):
        return _why("ready")
    if state.failures and (run := _run(engine, state.last_run)):
        count = message("why.once") if state.failures == 1 else message("why.times", count=state.failures)
        if state.retry and (until := rules.retry_at(job, state, moment.now)):
            return _why("retrying", count=count, error=run.reason, until=_clock_time(until, moment))
        return _why("failed", count=count, error=run.reason)
    if (unfinished := backfill(engine, name)) and unfinished.error:
        return _why("backfill_failed", piece=unfinished.done + 1, pieces=unfinished.pieces, error=unfinished.error)
    if unfinished:
        return _why("backfill", done=unfinished.done, pieces=unfinished.pieces)
    if rules.is_met(job, state, moment) and (until := rules.deferred_until(job, state, moment.now)):
        return _why("deferred", until=_clock_time(until, moment))

    next_run = job.cron and _clock_time(rules.next_cron(job.cron, state.cron_from, moment.zone), moment)
    if job.schedule is None:
        return _why("scheduled", until=next_run) if next_run else _why("manual")
    updated = rules.updated(state, moment)
    joining = {"&": message("why.and"), "|": message("why.or")}
    words = re.split(r" ([&|]) ", str(job.schedule.missing(updated)))
    missing = message("risk.joined", parts=[joining.get(word, word) for word in words])
    with engine.store.read() as connection:
        pending = log.by_id(connection, (moment.newest[uri] for uri in updated))
    if pending:
        names, age = [event.asset.name for event in pending], max(moment.now - pending[-1].time, 0) / times.SECOND
        return _why("waiting_for_rest", missing=missing, updated=names, age=age)
    return _why("waiting_or_scheduled" if next_run else "waiting", missing=missing, until=next_run)


def _why(key: str, **values: object) -> Why:
    return Why(key, message(f"why.{key}", **values))


def _clock_time(time: int, moment: rules.Moment) -> Message | str:
    then, now = (times.to_datetime(each).astimezone(moment.zone) for each in (time, moment.now))
    return f"{then:%H:%M}" if then.date() == now.date() else message("why.another_day", time=then.isoformat())


def _run(engine: Engine, number: int | None) -> RunRecord | None:
    with engine.store.read() as connection:
        return next(iter(store.select_runs(connection, "id = ?", (number,))), None)


def _page(column: str, value: str | None, before: int | None, limit: int) -> tuple[str, tuple[object, ...]]:
    if not 1 <= limit <= MAX_PAGE:
        raise BadInput("error.asset.page", most=MAX_PAGE, limit=limit)
    before = MAX_ID if before is None else max(0, min(before, MAX_ID))
    return f"id < ? AND {column} = coalesce(?, {column}) ORDER BY id DESC LIMIT ?", (before, value, limit)
