"""The options and the printing that commands share."""

import dataclasses
import json
import logging
import os
import sqlite3
import sys
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dewline import settings as deployment
from dewline.errors import BadInput
from dewline.settings import Settings

if TYPE_CHECKING:
    from dewline.hub import Hub
    from dewline.stations import Station

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
StationOption = Annotated[str | None, typer.Option("--station", metavar="ID", help="The station.")]
Zone = Annotated[str | None, typer.Option("--tz", metavar="ZONE", help="A time zone, such as America/Sao_Paulo.")]
Host = Annotated[str | None, typer.Option("--host", metavar="H", help="The address to serve on (127.0.0.1).")]
Port = Annotated[int | None, typer.Option("--port", metavar="N", help="The port to serve on (8000).")]
Serial = Annotated[str | None, typer.Option("--serial", metavar="PORT|auto", help="The Arduino's serial port.")]

# Text from a serial line or a file must not be able to drive the terminal.
_CONTROLS = dict.fromkeys((*range(9), *range(11, 32), *range(127, 160)), "�")


class _ForJournal(logging.Formatter):
    """The journal adds the time itself, and takes each line's priority from a number in front of it."""

    def format(self, record: logging.LogRecord) -> str:
        priority = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4}.get(record.levelno, 3)
        return "\n".join(f"<{priority}>{line}" for line in super().format(record).splitlines())


def group(summary: str) -> typer.Typer:
    """A command with subcommands."""
    commands = typer.Typer(help=summary, add_completion=False, no_args_is_help=True)
    commands.callback()(lambda: None)
    return commands


def load_settings(context: typer.Context, **flags: Any) -> Settings:
    """The settings, with this command's flags on top. Logging starts here, as it is one of them."""
    settings = deployment.load(context.obj, **flags)
    handler = logging.StreamHandler()
    in_journal = "JOURNAL_STREAM" in os.environ and not sys.stderr.isatty()
    plain = logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_ForJournal() if in_journal else plain)
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    for package in ("dewline", "dewline_edge"):
        logging.getLogger(package).setLevel(settings.log_level.upper())
    return settings


def open_hub(context: typer.Context, **flags: Any) -> "Hub":
    """The hub, which closes when the command ends."""
    from dewline.hub import Hub  # not at the top: the bridge uses this module too

    return context.with_resource(Hub(load_settings(context, **flags)))


def one_station(connection: sqlite3.Connection, name: str | None) -> "Station":
    """The station that --station names, which may be left out when there is only one."""
    from dewline import stations

    if name is not None:
        return stations.get(connection, name)
    match stations.every(connection):
        case [only]:
            return only
        case []:
            raise BadInput("There is no station yet. One appears with its first line, or with `dewline station add`.")
        case several:
            names = ", ".join(each.id for each in several[:10]) + (", ..." if several[10:] else "")
            raise BadInput(f"There are {len(several)} stations ({names}). Choose one with --station.")


def say(text: str = "") -> None:
    print(text.translate(_CONTROLS), flush=True)


def print_json(value: object) -> None:
    print(json.dumps(_plain(value), indent=2, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are shown as text, never as markup. None is an empty cell."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if cell is None else str(cell).translate(_CONTROLS)) for cell in row))
    console = Console()
    # A pipe has no width to fold to.
    (console if console.is_terminal else Console(width=1000)).print(table)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    match value:
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case list() | tuple():
            return [_plain(each) for each in value]
        case date():
            return value.isoformat()
        case Path():
            return str(value)
    return value
