"""The first page in each of its states. Missing data must never pass for low risk."""

from datetime import date

from playwright.sync_api import expect

from dewline import fields
from dewline.agronomy.crops import Crops
from dewline.formats import frame
from dewline.times import DAY, HOUR, SECOND
from tests.dashboard.sites import HARVEST, NOW, dry, wet
from tests.support.api import PASSWORD
from tests.support.browser import DESKTOP
from tests.support.waiting import until


def level(page):
    return page.locator("[data-level]")


def test_an_empty_hub_says_what_to_do_and_then_shows_its_first_field(site, visit):
    visitor = visit(site)
    for path, text in [("/history/", "No station yet"), ("/alerts/", "No open alert"), ("/", "Getting started")]:
        expect(visitor.open(path).get_by_text(text)).to_be_visible()
        assert visitor.audit() == []
    site.station("north", dry, 2)
    site.work()
    expect(level(visitor.page)).to_have_text("Risk unknown")
    expect(visitor.page.get_by_role("button", name="Confirm field")).to_be_visible()
    assert visitor.audit() == []


def test_unknown_differs_from_low_in_word_shape_and_fill(site, visit):
    site.station("new", dry, 2)
    site.station("old", dry, 8)
    site.work()
    page = visit(site).open()
    expect(level(page)).to_have_text(["Risk unknown", "Low risk"])
    unknown, low = level(page).evaluate_all("""(all) => all.map(({parentElement: banner}) => ({
        shape: banner.querySelector("path").getAttribute("d"),
        colour: getComputedStyle(banner).backgroundColor,
        pattern: getComputedStyle(banner).backgroundImage,
    }))""")
    assert [key for key in low if low[key] == unknown[key]] == []


def test_a_station_that_falls_silent_turns_from_low_to_unknown_and_looks_stale(site, visit):
    site.station("north", dry, 8)
    site.work()
    visitor = visit(site)
    page = visitor.open()
    expect(level(page)).to_have_text("Low risk")
    expect(page.locator("[data-current=true]")).to_be_visible()
    site.time += 6 * HOUR
    expect(level(page)).to_have_text("Risk unknown")
    expect(page.get_by_text("Out of date")).to_be_visible()
    readings = page.get_by_role("region", name="Last reading")
    expect(readings).to_contain_text("Silent")
    expect(readings.locator("time")).to_have_text(["6 hr ago"])
    expect(page.locator("[data-current=true]")).to_have_count(0)
    assert visitor.audit() == []


def test_a_new_reading_appears_by_itself_and_an_unchanged_poll_is_a_304(site, visit):
    site.station("north", dry, 1)
    site.work()
    visitor = visit(site)
    page = visitor.open()
    # The page only ever sees a 200, as the browser fills a 304 from its cache.
    statuses, polls = {}, []
    network = visitor.context.new_cdp_session(page)
    network.on("Network.responseReceivedExtraInfo", lambda e: statuses.update({e["requestId"]: e["statusCode"]}))
    network.on("Network.requestWillBeSent", lambda e: "/today" in e["request"]["url"] and polls.append(e["requestId"]))
    network.send("Network.enable")
    until(lambda: page.title() and polls and polls[0] in statuses, "a poll", pause=0.1)
    assert statuses[polls[0]] == 304

    site.send(site.lines([(NOW + 10 * SECOND, frame.encode(1, 0, 23.7, None, 500, 500))]))
    readings = page.get_by_role("region", name="Now", exact=True)
    expect(readings).to_contain_text("23.7 °C")
    expect(readings).to_contain_text("Humidity– no value")


def test_a_lost_connection_is_announced_until_it_is_back(site, visit):
    site.station("north", dry, 8)
    site.work()
    visitor = visit(site)
    page = visitor.open()
    visitor.context.set_offline(True)
    expect(page.get_by_text("No connection to the hub.")).to_be_visible()
    expect(page.get_by_text("Live")).to_have_count(0)
    expect(page.get_by_role("main")).to_have_css("filter", "grayscale(1)")
    assert visitor.audit() == []
    visitor.context.set_offline(False)
    expect(page.get_by_text("No connection to the hub.")).to_have_count(0)
    expect(page.get_by_text("Live")).to_be_visible()
    visitor.allow_errors("ERR_INTERNET_DISCONNECTED")


def test_simulated_data_is_marked_on_every_page_that_shows_it(site, visit):
    site.station("north", wet, 4, report={"simulated": True})
    site.work("alerts")
    visitor = visit(site)
    field, station = ["/field/?id=north", "/field/report/?id=north"], ["/stations/", "/station/?id=north", "/history/"]
    for path in ["/", "/alerts/", *field, *station]:
        expect(visitor.open(path).get_by_text("Simulated data").first).to_be_visible()
    site.station("real", dry, 1)
    stations = visitor.open("/stations/").get_by_role("listitem")
    expect(stations).to_have_count(2)
    expect(stations.filter(has_text="Simulated data").get_by_role("heading")).to_have_text(["north"])


def test_many_fields_come_worst_first_in_pages_and_can_be_searched(site, visit):
    site.station("plain", dry, 8)
    site.station("valley", wet, 8)
    site.station("weir", dry, 8, until=NOW - DAY)
    for number in range(20):
        site.change(fields.create, Crops(), f"Plot {number:02}", "plain", "soybean", date(2025, 4, 13), HARVEST)
    site.work()
    visitor = visit(site, width=DESKTOP)
    page = visitor.open()
    names = page.get_by_role("article").get_by_role("heading", level=2)
    expect(level(page)).to_have_text(["High risk", "Risk unknown", *["Low risk"] * 8])
    assert visitor.audit() == []
    page.get_by_role("button", name="Next page").click()
    expect(names).to_have_text([f"Plot {number:02}" for number in range(7, 17)])
    expect(page.get_by_text("11–20 of 23")).to_be_visible()
    page.get_by_role("radio", name="Unknown 1").click()
    expect(names).to_have_text(["weir"])
    page.get_by_role("radio", name="All 23").click()
    page.get_by_role("searchbox").fill("plot 19")
    expect(names).to_have_text(["Plot 19"])
    page.reload()
    expect(names).to_have_text(["Plot 19"])

    visitor.open("/stations/")
    expect(page.get_by_role("heading", level=2).first).to_have_text("weir")
    page.get_by_role("searchbox").fill("val")
    expect(page.get_by_role("heading", level=2)).to_have_text(["valley"])


def test_a_login_leads_to_the_page_that_was_asked_for_and_a_logout_away_from_it(new_site, visit):
    site = new_site(password=PASSWORD)
    site.station("north", wet, 4)
    site.work()
    visitor = visit(site)
    page = visitor.open("/field/?id=north")
    page.get_by_label("Password").fill("not the one")
    page.keyboard.press("Enter")
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("password")
    assert visitor.audit() == []
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(level(page)).to_have_text("High risk")
    visitor.open("/settings/").get_by_role("button", name="Log out").tap()
    expect(page.get_by_label("Password")).to_be_visible()
    visitor.allow_errors("401")


def test_someone_who_may_only_read_is_offered_no_change_until_they_log_in(new_site, visit):
    site = new_site(password=PASSWORD, public_read=True)
    site.station("north", wet, 4)
    site.work()
    page = visit(site).open()
    expect(level(page)).to_have_text("High risk")
    expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)
    page.get_by_role("button", name="Log in").tap()
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Add spray")).to_be_visible()
