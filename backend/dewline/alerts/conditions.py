"""How everything that alerts watch stands now. Only what a live station measures now counts as news."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from dewline import alerts, fields, stations, times
from dewline.agronomy.advice import ModelRisk
from dewline.agronomy.findings import Finding, finding
from dewline.agronomy.levels import Level
from dewline.ahead import forecasts, open_meteo
from dewline.alerts import Alert, Kind
from dewline.alerts.state import Condition
from dewline.db import Database
from dewline.fields import advice, records
from dewline.fields.advice import FieldRisk
from dewline.locales import Message, message
from dewline.observations import health, hours
from dewline.settings import Settings
from dewline.stations import Station

# While an import or a repair works through a station's past, its levels pass through values that were never true.
IMPORT_SETTLES = 10 * times.MINUTE
NEWEST_COUNT = timedelta(days=7)
FORECAST_DAYS = timedelta(days=3)
DRY_HOURS = 3
# A lost link would raise these, and they could be sent only once they had stopped being true.
_UNSENDABLE = ("job_failed:heartbeat", "target:", "forecast")

Standing = Mapping[str, Alert]


class Conditions(NamedTuple):
    signs: list[Condition]
    spared: set[str]  # stations whose alerts are to stay as they are


def read(db: Database, settings: Settings, hub_findings: Iterable[Finding], now: int) -> Conditions:
    of_hub = _warnings(hub_findings)
    with db.read() as connection:
        standing = {alert.key: alert for alert in alerts.standing(connection)}
        heard = dict(connection.execute("SELECT station, max(stop) FROM streams WHERE boot_id IS NOT NULL GROUP BY 1"))
        known = {station.id: station for station in stations.every(connection)}
        owned: dict[str | None, list[Alert]] = defaultdict(list)
        for alert in standing.values():
            owned[alert.station].append(alert)

        signs: list[Condition] = []
        for name, last in heard.items():
            signs += _of_station(connection, known[name], last, of_hub, owned[name], settings.alerts.dry_soil, now)
        for field in fields.every(connection):
            is_heard = now - (heard.get(field.station) or 0) <= advice.STALE_AFTER
            signs += _of_field(
                connection, advice.get(connection, field.id, now), known[field.station], is_heard, standing, now
            )
        # A bridge's trouble is told as its station's, when it has one.
        own = [each for each in of_hub if not each.kind.startswith(_UNSENDABLE) and _bridge_of(each) not in heard]
        signs += _of_findings("hub", None, message("alert.hub"), own, owned[None], "low")
        return Conditions(signs, _unsettled(connection, now))


def subject(name: str, station: Station) -> Message | str:
    return message("alert.simulated", name=name) if station.simulated else name


def _unsettled(connection: sqlite3.Connection, now: int) -> set[str]:
    query = """SELECT station FROM streams WHERE boot_id IS NULL AND abs(received - ?) < ?
        UNION SELECT station FROM stale_ranges"""
    return {station for (station,) in connection.execute(query, (now, IMPORT_SETTLES))}


def _warnings(findings: Iterable[Finding]) -> list[Finding]:
    return [each for each in findings if each.severity == "warning"]


def _bridge_of(finding: Finding) -> str | None:
    return finding.kind.partition("local_bridge:")[2] or None


def _of_findings(
    kind: Kind, station: str | None, name: Message | str, findings: Iterable[Finding], own: Iterable[Alert], rest: Level
) -> Iterator[Condition]:
    """A sign for each finding, and one at the level `rest` for each alert whose finding has gone."""
    found: dict[str, list[Message]] = defaultdict(list)
    for each in findings:
        found[f"{kind}:{station or ''}:{each.kind}"].append(each.message)
    yield from (Condition(key, kind, "moderate", name, details, station) for key, details in found.items())
    yield from (
        Condition(old.key, kind, rest, name, [], station) for old in own if old.kind == kind and old.key not in found
    )


def _of_station(
    connection: sqlite3.Connection,
    station: Station,
    heard: int | None,
    of_hub: Sequence[Finding],
    own: Sequence[Alert],
    dry_soil: float | None,
    now: int,
) -> Iterator[Condition]:
    state, name = health.of(connection, station, now), subject(station.id, station)
    findings = [each for each in _warnings(state.findings) if each.kind != "silent"]
    bridge = [each for each in of_hub if _bridge_of(each) == station.id]
    bridge = bridge or [each for each in findings if each.kind == "bridge"]
    # Judged by the bridge's own readings, as a file that reaches up to now does not bring a station back.
    if heard and now - heard > max(health.SILENT_AFTER, 5 * (state.interval or 0)):
        causes = [finding("silent", since=times.iso(heard, station.zone)), *bridge]
        yield Condition(f"silent:{station.id}", "silent", "high", name, [each.message for each in causes], station.id)
        yield from _of_findings("sensor", station.id, name, [], own, "unknown")
    else:
        yield Condition(f"silent:{station.id}", "silent", "low", name, [], station.id)
        findings = [*bridge, *(each for each in findings if each.kind != "bridge")]
        yield from _of_findings("sensor", station.id, name, findings, own, "low")
    if dry_soil is not None:
        is_sound = (
            heard and now - heard < times.HOUR and not any(each.kind.startswith("soil") for each in state.findings)
        )
        level, details = _soil(connection, station, dry_soil, now) if is_sound else ("unknown", [])
        yield Condition(f"dry_soil:{station.id}", "dry_soil", level, name, details, station.id)


def _soil(connection: sqlite3.Connection, station: Station, limit: float, now: int) -> tuple[Level, list[Message]]:
    whole = hours.between(connection, station, now - (DRY_HOURS + 1) * times.HOUR + 1, now - times.HOUR + 1)
    # A probe that is unplugged reads 0, and takes most of a day to become a finding.
    soil = [hour.soil for hour in whole if hour.soil and not hour.soil_beyond]
    if len(soil) < DRY_HOURS:
        return "unknown", []
    if max(soil) >= limit:
        return "low", []
    return "moderate", [message("alert.dry_soil", limit=limit, hours=DRY_HOURS, soil=soil[-1])]


def _of_field(
    connection: sqlite3.Connection, risk: FieldRisk, station: Station, is_heard: bool, standing: Standing, now: int
) -> Iterator[Condition]:
    field = risk.field
    if risk.level is None:
        return

    def sign(kind: Kind, level: Level, details: Sequence[Message], part: str = "") -> Condition:
        name = subject(field.name, station)
        return Condition(f"{kind}:{field.id}{part}", kind, level, name, list(details), field.station, field.id)

    over = [model for model in risk.models if model.counted and model.level == "high"]
    for model in risk.models:
        counted = sign("scouting", "high", _advice(model, risk), f":{model.about.id}")
        if model not in over:
            yield counted._replace(level="low", details=[])
        elif counted.key in standing or _is_newly_counted(connection, risk, model, now):
            yield counted
    if not risk.models:
        doubted = (alert for alert in standing.values() if alert.kind == "scouting" and alert.field == field.id)
        yield from (sign("scouting", "unknown", [])._replace(key=alert.key) for alert in doubted)
    if not field.live:
        return

    held = standing.get(f"risk:{field.id}")
    level, details = _by_weather(risk, is_heard)
    if over and held and level == "low":  # the field is not low, so the alert must not say that it is
        level, details = held.level, _advice(over[0], risk)
    yield sign("risk", level, details)
    if station.latitude is not None and "high" not in (risk.level, held and held.level):
        ahead = forecasts.ahead(connection, field, now)
        if ahead.state == "ready":
            yield sign("forecast", *_by_forecast(ahead, risk, is_heard, now))


def _advice(model: ModelRisk, risk: FieldRisk) -> list[Message]:
    """The action, the reason, and the field's notes, which ask for confirmation if it has had none."""
    reason = model.reason if model.stale else message("risk.named", name=model.about.title, reason=model.reason)
    return [model.action, reason, *risk.notes]


def _by_weather(risk: FieldRisk, is_heard: bool) -> tuple[Level, list[Message]]:
    """A count has an alert of its own."""
    worst = next((model for model in risk.models if not model.counted), None)
    if worst is None:
        return "unknown", [risk.action, risk.reason, *risk.notes]
    if not is_heard and worst.level != "unknown":  # the level comes from a file
        return "unknown", [message("risk.action.check_station"), message("risk.action.unknown")]
    return worst.level, _advice(worst, risk)


def _is_newly_counted(connection: sqlite3.Connection, risk: FieldRisk, model: ModelRisk, now: int) -> bool:
    return any(
        each.kind == "count" and model.about.id in each.targets and risk.field.today(now) - each.date <= NEWEST_COUNT
        for each in records.every(connection, risk.field.id)
    )


def _by_forecast(ahead: forecasts.Ahead, risk: FieldRisk, is_heard: bool, now: int) -> tuple[Level, list[Message]]:
    near = [day for day in ahead.days if day.date <= str(risk.field.today(now) + FORECAST_DAYS)]
    high = next((day for day in near if day.level == "high"), None)
    if not is_heard or not near:
        return "unknown", []
    if high is None:
        return "unknown" if any(day.level == "unknown" for day in near) else "low", []
    reason = message("ahead.forecast.reason", reason=high.reason)
    credit = message("ahead.forecast.credit_line", home=open_meteo.HOME)
    return "moderate", [message("alert.forecast", date=high.date), reason, *risk.notes, credit]
