"""The Import page: what it asks, what it warns of, and the values that it then stores."""

import json

import pytest
from playwright.sync_api import expect

from dewline import times
from dewline.times import DAY, HOUR
from tests.dashboard.sites import NOW, ZONE, dry, press
from tests.support import weather

HOURS = range(NOW - 3 * DAY, NOW, HOUR)
AIR = [dry(time)[:2] for time in HOURS]


def upload(visitor, name, lines):
    page = visitor.open("/import/")
    text = "".join(f"{line}\n" for line in lines)
    page.get_by_label("Choose a file").set_input_files({"name": name, "mimeType": "", "buffer": text.encode()})
    return page


def store(page):
    press(page, "Import")
    expect(page.get_by_text("The file is imported")).to_be_visible()


def stored_air(site):
    return list(zip(site.column("readings", "temperature"), site.column("readings", "humidity"), strict=True))


def local_table(rows=AIR):
    """Its times are on the station's clock, and do not say so."""
    stamps = (f"{times.to_datetime(time, ZONE):%Y-%m-%d %H:%M}" for time in HOURS)
    return ["time,temperature,humidity", *(f"{stamp},{t},{h}" for stamp, (t, h) in zip(stamps, rows, strict=True))]


THINGSPEAK = [
    "created_at,entry_id,field1,field2",
    *(f"{times.iso(time)},{n},{t},{h}" for n, (time, (t, h)) in enumerate(zip(HOURS, AIR, strict=True), 1)),
]
JSON_LINES = [
    json.dumps({"created_at": times.iso(time), "field2": h, "field1": t})
    for time, (t, h) in zip(HOURS, AIR, strict=True)
]


@pytest.mark.parametrize("lines", [THINGSPEAK, JSON_LINES], ids=["table", "json"])
def test_columns_are_chosen_by_name_and_sight(site, visit, lines):
    visitor = visit(site)
    page = upload(visitor, "feeds.txt", lines)
    expect(page.get_by_label("field1")).to_have_accessible_description(" · ".join(str(t) for t, _ in AIR[:3]))
    page.get_by_label("field2").select_option(label="Temperature")  # a mistake, which the next choice undoes
    page.get_by_label("field1").select_option(label="Temperature")
    page.get_by_label("field2").select_option(label="Humidity")
    expect(page.locator("figure:has(.recharts-line-curve)")).to_have_count(2)
    assert visitor.audit() == []
    store(page)
    assert stored_air(site) == AIR


def test_one_of_several_sensors_is_chosen(site, visit):
    lines = [
        json.dumps({"time": times.iso(time), "model": "Nexus-TH", "id": sensor, "temperature_C": t, "humidity": h})
        for time, air in zip(HOURS, AIR, strict=True)
        for sensor, (t, h) in [(7, (5.5, 33)), (181, air)]
    ]
    page = upload(visit(site), "radio.jsonl", lines)
    page.get_by_role("checkbox", name="181").check()
    expect(page.get_by_role("table")).to_be_visible()
    store(page)
    assert stored_air(site) == AIR


def test_a_column_in_doubt_is_read_once_its_unit_is_chosen(site, visit):
    header, *rows = local_table()
    page = upload(visit(site), "hill.csv", [f"{header},wind", *(f"{row},36" for row in rows)])
    expect(page.get_by_text("It is not read until you say what it is in.")).to_be_visible()
    page.get_by_label("wind is in").select_option(label="km/h")
    store(page)
    assert set(site.column("readings", "wind")) == {10}


def test_a_file_with_no_times_is_asked_about_and_the_answers_outlast_a_reload(site, visit):
    visitor = visit(site)
    page = upload(visitor, "log.txt", [f"Temperature: {t} C Humidity: {h} %" for t, h in AIR])
    page.get_by_label("Start of the first line").fill("2025-04-17T19:00")
    expect(page.get_by_text("Give the time between two readings")).to_be_visible()
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()

    page.get_by_label("Time between readings").press_sequentially("a while")
    expect(page.get_by_role("alert").filter(has_text="a while")).to_contain_text("The time between readings is")
    visitor.allow_errors("400")
    page.get_by_label("Time between readings").fill("1h")
    page.get_by_label("Station", exact=True).fill("Várzea")
    page.reload()
    expect(page.get_by_label("Station", exact=True)).to_have_value("varzea")
    expect(page.get_by_role("table")).to_be_visible()

    page.get_by_label("Station", exact=True).fill("Hill top")
    page.get_by_role("button", name="Import", exact=True).click(force=True)  # at once, as a thumb would
    expect(page.get_by_text("The file is imported")).to_be_visible()
    stored = [(row["station"], times.parse(row["time"])) for row in site.export("readings")]
    assert stored == [("hill-top", time) for time in HOURS]


def test_a_copy_of_an_imported_file_is_asked_about(site, visit):
    visitor = visit(site)
    store(upload(visitor, "north.csv", local_table()[:40]))
    page = upload(visitor, "north (1).csv", local_table())
    expect(page.get_by_text("This file repeats north.csv, which the station north already has.")).to_be_visible()
    page.get_by_label("Station", exact=True).select_option("north")
    store(page)
    assert [row["station"] for row in site.export("readings")] == ["north"] * len(HOURS)


def test_an_unhealthy_import_says_why_wherever_it_is_shown(site, visit):
    lines = local_table([("<b>err</b>", "?!") if n % 4 else air for n, air in enumerate(AIR)])
    visitor = visit(site)
    page = upload(visitor, "north.csv", lines)
    warning, raw = page.get_by_text("75 % of its readings are rejected"), page.get_by_text(lines[2], exact=True)
    expect(warning).to_be_visible()
    expect(raw).to_be_visible()
    press(page, "Import")
    expect(page.get_by_text("The file is imported, but check what follows.")).to_be_visible()
    for path in ("/import/", "/station/?id=north"):
        visitor.open(path)
        expect(warning).to_be_visible()
        expect(raw).to_be_visible()
        assert visitor.audit() == []


def test_a_file_that_ends_in_days_of_nan_shows_its_last_line(site, visit):
    lines = local_table(AIR[:20] + [("nan", "nan")] * 52)
    page = upload(visit(site), "north.csv", lines)
    expect(page.get_by_text("Its last 52 lines")).to_contain_text(lines[-1])


def test_correcting_the_zone_offers_to_move_the_readings_that_stated_none(site, visit):
    visitor = visit(site)
    page = upload(visitor, "north.csv", local_table())
    page.get_by_label("Time zone").fill("Asia/Tokyo")
    store(page)
    earlier = NOW - 30 * DAY
    page = upload(visitor, "north.txt", ["time,temperature,humidity", f"{times.iso(earlier)},20,60"])
    store(page)

    visitor.open("/station/?id=north")
    page.get_by_role("region", name="Settings").get_by_role("button", name="Edit").click()
    page.get_by_label("Time zone").fill(ZONE)
    press(page, "Save")
    expect(page.get_by_text("1 imported file states no time zone, and was read in Asia/Tokyo.")).to_be_visible()
    press(page, f"Read again in {ZONE}")
    expect(page.get_by_text("states no time zone")).to_have_count(0)
    assert [times.parse(row["time"]) for row in site.export("readings")] == [earlier, *HOURS]


def test_a_file_says_what_it_overlaps_and_gains_its_skipped_rain_when_read_again(site, visit, tmp_path):
    site.station("north", dry, 1)
    site.work()
    file = weather.table(tmp_path / "hill.csv", HOURS, lambda time: (*dry(time)[:2], 0.5), "temp,humidity,rain_mm")
    visitor = visit(site)
    page = visitor.open("/import/")
    page.get_by_label("Choose a file").set_input_files(file)
    page.get_by_label("Station", exact=True).fill("north")
    expect(page.get_by_text("the station has its own live readings")).to_be_visible()
    expect(page.get_by_role("row").nth(1)).to_contain_text("0.5 mm")
    assert visitor.audit() == []

    page.get_by_text("What is in each column").tap()
    page.get_by_label("rain_mm").select_option(label="Skip")
    expect(page.get_by_text("Temperature, Humidity", exact=True)).to_be_visible()
    press(page, "Import")
    expect(page.get_by_text("The file is imported.")).to_be_visible()
    expect(page.get_by_text("the station has its own live readings")).to_be_visible()
    assert not any(site.column("readings", "rain"))

    press(page, "Read again")
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("What is in each column").tap()
    dialog.get_by_label("rain_mm").select_option(label="Rain")
    press(dialog, "Read again")
    expect(dialog.get_by_role("status")).to_contain_text("Rain: 72 values gained.")
    assert visitor.audit() == []
    assert sum(filter(None, site.column("readings", "rain"))) == 36
