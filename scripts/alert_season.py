"""How many risk notifications a station's stored season would have sent, had it come hour by hour.

    python scripts/alert_season.py DATA_FOLDER FIELD

Each hour the field's models see only the hours up to then, and their level goes through the alerts' own rules.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from dewline import fields, stations, times
from dewline.agronomy import verdicts
from dewline.agronomy.crops import Crops
from dewline.agronomy.days import Weather
from dewline.agronomy.models import Level, Model, worst
from dewline.alerts import state
from dewline.db import Database, database
from dewline.fields import seasons


def levels_by_hour(model: Model, weather: Weather, planted: date) -> Iterator[tuple[int, Level]]:
    season, previous = verdicts.Season(), None
    first = season.first_day(model, planted, min(weather.hours), weather.zone)
    for day in weather.days(first, None, model.wetness):
        before = previous
        for passed in range(1, len(day.hours) + 1):
            [previous] = verdicts.run(model, [replace(day, hours=day.hours[:passed])], season, before)
            yield day.start + passed * times.HOUR, previous.level


def main(folder: str, name: str) -> None:
    with Database(Path(folder) / database.FILE_NAME) as db, db.read() as connection:
        field = fields.get(connection, name)
        station = stations.get(connection, field.station)
        weather = seasons.weather(connection, [(station, times.EARLIEST, times.LATEST)])[station.id]
    assert field.planted
    hourly: dict[int, list[Level]] = defaultdict(list)
    for model in Crops(Path(folder)).get(field.crop).models.values():
        for time, level in levels_by_hour(model, weather, field.planted):
            hourly[time].append(level)

    standing: list[state.Alert] = []
    told: dict[int, str] = {}
    high = uncovered = 0
    for time, level in sorted((time, worst(each)) for time, each in hourly.items()):
        for alert, news in list(state.steps(standing, [state.Assessment(name, "risk", level, name, [])], time)):
            standing = [] if alert.closed else [alert]
            if news:
                told[time] = alert.level if news == "raised" else news
        high += level == "high"
        uncovered += level == "high" and [alert.level for alert in standing] != ["high"]
    most = max((sum(start <= time < start + 7 * times.DAY for time in told) for start in told), default=0)
    figures = {"notifications": Counter(told.values()), "most_in_any_7_days": most}
    print(json.dumps(figures | {"high_hours": high, "high_hours_without_an_alert": uncovered}))


if __name__ == "__main__":
    main(*sys.argv[1:])
