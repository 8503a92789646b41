"""From the newest days of the water balance to a day and a depth."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

from dewline.agronomy import water_probe
from dewline.agronomy.models import Level
from dewline.agronomy.water_days import WaterDay
from dewline.agronomy.water_probe import Compared
from dewline.agronomy.water_weather import Method
from dewline.locales import Message, message

# `check`: readings are missing, and the soil may have reached the refill line.
Verdict = Literal["irrigate", "wait", "enough", "check", "unknown"]

_WEEK = 7  # days. No day is named further ahead.
_ONE_DAY = timedelta(days=1)
# Dewline's own rule for waiting: enough rain is forecast by the day after the due one, and that is not long past.
_ENOUGH_RAIN, _LEAST_RAIN, _MOST_DAYS_OVERDUE = 0.5, 5, 2
_NEGLIGIBLE = 1  # mm


class WaterAdvice(NamedTuple):
    """No part of the field's level. Depths are net, in mm."""

    level: Level
    verdict: Verdict
    action: Message
    reason: Message
    notes: Sequence[Message] = ()
    due: date | None = None
    depth: float | None = None
    depletion: float | None = None
    readily_available: float | None = None
    method: Method | None = None
    forecast_rain: float | None = None  # by the day after `due`
    watered_on: date | None = None  # the day that a note asks about
    as_of: date | None = None  # the last day, when that is in the past
    stale: bool = False

    @property
    def question(self) -> Message | None:
        """The note that asks whether the field was watered."""
        return _ask_if_watered(self.watered_on) if self.watered_on else None


def unknown(reason: Message) -> WaterAdvice:
    return WaterAdvice("unknown", "unknown", message("water.action.unknown"), reason)


def advise(
    days: Sequence[WaterDay], today: date | None, harvest: date | None, forecast: Mapping[date, float]
) -> WaterAdvice:
    """`days` end with the newest. `today` is None if they are history. `forecast` is the rain that is yet to come."""
    last = days[-1]
    if last.daily_use is None:
        return unknown(message("water.reason.pending"))
    advice = _in_doubt(last) if last.level == "unknown" else _projected(last, today, harvest)
    if today:
        advice = _with_forecast(advice, last, forecast)
    compared = [_compared(day) for day in days]
    method = next((day.method for day in reversed(days) if day.method), None)
    watered_on = water_probe.unexplained_jump(compared)
    return advice._replace(
        notes=[*advice.notes, *_probe_notes(days, compared, watered_on), *_assumptions(days, method)],
        depletion=last.depletion,
        readily_available=last.readily_available,
        method=method,
        watered_on=watered_on,
        as_of=None if today else last.date,
    )


def _in_doubt(last: WaterDay) -> WaterAdvice:
    if last.depletion < last.readily_available:
        return unknown(message("water.reason.missing_day", date=str(last.date)))
    action = message("water.action.check", depth=_whole(last.depletion))
    return WaterAdvice("unknown", "check", action, _range(last), depth=last.depletion)


def _projected(last: WaterDay, today: date | None, harvest: date | None) -> WaterAdvice:
    figures = {"depletion": round(last.depletion), "line": _whole(last.readily_available), "use": last.daily_use}
    reason = message("water.reason.due" if last.level == "high" else "water.reason.coming", **figures)
    notes = [_range(last)] if last.depletion - last.least_depletion >= _NEGLIGIBLE else []
    if last.days_left >= _WEEK:
        return WaterAdvice(last.level, "enough", message("water.action.not_this_week"), reason, notes)
    due = last.date
    if last.level != "high":
        # A light soil may hold less than a day's need. Once it is watered, the next time is tomorrow.
        has_begun = last.provisional and not last.irrigation
        due += timedelta(days=max(int(last.days_left) + (not last.provisional), 0 if has_begun else 1))
    due = max(due, today or due)
    if harvest and due > harvest:
        return WaterAdvice("low", "enough", message("water.action.not_this_season"), reason, notes)
    depth = max(last.depletion, last.readily_available)
    key = "by_date" if today is None or (due - today).days >= _WEEK else "today" if due == today else "by_day"
    action = message(f"water.action.{key}", date=str(due), depth=_whole(depth))
    return WaterAdvice(last.level, "irrigate", action, reason, notes, due, depth)


def _with_forecast(advice: WaterAdvice, last: WaterDay, forecast: Mapping[date, float]) -> WaterAdvice:
    """The forecast may put off an irrigation. It never changes the level, which is measured."""
    if advice.due is None or advice.depth is None:
        return advice
    until = advice.due + _ONE_DAY
    rain = sum(depth for day, depth in forecast.items() if day <= until)
    if rain < _NEGLIGIBLE:
        return advice
    said = {"rain": _whole(rain), "date": str(until), "depth": _whole(advice.depth)}
    enough = max(_ENOUGH_RAIN * advice.depth, _LEAST_RAIN)
    advice = advice._replace(forecast_rain=rain)
    if rain < enough or last.days_left < -_MOST_DAYS_OVERDUE:
        return advice._replace(notes=[*advice.notes, message("water.note.some_rain", **said)])
    reason = message("risk.joined", parts=[message("water.reason.wait", **said), advice.reason])
    return advice._replace(verdict="wait", action=message("water.action.wait", **said), reason=reason)


def _probe_notes(days: Sequence[WaterDay], compared: Sequence[Compared], watered_on: date | None) -> Iterator[Message]:
    if watered_on:
        yield _ask_if_watered(watered_on)
    if reads := water_probe.disagreement(compared[:-1] if days[-1].provisional else compared):
        yield message(f"water.note.probe_{reads}", days=water_probe.DISAGREEING_DAYS)


def _ask_if_watered(day: date) -> Message:
    return message("water.note.watered", date=str(day))


def _assumptions(days: Sequence[WaterDay], method: Method | None) -> Iterator[Message]:
    if days[-1].days_without_gauge is None:
        yield message(
            "water.note.typed_rain" if any(day.rain_from == "typed" for day in days) else "water.note.no_rain"
        )
    if method:
        yield message(f"water.note.{method}")


def _compared(day: WaterDay) -> Compared:
    balance: Literal["full", "dry"] | None = "dry" if day.level == "high" else None
    if day.depletion <= day.readily_available / 2:
        balance = "full"
    return Compared(day.date, day.probe, day.probe_jumped, (day.rain or 0) + day.irrigation, balance)


def _range(day: WaterDay) -> Message:
    return message("water.reason.range", least=round(day.least_depletion), most=round(day.depletion))


def _whole(depth: float) -> int:
    return max(round(depth), 1)
