"""Where a target stands by a field's newest data, and what becomes of that as time passes with no more."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from dewline.agronomy import headlines, seen
from dewline.agronomy.advice import about
from dewline.agronomy.cover import End
from dewline.agronomy.crops import Crop
from dewline.agronomy.decisions import CoverState, Decision
from dewline.agronomy.headlines import Basis
from dewline.agronomy.models import Level, joined
from dewline.agronomy.seen import Seen
from dewline.locales import Message, message


class Lapse(NamedTuple):
    """What holds once the cover has run out, if the weather stays as it is."""

    level: Level
    basis: Basis
    headline: Message
    action: Message
    notes: Sequence[Message]
    cover: Message  # why it ended


class TargetRisk(NamedTuple):
    id: str
    name: Message
    title: Message  # of the model or count that gives the reason
    kind: str  # disease or pest
    level: Level
    basis: Basis
    headline: Message
    action: Message
    reason: Message
    notes: Sequence[Message]
    date: str
    model: str | None
    pressure: Level
    watched: bool
    floor: Level  # the level that would stand without the weather
    seen: Sequence[Seen]
    cover: CoverState
    sprayed: str | None = None
    product: str | None = None
    covered_until: str | None = None
    cover_ends_by: End | None = None
    lapse: Lapse | None = None
    good_to: int | None = None  # the end of the last hour that the lead model has seen
    stale: bool = False


def of(crop: Crop, decision: Decision, lapsed: Decision | None, good_to: int | None) -> TargetRisk:
    """`lapsed` is the decision for the day after the cover's last, with the same weather."""
    name, source = crop.targets[decision.target], decision.model
    if decision.basis == "count":
        source = next(each.name for each in decision.seen if each.reason == decision.reason)
        source = source if source in crop.counts else None
    shared = {key: value for key, value in decision._asdict().items() if key in TargetRisk._fields and key != "cover"}
    risk = TargetRisk(
        id=decision.target,
        name=name,
        title=about(crop, source).title if source and decision.basis != "stage" else name,
        kind=crop.kind_of(decision.target),
        good_to=good_to,
        cover=decision.cover_state,
        **shared,
    )
    if cover := decision.cover:
        risk = risk._replace(
            sprayed=cover.sprayed, product=cover.product, covered_until=cover.until, cover_ends_by=cover.why
        )
    if lapsed and lapsed.cover:
        words = (lapsed.headline, lapsed.action, lapsed.notes, headlines.of_cover(lapsed.cover))
        risk = risk._replace(lapse=Lapse(lapsed.level, lapsed.basis, *words))
    return risk


def on(risk: TargetRisk, today: date, live: bool) -> TargetRisk:
    """Cover runs out and counts grow old whether or not a job runs. Imported data keeps the level that it had."""
    if (lapse := risk.lapse) and risk.covered_until and risk.covered_until < today.isoformat():
        risk = risk._replace(cover="ended", notes=lapse.notes)
        if live or risk.basis != "cover":
            risk = risk._replace(level=lapse.level, basis=lapse.basis, headline=lapse.headline, action=lapse.action)
        else:
            headline = joined(lapse.cover, message("decision.cover.held_then", date=risk.date))
            risk = risk._replace(headline=headline, action=message("decision.action.import_more"))
    overdue = [note for note in seen.overdue(risk.seen, today) if note not in risk.notes]
    return risk._replace(notes=[*risk.notes, *overdue])


def without_weather(risk: TargetRisk, action: Message, reason: Message, today: date) -> TargetRisk:
    """For a station that has gone silent. A level from a count or a recorded stage does not depend on it."""
    risk = risk._replace(stale=True, pressure="unknown")
    if not risk.watched or (risk.level == risk.floor and risk.basis in ("count", "stage")):
        return risk
    notes = seen.overdue(risk.seen, today)
    if risk.cover == "covered":
        notes.append(message("decision.note.silent_cover", until=risk.covered_until))
    elif risk.cover == "ended":
        notes.append(message("decision.note.silent_ended", sprayed=risk.sprayed, until=risk.covered_until))
    basis: Basis = "weather" if risk.floor == "unknown" else "count"
    return risk._replace(level=risk.floor, basis=basis, headline=reason, action=action, reason=reason, notes=notes)
