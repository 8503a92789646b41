"""`dewline password` and `dewline token`."""

import sys
from typing import Annotated

import typer

from dewline import times
from dewline.cli.common import Json, group, load_settings, print_json, print_table, say
from dewline.db.database import FILE_NAME, Database
from dewline.errors import BadInput
from dewline.settings import Settings
from dewline.web import access

token = group("Make, list and revoke API tokens.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="What the token is for, such as grafana.")]


def password(context: typer.Context) -> None:
    """Set the dashboard's password, typed or piped in. Every browser must then log in again."""
    settings = load_settings(context)
    if settings.password is not None:
        raise BadInput("The password is given by DEWLINE_PASSWORD or dewline.toml. Change it there, or remove it.")
    if sys.stdin.isatty():
        chosen = typer.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        chosen = sys.stdin.readline(2 * access.LONGEST_PASSWORD).rstrip("\r\n")
    hashed = access.hash_password(chosen)
    with _database(settings) as db, db.write() as connection:
        access.set_password_hash(connection, hashed)
    say("The password is set. A running hub asks for it from now on.")


@token.command()
def add(
    context: typer.Context,
    name: Name,
    read_only: Annotated[bool, typer.Option("--read-only", help="The token may change nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Make a token and print it. It cannot be shown again."""
    with _database(load_settings(context)) as db, db.write() as connection:
        secret = access.add_token(connection, name, times.now(), read_only=read_only)
    if as_json:
        print_json({"name": name, "read_only": read_only, "token": secret})
    else:
        say(secret)


@token.command("list")
def list_tokens(context: typer.Context, as_json: Json = False) -> None:
    """List the tokens by name."""
    settings = load_settings(context)
    with _database(settings) as db, db.read() as connection:
        found = access.tokens(connection)
    if as_json:
        print_json([each._asdict() | {"created": times.iso(each.created)} for each in found])
    elif found:
        rows = [
            (name, "read" if read_only else "read and write", times.to_datetime(created, settings.tz).date())
            for name, read_only, created in found
        ]
        print_table(("Name", "May", "Made"), rows)
    else:
        say("There are no tokens. `dewline token add NAME` makes one.")


@token.command()
def revoke(context: typer.Context, name: Name) -> None:
    """Stop a token from working, at once."""
    with _database(load_settings(context)) as db, db.write() as connection:
        access.revoke_token(connection, name)
    say(f"Revoked {name}.")


def _database(settings: Settings) -> Database:
    return Database(settings.data / FILE_NAME)
