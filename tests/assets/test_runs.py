import json
import logging
import sqlite3
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dewline.assets import Skip, events, failed_events, job, logs, operations
from dewline.db import database
from dewline.errors import BadInput, Failure
from dewline.locales import message, render
from tests.support.engines import Probe, a, b, c, d
from tests.support.waiting import until


def insert(run):
    run.on_commit(lambda connection: connection.execute("INSERT INTO results VALUES (1)"))


def results(farm):
    return farm.execute("SELECT count(*) FROM results").fetchone()[0]


def test_an_event_carries_its_extra_time_and_source(start, clock):
    extra = {"rows": 3, "t": 21.5, "tags": ["ç", None], "n": {"ok": True}}
    seen = []
    producer = Probe("producer", outlets=[a], action=lambda run: run.outlet_events[a].extra.update(extra))
    engine = start(producer, Probe(schedule=a, action=lambda run: seen.extend(run.triggering_asset_events[a])))
    engine.emit(a)
    engine.trigger("producer")
    first, _ = engine.run_pending()
    assert [(event.extra, event.source) for event in seen] == [({}, None), (extra, events.Source("producer", first.id))]
    assert seen[1].time == clock.now * 1000


@pytest.mark.parametrize(
    "extra",
    [[1], {"x": float("inf")}, {"x": object()}, {"x": "y" * events.MAX_EXTRA}, {"x": json.loads("[" * 99 + "]" * 99)}],
)
def test_a_bad_extra_is_refused_and_fails_a_run_whole(start, farm, extra):
    def fill(run):
        insert(run)
        run.outlet_events[b].extra = extra

    engine = start(Probe(outlets=[b], action=fill))
    with pytest.raises(BadInput, match="The extra of sqlite://farm/a"):
        engine.emit(a, extra)
    engine.trigger("probe")
    (run,) = engine.run_pending()
    assert run.failed
    assert (results(farm), operations.events(engine)) == (0, [])


def test_an_event_lives_and_dies_with_the_callers_transaction(start, farm):
    engine = start(probe := Probe(schedule=a))
    for end, runs in (("ROLLBACK", []), ("COMMIT", [[1]])):
        farm.execute("BEGIN")
        engine.emit(a, connection=farm)
        farm.execute(end)
        engine.run_pending()
        assert probe.runs == runs


def test_a_job_computes_outside_any_transaction(start, farm):
    farm.execute("PRAGMA busy_timeout = 0")
    engine = start(Probe(action=lambda run: farm.execute("INSERT INTO results VALUES (1)")))
    engine.trigger("probe")
    assert [run.state for run in engine.run_pending()] == ["success"]


def test_results_outlets_and_the_taking_of_events_commit_together(start, farm):
    def act(run):
        insert(run)
        if len(probe.runs) == 1:
            run.on_commit(lambda connection: connection.execute("INSERT INTO nowhere VALUES (1)"))

    engine = start(probe := Probe(schedule=a, outlets=[b], action=act))
    engine.emit(a)
    assert "no such table" in engine.run_pending()[0].message
    assert (results(farm), operations.events(engine, b)) == (0, [])
    engine.emit(a)
    engine.run_pending()
    assert (results(farm), len(operations.events(engine, b)), probe.runs) == (1, 1, [[1], [1, 2]])


def with_block(connection):
    with connection:
        connection.execute("INSERT INTO results VALUES (1)")


@pytest.mark.parametrize(
    "write",
    [
        lambda connection: pd.DataFrame({"value": [1]}).to_sql("results", connection, if_exists="append", index=False),
        lambda connection: connection.executescript("INSERT INTO results VALUES (1)"),
        with_block,
    ],
)
def test_a_write_cannot_commit_early_by_accident(start, farm, write):
    engine = start(Probe(action=lambda run: (run.on_commit(write), run.on_commit(lambda _: 1 / 0))))
    engine.trigger("probe")
    assert engine.run_pending()[0].failed
    assert results(farm) == 0


def test_a_skip_takes_its_events_and_writes_nothing(start, farm):
    engine = start(probe := Probe(schedule=a, outlets=[b], action=insert, error=Skip("nothing new")))
    for _ in range(2):
        engine.emit(a)
        assert [(run.state, run.message) for run in engine.run_pending()] == [("skipped", "nothing new")]
    assert (probe.runs, results(farm), operations.events(engine, b)) == ([[1], [2]], 0, [])


def test_publishing_on_skip_feeds_all_of_down_a_chain(start):
    seen = []
    engine = start(
        Probe("source", outlets=[a], on_skip="publish", error=Skip()),
        Probe("middle", schedule=a, outlets=[b], on_skip="publish", error=Skip()),
        Probe("end", schedule=b & c, action=lambda run: seen.append(run.triggering_asset_events[b][0].extra)),
    )
    engine.emit(c)
    engine.trigger("source")
    engine.run_pending()
    assert seen == [{"changed": False}]


def test_a_diamond_runs_its_last_job_once(start):
    last = Probe("last", schedule=b | c, outlets=[d])
    engine = start(last, Probe("left", schedule=a, outlets=[b]), Probe("right", schedule=a, outlets=[c]))
    engine.emit(a)
    engine.run_pending()
    assert last.runs == [[2, 3]]


def test_events_that_come_during_a_run_start_one_more(start):
    engine = start(probe := Probe(schedule=a, action=lambda run: probe.runs[1:] or (engine.emit(a), engine.emit(a))))
    engine.emit(a)
    engine.run_pending()
    assert probe.runs == [[1], [2, 3]]


def test_inlets_show_their_newest_event_and_trigger_nothing(start):
    seen = []
    engine = start(Probe(schedule=a, inlets=[b, c], action=lambda run: seen.append(dict(run.inlet_events))))
    engine.emit(b)
    engine.emit(b)
    assert engine.run_pending() == []
    engine.emit(a)
    engine.run_pending()
    assert seen == [{b: operations.events(engine, b, limit=1)}]


def test_a_run_by_hand_redoes_what_failed_but_leaves_all_of_half_met(start):
    engine = start(probe := Probe(schedule=a & b, error=RuntimeError()))
    engine.emit(a)
    engine.emit(b)
    engine.run_pending()
    probe.error = None
    engine.emit(a)
    engine.trigger("probe")
    engine.run_pending()
    engine.emit(b)
    engine.run_pending()
    assert probe.runs == [[1, 2], [1, 2], [3, 4]]


def test_a_paused_job_runs_by_hand_and_stays_paused(start):
    engine = start(probe := Probe(schedule=a))
    engine.pause("probe")
    engine.trigger("probe")
    engine.run_pending()
    engine.emit(a)
    engine.run_pending(hurry=True)
    assert probe.runs == [[]]


@pytest.mark.parametrize("error", [SystemExit(3), MemoryError(), ValueError("\udc80" * 5000)])
def test_a_crashing_job_stops_no_other(start, error, caplog):
    caplog.set_level("CRITICAL", "dewline.assets.runner")  # pytest-xdist cannot report a log that is not Unicode
    engine = start(Probe("bad", schedule=a, error=error), Probe("good", schedule=a))
    engine.emit(a)
    assert [(run.job, run.state) for run in engine.run_pending()] == [("bad", "failed"), ("good", "success")]


def test_some_jobs_can_run_without_disturbing_the_rest(start):
    one, other = Probe("one", schedule=a), Probe("other", schedule=a)
    whole = start(one, other)
    whole.emit(a)
    whole.run_pending(only=["one"])
    whole.emit(a)
    start(one).run_pending(hurry=True)
    assert (one.runs, other.runs) == ([[1], [2]], [])
    whole.run_pending()
    assert other.runs == [[1, 2]]


def test_a_late_run_is_abandoned_and_its_commit_refused(start, farm):
    release, threads = threading.Event(), []

    def hang_once(run):
        insert(run)
        threads.append(threading.current_thread())
        if len(threads) == 1:
            release.wait()

    engine = start(probe := Probe(schedule=a, outlets=[b], action=hang_once, timeout=0.5))
    engine.emit(a)
    assert engine.run_pending()[0].message == "timed out after 0.5 s"
    engine.emit(a)
    engine.run_pending()
    release.set()
    threads[0].join()
    assert (probe.runs, results(farm), len(operations.events(engine, b))) == ([[1], [1, 2]], 1, 1)


def spin(_):
    while True:
        pass


def endless_query(connection):
    connection.execute("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n")


@pytest.mark.parametrize("write", [spin, endless_query, lambda _: time.sleep(1)])
def test_a_write_that_hangs_gives_the_database_back_and_its_thread_ends(start, farm, write):
    before = set(threading.enumerate())
    engine = start(Probe(action=lambda run: (insert(run), run.on_commit(write)), timeout=0.2))
    engine.trigger("probe")
    assert "timed out" in engine.run_pending()[0].message
    engine.emit(a)
    until(lambda: set(threading.enumerate()) <= before, "the thread to end")
    assert results(farm) == 0


def test_a_job_that_always_hangs_leaks_only_a_few_threads(start):
    release = threading.Event()
    engine = start(probe := Probe(action=lambda run: release.wait(), timeout=0.3, retries=4, retry_delay=0))
    engine.trigger("probe")
    runs = engine.run_pending()
    release.set()
    assert (len(runs), len(probe.runs)) == (5, 3)
    assert "restart the worker" in runs[-1].message


def test_a_newer_schema_is_refused_untouched(start, path):
    start().close()
    connection = sqlite3.connect(path)
    with connection:
        connection.execute("UPDATE asset_schema SET version = version + 1")
    connection.close()
    before = path.read_bytes()
    with pytest.raises(Failure, match="newer Dewline"):
        start(Probe())
    assert path.read_bytes() == before


def test_an_engine_leaves_the_rest_of_a_database_alone_and_reopens_it_without_a_write(start, farm):
    start(Probe()).close()
    version = farm.execute("PRAGMA data_version").fetchone()
    start(Probe())
    assert farm.execute("PRAGMA data_version").fetchone() == version
    assert farm.execute("SELECT * FROM pragma_user_version, pragma_application_id").fetchone() == (0, 0)


def test_runs_from_before_messages_were_kept_still_read(start, farm):
    farm.executescript(database.ENGINE_MIGRATIONS[1] + "UPDATE asset_schema SET version = 1;")
    text = '{"key": "why.once"} é'
    farm.execute("INSERT INTO asset_runs VALUES (1, 'probe', 'cron', 'skipped', 0, 0, ?, 0, 0, 0, '[]', '[]')", (text,))
    (run,) = operations.runs(start(Probe()))
    assert render(run.reason, "pt") == text


@pytest.mark.parametrize(
    ("raised", "english", "portuguese"),
    [
        (Skip(message("skip.backups_off")), "backup.keep is 0", "backup.keep é 0"),
        (Skip("skip.backups_off"), "skip.backups_off", "skip.backups_off"),
        (Skip({"key": 1}), "{'key': 1}", "{'key': 1}"),
        (Failure("error.backup.no_file", path=Path("/x")), "There is no file /x.", "O arquivo /x não existe."),
        (Failure("x" * 5000), "x" * 1000, "x" * 1000),
    ],
    ids=["message", "plain text", "any object", "failure", "too long"],
)
def test_a_run_keeps_its_message_for_any_reader(start, raised, english, portuguese):
    @job()
    def ending(run):
        raise raised

    engine = start(ending)
    engine.trigger("ending")
    (run,) = engine.run_pending()
    assert (run.message, render(run.reason, "pt")) == (english, portuguese)


def test_numpy_and_pandas_values_become_plain_json(start):
    engine, day = start(), pd.Timestamp("2025-03-01")
    numbers = [np.int64(3), np.float32(0.5), np.True_, np.arange(2), pd.Timedelta("1min"), np.timedelta64(10**9, "ns")]
    missing = [np.nan, np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT", "ns")]
    engine.emit(a, {"numbers": numbers, "missing": missing, day: day.to_datetime64(), np.int64(7): np.str_("x")})
    assert operations.events(engine)[0].extra == {
        "numbers": [3, 0.5, True, [0, 1], 60, 1],
        "missing": [None] * 5,
        "2025-03-01T00:00:00": "2025-03-01T00:00:00",
        "7": "x",
    }


def test_a_run_keeps_what_dewline_logged_and_its_traceback_and_only_the_last_logs_stay(start, monkeypatch):
    monkeypatch.setattr(logs, "KEEP_LOGS", 2)
    warn = logging.getLogger("dewline.test").warning
    engine = start(Probe(action=lambda run: warn("careful") or {}["price"], retries=2, retry_delay=0))
    engine.trigger("probe")
    assert [run.has_log for run in engine.run_pending()] == [False, True, True]
    _, text = operations.run_log(engine, job="probe")
    assert text.startswith("WARNING careful\nTraceback")
    assert text.endswith("KeyError: 'price'\n")
    assert "runner.py" not in text


def test_a_discarded_event_goes_to_no_more_runs_of_that_job_alone(start):
    probe, other = Probe(schedule=a, outlets=[b], error=KeyError()), Probe("other", schedule=a)
    engine = start(probe, other)
    engine.pause("other")
    for _ in range(3):
        engine.emit(a)
    engine.run_pending()
    with pytest.raises(BadInput, match="has left event 9"):
        failed_events.discard(engine, "probe", [2, 9])
    assert failed_events.discard(engine, "probe", [2]) == 1
    probe.error = None
    engine.resume("other")
    engine.trigger("probe")
    engine.run_pending()
    assert (probe.runs[-1], other.runs) == ([1, 3], [[1, 2, 3]])
    found = operations.lineage(engine, 4)
    assert ([event.id for event in found.events], found.complete) == ([4, 3, 1], True)
    assert [run.message for run in operations.runs(engine, "probe")][1] == "events discarded: 2"


def test_discarding_all_ends_the_failure_and_its_retries_and_spares_newer_events(start):
    engine = start(probe := Probe(schedule=a, error=KeyError(), retries=5))
    engine.emit(a)
    engine.run_pending()
    engine.emit(a)
    failed_events.discard(engine, "probe", None)
    assert operations.jobs(engine)[0].failures == 0
    engine.run_pending()
    assert probe.runs == [[1], [2]]
