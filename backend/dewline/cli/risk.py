"""`dewline risk`, and how the commands that change a field show its risk."""

import shutil
import sys
import textwrap
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Annotated, Any

import typer

from dewline import stations, times
from dewline.agronomy.advice import ModelRisk
from dewline.agronomy.levels import word
from dewline.cli.common import Json, StationOption, open_hub, print_json, say
from dewline.errors import BadInput
from dewline.fields import advice, crop_versions
from dewline.fields.advice import FieldRisk
from dewline.hub import Hub
from dewline.locales import message, render

Wording = Callable[[Any], str]


def risk(
    context: typer.Context,
    field: Annotated[str | None, typer.Argument(metavar="[FIELD]", help="One field, in full detail.")] = None,
    station: StationOption = None,
    as_json: Json = False,
) -> None:
    """Show the advice for each field, worst first."""
    hub = open_hub(context)
    if crop_versions.announce_edits(hub.db, hub.crops):
        hub.run_pending_jobs()
    now = hub.now()
    with hub.db.read() as connection:
        chosen = station and stations.get(connection, station).id
        found = [advice.get(connection, field, now)] if field else advice.page(connection, now, station=chosen).fields
    worded = [_worded(hub, each) for each in found]
    if as_json:
        print_json(worded)
        return
    if not found:
        say("No field yet. One appears with a station's first reading: try `dewline replay FILE` or `dewline demo`.")
    for index, each in enumerate(worded):
        if index:
            say()
        _print_field(each, _wording(hub))
        _print_models(each, _wording(hub), in_full=field is not None)


def report(hub: Hub, field: str, changed: object, summary: str, as_json: bool) -> None:
    """Let the risk follow a change, and show both."""
    hub.run_pending_jobs()
    if as_json:
        print_json(changed)
        return
    with hub.db.read() as connection:
        found = advice.get(connection, field, hub.now())
    say(f"{summary}\n")
    _print_field(_worded(hub, found), _wording(hub))


def as_date(text: str, option: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise BadInput(f"{option} {text!r} is not a date. Write it as 2025-03-14.") from None


def _wording(hub: Hub) -> Wording:
    return partial(render, language=hub.settings.language, units=hub.settings.units)


def _worded(hub: Hub, found: FieldRisk) -> dict[str, Any]:
    """What --json prints."""
    words, field = _wording(hub), found.field
    return {
        **{name: getattr(field, name) for name in ("id", "name", "station", "crop", "confirmed")},
        "crop_name": words(found.crop_name),
        **{name: getattr(found, name) for name in ("status", "level", "as_of", "stale")},
        "action": words(found.action),
        "reason": words(found.reason),
        "notes": [words(note) for note in found.notes],
        "models": [_worded_model(model, words) for model in found.models],
        "conditions_now": _conditions_now(hub, found, words),
    }


def _worded_model(model: ModelRisk, words: Wording) -> dict[str, Any]:
    figures = ("level", "date", "value", "total", "at_least", "provisional", "uncertain", "projected", "stale")
    about = model.about
    return {
        "id": about.id,
        "name": words(about.name),
        "title": words(about.title),
        **{name: getattr(model, name) for name in figures},
        "good_to": None if model.good_to is None else times.iso(model.good_to),
        "action": words(model.action),
        "reason": words(model.reason),
        "notes": [words(note) for note in model.notes],
        **{name: (text := getattr(about, name)) and words(text) for name in ("source", "region", "limits")},
    }


def _conditions_now(hub: Hub, found: FieldRisk, words: Wording) -> list[dict[str, Any]]:
    if not found.models:
        return []
    try:
        crop = hub.crops.get(found.field.crop)
    except BadInput:
        return []  # the field's own reason says what is wrong with the file, once the jobs have seen it
    with hub.db.read() as connection:
        pests = advice.pests_now(connection, found.field, crop, hub.now())
    return [
        {
            "id": each.id,
            "name": words(each.name),
            "score": each.score,
            "level": each.level,
            "reason": words(each.reason),
        }
        for each in pests
    ]


def _print_field(field: dict[str, Any], words: Wording) -> None:
    level = f": {words(word(field['level'])).upper()}" if field["level"] else ""
    as_of = f", {words(message('risk.label.as_of', date=field['as_of']))}" if field["as_of"] else ""
    say(f"{field['name']} ({field['crop_name']}){level}{as_of}")
    for text in (field["action"], field["reason"], *field["notes"]):
        _paragraph(text, 2)


def _print_models(field: dict[str, Any], words: Wording, in_full: bool) -> None:
    for model in field["models"]:
        say()
        _paragraph(f"{model['title']}: {words(word(model['level']))}", 2)
        described = [words(message(f"risk.label.{key}", text=model[key])) for key in ("source", "region") if model[key]]
        detail = [model["action"], *described, model["limits"]] if in_full else []
        for text in filter(None, (model["reason"], " ".join(model["notes"]), *detail)):
            _paragraph(text, 4)
    if pests := field["conditions_now"]:
        say()
        _paragraph(words(message("risk.label.conditions")), 2)
        for pest in pests:
            _paragraph(f"{pest['name']}: {words(word(pest['level']))}. {pest['reason']}", 4)


def _paragraph(text: str, indent: int) -> None:
    margin = " " * indent
    width = min(shutil.get_terminal_size().columns, 120)
    say(
        textwrap.fill(text, width, initial_indent=margin, subsequent_indent=margin)
        if sys.stdout.isatty()
        else margin + text
    )
