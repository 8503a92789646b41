"""Each station and field as it stands now: the JSON that is published, and which of its values are worth a sensor."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from dewline import reports, stations, times
from dewline.agronomy.decisions import CoverState
from dewline.agronomy.models import Level
from dewline.agronomy.target_risk import TargetRisk
from dewline.agronomy.water_advice import Verdict
from dewline.ahead import water
from dewline.channels import CHANNELS, Channel
from dewline.fields import advice
from dewline.formats.decode.mqtt.payloads import OWN_MARK
from dewline.hub import Hub
from dewline.locales import Message, message, render
from dewline.observations import health
from dewline.observations.health import StationHealth
from dewline.reports import Say
from dewline.stations import Station

Kind = Literal["station", "field"]


class Value(NamedTuple):
    """One value of a state. It is a channel's measurement, one of some options, or else text."""

    path: tuple[str, ...]  # the keys that lead to it
    name: str
    channel: Channel | None = None
    options: Sequence[str] = ()
    details: Sequence[str] = ()  # the keys beside it that explain it


class State(NamedTuple):
    kind: Kind
    id: str
    name: str
    body: dict[str, Any]  # while its "available" is false, nothing in it speaks for the present
    values: list[Value]


def every(hub: Hub) -> list[State]:
    def say(said: Message) -> str:
        return render(said, hub.settings.language, hub.settings.units)

    now = hub.now()
    # A level that is not being worked out must not be shown apart from that fact.
    job_troubles = [say(each.message) for each in hub.health().findings if each.kind.startswith("job_")]
    with hub.db.read() as connection:
        known = stations.every(connection)
        healths = {station.id: health.of(connection, station, now) for station in known}
        return [
            *(_station(hub, connection, station, healths[station.id], say) for station in known),
            *(
                _field(hub, connection, risk, healths[risk.field.station], job_troubles, say)
                for risk in advice.page(connection, now).fields
            ),
        ]


def _station(hub: Hub, connection: sqlite3.Connection, station: Station, found: StationHealth, say: Say) -> State:
    now = reports.station_now(hub, connection, station)
    latest, is_live = now["latest"] or {}, found.state == "live"
    body = OWN_MARK | {
        "available": is_live,
        "state": found.state,
        "time": times.iso(latest["time"]) if latest else None,
        "warnings": _warnings(found, say),
    }
    values = []
    for channel in (each for each in CHANNELS.values() if each.id in found.channels or latest.get(each.id) is not None):
        key, name, value = channel.id, message(f"channel.{channel.id}"), latest.get(channel.id)
        # Not every reading is published, so the amounts of single readings would not add up.
        if channel.summary == "sum":
            key, name, value = f"{key}_24h", message("published.total", name=name), now["totals"][key]
        body[key] = round(value, 2) if is_live and value is not None else None
        values.append(Value((key,), say(name), channel))
    return State("station", station.id, station.id, body, values)


def _field(
    hub: Hub,
    connection: sqlite3.Connection,
    risk: advice.FieldRisk,
    station: StationHealth,
    job_troubles: list[str],
    say: Say,
) -> State:
    field, crop = risk.field, hub.crops.find(risk.field.crop)
    # The crop's targets, and not the advice's, so that they do not come and go with the season.
    names = {target: say(name) for target, name in crop.targets.items()} if crop else {}
    decided = {target.id: target for target in risk.targets}
    worst = _target(risk.targets[0] if risk.targets else None, say)
    body = OWN_MARK | {
        # A warning outlasts its station's silence, but nothing that reassures does.
        "available": station.state == "live" or (risk.level in ("moderate", "high") and not risk.as_of),
        "station": field.station,
        "level": risk.level,
        "action": say(risk.action),
        "reason": say(risk.reason),
        "notes": list(map(say, risk.notes)),
        "warnings": [*_warnings(station, say), *job_troubles],
        "cover": worst["cover"],
        "covered_until": worst["covered_until"],
        "targets": {target: _target(decided.get(target), say) for target in names},
    }
    irrigation = water.worded(connection, field, hub.crops, hub.now(), say) or {}
    body["water"] = {key: irrigation.get(key) for key in ("verdict", *_OF_WATER)} if field.soil else None
    return State("field", field.id, field.name, body, list(_field_values(names, bool(field.soil), say)))


_OF_WATER = ("level", "action", "reason", "due", "depth", "depletion", "readily_available")


def _field_values(targets: Mapping[str, str], has_soil: bool, say: Say) -> Iterator[Value]:
    def named(key: str, **values: str) -> str:
        return say(message(f"published.{key}", **values))

    levels, covers = get_args(Level), get_args(CoverState)
    yield Value(("level",), named("level"), options=levels, details=("action", "reason", "notes", "warnings"))
    yield Value(("action",), named("action"))
    yield Value(("cover",), named("cover"), options=covers, details=("covered_until",))
    if has_soil:
        yield Value(("water", "verdict"), named("water"), options=get_args(Verdict), details=_OF_WATER)
    for target, name in targets.items():
        yield Value(("targets", target, "level"), name, options=levels, details=("action", "reason"))
        cover = named("cover_of", name=name)
        yield Value(("targets", target, "cover"), cover, options=covers, details=("covered_until",))


def _target(risk: TargetRisk | None, say: Say) -> dict[str, Any]:
    report = reports.target_risk(risk, say) if risk else {}
    return {key: report.get(key) for key in ("level", "action", "reason", "cover", "covered_until")}


def _warnings(station: StationHealth, say: Say) -> list[str]:
    return [say(each.message) for each in station.findings if each.severity == "warning"]
