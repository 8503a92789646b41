"""The demo's hub as a grower would have left it: a season of readings, a confirmed field and a few records."""

from datetime import timedelta

from dewline import fields, times
from dewline.agronomy.crops import Crops
from dewline.demo.season import Season
from dewline.demo.station import STATION, past_events
from dewline.fields import records
from dewline.hub import Hub
from dewline.locales import message, render


def fill(hub: Hub, season: Season) -> None:
    hub.history_consumer().store(past_events(season))
    crops, today = Crops(), times.to_datetime(season.end, hub.settings.tz).date()
    # The first whole day of readings.
    planted = times.to_datetime(season.start + times.DAY, hub.settings.tz).date()
    with hub.db.write() as connection:
        name, harvest = render(message("demo.field"), hub.settings.language), planted + timedelta(days=120)
        fields.update(connection, crops, STATION, name=name, planted=planted, harvest=harvest, stage="R3")
        # The spray answers the season's middle wet spell, and has worn off by the last.
        sprayed, counted = today - timedelta(days=25), today - timedelta(days=4)
        records.add(connection, crops, season.end, STATION, "spray", date=sprayed, targets=("soybean_rust",))
        records.add(connection, crops, season.end, STATION, "count", date=counted, targets=("stink_bug",), value=0.5)
    hub.run_pending_jobs()
    # The worker does these as it starts, rather than at their next turn on the clock.
    hub.engine.trigger("outlook")
    hub.engine.trigger("alerts")
