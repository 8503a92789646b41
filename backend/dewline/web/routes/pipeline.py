"""Assets and jobs: the graph, its events and runs, and why each job waits."""

import json
from typing import Annotated, Any, Literal

from pydantic import Field

from dewline import assets, backfill, lineage
from dewline.assets import backfills, failed_events, operations
from dewline.text import encodable
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Log, Name, Number, Reply, Time, When, Worded, about

routes = Routes("Pipeline")

# One event may name a thousand stations.
EventLimit = Annotated[int, Field(ge=1, le=200)]
AssetName = Annotated[str, Field(min_length=1, max_length=1000, description="A URI, or a name that one asset has.")]


class Asset(Reply):
    uri: str
    name: str
    fresh_for: float | None = about("Seconds after an event for which it is not `stale`.")
    updated: Time | None
    last_event: int | None
    stale: bool
    producers: list[str]
    consumers: list[str]
    problem: Worded | None = about("Set if a job needs it and nothing updates it.")


class Run(Reply):
    id: int
    job: str
    cause: Literal["assets", "cron", "manual", "backfill"]
    state: Literal["success", "skipped", "failed", "interrupted"]
    started: Time
    finished: Time
    message: Worded = Field(validation_alias="reason", description="The error, or the reason for a skip.")
    events: int = about("How many it was given.")
    has_log: bool


class Why(Reply):
    key: str = Field(examples=["running", "ready", "paused", "retrying", "failed", "deferred", "waiting", "scheduled"])
    text: Worded


class Backfill(Reply):
    request: dict[str, str | None] = about("The body that started it. Post that again to go on after a failure.")
    pieces: int
    done: int
    error: Worded | None = about("Why the next piece failed.")


class NewBackfill(Body):
    first: When | None = Field(None, alias="from")
    last: When | None = Field(None, alias="to", description="A time, which is left out, or a date, which is included.")
    station: Name | None = None


class Job(Reply):
    name: str
    description: str
    schedule: str | None = about("A condition on assets, written with & and |.")
    cron: str | None
    min_interval: float = about("In seconds.")
    triggers: list[str] = about("URIs, like `inlets` and `outlets`.")
    inlets: list[str]
    outlets: list[str]
    paused: bool
    failures: int = about("Since the last success.")
    last_run: Run | None
    why: Why
    isolated: bool = about("True for the user's own jobs, which run in a process of their own.")
    backfill: Backfill | None = about("One that is unfinished.")


class Graph(Reply):
    zone: str = about("The zone of the cron lines.")
    assets: list[Asset]
    jobs: list[Job] = about("Each after those that trigger it.")


class Source(Reply):
    job: str
    run: int


class Event(Reply):
    id: int
    asset: str
    time: Time
    extra: dict[str, Any]
    source: Source | None = about("The run that emitted it, if one did.")


class NewEvent(Body):
    asset: AssetName
    extra: dict[str, Any] = Field(default_factory=dict)


class Emitted(Reply):
    id: int


class Step(Run):
    inputs: list[int] = about("The events that it took or read.")


class ChangedPeriod(Reply):
    station: str
    field: str | None
    zone: str | None
    start: Time | None = about("Null, like `stop` and `zone`, if the station has no hours in what the event names.")
    stop: Time | None
    text: Worded


class AssetStep(Reply):
    """The events of one asset in a lineage. `job`, `run` and `time` are those of the newest."""

    asset: str
    name: str
    job: str | None
    run: int | None
    time: Time
    events: int
    periods: list[ChangedPeriod]
    more: int = about("Periods left out.")


class RunLog(Reply):
    text: str = about("What the run printed and logged, with its traceback. The middle of a long one is left out.")
    periods: list[ChangedPeriod] = about("For a run of a backfill, its piece.")


class FailedEvents(Reply):
    items: list[Event] = about("Oldest first.")
    total: int


class Discard(Body):
    events: list[Number] | Literal["all"]


class Discarded(Reply):
    discarded: int


class Lineage(Reply):
    """An event and what led to it, newest first."""

    events: list[Event]
    runs: list[Step]
    steps: list[AssetStep] = about("The same by asset, with the stations, fields and hours that changed.")
    complete: bool = about("False if some of it has been pruned, or did not fit the limit.")


@routes.get("/api/v1/pipeline")
def get_pipeline(call: Call) -> Graph:
    """Every asset and job, and so the graph."""
    graph = {"assets": operations.assets(call.hub.engine), "jobs": operations.jobs(call.hub.engine)}
    return call.reply(Graph, graph | {"zone": call.hub.settings.tz})


@routes.get("/api/v1/events")
def list_events(
    call: Call, asset: AssetName | None = None, before: Number | None = None, limit: EventLimit = 50
) -> Log[Event]:
    """Asset events."""
    found = operations.events(call.hub.engine, asset, before=before, limit=limit)
    return Log[Event](items=list(map(_event, found)), next=found[-1].id if len(found) == limit else None)


@routes.post("/api/v1/events", status=201)
def emit_event(call: Call, body: NewEvent) -> Emitted:
    """Announce that an asset has been updated."""
    return Emitted(id=operations.emit(call.hub.engine, body.asset, body.extra)[0])


@routes.get("/api/v1/events/{id}/lineage")
def get_lineage(call: Call, id: Number, limit: EventLimit = 100) -> Lineage:
    """Follow an event back, through runs and their events, to the readings and records behind it."""
    return _lineage(call, *lineage.of_event(call.hub.engine, id, limit))


@routes.get("/api/v1/fields/{id}/lineage")
def get_field_lineage(call: Call, id: Name) -> Lineage:
    """Follow a field's advice back to the readings and records behind it."""
    return _lineage(call, *lineage.of_field(call.hub.engine, id))


@routes.get("/api/v1/runs")
def list_runs(call: Call, job: Name | None = None, before: Number | None = None, limit: Limit = 50) -> Log[Run]:
    """The runs that have ended."""
    found = operations.runs(call.hub.engine, job, before=before, limit=limit)
    return call.reply(Log[Run], {"items": found, "next": found[-1].id if len(found) == limit else None})


# A job may print a secret, so those who may only read do not see this.
@routes.get("/api/v1/runs/{id}/log", need="write")
def get_run_log(call: Call, id: Number) -> RunLog:
    """What a run printed and logged."""
    record, text = operations.run_log(call.hub.engine, id)
    with call.hub.db.read() as connection:
        periods, _ = lineage.periods(connection, backfills.made_up(record.piece, record.started))
    return call.reply(RunLog, {"text": text, "periods": periods})


@routes.post("/api/v1/jobs/{name}/run")
def run_job(call: Call, name: Name) -> None:
    """Ask a worker for one run, even of a paused job."""
    call.hub.engine.trigger(name)


@routes.post("/api/v1/jobs/{name}/pause")
def pause_job(call: Call, name: Name) -> None:
    """Start no more runs. The job's events are kept."""
    call.hub.engine.pause(name)


@routes.post("/api/v1/jobs/{name}/resume")
def resume_job(call: Call, name: Name) -> None:
    """Let a paused job run again."""
    call.hub.engine.resume(name)


@routes.post("/api/v1/jobs/{name}/backfill")
def backfill_job(call: Call, name: Name, body: NewBackfill) -> None:
    """Have a worker run this job alone over a range. `/pipeline` shows the progress."""
    backfill.start(call.hub.engine, name, body.first, body.last, body.station)


@routes.delete("/api/v1/jobs/{name}/backfill")
def cancel_backfill(call: Call, name: Name) -> None:
    """Drop what is left of the job's backfill."""
    backfill.cancel(call.hub.engine, name)


@routes.get("/api/v1/jobs/{name}/events")
def list_failed_events(call: Call, name: Name, limit: EventLimit = 50) -> FailedEvents:
    """The events that a failed run left. Each later run gets them again."""
    found, total = failed_events.of(call.hub.engine, name, limit)
    return FailedEvents(items=list(map(_event, found)), total=total)


@routes.post("/api/v1/jobs/{name}/discard")
def discard_events(call: Call, name: Name, body: Discard) -> Discarded:
    """Give events that a failed run left to no more runs of this job."""
    ids = None if body.events == "all" else body.events
    return Discarded(discarded=failed_events.discard(call.hub.engine, name, ids))


def _lineage(call: Call, found: operations.Lineage, steps: list[lineage.Step]) -> Lineage:
    runs = [vars(run) | {"inputs": found.inputs[run.id]} for run in found.runs]
    events = list(map(_event, found.events))
    return call.reply(Lineage, {"events": events, "runs": runs, "steps": steps, "complete": found.complete})


def _event(event: assets.Event) -> Event:
    extra = json.loads(encodable(json.dumps(event.extra, ensure_ascii=False)))
    return Event(**vars(event) | {"asset": event.asset.uri, "extra": extra})
