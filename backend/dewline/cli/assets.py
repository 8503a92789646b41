"""`dewline assets`, and the printing of events."""

import json
from dataclasses import asdict
from typing import Annotated, Any

import typer
from typer import Context

from dewline import lineage as tracing
from dewline import times
from dewline.assets import Event, operations
from dewline.cli.common import Json, group, open_hub, print_json, print_result, print_table, say, wording
from dewline.errors import BadInput, NotFound
from dewline.hub import Hub
from dewline.locales import message
from dewline.text import encodable

assets = group("List assets and their events, or emit one.")

AnyAsset = Annotated[str | None, typer.Argument(help="A URI or a name. By default, every asset.")]
OneAsset = Annotated[str, typer.Argument(help="A URI, or the name of a known asset.")]
Extra = Annotated[str, typer.Option(metavar="JSON", help="An object for the jobs that it triggers.")]
OneEvent = Annotated[str, typer.Argument(help="An event's id, or an asset to take the last event of.")]
OneField = Annotated[str | None, typer.Option(metavar="ID", help="Follow the asset's last change to this field.")]
Limit = Annotated[int, typer.Option(metavar="N", help=f"How many to show, up to {operations.MAX_PAGE}.")]
Before = Annotated[int | None, typer.Option(metavar="ID", help="Show only those older than this one.")]
_EXTRA_WIDTH = 160


@assets.command("list")
def list_assets(context: Context, as_json: Json = False) -> None:
    """List the assets, with their last update and the jobs on either side."""
    hub = open_hub(context)
    found, words = operations.assets(hub.engine), wording(hub.settings)

    def as_object(each: operations.AssetInfo) -> dict[str, Any]:
        problem = each.problem and words(each.problem)
        return asdict(each) | {"updated": each.updated and times.iso(each.updated), "problem": problem}

    if as_json:
        print_json([as_object(each) for each in found])
        return

    def row(each: operations.AssetInfo) -> tuple[str, ...]:
        ago = each.updated and message("why.ago", age=(hub.now() - each.updated) / times.SECOND)
        age = words(ago) if ago else "never"
        return each.uri, age + " (stale)" * each.stale, ", ".join(each.producers), ", ".join(each.consumers)

    print_table(("Asset", "Updated", "By", "Triggers"), map(row, found))
    for problem in filter(None, (each.problem for each in found)):
        say(f"\n{words(problem)}")


@assets.command()
def events(
    context: Context, asset: AnyAsset = None, limit: Limit = 20, before: Before = None, as_json: Json = False
) -> None:
    """List events, newest first."""
    hub = open_hub(context)
    print_events(hub, operations.events(hub.engine, asset, before=before, limit=limit), as_json)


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
def lineage(context: Context, event: OneEvent, field: OneField = None, as_json: Json = False) -> None:
    """Follow an event back through the runs and events that led to it."""
    hub = open_hub(context)
    words = wording(hub.settings)
    if field is not None:
        found, steps = tracing.of_field(hub.engine, field, operations.find_asset(hub.engine, event))
    elif event.isdecimal() and len(event) < 19:
        found, steps = tracing.of_event(hub.engine, int(event))
    elif last := operations.events(hub.engine, event, limit=1):
        found, steps = tracing.of_event(hub.engine, last[0].id)
    else:
        raise NotFound("error.asset.never_updated", name=event)
    if as_json:
        runs = [{"id": run.id, "job": run.job, "events": found.inputs[run.id]} for run in found.runs]
        result = {"events": [_event_json(each) for each in found.events], "runs": runs, "complete": found.complete}
        print_json(result | {"steps": [_step_json(hub, step) for step in steps]})
        return

    def row(step: tracing.Step) -> tuple[object, ...]:
        lines = [words(each.text) for each in step.periods] + [f"and {step.more:,} more"] * bool(step.more)
        source = step.job and f"{step.job}, run {step.run}"
        return step.name, step.events, local_time(hub, step.time), source, "\n".join(lines)

    print_table(("Asset", "Events", "Last", "From", "Changed"), map(row, steps))
    if not found.complete:
        say(f"\nThis is not all: the rest has been pruned, or is beyond {operations.MAX_PAGE} events.")


def _step_json(hub: Hub, step: tracing.Step) -> dict[str, Any]:
    def period(each: tracing.Period) -> dict[str, Any]:
        start, stop = (None if time is None else times.iso(time) for time in (each.start, each.stop))
        return each._asdict() | {"start": start, "stop": stop, "text": wording(hub.settings)(each.text)}

    return step._asdict() | {"time": times.iso(step.time), "periods": [period(each) for each in step.periods]}


def local_time(hub: Hub, time: int) -> str:
    return f"{times.to_datetime(time, hub.settings.tz):%Y-%m-%d %H:%M:%S}"


def _event_json(event: Event) -> dict[str, Any]:
    return vars(event) | {"asset": event.asset.uri, "time": times.iso(event.time)}


def print_events(hub: Hub, found: list[Event], as_json: bool) -> None:
    def row(event: Event) -> tuple[object, ...]:
        source = event.source and f"{event.source.job}, run {event.source.run}"
        extra = encodable(json.dumps(event.extra, ensure_ascii=False)) if event.extra else ""
        shown = extra if len(extra) <= _EXTRA_WIDTH else extra[:_EXTRA_WIDTH] + "…"
        return event.id, local_time(hub, event.time), event.asset.name, source, shown

    if found and not as_json:
        print_table(("Event", "Time", "Asset", "From", "Extra"), map(row, found))
    else:
        print_result(hub.settings, as_json, [_event_json(event) for event in found], "No events.")
