"""`dewline settings`."""

from typing import Annotated

import typer

from dewline import settings as deployment
from dewline.cli.common import Json, group, load_settings, print_json, print_table, require_changes
from dewline.errors import BadInput
from dewline.settings import Settings

settings = group("Show or change the hub's language, units and quiet hours.")

Language = Annotated[str | None, typer.Option(metavar="CODE", help="Such as en, pt or es.")]
Units = Annotated[str | None, typer.Option(metavar="c|f", help="°C and mm, or °F and inches.")]
Quiet = Annotated[str | None, typer.Option(metavar="FROM-TO|off", help="Hold notifications, as in 21:00-06:00.")]


@settings.command("list")
def list_settings(context: typer.Context, as_json: Json = False) -> None:
    """Show them, and where each is set if it cannot be changed here."""
    _show(load_settings(context), as_json)


@settings.command("set")
def set_settings(
    context: typer.Context, language: Language = None, units: Units = None, quiet: Quiet = None, as_json: Json = False
) -> None:
    """Change them. A running hub follows at once."""
    changes = require_changes("settings", {"language": language, "units": units, "quiet": quiet})
    if changes.pop("quiet", None) is not None:
        changes |= dict(zip(("alerts.quiet_from", "alerts.quiet_to"), _quiet_hours(quiet or ""), strict=True))
    _show(deployment.choose(load_settings(context), changes), as_json)


def _quiet_hours(text: str) -> tuple[str | None, str | None]:
    if text == "off":
        return None, None
    start, dash, end = text.partition("-")
    if not dash:
        raise BadInput("error.quiet_option")
    return start.strip(), end.strip()


def _show(current: Settings, as_json: bool) -> None:
    rows = [(key, value, current.origins.get(key)) for key, value in current.choices.items()]
    if as_json:
        print_json([dict(zip(("name", "value", "origin"), row, strict=True)) for row in rows])
    else:
        print_table(("Setting", "Value", "Fixed by"), rows)
