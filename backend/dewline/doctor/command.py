"""`dewline doctor`."""

import typer

from dewline.cli.common import Json, Serial, load_settings, print_json, say
from dewline.doctor.hub_checks import examine
from dewline.install.machine import Machine
from dewline_edge.clock import SystemClock


def doctor(context: typer.Context, serial: Serial = None, as_json: Json = False) -> None:
    """Check each part of this set-up, and say how to fix what is wrong. Exits with 1 if there is a problem."""
    checks = []
    for check in examine(load_settings(context, serial=serial), Machine(), SystemClock()):
        checks.append(check)
        if not as_json:
            state = check.state.upper() if check.state == "problem" else check.state
            say(f"{state:<8} {check.part:<9} {check.finding}")
            if check.fix:
                say(f"{'':<18} Fix: {check.fix}")
    if as_json:
        print_json(checks)
    if any(check.state == "problem" for check in checks):
        raise typer.Exit(1)
