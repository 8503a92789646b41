"""Advice on water: its line on Today, the balance on the Field page, and what a grower must give for it."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from dewline import stations, times
from dewline.fields import records
from dewline.observations.derive import configure
from tests.dashboard.sites import ZONE, dry, press, save


def test_a_soil_and_a_location_that_stays_private_start_the_advice(site, visit):
    site.plant("potato", dry)
    visitor = visit(site)
    page = visitor.open("/field/?id=north")
    press(page, "Choose the soil")
    page.get_by_label("Soil", exact=True).select_option(label="Sand")
    save(site, page)
    page.get_by_role("link", name="Give the station's location").tap()
    press(page, "Give the station's location")
    page.get_by_label("Latitude").fill("-15.79")
    page.get_by_label("Longitude").fill("-47.93")
    page.get_by_label("Elevation (m)").fill("1160")
    assert visitor.audit() == []
    save(site, page)
    station = site.read(stations.get, "north")
    assert (station.latitude, station.elevation, station.forecast) == (-15.79, 1160, False)
    expect(page.get_by_role("button", name="Turn on the forecast")).to_be_visible()

    visitor.open().get_by_role("link", name=re.compile(r"Water Irrigate today: \d+ mm")).tap()
    water = page.get_by_role("region", name="Water")
    expect(water).to_contain_text("Hargreaves")
    expect(water).to_contain_text("assumes no rain")
    expect(water.locator(".recharts-line-curve")).to_have_count(3)  # the refill line, the reserve and the probe
    assert visitor.audit() == []


def test_a_jump_of_the_probe_leads_to_that_days_irrigation_in_inches_and_the_report_totals_it(new_site, visit):
    watered = times.parse("2025-04-18T10:00", ZONE)

    def weather(time):
        temperature, humidity, soil, light = dry(time)
        return temperature, humidity, soil - 200 * (time > watered), light

    site = new_site(units="f")
    site.plant("potato", weather, soil="loam")
    site.change(configure, "north", latitude=-15.79)
    site.record("north", "rain", date=date(2025, 4, 12), value=12.7)
    site.work()
    visitor = visit(site)
    page = visitor.open()
    expect(page.get_by_text("Was the field watered?")).to_be_visible()
    press(page, "Add irrigation")
    page.get_by_label("Irrigation (in)").fill("1")
    save(site, page)
    added = site.read(records.every)[-1]
    assert (added.kind, added.date, added.value) == ("irrigation", date(2025, 4, 18), 25.4)
    expect(page.get_by_role("img", name="Water")).to_be_visible()
    expect(page.get_by_text("Was the field watered?")).to_have_count(0)

    sheet = visitor.open("/field/report/?id=north").get_by_role("region", name="Water")
    expect(sheet).to_contain_text("Rain0.5 inIrrigation1 in")
    rain, irrigation = (sheet.locator(f"[data-bar={kind}]:visible").bounding_box() for kind in ("rain", "irrigation"))
    assert irrigation["height"] == pytest.approx(2 * rain["height"], abs=1)
    assert visitor.audit() == []
