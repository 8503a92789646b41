"""SimCast (Fry, Apple & Bruhn 1983): when the next spray against late blight of potato is due."""

from datetime import date
from functools import cache
from math import floor, inf
from typing import Any, Literal, NamedTuple

from dewline.agronomy.days import Day, runs
from dewline.agronomy.models import LastRecords, Level, Model, Period, Resistance, Step, joined, lower_bound
from dewline.locales import Message, message

_HUMID = 90
_SHORTEST_WAIT = 5  # days after a spray, in which no other is due
_ROWS = (range(3, 8), range(8, 13), range(13, 23), range(23, 28))  # °C


class Cultivar(NamedTuple):
    hours: tuple[tuple[int, ...], ...]  # for each of _ROWS: a humid run scores a blight unit for each that it reaches
    blight: int  # a spray is due from so many blight units
    fungicide: int  # or above so many fungicide units


_CULTIVARS: dict[Resistance, Cultivar] = {
    "susceptible": Cultivar(
        ((10, 13, 16, 19), (7, 8, 10, 11, 13, 16), (7, 7, 7, 7, 7, 10, 13), (7, 10, 13, 16, 19)), 30, 15
    ),
    "moderately-susceptible": Cultivar(((13,), (7, 10, 13, 16, 19), (7, 8, 9, 10, 11, 13), (10, 19)), 35, 20),
    "moderately-resistant": Cultivar(((19,), (10, 13, 16), (7, 8, 9, 10, 13), (16,)), 40, 25),
}
# From so many days after a spray: the fungicide units from so many millimetres of rain.
_WEATHERING = {
    1: {1: 4, 2: 5, 4: 6, 7: 7},
    2: {1: 3, 2: 4, 5: 5, 9: 6},
    3: {1: 3, 3: 4, 6: 5},
    4: {1: 3, 3: 4, 9: 5},
    6: {1: 3, 5: 4},
    10: {1: 2, 2: 3, 9: 4},
    15: {1: 2, 9: 3},
}


def blight_units(resistance: Resistance, hours: int, temperature: float) -> int:
    """What an unbroken run of humid hours scores at its mean temperature."""
    whole = floor(round(temperature, 6) + 0.5)
    rows = zip(_ROWS, _CULTIVARS[resistance].hours, strict=True)
    return sum(hours >= needed for row, steps in rows if whole in row for needed in steps)


def fungicide_units(days_since_spray: int, rain: float) -> int:
    """How much of a spray a day takes away. Rain counts in whole millimetres, from 1."""
    row = _WEATHERING[max(first for first in _WEATHERING if first <= days_since_spray)]
    return max(units for least, units in row.items() if rain + 0.5 >= least) if rain >= 1 else 1


@cache
def _most_blight_units(resistance: Resistance, hours: int) -> int:
    """What a stretch that was not all seen could score. Several short runs may score more than one long one."""
    return max(
        (
            blight_units(resistance, first, row[0]) + _most_blight_units(resistance, hours - first - 1)
            for first in range(1, hours + 1)
            for row in _ROWS
        ),
        default=0,
    )


class Sums(NamedTuple):
    """Since the last spray: what was measured, and the most that gaps could make it."""

    blight: int = 0
    fungicide: int = 0
    most_blight: int = 0
    most_fungicide: int = 0
    due_after: int | None = None  # the days from the spray to the one on which the next fell due


class SimCast(Model):
    """The value is the day's blight units, and the total their sum since the last spray."""

    wetness = True
    unit = "blight_units"

    type: Literal["simcast"]
    only_as_lead: bool = True

    def step(self, state: Any, day: Day, last: LastRecords) -> Step:
        value, most, infections = _score(day, last.resistance)
        if last.spray == day.date:
            # This day's night came before the spray, so the sums start again with the next.
            reason = message("risk.table.sprayed", date=day.date.isoformat())
            return Step(Sums(), value, 0, "low", reason, False, infections=infections)
        sums, cultivar = Sums(*state or ()), _CULTIVARS[last.resistance]
        sums = sums._replace(blight=sums.blight + value, most_blight=sums.most_blight + most)
        waited = (day.date - last.spray).days if last.spray else None
        if waited:
            rain = day.rain(last.rains.get(day.date))
            sums = sums._replace(
                fungicide=sums.fungicide + fungicide_units(waited, rain.depth),
                most_fungicide=sums.most_fungicide + fungicide_units(waited, rain.depth if rain.whole else inf),
            )
        level: Level = "low"
        parts = _describe(sums, cultivar, last.spray)
        if sums.blight >= cultivar.blight or sums.fungicide > cultivar.fungicide:
            level = "moderate" if waited and waited <= _SHORTEST_WAIT else "high"
            parts += [message("risk.simcast.wait", days=_SHORTEST_WAIT)] if level == "moderate" else []
            sums = sums._replace(due_after=sums.due_after or waited) if level == "high" else sums
        elif sums.most_blight >= cultivar.blight:
            level, parts = "unknown", [*parts, message("risk.could_be_higher")]
        elif sums.most_fungicide > cultivar.fungicide:
            level, parts = "unknown", [*parts, message("risk.rain.could_be_higher"), message("risk.rain.type_in")]
        step = Step(sums, value, sums.blight, level, joined(*parts), sums.most_blight > sums.blight)
        return step._replace(infections=infections, interval=sums.due_after)

    def thresholds(self, total: float) -> list[tuple[Level, float]]:
        return []  # they differ by cultivar, so each day's reason gives them

    def restarts(self, day: date, last: LastRecords) -> bool:
        return super().restarts(day, last) or last.spray == day


def _score(day: Day, resistance: Resistance) -> tuple[int, int, list[Period]]:
    """The day's blight units, the most that they could be, and the runs that scored."""
    pairs = list(zip(day.temperatures, day.humidities, strict=True))
    humid = [None if mean is None or humidity is None else humidity >= _HUMID for mean, humidity in pairs]

    def units(run: range) -> int:
        if any(humid[index] is None for index in run):
            return _most_blight_units(resistance, len(run))
        return blight_units(resistance, len(run), sum(pairs[index][0] or 0 for index in run) / len(run))

    scores = {run: units(run) for run in runs(each is True for each in humid)}
    most = sum(map(units, runs(each is not False for each in humid)))
    return sum(scores.values()), most, [day.period(run) for run, score in scores.items() if score]


def _describe(sums: Sums, cultivar: Cultivar, spray: date | None) -> list[Message]:
    blight = {"total": lower_bound(sums.blight, sums.most_blight > sums.blight), "threshold": cultivar.blight}
    if spray is None:
        return [message("risk.simcast.unsprayed", **blight)]
    fungicide = lower_bound(sums.fungicide, sums.most_fungicide > sums.fungicide)
    return [message("risk.simcast.sprayed", date=str(spray), fungicide=fungicide, most=cultivar.fungicide, **blight)]
