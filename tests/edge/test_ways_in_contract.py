"""What holds for every way in, shown on a whole hub in a process of its own."""

import csv
import sqlite3
from contextlib import closing

import pytest

from dewline import times
from tests.support.running import count, get, start, wait_for
from tests.support.serial import frame
from tests.support.servers import free_port
from tests.support.ways_in import STATION, WAYS


def import_dry_hours(data, dewline):
    """History opens no alert by itself, but lets the first live reading open one."""
    rows = (f"{times.iso(times.now() - minutes * times.MINUTE)},15,60,8\n" for minutes in range(300, 0, -5))
    (path := data.with_suffix(".csv")).write_text("time,temperature,humidity,soil %\n" + "".join(rows))
    assert dewline("replay", path, "--station", STATION, "--tz", "UTC").returncode == 0
    with closing(sqlite3.connect(data / "dewline.db")) as connection, connection:
        connection.execute("UPDATE streams SET received = received - ?", (times.DAY,))  # alerts rest after an import


@pytest.mark.parametrize("kind", WAYS)
def test_lines_are_kept_raw_read_once_through_a_kill_and_open_an_alert(kind, request, dewline, tmp_path, monkeypatch):
    data, port = tmp_path / "farm", free_port()
    monkeypatch.setenv("DEWLINE_ALERTS_DRY_SOIL", "20")
    import_dry_hours(data, dewline)
    history = count(data, "readings")
    way = WAYS[kind](request, data)

    def count_lines():
        with closing(sqlite3.connect(data / "dewline.db")) as connection:
            return connection.execute("SELECT coalesce(sum(lines), 0) FROM streams").fetchone()[0]

    def open_alerts():
        dewline("jobs", "run", "alerts")  # or it might be minutes
        return [alert["kind"] for alert in get(port, "/alerts")["items"]]

    with start(data, "run", "--port", port, *way.arguments, DEWLINE_ALERTS_DRY_SOIL="20", **way.variables) as hub:
        assert wait_for(lambda: get(port, "/alerts"), "the API", hub)["items"] == []
        way.wait(port, count_lines)
        way.send(b'{"temperature":21.5,"humidity":77,"soil":8}')
        way.send(b"not a reading at all")
        way.send(b'{"temperature":21.6,"humidity":78,"soil":8}')
        wait_for(lambda: count(data, "readings") == history + 2, "two readings", hub)
        wait_for(lambda: "dry_soil" in open_alerts(), "an alert", hub)

        hub.kill()
        hub.start()
        way.wait(port, count_lines)
        way.send(frame(0, t=21.7, rh=79))
        wait_for(lambda: count(data, "readings") >= history + 3, "a reading after the restart", hub)

    rows = list(csv.DictReader(dewline("export", "readings").stdout.splitlines()))
    found = [(float(row["temperature"]), float(row["humidity"])) for row in rows[history:]]
    assert found == [(21.5, 77), (21.6, 78), (21.7, 79)]
    raw = dewline("export", "raw").stdout
    assert raw.count("not a reading at all") == 1
    assert "Traceback" not in hub.output()
    assert [secret for secret in way.secrets if secret in raw + hub.output()] == []
