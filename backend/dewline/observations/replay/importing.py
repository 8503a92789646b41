"""The one operation behind `dewline replay` and the dashboard's uploads."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from dewline import stations, times
from dewline.agronomy.crops import Crops
from dewline.channels import SHOWN_VALUES
from dewline.db import Database
from dewline.errors import BadInput
from dewline.formats import Decoding, Reading, decode_block
from dewline.formats.detect.describe import describe
from dewline.formats.labels import station_ids
from dewline.formats.options import Need, Options, Undecided
from dewline.formats.words import unaccented
from dewline.locales import Message, message
from dewline.observations import derive, overlaps
from dewline.observations.replay import files, imports
from dewline.observations.replay.health import Health
from dewline.observations.replay.ordering import in_order_of_time
from dewline.observations.replay.plan import Piece, Plan, find_earlier, plan_source
from dewline.settings import Settings
from dewline.text import encodable
from dewline_edge.event import station_id_from

PREVIEW_ROWS = 10
# A job holds its results in memory until it commits, so the jobs also run after so much of a long file.
RUN_JOBS_EVERY = 90 * times.DAY
# With `Pace`, readings that fall due within this many seconds of each other are stored together.
_BEAT = 0.25
# So many readings of each block are enough to tell which channels a file has.
_CHANNEL_SAMPLE = 16


@dataclass
class Summary:
    """What a file was taken to be, and what became of it. The last four counts add up to `lines`."""

    plan: Plan
    id: int | None = None  # for `imports undo`
    first_reading: int | None = None
    last_reading: int | None = None
    readings: int = 0
    new_readings: int = 0
    blanked: int = 0  # values
    lines: int = 0
    stored: int = 0
    duplicate: int = 0
    ignored: int = 0
    rejected: int = 0
    channels: set[str] = field(default_factory=set)
    overlaps: list[Message] = field(default_factory=list)  # with what the station has from elsewhere

    def __post_init__(self) -> None:
        self.health = Health(self.plan)

    def count(self, piece: Piece, new_readings: int) -> None:
        self.health.add(piece)
        decoded = piece.decoded
        if decoded.readings:
            start, stop = derive.range_of(decoded.readings)
            self.first_reading = min(start, self.first_reading or start)
            self.last_reading = max(stop - 1, self.last_reading or start)
        for reading in map(Reading._make, decoded.readings[:: len(decoded.readings) // _CHANNEL_SAMPLE + 1]):
            given = {name for name, value in reading._asdict().items() if value is not None}
            self.channels |= {channel for channel, names in overlaps.VALUES_OF.items() if given.intersection(names)}
        in_readings = decoded.consumed - decoded.ignored - len(decoded.rejected)
        # Where a reading takes several lines, this shares them out evenly.
        stored = in_readings * new_readings // (len(decoded.readings) or 1)
        self.readings += len(decoded.readings)
        self.new_readings += new_readings
        self.blanked += decoded.blanked
        self.lines += decoded.consumed
        self.stored += stored
        self.duplicate += in_readings - stored
        self.ignored += decoded.ignored
        self.rejected += len(decoded.rejected)

    def worded(self, say: Callable[[Message], str]) -> dict[str, Any]:
        """What the command and the API both report. Times are still in milliseconds."""
        plan = (counts := vars(self).copy()).pop("plan")
        del counts["channels"], counts["health"]
        names = {"file": plan.source.name, "station": plan.station, "unused": plan.detected.unused}
        names |= {"sensor": ", ".join(plan.detected.chosen) or None}
        said = {
            "reasons": [each._asdict() | {"reason": say(each.reason)} for each in self.health.reasons],
            "warnings": list(map(say, self.health.warnings())),
            "overlaps": list(map(say, self.overlaps)),
            "notes": list(map(say, plan.detected.notes)),
        }
        return names | counts | describe(plan.decoding, plan.options, say) | said


def preview_rows(first: list[Reading], say: Callable[[Message], str]) -> list[dict[str, Any]]:
    """A value that the file gives in another form, such as a rain counter, is in `as_given`, under its own label."""
    forms = [name for names in overlaps.VALUES_OF.values() for name in names if name not in SHOWN_VALUES]
    labels = {name: say(message(f"form.{name}")) for name in forms if any(getattr(x, name) is not None for x in first)}
    return [
        {name: getattr(each, name) for name in ("n", "time", *SHOWN_VALUES)}
        | {"as_given": {label: getattr(each, name) for name, label in labels.items()}}
        for each in first
    ]


class HubParts(Protocol):
    db: Database
    settings: Settings
    crops: Crops
    now: Callable[[], int]

    def run_pending_jobs(self, *, with_user_jobs: bool = False) -> None: ...


class Importer:
    """One request to import: `plan` each file, `preview` or `store` each plan, then `finish`.

    `given` are the `station`, the `crop` and the Options. `first_field(crop)` makes a new station's field.
    """

    def __init__(self, hub: HubParts, first_field: Callable[[str], derive.OnFirstReading], **given: Any) -> None:
        self._hub, self._station = hub, given.pop("station", None)
        crop = given.pop("crop", None) or hub.settings.crop
        self._options, self._on_first_reading = Options(**given), first_field(crop)
        hub.crops.get(crop)
        if self._options.tz is not None:
            times.check_zone(self._options.tz)
        if self._station is not None and station_id_from(self._station) != self._station:
            raise BadInput("error.station.id", station=self._station[:80], example=station_id_from(self._station))

    def plan(
        self, path: Path, name: str | None = None, most_bytes: int = files.MOST_BYTES, *, asks: bool = False
    ) -> list[Plan]:
        """Raises Undecided, whose `needs` are the options to ask for. An upload's `name` is not that of its `path`.

        With `asks`, it also asks about two defaults that a script may rely on: a copy of an imported file makes a new
        station, and lines with no time are 10 s apart.
        """
        hub, name = self._hub, encodable(name or path.name or str(path))
        stem = Path(name.removesuffix(".gz")).stem
        with hub.db.read() as connection:
            # A station that the first release named after this file still gets it.
            ids = [self._station] if self._station else [station_ids(unaccented(stem))[1], station_id_from(stem)]
            known = next(filter(None, (stations.find(connection, each) for each in ids)), None)
        station, zone = (known.id, known.zone) if known else (ids[-1], hub.settings.tz)
        sources = files.sources_in(path, name, station, most_bytes, self._options.sheet)
        sources = [in_order_of_time(source) for source in sources]
        if asks and not (self._station or known):
            _ask_if_copy(hub.db, sources, station)
        plans = [plan_source(hub.db, source, station, self._options, zone, hub.now()) for source in sources]
        if asks:
            _ask_for_interval(plans)
        return plans

    def preview(self, plan: Plan) -> tuple[Summary, list[Reading]]:
        """The summary that storing would give if nothing were a duplicate, and the first readings."""
        summary, first = Summary(plan), list[Reading]()
        for piece in plan.pieces():
            summary.count(piece, len(piece.decoded.readings))
            first += map(Reading._make, piece.decoded.readings[: PREVIEW_ROWS - len(first)])
        self._find_overlaps(summary, plan.earlier.id if plan.earlier else None)
        return summary, first

    def store(self, plan: Plan, progress: Callable[[int], object], pace: "Pace | None" = None) -> Summary:
        """Store a block to a transaction, so that after an interruption the same file finishes the import.

        `progress` is told how many lines are done.
        """
        db, now = self._hub.db, self._hub.now()
        if plan.earlier is None and find_earlier(db, plan.source, plan.station)[0]:  # another file came first
            plan = plan_source(db, plan.source, plan.station, plan.options, plan.decoding.zone, now)
        writer, summary, derived = imports.Writer(db, plan, self._on_first_reading, now), Summary(plan), 0
        for piece in plan.pieces():
            if (covered := (summary.last_reading or 0) - (summary.first_reading or 0)) - derived > RUN_JOBS_EVERY:
                self._hub.run_pending_jobs()
                derived = covered
            added = 0
            for part in [] if writer.has(piece) else pace.parts(plan.decoding, piece) if pace else [piece]:
                added += writer.put(part, summary.rejected)
                progress(part.first + len(part.lines) - 1)
            summary.count(piece, added)
            progress(summary.lines)
        summary.id = writer.finish(summary.health.report())
        derive.finish(db, self._on_first_reading)
        self._find_overlaps(summary, summary.id)
        return summary

    def finish(self) -> None:
        self._hub.run_pending_jobs(with_user_jobs=True)

    def _find_overlaps(self, summary: Summary, number: int | None) -> None:
        first, last = summary.first_reading, summary.last_reading
        with self._hub.db.read() as connection:
            if (station := stations.find(connection, summary.plan.station)) and first is not None and last is not None:
                summary.overlaps += overlaps.of_import(connection, station, number, summary.channels, first, last + 1)


def _ask_if_copy(db: Database, sources: list[files.Source], new_station: str) -> None:
    for source in sources:
        if original := find_earlier(db, source, None)[0]:
            reason = message("need.copy", file=original.name, station=original.station)
            raise Undecided(source.name, [Need("station", reason, original.station, (original.station, new_station))])


def _ask_for_interval(plans: list[Plan]) -> None:
    for plan in plans:
        if plan.decoding.clock == "interval" and not (plan.options.interval or plan.earlier):
            need = Need("interval", message("need.interval"), "10s")
            raise Undecided(plan.source.name, [need], plan.detected.columns, plan.detected.sensors)


@dataclass
class Pace:
    """Plays a file's readings at `speed` times the speed at which they were taken."""

    speed: float
    clock: Callable[[], float]
    sleep: Callable[[float], None]
    before_sleep: Callable[[], None]  # by then, all that is due has been stored
    _origin: tuple[int, float] | None = None  # the first reading's time, and the clock then
    _woke: float = 0

    def parts(self, decoding: Decoding, piece: Piece) -> Iterator[Piece]:
        """Ever longer beginnings of a block, each with the readings that are due."""
        for n, time, *_ in piece.decoded.readings:
            if self._origin is None:
                self._origin, self._woke = (time, self.clock()), self.clock()
            due = self._origin[1] + abs(time - self._origin[0]) / times.SECOND / self.speed
            if due > self._woke:
                if begun := piece.lines[: n - piece.first]:
                    decoded = decode_block(decoding, begun, piece.first, piece.state, final=True)
                    yield piece._replace(lines=begun, decoded=decoded)
                self.before_sleep()
                self.sleep(max(due - self.clock(), self._woke + _BEAT - self.clock(), 0))
                self._woke = max(due, self.clock())
        yield piece
