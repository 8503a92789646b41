"""Assess the conditions that can open an alert. Only a live station opens one, and imported history never does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from sqlite3 import Connection

from dewline import fields, stations, times
from dewline.agronomy.advice import ModelRisk
from dewline.agronomy.crops import Crops
from dewline.agronomy.findings import Finding, finding
from dewline.agronomy.models import Level
from dewline.ahead import days_ahead, forecasts
from dewline.ahead.days_ahead import Forecast
from dewline.alerts import irrigation, operations
from dewline.alerts.state import Alert, Assessment, Kind
from dewline.db import Database
from dewline.fields import Field, advice, records
from dewline.fields.advice import FieldRisk
from dewline.locales import Message, message
from dewline.observations import health, hours
from dewline.settings import Settings
from dewline.stations import Station

# While an import or a repair works through a station's past, its levels pass through values that were never true.
FROZEN_AFTER_IMPORT = 10 * times.MINUTE
NEWEST_COUNT = timedelta(days=7)
FORECAST_DAYS = timedelta(days=3)
DRY_HOURS = 3
# These findings come with a lost network. An alert about one could not be sent until it was over.
_OFFLINE_FINDINGS = ("job_failed:heartbeat", "target:", "forecast")

Standing = Mapping[str, Alert]  # one station's alerts, by key
Judgement = tuple[Level, list[Message]]  # a level, and the details to go with it


def assess(
    db: Database, settings: Settings, crops: Crops, hub_findings: Iterable[Finding], now: int
) -> tuple[list[Assessment], set[str]]:
    """How each watched thing stands, and the stations whose alerts are frozen while their history changes."""
    of_hub = [each for each in hub_findings if each.severity == "warning"]
    with db.read() as connection:
        standing: dict[str | None, dict[str, Alert]] = defaultdict(dict)
        for alert in operations.standing(connection):
            standing[alert.station][alert.key] = alert
        heard = dict(connection.execute("SELECT station, max(stop) FROM streams WHERE boot_id IS NOT NULL GROUP BY 1"))
        found: list[Assessment] = []
        for key, last in heard.items():
            station = stations.get(connection, key)
            found += _of_station(connection, station, last, of_hub, standing[key], now)
            if (limit := settings.alerts.dry_soil) is not None:
                level, details = _by_soil(connection, station, last, limit, now)
                found.append(Assessment(f"dry_soil:{key}", "dry_soil", level, subject(key, station), details, key))
        for field in fields.every(connection):
            is_heard = now - (heard.get(field.station) or 0) <= advice.STALE_AFTER
            found += _of_field(connection, field, crops, is_heard, standing[field.station], now)
        # A bridge's finding goes into its station's alert, if it has a station.
        own = [each for each in of_hub if not each.kind.startswith(_OFFLINE_FINDINGS) and _bridge_of(each) not in heard]
        found += _of_findings("hub", None, message("alert.hub"), own, standing[None], "low")
        changing = """SELECT station FROM streams WHERE boot_id IS NULL AND abs(received - ?) < ?
            UNION SELECT station FROM stale_ranges UNION SELECT station FROM outdated_stations"""
        return found, {station for (station,) in connection.execute(changing, (now, FROZEN_AFTER_IMPORT))}


def subject(name: str, station: Station) -> Message | str:
    return message("alert.simulated", name=name) if station.simulated else name


def _bridge_of(finding: Finding) -> str | None:
    return finding.kind.partition("local_bridge:")[2] or None


def _of_findings(
    kind: Kind, station: str | None, name: Message | str, findings: Iterable[Finding], own: Standing, gone: Level
) -> Iterator[Assessment]:
    """An assessment for each finding, and one at the level `gone` for each alert whose finding has gone."""
    found: dict[str, list[Message]] = defaultdict(list)
    for each in findings:
        found[f"{kind}:{station or ''}:{each.kind}"].append(each.message)
    for key in [*found, *(key for key, alert in own.items() if alert.kind == kind and key not in found)]:
        yield Assessment(key, kind, "moderate" if found[key] else gone, name, found[key], station)


def _of_station(
    connection: Connection, station: Station, heard: int, of_hub: list[Finding], own: Standing, now: int
) -> Iterator[Assessment]:
    state, name = health.of(connection, station, now), subject(station.id, station)
    warnings = [each for each in state.findings if each.severity == "warning" and each.kind != "silent"]
    bridge = [each for each in of_hub if _bridge_of(each) == station.id]
    bridge = bridge or [each for each in warnings if each.kind == "bridge"]
    # Only live readings count here, since importing a file that reaches the present does not bring a station back.
    if heard and health.is_silent(now - heard, state.interval or 0):
        causes = [finding("silent", since=times.iso(heard, station.zone)), *bridge]
        yield Assessment(f"silent:{station.id}", "silent", "high", name, [each.message for each in causes], station.id)
        yield from _of_findings("sensor", station.id, name, [], own, "unknown")
    else:
        yield Assessment(f"silent:{station.id}", "silent", "low", name, [], station.id)
        findings = [*bridge, *(each for each in warnings if each.kind != "bridge")]
        yield from _of_findings("sensor", station.id, name, findings, own, "low")


def _by_soil(connection: Connection, station: Station, heard: int, limit: float, now: int) -> Judgement:
    is_faulty = any(each.kind.startswith("soil") for each in health.of(connection, station, now).findings)
    whole = hours.between(connection, station, now - (DRY_HOURS + 1) * times.HOUR + 1, now - times.HOUR + 1)
    # A probe that is unplugged reads 0, and takes most of a day to become a finding.
    soil = [hour.soil for hour in whole if hour.soil and not hour.soil_beyond]
    if is_faulty or now - (heard or 0) >= times.HOUR or len(soil) < DRY_HOURS:
        return "unknown", []
    if max(soil) >= limit:
        return "low", []
    return "moderate", [message("alert.dry_soil", limit=limit, hours=DRY_HOURS, soil=soil[-1])]


def _of_field(
    connection: Connection, field: Field, crops: Crops, is_heard: bool, own: Standing, now: int
) -> Iterator[Assessment]:
    station = stations.get(connection, field.station)
    risk, name = advice.get(connection, field.id, now), subject(field.name, station)
    if risk.level is None:
        return

    def assessment(kind: Kind, level: Level, details: list[Message], key: str = "") -> Assessment:
        return Assessment(key or f"{kind}:{field.id}", kind, level, name, details, field.station, field.id)

    over = [model for model in risk.models if model.counted and model.level == "high"]
    for model in risk.models:
        key = f"scouting:{field.id}:{model.about.id}"
        if model not in over:
            yield assessment("scouting", "low", [], key)
        elif key in own or _is_newly_counted(connection, field, model, now):
            yield assessment("scouting", "high", _advice(model, risk), key)
    if not risk.models:
        keys = (key for key, alert in own.items() if alert.kind == "scouting" and alert.field == field.id)
        yield from (assessment("scouting", "unknown", [], key) for key in keys)
    if not field.live:
        return

    is_open = f"irrigation:{field.id}" in own
    if judged := irrigation.judge(connection, field, crops, now, is_heard=is_heard, is_open=is_open):
        yield assessment("irrigation", *judged)
    held = own.get(f"risk:{field.id}")
    level, details = _by_weather(risk, is_heard)
    if over and held and level == "low":  # the field is not low, so the alert must not say that it is
        level, details = held.level, _advice(over[0], risk)
    yield assessment("risk", level, details)
    if forecasts.place_of(station) and "high" not in (risk.level, held and held.level):
        forecast = days_ahead.of_field(connection, field, crops, now)
        if forecast.state == "ready":
            yield assessment("forecast", *_by_forecast(forecast, risk, is_heard, now))


def _advice(model: ModelRisk, risk: FieldRisk) -> list[Message]:
    """The action, the reason, and the field's notes, such as a request to confirm its crop."""
    reason = model.reason if model.stale else message("risk.named", name=model.about.title, reason=model.reason)
    return [model.action, reason, *risk.notes]


def _by_weather(risk: FieldRisk, is_heard: bool) -> Judgement:
    """The level without the scouting counts, which have alerts of their own."""
    worst = next((model for model in risk.models if not model.counted), None)
    if worst is None:
        return "unknown", [risk.action, risk.reason, *risk.notes]
    if not is_heard and worst.level != "unknown":  # the level comes from a file
        return "unknown", [message("risk.action.check_station"), message("risk.action.unknown")]
    return worst.level, _advice(worst, risk)


def _is_newly_counted(connection: Connection, field: Field, model: ModelRisk, now: int) -> bool:
    return any(
        each.kind == "count" and model.about.id in each.targets and field.today(now) - each.date <= NEWEST_COUNT
        for each in records.every(connection, field.id)
    )


def _by_forecast(forecast: Forecast, risk: FieldRisk, is_heard: bool, now: int) -> Judgement:
    near = [day for day in forecast.days if day.date <= str(risk.field.today(now) + FORECAST_DAYS)]
    high = next((day for day in near if day.level == "high"), None)
    if not is_heard or not near:
        return "unknown", []
    if high is None:
        return "unknown" if any(day.level == "unknown" for day in near) else "low", []
    return "moderate", [message("alert.forecast", date=high.date), high.hedged_reason, *risk.notes, forecasts.CREDIT]
