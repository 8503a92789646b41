"""The whole path, on real parts: a pty, the bridge, RabbitMQ, Redis, SQLite, the API and Chromium."""

from types import SimpleNamespace

import redis
from playwright.sync_api import expect

from dewline import times
from dewline.formats import frame
from dewline.times import DAY, HOUR
from dewline_edge.bridge import Bridge
from dewline_edge.broker import HISTORY, AmqpTransport
from tests.dashboard.sites import ZONE, require_dashboard, wet
from tests.support import running as command
from tests.support.bridges import FakeClock, running
from tests.support.recordings import LOGS
from tests.support.servers import free_port
from tests.support.waiting import until


class Counting(AmqpTransport):
    """Knows the last line that the broker has confirmed."""

    last = 0

    def send(self, event, *, live):
        super().send(event, live=live)
        self.last = max([self.last, *(line.n for line in event.lines)])


def test_a_serial_log_becomes_a_risk_level_on_the_page(visit, station, rabbit, redis_url, tmp_path):
    require_dashboard()
    port, data, now = free_port(), tmp_path / "hub", times.now()
    hub = command.start(
        data, "run", "--port", port, "--tz", ZONE, DEWLINE_AMQP_URL=rabbit.url, DEWLINE_REDIS_URL=redis_url
    )
    clock, transport = FakeClock(booted=now - 5 * DAY), Counting(rabbit.url)

    def play(time, line):
        clock.now, before = time - clock.booted, transport.last
        station.send(line + b"\r")
        until(lambda: transport.last > before, "the line to reach the broker", pause=0.002)

    with running(Bridge(tmp_path, "north", station.port, transport, clock=clock).run):
        station.wait_until_opened()
        # Rust needs nights, so the bridge's clock steps through four wet ones before the firmware's own recording.
        for time in range(now - 4 * DAY, now, HOUR):
            play(time, frame.encode(1, 0, *wet(time)))
        assert rabbit.waiting(HISTORY) >= 96

        with hub, redis.Redis.from_url(redis_url) as cache:
            command.wait_for(lambda: command.get(port, "/stations/north/latest"), "the first reading", hub)
            visitor = visit(SimpleNamespace(url=f"http://127.0.0.1:{port}"))
            page = visitor.open()
            for line in (LOGS / "firmware-dht22.log").read_bytes().splitlines():
                play(times.now(), line)
            expect(page.get_by_role("region", name="Now", exact=True)).to_contain_text("38 °C")
            # The job may have run on the first lines of the backlog, and would then wait a minute for the rest.
            until(lambda: command.get(port, "/stations/north")["lines"] == 96 + 3, "every line to be stored", pause=0.1)
            assert command.call(data, "jobs", "run", "hourly").returncode == 0
            expect(page.locator("[data-level]")).to_have_text("High risk")
            expect(page.get_by_role("article", name="north")).to_contain_text("Scout for rust now.")
            visitor.context.close()
            until(lambda: cache.keys("dewline:north:*"), "the reading to be in Redis")
            assert len(command.exported(data, "readings")) == 96 + 3
