"""The models on a DataFrame of your own."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from dewline import times
from dewline.agronomy import crops, days, gaps, verdicts
from dewline.agronomy.hours import MIN_COVERAGE, aggregate
from dewline.agronomy.models import Model
from dewline.channels import CHANNELS
from dewline.errors import BadInput, NotFound, did_you_mean

Date = date | str
Dates = Date | Iterable[Date] | Mapping[str, Iterable[Date]]
_COLUMNS = ["model", "date", "value", "total", "level", "at_least", "provisional", "missing", "filled", "projected"]


def run_crop(
    frame: pd.DataFrame,
    crop: str | Path,
    *,
    zone: str | None = None,
    planted: Date | None = None,
    harvest: Date | None = None,
    biofix: Dates = (),
    sprays: Dates = (),
    wet_rh: float = 90,
) -> pd.DataFrame:
    """Every model of a crop (a name, or the path of a crop file), with a row for each model and day.

    `frame` has `temperature` (°C) and, for wetness models, `humidity` (percent), hourly or finer. Its times are a
    `time` column or the index. Days are those of `zone`, by default the times' own; times with no zone are local.
    The rows run from `planted` to `harvest`, by default over all the frame. `biofix` and `sprays` are a date or
    several, for every model or as {model: dates}.
    """
    return _run(_load(crop).models, frame, zone, planted, harvest, biofix, sprays, wet_rh)


def run_model(
    frame: pd.DataFrame,
    model: str,
    *,
    zone: str | None = None,
    planted: Date | None = None,
    harvest: Date | None = None,
    biofix: Dates = (),
    sprays: Dates = (),
    wet_rh: float = 90,
) -> pd.DataFrame:
    """One of the shipped models, such as "tomcast", with a row for each day. Otherwise like `run_crop`."""
    shipped = crops.Crops()
    known = {name: each for crop in shipped.names() for name, each in shipped.get(crop).models.items()}
    if model not in known:
        raise NotFound("error.frame.model", model=model, hint=did_you_mean(model, known), known=list(known))
    return _run({model: known[model]}, frame, zone, planted, harvest, biofix, sprays, wet_rh)


def conditions_now(frame: pd.DataFrame, crop: str | Path = "soybean") -> pd.DataFrame:
    """Each pest's score from 0 to 100 for each row of `temperature`, `humidity` and, if there, `soil` and `light`."""
    _require(frame, "temperature", "humidity")
    channels = frame.filter(list(CHANNELS)).astype(float)
    rows = [dict(zip(channels.columns, row, strict=True)) for row in channels.itertuples(index=False)]
    scores = {name: [ranges.score(row).score for row in rows] for name, ranges in _load(crop).conditions.items()}
    return pd.DataFrame(scores, index=frame.index, dtype=float)


def _load(crop: str | Path) -> crops.Crop:
    return crops.read(Path(crop)) if isinstance(crop, Path) or crop.endswith(".toml") else crops.Crops().get(crop)


def _run(
    models: Mapping[str, Model],
    frame: pd.DataFrame,
    zone: str | None,
    planted: Date | None,
    harvest: Date | None,
    biofix: Dates,
    sprays: Dates,
    wet_rh: float,
) -> pd.DataFrame:
    _require(frame, "temperature", *(["humidity"] if all(model.wetness for model in models.values()) else []))
    if not 50 <= wet_rh <= 100:
        raise BadInput("error.frame.wet_rh", value=wet_rh)
    moments, zone = _times(frame, zone)
    hours = _hourly(frame, moments, zone)
    for given in (sprays, biofix):
        for name in given.keys() - models.keys() if isinstance(given, Mapping) else ():
            raise NotFound("error.frame.model", model=name, hint=did_you_mean(name, models), known=list(models))
    seasons = {name: verdicts.Season(_dates(sprays, name), _dates(biofix, name)) for name in models}
    rows = []
    for weather in gaps.weather_by_station(hours, {"": gaps.Site(zone, wet_rh)}).values():
        first_hour = min(weather.hours)
        start = _date(planted) if planted else days.date_of(first_hour, zone, wetness=False)
        for name, model in models.items():
            first = seasons[name].first_day(model, start, first_hour, zone)
            steps = weather.days(first, _date(harvest) if harvest else None, model.wetness)
            run = verdicts.run(model, steps, seasons[name])
            rows += [{"model": name} | verdict._asdict() for verdict in run]
    result = pd.DataFrame(rows, columns=_COLUMNS).astype({"value": float, "total": float})
    return result.assign(date=pd.to_datetime(result["date"]), projected=pd.to_datetime(result["projected"]))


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


def _hourly(frame: pd.DataFrame, moments: pd.DatetimeIndex, zone: str) -> pd.DataFrame:
    """Each row stands for the frame's median spacing."""
    readings = frame.reindex(columns=["temperature", *gaps.EXTREMES, "humidity"])
    try:
        readings = readings.astype(float).set_axis(moments)[moments.notna()]
    except (TypeError, ValueError) as error:
        raise BadInput("error.frame.numbers", error=str(error)) from None
    for channel, high, unit in (("temperature", CHANNELS["temperature"].high, "°C"), ("humidity", 105, "percent")):
        low = CHANNELS[channel].low
        if wrong := readings[channel][(readings[channel] < low) | (readings[channel] > high)].tolist():
            raise BadInput("error.frame.range", channel=channel, unit=unit, value=wrong[0])
    if 0 < readings["humidity"].max() <= 1:
        raise BadInput("error.frame.fraction")
    ms = (pd.DatetimeIndex(readings.index) - pd.Timestamp(0, tz="UTC")) // pd.Timedelta(milliseconds=1)
    spacing = pd.Series(ms.unique().sort_values()).diff().median()
    starts, hour = np.unique(times.hour_of(ms.to_numpy(), zone), return_inverse=True)
    span = np.full(len(hour), spacing if spacing < times.HOUR else times.HOUR, float)
    figures = aggregate({str(name): column.to_numpy() for name, column in readings.items()}, hour, span, 0 * span)
    hours = pd.DataFrame(figures, index=starts).reindex(
        columns=[*gaps.COLUMNS, "temperature_coverage", "humidity_coverage"]
    )
    for name in gaps.COLUMNS:
        hours[name] = hours[name].where(hours[f"{name.partition('_')[0]}_coverage"] >= MIN_COVERAGE)
    return hours.rename_axis("time").reset_index().assign(station="")
