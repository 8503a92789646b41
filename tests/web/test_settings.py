"""What the owner changes while the hub runs, by the API and by command."""

import io
import json
import threading

import pytest

from dewline import preferences, settings
from dewline.alerts import targets
from dewline.db import backup
from dewline.errors import BadInput
from dewline.hub import Hub
from dewline.times import DAY
from tests.support.api import PASSWORD, client_of, ok, refused
from tests.support.farm import Farm
from tests.support.outside import Web
from tests.support.waiting import until
from tests.support.watch import Watch, wet

TARGETS, DELIVERY, TEST = (f"/api/internal/alerts/{each}" for each in ("targets", "delivery", "test"))
SETTINGS = "/api/internal/settings"


@pytest.fixture
def hook():
    with Web() as web:
        web.url = f"json://{web.host}/s3cret"
        yield web


def add(api, name, url, **options):
    return api.post(TARGETS, json={"name": name, "kind": "apprise", "secret": url}, **options)


def test_a_running_worker_follows_a_new_target_and_language(tmp_path, hook, dewline, monkeypatch):
    with Watch(tmp_path / "farm") as watch:
        watch.live(wet, 4 * DAY)
        slow_pace, stop = watch.hub.engine.job("alerts").min_interval, threading.Event()
        worker = threading.Thread(target=watch.hub.work, args=(stop,))
        worker.start()
        try:
            assert dewline("settings", "set", "--language", "pt").returncode == 0
            monkeypatch.setattr("sys.stdin", io.StringIO(f"{hook.url}\n"))
            assert dewline("alerts", "add", "Ana", "--kind", "apprise").returncode == 0
            until(lambda: hook.titles and watch.hub.engine.job("alerts").min_interval < slow_pace, "the reminder")
        finally:
            stop.set()
            worker.join()
    assert "north: risco alto" in hook.titles[0]


def test_a_target_is_tested_renamed_and_removed_and_its_secret_is_never_shown(farm, api, hook, dewline):
    said = [ok(add(api, " Ana's  phone ", hook.url), 201)]
    assert not ok(api.get(DELIVERY))["works"]
    for hook.status, works in ((500, False), (200, True)):
        said.append(ok(api.post(TEST, query_string={"name": "Ana's phone"})))
        said.append(delivery := ok(api.get(DELIVERY)))
        assert (delivery["works"], delivery["targets"][0]["test_passed"]) == (works, works)
    ok(api.patch(TARGETS, query_string={"name": "Ana's phone"}, json={"name": "Ana/Rui"}), 204)
    [listed] = json.loads(dewline("alerts", "list", "--json").stdout)["targets"]
    assert (listed["name"], listed["works"]) == ("Ana/Rui", True)

    data = farm.hub.settings.data
    stored = b"".join(path.read_bytes() for path in data.glob("dewline.db*") if path.is_file())
    assert "s3cret" not in f"{said}{listed}{stored}{farm.hub.settings.refreshed()}"
    assert (data / preferences.FILE_NAME).stat().st_mode & 0o077 == 0
    assert "Did you mean 'Ana/Rui'" in dewline("alerts", "remove", "Ana/Rua").stderr
    assert dewline("alerts", "remove", "Ana/Rui").returncode == 0
    assert ok(api.get(DELIVERY))["targets"] == []
    assert "s3cret" not in (data / preferences.FILE_NAME).read_text()


def test_a_target_that_is_wrong_or_there_already_is_refused(tmp_path, hook):
    (tmp_path / "dewline.toml").write_text(f'alerts.targets = ["{hook.url}"]')
    with Farm(tmp_path) as farm:
        api = client_of(farm.hub)
        for name, url, complaint in (
            ("Ana", "nonsense://s3cret", "does not understand"),
            ("Ana", hook.url, "'json' has this address already"),
            ("JSON", f"{hook.url}/2", "already. Choose another name"),
            ("x" * 41, hook.url, "1 to 40 characters"),
        ):
            detail = refused(add(api, name, url), 400)["detail"]
            assert complaint in detail
            assert "s3cret" not in detail
        assert "set in dewline.toml" in refused(api.delete(f"{TARGETS}?name=json"), 400)["detail"]
        assert [(each["name"], each["origin"]) for each in ok(api.get(DELIVERY))["targets"]] == [("json", "file")]


def test_links_lead_to_the_address_that_the_owners_phone_used(tmp_path, hook):
    with Farm(tmp_path, host="0.0.0.0", password=PASSWORD, **{"alerts.targets": [hook.url]}) as farm:
        assert farm.hub.settings.dashboard_url.endswith(".local:8000")
        api, phone = client_of(farm.hub), {"Host": "pi.lan:81", "Origin": "http://pi.lan:81"}
        ok(api.post("/api/internal/session", json={"password": PASSWORD}, headers=phone), 204)
        ok(api.post(TEST, headers=phone))
    assert hook.received[0]["message"].endswith("\nhttp://pi.lan:81/alerts/")
    assert settings.load(tmp_path, {}, public_url="https://farm.test/").dashboard_url == "https://farm.test"


def test_both_doors_change_the_same_settings(api, dewline):
    ok(api.patch(SETTINGS, json={"units": "f", "quiet_from": "21:00", "quiet_to": "06:00"}))
    listed = json.loads(dewline("settings", "list", "--json").stdout)
    assert [each["value"] for each in listed] == ["en", "f", "21:00", "06:00"]
    assert ok(api.get(DELIVERY))["quiet_now"]
    assert dewline("settings", "set", "--quiet", "off", "--language", "es").returncode == 0
    assert not ok(api.get(DELIVERY))["quiet_now"]
    session = ok(api.get("/api/internal/session"))
    assert (session["language"], session["units"]) == ("es", "f")


@pytest.mark.parametrize(
    "option", ["--language=xx", "--units=k", "--quiet=21", "--quiet=9pm-6am", "--quiet=21:00-", "--quiet=06:00-06:00"]
)
def test_a_bad_value_changes_nothing(farm, dewline, option):
    assert dewline("settings", "set", option).returncode == 2
    assert not (farm.hub.settings.data / preferences.FILE_NAME).exists()


def test_the_file_and_the_environment_outrank_a_preference_and_say_so(tmp_path):
    settings.choose(settings.load(tmp_path, {}), {"language": "es", "units": "f"})
    (tmp_path / "dewline.toml").write_text('language = "en"')
    with Hub(settings.load(tmp_path, {"DEWLINE_UNITS": "c"})) as hub:
        api = client_of(hub)
        shown = ok(api.get(SETTINGS))
        assert (shown["language"], shown["units"]) == ("en", "c")
        assert shown["origins"] == {"language": "file", "units": "environment", "quiet_hours": None, "password": None}
        assert "DEWLINE_UNITS" in refused(api.patch(SETTINGS, json={"units": "f"}), 400)["detail"]


def test_a_damaged_file_is_named_without_its_secrets_and_does_not_stop_a_running_hub(farm, api):
    ok(api.patch(SETTINGS, json={"units": "f"}))
    (farm.hub.settings.data / preferences.FILE_NAME).write_text('{"targets": [{"url": "json://s3cret"')
    assert ok(api.get(SETTINGS))["units"] == "f"
    with pytest.raises(BadInput, match=r"Cannot read .*preferences\.json") as raised:
        settings.load(farm.hub.settings.data, {})
    assert "s3cret" not in str(raised.value)


def test_a_downloaded_backup_restores_the_targets_and_leaves_nothing_behind(farm, api, hook, tmp_path):
    ok(add(api, "Ana", hook.url), 201)
    with api.post("/api/internal/backup") as reply:
        (tmp_path / "download.db").write_bytes(reply.data)
    assert not list(farm.hub.settings.data.glob(".d*"))
    (tmp_path / "new").mkdir()
    backup.restore(tmp_path / "download.db", tmp_path / "new", farm.time)
    assert [each.url for each in targets.every(settings.load(tmp_path / "new", {}))] == [hook.url]
