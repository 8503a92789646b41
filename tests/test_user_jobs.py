import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import pytest

import dewline
from dewline import settings, user_jobs
from dewline.assets import logs, operations
from dewline.errors import Failure
from dewline.hub import Hub
from dewline.locales import render
from tests.support.engines import Probe, a, b
from tests.support.waiting import until

HEAD = "from dewline.assets import Asset, job\n"
GOOD = HEAD + "@job()\ndef good(run): pass\n"
BUILT_IN = [Probe("hourly", schedule=a, outlets=[b]).job]


@pytest.fixture
def load(tmp_path):
    def write_and_load(files, sources=None):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return user_jobs.load(settings.load(tmp_path, {}, jobs=sources or list(files)), BUILT_IN)

    return write_and_load


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def broken(:", "SyntaxError"),
        ("\nimport no_such_module", "No module named 'no_such_module' (bad.py, line 2)"),
        ("raise SystemExit(1)", "SystemExit"),
        ("import os; os._exit(3)", "ended early, with status 3"),
        ("while True: pass", "timed out"),
        ("x = 1", "defines no job"),
        (HEAD + "@job\ndef bare(run): pass", "(bad.py, line 2)"),
        (HEAD + "Asset('a b')", "Bad asset URI 'a b'"),
        (HEAD + "@job(cron='daily')\ndef mine(run): pass", "Job 'mine': bad cron line 'daily'"),
        (HEAD + "@job()\ndef hourly(run): pass\n@job()\ndef other(run): pass", "Two jobs are named 'hourly'"),
        (HEAD + f"@job(schedule={b!r}, outlets=[{a!r}])\ndef back(run): pass", "hourly -> back -> hourly"),
    ],
)
def test_a_broken_file_is_reported_and_left_out_whole(load, monkeypatch, text, cause):
    if "while" in text:
        monkeypatch.setattr(user_jobs, "IMPORT_SECONDS", 1)
    jobs, (problem,) = load({"bad.py": text, "good.py": GOOD})
    assert [each.name for each in jobs] == ["good"]
    assert render(problem).startswith("bad.py: ")
    assert cause in render(problem)


def test_a_missing_file_or_module_is_reported(load, tmp_path):
    _, problems = load({}, ["gone.py", "gone.module"])
    assert [render(each["values"]["reason"]) for each in problems] == [
        f"There is no Python file or package at {tmp_path / 'gone.py'}.",
        "ModuleNotFoundError: No module named 'gone'",
    ]


def test_jobs_come_from_files_packages_and_installed_modules(load, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "site")
    files = {
        "json.py": HEAD + 'import json\nmade = [job(name=n, timeout=5)(print) for n in json.loads(\'["x", "y"]\')]',
        "package/__init__.py": "from .inner import good\nalias = good",
        "package/inner.py": GOOD,
        "site/installed_jobs.py": GOOD.replace("good", "installed"),
    }
    (tmp_path / "site").mkdir()
    jobs, problems = load(files, ["json.py", "package", "installed_jobs", "json.py"])
    assert ({each.name: each.timeout for each in jobs}, problems) == (
        {"x": 5, "y": 5, "good": 600, "installed": 600},
        [],
    )


WRITER = f"""
import ctypes, logging, os, pathlib, signal, subprocess, sys, threading, time
from dewline.assets import Asset, Skip, job

here = pathlib.Path(__file__).parent

def write(connection):
    connection.execute("CREATE TABLE IF NOT EXISTS user_rows (pid)")
    connection.execute("INSERT INTO user_rows VALUES (?)", [os.getpid()])

@job(schedule={a!r}, outlets=[{b!r}], timeout=TIMEOUT)
def mine(run):
    run.on_commit(write)
    print("started")
    BODY
"""


@pytest.fixture
def hub_with(tmp_path):
    """Opens a hub whose job `mine` has an event to take. It writes a row, and runs this line too."""
    with ExitStack() as stack:

        def make(line, timeout=60):
            (tmp_path / "mine.py").write_text(WRITER.replace("BODY", line).replace("TIMEOUT", str(timeout)))
            hub = stack.enter_context(Hub(settings.load(tmp_path, {}, jobs=["mine.py"], job_memory=200)))
            hub.engine.emit(a)
            return hub

        yield make


def committed(hub):
    """The job's rows, its outlet's events, and the last event that it has taken."""
    with hub.db.read() as connection:
        exists = connection.execute("PRAGMA table_info(user_rows)").fetchall()
    rows = len(dewline.read_table("user_rows", data=hub.settings.data)) if exists else 0
    return rows, len(operations.events(hub.engine, b)), hub.engine.store.look()[0]["mine"].taken


def is_alive(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


@pytest.mark.parametrize(
    ("line", "reason", "logged"),
    [
        ("{}['price']", "KeyError: 'price'", 'mine.py", line 15, in mine'),
        ("os._exit(0)", "ended early, with status 0", "started"),
        ("ctypes.string_at(0)", "crashed: Segmentation fault", 'mine.py", line 15 in mine'),
        ("[bytearray(10**6) for _ in range(400)]", "job_memory allows 200 MiB", "MemoryError"),
        ("run.on_commit(lambda _: os.kill(os.getpid(), 9))", "was killed", "started"),
        ("run.on_commit(lambda _: sum(range(10**13)))", "timed out after 2 s", 'mine.py", line 15 in <lambda>'),
    ],
)
def test_a_job_that_dies_fails_its_run_and_commits_nothing(hub_with, line, reason, logged):
    hub = hub_with(line, timeout=2 if "timed" in reason else 60)
    (run,) = hub.engine.run_pending(only=["mine"])
    assert (run.state, committed(hub)) == ("failed", (0, 0, 0))
    assert reason in run.message
    assert logged in operations.run_log(hub.engine, run.id)[1]


def test_a_run_commits_once_keeps_bounded_output_and_leaves_no_process(hub_with, tmp_path, capfd):
    hub = hub_with(
        "(here / 'pid').write_text(str(subprocess.Popen(['sleep', '60']).pid)); print('x' * 10**6); "
        "os.system('echo from a shell >&2'); logging.info('logged'); threading.Timer(60, print).start()"
    )
    (run,) = hub.engine.run_pending(only=["mine"])
    assert (run.state, committed(hub)) == ("success", (1, 1, 1))
    _, text = operations.run_log(hub.engine, run.id)
    assert text.startswith("started\nxxx")
    assert text.endswith("xxx\nfrom a shell\nINFO logged\n")
    assert "bytes left out" in text
    assert len(text) < logs.HEAD_BYTES + logs.TAIL_BYTES + 50
    assert capfd.readouterr().out == ""
    (own,) = dewline.read_table("user_rows", data=tmp_path)["pid"]
    assert own != os.getpid()
    until(lambda: not is_alive(own) and not is_alive((tmp_path / "pid").read_text()), "the job's processes to end")


def test_a_job_ends_with_a_worker_that_is_killed_and_its_run_is_redone_once(hub_with, tmp_path):
    hub = hub_with("(here / 'pid').exists() or ((here / 'pid').write_text(str(os.getpid())), time.sleep(60))")
    command = [sys.executable, "-m", "dewline", "--data", tmp_path, "jobs", "run", "mine"]
    with subprocess.Popen(command, env=os.environ | {"DEWLINE_JOBS": "mine.py"}) as worker:
        until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text(), "the run to start")
        worker.kill()
    until(lambda: not is_alive((tmp_path / "pid").read_text()), "the job's process to end")
    assert [run.state for run in hub.engine.run_pending(only=["mine"])] == ["interrupted", "success"]
    assert committed(hub) == (1, 1, 1)


def test_a_process_that_outlives_its_run_cannot_commit(hub_with):
    hub, claims = hub_with("pass"), []
    job = hub.engine.jobs["mine"]
    hub.engine.redefine([replace(job, perform=lambda claim, _: claims.append(claim) or sys.exit())])
    hub.engine.run_pending(only=["mine"])
    with pytest.raises(Failure, match="the worker stopped"):
        job.perform(claims[0], logs.Output())
    assert committed(hub) == (0, 0, 0)
