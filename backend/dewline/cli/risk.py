"""`dewline risk`, and how the commands that change a field show its risk."""

import shutil
import sys
import textwrap
from collections.abc import Container
from typing import Annotated

import typer

from dewline import reports, stations, times
from dewline.agronomy import stages
from dewline.agronomy.models import level_name
from dewline.cli.common import Json, StationOption, open_hub, pick, print_json, say, wording
from dewline.fields import advice
from dewline.hub import Hub
from dewline.locales import Message, message
from dewline.reports import Report, Say

OneField = Annotated[str | None, typer.Argument(metavar="[FIELD]", help="One field, in full detail.")]
# The keys that --json prints.
_ADVICE = ("id", "name", "level", "stale", "action", "reason", "notes")
_FIELD = (*_ADVICE, "station", "crop", "confirmed", "crop_name", "status", "as_of", "headline", "water")
_COVER = ("cover", "covered_until", "cover_ends_by", "sprayed", "product")
_TARGET = (*_ADVICE, *_COVER, "kind", "headline", "basis", "date", "model", "pressure", "watched")
_SEEN = ("name", "date", "value", "level", "reason")
_FIGURES = ("date", "value", "total", "at_least", "provisional", "uncertain", "projected")
_MODEL = (*_ADVICE, *_FIGURES, "title", "source", "region", "limits")


def risk(context: typer.Context, field: OneField = None, station: StationOption = None, as_json: Json = False) -> None:
    """Show the advice for each field, worst first."""
    hub = open_hub(context)
    hub.refresh_outdated()
    now, words = hub.now(), wording(hub.settings)
    with hub.db.read() as connection:
        chosen = station and stations.get(connection, station).id
        found = [advice.get(connection, field, now)] if field else advice.page(connection, now, station=chosen).fields
        worded = [reports.field_with_conditions(hub, connection, each, words) for each in found]
    if as_json:
        print_json([_as_json(each) for each in worded])
        return
    if not found:
        say(words(message("command.no_field")))
    for index, each in enumerate(worded):
        if index:
            say()
        _print_field(each, words)
        _print_targets(each, words, in_full=field is not None)


def print_change(hub: Hub, field: str, changed: object, summary: Message, as_json: bool) -> None:
    """Run the jobs that a change to a field has made due, then show the change and the field's new risk."""
    hub.run_pending_jobs()
    if as_json:
        print_json(changed)
        return
    words = wording(hub.settings)
    say(f"{words(summary)}\n")
    with hub.db.read() as connection:
        found = reports.field_risk(hub, connection, advice.get(connection, field, hub.now()), words)
    # The targets are not listed here, so what is known against the deciding one's level goes with the field.
    against = [note for target in found["targets"][:1] for note in target["notes"]]
    _print_field(found | {"notes": [*against, *found["notes"]]}, words)


def _as_json(field: Report) -> Report:
    models = [pick(m, _MODEL) | {"good_to": m["good_to"] and times.iso(m["good_to"])} for m in field["models"]]
    conditions = [pick(each, ("id", "name", "score", "level", "reason")) for each in field["conditions"]]
    targets = [
        pick(each, _TARGET) | {"seen": [pick(count, _SEEN) for count in each["seen"]]} for each in field["targets"]
    ]
    stage = field["growth_stage"] and pick(field["growth_stage"], ("id", "name", "estimated", "since", "reason"))
    return pick(field, _FIELD) | {
        "growth_stage": stage,
        "targets": targets,
        "models": models,
        "conditions_now": conditions,
    }


def _print_field(field: Report, words: Say) -> None:
    level = f": {words(level_name(field['level'])).upper()}" if field["level"] else ""
    as_of = f", {words(message('risk.label.as_of', date=field['as_of']))}" if field["as_of"] else ""
    say(f"{field['name']} ({field['crop_name']}){level}{as_of}")
    for text in dict.fromkeys((field["headline"], field["action"], field["reason"], *field["notes"])):
        _paragraph(text, 2)
    if water := field["water"]:
        as_of = f" ({words(message('risk.label.as_of', date=water['as_of']))})" if water["as_of"] else ""
        _paragraph(words(message("water.label", action=water["action"])) + as_of, 2)
        _paragraph(" ".join([water["reason"], *water["notes"]]), 4)


def _print_targets(field: Report, words: Say, in_full: bool) -> None:
    """Each target with its models under it, then the models that belong to none, such as those of growth."""
    shown = {target["id"]: target for target in field["targets"]}
    for key, target in shown.items():
        say()
        _paragraph(f"{target['name']}: {words(level_name(target['level']))}", 2)
        counts = (count["reason"] for count in target["seen"])
        said = dict.fromkeys((target["headline"], *([target["action"]] if in_full else []), *counts, *target["notes"]))
        for text in said:
            _paragraph(text, 4)
        own = (model for model in field["models"] if model["target"] == key and model["kind"] != "growth")
        for model in sorted(own, key=lambda model: model["id"] != target["model"]):
            _print_model(model, words, in_full, 4, said)
    for model in field["models"]:
        if model["target"] not in shown or model["kind"] == "growth":
            say()
            _print_model(model, words, in_full, 2)
    if pests := field["conditions"]:
        say()
        _paragraph(words(message("risk.label.conditions")), 2)
        for pest in pests:
            _paragraph(f"{pest['name']}: {words(level_name(pest['level']))}. {pest['reason']}", 4)


def _print_model(model: Report, words: Say, in_full: bool, indent: int, said: Container[str] = ()) -> None:
    level = words(level_name(model["level"]))
    if said:
        _paragraph(words(message("decision.label.model", name=model["title"], level=level)), indent)
    else:
        _paragraph(model["title"] if model["id"] == stages.MODEL else f"{model['title']}: {level}", indent)
    described = [words(message(f"risk.label.{key}", text=model[key])) for key in ("source", "region") if model[key]]
    detail = [*([] if said else [model["action"]]), *described, model["limits"]] if in_full else []
    for text in (model["reason"], " ".join(model["notes"]), *detail):
        if text and text not in said:
            _paragraph(text, indent + 2)


def _paragraph(text: str, indent: int) -> None:
    margin, width = " " * indent, min(shutil.get_terminal_size().columns, 120)
    wrapped = textwrap.fill(text, width, initial_indent=margin, subsequent_indent=margin)
    say(wrapped if sys.stdout.isatty() else margin + text)
