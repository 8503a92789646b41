"""When leaves are wet: what a station has learnt, why each hour was wet, and what to do about a failed sensor."""

import pytest
from playwright.sync_api import expect

from dewline import stations, times
from dewline.times import DAY, HOUR
from tests.dashboard.sites import NOW, ZONE, dry, press, wet
from tests.support import weather
from tests.support.bridges import running


@pytest.fixture
def reads_low(site):
    """A station whose sensor reads 93 % in fog, with a worker that follows each change."""
    site.station("north", lambda time: (*weather.foggy(time, error=-7), 500, 500), 8)
    site.work()
    with running(site.hub.engine.serve):
        yield site


def test_a_learnt_threshold_outlasts_other_settings_and_can_be_set_by_hand_and_back(reads_low, visit):
    visitor = visit(reads_low)
    page = visitor.open("/station/?id=north")
    card = page.get_by_role("region", name="When leaves are wet")
    expect(card).to_contain_text("93 %")
    expect(card).to_contain_text("85 %")

    press(page, "Edit")
    page.get_by_label("Time zone").fill("America/Manaus")
    press(page, "Save")
    expect(page.get_by_text("America/Manaus")).to_be_visible()
    assert not reads_low.read(stations.get, "north").wet_rh_by_hand

    press(card, "Change the threshold")
    page.get_by_role("radio", name="Set by hand").tap()
    page.get_by_label("Wet from a humidity of").fill("88")
    assert visitor.audit() == []
    press(page, "Save")
    expect(card).to_contain_text("Set by hand")
    expect(card).to_contain_text("88 %")

    press(card, "Change the threshold")
    page.get_by_role("radio", name="Learnt by the station").tap()
    press(page, "Save")
    expect(card).to_contain_text("85 %")


def test_a_new_humidity_sensor_starts_the_learning_afresh_until_that_is_taken_back(reads_low, visit):
    page = visit(reads_low).open("/station/?id=north")
    card = page.get_by_role("region", name="When leaves are wet")
    press(card, "I changed the humidity sensor")
    page.get_by_label("When it was fitted").fill("2025-04-19T15:00")
    press(page, "Save")
    expect(card).to_contain_text("Learning")
    press(page, "Remove: Humidity: new sensor")
    press(page, "Remove")
    expect(card).to_contain_text("85 %")


def test_a_night_says_which_hours_rain_wetted_and_which_humid_air(site, visit):
    shower = times.parse("2025-04-18T15:10", ZONE)
    moments = range(NOW - 4 * DAY, NOW + 1, HOUR // 4)
    weather.stream(site, moments, lambda time: weather.frame(*wet(time)[:2], tips=10 * (time > shower)))
    visitor = visit(site)
    day = visitor.open("/field/?id=north&day=2025-04-19").get_by_role("dialog")
    spells = day.get_by_role("list", name="Why leaves were wet").get_by_role("listitem")
    expect(spells).to_have_text(["15:00–16:00 Rain", "20:00–08:00 Humid air"])
    day.get_by_text("Hour by hour").tap()
    expect(day.get_by_role("row", name="15:00")).to_contain_text("2.8 mm")
    assert visitor.audit() == []


def test_a_leaf_sensor_decides_from_the_threshold_that_is_set_for_it(site, visit):
    def line(time):
        return weather.frame(*dry(time)[:2], leaf=614 if wet(time)[1] == 96 else 1023)  # 40 % at night

    weather.stream(site, range(NOW - 3 * DAY, NOW + 1, HOUR), line)
    visitor = visit(site)
    page = visitor.open("/station/?id=north")
    press(page, "Change the threshold")
    page.get_by_label("The leaf sensor is wet from").fill("30")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    site.work()
    spells = visitor.open("/field/?id=north&day=2025-04-19").get_by_role("list", name="Why leaves were wet")
    expect(spells).to_have_text("20:00–08:00 Leaf sensor")


def test_a_sensors_days_are_struck_out_and_brought_back(site, visit):
    def hours_without_humidity():
        site.work()
        return [row["time"][:13] for row in site.export("hourly") if not row["humidity"]]

    site.station("north", wet, 5)
    site.work()
    visitor = visit(site)
    page = visitor.open("/station/?id=north")
    press(page, "Strike out days")
    page.get_by_label("Channel").select_option(label="Humidity")
    page.get_by_label("First day").fill("2025-03-17")
    page.get_by_label("Last day").fill("2025-03-18")
    press(page, "Strike out")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("no readings in that range")
    assert visitor.audit() == []
    page.get_by_label("First day").fill("2025-04-17")
    page.get_by_label("Last day").fill("2025-04-18")
    press(page, "Strike out")
    card = page.get_by_role("region", name="Failed sensors")
    expect(card.get_by_role("listitem")).to_contain_text("Humidity17 Apr 2025 – 18 Apr 2025")
    struck = hours_without_humidity()
    assert (struck[0], len(struck)) == ("2025-04-17T03", 48)

    card.get_by_role("button", name="Undo").tap()
    press(page.get_by_role("dialog"), "Undo")
    expect(card).to_contain_text("No day is struck out.")
    assert hours_without_humidity() == []
    visitor.allow_errors("400")
