"""The pages follow the hub's table of channels, and show a station only the channels that it has."""

import pytest
from playwright.sync_api import expect

from dewline.stations import calibrations
from dewline.times import HOUR, MINUTE
from tests.dashboard.sites import NOW, dry, press
from tests.support import weather


def with_gauge(site):
    """Two days of readings. Yesterday had 20 tips, and today two showers, of 5 and 10, and a silence of 3 hours."""
    showers = {NOW - 30 * HOUR: 20, NOW - 10 * HOUR: 5, NOW - 2 * HOUR: 10}

    def line(time):
        tips = sum(count for start, count in showers.items() if time > start)
        return weather.frame(*dry(time)[:2], tips=tips, leaf=1023)

    moments = range(NOW - 48 * HOUR, NOW + 1, 10 * MINUTE)
    weather.stream(site, (time for time in moments if not NOW - 7 * HOUR <= time < NOW - 4 * HOUR), line)


def test_rain_is_a_days_total_and_a_bar_for_each_hour_that_was_measured(site, visit):
    with_gauge(site)
    visitor = visit(site)
    page = visitor.open()
    now = page.get_by_role("region", name="Now", exact=True)
    expect(now).to_contain_text("Rain4.2 mmin 24 h")
    expect(now.locator("dt")).to_have_text(
        ["Temperature", "Humidity", "Rain", "Leaf wetness", "Soil moisture", "Light"]
    )
    expect(page.get_by_role("heading", name="Rain (mm)")).to_be_visible()
    assert visitor.audit() == []

    visitor.open("/history/?from=2025-04-20T07:00&to=2025-04-20T19:00").get_by_role("radio", name="Rain").tap()
    expect(page.get_by_role("cell")).to_have_text(["4.2 mm", "2.8 mm"])
    bars = page.locator(".bars rect")
    expect(bars).to_have_count(12 - 3)
    *none, less, more = sorted(bar.bounding_box()["height"] for bar in bars.all())
    assert 0 < max(none) < less == pytest.approx(more / 2, abs=1)
    assert visitor.audit() == []


def test_with_fahrenheit_a_gauge_is_calibrated_in_inches_and_wind_is_in_mph(new_site, visit):
    site = new_site(units="f")
    with_gauge(site)
    site.send(site.lines([(NOW, b'{"temperature": 20, "humidity": 50, "wind_kmh": 36}')], "mast"), "mast")
    site.work()
    visitor = visit(site)
    expect(visitor.open("/station/?id=mast").get_by_role("region", name="Last reading")).to_contain_text("Wind22 mph")

    page = visitor.open("/station/?id=north")
    press(page, "Calibrate")
    page.get_by_role("radio", name="Rain").tap()
    page.get_by_label("Rain in one tip (in)").fill("0.02")
    press(page, "Save")
    expect(page.get_by_text("Rain: 0.02 in a tip")).to_be_visible()
    assert [each.per_tip for each in site.read(calibrations.of, "north")] == [pytest.approx(0.508)]
    site.work()
    expect(visitor.open().get_by_role("region", name="Now", exact=True).filter(has_text="north")).to_contain_text(
        "Rain0.3 in"
    )


def test_a_station_shows_only_the_channels_that_it_has(site, visit):
    site.station("north", lambda time: (*dry(time)[:2], None, None), 1)
    site.work()
    visitor = visit(site)
    page = visitor.open()
    expect(page.get_by_role("region", name="Now", exact=True).locator("dt")).to_have_text(["Temperature", "Humidity"])
    choices = visitor.open("/history/?channel=soil").get_by_role("group", name="Channel").locator("label")
    expect(choices).to_have_text(["Temperature", "Humidity"])
    expect(page.get_by_role("radio", name="Temperature")).to_be_checked()


def test_an_analog_channel_is_calibrated_at_its_two_points(site, visit):
    site.station("north", dry, 1)
    site.work()
    page = visit(site).open("/station/?id=north")
    page.get_by_role("button", name="Calibrate").tap()
    page.get_by_role("radio", name="Soil moisture").tap()
    page.get_by_label("In dry soil").fill("800")
    page.get_by_label("In soaked soil").fill("300")
    page.get_by_role("button", name="Save").tap()
    expect(page.get_by_text("Soil moisture: 0 % at 800, 100 % at 300")).to_be_visible()
    assert [(each.channel, each.zero, each.full) for each in site.read(calibrations.of, "north")] == [
        ("soil", 800, 300)
    ]
