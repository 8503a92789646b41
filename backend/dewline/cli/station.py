"""`dewline station`."""

from typing import Annotated, Any, Literal

import typer

from dewline import stations
from dewline.cli.common import Json, Zone, group, open_hub, print_json, print_table, say
from dewline.errors import BadInput
from dewline.observations.configure import configure
from dewline.stations import Station

station = group("List stations and change their settings.")

Id = Annotated[str, typer.Argument(metavar="ID", help="The station.")]
_SHOWN = ("id", "zone", "wet_rh", "columns", "units", "scale", "latitude", "longitude", "simulated")
_OPTIONAL = {"columns": ("columns",), "units": ("units",), "scale": ("scale",), "location": ("latitude", "longitude")}


@station.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List the stations with their settings."""
    with open_hub(context).db.read() as connection:
        found = [_shown(each) for each in stations.every(connection)]
    if as_json:
        print_json(found)
    elif found:
        print_table([name.capitalize().replace("_rh", " RH") for name in _SHOWN], ([*each.values()] for each in found))
    else:
        say("No station yet. One appears with its first line, or with `dewline station add`.")


@station.command()
def add(context: typer.Context, station: Id, tz: Zone = None, as_json: Json = False) -> None:
    """Add a station ahead of its first reading, to give it settings or fields."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        if stations.find(connection, station):
            raise BadInput(f"There is a station {station!r} already. `dewline station set` changes it.")
        added = stations.ensure(connection, station, tz or hub.settings.tz)
    _report(added, as_json)


@station.command("set")
def set_(
    context: typer.Context,
    station: Id,
    tz: Zone = None,
    wet_rh: Annotated[float | None, typer.Option(help="The humidity from which leaves count as wet (90).")] = None,
    columns: Annotated[
        str | None, typer.Option(help="For a sketch that sends bare numbers: temperature,humidity,-,soil.")
    ] = None,
    units: Annotated[Literal["c", "f"] | None, typer.Option(help="The sketch's temperature units.")] = None,
    scale: Annotated[Literal["counts", "percent"] | None, typer.Option(help="The sketch's soil and light.")] = None,
    latitude: Annotated[float | None, typer.Option(help="With --longitude, opts in to the forecast.")] = None,
    longitude: Annotated[float | None, typer.Option(help="In degrees; west is negative.")] = None,
    clear: Annotated[list[str] | None, typer.Option(help=f"Unset one of: {', '.join(_OPTIONAL)}.")] = None,
    as_json: Json = False,
) -> None:
    """Change a station's settings, and work out again whatever they alter."""
    given = {"zone": tz, "wet_rh": wet_rh, "columns": columns, "units": units, "scale": scale}
    given |= {"latitude": latitude, "longitude": longitude}
    values: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    for name in clear or ():
        if name not in _OPTIONAL:
            raise BadInput(f"--clear takes one of {', '.join(_OPTIONAL)}, not {name!r}.")
        values |= dict.fromkeys(_OPTIONAL[name])
    if not values:
        raise BadInput("Nothing to change. `dewline station set --help` lists the settings.")
    hub = open_hub(context)
    with hub.db.write() as connection:
        changed = configure(connection, station, **values)
    hub.run_pending_jobs()
    _report(changed, as_json)


def _shown(station: Station) -> dict[str, Any]:
    return {name: getattr(station, name) for name in _SHOWN}


def _report(station: Station, as_json: bool) -> None:
    if as_json:
        print_json(_shown(station))
    else:
        values = {name: value for name, value in _shown(station).items() if value not in (None, False)}
        say(f"Station {values.pop('id')}: " + ", ".join(f"{name} {value}" for name, value in values.items()))
