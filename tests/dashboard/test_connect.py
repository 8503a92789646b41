"""Adding a station in the browser, up to its first reading."""

import urllib.request

import pytest
from playwright.sync_api import expect

from dewline import stations
from dewline.web import push
from tests.support.bridges import FakeClock

UPLOAD = "PASSKEY=0A1B2C3D&dateutc=now&tempinf=71.6&temp1f=68&humidity1=45&temp2f=50.9&humidity2=88&yrain_piezo=4.1"


@pytest.fixture
def site(new_site, monkeypatch):
    clock = FakeClock()
    monkeypatch.setattr(push, "SystemClock", lambda: clock)
    site = new_site()
    clock.booted = site.time - clock.now
    return site


def add_station(page, way):
    page.get_by_role("link", name="Add a station").click()
    page.get_by_role("radio", name=way).click()
    page.get_by_label("Station id").fill("vines")
    page.get_by_role("button", name="Add the station").click()
    arrival = page.get_by_role("region", name="First reading")
    expect(arrival).to_contain_text("Waiting for the first line")
    return arrival


def test_a_console_is_set_up_and_its_sensor_in_the_crop_is_chosen(site, visit):
    visitor = visit(site)
    arrival = add_station(page := visitor.open(), "Weather console")
    expect(page.get_by_text("no console can reach it")).to_be_visible()
    page.get_by_role("button", name="Make its token").click()
    path = page.locator("dd", has_text="/push/").inner_text()
    expect(page.locator("dd", has_text=str(site.hub.settings.port))).to_be_visible()
    page.get_by_role("radio", name="Ambient").click()
    expect(page.locator("dd", has_text="/push/")).to_have_text(f"{path}?")

    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(site.url + path, UPLOAD.encode()).close()
    expect(arrival).to_contain_text("has no outdoor sensor, only extra ones")
    expect(arrival).to_contain_text("PASSKEY=***&dateutc=now")
    expect(arrival).not_to_contain_text("Readings are arriving.")
    expect(page.get_by_role("option", name="Channel 2")).to_have_text("Channel 2: 10.5 °C")
    page.get_by_label("Temperature and humidity").select_option("temp2f")
    page.get_by_role("button", name="Use these sensors").click()
    expect(arrival).to_contain_text("Readings are arriving.")
    expect(arrival).to_contain_text("88 %")
    assert visitor.audit() == []
    arrival.get_by_role("link", name="Open the station").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("vines")
    expect(page.get_by_label("Temperature and humidity")).to_have_value("temp2f")


def test_a_line_from_a_port_that_is_not_understood_is_shown_with_the_reason(site, visit):
    arrival = add_station(page := visit(site).open("/stations/"), "USB cable")
    expect(page.get_by_text("dewline run --serial auto --station vines")).to_be_visible()
    site.send(site.lines([(site.time, b'{"temperature": 2')], "vines"), "vines")
    expect(arrival).to_contain_text("the JSON is cut short or damaged")
    expect(arrival).to_contain_text('{"temperature": 2')
    site.send(site.lines([(site.time + 1, b'{"temperature": 21.5}')], "vines"), "vines")
    expect(arrival).to_contain_text("21.5 °C")


def test_a_topic_is_set_and_a_wrong_one_is_refused(site, visit):
    visitor = visit(site)
    add_station(page := visitor.open("/stations/"), "MQTT")
    expect(page.get_by_text("Nothing will arrive until the hub has the setting")).to_be_visible()
    for topic, answer in (("vines#", page.locator("input:invalid:focus")), ("vines/#", page.get_by_text("Saved"))):
        page.get_by_label("MQTT topic").fill(topic)
        page.get_by_role("button", name="Listen to this topic").click()
        expect(answer).to_be_visible()
    assert site.read(stations.get, "vines").topic == "vines/#"
    page.get_by_role("radio", name="A file").click()
    expect(page.locator("main a[href='/import/']")).to_be_visible()
