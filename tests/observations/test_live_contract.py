"""What both live stores promise. Redis must keep these promises when it is down, too."""

import pytest

from dewline import stations, times
from dewline.formats import Reading
from dewline.observations.live import SqliteLive
from dewline.observations.redis import RedisLive
from dewline_edge.event import Line, RawEvent
from tests.support.consumers import START, Consumers, event
from tests.support.servers import free_port


@pytest.fixture(params=["sqlite", "redis", "redis that is down"])
def hub(request, tmp_path):
    if request.param == "sqlite":
        store = SqliteLive()
    elif request.param == "redis":
        store = RedisLive(request.getfixturevalue("redis_url"))
    else:
        store = RedisLive(f"redis://127.0.0.1:{free_port()}")
    with Consumers(tmp_path, store) as consumers:
        yield consumers


def deliver(hub, *events):
    hub.history.store(events)
    hub.live.store(events)


def numbers(readings):
    return [reading.n for reading in readings]


def test_a_station_with_no_reading_has_none(hub):
    deliver(hub, event())
    assert hub.recent(times.HOUR) == []


def test_the_latest_reading_is_as_it_was_decoded(hub):
    deliver(hub, event(1), event(2, t=-3.4, rh=""))
    assert hub.recent() == [Reading(2, START + 20_000, -3.4, soil_raw=2, light_raw=500)]


@pytest.mark.parametrize("temperature", [23.125, -0.125, 20.375])
def test_a_value_does_not_change_when_sqlite_takes_over(hub, temperature):
    line = Line(1, START, 0, True, b'{"temperature": %r, "humidity": 80}' % temperature)
    precise = RawEvent("north", "first", "boot-1", [line])
    hub.live.store([precise])
    cached = hub.recent()
    hub.history.store([precise])
    assert cached in ([], hub.recent())
    assert hub.recent()[0].temperature == pytest.approx(temperature, abs=0.0051)


def test_the_span_reaches_back_from_the_newest_reading(hub):
    deliver(hub, event(*range(1, 501)))
    assert numbers(hub.recent(20_000)) == [498, 499, 500]
    assert numbers(hub.recent(times.HOUR)) == list(range(140, 501))


def test_a_late_or_repeated_delivery_never_replaces_a_newer_reading(hub):
    for each in (event(3), event(1, 2), event(3), event(1)):
        deliver(hub, each)
        assert numbers(hub.recent()) == [3]
    assert numbers(hub.recent(times.HOUR)) == [1, 2, 3]


def test_what_only_the_history_side_received_is_served(hub):
    deliver(hub, event(1))
    hub.history.store([event(2)])
    deliver(hub, event(3))
    hub.history.store([event(4)])
    assert numbers(hub.recent(times.HOUR)) == [1, 2, 3, 4]


def test_readings_that_were_taken_back_are_not_served(hub):
    deliver(hub, event(1, 2))
    with hub.db.write() as connection:
        connection.execute("DELETE FROM readings WHERE n = 2")
        stations.expire_cache(connection, "north")
    assert numbers(hub.recent(times.HOUR)) == [1]


def test_stations_are_kept_apart(hub):
    deliver(hub, event(1), event(2, station="south"))
    assert (numbers(hub.recent()), numbers(hub.recent(station="south"))) == ([1], [2])
