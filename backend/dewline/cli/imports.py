"""`dewline imports`."""

from typing import Annotated, Any

import typer

from dewline import times
from dewline.cli.common import Json, StationOption, group, open_hub, print_list, print_result
from dewline.locales import message
from dewline.observations.replay import imports as importing
from dewline.observations.replay.imports import Import

imports = group("List imported files, or take one back.")


@imports.command("list")
def list_imports(context: typer.Context, station: StationOption = None, as_json: Json = False) -> None:
    """List the imported files, oldest first."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        found = [_shown(each) for each in importing.every(connection, station)]
    print_list(hub.settings, as_json, found, message("summary.no_imports"))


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
    print_result(hub.settings, as_json, _shown(undone), message("summary.undone", **undone._asdict()))


def _shown(found: Import) -> dict[str, Any]:
    moments = {name: getattr(found, name) for name in ("imported", "first_reading", "last_reading")}
    return found._asdict() | {name: moment and times.iso(moment - moment % 1000) for name, moment in moments.items()}
