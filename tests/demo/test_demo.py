import json
import signal
from datetime import date, timedelta

import pytest

from dewline import settings, times
from dewline.channels import MM_PER_TIP
from dewline.demo import command as demo
from dewline.errors import BadInput, Failure
from dewline.fields import first_field
from dewline.hub import Hub
from dewline.observations.consumers import HistoryConsumer
from dewline_edge.event import RawEvent
from tests.support.api import client_of, ok
from tests.support.bridges import Recorder
from tests.support.running import call, count, exported, get, start, wait_for
from tests.support.servers import free_port

NOW = times.parse("2026-01-20T15:07")


@pytest.fixture
def own(tmp_path):
    return demo.settings_within(settings.load(tmp_path, {}, tz="UTC"))


def rust(data):
    return [row for row in exported(data, "risk") if row["model"] == "soybean_rust"]


def test_days_after_its_last_start_it_serves_a_fresh_season_and_a_live_reading(tmp_path):
    data, port = tmp_path / "data", free_port()
    earlier = demo.settings_within(settings.load(data, {}))
    with demo.season_in(earlier, times.now() - 9 * times.DAY, afresh=True) as season, Hub(earlier) as hub:
        HistoryConsumer(hub.db, earlier, first_field("soybean")).store(demo.past_events(season)[:1])
    # A real set-up, of which the demo must use nothing.
    real = f'serial = "/dev/ttyACM0"\namqp_url = "amqp://127.0.0.1:{free_port()}"\n'
    (data / "dewline.toml").write_text(real)
    (data / "dewline.db").write_text("the real one")
    started = times.now()

    with start(data, "demo", "--port", port) as process:

        def live():
            both_streams = get(port, "/health") and count(data / "demo", "streams WHERE lines > 0") == 2
            return both_streams and get(port, "/stations/demo/latest")

        assert times.parse(wait_for(live, "a live reading", process)["time"]) > started
        process.child.send_signal(signal.SIGTERM)
        assert process.child.wait(30) == 0

    assert "WARNING" not in process.output()
    (station,) = json.loads(call(data / "demo", "status", "--json").stdout)["stations"]
    assert (station["id"], station["simulated"], station["rejected"]) == ("demo", True, 0)
    days = rust(data / "demo")
    assert len(days) in (56, 57)  # after noon, tomorrow's wetness day has begun
    assert {day["level"] for day in days} == {"unknown", "low", "moderate", "high"}
    assert {path.name for path in data.iterdir()} == {"dewline.toml", "dewline.db", "demo"}
    assert (data / "dewline.db").read_text() == "the real one"


@pytest.mark.parametrize(
    ("end", "zone"),
    [
        ("2026-01-20T11:59", "America/Sao_Paulo"),
        ("2026-03-30T12:01", "Europe/Lisbon"),
        ("2026-07-01T02:00", "Asia/Kolkata"),
    ],
)
def test_rain_has_just_washed_off_a_spray_under_high_risk_wherever_and_whenever_it_starts(end, zone, tmp_path):
    own = demo.settings_within(settings.load(tmp_path, {}, tz=zone))
    now, today = times.parse(end, zone), date.fromisoformat(end[:10])
    with demo.season_in(own, now, afresh=True) as season, Hub(own, lambda: now) as hub:
        demo.fill(hub, season)
        api = client_of(hub)
        field, timeline = (
            ok(api.get(f"/api/v1/fields/demo{part}"))
            for part in ("", "/timeline?from=" + str(today - timedelta(days=40)))
        )
    targets = {each["id"]: each for each in field["targets"]}
    assert (field["level"], field["stage"], targets["whitefly"]["cover"]) == ("high", "R3", "covered")
    assert "of rain ended the cover" in field["headline"]
    assert targets["stink_bug"]["seen"][0]["value"] == 0.5
    assert field["water"]["level"] != "unknown"
    [covers] = [each["covers"] for each in timeline["targets"] if each["id"] == "soybean_rust"]
    assert [each["ends_by"] for each in covers] == ["rain", "rain"]
    levels = [day["level"] for day in rust(own.data)]
    assert levels[-1] == "high"
    assert "high" not in levels[-12:-4]


def test_its_gauge_has_had_rain_and_its_station_has_learnt_that_the_sensor_reads_low(own):
    with demo.season_in(own, NOW, afresh=True) as season, Hub(own, lambda: NOW) as hub:
        demo.fill(hub, season)
        station = ok(client_of(hub).get("/api/v1/stations/demo"))
    assert "In fog this sensor reads 93 %, so leaves count as wet from 85 %" in station["wetness"]
    assert not [each for each in station["notices"] if "rain" in each["kind"]]
    hours = exported(own.data, "hourly")
    assert {hour["wet_from"] for hour in hours if hour["wet"] == "1"} == {"rain", "humidity"}
    tips = season.sample(NOW).tips - season.sample(season.start).tips
    assert sum(float(hour["rain"] or 0) for hour in hours) == pytest.approx(tips * MM_PER_TIP, abs=0.1)
    assert tips > 300


def test_a_folder_that_is_not_the_demos_is_never_emptied(own):
    own.data.mkdir()
    (own.data / "dewline.db").write_text("somebody's")
    with pytest.raises(BadInput, match="not the demo's"), demo.season_in(own, NOW, afresh=True):
        pass
    assert [path.name for path in own.data.iterdir()] == ["dewline.db"]


def test_a_second_demo_does_not_empty_the_first(own):
    with demo.season_in(own, NOW, afresh=True):
        (own.data / "dewline.db").touch()
        with pytest.raises(Failure, match="already running"), demo.season_in(own, NOW, afresh=True):
            pass
        assert (own.data / "dewline.db").exists()


def test_a_restarted_bridge_sends_the_same_season_and_not_a_second_one(own):
    with demo.season_in(own, NOW, afresh=False) as first:
        pass
    with demo.season_in(own, NOW + 3 * times.DAY, afresh=False) as second:
        assert demo.past_events(second) == demo.past_events(first)


def test_the_season_waits_for_the_broker_and_everything_sent_is_marked(own):
    hub = Recorder(failure="down")
    with demo.season_in(own, NOW, afresh=False) as season:
        transport = demo.Simulated(hub, season)
    event = RawEvent("demo", "live", "boot", [])
    with pytest.raises(ConnectionError):
        transport.send(event, live=True)
    hub.failure = None
    transport.send(event, live=True)
    transport.send(event, live=True)
    assert hub.lines() == [line for past in demo.past_events(season) for line in past.lines]
    assert all(sent.report["simulated"] for sent in hub.events)


@pytest.mark.parametrize(
    ("arguments", "complaint"), [(["--host", "0.0.0.0"], "DEWLINE_PASSWORD"), (["--bridge"], "DEWLINE_AMQP_URL")]
)
def test_it_says_what_an_option_needs(arguments, complaint, tmp_path):
    done = call(tmp_path, "demo", *arguments)
    assert done.returncode == 2
    assert complaint in done.stderr
