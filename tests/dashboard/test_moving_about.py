"""Back, zooming, links to a part of a page, pages past the end, and printing."""

from playwright.sync_api import expect

from tests.dashboard.sites import dry, press
from tests.support.browser import DESKTOP


def test_back_closes_the_sheet_on_top_and_only_then_leaves_the_page(season, visit):
    page = visit(season).open()
    title, sheets = page.locator("h1"), page.locator("[role=dialog]")
    page.get_by_role("link", name="River field").tap()
    press(page, "Edit field")
    press(page, "Delete field")
    for left in (1, 0):
        expect(sheets).to_have_count(left + 1)
        page.go_back()
        expect(sheets).to_have_count(left)
    page.get_by_role("button", name="19 Apr 2025: High").tap()
    press(page, "Day before")
    expect(sheets).to_contain_text("18 Apr 2025")
    page.go_back()
    expect(sheets).to_have_count(0)
    expect(title).to_have_text("River field")
    assert "day=" not in page.url

    # A sheet that was closed by its button costs no extra Back.
    press(page, "Add spray")
    press(page, "Close")
    page.go_back()
    expect(title).to_have_text("Today")
    press(page, "More")
    sheets.get_by_role("link", name="Settings").tap()
    expect(title).to_have_text("Settings")
    page.go_back()
    expect(title).to_have_text("Today")
    expect(sheets).to_have_count(0)


def test_tapping_a_pest_opens_it_on_the_fields_page(season, visit):
    page = visit(season).open()
    page.get_by_role("link", name="Whitefly").tap()
    pest = page.locator("details[open]").filter(has_text="Whitefly")
    expect(pest.locator("summary")).to_be_focused()
    expect(pest.locator("summary")).to_be_in_viewport()


def test_a_drag_zooms_by_finger_or_mouse_and_back_undoes_it(season, visit):
    phone = visit(season)
    desktop = visit(season, width=DESKTOP)
    for visitor, drag in [(phone, drag_finger), (desktop, drag_mouse)]:
        page = visitor.open("/history/?from=2025-04-10T00:00&to=2025-04-20T00:00")
        chart = page.locator(".recharts-wrapper")
        chart.scroll_into_view_if_needed()
        plot = page.locator(".recharts-cartesian-grid").bounding_box()
        drag(page, *(plot["x"] + share * plot["width"] for share in (0.25, 0.65)), plot["y"] + plot["height"] / 2)
        card = page.get_by_role("region", name="Temperature")
        expect(card).to_contain_text("12 Apr 2025")
        expect(card).to_contain_text("– 16 Apr 2025")
        assert page.evaluate("String(getSelection())") == ""
        page.go_back()
        expect(card).to_contain_text("10 Apr 2025, 00:00 – 20 Apr 2025, 00:00")


def drag_mouse(page, start, end, y):
    page.mouse.move(start, y)
    page.mouse.down()
    page.mouse.move(end, y, steps=5)
    page.mouse.up()


def drag_finger(page, start, end, y):
    screen = page.context.new_cdp_session(page)
    for step in range(6):
        point = {"x": start + (end - start) * step / 5, "y": y}
        screen.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_all_spans_every_station_and_a_reversed_range_shows_no_figures(site, visit):
    site.station("new", dry, 2)
    site.station("old", dry, 10)
    site.work()
    page = visit(site).open("/history/?station=new,old&range=all")
    expect(page.get_by_role("region", name="Temperature")).to_contain_text("10 Apr 2025, 19:00 – 20 Apr 2025")
    page.locator("summary").tap()
    page.get_by_label("From", exact=True).fill("2025-04-21T00:00")
    press(page, "Show")
    expect(page.get_by_role("main").get_by_role("alert")).to_have_text("The range must end after it starts.")
    expect(page.get_by_role("table")).to_have_count(0)


def test_a_page_past_the_end_turns_to_the_last(season, visit):
    visitor = visit(season)
    for path, text in [("/", "River field"), ("/stations/", "north"), ("/alerts/", "River field")]:
        page = visitor.open(f"{path}?page=9")
        expect(page.get_by_role("heading", level=2, name=text).first).to_be_visible()


def test_a_report_printed_from_a_phone_has_charts_as_wide_as_the_paper(season, visit):
    visitor = visit(season)
    page = visitor.open("/field/report/?id=north")
    charts = page.locator(".recharts-wrapper > svg").filter(visible=True)
    expect(charts.first).to_be_visible()
    visitor.wait_until_loaded()
    count = charts.count()
    # The screen stays narrow, as a browser does not draw the charts again before it prints.
    page.emulate_media(media="print")
    assert charts.evaluate_all("(all) => all.map((svg) => svg.getAttribute('width'))") == ["680"] * count
