"""`dewline jobs`."""

from typing import Annotated, Any

import typer

from dewline import times
from dewline.assets import Engine, inspect
from dewline.assets import why as reasons
from dewline.assets.state import RunRecord
from dewline.assets.why import Why
from dewline.assets.why import why as explain
from dewline.cli.assets import Before, Limit, local_time
from dewline.cli.common import Json, group, open_hub, print_json, print_table, say
from dewline.errors import Failure
from dewline.hub import Hub
from dewline.locales import render

jobs = group("List, run and pause jobs, or ask why one waits.")

Name = Annotated[str, typer.Argument(metavar="JOB", help="The job's name.")]


@jobs.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List the jobs: what each runs on, what it updates, and what it is doing."""
    hub = open_hub(context)
    found = inspect.jobs(hub.engine)
    if as_json:
        shown = [
            vars(job) | {"last_run": job.last_run and _plain(job.last_run), "why": worded(hub, job.why)}
            for job in found
        ]
        print_json({"jobs": shown, "problems": hub.broken_job_files})
        return

    def row(job: inspect.JobInfo) -> tuple[str, ...]:
        runs_on = ", and ".join(filter(None, (job.schedule, job.cron)))
        updates = ", ".join(asset.name for asset in hub.engine.jobs[job.name].outlets)
        last = f"{local_time(hub.engine, job.last_run.started)} {job.last_run.state}" if job.last_run else "never"
        return job.name, runs_on, updates, last, worded(hub, job.why)["text"]

    print_table(("Job", "Runs on", "Updates", "Last run", "Now"), map(row, found))
    for problem in hub.broken_job_files:
        say(f"\nNot loaded: {problem}")


@jobs.command()
def runs(
    context: typer.Context,
    job: Annotated[str | None, typer.Argument(help="By default, every job.")] = None,
    limit: Limit = 20,
    before: Before = None,
    as_json: Json = False,
) -> None:
    """List the runs that have ended, newest first."""
    engine = open_hub(context).engine
    _report(engine, inspect.runs(engine, job, before=before, limit=limit), as_json)


@jobs.command()
def run(context: typer.Context, job: Name, as_json: Json = False) -> None:
    """Run a job now and wait for it. The worker runs the jobs that follow it."""
    engine = open_hub(context).engine
    earlier = max((each.id for each in inspect.runs(engine, job, limit=1)), default=0)
    engine.trigger(job)
    engine.run_pending(hurry=True, only=[job])
    ended = [each for each in inspect.runs(engine, job) if each.id > earlier]
    _report(engine, ended, as_json)
    if ended[0].failed:
        raise Failure(f"The job {job} failed: {ended[0].message}")


@jobs.command()
def pause(context: typer.Context, job: Name, as_json: Json = False) -> None:
    """Start no more runs of a job. Its events are kept."""
    hub = open_hub(context)
    hub.engine.pause(job)
    _say_why(hub, job, as_json)


@jobs.command()
def resume(context: typer.Context, job: Name, as_json: Json = False) -> None:
    """Let a paused job run again. One run takes all that came meanwhile."""
    hub = open_hub(context)
    hub.engine.resume(job)
    _say_why(hub, job, as_json)


@jobs.command()
def why(context: typer.Context, job: Name, as_json: Json = False) -> None:
    """Say why a job is or is not running."""
    _say_why(open_hub(context), job, as_json)


def worded(hub: Hub, answer: Why) -> dict[str, str]:
    """As the API gives it."""
    message = reasons.explain(answer, hub.settings.tz, hub.now())
    return {"key": answer.key, "text": render(message, hub.settings.language)}


def _say_why(hub: Hub, job: str, as_json: bool) -> None:
    answer = worded(hub, explain(hub.engine, job))
    if as_json:
        print_json({"job": job, "why": answer})
    else:
        say(f"{job}: {answer['text']}")


def _plain(record: RunRecord) -> dict[str, Any]:
    shown = {name: getattr(record, name) for name in ("id", "job", "cause", "state", "events", "message")}
    return shown | {"started": times.iso(record.started), "finished": times.iso(record.finished)}


def _report(engine: Engine, records: list[RunRecord], as_json: bool) -> None:
    def row(each: RunRecord) -> tuple[object, ...]:
        took = None if each.state == "interrupted" else f"{max(each.finished - each.started, 0) / 1000:.2f} s"
        started = local_time(engine, each.started)
        return each.id, each.job, started, took, each.cause, each.events, each.state, each.message

    if as_json:
        print_json([_plain(each) for each in records])
    elif records:
        print_table(("Run", "Job", "Started", "Took", "Cause", "Events", "State", "Message"), map(row, records))
    else:
        say("No runs.")
