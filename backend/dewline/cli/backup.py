"""`dewline backup` and `dewline restore`."""

from pathlib import Path
from typing import Annotated

import typer

from dewline import settings as deployment
from dewline import times
from dewline.cli.common import Json, load_settings, print_json, print_result, say
from dewline.db import backup as backups
from dewline.db import database, loss
from dewline.errors import BadInput
from dewline_edge.bridge import resend
from dewline_edge.spool import SpoolError
from dewline_edge.state import read_states

To = Annotated[Path | None, typer.Argument(metavar="[FILE|DIR]", help="By default, the backup folder.")]
File = Annotated[Path | None, typer.Argument(metavar="FILE", help="A backup.")]
Afresh = Annotated[bool, typer.Option("--start-afresh", help="Restore nothing, and stop warning of a lost database.")]


def backup(context: typer.Context, to: To = None, as_json: Json = False) -> None:
    """Copy the database, the settings and your crop and job files into one file. The hub may be running."""
    settings = load_settings(context)
    if to is None:
        to = backups.folder_of(settings)
        to.mkdir(exist_ok=True)
    target = (to / f"dewline-{backups.stamp(times.now())}.db" if to.is_dir() else to).absolute()
    backups.create(settings.data, target)
    size = target.stat().st_size
    print_result(settings, as_json, {"file": target, "bytes": size}, f"Backed up to {target} ({size / 2**20:.1f} MiB).")


def restore(context: typer.Context, file: File = None, as_json: Json = False, start_afresh: Afresh = False) -> None:
    """Bring a backup back into a stopped hub. What it replaces is kept in the data folder."""
    if start_afresh == (file is not None):
        raise BadInput("error.backup.which")
    # No settings are read, since their file may be what is damaged.
    deployment.make_folder(data := deployment.data_folder(context.obj))
    if file is None:
        _start_afresh(data, as_json)
        return
    aside = backups.restore(file, data, times.now())
    waiting = 0
    for spool in read_states(data):
        try:
            waiting += resend(data, spool.station)
        except SpoolError as error:
            typer.echo(f"dewline: {error}", err=True)
    try:
        deployment.read(data)
    except BadInput as error:
        typer.echo(f"dewline: The backup does not put this right: {error}", err=True)
    if as_json:
        print_json({"data": data, "replaced": aside, "lines_to_resend": waiting})
        return
    say(f"Restored {file} to {data}.")
    if aside:
        say(f"What was there is now in {aside}. Delete that when you are sure.")
    if waiting:
        say(f"This computer's bridge will send its last {waiting:,} lines again when it starts.")
    say("On any other bridge, run `dewline bridge --resend` to bring back the lines since the backup.")


def _start_afresh(data: Path, as_json: bool) -> None:
    path = data / database.FILE_NAME
    database.Database(path).close()  # or the next command would find the loss anew
    was_lost = loss.noticed(path) is not None
    loss.forget(path)
    if as_json:
        print_json({"data": data, "was_lost": was_lost})
    else:
        say("Dewline goes on with the new database. The old backups stay." if was_lost else "No database was lost.")
