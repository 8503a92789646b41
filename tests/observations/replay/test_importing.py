from datetime import datetime, timedelta

import pytest

from dewline import exports, stations, times
from dewline.errors import BadInput, NotFound
from dewline.fields import first_field
from dewline.formats import frame
from dewline.formats.options import Undecided
from dewline.locales import render
from dewline.observations import streams
from dewline.observations.replay import importing, imports
from dewline.observations.replay.importing import Pace
from tests.support.logs import NOW

pytestmark = pytest.mark.usefixtures("small_blocks")

HEADER = "time,temp,rh,soil\n"


def rows(start, stop, soil=40):
    begin = datetime.fromisoformat("2025-03-14")
    return "".join(f"{begin + timedelta(minutes=5 * i)},{18 + i % 3},{80 + i % 5},{soil}\n" for i in range(start, stop))


def account(summary):
    assert summary.lines == summary.stored + summary.duplicate + summary.ignored + summary.rejected
    return summary.stored, summary.duplicate, summary.ignored, summary.rejected


def imported(farm):
    with farm.hub.db.read() as connection:
        return imports.every(connection)


def test_a_long_file_is_worked_out_as_it_goes_and_to_the_same_result(farm, load, monkeypatch):
    monkeypatch.setattr(importing, "RUN_JOBS_EVERY", 8 * times.HOUR)
    load(HEADER + rows(0, 288))
    assert 16 <= len(farm.export("hourly")) < 24
    assert farm.derived() == farm.rebuilt()


def test_the_summary_accounts_for_every_line(load):
    summary = load(f"{HEADER}{rows(0, 20)}\n{rows(19, 20)}2165-01-01 00:00:00,18,80,40\n{rows(20, 21, soil=-1)}")
    assert account(summary) == (21, 1, 2, 1)
    assert summary.worded(render)["reasons"] == [
        {
            "line": 24,
            "reason": "2165-01-01 is in the future; was the clock set?",
            "text": "2165-01-01 00:00:00,18,80,40",
        }
    ]
    assert (summary.blanked, times.iso(summary.last_reading)) == (1, "2025-03-14T01:40:00+00:00")


def test_a_file_replayed_twice_or_in_part_is_stored_once(farm, load):
    log = HEADER + rows(0, 40)
    load(log)
    assert account(load(log, name="copy.csv")) == (0, 40, 1, 0)
    assert account(load(log[: -len(rows(20, 40)) - 1])) == (0, 20, 1, 0)
    assert [(each.file, each.lines) for each in imported(farm)] == [("log.csv", 41)]
    assert len(farm.export("readings")) == 40


def test_a_file_that_has_grown_adds_its_new_lines_and_mends_the_one_that_was_cut(farm, load):
    log = HEADER + rows(0, 60)
    load(log[: len(HEADER + rows(0, 20)) - 2])
    assert farm.column("readings", "soil")[-1] == 4
    assert account(load(log)) == (41, 19, 1, 0)
    assert farm.column("readings", "soil") == [40] * 60
    assert len(imported(farm)) == 1
    assert farm.derived() == farm.rebuilt()


def test_a_reading_on_several_lines_is_whole_across_blocks_and_growth(farm, load):
    log = "Temp: 18\nHum: 88\nSoil: 40\n" * 30
    load(log[: log.index("Hum", 300)], start="2025-03-14T10:00")
    load(log)
    assert [farm.column("readings", name) for name in ("temperature", "humidity", "soil")] == [
        [18] * 30,
        [88] * 30,
        [40] * 30,
    ]
    assert farm.derived() == farm.rebuilt()


def test_new_lines_that_prove_counts_correct_the_older_ones(farm, load):
    load(HEADER + rows(0, 40))
    load(HEADER + rows(0, 40) + rows(40, 41, soil=540))
    assert farm.column("readings", "soil_raw") == [40] * 40 + [540]


def test_lines_that_were_in_the_future_are_read_once_the_clock_is_right(farm, load):
    log = f"{HEADER}2025-01-01 00:00:00,18,80,40\n{rows(0, 40)}"
    farm.time = times.parse("2025-01-02")
    assert account(load(log)) == (1, 0, 1, 40)
    farm.time = NOW
    assert account(load(log)) == (40, 1, 1, 0)


def test_other_options_need_an_undo_first(farm, load):
    log = HEADER + rows(0, 3)
    first = load(log)
    assert load(log, units="c", tz="UTC").duplicate == 3
    with pytest.raises(BadInput, match=f"another --units.*imports undo {first.id}"):
        load(log, units="f")
    imports.undo(farm.hub.db, first.id, first_field("soybean"))
    load(log, units="f")
    assert farm.column("readings", "temperature") == pytest.approx([-7.78, -7.22, -6.67], abs=0.05)


def test_an_interrupted_replay_is_finished_by_the_next(farm, load):
    def interrupt(done):
        if done > 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(HEADER + rows(0, 60), progress=interrupt)
    assert account(load(HEADER + rows(0, 60))) == (29, 31, 1, 0)
    assert farm.derived() == farm.rebuilt()


def test_a_streams_interval_is_the_median_spacing(farm, load):
    number = load(HEADER + rows(0, 2) + rows(100, 140)).id
    with farm.hub.db.read() as connection:
        assert streams.get(connection, number).interval == 5 * times.MINUTE


def test_undo_keeps_what_an_overlapping_import_also_gave(farm, load):
    first = load(HEADER + rows(0, 40))
    load(HEADER + rows(30, 60), name="later.csv")
    imports.undo(farm.hub.db, first.id, first_field("soybean"))
    assert len(farm.export("readings")) == 30
    assert farm.derived() == farm.rebuilt()


def test_undo_removes_a_station_unless_the_user_has_said_something_of_it(farm, load):
    numbers = [load(HEADER + rows(0, 40), station=station).id for station in ("north", "south")]
    with farm.hub.db.write() as connection:
        stations.update(connection, "south", wet_rh=87)
    for number in numbers:
        imports.undo(farm.hub.db, number, first_field("soybean"))
    farm.hub.run_pending_jobs()
    with farm.hub.db.read() as connection:
        assert [station.id for station in stations.every(connection)] == ["south"]
    assert farm.export("readings") == farm.export("hourly") == farm.export("risk") == []


def test_a_live_stream_cannot_be_undone(farm):
    farm.send(farm.lines([(farm.time, b"T=18 H=88")]))
    with pytest.raises(NotFound):
        imports.undo(farm.hub.db, 1, first_field("soybean"))


def exported(farm, table):
    with farm.hub.db.read() as connection:
        everyone = stations.every(connection)
    return "".join(exports.as_csv(farm.hub.db, table, everyone, times.EARLIEST, times.LATEST))


def readings_of(farm, station):
    return [row | {"station": ""} for row in farm.export("readings") if row["station"] == station]


@pytest.mark.parametrize("table", ["raw", "readings"])
def test_dewlines_own_export_gives_the_same_readings(farm, load, table):
    begin = times.parse("2025-03-01")
    farm.send(farm.lines([(begin, b"=\xff,junk"), (begin + 1500, frame.encode(1, 1, -1.5, 88, 540, 320) + b"\r")]))
    load(HEADER + rows(0, 20))
    text = exported(farm, table)
    load(text, name="export.csv", station="copy")
    load(text, name="export.csv", station="north")
    assert readings_of(farm, "copy") == readings_of(farm, "north")
    assert len(readings_of(farm, "north")) == 21
    with pytest.raises(Undecided, match="several stations"):
        load(exported(farm, table), name="both.csv", station="third")


def test_a_paced_replay_stores_each_reading_when_it_is_due(farm, load):
    clock, seen = [0.0], []

    def sleep(seconds):
        clock[0] += seconds

    def rest():
        seen.append((round(clock[0]), len(farm.export("readings"))))

    assert account(load(HEADER + rows(0, 20), pace=Pace(300, lambda: clock[0], sleep, rest))) == (20, 0, 1, 0)
    assert seen == [(second, second + 1) for second in range(19)]
    assert farm.derived() == farm.rebuilt()


TWO_STATIONS = "time,estação,temp\n2025-03-14 10:00,Talhão 3,18\n2025-03-14 10:00,Sede,25\n"


@pytest.mark.parametrize("station", ["talhao-3", "talh-o-3"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_station_in_a_file_is_chosen_by_its_id_or_its_former_one(farm, load, station, encoding):
    with pytest.raises(Undecided, match="sede and talhao-3"):
        load(TWO_STATIONS.encode(encoding))
    load(TWO_STATIONS.encode(encoding), station=station)
    assert [(row["station"], row["temperature"]) for row in farm.export("readings")] == [(station, "18")]


def test_a_station_that_the_first_release_named_after_a_file_still_gets_it(load):
    load(HEADER + rows(0, 3), station="galpao---sul")
    assert account(load(HEADER + rows(0, 4), name="Galpão - Sul.csv", station=None)) == (1, 3, 1, 0)
    assert (
        load(HEADER + rows(0, 4), name="Galpão - Norte.csv", station=None).worded(render)["station"] == "galpao-norte"
    )


def test_a_windows_1252_log_with_damage_is_kept_as_it_is_and_replays_from_its_export(farm, load):
    log = b"\xff\x81\x00\n" + "Température: 64.4 °F  Humidité: 88 %\n".encode("cp1252") * 3
    load(log, start="2025-03-14T10:00")
    assert farm.column("readings", "temperature") == [18] * 3
    assert "64.4 \\xb0F" in exported(farm, "raw")
    load(exported(farm, "raw"), name="export.csv", station="copy", start="2025-03-14T10:00")
    assert readings_of(farm, "copy") == readings_of(farm, "north")
