"""`dewline rebuild`."""

import typer
from rich.console import Console

from dewline import times
from dewline.changes import Change
from dewline.cli.common import Json, StationOption, open_hub, print_json, say


def rebuild(context: typer.Context, station: StationOption = None, as_json: Json = False) -> None:
    """Derive readings, hours and risk again from the raw lines. Safe to interrupt, and to run beside the hub."""
    hub = open_hub(context)
    with Console(stderr=True).status("Rebuilding") as spinner:

        def show(piece: Change) -> None:
            reached = "hours and risk" if piece.stop == times.LATEST else f"up to {times.iso(piece.stop)[:10]}"
            spinner.update(f"Rebuilding {piece.station}: {reached}")

        done = hub.rebuild(station, show)
    if as_json:
        print_json({"stations": done})
    else:
        say(f"Rebuilt {len(done)} {'station' if len(done) == 1 else 'stations'}.")
