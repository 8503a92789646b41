"""`dewline assets`."""

import json
from dataclasses import asdict
from typing import Annotated, Any

import typer

from dewline import times
from dewline.assets import Asset, Engine, Event, inspect
from dewline.cli.common import Json, group, open_hub, print_json, print_table, say
from dewline.errors import BadInput, NotFound
from dewline.locales import message, render
from dewline.text import encodable

assets = group("List assets and their events, or emit one.")

Limit = Annotated[int, typer.Option(metavar="N", help=f"How many to show, up to {inspect.MAX_PAGE}.")]
Before = Annotated[int | None, typer.Option(metavar="ID", help="Show only those older than this one.")]
_EXTRA_WIDTH = 160


@assets.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List the assets, with their last update and the jobs on either side."""
    hub = open_hub(context)
    found = inspect.assets(hub.engine)
    if as_json:
        print_json([asdict(each) | {"updated": each.updated and times.iso(each.updated)} for each in found])
        return

    def row(each: inspect.AssetInfo) -> tuple[str, ...]:
        age = (
            "never"
            if each.updated is None
            else render(message("why.ago", age=(hub.now() - each.updated) / times.SECOND))
        )
        return each.uri, age + " (stale)" * each.stale, ", ".join(each.producers), ", ".join(each.consumers)

    print_table(("Asset", "Updated", "By", "Triggers"), map(row, found))


@assets.command()
def events(
    context: typer.Context,
    asset: Annotated[str | None, typer.Argument(help="A URI or a name. By default, every asset.")] = None,
    limit: Limit = 20,
    before: Before = None,
    as_json: Json = False,
) -> None:
    """List events, newest first."""
    engine = open_hub(context).engine
    chosen = None if asset is None else inspect.find_asset(engine, asset)
    found = inspect.events(engine, chosen, before=before, limit=limit)
    if as_json:
        print_json([_plain(event) for event in found])
    else:
        _print_events(engine, found)


@assets.command()
def emit(
    context: typer.Context,
    asset: Annotated[str, typer.Argument(help="A URI, or the name of a known asset.")],
    extra: Annotated[str, typer.Option(metavar="JSON", help="An object for the jobs that it triggers.")] = "{}",
    as_json: Json = False,
) -> None:
    """Announce that an asset was updated. The worker runs the jobs that this triggers."""
    try:
        parsed = json.loads(extra)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"""--extra takes a JSON object, as in '{{"rows": 3}}': {error}.""") from None
    engine = open_hub(context).engine
    chosen = Asset(asset) if "://" in asset else inspect.find_asset(engine, asset)
    number = engine.emit(chosen, parsed)
    consumers = [name for name, job in engine.jobs.items() if chosen in job.triggers]
    if as_json:
        print_json({"id": number, "asset": chosen.uri, "consumers": consumers})
    else:
        say(f"Event {number} of {chosen.uri} is for {', '.join(consumers) or 'no job: none runs on that asset'}.")


@assets.command()
def lineage(
    context: typer.Context,
    event: Annotated[str, typer.Argument(help="An event's id, or an asset to take the last event of.")],
    as_json: Json = False,
) -> None:
    """Follow an event back through the runs and events that led to it."""
    engine = open_hub(context).engine
    if event.isdecimal() and len(event) < 20:
        number = int(event)
    elif last := inspect.events(engine, inspect.find_asset(engine, event), limit=1):
        number = last[0].id
    else:
        raise NotFound(f"{event} has never been updated.")
    found = inspect.lineage(engine, number)
    if as_json:
        runs = [{"id": run.id, "job": run.job, "events": found.inputs[run.id]} for run in found.runs]
        print_json({"events": [_plain(each) for each in found.events], "runs": runs, "complete": found.complete})
        return
    _print_events(engine, found.events)
    say()
    print_table(("Run", "Job", "Took events"), ((run.id, run.job, _ids(found.inputs[run.id])) for run in found.runs))
    if not found.complete:
        say(f"\nThis is not all: the rest has been pruned, or is beyond {inspect.MAX_PAGE} events.")


def local_time(engine: Engine, time: int) -> str:
    return f"{times.to_datetime(time, engine.zone.key):%Y-%m-%d %H:%M:%S}"


def _plain(event: Event) -> dict[str, Any]:
    return vars(event) | {"asset": event.asset.uri, "time": times.iso(event.time)}


def _print_events(engine: Engine, found: list[Event]) -> None:
    def row(event: Event) -> tuple[object, ...]:
        source = event.source and f"{event.source.job}, run {event.source.run}"
        extra = encodable(json.dumps(event.extra, ensure_ascii=False)) if event.extra else ""
        shown = extra if len(extra) <= _EXTRA_WIDTH else extra[:_EXTRA_WIDTH] + "…"
        return event.id, local_time(engine, event.time), event.asset.name, source, shown

    if found:
        print_table(("Event", "Time", "Asset", "From", "Extra"), map(row, found))
    else:
        say("No events.")


def _ids(ids: list[int]) -> str:
    return ", ".join(map(str, ids)) if len(ids) <= 8 else f"{len(ids)} from {ids[0]} to {ids[-1]}"
