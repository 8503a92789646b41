"""A field's infection periods, rain, sprays and cover on one time axis, running on into the forecast."""

from collections.abc import Sequence
from datetime import date, timedelta
from sqlite3 import Connection
from typing import Literal, NamedTuple

from dewline import times
from dewline.agronomy import headlines, hindsight
from dewline.agronomy.cover import Cover
from dewline.agronomy.crops import Crop, Crops
from dewline.agronomy.days import MOST_MISSING_HOURS
from dewline.agronomy.decisions import rain_by_day, spans
from dewline.agronomy.models import Level
from dewline.ahead import days_ahead
from dewline.ahead.day import DayAhead
from dewline.errors import BadInput
from dewline.fields import Field, checks, decisions, records, seasons
from dewline.fields.records import Record
from dewline.locales import Message, message

USUAL_DAYS = 28

RainSource = Literal["gauge", "typed", "forecast"]


class RainDay(NamedTuple):
    date: date
    depth: float
    source: RainSource
    at_least: bool = False  # the gauge missed part of the day


class DayLevel(NamedTuple):
    date: str
    level: Level
    forecast: bool


class Infection(NamedTuple):
    start: int
    stop: int
    covered: bool
    forecast: bool  # some of it is still to come


class CoverLine(NamedTuple):
    cover: Cover
    summary: Message
    forecast: bool = False  # the forecast ends it sooner than what has been measured does


class TargetLine(NamedTuple):
    id: str
    name: Message
    kind: str
    days: Sequence[DayLevel]
    infections: Sequence[Infection]
    covers: Sequence[CoverLine]


class Timeline(NamedTuple):
    first: date
    last: date
    measured_to: int | None
    forecast: bool
    rain: Sequence[RainDay]
    sprays: Sequence[Record]
    targets: Sequence[TargetLine]


def of(
    connection: Connection, field: Field, crops: Crops, now: int, first: date | None = None, last: date | None = None
) -> Timeline:
    """By default the last four weeks, which for imported data are those of the data, and the days of the forecast."""
    crop, span = crops.get(field.crop), seasons.field_span(connection, field)
    measured_to = span[1] + times.HOUR if span else None
    recorded = records.of_this_season(field, records.every(connection, field.id))
    ahead = days_ahead.of_field(connection, field, crops, now).days
    present = min(field.today(span[1] if span and not field.live else now), field.harvest or date.max)
    first, last = _range(field, present, date.fromisoformat(ahead[-1].date) if ahead else present, first, last)
    ahead = [day for day in ahead if str(first) <= day.date <= str(last)]
    lines = (_line(connection, field, crop, target, first, last, ahead, measured_to or now) for target in crop.targets)
    return Timeline(
        first,
        last,
        measured_to,
        bool(ahead),
        _rain(connection, field, recorded, first, last, ahead),
        [each for each in recorded if each.kind == "spray" and first <= each.date <= last],
        [line for line in lines if line.days],
    )


def _range(field: Field, present: date, end: date, first: date | None, last: date | None) -> tuple[date, date]:
    longest = timedelta(days=checks.LONGEST_SEASON)
    if first is None:
        newest = min(last or present, present)
        first = newest - timedelta(days=USUAL_DAYS - 1)
        first = max(first, min(field.planted or first, newest))
    last = last or min(max(end, first), first + longest)
    if last < first:
        raise BadInput("error.timeline.order", first=str(first), last=str(last))
    if last - first > longest:
        raise BadInput("error.too_many_days", most=longest.days, first=str(first), last=str(last))
    return first, last


def _line(
    connection: Connection,
    field: Field,
    crop: Crop,
    target: str,
    first: date,
    last: date,
    ahead: Sequence[DayAhead],
    measured_to: int,
) -> TargetLine:
    (start, stop), today = _midnights(field, first, last), str(field.today(measured_to - 1))
    # A night belongs to the day on which it ends, so the day after the last has the last evening.
    decided = decisions.between(connection, field.id, target, first - timedelta(days=1), last + timedelta(days=1))
    coming = {day.date: each for day in ahead for each in day.targets if each.id == target}
    levels = {each.date: DayLevel(each.date, each.level, False) for each in decided}
    # Today keeps the level that the field shows now. The coming night has a level too, but from only its first hours.
    levels |= {day: DayLevel(day, each.level, True) for day, each in coming.items() if day > today or day not in levels}
    periods = [period for each in decided for period in each.periods]
    periods += [period for each in coming.values() for period in each.periods]
    expected = {(cover.start, cover.record): cover for each in coming.values() for cover in each.covers}
    covers = [_cover_line(each, expected.get((each.start, each.record), each)) for each in spans(decided)]
    return TargetLine(
        target,
        crop.targets[target],
        crop.kind_of(target),
        [levels[day] for day in sorted(levels) if str(first) <= day <= str(last)],
        [
            Infection(*each, forecast=each.stop > measured_to)
            for each in hindsight.infections(periods, (line.cover for line in covers))
            if each.start < stop and each.stop > start
        ],
        [line for line in covers if line.cover.start < stop and line.cover.stop >= start],
    )


def _cover_line(measured: Cover, expected: Cover) -> CoverLine:
    if measured.ended or expected.stop >= measured.stop:
        return CoverLine(measured, headlines.of_cover(measured))
    said = message("decision.cover.forecast", sprayed=expected.sprayed, until=expected.until)
    return CoverLine(expected._replace(ended=False), said, forecast=True)


def _rain(
    connection: Connection, field: Field, recorded: Sequence[Record], first: date, last: date, ahead: Sequence[DayAhead]
) -> list[RainDay]:
    """An amount that was typed in stands in place of the gauge's. A day of which nothing is known is left out."""
    measured = rain_by_day(decisions.gauge(connection, field, *_midnights(field, first, last)), field.zone)
    found = {
        day: RainDay(day, round(sum(depth for _, depth in hours), 1), "gauge", len(hours) < 24 - MOST_MISSING_HOURS)
        for day, hours in measured.items()
    }
    found |= {day: RainDay(day, depth, "typed") for day, depth in records.rains(field, recorded).items()}
    expected = [RainDay(date.fromisoformat(day.date), day.rain, "forecast") for day in ahead if day.rain is not None]
    return sorted((each for each in (*found.values(), *expected) if first <= each.date <= last), key=lambda x: x.date)


def _midnights(field: Field, first: date, last: date) -> tuple[int, int]:
    return times.start_of(first, field.zone), times.start_of(last + timedelta(days=1), field.zone)
