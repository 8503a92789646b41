"""Which of a file's columns give rain, leaf wetness, wind and solar radiation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_low

from dewline import times
from dewline.channels import FIRST_VALUES
from dewline.formats.cells import quoted
from dewline.formats.decode.capture import PAUSE
from dewline.formats.decode.table import WATCHED
from dewline.formats.decode.values import Draft
from dewline.formats.decoding import DEGREES, VALUE, Column, Decoding
from dewline.formats.detect.columns import numbered
from dewline.formats.detect.roles import Detected
from dewline.formats.labels import SKIP, named_role, parse_told_columns, station_ids
from dewline.formats.options import Need, Options
from dewline.formats.stamps import Stamp
from dewline.formats.weather.choice import Candidate, Doubt, choose, context_of, is_telling
from dewline.formats.weather.names import claim
from dewline.formats.weather.shape import Shape
from dewline.formats.weather.units import CHANNEL_OF, ENERGIES
from dewline.formats.words import plain
from dewline.locales import message

_EXAMPLES = {
    "rain": ("rain:mm", "rain:in"),
    "leaf_wetness": ("leaf_wetness:percent", "leaf_wetness:0-15", "leaf_wetness:minutes"),
    "wind": ("wind:m/s", "wind:km/h", "wind:mph"),
    "solar": ("solar:w/m2",),
}
_ENOUGH_RAIN = 20  # values above zero, to show how a gauge counts
_MOST_STATIONS = 1000


class WeatherSurvey:
    """Follows every column that may give one of these channels through the file, and then chooses among them."""

    def __init__(self, guessed: Detected, options: Options) -> None:
        self._guessed, self._options = guessed, options
        decoding, told = guessed.decoding, {each.channel: each for each in parse_told_columns(options.columns)}
        self._is_table = decoding.payload == "table" and not decoding.has(VALUE)
        self._watched: dict[str, tuple[int, Candidate]] = {}  # by a role that only the survey uses
        for position, ((label, meant, _), role) in enumerate(zip(guessed.fields, guessed.roles, strict=True)):
            is_named = named_role(label, decoding.names) or named_role(numbered(position), decoding.names)
            if role == DEGREES:
                self._watched[DEGREES] = position, Candidate(label, Shape())
            elif role in CHANNEL_OF or (role == SKIP and not decoding.positions and not is_named and is_telling(meant)):
                said = told[CHANNEL_OF[role]] if role in CHANNEL_OF else None
                self._watched[f"{WATCHED}{position}"] = position, Candidate(label, Shape(), said, meant)
        self._shapes: dict[str, dict[str, Shape]] = {}  # by station, as a file may have several
        self._rain = [
            role for role, (_, each) in self._watched.items() if (c := claim(each.words)) and c.channel == "rain"
        ]

    def watching(self, decoding: Decoding) -> Decoding:
        """The decoding that puts the watched columns in each draft."""
        decoding = _without_weather(decoding)
        watched = [(role, *each) for role, each in self._watched.items() if role != DEGREES]
        if self._is_table:
            more = (Column(position, each.label, role, None) for role, position, each in watched)
            return replace(decoding, columns=(*decoding.columns, *more))
        labels = ((plain(each.label), role) for role, _, each in watched)
        return replace(decoding, labels=(*decoding.labels, *labels))

    def add(self, draft: Draft) -> None:
        if self._watched and len(self._shapes) < _MOST_STATIONS:
            shapes = self._shapes.setdefault(draft.fields.get("station", "").strip(), defaultdict(Shape))
            for role in self._watched:
                shapes[role].add(draft.fields.get(role, ""))

    @property
    def awaits_rain(self) -> bool:
        """Whether the file has been too dry so far to show how it gives rain."""
        shapes = (each[role] for each in self._shapes.values() for role in self._rain)
        return bool(self._rain) and all(shape.count - shape.zeros < _ENOUGH_RAIN for shape in shapes)

    def is_in_us_units(self) -> bool:
        """Whether the file's other columns are in °F, inches, mph and the like, and none is metric."""
        shapes = next(iter(self._shapes.values()), defaultdict(Shape))
        candidates = [each._replace(shape=shapes[role]) for role, (_, each) in self._watched.items()]
        labels = [each.meant for each in self._guessed.fields]
        return context_of(labels, candidates, degrees=None, is_cool=False, step=0, scale=None).system == "us"

    def finish(self, decoding: Decoding, stamps: Sequence[Stamp], is_cool: bool, needs: list[Need]) -> Detected:
        if not self._watched:
            return self._guessed._replace(decoding=decoding)
        kept = (s for name, s in self._shapes.items() if not decoding.only or decoding.only in station_ids(name))
        shapes = next(kept, defaultdict(Shape))
        for shape in shapes.values() if decoding.newest_first else ():
            shape.backwards()
        positions = [position for position, _ in self._watched.values()]
        candidates = [each._replace(shape=shapes[role]) for role, (_, each) in self._watched.items()]
        step = decoding.interval if decoding.clock == "interval" else _usual_step(stamps)
        degrees, scale = self._guessed.degrees or self._options.units, self._options.scale
        labels = [each.meant for each in self._guessed.fields]
        context = context_of(labels, candidates, degrees=degrees, is_cool=is_cool, step=step, scale=scale)
        chosen, doubts = choose(candidates, context)

        decoding = _without_weather(decoding)
        if self._is_table:
            more = (Column(positions[i], each.label, each.role, each.unit) for i, each in chosen.items())
            decoding = replace(decoding, columns=tuple(sorted((*decoding.columns, *more))))
        is_energy = any(each.unit in ENERGIES for each in chosen.values())
        decoding = replace(decoding, weather=tuple(chosen.values()), step=step if is_energy else decoding.step)

        # A file is not held up for a column that nobody asked for, unless it has nothing else.
        has_values = bool(chosen) or not set(decoding.roles).isdisjoint(FIRST_VALUES)
        told = {each.told.channel for each in candidates if each.told}
        notes, offers = list(self._guessed.notes), []
        keys = {column.name: column.key for column in self._guessed.columns}
        for doubt in doubts:
            reason = message(f"weather.doubt.{doubt.reason}", label=quoted(doubt.label))
            ways = [self._columns_with(doubt, role) for role in self._roles_for(doubt)]
            roles = tuple(self._roles_for(doubt))
            need = Need("columns", reason, " | ".join(ways), roles, (doubt.channel,), keys.get(doubt.label))
            if has_values and doubt.channel not in told:
                offers.append(need)
                notes.append(message("weather.unread", reason=reason, ways=[f"--columns {way}" for way in ways]))
            elif not any(each.option == "columns" for each in needs):
                needs.append(need)
        read = {each.label for each in chosen.values()}
        unused = [label for label in self._guessed.unused if label not in read]
        channels = {positions[i]: CHANNEL_OF[each.role] for i, each in chosen.items()}
        columns = (each._replace(role=channels.get(i, each.role)) for i, each in enumerate(self._guessed.columns))
        return self._guessed._replace(
            decoding=decoding, unused=tuple(unused), notes=tuple(notes), offers=tuple(offers), columns=tuple(columns)
        )

    @staticmethod
    def _roles_for(doubt: Doubt) -> Sequence[str]:
        if doubt.reason == "window":
            return ("rain:counter",)
        return ("rain:tips",) if (doubt.channel, doubt.reason) == ("rain", "scale") else _EXAMPLES[doubt.channel]

    def _columns_with(self, doubt: Doubt, role: str) -> str:
        """The user's `columns` option, with this role for the doubted column."""
        given = [each.strip() for each in (self._options.columns or "").split(",") if each]
        is_it = [each.rpartition("=")[2].partition(":")[0].strip().lower() == doubt.channel for each in given]
        if any(is_it):
            given = [
                "".join(each.rpartition("=")[:2]) + role if it else each for each, it in zip(given, is_it, strict=True)
            ]
        else:
            given.append(f"{plain(doubt.label)}={role}")
        return "'" + ",".join(given) + "'"


def _without_weather(decoding: Decoding) -> Decoding:
    columns = tuple(column for column in decoding.columns if column.role not in CHANNEL_OF)
    return replace(decoding, columns=columns, labels=tuple(x for x in decoding.labels if x[1] not in CHANNEL_OF))


def _usual_step(stamps: Sequence[Stamp]) -> int:
    """The time between readings, whichever way they run. A file too short to show it is taken to be hourly."""
    steps: list[int] = []
    for before, after in pairwise(stamps):
        gap = abs(after.time - before.time) % times.DAY
        if before.day != after.day or gap > PAUSE or not steps:
            steps.append(min(gap, times.DAY - gap) or (times.DAY if before.day != after.day else 0))
    return median_low([step for step in steps if step] or [times.HOUR])
