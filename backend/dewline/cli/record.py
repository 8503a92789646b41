"""`dewline record`."""

from typing import Annotated, Any

import typer

from dewline import fields
from dewline.cli.common import Json, group, open_hub, print_json, print_table, say
from dewline.cli.risk import as_date, report
from dewline.errors import BadInput
from dewline.fields import advice, records
from dewline.fields.records import Kind, Record

record = group("Record sprays, scouting counts, a biofix and notes.")

FieldId = Annotated[str, typer.Argument(metavar="FIELD", help="The field's id.")]
Number = Annotated[int, typer.Argument(metavar="RECORD", help="Its number in `dewline record list`.")]
Date = Annotated[str | None, typer.Option("--date", metavar="DATE", help="When it was done (today).")]
Note = Annotated[str | None, typer.Option("--note", metavar="TEXT", help="Anything worth keeping with it.")]
Stage = Annotated[str | None, typer.Option(metavar="STAGE", help="The growth stage at the count (the field's).")]


@record.command()
def spray(
    context: typer.Context,
    field: FieldId,
    against: Annotated[
        list[str] | None, typer.Option(metavar="TARGET", help="A pest or disease, or `other`. May be repeated.")
    ] = None,
    date: Date = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Record a spray, and what it was against."""
    _add(context, field, "spray", date, as_json, targets=_split(against), note=note)


@record.command()
def count(
    context: typer.Context,
    field: FieldId,
    target: Annotated[str, typer.Argument(metavar="TARGET", help="What was counted, such as stink_bug.")],
    value: Annotated[float, typer.Argument(metavar="VALUE", help="The mean of your samples.")],
    stage: Stage = None,
    date: Date = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Record a scouting count. One that reaches its threshold makes the pest high until the next."""
    _add(context, field, "count", date, as_json, targets=[target], value=value, stage=stage, note=note)


@record.command()
def biofix(
    context: typer.Context,
    field: FieldId,
    model: Annotated[
        list[str] | None, typer.Option("--model", metavar="MODEL", help="The model to start, if there is a choice.")
    ] = None,
    date: Date = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Record the day from which a model counts, such as the first sustained catch of moths."""
    _add(context, field, "biofix", date, as_json, targets=_split(model), note=note)


@record.command()
def note(
    context: typer.Context,
    field: FieldId,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The note.")],
    date: Date = None,
    as_json: Json = False,
) -> None:
    """Record a note. It has no effect on the risk."""
    _add(context, field, "note", date, as_json, note=text)


@record.command("list")
def list_(
    context: typer.Context,
    field: Annotated[str | None, typer.Argument(metavar="[FIELD]", help="One field's records only.")] = None,
    as_json: Json = False,
) -> None:
    """List the records, oldest first."""
    with open_hub(context).db.read() as connection:
        found = records.every(connection, field and fields.get(connection, field).id)
    if as_json:
        print_json(found)
    elif found:
        rows = ((*each[:4], ", ".join(each.targets), _value(each), each.stage, each.note) for each in found)
        print_table(["Record", "Field", "Kind", "Date", "Targets", "Value", "Stage", "Note"], rows)
    else:
        say("No record yet.")


@record.command("set")
def set_(
    context: typer.Context,
    number: Number,
    date: Annotated[str | None, typer.Option("--date", metavar="DATE", help="When it was done.")] = None,
    target: Annotated[
        list[str] | None, typer.Option("--target", metavar="TARGET", help="What it is about. May be repeated.")
    ] = None,
    value: Annotated[float | None, typer.Option(help="The count.")] = None,
    stage: Stage = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Correct a record."""
    day = None if date is None else as_date(date, "--date")
    given = {"date": day, "targets": _split(target), "value": value, "stage": stage, "note": note}
    values = {name: each for name, each in given.items() if each is not None}
    if not values:
        raise BadInput("Nothing to change. `dewline record set --help` lists what can be.")
    hub = open_hub(context)
    with hub.db.write() as connection:
        changed = records.update(connection, hub.crops, hub.now(), number, **values)
    report(hub, changed.field, changed, f"Corrected {_describe(changed)}", as_json)


@record.command()
def delete(context: typer.Context, number: Number, as_json: Json = False) -> None:
    """Delete a record."""
    hub = open_hub(context)
    with hub.db.write() as connection:
        deleted = records.delete(connection, number)
    report(hub, deleted.field, deleted, f"Deleted {_describe(deleted)}", as_json)


def _add(context: typer.Context, field: str, kind: Kind, date: str | None, as_json: bool, **values: Any) -> None:
    day = None if date is None else as_date(date, "--date")
    hub = open_hub(context)
    with hub.db.write() as connection:
        added = records.add(connection, hub.crops, hub.now(), field, kind, date=day, **values)
        as_of = advice.get(connection, field, hub.now()).as_of
    summary = f"Added {_describe(added)}"
    if kind in ("spray", "biofix") and as_of and as_of < added.date.isoformat():
        summary += f" The readings end on {as_of}, so it has no effect until later ones arrive. See --date."
    report(hub, field, added, summary, as_json)


def _split(names: list[str] | None) -> list[str] | None:
    return [name.strip() for each in names for name in each.split(",")] if names else None


def _value(record: Record) -> str:
    return "" if record.value is None else f"{record.value:g}"


def _describe(record: Record) -> str:
    about = f"{', '.join(record.targets)} {_value(record)}".strip()
    return f"record {record.id}: a {record.kind}{f' ({about})' if about else ''} on {record.date}."
