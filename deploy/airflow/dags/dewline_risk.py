"""Runs Dewline's crop models on Airflow's workers, for the stations that a hub says have changed.

Needs the connection `dewline` (host: the hub's address; password: an API token), the variable `dewline_results`
(a folder or bucket for one CSV file a station), and the `dewline` package on the workers.
"""

import json
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

from airflow.sdk import Asset, Connection, ObjectStoragePath, Variable, dag, get_current_context, task

if TYPE_CHECKING:
    import pandas as pd

HOURLY = Asset("sqlite://dewline/hourly")
RECORDS = Asset("sqlite://dewline/records")
RISK = Asset("dewline://airflow/risk")

# Starting a task costs more than a station's models, so beyond this many stations a task takes several.
MAX_TASKS = 64
COLUMNS = ["field", "model", "date", "value", "total", "level"]
OWN_CROPS = Path(__file__).parent / "crops"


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


def station_risk(hub: Hub, station_id: str) -> "pd.DataFrame":
    """Every day of each of the station's fields. A station that is gone has no rows."""
    import pandas as pd  # not at the top: Airflow parses this file every few seconds

    from dewline import agronomy

    try:
        station = hub.get("stations", station_id)
    except HTTPError as error:
        if error.code != 404:
            raise
        return pd.DataFrame(columns=COLUMNS)
    hours = pd.DataFrame(map(_counted, hub.items("stations", station_id, "hours", cursor="from", limit=5000)))
    frames = []
    for field in hub.items("fields", station=station_id) if len(hours) else ():
        own_crop = OWN_CROPS / f"{field['crop']}.toml"
        days = agronomy.run_crop(
            hours,
            own_crop if own_crop.exists() else field["crop"],
            zone=station["zone"],
            wet_rh=None,  # each hour brings the hub's judgement
            planted=field["planted"],
            harvest=field["harvest"],
            **_recorded(hub, field),
        )
        frames.append(days.assign(field=field["id"])[COLUMNS])
    return pd.concat(frames) if frames else pd.DataFrame(columns=COLUMNS)


def _counted(hour: dict[str, Any]) -> dict[str, Any]:
    """An hour as the hub's models see it: without a channel that was too thinly covered, stuck or doubtful."""
    temperatures = ("temperature", "temperature_min", "temperature_max", "temperature_q3")
    return {
        "time": hour["time"],
        "humidity": hour["humidity_median"] if hour["humidity_counts"] else None,
        **{name: hour[name] if hour["temperature_counts"] else None for name in temperatures},
        **{name: None if hour["doubtful"] else hour[name] for name in ("rain", "wet", "wet_from")},
        "wet_rh": hour["wet_rh"],
    }


def _recorded(hub: Hub, field: dict[str, Any]) -> dict[str, Any]:
    """The sprays and biofixes that bear on each model. The hub's own days come too, so only one is asked for."""
    season = hub.get("fields", field["id"], "season", **dict.fromkeys(("from", "to"), field["planted"]))
    models = [model for model in season["models"] if model["kind"] != "scouting"]
    return {
        "sprays": {model["id"]: model["sprays"] for model in models},
        "biofix": {model["id"]: model["biofixes"] for model in models},
    }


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
            stations = sorted({change["station"] for event in events for change in event.extra.get("changes", [])})
        else:
            stations = [station["id"] for station in Hub().items("stations", limit=1000)]
        return [stations[first::MAX_TASKS] for first in range(min(len(stations), MAX_TASKS))]

    @task(outlets=[RISK])
    def run_models(stations: list[str]) -> None:
        """Each file is replaced whole, from the hub's present data, so an event that comes twice does no harm."""
        hub, folder = Hub(), ObjectStoragePath(Variable.get("dewline_results"))
        folder.mkdir(parents=True, exist_ok=True)
        files = {}
        for station in stations:
            name = quote(station, safe="")
            partial = folder / f".{name}.partial"
            partial.write_text(station_risk(hub, station).to_csv(index=False))
            partial.replace(folder / f"{name}.csv")
            files[station] = str(folder / f"{name}.csv")
        get_current_context()["outlet_events"][RISK].extra = {"files": files}

    run_models.expand(stations=changed_stations())


dewline_risk()
