"""The conditions of a field's alerts. They follow its targets' decisions, and lead with the same headline."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from hashlib import sha256
from sqlite3 import Connection
from typing import NamedTuple

from dewline.agronomy.crops import Crops
from dewline.agronomy.models import Level
from dewline.agronomy.target_risk import TargetRisk
from dewline.ahead import days_ahead, forecasts
from dewline.ahead.day import TargetAhead, hedged
from dewline.ahead.days_ahead import Forecast
from dewline.alerts import irrigation
from dewline.alerts.state import Alert, Kind
from dewline.fields import Field, advice
from dewline.fields.advice import FieldRisk
from dewline.locales import Message, message

NEWEST_COUNT = timedelta(days=7)
FORECAST_DAYS = timedelta(days=3)
# So many days before the first one without cover, its end is announced. For as many after, it is still news.
COVER_NOTICE = timedelta(days=2)

Standing = Mapping[str, Alert]  # by key


class Condition(NamedTuple):
    kind: Kind
    part: str | None  # tells apart a field's alerts of one kind
    level: Level
    details: list[Message]
    basis: str | None = None


def key_of(kind: Kind, field: Field, part: str | None = None) -> str:
    return f"{kind}:{field.id}:{part}" if part else f"{kind}:{field.id}"


def judge(
    connection: Connection, field: Field, crops: Crops, own: Standing, now: int, is_heard: bool
) -> Iterator[Condition]:
    """`is_heard` says that its station has sent readings of late. Out of season a field has no conditions."""
    risk, today = advice.get(connection, field.id, now), field.today(now)
    if risk.level is None:
        return
    yield from _of_counts(risk, own, today)
    if not field.live:
        return
    is_open = key_of("irrigation", field) in own
    if judged := irrigation.judge(connection, field, crops, now, is_heard=is_heard, is_open=is_open):
        yield Condition("irrigation", None, *judged)
    forecast, held = days_ahead.of_field(connection, field, crops, now), own.get(key_of("risk", field))
    yield _of_risk(risk, forecast, is_heard, is_open=held is not None)
    if is_heard:
        yield from _of_covers(risk, forecast, own, today)
    if forecast.state == "ready" and "high" not in (risk.level, held and held.level):
        yield _of_forecast(risk, forecast, today) if is_heard else Condition("forecast", None, "unknown", [])


def _of_counts(risk: FieldRisk, own: Standing, today: date) -> Iterator[Condition]:
    """An alert whose count was deleted is not assessed, and so closes with no word."""
    for target in risk.targets:
        for seen in target.seen:
            is_new = today - date.fromisoformat(seen.date) <= NEWEST_COUNT
            if seen.level != "high":
                yield Condition("scouting", seen.name, "low", [])
            elif is_new or key_of("scouting", risk.field, seen.name) in own:
                name = target.title if seen.reason == target.reason else target.name
                details = [message("risk.named", name=name, reason=seen.reason), target.action]
                details += [*target.notes, *risk.notes]
                yield Condition("scouting", seen.name, "high", details, _digest(seen[:3], target.sprayed))
    if not risk.targets:  # the advice could not be worked out
        for key, alert in own.items():
            if (alert.kind, alert.field) == ("scouting", risk.field.id):
                yield Condition("scouting", key.rpartition(":")[2], "unknown", [])


def _of_risk(risk: FieldRisk, forecast: Forecast, is_heard: bool, *, is_open: bool) -> Condition:
    """The field's own level. A count alone does not open it, as one at its threshold has an alert of its own."""
    level, first = risk.level or "unknown", next(iter(risk.targets), None)
    is_counted = first is not None and first.basis == "count"
    if is_counted and not is_open and not (is_heard and any(map(_is_raised_by_weather, risk.targets))):
        return Condition("risk", None, "low", [])
    if not is_heard and level != "unknown" and not (first and first.floor == level):  # the level comes from a file
        details = [message("risk.action.check_station"), message("risk.action.unknown")]
        return Condition("risk", None, "unknown", details, _basis(risk))
    details = [risk.headline or risk.reason, risk.action]
    details += [risk.reason] if risk.reason != details[0] else []
    details += _dry_hours(forecast) if level in ("moderate", "high") else []
    return Condition("risk", None, level, [*details, *(first.notes if first else ()), *risk.notes], _basis(risk))


def _is_raised_by_weather(target: TargetRisk) -> bool:
    return target.basis != "count" and target.level in ("moderate", "high")


def _basis(risk: FieldRisk) -> str | None:
    """What the grower has entered that can take a level down. It is read from the advice, so the two never differ."""
    entered = [
        (each.id, each.sprayed, each.basis == "stage" and each.floor == "low", [x[:3] for x in _raised_counts(each)])
        for each in sorted(risk.targets, key=lambda each: each.id)
    ]
    # A target that is only counted comes with its first count or spray, and a count of none changes nothing.
    telling = [each for each in entered if any(each[1:])]
    return _digest(risk.crop_name, risk.field.leads, telling) if risk.targets else None


def _raised_counts(target: TargetRisk) -> list[tuple[object, ...]]:
    return [each for each in target.seen if each.level != "low"]


def _of_covers(risk: FieldRisk, forecast: Forecast, own: Standing, today: date) -> Iterator[Condition]:
    """One for each spray, however many targets it was against. The next spray closes it, with no word."""
    by_spray: dict[str, list[TargetRisk]] = defaultdict(list)
    for target in risk.targets:
        if target.sprayed:
            by_spray[target.sprayed].append(target)
    for sprayed, targets in by_spray.items():
        is_open = key_of("cover", risk.field, sprayed) in own
        running = [each for each in targets if each.cover == "covered"]
        basis, recent = _digest([each.covered_until for each in targets]), str(today - COVER_NOTICE)
        ended = [each for each in targets if each.cover == "ended" and each.level == each.pressure == "high"]
        if ended and (is_open or any(str(each.covered_until) >= recent for each in ended)):
            said = [*(_named(each, each.headline) for each in ended), ended[0].action]
            yield Condition("cover", sprayed, "high", [*said, *_dry_hours(forecast), *risk.notes], basis)
        elif said := [line for each in running for line in _of_ending(each, forecast, today)]:
            said += [message("alert.cover.action"), *(_dry_hours(forecast) or _credit(forecast))]
            yield Condition("cover", sprayed, "moderate", [*said, *risk.notes], basis)
        elif running:
            yield Condition("cover", sprayed, "low", [], basis)


def _of_ending(target: TargetRisk, forecast: Forecast, today: date) -> list[Message]:
    """Why a cover will soon leave the crop at high risk: by the forecast, or else if the weather stays as it is."""
    for day, ahead in _days_of(forecast, target.id, today + COVER_NOTICE):
        if ahead.cover == "ended" and ahead.level == ahead.pressure == "high":
            coming = message("alert.cover.forecast", date=day, headline=ahead.headline)
            return [_named(target, target.headline), coming]
    ends_soon = str(target.covered_until) < str(today + COVER_NOTICE)
    if ends_soon and target.pressure == "high" and target.lapse and target.lapse.level == "high":
        return [_named(target, target.headline), message("alert.cover.pressure")]
    return []


def _days_of(forecast: Forecast, target: str, last: date) -> Iterator[tuple[str, TargetAhead]]:
    near = (day for day in forecast.days if day.date <= str(last))
    return ((day.date, each) for day in near for each in day.targets if each.id == target)


def _of_forecast(risk: FieldRisk, forecast: Forecast, today: date) -> Condition:
    """A target that is covered now is left to the alert about its cover."""
    covered = {each.id for each in risk.targets if each.cover == "covered"}
    near = [day for day in forecast.days if day.date <= str(today + FORECAST_DAYS)]
    for day in near:
        for target in day.targets:
            if target.level == "high" and target.id not in covered:
                said = [message("alert.forecast", date=day.date), hedged(_named(target, target.headline))]
                said += [*risk.notes, *(_dry_hours(forecast) or _credit(forecast))]
                return Condition("forecast", None, "moderate", said, _basis(risk))
    is_known = near and all(day.level != "unknown" for day in near)
    return Condition("forecast", None, "low" if is_known else "unknown", [], _basis(risk))


def _dry_hours(forecast: Forecast) -> list[Message]:
    return [forecast.dry_hours.summary, forecasts.CREDIT] if forecast.dry_hours else []


def _credit(forecast: Forecast) -> list[Message]:
    return [forecasts.CREDIT] if forecast.days else []


def _named(target: TargetRisk | TargetAhead, said: Message) -> Message:
    return message("risk.named", name=target.name, reason=said)


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]
