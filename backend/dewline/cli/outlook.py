"""`dewline outlook`."""

import sqlite3
from collections.abc import Callable
from typing import Annotated, Any

from typer import Context, Option

from dewline import fields, stations, times
from dewline.agronomy import outlook as model
from dewline.agronomy.models import level_name
from dewline.ahead import days_ahead, forecasts
from dewline.ahead.dry_hours import DryHours
from dewline.ahead.outlook import describe_score, effect, history, tonight
from dewline.cli.common import Json, StationOption, open_hub, print_result, wording
from dewline.hub import Hub
from dewline.locales import Message, message
from dewline.stations import Station

Render = Callable[[Message], str]
Report = tuple[dict[str, Any], list[str]]  # as JSON, and as lines
Backtest = Annotated[bool, Option("--backtest", help="Score it on all of the station's nights.")]


def outlook(context: Context, station: StationOption = None, backtest: Backtest = False, as_json: Json = False) -> None:
    """Show the chance of a wet night, what it would do to each field, and the days ahead."""
    hub = open_hub(context)
    hub.refresh_outdated()
    text = wording(hub.settings)
    with hub.db.read() as connection:
        chosen = stations.named_or_only(connection, station)
        report, lines = _backtest(connection, chosen, text) if backtest else _tonight(hub, connection, chosen, text)
    print_result(hub.settings, as_json, {"station": chosen.id} | report, "\n".join(lines))


def _backtest(connection: sqlite3.Connection, station: Station, text: Render) -> Report:
    trials = model.backtest(history(connection, station))
    score = model.score(trials)
    first, last = (trials[0].date, trials[-1].date) if trials else (None, None)
    report = score._asdict() | {"wet_nights": sum(trial.wet for trial in trials), "from": first, "to": last}
    lines = [text(describe_score(score))]
    if score.brier_skill is not None:
        figures = {name: f"{report[name]:.3f}" for name in ("brier_skill", "brier", "base_brier")}
        lines.append(text(message("ahead.backtest", **figures, first=first, last=last)))
    return report, lines


def _day_line(day: days_ahead.DayAhead, text: Render) -> str:
    rain = f" {text(message('ahead.forecast.rain', mm=day.rain))}" if day.rain else ""
    return f"{day.date}  {text(level_name(day.level))}.{rain} {text(day.headline)}"


def _day(day: days_ahead.DayAhead, text: Render) -> dict[str, Any]:
    said = {"headline": text(day.headline), "reason": text(day.reason)}
    return {"date": day.date, "level": day.level, "pressure": day.pressure, "rain": day.rain} | said


def _dry_hours(dry: DryHours, zone: str, text: Render) -> dict[str, Any]:
    infection = {"infection_from": dry.infection_from, "infection_to": dry.infection_to}
    moments = {"from": dry.start, "to": dry.stop} | infection
    shown = {name: time and times.iso(time, zone) for name, time in moments.items()}
    return {"summary": text(dry.summary), "target": dry.target} | shown


def _tonight(hub: Hub, connection: sqlite3.Connection, station: Station, text: Render) -> Report:
    found = tonight(connection, station, now := hub.now())
    score = found.outlook and found.outlook.record
    lines = [text(each) for each in (found.summary, found.grounds, score and describe_score(score)) if each]
    report: dict[str, Any] = {"state": found.state, "summary": lines[0], "record": score, "fields": []}
    report |= {name: getattr(found, name) for name in ("date", "probability", "base_rate", "inputs")}
    for field in fields.every(connection, station.id):
        noon = effect(connection, field, hub.crops, found, now)
        forecast = days_ahead.of_field(connection, field, hub.crops, now)
        days = [_day(day, text) for day in forecast.days]
        dry = _dry_hours(forecast.dry_hours, field.zone, text) if forecast.dry_hours else None
        problem, credit = forecast.problem and text(forecast.problem), text(forecasts.CREDIT) if days else None
        ahead = {"state": forecast.state, "problem": problem, "days": days, "dry_hours": dry, "credit": credit}
        levels = {"if_wet": noon and noon.if_wet, "if_dry": noon and noon.if_dry}
        report["fields"].append({"id": field.id, **levels, "forecast": ahead})
        dated = (_day_line(day, text) for day in forecast.days)
        said = (noon and text(noon.summary), text(forecast.summary), problem, *dated, dry and dry["summary"], credit)
        lines += ["", field.name, *(f"  {line}" for line in said if line)]
    return report, lines
