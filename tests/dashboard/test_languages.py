"""From the catalogues to the page: which language a browser gets, and what adding one takes."""

import json
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from scripts import dashboard

ESPERANTO = '[language]\nname = "Esperanto"\nlocale = "eo"\n'


@pytest.fixture
def locales(tmp_path):
    return shutil.copytree(dashboard.LOCALES, tmp_path / "locales")


def generate(locales, messages):
    """Adds a language, runs the build's first step, and gives the folder that it wrote."""
    if not (dashboard.FRONTEND / "node_modules").exists():
        pytest.skip("the frontend's packages are not installed: run `npm ci` in frontend/")
    (locales / "eo.toml").write_text(ESPERANTO + messages)
    dashboard.npm("run", "catalogues", "--", str(locales), str(locales.parent / "generated"))
    return locales.parent / "generated"


def test_one_file_adds_a_language_and_english_fills_its_gaps(locales):
    generated = generate(locales, '[dashboard.pages]\ntoday = "Hodiaŭ"')
    pages = json.loads((generated / "eo.json").read_text())["pages"]
    assert (pages["today"], pages["alerts"]) == ("Hodiaŭ", "Alerts")
    assert '"code":"eo","name":"Esperanto","locale":"eo"' in (generated / "index.ts").read_text()


@pytest.mark.parametrize(
    "line",
    ['sinse = "Ekde"', 'since = "Ekde {tempo}"', 'since = "Ekde {time"', 'dropped = "{count:plural:one=perdita}"'],
)
def test_a_wrong_key_or_placeholder_stops_the_build_and_is_named(locales, capfd, line):
    with pytest.raises(subprocess.CalledProcessError):
        generate(locales, f"[dashboard.alerts]\n{line}")
    assert f"eo.toml: dashboard.alerts.{line.split()[0]}: " in capfd.readouterr().err


def test_a_build_is_outdated_by_the_dashboards_messages_but_not_by_the_hubs(locales, tmp_path, monkeypatch):
    monkeypatch.setattr(dashboard, "LOCALES", locales)
    monkeypatch.setattr(dashboard, "TARGET", tmp_path / "built")
    monkeypatch.setattr(dashboard, "ROOT", tmp_path)
    monkeypatch.setattr(dashboard, "FRONTEND", tmp_path / "frontend")
    monkeypatch.setattr(dashboard, "npm", lambda *_: (tmp_path / "frontend" / "out").mkdir(parents=True))
    (locales / "eo.toml").write_text(ESPERANTO)
    dashboard.build()
    (locales / "eo.toml").write_text(ESPERANTO + '[channel]\nlight = "Lumo"')
    assert dashboard.is_current()
    (locales / "eo.toml").write_text(ESPERANTO + '[dashboard.pages]\ntoday = "Hodiaŭ"')
    assert not dashboard.is_current()


@pytest.mark.parametrize(
    ("hub", "browser_locale", "title", "lang"),
    [("en", "pt-PT", "Ajustes", "pt-BR"), ("pt", "en-US", "Ajustes", "pt-BR"), ("en", "fi-FI", "Settings", "en-GB")],
)
def test_a_language_other_than_english_wins_from_browser_or_hub(new_site, visit, hub, browser_locale, title, lang):
    page = visit(new_site(language=hub), locale=browser_locale).open("/settings/")
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    expect(page.locator("html")).to_have_attribute("lang", lang)


def test_a_language_is_loaded_only_when_chosen_and_english_stands_in_if_that_fails(site, visit):
    scripts = dashboard.TARGET.rglob("*.js")
    (portuguese,) = (script.name for script in scripts if "Nada por enquanto." in script.read_text())
    visitor = visit(site)
    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
    page = visitor.open("/settings/")
    assert portuguese not in requests
    page.get_by_role("radio", name="Português").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Ajustes")
    assert portuguese in requests

    page.route(f"**/{portuguese}", lambda route: route.abort())
    expect(visitor.open("/settings/").get_by_role("heading", level=1)).to_have_text("Settings")
    visitor.allow_errors("ERR_FAILED")


@pytest.mark.parametrize(
    ("locale", "texts"),
    [("en-GB", ["1 dropped", "1,200 dropped"]), ("pt-BR", ["1 descartado", "1.200 descartados"])],
)
def test_a_count_takes_its_languages_plural_and_thousands_mark(site, visit, locale, texts):
    def with_targets(route):
        target = {"delivered": None, "problem": None, "waiting": 0}
        targets = [target | {"name": f"target {count}", "dropped": count} for count in (1, 1200)]
        route.fulfill(json=route.fetch().json() | {"targets": targets})

    visitor = visit(site, locale=locale)
    visitor.page.route("**/alerts/delivery?*", with_targets)
    page = visitor.open("/alerts/")
    for text in texts:
        expect(page.get_by_text(re.compile(f"· {text}$"))).to_be_visible()
    page.unroute_all(behavior="ignoreErrors")
