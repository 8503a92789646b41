"""`dewline password` and `dewline token`."""

import sys
from typing import Annotated

import typer

from dewline import times
from dewline.cli.common import Json, group, open_hub, print_result, print_table, say, wording
from dewline.locales import message
from dewline.web import access

token = group("Make, list and revoke API tokens.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="What the token is for, such as grafana.")]
ReadOnly = Annotated[bool, typer.Option("--read-only", help="The token may change nothing.")]
Station = Annotated[str | None, typer.Option(metavar="ID", help="It may send this station's lines, and nothing else.")]


def password(context: typer.Context) -> None:
    """Set the dashboard's password, typed or piped in. Every browser must then log in again."""
    hub = open_hub(context)
    access.require_changeable(hub.settings)
    if sys.stdin.isatty():
        chosen = typer.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        chosen = sys.stdin.readline(2 * access.LONGEST_PASSWORD).rstrip("\r\n")
    access.change_password(hub.db, hub.settings, chosen)
    say(wording(hub.settings)(message("access.password_set")))


@token.command()
def add(
    context: typer.Context, name: Name, read_only: ReadOnly = False, station: Station = None, as_json: Json = False
) -> None:
    """Make a token and print it. It cannot be shown again.

    With --station, give a weather console the path /push/TOKEN, or any other device the token as a bearer.
    """
    hub = open_hub(context)
    with hub.db.write() as connection:
        secret = access.add_token(connection, name, times.now(), read_only=read_only, station=station)
    shown = {"name": name, "read_only": read_only, "station": station, "token": secret}
    print_result(hub.settings, as_json, shown, secret)


@token.command("list")
def list_tokens(context: typer.Context, as_json: Json = False) -> None:
    """List the tokens by name."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        found = access.tokens(connection)
    if found and not as_json:
        made = {each: times.to_datetime(each.created, hub.settings.tz).date() for each in found}
        rows = [(each.name, _rights(each), day) for each, day in made.items()]
        print_table(("Name", "May", "Made"), rows)
    else:
        shown = [each._asdict() | {"created": times.iso(each.created)} for each in found]
        print_result(hub.settings, as_json, shown, message("access.no_tokens"))


@token.command()
def revoke(context: typer.Context, name: Name) -> None:
    """Stop a token from working, at once."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        access.revoke_token(connection, name)
    say(wording(hub.settings)(message("access.revoked", name=name)))


def _rights(token: access.Token) -> str:
    if token.station:
        return f"send lines of {token.station}"
    return "read" if token.read_only else "read and write"
