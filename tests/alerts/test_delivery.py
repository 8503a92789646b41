"""Real notifications, through Apprise, to servers on this machine."""

import json
import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from markdown_it import MarkdownIt

from dewline import fields, settings
from dewline.agronomy.crops import Crops
from dewline.alerts import delivery, outbox, sending, targets, wording
from dewline.alerts.outbox import Notification
from dewline.errors import BadInput
from dewline.locales import message, render
from dewline.times import DAY, HOUR, MINUTE
from tests.support.api import client_of, ok
from tests.support.farm import START
from tests.support.outside import Web, mail_server
from tests.support.waiting import until
from tests.support.watch import Watch, dry, wet


def notification(topic, urgency=2, line="Scout the field."):
    return Notification(str(topic), START, urgency, {"en": f"Field {topic}"}, [{"en": line}], "/")


def queue(watch, *notifications):
    with watch.hub.db.write() as connection:
        targets.sync(connection, watch.hub.settings, watch.time)
        outbox.put(connection, outbox.targets(connection), notifications)


def deliver(watch):
    """As the button "Run now" does."""
    watch.hub.engine.trigger("deliver")
    [run] = watch.work(["deliver"])
    return run


def test_mail_and_a_webhook_each_hear_once_across_a_restart_and_an_outage(tmp_path, hook):
    with mail_server() as mail:
        options = {"targets": [hook.url, mail.url], "public_url": "http://pi.test:8000/"}
        with Watch(tmp_path, **options) as watch:
            watch.live(wet, 4 * DAY)
        assert hook.titles == mail.titles == ["north: high risk"]
        action, reason, *_, asking, link = hook.received[0]["message"].splitlines()
        assert "spray" in action
        assert "rust" in reason
        assert asking.startswith("Confirm this field's crop")
        assert link == "http://pi.test:8000/field/?id=north"

        hook.status, mail.down = None, True
        with Watch(tmp_path, time=watch.time + MINUTE, **options) as watch:
            watch.live(wet, HOUR)
            assert len(hook.requests) == 1
            watch.record("count", targets=["stink_bug"], value=9)
            watch.work()
            watch.wait(2 * HOUR)
            watch.wait(30 * MINUTE)
            assert [(each.waiting, bool(each.problem)) for each in watch.targets().values()] == [(2, True)] * 2

        hook.status = 200
        with Watch(tmp_path, time=watch.time, **options) as watch:
            watch.wait(15 * MINUTE)
            assert (len(hook.titles), len(mail.titles)) == (2, 1)
            mail.down = False
            watch.wait(15 * MINUTE)
            watch.wait(15 * MINUTE)
            assert [(each.waiting, each.problem) for each in watch.targets().values()] == [(0, None)] * 2
    assert hook.titles == mail.titles == ["north: high risk", "north: scouting threshold reached (+1 more)"]
    assert "As of 5 Mar 2025" in hook.received[1]["message"]
    assert "north: the station is silent\nNo reading since" in hook.received[1]["message"]


def test_a_hanging_target_holds_up_no_other(tmp_path, hook):
    with (
        Web() as slow,
        Watch(tmp_path, [f"json://{slow.host}?rto=600", hook.url]) as watch,
        ThreadPoolExecutor() as pool,
    ):
        slow.status = "hang"
        queue(watch, notification(1))
        run = pool.submit(deliver, watch)
        until(lambda: watch.targets()["json 2"].delivered and slow.requests, "the second target's delivery")
        assert not run.done()
        slow.hang_up.set()
        run.result()
        assert [each.waiting for each in watch.targets().values()] == [1, 0]


def test_a_target_that_never_answers_is_given_up_on(tmp_path, hook, monkeypatch):
    monkeypatch.setattr(sending, "DEADLINE_SECONDS", 1.5)
    hook.status = "hang"
    with Watch(tmp_path, [f"{hook.url}?rto=600"]) as watch:
        queue(watch, notification(1))
        deliver(watch)
        assert render(watch.targets()["json"].problem) == "The service gave no answer in time."


def test_a_failing_target_is_visible_and_its_secret_is_not(tmp_path, hook, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    hook.status = 401
    urls = [f"json://user:s3cret@{hook.host}/s3cret", "nonsense://s3cret", "s3cret"]
    with Watch(tmp_path, urls) as watch:
        queue(watch, notification(1))
        deliver(watch)
        shown = ok(client_of(watch.hub).get("/api/internal/alerts/delivery"))["targets"]
        findings = [render(each.message) for each in watch.hub.health().findings if each.kind.startswith("target")]
    assert [(each["name"], each["waiting"]) for each in shown] == [("json", 1), ("nonsense", 1), ("target", 1)]
    assert "status 401" in shown[0]["problem"]
    assert "does not understand" in shown[1]["problem"]
    assert findings[0].startswith("Alerts are not reaching json")
    assert "Cannot send alerts to json" in caplog.text
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("dewline.db*") if path.is_file())
    assert "s3cret" not in f"{shown}{findings}{caplog.text}{capfd.readouterr()}{stored}"


def test_tries_grow_further_apart_up_to_a_quarter_of_an_hour(tmp_path, hook):
    with Watch(tmp_path, [hook.url]) as watch:
        queue(watch, notification(1))
        tried = []
        with watch.hub.db.write() as connection:
            for minute in range(50):
                for target in delivery.due(connection, watch.hub.settings, START + minute * MINUTE):
                    outbox.failed(connection, target.id, message("alert.problem.failed"), START + minute * MINUTE)
                    tried.append(minute)
    assert tried == [0, 1, 3, 7, 15, 30, 45]


def test_a_run_fails_when_a_send_does_and_one_asked_for_by_hand_sends_at_once(tmp_path, hook):
    hook.status = 500
    with Watch(tmp_path, [hook.url], alerts_quiet_from="00:00", alerts_quiet_to="06:00") as watch:
        queue(watch, notification(1))
        run = deliver(watch)
        assert (run.failed, run.message) == (
            True,
            "Nothing got through to json. The notifications wait for the next try.",
        )
        assert [each.kind for each in watch.hub.health().findings] == ["target:json"]
        hook.status = 200
        assert not deliver(watch).failed
    assert hook.titles == ["Field 1"]


def test_removing_the_first_of_two_targets_leaves_the_other_its_outbox_and_its_problem(tmp_path, hook):
    with Web() as down:
        down.status = 500
        with Watch(tmp_path, [hook.url, f"json://{down.host}"]) as watch:
            queue(watch, notification(1))
            deliver(watch)
        with Watch(tmp_path, [f"json://{down.host}"]) as watch:
            queue(watch)
            assert [(each.waiting, each.works) for each in watch.targets().values()] == [(1, False)]
            down.status = 200
            deliver(watch)
        assert down.titles == hook.titles == ["Field 1"]


def test_a_changed_address_hears_of_what_is_open(tmp_path, hook):
    with Watch(tmp_path, [f"json://{hook.host}/old"]) as watch:
        watch.live(wet, 4 * DAY)
    with Watch(tmp_path, [f"json://{hook.host}/new"], time=watch.time + MINUTE) as watch:
        watch.live(wet, 15 * MINUTE)
    assert [each.path for each in hook.requests] == ["/old", "/new"]
    assert hook.titles[1] == "Still open. north: high risk"
    assert hook.received[1]["message"].endswith("http://127.0.0.1:8000/field/?id=north")


def test_what_the_first_release_left_waiting_under_a_targets_name_is_sent(tmp_path, hook):
    with Watch(tmp_path, [hook.url]) as watch:
        with watch.hub.db.write() as connection:
            outbox.put(connection, outbox.keep_targets(connection, ["json"]), [notification(1)])
        assert watch.targets()["json"].waiting == 1
        deliver(watch)
    assert hook.titles == ["Field 1"]


def test_a_full_outbox_drops_the_least_urgent_and_counts_it(tmp_path, hook):
    with Watch(tmp_path, [hook.url], public_url="http://pi.test") as watch:
        queue(watch, notification("worst", urgency=3), *map(notification, range(outbox.MOST_WAITING + 9)))
        assert watch.targets()["json"][-2:] == (10, outbox.MOST_WAITING)
        deliver(watch)
        assert watch.targets()["json"][-2:] == (10, 0)
    [sent] = hook.received
    named = sent["message"].count("Field ")
    assert sent["title"] == "Field worst (+999 more)"
    assert sent["message"].endswith(f"And {1000 - named} more.\nhttp://pi.test/alerts/")
    assert len(sent["message"].encode()) < 3200


def test_news_that_comes_while_older_news_is_being_sent_is_kept(tmp_path, hook):
    with Watch(tmp_path, [hook.url]) as watch, watch.hub.db.write() as connection:
        outbox.keep_targets(connection, ["json"])
        outbox.put(connection, ["json"], [notification(1)])
        being_sent = outbox.waiting(connection, "json")
        outbox.put(connection, ["json"], [notification(1, urgency=3)])
        outbox.delivered(connection, "json", being_sent, START)
        assert [each.urgency for each in outbox.waiting(connection, "json").values()] == [3]


def test_a_fields_name_stays_text_in_every_format(tmp_path, hook):
    name = "<b>x</b> [a](b) *y* @everyone <!here> {z}"
    with mail_server() as mail:
        urls = [f"json://{hook.host}/{each}?format={each}" for each in ("text", "html", "markdown")]
        with Watch(tmp_path, [*urls, f"{mail.url}&format=html"]) as watch:
            watch.live(wet, 4 * DAY, only=["alerts"])
            with watch.hub.db.write() as connection:
                fields.update(connection, Crops(), "north", name=name)
            watch.record("count", targets=["stink_bug"], value=9)
            watch.work()
    bodies = {request.path: json.loads(request.body)["message"].replace("\u2060", "") for request in hook.requests}
    assert f"{name}: scouting" in bodies["/text"]
    for html in (
        bodies["/html"],
        MarkdownIt().render(bodies["/markdown"]),
        mail.received[0].get_body("html").get_content(),
    ):
        assert "&lt;b&gt;x&lt;/b&gt;" in html
        assert "[a](b)" in html
        assert "*y*" in html
    assert not any(mention in request.body for request in hook.requests for mention in (b"@everyone", b"<!here"))


def test_a_report_with_line_breaks_cannot_forge_lines(tmp_path):
    merged = wording.merge(
        [notification("a\r\nBcc: x", line="one\nnorth: low\x1b[2J")], settings.load(tmp_path, {}), START
    )
    assert (merged.title, merged.bodies[0]) == ("Field a Bcc: x", "one north: low [2J\nhttp://127.0.0.1:8000/")


def test_quiet_hours_hold_alerts_until_their_end_in_the_hubs_zone(tmp_path, hook):
    quiet = {"alerts_quiet_from": "20:00", "alerts_quiet_to": "06:30", "tz": "America/Sao_Paulo", "language": "pt"}
    with Watch(tmp_path, [hook.url], **quiet) as watch:
        watch.live(wet, 4 * DAY)
        watch.live(wet, 9 * HOUR + 30 * MINUTE)
        assert not hook.requests
        watch.live(wet, 15 * MINUTE)
    assert hook.titles == ["north: risco alto"]


@pytest.mark.parametrize("value", ["22", "22:00Z", "25:00", "10pm"])
def test_a_time_of_day_that_could_be_misread_is_refused(tmp_path, value):
    with pytest.raises(BadInput, match="DEWLINE_ALERTS_DIGEST_AT"):
        settings.load(tmp_path, {"DEWLINE_ALERTS_DIGEST_AT": value})


def test_a_target_that_is_added_later_hears_of_what_is_open(tmp_path, hook):
    with Watch(tmp_path) as watch:
        watch.live(wet, 4 * DAY)
    with Watch(tmp_path, [hook.url], time=watch.time + MINUTE) as watch:
        watch.live(wet, HOUR, every=30 * MINUTE)
    assert hook.titles == ["Still open. north: high risk"]


def test_the_digest_comes_once_each_morning(tmp_path, hook):
    with Watch(tmp_path, [hook.url], alerts_digest_at="06:30") as watch:
        watch.live(dry, 9 * DAY + 6 * HOUR)
        del hook.requests[:]
        watch.live(dry, 2 * HOUR, every=30 * MINUTE)
    assert hook.titles == ["Dewline on 10 Mar 2025"]
    assert hook.received[0]["message"].startswith("Fields: 0 high, 0 moderate, 0 unknown, 1 low.")


def test_the_heartbeat_beats_only_while_alerts_are_watched(tmp_path, hook):
    with Watch(tmp_path, alerts_heartbeat_url=f"http://me:s3cret@{hook.host}/s3cret") as watch:
        watch.wait(5 * MINUTE)
        [beat] = hook.requests
        assert (beat.path, beat.headers["Authorization"]) == ("/s3cret", "Basic bWU6czNjcmV0")
        for hook.status, said in ((404, "answered 404"), (None, "Cannot reach")):
            [failed] = [run for run in watch.wait(15 * MINUTE) if run.failed]
            assert said in failed.message
            assert "s3cret" not in failed.message
        watch.wait(HOUR)
        assert not watch.open()
        watch.hub.engine.pause("alerts")
        del hook.requests[:]
        watch.wait(5 * MINUTE)
        assert not hook.requests


def test_the_hub_itself_never_loads_apprise(tmp_path, hook):
    script = "import sys; from dewline import cli\ntry: cli.main()\nfinally: print('apprise' in sys.modules)"
    (tmp_path / "dewline.toml").write_text(f'alerts.targets = ["{hook.url}"]')
    command = [sys.executable, "-c", script, "--data", tmp_path, "alerts", "test"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[-2:] == ["Sent.", "False"]
    assert hook.titles == ["Dewline: test"]
