"""Decisions on the page: headlines, cover, the timeline, stages, a field's choices and the season report."""

import re
from datetime import date, time

from playwright.sync_api import expect

from dewline import fields
from dewline.fields import records
from dewline.observations.derive import configure
from dewline.times import DAY, HOUR
from tests.dashboard.sites import NOW, dry, press, save, wet
from tests.support.outside import OpenMeteo


def test_a_spray_covers_for_its_days_until_typed_rain_washes_it_off(site, visit):
    site.plant("soybean", wet)
    visitor = visit(site)
    page = visitor.open("/field/?id=north")
    press(page, "Add spray")
    page.get_by_role("checkbox", name="Asian soybean rust").tap()
    page.get_by_label("Product").fill("<b>Blue</b> mix")
    page.get_by_label("Days on the label").fill("10")
    page.get_by_label("Date", exact=True).fill("2025-04-15")
    page.get_by_label("Time (optional)").fill("09:30")
    assert visitor.audit() == []
    save(site, page)
    (spray,) = site.read(records.every)
    assert (spray.product, spray.spray_kind, spray.days, spray.time) == (
        "<b>Blue</b> mix",
        "protectant",
        10,
        time(9, 30),
    )
    rust = page.get_by_role("region", name="Each pest and disease").get_by_role("listitem").filter(has_text="rust")
    expect(rust.locator("summary")).to_contain_text("Covered until")
    expect(rust).to_contain_text("Product: <b>Blue</b> mix")
    expect(page.locator("[data-part=covered]")).to_have_count(5)

    press(page, "Add rain")
    page.get_by_label("Rain (mm)").fill("52")
    page.get_by_label("Date", exact=True).fill("2025-04-18")
    save(site, page)
    expect(rust.locator("summary")).to_contain_text("52 mm of rain ended the cover of 15 Apr")
    expect(page.locator("[data-level]")).to_have_text("High risk")
    rain, cover = (page.locator(f"[data-part={part}]").bounding_box() for part in ("rain", "cover"))
    assert rain["x"] - 1 <= cover["x"] + cover["width"] <= rain["x"] + rain["width"] + 1

    page.touchscreen.tap(*middle(page.locator("[data-part=rain]")))
    day = page.get_by_role("slider")
    expect(day).to_have_attribute("aria-valuetext", re.compile(r"^Fri 18 Apr 2025\. Rain\. 52\smm"))
    day.press("ArrowLeft")
    expect(page.get_by_text("from 16 Apr, 20:00 to 17 Apr, 08:00: covered.")).to_be_visible()
    assert visitor.audit() == []

    press(page, "Add spray")
    page.get_by_label("Product").fill("<b>Blue</b> mix")
    expect(page.get_by_label("Days on the label")).to_have_value("10")


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_timeline_runs_into_the_forecast_and_back_to_the_planting(season, visit):
    page = visit(season).open("/field/?id=north")
    timeline = page.get_by_role("region", name="Timeline")
    forecast, last = (timeline.locator(f"[data-part={part}]").last.bounding_box() for part in ("forecast", "uncovered"))
    assert forecast["x"] < last["x"]
    expect(timeline.get_by_role("link", name="Open-Meteo.com")).to_be_visible()
    press(timeline, "Earlier weeks")
    expect(timeline.locator("[data-part=cover]")).to_have_count(1)
    expect(timeline.locator("[data-part=forecast]")).to_have_count(0)
    press(timeline, "Earlier weeks")
    expect(timeline).to_contain_text("6 Feb –")
    expect(timeline.get_by_role("button", name="Earlier weeks")).to_be_disabled()


def test_the_report_names_uncovered_periods_and_compares_with_a_weekly_calendar(season, visit):
    page = visit(season).open("/field/report/?id=north")
    (rust,) = page.request.get("/api/v1/fields/north/report").json()["targets"]
    sheet = page.get_by_role("region", name="Infection periods and cover")
    expect(sheet).to_contain_text(f"{len(rust['called_for'])} sprays, and a weekly calendar for {rust['weekly']}")
    expect(sheet.get_by_text("Uncovered periods began").locator("..")).to_contain_text(re.compile(r"19\sApr,\s20:00"))
    expect(sheet.locator("[data-part=cover]")).to_have_count(1)


def test_the_last_dry_hours_come_from_the_forecast(new_site, visit):
    with OpenMeteo(lambda: NOW, lambda time: (wet if time > NOW + DAY - 4 * HOUR else dry)(time)) as meteo:
        site = new_site(**{"forecast.url": f"http://{meteo.host}"})
        site.plant("soybean", dry)
        site.change(configure, "north", latitude=-15.79, longitude=-47.93)
        site.work("forecast", "ahead")
    visitor = visit(site)
    summary = visitor.page.request.get("/api/v1/fields/north/ahead").json()["forecast"]["dry_hours"]["summary"]
    for path in ("/", "/field/?id=north"):
        expect(visitor.open(path).get_by_text(summary)).to_be_visible()


def test_what_was_seen_comes_first_and_a_model_that_cannot_run_says_what_to_add(site, visit):
    site.plant("grape", dry, days=3)
    site.record("north", "count", targets=["botrytis"], value=40)
    site.work()
    visitor = visit(site)
    expect(visitor.open().get_by_role("article")).to_contain_text("Found in the field on 20 Apr")
    targets = visitor.open("/field/?id=north").get_by_role("region", name="Each pest and disease").locator("summary")
    expect(targets.first).to_contain_text("a count of 40")
    expect(targets.filter(has_text="Black rot")).to_contain_text(re.compile(r"Not watched.*rain gauge"))


def test_an_estimated_stage_says_so_and_one_tap_confirms_it(site, visit):
    site.plant("potato", dry, days=14)
    page = visit(site).open("/field/?id=north")
    expect(page.get_by_text(re.compile(r"^Potato · \w+ \(estimated\)"))).to_be_visible()
    estimate = page.request.get("/api/v1/fields/north").json()["growth_stage"]
    press(page, "Confirm stage")
    expect(page.get_by_text("Stage saved")).to_be_visible()
    assert [(each.kind, each.stage) for each in site.read(records.every)] == [("stage", estimate["id"])]
    site.work()
    page.reload()
    expect(page.get_by_text(f"Potato · {estimate['name']} · planted")).to_be_visible()
    expect(page.get_by_role("button", name="Confirm stage")).to_have_count(0)


def test_editing_a_field_sets_its_choices_and_keeps_its_move_and_stages(site, visit):
    site.plant("potato", dry, days=4)
    site.station("south", dry, 4)
    site.record("north", "stage", stage="emergence")
    visitor = visit(site)
    page = visitor.open("/field/?id=north")
    press(page, "Edit field")
    press(page, "Move to another station")
    move = page.get_by_role("dialog", name="Move to another station")
    move.get_by_label("Station").fill("north")
    move.get_by_label("From").fill("2025-04-19")
    press(move, "Move")
    expect(move.get_by_label("Station").and_(page.locator(":invalid"))).to_be_focused()
    move.get_by_label("Station").fill("south")
    press(move, "Move")
    expect(page.get_by_role("region", name="Now", exact=True)).to_contain_text("south")

    press(page, "Edit field")
    page.get_by_label("Soil", exact=True).select_option(label="Sandy loam")
    page.get_by_text("Models and cultivar").tap()
    page.get_by_label("Lead model: Late blight").select_option("simcast")
    page.get_by_label("Cultivar's resistance").select_option(label="Moderately resistant")
    assert visitor.audit() == []
    save(site, page)
    field = site.read(fields.get, "north")
    assert (field.soil, field.resistance) == ("sandy-loam", "moderately-resistant")
    assert (dict(field.leads), field.stage) == ({"late_blight": "simcast"}, "emergence")
    assert [(each.date, each.station) for each in field.moves] == [(date(2025, 4, 19), "north")]

    press(page, "Edit field")
    press(page, "Move to another station")
    press(page, "Take back the last move")
    expect(page.get_by_text("Move taken back")).to_be_visible()
    assert site.read(fields.get, "north").station == "north"
    visitor.allow_errors("400")
