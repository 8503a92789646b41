"""`dewline assets` and `dewline jobs`."""

import json
from dataclasses import asdict
from typing import Annotated, Any

import typer
from typer import Context

from dewline import times
from dewline.assets import Event, operations
from dewline.assets.store import RunRecord
from dewline.cli.common import Json, group, open_hub, pick, print_json, print_result, print_table, say, wording
from dewline.errors import BadInput, Failure, NotFound
from dewline.hub import Hub
from dewline.locales import message
from dewline.text import encodable

assets = group("List assets and their events, or emit one.")
jobs = group("List, run and pause jobs, or ask why one waits.")

Name = Annotated[str, typer.Argument(metavar="JOB", help="The job's name.")]
AnyAsset = Annotated[str | None, typer.Argument(help="A URI or a name. By default, every asset.")]
OneAsset = Annotated[str, typer.Argument(help="A URI, or the name of a known asset.")]
Extra = Annotated[str, typer.Option(metavar="JSON", help="An object for the jobs that it triggers.")]
OneEvent = Annotated[str, typer.Argument(help="An event's id, or an asset to take the last event of.")]
AnyJob = Annotated[str | None, typer.Argument(help="By default, every job.")]
Limit = Annotated[int, typer.Option(metavar="N", help=f"How many to show, up to {operations.MAX_PAGE}.")]
Before = Annotated[int | None, typer.Option(metavar="ID", help="Show only those older than this one.")]
_EXTRA_WIDTH = 160


@assets.command("list")
def list_assets(context: Context, as_json: Json = False) -> None:
    """List the assets, with their last update and the jobs on either side."""
    hub = open_hub(context)
    found = operations.assets(hub.engine)
    if as_json:
        print_json([asdict(each) | {"updated": each.updated and times.iso(each.updated)} for each in found])
        return

    def row(each: operations.AssetInfo) -> tuple[str, ...]:
        ago = each.updated and message("why.ago", age=(hub.now() - each.updated) / times.SECOND)
        age = wording(hub.settings)(ago) if ago else "never"
        return each.uri, age + " (stale)" * each.stale, ", ".join(each.producers), ", ".join(each.consumers)

    print_table(("Asset", "Updated", "By", "Triggers"), map(row, found))


@assets.command()
def events(
    context: Context, asset: AnyAsset = None, limit: Limit = 20, before: Before = None, as_json: Json = False
) -> None:
    """List events, newest first."""
    hub = open_hub(context)
    _print_events(hub, operations.events(hub.engine, asset, before=before, limit=limit), as_json)


@assets.command()
def emit(context: Context, asset: OneAsset, extra: Extra = "{}", as_json: Json = False) -> None:
    """Announce that an asset was updated. The worker runs the jobs that this triggers."""
    try:
        parsed = json.loads(extra)
    except (ValueError, RecursionError) as error:
        raise BadInput("error.asset.extra_flag", problem=str(error)) from None
    hub = open_hub(context)
    number, chosen = operations.emit(hub.engine, asset, parsed)
    consumers = [name for name, job in hub.engine.jobs.items() if chosen in job.triggers]
    summary = f"Event {number} of {chosen.uri} is for {', '.join(consumers) or 'no job: none runs on that asset'}."
    print_result(hub.settings, as_json, {"id": number, "asset": chosen.uri, "consumers": consumers}, summary)


@assets.command()
def lineage(context: Context, event: OneEvent, as_json: Json = False) -> None:
    """Follow an event back through the runs and events that led to it."""
    hub = open_hub(context)
    if event.isdecimal() and len(event) < 20:
        number = int(event)
    elif last := operations.events(hub.engine, event, limit=1):
        number = last[0].id
    else:
        raise NotFound("error.asset.never_updated", name=event)
    found = operations.lineage(hub.engine, number)
    if as_json:
        runs = [{"id": run.id, "job": run.job, "events": found.inputs[run.id]} for run in found.runs]
        print_json({"events": [_event_json(each) for each in found.events], "runs": runs, "complete": found.complete})
        return
    _print_events(hub, found.events, as_json)
    say()
    took = {key: ", ".join(map(str, ids)) for key, ids in found.inputs.items()}
    took |= {key: f"{len(ids)} from {ids[0]} to {ids[-1]}" for key, ids in found.inputs.items() if len(ids) > 8}
    print_table(("Run", "Job", "Took events"), ((run.id, run.job, took[run.id]) for run in found.runs))
    if not found.complete:
        say(f"\nThis is not all: the rest has been pruned, or is beyond {operations.MAX_PAGE} events.")


@jobs.command("list")
def list_jobs(context: Context, as_json: Json = False) -> None:
    """List the jobs: what each runs on, what it updates, and what it is doing."""
    hub = open_hub(context)
    found = operations.jobs(hub.engine)
    if as_json:
        shown = [
            vars(job) | {"last_run": job.last_run and _run_json(hub, job.last_run), "why": worded(hub, job.why)}
            for job in found
        ]
        broken = (each["values"] for each in hub.broken_job_files)
        problems = [{"source": each["name"], "cause": wording(hub.settings)(each["reason"])} for each in broken]
        print_json({"jobs": shown, "problems": problems})
        return

    def row(job: operations.JobInfo) -> tuple[str, ...]:
        runs_on = ", and ".join(filter(None, (job.schedule, job.cron)))
        updates = ", ".join(asset.name for asset in hub.engine.jobs[job.name].outlets)
        last = f"{_local_time(hub, job.last_run.started)} {job.last_run.state}" if job.last_run else "never"
        return job.name, runs_on, updates, last, wording(hub.settings)(job.why.text)

    print_table(("Job", "Runs on", "Updates", "Last run", "Now"), map(row, found))
    for problem in hub.broken_job_files:
        say(f"\nNot loaded: {wording(hub.settings)(problem)}")


@jobs.command()
def runs(context: Context, job: AnyJob = None, limit: Limit = 20, before: Before = None, as_json: Json = False) -> None:
    """List the runs that have ended, newest first."""
    hub = open_hub(context)
    _print_runs(hub, operations.runs(hub.engine, job, before=before, limit=limit), as_json)


@jobs.command()
def run(context: Context, job: Name, as_json: Json = False) -> None:
    """Run a job now and wait for it. The worker runs the jobs that follow it."""
    hub = open_hub(context)
    earlier = max((each.id for each in operations.runs(hub.engine, job, limit=1)), default=0)
    hub.engine.trigger(job)
    hub.engine.run_now([job])
    ended = [each for each in operations.runs(hub.engine, job) if each.id > earlier]
    _print_runs(hub, ended, as_json)
    if ended[0].failed:
        raise Failure("error.job.failed", job=job, problem=ended[0].reason)


@jobs.command()
def pause(context: Context, job: Name, as_json: Json = False) -> None:
    """Start no more runs of a job. Its events are kept."""
    hub = open_hub(context)
    hub.engine.pause(job)
    _say_why(hub, job, as_json)


@jobs.command()
def resume(context: Context, job: Name, as_json: Json = False) -> None:
    """Let a paused job run again. One run takes all that came meanwhile."""
    hub = open_hub(context)
    hub.engine.resume(job)
    _say_why(hub, job, as_json)


@jobs.command()
def why(context: Context, job: Name, as_json: Json = False) -> None:
    """Say why a job is or is not running."""
    _say_why(open_hub(context), job, as_json)


def worded(hub: Hub, answer: operations.Why) -> dict[str, str]:
    return {"key": answer.key, "text": wording(hub.settings)(answer.text)}


def _say_why(hub: Hub, job: str, as_json: bool) -> None:
    answer = worded(hub, operations.why(hub.engine, job))
    print_result(hub.settings, as_json, {"job": job, "why": answer}, f"{job}: {answer['text']}")


def _run_json(hub: Hub, record: RunRecord) -> dict[str, Any]:
    shown = pick(record, ("id", "job", "cause", "state", "events")) | {"message": wording(hub.settings)(record.reason)}
    return shown | {"started": times.iso(record.started), "finished": times.iso(record.finished)}


def _print_runs(hub: Hub, records: list[RunRecord], as_json: bool) -> None:
    def row(each: RunRecord) -> tuple[object, ...]:
        took = None if each.state == "interrupted" else f"{max(each.finished - each.started, 0) / 1000:.2f} s"
        said = wording(hub.settings)(each.reason)
        return each.id, each.job, _local_time(hub, each.started), took, each.cause, each.events, each.state, said

    if records and not as_json:
        print_table(("Run", "Job", "Started", "Took", "Cause", "Events", "State", "Message"), map(row, records))
    else:
        print_result(hub.settings, as_json, [_run_json(hub, each) for each in records], "No runs.")


def _local_time(hub: Hub, time: int) -> str:
    return f"{times.to_datetime(time, hub.settings.tz):%Y-%m-%d %H:%M:%S}"


def _event_json(event: Event) -> dict[str, Any]:
    return vars(event) | {"asset": event.asset.uri, "time": times.iso(event.time)}


def _print_events(hub: Hub, found: list[Event], as_json: bool) -> None:
    def row(event: Event) -> tuple[object, ...]:
        source = event.source and f"{event.source.job}, run {event.source.run}"
        extra = encodable(json.dumps(event.extra, ensure_ascii=False)) if event.extra else ""
        shown = extra if len(extra) <= _EXTRA_WIDTH else extra[:_EXTRA_WIDTH] + "…"
        return event.id, _local_time(hub, event.time), event.asset.name, source, shown

    if found and not as_json:
        print_table(("Event", "Time", "Asset", "From", "Extra"), map(row, found))
    else:
        print_result(hub.settings, as_json, [_event_json(event) for event in found], "No events.")
