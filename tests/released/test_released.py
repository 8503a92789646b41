"""What users stored with any release opens whole. The folders here were made by make.py, and are never edited."""

import csv
import json
import shutil
from functools import reduce
from pathlib import Path

import pytest

from dewline import settings

FORMATS = sorted(path.parent for path in Path(__file__).parent.glob("*/seen.json"))

# Results of the first release that were wrong: the row as it began then, and as it begins now.
CORRECTED = {
    # It counted the hour's one reading as 10 s, where an hour is made of the time that its readings hold.
    "2025-03-15T02:00:00+00:00,frames,18,18,18,88,0,0.003,": "2025-03-15T02:00:00+00:00,frames,18,18,18,88,0,0.008,",
}


@pytest.fixture(params=FORMATS, ids=lambda path: path.name)
def seen(request, tmp_path):
    shutil.copytree(request.param / "data", tmp_path / "farm")
    return json.loads((request.param / "seen.json").read_text())


def parsed(command, text):
    return json.loads(text) if command.endswith("--json") else list(csv.DictReader(text.splitlines()))


def as_far_as(now, then):
    """Without the keys that have been added since."""
    if isinstance(then, dict):
        return {key: as_far_as(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [as_far_as(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("first", [("status",), ("rebuild",)], ids=["as stored", "from the raw lines"])
def test_everything_reads_as_it_did(seen, dewline, first):
    assert dewline(*first).returncode == 0
    for command, text in seen.items():
        then = parsed(command, reduce(lambda text, pair: text.replace(*pair), CORRECTED.items(), text))
        now = parsed(command, dewline(*command.split()).stdout)
        if command == "export risk":  # a crop may gain models
            now = [row for row in now if row["model"] in {each["model"] for each in then}]
        assert then, command
        assert as_far_as(now, then) == then, command


@pytest.mark.parametrize("seen", FORMATS[:1], ids=["format-1"], indirect=True)
def test_an_undated_stage_becomes_a_record_on_the_last_day_of_a_season_that_is_over(seen, dewline):
    listed = json.loads(dewline("record", "list", "--all", "--json").stdout)
    assert [(each["date"], each["stage"]) for each in listed if each["kind"] == "stage"] == [("2025-07-01", "R3")]
    assert "tem registros (3)" in dewline("field", "delete", "north").stderr


def test_the_settings_file_loads(seen, tmp_path):
    found = settings.load(tmp_path / "farm", {})
    assert (found.tz, found.port, found.alerts.dry_soil, found.backup.keep) == ("America/Sao_Paulo", 8080, 15, 3)


def test_the_spools_backlog_reaches_the_hub(seen, dewline):
    assert dewline("bridge", "--resend").returncode == 0
    rows = parsed("export", dewline("export", "readings", "--station", "north", "--from", "2025-03-06T00:00Z").stdout)
    assert [row["soil_raw"] for row in rows] == ["1", "2", "3"]


@pytest.mark.parametrize("seen", FORMATS[1:], ids=lambda path: path.name, indirect=True)
def test_what_was_chosen_on_the_settings_page_stays(seen, dewline, tmp_path):
    assert settings.load(tmp_path / "farm", {}).units == "f"
    assert "phone" in dewline("alerts", "list").stdout
