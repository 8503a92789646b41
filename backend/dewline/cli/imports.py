"""`dewline imports`."""

from typing import Annotated, Any

import typer

from dewline import times
from dewline.cli.common import Json, StationOption, group, open_hub, print_json, print_table, say
from dewline.observations.replay import imports as importing
from dewline.observations.replay.imports import Import

imports = group("List imported files, or take one back.")


@imports.command("list")
def list_imports(context: typer.Context, station: StationOption = None, as_json: Json = False) -> None:
    """List the imported files, oldest first."""
    with open_hub(context).db.read() as connection:
        found = [_shown(each) for each in importing.every(connection, station)]
    if as_json:
        print_json(found)
    elif found:
        headings = [name.replace("_", " ").capitalize() for name in Import._fields]
        print_table(headings, [list(each.values()) for each in found])
    else:
        say("Nothing has been imported. `dewline replay FILE` does that.")


@imports.command()
def undo(
    context: typer.Context,
    number: Annotated[int, typer.Argument(metavar="ID", help="From `dewline imports list`.")],
    as_json: Json = False,
) -> None:
    """Take an import back, with the readings, hours and risk that came from it. The file itself is not touched."""
    hub = open_hub(context)
    undone = importing.undo(hub.db, number, hub.on_first_reading)
    hub.run_pending_jobs()
    if as_json:
        print_json(_shown(undone))
    else:
        say(f"Took back import {undone.id}: {undone.lines:,} lines of {undone.file}, from station {undone.station}.")


def _shown(found: Import) -> dict[str, Any]:
    moments = {name: getattr(found, name) for name in ("imported", "first_reading", "last_reading")}
    return found._asdict() | {name: moment and times.iso(moment - moment % 1000) for name, moment in moments.items()}
