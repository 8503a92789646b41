"""Hubs for a browser to visit: real ones behind the real server, on a clock that the test holds."""

import contextlib
import functools
import math
from datetime import date
from unittest import mock

import flask
import pytest
import uvicorn
from playwright.sync_api import expect

from dewline import fields, times
from dewline.agronomy.crops import Crops
from dewline.fields import records
from dewline.formats import frame
from dewline.observations.derive import configure
from dewline.times import DAY, HOUR
from dewline.web import app, server
from scripts import dashboard
from tests.support.api import serving
from tests.support.farm import Farm
from tests.support.outside import OpenMeteo
from tests.support.servers import free_port

ZONE = "America/Sao_Paulo"
# Late enough in the day for tonight's outlook.
NOW = times.parse("2025-04-20T19:00", ZONE)
HARVEST = date(2025, 7, 1)


def _hour(time):
    return (time - 3 * HOUR) % DAY // HOUR


def dry(time):
    """From 19 °C at 02:00 to 25 °C at 14:00, and never wet."""
    warmth = math.cos(2 * math.pi * (_hour(time) - 14) / 24)
    return round(22 + 3 * warmth, 1), round(60 - 10 * warmth), 500 + _hour(time) % 3, round(500 + 400 * warmth)


def wet(time):
    """The same, but wet from 20:00 to 08:00, which is 2 for rust each night. A humid afternoon gives it away."""
    temperature, humidity, soil, light = dry(time)
    return temperature, humidity + 15 if 8 <= _hour(time) < 20 else 96, soil, light


def changeable(time):
    """Wet and dry spells, ending in a wet week."""
    days_ago = (NOW + 17 * HOUR - 1 - time) // DAY
    return (wet if days_ago < 8 or days_ago * 7 % 11 < 5 else dry)(time)


class Site(Farm):
    def __init__(self, folder, **flags):
        super().__init__(folder, **{"tz": ZONE, "port": free_port(), "backup.keep": 0} | flags)
        self.time = NOW
        self.url = f"http://127.0.0.1:{self.hub.settings.port}"

    def station(self, name, weather, days, until=NOW, report=None):
        """Hourly readings, except where `weather` gives None."""
        stamps = range(until - days * DAY, until + 1, HOUR)
        stamped = [(time, frame.encode(1, 0, *sample)) for time in stamps if (sample := weather(time))]
        self.send(self.lines(stamped, name), name, report=report)

    def change(self, function, *arguments, **values):
        with self.hub.db.write() as connection:
            return function(connection, *arguments, **values)

    def confirm(self, field, name, planted):
        self.change(fields.update, Crops(), field, name=name, planted=planted, harvest=HARVEST)

    def plant(self, crop, weather, days=12, **choices):
        """The station and field `north`, planted on the first whole day of readings."""
        self.station("north", weather, days)
        planted = times.to_datetime(NOW - (days - 1) * DAY, ZONE).date()
        self.change(fields.update, Crops(), "north", crop=crop, planted=planted, harvest=HARVEST, **choices)
        self.work()

    def record(self, field, kind, **values):
        self.change(records.add, Crops(), self.time, field, kind, **values)

    def read(self, function, *arguments):
        with self.hub.db.read() as connection:
            return function(connection, *arguments)

    def work(self, *jobs):
        self.hub.run_pending_jobs()
        for job in jobs:
            self.hub.engine.trigger(job)
            assert not [run for run in self.hub.engine.run_now([job]) if run.failed]

    @contextlib.contextmanager
    def served(self):
        require_dashboard()
        with (
            mock.patch.object(server, "create_app", self._create_app),
            mock.patch.object(uvicorn, "Config", functools.partial(uvicorn.Config, date_header=False)),
            serving(self.hub),
        ):
            yield self

    def _create_app(self, hub):
        """The page takes the hub's time from the Date header, so that must follow the test's clock too."""
        made = app.create_app(hub)

        @made.after_request
        def _(response):
            if flask.request.path.startswith("/api/"):  # with an old date, the browser would cache no script
                response.date = self.time / 1000
            return response

        return made


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def save(site, page):
    """Saves the open form, lets the hub work, and shows the outcome without waiting for a poll."""
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    site.work()
    page.reload()


@functools.cache
def require_dashboard():
    if not (app.DASHBOARD / "index.html").exists():
        pytest.skip("the dashboard is not built: run `python scripts/dashboard.py`")
    if not dashboard.is_current():
        pytest.fail("the built dashboard is older than its sources: run `python scripts/dashboard.py`")


@contextlib.contextmanager
def full_season(folder):
    """One field at high risk, with a gap, records, an alert, an outlook and a forecast."""
    gap = range(times.parse("2025-03-10", ZONE), times.parse("2025-03-12", ZONE))
    with OpenMeteo(lambda: NOW, wet) as meteo, Site(folder, **{"forecast.url": f"http://{meteo.host}"}) as site:
        report = {"host": "pi-north", "port": "/dev/ttyUSB0", "backlog": 12}
        site.station("north", lambda time: None if time in gap else changeable(time), 75, report=report)
        site.confirm("north", "River field", date(2025, 2, 6))
        site.record("north", "spray", date=date(2025, 3, 20), targets=["soybean_rust"], note="<b>Second</b> pass")
        site.record("north", "count", date=date(2025, 4, 10), targets=["caterpillar"], value=4)
        site.change(configure, "north", latitude=-15.79, longitude=-47.93)
        site.work("forecast", "ahead", "outlook", "alerts")
        with site.served():
            yield site
