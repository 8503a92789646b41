"""`dewline record`."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import Annotated, Any

import typer
from typer import Context

from dewline import fields
from dewline.cli import common, typed
from dewline.cli.common import Json, open_hub
from dewline.cli.risk import print_change
from dewline.fields import advice, record_text, records
from dewline.fields.records import Kind, Record
from dewline.hub import Hub
from dewline.locales import Message, message

record = common.group("Record sprays, counts, stages, rain, irrigation and notes.")

Id = Annotated[str, typer.Argument(metavar="FIELD", help="The field's id.")]
Number = Annotated[int, typer.Argument(metavar="RECORD", help="Its number in `dewline record list`.")]
Date = Annotated[str | None, typer.Option("--date", metavar="DATE", help="When it was done (for a new record, today).")]
Time = Annotated[str | None, typer.Option(metavar="HH:MM", help="A spray's time of day (without --date, now).")]
Note = Annotated[str | None, typer.Option("--note", metavar="TEXT", help="Anything worth keeping with it.")]
Stage = Annotated[str | None, typer.Option(metavar="STAGE", help="The growth stage (for a count, the field's).")]
Targets = Annotated[list[str] | None, typer.Option(metavar="TARGET", help="A pest, a disease or `other`. Repeatable.")]
Models = Annotated[list[str] | None, typer.Option("--model", metavar="MODEL", help="Which to start, if several can.")]
Product = Annotated[str | None, typer.Option(metavar="NAME", help="What you sprayed.")]
SprayKind = Annotated[str | None, typer.Option(metavar="protectant|systemic", help="Protectant unless you say.")]
Days = Annotated[int | None, typer.Option(metavar="N", help="The days between sprays that the label gives.")]
Depth = Annotated[str, typer.Argument(metavar="MM", help="Such as 12.5, 12,5 or 0.5in.")]
Text = Annotated[str, typer.Argument(metavar="TEXT", help="The note.")]
OneField = Annotated[str | None, typer.Argument(metavar="[FIELD]", help="One field's records only.")]
All = Annotated[bool, typer.Option("--all", help="Also the stages that `field set --stage` recorded.")]


@record.command()
def spray(
    context: Context,
    field: Id,
    against: Targets = None,
    product: Product = None,
    kind: SprayKind = None,
    days: Days = None,
    date: Date = None,
    time: Time = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Record a spray, and what it was against."""
    details = {"product": product, "spray_kind": kind, "days": days, "time": typed.time_of_day(time) if time else None}
    _add(open_hub(context), field, "spray", as_json, date=date, targets=_split(against), note=note, **details)


@record.command()
def count(
    context: Context,
    field: Id,
    target: Annotated[str, typer.Argument(metavar="TARGET", help="What was counted, such as stink_bug.")],
    value: Annotated[str, typer.Argument(metavar="VALUE", help="The mean of your samples.")],
    stage: Stage = None,
    date: Date = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Record a scouting count. One that reaches its threshold makes the pest high until the next."""
    values = {"targets": [target], "value": typed.number(value), "stage": stage}
    _add(open_hub(context), field, "count", as_json, date=date, note=note, **values)


@record.command()
def biofix(
    context: Context, field: Id, model: Models = None, date: Date = None, note: Note = None, as_json: Json = False
) -> None:
    """Record the day from which a model counts, such as the first sustained catch of moths."""
    _add(open_hub(context), field, "biofix", as_json, date=date, targets=_split(model), note=note)


@record.command()
def stage(
    context: Context,
    field: Id,
    stage: Annotated[str, typer.Argument(metavar="STAGE", help="One of the crop's, in `dewline field crops`.")],
    date: Date = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Record the growth stage that the crop has reached."""
    _add(open_hub(context), field, "stage", as_json, date=date, stage=stage, note=note)


@record.command()
def rain(
    context: Context, field: Id, depth: Depth, date: Date = None, note: Note = None, as_json: Json = False
) -> None:
    """Record rain from a gauge that you read yourself. A day's records add up, and 0 says that it was dry."""
    hub = open_hub(context)
    _add(hub, field, "rain", as_json, date=date, note=note, **typed.depth(depth, hub.settings.units))


@record.command()
def irrigation(
    context: Context, field: Id, depth: Depth, date: Date = None, note: Note = None, as_json: Json = False
) -> None:
    """Record the depth of water that reached the soil. A day's records add up."""
    hub = open_hub(context)
    _add(hub, field, "irrigation", as_json, date=date, note=note, **typed.depth(depth, hub.settings.units))


@record.command()
def note(context: Context, field: Id, text: Text, date: Date = None, as_json: Json = False) -> None:
    """Record a note. It has no effect on the risk."""
    _add(open_hub(context), field, "note", as_json, date=date, note=text)


@record.command("list")
def list_records(context: Context, field: OneField = None, everything: All = False, as_json: Json = False) -> None:
    """List the records, oldest first."""
    hub = open_hub(context)
    with hub.db.read() as connection:
        found = records.every(connection, field and fields.get(connection, field).id, from_field=everything)
        shown = [_shown(hub, connection, each) for each in found]
    if shown and not as_json:
        rows = (common.pick(each, ("id", "field", "kind", "date", "summary", "note")) for each in shown)
        common.print_table(["Record", "Field", "Kind", "Date", "Summary", "Note"], ([*row.values()] for row in rows))
    else:
        common.print_result(hub.settings, as_json, shown, message("command.no_record"))


@record.command("set", help="The same as `edit`.")
@record.command()
def edit(
    context: Context,
    number: Number,
    date: Date = None,
    target: Targets = None,
    value: Annotated[str | None, typer.Option(metavar="VALUE", help="The count, or the depth of water.")] = None,
    stage: Stage = None,
    product: Product = None,
    kind: SprayKind = None,
    days: Annotated[int | None, typer.Option(metavar="N", help="The label's days; 0 clears them.")] = None,
    time: Time = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Correct a record. '' clears a product, kind, time or note."""
    given: dict[str, object] = {"date": date, "targets": _split(target), "value": value, "stage": stage, "note": note}
    given |= {"product": product, "spray_kind": kind, "days": days, "time": time}
    values = typed.with_dates(common.require_changes("record", given))
    values |= {
        name: values[name] or None for name in ("stage", "product", "spray_kind", "days", "time") if name in values
    }
    values |= {"time": typed.time_of_day(time)} if time else {}
    hub = open_hub(context)

    def correct(connection: Connection) -> Record:
        if value is not None:
            is_depth = records.get(connection, number).kind in ("rain", "irrigation")
            values.update(typed.depth(value, hub.settings.units) if is_depth else {"value": typed.number(value)})
        return records.update(connection, hub.crops, hub.now(), number, **values)

    _change(hub, "corrected", correct, as_json)


@record.command("delete")
def delete_record(context: Context, number: Number, as_json: Json = False) -> None:
    """Delete a record."""
    _change(open_hub(context), "deleted", lambda connection: records.delete(connection, number), as_json)


def _add(hub: Hub, field: str, kind: Kind, as_json: bool, /, **options: Any) -> None:
    values = typed.with_dates(options)
    _change(hub, "added", lambda db: records.add(db, hub.crops, hub.now(), field, kind, **values), as_json)


def _change(hub: Hub, verb: str, operation: Callable[[Connection], Record], as_json: bool) -> None:
    with hub.db.write() as connection:
        changed = operation(connection)
        shown = _shown(hub, connection, changed)
        said = message(f"record.{verb}", id=str(changed.id), date=str(changed.date), summary=shown["summary"])
        said = _with_effect(hub, connection, changed, said) if verb == "added" else said
    print_change(hub, changed.field, shown, said, as_json)


def _with_effect(hub: Hub, connection: Connection, added: Record, said: Message) -> Message:
    """Add what a new record does that may surprise."""
    if added.kind in ("rain", "irrigation"):
        totals = records.rains if added.kind == "rain" else records.irrigations
        total = totals(fields.get(connection, added.field), records.every(connection, added.field))[added.date]
        return said if total == added.value else message("record.day_total", added=said, total=total)
    as_of = advice.get(connection, added.field, hub.now()).as_of
    if added.kind in ("spray", "biofix") and as_of and as_of < added.date.isoformat():
        return message("command.record_too_late", added=said, date=as_of)
    return said


def _shown(hub: Hub, connection: Connection, found: Record) -> dict[str, Any]:
    summary = record_text.summary(found, hub.crops.find(fields.get(connection, found.field).crop))
    shown = {name: value for name, value in found._asdict().items() if name != "stage_of"}
    return shown | {"summary": common.wording(hub.settings)(summary)}


def _split(names: list[str] | None) -> list[str] | None:
    return [name.strip() for each in names for name in each.split(",")] if names else None
