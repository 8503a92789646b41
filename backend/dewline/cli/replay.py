"""`dewline replay`."""

import gc
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from dewline import fields, times
from dewline.cli.common import Json, Zone, open_hub, print_json, print_table, say
from dewline.errors import BadInput
from dewline.formats import Reading
from dewline.formats.options import Options
from dewline.observations.replay import importing as replaying
from dewline.observations.replay.importing import Summary
from dewline.observations.replay.pace import Pace
from dewline.observations.replay.plan import Plan, prepare

if TYPE_CHECKING:
    from dewline.hub import Hub


def _option(metavar: str, explanation: str) -> Any:
    return typer.Option(metavar=metavar, help=explanation, rich_help_panel="When the file does not say")


def replay(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Serial logs or tables.", readable=False)],
    station: Annotated[str | None, typer.Option(metavar="ID", help="The station (the file's name).")] = None,
    tz: Zone = None,
    crop: Annotated[
        str | None, typer.Option("--crop", metavar="CROP", help="The crop of a new station's field.")
    ] = None,
    preview: Annotated[bool, typer.Option("--preview", help="Show the first readings and store nothing.")] = False,
    speed: Annotated[float | None, typer.Option(metavar="N", help="Play at N times real time.")] = None,
    columns: Annotated[str | None, _option("LIST", "time,temperature,-,soil or field1=temperature,...")] = None,
    start: Annotated[str | None, _option("DATE[THH:MM:SS]", "When the first line was written.")] = None,
    date_order: Annotated[str | None, _option("dmy|mdy|ymd", "How to read 03/04/25.")] = None,
    units: Annotated[str | None, _option("c|f", "The unit of temperature.")] = None,
    scale: Annotated[str | None, _option("counts|percent", "The scale of soil and light.")] = None,
    interval: Annotated[str | None, _option("TIME", "The spacing of readings that have no time (10s).")] = None,
    as_json: Json = False,
) -> None:
    """Read recorded serial logs or weather station files, and work out their risk. A line is never stored twice."""
    options = Options(tz, columns, start, date_order, units, scale, interval)
    if speed is not None and not 0.001 <= speed < math.inf:
        raise BadInput(f"--speed is a multiple of real time, such as 60, not {speed:g}.")
    hub = open_hub(context)
    crop = crop or hub.settings.crop
    hub.crops.get(crop)
    plans = _plan_all(hub, files, station, options)
    gc.freeze()  # or each full collection among millions of readings walks all of pandas too
    reports = []
    for plan in plans:
        summary, first = replaying.preview(plan) if preview else (_store(hub, plan, crop, speed), [])
        reports.append(_as_json(summary) | ({"preview": list(map(_reading_as_json, first))} if preview else {}))
        if not as_json:
            _print(summary, plan.decoding.zone, first)
    if not preview:
        with Console(stderr=True).status("Working out hours and risk"):
            hub.run_pending_jobs(with_user_jobs=True)
    if as_json:
        print_json({"files": reports})
    else:
        say("Nothing was stored." if preview else "`dewline risk` shows the advice, and `dewline run` the dashboard.")


def _plan_all(hub: "Hub", files: list[Path], station: str | None, options: Options) -> list[Plan]:
    """Every file is understood before any is stored, and all that stands in the way is said at once."""
    plans, problems = [], []
    for path in files:
        try:
            plans += prepare(hub.db, path, options, station=station, zone=hub.settings.tz, now=hub.now())
        except BadInput as error:
            problems.append(str(error))
    if problems:
        raise BadInput("\n".join([*dict.fromkeys(problems), "Nothing was stored."]))
    return plans


def _store(hub: "Hub", plan: Plan, crop: str, speed: float | None) -> Summary:
    pace = Pace(speed, time.monotonic, time.sleep, hub.run_pending_jobs) if speed else None
    with _progress_bar(plan.source.name) as progress:
        return replaying.store(
            hub.db,
            plan,
            on_first_reading=fields.first_field(crop),
            now=hub.now(),
            progress=progress,
            pace=pace,
            settle=hub.run_pending_jobs,
        )


@contextmanager
def _progress_bar(name: str) -> Iterator[Callable[[int, int], None]]:
    console = Console(stderr=True)
    parts = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*parts, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("".join(filter(str.isprintable, name)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _print(summary: Summary, zone: str, first: list[Reading]) -> None:
    described = summary.description
    rows = [("format", described.format), ("time", described.time), ("zone", described.zone)]
    rows += [(channel, f"{label} ({unit})") for channel, label, unit in described.columns]
    if summary.unused:
        rows.append(("not read", "; ".join(summary.unused)))
    if summary.first_reading is not None and summary.last_reading is not None:
        span = " to ".join(_local(moment, zone) for moment in (summary.first_reading, summary.last_reading))
        rows.append(("readings", f"{summary.readings:,}, from {span}"))
    if summary.blanked:
        rows.append(("blanked", f"{summary.blanked:,} impossible or unreadable value{'s' * (summary.blanked > 1)}"))
    kept = f"{summary.stored:,} to store" if first else f"{summary.stored:,} stored, {summary.duplicate:,} duplicate"
    rows.append(("lines", f"{summary.lines:,}: {kept}, {summary.ignored:,} ignored, {summary.rejected:,} rejected"))
    rows += [("", f"line {n}: {reason}") for n, reason in summary.reasons]
    if summary.rejected > len(summary.reasons):
        rows.append(("", f"and {summary.rejected - len(summary.reasons):,} more"))
    say(f"{summary.file}: station {summary.station}{f', import {summary.id}' if summary.id else ''}")
    for heading, text in rows:
        say(f"  {heading:<13}{text}")
    say()
    if first:
        headings = ("line", "time", "temperature (°C)", "humidity", "soil (%)", "light (%)", "soil_raw", "light_raw")
        shown = [index for index in range(len(headings)) if any(row[index] is not None for row in first)]
        table = [(row.n, _local(row.time, zone), *row[2:]) for row in first]
        print_table([headings[index] for index in shown], [[row[index] for index in shown] for row in table])
        say()


def _local(moment: int, zone: str) -> str:
    return times.to_datetime(moment, zone).isoformat(" ", "seconds")


def _as_json(summary: Summary) -> dict[str, Any]:
    found = asdict(summary) | summary.description._asdict()
    del found["description"]
    found |= {name: found[name] and times.iso(found[name]) for name in ("first_reading", "last_reading")}
    return found | {"reasons": [{"line": n, "reason": reason} for n, reason in summary.reasons]}


def _reading_as_json(reading: Reading) -> dict[str, Any]:
    return reading._asdict() | {"time": times.iso(reading.time)}
