import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from dewline.assets import engine as engine_module
from dewline.assets import events, operations
from dewline.db import database
from tests.support.engines import Probe, a, b, serving
from tests.support.waiting import until

WORKER = """
import os, signal, sys, threading
from dewline.assets import Asset, Engine, job

def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)

@job(schedule=Asset("sqlite://farm/a"), outlets=[Asset("sqlite://farm/b")])
def probe(run):
    ids = [(event.id,) for each in run.triggering_asset_events.values() for event in each]
    run.on_commit(lambda connection: connection.executemany("INSERT INTO results VALUES (?)", ids))
    if sys.argv[2] == "die":
        run.on_commit(die)

with Engine(sys.argv[1], [probe]) as engine:
    print(flush=True)
    engine.serve(threading.Event())
"""


@contextmanager
def worker_process(path, mode="live"):
    with subprocess.Popen([sys.executable, "-c", WORKER, path, mode], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            yield process
        finally:
            process.kill()


def stored(farm):
    return [value for (value,) in farm.execute("SELECT value FROM results ORDER BY value")]


def test_a_worker_in_this_process_is_woken_without_polling(start, farm, monkeypatch):
    monkeypatch.setattr(engine_module, "POLL_SECONDS", 3600)
    engine, stop = start(probe := Probe(schedule=a)), threading.Event()
    worker = threading.Thread(target=engine.serve, args=(stop,), daemon=True)
    worker.start()
    for count in range(1, 4):
        events.record(farm, a)
        database.wake_workers()
        until(lambda count=count: len(operations.runs(engine)) == count, "the run")
    stop.set()
    database.wake_workers()
    worker.join()
    assert probe.runs == [[1], [2], [3]]


def test_two_worker_processes_take_each_event_once(start, path, farm):
    engine = start()
    with worker_process(path), worker_process(path):
        emitted = []
        for _ in range(8):
            emitted += [engine.emit(a) for _ in range(10)]
            until(lambda last=emitted[-1]: last in stored(farm), "the events to be taken")
    assert stored(farm) == emitted
    assert {run.state for run in operations.runs(engine)} == {"success"}


def test_a_worker_killed_in_its_commit_loses_nothing_and_commits_once(start, path, farm):
    engine = start()
    with worker_process(path, "die") as process:
        engine.emit(a)
        assert process.wait(30) == -9
    assert stored(farm) == []
    with worker_process(path):
        until(lambda: stored(farm), "the run to be redone")
    assert (stored(farm), len(operations.events(engine, b))) == ([1], 1)
    assert [run.state for run in operations.runs(engine)] == ["success", "interrupted"]


def test_a_job_that_keeps_killing_its_worker_is_given_up(start, path, farm):
    engine = start(probe := Probe(schedule=a, outlets=[b]))
    engine.emit(a)
    for _ in range(3):
        with worker_process(path, "die") as process:
            process.wait(30)
    assert [run.state for run in engine.run_pending()] == ["failed"]
    engine.emit(a)
    engine.run_pending()
    assert probe.runs == [[1, 2]]


def test_a_job_that_hangs_stops_neither_events_nor_other_jobs_nor_the_shutdown(start):
    release = threading.Event()
    other = Probe("other", schedule=a)
    with serving(start(hung := Probe(schedule=a, action=lambda run: release.wait()), other)) as engine:
        for number in (1, 2):
            engine.emit(a)
            until(lambda number=number: len(other.runs) == number and hung.runs, "both jobs")
    assert hung.runs == [[1]]
    release.set()
    until(lambda: operations.runs(engine, "probe"), "the hung run to end")


def test_hurry_waits_for_the_run_that_another_worker_holds(start):
    release = threading.Event()
    first = Probe("first", schedule=a, outlets=[b], min_interval=60, action=lambda run: release.wait())
    last = Probe("last", schedule=b, min_interval=60)
    command = start(first, last)
    with serving(start(first, last)) as worker, ThreadPoolExecutor() as pool:
        worker.emit(a)
        until(lambda: first.runs, "the run to start")
        worker.emit(a)
        assert command.run_pending() == []
        hurried = pool.submit(command.run_pending, hurry=True)
        release.set()
        assert [run.job for run in hurried.result()][-1] == "last"
        assert first.runs == [[1], [2]]
        assert [number for run in last.runs for number in run] == [3, 4]


def test_a_deferred_run_and_a_cron_run_start_by_themselves(start, clock):
    deferred, timed = Probe(schedule=a, min_interval=60), Probe("timed", cron="@hourly")
    with serving(start(deferred, timed)) as engine:
        engine.emit(a)
        until(lambda: operations.runs(engine), "the first run")
        engine.emit(a)
        clock.now += 3600
        until(lambda: deferred.runs == [[1], [2]] and timed.runs, "both runs")


def test_starting_and_idling_write_nothing(start, farm, clock):
    probe = Probe(schedule=a & b, cron="@daily")
    start(probe).emit(a)
    version = farm.execute("PRAGMA data_version").fetchone()
    engine = start(probe)
    look, looks = engine.store.look, []
    engine.store.look = lambda: looks.append(1) or look()
    with serving(engine):
        clock.now += 3600
        until(lambda: len(looks) > 8, "some polls")
    assert farm.execute("PRAGMA data_version").fetchone() == version


def test_a_worker_outlives_a_full_disk(start, farm, monkeypatch, caplog):
    def full(**_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(engine_module, "TROUBLE_SECONDS", 0.05)
    with serving(start(probe := Probe(schedule=a))) as engine:
        with monkeypatch.context() as patch:
            patch.setattr(engine.store, "write", full)
            events.record(farm, a)
            until(lambda: "disk is full" in caplog.text, "the error")
        until(lambda: probe.runs == [[1]], "the run")
