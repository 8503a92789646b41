"""What the owner does in Settings, and what the Alerts page says of delivery."""

import json
import re

import pytest
from playwright.sync_api import expect

from dewline.db import backup
from dewline.web import access
from tests.dashboard.sites import wet
from tests.support.api import PASSWORD
from tests.support.bridges import running
from tests.support.outside import Web


@pytest.fixture
def hook():
    with Web() as web:
        yield web


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).tap()


def test_ntfy_is_added_tested_renamed_and_removed(site, visit, hook):
    visitor = visit(site)
    page = visitor.open("/alerts/")
    page.get_by_role("link", name="Add a target").tap()
    press(page, "Add a target")
    dialog, card = page.get_by_role("dialog"), page.get_by_role("region", name="Alert targets")
    dialog.get_by_label("Name").fill("Ana")
    dialog.get_by_text("Use my own server").tap()
    dialog.get_by_label("Server").fill(f"http://{hook.host}")
    press(dialog, "Add")
    expect(dialog.get_by_role("img", name="QR code of the topic")).to_be_visible()
    topic = dialog.locator("code").inner_text()
    press(dialog, "Send a test")
    expect(dialog.get_by_role("status")).to_have_text("The test was sent.")
    assert json.loads(hook.requests[0].body)["topic"] == topic
    assert visitor.audit() == []

    visitor.open("/settings/")
    expect(card).to_contain_text("Test sent")
    assert topic not in page.content()
    press(card, "Rename: Ana")
    dialog.get_by_label("Name").fill("Rui")
    press(dialog, "Save")
    expect(card).to_contain_text("Rui Works")
    assert visitor.audit() == []
    press(card, "Remove: Rui")
    press(dialog, "Remove")
    expect(card).to_contain_text("sent nowhere")


def test_telegram_mail_and_any_other_address_are_asked_for_what_they_need(site, visit, hook):
    """No worker runs, and no test is asked for, so nothing is sent."""
    visitor = visit(site)
    page = visitor.open("/settings/")
    dialog = page.get_by_role("dialog")
    for kind, answers in {
        "Telegram": {"The bot's token": "123:abc", "Chat number": "42"},
        "E-mail": {"Account to send from": "ana@farm.test", "Its password": "s3cret", "Mail server": hook.host},
        "Other": {"Apprise address": f"json://{hook.host}"},
    }.items():
        press(page, "Add a target")
        dialog.get_by_role("radio", name=kind).tap()
        dialog.get_by_label("Name").fill(kind)
        if kind == "Other":
            dialog.get_by_label("Apprise address").fill("my phone")
            press(dialog, "Add")
            expect(dialog.get_by_role("alert")).to_contain_text("does not understand")
        for label, answer in answers.items():
            dialog.get_by_label(label).fill(answer)
        press(dialog, "Add")
        press(dialog, "Done")
        expect(page.get_by_text(f"{kind} Not tested")).to_be_visible()
    assert [each.url.partition(":")[0] for each in site.hub.settings.preferences.targets] == [
        "tgram",
        "mailtos",
        "json",
    ]
    visitor.allow_errors("400")


def test_what_the_file_sets_is_marked_and_the_rest_is_changed(tmp_path, new_site, visit, hook):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "dewline.toml").write_text(f'units = "c"\nalerts.targets = ["json://{hook.host}"]')
    page = visit(site := new_site()).open("/settings/")
    expect(page.get_by_role("region", name="Alert targets")).to_contain_text("Set in dewline.toml")
    expect(page.get_by_role("button", name="Remove: json")).to_have_count(0)
    expect(page.get_by_label("The hub's units")).to_be_disabled()
    expect(page.get_by_label("The hub's units")).to_have_accessible_description(
        "Set in dewline.toml, and changed only there."
    )
    page.get_by_label("The hub's language").select_option(label="Español")
    page.get_by_label("Hold notifications").tap()
    page.get_by_label("From", exact=True).fill("18:30")
    press(page, "Save")
    expect(page.get_by_role("heading", name="Destinos de las alertas")).to_be_visible()
    assert list(site.hub.settings.choices.values()) == ["es", "c", "18:30", "06:00"]


def test_the_password_a_token_and_a_backup(site, visit, tmp_path):
    page = visit(site).open("/settings/")
    dialog = page.get_by_role("dialog")
    press(page, "Set a password")
    dialog.get_by_label("New password").fill(PASSWORD)
    dialog.get_by_label("The same again").fill(PASSWORD.upper())
    press(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("differ")
    dialog.get_by_label("The same again").fill(PASSWORD)
    press(dialog, "Save")
    expect(page.get_by_role("button", name="Change the password")).to_be_visible()
    assert access.matches(site.read(access.password_hash), PASSWORD)

    press(page, "Make a token")
    dialog.get_by_label("Name").fill("grafana")
    press(dialog, "Make a token")
    secret = dialog.locator("code").inner_text()
    assert site.read(access.find_token, secret).read_only
    press(dialog, "Done")
    press(page, "Remove: grafana")
    press(dialog, "Remove")
    expect(page.get_by_text("grafana")).to_have_count(0)
    assert site.read(access.find_token, secret) is None

    with page.expect_download() as download:
        press(page, "Download a backup")
    assert download.value.suggested_filename == "dewline-20250420T220000Z.db"
    (tmp_path / "new").mkdir()
    backup.restore(download.value.path(), tmp_path / "new", site.time)


def test_a_failing_target_and_paused_sending_are_above_the_alerts(new_site, visit, hook):
    hook.status = 500
    site = new_site(**{"alerts.targets": [f"json://{hook.host}"]})
    site.station("north", wet, 4)
    assert [run.job for run in site.hub.engine.run_now() if run.failed] == ["deliver"]
    site.hub.engine.pause("deliver")
    visitor = visit(site)
    page = visitor.open("/alerts/")
    for text in ("Alerts are not reaching json.", "Sending is paused"):
        expect(page.get_by_text(text)).to_be_in_viewport()
        assert page.get_by_text(text).bounding_box()["y"] < page.get_by_role("article").first.bounding_box()["y"]
    assert visitor.audit() == []
    press(page, "Resume")
    expect(page.get_by_text("Sending is paused")).to_have_count(0)


def test_delivery_is_known_for_each_target_and_run_now_sends(site, visit, hook):
    def add(name, host):
        press(page, "Add a target")
        dialog.get_by_role("radio", name="Other").tap()
        dialog.get_by_label("Name").fill(name)
        dialog.get_by_label("Apprise address").fill(f"json://{host}")
        press(dialog, "Add")
        press(dialog, "Done")

    site.station("north", wet, 4)
    site.work("alerts")
    visitor = visit(site)
    page = visitor.open("/settings/")
    dialog, card = page.get_by_role("dialog"), page.get_by_role("region", name="Alert targets")
    hook.status = 500
    add("Ana", f"{hook.host}/ana")
    add("Rui", f"{hook.host}/rui")
    site.work("alerts")
    assert [run.failed for run in site.hub.engine.run_now(["deliver"])] == [True]

    press(card, "Remove: Ana")
    press(dialog, "Remove")
    expect(card.get_by_role("listitem")).to_have_count(1)
    press(card, "Send a test")
    expect(card).to_contain_text("Test failed")
    page.reload()
    expect(card).to_contain_text(re.compile(r"Rui Failing.*1 waiting.*Test failed"))

    visitor.open("/pipeline/?job=deliver")
    expect(dialog).to_contain_text("Failed")
    hook.status = 200
    hook.requests.clear()
    with running(site.hub.engine.serve):
        press(dialog, "Run now")
        expect(dialog).to_contain_text("Done")
    [sent] = hook.requests
    assert f"{site.url}/field/?id=north" in json.loads(sent.body)["message"]
    visitor.open("/settings/")
    expect(card).to_contain_text("Rui Works")


def test_a_new_password_lifts_the_lock_on_logging_in(site, visit):
    def log_in(password):
        page.get_by_label("Password", exact=True).fill(password)
        with page.expect_response(lambda reply: reply.request.method == "POST") as reply:
            press(page, "Log in")
        return reply.value.status

    site.change(access.set_password_hash, access.hash_password("forgotten"))
    visitor = visit(site)
    page = visitor.open("/alerts/")
    assert [log_in(PASSWORD) for _ in range(6)] == [401] * 5 + [429]
    site.change(access.set_password_hash, access.hash_password(PASSWORD))
    log_in(PASSWORD)
    expect(page.get_by_role("heading", level=1)).to_have_text("Alerts")
    visitor.allow_errors("401", "429")
