"""`dewline outlook`."""

import sqlite3
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

from dewline import fields
from dewline.agronomy import outlook as model
from dewline.agronomy.levels import word
from dewline.ahead import forecasts, open_meteo
from dewline.ahead import outlook as evenings
from dewline.cli.common import Json, StationOption, one_station, open_hub, print_json, say
from dewline.fields import Field
from dewline.hub import Hub
from dewline.locales import Message, message, render
from dewline.stations import Station

Words = Callable[[Message], str]
Report = tuple[dict[str, Any], list[str]]  # as JSON, and as lines


def outlook(
    context: typer.Context,
    station: StationOption = None,
    backtest: Annotated[bool, typer.Option("--backtest", help="Score it on all of the station's nights.")] = False,
    as_json: Json = False,
) -> None:
    """Show the chance of a wet night, what it would do to each field, and the days ahead."""
    hub = open_hub(context)
    words = partial(render, language=hub.settings.language, units=hub.settings.units)
    with hub.db.read() as connection:
        chosen = one_station(connection, station)
        report, lines = _backtest(connection, chosen, words) if backtest else _tonight(hub, connection, chosen, words)
    if as_json:
        print_json({"station": chosen.id} | report)
    else:
        say("\n".join(lines))


def _backtest(connection: sqlite3.Connection, station: Station, words: Words) -> Report:
    trials = model.backtest(evenings.history(connection, station))
    record = model.score(trials)
    report = record._asdict() | {
        "wet_nights": sum(trial.wet for trial in trials),
        "from": trials[0].date if trials else None,
        "to": trials[-1].date if trials else None,
    }
    lines = [words(evenings.verdict_on(record))]
    if record.brier_skill is not None:
        lines.append(
            f"Brier skill {record.brier_skill:.3f}: a score of {record.brier:.3f} against the base rate's "
            f"{record.base_brier:.3f}, from {report['from']} to {report['to']}."
        )
    return report, lines


def _tonight(hub: Hub, connection: sqlite3.Connection, station: Station, words: Words) -> Report:
    made = evenings.make(connection, station, hub.now())
    tonight = evenings.tonight(made, station.zone, hub.now())
    offered = tonight.offered
    lines = [words(evenings.summary(tonight))]
    report: dict[str, Any] = {"state": tonight.state, "summary": lines[0], "record": made and made.record, "fields": []}
    report |= {name: getattr(offered, name, None) for name in ("date", "probability", "base_rate", "inputs")}
    if offered and offered.inputs:
        lines.append(words(evenings.grounds(offered.inputs)))
    if made:
        lines.append(words(evenings.verdict_on(made.record)))
    for field in fields.every(connection, station.id):
        of_field, said = _field(hub, connection, field, offered, words)
        report["fields"].append(of_field)
        lines += ["", field.name, *(f"  {line}" for line in said)]
    return report, lines


def _field(hub: Hub, connection: sqlite3.Connection, field: Field, made: model.Outlook | None, words: Words) -> Report:
    effect = evenings.effect(connection, field, hub.crops, made, hub.now())
    ahead = forecasts.ahead(connection, field, hub.now())
    days = [{"date": day.date, "level": day.level, "reason": words(day.reason)} for day in ahead.days]
    credit = words(message("ahead.forecast.credit_line", home=open_meteo.HOME)) if days else None
    lines = [
        effect and words(effect.summary),
        words(message(f"ahead.forecast.{ahead.state}")),
        ahead.problem,
        *(f"{day.date}  {words(word(day.level))}. {words(day.reason)}" for day in ahead.days),
        credit,
    ]
    report = {
        "id": field.id,
        "if_wet": effect and effect.wet.level,
        "if_dry": effect and effect.dry.level,
        "forecast": {"state": ahead.state, "problem": ahead.problem, "days": days, "credit": credit},
    }
    return report, [line for line in lines if line]
