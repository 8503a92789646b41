"""A real hub and a real Airflow: the DAG's risk and decisions are the hub's, whatever happens between them."""

import json
import time
from urllib.error import HTTPError

import pandas as pd
import pytest

from dewline import times
from dewline.assets import operations
from tests.support import running
from tests.support.farm import Farm
from tests.support.season_farm import END, ZONE, assert_same, plant, record_season
from tests.support.servers import free_port
from tests.support.waiting import until


def wait(condition, what):
    return until(condition, what, seconds=300, pause=1)


@pytest.mark.timeout(1500)
def test_airflow_gives_the_hubs_risk_through_an_expired_token_a_restart_and_a_repeat(airflow, tmp_path):
    data, results, port = tmp_path / "hub", tmp_path / "results", free_port()
    data.mkdir()
    (data / "dewline.toml").write_text(
        f'tz = "{ZONE}"\nport = {port}\npassword = "{airflow.password}"\n[airflow]\nurl = "{airflow.url}"\n'
        f'username = "{airflow.username}"\npassword = "{airflow.password}"\nmin_interval = 1\n'
    )
    token = running.call(data, "token", "add", "airflow", "--read-only").stdout.strip()
    connection = {"conn_type": "http", "host": f"http://127.0.0.1:{port}", "password": token}
    airflow.env |= {"AIRFLOW_CONN_DEWLINE": json.dumps(connection), "AIRFLOW_VAR_DEWLINE_RESULTS": results.as_uri()}

    def runs():
        return airflow.get("dags/dewline_risk/dagRuns?order_by=id")["dag_runs"]

    def events(uri):
        (asset,) = airflow.get(f"assets?uri_pattern={uri}")["assets"]
        return airflow.get(f"assets/events?asset_id={asset['id']}&order_by=timestamp")["asset_events"]

    def caught_up():
        job = next(each for each in operations.jobs(farm.hub.engine) if each.name == "airflow")
        try:
            sent = events("sqlite://dewline/hourly") + events("sqlite://dewline/records")
        except HTTPError as error:
            error.close()
            if error.code == 500:  # Airflow 3.3.2 cannot list an event whose run is still queued
                return False
            raise
        done = job.why.key == "waiting" and sent and all(event["created_dagruns"] for event in sent)
        return done and {run["state"] for run in runs()} == {"success"}

    def same_risk():
        """Returns the stations that Airflow has worked out since the last call."""
        farm.hub.run_pending_jobs()
        wait(caught_up, "Airflow to catch up")
        folders = ("", "advice", "now")
        tables = {name: pd.concat(map(pd.read_csv, (results / name).glob("*.csv"))) for name in folders}
        assert_same(farm, tables, times.now())
        new = events("dewline://airflow/risk")[len(seen) :]
        seen.extend(new)
        return {station for event in new for station in event["extra"]["files"]}

    seen = []
    airflow.start()
    with Farm(data, tz=ZONE) as farm:
        cut = END - 7 * times.DAY
        record_season(farm, "north", 1, stop=cut)
        record_season(farm, "south", 2, stop=cut)
        plant(farm)
        farm.hub.run_pending_jobs()
        with running.start(data, "run") as hub:
            running.wait_for(lambda: running.get(port, "/health"), "the hub", hub)
            assert same_risk() == {"north", "south"}

            # A token that is younger than the hub's has expired, so the hub's has too.
            younger = airflow.login()
            time.sleep(airflow.token_seconds + 1)
            with pytest.raises(HTTPError, match=r"401|403") as refusal:
                airflow.request("/api/v2/dags", token=younger)
            refusal.value.close()
            record_season(farm, "north", 1, start=cut)
            assert same_risk() == {"north", "south"}  # the potatoes were once at north
            assert not any(run.failed for run in operations.runs(farm.hub.engine, "airflow"))

            airflow.kill()
            record_season(farm, "south", 2, start=cut)
            farm.hub.run_pending_jobs()
            wait(lambda: operations.runs(farm.hub.engine, "airflow")[0].failed, "the hub to miss Airflow")
            airflow.start()
            assert same_risk() == {"south"}

            spray = ("record", "spray", "tomatoes", "--against", "early_blight", "--date", "2025-03-30")
            before = (results / "north.csv").read_text()
            assert running.call(data, *spray).returncode == 0
            assert same_risk() == {"north", "south"}
            assert (results / "north.csv").read_text() != before

            last = events("sqlite://dewline/hourly")[-1]
            airflow.request("/api/v2/assets/events", {key: last[key] for key in ("asset_id", "extra")}, airflow.login())
            assert same_risk() == {"south"}
