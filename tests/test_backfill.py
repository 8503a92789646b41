import pytest

from dewline import backfill, changes, stores, times
from dewline.assets import Engine, operations
from dewline.errors import BadInput, Failure
from dewline.times import DAY, HOUR
from tests.support.engines import Probe, a, b, serving
from tests.support.farm import Farm, fair
from tests.support.waiting import until

PIECES = [
    ("north", "03-02", "04-01"),
    ("north", "04-01", "05-01"),
    ("north", "05-01", "05-05"),
    ("south", "03-02", "03-04"),
]


@pytest.fixture
def farm(tmp_path):
    with Farm(tmp_path) as farm:
        farm.measure(fair, 65 * DAY, step=6 * HOUR)
        farm.measure(fair, 3 * DAY, step=HOUR, station="south")
        yield farm


def ranges(run):
    found = changes.from_events(run.triggering_asset_events)
    return [(each.station, times.iso(each.start)[5:10], times.iso(each.stop)[5:10]) for each in found]


def engine_of(farm, *probes):
    return Engine(farm.hub.db.path, [probe.job for probe in probes])


def test_one_job_gets_the_range_in_pieces_and_a_new_worker_goes_on_where_a_command_stopped(farm):
    seen = []
    probe = Probe(schedule=stores.records | stores.hourly, outlets=[b], action=lambda run: seen.extend(ranges(run)))
    sibling = Probe("sibling", schedule=stores.hourly)
    with engine_of(farm, probe, sibling) as engine:
        backfill.start(engine, "probe", "2025-03-02", "2100-01-01", None)
        progress = backfill.follow(engine, "probe")
        assert [next(progress), next(progress)] == [(0, 4), (1, 4)]
        assert engine.run_now() == []  # other commands do not wait for a backfill
        with pytest.raises(BadInput, match="unfinished backfill of another range"):
            backfill.start(engine, "probe", "2025-03-03", None, None)
    with engine_of(farm, probe, sibling) as engine, serving(engine):
        until(lambda: operations.backfill(engine, "probe") is None, "the backfill to end")
        assert (seen, sibling.runs, len(operations.events(engine, b))) == (PIECES, [], 4)
        assert {run.cause for run in operations.runs(engine, "probe")} == {"backfill"}


def test_a_failed_piece_stops_the_backfill_but_no_live_run_and_the_same_request_goes_on_from_it(farm):
    seen, broken = [], {PIECES[1]}

    def act(run):
        if broken & set(ranges(run)):
            raise KeyError("price")
        run.on_commit(lambda _: seen.append((run.cause, run.backfill, *ranges(run))))

    with engine_of(farm, Probe(schedule=stores.hourly, action=act)) as engine:
        backfill.start(engine, "probe", "2025-03-02", None, "north")
        with pytest.raises(Failure, match="failed at piece 2 of 3: KeyError"):
            list(backfill.follow(engine, "probe"))
        engine.emit(stores.hourly)
        assert [run.state for run in engine.run_pending()] == ["success"]
        assert operations.why(engine, "probe").key == "backfill_failed"
        broken.clear()
        backfill.start(engine, "probe", "2025-03-02", None, "north")
        assert list(backfill.follow(engine, "probe")) == [(1, 3), (2, 3), (3, 3)]
    first, *rest = (("assets", True, piece) for piece in PIECES[:3])
    assert seen == [first, ("assets", False), *rest]


def test_all_of_gets_each_asset_and_leaves_pending_events_and_a_cancel_ends_it(farm):
    given = []

    def act(run):
        given.append({asset.name: each[0].extra for asset, each in run.triggering_asset_events.items()})
        backfill.cancel(engine, "probe")

    with engine_of(farm, Probe(schedule=(b | stores.advice) & a, action=act)) as engine:
        engine.emit(a, {"price": 3})
        backfill.start(engine, "probe", None, None, "north")
        with pytest.raises(Failure, match="cancelled"):
            list(backfill.follow(engine, "probe"))
        (only,) = given
        assert (only.keys(), only["a"]) == ({"a", "advice"}, {"price": 3})
        assert only["advice"]["changes"][0]["field"] == "north"
        assert operations.why(engine, "probe").key == "waiting_for_rest"


def test_a_backfill_of_a_built_in_job_restores_what_it_derives(farm):
    before = farm.export("risk")
    with farm.hub.db.write() as connection:
        connection.execute("DELETE FROM risk WHERE field = 'south'")
    for name in ("disease", "pests"):
        backfill.start(farm.hub.engine, name, None, None, "south")
        list(backfill.follow(farm.hub.engine, name))
    assert farm.export("risk") == before


def test_a_backfill_that_cannot_work_is_refused_with_its_cause(farm):
    farm.hub.engine.pause("pests")
    for arguments, cause in [
        (("tidy", "2025-03-02", None, None), "runs on no asset"),
        (("pests", "2025-03-02", None, None), "is paused"),
        (("disease", "2030-01-01", None, None), "no hours in that range"),
        (("disease", "2025-03-09", "2025-03-01", None), "is not after"),
        (("disease", None, None, "nort"), "Did you mean 'north'"),
    ]:
        with pytest.raises(BadInput, match=cause):
            backfill.start(farm.hub.engine, *arguments)
