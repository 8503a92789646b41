"""Open-Meteo's forecast API, as https://open-meteo.com/en/docs describes it."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from dewline import fetching, times
from dewline.ahead.forecasts import Point
from dewline.errors import Failure
from dewline.settings import Settings
from dewline.text import encodable

# The licence asks for these beside the data.
HOME = "https://open-meteo.com/"
LICENCE = "https://creativecommons.org/licenses/by/4.0/"

_DAYS = 7  # from midnight UTC, which covers today and five days more in any zone
_POSSIBLE = {"temperature_2m": (-90, 60), "relative_humidity_2m": (0, 100)}


def fetch(settings: Settings, places: Sequence[str]) -> list[list[Point]]:
    """The hourly forecast of each "latitude,longitude". Raises Failure, in words that hold no key."""
    latitudes, longitudes = zip(*(place.split(",") for place in places), strict=True)
    key = settings.forecast.api_key.get_secret_value() if settings.forecast.api_key else ""
    query = {
        "latitude": ",".join(latitudes),
        "longitude": ",".join(longitudes),
        "hourly": ",".join(_POSSIBLE),
        "timeformat": "unixtime",
        "forecast_days": _DAYS,
    } | ({"apikey": key} if key else {})
    url = f"{settings.forecast.url.rstrip('/')}/v1/forecast?{urlencode(query, safe=',')}"
    try:
        status, body = fetching.get(url, settings.ca_file)
    except Failure as error:
        raise Failure(f"Cannot reach the forecast service: {error}.") from None
    if status != 200:
        raise Failure(f"The forecast service answered {status}. {_reason(body, key)}".strip())
    try:
        reply = json.loads(body)
        # One place is answered with an object, and several with a list.
        answers = zip(reply if isinstance(reply, list) else [reply], places, strict=True)
        return [_points(answer["hourly"]) for answer, _ in answers]
    except (ValueError, LookupError, TypeError, OverflowError):
        raise Failure("The forecast service's answer is not a forecast. Check forecast.url.") from None


def _reason(body: bytes, key: str) -> str:
    try:
        reason = str(json.loads(body)["reason"])
    except (ValueError, LookupError, TypeError):
        return ""
    return encodable((reason.replace(key, "…") if key else reason)[:200])


def _points(hourly: dict[str, Any]) -> list[Point]:
    def possible(name: str) -> list[float | None]:
        low, high = _POSSIBLE[name]
        return [value if value is not None and low <= value <= high else None for value in hourly[name]]

    stamps = [int(time) * times.SECOND for time in hourly["time"]]
    if not stamps or len(stamps) > 24 * (_DAYS + 1) or not times.EARLIEST < min(stamps) <= max(stamps) < times.LATEST:
        raise ValueError
    return list(zip(stamps, possible("temperature_2m"), possible("relative_humidity_2m"), strict=True))
