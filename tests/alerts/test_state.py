import pytest
from hypothesis import given
from hypothesis import strategies as st

from dewline.agronomy.models import RANK
from dewline.alerts import state
from dewline.alerts.state import Assessment
from dewline.times import DAY, HOUR, MINUTE


class Follower:
    def __init__(self, kind="risk"):
        self.kind, self.now, self.alert, self.news, self.writes = kind, 1000 * DAY, None, [], 0

    def see(self, level, count=1, step=HOUR, details=(), basis=None):
        for _ in range(count):
            assessed = [Assessment("key", self.kind, level, "north", list(details), basis=basis)] if level else []
            for alert, news in state.steps([self.alert] if self.alert else [], assessed, self.now):
                self.alert = None if alert.closed else alert
                self.news += [(news, alert.level)] if news else []
                self.writes += 1
            self.now += step
        return self


def test_each_rise_is_told_once():
    seen = Follower().see("low", 5).see("unknown", 5).see("moderate", 50).see("high", 50)
    assert seen.news == [("raised", "moderate"), ("raised", "high")]
    assert seen.writes == 2


def test_a_level_is_held_for_72_hours_and_then_clears_once():
    seen = Follower().see("high", 100).see("low", 72)
    assert seen.alert.level == "high"
    assert seen.see("low", 100).news == [("raised", "high"), ("cleared", "high")]


def test_the_all_clear_waits_for_the_alert_to_be_a_week_old_and_a_warning_waits_for_nothing():
    seen = Follower().see("high").see("low", 7 * 24 - 1)
    assert (seen.alert.level, len(seen.news)) == ("moderate", 1)
    assert seen.see("low").news[-1] == ("cleared", "moderate")
    assert Follower().see("high").see("low", 80).see("high").news == [("raised", "high")] * 2


def test_a_level_that_flaps_within_the_hold_is_one_alert():
    seen = Follower()
    for _ in range(5):
        seen.see("high", 3).see("low", 70)
    assert seen.news == [("raised", "high")]


def test_a_fall_to_moderate_is_silent_and_the_next_rise_is_told():
    seen = Follower().see("high").see("moderate", 73)
    assert (seen.alert.level, len(seen.news)) == ("moderate", 1)
    assert seen.see("high").news[-1] == ("raised", "high")


def test_a_level_that_stays_unknown_is_told_as_that_and_never_as_cleared():
    seen = Follower().see("high").see("unknown", 1000)
    assert seen.news == [("raised", "high"), ("unknown", "unknown")]
    assert seen.see("moderate").news[-1] == ("raised", "moderate")


def test_a_trouble_that_outlasts_a_blind_spell_is_not_told_again():
    assert Follower("sensor").see("moderate", 2).see("unknown", 500).see("moderate", 5).news == [("raised", "moderate")]


def test_a_short_trouble_is_never_raised():
    seen = Follower("silent").see("high", 20, MINUTE).see("low", 1, MINUTE).see("high", 20, MINUTE)
    assert (seen.news, seen.alert.raised) == ([], False)
    assert seen.see("high", 6, MINUTE).news == [("raised", "high")]


def test_what_is_no_longer_watched_closes_without_a_word():
    seen = Follower().see("high").see(None)
    assert (seen.alert, seen.news) == (None, [("raised", "high")])


@pytest.mark.parametrize(("level", "news"), [("moderate", "reminder"), ("low", "cleared")])
def test_a_snooze_absorbs_flapping_and_ends_with_how_things_stand(level, news):
    seen = Follower("hub").see("moderate", 2)
    seen.alert = seen.alert._replace(snoozed_until=seen.now + 20 * HOUR)
    assert len(seen.see("low", 5).see("moderate", 5).see(level, 10).news) == 1
    assert seen.see(level, 10).news[1:] == [(news, "moderate")]


def test_a_rise_breaks_through_a_snooze_and_an_acknowledgement():
    seen = Follower().see("moderate")
    seen.alert = seen.alert._replace(snoozed_until=seen.now + DAY, acknowledged=seen.now)
    seen.see("high")
    assert (seen.news[-1], seen.alert.snoozed_until, seen.alert.acknowledged) == (("raised", "high"), None, None)


def test_a_clock_that_was_years_ahead_does_not_hold_an_alert_for_years():
    seen = Follower().see("high").see("low")
    seen.now -= 900 * DAY
    assert seen.see("low", 7 * 24 + 1).alert is None


def test_a_finding_that_changes_every_minute_is_written_once_an_hour():
    seen = Follower("hub").see("high", 2, 10 * MINUTE)
    seen.now, seen.writes = seen.now + HOUR, 0
    for count in range(121):
        seen.see("high", 1, MINUTE, details=[{"en": f"{count} lines"}])
    assert (seen.writes, seen.alert.details) == (3, [{"en": "120 lines"}])


def test_advice_takes_its_new_words_at_once():
    seen = Follower().see("high", 1, MINUTE, [{"en": "Rust"}]).see("high", 1, MINUTE, [{"en": "Blight"}])
    assert (seen.alert.details, len(seen.news)) == ([{"en": "Blight"}], 1)


def test_a_new_record_ends_the_hold_and_the_week():
    seen = Follower().see("high", basis="unsprayed").see("moderate", basis="sprayed")
    assert seen.alert.level == "moderate"
    assert seen.see("low", basis="ripe").news[1:] == [("amended", "moderate"), ("cleared", "moderate")]


def test_a_snoozed_alert_follows_a_new_record_and_stays_quiet():
    seen = Follower().see("high", basis="unsprayed")
    seen.alert = seen.alert._replace(snoozed_until=(until := seen.now + DAY))
    assert (seen.see("moderate", basis="sprayed").alert.level, seen.alert.snoozed_until) == ("moderate", until)
    assert seen.see("low", basis="ripe").alert is None
    assert {news for news, _ in seen.news[1:]} == {"amended"}


@given(st.lists(st.tuples(st.sampled_from(list(RANK)), st.integers(1, 16)), max_size=20))
def test_no_risk_is_without_an_alert_and_clearing_needs_72_known_low_hours(spells):
    seen, history = Follower(), []
    for level in (level for level, count in spells for _ in range(count)):
        told = len(seen.news)
        seen.see(level, step=6 * HOUR)
        history.append(level)
        if level in ("moderate", "high"):
            assert RANK[seen.alert.level] >= RANK[level]
        if [news for news, _ in seen.news[told:]] == ["cleared"]:
            assert history[-13:] == ["low"] * 13
