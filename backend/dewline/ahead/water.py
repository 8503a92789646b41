"""A field's advice on water, with the rain that is forecast. The command line, the API and alerts all read it here."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from sqlite3 import Connection
from typing import Any

from dewline import stations, times
from dewline.agronomy.crops import Crops
from dewline.agronomy.water_advice import WaterAdvice
from dewline.ahead import forecasts
from dewline.fields import Field, water
from dewline.locales import Message


def of_field(connection: Connection, field: Field, crops: Crops, now: int) -> WaterAdvice | None:
    """None for a field that has no soil or is out of season."""
    advice = field.soil and water.advice(connection, field, crops, now, _rain_to_come(connection, field, now))
    if advice and advice.forecast_rain:
        return advice._replace(notes=[*advice.notes, forecasts.CREDIT])
    return advice or None


def worded(
    connection: Connection, field: Field, crops: Crops, now: int, say: Callable[[Message], str]
) -> dict[str, Any] | None:
    """The same as plain JSON, in the reader's language. Its words are in the reader's units, and its figures in mm."""
    if (advice := of_field(connection, field, crops, now)) is None:
        return None
    said = {"action": say(advice.action), "reason": say(advice.reason), "notes": list(map(say, advice.notes))}
    asked = {"question": say(advice.question) if advice.question else None}
    return {name: _plain(value) for name, value in advice._asdict().items()} | said | asked


def _plain(value: object) -> object:
    return round(value, 2) if isinstance(value, float) else str(value) if isinstance(value, date) else value


def _rain_to_come(connection: Connection, field: Field, now: int) -> dict[date, float]:
    """By day. A stale forecast gives none."""
    place = forecasts.place_of(stations.get(connection, field.station))
    rain: dict[date, float] = defaultdict(float)
    if place and forecasts.is_fresh(forecasts.fetches(connection).get(place, forecasts.Fetch()).fetched, now):
        for point in forecasts.points(connection, place):
            if point.rain and point.time > now:
                rain[field.today(point.time - times.HOUR)] += point.rain
    return rain
