import pytest

from dewline.assets import events, operations, store
from tests.support.engines import Probe, a, b, c, serving
from tests.support.waiting import until


@pytest.fixture(autouse=True)
def _short_history(monkeypatch):
    for name, value in {"KEEP_EVENTS": 20, "KEEP_RUNS": 10, "EVERY": 5, "BATCH": 7}.items():
        monkeypatch.setattr(store, name, value)


def flood(farm, asset, count):
    farm.execute("BEGIN")
    ids = [events.record(farm, asset) for _ in range(count)]
    farm.execute("COMMIT")
    return ids


def kept(engine, asset):
    return sorted(event.id for event in operations.events(engine, asset, limit=1000))


def test_old_events_go_but_each_assets_last_stays_and_ids_grow(start, farm):
    engine = start(Probe(schedule=a))
    flood(farm, b, 3)
    flood(farm, a, 100)
    engine.run_pending()
    assert (kept(engine, b), kept(engine, a)) == ([3], list(range(84, 104)))
    assert engine.emit(a) == events.last_id(farm) == 104


@pytest.mark.parametrize("reason", ["paused", "waiting", "failed", "unknown"])
def test_pending_events_are_never_pruned_and_hold_back_no_others(start, farm, reason):
    probe = Probe(schedule=a & c, error=RuntimeError() if reason == "failed" else None)
    engine = start(probe)
    pending = flood(farm, a, 50) + flood(farm, c, reason != "waiting")
    flood(farm, b, 100)
    if reason == "paused":
        engine.pause("probe")
    (start() if reason == "unknown" else engine).run_pending()
    assert len(kept(engine, b)) == 20
    pending += [engine.emit(a), engine.emit(c)]
    engine.resume("probe")
    engine.run_pending()
    assert probe.runs[-1] == pending


def test_a_worker_prunes_by_itself(start, farm):
    with serving(start(Probe(schedule=b))) as engine:
        flood(farm, a, 60)
        until(lambda: len(kept(engine, a)) == 20, "the pruning")


def test_old_runs_go_but_each_jobs_last_stays(start):
    engine = start(Probe("rare"), Probe("often"))
    for name in ["rare"] + ["often"] * 29:
        engine.trigger(name)
        engine.run_pending()
    assert [run.id for run in operations.runs(engine)] == [*range(30, 20, -1), 1]


def test_a_worker_forgets_a_job_only_after_a_month_without_it(start, farm, clock):
    start(Probe(schedule=a))
    clock.now += 90 * 86_400  # time with no worker does not count
    with serving(start()):
        until(lambda: store.load_all(farm)["probe"].unknown_since, "the job to be missed")
    clock.now += 31 * 86_400
    with serving(start()):
        until(lambda: not store.load_all(farm), "the job to be forgotten")
