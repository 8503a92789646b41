"""The `dewline` command. A command's module is imported only when it runs, so the bridge stays small."""

import atexit
import gc
import importlib
import io
import logging
import os
import sqlite3
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from dewline.errors import BadInput, Failure
from dewline.locales import Message, message, render
from dewline_edge import BridgeError

# Each command is the function or the Typer group of that name in the module given.
COMMANDS = {
    "Start": {
        "demo": ("demo.command", "Try Dewline on a simulated station and season."),
        "run": ("cli.run", "Run every role: bridge, consumers, jobs and dashboard."),
        "replay": ("cli.replay", "Read recorded serial logs or weather station files."),
    },
    "Look": {
        "risk": ("cli.risk", "Show the advice for each field."),
        "outlook": ("cli.outlook", "Show the chance of a wet night, and its record."),
        "alerts": ("cli.alerts", "List alerts, and add or test their targets."),
        "status": ("cli.data", "Show the health of each part."),
        "export": ("cli.data", "Write raw lines, readings, hours or risk as CSV."),
    },
    "Farm records": {
        "station": ("cli.station", "List stations and change their settings."),
        "field": ("cli.field", "List, add and change fields."),
        "record": ("cli.record", "Record sprays, counts, stages, rain, irrigation and notes."),
        "calibrate": ("cli.station", "Correct a station's sensors."),
        "exclude": ("cli.exclude", "Strike out a failed sensor's days."),
        "imports": ("cli.replay", "List imported files, read them again, or take one back."),
    },
    "One role": {
        "bridge": ("cli.bridge", "Send a serial port's lines to the hub."),
        "ingest": ("cli.run", "Store what arrives through RabbitMQ."),
        "worker": ("cli.run", "Run the jobs."),
        "serve": ("cli.run", "Serve the API and the dashboard."),
    },
    "Upkeep": {
        "assets": ("cli.assets", "List assets and their events, or emit one."),
        "jobs": ("cli.jobs", "List, run, backfill and pause jobs, and see why one waits or failed."),
        "rebuild": ("cli.data", "Derive everything again from the raw lines."),
        "backup": ("cli.backup", "Copy the hub's data while it runs."),
        "restore": ("cli.backup", "Bring a backup back."),
        "doctor": ("doctor.command", "Find what is wrong with this set-up, and how to fix it."),
        "settings": ("cli.settings", "Change the hub's language, units and quiet hours."),
        "password": ("cli.access", "Set the dashboard's password."),
        "token": ("cli.access", "Make, list and revoke API tokens."),
        "flash": ("install.flash", "Write the firmware to the station's Arduino."),
        "install": ("install.command", "Set Dewline up as a service."),
        "uninstall": ("install.command", "Remove the service and keep the data."),
    },
}

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print("dewline", importlib.import_module("importlib.metadata").version("dewline"))
        raise typer.Exit


@app.callback()
def _root(
    context: typer.Context,
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="The data folder (also DEWLINE_DATA).")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Early warning of crop pests and diseases from your own field."""
    context.obj = data


def load(name: str, module: str) -> typer.Typer:
    target = getattr(importlib.import_module(f"dewline.{module}"), name)
    if isinstance(target, typer.Typer):
        return target
    single = typer.Typer(add_completion=False)
    single.command(name)(target)
    return single


def _add(panel: str, name: str, module: str, summary: str) -> None:
    passing_on = {"allow_extra_args": True, "ignore_unknown_options": True, "allow_interspersed_args": False}

    @app.command(name, help=summary, rich_help_panel=panel, add_help_option=False, context_settings=passing_on)
    def _(context: typer.Context) -> None:
        try:
            typer.main.get_command(load(name, module)).main(context.args, f"dewline {name}", obj=context.obj)
        except Exception as error:
            logging.getLogger(__name__).debug("The command failed", exc_info=True)
            print(f"dewline: {_worded(_explain(error), context.obj)}", file=sys.stderr)
            sys.exit(2 if isinstance(error, BadInput) else 1)


for _panel, _commands in COMMANDS.items():
    for _name, (_module, _summary) in _commands.items():
        _add(_panel, _name, _module, _summary)


def main(arguments: list[str] | None = None) -> None:
    # Dewline multiplies no large matrices, and each of numpy's threads costs memory and start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and readings make many objects and few cycles. A block's readings are gone before so many have gathered.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)  # or Python walks them all once more on its way out
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding.lower() != "utf-8":
        sys.stdout.reconfigure(errors="replace")  # ° and accents may have no bytes in the locale's encoding
    typer.main.get_command(app).main(arguments, "dewline")


def _explain(error: Exception) -> Message:
    match error:
        case Failure():
            return error.message
        case OSError() | BridgeError():
            return message(str(error))
        case sqlite3.Error():
            from dewline.db.damage import is_damage  # not at the top, so that --help starts fast

            return message(f"error.database.{'damaged' if is_damage(error) else 'failed'}", problem=str(error))
    return message("error.command.unexpected", kind=type(error).__name__, problem=str(error))


def _worded(said: Message, data: Path | None) -> str:
    """In the hub's language, or in English if the settings cannot be read."""
    from dewline import settings  # not at the top, so that --help starts fast

    with suppress(Failure):
        hub = settings.read(data)
        return render(said, hub.language, hub.units)
    return render(said)
