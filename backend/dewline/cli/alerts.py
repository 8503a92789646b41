"""`dewline alerts`."""

from typing import Annotated, Any

import typer

from dewline import alerts as stored
from dewline import times
from dewline.alerts import delivery, operations, wording
from dewline.cli.common import Json, group, load_settings, open_hub, print_json, print_table, say
from dewline.errors import Failure
from dewline.locales import render
from dewline.settings import Settings

alerts = group("List alerts, quieten one, or send a test.")

Number = Annotated[int, typer.Argument(metavar="ID", min=0, max=2**53, help="The alert's number in the list.")]


@alerts.command("list")
def list_alerts(
    context: typer.Context,
    closed: Annotated[bool, typer.Option("--closed", help="List those that have closed instead.")] = False,
    as_json: Json = False,
) -> None:
    """List the open alerts, and how sending to each target is going."""
    hub = open_hub(context)
    settings = hub.settings
    with hub.db.read() as connection:
        found = [_shown(each, settings) for each in (stored.closed if closed else stored.open_now)(connection)]
        targets = [
            each._asdict()
            | {
                "delivered": _time(each.delivered, settings),
                "tried": _time(each.tried, settings),
                "problem": each.problem and render(each.problem, settings.language),
            }
            for each in delivery.targets(connection, settings)
        ]
    if as_json:
        print_json({"alerts": found, "targets": targets})
        return
    for alert in found:
        marks = [f"{name.replace('_', ' ')} {alert[name][:16].replace('T', ' ')}" for name in _TIMES if alert[name]]
        say("\n  ".join([f"#{alert['id']} {alert['title']} ({', '.join(marks)})", *alert["lines"]]) + "\n")
    if not found:
        say(f"No {'closed' if closed else 'open'} alert.\n")
    if targets:
        columns = ("name", "delivered", "waiting", "dropped", "problem")
        headings = ("Target", "Last delivered", "Waiting", "Dropped", "Problem")
        print_table(headings, ([target[name] for name in columns] for target in targets))
    else:
        say("No target is set, so nothing is sent. Add one to `targets` under [alerts] in dewline.toml.")


@alerts.command("test")
def send_test(context: typer.Context, as_json: Json = False) -> None:
    """Send a test to every target now."""
    settings = load_settings(context)
    problems = {
        name: problem and render(problem, settings.language)
        for name, problem in delivery.send_test(settings, times.now()).items()
    }
    if as_json:
        print_json([{"name": name, "problem": problem} for name, problem in problems.items()])
    else:
        print_table(("Target", "Result"), ((name, problem or "Sent.") for name, problem in problems.items()))
    if failed := [name for name, problem in problems.items() if problem]:
        raise Failure(f"The test did not reach {', '.join(failed)}.")


@alerts.command()
def acknowledge(context: typer.Context, number: Number) -> None:
    """Hear no more of an alert until it rises or clears."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        operations.acknowledge(connection, number, hub.now())
    say(f"Alert {number} is acknowledged.")


@alerts.command()
def snooze(
    context: typer.Context,
    number: Number,
    hours: Annotated[float, typer.Option(metavar="N", help="How long; 0 ends a snooze.")] = 24,
) -> None:
    """Hear no more of an alert for some hours, unless it rises, and then be reminded."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        alert = operations.snooze(connection, number, hours, hub.now())
    say(f"Alert {number} is snoozed until {_time(alert.snoozed_until, hub.settings)}.")


_TIMES = ("since", "closed", "acknowledged", "snoozed_until")


def _time(time: int | None, settings: Settings) -> str | None:
    return None if time is None else times.iso(time - time % times.SECOND, settings.tz)


def _shown(alert: stored.Alert, settings: Settings) -> dict[str, Any]:
    title, *lines = (
        render(each, settings.language, settings.units) for each in (wording.title(alert), *wording.lines(alert))
    )
    return (
        {name: getattr(alert, name) for name in ("id", "kind", "station", "field", "level", "current")}
        | {"title": title, "lines": lines}
        | {name: _time(getattr(alert, name), settings) for name in _TIMES}
    )
