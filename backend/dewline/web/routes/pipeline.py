"""Assets and jobs: the graph, its events and runs, and why each job waits."""

import json
from typing import Annotated, Any, Literal

from pydantic import Field

from dewline import assets
from dewline.assets import operations
from dewline.text import encodable
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Log, Name, Number, Reply, Time, Worded, about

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


class Run(Reply):
    id: int
    job: str
    cause: Literal["assets", "cron", "manual"]
    state: Literal["success", "skipped", "failed", "interrupted"]
    started: Time
    finished: Time
    message: Worded = Field(validation_alias="reason", description="The error, or the reason for a skip.")
    events: int = about("How many it was given.")


class Why(Reply):
    key: str = Field(examples=["running", "ready", "paused", "retrying", "failed", "deferred", "waiting", "scheduled"])
    text: Worded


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


class Lineage(Reply):
    """An event and what led to it, newest first."""

    events: list[Event]
    runs: list[Step]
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
    found = operations.lineage(call.hub.engine, id, limit=limit)
    runs = [call.reply(Step, vars(run) | {"inputs": found.inputs[run.id]}) for run in found.runs]
    return Lineage(events=list(map(_event, found.events)), runs=runs, complete=found.complete)


@routes.get("/api/v1/runs")
def list_runs(call: Call, job: Name | None = None, before: Number | None = None, limit: Limit = 50) -> Log[Run]:
    """The runs that have ended."""
    found = operations.runs(call.hub.engine, job, before=before, limit=limit)
    return call.reply(Log[Run], {"items": found, "next": found[-1].id if len(found) == limit else None})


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


def _event(event: assets.Event) -> Event:
    extra = json.loads(encodable(json.dumps(event.extra, ensure_ascii=False)))
    return Event(**vars(event) | {"asset": event.asset.uri, "extra": extra})
