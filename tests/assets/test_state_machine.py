"""Whatever happens, no event is stranded, and none is taken by two successful runs of one job."""

import sqlite3
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from dewline.assets import Engine, Skip, events, job, operations, store
from tests.support.engines import Clock, a, b, c, d, taken

# Each job with its condition said again, in plain Python, for the oracle.
JOBS = {
    "any": ({"schedule": a | b, "outlets": [c], "min_interval": 60, "on_skip": "publish"}, "a or b"),
    "all": ({"schedule": a & c, "outlets": [d], "retries": 2, "cron": "*/5 * * * *"}, "a and c"),
    "nested": ({"schedule": d | (b & c), "retries": 1, "timeout": 600}, "d or (b and c)"),
}
FATES = ["fail", "skip", "crash", "fail in commit", "crash in commit", "emit meanwhile", "rival meanwhile"]
names = st.sampled_from(list(JOBS))


def raising(error):
    def write(_):
        raise error

    return write


class Farm(RuleBasedStateMachine):
    """A crash is a KeyboardInterrupt, which the engine neither records nor cleans up after."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "farm.db")
        self.clock = Clock()
        self.jobs = [job(name=name, **options)(self.body(name)) for name, (options, _) in JOBS.items()]
        self.engine = self.open()
        self.sql = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        self.sql.execute("PRAGMA synchronous = OFF")
        self.sql.execute("CREATE TABLE results (job, event)")
        # A copy of the log that pruning does not reach.
        self.sql.execute("CREATE TABLE emitted (id, asset)")
        self.sql.execute(
            "CREATE TRIGGER copy AFTER INSERT ON asset_events BEGIN INSERT INTO emitted VALUES (new.id, new.asset); END"
        )
        self.fates = {name: [] for name in JOBS}
        self.offered = {name: set() for name in JOBS}
        self.skipped = {name: [] for name in JOBS}
        self.active, self.overlaps = set(), []

    def open(self):
        return Engine(self.path, self.jobs, clock=self.clock)

    def body(self, name):
        def function(run):
            ids = taken(run)
            self.offered[name].update(ids)
            self.overlaps += self.active & {name}
            run.on_commit(lambda sql: sql.executemany("INSERT INTO results VALUES (?, ?)", [(name, i) for i in ids]))
            match self.fates[name].pop() if self.fates[name] else "succeed":
                case "fail":
                    raise RuntimeError
                case "skip":
                    self.skipped[name] += ids
                    raise Skip
                case "crash":
                    raise KeyboardInterrupt
                case "fail in commit":
                    run.on_commit(raising(RuntimeError))
                case "crash in commit":
                    run.on_commit(raising(KeyboardInterrupt))
                case "emit meanwhile":
                    events.record(self.sql, a)
                case "rival meanwhile":
                    self.run_rival(name)

        return function

    def run_rival(self, name):
        self.active.add(name)
        try:
            with self.open() as rival:
                rival.run_pending()
        finally:
            self.active.discard(name)

    @rule(assets=st.lists(st.sampled_from([a, b]), min_size=1, max_size=3))
    def emit(self, assets):
        for asset in assets:
            self.engine.emit(asset, connection=self.sql)

    @rule(fates=st.lists(st.tuples(names, st.sampled_from(FATES)), max_size=4), hurry=st.booleans())
    def work(self, fates, hurry):
        for name, fate in fates:
            self.fates[name].append(fate)
        try:
            self.engine.run_pending(hurry=hurry)
        except KeyboardInterrupt:
            self.restart()

    @rule()
    def restart(self):
        self.engine.close()
        self.engine = self.open()

    @rule(name=names, verb=st.sampled_from(["pause", "resume", "trigger"]))
    def operate(self, name, verb):
        getattr(self.engine, verb)(name)

    @rule(seconds=st.sampled_from([1, 45, 400, 10**7, -30, -(10**7)]))
    def move_the_clock(self, seconds):
        self.clock.now += seconds

    def done(self, name):
        stored = self.sql.execute("SELECT event FROM results WHERE job = ?", (name,))
        return sorted([number for (number,) in stored] + self.skipped[name])

    def addressed(self, name):
        assets = {asset.uri: asset.name for asset in JOBS[name][0]["schedule"].assets}
        return {number: assets[uri] for number, uri in self.sql.execute("SELECT * FROM emitted") if uri in assets}

    @invariant()
    def events_are_taken_once_in_order_by_one_run_at_a_time(self):
        assert not self.overlaps
        for name in JOBS:
            done = self.done(name)
            assert done == sorted(self.addressed(name))[: len(done)]

    def teardown(self):
        try:
            self.nothing_is_stranded()
        finally:
            self.engine.close()
            self.sql.close()
            self.folder.cleanup()

    def nothing_is_stranded(self):
        self.fates = {name: [] for name in JOBS}
        for name in JOBS:
            self.engine.resume(name)
        self.let_time_pass()
        # With no further event, every job has run to an end on all that meets its condition...
        for name, (_, condition) in JOBS.items():
            waiting = {asset for number, asset in self.addressed(name).items() if number not in self.offered[name]}
            assert not eval(condition, {asset: asset in waiting for asset in "abcd"})
            assert [run.state for run in operations.runs(self.engine, name, limit=1)] != ["interrupted"]
        # ...and what failed goes along with the next events.
        self.emit([a, b])
        self.let_time_pass()
        for name in JOBS:
            assert self.done(name) == sorted(self.addressed(name))

    def let_time_pass(self):
        self.clock.now += 3600
        self.engine.run_pending()


def test_no_event_is_stranded_or_taken_twice(monkeypatch):
    for name, value in {"KEEP_EVENTS": 2, "KEEP_RUNS": 3, "EVERY": 2, "BATCH": 2}.items():
        monkeypatch.setattr(store, name, value)
    chosen = settings(derandomize=True, database=None, deadline=None, max_examples=60, stateful_step_count=30)
    run_state_machine_as_test(Farm, settings=chosen)
