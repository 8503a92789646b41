"""The options and the printing that commands share."""

import dataclasses
import json
import logging
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dewline import settings as deployment
from dewline.errors import BadInput
from dewline.locales import Message, render
from dewline.settings import Settings

if TYPE_CHECKING:
    from dewline.hub import Hub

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
    """The settings, with this command's flags on top. Also starts logging, whose level is a setting."""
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


def require_changes(command: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options that a `set` command was given. There must be at least one."""
    if given := {name: value for name, value in options.items() if value is not None}:
        return given
    raise BadInput("error.nothing_to_change", command=f"{command} set")


def pick(source: Any, names: Iterable[str]) -> dict[str, Any]:
    """The keys or attributes of a result that a command shows."""
    return {name: source[name] if isinstance(source, dict) else getattr(source, name) for name in names}


def wording(settings: Settings) -> Callable[[Message], str]:
    return partial(render, language=settings.language, units=settings.units)


def say(text: str = "") -> None:
    print(text.translate(_CONTROLS), flush=True)


def print_json(value: object) -> None:
    print(json.dumps(_plain(value), indent=2, allow_nan=False, default=str))


def print_result(settings: Settings, as_json: bool, result: object, summary: Message | str) -> None:
    if as_json:
        print_json(result)
    else:
        say(summary if isinstance(summary, str) else wording(settings)(summary))


def print_list(settings: Settings, as_json: bool, rows: Sequence[dict[str, Any]], if_none: Message) -> None:
    """As a table, the rows' keys are the headings."""
    if rows and not as_json:
        headings = [name.capitalize().replace("_rh", " RH") for name in rows[0]]
        print_table(headings, ([*row.values()] for row in rows))
    else:
        print_result(settings, as_json, rows, if_none)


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
    """Named tuples and dataclasses become objects."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict) or hasattr(value, "_asdict"):
        return {key: _plain(each) for key, each in (value if isinstance(value, dict) else value._asdict()).items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.isoformat() if isinstance(value, date) else value
