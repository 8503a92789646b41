"""Tonight's outlook: at 18:00, the chance that the noon-to-noon day in progress will have six wet hours or more.

It is a logistic regression on five things that are known by then, fitted to the station's own earlier nights.
"""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from math import isnan
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dewline.agronomy.days import Day, HourWeather, Weather, date_of, start_of
from dewline.agronomy.weather import dew_point
from dewline.times import HOUR

WET_HOURS = 6
AFTERNOON = 6  # hours from noon to the outlook
LEARNING_NIGHTS = 30  # before the first outlook
PROVING_NIGHTS = 10  # outlooks checked before one is offered
MEMORY = 365  # days learnt from
BASE_DAYS = 30
SHOWN_NIGHTS = 30

# Each input's usual spread. Fixed figures make the penalty treat the inputs alike, and are never zero.
_SPREADS = np.array([5, 15, 5, 3, 0.3])
_PENALTIES = np.diag([0.1, 1, 1, 1, 1, 1])  # the first is the intercept's
_SUREST = 0.99  # the highest probability given, so that one odd month cannot make an outlook certain
_DAWN = 18  # hours from noon

Floats = NDArray[np.float64]
State = Literal["ready", "learning", "no_skill", "no_readings"]


class Inputs(NamedTuple):
    temperature: float  # these two from 17:00 to 18:00
    humidity: float
    last_night: int  # wet hours
    dew_margin: float  # the dew point less last night's low: above zero, cooling as far again would bring dew
    last_week: float  # the share of wet nights


class Night(NamedTuple):
    day: Day
    inputs: Inputs | None
    wet: bool | None  # None while it lasts, and when its missing hours could have decided it


class Trial(NamedTuple):
    """What the outlook would have ready, knowing only the nights before."""

    date: str
    probability: float
    base_rate: float
    wet: bool


class TrackRecord(NamedTuple):
    nights: int
    brier: float | None
    base_brier: float | None
    brier_skill: float | None  # None when the base rate was never wrong, or with no nights


class Supposed(NamedTuple):
    """An hour of the night to come, for trying the models on."""

    time: int
    temperature: float
    wet: bool  # on a wet night; a dry night has no wet hour


class Outlook(NamedTuple):
    """Every part is plain JSON. Only a `ready` one has a probability."""

    date: str  # of the noon at which the night ends
    state: State
    learnt: int  # nights
    record: TrackRecord
    recent: list[Trial]
    probability: float | None = None
    base_rate: float | None = None
    inputs: Inputs | None = None
    supposed: Sequence[Supposed] = ()


def evening_before(time: int, zone: str) -> tuple[date, int]:
    """The last 18:00 up to `time`, and the date of its night."""
    day = date_of(time, zone, wetness=True)
    if time < evening_of(day, zone):
        day -= timedelta(days=1)
    return day, evening_of(day, zone)


def evening_of(day: date, zone: str) -> int:
    return start_of(day, zone, wetness=True) + AFTERNOON * HOUR


def nights(weather: Weather) -> list[Night]:
    """Every night that has a reading, oldest first."""
    found: dict[date, Night] = {}
    for when in sorted({date_of(time, weather.zone, wetness=True) for time in weather.hours}):
        for day in weather.days(when, when, wetness=True):
            week = [found.get(when - timedelta(days=back)) for back in range(1, 8)]
            found[when] = Night(day, _inputs(day, week), _was_wet(day))
    return list(found.values())


def backtest(history: Sequence[Night]) -> list[Trial]:
    """Walk forward, fitting afresh each evening."""
    return [
        Trial(night.day.date.isoformat(), probability, base_rate, night.wet)
        for night, probability, base_rate in _predictions(history, history)
        if night.wet is not None
    ]


def score(trials: Sequence[Trial]) -> TrackRecord:
    """The Brier score is the mean squared error. Skill is the share of the base rate's that the outlook saves."""
    if not trials:
        return TrackRecord(0, None, None, None)
    brier = sum((trial.probability - trial.wet) ** 2 for trial in trials) / len(trials)
    base = sum((trial.base_rate - trial.wet) ** 2 for trial in trials) / len(trials)
    return TrackRecord(len(trials), round(brier, 4), round(base, 4), round(1 - brier / base, 4) if base else None)


def make(history: Sequence[Night], day: date) -> Outlook:
    """The outlook for the night that ends on `day`. It is offered only if it would have beaten the base rate."""
    past = [night for night in history if night.day.date < day]
    trials = backtest(past)
    record = score(trials)
    learnt = sum(night.inputs is not None and night.wet is not None for night in past)
    outlook = Outlook(day.isoformat(), "no_readings", learnt, record, trials[-SHOWN_NIGHTS:])
    if record.nights < PROVING_NIGHTS:
        return outlook._replace(state="learning")
    if (record.brier_skill or 0) <= 0:
        return outlook._replace(state="no_skill")
    for night, probability, base_rate in _predictions(past, [night for night in history if night.day.date == day]):
        ready = outlook._replace(state="ready", probability=probability, base_rate=base_rate, inputs=night.inputs)
        return ready._replace(supposed=_suppose(past, night.day))
    return outlook


def _suppose(past: Sequence[Night], tonight: Day) -> list[Supposed]:
    """From 18:00 to noon: last night's temperatures, and the wet hours of the median of the last 15 wet nights."""
    wet_ones = sorted([night.day for night in past if night.wet][-15:], key=lambda day: day.wet_hours)
    usual = wet_ones[len(wet_ones) // 2].wet_temperatures if wet_ones else []
    hours = range(AFTERNOON, tonight.length)
    wet_at = {index for index, mean in enumerate(usual) if mean is not None and index in hours}
    # Some of that night's wet hours may lie before 18:00, so hours before dawn make up the number.
    for index in range(_DAWN, AFTERNOON, -1):
        if len(wet_at) < WET_HOURS:
            wet_at.add(index)
    seen = {index: mean for index, mean in enumerate(past[-1].day.temperatures) if mean is not None}
    temperatures = np.interp(hours, list(seen), list(seen.values())).round(1).tolist()
    return [
        Supposed(tonight.start + index * HOUR, temperature, index in wet_at)
        for index, temperature in zip(hours, temperatures, strict=True)
    ]


def _was_wet(day: Day) -> bool | None:
    if day.in_progress or not day.counts:
        return None
    wet = day.wet_hours
    return None if wet < WET_HOURS <= wet + day.missing else wet >= WET_HOURS


def _inputs(day: Day, week: Sequence[Night | None]) -> Inputs | None:
    hour = day.hours[AFTERNOON - 1] if len(day.hours) >= AFTERNOON else HourWeather()
    # A filled hour depends on later hours, which are not known at 18:00.
    if isnan(hour.temperature + hour.humidity) or hour.temperature_filled or hour.humidity_filled:
        return None
    known = [night.wet for night in week if night and night.wet is not None]
    if not (week[0] and week[0].day.counts and known):
        return None
    last, humidity = week[0].day, hour.humidity
    margin = float(dew_point(hour.temperature, max(humidity, 1))) - last.minimum
    return Inputs(hour.temperature, humidity, last.wet_hours, margin, sum(known) / len(known))


def _predictions(history: Sequence[Night], wanted: Sequence[Night]) -> Iterator[tuple[Night, float, float]]:
    """Each wanted night for which an outlook could be made, with its probability and the base rate."""
    known = [night for night in history if night.wet is not None]
    dates = np.array([night.day.date.toordinal() for night in known])
    outcomes = np.array([night.wet for night in known], float)
    usable = np.array([night.inputs is not None for night in known], bool)
    inputs = np.array([night.inputs for night in known if night.inputs], float).reshape(-1, len(_SPREADS)) / _SPREADS
    training_dates, training_outcomes = dates[usable], outcomes[usable]
    for night in wanted:
        today = night.day.date.toordinal()
        learnt = slice(*np.searchsorted(training_dates, [today - MEMORY, today]))
        base = outcomes[slice(*np.searchsorted(dates, [today - BASE_DAYS, today]))]
        if night.inputs and len(inputs[learnt]) >= LEARNING_NIGHTS and len(base) >= BASE_DAYS / 2:
            probability = _predict(inputs[learnt], training_outcomes[learnt], np.array(night.inputs) / _SPREADS)
            yield night, round(probability, 4), round(float(base.mean()), 4)


def _predict(inputs: Floats, outcomes: Floats, tonight: Floats) -> float:
    """Fit a ridge logistic regression by Newton's method, and apply it."""
    centre = inputs.mean(axis=0)
    design = np.column_stack([np.ones(len(inputs)), inputs - centre])
    weights = np.zeros(design.shape[1])
    for _ in range(25):
        fitted = _logistic(design @ weights)
        curvature = (design.T * (fitted * (1 - fitted))) @ design + _PENALTIES
        step = np.linalg.solve(curvature, design.T @ (outcomes - fitted) - _PENALTIES @ weights)
        weights += step
        if np.abs(step).max() < 0.01:
            break
    return float(np.clip(_logistic(weights[0] + (tonight - centre) @ weights[1:]), 1 - _SUREST, _SUREST))


def _logistic(x: Floats) -> Floats:
    return np.asarray((1 + np.tanh(x / 2)) / 2)
