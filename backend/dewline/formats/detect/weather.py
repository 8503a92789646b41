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
from dewline.formats.decoding import Column, Decoding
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
        is_table = decoding.payload == "table"
        roles = {c.position: c.role for c in decoding.columns}
        self._watched: dict[str, tuple[int, Candidate]] = {}  # by a role that only the survey uses
        for position, label in enumerate(guessed.labels if decoding.reads_weather else ()):
            role = roles.get(position) if is_table else dict(decoding.labels).get(plain(label))
            is_free = role in (None, SKIP) and not decoding.positions and not named_role(label, decoding.names)
            if role in CHANNEL_OF or (is_free and is_telling(label)):
                said = told[CHANNEL_OF[role]] if role in CHANNEL_OF else None
                self._watched[f"{WATCHED}{position}"] = position, Candidate(label, Shape(), said)
        self._shapes: dict[str, dict[str, Shape]] = {}  # by station, as a file may have several
        self._rain = [
            role for role, (_, each) in self._watched.items() if (c := claim(plain(each.label))) and c.channel == "rain"
        ]

    def watching(self, decoding: Decoding) -> Decoding:
        """The decoding that puts the watched columns in each draft."""
        decoding = _without_weather(decoding)
        if decoding.payload == "table":
            more = (Column(position, each.label, role, None) for role, (position, each) in self._watched.items())
            return replace(decoding, columns=(*decoding.columns, *more))
        labels = ((plain(each.label), role) for role, (_, each) in self._watched.items())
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
        context = context_of(self._guessed.labels, candidates, degrees=degrees, is_cool=is_cool, step=step, scale=scale)
        chosen, doubts = choose(candidates, context)

        decoding = _without_weather(decoding)
        if decoding.payload == "table":
            more = (Column(positions[i], each.label, each.role, each.unit) for i, each in chosen.items())
            decoding = replace(decoding, columns=tuple(sorted((*decoding.columns, *more))))
        is_energy = any(each.unit in ENERGIES for each in chosen.values())
        decoding = replace(decoding, weather=tuple(chosen.values()), step=step if is_energy else decoding.step)

        # A file is not held up for a column that nobody asked for, unless it has nothing else.
        roles = [*(column.role for column in decoding.columns), *(role for _, role in decoding.labels)]
        has_values = bool(chosen) or not set(roles).isdisjoint(FIRST_VALUES)
        told = {each.told.channel for each in candidates if each.told}
        notes = []
        for doubt in doubts:
            reason = message(f"weather.doubt.{doubt.reason}", label=quoted(doubt.label))
            ways = [self._columns_with(doubt, role) for role in self._roles_for(doubt)]
            if has_values and doubt.channel not in told:
                notes.append(message("weather.unread", reason=reason, ways=[f"--columns {way}" for way in ways]))
            elif not any(need.option == "columns" for need in needs):
                needs.append(Need("columns", reason, " | ".join(ways)))
        read = {each.label for each in chosen.values()}
        unused = [label for label in self._guessed.unused if label not in read]
        return self._guessed._replace(decoding=decoding, unused=tuple(unused), notes=tuple(notes))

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
