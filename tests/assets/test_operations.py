import pytest

from dewline.assets import Asset, operations
from dewline.assets.operations import why
from dewline.errors import BadInput, NotFound
from dewline.locales import render
from tests.support.engines import Probe, a, b, c, d


def said_of(engine):
    return render(why(engine, "probe").text)


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({}, "runs only when asked"),
        ({"cron": "30 11 * * *"}, "next run at 11:30"),
        ({"cron": "0 6 * * *"}, "next run at 15 Mar 2025 06:00"),
        ({"schedule": a | (b & c)}, "waiting for a or (b and c)"),
        ({"schedule": a, "cron": "@hourly"}, "waiting for a, or until 12:00"),
    ],
)
def test_why_an_idle_job_waits(start, options, sentence):
    assert said_of(start(Probe(**options), zone="America/Sao_Paulo")) == sentence


def test_why_follows_a_job_through_its_states(start, clock):
    said = []

    def ask(*_):
        said.append(said_of(engine))

    engine = start(probe := Probe(schedule=a & b, min_interval=180, retries=2, retry_delay=60, action=ask))
    engine.emit(a)
    clock.now += 120
    assert render(why(engine, "probe").text, "pt") == "aguardando b; atualização de a há 2 minutos"
    ask()
    engine.emit(b)
    ask()
    engine.run_pending()
    engine.emit(a)
    engine.emit(b)
    ask()
    probe.action, probe.error = None, OSError("no route")
    for _ in range(3):
        clock.now += 180
        engine.run_pending()
        ask()
    engine.pause("probe")
    ask()
    assert said == [
        "waiting for b; a updated 2 minutes ago",
        "ready to run as soon as a worker takes it",
        "running since 14:02",
        "deferred until 14:05",
        "failed once, trying again at 14:06: OSError: no route",
        "failed 2 times, trying again at 14:10: OSError: no route",
        "failed 3 times: OSError: no route",
        "paused",
    ]


def test_a_run_whose_worker_died_is_not_shown_as_running(start):
    engine = start(Probe(error=KeyboardInterrupt()))
    engine.trigger("probe")
    with pytest.raises(KeyboardInterrupt):
        engine.run_pending()
    assert why(engine, "probe").key == "ready"


def test_an_asset_is_stale_until_updated_and_after_fresh_for(start, clock):
    engine = start(Probe(schedule=a), Probe("maker", outlets=[Asset(a.uri, fresh_for=60), b]))

    def stale():
        return [each.name for each in operations.assets(engine) if each.stale]

    assert stale() == ["a"]
    engine.emit(a)
    clock.now += 60
    assert stale() == []
    clock.now += 1
    assert stale() == ["a"]


def test_the_graph_comes_from_the_definitions(start):
    engine = start(Probe("last", schedule=b, inlets=[c]), Probe("first", schedule=a, outlets=[b]))
    engine.emit(d)
    assert [(each.name, each.triggers, each.inlets, each.outlets) for each in operations.jobs(engine)] == [
        ("first", [a.uri], [], [b.uri]),
        ("last", [b.uri], [c.uri], []),
    ]
    assert [(each.name, each.producers, each.consumers) for each in operations.assets(engine)] == [
        ("a", [], ["first"]),
        ("b", ["first"], ["last"]),
        ("c", [], []),
        ("d", [], []),
    ]


def test_an_asset_is_found_by_uri_or_unambiguous_name(start):
    engine = start(Probe(schedule=a | b | Asset("redis://farm/b")))
    assert (operations.find_asset(engine, "a"), operations.find_asset(engine, b.uri + "/")) == (a, b)
    with pytest.raises(BadInput, match="whole URI"):
        operations.find_asset(engine, "b")
    with pytest.raises(NotFound):
        operations.find_asset(engine, "z")


def test_events_come_in_pages(start):
    engine = start()
    for asset in (a, b) * 3:
        engine.emit(asset)
    assert [event.id for event in operations.events(engine, a, limit=2, before=10**30)] == [5, 3]
    assert [event.id for event in operations.events(engine, a, limit=2, before=3)] == [1]
    with pytest.raises(BadInput, match="1 to 1000"):
        operations.events(engine, limit=1001)


@pytest.fixture
def chain(start):
    """Two passes of a -> b -> c, where the last job also reads d: events 1 d, 2 a, 3 b, 4 c, 5 a, 6 a, 7 b, 8 c."""
    engine = start(Probe("first", schedule=a, outlets=[b]), Probe("last", schedule=b, inlets=[d], outlets=[c]))
    for assets in ((d, a), (a, a)):
        for asset in assets:
            engine.emit(asset)
        engine.run_pending()
    return engine


def test_lineage_leads_back_to_the_events_behind_a_result(chain):
    lineage = operations.lineage(chain, 8)
    assert [event.id for event in lineage.events] == [8, 7, 6, 5, 1]
    assert [(run.job, lineage.inputs[run.id]) for run in lineage.runs] == [("last", [1, 7]), ("first", [5, 6])]
    assert lineage.complete


def test_lineage_says_when_it_is_cut_short(chain, farm):
    assert not operations.lineage(chain, 8, limit=4).complete
    farm.execute("DELETE FROM asset_events WHERE id = 5")
    assert not operations.lineage(chain, 8).complete
    for missing in (5, 10**30):
        with pytest.raises(NotFound):
            operations.lineage(chain, missing)
