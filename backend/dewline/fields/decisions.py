"""Each target's decision on each day of a field, and what those are made from."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from heapq import merge
from sqlite3 import Connection
from typing import Any, NamedTuple

from dewline import fields, times
from dewline.agronomy import decisions, gaps, target_risk, versions
from dewline.agronomy.cover import Cover, Spray
from dewline.agronomy.crops import Crop
from dewline.agronomy.decisions import Decision, Diary, Infections
from dewline.agronomy.seen import Sample, Seen
from dewline.agronomy.target_risk import TargetRisk
from dewline.agronomy.verdicts import Verdict
from dewline.db import Database
from dewline.fields import Field, records, risk, seasons
from dewline.stations import Station

EXPORTED = ("field", "date", "target", "level", "model", "cover", "covered_until")
_ROWS_AT_ONCE = 2000


class Row(NamedTuple):
    """A row as stored, so that rows can be compared without decoding their JSON."""

    target: str
    date: str
    level: str
    model: str | None
    cover: str
    covered_until: str | None
    decision: str
    version: int


class Update(NamedTuple):
    """What a run changes of a field's stored decisions."""

    gone: Sequence[Row]
    new: Sequence[Row]


_COLUMNS = ", ".join(Row._fields)


def diary(field: Field, recorded: Sequence[records.Record]) -> Diary:
    sprays: dict[str, list[Spray]] = defaultdict(list)
    samples = []
    for each in records.of_this_season(field, recorded):
        if each.kind == "count":
            samples.append(Sample(each.targets[0], each.date, each.value or 0, each.stage))
        for target in each.targets if each.kind == "spray" else ():
            time = each.moment(field.zone)
            sprays[target].append(Spray(each.date, each.spray_kind, each.days, time, each.product, each.id))
    stages, rains = records.stages(field, recorded), records.rains(field, recorded)
    return Diary(field.zone, field.leads, field.use, sprays, samples, stages, rains, field.harvest or date.max)


def gauge(connection: Connection, field: Field, start: int, stop: int = times.LATEST) -> dict[int, float]:
    """The rain of each hour that has it measured."""
    return gaps.rain_by_hour(seasons.field_hours(connection, field, start, stop))


def between(connection: Connection, field: str, target: str, first: date, last: date) -> list[Decision]:
    """Oldest first. Those that another release made are left out, until they have been made again."""
    condition = "field = ? AND target = ? AND date BETWEEN ? AND ? AND version = ? ORDER BY date"
    return [_decode(row) for row in _select(connection, condition, field, target, str(first), str(last), versions.RISK)]


def last_before(connection: Connection, field: str, crop: Crop, day: date) -> dict[str, Decision] | None:
    """What `decisions.run` needs to resume on a day. None if it has to start from the beginning."""
    condition = "field = ? AND target = ? AND date < ? ORDER BY date DESC LIMIT 1"
    rows = [row for target in crop.targets for row in _select(connection, condition, field, target, str(day))]
    if not rows or any(row.version != versions.RISK for row in rows):
        return None
    return {row.target: _decode(row) for row in rows}


def redo(
    connection: Connection, field: Field, crop: Crop, known: Diary, since: int, newest: Mapping[str, Verdict]
) -> tuple[Update, list[TargetRisk]]:
    """Decide the days from `since` again, and then each target as it stands by its models' `newest` verdicts."""
    span = seasons.field_span(connection, field)
    today = min(field.today(span[1]), field.harvest or date.max) if span else date.min
    first = min(today, field.today(since)) if since > times.EARLIEST else date.min
    previous = last_before(connection, field.id, crop, first)
    first = first if previous else date.min
    verdicts = {name: risk.verdicts_from(connection, field.id, name, first) for name in crop.running(field.leads)}
    rain = _rain_on_sprays(connection, field, known, first)
    decided = list(decisions.run(crop, known, verdicts, rain, previous or {}, first))
    targets = standing(crop, known, today, verdicts, newest, rain, [*(previous or {}).values(), *decided])
    return _differences(connection, field.id, crop, first, decided), targets


def standing(
    crop: Crop,
    known: Diary,
    today: date,
    verdicts: Mapping[str, Sequence[Verdict]],
    newest: Mapping[str, Verdict],
    rain: Mapping[int, float],
    decided: Sequence[Decision],
) -> list[TargetRisk]:
    """Each target as it stands. `today` is the day of the last hour, and `decided` has the days that lead up to it."""
    rain_by_day, targets = decisions.rain_by_day(rain, known.zone), []
    for target in crop.targets:
        history = [each for each in decided if each.target == target]
        day = max([today, *decisions.recorded_days(crop, target, known)])
        if history or crop.models_of(target):
            before = next((each for each in reversed(history) if each.date < day.isoformat()), None)
            now = {name: _with_infections(each, verdicts[name], day) for name, each in newest.items()}
            targets.append(_standing(crop, target, day, known, now, rain_by_day.get(day, ()), before))
    return targets


def clear(connection: Connection, field: str) -> Update:
    """For a field whose decisions cannot be worked out."""
    return Update(_select(connection, "field = ?", field), [])


def replace(connection: Connection, field: str, update: Update) -> None:
    query = "DELETE FROM decisions WHERE field = ? AND target = ? AND date = ?"
    connection.executemany(query, ((field, *row[:2]) for row in update.gone))
    assignments = ", ".join(f"{name} = excluded.{name}" for name in Row._fields[2:])
    query = f"""INSERT INTO decisions (field, {_COLUMNS}) VALUES (?{", ?" * len(Row._fields)})
        ON CONFLICT (field, target, date) DO UPDATE SET {assignments}"""
    connection.executemany(query, ((field, *row) for row in update.new))


def export_rows(db: Database, chosen: Sequence[Station], start: int, stop: int) -> Iterator[Sequence[Any]]:
    """A row for each field, target and day that the range touches, oldest first."""
    with db.read() as connection:
        series = [
            (field, target)
            for station in chosen
            for field in fields.every(connection, station.id)
            for (target,) in connection.execute("SELECT DISTINCT target FROM decisions WHERE field = ?", (field.id,))
        ]
    size = max(_ROWS_AT_ONCE // max(len(series), 1), 10)
    yield from merge(*(_series(db, *each, start, stop, size) for each in series), key=lambda row: (row[1], row[:3]))


def _series(db: Database, field: Field, target: str, start: int, stop: int, size: int) -> Iterator[tuple[Any, ...]]:
    first, last = (field.today(time).isoformat() for time in (start, stop - 1))
    query = """SELECT field, date, target, level, ifnull(model, ''), cover, ifnull(covered_until, '') FROM decisions
        WHERE field = ? AND target = ? AND date > ? AND date BETWEEN ? AND ? ORDER BY date LIMIT ?"""
    done = ""
    while True:
        with db.read() as connection:
            rows = connection.execute(query, (field.id, target, done, max(first, done), last, size)).fetchall()
        yield from rows
        if len(rows) < size:
            return
        done = rows[-1][1]


def _rain_on_sprays(connection: Connection, field: Field, known: Diary, first: date) -> dict[int, float]:
    sprayed = min((spray.date for each in known.sprays.values() for spray in each), default=None)
    if sprayed is None:
        return {}
    return gauge(connection, field, times.start_of(max(first, sprayed), field.zone), risk.end_of_season(field))


def _with_infections(newest: Verdict, stored: Sequence[Verdict], day: date) -> Verdict:
    """From noon the newest verdict is on the coming night. It keeps last night's infections until it has its own."""
    last_night = [period for each in stored if day.isoformat() == each.date < newest.date for period in each.infections]
    return newest if newest.infections or not last_night else newest._replace(date=str(day), infections=last_night)


def _standing(
    crop: Crop,
    target: str,
    day: date,
    known: Diary,
    verdicts: Mapping[str, Verdict],
    rain: Sequence[tuple[int, float]],
    previous: Decision | None,
) -> TargetRisk:
    decision, lapsed = decisions.decide(crop, target, day, known, verdicts, rain, previous), None
    if decision.cover and not decision.cover.ended:
        after = date.fromisoformat(decision.cover.until) + timedelta(days=1)
        lapsed = decisions.decide(crop, target, after, known, verdicts, (), decision)
    lead = verdicts.get(decision.model or "")
    return target_risk.of(crop, decision, lapsed, lead.good_to if lead else None)


def _differences(connection: Connection, field: str, crop: Crop, first: date, decided: Sequence[Decision]) -> Update:
    if first == date.min:
        stored = _select(connection, "field = ?", field)
    else:
        condition = "field = ? AND target = ? AND date >= ?"
        stored = [row for target in crop.targets for row in _select(connection, condition, field, target, str(first))]
    rows, unchanged = list(map(_row_of, decided)), set(stored)
    kept = {row[:2] for row in rows}
    return Update([row for row in stored if row[:2] not in kept], [row for row in rows if row not in unchanged])


def _select(connection: Connection, condition: str, *values: object) -> list[Row]:
    return list(map(Row._make, connection.execute(f"SELECT {_COLUMNS} FROM decisions WHERE {condition}", values)))


def _row_of(decision: Decision) -> Row:
    target, day, level, *_ = decision
    until = decision.cover.until if decision.cover else None
    return Row(target, day, level, decision.model, decision.cover_state, until, risk.encode(decision), versions.RISK)


def _decode(row: Row) -> Decision:
    found = Decision(*json.loads(row.decision))
    return found._replace(
        cover=Cover(*found.cover) if found.cover else None,
        covers=[Cover(*each) for each in found.covers],
        seen=[Seen(*each) for each in found.seen],
        infections=Infections(*found.infections),
    )
