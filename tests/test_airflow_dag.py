"""What the shipped DAG works out from a hub's API, without Airflow. tests/airflow runs it in the real thing."""

import runpy
import sys
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

import dewline
from dewline.demo.simulation import Season
from dewline.observations.derive import configure
from dewline.times import DAY, MINUTE
from tests.support.api import client_of, ok
from tests.support.farm import START, Farm

[DAG] = (Path(__file__).parents[1] / "deploy/airflow/dags").glob("*.py")


@pytest.mark.parametrize("setting", [{}, {"wet_rh": 87}], ids=["learnt", "by_hand"])
def test_it_gives_the_hubs_risk_at_a_station_with_a_gauge_and_a_sensor_that_reads_low(tmp_path, monkeypatch, setting):
    monkeypatch.setitem(sys.modules, "airflow.sdk", mock.MagicMock())
    dag = runpy.run_path(str(DAG))
    with Farm(tmp_path) as farm:
        farm.send(farm.lines(Season(START + 57 * DAY, "UTC").lines(20 * MINUTE)))
        with farm.hub.db.write() as connection:
            configure(connection, "north", **setting)
        farm.hub.run_pending_jobs()
        hub, api = dag["Hub"](), client_of(farm.hub)
        hub.get = lambda *path, **query: ok(api.get(f"/api/v1/{'/'.join(path)}", query_string=query))
        theirs = dag["station_risk"](hub, "north")
    ours = dewline.risk(data=tmp_path)
    assert set(ours["level"]) == {"unknown", "low", "moderate", "high"}
    by_day = (each[dag["COLUMNS"]].set_index(["field", "model", "date"]).sort_index() for each in (theirs, ours))
    pd.testing.assert_frame_equal(*by_day, rtol=1e-9, check_index_type=False)
