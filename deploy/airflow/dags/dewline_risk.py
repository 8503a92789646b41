"""Runs Dewline's crop models and decisions on Airflow's workers, for the stations that a hub says have changed.

Needs the connection `dewline` (host: the hub's address; password: an API token), the variable `dewline_results`
(a folder or bucket for each station's CSV files), and the `dewline` package on the workers.
"""

import json
from collections.abc import Iterator
from datetime import date, time, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

from airflow.sdk import Asset, Connection, ObjectStoragePath, Variable, dag, get_current_context, task

if TYPE_CHECKING:
    import pandas as pd

    from dewline.agronomy.gaps import Measured
    from dewline.fields import Field
    from dewline.fields.records import Record

HOURLY = Asset("sqlite://dewline/hourly")
RECORDS = Asset("sqlite://dewline/records")
RISK = Asset("dewline://airflow/risk")

# Starting a task costs more than a station's models, so beyond this many stations a task takes several.
MAX_TASKS = 64
# The columns of each file, by its folder under `dewline_results`.
TABLES = {
    "": ["field", "model", "date", "value", "total", "level"],
    "advice": ["field", "date", "target", "level", "model", "cover", "covered_until"],
    "now": ["field", "target", "level", "headline", "action", "cover", "covered_until", "stale", "stale_from"],
}
HERE = Path(__file__).parent  # the hub's own crop files go in crops/ beside this one


class Hub:
    """The hub's API, which is only ever read."""

    def __init__(self) -> None:
        connection = Connection.get("dewline")
        self._base = f"{str(connection.host).rstrip('/')}/api/v1/"
        self._token = connection.password

    def get(self, *path: str, **query: object) -> Any:
        request = Request(f"{self._base}{'/'.join(quote(part, safe='') for part in path)}?{urlencode(query)}")
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        with urlopen(request, timeout=60) as reply:
            return json.load(reply)

    def items(self, *path: str, cursor: str = "offset", **query: object) -> Iterator[dict[str, Any]]:
        while True:
            page = self.get(*path, **query)
            yield from page["items"]
            if page["next"] is None:
                return
            query[cursor] = page["next"]


def station_tables(hub: Hub, station_id: str, now: int) -> dict[str, "pd.DataFrame"]:
    """The `TABLES` of the station's fields, at `now` in milliseconds. A station that is gone has no rows."""
    import pandas as pd  # not at the top: Airflow parses this file every few seconds

    from dewline import times
    from dewline.agronomy.crops import Crops
    from dewline.fields import advice, recompute
    from dewline.locales import render

    try:
        station = hub.get("stations", station_id)
        fields = [_field(each, station) for each in hub.items("fields", station=station_id)]
    except HTTPError as error:
        if error.code != 404:
            raise
        fields = []
    hours = {name: _hours(hub, name) for name in {stay.station for field in fields for stay in field.stays()}}
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in TABLES}
    for field in fields:
        own = [hour for name, start, stop, _ in field.stays() for hour in hours[name] if start <= hour.time < stop]
        recorded = [_record(each) for each in hub.items("fields", field.id, "records", all="true", limit=1000)][::-1]
        found = recompute.season(field, Crops(HERE).get(field.crop), recorded, own, station["wet_rh"], now)
        rows[""] += [{"field": field.id} | row._asdict() for row in found.risk]
        for each in found.decisions:
            cover = {"cover": each.cover_state, "covered_until": each.cover and each.cover.until}
            rows["advice"].append({"field": field.id} | each._asdict() | cover)
        for target in found.targets:
            said = {"target": target.id, "headline": render(target.headline), "action": render(target.action)}
            good_to = target.good_to if field.live else None
            stale_from = good_to and times.iso(good_to + advice.STALE_AFTER, field.zone)
            rows["now"].append({"field": field.id, "stale_from": stale_from} | target._asdict() | said)
    return {name: pd.DataFrame(rows[name], columns=columns) for name, columns in TABLES.items()}


def changed_with(hub: Hub, stations: set[str]) -> set[str]:
    """Those stations, and any to which a field has moved from one of them."""
    moved = (field for field in hub.items("fields", limit=200) if stations & {x["station"] for x in field["moves"]})
    return stations | {field["station"] for field in moved}


def _hours(hub: Hub, station: str) -> list["Measured"]:
    """As the hub's models see them: without a channel that was too thinly covered, stuck or doubtful."""
    from dewline import times
    from dewline.agronomy.gaps import Measured

    temperatures = ["temperature", "temperature_min", "temperature_max", "temperature_q3"]
    counted_with = dict.fromkeys(temperatures, "temperature") | {"humidity_median": "humidity", "rain": "rain"}
    rows = [
        hour
        | {name: None for name, channel in counted_with.items() if not hour[f"{channel}_counts"]}
        | {"time": times.parse(hour["time"]), "wet_from": None if hour["doubtful"] else hour["wet_from"]}
        for hour in hub.items("stations", station, "hours", cursor="from", limit=5000)
    ]
    return [Measured._make(map(row.get, Measured._fields)) for row in rows]


def _field(reply: dict[str, Any], station: dict[str, Any]) -> "Field":
    from dewline.fields import Field, Move

    days = {name: reply[name] and date.fromisoformat(reply[name]) for name in ("planted", "harvest")}
    moves = tuple(Move(date.fromisoformat(each["date"]), each["station"]) for each in reply["moves"])
    values = reply | days | {"moves": moves, "latitude": station["latitude"]}
    return Field._make(values[name] for name in Field._fields)


def _record(reply: dict[str, Any]) -> "Record":
    from dewline.fields.records import Record

    moment = {"date": date.fromisoformat(reply["date"]), "time": reply["time"] and time.fromisoformat(reply["time"])}
    values: dict[str, Any] = reply | moment | {"targets": tuple(reply["targets"])}
    return Record(**{name: values[name] for name in Record._fields if name in values})


# One run at a time, so that an older result never replaces a newer one.
@dag(
    schedule=HOURLY | RECORDS,
    max_active_runs=1,
    is_paused_upon_creation=False,
    default_args={"retries": 5, "retry_delay": timedelta(seconds=30), "retry_exponential_backoff": 2},
    doc_md=__doc__,
)
def dewline_risk() -> None:
    @task
    def changed_stations() -> list[list[str]]:
        """Those that the events name. A run started by hand takes every station."""
        events = [event for each in get_current_context()["triggering_asset_events"].values() for event in each]
        if events:
            named = {change["station"] for event in events for change in event.extra.get("changes", [])}
            stations = sorted(changed_with(Hub(), named))
        else:
            stations = [station["id"] for station in Hub().items("stations", limit=1000)]
        return [stations[first::MAX_TASKS] for first in range(min(len(stations), MAX_TASKS))]

    @task(outlets=[RISK])
    def run_models(stations: list[str]) -> None:
        """Each file is replaced whole, from the hub's present data, so an event that comes twice does no harm."""
        from dewline import times

        hub, results = Hub(), ObjectStoragePath(Variable.get("dewline_results"))
        files = {}
        for station in stations:
            name = quote(station, safe="")
            for table, frame in station_tables(hub, station, times.now()).items():
                folder = results / table if table else results
                folder.mkdir(parents=True, exist_ok=True)
                partial = folder / f".{name}.partial"
                partial.write_text(frame.to_csv(index=False), encoding="utf-8")
                partial.replace(folder / f"{name}.csv")
            files[station] = str(results / f"{name}.csv")
        get_current_context()["outlet_events"][RISK].extra = {"files": files}

    run_models.expand(stations=changed_stations())


dewline_risk()
