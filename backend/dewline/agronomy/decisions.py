"""One decision for each target and day: from its pressure, the stage, the cover and what was seen, in that order.

Like a model, it is a fold over days. A decision carries all that the next one needs, so stored history, a forecast that
runs on from it and a worker with no database give the same result. docs/grower/decisions.md has the rules.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from math import isnan
from typing import Literal, NamedTuple

from dewline import times
from dewline.agronomy import cover, headlines, pressure, seen, stages
from dewline.agronomy.cover import Cover, Rain, Spray
from dewline.agronomy.crops import Crop
from dewline.agronomy.headlines import Basis, Grounds
from dewline.agronomy.models import RANK, Level, Period, worst
from dewline.agronomy.models.scouting import Use
from dewline.agronomy.pressure import Pressure
from dewline.agronomy.seen import Sample, Seen
from dewline.agronomy.stages import Stage
from dewline.agronomy.verdicts import Verdict
from dewline.locales import Message

CoverState = Literal["none", "covered", "ended"]


class Diary(NamedTuple):
    """A field's settings and its season's records. A day's decision reads nothing later, but the day of emergence."""

    zone: str
    leads: Mapping[str, str] = {}  # the model that the grower chose, by target
    use: Use = "grain"
    sprays: Mapping[str, Sequence[Spray]] = {}  # by target
    samples: Sequence[Sample] = ()
    stages: Sequence[tuple[date, str]] = ()
    rains: Mapping[date, float] = {}  # typed in, in mm
    harvest: date = date.max


class Infections(NamedTuple):
    """What is remembered of the lead model's infection periods."""

    newest: int | None = None  # the start of the last
    uncovered: Period | None = None  # the last that began with no cover
    none_since: str | None = None  # the last day that had one, or of which that is not known
    missed: Period | None = None  # the last that had no cover while pressure was high


class Decision(NamedTuple):
    """One target on one day. Every part is plain JSON."""

    target: str
    date: str
    level: Level
    basis: Basis  # the step that set the level
    headline: Message  # the one thing to say first
    action: Message
    reason: Message
    notes: Sequence[Message]
    model: str | None  # the one that leads
    pressure: Level  # what the weather alone says
    watched: bool = True  # False if the level is unknown because no model can run at this station
    floor: Level = "unknown"  # the level that would stand without the weather
    cover: Cover | None = None  # the one that lasts longest, or else the last that ended
    covers: Sequence[Cover] = ()  # all that are running, or ended on this day
    seen: Sequence[Seen] = ()
    estimate: str | None = None  # of the stage
    infections: Infections = Infections()
    at_risk: bool = True  # False at a recorded stage in which the target does not matter
    periods: Sequence[Period] = ()  # the infection periods that the lead saw in the day's hours

    @property
    def cover_state(self) -> CoverState:
        return "none" if self.cover is None else "ended" if self.cover.ended else "covered"


def decide(
    crop: Crop,
    target: str,
    day: date,
    diary: Diary,
    verdicts: Mapping[str, Verdict],
    gauge: Sequence[tuple[int, float]] = (),
    previous: Decision | None = None,
) -> Decision:
    """`verdicts` are the day's, by model; `gauge` has its measured hours of rain; `previous` is of an earlier day."""
    weather = pressure.of(crop, target, diary.leads, verdicts)
    # A night's day begins at noon, before the calendar day that the stage model will give a verdict on.
    estimate = verdicts[stages.MODEL].stage if stages.MODEL in verdicts else previous and previous.estimate
    stage = stages.on(crop, day, diary.stages, estimate or None)
    outside = _outside_window(crop, target, day, diary, stage)
    at_risk = outside is None or outside.estimated
    covers = _covers(crop, target, day, diary, gauge, weather, previous)
    best = max(covers, key=lambda each: (not each.ended, each.until, each.start), default=previous and previous.cover)
    counts = seen.latest(crop, target, day, diary.samples, stage, diary.use)
    infections = _infections(day, weather if at_risk else Pressure("low"), covers, previous)

    level: Level = weather.level
    basis: Basis = "weather"
    floor: Level = "unknown"
    if not at_risk:
        level, basis, floor = "low", "stage", "low"
    elif outside and level == "high":
        level, basis = "moderate", "stage"
    if level == "high" and best and not best.ended:
        level, basis = "moderate", "cover"
    found = worst(each.level for each in counts)
    if counts and (found != "low" or weather.model is None):
        floor = found
        if RANK[found] >= RANK[level] or weather.model is None:
            level, basis = found, "count"

    grounds = Grounds(crop, target, day, diary.zone, level, basis, weather, stage, outside, best or None, counts)
    return Decision(
        target,
        day.isoformat(),
        level,
        basis,
        *headlines.say(grounds, infections.none_since),
        notes=headlines.notes(grounds, infections.uncovered, infections.missed),
        model=weather.model,
        pressure=weather.level,
        watched=weather.can_be_known or level != "unknown",
        floor=floor,
        cover=best or None,
        covers=covers,
        seen=counts,
        estimate=estimate or None,
        infections=infections,
        at_risk=at_risk,
        periods=weather.verdict.infections if weather.verdict and at_risk else (),
    )


def run(
    crop: Crop,
    diary: Diary,
    verdicts: Mapping[str, Iterable[Verdict]],
    gauge: Mapping[int, float] = {},
    previous: Mapping[str, Decision] = {},
    first: date = date.min,
) -> Iterator[Decision]:
    """Decide each target on each day from `first` that has a verdict or a record, target by target.

    `verdicts` are by model, `gauge` is mm by the start of each hour, and `previous` has each target's last decision
    before `first`. A target that has no model begins with its first count or spray.
    """
    by_day: dict[date, dict[str, Verdict]] = defaultdict(dict)
    for name, series in verdicts.items():
        for verdict in series:
            by_day[date.fromisoformat(verdict.date)][name] = verdict
    rain = rain_by_day(gauge, diary.zone)
    for target in crop.targets:
        names, last = crop.models_of(target), previous.get(target)
        judged = {day for day, found in by_day.items() if not names or found.keys() & names}
        begins = max(first, date.min if names else min(_own_days(crop, target, diary), default=date.max))
        for day in sorted(each for each in judged | recorded_days(crop, target, diary) if each >= begins):
            last = decide(crop, target, day, diary, by_day.get(day, {}), rain.get(day, ()), last)
            yield last


def spans(decided: Iterable[Decision]) -> list[Cover]:
    """The cover of each spray, as last known, from one target's decisions in order of date."""
    found = {(each.start, each.record): each for decision in decided for each in decision.covers}
    return sorted(found.values(), key=lambda each: each.start)


def recorded_days(crop: Crop, target: str, diary: Diary) -> set[date]:
    """The days of the records that bear on a target."""
    return {*_own_days(crop, target, diary), *(day for day, _ in diary.stages), *diary.rains}


def rain_by_day(gauge: Mapping[int, float], zone: str) -> dict[date, list[tuple[int, float]]]:
    found: dict[date, list[tuple[int, float]]] = defaultdict(list)
    for time, amount in sorted(gauge.items()):
        if not isnan(amount):
            found[times.to_datetime(time, zone).date()].append((time, amount))
    return found


def _own_days(crop: Crop, target: str, diary: Diary) -> list[date]:
    counted = (each.date for each in diary.samples if seen.target_of(crop, each) == target)
    return [*counted, *(each.date for each in diary.sprays.get(target, ()))]


def _outside_window(crop: Crop, target: str, day: date, diary: Diary, stage: Stage | None) -> headlines.Outside | None:
    side = stage and crop.outside_window(target, stage.id)
    if stage and side and not stage.estimated:
        return headlines.Outside(side, estimated=False)
    # A stage that is set on a field after its season is dated to the harvest, which says nothing of when it began.
    first = crop.rules(target).from_stage
    opens = min((since for since, each in diary.stages if each == first and since < diary.harvest), default=day)
    if day < opens and not any(since <= day and not crop.outside_window(target, x) for since, x in diary.stages):
        return headlines.Outside("before", estimated=False, until=opens)
    return headlines.Outside(side, estimated=True) if side else None


def _covers(
    crop: Crop,
    target: str,
    day: date,
    diary: Diary,
    gauge: Sequence[tuple[int, float]],
    weather: Pressure,
    previous: Decision | None,
) -> list[Cover]:
    rule, after = crop.rules(target).cover, date.fromisoformat(previous.date) if previous else date.min
    usual_days = crop.models[weather.model].spray_interval if weather.model else None
    running = [each for each in (previous.covers if previous else ()) if not each.ended]
    running += [
        cover.begin(spray, times.start_of(spray.date, diary.zone), rule, usual_days)
        for spray in diary.sprays.get(target, ())
        if after < spray.date <= day
    ]
    if not running:
        return []
    rain = Rain(times.start_of(day, diary.zone), gauge, diary.rains.get(day))
    # A day on which the lead is unknown does not lengthen an interval that it had called for.
    known = weather.verdict if weather.level != "unknown" else None
    return [cover.advance(each, day, rain, known.interval if known else each.interval, rule) for each in running]


def _infections(day: date, weather: Pressure, covers: Sequence[Cover], previous: Decision | None) -> Infections:
    verdict = weather.verdict
    newest, uncovered, none_since, missed = previous.infections if previous else Infections()
    known = [*covers, *(previous.covers if previous else ())]
    for start, stop in sorted(verdict.infections) if verdict else ():
        is_new = newest is None or start > newest
        goes_on = uncovered is not None and start == uncovered[0]
        # Today's cover knows of a wash-off that yesterday's did not, so it is the one to ask.
        latest = {(each.start, each.record): each for each in reversed(known)}.values()
        if goes_on or (is_new and not any(each.start <= start < each.stop for each in latest)):
            uncovered = (start, stop)
            missed = uncovered if weather.level == "high" else missed
        newest = max(start, newest or start)
    if verdict is None or verdict.level == "unknown" or none_since is None:
        none_since = day.isoformat()
    elif verdict.infections:
        none_since = max(none_since, min(verdict.date, day.isoformat()))
    return Infections(newest, uncovered, none_since, missed)
