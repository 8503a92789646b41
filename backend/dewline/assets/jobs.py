"""What a job's author sees: the decorator, the run, and the checks on a set of jobs."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from graphlib import CycleError, TopologicalSorter
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction
from typing import Any, Literal, NamedTuple

from cronsim import CronSim, CronSimError

from dewline.assets.events import Asset, Condition, Duration, Event, combine, seconds
from dewline.assets.logs import Output
from dewline.errors import BadInput
from dewline.locales import Message, render

Cause = Literal["assets", "cron", "manual", "backfill"]
Write = Callable[[sqlite3.Connection], object]

NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}")
CRON_PRESETS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


class Skip(Exception):
    """Raised by a job that has nothing to do. The run's events count as taken, and nothing is written.

    Give the reason as plain text, or as a message, which each reader then sees in their own language.
    """

    @property
    def message(self) -> Message | None:
        said = self.args[0] if self.args else None
        return said if isinstance(said, dict) and said.keys() == {"key", "values"} else None

    def __str__(self) -> str:
        return render(self.message) if self.message else super().__str__()


@dataclass
class OutletEvent:
    extra: dict[str, Any] = field(default_factory=dict)


class Piece(NamedTuple):
    """What one run of a backfill is given: for each URI an event with this extra or, for None, the newest event."""

    id: int
    extras: dict[str, dict[str, Any] | None]


class Claim(NamedTuple):
    """A run that has started: all that is needed to perform it, in any process."""

    number: int  # among the job's own
    cause: Cause
    time: int
    taken: list[Event]
    inlets: list[Event]
    piece: Piece | None


class Run:
    """What a job's function is given."""

    def __init__(self, job: "Job", claim: Claim) -> None:
        self.backfill = claim.cause == "backfill"
        # A job that tells events from the clock by their cause must treat a backfill as it does a live change.
        self.cause = "assets" if self.backfill else claim.cause
        self.time = claim.time
        self.triggering_asset_events = _by_asset(claim.taken)
        self.inlet_events = _by_asset(claim.inlets)
        self.outlet_events = {asset: OutletEvent() for asset in job.outlets}
        self.writes: list[Write] = []

    def on_commit(self, write: Write) -> None:
        """Have `write(connection)` called in the one transaction that takes the run's events and emits its outlets."""
        self.writes.append(write)


def _by_asset(events: list[Event]) -> dict[Asset, list[Event]]:
    grouped = defaultdict(list)
    for event in events:
        grouped[event.asset].append(event)
    return grouped


@dataclass(frozen=True)
class Job:
    """Made by `@job`. Durations are in seconds."""

    name: str
    function: Callable[[Run], object]
    schedule: Condition | None
    cron: str | None
    inlets: tuple[Asset, ...]
    outlets: tuple[Asset, ...]
    on_skip: Literal["nothing", "publish"]
    min_interval: float
    retries: int
    retry_delay: float
    timeout: float | None
    # Stands in for `Runner.perform`, to run the job somewhere else.
    perform: Callable[[Claim, Output], None] | None = None

    @property
    def triggers(self) -> tuple[Asset, ...]:
        return () if self.schedule is None else self.schedule.assets


def job(
    *,
    name: str | None = None,
    schedule: Condition | Sequence[Condition] | None = None,
    cron: str | None = None,
    inlets: Sequence[Asset] = (),
    outlets: Sequence[Asset] = (),
    on_skip: Literal["nothing", "publish"] = "nothing",
    min_interval: Duration = 0,
    retries: int = 0,
    retry_delay: Duration = 30,
    timeout: Duration | None = None,
) -> Callable[[Callable[[Run], object]], Job]:
    """Make a job of a function that takes a `Run`. With neither `schedule` nor `cron` it runs only when triggered."""

    def define(function: Callable[[Run], object]) -> Job:
        called = getattr(function, "__name__", "") if name is None else name
        try:
            _require(isinstance(called, str) and NAME.fullmatch(called), "error.job.name")
            _require(on_skip in ("nothing", "publish"), "error.job.on_skip", value=repr(on_skip))
            _require(isinstance(retries, int) and retries >= 0, "error.job.retries", value=repr(retries))
            _require(timeout is None or seconds(timeout, "timeout") > 0, "error.job.timeout")
            lazy = iscoroutinefunction(function) or isgeneratorfunction(function) or isasyncgenfunction(function)
            _require(not lazy, "error.job.lazy")
            return Job(
                name=called,
                function=function,
                schedule=None if schedule is None else _condition(schedule),
                cron=None if cron is None else _cron(cron),
                inlets=_assets(inlets, "inlets"),
                outlets=_assets(outlets, "outlets"),
                on_skip=on_skip,
                min_interval=seconds(min_interval, "min_interval"),
                retries=retries,
                retry_delay=seconds(retry_delay, "retry_delay"),
                timeout=None if timeout is None else seconds(timeout, "timeout"),
            )
        except BadInput as error:
            raise BadInput("error.job.definition", job=called, problem=error.message) from None

    return define


def in_order(jobs: Iterable[Job]) -> dict[str, Job]:
    """The jobs by name, each after those that trigger it. Refuses duplicate names and cycles."""
    named: dict[str, Job] = {}
    for each in jobs:
        _require(isinstance(each, Job), "error.job.undecorated", value=repr(each))
        _require(each.name not in named, "error.job.duplicate", job=each.name)
        named[each.name] = each
    producers = {
        name: [other.name for other in named.values() if set(other.outlets) & set(each.triggers)]
        for name, each in named.items()
    }
    try:
        return {name: named[name] for name in TopologicalSorter(producers).static_order()}
    except CycleError as error:
        raise BadInput("error.job.cycle", cycle=" -> ".join(error.args[1])) from None


def _require(condition: object, key: str, **values: str) -> None:
    if not condition:
        raise BadInput(key, **values)


def _condition(schedule: object) -> Condition:
    if isinstance(schedule, Condition):
        return schedule
    if isinstance(schedule, list | tuple) and schedule:
        return combine("&", [_condition(part) for part in schedule])
    raise BadInput("error.job.schedule", value=repr(schedule))


def _assets(assets: Sequence[Asset], option: str) -> tuple[Asset, ...]:
    listed = isinstance(assets, list | tuple) and all(isinstance(asset, Asset) for asset in assets)
    _require(listed, "error.job.assets", option=option, value=repr(assets))
    return tuple(dict.fromkeys(assets))


def _cron(line: str) -> str:
    full = CRON_PRESETS.get(line, line) if isinstance(line, str) else ""
    with suppress(CronSimError):
        if len(full.split()) == 5 and next(CronSim(full, datetime(2000, 1, 1, tzinfo=UTC)), None):
            return full
    raise BadInput("error.job.cron", value=repr(line))
