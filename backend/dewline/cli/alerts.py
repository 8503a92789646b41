"""`dewline alerts`."""

import sys
from collections.abc import Mapping
from typing import Annotated, Any

import typer

from dewline import times
from dewline.alerts import delivery, guided, operations, targets
from dewline.alerts.state import Alert
from dewline.cli.common import Json, group, open_hub, pick, print_json, print_result, print_table, say, wording
from dewline.errors import BadInput, Failure
from dewline.locales import message
from dewline.settings import Settings

alerts = group("List alerts, quieten one, and add, test or remove the targets that they are sent to.")

Number = Annotated[int, typer.Argument(metavar="ID", min=0, max=2**53, help="The alert's number in the list.")]
Closed = Annotated[bool, typer.Option("--closed", help="List those that have closed instead.")]
Hours = Annotated[float, typer.Option(metavar="N", help="How long; 0 ends a snooze.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The target's name, such as Ana's phone.")]
AnyName = Annotated[str | None, typer.Argument(metavar="[NAME]", help="One target. By default, all.")]
NewName = Annotated[str, typer.Argument(metavar="NEW_NAME")]
KindOption = Annotated[guided.Kind, typer.Option("--kind", help="apprise takes any Apprise URL.")]
Server = Annotated[str | None, typer.Option(metavar="HOST[:PORT]", help="Your own ntfy server, or the mail server.")]
Chat = Annotated[str | None, typer.Option(metavar="ID", help="Telegram's chat. By default, whoever wrote to the bot.")]
Account = Annotated[str | None, typer.Option(metavar="ADDRESS", help="The e-mail account to send from.")]
To = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Where to send e-mail. By default, to the account.")]
_SECRETS = {"telegram": "The bot's token", "email": "The account's password", "apprise": "The Apprise URL"}
_OPTIONS = {"ntfy": ("server",), "telegram": ("chat",), "email": ("server", "account", "to"), "apprise": ()}
_TIMES = ("since", "closed", "acknowledged", "snoozed_until")
_ALERT_KEYS = ("id", "kind", "station", "field", "level", "current", "title", "lines", "cleared", *_TIMES)


@alerts.command("list")
def list_alerts(context: typer.Context, closed: Closed = False, as_json: Json = False) -> None:
    """List the open alerts, and how sending to each target is going."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        found = [_shown_alert(each, hub.settings) for each in operations.every(connection, closed=closed)]
        sending = [_shown(each.shown, hub.settings) for each in targets.with_progress(connection, hub.settings)]
    if as_json:
        print_json({"alerts": found, "targets": sending})
        return
    for alert in found:
        marks = [f"{name.replace('_', ' ')} {alert[name][:16].replace('T', ' ')}" for name in _TIMES if alert[name]]
        say("\n  ".join([f"#{alert['id']} {alert['title']} ({', '.join(marks)})", *alert["lines"]]) + "\n")
    if not found:
        say(wording(hub.settings)(message("alert.none_closed" if closed else "alert.none_open")) + "\n")
    if sending:
        columns = ("name", "origin", "delivered", "tested", "waiting", "dropped", "problem")
        headings = ("Target", "Fixed by", "Last delivered", "Last test", "Waiting", "Dropped", "Problem")
        print_table(headings, ([target[name] for name in columns] for target in sending))
    else:
        say(wording(hub.settings)(message("error.no_alert_target")))


@alerts.command()
def add(
    context: typer.Context,
    name: Name,
    kind: KindOption = "ntfy",
    server: Server = None,
    chat: Chat = None,
    account: Account = None,
    to: To = None,
    as_json: Json = False,
) -> None:
    """Add a target. A token, password or URL is typed or piped in, since other users could read an argument."""
    hub, options = open_hub(context), {"server": server, "chat": chat, "account": account, "to": to}
    for option in (each for each, value in options.items() if value and each not in _OPTIONS[kind]):
        raise BadInput("error.target.option", option=option, kind=kind)
    answers = guided.Answers(kind, _ask(_SECRETS[kind]) if kind in _SECRETS else None, **options)
    url, subscription = guided.url_for(answers, hub.settings.ca_file)
    added = targets.add(hub.db, hub.settings, name, url, hub.now())
    shown = {"name": added.name, "link": subscription and subscription.link}
    print_result(hub.settings, as_json, shown, message("alert.target.added", name=added.name))
    if subscription and not as_json:
        say(wording(hub.settings)(message("alert.target.subscribe", link=subscription.link)))
        if sys.stdout.isatty():
            import segno  # not at the top: no other command needs it

            segno.make_qr(subscription.link).terminal(compact=True)


@alerts.command()
def rename(context: typer.Context, name: Name, new_name: NewName) -> None:
    """Give a target another name."""
    settings = open_hub(context).settings
    say(wording(settings)(message("alert.target.renamed", name=targets.rename(settings, name, new_name).name)))


@alerts.command()
def remove(context: typer.Context, name: Name) -> None:
    """Remove a target, with what waits for it."""
    hub = open_hub(context)
    targets.remove(hub.db, hub.settings, name, hub.now())
    say(wording(hub.settings)(message("alert.target.removed", name=name)))


@alerts.command("test")
def send_test(context: typer.Context, name: AnyName = None, as_json: Json = False) -> None:
    """Send a test now."""
    hub = open_hub(context)
    problems, text = delivery.send_test(hub.db, hub.settings, hub.now(), name), wording(hub.settings)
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
    say(wording(hub.settings)(message(key, **_shown_alert(alert, hub.settings))))


def _ask(question: str) -> str:
    if sys.stdin.isatty():
        return str(typer.prompt(question, hide_input=True))
    return sys.stdin.readline(2 * targets.LONGEST_URL)


def _shown_alert(alert: Alert, settings: Settings) -> dict[str, Any]:
    return _shown(pick(alert, _ALERT_KEYS), settings)


def _shown(row: Mapping[str, Any], settings: Settings) -> dict[str, Any]:
    """With its times in the hub's zone, to the second, and its messages worded."""

    def show(key: str, value: Any) -> Any:
        if value is not None and key in (*_TIMES, "delivered", "tried", "tested"):
            return times.iso(value - value % times.SECOND, settings.tz)
        if isinstance(value, list):
            return [show(key, each) for each in value]
        return wording(settings)(value) if isinstance(value, dict) else value

    return {key: show(key, value) for key, value in row.items()}
