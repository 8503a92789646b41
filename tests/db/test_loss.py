import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from dewline import settings, times
from dewline.alerts import operations as alerts
from dewline.db import Database, backup, holdings, loss
from dewline.web.app import create_app
from tests.support.damage import zero_page
from tests.support.farm import START, Farm, fair


def night(farm):
    farm.time += times.DAY
    farm.hub.engine.trigger("backup")
    assert not farm.hub.engine.run_now(["backup"])[-1].failed
    return backup.nightly_backups(backup.folder_of(farm.hub.settings))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("original")).joinpath("dewline.toml").write_text("[backup]\nkeep = 2\n")
    with Farm(folder) as farm:
        farm.measure(fair, 2 * times.DAY)
        night(farm)
    return folder


@pytest.fixture
def data(original, tmp_path):
    return shutil.copytree(original, tmp_path / "farm")


def notices(dewline):
    return {each["kind"]: each["text"] for each in json.loads(dewline("status", "--json").stdout)["notices"]}


def as_first_released(path):
    path.with_name("dewline.db.made").unlink()
    path.write_bytes(b"")


@pytest.mark.parametrize("lose", [lambda path: path.write_bytes(b""), lambda path: path.unlink(), as_first_released])
def test_a_lost_database_is_said_everywhere_until_it_is_restored(data, dewline, lose):
    (good,) = backup.every(data / "backups")
    offer = f"dewline restore {good}"
    lose(data / "dewline.db")
    for _ in ("before a new one is started", "after"):
        assert offer in (doctor := dewline("doctor")).stdout
        assert doctor.returncode == 1
        assert offer in notices(dewline)["database_lost"]
    with Farm(data) as farm:
        assert offer in create_app(farm.hub).test_client().get("/api/internal/today").json["notices"][0]["text"]
        for _ in range(3):
            farm.time += times.HOUR
            farm.hub.engine.trigger("alerts")
            farm.hub.engine.run_now(["alerts"])
        with farm.hub.db.read() as connection:
            assert "hub::database_lost" in [each.key for each in alerts.standing(connection)]

    assert dewline("restore", good).returncode == 0
    assert "database_lost" not in notices(dewline)
    assert len(dewline("export", "readings").stdout.splitlines()) == 577


def test_with_no_backup_the_loss_is_still_said_and_can_be_accepted(data, dewline):
    shutil.rmtree(data / "backups")
    (data / "dewline.db").write_bytes(b"")
    assert "There is no backup" in notices(dewline)["database_lost"]
    assert dewline("restore").returncode == 2
    assert dewline("restore", "--start-afresh").returncode == 0
    assert "database_lost" not in notices(dewline)


def test_a_first_start_is_no_loss(tmp_path):
    for _ in range(2):
        Database(tmp_path / "dewline.db").close()
    assert loss.noticed(tmp_path / "dewline.db") is None


def test_the_only_backup_of_a_season_outlasts_larger_ones_and_is_still_the_one_offered(data, dewline):
    (good,) = backup.every(data / "backups")
    (data / "dewline.db").write_bytes(b"")
    with Farm(data) as farm:
        farm.measure(fair, 3 * times.DAY, start=START + 5 * times.DAY, stream="after the loss")
        for _ in range(4):
            kept = night(farm)
    assert (kept[0], len(kept)) == (good, 3)
    assert backup.best(settings.load(data, {})) == good
    assert f"{good} is kept longer" in dewline("doctor").stdout


def test_a_backup_is_not_spared_for_what_another_also_holds(data, tmp_path):
    (good,) = backup.every(data / "backups")
    twin, empty = shutil.copy(good, tmp_path / "twin.db"), tmp_path / "empty.db"
    Database(empty).close()
    assert holdings.irreplaceable([good, twin], [empty]) == [twin]
    assert holdings.irreplaceable([good, empty], [twin]) == []


def test_restore_needs_no_readable_settings(data, dewline):
    (data / "dewline.toml").write_bytes(bytes(16))
    assert dewline("restore", *backup.every(data / "backups")).returncode == 0
    assert settings.read(data, {}).backup.keep == 2


def test_damage_is_named_at_every_door_and_keeps_no_new_line_out(data, dewline):
    with closing(sqlite3.connect(data / "dewline.db")) as connection, connection:
        connection.execute("INSERT INTO stale_ranges VALUES (1, 'north', ?, ?)", (START, START + times.DAY))
    zero_page(data / "dewline.db", "readings", place=0)
    with Farm(data) as farm:
        reply = create_app(farm.hub).test_client().get("/api/v1/stations")
        assert (reply.status_code, reply.json["code"]) == (503, "storage")
        assert "storage is damaged" in reply.json["detail"]
        assert not farm.history.catch_up()
        farm.send(farm.lines([(START + 3 * times.DAY, b"T=20 H=50")], stream="next"), stream="next")
    for command in (["export", "readings"], ["rebuild"]):
        assert "The database is damaged" in dewline(*command).stderr
    assert f"dewline restore {backup.every(data / 'backups')[0]}" in dewline("doctor").stdout


def test_a_hub_that_lost_its_password_too_keeps_running_and_lets_nobody_in(data):
    (data / "dewline.db").write_bytes(b"")
    with Farm(data, host="0.0.0.0") as farm:
        client = create_app(farm.hub).test_client()
        for path in ("/api/internal/session", "/api/v1/stations"):
            reply = client.get(path)
            assert (reply.status_code, reply.json["code"]) == (403, "database_lost")
        assert client.post("/api/internal/session", json={"password": "anything"}).status_code == 403


def test_zeroed_settings_are_called_damaged_and_a_restore_is_offered(data, dewline):
    (data / "dewline.toml").write_bytes(bytes(60))
    assert "dewline restore" in dewline("doctor").stderr
