"""`dewline jobs`."""

import sys
from typing import Annotated, Any

import typer
from typer import Context

from dewline import backfill, lineage, times
from dewline.assets import backfills, failed_events, operations
from dewline.assets.store import RunRecord
from dewline.cli.assets import Before, Limit, local_time, print_events
from dewline.cli.common import Json, group, open_hub, pick, print_json, print_result, print_table, say, wording
from dewline.errors import BadInput, Failure
from dewline.hub import Hub
from dewline.locales import message

jobs = group("List, run, backfill and pause jobs, and see why one waits or failed.")

Name = Annotated[str, typer.Argument(metavar="JOB", help="The job's name.")]
AnyJob = Annotated[str | None, typer.Argument(help="By default, every job.")]
From = Annotated[str | None, typer.Option("--from", metavar="T", help="Backfill from this date or time.")]
To = Annotated[str | None, typer.Option("--to", metavar="T", help="Backfill to this date, or up to this time.")]
Station = Annotated[str | None, typer.Option(metavar="ID", help="Backfill this station alone.")]
OneRun = Annotated[int | None, typer.Option("--run", metavar="ID", help="By default, the job's last run.")]
Ids = Annotated[list[int] | None, typer.Argument(metavar="[EVENT]...", help="Ids from `dewline jobs events`.")]
All = Annotated[bool, typer.Option("--all", help="Every event that failed runs have left.")]


@jobs.command("list")
def list_jobs(context: Context, as_json: Json = False) -> None:
    """List the jobs: what each runs on, what it updates, and what it is doing."""
    hub = open_hub(context)
    found = operations.jobs(hub.engine)
    if as_json:
        shown = [_job_json(hub, job) for job in found]
        broken = (each["values"] for each in hub.broken_job_files)
        problems = [{"source": each["name"], "cause": wording(hub.settings)(each["reason"])} for each in broken]
        print_json({"jobs": shown, "problems": problems})
        return

    def row(job: operations.JobInfo) -> tuple[str, ...]:
        runs_on = ", and ".join(filter(None, (job.schedule, job.cron)))
        updates = ", ".join(asset.name for asset in hub.engine.jobs[job.name].outlets)
        last = f"{local_time(hub, job.last_run.started)} {job.last_run.state}" if job.last_run else "never"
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
def run(
    context: Context, job: Name, first: From = None, last: To = None, station: Station = None, as_json: Json = False
) -> None:
    """Run a job now, or over a range of the past, and wait for it. The worker runs the jobs that follow it."""
    hub = open_hub(context)
    if (first, last, station) != (None, None, None):
        backfill.start(hub.engine, job, first, last, station)
        _follow_backfill(hub, job, as_json)
        return
    earlier = max((each.id for each in operations.runs(hub.engine, job, limit=1)), default=0)
    hub.engine.trigger(job)
    hub.engine.run_now([job])
    ended = [each for each in operations.runs(hub.engine, job) if each.id > earlier]
    _print_runs(hub, ended, as_json)
    if ended[0].failed:
        key = "error.job.failed_see_logs" if ended[0].has_log else "error.job.failed"
        raise Failure(key, job=job, problem=ended[0].reason)


def _follow_backfill(hub: Hub, job: str, as_json: bool) -> None:
    words, pieces = wording(hub.settings), 0
    for done, pieces in backfill.follow(hub.engine, job):
        if done < pieces:
            print(words(message("why.backfill", done=done, pieces=pieces)), file=sys.stderr, flush=True)
    summary = message("command.backfilled", job=job, pieces=pieces)
    print_result(hub.settings, as_json, {"job": job, "pieces": pieces}, summary)


@jobs.command()
def cancel(context: Context, job: Name, as_json: Json = False) -> None:
    """Drop what is left of a job's backfill."""
    hub = open_hub(context)
    left = backfill.cancel(hub.engine, job)
    print_result(
        hub.settings, as_json, {"job": job, "pieces": left}, message("command.backfill_cancelled", pieces=left)
    )


@jobs.command()
def logs(context: Context, job: Name, number: OneRun = None, as_json: Json = False) -> None:
    """Show what a run printed and logged, with its traceback."""
    hub = open_hub(context)
    record, text = operations.run_log(hub.engine, number, job)
    if as_json:
        print_json(_run_json(hub, record) | {"log": text})
        return
    words = wording(hub.settings)
    _print_runs(hub, [record], as_json)
    with hub.db.read() as connection:
        for period in lineage.periods(connection, backfills.made_up(record.piece, record.started))[0]:
            say(words(period.text))
    say("\n" + (text.rstrip() or words(message("command.no_log"))))


@jobs.command()
def events(context: Context, job: Name, limit: Limit = 20, as_json: Json = False) -> None:
    """List the events that a failed run left, oldest first. Each later run gets them again."""
    hub = open_hub(context)
    found, total = failed_events.of(hub.engine, job, limit)
    print_events(hub, found, as_json)
    if total > len(found) and not as_json:
        say(f"And {total - len(found):,} more.")


@jobs.command()
def discard(context: Context, job: Name, ids: Ids = None, every: All = False, as_json: Json = False) -> None:
    """Give an event that a failed run left to no more runs of that job."""
    if bool(ids) == every:
        raise BadInput("error.job.discard_which", job=job)
    hub = open_hub(context)
    count = failed_events.discard(hub.engine, job, ids or None)
    left = failed_events.of(hub.engine, job, 1)[1]
    summary = message("command.discarded_some" if left else "command.discarded", job=job, count=count, left=left)
    print_result(hub.settings, as_json, {"job": job, "discarded": count, "left": left}, summary)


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


def _job_json(hub: Hub, job: operations.JobInfo) -> dict[str, Any]:
    shown = vars(job) | {"last_run": job.last_run and _run_json(hub, job.last_run), "why": worded(hub, job.why)}
    if job.backfill and job.backfill.error:
        shown["backfill"] = vars(job.backfill) | {"error": wording(hub.settings)(job.backfill.error)}
    return shown


def _run_json(hub: Hub, record: RunRecord) -> dict[str, Any]:
    shown = pick(record, ("id", "job", "cause", "state", "events", "has_log"))
    shown["message"] = wording(hub.settings)(record.reason)
    return shown | {"started": times.iso(record.started), "finished": times.iso(record.finished)}


def _print_runs(hub: Hub, records: list[RunRecord], as_json: bool) -> None:
    def row(each: RunRecord) -> tuple[object, ...]:
        took = None if each.state == "interrupted" else f"{max(each.finished - each.started, 0) / 1000:.2f} s"
        said = wording(hub.settings)(each.reason)
        return each.id, each.job, local_time(hub, each.started), took, each.cause, each.events, each.state, said

    if records and not as_json:
        print_table(("Run", "Job", "Started", "Took", "Cause", "Events", "State", "Message"), map(row, records))
    else:
        print_result(hub.settings, as_json, [_run_json(hub, each) for each in records], "No runs.")
