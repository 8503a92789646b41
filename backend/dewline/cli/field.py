"""`dewline field`."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import typer
from typer import Context

from dewline import fields, stations, times
from dewline.agronomy.models.scouting import Use
from dewline.cli import common, typed
from dewline.cli.common import Json, StationOption, open_hub, pick, say
from dewline.cli.risk import print_change
from dewline.errors import BadInput
from dewline.fields import Field, advice, checks, moves, records, season_report, succession
from dewline.hub import Hub
from dewline.locales import Message, message

field = common.group("List, add and change fields.")

Id = Annotated[str, typer.Argument(metavar="FIELD", help="The field's id.")]
CropOption = Annotated[str | None, typer.Option("--crop", metavar="CROP", help="One of `dewline field crops`.")]
_PLANTED = typer.Option(metavar="DATE", help="The planting date, or the start of a perennial's season.")
_HARVEST = typer.Option(metavar="DATE", help="The expected harvest, after which there is no advice.")
_USE = typer.Option(help="What the crop is grown for. Seed has stricter thresholds.")
_SHOWN = ("id", "name", "station", "crop", "planted", "harvest", "stage", "use", "confirmed")
_CHOICES = ("leads", "resistance", "maturity_group", "soil", "moves", "season_of")

Leads = Annotated[
    list[str] | None,
    typer.Option(metavar="TARGET=MODEL", help="The model that decides a target; TARGET= unsets it. Repeatable."),
]
Resistance = Annotated[
    str | None,
    typer.Option(
        metavar="CLASS",
        help="The cultivar's, to late blight: susceptible, moderately-susceptible or moderately-resistant.",
    ),
]
Group = Annotated[str | None, typer.Option(metavar="0-9", help="A soybean cultivar's maturity group; '' unsets it.")]
Soil = Annotated[
    str | None, typer.Option(metavar="TEXTURE", help="Such as sandy-loam. It starts the water balance; '' unsets it.")
]
WithRecords = Annotated[bool, typer.Option("--with-records", help="Delete its records too.")]


@field.command("list")
def list_fields(context: Context, station: StationOption = None, as_json: Json = False) -> None:
    """List the fields."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        found = fields.every(connection, station and stations.get(connection, station).id)
    shown = [pick(each, _SHOWN + _CHOICES if as_json else _SHOWN) for each in found]
    rows = shown if as_json else [each | {"confirmed": "yes" if each["confirmed"] else "no"} for each in shown]
    common.print_list(hub.settings, as_json, rows, message("command.no_field"))


@field.command()
def add(
    context: Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What you call it. Its id is made from this.")],
    planted: Annotated[str, _PLANTED],
    harvest: Annotated[str, _HARVEST],
    station: StationOption = None,
    crop: CropOption = None,
    stage: Annotated[str | None, typer.Option(metavar="STAGE", help="The growth stage, such as R3.")] = None,
    use: Annotated[Use, _USE] = "grain",
    lead: Leads = None,
    resistance: Resistance = None,
    maturity_group: Group = None,
    soil: Soil = None,
    as_json: Json = False,
) -> None:
    """Add a field. One station may serve several."""
    values = typed.with_dates({"planted": planted, "harvest": harvest, "stage": stage, "use": use})
    values |= _choices(lead, resistance=resistance, maturity_group=maturity_group, soil=soil)
    hub = open_hub(context)
    with hub.db.write() as connection:
        station = stations.named_or_only(connection, station).id
        added = fields.create(connection, hub.crops, name, station, crop or hub.settings.crop, now=hub.now(), **values)
    _print_field(hub, added, as_json)


@field.command("set")
def set_field(
    context: Context,
    field: Id,
    name: Annotated[str | None, typer.Option(metavar="NAME", help="What you call it.")] = None,
    station: StationOption = None,
    crop: CropOption = None,
    planted: Annotated[str | None, _PLANTED] = None,
    harvest: Annotated[str | None, _HARVEST] = None,
    stage: Annotated[
        str | None, typer.Option(metavar="STAGE", help="Record today's growth stage; '' deletes the season's.")
    ] = None,
    use: Annotated[Use | None, _USE] = None,
    lead: Leads = None,
    resistance: Resistance = None,
    maturity_group: Group = None,
    soil: Soil = None,
    as_json: Json = False,
) -> None:
    """Change a field. Giving its dates confirms a field that was made with its station."""
    given = {"name": name, "station": station, "crop": crop, "planted": planted, "harvest": harvest, "use": use}
    choices = _choices(lead, stage=stage, resistance=resistance, maturity_group=maturity_group, soil=soil)
    common.require_changes("field", given | {"choices": choices or None})
    values = typed.with_dates({name: value for name, value in given.items() if value is not None}) | choices
    hub = open_hub(context)
    with hub.db.write() as connection:
        changed = succession.change(connection, hub.crops, hub.now(), field, **values)
    _print_field(hub, changed.field, as_json, _effects(changed))


@field.command("next")
def next_season(
    context: Context,
    field: Id,
    planted: Annotated[str, _PLANTED],
    harvest: Annotated[str, _HARVEST],
    crop: CropOption = None,
    as_json: Json = False,
) -> None:
    """Start an ended field's next season. The last one is kept as a field of its own, with its records."""
    values = typed.with_dates({"planted": planted, "harvest": harvest} | ({"crop": crop} if crop else {}))
    hub = open_hub(context)
    with hub.db.write() as connection:
        changed = succession.start_next(connection, hub.crops, hub.now(), field, **values)
    _print_field(hub, changed.field, as_json, _effects(changed))


@field.command()
def move(
    context: Context,
    field: Id,
    station: Annotated[str | None, typer.Argument(metavar="STATION", help="The station that watches it now.")] = None,
    since: Annotated[str | None, typer.Option("--from", metavar="DATE", help="Its first day there.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last move.")] = False,
    as_json: Json = False,
) -> None:
    """Move a field to another station from a date. Before it, the field keeps the old station's hours."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        if undo and not (station or since):
            moved = moves.undo(connection, field)
        elif station and since and not undo:
            moved = moves.move(connection, hub.now(), field, station, typed.day("--from", since))
        else:
            raise BadInput("error.move.usage", field=field)
    _print_field(hub, moved, as_json)


@field.command("delete")
def delete_field(context: Context, field: Id, with_records: WithRecords = False, as_json: Json = False) -> None:
    """Delete a field. The station's readings stay."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        deleted = fields.delete(connection, field, with_records=with_records)
    hub.run_pending_jobs()
    common.print_result(hub.settings, as_json, pick(deleted, _SHOWN), message("command.field_deleted", field=field))


@field.command()
def crops(context: Context, as_json: Json = False) -> None:
    """List the crops with what each can record, and check your own crop files."""
    hub = open_hub(context)
    words = common.wording(hub.settings)
    if problems := hub.crops.problems():
        raise BadInput("\n".join(map(words, problems)))
    found: list[dict[str, Any]] = []
    for name in hub.crops.names():
        crop = hub.crops.get(name)
        names = {str(kind): [choice.id for choice in each] for kind, each in records.choices(crop).items() if each}
        leads = checks.possible_leads(crop).items()
        names |= (
            {"lead": pairs} if (pairs := [f"{key}={one}" for key, each in leads if each[1:] for one in each]) else {}
        )
        found.append({"id": name, "name": words(crop.name), "models": [*crop.models], "stages": [*crop.stages]} | names)
    if as_json:
        common.print_json(found)
        return
    for each in found:
        say(f"{each.pop('id')}: {each.pop('name')}")
        for key, values in each.items():
            say(f"  {key:<7} {', '.join(values)}")


@field.command()
def report(context: Context, field_id: Id, as_json: Json = False) -> None:
    """Show the season's uncovered infection periods, and the sprays that the advice called for."""
    hub = open_hub(context)
    hub.refresh_outdated()
    words = common.wording(hub.settings)
    with hub.db.read() as connection:
        chosen = fields.get(connection, field_id)
        found = season_report.of(connection, chosen, hub.crops.get(chosen.crop))
    local = partial(times.iso, zone=chosen.zone)
    shown: list[dict[str, Any]] = []
    for each in found.targets:
        periods = [{"from": local(period.start), "to": local(period.stop)} for period in each.uncovered]
        said = {name: words(getattr(each, name)) for name in ("name", "summary", "ending")}
        shown.append(each._asdict() | said | {"uncovered": periods})
    if as_json:
        common.print_json(shown)
        return
    for target in shown:
        say(f"{target['name']}: {target['summary']}")
        if target["watched"] and advice.status_of(chosen, hub.now()) == "ended":
            say(f"  {target['ending']}")
        for period in target["uncovered"]:
            say(f"  {words(message('decision.report.period', start=period['from'], stop=period['to']))}")
    say(words(found.method if shown else message("decision.report.empty")))


def _choices(leads: list[str] | None, **options: str | None) -> dict[str, Any]:
    """The options that were given, with None for those that '' unsets."""
    values: dict[str, Any] = {name: text or None for name, text in options.items() if text is not None}
    if values.get("maturity_group"):
        values["maturity_group"] = typed.number(values["maturity_group"])
    if leads == [""]:
        return values | {"leads": None}
    for text in leads or ():
        target, equals, model = (part.strip() for part in text.partition("="))
        if not equals:
            raise BadInput("error.typed.lead", text=text)
        values.setdefault("leads", {})[target] = model or None
    return values


def _effects(changed: succession.Changed) -> list[Message]:
    """What new dates did to the old season."""
    said = [message("season.kept", **pick(changed.kept, ("id", "name")))] if changed.kept else []
    return said + ([message("season.left_out", count=changed.left_out)] if changed.left_out else [])


def _print_field(hub: Hub, field: Field, as_json: bool, effects: Sequence[Message] = ()) -> None:
    shown = pick(field, _SHOWN + _CHOICES)
    details = [message("command.season" if field.confirmed else "command.unconfirmed", **shown)]
    details += [message("command.stage", **shown)] if field.stage else []
    details += [message("field.moved", station=station, date=str(day)) for day, station in field.moves]
    details += [message("field.lead", target=target, model=model) for target, model in field.leads.items()]
    details += [message(f"field.{name}", **shown) for name in ("maturity_group", "soil") if shown[name] is not None]
    details += [message("field.resistance", **shown)] if field.resistance != "susceptible" else []
    said = message("contents.sentences", parts=[message("command.field", **shown, details=details), *effects])
    print_change(hub, field.id, shown, said, as_json)
