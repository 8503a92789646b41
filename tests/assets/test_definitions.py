import subprocess
import sys
from datetime import timedelta

import pytest

from dewline.assets import Asset, job
from dewline.errors import BadInput, NotFound
from tests.support.engines import Probe, a, b, c, d


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("plain", "plain"),
        ("s3://bucket/key/", "s3://bucket/key"),
        ("SQLite://farm/a#part", "sqlite://farm/a"),
        ("postgres://user:secret@host/db", "postgres://host/db"),
        ("x://h/p?b=2&a=1", "x://h/p?a=1&b=2"),
        ("file:///tmp/a.csv", "file:///tmp/a.csv"),
    ],
)
def test_uris_are_normalised(written, kept):
    assert Asset(written).uri == kept
    assert Asset(written) == Asset(kept, fresh_for=60)


@pytest.mark.parametrize("uri", ["", "a b", "café", "a\n", "airflow://x", "://x", "x://", "x://[", "x" * 1501, None])
def test_a_bad_uri_is_refused_by_name(uri):
    with pytest.raises(BadInput, match="Bad asset URI") as refusal:
        Asset(uri)
    assert repr(uri)[:20] in str(refusal.value)


def test_a_condition_says_what_it_still_awaits():
    condition = (a | b) & (c | (d & a))
    assert str(condition) == "(a | b) & (c | (d & a))"
    assert str(condition.missing({a.uri})) == "c | d"
    assert condition.missing({a.uri, d.uri}) is None
    assert condition.assets == (a, b, c, d)


def test_a_list_may_hold_conditions():
    assert str(Probe(schedule=[a | b, [c, d]]).job.schedule) == "(a | b) & c & d"


def test_pythons_and_is_refused_because_it_would_drop_an_asset():
    with pytest.raises(BadInput, match="with & and"):
        Probe(schedule=a and b)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"cron": "61 * * * *"}, "bad cron line '61"),
        ({"cron": "0 0 31 2 *"}, "bad cron line"),
        ({"cron": "* * * * * *"}, "five fields"),
        ({"cron": 5}, "cron takes"),
        ({"schedule": "0 6 * * *"}, "times go in cron="),
        ({"schedule": []}, "schedule takes"),
        ({"outlets": a}, "outlets takes a list"),
        ({"inlets": ["a"]}, "inlets takes a list"),
        ({"on_skip": "emit"}, "on_skip"),
        ({"retries": -1}, "retries"),
        ({"timeout": 0}, "timeout"),
        ({"min_interval": "5m"}, "min_interval"),
        ({"retry_delay": float("nan")}, "retry_delay"),
    ],
)
def test_a_bad_option_is_refused_with_the_jobs_name(options, complaint):
    with pytest.raises(BadInput, match=f"Job 'mine': .*{complaint}"):
        Probe("mine", **options)


@pytest.mark.parametrize("name", ["", "../x", "a b", ".hidden", "x" * 101])
def test_a_name_must_be_fit_for_a_file_and_a_url(name):
    with pytest.raises(BadInput, match="a name is"):
        Probe(name)


def test_an_async_function_is_refused_because_it_would_never_run():
    async def later(run): ...

    with pytest.raises(BadInput, match="plain function"):
        job()(later)


def test_durations_are_timedeltas_or_seconds():
    assert Probe(min_interval=timedelta(minutes=2)).job.min_interval == Probe(min_interval=120).job.min_interval == 120


def test_duplicate_names_are_refused(start, path):
    with pytest.raises(BadInput, match="Two jobs are named 'x'"):
        start(Probe("x"), Probe("x"))
    assert not path.exists()


def test_a_cycle_is_refused_with_its_jobs(start):
    with pytest.raises(BadInput, match="cycle: x -> y -> x"):
        start(Probe("x", schedule=a | d, outlets=[b]), Probe("y", schedule=b & c, outlets=[a]))
    with pytest.raises(BadInput, match="cycle: x -> x"):
        start(Probe("x", schedule=a, outlets=[a]))


def test_reading_ones_own_outlet_is_no_cycle(start):
    assert list(start(Probe(inlets=[a], outlets=[a])).jobs) == ["probe"]


def test_an_unknown_job_or_zone_is_refused(start):
    with pytest.raises(NotFound, match="'hourly'"):
        start(Probe("hourly")).trigger("hourli")
    with pytest.raises(BadInput, match="Mars/Olympus"):
        start(zone="Mars/Olympus")


def test_the_engine_imports_nothing_heavy():
    code = "import sys, dewline.assets.operations; assert not {'pandas', 'pydantic', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
