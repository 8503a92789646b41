"""The models on a DataFrame of your own."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import get_args
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from dewline import times
from dewline.agronomy import crops, days, gaps, verdicts, wetness
from dewline.agronomy.hours import MIN_COVERAGE, Hour, aggregate
from dewline.agronomy.models import Model, Resistance
from dewline.channels import CHANNELS, DEFAULT_WET_RH
from dewline.errors import BadInput, NotFound, did_you_mean

Date = date | str
Dates = Date | Iterable[Date] | Mapping[str, Iterable[Date]]
_COLUMNS = ["model", "date", "value", "total", "level", "at_least", "provisional", "missing", "filled", "projected"]
_COLUMNS += ["projected_earliest", "projected_latest", "interval", "stage"]
_DATES = ["date", "projected", "projected_earliest", "projected_latest"]
_AIR = ["temperature", "temperature_min", "temperature_max", "temperature_q3", "humidity"]
_WETNESS = ["wet", "wet_from", "wet_rh", "ceiling"]
_WET_LEAF = 50  # percent, as at a new station


def run_crop(
    frame: pd.DataFrame,
    crop: str | Path,
    *,
    zone: str | None = None,
    planted: Date | None = None,
    harvest: Date | None = None,
    biofix: Dates = (),
    sprays: Dates = (),
    wet_rh: float | None = 90,
    resistance: Resistance = "susceptible",
    stages: Mapping[str, Date] | None = None,
    latitude: float | None = None,
    maturity_group: float | None = None,
) -> pd.DataFrame:
    """Every model of a crop (a name, or the path of a crop file), with a row for each model and day.

    `frame` has `temperature` (°C) and, for wetness models, `humidity` (percent), hourly or finer. Its times are a
    `time` column or the index. Days are those of `zone`, by default the times' own; times with no zone are local.
    The rows run from `planted` to `harvest`, by default over all the frame. `biofix` and `sprays` are a date or
    several, for every model or as {model: dates}. `stages` gives the day on which each stage was seen. A `rain` column
    (mm since the row before) serves the models that read rain.

    With a number for `wet_rh`, an hour is wet from that humidity. With None it is judged as a hub would: by the columns
    `leaf_wetness` (percent) and `rain`, if there, and by a threshold learnt from the frame.
    A hub's own hours, which have `wet` and `wet_from`, then keep the hub's judgement.
    """
    loaded = _load(crop)
    season = _season(loaded, planted, resistance, stages, latitude, maturity_group)
    return _run(loaded.models, frame, zone, season, harvest, biofix, sprays, wet_rh)


def run_model(
    frame: pd.DataFrame,
    model: str,
    *,
    zone: str | None = None,
    planted: Date | None = None,
    harvest: Date | None = None,
    biofix: Dates = (),
    sprays: Dates = (),
    wet_rh: float | None = 90,
    resistance: Resistance = "susceptible",
    stages: Mapping[str, Date] | None = None,
) -> pd.DataFrame:
    """One of the shipped models, such as "tomcast", with a row for each day. Otherwise like `run_crop`."""
    shipped = map(crops.Crops().get, crops.Crops().names())
    # Several crops have a stage model of the same id, so those run only with their crop.
    known = {name: crop for crop in shipped for name, each in crop.models.items() if each.is_risk}
    if model not in known:
        raise NotFound("error.frame.model", model=model, hint=did_you_mean(model, known), known=list(known))
    season = _season(known[model], planted, resistance, stages)
    return _run({model: known[model].models[model]}, frame, zone, season, harvest, biofix, sprays, wet_rh)


def conditions_now(frame: pd.DataFrame, crop: str | Path = "soybean") -> pd.DataFrame:
    """Each pest's score from 0 to 100 for each row of `temperature`, `humidity` and, if there, `soil` and `light`."""
    _require(frame, "temperature", "humidity")
    channels = frame.filter(list(CHANNELS)).astype(float)
    rows = [dict(zip(channels.columns, row, strict=True)) for row in channels.itertuples(index=False)]
    scores = {name: [ranges.score(row).score for row in rows] for name, ranges in _load(crop).conditions.items()}
    return pd.DataFrame(scores, index=frame.index, dtype=float)


def _load(crop: str | Path) -> crops.Crop:
    return crops.read(Path(crop)) if isinstance(crop, Path) or crop.endswith(".toml") else crops.Crops().get(crop)


def _season(
    crop: crops.Crop,
    planted: Date | None,
    resistance: Resistance,
    stages: Mapping[str, Date] | None,
    latitude: float | None = None,
    maturity_group: float | None = None,
) -> verdicts.Season:
    """What holds for every model."""
    if resistance not in get_args(Resistance):
        raise BadInput("error.frame.resistance", name=resistance, known=list(get_args(Resistance)))
    for stage in (stages or {}).keys() - crop.stages.keys():
        raise BadInput("error.frame.stage", stage=stage, hint=did_you_mean(stage, crop.stages), known=list(crop.stages))
    for name, value, low, high in (("latitude", latitude, -90, 90), ("maturity_group", maturity_group, 0, 9)):
        if value is not None and not low <= value <= high:
            raise BadInput("error.frame.between", name=name, low=low, high=high)
    return verdicts.Season(
        stages=[(_date(day), stage) for stage, day in (stages or {}).items()],
        resistance=resistance,
        planted=_date(planted) if planted else None,
        latitude=latitude,
        maturity_group=maturity_group,
    )


def _run(
    models: Mapping[str, Model],
    frame: pd.DataFrame,
    zone: str | None,
    season: verdicts.Season,
    harvest: Date | None,
    biofix: Dates,
    sprays: Dates,
    wet_rh: float | None,
) -> pd.DataFrame:
    has_leaf = wet_rh is None and "leaf_wetness" in frame
    needs_humidity = not has_leaf and all(model.wetness for model in models.values())
    _require(frame, "temperature", *(["humidity"] if needs_humidity else []))
    if wet_rh is not None and not 50 <= wet_rh <= 100:
        raise BadInput("error.frame.wet_rh", value=wet_rh)
    moments, zone = _times(frame, zone)
    frame = frame.set_axis(moments)[moments.notna()]
    hours = _judged_hours(frame, zone) if wet_rh is None else _hourly(_air_and_rain(frame), zone)
    hours = hours.rename_axis("time").reset_index().reindex(columns=list(gaps.Measured._fields))
    measured = [gaps.Measured._make(row) for row in hours.astype(object).where(hours.notna(), None).to_numpy()]
    for given in (sprays, biofix):
        for name in given.keys() - models.keys() if isinstance(given, Mapping) else ():
            raise NotFound("error.frame.model", model=name, hint=did_you_mean(name, models), known=list(models))
    seasons = {name: season._replace(sprays=_dates(sprays, name), biofixes=_dates(biofix, name)) for name in models}
    rows = []
    if measured:
        weather, first_hour = gaps.weather(measured, zone, wet_rh or DEFAULT_WET_RH), measured[0].time
        start = season.planted or days.date_of(first_hour, zone, wetness=False)
        for name, model in models.items():
            first = seasons[name].first_day(model, start, first_hour, zone)
            steps = weather.days(first, _date(harvest) if harvest else None, model.wetness)
            run = verdicts.run(model, steps, seasons[name])
            rows += [{"model": name} | verdict._asdict() for verdict in run]
    result = pd.DataFrame(rows, columns=_COLUMNS).astype({"value": float, "total": float, "interval": float})
    return result.assign(**{name: pd.to_datetime(result[name]) for name in _DATES})


def _require(frame: pd.DataFrame, *columns: str) -> None:
    for column in columns:
        if column not in frame:
            raise BadInput("error.frame.column", column=column, hint=did_you_mean(column, map(str, frame.columns)))
    if "station" in frame and frame["station"].nunique() > 1:
        raise BadInput("error.frame.stations")


def _date(day: Date) -> date:
    try:
        return date.fromisoformat(str(day)[:10])
    except ValueError:
        raise BadInput("error.frame.date", text=str(day)) from None


def _dates(given: Dates, model: str) -> list[date]:
    chosen = given.get(model, ()) if isinstance(given, Mapping) else given
    return [_date(each) for each in ([chosen] if isinstance(chosen, date | str) else chosen)]


def _times(frame: pd.DataFrame, zone: str | None) -> tuple[pd.DatetimeIndex, str]:
    given = frame.get("time", frame.index)
    if len(given) and pd.api.types.is_numeric_dtype(given):
        raise BadInput("error.frame.times")
    try:
        moments = pd.DatetimeIndex(pd.to_datetime(given, format="ISO8601"))
    except ValueError:
        raise BadInput("error.frame.iso") from None
    zone = zone or str(moments.tz or "UTC")
    try:
        ZoneInfo(zone)
    except (KeyError, ValueError, OSError):
        raise BadInput("error.frame.zone", zone=zone) from None
    if moments.tz is None:
        # Where clocks go back, a local time that comes twice is summer time the first time.
        moments = moments.tz_localize(zone, ambiguous=~moments.duplicated(), nonexistent="NaT")
    return moments, zone


def _numbers(frame: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """The columns as checked numbers. One that the frame lacks is all NaN."""
    try:
        readings = frame.reindex(columns=columns).astype(float)
    except (TypeError, ValueError) as error:
        raise BadInput("error.frame.numbers", error=str(error)) from None
    for channel in (CHANNELS[name] for name in columns if name in CHANNELS):
        values = readings[channel.id]
        high = 105 if channel.id == "humidity" else channel.high  # real sensors pass 100 in fog
        if wrong := values[(values < channel.low) | (values > high)].tolist():
            unit = "percent" if channel.unit == "%" else channel.unit
            raise BadInput("error.frame.range", channel=channel.id, unit=unit, value=wrong[0])
    if "humidity" in readings and 0 < readings["humidity"].max() <= 1:
        raise BadInput("error.frame.fraction")
    return readings


def _air_and_rain(frame: pd.DataFrame) -> pd.DataFrame:
    """Rain that cannot be used is missing, not an error: the first release took frames with any `rain` column."""
    rain = pd.to_numeric(frame.reindex(columns=["rain"])["rain"], errors="coerce").astype(float)
    is_usable = rain.between(CHANNELS["rain"].low, CHANNELS["rain"].high) & ~frame.index.duplicated()
    return _numbers(frame, _AIR).assign(rain=rain.where(is_usable).to_numpy())


def _milliseconds(frame: pd.DataFrame) -> "pd.Index[int]":
    return (pd.DatetimeIndex(frame.index) - pd.Timestamp(0, tz="UTC")) // pd.Timedelta(milliseconds=1)


def _hourly(readings: pd.DataFrame, zone: str) -> pd.DataFrame:
    """Each hour's figures, by the time at which it starts. Each row stands for the frame's median spacing."""
    ms = _milliseconds(readings)
    spacing = pd.Series(ms.unique().sort_values()).diff().median()
    starts, hour = np.unique(times.hour_of(ms.to_numpy(), zone), return_inverse=True)
    span = np.full(len(hour), spacing if spacing < times.HOUR else times.HOUR, float)
    figures = aggregate({str(name): column.to_numpy() for name, column in readings.items()}, hour, span, 0 * span)
    air = [*_AIR, "humidity_median"]
    coverages = ["temperature_coverage", "humidity_coverage", "leaf_wetness_coverage"]
    hours = pd.DataFrame(figures, index=starts).reindex(columns=[*air, "rain", "leaf_wetness", *coverages])
    for name in air:
        hours[name] = hours[name].where(hours[f"{name.partition('_')[0]}_coverage"] >= MIN_COVERAGE)
    return hours


def _judged_hours(frame: pd.DataFrame, zone: str) -> pd.DataFrame:
    """The hours, with the columns `_WETNESS` set as a hub sets them."""
    frame = frame[~frame.index.duplicated()]  # so that no rain is counted twice
    readings = _numbers(frame, [*_AIR, "humidity_median", "rain", "leaf_wetness"])
    readings["humidity"] = readings["humidity"].clip(upper=100)
    if not {"wet", "wet_from"} <= set(frame):
        return _mark_wet(_hourly(readings, zone), zone)

    # These are a hub's hours. It judged them with earlier nights, calibrations and settings that the frame lacks.
    given = _numbers(frame, ["wet", "wet_rh", "coverage"]).assign(wet_from=frame["wet_from"])
    readings.loc[given["coverage"] < MIN_COVERAGE, _AIR] = np.nan
    hours = _mark_wet(_hourly(readings, zone), zone)
    given = given.groupby(times.hour_of(_milliseconds(given).to_numpy(), zone)).last()
    wet_rh, median = given["wet_rh"].fillna(hours["wet_rh"]), hours["humidity_median"]
    # The hub went by the hour's median humidity. A mean given in its place may lie on the other side of the threshold.
    by_humidity = given["wet"].where(given["wet_from"] == "humidity")
    median = median.mask((by_humidity == 1) & (median < wet_rh), wet_rh)
    median = median.mask((by_humidity == 0) & (median >= wet_rh), wet_rh - 0.1)
    return hours.assign(humidity_median=median, wet=given["wet"], wet_from=given["wet_from"], wet_rh=wet_rh)


def _mark_wet(hours: pd.DataFrame, zone: str) -> pd.DataFrame:
    blank = Hour._make([None] * len(Hour._fields))._replace(imported=0)
    rows = hours.astype(object).where(hours.notna(), None).to_dict("records")
    each_hour = [
        blank._replace(time=time, humidity=row["humidity"], humidity_median=row["humidity_median"], more=row)  # type: ignore[arg-type]
        for time, row in zip(hours.index.tolist(), rows, strict=True)
    ]
    learner = wetness.Learner(((hour.time, hour.humidity, 0) for hour in each_hour if hour.humidity), zone, ())
    judged = pd.DataFrame(wetness.mark_wet(each_hour, learner.threshold, _WET_LEAF), hours.index, Hour._fields)
    return hours.join(judged[_WETNESS].astype({"wet": float, "wet_rh": float, "ceiling": float}))
