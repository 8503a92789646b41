"""The `forecast` job: fetches the weather forecast for the stations that have coordinates."""

import logging
import sqlite3
from collections.abc import Iterator

from dewline import times
from dewline.agronomy.findings import Finding, finding
from dewline.ahead import forecasts, open_meteo
from dewline.ahead.forecasts import Fetch, Point
from dewline.assets import Run, Skip
from dewline.db import Database
from dewline.errors import Failure
from dewline.settings import Settings

log = logging.getLogger(__name__)

# Every third run of the hourly job, however its start wanders.
REFRESH_AFTER = 170 * times.MINUTE
# The free service allows 600 calls a minute, 10,000 a day and 300,000 a month. Each place is taken for a call.
MOST_PLACES = 400
BATCH = 50


def update(db: Database, settings: Settings, run: Run) -> None:
    """Fetch the weather forecast for each station that has coordinates."""
    with db.read() as connection:
        wanted, known = set(forecasts.places(connection).values()), forecasts.fetches(connection)
    fetched = {place: known.get(place, Fetch()).fetched or 0 for place in sorted(wanted)}
    due = sorted(
        (place for place in fetched if abs(run.time - fetched[place]) >= REFRESH_AFTER), key=fetched.__getitem__
    )
    new, problem = _fetch(settings, due[:MOST_PLACES])
    failed = [place for place in due if problem and place not in new and known.get(place, Fetch()).problem != problem]
    if failed:
        log.warning("%s", problem)

    def write(connection: sqlite3.Connection) -> None:
        forecasts.forget(connection, known.keys() - wanted)
        for place, points in new.items():
            forecasts.put_points(connection, place, points, run.time)
        for place in failed:
            forecasts.put_problem(connection, place, problem)

    with db.read() as connection:
        changed = any(points != forecasts.points(connection, place) for place, points in new.items())
    if changed:
        run.on_commit(write)
        return
    # A field with no link is no failing job. The skip is published, so `ahead` goes on with the forecast that it has.
    if new or failed or known.keys() - wanted:
        with db.write(durable=False) as connection:
            write(connection)
    raise Skip(problem or ("the forecast has not changed" if wanted else "no station has coordinates"))


def _fetch(settings: Settings, places: list[str]) -> tuple[dict[str, list[Point]], str]:
    """What came, and why the rest did not. A service that refuses is not asked again in the same run."""
    new: dict[str, list[Point]] = {}
    for start in range(0, len(places), BATCH):
        batch = places[start : start + BATCH]
        try:
            new |= zip(batch, open_meteo.fetch(settings, batch), strict=True)
        except Failure as error:
            return new, str(error)
    return new, ""


def findings(connection: sqlite3.Connection, now: int) -> Iterator[Finding]:
    """For the hub's health: there is no forecast to go on, and why."""
    for fetched, problem in forecasts.fetches(connection).values():
        if problem and not forecasts.is_fresh(fetched, now):
            yield finding("forecast", problem=problem)
            return
