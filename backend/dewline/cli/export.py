"""`dewline export`."""

import sys
from typing import Annotated

import typer

from dewline import times
from dewline.cli.common import StationOption, load_settings
from dewline.db import Database, database
from dewline.exports import Table, as_csv, choose


def export(
    context: typer.Context,
    table: Annotated[Table, typer.Argument(help="What to export.")],
    station: StationOption = None,
    start: Annotated[str | None, typer.Option("--from", metavar="T", help="The first date or time.")] = None,
    stop: Annotated[
        str | None, typer.Option("--to", metavar="T", help="The last date, or the time to stop at.")
    ] = None,
) -> None:
    """Write CSV to standard output, oldest first.

    A date or time with no offset is in the stations' zone, or in the hub's when theirs differ.
    """
    settings = load_settings(context)
    with Database(settings.data / database.FILE_NAME) as db:
        with db.read() as connection:
            chosen, zone = choose(connection, [station] if station else [], settings.tz)
        for piece in as_csv(db, table, chosen, *times.parse_range(start or None, stop or None, zone)):
            sys.stdout.buffer.write(piece.encode())
        sys.stdout.buffer.flush()
