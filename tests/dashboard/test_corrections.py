"""Correcting records, seasons and stations, and forms that take what was meant."""

from datetime import date

from playwright.sync_api import expect

from dewline import fields, stations
from dewline.agronomy.crops import Crops
from dewline.fields import records
from tests.dashboard.sites import dry, press, wet

FIELD = "/field/?id=north"
SEASON = {"planted": date(2025, 4, 18), "harvest": date(2025, 8, 1)}


def expect_held(page, label, button="Save"):
    """The form is not sent, because of this input."""
    press(page.get_by_role("dialog"), button)
    expect(page.locator("input:invalid")).to_have_accessible_name(label)


def save(page):
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_record_is_corrected_and_removing_one_says_which(site, visit):
    site.plant("soybean", dry, days=4)
    for value in (4, 40):
        site.record("north", "count", targets=["caterpillar"], value=value)
    site.record("north", "spray", targets=["other"], product="Mix", days=10)
    visitor = visit(site)
    page = visitor.open(FIELD)
    page.get_by_role("button", name="Edit: Count, 20 Apr 2025: Caterpillars: 40 ").tap()
    number = page.get_by_role("dialog").locator("[name=value]")
    expect(number).to_have_value("40")
    number.fill("14")
    page.get_by_label("Date", exact=True).fill("2025-04-19")
    assert visitor.audit() == []
    save(page)

    page.get_by_role("button", name="Edit: Spray").tap()
    page.get_by_role("checkbox", name="Asian soybean rust").tap()
    save(page)
    count, _, spray = sorted(site.read(records.every), key=lambda each: (each.date, each.id))
    assert (count.date, count.value) == (date(2025, 4, 19), 14)
    assert (set(spray.targets), spray.product, spray.days) == ({"other", "soybean_rust"}, "Mix", 10)

    page.get_by_role("button", name="Remove: Count, 20 Apr 2025").tap()
    expect(page.get_by_role("dialog").get_by_role("heading")).to_contain_text("Caterpillars: 4 ")
    press(page, "Remove")
    expect(page.get_by_role("button", name="Remove: Count")).to_have_count(1)


def test_a_decimal_comma_and_a_crops_own_name_work_on_a_portuguese_page_in_an_english_browser(new_site, visit):
    site = new_site(language="pt")
    site.plant("soybean", dry, days=4)
    for name in ("Alto", "Baixo", "Várzea"):
        site.change(fields.create, Crops(), name, "north", "potato", **SEASON)
    site.work()
    visitor = visit(site, locale="en-US")
    page = visitor.open(FIELD)
    number = page.get_by_role("dialog").locator("[name=value]")
    for typed in ("1,5", "2.5"):
        press(page, "Nova contagem")
        number.fill("1.200")
        assert "1200" in number.evaluate("input => input.validationMessage")
        number.clear()
        number.press_sequentially(typed)
        press(page, "Salvar")
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert [each.value for each in site.read(records.every)] == [1.5, 2.5]

    visitor.open()
    for typed, found in [("soja", "north"), ("varzea", "Várzea"), ("soybean", "north")]:
        page.get_by_role("searchbox").fill(typed)
        expect(page.get_by_role("article")).to_have_count(1)
        expect(page.get_by_role("article")).to_contain_text(found)


def test_a_spray_that_is_saved_again_after_a_lost_reply_is_stored_once(site, visit):
    def lose_reply(route):
        route.fetch()
        route.abort()

    site.plant("soybean", dry, days=4)
    visitor = visit(site)
    page = visitor.open(FIELD)
    press(page, "Add spray")
    page.get_by_role("checkbox", name="Asian soybean rust").tap()
    page.route(lambda url: "/records?" in url and "all=" not in url, lose_reply, times=1)
    press(page, "Save")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    assert len(site.read(records.every)) == 1
    save(page)
    assert len(site.read(records.every)) == 1

    press(page, "Add spray")
    page.get_by_role("checkbox", name="Asian soybean rust").tap()
    save(page)
    assert len(site.read(records.every)) == 2
    visitor.allow_errors("ERR_FAILED")


def test_an_ended_field_takes_no_late_spray_shows_its_end_and_starts_its_next_season(site, visit):
    site.plant("soybean", wet)
    site.record("north", "spray", targets=["soybean_rust"], date=date(2025, 4, 10), product="Old mix")
    site.change(fields.update, Crops(), "north", planted=date(2025, 4, 9), harvest=date(2025, 4, 17))
    site.work()
    visitor = visit(site)
    page = visitor.open(FIELD)
    expect(page.get_by_role("region", name="How the season ended")).to_contain_text("the level was")
    assert visitor.audit() == []

    press(page, "Add spray")
    page.get_by_role("checkbox", name="Asian soybean rust").tap()
    expect(page.get_by_label("Date", exact=True)).to_have_value("2025-04-17")
    page.get_by_label("Date", exact=True).fill("2025-04-18")
    expect_held(page, "Date")
    press(page, "Close")

    press(page, "Edit field")
    page.get_by_label("Name").press_sequentially("x" * 90)
    assert len(page.get_by_label("Name").input_value()) == 80
    page.get_by_label("Planting date").fill("2025-04-12")
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("1 record lies outside the season")
    press(page, "Close")

    press(page, "Start the next season")
    page.get_by_label("Crop").select_option(label="Potato")
    page.get_by_label("Expected harvest").fill("2025-08-01")
    page.get_by_label("Planting date").fill("2025-04-17")
    expect_held(page, "Planting date")
    page.get_by_label("Planting date").fill("2025-04-18")
    save(page)
    site.work()
    expect(page.get_by_text("Old mix")).to_have_count(0)
    page.get_by_role("region", name="Past seasons").get_by_role("link", name="north 2025").tap()
    expect(page.get_by_role("region", name="Records")).to_contain_text("Old mix")
    page.get_by_role("link", name="Go to the present season").tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("north")
    expect(visitor.open().get_by_role("article")).to_contain_text(["Potato"])
    expect(page.get_by_role("article")).to_have_count(1)


def test_a_station_is_renamed_and_deleted_after_saying_what_goes_with_it(site, visit):
    for name in ("nroth", "south"):
        site.station(name, dry, 1)
    site.work()
    visitor = visit(site)
    page = visitor.open("/station/?id=nroth")
    dialog = page.get_by_role("dialog")
    press(page, "Rename")
    dialog.get_by_role("textbox").fill("south")
    expect(dialog.locator("input:invalid")).to_have_count(1)
    dialog.get_by_role("textbox").fill("Várzea 2")
    expect(dialog).to_contain_text("It is saved as varzea-2.")
    save(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("varzea-2")

    press(page, "Delete station")
    expect(dialog).to_contain_text("25 readings and 1 field (varzea-2)")
    assert visitor.audit() == []
    press(dialog, "Delete station")
    expect(page.get_by_role("heading", level=1)).to_have_text("Stations")
    expect(page.get_by_role("link", name="south")).to_be_visible()
    expect(page.get_by_text("varzea-2")).to_have_count(0)
    assert [each.id for each in site.read(stations.every)] == ["south"]
    visitor.allow_errors("404")  # a poll may cross the change
