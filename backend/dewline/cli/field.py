"""`dewline field`."""

from datetime import date
from typing import Annotated, Any

import typer

from dewline import fields, stations
from dewline.agronomy.crops import Crops
from dewline.agronomy.models.counts import Use
from dewline.cli.common import (
    Json,
    StationOption,
    group,
    load_settings,
    one_station,
    open_hub,
    print_json,
    print_table,
    say,
)
from dewline.cli.risk import as_date, report
from dewline.errors import BadInput
from dewline.fields import Field, records
from dewline.locales import render

field = group("List, add and change fields.")

Id = Annotated[str, typer.Argument(metavar="FIELD", help="The field's id.")]
CropOption = Annotated[str | None, typer.Option("--crop", metavar="CROP", help="One of `dewline field crops`.")]
Stage = Annotated[str | None, typer.Option(metavar="STAGE", help="The growth stage, such as R3.")]
_PLANTED = typer.Option(metavar="DATE", help="The planting date, or the start of a perennial's season.")
_HARVEST = typer.Option(metavar="DATE", help="The expected harvest, after which there is no advice.")
_USE = typer.Option(help="What the crop is grown for. Seed has stricter thresholds.")
_SHOWN = ("id", "name", "station", "crop", "planted", "harvest", "stage", "use", "confirmed")


@field.command("list")
def list_(context: typer.Context, station: StationOption = None, as_json: Json = False) -> None:
    """List the fields."""
    with open_hub(context).db.read() as connection:
        found = [_shown(each) for each in fields.every(connection, station and stations.get(connection, station).id)]
    if as_json:
        print_json(found)
    elif found:
        rows = ([*(each | {"confirmed": "yes" if each["confirmed"] else "no"}).values()] for each in found)
        print_table([name.capitalize() for name in _SHOWN], rows)
    else:
        say("No field yet. One appears with a station's first reading, or with `dewline field add`.")


@field.command()
def add(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What you call it. Its id is made from this.")],
    planted: Annotated[str, _PLANTED],
    harvest: Annotated[str, _HARVEST],
    station: StationOption = None,
    crop: CropOption = None,
    stage: Stage = None,
    use: Annotated[Use, _USE] = "grain",
    as_json: Json = False,
) -> None:
    """Add a field. One station may serve several."""
    season = as_date(planted, "--planted"), as_date(harvest, "--harvest")
    hub = open_hub(context)
    with hub.db.write() as connection:
        crops, crop = hub.crops, crop or hub.settings.crop
        added = fields.create(connection, crops, name, one_station(connection, station).id, crop, *season, stage, use)
    report(hub, added.id, _shown(added), _describe(added), as_json)


@field.command("set")
def set_(
    context: typer.Context,
    field: Id,
    name: Annotated[str | None, typer.Option(metavar="NAME", help="What you call it.")] = None,
    station: StationOption = None,
    crop: CropOption = None,
    planted: Annotated[str | None, _PLANTED] = None,
    harvest: Annotated[str | None, _HARVEST] = None,
    stage: Annotated[str | None, typer.Option(metavar="STAGE", help="The growth stage; '' unsets it.")] = None,
    use: Annotated[Use | None, _USE] = None,
    as_json: Json = False,
) -> None:
    """Change a field. Giving its dates confirms a field that was made with its station."""
    given = {"name": name, "station": station, "crop": crop, "planted": planted, "harvest": harvest, "use": use}
    values: dict[str, str | date | None] = {key: value for key, value in given.items() if value is not None}
    values |= {key: as_date(str(values[key]), f"--{key}") for key in ("planted", "harvest") if key in values}
    if stage is not None:
        values["stage"] = stage or None
    if not values:
        raise BadInput("Nothing to change. `dewline field set --help` lists what can be.")
    hub = open_hub(context)
    with hub.db.write() as connection:
        if planted and not harvest and not fields.get(connection, field).confirmed:
            raise BadInput("A planting date confirms the field, so give its expected harvest too, with --harvest.")
        changed = fields.update(connection, hub.crops, field, **values)
    report(hub, changed.id, _shown(changed), _describe(changed), as_json)


@field.command()
def delete(
    context: typer.Context,
    field: Id,
    with_records: Annotated[bool, typer.Option("--with-records", help="Delete its records too.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a field. The station's readings stay."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        recorded = len(records.every(connection, fields.get(connection, field).id))
        if recorded and not with_records:
            raise BadInput(f"The field {field} has records ({recorded}). Add --with-records to delete them with it.")
        deleted = fields.delete(connection, field)
    hub.run_pending_jobs()
    if as_json:
        print_json(_shown(deleted))
    else:
        say(f"Deleted the field {deleted.id}.")


@field.command()
def crops(context: typer.Context, as_json: Json = False) -> None:
    """List the crops with what each can record, and check your own crop files."""
    settings = load_settings(context)
    known = Crops(settings.data)
    if problems := known.problems():
        raise BadInput("\n".join(problems))
    found: list[dict[str, Any]] = []
    for name in known.names():
        crop = known.get(name)
        targets = {str(kind): [choice.id for choice in each] for kind, each in records.choices(crop).items() if each}
        title = render(crop.name, settings.language)
        found.append({"id": name, "name": title, "models": list(crop.models), "stages": list(crop.stages), **targets})
    if as_json:
        print_json(found)
        return
    for each in found:
        say(f"{each.pop('id')}: {each.pop('name')}")
        for key, names in each.items():
            say(f"  {key:<7} {', '.join(names)}")


def _shown(field: Field) -> dict[str, Any]:
    return {name: getattr(field, name) for name in _SHOWN}


def _describe(field: Field) -> str:
    season = f"{field.planted} to {field.harvest}" if field.confirmed else "not confirmed"
    stage = f", stage {field.stage}" if field.stage else ""
    return f"Field {field.id}: {field.crop} for {field.use} at station {field.station}, {season}{stage}."
