import logging
import os
import signal
from types import SimpleNamespace

import pytest
import redis

from dewline import stores, times
from dewline.errors import BadInput
from dewline.observations.redis import KEPT, REST_SECONDS, RedisLive
from tests.support.consumers import Consumers, event
from tests.support.servers import PASSWORD


@pytest.fixture
def clock():
    return SimpleNamespace(now=0.0)


@pytest.fixture
def hub(tmp_path, redis_url, clock):
    with Consumers(tmp_path, RedisLive(redis_url, now=lambda: clock.now)) as consumers:
        consumers.history.store([event(1)])
        yield consumers


@pytest.fixture
def client(redis_url):
    with redis.Redis.from_url(redis_url, protocol=2) as connected:
        yield connected


def numbers(hub):
    return [reading.n for reading in hub.recent(times.HOUR)]


def commands(client):
    counts = client.info("commandstats")
    return sum(each["calls"] + each["rejected_calls"] for name, each in counts.items() if name != "cmdstat_info")


def test_a_reading_is_served_before_sqlite_has_it_and_is_the_same_afterwards(hub):
    hub.live.store([event(3, t=-0.1), event(2)])
    early = hub.recent(times.HOUR)
    assert [reading.n for reading in early] == [1, 2, 3]
    assert hub.recent() == early[-1:]
    hub.history.store([event(3, t=-0.1), event(2)])
    assert hub.recent(times.HOUR) == early


def test_a_new_stations_first_reading_is_cached_even_if_the_live_side_hears_it_first(hub):
    hub.live.store([event(7, station="south")])
    assert [reading.n for reading in hub.recent(station="south")] == [7]
    hub.history.store([event(7, station="south")])
    assert [reading.n for reading in hub.recent(times.HOUR, "south")] == [7]


def test_another_process_sees_each_new_reading_and_an_unchanged_poll_costs_no_command(hub, client, tmp_path, redis_url):
    with Consumers(tmp_path, RedisLive(redis_url)) as server:
        for n in (2, 3):
            hub.live.store([event(n)])
            assert numbers(server)[-1] == n
            before = commands(client)
            assert [server.recent()[0].n for _ in range(10)] == [n] * 10
            assert commands(client) == before


def test_what_redis_holds_is_bounded_and_expires(hub, client):
    hub.live.store([event(*range(2, 600)), event(*range(600, 1200))])
    (key,) = client.keys()
    assert client.zcard(key) == KEPT
    assert 0 < client.ttl(key) <= 3600
    assert numbers(hub)[-1] == 1199


def test_a_redis_that_refuses_commands_is_left_alone_for_a_while_and_taken_up_again(hub, client, clock, caplog):
    caplog.set_level(logging.INFO)
    client.execute_command("ACL", "SETUSER", "default", "-@read", "-@write")
    announced = hub.events(stores.latest)
    hub.live.store([event(2)])
    assert hub.events(stores.latest) == announced + 1
    assert "refused a command" in hub.store.problem()
    before = commands(client)
    hub.history.store([event(2)])
    hub.live.store([event(2)])
    assert numbers(hub) == [1, 2]
    assert commands(client) == before

    clock.now += REST_SECONDS
    assert numbers(hub) == [1, 2]
    client.execute_command("ACL", "SETUSER", "default", "+@all")
    clock.now += REST_SECONDS
    hub.live.store([event(3)])
    assert (numbers(hub), hub.store.problem()) == ([1, 2, 3], None)
    assert len(caplog.messages) == 2


def test_a_probe_finds_a_redis_that_can_only_be_read(hub, client):
    assert hub.store.probe() is None
    client.config_set("maxmemory", 1)
    assert "refused a command" in hub.store.probe()


def test_a_redis_that_hangs_is_given_up_on(hub, redis_server):
    assert numbers(hub) == [1]
    os.kill(redis_server.child.pid, signal.SIGSTOP)
    hub.history.store([event(2)])
    assert numbers(hub) == [1, 2]
    assert "cannot be reached" in hub.store.problem()


def test_a_redis_that_restarts_empty_leaves_no_hole(hub, redis_server, clock):
    hub.live.store([event(2)])
    hub.history.store([event(2)])
    redis_server.kill()
    redis_server.start()
    hub.live.store([event(3)])
    clock.now += REST_SECONDS
    hub.live.store([event(3)])
    assert numbers(hub) == [1, 2, 3]


@pytest.mark.parametrize("member", ["junk", "[1]", "7", '[2,9e99,"hot",1,1,1,1,1]'])
def test_something_else_under_a_key_is_not_served(hub, client, member):
    hub.live.store([event(2)])
    client.zadd(client.keys()[0], {member: 9e15})
    assert numbers(hub) == [1]
    assert "something else" in hub.store.problem()


@pytest.mark.parametrize(
    ("address", "trust", "problem"),
    [
        (lambda server: server.tls_url, True, None),
        (lambda server: server.tls_url, False, "certificate"),
        (lambda server: server.tls_url + "?ssl_cert_reqs=none", False, "certificate"),
        (lambda server: server.tls_url.replace("127.0.0.1", "localhost"), True, "certificate"),
        (lambda server: server.url.replace(PASSWORD, PASSWORD + "x"), False, "refused the user name or the password"),
    ],
)
def test_only_a_trusted_server_is_used_and_no_password_is_shown(
    tmp_path, redis_server, caplog, address, trust, problem
):
    caplog.set_level(logging.DEBUG)
    with Consumers(tmp_path, RedisLive(address(redis_server), redis_server.ca_file if trust else None)) as hub:
        hub.history.store([event(1)])
        hub.live.store([event(2)])
        assert numbers(hub) == ([1] if problem else [1, 2])
        assert problem in hub.store.problem() if problem else hub.store.problem() is None
        assert PASSWORD not in f"{hub.store.problem()}{caplog.text}"


def test_a_server_that_echoes_the_password_does_not_get_it_shown(tmp_path, redis_server, caplog):
    redis_server.kill()
    redis_server.command += ["--rename-command", "AUTH", ""]
    redis_server.start()
    with Consumers(tmp_path, RedisLive(redis_server.url)) as hub:
        hub.history.store([event(1)])
        assert numbers(hub) == [1]
        assert "unknown command" in hub.store.problem()
        assert PASSWORD not in hub.store.problem() + caplog.text


@pytest.mark.parametrize("url", ["redis://:123/s3cret@127.0.0.1", "redis://:s3cret@127.0.0.1?speed=s3cret"])
def test_a_malformed_address_is_refused_without_being_quoted(url):
    with pytest.raises(BadInput, match="must look like") as refusal:
        RedisLive(url)
    assert "s3cret" not in str(refusal.value)


def test_a_station_with_its_conditions_fits_a_plan_of_half_a_million_commands_a_month(hub, client, clock):
    hub.live.store([event(2)])
    before = commands(client)
    for n in range(3, 123):  # 20 minutes
        clock.now += 10
        hub.live.store([event(n)])
        if n % 6 == 0:
            hub.recent()
    assert (commands(client) - before) * 3 * 24 * 31 < 350_000
    assert client.ttl(client.keys()[0]) > 0
