import sqlite3
from contextlib import closing

from dewline import exports, stations
from dewline.times import DAY, HOUR, MINUTE
from tests.support.farm import START, fair


def test_stations_are_interleaved_oldest_first_across_chunks(farm, monkeypatch):
    monkeypatch.setattr(exports, "ROWS_AT_ONCE", 10)
    farm.measure(fair, DAY)
    farm.measure(fair, DAY, start=START + MINUTE, station="south")
    with farm.hub.db.read() as connection:
        assert len(list(exports.as_csv(farm.hub.db, "readings", stations.every(connection), START, START + DAY))) > 50
    rows = farm.export("readings")
    assert [row["station"] for row in rows] == ["north", "south"] * 288
    assert [row["time"] for row in rows] == sorted(row["time"] for row in rows)


def test_a_range_includes_its_start_and_not_its_stop(farm):
    farm.measure(fair, DAY)
    for table, count in (("raw", 24), ("readings", 24), ("hourly", 2)):
        rows = farm.export(table, START + HOUR, START + 3 * HOUR)
        assert (len(rows), rows[0]["time"]) == (count, "2025-03-01T01:00:00+00:00")


def test_raw_lines_stay_text_in_a_spreadsheet(farm):
    farm.send(farm.lines([(START, b"=cmd|'/c calc'!A0\r"), (START + 1, b'\xff"a",b')]))
    assert [row["line"] for row in farm.export("raw")] == ["'=cmd|'/c calc'!A0", '\\xff"a",b']


def test_an_export_that_its_reader_has_paused_blocks_neither_ingestion_nor_the_checkpoint(farm, monkeypatch):
    monkeypatch.setattr(exports, "ROWS_AT_ONCE", 100)
    farm.measure(fair, 2 * DAY, step=MINUTE)
    with farm.hub.db.read() as connection:
        pieces = exports.as_csv(farm.hub.db, "readings", stations.every(connection), START, START + 9 * DAY)
    begun = next(pieces) + next(pieces)

    farm.measure(fair, HOUR, start=START + 2 * DAY, step=MINUTE)
    with closing(sqlite3.connect(farm.hub.db.path, timeout=0)) as connection:
        assert connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
    assert (begun + "".join(pieces)).count("\n") == 1 + 49 * 60


def test_a_carriage_return_in_a_line_stays_inside_its_cell(farm):
    farm.send(farm.lines([(START, b"hello\r=1+1\r"), (START + 1, b"next")]))
    assert [row["line"] for row in farm.export("raw")] == ["hello\r=1+1", "next"]
