"""Scenarios whose `airflow` outcome was recorded from Apache Airflow 3.3.2. `dewline` is given where we differ.

A step is an asset to emit, or a verb and a job. An outcome lists the consumers' runs as "step job events", where
a2 is the second event of a, and "!" marks a run that failed.
"""

import threading
from collections import Counter
from typing import NamedTuple

import pytest

from dewline.assets import Asset, Engine, Skip, job, operations
from tests.support.engines import a, b, c


class Scenario(NamedTuple):
    jobs: dict
    steps: str
    airflow: str
    dewline: str | None = None


def on(schedule, **options):
    return {"c": {"schedule": schedule, **options}}


def producer(**options):
    return {"p": {"outlets": [a], **options}} | on(a)


SCENARIOS = {
    "single": Scenario(on(a), "a, a", "0 c a1; 1 c a2"),
    "two consumers": Scenario(on(a) | {"d": {"schedule": a}}, "a, a", "0 c a1; 0 d a1; 1 c a2; 1 d a2"),
    "all of": Scenario(on([a, b]), "a, b", "1 c a1 b1"),
    "all of, reversed": Scenario(on([a, b]), "b, a", "1 c b1 a1"),
    "all of, repeats": Scenario(on(a & b), "a, a, a, b, b, b, a", "3 c a1 a2 a3 b1; 6 c b2 b3 a4"),
    "any of": Scenario(on(a | b), "a, b, b", "0 c a1; 1 c b1; 2 c b2"),
    "nested": Scenario(on(a | (b & c)), "a, b, c, c, b", "0 c a1; 2 c b1 c1; 4 c c2 b2"),
    "nested, half met": Scenario(on(a | (b & c)), "b, a, c, b", "1 c b1 a1; 3 c c1 b2"),
    "busy, one event": Scenario(on(a), "hold c, a, a, release c, a", "1 c a1; 3 c a2; 4 c a3"),
    "busy, many events": Scenario(
        on(a),
        "hold c, a, a, a, a, release c, tick c, a",
        airflow="1 c a1; 5 c a2; 7 c a3 a4 a5",
        dewline="1 c a1; 5 c a2 a3 a4; 7 c a5",
    ),
    "busy, any of": Scenario(
        on(a | b),
        "hold c, a, a, a, b, a, release c, b",
        airflow="1 c a1; 6 c a2 a3 b1; 7 c a4 b2",
        dewline="1 c a1; 6 c a2 a3 b1 a4; 7 c b2",
    ),
    "busy, all of": Scenario(
        on(a & b),
        "hold c, a, b, a, b, a, b, release c, a, b",
        airflow="2 c a1 b1; 7 c a2 b2; 9 c a3 b3 a4 b4",
        dewline="2 c a1 b1; 7 c a2 b2 a3 b3; 9 c a4 b4",
    ),
    "busy, where Airflow runs 16 at once": Scenario(
        on(a), "hold c, a, a, a, release c", airflow="1 c a1; 2 c a2; 3 c a3", dewline="1 c a1; 4 c a2 a3"
    ),
    "producer skips": Scenario(producer(), "skip p, run p", "1 c a1"),
    "producer fails": Scenario(producer(), "fail p, run p", "1 c a1"),
    # Airflow's way is a last task with the trigger rule none_failed; a job in which any part fails has failed.
    "publish after skip": Scenario(
        producer(on_skip="publish"), "run p, run p, skip p, fail p, fail p", "0 c a1; 1 c a2; 2 c a3"
    ),
    # The trigger rules none_failed_min_one_success and all_success.
    "publish only after work": Scenario(producer(), "run p, skip p", "0 c a1"),
    "failure after the outlet is filled": Scenario(producer(), "fail p", airflow="0 c a1", dewline=""),
    "extra": Scenario(producer(), "run p, run p, a, a", "0 c a1; 1 c a2; 2 c a3; 3 c a4"),
    "before the consumer exists": Scenario(on(a), "remove c, a, a, create c, a", "4 c a3"),
    "paused": Scenario(
        on(a),
        "a, pause c, a, a, resume c, a",
        airflow="0 c a1; 5 c a2 a3 a4",
        dewline="0 c a1; 4 c a2 a3; 5 c a4",
    ),
    "paused, all of": Scenario(
        on(a & b),
        "a, pause c, b, resume c, a, b",
        airflow="5 c a1 b1 a2 b2",
        dewline="3 c a1 b1; 5 c a2 b2",
    ),
    "consumer fails": Scenario(on(a), "break c, a, mend c, a", airflow="1 c! a1; 3 c a2", dewline="1 c! a1; 3 c a1 a2"),
    "chain": Scenario(
        producer() | on(a, outlets=[b]) | {"d": {"schedule": b, "outlets": [c]}, "e": {"schedule": a & c}},
        "run p, break c, run p, mend c, run p",
        airflow="0 c a1; 0 d b1; 0 e a1 c1; 2 c! a2; 4 c a3; 4 d b2; 4 e a2 a3 c2",
        dewline="0 c a1; 0 d b1; 0 e a1 c1; 2 c! a2; 4 c a2 a3; 4 d b2; 4 e a2 a3 c2",
    ),
    "assets or time": Scenario(on(a & b, cron="0 * * * *"), "a, b, a, tick c, b", "1 c a1 b1; 3 c; 4 c a2 b2"),
}


class Stage:
    """Plays the steps, with a new engine for each: what is pending must survive a restart."""

    def __init__(self, path, clock, jobs):
        self.path, self.clock = path, clock
        self.jobs = {name: job(name=name, **options)(self.body(name)) for name, options in jobs.items()}
        self.counts, self.runs, self.broken, self.removed = Counter(), [], set(), set()
        self.open, self.settled, self.held = threading.Event(), threading.Event(), None
        self.open.set()

    def label(self, asset):
        self.counts[asset] += 1
        return f"{asset.name}{self.counts[asset]}"

    def body(self, name):
        def function(run):
            failing = name in self.broken or self.step == f"fail {name}"
            if name != "p":
                events = sorted((e for each in run.triggering_asset_events.values() for e in each), key=lambda e: e.id)
                self.runs.append((self.index, name + "!" * failing, events))
            if not self.open.is_set():
                self.settled.set()
                self.open.wait()
            for outlet in run.outlet_events.values():
                outlet.extra = {"filled": True}
            if failing:
                raise RuntimeError
            if self.step == f"skip {name}":
                raise Skip

        return function

    def engine(self):
        jobs = [each for name, each in self.jobs.items() if name not in self.removed]
        return Engine(self.path, jobs, clock=self.clock)

    def settle(self):
        with self.engine() as engine:
            engine.run_pending()
        self.settled.set()

    def play(self, index, step):
        self.index, self.step = index, step
        verb, _, name = step.partition(" ")
        if verb in ("remove", "create"):
            self.removed ^= {name}
        with self.engine() as engine:
            if not name:
                engine.emit(Asset(f"sqlite://farm/{verb}"))
            elif verb in ("pause", "resume"):
                getattr(engine, verb)(name)
            elif verb in ("run", "skip", "fail"):
                engine.trigger(name)
        if verb in ("break", "mend"):
            self.broken ^= {name}
        elif verb == "tick":
            self.clock.now += 3600
        elif verb == "hold":
            self.open.clear()
        elif verb == "release":
            self.open.set()
            self.held.join()
        self.settled.clear()
        worker = threading.Thread(target=self.settle)
        worker.start()
        assert self.settled.wait(30)
        worker.join(None if self.open.is_set() or not self.runs or self.held else 0)
        if worker.is_alive():
            self.held = worker

    def outcome(self):
        with self.engine() as engine:
            labels = {event.id: self.label(event.asset) for event in reversed(operations.events(engine))}
        return "; ".join(" ".join([str(i), name, *(labels[e.id] for e in events)]) for i, name, events in self.runs)


@pytest.mark.parametrize("name", SCENARIOS)
def test_runs_are_airflows_or_differ_as_documented(name, path, clock):
    scenario = SCENARIOS[name]
    stage = Stage(path, clock, scenario.jobs)
    for index, step in enumerate(scenario.steps.split(", ")):
        stage.play(index, step)
    assert stage.outcome() == (scenario.airflow if scenario.dewline is None else scenario.dewline)
