"""The commands about the data folder as a whole: `dewline status`, `export` and `rebuild`."""

import sys
from typing import Annotated

import typer
from rich.console import Console
from typer import Context

from dewline import exports, reports, stations, times
from dewline.changes import Change
from dewline.cli import common, jobs
from dewline.cli.common import Json, StationOption, open_hub, pick, print_table, say
from dewline.db import Database, database
from dewline.health import MEGABYTE
from dewline.locales import message
from dewline.reports import Report

From = Annotated[str | None, typer.Option("--from", metavar="T", help="The first date or time.")]
To = Annotated[str | None, typer.Option("--to", metavar="T", help="The last date, or the time to stop at.")]
Table = Annotated[exports.Table, typer.Argument(help="What to export.")]


def status(context: Context, as_json: Json = False) -> None:
    """Show the health of the stations, the bridges, the jobs and the stores, and what to check."""
    hub = open_hub(context)
    words = common.wording(hub.settings)
    with hub.db.read() as connection:
        found = [reports.station_health(connection, each, hub.now(), words) for each in stations.every(connection)]
    parts = reports.hub_health(hub, words)
    states = [pick(job, ("name", "paused", "failures")) | {"why": jobs.worded(hub, job.why)} for job in parts["jobs"]]
    bridges = [pick(each, ("station", "running", "port", "backlog", "dropped", "problem")) for each in parts["bridges"]]
    if as_json:
        dated = [s | {key: s[key] and times.iso(s[key]) for key in ("first_reading", "last_reading")} for s in found]
        common.print_json(parts | {"bridges": bridges, "jobs": states, "stations": dated})
        return

    used, free = (parts["database_bytes"] + parts["wal_bytes"]) / MEGABYTE, parts["disk_free_bytes"] // MEGABYTE
    say(words(message("command.storage", **parts, folder=hub.settings.data, used=round(used, 1), free=free)))
    common.print_list(hub.settings, False, [_station_row(each) for each in found], message("command.no_station"))
    if bridges:
        say()
        rows = ((each | {"running": "running" if each["running"] else "stopped"}).values() for each in bridges)
        print_table(("Bridge", "State", "Port", "Backlog", "Dropped", "Problem"), map(list, rows))
    say()
    print_table(("Job", "State"), ((job["name"], job["why"]["text"]) for job in states))
    for each in (each for each in found if each["unread"]):
        say("\n" + words(message("command.unread", station=each["id"], labels=each["unread"])))
    for owner in (parts, *found):
        for each in owner["notices"]:
            severity = words(message(f"command.severity.{each['severity']}"))
            say(f"\n{severity} ({owner.get('id', 'hub')}): {each['text']}")


def _station_row(station: Report) -> Report:
    state = station["state"] + (" (simulated)" if station["simulated"] else "")
    last = (time := station["last_reading"]) and f"{times.to_datetime(time, station['zone']):%Y-%m-%d %H:%M:%S %Z}"
    counts = pick(station, ("lines", "rejected", "missing"))
    return {"station": station["id"], "state": state, "last reading": last} | counts


def export(context: Context, table: Table, station: StationOption = None, start: From = None, stop: To = None) -> None:
    """Write CSV to standard output, oldest first.

    A date or time with no offset is in the stations' zone, or in the hub's when theirs differ.
    """
    settings = common.load_settings(context)
    if table != "readings":
        open_hub(context).refresh_outdated()
    with Database(settings.data / database.FILE_NAME) as db:
        with db.read() as connection:
            chosen, zone = exports.choose(connection, [station] if station else [], settings.tz)
        for piece in exports.as_csv(db, table, chosen, *times.parse_range(start or None, stop or None, zone)):
            sys.stdout.buffer.write(piece.encode())
        sys.stdout.buffer.flush()


def rebuild(context: Context, station: StationOption = None, as_json: Json = False) -> None:
    """Derive readings, hours and risk again from the raw lines. Safe to interrupt, and to run beside the hub."""
    hub = open_hub(context)
    with Console(stderr=True).status("Rebuilding") as spinner:

        def show(piece: Change) -> None:
            reached = "hours and risk" if piece.stop == times.LATEST else f"up to {times.iso(piece.stop)[:10]}"
            spinner.update(f"Rebuilding {piece.station}: {reached}")

        done = hub.rebuild(station, show)
    common.print_result(hub.settings, as_json, {"stations": done}, message("command.rebuilt", count=len(done)))
