"""The `forecast` job, which fetches each station's weather forecast from Open-Meteo (https://open-meteo.com/en/docs)."""

import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from dewline import fetching, stations, times
from dewline.agronomy.findings import Finding, finding
from dewline.assets import Run, Skip
from dewline.db import Database
from dewline.errors import Failure
from dewline.locales import Message, message, render
from dewline.settings import Settings
from dewline.stations import Station
from dewline.text import encodable

log = logging.getLogger(__name__)

STALE_AFTER = times.DAY
# A little under three hours, so that every third run of the hourly job fetches, even one that starts early.
REFRESH_AFTER = 170 * times.MINUTE
# The free service allows 600 calls a minute, 10,000 a day and 300,000 a month. Each place is counted as a call.
MOST_PLACES = 400
BATCH = 50

# The licence asks for these beside the data.
HOME = "https://open-meteo.com/"
LICENCE = "https://creativecommons.org/licenses/by/4.0/"
CREDIT = message("ahead.forecast.credit_line", home=HOME)

_DAYS = 7  # from midnight UTC, which covers today and five days more in any zone
_POSSIBLE = {"temperature_2m": (-90, 60), "relative_humidity_2m": (0, 100), "precipitation": (0, 500)}


class Point(NamedTuple):
    time: int
    temperature: float | None
    humidity: float | None
    rain: float | None = None  # mm in the hour before `time`. The first release stored points without it.


class Fetch(NamedTuple):
    """When a place's forecast last came, and why the last try failed, if it did."""

    fetched: int | None = None
    problem: Message | None = None


def place_of(station: Station) -> str | None:
    """To about a kilometre, which is finer than the forecast's grid and tells the service no more than it needs."""
    if station.latitude is None or station.longitude is None or not station.forecast:
        return None
    return f"{station.latitude:.2f},{station.longitude:.2f}"


def places(connection: sqlite3.Connection) -> dict[str, str]:
    """The place of each station that has opted in."""
    return {station.id: place for station in stations.every(connection) if (place := place_of(station))}


def fetches(connection: sqlite3.Connection) -> dict[str, Fetch]:
    """By place. The first release stored a problem as English text rather than as a message."""
    problem = "CASE WHEN json_valid(problem) THEN problem WHEN problem != '' THEN json_object('en', problem) END"
    rows = connection.execute(f"SELECT place, fetched, {problem} FROM forecasts")
    return {place: Fetch(fetched, text and json.loads(text)) for place, fetched, text in rows}


def points(connection: sqlite3.Connection, place: str) -> list[Point]:
    row = connection.execute("SELECT points FROM forecasts WHERE place = ?", (place,)).fetchone()
    return [Point(*each) for each in json.loads(row[0])] if row else []


def is_fresh(fetched: int | None, now: int) -> bool:
    return fetched is not None and abs(now - fetched) <= STALE_AFTER


def findings(connection: sqlite3.Connection, now: int) -> Iterator[Finding]:
    """For the hub's health: why there is no forecast to go on."""
    for fetched, problem in fetches(connection).values():
        if problem and not is_fresh(fetched, now):
            yield finding("forecast", problem=problem)
            return


def update(db: Database, settings: Settings, run: Run) -> None:
    """Fetch the weather forecast for each station that has coordinates."""
    with db.read() as connection:
        stored = fetches(connection)
        wanted = {place: stored.get(place, Fetch()) for place in places(connection).values()}
    oldest_first = sorted((each.fetched or 0, place) for place, each in wanted.items())
    due = [place for fetched, place in oldest_first if abs(run.time - fetched) >= REFRESH_AFTER]
    new: dict[str, list[Point]] = {}
    problem = None
    try:
        for start in range(0, min(len(due), MOST_PLACES), BATCH):
            new |= _fetch(settings, due[start : start + BATCH])
    except Failure as error:
        problem = error.message  # and the service is not asked again in this run
    failed = [place for place in due if problem and place not in new and wanted[place].problem != problem]
    if problem and failed:
        log.warning("%s", render(problem))

    def write(connection: sqlite3.Connection) -> None:
        connection.executemany("DELETE FROM forecasts WHERE place = ?", zip(stored.keys() - wanted))
        for place, each in new.items():
            connection.execute("REPLACE INTO forecasts VALUES (?, ?, NULL, ?)", (place, run.time, json.dumps(each)))
        # The last forecast stays in use until it is stale.
        fail = "INSERT INTO forecasts (place, problem) VALUES (?1, ?2) ON CONFLICT (place) DO UPDATE SET problem = ?2"
        connection.executemany(fail, ((place, json.dumps(problem)) for place in failed))

    with db.read() as connection:
        if any(each != points(connection, place) for place, each in new.items()):
            return run.on_commit(write)
    if new or failed or stored.keys() - wanted:
        with db.write(durable=False) as connection:
            write(connection)
    # Being offline is normal on a farm, so it is no failure. The skip is published, and `ahead` still runs.
    raise Skip(problem or message("skip.forecast_unchanged" if wanted else "skip.no_coordinates"))


def _fetch(settings: Settings, places: Sequence[str]) -> dict[str, list[Point]]:
    """The hourly forecast of each "latitude,longitude". Raises a Failure that never quotes the API key."""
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
        raise Failure("error.forecast_unreachable", problem=error.message) from None
    if status != 200:
        raise Failure("error.forecast_refused", status=status, reason=_reason(body, key))
    try:
        reply = json.loads(body)
        # One place is answered with an object, and several with a list.
        answers = zip(reply if isinstance(reply, list) else [reply], places, strict=True)
        return {place: _points(answer["hourly"]) for answer, place in answers}
    except (ValueError, LookupError, TypeError, OverflowError):
        raise Failure("error.not_a_forecast") from None


def _reason(body: bytes, key: str) -> str:
    try:
        reason = str(json.loads(body)["reason"])
    except (ValueError, LookupError, TypeError):
        return ""
    return " " + encodable((reason.replace(key, "…") if key else reason)[:200])


def _points(hourly: dict[str, Any]) -> list[Point]:
    def possible(name: str) -> list[float | None]:
        low, high = _POSSIBLE[name]
        return [value if value is not None and low <= value <= high else None for value in hourly[name]]

    stamps = [int(time) * times.SECOND for time in hourly["time"]]
    if not stamps or len(stamps) > 24 * (_DAYS + 1) or not times.EARLIEST < min(stamps) <= max(stamps) < times.LATEST:
        raise ValueError
    hourly.setdefault("precipitation", [None] * len(stamps))  # a forecast without rain is still of use
    return list(map(Point._make, zip(stamps, *map(possible, _POSSIBLE), strict=True)))
