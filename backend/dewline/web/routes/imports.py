"""Importing a file: upload, preview, store, read again, and undo."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal

from pydantic import Field

from dewline import fields
from dewline.channels import SHOWN_VALUES
from dewline.formats import options
from dewline.formats.detect.roles import Detected
from dewline.formats.options import Options, Undecided
from dewline.observations import streams
from dewline.observations.replay import health, imports, rereading
from dewline.observations.replay.importing import Importer, preview_rows
from dewline.observations.replay.plan import Plan, options_of
from dewline.web import uploads
from dewline.web.channel_fields import with_keys
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Name, Number, Offset, Page, Reply, Time, When, about
from dewline.web.uploads import Uploads

routes = Routes("Imports")

_CHART_POINTS = 500


class ReadingOptions(Body):
    """Those of `dewline replay`. What is left out is left to the file."""

    tz: Name | None = None
    columns: Annotated[str, Field(max_length=2000)] | None = None
    start: When | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    units: Literal["c", "f", "mixed"] | None = None
    scale: Literal["counts", "percent"] | None = None
    interval: Name | None = None
    sensor: Annotated[str, Field(max_length=2000)] | None = None


class RereadOptions(ReadingOptions):
    """What is left out stays as it was when the file was imported."""

    force: bool = Field(False, description="Go ahead even if readings are lost or move in time.")


class ImportOptions(ReadingOptions):
    """Those of `dewline replay`. What is left out is left to the file."""

    station: Name | None = None
    crop: Name | None = None
    sheet: Name | None = None

    def importer(self, call: Call) -> Importer:
        return Importer(call.hub, fields.first_field, **self.model_dump())


class Need(Reply):
    """An option without which the file cannot be read for certain."""

    option: str = about("One of the import's options.")
    reason: str
    example: str
    choices: list[str] = about("The option's possible values. For `columns`: the labels, or the roles for `column`.")
    channels: list[str] = about("For `columns`, the channels that are in question.")
    column: str | None = about("The key of a column whose unit is in question. Answer with `KEY=CHOICE` in `columns`.")


class FileColumn(Reply):
    """A column of a table, a JSON key or a label."""

    key: str = about("Its name in `columns`, as in `KEY=temperature,KEY=humidity,KEY=-`.")
    name: str = about("As written. It is empty in a table with no header.")
    values: list[str] = about("The first few, as written.")
    role: str | None = about("The channel that it is read as, or `time`.")


class FileSensor(Reply):
    """One of several in a file."""

    name: str = about("Its name in `sensor`, which may list several with commas.")
    lines: int
    first: dict[str, str] = about("By channel, its first value as written.")


class ColumnSource(Reply):
    channel: str
    label: str
    unit: str


class Rejection(Reply):
    line: int
    reason: str
    text: str = about("The raw line, or its beginning.")


class ImportSummary(Reply):
    """What a file was taken to be. `stored`, `duplicate`, `ignored` and `rejected` add up to `lines`."""

    id: int | None = about("The import, once it is stored.")
    file: str
    station: str
    sensor: str | None = about("The one that is read, if the file names it.")
    format: str
    columns: list[ColumnSource]
    unused: list[str] = about("The labels of numbers that are not read.")
    notes: list[str] = about("Why a channel that the file seems to have is not read, and how to have it read.")
    time: str = about("Where the times come from.")
    zone: str = about("The zone that they are taken to be in, in words.")
    first_reading: Time | None
    last_reading: Time | None
    readings: int
    blanked: int = about("Impossible or unreadable values.")
    lines: int
    stored: int
    duplicate: int
    ignored: int
    rejected: int
    reasons: list[Rejection] = about("For the first few rejected lines.")
    warnings: list[str] = about("Why it may not be outdoor weather, or may be misread.")
    overlaps: list[str] = about("What the station already has for the same days, and which source is used there.")


@with_keys(SHOWN_VALUES)
class PreviewRow(Reply):
    n: int
    time: Time
    as_given: dict[str, float | None] = about("By label, the values in another form, such as a rain counter.")


class ChartPoint(Reply):
    time: Time
    temperature: float | None
    humidity: float | None


class PreviewPart(ImportSummary):
    """Its counts are those that storing would give if nothing were a duplicate."""

    tz: str = about("The zone to show its times in.")
    rows: list[PreviewRow]
    offers: list[Need] = about("Questions that may be left open. Their columns are then not read, as `notes` say.")
    chart: list[ChartPoint] = about("Some hundreds of readings from all over the file, in order of time.")


class Preview(Reply):
    needs: list[Need]
    columns: list[FileColumn] = about("None until any sensor or sheet has been chosen.")
    sensors: list[FileSensor] = about("None unless there are several.")
    parts: list[PreviewPart] = about("None while there are `needs`. Then one, or several for an export of raw lines.")


class Upload(Reply):
    id: str
    name: str
    size: int
    state: uploads.State
    done: int = about("Lines stored so far, of `total`.")
    total: int
    summaries: list[ImportSummary]
    error: str | None


class Import(Reply):
    id: int
    file: str
    station: str
    imported: Time
    first_reading: Time | None
    last_reading: Time | None
    lines: int
    rejected: int
    reasons: list[Rejection] = about("For the first few rejected lines.")
    warnings: list[str] = about("Why it may not be outdoor weather, or may be misread.")
    tz: str | None = about("The zone that its times were taken to be in. Null if they state their own.")
    columns: str | None = about("The option that it was read with.")


class Reread(Reply):
    """How an import's readings differ from before."""

    id: int
    file: str
    station: str
    readings: int
    new_readings: int
    lost_readings: int
    moved_readings: int = about("To another time.")
    gained: dict[str, int] = about("For each channel, a number of values, as are `changed` and `lost`.")
    changed: dict[str, int]
    lost: dict[str, int]
    unused: list[str] = about("The labels of numbers that are still not read.")
    summary: str


@routes.post("/api/internal/uploads", status=201, takes="application/octet-stream", most_bytes=uploads.MOST_BYTES)
def add_upload(call: Call, name: Annotated[str, Field(min_length=1, max_length=255)]) -> Upload:
    """Send a file of up to 64 MiB as the body. Nothing is imported yet."""
    shown = "".join(filter(str.isprintable, name.replace("\\", "/").rpartition("/")[2])) or "upload"
    return _upload(call, call.keep(Uploads).add(shown, call.request.stream))


@routes.get("/api/internal/uploads/{id}")
def get_upload(call: Call, id: Name) -> Upload:
    """How far its import has come."""
    return _upload(call, call.keep(Uploads).get(id))


@routes.post("/api/internal/uploads/{id}/preview")
def preview_upload(call: Call, id: Name, body: ImportOptions) -> Preview:
    """The file as it would be understood with these options, or the options that it still needs."""
    kept, importer = call.keep(Uploads), body.importer(call)
    return _preview(call, importer, lambda: kept.plan(kept.get(id), importer))


@routes.post("/api/internal/uploads/{id}/import", status=202)
def import_upload(call: Call, id: Name, body: ImportOptions) -> Upload:
    """Start the import. It goes on after this reply."""
    call.keep(Uploads).start(call.keep(Uploads).get(id), body.importer(call))
    return get_upload(call, id)


@routes.get("/api/v1/imports")
def list_imports(call: Call, station: Name | None = None, offset: Offset = 0, limit: Limit = 50) -> Page[Import]:
    """The imported files, newest first."""
    with call.hub.db.read() as connection:
        by_id = {stream.id: stream for stream in streams.every(connection, station)}
        found = imports.every(connection, station)[::-1]
    return Page[Import].of(found, offset, limit, lambda each: _import(call, each, by_id[each.id]))


@routes.post("/api/internal/imports/{id}/preview")
def preview_reread(call: Call, id: Number, body: ReadingOptions) -> Preview:
    """An import as it would be read again with these options, or the options that it still needs."""
    with call.hub.db.read() as connection:
        stream = imports.get(connection, id)
    given, importer = Options(**body.model_dump()), Importer(call.hub, fields.first_field)
    return _preview(call, importer, lambda: [rereading.plan_reread(call.hub.db, stream, given)])


@routes.post("/api/v1/imports/{id}/reread")
def reread_import(call: Call, id: Number, body: RereadOptions) -> Reread:
    """Read an import again from its stored lines, to gain what was not read before, such as rain."""
    given = Options(**body.model_dump(exclude={"force"}))
    with call.keep(Uploads).alone():
        result = rereading.reread(call.hub.db, id, given, call.hub.on_first_reading, force=body.force)
    call.run_pending_jobs()
    return Reread(**result.worded(call.say))


@routes.delete("/api/v1/imports/{id}")
def undo_import(call: Call, id: Number) -> None:
    """Take an import back, with all that was derived from it."""
    with call.keep(Uploads).alone():
        imports.undo(call.hub.db, id, call.hub.on_first_reading)
    call.run_pending_jobs()


def _preview(call: Call, importer: Importer, plan: Callable[[], list[Plan]]) -> Preview:
    found: Undecided | Detected
    try:
        plans = plan()
    except Undecided as undecided:
        found, plans = undecided, []
    else:
        found = plans[0].detected
    return Preview.model_validate(
        {
            "needs": [] if plans else _worded(call, found.needs),
            "columns": [each._asdict() for each in found.columns],
            "sensors": [each._asdict() for each in found.sensors],
            "parts": [_part(call, importer, each) for each in plans],
        }
    )


def _part(call: Call, importer: Importer, plan: Plan) -> dict[str, Any]:
    summary, rows = importer.preview(plan)
    return summary.worded(call.say) | {
        "tz": plan.decoding.zone,
        "rows": preview_rows(rows, call.say),
        "offers": _worded(call, plan.detected.offers),
        "chart": [each._asdict() for each in summary.health.check.sample(_CHART_POINTS)],
    }


def _worded(call: Call, said: Iterable[options.Need | health.Rejection]) -> list[dict[str, Any]]:
    return [each._asdict() | {"reason": call.say(each.reason)} for each in said]


def _import(call: Call, found: imports.Import, stream: streams.Stream) -> Import:
    warnings, reasons = health.stored(stream.report)
    problems = {"reasons": _worded(call, reasons), "warnings": [*map(call.say, warnings)]}
    read_with = {"tz": rereading.assumed_zone(call.hub.db, stream), "columns": options_of(stream).columns}
    return Import.model_validate(found._asdict() | problems | read_with)


def _upload(call: Call, upload: uploads.Upload) -> Upload:
    summaries = [summary.worded(call.say) for summary in upload.summaries]
    return Upload.model_validate(vars(upload) | {"summaries": summaries, "error": call.say_any(upload.error)})
