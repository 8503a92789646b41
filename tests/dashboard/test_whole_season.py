"""From an empty hub to the next season, on a phone, in each language, with no terminal."""

import re

import pytest
from playwright.sync_api import expect

from dewline.locales import catalogue
from dewline.times import DAY
from tests.dashboard.sites import NOW, dry, press, wet
from tests.support.outside import Web


@pytest.mark.parametrize("language", ["en", "pt", "es"])
def test_a_grower_works_a_whole_season(site, visit, language):
    def say(key, **values):
        return catalogue(language)[f"dashboard.{key}"].format(**values)

    def look():
        assert visitor.audit() == []

    def submit(key="common.save"):
        press(sheet, say(key))
        expect(sheet).to_have_count(0)
        site.work()

    def go_to(name):
        page.get_by_role("navigation").get_by_role("link", name=say(f"pages.{name}")).tap()
        expect(page.locator("h1")).to_have_text(say(f"pages.{name}"))

    visitor = visit(site, locale=catalogue(language)["language.locale"])
    page = visitor.open()
    sheet, level = page.get_by_role("dialog"), page.locator("[data-level]")
    steps = page.get_by_role("region", name=say("firstSteps.title"))
    expect(steps).to_contain_text(say("firstSteps.progress", done=0, total=3))
    look()
    steps.get_by_role("link", name=say("firstSteps.station.name")).tap()
    page.get_by_role("radio", name="USB").tap()
    look()
    site.station("north", wet, 12)
    site.work()
    go_to("today")
    expect(steps).to_contain_text(say("firstSteps.progress", done=1, total=3))
    look()

    press(steps, say("firstSteps.field.name"))
    sheet.locator("[name=name]").fill("Vega")
    sheet.locator("[name=planted]").fill("2025-04-09")
    sheet.locator("[name=harvest]").fill("2025-04-30")
    look()
    submit()
    steps.get_by_role("link", name=say("firstSteps.alert.name")).tap()
    expect(page.get_by_role("region", name=say("targets.title"))).to_be_in_viewport()
    with Web() as phone:
        press(page, say("targets.add"))
        sheet.get_by_label(say("targets.name")).fill("Ana")
        sheet.get_by_text(say("targets.ownServer")).tap()
        sheet.get_by_label(say("targets.server")).fill(f"http://{phone.host}")
        press(sheet, say("targets.submit"))
        press(sheet, say("alerts.test"))
        expect(sheet.get_by_role("status")).to_have_text(say("alerts.tested"))
        look()
        page.go_back()
        site.work("alerts")
        go_to("today")
        expect(level).to_have_attribute("data-level", "high")
        expect(steps).to_have_count(0)
        look()

        go_to("alerts")
        press(page.get_by_role("article").first, say("alerts.acknowledge"))
        look()
        page.get_by_role("article").first.get_by_role("link").tap()
        press(page, say("records.add.spray"))
        sheet.get_by_role("checkbox").first.tap()
        look()
        submit()
        expect(level).to_have_attribute("data-level", "moderate")
        look()

        site.station("north", dry, 11, until=NOW + 12 * DAY)
        site.work()
        page.reload()
        expect(page.get_by_text(say("levels.outOfSeason"))).to_be_visible()
        expect(level).to_have_count(0)
        look()
        page.get_by_role("link", name=say("report.title")).tap()
        expect(page.get_by_role("row", name=say("records.kinds.spray"))).to_have_count(1)
        look()
        go_to("today")
        press(page, say("seasons.next"))
        sheet.locator("[name=planted]").fill("2025-05-01")
        sheet.locator("[name=harvest]").fill("2025-09-01")
        look()
        submit()
        expect(level).to_have_text(re.compile("|".join(say(f"levels.risk.{each}") for each in ("low", "unknown"))))
        look()


def test_the_first_steps_wait_for_a_reading_and_can_be_hidden(site, visit):
    visitor = visit(site)
    page = visitor.open("/stations/add/")
    page.get_by_label("Station id").fill("north")
    press(page, "Add the station")
    expect(page.get_by_role("region", name="First reading")).to_be_visible()
    visitor.open().get_by_role("link", name="Get a first reading from north").tap()
    expect(page.get_by_role("region", name="First reading")).to_be_visible()
    site.plant("soybean", dry)
    expect(visitor.open().get_by_text("2 of 3 done")).to_be_visible()
    press(page, "Hide")
    expect(visitor.open().locator("[data-level]")).to_be_visible()
    expect(page.get_by_text("Getting started")).to_have_count(0)
