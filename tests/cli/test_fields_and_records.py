"""`dewline field`, `record` and `risk`."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from dewline.times import DAY, HOUR, to_datetime
from tests.support.farm import START
from tests.support.growing import wet


def days_ago(number):
    return str(datetime.now(UTC).date() - timedelta(days=number))


@pytest.fixture
def run(dewline):
    def succeed(*arguments):
        done = dewline(*arguments)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stdout

    return succeed


@pytest.fixture
def _field(run):
    run("station", "add", "north", "--tz", "UTC")
    run("field", "add", "Talhão 7", "--planted", days_ago(30), "--harvest", days_ago(-90), "--stage", "r5")


def test_an_empty_hub_says_what_to_do(run):
    assert "dewline replay" in run("risk")
    assert run("risk", "--json") == run("field", "list", "--json") == run("record", "list", "--json") == []


def test_an_old_file_shows_its_last_complete_day_as_of_that_date(run, tmp_path):
    hours = range(START, START + 9 * DAY + 20 * HOUR, HOUR)
    rows = (f"{to_datetime(time).isoformat()},{wet(time)[0]},{wet(time)[1]}\n" for time in hours)
    (tmp_path / "old.csv").write_text("time,temperature,humidity\n" + "".join(rows))
    run("replay", tmp_path / "old.csv", "--tz", "UTC")
    (field,) = run("risk", "--json")
    assert (field["level"], field["as_of"], field["stale"]) == ("high", "2025-03-10", False)
    assert [(model["date"], model["provisional"]) for model in field["models"][:2]] == [
        ("2025-03-10", False),
        ("2025-03-09", False),
    ]
    shown = run("risk", "old")
    assert shown.startswith("old (Soybean): HIGH, as of 10 Mar 2025\n")
    assert "7 of the last 7 nights were wet for 12 h or more" in shown
    assert "Source: ESALQ" in shown
    assert "The readings end on 2025-03-10" in run("record", "spray", "old", "--against", "soybean_rust")
    (rust,) = run("field", "report", "old", "--json")
    assert (rust["id"], len(rust["called_for"]), len(rust["uncovered"])) == ("soybean_rust", 1, rust["infections"])
    assert "The advice called for 1 spray, and a weekly calendar for 2." in run("field", "report", "old")


@pytest.mark.usefixtures("_field")
def test_a_record_is_added_corrected_and_deleted_and_the_risk_follows(run):
    assert "Talhão 7 (Soybean): HIGH" in run("record", "count", "talhao-7", "stink_bug", 3, "--note", "by the road")
    (count,) = run("record", "list", "--json")
    assert "UNKNOWN" in run("record", "set", count["id"], "--value", 0.3)
    run("record", "spray", "talhao-7", "--against", "soybean_rust,other", "--date", days_ago(1))
    listed = [(each["kind"], each["targets"], each["value"], each["stage"]) for each in run("record", "list", "--json")]
    assert listed == [("spray", ["soybean_rust", "other"], None, None), ("count", ["stink_bug"], 0.3, "R5")]
    assert "by the road" in run("record", "list", "talhao-7")
    run("record", "delete", count["id"])
    assert [each["kind"] for each in run("record", "list", "--json")] == ["spray"]


@pytest.mark.usefixtures("_field")
def test_a_field_is_changed_and_is_not_deleted_with_its_records_by_accident(run, dewline):
    changed = run("field", "set", "talhao-7", "--crop", "tomato", "--name", "Horta", "--json")
    assert (changed["id"], changed["name"], changed["stage"]) == ("talhao-7", "Horta", None)
    assert (
        run("field", "add", "talhao 7", "--planted", days_ago(1), "--harvest", days_ago(-9), "--json")["id"]
        == "talhao-7-2"
    )
    run("record", "note", "talhao-7", "hail")
    assert "--with-records" in dewline("field", "delete", "talhao-7").stderr
    run("field", "delete", "talhao-7", "--with-records")
    assert ([each["id"] for each in run("field", "list", "--json")], run("record", "list", "--json")) == (
        ["talhao-7-2"],
        [],
    )


def test_the_crops_are_listed_with_what_each_can_record(run):
    potato = next(each for each in run("field", "crops", "--json") if each["id"] == "potato")
    assert (potato["spray"], potato["biofix"]) == (["late_blight", "other"], ["wallin"])


@pytest.mark.usefixtures("_field")
def test_bad_input_names_its_cause_and_changes_nothing(run, dewline):
    before = run("field", "list", "--json")
    season = ("--planted", "2025-01-01", "--harvest", "2025-05-01")
    for arguments, cause in [
        (("risk", "Talhão 7"), "Did you mean 'talhao-7'"),
        (("risk", "--station", "south"), "no station 'south'"),
        (("field", "add", "x", *season, "--crop", "soy"), "The crops are apple"),
        (("field", "add", "x", *season, "--station", "south"), "no station 'south'"),
        (("field", "add", " ", *season), "name is 1 to 80"),
        (("field", "add", "\x1b[2J", *season), "printable"),
        (("field", "set", "talhao-7"), "Nothing to change"),
        (("field", "set", "talhao-7", "--planted", "1/2/2025"), "--planted '1/2/2025' is not a date"),
        (("field", "set", "talhao-7", "--harvest", days_ago(31)), "must come after"),
        (("field", "set", "talhao-7", "--planted", "2001-01-01"), "at most two years"),
        (("field", "set", "talhao-7", "--planted", "0001-01-01", "--harvest", "0001-02-01"), "between the years"),
        (("field", "set", "talhao-7", "--stage", "R9"), "Its stages are sown, VE, V, R1"),
        (("record", "spray", "talhao-7"), "Say what the spray was against: soybean_rust"),
        (("record", "spray", "talhao-7", "--against", "soybean_rus"), "Did you mean 'soybean_rust'"),
        (("record", "spray", "talhao-7", "--against", "other", "--date", days_ago(-2)), "has not come yet"),
        (("record", "spray", "talhao-7", "--against", "other", "--date", days_ago(31)), "outside the season"),
        (("record", "note", "talhao-7", "old", "--date", "0001-01-01"), "Check the year"),
        (("record", "note", "talhao-7", " "), "needs some text"),
        (("record", "count", "talhao-7", "defoliation", 101), "from 0 to 100"),
        (("record", "count", "talhao-7", "stink_bug", "nan"), "needs a value"),
        (("record", "biofix", "talhao-7"), "whose biofix it is: whitefly, stink_bug"),
        (("record", "delete", 2**70), "There is no record"),
    ]:
        done = dewline(*arguments)
        assert (done.returncode, cause in done.stderr) == (2, True), (arguments, done.stderr)
    assert (run("field", "list", "--json"), run("record", "list", "--json")) == (before, [])
