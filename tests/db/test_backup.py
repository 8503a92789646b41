import json
import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from dewline import settings, stations, times
from dewline.db import Database, backup
from dewline.errors import BadInput, Failure
from dewline.hub import Hub
from dewline_edge.event import Line, RawEvent
from tests.support.running import call, count, exported, get, start, wait_for
from tests.support.serial import frame
from tests.support.servers import free_port

NOW = times.parse("2026-01-20T15:00")


def store(hub):
    lines = [Line(n, NOW - (300 - n) * 60_000, n * 60_000, True, frame(n, t=20 + n % 7)) for n in range(1, 301)]
    hub.history_consumer().store([RawEvent("north", "one", "boot", lines)])


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return [row for row in connection.iterdump() if not row.startswith('INSERT INTO "stations"')]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with Hub(settings.load(tmp_path_factory.mktemp("original"), {}, tz="UTC"), lambda: NOW) as hub:
        store(hub)
        hub.run_pending_jobs()
    return hub.settings.data


@pytest.fixture
def data(original, tmp_path):
    return shutil.copytree(original, tmp_path / "data")


@pytest.fixture
def copy(data, tmp_path):
    backup.create(data, tmp_path / "copy.db")
    return tmp_path / "copy.db"


def test_a_restored_hub_has_every_row_and_the_users_files(data, tmp_path):
    files = {"dewline.toml": 'tz = "UTC"\n', "crops/feijão.toml": "# mine\n", "jobs/report.py": "# mine too\n"}
    for name, text in files.items():
        (data / name).parent.mkdir(exist_ok=True)
        (data / name).write_text(text)
    backup.create(data, tmp_path / "copy.db")
    (new := tmp_path / "new").mkdir()

    assert backup.restore(tmp_path / "copy.db", new, NOW) is None
    assert contents(new / "dewline.db") == contents(data / "dewline.db")
    assert {name: (new / name).read_text() for name in files} == files
    for secret in (tmp_path / "copy.db", new / "dewline.toml"):
        assert stat.S_IMODE(secret.stat().st_mode) == 0o600

    with closing(sqlite3.connect(data / "dewline.db")) as one, closing(sqlite3.connect(new / "dewline.db")) as other:
        before, after = stations.get(one, "north"), stations.get(other, "north")
    assert after == before._replace(generation=after.generation)
    assert after.generation != before.generation, "Redis could serve readings from after the backup"


def test_a_backup_holds_what_was_committed_and_waits_for_no_writer(data, tmp_path):
    with Database(data / "dewline.db") as db:
        with db.write() as connection:
            stations.ensure(connection, "committed", "UTC")
        with db.write() as connection:
            stations.ensure(connection, "uncommitted", "UTC")
            backup.create(data, tmp_path / "copy.db")
    with closing(sqlite3.connect(tmp_path / "copy.db")) as connection:
        assert [each.id for each in stations.every(connection)] == ["committed", "north"]


@pytest.mark.parametrize("bridge", ["its own", "another computer's"])
def test_a_restored_hub_takes_up_resent_lines_without_duplicates(bridge, station, amqp_url, tmp_path):
    data, edge, port = tmp_path / "hub", tmp_path / "edge", free_port()
    serial = ["--serial", station.port, "--station", "north"]
    remote = bridge != "its own"
    broker = {"DEWLINE_AMQP_URL": amqp_url} if remote else {}

    def hub():
        return start(data, "run", "--port", port, *([] if remote else serial), **broker)

    def send(numbers, *processes):
        station.send(*(frame(n, soil=n) for n in numbers))
        wait_for(lambda: get(port, "/health") and count(data, "readings") == numbers.stop, "the readings", *processes)

    with hub() as first:
        sender = start(edge, "bridge", *serial, **broker) if remote else first
        try:
            if remote:
                sender.start()
            wait_for(station.was_opened, "the port to open", sender)
            send(range(40), first)
            copy = json.loads(call(data, "backup", "--json").stdout)["file"]
            send(range(40, 100), first)
            refused = call(data, "restore", copy)
            assert (refused.returncode, "is running" in refused.stderr) == (1, True)
            before = exported(data, "readings"), exported(data, "raw")
        finally:
            sender.kill()

    assert call(data, "restore", copy).returncode == 0
    assert count(data, "readings") == 40
    with hub() as second:
        if remote:
            assert call(edge, "bridge", "--resend", "--station", "north", **broker).returncode == 0
        wait_for(lambda: count(data, "readings") >= 100, "the resent lines", second)
    assert (exported(data, "readings"), exported(data, "raw")) == before


def test_restoring_over_a_damaged_database_keeps_it_aside(data, copy):
    wanted = contents(data / "dewline.db")
    (data / "dewline.db").write_bytes(b"worn out")
    (data / "dewline.db-wal").write_bytes(b"its log")

    aside = backup.restore(copy, data, NOW)
    assert {path.name: path.read_bytes() for path in aside.iterdir()} == {
        "dewline.db": b"worn out",
        "dewline.db-wal": b"its log",
    }
    assert contents(data / "dewline.db") == wanted


def test_root_does_not_restore_files_that_the_service_could_not_write(data, copy, monkeypatch):
    if os.geteuid() == 0:
        os.chown(data, 5000, -1)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(Failure, match="as the owner"):
        backup.restore(copy, data, NOW)


def running_sql(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(statement)

    return spoil


def zero_the_end(path):
    path.write_bytes(path.read_bytes()[:-8192] + bytes(8192))


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda path: path.unlink(), "There is no file"),
        (lambda path: path.write_bytes(b""), "not a sound Dewline backup"),
        (lambda path: path.write_text("time,temperature\n" * 100), "not a sound Dewline backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "not a sound Dewline backup"),
        (zero_the_end, "not a sound Dewline backup"),
        (running_sql("PRAGMA application_id = 7"), "another program's"),
        (running_sql("PRAGMA user_version = 9999"), "newer Dewline"),
        (running_sql("INSERT INTO backup_files VALUES ('crops/../../x.toml', '')"), "outside the data folder"),
    ],
)
def test_a_bad_backup_is_refused_and_nothing_changes(data, copy, spoil, complaint):
    spoil(copy)
    before = {path: path.is_file() and path.read_bytes() for path in data.rglob("*")}
    with pytest.raises(BadInput, match=complaint):
        backup.restore(copy, data, NOW)
    assert {path: path.is_file() and path.read_bytes() for path in data.rglob("*")} == before


def test_a_backup_overwrites_nothing_and_needs_a_database(data, copy, tmp_path):
    with pytest.raises(BadInput, match="exists already"):
        backup.create(data, data / "dewline.db")
    with pytest.raises(BadInput, match="no database"):
        backup.create(tmp_path, tmp_path / "other.db")
    with pytest.raises(Failure, match="No such file or directory"):
        backup.create(data, tmp_path / "not-mounted/copy.db")


def test_a_damaged_database_or_a_full_disk_leaves_no_backup(data, tmp_path, monkeypatch):
    (folder := tmp_path / "copies").mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(backup, "SPARE_BYTES", shutil.disk_usage(folder).total)
        with pytest.raises(Failure, match="MiB free"):
            backup.create(data, folder / "copy.db")
    zero_the_end(data / "dewline.db")
    with pytest.raises(Failure, match="is damaged"):
        backup.create(data, folder / "copy.db")
    assert list(folder.iterdir()) == []


class Nights:
    """A hub whose `backup` job runs when asked, a day later each time."""

    def __init__(self, deployment):
        self.time, self.folder = NOW, backup.folder_of(deployment)
        self.hub = Hub(deployment, lambda: self.time)

    def run(self, days=1):
        self.time += days * times.DAY
        self.hub.engine.trigger("backup")
        return self.hub.engine.run_now(["backup"])[-1]

    def kept(self):
        return sorted(path.name for path in self.folder.iterdir())


@pytest.fixture
def nights(tmp_path):
    made = Nights(settings.load(tmp_path, {"DEWLINE_BACKUP_KEEP": "2"}, tz="UTC"))
    with made.hub:
        yield made


def test_the_nightly_job_keeps_the_newest_and_all_made_by_hand(nights):
    store(nights.hub)
    nights.run()
    (nights.folder / "dewline-20200101T000000Z.db").touch()
    (nights.folder / ".dewline-partial-power-cut").mkdir()
    nights.run()
    nights.run()
    assert nights.kept() == [
        "dewline-20200101T000000Z.db",
        "nightly-20260122T150000Z.db",
        "nightly-20260123T150000Z.db",
    ]

    nights.run(days=-400)
    assert nights.kept()[1:] == ["nightly-20241219T150000Z.db", "nightly-20260123T150000Z.db"]


def test_a_failed_or_empty_night_deletes_nothing(nights, monkeypatch):
    nights.folder.mkdir()
    old = [backup.nightly_path(nights.folder, NOW - days * times.DAY) for days in (3, 2, 1)]
    for path in old:
        path.touch()
    assert nights.run().message == "there is no station yet"

    store(nights.hub)
    monkeypatch.setattr(backup, "SPARE_BYTES", 2**60)
    assert "MiB free" in nights.run().message
    assert nights.kept() == [path.name for path in old]
