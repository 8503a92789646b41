import json

import pytest

from dewline import cli, settings
from dewline.hub import Hub
from dewline.times import DAY
from tests.support.api import client_of, ok, refused
from tests.support.farm import Farm, fair

JOBS = """
from dewline.assets import Asset, job

print("this must stay out of --json")

@job(schedule=Asset("x://farm/rain") & Asset("x://farm/wind"))
def storm(run): pass

@job()
def faulty(run): raise RuntimeError("no \\x1b[31m[bold]luck")
"""


@pytest.fixture
def call(tmp_path, capsys, monkeypatch):
    """Runs a command on a hub with the jobs above and one broken file, and gives what it printed."""
    (tmp_path / "mine.py").write_text(JOBS)
    (tmp_path / "twin.py").write_text(JOBS.replace("storm", "hourly"))
    (tmp_path / "dewline.toml").write_text('jobs = ["mine.py", "twin.py"]')

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ended:
            cli.main(["--data", str(tmp_path), *arguments])
        printed = capsys.readouterr()
        assert ended.value.code == status, printed.err
        return json.loads(printed.out) if "--json" in arguments else printed.out + printed.err

    return run


def test_a_job_says_why_as_events_come_and_it_is_paused_and_run(call):
    assert call("jobs", "why", "storm") == "storm: waiting for rain and wind\n"
    assert "is for storm" in call("assets", "emit", "rain", "--extra", '{"mm": 3}')
    assert "waiting for wind; rain updated" in call("jobs", "why", "storm")
    assert call("jobs", "pause", "storm") == "storm: paused\n"
    assert call("assets", "emit", "x://farm/wind", "--json")["consumers"] == ["storm"]
    assert call("jobs", "resume", "storm", "--json")["why"]["key"] == "ready"
    assert [(run["state"], run["events"]) for run in call("jobs", "run", "storm", "--json")] == [("success", 2)]
    assert [event["extra"] for event in call("assets", "events", "rain", "--json")] == [{"mm": 3}]
    assert "success" in call("jobs", "runs", "storm")


def test_a_failed_run_is_status_1_and_its_error_stays_text(call):
    call("jobs", "run", "faulty", status=1)
    for command in (("jobs", "runs"), ("jobs", "list"), ("jobs", "why", "faulty")):
        printed = call(*command)
        assert "[bold]luck" in printed
        assert "\x1b" not in printed


def test_a_broken_file_is_listed_and_the_other_jobs_stay(call):
    listed = call("jobs", "list", "--json")
    assert {"hourly", "advice", "storm"} <= {job["name"] for job in listed["jobs"]}
    assert [problem["source"] for problem in listed["problems"]] == ["twin.py"]
    assert "Not loaded: twin.py: Two jobs are named 'hourly'" in call("jobs", "list")


def test_advice_is_followed_back_to_its_readings(call, tmp_path):
    with Farm(tmp_path) as farm:
        farm.measure(fair, 2 * DAY)
    lineage = call("assets", "lineage", "advice", "--json")
    assert {run["job"] for run in lineage["runs"]} == {"advice", "disease", "pests", "hourly"}
    (origin,) = [event for event in lineage["events"] if event["asset"] == "sqlite://dewline/readings"]
    assert origin["extra"]["changes"][0]["from"] == "2025-03-01T00:00:00+00:00"
    assert "hourly, run" in call("assets", "lineage", str(lineage["events"][0]["id"]))
    assert [each["producers"] for each in call("assets", "list", "--json") if each["name"] == "advice"] == [["advice"]]
    assert "never" in call("assets", "list")
    *_, last = call("assets", "lineage", "advice", "--field", "north").splitlines()
    assert (last.split()[0], last.partition("station ")[2].strip()) == (
        "readings",
        "north, 1 Mar 2025 00:00 to 3 Mar 2025 00:00",
    )


def test_an_asset_that_nothing_updates_is_named_until_it_has_an_event(call, tmp_path):
    (tmp_path / "mine.py").write_text(JOBS.replace("x://farm/wind", "sqlite://dewline/reading"))
    typo = (
        "Nothing updates sqlite://dewline/reading, which is needed by storm. Did you mean 'sqlite://dewline/readings'?"
    )
    assert typo in call("assets", "list")
    assert typo in call("doctor", status=1)
    notices = {
        each["text"]: each["severity"] for each in call("status", "--json")["notices"] if "Nothing" in each["text"]
    }
    assert notices == {typo: "warning", "Nothing updates x://farm/rain, which is needed by storm.": "hint"}
    call("assets", "emit", "rain")
    assert call("status").count("Nothing updates") == 1


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["jobs", "run", "strom"], "Did you mean 'storm'"),
        (["jobs", "runs", "--limit", "0"], "1 to 1000"),
        (["jobs", "logs", "storm"], "has not run yet"),
        (["jobs", "discard", "storm"], "Name the events"),
        (["jobs", "cancel", "storm"], "no unfinished backfill"),
        (["assets", "emit", "rian"], "Did you mean 'rain'"),
        (["assets", "emit", "x://a b"], "Bad asset URI"),
        (["assets", "emit", "rain", "--extra", "{"], "--extra takes a JSON object"),
        (["assets", "emit", "rain", "--extra", "[1]"], "must be a JSON object"),
        (["assets", "lineage", "rain"], "never been updated"),
        (["assets", "lineage", "99"], "no event 99"),
    ],
)
def test_bad_input_is_status_2_with_its_cause(call, arguments, complaint):
    assert complaint in call(*arguments, status=2)


@pytest.fixture
def api(call, tmp_path):
    """The API of the hub that `call` runs commands on."""
    with Hub(settings.load(tmp_path, {})) as hub:
        yield client_of(hub)


@pytest.mark.parametrize(("asset", "uri"), [("rain", "x://farm/rain"), ("x://farm/new/", "x://farm/new")])
def test_both_doors_emit_the_same_event(call, api, asset, uri):
    call("assets", "emit", asset, "--extra", '{"mm": 3}')
    ok(api.post("/api/v1/events", json={"asset": asset, "extra": {"mm": 3}}), 201)
    for events in (call("assets", "events", asset, "--json"), ok(api.get(f"/api/v1/events?asset={asset}"))["items"]):
        assert [(each["id"], each["asset"], each["extra"]) for each in events] == [(n, uri, {"mm": 3}) for n in (2, 1)]


@pytest.mark.parametrize(("asset", "status"), [("rian", 404), ("x://a b", 400), ("airflow://x", 400)])
def test_both_doors_refuse_an_event_in_the_same_words(call, api, asset, status):
    detail = refused(api.post("/api/v1/events", json={"asset": asset}), status)["detail"]
    assert call("assets", "emit", asset, status=2) == f"dewline: {detail}\n"


def test_both_doors_word_runs_and_reasons_in_the_readers_language(call, api, tmp_path, monkeypatch):
    assert call("jobs", "run", "backup", "--json")[0]["message"] == "there is no station yet"
    monkeypatch.setenv("DEWLINE_LANGUAGE", "pt")
    assert "ainda não há estação" in call("jobs", "runs")
    assert ok(api.get("/api/v1/runs?lang=pt"))["items"][0]["message"] == "ainda não há estação"

    call("station", "add", "north")
    monkeypatch.setenv("DEWLINE_BACKUP_FOLDER", str(tmp_path / "unmounted" / "backups"))
    assert "A tarefa backup falhou: Não foi possível usar" in call("jobs", "run", "backup", status=1)
    (served,) = [job for job in ok(api.get("/api/v1/pipeline?lang=pt"))["jobs"] if job["name"] == "backup"]
    (listed,) = [job for job in call("jobs", "list", "--json")["jobs"] if job["name"] == "backup"]
    assert served["why"] == listed["why"]
    assert served["last_run"]["message"] == listed["last_run"]["message"]
    assert "Verifique backup.folder" in served["why"]["text"]
    assert "Check backup.folder" in ok(api.get("/api/v1/runs"))["items"][0]["message"]


def test_an_error_is_in_english_when_the_settings_cannot_be_read(call, tmp_path):
    (tmp_path / "dewline.toml").write_text('language = "pt"')
    assert "Não existe a tarefa 'x'" in call("jobs", "why", "x", status=2)
    (tmp_path / "dewline.toml").write_text('language = "pt"\nport = 0')
    assert "Bad setting port in" in call("jobs", "why", "x", status=2)
