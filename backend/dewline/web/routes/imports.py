"""Importing a file: upload, preview, store, read again, and undo."""

from typing import Annotated, Literal

from pydantic import Field

from dewline import fields
from dewline.channels import SHOWN_VALUES
from dewline.formats.options import Options, Undecided
from dewline.observations.replay import imports, rereading
from dewline.observations.replay.importing import Importer, preview_rows
from dewline.web import uploads
from dewline.web.channel_fields import with_keys
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Limit, Name, Number, Offset, Page, Reply, Time, When, about
from dewline.web.uploads import Uploads

routes = Routes("Imports")


class ReadingOptions(Body):
    """Those of `dewline replay`. What is left out is left to the file."""

    tz: Name | None = None
    columns: Annotated[str, Field(max_length=2000)] | None = None
    start: When | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    units: Literal["c", "f"] | None = None
    scale: Literal["counts", "percent"] | None = None
    interval: Name | None = None


class RereadOptions(ReadingOptions):
    """What is left out stays as it was when the file was imported."""

    force: bool = Field(False, description="Go ahead even if readings are lost or move in time.")


class ImportOptions(ReadingOptions):
    """Those of `dewline replay`. What is left out is left to the file."""

    station: Name | None = None
    crop: Name | None = None

    def importer(self, call: Call) -> Importer:
        return Importer(call.hub, fields.first_field, **self.model_dump())


class Need(Reply):
    """An option without which the file cannot be read for certain."""

    option: str = about("One of the import's options.")
    reason: str
    example: str
    choices: list[str] = about("For `columns`, the file's own labels, which are empty if it has none.")


class ColumnSource(Reply):
    channel: str
    label: str
    unit: str


class Rejection(Reply):
    line: int
    reason: str


class ImportSummary(Reply):
    """What a file was taken to be. `stored`, `duplicate`, `ignored` and `rejected` add up to `lines`."""

    id: int | None = about("The import, once it is stored.")
    file: str
    station: str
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
    overlaps: list[str] = about("What the station already has for the same days, and which source is used there.")


@with_keys(SHOWN_VALUES)
class PreviewRow(Reply):
    n: int
    time: Time
    as_given: dict[str, float | None] = about("By label, the values in another form, such as a rain counter.")


class PreviewPart(ImportSummary):
    """Its counts are those that storing would give if nothing were a duplicate."""

    tz: str = about("The zone to show its times in.")
    rows: list[PreviewRow]


class Preview(Reply):
    needs: list[Need]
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
    try:
        plans = kept.plan(kept.get(id), importer)
    except Undecided as undecided:
        needs = [need._asdict() | {"reason": call.say(need.reason)} for need in undecided.needs]
        return Preview.model_validate({"needs": needs, "parts": []})
    parts = []
    for plan in plans:
        summary, rows = importer.preview(plan)
        parts.append(summary.worded(call.say) | {"tz": plan.decoding.zone, "rows": preview_rows(rows, call.say)})
    return Preview.model_validate({"needs": [], "parts": parts})


@routes.post("/api/internal/uploads/{id}/import", status=202)
def import_upload(call: Call, id: Name, body: ImportOptions) -> Upload:
    """Start the import. It goes on after this reply."""
    call.keep(Uploads).start(call.keep(Uploads).get(id), body.importer(call))
    return get_upload(call, id)


@routes.get("/api/v1/imports")
def list_imports(call: Call, station: Name | None = None, offset: Offset = 0, limit: Limit = 50) -> Page[Import]:
    """The imported files, newest first."""
    with call.hub.db.read() as connection:
        return Page[Import].of(imports.every(connection, station)[::-1], offset, limit, Import.model_validate)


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


def _upload(call: Call, upload: uploads.Upload) -> Upload:
    summaries = [summary.worded(call.say) for summary in upload.summaries]
    return Upload.model_validate(vars(upload) | {"summaries": summaries, "error": call.say_any(upload.error)})
