"""`dewline alerts`."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from dewline import times
from dewline.alerts import delivery, operations
from dewline.alerts.outbox import Target
from dewline.alerts.state import Alert
from dewline.cli.common import Json, group, load_settings, open_hub, print_json, print_table, say, wording
from dewline.errors import Failure
from dewline.locales import message
from dewline.settings import Settings

alerts = group("List alerts, quieten one, or send a test.")

Number = Annotated[int, typer.Argument(metavar="ID", min=0, max=2**53, help="The alert's number in the list.")]
Closed = Annotated[bool, typer.Option("--closed", help="List those that have closed instead.")]
Hours = Annotated[float, typer.Option(metavar="N", help="How long; 0 ends a snooze.")]
_TIMES = ("since", "closed", "acknowledged", "snoozed_until")
_ALERT_KEYS = ("id", "kind", "station", "field", "level", "current", "title", "lines", "cleared", *_TIMES)


@alerts.command("list")
def list_alerts(context: typer.Context, closed: Closed = False, as_json: Json = False) -> None:
    """List the open alerts, and how sending to each target is going."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        found = [_shown(each, _ALERT_KEYS, hub.settings) for each in operations.every(connection, closed=closed)]
        targets = [_shown(each, Target._fields, hub.settings) for each in delivery.targets(connection, hub.settings)]
    if as_json:
        print_json({"alerts": found, "targets": targets})
        return
    for alert in found:
        marks = [f"{name.replace('_', ' ')} {alert[name][:16].replace('T', ' ')}" for name in _TIMES if alert[name]]
        say("\n  ".join([f"#{alert['id']} {alert['title']} ({', '.join(marks)})", *alert["lines"]]) + "\n")
    if not found:
        say(wording(hub.settings)(message("alert.none_closed" if closed else "alert.none_open")) + "\n")
    if targets:
        columns = ("name", "delivered", "waiting", "dropped", "problem")
        headings = ("Target", "Last delivered", "Waiting", "Dropped", "Problem")
        print_table(headings, ([target[name] for name in columns] for target in targets))
    else:
        say(wording(hub.settings)(message("error.no_alert_target")))


@alerts.command("test")
def send_test(context: typer.Context, as_json: Json = False) -> None:
    """Send a test to every target now."""
    settings = load_settings(context)
    problems, text = delivery.send_test(settings, times.now()), wording(settings)
    if as_json:
        print_json([{"name": name, "problem": each and text(each)} for name, each in problems.items()])
    else:
        print_table(("Target", "Result"), ((name, text(p or message("alert.sent"))) for name, p in problems.items()))
    if failed := [name for name, problem in problems.items() if problem]:
        raise Failure("error.test_not_sent", targets=failed)


@alerts.command()
def acknowledge(context: typer.Context, number: Number) -> None:
    """Hear no more of an alert until it rises or clears."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        operations.acknowledge(connection, number, hub.now())
    say(wording(hub.settings)(message("alert.acknowledged", number=number)))


@alerts.command()
def snooze(context: typer.Context, number: Number, hours: Hours = 24) -> None:
    """Hear no more of an alert for some hours, unless it rises, and then be reminded."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        alert = operations.snooze(connection, number, hours, hub.now())
    key = "alert.snoozed" if alert.snoozed_until else "alert.snooze_ended"
    say(wording(hub.settings)(message(key, **_shown(alert, _ALERT_KEYS, hub.settings))))


def _shown(row: Alert | Target, keys: Sequence[str], settings: Settings) -> dict[str, Any]:
    """With its times in the hub's zone, to the second, and its messages worded."""

    def show(key: str, value: Any) -> Any:
        if value is not None and key in (*_TIMES, "delivered", "tried"):
            return times.iso(value - value % times.SECOND, settings.tz)
        if isinstance(value, list):
            return [show(key, each) for each in value]
        return wording(settings)(value) if isinstance(value, dict) else value

    return {key: show(key, getattr(row, key)) for key in keys}
