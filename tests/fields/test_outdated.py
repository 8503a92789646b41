"""What another release stored stays readable, and is derived again without being asked."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from dewline import fields, jobs
from dewline.agronomy import versions
from dewline.fields import advice, outdated, risk
from dewline.locales import render
from dewline.times import DAY, HOUR
from tests.support.api import client_of, ok
from tests.support.farm import START, Farm
from tests.support.growing import Grower, day, dry, wet
from tests.support.waiting import until
from tests.support.watch import Watch

RELEASED = Path(__file__).parents[1] / "released" / "format-1" / "data"
DAYS = 70
OLDER_RISK = """
    UPDATE derived_versions SET risk = risk - 1;
    UPDATE risk SET version = version - 1, level = 'high', state = '{"quiet": 0, "model": [[1]]}';
    UPDATE advice SET levels = replace(levels, '"low"', '"high"'), body = replace(body, '"low"', '"high"');
"""
OLDER_HOURS = f"{OLDER_RISK} UPDATE derived_versions SET hours = hours - 1; UPDATE hours SET humidity_median = 99;"


def alter(folder, script):
    with closing(sqlite3.connect(folder / "dewline.db")) as connection:
        connection.executescript(script)


def hints(farm):
    return [(each.severity, each.values) for each in farm.hub.health().findings if each.kind == "rederiving"]


def stored(farm):
    queries = ("* FROM hours", "* FROM findings", "* FROM risk ORDER BY 1, 2, 3", "field, levels, body FROM advice")
    with farm.hub.db.read() as connection:
        return [connection.execute(f"SELECT {query}").fetchall() for query in queries]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "farm"


@pytest.fixture
def right(folder):
    """What this release derives from a dry season."""
    with Farm(folder) as farm:
        Grower(farm).measure(dry, 0, DAYS)
        assert hints(farm) == []
        return stored(farm)


def reopen(folder):
    farm = Farm(folder)
    farm.time = START + DAYS * DAY
    return farm


@pytest.mark.parametrize("older", [OLDER_HOURS, OLDER_RISK], ids=["hours", "risk"])
def test_a_worker_derives_again_by_itself_and_says_so_meanwhile(folder, right, older):
    alter(folder, older)
    with reopen(folder) as farm:
        told = Grower(farm).told()
        assert (told.level, hints(farm)) == ("high", [("hint", {"count": 1})])
        assert "was updated" in render(told.notes[0])
        stop = threading.Event()
        worker = threading.Thread(target=farm.hub.engine.serve, args=[stop])
        worker.start()
        try:
            until(lambda: not hints(farm), "the hint to go")
        finally:
            stop.set()
            worker.join()
        assert stored(farm) == right
        assert "was updated" not in render(Grower(farm).told().notes[0])
    with reopen(folder) as farm:
        assert hints(farm) == []


def one_piece(farm):
    """Stop as a power cut would, with the second piece announced and not yet derived."""
    calls = []

    def run_jobs():
        if calls:
            raise KeyboardInterrupt
        calls.append(farm.hub.engine.run_pending(hurry=True, only=jobs.DERIVING))

    with pytest.raises(KeyboardInterrupt):
        outdated.finish(farm.hub.db, run_jobs)


def test_the_newest_hours_come_first_and_a_restart_goes_on_from_there(folder, right):
    alter(folder, OLDER_HOURS)
    with reopen(folder) as farm:
        one_piece(farm)
        with farm.hub.db.read() as connection:
            (newest_wrong,) = connection.execute("SELECT max(time) FROM hours WHERE humidity_median = 99").fetchone()
        assert START + 38 * DAY < newest_wrong < START + 40 * DAY
    # Not even a further release, which changes only the risk, loses the place.
    alter(folder, "UPDATE derived_versions SET risk = risk - 1")
    with reopen(folder) as farm:
        assert [piece.stop for piece in outdated.next_pieces(farm.hub.db)] == [START + 40 * DAY - HOUR]
        farm.hub.run_pending_jobs()
        assert (stored(farm), hints(farm)) == (right, [])


def test_a_new_risk_version_leaves_the_hours_alone(folder, right, monkeypatch):
    alter(folder, "UPDATE hours SET soil = 1")
    monkeypatch.setattr(versions, "RISK", versions.RISK + 1)
    with reopen(folder) as farm:
        farm.hub.run_pending_jobs()
        assert set(farm.column("hourly", "soil")) == {1}
        assert {row[-1] for row in stored(farm)[2]} == {versions.RISK}


def test_a_change_to_the_last_day_does_not_resume_from_the_state_of_another_version(folder, right):
    alter(folder, OLDER_RISK)
    with reopen(folder) as farm:
        with farm.hub.db.write() as connection:
            fields.announce(connection, fields.get(connection, "north"), START + DAYS * DAY)
        farm.hub.engine.run_pending(hurry=True, only=["disease", "pests", "advice"])
        assert stored(farm) == right


@pytest.mark.parametrize("command", [("risk", "--json"), ("export", "risk")], ids=" ".join)
def test_a_command_with_no_worker_shows_nothing_from_the_older_code(folder, right, dewline, command):
    before = dewline(*command).stdout
    alter(folder, OLDER_HOURS)
    assert dewline(*command).stdout == before != ""


def test_no_alert_opens_on_a_level_that_is_passing_through_and_a_true_one_still_does(folder, right):
    alter(folder, OLDER_HOURS)
    with Watch(folder, time=START + DAYS * DAY) as watch:
        assert Grower(watch).told().level == "high"
        watch.hub.engine.trigger("alerts")
        assert [run.job for run in watch.work(["alerts"])][:1] == ["alerts"]
        assert [alert.kind for alert in watch.open()] == []
        watch.live(dry, HOUR)
        assert (Grower(watch).told().level, watch.open()) == ("low", [])
        watch.live(wet, 5 * DAY)
        assert [alert.kind for alert in watch.open()] == ["risk"]


@pytest.mark.parametrize(
    ("change", "level"),
    [
        ("UPDATE risk SET verdict = json_set(verdict, '$.added', 1)", "low"),
        ("UPDATE risk SET verdict = json_remove(verdict, '$.reason', '$.level', '$.hours')", "low"),
        ("UPDATE advice SET body = json_set(body, '$.a', 1, '$.models[0].b', 1, '$.models[0].about.c', 1)", "low"),
        ("UPDATE advice SET body = json_remove(body, '$.as_of', '$.models[0].recent')", "low"),
        ("UPDATE advice SET levels = json_insert(levels, '$[0][#]', 1)", "low"),
        ("UPDATE advice SET body = json_remove(body, '$.models[0].about.target')", "unknown"),
        ("UPDATE advice SET body = replace(body, '\"models\"', '\"targets\"')", "unknown"),
    ],
)
def test_rows_with_keys_added_or_missing_are_still_served(farm, folder, change, level):
    Grower(farm).measure(dry, 0, 9)
    alter(folder, change)
    api = client_of(farm.hub)
    assert [each["level"] for each in ok(api.get("/api/v1/fields"))["items"]] == [level]
    assert ok(api.get("/api/v1/fields/north/season"))["models"][0]["days"]
    assert ok(api.get(f"/api/internal/fields/north/models/soybean_rust/days/{day(8)}"))["verdict"]["level"] == "low"


def test_the_first_releases_data_is_readable_and_then_derived_again(folder):
    shutil.copytree(RELEASED, folder)
    alter(folder, "INSERT INTO risk_failures SELECT min(id), 'pests', 'It \"broke\".' FROM fields")
    with Farm(folder) as farm:
        with farm.hub.db.read() as connection:
            listed = advice.page(connection, farm.time).fields
            failure = risk.failures(connection, min(each.field.id for each in listed))["pests"]
            field, model, verdict = connection.execute("SELECT field, model, verdict FROM risk").fetchone()
            last = risk.last_verdict(connection, field, model, complete=True)
        assert render(failure) == 'The risk could not be worked out: It "broke".'
        assert (last.state, last.reason.keys()) == (None, json.loads(verdict)["reason"].keys())
        assert hints(farm)
        farm.hub.refresh_outdated()
        derived = stored(farm)
        assert ({row[-1] for row in derived[2]}, hints(farm)) == ({versions.RISK}, [])
        farm.rebuilt()
        assert stored(farm) == derived
