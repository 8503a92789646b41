"""A level is shown with whatever undermines it, words keep up with the facts, and figures follow the units."""

import re
from datetime import date

from playwright.sync_api import expect

from dewline import fields, times
from dewline.agronomy.crops import Crops
from dewline.observations.derive import configure
from dewline.times import DAY, HOUR, MINUTE
from tests.dashboard.sites import NOW, ZONE, dry, press, save, wet
from tests.support.outside import OpenMeteo

GREEN = "rgb(219, 240, 223)"


def banner(page):
    return page.locator(":has(> [data-level])")


def test_a_silent_station_is_named_beside_every_level_and_its_missing_days_are_unknown(site, visit):
    site.plant("soybean", dry)
    site.measure(dry, 3 * HOUR, start=NOW + 5 * MINUTE, step=5 * MINUTE)
    visitor = visit(site)
    page = visitor.open()
    expect(banner(page)).to_have_css("background-color", GREEN)
    site.time += 2 * HOUR + 45 * MINUTE
    silence = "Station silent for 2 hr"
    for path in ("/", "/field/?id=north"):
        expect(banner(visitor.open(path))).to_contain_text(f"Low risk{silence}")
        expect(banner(page)).not_to_have_css("background-color", GREEN)
    for card in ("Each pest and disease", "Asian soybean rust"):
        expect(page.get_by_role("region", name=card)).to_contain_text(silence)
    assert visitor.audit() == []
    expect(visitor.open("/field/report/?id=north").get_by_role("link", name=silence)).to_be_in_viewport()

    site.time = NOW + 3 * DAY
    week = visitor.open("/field/?id=north#target-soybean_rust").locator("#target-soybean_rust [role=img]").first
    expect(week).to_have_accessible_name(re.compile(r"^17 Apr: Low, .*21 Apr: Unknown, 22 Apr: Unknown, 23 Apr: Unk"))


def test_a_paused_job_is_named_on_each_page_that_it_feeds_until_it_is_resumed(site, visit):
    site.plant("soybean", dry)
    site.hub.engine.pause("advice")
    visitor = visit(site)
    page = visitor.page
    notice = page.get_by_text("Levels and advice are not being updated.")
    for path in ("/", "/alerts/", "/field/report/?id=north", "/field/?id=north"):
        visitor.open(path)
        expect(notice).to_be_in_viewport()
    expect(banner(page)).to_contain_text("Not being updated")
    expect(banner(page)).not_to_have_css("background-color", GREEN)
    assert visitor.audit() == []
    press(page, "Resume")
    expect(notice).to_have_count(0)
    expect(banner(page)).to_have_css("background-color", GREEN)


def test_an_alert_follows_its_field_from_a_correction_to_the_end_of_the_season(site, visit):
    site.plant("soybean", wet)
    site.work("alerts")
    visitor = visit(site)
    page = visitor.open("/alerts/")
    alert = page.get_by_role("article").filter(has_text="rust")
    press(alert, "Snooze")
    press(page, "4 hrs")
    expect(alert).to_contain_text("Snoozed until")
    press(alert, "End snooze")
    expect(alert).not_to_contain_text("Snoozed until")
    press(alert, "Acknowledge")
    expect(alert).to_contain_text("Acknowledged")
    expect(alert).to_be_focused()

    press(visitor.open("/field/?id=north"), "Edit field")
    page.get_by_label("Name").fill("Hilltop")
    save(site, page)
    visitor.open("/alerts/")
    expect(alert.get_by_role("heading")).to_contain_text("Hilltop")
    expect(alert.get_by_text("High", exact=True)).to_be_visible()

    press(visitor.open("/field/?id=north"), "Edit field")
    page.get_by_label("Crop", exact=True).select_option("potato")
    save(site, page)
    visitor.open("/alerts/")
    expect(alert).to_have_count(0)
    site.work("alerts")
    expect(visitor.open("/alerts/").get_by_role("article").first).to_contain_text("blight")

    site.change(fields.update, Crops(), "north", harvest=date(2025, 4, 19))
    site.work()
    closed = visitor.open("/alerts/?state=closed").get_by_role("article")
    expect(closed.filter(has_text="blight").first).to_contain_text("Closed")
    expect(closed.filter(has_text="Cleared")).to_have_count(0)


def test_a_corrected_count_rewords_its_alert_at_once(site, visit):
    site.plant("soybean", dry)
    site.record("north", "count", date=date(2025, 4, 20), targets=["caterpillar"], value=250)
    site.work("alerts")
    visitor = visit(site)
    alert = visitor.open("/alerts/").get_by_role("article").first
    expect(alert).to_contain_text("250 caterpillars")
    page = visitor.open("/field/?id=north")
    page.get_by_role("button", name="Edit: Count").tap()
    page.get_by_role("dialog").locator("[name=value]").fill("25")
    save(site, page)
    visitor.open("/alerts/")
    expect(alert).to_contain_text("25 caterpillars")


def test_the_forecast_takes_in_a_new_spray_at_once(new_site, visit):
    with OpenMeteo(lambda: NOW, wet) as meteo:
        site = new_site(**{"forecast.url": f"http://{meteo.host}"})
        site.plant("soybean", wet)
        site.change(configure, "north", latitude=-15.79, longitude=-47.93)
        site.work("forecast", "ahead")
        page = visit(site).open()
        coming = page.get_by_role("region", name="Forecast").get_by_role("listitem").nth(2)
        expect(coming).to_contain_text("High")
        press(page, "Add spray")
        page.get_by_role("checkbox", name="Asian soybean rust").tap()
        press(page, "Save")
        expect(coming).to_contain_text("Moderate")


def test_a_night_that_ended_at_noon_is_not_in_progress(site, visit):
    site.station("north", wet, 8, until=times.parse("2025-04-21T10:00", ZONE))
    site.work()
    visitor = visit(site)
    unfinished = visitor.open("/field/?id=north").locator("[data-date][aria-label*='in progress' i]")
    expect(unfinished).to_have_count(1)
    day = unfinished.get_attribute("data-date")
    site.time += 2 * HOUR + 30 * MINUTE
    page = visitor.open(f"/field/?id=north&day={day}")
    expect(page.get_by_role("dialog")).to_contain_text("Wet hours")
    expect(page.get_by_role("dialog")).not_to_contain_text("in progress", ignore_case=True)
    expect(unfinished).to_have_count(0)


def test_a_reader_of_fahrenheit_sees_no_celsius_and_no_millimetres(new_site, visit):
    site = new_site(units="f")
    site.plant("apple", wet)
    site.record("north", "rain", date=date(2025, 4, 18), value=25.4)
    site.record("north", "biofix", date=date(2025, 4, 12), targets=["codling_moth"])
    site.work()
    visitor = visit(site)
    for path in ("/", "/alerts/", "/history/", "/station/?id=north", "/field/?id=north", "/field/report/?id=north"):
        text = visitor.open(path).get_by_role("main").text_content()
        # A source's own figure is quoted as published, with °F after it.
        assert re.findall(r".{0,40}(?:°C(?! \([^)]*°F\))|\d\smm\b)", text) == [], path
    moth = visitor.page.get_by_role("region", name="Codling moth")
    expect(moth).to_contain_text("Running total: degree-days (°F)")
    expect(moth).to_contain_text(re.compile(r"Thresholds?: 250(?!\d)"))
    expect(visitor.page.get_by_role("row", name="Rain")).to_contain_text("1 in")
