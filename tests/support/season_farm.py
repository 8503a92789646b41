"""A farm with every kind of record, on which Airflow's results are compared with the hub's."""

from datetime import date, time

import pandas as pd

import dewline
from dewline import fields, times
from dewline.demo.simulation import Season
from dewline.fields import advice, moves, records
from dewline.locales import render

ZONE = "America/Sao_Paulo"
END = times.parse("2025-04-20T15:00", ZONE)


def record_season(farm, station, seed, start=times.EARLIEST, stop=times.LATEST):
    """Part of eight simulated weeks, which have rain, wet spells, a power cut and a sensor fault."""
    stamped = [each for each in Season(END, ZONE, seed).lines(20 * times.MINUTE) if start <= each[0] < stop]
    farm.send(farm.lines(stamped, station), station)


def plant(farm):
    """Besides each station's unconfirmed soybean: tomatoes that are harvested, and potatoes that change station."""
    crops = farm.hub.crops
    with farm.hub.db.write() as connection:

        def record(field, kind, month, day, **values):
            records.add(connection, crops, END, field, kind, date=date(2025, month, day), **values)

        fields.create(connection, crops, "Tomatoes", "north", "tomato", date(2025, 3, 1), date(2025, 4, 5))
        season = date(2025, 3, 3), date(2025, 7, 1)
        fields.create(connection, crops, "Potatoes", "north", "potato", *season, leads={"late_blight": "simcast"})
        moves.move(connection, END, "potatoes", "south", date(2025, 3, 15))
        record("tomatoes", "spray", 3, 20, targets=["early_blight"])
        record("potatoes", "spray", 3, 21, targets=["late_blight"], time=time(9), days=14)
        record("potatoes", "spray", 4, 5, targets=["late_blight"], spray_kind="protectant")
        record("potatoes", "rain", 4, 7, value=60)
        record("potatoes", "count", 4, 10, targets=["late_blight"], value=40)
        record("north", "biofix", 3, 10, targets=["whitefly"])
        record("north", "stage", 3, 30, stage="R3")
        record("north", "count", 4, 2, targets=["stink_bug"], value=3)
        record("north", "spray", 4, 10, targets=["soybean_rust"], spray_kind="systemic")
        record("south", "stage", 4, 10, stage="R8")


def assert_same(farm, tables, now):
    """`tables` are the DAG's, by folder, for all stations together."""
    data = farm.hub.settings.data
    with farm.hub.db.read() as connection:
        standing = [
            (each.field.id, target.id, target.level, render(target.headline), target.cover, target.stale)
            for each in advice.page(connection, now).fields
            for target in each.targets
        ]
    ours = {
        "": dewline.risk(data=data),
        "advice": dewline.advice(data=data),
        "now": pd.DataFrame(standing, columns=["field", "target", "level", "headline", "cover", "stale"]),
    }
    assert set(ours[""]["level"]) == set(ours["advice"]["level"]) == {"unknown", "low", "moderate", "high"}
    assert set(ours["advice"]["cover"]) == {"none", "covered", "ended"}
    assert set(ours["advice"]["field"]) == {"north", "south", "tomatoes", "potatoes"}
    for name, frame in ours.items():
        theirs = tables[name][frame.columns]
        theirs = theirs.assign(**{each: pd.to_datetime(theirs[each]) for each in frame.select_dtypes("datetime")})
        key = [each for each in ("field", "target" if name else "model", "date") if each in frame]
        pair = (each.astype(frame.dtypes).set_index(key).sort_index() for each in (theirs, frame))
        pd.testing.assert_frame_equal(*pair, rtol=1e-9)
