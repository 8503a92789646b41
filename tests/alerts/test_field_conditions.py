"""A field's alerts follow its decisions, and whatever the grower records or corrects."""

import pytest

from dewline.times import DAY, HOUR, MINUTE
from tests.support.api import client_of, ok
from tests.support.watch import Listener, dry, wet


class Grower(Listener):
    """Works through the API, after which no worker runs."""

    def add(self, kind, **values):
        return ok(client_of(self.hub).post("/api/v1/fields/north/records", json={"kind": kind, **values}), 201)

    def change(self, path="/fields/north", **values):
        return ok(client_of(self.hub).patch(f"/api/v1{path}", json=values))

    def get(self, path):
        return ok(client_of(self.hub).get(f"/api/v1{path}"))

    def alert(self, kind="risk", state="open"):
        [found] = [each for each in self.get(f"/alerts?state={state}")["items"] if each["kind"] == kind]
        return found


@pytest.fixture
def grower(tmp_path, hook):
    """At high risk of rust, of which the notification is still waiting."""
    with Grower(tmp_path / "farm", hook) as grower:
        grower.live(wet, 4 * DAY + 9 * HOUR)
        yield grower


def test_it_leads_with_the_fields_headline(grower):
    field = grower.get("/fields/north")
    assert grower.news() == ["north: high risk"]
    assert grower.said[0].body.splitlines()[:3] == [field["headline"], field["action"], field["reason"]]


def test_a_spray_takes_the_alert_down_at_once_and_the_end_of_its_cover_is_told_ahead(grower):
    grower.add("spray", targets=["soybean_rust"], days=4)
    assert grower.news() == ["north: moderate risk"]
    assert "Covered until Saturday" in grower.said[0].body
    told = []
    for _ in range(5):
        grower.live(wet, DAY)
        told.append(grower.news())
    ending, ended = "north: the spray's cover is about to end", "north: high risk, and the spray's cover has ended"
    assert told == [[], [ending], [], [ended], []]
    grower.add("spray", targets=["soybean_rust"])
    assert (grower.news(), grower.titles()) == ([], ["north: moderate risk"])


def test_a_wash_off_is_told_though_the_field_is_already_high(grower):
    grower.add("spray", targets=["soybean_rust"])
    grower.add("count", targets=["stink_bug"], value=3)
    grower.live(wet, DAY)
    grower.news()
    grower.add("rain", value=52)
    assert grower.news() == ["north: high risk, and the spray's cover has ended"]
    assert grower.said[0].body.startswith("Asian soybean rust: 52 mm of rain ended the cover of 5 Mar")


def test_a_cover_that_ends_in_dry_weather_is_no_news(tmp_path, hook):
    with Grower(tmp_path, hook) as grower:
        grower.live(dry, 2 * DAY)
        grower.add("spray", targets=["soybean_rust"], days=3)
        grower.live(dry, 5 * DAY, every=DAY)
        assert grower.news() == []


def test_ripe_soybean_closes_the_alert_and_opens_no_other(grower):
    grower.add("stage", stage="R8")
    assert (grower.news(), grower.open(), grower.alert(state="closed")["cleared"]) == (
        ["north: risk is low again"],
        [],
        True,
    )
    grower.live(wet, 3 * DAY)
    assert (grower.news(), grower.open()) == ([], [])


def test_a_dormant_vine_has_no_alert(grower):
    grower.change(crop="grape", stage="dormant")
    grower.live(wet, 4 * DAY)
    assert [each.level for each in grower.open()] == []


def test_a_corrected_crop_and_name_reach_the_alert_and_what_waits_to_be_sent(grower):
    field = grower.change(crop="potato", name="Top")
    alert = grower.alert()
    assert (alert["level"], alert["lines"][0]) == (field["level"], field["headline"])
    assert grower.news() == [f"Top: {field['level']} risk"]
    assert "rust" not in grower.said[0].body


def test_a_count_raises_the_open_alert_is_told_once_and_can_be_corrected(grower):
    grower.add("spray", targets=["soybean_rust"])
    grower.news()
    count = grower.add("count", targets=["stink_bug"], value=30)
    assert (grower.news(), grower.alert()["level"]) == (["north: scouting threshold reached"], "high")
    grower.change(f"/records/{count['id']}", value=7)
    assert all("7" in grower.alert(kind)["lines"][0].split() for kind in ("risk", "scouting"))
    grower.change(f"/records/{count['id']}", value=0.3)
    assert grower.titles() == ["north: moderate risk"]


def test_an_alert_whose_field_ended_is_closed_but_not_cleared(grower):
    grower.live(dry, 2 * DAY)
    grower.change(planted="2025-03-01", harvest="2025-03-04")
    assert (grower.alert(state="closed")["cleared"], grower.news()) == (False, [])


def test_ending_a_snooze_leaves_no_trace_but_a_reminder(grower, dewline):
    assert "snoozed until" in dewline("alerts", "snooze", 1).stdout
    assert grower.news() == []
    assert "not snoozed" in dewline("alerts", "snooze", 1, "--hours", 0).stdout
    assert (grower.alert()["snoozed_until"], grower.news()) == (None, ["Still open. north: high risk"])


def test_a_day_that_ended_at_noon_is_not_in_progress_though_its_readings_stop_before(grower):
    def last_day():
        [model] = [each for each in grower.get("/fields/north/season")["models"] if each["id"] == "soybean_rust"]
        [now] = [each for each in grower.get("/fields/north")["models"] if each["id"] == "soybean_rust"]
        day = model["days"][-1]
        detail = ok(client_of(grower.hub).get(f"/api/internal/fields/north/models/soybean_rust/days/{day['date']}"))
        said = ("in progress" in " ".join(each["notes"]) for each in (now, detail))
        return [day["in_progress"], detail["verdict"]["in_progress"], *said]

    grower.live(wet, HOUR)
    assert last_day() == [True] * 4
    grower.time += 2 * HOUR + 30 * MINUTE
    assert last_day() == [False] * 4
