"""The events that a failed run left. They go to each later run, until one succeeds or they are discarded."""

from collections.abc import Sequence
from dataclasses import replace

from dewline.assets import events, store
from dewline.assets.engine import Engine
from dewline.assets.events import Event
from dewline.assets.operations import MAX_PAGE
from dewline.errors import BadInput, NotFound
from dewline.locales import message

MOST_NAMED = 20


def of(engine: Engine, name: str, limit: int) -> tuple[list[Event], int]:
    """The oldest of them, and how many there are. The one at fault is most often the first."""
    if not 1 <= limit <= MAX_PAGE:
        raise BadInput("error.asset.page", most=MAX_PAGE, limit=limit)
    state = engine.store.look()[0][engine.job(name).name]
    left = (state.assets, state.taken, state.tried, state.discarded)
    with engine.store.read() as connection:
        return events.between(connection, *left, limit), events.count(connection, *left)


def discard(engine: Engine, name: str, ids: Sequence[int] | None) -> int:
    """Give some of them, or all, to no more runs of this job, and say how many. Other jobs still get them."""
    engine.job(name)
    with engine.store.write(durable=True) as connection:
        state = store.load(connection, name)
        if state.running and engine.runners[name].is_locked():
            raise BadInput("error.job.discard_running", job=name)
        left = [
            event.id for event in events.between(connection, state.assets, state.taken, state.tried, state.discarded)
        ]
        if not left:
            raise BadInput("error.job.no_failed_events", job=name)
        chosen = sorted(set(left if ids is None else ids))
        if not chosen:
            raise BadInput("error.job.discard_which", job=name)
        if strangers := sorted(set(chosen) - set(left)):
            raise NotFound("error.job.not_failed_event", job=name, id=strangers[0])
        # What is dropped is shown, so the job's history gets an entry.
        now, named = engine.store.now(), [*map(str, chosen[:MOST_NAMED]), *["…"] * (len(chosen) > MOST_NAMED)]
        entry = replace(state, running="manual", started=now, finished=now, events=len(chosen), upto=state.taken)
        store.add_run(connection, name, entry, "skipped", message("skip.discarded", ids=named), None)
        if len(chosen) < len(left):
            state.discarded = (*state.discarded, *chosen)
        else:
            state.taken, state.discarded, state.retry, state.attempts, state.failures = state.tried, (), None, 0, 0
        store.save(connection, name, state)
    return len(chosen)
