"""The pages follow the hub's table of channels, and show a station only the channels that it has."""

from playwright.sync_api import expect

from dewline import times
from dewline.stations import calibrations
from dewline.times import HOUR
from tests.dashboard.sites import NOW, dry

SNOW = {"id": "snow", "name": "Snowfall", "unit": "cm", "low": 0, "high": 99, "summary": "sum", "decimals": 1}
SNOW |= {"calibration": "offset", "max_offset": 1, "points": []}


def add_snow(route):
    """Answers as a hub would whose station has a channel that no dashboard code has heard of."""
    url = route.request.url
    body = route.fetch(url=url.replace("channel=snow", "channel=light")).json()
    if "/channels?" in url:
        body["items"].append(SNOW)
    if "channel=snow" in url:
        step = {"min": None, "max": None, "flagged": False, "flagged_value": None}
        totals = {4: 0, 3: 1.5, 2: None, 1: 2.5}
        points = [step | {"time": times.iso(NOW - ago * HOUR), "mean": total} for ago, total in totals.items()]
        body |= {"channel": "snow", "step": 3600, "points": points}
    for station in body.get("stations", [body]):
        if "channels" in station:
            station["channels"].append("snow")
        if "latest" in station:
            station["latest"]["snow"] = 0.4
    route.fulfill(json=body)


def test_a_new_summed_channel_is_shown_and_drawn_as_bars_with_its_gap(site, visit):
    site.station("north", dry, 1)
    site.work()
    visitor = visit(site)
    visitor.page.route("**/api/**", add_snow)
    page = visitor.open()
    expect(page.get_by_role("region", name="Now", exact=True)).to_contain_text("Snowfall0.4 cm")

    visitor.open("/history/?range=day").get_by_role("radio", name="Snowfall").tap()
    expect(page.get_by_role("cell")).to_have_text(["4 cm", "2.5 cm"])
    bars = page.locator(".bars rect")
    expect(bars).to_have_count(3)
    none, less, more = (bar.bounding_box()["height"] for bar in bars.all())
    assert 0 < none < less < more
    assert visitor.audit() == []

    visitor.open("/station/?id=north").get_by_role("button", name="Calibrate").tap()
    page.get_by_role("radio", name="Snowfall").tap()
    expect(page.get_by_label("Offset (cm)")).to_be_visible()
    page.unroute_all(behavior="ignoreErrors")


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
