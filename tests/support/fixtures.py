"""Real servers and a station, as fixtures. RabbitMQ is slow to start, so one serves the whole session."""

import pytest

from tests.support.serial import Station
from tests.support.servers import Mosquitto, Rabbit, Redis


@pytest.fixture(scope="session")
def shared_rabbit(tmp_path_factory):
    with Rabbit(tmp_path_factory.mktemp("rabbit")) as server:
        yield server


@pytest.fixture
def rabbit(shared_rabbit):
    """A running broker with none of Dewline's queues."""
    if not shared_rabbit.running:
        shared_rabbit.launch()
    shared_rabbit.wait()
    shared_rabbit.clear()
    return shared_rabbit


@pytest.fixture
def amqp_url(rabbit):
    return rabbit.url


@pytest.fixture
def redis_server(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url


@pytest.fixture
def mosquitto(tmp_path_factory):
    with Mosquitto(tmp_path_factory.mktemp("mosquitto")) as server:
        yield server


@pytest.fixture
def station(tmp_path_factory):
    with Station(tmp_path_factory.mktemp("dev") / "ttyUSB0") as device:
        yield device
