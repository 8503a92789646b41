"""Why a job is or is not running, as a key with values."""

import re
from typing import Any, Literal, NamedTuple

from dewline import times
from dewline.assets import events, locks, rules, state
from dewline.assets.engine import Engine
from dewline.assets.jobs import Job
from dewline.locales import Message, message

Key = Literal[
    "running",
    "ready",
    "paused",
    "retrying",
    "failed",
    "deferred",
    "waiting",
    "waiting_for_rest",
    "waiting_or_scheduled",
    "scheduled",
    "manual",
]


class Why(NamedTuple):
    """Among the values, `since` and `until` are times and `age` a span, in milliseconds; `count` is the number of
    failures; `missing` is a condition on asset names, written with & and |.
    """

    key: Key
    values: dict[str, Any]


def why(engine: Engine, name: str) -> Why:
    job = engine.job(name)
    states, moment = engine.view.look()
    return _hindrance(engine, job, states[name], moment) or _awaited(engine, job, states[name], moment)


def _hindrance(engine: Engine, job: Job, current: state.JobState, moment: rules.Moment) -> Why | None:
    if current.running and locks.is_held(engine.path, job.name):
        return Why("running", {"since": current.started})
    if current.paused and not current.requested:
        return Why("paused", {})
    if current.running or rules.due(job, current, moment):
        return Why("ready", {})
    if current.failures:
        with engine.view.read() as connection:
            (run,) = state.select_runs(connection, "id = ?", (current.last_run,))
        failure = {"count": current.failures, "error": run.message}
        if current.retry:
            return Why("retrying", failure | {"until": rules.retry_at(job, current, moment.now)})
        return Why("failed", failure)
    if rules.is_met(job, current, moment):
        return Why("deferred", {"until": rules.deferred_until(job, current, moment.now)})
    return None


def _awaited(engine: Engine, job: Job, current: state.JobState, moment: rules.Moment) -> Why:
    timed = {"until": rules.next_cron(job.cron, current.cron_from, moment.zone)} if job.cron else {}
    if job.schedule is None:
        return Why("scheduled" if timed else "manual", timed)
    updated = rules.updated(current, moment)
    missing = {"missing": str(job.schedule.missing(updated))}
    with engine.view.read() as connection:
        arrived = events.by_id(connection, (moment.newest[uri] for uri in updated))
    if arrived:
        names = ", ".join(event.asset.name for event in arrived)
        return Why("waiting_for_rest", missing | {"updated": names, "age": max(moment.now - arrived[-1].time, 0)})
    return Why("waiting_or_scheduled" if timed else "waiting", missing | timed)


def explain(why: Why, zone: str, now: int) -> Message:
    values = dict(why.values)
    for name in values.keys() & {"since", "until"}:
        then = times.to_datetime(values[name], zone)
        is_today = then.date() == times.to_datetime(now, zone).date()
        values[name] = f"{then:%H:%M}" if is_today else message("why.another_day", time=then.isoformat())
    if values.get("count") == 1:
        values["count"] = message("why.once")
    elif "count" in values:
        values["count"] = message("why.times", count=values["count"])
    if "age" in values:
        values["age"] /= times.SECOND
    if missing := values.get("missing"):
        parts = re.split(r"(?<= )([&|])(?= )", missing)
        joining = {"&": message("why.and"), "|": message("why.or")}
        values["missing"] = message("risk.joined", parts=[joining.get(part, part.strip()) for part in parts])
    return message(f"why.{why.key}", **values)
