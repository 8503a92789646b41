"""`dewline replay` and `dewline imports`."""

import math
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

from dewline import fields, times
from dewline.channels import CHANNELS, SHOWN_VALUES
from dewline.cli import common
from dewline.cli.common import Json, StationOption, Zone, group, open_hub, print_result, say, wording
from dewline.errors import BadInput
from dewline.formats.options import Options
from dewline.locales import Message, message
from dewline.observations.replay.health import Health
from dewline.observations.replay.importing import Importer, Pace, Summary, preview_rows
from dewline.observations.replay.imports import Import, every, undo
from dewline.observations.replay.plan import Plan
from dewline.observations.replay.rereading import reread

_BLOCKS_TO_JUDGE = 8

imports = group("List imported files, read them again, or take one back.")


def _option(metavar: str, explanation: str) -> Any:
    return typer.Option(metavar=metavar, help=explanation, rich_help_panel="When the file does not say")


Columns = Annotated[str | None, _option("LIST", "time,temperature,-,soil or field1=temperature,x=rain:counter:in,...")]
Start = Annotated[str | None, _option("DATE[THH:MM:SS]", "When the first line was written.")]
DateOrder = Annotated[str | None, _option("dmy|mdy|ymd", "How to read 03/04/25.")]
Units = Annotated[str | None, _option("c|f|mixed", "The unit of temperature; mixed if it changes midway.")]
Scale = Annotated[str | None, _option("counts|percent", "The scale of analog values, such as soil.")]
Sensor = Annotated[str | None, _option("NAME,...", "The sensor to read, if there are several; or those of one place.")]
Sheet = Annotated[str | None, _option("NAME", "The sheet of a workbook.")]
Interval = Annotated[str | None, _option("TIME", "The spacing of readings that have no time (10s).")]


def replay(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Serial logs or tables.", readable=False)],
    station: Annotated[str | None, typer.Option(metavar="ID", help="The station (the file's name).")] = None,
    tz: Zone = None,
    crop: Annotated[str | None, typer.Option("--crop", metavar="CROP", help="A new station's crop.")] = None,
    preview: Annotated[bool, typer.Option("--preview", help="Show the first readings and store nothing.")] = False,
    speed: Annotated[float | None, typer.Option(metavar="N", help="Play at N times real time.")] = None,
    columns: Columns = None,
    start: Start = None,
    date_order: DateOrder = None,
    units: Units = None,
    scale: Scale = None,
    interval: Interval = None,
    sensor: Sensor = None,
    sheet: Sheet = None,
    as_json: Json = False,
) -> None:
    """Read recorded serial logs or weather station files, and work out their risk. A line is never stored twice."""
    if speed is not None and not 0.001 <= speed < math.inf:
        raise BadInput("replay.speed", speed=f"{speed:g}")
    hub, reports = open_hub(context), []
    given = {"tz": tz, "columns": columns, "start": start, "date_order": date_order, "units": units, "scale": scale}
    given |= {"interval": interval, "sensor": sensor, "sheet": sheet}
    importer = Importer(hub, fields.first_field, station=station, crop=crop, **given)
    words = wording(hub.settings)
    plans = _plan_all(importer, files, words)
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and not (preview or as_json):
        _confirm_doubtful(plans, words)
    for plan in plans:
        pace = Pace(speed, time.monotonic, time.sleep, hub.run_pending_jobs) if speed else None
        summary, first = importer.preview(plan) if preview else (_store(importer, plan, pace), [])
        report, rows = summary.worded(words), preview_rows(first, words)
        if not as_json:
            _print(report, plan.decoding.zone, words, is_preview=preview)
        if rows and not as_json:
            _print_first(rows, plan.decoding.zone)
        report |= {name: report[name] and times.iso(report[name]) for name in ("first_reading", "last_reading")}
        rows = [row | {"time": times.iso(row["time"])} for row in rows]
        reports.append(report | {"preview": rows} if preview else report)
    if not preview:
        with Console(stderr=True).status(words(message("summary.working"))):
            importer.finish()
    closing = message("summary.not_stored" if preview else "summary.next", problems="")
    print_result(hub.settings, as_json, {"files": reports}, closing)


def _plan_all(importer: Importer, files: list[Path], words: Callable[[Message], str]) -> list[Plan]:
    """Every file is understood before any is stored, and all that stands in the way is said at once."""
    plans, problems = [], []
    for path in files:
        try:
            plans += importer.plan(path)
        except BadInput as error:
            problems.append(words(error.message) + "\n")
    if problems:
        raise BadInput("summary.not_stored", problems="".join(dict.fromkeys(problems)))
    return plans


def _confirm_doubtful(plans: list[Plan], words: Callable[[Message], str]) -> None:
    """Only the first lines of a long file are judged here. The summary judges all of it."""
    for plan in (each for each in plans if not each.earlier):
        health = Health(plan)
        for piece in islice(plan.pieces(), _BLOCKS_TO_JUDGE):
            health.add(piece)
        if doubts := [message("summary.doubt", doubt=each) for each in health.warnings()]:
            say(words(message("summary.doubts", file=plan.source.name, doubts=doubts)))
            if not typer.confirm(words(message("summary.confirm")), default=True):
                raise BadInput("summary.not_stored", problems="")


def _store(importer: Importer, plan: Plan, pace: Pace | None) -> Summary:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(escape("".join(filter(str.isprintable, plan.source.name))), total=plan.detected.lines)
        return importer.store(plan, lambda done: bar.update(task, completed=done), pace)


def _print(report: dict[str, Any], zone: str, words: Callable[[Message], str], *, is_preview: bool) -> None:
    def row(key: str, **values: Any) -> None:
        say(words(message(key, **report | values)))

    row("summary.head", number=message("summary.import", id=report["id"]) if report["id"] else "")
    if report["sensor"]:
        row("summary.sensor")
    for column in report["columns"]:
        say("  {channel:<12} {label} ({unit})".format_map(column))
    if report["unused"]:
        row("summary.unused", unused="; ".join(report["unused"]))
    for note in report["notes"]:
        row("summary.note", note=note)
    if report["readings"]:
        row("summary.readings", first=_local(report["first_reading"], zone), last=_local(report["last_reading"], zone))
    if report["blanked"]:
        row("summary.blanked")
    row("summary.lines_to_store" if is_preview else "summary.lines")
    for reason in report["reasons"]:
        row("summary.reason", **reason)
    if more := report["rejected"] - len(report["reasons"]):
        row("summary.more", more=more)
    for overlap in report["overlaps"]:
        row("summary.overlap", overlap=overlap)
    for warning in report["warnings"]:
        row("summary.warning", warning=warning)
    say()


def _print_first(first: list[dict[str, Any]], zone: str) -> None:
    shown = [name for name in SHOWN_VALUES if any(each[name] is not None for each in first)]
    headings = [f"{name} ({CHANNELS[name].unit})" if name in CHANNELS else name for name in shown]
    table = [(x["n"], _local(x["time"], zone), *(x[name] for name in shown), *x["as_given"].values()) for x in first]
    common.print_table(["line", "time", *headings, *first[0]["as_given"]], table)
    say()


def _local(moment: int, zone: str) -> str:
    return times.to_datetime(moment, zone).isoformat(" ", "seconds")


@imports.command("list")
def list_imports(context: typer.Context, station: StationOption = None, as_json: Json = False) -> None:
    """List the imported files, oldest first."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        found = [_shown(each) for each in every(connection, station)]
    rows = found if as_json else [{name.replace("_", " "): cell for name, cell in each.items()} for each in found]
    common.print_list(hub.settings, as_json, rows, message("summary.no_imports"))


@imports.command("reread")
def reread_imports(
    context: typer.Context,
    number: Annotated[int | None, typer.Argument(metavar="[ID]", help="From `dewline imports list` (all).")] = None,
    force: Annotated[bool, typer.Option("--force", help="Even if readings are lost or move in time.")] = False,
    tz: Zone = None,
    columns: Columns = None,
    start: Start = None,
    date_order: DateOrder = None,
    units: Units = None,
    scale: Scale = None,
    interval: Interval = None,
    sensor: Sensor = None,
    as_json: Json = False,
) -> None:
    """Read an import again from its stored lines, to gain what was not read before, such as rain.

    It keeps the options that it was imported with, except those given here. It is safe to interrupt and to repeat.
    """
    given = Options(
        tz=tz,
        columns=columns,
        start=start,
        date_order=date_order,
        units=units,
        scale=scale,
        interval=interval,
        sensor=sensor,
    )
    if number is None and (force or given != Options()):
        raise BadInput("reread.which")
    hub, results, problems = open_hub(context), [], []
    words = wording(hub.settings)
    with hub.db.read() as connection:
        numbers = [each.id for each in every(connection)] if number is None else [number]
    for each in numbers:
        try:
            results.append(reread(hub.db, each, given, hub.on_first_reading, force=force).worded(words))
        except BadInput as error:
            if number is not None:
                raise
            problems.append(words(message("reread.problem", id=str(each), problem=error.message)))
        else:
            if not as_json:
                say(results[-1]["summary"])
    hub.run_pending_jobs(with_user_jobs=True)
    if as_json or not numbers:
        print_result(hub.settings, as_json, {"imports": results}, message("summary.no_imports"))
    if problems:
        raise BadInput({"en": "\n".join(problems)})


@imports.command("undo")
def undo_import(
    context: typer.Context,
    number: Annotated[int, typer.Argument(metavar="ID", help="From `dewline imports list`.")],
    as_json: Json = False,
) -> None:
    """Take an import back, with the readings, hours and risk that came from it. The file itself is not touched."""
    hub = open_hub(context)
    undone = undo(hub.db, number, hub.on_first_reading)
    hub.run_pending_jobs()
    print_result(hub.settings, as_json, _shown(undone), message("summary.undone", **undone._asdict()))


def _shown(found: Import) -> dict[str, Any]:
    moments = {name: getattr(found, name) for name in ("imported", "first_reading", "last_reading")}
    return found._asdict() | {name: moment and times.iso(moment - moment % 1000) for name, moment in moments.items()}
