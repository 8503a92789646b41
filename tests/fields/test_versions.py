"""A change to how hours or risk are worked out needs a new version, or it never reaches what users have stored."""

import hashlib
import json
import random
import re

import pytest

from dewline import fields, stations
from dewline.agronomy import versions
from dewline.agronomy.calibration import Calibration
from dewline.changes import Change
from dewline.fields import records
from dewline.formats import frame
from dewline.observations import hours
from dewline.stations import calibrations
from dewline.times import DAY, HOUR, MINUTE
from tests.support.farm import START, Farm
from tests.support.growing import day

# When a test here fails, raise the number in agronomy/versions.py and add a line. Never edit a released line.
HOURS_BY_VERSION = {
    1: "2e95dffe76dfc316",
    2: "70b1be3868602662",
}
RISK_BY_VERSIONS = {
    (1, 1): "96b43aced777c0d2",
    (2, 2): "d8e2851a3a767a1e",
}
DAYS = 60


def season():
    """Spells of every warmth and wetness, with gaps, spikes, a dead sensor and one that never dries."""
    chance, time = random.Random(1).random, START
    while time < START + DAYS * DAY:
        warmth, humidity = 4 + 32 * chance(), (50, 86, 91, 97, 97)[int(5 * chance())]
        for _ in range(8 + int(56 * chance())):
            age = (time - START) / DAY
            air = (round(warmth + chance() + 30 * (chance() < 0.01), 1), 98 if 40 < age < 44 else humidity)
            air = (20, 70) if 30 < age < 31.5 else (air[0], None) if 20 < age < 20.5 else air
            yield time, frame.encode(1, 0, *air, 400 + int(age), 50 + time % DAY // HOUR * 30)
            time += 15 * MINUTE
        time += (0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 30)[int(12 * chance())] * HOUR


def digest(value):
    # The last digits of a float may differ between processors.
    text = re.sub(r"\d+\.\d{5,}", lambda number: f"{float(number[0]):.4f}", json.dumps(value))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    with Farm(tmp_path_factory.mktemp("farm")) as farm:
        farm.send(farm.lines(list(season())))
        crops = farm.hub.crops
        with farm.hub.db.write() as connection:
            calibrations.add(connection, "north", Calibration("humidity", START + 50 * DAY, 3))
            for crop in crops.names():
                fields.create(connection, crops, crop, "north", crop, day(0), day(100))
                for kind, number in (("biofix", 5), ("spray", 25), ("count", 35)):
                    for choice in records.choices(crops.get(crop))[kind][:1]:
                        values = {"date": day(number), "targets": [choice.id], "value": 5 if kind == "count" else None}
                        records.add(connection, crops, farm.time, crop, kind, **values)
        farm.hub.run_pending_jobs()
        yield farm


def test_the_hours_are_those_of_their_version(grown):
    with grown.hub.db.read() as connection:
        for_models = hours.for_models(connection, [Change("north")])
        found = [each.kind for each in hours.findings(connection, stations.get(connection, "north").id)]
    assert len(for_models) > 1000
    assert digest([grown.export("hourly"), for_models, found]) == HOURS_BY_VERSION.get(versions.HOURS)


def test_the_risk_is_that_of_its_version(grown):
    with grown.hub.db.read() as connection:
        days = connection.execute(
            "SELECT level, counted, verdict, state FROM risk ORDER BY field, model, date"
        ).fetchall()
        advice = connection.execute("SELECT levels, body FROM advice ORDER BY field").fetchall()
        decided = connection.execute("SELECT decision FROM decisions ORDER BY field, target, date").fetchall()
    assert {level for level, *_ in days} == {"low", "unknown", "moderate", "high"}
    assert digest([days, advice, decided]) == RISK_BY_VERSIONS.get((versions.HOURS, versions.RISK))
