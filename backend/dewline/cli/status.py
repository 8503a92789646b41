"""`dewline status`."""

from typing import Any

import typer

from dewline import times
from dewline.agronomy.findings import Finding
from dewline.cli import jobs
from dewline.cli.common import Json, open_hub, print_json, print_table, say
from dewline.health import MEGABYTE, HubHealth
from dewline.hub import Hub
from dewline.locales import render
from dewline.observations import health
from dewline.observations.health import StationHealth
from dewline.settings import Settings


def status(context: typer.Context, as_json: Json = False) -> None:
    """Show the health of the stations, the bridges, the jobs and the stores, and what to check."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        stations = health.every(connection, hub.now())
    parts = hub.health()
    if as_json:
        print_json(_as_json(hub, parts, stations))
        return

    used, free = (parts.database_bytes + parts.wal_bytes) / MEGABYTE, parts.disk_free_bytes // MEGABYTE
    say(f"Data in {hub.settings.data}: {used:,.1f} MiB used, {free:,} MiB free.")
    say(f"Transport: {parts.transport}. Live store: {parts.live_store}.\n")
    if stations:
        print_table(("Station", "State", "Last reading", "Lines", "Rejected", "Missing"), map(_station_row, stations))
    else:
        say("No station yet. Try `dewline run --serial auto`, `dewline replay FILE` or `dewline demo`.")
    if parts.bridges:
        say()
        print_table(
            ("Bridge", "State", "Port", "Backlog", "Dropped"),
            ((b.station, "running" if b.running else "stopped", b.port, b.backlog, b.dropped) for b in parts.bridges),
        )
    say()
    print_table(("Job", "State"), ((job.name, jobs.worded(hub, job.why)["text"]) for job in parts.jobs))
    for owner, findings in (("hub", parts.findings), *((station.id, station.findings) for station in stations)):
        for each in findings:
            say(f"\n{each.severity.capitalize()} ({owner}): {_worded(each, hub.settings)['text']}")


def _station_row(station: StationHealth) -> tuple[object, ...]:
    last = station.last_reading and f"{times.to_datetime(station.last_reading, station.zone):%Y-%m-%d %H:%M:%S %Z}"
    state = f"{station.state} (simulated)" if station.simulated else station.state
    return station.id, state, last, station.lines, station.rejected, station.missing


def _worded(finding: Finding, settings: Settings) -> dict[str, str]:
    text = render(finding.message, settings.language, settings.units)
    return {"kind": finding.kind, "severity": finding.severity, "text": text}


def _as_json(hub: Hub, parts: HubHealth, stations: list[StationHealth]) -> dict[str, Any]:
    return _without_findings(parts) | {
        "bridges": [
            {"station": b.station, "running": b.running, "port": b.port, "backlog": b.backlog, "dropped": b.dropped}
            for b in parts.bridges
        ],
        "jobs": [
            {"name": job.name, "paused": job.paused, "failures": job.failures, "why": jobs.worded(hub, job.why)}
            for job in parts.jobs
        ],
        "notices": [_worded(each, hub.settings) for each in parts.findings],
        "stations": [
            _without_findings(station)
            | {
                "last_reading": station.last_reading and times.iso(station.last_reading),
                "interval": station.interval and station.interval / times.SECOND,
                "notices": [_worded(each, hub.settings) for each in station.findings],
            }
            for station in stations
        ],
    }


def _without_findings(health: object) -> dict[str, Any]:
    return {name: value for name, value in vars(health).items() if name != "findings"}
