"""What a field's season came to for each disease: its uncovered infection periods, and the sprays that it took."""

from collections.abc import Sequence
from datetime import date
from sqlite3 import Connection
from typing import NamedTuple

from dewline import times
from dewline.agronomy import hindsight, stages
from dewline.agronomy.crops import Crop
from dewline.agronomy.decisions import spans
from dewline.agronomy.hindsight import Infection
from dewline.agronomy.models import Level, level_name
from dewline.fields import Field, decisions, records, risk, seasons
from dewline.fields.risk_jobs import resume, start_of
from dewline.locales import Message, message


class TargetReport(NamedTuple):
    id: str
    name: Message
    watched: bool
    infections: int
    uncovered: Sequence[Infection]
    sprayed: int
    called_for: Sequence[date]
    weekly: int
    unknown_days: int
    last_day: str | None  # the season's last day with a decision
    last_level: Level

    @property
    def ending(self) -> Message:
        if self.last_day is None:
            return message("season.no_day")
        return message("season.last_day", date=self.last_day, level=level_name(self.last_level))

    @property
    def summary(self) -> Message:
        if not self.watched:
            return message("decision.not_watched")
        parts = [
            message("decision.report.infections", count=self.infections, uncovered=len(self.uncovered))
            if self.infections
            else message("decision.report.no_infections"),
            message("decision.report.sprays", count=len(self.called_for), weekly=self.weekly, sprayed=self.sprayed),
            *([message("decision.report.unknown", count=self.unknown_days)] if self.unknown_days else []),
        ]
        return message("risk.joined", parts=parts)


class SeasonReport(NamedTuple):
    targets: Sequence[TargetReport]
    method: Message = message("decision.report.method")


def of(connection: Connection, field: Field, crop: Crop) -> SeasonReport:
    """Diseases only: an insect is sprayed by counts, not by the weather."""
    diseases = [target for target in crop.targets if crop.kind_of(target) == "disease"]
    span = seasons.field_span(connection, field)
    if span is None or not diseases:
        return SeasonReport([])
    recorded = records.every(connection, field.id)
    diary, running = decisions.diary(field, recorded), crop.running(field.leads)
    starts = resume(connection, field, crop, running, recorded, span, times.EARLIEST)
    start, stop = start_of(field, crop, starts), risk.end_of_season(field)
    weather = seasons.field_weather(connection, [(field, start, stop)])[field.id]
    models = {
        name: (season, list(weather.days(first, field.harvest, running[name].wetness)))
        for name, season, first, _ in starts
    }
    gauge, found = decisions.gauge(connection, field, start, stop), []
    for target in diseases:
        decided = decisions.between(connection, field.id, target, date.min, date.max)
        infections = hindsight.infections((period for each in decided for period in each.periods), spans(decided))
        own = {name: each for name, each in models.items() if name in (*crop.models_of(target), stages.MODEL)}
        found.append(
            TargetReport(
                target,
                crop.targets[target],
                watched=any(each.pressure != "unknown" for each in decided) or all(each.watched for each in decided),
                infections=len(infections),
                uncovered=[each for each in infections if not each.covered],
                sprayed=len({each.date for each in diary.sprays.get(target, ())}),
                last_day=decided[-1].date if decided else None,
                last_level=decided[-1].level if decided else "unknown",
                **hindsight.follow_advice(crop, target, diary, own, gauge)._asdict(),
            )
        )
    return SeasonReport(found)
