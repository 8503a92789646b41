"""Assess the conditions that can open an alert. Only a live station opens one, and imported history never does."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from sqlite3 import Connection

from dewline import fields, stations, times
from dewline.agronomy.crops import Crops
from dewline.agronomy.findings import Finding, finding
from dewline.agronomy.models import Level
from dewline.alerts import field_conditions, operations
from dewline.alerts.state import Alert, Assessment, Kind
from dewline.db import Database
from dewline.fields import Field, advice
from dewline.locales import Message, message
from dewline.observations import health, hours, misdated, readings
from dewline.settings import Settings
from dewline.stations import Station

# While an import or a repair works through a station's past, its levels pass through values that were never true.
FROZEN_AFTER_IMPORT = 10 * times.MINUTE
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
        standing, heard = _standing(connection), _last_heard(connection, now)
        found: list[Assessment] = []
        for key, last in heard.items():
            station = stations.get(connection, key)
            found += _of_station(connection, station, last, of_hub, standing[key], now)
            if (limit := settings.alerts.dry_soil) is not None:
                level, details = _by_soil(connection, station, last, limit, now)
                found.append(Assessment(f"dry_soil:{key}", "dry_soil", level, subject(key, station), details, key))
        for field in fields.every(connection):
            found += _of_field(connection, field, crops, heard, standing[field.station], now)
        # A bridge's finding goes into its station's alert, if it has a station.
        own = [each for each in of_hub if not each.kind.startswith(_OFFLINE_FINDINGS) and _bridge_of(each) not in heard]
        found += _of_findings("hub", None, message("alert.hub"), own, standing[None], "low")
        return found, _frozen(connection, now)


def assess_again(
    connection: Connection, crops: Crops, changed: Collection[str | None], now: int
) -> tuple[list[Assessment], set[str]]:
    """How those of the `changed` fields stand that have an alert, and which they are. A deleted one is among them."""
    standing, frozen = _standing(connection), _frozen(connection, now)
    alerts = (alert for station, own in standing.items() if station not in frozen for alert in own.values())
    chosen = {alert.field for alert in alerts if alert.field and alert.field in changed}
    heard = _last_heard(connection, now) if chosen else {}
    found: list[Assessment] = []
    for field in filter(None, (fields.find(connection, key) for key in sorted(chosen))):
        if field.station in frozen:
            chosen.remove(field.id)
        else:
            found += _of_field(connection, field, crops, heard, standing[field.station], now)
    return found, chosen


def _standing(connection: Connection) -> dict[str | None, dict[str, Alert]]:
    standing: dict[str | None, dict[str, Alert]] = defaultdict(dict)
    for alert in operations.standing(connection):
        standing[alert.station][alert.key] = alert
    return standing


def _last_heard(connection: Connection, now: int) -> dict[str, int]:
    """By live station."""
    heard = dict(connection.execute("SELECT station, max(stop) FROM streams WHERE boot_id IS NOT NULL GROUP BY 1"))
    for station in [stations.get(connection, key) for key, last in heard.items() if (last or 0) > now]:
        if ahead := misdated.first_ahead(connection, station, now):
            heard[station.id] = readings.last_time(connection, station, ahead)
    return heard


def _frozen(connection: Connection, now: int) -> set[str]:
    changing = """SELECT station FROM streams WHERE boot_id IS NULL AND abs(received - ?) < ?
        UNION SELECT station FROM stale_ranges UNION SELECT station FROM outdated_stations"""
    return {station for (station,) in connection.execute(changing, (now, FROZEN_AFTER_IMPORT))}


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
        causes += [each for each in warnings if each.kind == "dated_ahead"]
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
    connection: Connection, field: Field, crops: Crops, heard: Mapping[str, int], own: Standing, now: int
) -> Iterator[Assessment]:
    is_heard = now - (heard.get(field.station) or 0) <= advice.STALE_AFTER
    name = subject(field.name, stations.get(connection, field.station))
    for kind, part, level, details, basis in field_conditions.judge(connection, field, crops, own, now, is_heard):
        key = field_conditions.key_of(kind, field, part)
        yield Assessment(key, kind, level, name, details, field.station, field.id, basis)
