"""What the shipped DAG works out from a hub's API, without Airflow. tests/airflow runs it in the real thing."""

import io
import runpy
import sys
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

from dewline import times
from dewline.observations.derive import configure
from tests.support.api import client_of, ok
from tests.support.farm import Farm
from tests.support.season_farm import END, ZONE, assert_same, plant, record_season

[DAG] = (Path(__file__).parents[1] / "deploy/airflow/dags").glob("*.py")


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    """North's threshold is set by hand, and south has learnt that its sensor reads low."""
    with Farm(tmp_path_factory.mktemp("farm"), tz=ZONE) as farm:
        record_season(farm, "north", 1)
        record_season(farm, "south", 2)
        with farm.hub.db.write() as connection:
            configure(connection, "north", wet_rh=87)
        plant(farm)
        farm.hub.run_pending_jobs()
        yield farm


@pytest.fixture
def dag(farm, monkeypatch):
    monkeypatch.setitem(sys.modules, "airflow.sdk", mock.MagicMock())
    dag = runpy.run_path(str(DAG))
    hub, api = dag["Hub"](), client_of(farm.hub)
    hub.get = lambda *path, **query: ok(api.get(f"/api/v1/{'/'.join(path)}", query_string=query))
    return dag | {"hub": hub}


def as_written(dag, now):
    found = [dag["station_tables"](dag["hub"], station, now) for station in ("north", "south")]
    return {
        name: pd.concat(pd.read_csv(io.StringIO(each[name].to_csv(index=False))) for each in found)
        for name in dag["TABLES"]
    }


def test_it_gives_the_hubs_risk_and_decisions_with_sprays_rain_counts_and_a_move(farm, dag):
    tables = as_written(dag, END)
    assert_same(farm, tables, END)
    now = tables["now"].set_index(["field", "target"])
    assert now.loc[("north", "soybean_rust"), ["level", "cover"]].tolist() == ["moderate", "covered"]
    assert now.loc[("north", "stink_bug"), "level"] == "high"
    assert now.loc[("south", "soybean_rust"), "level"] == "low"


def test_once_the_readings_are_stale_only_what_was_recorded_stands(farm, dag):
    tables = as_written(dag, later := END + 5 * times.HOUR)
    assert_same(farm, tables, later)
    now = tables["now"].set_index(["field", "target"])
    assert now.loc[("north", "soybean_rust"), ["level", "stale"]].tolist() == ["unknown", True]
    assert END < times.parse(now.loc[("north", "soybean_rust"), "stale_from"]) < later
    assert now.loc[("potatoes", "late_blight"), "level"] == "high"


def test_a_change_at_a_station_reaches_the_fields_that_have_left_it(dag):
    assert dag["changed_with"](dag["hub"], {"north"}) == {"north", "south"}
    assert dag["changed_with"](dag["hub"], {"south"}) == {"south"}
