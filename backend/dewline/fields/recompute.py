"""A field's whole season from its hours and records, with no database, for a worker on another machine.

Each step is the function that the hub's own jobs call, so the two give the same result.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from dewline.agronomy import decisions, gaps, verdicts
from dewline.agronomy.crops import Crop
from dewline.agronomy.decisions import Decision
from dewline.agronomy.target_risk import TargetRisk
from dewline.agronomy.verdicts import Verdict
from dewline.fields import Field, advice, advice_job, records, risk, risk_jobs
from dewline.fields import decisions as field_decisions
from dewline.fields.records import Record


class Recomputed(NamedTuple):
    risk: Sequence[risk.Row]
    decisions: Sequence[Decision]
    targets: Sequence[TargetRisk]  # as they stand now, worst first. Empty out of season.


def season(
    field: Field, crop: Crop, recorded: Sequence[Record], hours: Sequence[gaps.Measured], wet_rh: float, now: int
) -> Recomputed:
    """`hours` are oldest first, and `wet_rh` is for those that bring no threshold of their own."""
    by_model = _verdicts(field, crop, recorded, hours, wet_rh)
    rows = [row for name, run in by_model.items() for row in risk_jobs.model_rows(field, crop, recorded, name, run)]
    rows += risk_jobs.count_rows(field, crop, recorded, crop.counts.keys() - crop.models.keys())

    diary, end = field_decisions.diary(field, recorded), risk.end_of_season(field)
    rain = gaps.rain_by_hour([hour for hour in hours if hour.time < end])
    decided = list(decisions.run(crop, diary, by_model, rain))
    if advice.status_of(field, now) != "growing":
        return Recomputed(rows, decided, [])

    newest = {name: last for name, run in by_model.items() if (last := advice_job.newest_of(field, run))}
    today = min(field.today(hours[-1].time), field.harvest or date.max) if hours else date.min
    targets = field_decisions.standing(crop, diary, today, by_model, newest, rain, decided)
    return Recomputed(rows, decided, advice.targets_now(targets, field, now))


def _verdicts(
    field: Field, crop: Crop, recorded: Sequence[Record], hours: Sequence[gaps.Measured], wet_rh: float
) -> Mapping[str, Sequence[Verdict]]:
    if not hours:
        return {}
    weather, first_hour, found = gaps.weather(hours, field.zone, wet_rh), hours[0].time, {}
    for name, model in crop.running(field.leads).items():
        known = records.season(field, crop, name, recorded)
        first = known.first_day(model, field.planted or field.today(first_hour), first_hour, field.zone)
        found[name] = list(verdicts.run(model, weather.days(first, field.harvest, model.wetness), known))
    return found
