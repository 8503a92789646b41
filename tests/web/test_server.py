import json
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import IncompleteRead
from types import SimpleNamespace

import pytest

from dewline.errors import Failure
from dewline.formats import frame
from dewline.times import HOUR, SECOND
from dewline.web.routes.history import DOWNLOADS_AT_ONCE
from dewline.web.routing import MAX_BODY
from dewline.web.server import THREADS, Server
from tests.support.api import PASSWORD, connect, serving
from tests.support.farm import START, Farm, fair
from tests.support.servers import free_port, listening
from tests.support.waiting import until

RAW = "/api/v1/export/raw"
LINES = 12_000
JSON = {"Content-Type": "application/json", "X-Requested-With": "test"}


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    """Its raw export is far more than the sockets between server and client can hold."""
    with Farm(tmp_path_factory.mktemp("farm"), port=free_port()) as farm:
        line = frame.encode(1, 0, *fair(START), error="x" * 900)
        for first in range(0, LINES, 4000):
            farm.send(farm.lines([(START + n, line) for n in range(first, first + 4000)]))
        yield farm


def status_of(server, path):
    with connect(server) as client:
        client.request("GET", path)
        with client.getresponse() as response:
            return response.status


def test_a_port_in_use_gets_one_sentence(farm):
    with socket.create_server(("127.0.0.1", farm.hub.settings.port)), pytest.raises(Failure, match=r"in use.*--port"):
        Server(farm.hub)


@pytest.mark.parametrize(
    ("flags", "path", "size", "status"),
    [
        ({}, "/api/v1/fields", 2**21, 413),
        ({}, "/api/internal/uploads?name=a.csv", 2**40, 413),
        ({"password": PASSWORD}, "/api/internal/uploads?name=a.csv", 2**21, 401),
    ],
)
def test_a_body_that_will_be_refused_is_refused_before_it_is_sent(tmp_path, flags, path, size, status):
    with Farm(tmp_path, port=free_port(), **flags) as farm, serving(farm.hub) as server, connect(server) as client:
        client.request("POST", path, headers={"Content-Length": str(size), "X-Requested-With": "test"})
        with client.getresponse() as response:
            assert (response.status, json.load(response)["status"]) == (status, status)


@pytest.mark.parametrize("body", [b"x" * 2**21, [b"x" * 2**20] * 2], ids=["whole", "chunked"])
def test_a_large_upload_from_a_caller_who_may_write_arrives_whole(farm, body):
    with serving(farm.hub) as server, connect(server) as client:
        client.request("POST", "/api/internal/uploads?name=a.csv", body, {"X-Requested-With": "test"})
        with client.getresponse() as response:
            assert json.load(response)["size"] == 2**21


def test_a_chunked_body_is_cut_off_at_the_limit(farm):
    with serving(farm.hub) as server, connect(server) as client:
        client.request("POST", "/api/v1/fields", headers=JSON | {"Transfer-Encoding": "chunked"})
        client.send(b"200000\r\n".ljust(2 * MAX_BODY))
        with client.getresponse() as response:
            assert response.status == 413


def test_idle_connections_and_unfinished_logins_hold_up_nobody(farm):
    with serving(farm.hub) as server, ExitStack() as stack:
        for _ in range(110):
            stack.enter_context(connect(server)).connect()
        for _ in range(THREADS):
            client = stack.enter_context(connect(server))
            client.request("POST", "/api/internal/session", b"{", JSON | {"Content-Length": "20"})
        assert status_of(server, "/api/v1/health") == 200


def test_more_idle_connections_than_the_server_takes_make_way_for_a_request(farm, monkeypatch):
    monkeypatch.setattr("dewline.web.server.MOST_CONNECTIONS", 20)
    monkeypatch.setattr("dewline.web.server.MOST_IDLE", 10)
    with serving(farm.hub) as server, ExitStack() as stack:
        for _ in range(30):
            stack.enter_context(connect(server)).connect()
        until(lambda: status_of(server, "/api/v1/health") == 200, "an answer", 10)


def test_a_connection_that_never_finishes_its_headers_is_dropped(farm, monkeypatch):
    monkeypatch.setattr("dewline.web.server.STALLED_SECONDS", 1)
    with serving(farm.hub) as server, connect(server) as client:
        client.send(b"GET / HT")
        assert client.sock.recv(1) == b""


def test_an_upload_that_stalls_is_refused_and_frees_its_thread(farm, monkeypatch):
    monkeypatch.setattr("dewline.web.server.STALLED_SECONDS", 1)
    with serving(farm.hub) as server, connect(server) as client:
        client.request("POST", "/api/internal/uploads?name=a.csv", b"x", JSON | {"Content-Length": str(2**21)})
        with client.getresponse() as response:
            assert response.status == 400


def stall(stack, server):
    """Start a download, and take no more of it than a small buffer holds."""
    client = stack.enter_context(connect(server))
    client.sock = socket.socket()
    client.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
    client.sock.connect((client.host, client.port))
    client.request("GET", RAW)
    return stack.enter_context(client.getresponse())


def test_slow_downloads_hold_up_neither_ingestion_nor_the_wal_nor_other_requests(farm):
    with serving(farm.hub) as server, ExitStack() as stack:
        downloads = [stall(stack, server) for _ in range(DOWNLOADS_AT_ONCE)]
        for at in range(START + HOUR, START + HOUR + 50 * SECOND, SECOND):
            farm.send(farm.lines([(at, frame.encode(1, 0, *fair(at)))], "south"), "south")
        with closing(sqlite3.connect(farm.hub.db.path, 0)) as connection:
            until(lambda: connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0), "an empty WAL")
        assert status_of(server, "/api/v1/stations/south/latest") == 200
        assert status_of(server, RAW) == 429
        assert downloads[0].read().count(b"\n") == 1 + LINES
        until(lambda: status_of(server, "/api/v1/export/hourly") == 200, "room for another download")


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="needs Linux")
def test_a_client_that_takes_nothing_is_dropped(farm, monkeypatch):
    monkeypatch.setattr("dewline.web.server.STALLED_SECONDS", 1)
    with serving(farm.hub) as server, ExitStack() as stack:
        for _ in range(DOWNLOADS_AT_ONCE):
            stall(stack, server)
        until(lambda: status_of(server, "/api/v1/export/hourly") == 200, "room for another download", pause=0.1)


def test_the_server_stops_in_the_middle_of_a_download_and_an_upload(farm):
    settings = farm.hub.settings
    server = SimpleNamespace(url=f"http://127.0.0.1:{settings.port}")
    command = [sys.executable, "-m", "dewline", "--data", settings.data, "serve", "--port", str(settings.port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process, ExitStack() as stack:
        stack.callback(process.kill)
        until(lambda: listening(settings.port), "the server")
        upload = stack.enter_context(connect(server))
        upload.request("POST", "/api/internal/uploads?name=a.csv", b"x", JSON | {"Content-Length": str(2**21)})
        download = stall(stack, server)
        process.terminate()
        assert (process.communicate(timeout=10)[1], process.returncode) == ("", 0)
        with pytest.raises((IncompleteRead, ConnectionError)):
            download.read()
