"""The last dry hours before the next infection period that no spray covers: the last chance for a protectant."""

from collections.abc import Sequence
from typing import NamedTuple

from dewline import times
from dewline.agronomy import days, wetness
from dewline.agronomy.cover import DRYING_TIME
from dewline.agronomy.models import Period, joined
from dewline.ahead.day import DayAhead
from dewline.ahead.supposing import Supposed
from dewline.locales import Message, message
from dewline.times import HOUR

LONGEST = 12 * HOUR  # of a longer dry spell, only the end is named


class DryHours(NamedTuple):
    target: str
    infection_from: int
    infection_to: int
    start: int | None  # None if the forecast has no dry spell between now and the infection
    stop: int | None
    summary: Message


def spells(forecast: Sequence[Supposed], wet_rh: float) -> list[Period]:
    """The runs of hours with no rain and dry leaves. An hour whose humidity or rain is missing is not dry."""
    if not forecast:
        return []
    starts = range(forecast[0].time, forecast[-1].time + HOUR, HOUR)
    dry = {
        time
        for time, _, humidity, rain in forecast
        if humidity is not None and humidity < wet_rh and rain is not None and rain < wetness.LEAST_RAIN
    }
    return [(starts[run[0]], starts[run[-1]] + HOUR) for run in days.runs(time in dry for time in starts)]


def before_infection(ahead: Sequence[DayAhead], dry: Sequence[Period], now: int, zone: str) -> DryHours | None:
    """None if the days have no such infection period. A spell must leave a spray the time to dry."""
    diseases = [target for day in ahead for target in day.targets if target.kind == "disease"]
    # A later day knows of a wash-off that an earlier one did not.
    covers = {(each.id, cover.start): cover for each in diseases for cover in each.covers}
    uncovered = [
        (start, stop, each)
        for each in diseases
        for start, stop in each.periods
        if start > now and not any(of == each.id and x.start <= start < x.stop for (of, _), x in covers.items())
    ]
    if not uncovered:
        return None
    start, stop, target = min(uncovered, key=lambda each: each[0])
    coming = message("ahead.dry.infection", name=target.name, time=times.iso(start, zone))
    for first, last in reversed(dry):
        last = min(last, start)
        first = max(first, last - LONGEST, times.hour_of(now, zone))
        if last - max(first, now) >= DRYING_TIME:
            said = message("ahead.dry.hours", first=times.iso(first, zone), last=times.iso(last, zone))
            return DryHours(target.id, start, stop, first, last, joined(coming, said))
    said = message("ahead.dry.none", hours=DRYING_TIME // HOUR)
    return DryHours(target.id, start, stop, None, None, joined(coming, said))
