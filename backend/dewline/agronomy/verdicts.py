"""Runs a model over days, and applies the rules that all models share.

Each day's verdict carries the state that the next day starts from. A run that resumes from a stored verdict
therefore gives just what a run from the first day gives, provided that both have the same `versions.RISK`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from math import inf, isnan
from typing import Any, NamedTuple

from dewline.agronomy.days import HUMIDITY_ERROR, TEMPERATURE_ERROR, Day, date_of
from dewline.agronomy.models import RANK, LastRecords, Level, Model, Period, Resistance, joined, level_name
from dewline.agronomy.wetness import NEVER_DRIES_HOURS
from dewline.locales import Message, message

# Days without data that get a verdict. A reading dated decades wrong would otherwise add one for each day between.
LONGEST_SILENCE = 400
# Days of other readings, after which a channel that has fallen silent is taken to be gone.
_GONE_AFTER = 14

_NO_ERROR = (0, 0)
_TEMPERATURE_ERRORS = [(sign * TEMPERATURE_ERROR, 0) for sign in (-1, 1)]
_BOTH_ERRORS = [(warmer, sign) for warmer, _ in _TEMPERATURE_ERRORS for sign in (-1, 1)]

# The parts of a verdict that go with its level.
_HELD: tuple[str, ...] = (
    "total",
    "level",
    "reason",
    "at_least",
    "within_error",
    "humidity_error",
    "never_dries",
    "interval",
)
_HELD += ("projected", "projected_earliest", "projected_latest", "lacks")


class Verdict(NamedTuple):
    """One model on one day. Every part is plain JSON."""

    date: str
    value: float | None  # None on a day with no data
    total: float | None
    level: Level
    reason: Message
    provisional: bool = False  # the day is still in progress
    held_from: str | None = None  # the complete day whose level, total and reason still stand
    at_least: bool = False  # the total has gaps in it
    hours: int = 0  # of the day that have passed
    missing: int = 0
    filled: int = 0
    within_error: Sequence[Level] = ()  # the lowest and highest level that the sensor's error allows
    humidity_error: float = HUMIDITY_ERROR  # the points that this allowed for; 0 when wetness was measured
    never_dries: bool = False
    projected: str | None = None  # the date of the next milestone
    protected_until: str | None = None  # the day on which the interval after a spray is over
    good_to: int | None = None  # the end of the last hour that the model has seen
    state: Any = None
    lacks: Sequence[str] = ()  # the channels that the model needs and the station does not give
    infections: Sequence[Period] = ()  # the infection periods that the day's hours showed
    interval: int | None = None  # the days between sprays that the model now calls for
    stage: str | None = None  # as estimated
    projected_earliest: str | None = None  # the range that gaps leave around `projected`
    projected_latest: str | None = None


class Season(NamedTuple):
    """What was recorded for one model, and what it may need to know of the field."""

    sprays: Sequence[date] = ()
    biofixes: Sequence[date] = ()
    stages: Sequence[tuple[date, str]] = ()
    rains: Mapping[date, float] = {}  # typed in, in mm
    resistance: Resistance = "susceptible"
    planted: date | None = None
    latitude: float | None = None
    maturity_group: float | None = None

    def first_day(self, model: Model, planted: date, first_hour: int, zone: str) -> date:
        # For a station set up on the afternoon of planting, the night before does not count as missing.
        set_up_then = date_of(first_hour, zone, wetness=False) == planted
        first = date_of(first_hour, zone, model.wetness) if set_up_then else planted
        if (earlier := model.first_day(planted, self.latitude)) < planted:
            first = earlier
        return min([first, *self.biofixes]) if model.biofix else first

    def last_records(self, day: date) -> LastRecords:
        return LastRecords(
            spray=max((each for each in self.sprays if each <= day), default=None),
            biofix=max((each for each in self.biofixes if each <= day), default=None),
            stages=sorted((each for each in self.stages if each[0] <= day), key=lambda each: each[0]),
            rains=self.rains,
            resistance=self.resistance,
            planted=self.planted,
            latitude=self.latitude,
            maturity_group=self.maturity_group,
        )


def run(model: Model, days: Iterable[Day], season: Season, previous: Verdict | None = None) -> Iterator[Verdict]:
    """`previous` is the verdict of the complete day before the first of `days`, if there is one."""
    for day in days:
        if previous and previous.state["silent"] >= LONGEST_SILENCE and not day.seen:
            continue
        last = season.last_records(day.date)
        last = last if model.biofix else last._replace(biofix=None)
        verdict = _step(model, day, last, previous)
        if model.is_risk:
            verdict = _unknown_if_unproven(verdict, model, day, last)
        if model.is_risk and day.in_progress and not (previous and model.restarts(day.date, last)):
            verdict = _hold_level(verdict, previous)
        previous = _cap_after_spray(verdict, model, day, last)
        yield previous


def notes(model: Model, verdict: Verdict) -> list[Message]:
    """How far to trust a verdict: gaps in its data, what the sensor's error would do, and whether its band is ours."""
    if not model.is_risk:
        return []
    seen = verdict.hours - verdict.missing
    key = "risk.note.hours_so_far" if verdict.provisional else "risk.note.hours"
    found = [message(key, measured=seen - verdict.filled, hours=verdict.hours)] if verdict.hours else []
    if verdict.filled:
        found.append(message("risk.note.filled", filled=verdict.filled))
    if verdict.held_from:
        found.append(message("risk.note.held", date=verdict.held_from))
    if verdict.at_least:
        found.append(message("risk.note.at_least"))
    if verdict.never_dries:
        found.append(message("risk.note.never_dries"))
    if verdict.within_error:
        lowest, highest = verdict.within_error
        key = "risk.error.both" if model.wetness and verdict.humidity_error else "risk.error.temperature"
        error = message(key, t=TEMPERATURE_ERROR, rh=verdict.humidity_error)
        key = "risk.note.holds" if lowest == highest else "risk.note.could_change"
        found.append(message(key, error=error, lowest=level_name(lowest), highest=level_name(highest)))
    if verdict.level in model.ours or (verdict.protected_until and verdict.level == "moderate"):
        found.append(message("risk.note.ours", level=level_name(verdict.level)))
    return found


def once_over(said: Iterable[Message]) -> list[Message]:
    """The notes on a provisional verdict, once the clock has passed its day's end and the readings have not."""
    reworded = {"risk.note.hours_so_far": "risk.note.hours_cut"}
    return [each | {"key": reworded[each["key"]]} if each.get("key") in reworded else each for each in said]


def _step(model: Model, day: Day, last: LastRecords, previous: Verdict | None) -> Verdict:
    """Step the model as measured, and at each extreme of the sensor's error."""
    extremes = _BOTH_ERRORS if model.wetness else _TEMPERATURE_ERRORS
    errors = [_NO_ERROR, *(extremes if model.is_risk else ())]
    before: dict[str, Any] = previous.state if previous else {"silent": 0, "wet": 0, "absent": {}}
    states = before["model"] if previous and last.biofix != day.date else [None] * len(errors)
    wet_for, longest = _wet_run(before["wet"], day) if model.wetness else (0, 0)
    never_dries = longest >= NEVER_DRIES_HOURS
    steps = []
    for state, (warmer, damper) in zip(states, errors, strict=True):
        # A sensor that never dries may be wrong by any amount.
        shift = -100 if never_dries and damper < 0 else damper
        tried = Day(day.date, day.start, day.length, day.hours, day.wetness, warmer, shift) if warmer else day
        steps.append(model.step(state, tried, last))
    step, silent_for = steps[0], 0 if day.seen else before["silent"] + 1
    absent = _absent(before["absent"], model, day)
    return Verdict(
        date=day.date.isoformat(),
        value=step.value if day.seen else None,
        total=step.total,
        level=step.level,
        reason=step.reason,
        provisional=day.in_progress,
        at_least=step.at_least,
        hours=len(day.hours),
        missing=day.missing,
        filled=day.filled,
        within_error=_level_range(step.level, [each.level for each in steps]) if model.is_risk else [],
        humidity_error=max((hour.wet_error for hour in day.seen), default=HUMIDITY_ERROR),
        never_dries=never_dries,
        projected=step.projected.isoformat() if step.projected else None,
        good_to=day.seen_until or (previous.good_to if previous else None),
        state={"silent": silent_for, "wet": wet_for, "absent": absent, "model": [each.state for each in steps]},
        lacks=[channel for channel, days in absent.items() if days >= _GONE_AFTER],
        infections=step.infections,
        interval=step.interval,
        stage=step.stage,
        projected_earliest=step.projected_earliest.isoformat() if step.projected_earliest else None,
        projected_latest=step.projected_latest.isoformat() if step.projected_latest else None,
    )


def _absent(before: dict[str, int], model: Model, day: Day) -> dict[str, int]:
    """For each channel that the model needs, the days that have had readings without it. One never given is gone."""
    if not day.seen:
        return before
    given = {channel for channel in model.needs if any(not isnan(getattr(hour, channel)) for hour in day.hours)}
    return {channel: 0 if channel in given else before.get(channel, _GONE_AFTER) + 1 for channel in model.needs}


def _wet_run(hours: int, day: Day) -> tuple[int, int]:
    """Wet hours since the last dry one: at the end of the day, and at their most during it."""
    longest = 0
    for hour, mean, wet in zip(day.hours, day.temperatures, day.wet_temperatures, strict=True):
        if mean is not None:
            hours = 0 if wet is None or hour.wet_from == "sensor" else hours + 1
            longest = max(longest, hours)
    return hours, longest


def _level_range(measured: Level, levels: list[Level]) -> list[Level]:
    if measured == "unknown":
        return []
    # A run that gives unknown may lie on the other side of the first threshold, so it counts as that side.
    other: Level = "moderate" if measured == "low" else "low"
    known = sorted((other if level == "unknown" else level for level in levels), key=RANK.__getitem__)
    return [known[0], known[-1]]


def _unknown(verdict: Verdict, reason: Message) -> Verdict:
    return verdict._replace(level="unknown", reason=reason, within_error=[])


def _unknown_if_unproven(verdict: Verdict, model: Model, day: Day, last: LastRecords) -> Verdict:
    """Missing data is never low: a model needs its channels, its biofix, enough hours and a sensor that dries."""
    if verdict.lacks:
        reason = joined(*(message(f"risk.lacks.{channel}") for channel in verdict.lacks))
        return _unknown(verdict, reason)._replace(value=None, at_least=False)
    if model.biofix == "required" and not last.biofix:
        undated = verdict._replace(projected=None, projected_earliest=None, projected_latest=None)
        return _unknown(undated, message("risk.needs_biofix"))._replace(total=None, at_least=False)
    if verdict.level in ("moderate", "high"):
        return verdict  # the measured hours alone prove it
    if not day.counts:
        needs = message("risk.needs.both" if model.wetness else "risk.needs.temperature")
        gap = message("risk.gap", missing=day.missing, hours=len(day.hours), date=verdict.date, needs=needs)
        return _unknown(verdict, gap)
    return _unknown(verdict, message("risk.never_dries")) if verdict.never_dries else verdict


def _hold_level(today: Verdict, before: Verdict | None) -> Verdict:
    """The day in progress can raise the level of the last complete day, but not lower it."""
    if before is None:
        return _unknown(today, message("risk.first_day")) if today.level == "low" else today
    grown = today.value is not None and (today.total or 0) >= (before.total or 0)
    grown = grown and (today.interval or inf) <= (before.interval or inf)
    if RANK[today.level] > RANK[before.level] or (today.level == before.level and grown):
        return today
    return today._replace(held_from=before.date, **{name: getattr(before, name) for name in _HELD})


def _cap_after_spray(verdict: Verdict, model: Model, day: Day, last: LastRecords) -> Verdict:
    """Within its source's interval after a spray, a model does not call for another."""
    until = last.spray + timedelta(days=model.spray_interval) if last.spray and model.spray_interval else None
    if until is None or day.date >= until:
        return verdict
    level, *within_error = ("moderate" if each == "high" else each for each in (verdict.level, *verdict.within_error))
    return verdict._replace(level=level, within_error=within_error, protected_until=until.isoformat())
