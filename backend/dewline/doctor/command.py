"""`dewline doctor`: each part is checked by itself, so that one that is broken hides nothing about the others."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

import typer

from dewline import times
from dewline.cli.common import Json, Serial, load_settings, print_json, say
from dewline.db import Database, database
from dewline.doctor import connections, mqtt, push, storage
from dewline.doctor.connections import Check
from dewline.errors import Failure
from dewline.health import LOW_DISK, MEGABYTE, of_assets
from dewline.hub import Hub
from dewline.install import service
from dewline.install.machine import Machine
from dewline.locales import render
from dewline.observations import health
from dewline.settings import Settings
from dewline_edge.clock import Clock, SystemClock

MOST_STATIONS = 10
FULL_DISK = 50 * MEGABYTE
FLAT_BATTERY_MICROVOLTS = 1_500_000  # half of what a sound one gives


def doctor(context: typer.Context, serial: Serial = None, as_json: Json = False) -> None:
    """Check each part of this set-up, and say how to fix what is wrong. Exits with 1 if there is a problem."""
    checks = []
    for check in examine(load_settings(context, serial=serial), Machine(), SystemClock()):
        checks.append(check)
        if not as_json:
            state = check.state.upper() if check.state == "problem" else check.state
            say(f"{state:<8} {check.part:<9} {check.text}")
            if check.fix:
                say(f"{'':<18} Fix: {check.fix}")
    if as_json:
        print_json([dict(zip(("part", "state", "finding", "fix"), check, strict=True)) for check in checks])
    if any(check.state == "problem" for check in checks):
        raise typer.Exit(1)


def examine(settings: Settings, machine: Machine, clock: Clock) -> Iterator[Check]:
    now = clock.time()
    parts = {  # generators, so nothing is checked until the loop below
        "service": _service(settings, machine),
        "port": connections.port(settings, now),
        "spool": connections.spools(settings),
        "rivals": connections.rivals(machine),
        "clock": _clock(machine, clock),
        "disk": _disk(settings),
        "broker": connections.broker(settings),
    }
    if not (service.is_bridge_only(machine) and service.installed_data(machine) == settings.data):
        parts |= {
            "database": _database(settings, now),
            "backups": storage.backups(settings, now),
            "mqtt": mqtt.check(settings, now),
            "http": push.check(settings, now),
            "redis": connections.redis(settings),
            "alerts": connections.targets(settings),
        }
    for part, checks in parts.items():
        try:
            yield from checks
        except (Failure, OSError, sqlite3.Error) as error:
            yield Check(part, "problem", str(error), "Put that right, and run this again.")


def _service(settings: Settings, machine: Machine) -> Iterator[Check]:
    data = service.installed_data(machine)
    if data is None:
        yield Check("service", "skipped", "Not installed. `sudo dewline install` makes Dewline start at every boot.")
    elif data != settings.data:
        text = f"The service keeps its data in {data}, and these checks are of {settings.data}."
        yield Check("service", "warning", text, f"To check the service, run `{service.LAUNCHER} doctor`.")
    elif service.is_running(machine):
        yield Check("service", "ok", "The service is running.")
    else:
        fix = "Run `sudo systemctl restart dewline`. If it stops again, `journalctl -u dewline -n 20` says why."
        yield Check("service", "problem", "The service is not running.", fix)


def _clock(machine: Machine, clock: Clock) -> Iterator[Check]:
    shown = times.iso(clock.time() // times.SECOND * times.SECOND)
    if clock.synced():
        yield Check("clock", "ok", f"It is {shown}, by a time server.")
        return
    fix = "Join a network and run `sudo timedatectl set-ntp true`. This boot's readings are then re-timed."
    if not (chips := list(machine.at("/sys/class/rtc").glob("rtc*"))):
        fix += " With no network, fit a real-time clock, or the time is wrong after each power cut."
    elif all(map(_lacks_battery, chips)):
        fix += " This Pi's clock chip has no working battery. Fit one, or the time is wrong after each power cut."
    yield Check("clock", "warning", f"It says {shown}, and no time server has confirmed that.", fix)


def _lacks_battery(chip: Path) -> bool:
    """A Pi 5 is sold with none, and its driver gives the voltage. Other chips do not say."""
    try:
        return int((chip / "battery_voltage").read_text()) < FLAT_BATTERY_MICROVOLTS
    except (OSError, ValueError):
        return False


def _disk(settings: Settings) -> Iterator[Check]:
    free = shutil.disk_usage(settings.data).free
    text = f"{settings.data} has {free // MEGABYTE:,} MiB free."
    if free < LOW_DISK:
        fix = "Delete old backups or lower backup.keep, or move to a larger card."
        yield Check("disk", "problem" if free < FULL_DISK else "warning", text, fix)
        return
    try:
        tempfile.TemporaryFile(dir=settings.data).close()
    except OSError as error:
        fix = "Run this as the folder's owner. A card that has turned read-only is worn out: copy it and replace it."
        yield Check("disk", "problem", f"{settings.data} cannot be written: {error.strerror}.", fix)
    else:
        yield Check("disk", "ok", text)


def _database(settings: Settings, now: int) -> Iterator[Check]:
    checks = list(storage.database_file(settings, now))
    yield from checks
    if all(check.state in ("ok", "warning") for check in checks):
        with Database(settings.data / database.FILE_NAME) as db, db.read() as connection:
            stations = health.every(connection, now)
        yield from _stations(stations, settings)
        if settings.jobs:
            yield from _jobs(settings)


def _jobs(settings: Settings) -> Iterator[Check]:
    with Hub(settings) as hub:
        fix = "Mend the job file, and restart Dewline."
        checks = [Check("jobs", "problem", f"Not loaded: {render(each)}", fix) for each in hub.broken_job_files]
        checks += [Check("jobs", "warning", render(each.message)) for each in of_assets(hub.engine)]
        yield from checks or [Check("jobs", "ok", f"Loaded: {', '.join(job.name for job in hub.user_jobs)}.")]


def _stations(stations: list[health.StationHealth], settings: Settings) -> Iterator[Check]:
    """These checks need no fix of their own, since each finding already says what to do."""
    troubled = [
        Check("station", "warning", f"{station.id}: {render(finding.message, 'en', settings.units)}")
        for station in stations
        for finding in station.findings
        if finding.severity == "warning"
    ]
    yield from troubled[:MOST_STATIONS]
    if len(troubled) > MOST_STATIONS:
        yield Check("station", "warning", f"And {len(troubled) - MOST_STATIONS:,} more.", "`dewline status` lists all.")
    elif not troubled and (live := sum(station.state == "live" for station in stations)):
        yield Check("station", "ok", f"Readings are arriving from {live:,} of {len(stations):,} stations.")
