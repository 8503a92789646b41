"""A target's pressure on one day: the level of its lead model, which second opinions can lift from low to moderate."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dewline.agronomy.advice import about
from dewline.agronomy.crops import Crop
from dewline.agronomy.models import RANK, Banded, Level, Model, level_name
from dewline.agronomy.verdicts import Verdict
from dewline.locales import Message, message

# A model that calls for sprays this many days apart, or fewer, sees high pressure.
TIGHT_INTERVAL = 7


class Pressure(NamedTuple):
    level: Level
    model: str | None = None  # the one that leads. A target that is only counted has none.
    verdict: Verdict | None = None  # the lead's, with the level that it would have if no spray capped it
    lifted_by: str | None = None  # the second opinion that made it moderate
    notes: Sequence[Message] = ()

    @property
    def can_be_known(self) -> bool:
        return self.model is not None and not (self.verdict and self.verdict.lacks)


def of(crop: Crop, target: str, leads: Mapping[str, str], verdicts: Mapping[str, Verdict]) -> Pressure:
    """A lead that lacks a channel gives way to the others. With no lead, the worst model of the day leads."""
    running = crop.running(leads)
    names = [name for name in crop.models_of(target) if name in running]
    if not names:
        return Pressure("unknown")
    found = {name: _unsprayed(running[name], verdicts[name]) for name in names if name in verdicts}
    levels: dict[str, Level] = {name: found[name].level if name in found else "unknown" for name in names}
    able = [name for name in names if not (name in found and found[name].lacks)]
    wanted = crop.lead(target, leads)
    if not able:
        return Pressure("unknown", wanted or names[0], found[wanted or names[0]])
    lead = wanted if wanted and wanted in able else max(able, key=lambda name: RANK[levels[name]])
    notes = []
    if wanted and wanted != lead:
        titles = {"lead": about(crop, wanted).title, "other": about(crop, lead).title}
        notes.append(message("decision.note.stand_in", reason=found[wanted].reason, **titles))
    raised = [name for name in able if levels[name] in ("moderate", "high") and RANK[levels[name]] > RANK[levels[lead]]]
    raised.sort(key=lambda name: -RANK[levels[name]])
    notes += [message("decision.note.second", name=about(crop, x).title, level=level_name(levels[x])) for x in raised]
    if raised and levels[lead] == "low":
        return Pressure("moderate", lead, found[lead], raised[0], notes)
    return Pressure(levels[lead], lead, found.get(lead), None, notes)


def _unsprayed(model: Model, verdict: Verdict) -> Verdict:
    """A spray caps some models and restarts others. Cover has its own step, which also knows about rain."""
    is_capped = verdict.protected_until and isinstance(model, Banded) and model.band(verdict.total or 0) == "high"
    calls_for_sprays = verdict.interval is not None and verdict.interval <= TIGHT_INTERVAL
    is_high = verdict.level != "unknown" and (is_capped or calls_for_sprays)
    return verdict._replace(level="high" if is_high else verdict.level, protected_until=None)
