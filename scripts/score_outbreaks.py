"""Score the late blight models against outbreaks in unsprayed potato at Oak Park, Ireland.

The data is Met Éireann's and Teagasc's, published by Cucak et al. 2019 in mladencucak/AnalysisPLBIreland.
WEATHER is its hourly weather as CSV, with the columns time, temperature, humidity and rain. Each SEASON is the day of
planting and that of the first blight, as in 2007-04-03/2007-06-30.
"""

import argparse
from datetime import date
from pathlib import Path

import pandas as pd

from dewline import agronomy

MODELS = ["irish_rules", "hutton", "wallin"]
OFFSETS = (0, -5, -10)
DAY = pd.Timedelta(days=1)
# As in the paper: the crop emerges three weeks after planting, and a warning counts 14 to 4 days before an outbreak.
EMERGENCE, EARLIEST, LATEST = 21 * DAY, 14 * DAY, 4 * DAY
LAST_DAY = "09-15"


def season(text: str) -> tuple[pd.Timestamp, pd.Timestamp]:
    planted, outbreak = (pd.Timestamp(date.fromisoformat(day)) for day in text.split("/"))
    if outbreak <= planted + EMERGENCE:
        raise argparse.ArgumentTypeError(f"in {text} the outbreak does not follow emergence")
    return planted, outbreak


def levels(weather: pd.DataFrame, model: str, planted: pd.Timestamp, offset: int) -> "pd.Series[str]":
    """Each day's level, from a sensor that reads whole points and is `offset` out. Its threshold is learnt afresh."""
    year = weather[pd.DatetimeIndex(weather.index).year == planted.year]
    sensed = year.assign(humidity=(year["humidity"] + offset).round().clip(0, 100))
    first, last = (planted + EMERGENCE).date(), f"{planted.year}-{LAST_DAY}"
    return agronomy.run_model(sensed, model, planted=first, harvest=last, wet_rh=None).set_index("date")["level"]


def score(seasons: list[tuple["pd.Series[str]", pd.Timestamp]]) -> dict[str, str]:
    windows = [set(days[outbreak - EARLIEST : outbreak - LATEST]) for days, outbreak in seasons]
    early = [
        (days == "high").rolling(7, min_periods=1).max()[: outbreak - EARLIEST - DAY] for days, outbreak in seasons
    ]
    return {
        "high before": f"{sum('high' in each for each in windows)} of {len(windows)}",
        "no warning before": str(sum(not each & {"high", "moderate"} for each in windows)),
        "early days within a week of a high": f"{pd.concat(early).mean():.0%}",
        "high days": f"{pd.concat(days == 'high' for days, _ in seasons).mean():.0%}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weather", type=Path, metavar="WEATHER")
    parser.add_argument("seasons", type=season, nargs="+", metavar="SEASON")
    options = parser.parse_args()
    try:
        weather = pd.read_csv(options.weather, index_col="time", parse_dates=True)[["temperature", "humidity", "rain"]]
        years = set(pd.DatetimeIndex(weather.index).year)
    except (OSError, KeyError, ValueError) as error:
        parser.error(f"cannot read {options.weather}: {error}")
    if lacking := {planted.year for planted, _ in options.seasons} - years:
        parser.error(f"{options.weather} has no weather for {min(lacking)}")
    scores = {
        (model, f"{offset:+}"): score(
            [(levels(weather, model, day, offset), outbreak) for day, outbreak in options.seasons]
        )
        for model in MODELS
        for offset in OFFSETS
    }
    print("By model, and by the humidity sensor's error in points")
    print(pd.DataFrame.from_dict(scores, orient="index").to_string())


if __name__ == "__main__":
    main()
