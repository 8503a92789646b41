"""The calibration dialog asks for what it shows, and says truly what saving does."""

from playwright.sync_api import expect

from dewline.agronomy.calibration import Calibration
from dewline.stations import calibrations
from dewline.times import DAY, HOUR
from tests.dashboard.sites import NOW, press, save

STATION = "/station/?id=north"


def test_it_shows_the_uncalibrated_value_and_what_an_offset_replaces(site, visit):
    site.station("north", lambda _: (20, 68, 500, 500), 2)
    site.change(calibrations.add, "north", Calibration("humidity", NOW - DAY, offset=7))
    site.work()
    visitor = visit(site)
    page = visitor.open(STATION)
    dialog = page.get_by_role("dialog")
    for offset, replaced in [("2,5", 0), ("3", 1)]:
        press(page, "Calibrate")
        dialog.get_by_role("radio", name="Humidity").tap()
        expect(dialog.locator("b")).to_have_text("68 %")
        dialog.get_by_role("radio", name="First reading").tap()
        expect(dialog).to_contain_text("It holds only until 19 Apr 2025, 19:00, when +7 % takes over.")
        expect(dialog.get_by_text("It replaces +2.5 %.")).to_have_count(replaced)
        dialog.get_by_label("Offset").fill(offset)
        assert visitor.audit() == []
        save(site, page)
    humidity = site.column("readings", "humidity")
    assert (humidity[0], humidity[-1]) == (71, 75)


def test_a_soil_sensor_that_sends_percent_is_calibrated_in_percent(site, visit):
    stamps = range(NOW - 5 * HOUR, NOW + 1, HOUR)
    site.send(site.lines([(time, b'{"temperature": 20, "humidity": 70, "soil": 40.5}') for time in stamps]))
    site.work()
    page = visit(site).open(STATION)
    dialog = page.get_by_role("dialog")
    press(page, "Calibrate")
    dialog.get_by_role("radio", name="Soil").tap()
    expect(dialog.locator("b")).to_have_text("40.5 %")
    dry, wet = dialog.locator("[name=zero]"), dialog.locator("[name=full]")
    dry.fill("900")
    wet.fill("300")
    expect(dialog.locator("input:invalid")).to_have_count(2)
    dry.fill("12")
    wet.fill("85")
    save(site, page)
    expect(page.get_by_role("region", name="Calibration")).to_contain_text("12 %")
    assert set(site.column("readings", "soil")) == {39.04}
    assert not [kind for kind in site.notices() if "soil" in kind]
