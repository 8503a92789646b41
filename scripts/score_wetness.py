"""Score Dewline's wet hours against measured leaf wetness, for a true humidity sensor and for ones that are out.

The spreadsheet is the hourly weather of Khaliq, Avenot, Baudoin, Coop and Hong (doi 10.5281/zenodo.12594039),
in which `lwd_duration` is the minutes that a wetness sensor was wet. Reading it needs openpyxl.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from dewline import times
from dewline.agronomy import wetness
from dewline.agronomy.hours import Hour

COLUMNS = ["location", "date", "mean_rh", "total_rain", "lwd_duration"]
WET_MINUTES = 30
OFFSETS = (5, 0, -5, -10)
_BLANK = Hour._make([None] * len(Hour._fields))


def read(path: Path) -> pd.DataFrame:
    sheet = pd.read_excel(path, usecols=COLUMNS).dropna()
    # The times are local and name no zone. Taking them for UTC keeps noon at noon.
    hour = pd.to_datetime(sheet["date"], format="mixed", utc=True).dt.floor("h")
    sheet["time"] = hour.dt.as_unit("ms").astype("int64")
    return sheet.drop_duplicates(["location", "time"]).sort_values("time")


def estimate(site: pd.DataFrame, rule: str, offset: int) -> list[int | None]:
    """Whether each hour is wet, had a sensor that reads whole points been `offset` out."""
    humidity = np.clip(np.round(site["mean_rh"].to_numpy() + offset), 0, 100).tolist()
    rain = (site["total_rain"] * (rule == "learnt, and rain")).tolist()
    hours = [
        _BLANK._replace(time=time, humidity_median=value, more={"rain": depth})
        for time, value, depth in zip(site["time"].tolist(), humidity, rain, strict=True)
    ]
    learner = wetness.Learner(((hour.time, hour.humidity_median or 0, False) for hour in hours), "UTC", [])
    threshold_of = (lambda _: wetness.Threshold()) if rule == "fixed at 90" else learner.threshold
    return [hour.wet for hour in wetness.mark_wet(hours, threshold_of, wet_leaf=50)]


def hours_off(site: pd.DataFrame, rule: str, offset: int) -> "pd.Series[float]":
    """For each whole noon-to-noon day, how far the count of wet hours is from the measured one."""
    error = np.array(estimate(site, rule, offset), float) - (site["lwd_duration"] >= WET_MINUTES)
    nights = error.groupby((site["time"] + 12 * times.HOUR) // times.DAY)
    off: pd.Series[float] = nights.sum()[nights.size() == 24].abs()
    return off


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spreadsheet", type=Path)
    options = parser.parse_args()
    try:
        sheet = read(options.spreadsheet)
    except (OSError, ValueError) as error:
        parser.error(f"cannot read {options.spreadsheet} as a spreadsheet with {', '.join(COLUMNS)}: {error}")
    scores: dict[tuple[str, str], dict[str, float]] = {}
    for rule in ("fixed at 90", "learnt", "learnt, and rain"):
        for offset in OFFSETS:
            days = {str(name): hours_off(site, rule, offset) for name, site in sheet.groupby("location")}
            for name, off in (days | {"All": pd.concat(days.values())}).items():
                scores.setdefault((f"{name} ({len(off)} days)", rule), {})[f"{offset:+}"] = off.mean()
    print("Hours a day off, by the sensor's error in points")
    print(pd.DataFrame.from_dict(scores, orient="index").sort_index().round(1).to_string())


if __name__ == "__main__":
    main()
