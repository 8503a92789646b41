"""How many risk notifications a station's stored season would have sent, had it come hour by hour.

    python scripts/alert_season.py DATA_FOLDER FIELD

Each hour the field's models see only the hours up to then, and the level that they give an unsprayed crop goes
through the alerts' own rules.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from dewline import fields, stations, times
from dewline.agronomy import decisions, verdicts
from dewline.agronomy.crops import Crops
from dewline.agronomy.days import Weather
from dewline.agronomy.models import Level, Model, worst
from dewline.agronomy.verdicts import Verdict
from dewline.alerts import state
from dewline.db import Database, database
from dewline.fields import seasons


def verdicts_by_hour(model: Model, weather: Weather, planted: date) -> Iterator[tuple[int, Verdict]]:
    season, previous = verdicts.Season(), None
    first = season.first_day(model, planted, min(weather.hours), weather.zone)
    for day in weather.days(first, None, model.wetness):
        before = previous
        for passed in range(1, len(day.hours) + 1):
            [previous] = verdicts.run(model, [replace(day, hours=day.hours[:passed])], season, before)
            yield day.start + passed * times.HOUR, previous


def main(folder: str, name: str) -> None:
    with Database(Path(folder) / database.FILE_NAME) as db, db.read() as connection:
        field = fields.get(connection, name)
        station = stations.get(connection, field.station)
        weather = seasons.weather(connection, [(station, times.EARLIEST, times.LATEST)])[station.id]
    assert field.planted
    crop, diary = Crops(Path(folder)).get(field.crop), decisions.Diary(field.zone, field.leads)
    hourly: dict[int, dict[str, Verdict]] = defaultdict(dict)
    for key, model in crop.running(field.leads).items():
        for time, verdict in verdicts_by_hour(model, weather, field.planted):
            hourly[time][key] = verdict

    def level_at(time: int) -> Level:
        decided = (decisions.decide(crop, each, field.today(time), diary, hourly[time]) for each in crop.targets)
        return worst(each.level for each in decided if each.watched)

    standing: list[state.Alert] = []
    told: dict[int, str] = {}
    high = uncovered = 0
    for time, level in ((time, level_at(time)) for time in sorted(hourly)):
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
