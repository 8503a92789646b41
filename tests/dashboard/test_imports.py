"""Importing a file with rain: what its preview says, and reading it again."""

from playwright.sync_api import expect

from dewline.times import DAY, HOUR
from tests.dashboard.sites import NOW, dry, press
from tests.support import weather


def test_a_file_says_what_it_overlaps_and_gains_its_skipped_rain_when_read_again(site, visit, tmp_path):
    site.station("north", dry, 1)
    site.work()
    hours = range(NOW - 3 * DAY, NOW, HOUR)
    file = weather.table(tmp_path / "hill.csv", hours, lambda time: (*dry(time)[:2], 0.5), "temp,humidity,rain_mm")
    visitor = visit(site)
    page = visitor.open("/import/")
    page.get_by_label("Choose a file").set_input_files(file)
    page.get_by_label("Station", exact=True).fill("north")
    page.keyboard.press("Enter")
    expect(page.get_by_text("the station has its own live readings")).to_be_visible()
    expect(page.get_by_role("row").nth(1)).to_contain_text("0.5 mm")
    assert visitor.audit() == []

    page.get_by_text("More options").tap()
    page.get_by_label("What is in each column").fill("time,temperature,humidity,-")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Temperature, Humidity", exact=True)).to_be_visible()
    press(page, "Import")
    expect(page.get_by_text("The file is imported.")).to_be_visible()
    expect(page.get_by_text("the station has its own live readings")).to_be_visible()
    assert not any(site.column("readings", "rain"))

    press(page, "Read again")
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("More options").tap()
    dialog.get_by_label("What is in each column").fill("time,temperature,humidity,rain")
    press(dialog, "Read again")
    expect(dialog.get_by_role("status")).to_contain_text("Rain: 72 values gained.")
    assert visitor.audit() == []
    assert sum(filter(None, site.column("readings", "rain"))) == 36
