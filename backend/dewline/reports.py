"""Risk, health and stations, worded for a reader. The command line and the API each pick their keys from these.

Times stay in milliseconds, and `say` words a message in the reader's language and units.
"""

import sqlite3
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from dewline import times
from dewline.agronomy.advice import About, ModelRisk
from dewline.agronomy.days import MOST_MISSING_HOURS
from dewline.agronomy.models import Level
from dewline.agronomy.target_risk import TargetRisk
from dewline.ahead import water
from dewline.channels import CHANNELS
from dewline.fields import advice
from dewline.health import HubHealth
from dewline.hub import Hub
from dewline.locales import Message
from dewline.observations import health, hours, live, overlaps, readings, series, wet_rule
from dewline.observations.exclusions import Exclusion
from dewline.stations import Station

Say = Callable[[Message], str]
Report = dict[str, Any]


def field_risk(hub: Hub, connection: sqlite3.Connection, risk: advice.FieldRisk, say: Say) -> Report:
    models = [_model_risk(each, say) for each in risk.models]
    parts = {"models": models, "targets": [target_risk(each, say) for each in risk.targets]}
    stage = risk.growth_stage and _worded(risk.growth_stage, say)
    more = {"confirmed": risk.field.confirmed, "headline": say(risk.headline or risk.reason), "growth_stage": stage}
    irrigation = {"water": water.worded(connection, risk.field, hub.crops, hub.now(), say)}
    return risk.field._asdict() | _worded(risk, say) | more | parts | irrigation


def target_risk(risk: TargetRisk, say: Say) -> Report:
    return _worded(risk, say) | {"seen": [_worded(each, say) for each in risk.seen]}


def model(about: About, thresholds: Iterable[tuple[Level, float]], say: Say) -> Report:
    return _worded(about, say) | {
        "degree_days": about.unit.get("key") == "risk.unit.degree_days",
        "thresholds": [{"level": level, "total": total} for level, total in thresholds],
    }


def field_with_conditions(hub: Hub, connection: sqlite3.Connection, risk: advice.FieldRisk, say: Say) -> Report:
    """Adds the rules of thumb that are shown beside a growing field's level."""
    pests = []
    if risk.status == "growing" and (crop := hub.crops.find(risk.field.crop)):
        pests = advice.pests_now(connection, risk.field, crop, hub.now())
    return field_risk(hub, connection, risk, say) | {"conditions": [_worded(each, say) for each in pests]}


def station_health(connection: sqlite3.Connection, station: Station, now: int, say: Say) -> Report:
    found = health.of(connection, station, now)
    interval = found.interval and found.interval / times.SECOND
    first = readings.first_time(connection, station)
    return _with_notices(found, say) | {"first_reading": first, "interval": interval}


def wetness(connection: sqlite3.Connection, station: Station, time: int, say: Say) -> Report:
    """How the station's hours count as wet at a time."""
    rule = wet_rule.at(connection, station, time)
    return rule._asdict() | {"wetness": say(rule.wetness)}


def station_now(hub: Hub, connection: sqlite3.Connection, station: Station) -> Report:
    """The latest reading, with a day's total for each channel that is summed, and a trend for each of the others."""
    summed = [name for name, channel in CHANNELS.items() if channel.summary == "sum"]
    stop = times.hour_of(hub.now(), station.zone) + times.HOUR
    day = hours.between(connection, station, stop - times.DAY, stop)
    totals = {}
    for name in summed:
        known = [value for hour in day if (value := hour.get(name)) is not None]
        totals[name] = round(sum(known), 2) if len(known) >= 24 - MOST_MISSING_HOURS else None
    trends = series.trends(connection, station) | dict.fromkeys(summed)
    return {"latest": live.latest(connection, hub.live, station), "trends": trends, "totals": totals}


def exclusion(connection: sqlite3.Connection, station: Station, found: Exclusion, say: Say) -> Report:
    return {
        "id": found.id,
        "channel": found.channel,
        "start": found.start,
        "stop": None if found.stop == times.LATEST else found.stop,
        "files": [each.name for each in overlaps.struck_files(connection, station, found)],
        "summary": say(overlaps.of_exclusion(connection, station, found)),
    }


def hub_health(hub: Hub, say: Say) -> Report:
    return _with_notices(hub.health(), say)


def _model_risk(risk: ModelRisk, say: Say) -> Report:
    recent = [{"date": date, "level": level} for date, level in risk.recent]
    worded = _worded(risk, say)
    return worded | model(risk.about, risk.thresholds, say) | {"notes": worded["notes"], "recent": recent}


def _worded(row: NamedTuple, say: Say) -> Report:
    """The row's values, with its messages (every dict is one) and its notes as text."""
    values: Report = {name: say(value) if isinstance(value, dict) else value for name, value in row._asdict().items()}
    return values | {"notes": [say(note) for note in values.get("notes", ())]}


def _with_notices(found: HubHealth | health.StationHealth, say: Say) -> Report:
    """Findings were released under the key `notices`."""
    notices = [{"kind": each.kind, "severity": each.severity, "text": say(each.message)} for each in found.findings]
    return {name: value for name, value in vars(found).items() if name != "findings"} | {"notices": notices}
