import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from dewline import stations
from dewline.db import Database, database
from dewline.errors import Failure


def run(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


def test_a_database_from_a_newer_version_is_refused_untouched(tmp_path):
    path = tmp_path / "dewline.db"
    Database(path).close()
    run(path, "PRAGMA user_version = 999")
    before = path.read_bytes()
    with pytest.raises(Failure, match="newer Dewline"):
        Database(path)
    assert path.read_bytes() == before


def test_another_programs_database_is_refused_untouched(tmp_path):
    path = tmp_path / "dewline.db"
    run(path, "CREATE TABLE theirs (x)")
    before = path.read_bytes()
    with pytest.raises(Failure, match="not a Dewline database"):
        Database(path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_gets_a_clear_error(tmp_path):
    (tmp_path / "dewline.db").write_text("not a database, " * 100)
    with pytest.raises(Failure, match=r"Cannot open the database .*not a database"):
        Database(tmp_path / "dewline.db")


@pytest.mark.parametrize("version", list(database.migrations())[:-1])
def test_each_older_schema_migrates_to_the_fresh_one_and_keeps_its_data(tmp_path, monkeypatch, version):
    older = {number: sql for number, sql in database.migrations().items() if number <= version}
    with monkeypatch.context() as patch:
        patch.setattr(database, "migrations", lambda: older)
        with Database(tmp_path / "old.db") as db, db.write() as connection:
            connection.execute("INSERT INTO stations (id, zone) VALUES ('north', 'UTC')")
    with Database(tmp_path / "old.db") as db, Database(tmp_path / "fresh.db"), db.read() as connection:
        assert stations.get(connection, "north").zone == "UTC"
    schema = "SELECT name, sql FROM sqlite_schema ORDER BY name"
    assert run(tmp_path / "old.db", schema) == run(tmp_path / "fresh.db", schema)


def test_a_migration_that_fails_leaves_the_database_as_it_was(tmp_path, monkeypatch):
    path, steps = tmp_path / "dewline.db", database.migrations()
    Database(path).close()
    monkeypatch.setattr(database, "migrations", lambda: steps | {99: "CREATE TABLE half (x);\nNONSENSE;\n"})
    with pytest.raises(Failure):
        Database(path)
    assert run(path, "PRAGMA user_version") == [(max(steps),)]
    assert not run(path, "SELECT 1 FROM sqlite_schema WHERE name = 'half'")


def test_roles_may_start_together_on_an_empty_folder(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: Database(tmp_path / "dewline.db").close(), range(6)))
    assert run(tmp_path / "dewline.db", "PRAGMA journal_mode") == [("wal",)]


def test_a_write_that_raises_stores_nothing(tmp_path):
    def write_and_fail(db):
        with db.write() as connection:
            stations.ensure(connection, "north", "UTC")
            raise RuntimeError

    with Database(tmp_path / "dewline.db") as db:
        with pytest.raises(RuntimeError):
            write_and_fail(db)
        with db.read() as connection:
            assert stations.every(connection) == []
