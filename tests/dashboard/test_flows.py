"""What people do on the dashboard, checked on the page and in the hub."""

import csv
import re
from datetime import date

import pytest
from playwright.sync_api import expect

from dewline import fields, stations
from dewline.alerts import operations
from dewline.fields import records
from dewline.stations import calibrations
from dewline.times import DAY, HOUR
from tests.dashboard.sites import NOW, dry, press, wet
from tests.support.bridges import running
from tests.support.browser import DESKTOP
from tests.support.outside import Web


@pytest.fixture
def north(site):
    """A field at high risk of rust, with a worker that keeps its risk up to date."""
    site.station("north", wet, 8)
    site.work("alerts")
    with running(site.hub.engine.serve):
        yield site


def test_a_new_field_is_confirmed_with_its_crop_and_dates(north, visit):
    visitor = visit(north)
    page = visitor.open()
    press(page, "Confirm field")
    page.get_by_label("Name").fill("<i>Top</i> field")
    page.get_by_label("Crop").select_option(label="Potato")
    page.get_by_label("Planting date").fill("2025-04-14")
    page.get_by_label("Expected harvest").fill("2025-04-01")
    press(page, "Save")
    expect(page.locator("input:invalid")).to_have_accessible_name("Expected harvest")
    assert visitor.audit() == []
    page.get_by_label("Expected harvest").fill("2025-08-01")
    press(page, "Save")
    expect(page.get_by_role("article", name="<i>Top</i> field")).to_contain_text(
        "Potato · Sprouting (estimated) · planted 14 Apr 2025"
    )
    expect(page.get_by_role("button", name="Confirm field")).to_have_count(0)
    assert north.read(fields.get, "north").harvest == date(2025, 8, 1)


def test_a_field_is_added_and_deleted(north, visit):
    page = visit(north).open()
    press(page, "Add a field")
    page.get_by_label("Name").fill("Orchard")
    page.get_by_label("Crop").select_option("apple")
    page.get_by_label("Planting date").fill("2025-04-14")
    page.get_by_label("Expected harvest").fill("2025-10-01")
    expect(page.get_by_label("Station")).to_have_value("north")
    press(page, "Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("Orchard")
    press(page, "Edit field")
    press(page, "Delete field")
    press(page.get_by_role("dialog", name="Delete Orchard?"), "Delete field")
    expect(page.get_by_role("article")).to_have_count(1)
    assert [field.id for field in north.read(fields.every)] == ["north"]


def test_a_spray_takes_three_taps_and_can_be_taken_back(north, visit):
    visitor = visit(north)
    page = visitor.open()
    page.get_by_role("button", name="Add spray").tap()
    page.get_by_label("Asian soybean rust", exact=True).tap()
    page.get_by_role("button", name="Save").tap()
    expect(page.get_by_text("Spray saved")).to_be_visible()
    expect(page.locator("[data-level]")).to_have_text("Moderate risk")
    # The browser's own day is already the 21st.
    assert [(each.date, each.targets) for each in north.read(records.every)] == [(date(2025, 4, 20), ("soybean_rust",))]

    visitor.open("/field/?id=north").get_by_role("button", name="Remove: Spray, 20 Apr 2025").tap()
    press(page, "Remove")
    expect(page.locator("[data-level]")).to_have_text("High risk")


def test_a_count_takes_three_taps_and_its_number(north, visit):
    visitor = visit(north)
    page = visitor.open()
    page.get_by_role("button", name="Add count").tap()
    page.get_by_role("radio", name="Caterpillars", exact=True).tap()
    page.keyboard.type("25")
    assert visitor.audit() == []
    page.get_by_role("button", name="Save").tap()
    expect(page.get_by_role("link", name="Caterpillars")).to_contain_text("High")
    assert [(each.targets, each.value) for each in north.read(records.every)] == [(("caterpillar",), 25)]


def test_a_file_is_asked_about_previewed_imported_and_undone(site, visit):
    hours = range(NOW - 300 * DAY - 19 * HOUR, NOW - 292 * DAY, HOUR)
    text = "".join(f"{time // 1000},{wet(time)[1]},{wet(time)[0] * 1.8 + 32:.1f}\n" for time in hours)
    visitor = visit(site)
    page = visitor.open("/import/")
    page.get_by_label("Choose a file").set_input_files({"name": "hill.csv", "mimeType": "", "buffer": text.encode()})
    # The button is disabled anyway while the preview loads.
    expect(page.get_by_text("can be read in more than one way")).to_be_visible()
    visitor.wait_until_loaded()
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    for column, role in enumerate(["Time", "Humidity", "Temperature"], 1):
        page.get_by_label(f"Column {column}").select_option(label=role)
    page.get_by_role("combobox", name="Temperatures are in").select_option("f")
    expect(page.get_by_role("row", name="24 Jun 00:00:00")).to_contain_text("19.4 °C")
    assert visitor.audit() == []
    assert site.export("readings") == []

    press(page, "Import")
    expect(page.get_by_text("The file is imported.")).to_be_visible()
    assert len(site.export("readings")) == len(hours)
    page.get_by_role("link", name="See the risk").tap()
    expect(page.get_by_role("article")).to_contain_text("High riskAs of 2 Jul 2024")
    expect(
        page.get_by_role("region", name="Last 24 hours of data").locator(".recharts-line-curve").first
    ).to_be_visible()

    press(visitor.open("/import/"), "Undo")
    press(page.get_by_role("dialog"), "Undo")
    expect(page.get_by_text("Nothing yet.")).to_be_visible()
    assert site.export("readings") == []


def test_a_job_is_paused_run_by_hand_and_resumed(north, visit):
    visitor = visit(north, width=DESKTOP)
    page = visitor.open("/pipeline/")
    page.get_by_role("button", name="Job pests").click()
    job = page.get_by_role("dialog")
    press(job, "Pause")
    expect(job.get_by_role("status")).to_have_text("paused")
    assert north.hub.engine.store.look()[0]["pests"].paused
    press(job, "Run now")
    expect(job.get_by_text("By hand")).to_be_visible()
    assert visitor.audit() == []
    press(job, "Resume")
    expect(job.get_by_role("status")).to_contain_text("waiting for")


def test_advice_is_traced_back_to_the_readings(north, visit):
    visitor = visit(north, width=DESKTOP)
    page = visitor.open("/pipeline/")
    page.get_by_role("button", name="Asset advice").click()
    page.get_by_role("button", name="Lineage").last.click()
    expect(page.get_by_role("list", name="Lineage")).to_contain_text(re.compile(r"advice.*disease.*hourly.*readings"))
    assert visitor.audit() == []


def test_an_alert_is_snoozed_and_acknowledged_and_a_failing_target_shows(new_site, visit):
    with Web() as hook:
        hook.status = 500
        site = new_site(**{"alerts.targets": [f"json://{hook.host}/"]})
        site.station("north", wet, 4)
        site.work("alerts")
        visitor = visit(site)
        page = visitor.open("/alerts/")
        alert = page.get_by_role("article").filter(has_text="rust")
        press(alert, "Snooze")
        press(page, "4 hrs")
        expect(alert).to_contain_text("Snoozed until 20 Apr, 23:00")
        expect(alert).to_be_focused()
        press(alert, "Acknowledge")
        expect(alert).to_contain_text("Acknowledged 20 Apr, 19:00")
        expect(alert).to_be_focused()
        assert [each.acknowledged for each in site.read(operations.every) if each.kind == "risk"] == [NOW]
        press(page, "Send a test")
        expect(page.get_by_role("region", name="Delivery").get_by_role("status")).to_contain_text(
            re.compile(r"\b500\b")
        )
        assert visitor.audit() == []


def test_a_station_is_calibrated_in_fahrenheit_and_opts_in_and_out_of_the_forecast(new_site, visit):
    site = new_site(units="f")
    site.station("north", dry, 1)
    page = visit(site).open("/station/?id=north")
    press(page, "Calibrate")
    page.get_by_role("radio", name="Temperature").tap()
    page.get_by_label("Offset (°F)").fill("-1.8")
    press(page, "Save")
    expect(page.get_by_text("Temperature: -1.8 °F")).to_be_visible()
    assert [each.offset for each in site.read(calibrations.of, "north")] == [-1]

    press(page, "Turn on the forecast")
    expect(page.get_by_role("dialog")).to_contain_text("Open-Meteo")
    page.get_by_label("Latitude").fill("-15.79")
    page.get_by_label("Longitude").fill("0")
    press(page, "Save")
    expect(page.get_by_role("button", name="Turn off")).to_be_visible()
    station = site.read(stations.get, "north")
    assert (station.forecast, station.latitude, station.longitude) == (True, -15.79, 0)
    press(page, "Turn off")
    expect(page.get_by_role("button", name="Turn on the forecast")).to_be_visible()
    station = site.read(stations.get, "north")
    assert (station.forecast, station.latitude) == (False, -15.79)


def test_history_shows_gaps_compares_stations_keeps_its_view_and_downloads_it(site, visit):
    site.station("north", lambda time: None if 30 * HOUR <= NOW - time < 40 * HOUR else wet(time), 4)
    site.station("south", dry, 4)
    site.work()
    page = visit(site, width=DESKTOP).open("/history/?station=north&from=2025-04-18&to=2025-04-20")
    assert page.locator(".recharts-line-curve").first.get_attribute("d").count("M") == 2
    page.get_by_role("radio", name="Humidity").click()
    press(page, "Compare")
    page.get_by_role("button", name="south").click()
    expect(page).to_have_url(re.compile(r"station=north%2Csouth.*channel=humidity"))
    page.reload()
    expect(page.get_by_role("cell")).to_have_text(["65 %", "96 %", "50 %", "70 %"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Readings (CSV)").click()
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert [[row["station"] for row in rows].count(name) for name in ("north", "south")] == [38, 48]
    assert rows[0]["time"].startswith("2025-04-18T03:00")


def test_history_marks_a_flagged_value_and_keeps_it_out_of_the_extremes(site, visit):
    def spiked(time):
        return (45 if time == NOW - HOUR // 2 else 20 + time // 60_000 % 2, 70, 500, 500)

    site.measure(spiked, 2 * HOUR, start=NOW - 2 * HOUR, step=60_000)
    page = visit(site).open("/history/?range=hour")
    expect(page.locator("circle.flagged")).to_have_count(1)
    expect(page.get_by_role("cell")).to_have_text(["20 °C", "21 °C"])
