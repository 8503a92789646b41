"""`dewline field` and `dewline record`."""

from datetime import date
from typing import Annotated, Any

import typer
from typer import Context

from dewline import fields, stations
from dewline.agronomy.models.scouting import Use
from dewline.cli import common
from dewline.cli.common import Json, StationOption, open_hub, pick, say
from dewline.cli.risk import print_change
from dewline.errors import BadInput
from dewline.fields import Field, advice, records
from dewline.fields.records import Kind, Record
from dewline.hub import Hub
from dewline.locales import Message, message

field = common.group("List, add and change fields.")
record = common.group("Record sprays, scouting counts, a biofix and notes.")

Id = Annotated[str, typer.Argument(metavar="FIELD", help="The field's id.")]
CropOption = Annotated[str | None, typer.Option("--crop", metavar="CROP", help="One of `dewline field crops`.")]
_PLANTED = typer.Option(metavar="DATE", help="The planting date, or the start of a perennial's season.")
_HARVEST = typer.Option(metavar="DATE", help="The expected harvest, after which there is no advice.")
_USE = typer.Option(help="What the crop is grown for. Seed has stricter thresholds.")
_SHOWN = ("id", "name", "station", "crop", "planted", "harvest", "stage", "use", "confirmed")

Number = Annotated[int, typer.Argument(metavar="RECORD", help="Its number in `dewline record list`.")]
Date = Annotated[str | None, typer.Option("--date", metavar="DATE", help="When it was done (for a new record, today).")]
Note = Annotated[str | None, typer.Option("--note", metavar="TEXT", help="Anything worth keeping with it.")]
Stage = Annotated[str | None, typer.Option(metavar="STAGE", help="The growth stage at the count (the field's).")]
Targets = Annotated[list[str] | None, typer.Option(metavar="TARGET", help="A pest, a disease or `other`. Repeatable.")]
Models = Annotated[list[str] | None, typer.Option("--model", metavar="MODEL", help="Which to start, if several can.")]
Text = Annotated[str, typer.Argument(metavar="TEXT", help="The note.")]
OneField = Annotated[str | None, typer.Argument(metavar="[FIELD]", help="One field's records only.")]
WithRecords = Annotated[bool, typer.Option("--with-records", help="Delete its records too.")]


@field.command("list")
def list_fields(context: Context, station: StationOption = None, as_json: Json = False) -> None:
    """List the fields."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        found = fields.every(connection, station and stations.get(connection, station).id)
    shown = [pick(each, _SHOWN) for each in found]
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
    as_json: Json = False,
) -> None:
    """Add a field. One station may serve several."""
    values = _parse_dates({"planted": planted, "harvest": harvest, "stage": stage, "use": use})
    hub = open_hub(context)
    with hub.db.write() as connection:
        station = stations.named_or_only(connection, station).id
        added = fields.create(connection, hub.crops, name, station, crop or hub.settings.crop, **values)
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
    stage: Annotated[str | None, typer.Option(metavar="STAGE", help="The growth stage; '' unsets it.")] = None,
    use: Annotated[Use | None, _USE] = None,
    as_json: Json = False,
) -> None:
    """Change a field. Giving its dates confirms a field that was made with its station."""
    given = {"name": name, "station": station, "crop": crop, "planted": planted, "harvest": harvest, "use": use}
    values = _parse_dates(common.require_changes("field", given | {"stage": stage}))
    if stage == "":
        values["stage"] = None
    hub = open_hub(context)
    with hub.db.write() as connection:
        changed = fields.update(connection, hub.crops, field, **values)
    _print_field(hub, changed, as_json)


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
        found.append({"id": name, "name": words(crop.name), "models": [*crop.models], "stages": [*crop.stages]} | names)
    if as_json:
        common.print_json(found)
        return
    for each in found:
        say(f"{each.pop('id')}: {each.pop('name')}")
        for key, values in each.items():
            say(f"  {key:<7} {', '.join(values)}")


@record.command()
def spray(
    context: Context, field: Id, against: Targets = None, date: Date = None, note: Note = None, as_json: Json = False
) -> None:
    """Record a spray, and what it was against."""
    _add_record(context, field, "spray", date, as_json, targets=_split(against), note=note)


@record.command()
def count(
    context: Context,
    field: Id,
    target: Annotated[str, typer.Argument(metavar="TARGET", help="What was counted, such as stink_bug.")],
    value: Annotated[float, typer.Argument(metavar="VALUE", help="The mean of your samples.")],
    stage: Stage = None,
    date: Date = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Record a scouting count. One that reaches its threshold makes the pest high until the next."""
    _add_record(context, field, "count", date, as_json, targets=[target], value=value, stage=stage, note=note)


@record.command()
def biofix(
    context: Context, field: Id, model: Models = None, date: Date = None, note: Note = None, as_json: Json = False
) -> None:
    """Record the day from which a model counts, such as the first sustained catch of moths."""
    _add_record(context, field, "biofix", date, as_json, targets=_split(model), note=note)


@record.command()
def note(context: Context, field: Id, text: Text, date: Date = None, as_json: Json = False) -> None:
    """Record a note. It has no effect on the risk."""
    _add_record(context, field, "note", date, as_json, note=text)


@record.command("list")
def list_records(context: Context, field: OneField = None, as_json: Json = False) -> None:
    """List the records, oldest first."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        found = records.every(connection, field and fields.get(connection, field).id)
    if found and not as_json:
        rows = ((*each[:4], ", ".join(each.targets), _value(each), each.stage, each.note) for each in found)
        common.print_table(["Record", "Field", "Kind", "Date", "Targets", "Value", "Stage", "Note"], rows)
    else:
        common.print_result(hub.settings, as_json, found, message("command.no_record"))


@record.command("set")
def set_record(
    context: Context,
    number: Number,
    date: Date = None,
    target: Targets = None,
    value: Annotated[float | None, typer.Option(help="The count.")] = None,
    stage: Stage = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Correct a record."""
    given = {"date": date, "targets": _split(target), "value": value, "stage": stage, "note": note}
    values = _parse_dates(common.require_changes("record", given))
    hub = open_hub(context)
    with hub.db.write() as connection:
        changed = records.update(connection, hub.crops, hub.now(), number, **values)
    print_change(hub, changed.field, changed, _describe("command.record_corrected", changed), as_json)


@record.command("delete")
def delete_record(context: Context, number: Number, as_json: Json = False) -> None:
    """Delete a record."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        deleted = records.delete(connection, number)
    print_change(hub, deleted.field, deleted, _describe("command.record_deleted", deleted), as_json)


def _add_record(context: Context, field: str, kind: Kind, day: str | None, as_json: bool, **values: Any) -> None:
    hub = open_hub(context)
    with hub.db.write() as connection:
        added = records.add(connection, hub.crops, hub.now(), field, kind, **_parse_dates(values | {"date": day}))
        as_of = advice.get(connection, field, hub.now()).as_of
    summary = _describe("command.record_added", added)
    if kind in ("spray", "biofix") and as_of and as_of < added.date.isoformat():
        summary = message("command.record_too_late", added=summary, date=as_of)
    print_change(hub, field, added, summary, as_json)


def _parse_dates(options: dict[str, Any]) -> dict[str, Any]:
    for name in ("planted", "harvest", "date"):
        if (text := options.get(name)) is not None:
            try:
                options[name] = date.fromisoformat(text)
            except ValueError:
                raise BadInput("error.not_a_date", option=f"--{name}", text=text) from None
    return options


def _split(names: list[str] | None) -> list[str] | None:
    return [name.strip() for each in names for name in each.split(",")] if names else None


def _print_field(hub: Hub, field: Field, as_json: bool) -> None:
    shown = pick(field, _SHOWN)
    details = [message("command.season" if field.confirmed else "command.unconfirmed", **shown)]
    details += [message("command.stage", **shown)] if field.stage else []
    print_change(hub, field.id, shown, message("command.field", **shown, details=details), as_json)


def _value(record: Record) -> str:
    return "" if record.value is None else f"{record.value:g}"


def _describe(key: str, record: Record) -> Message:
    about = f"{', '.join(record.targets)} {_value(record)}".strip()
    return message(key, **record._asdict(), about=about and f" ({about})")
