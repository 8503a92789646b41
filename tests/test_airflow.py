"""The forwarding job, against a stand-in for Airflow's API. tests/airflow has the real thing."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from dewline import airflow, changes, settings, stores
from dewline.assets import Engine
from dewline.changes import Change
from tests.support.engines import Clock

HOUR = 3_600_000


class Api(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, {"assets": [{"id": number, "uri": uri} for number, uri in enumerate(self.server.uris)]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/auth/token":
            self.reply(201 if body["password"] == self.server.password else 401, {"access_token": self.server.token})
        elif self.status(200) == 200:
            self.server.events.append(body)
            self.reply(200, {})
        else:
            self.reply(200, {})

    def status(self, otherwise):
        known = self.path == "/auth/token" or self.headers["Authorization"] == f"Bearer {self.server.token}"
        return self.server.trouble or (otherwise if known else 401)

    def reply(self, status, body):
        self.send_response(self.status(status))
        self.send_header("Location", "/login")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def api():
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.uris = [stores.hourly.uri + "-copy", stores.hourly.uri, stores.records.uri]
        server.password, server.token, server.trouble, server.events = "s3cret", "first", None, []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def forward(api, tmp_path):
    """Emits events of `hourly`, lets time pass, and gives the messages of the runs that follow."""
    clock = Clock()
    environ = {
        "DEWLINE_AIRFLOW_URL": f"http://127.0.0.1:{api.server_port}/",
        "DEWLINE_AIRFLOW_USERNAME": "hub",
        "DEWLINE_AIRFLOW_PASSWORD": "s3cret",
    }
    jobs = airflow.jobs(settings.load(tmp_path, environ))

    def step(*changed, after=3600):
        with Engine(tmp_path / "hub.db", jobs, clock=clock) as engine:
            for change in changed:
                engine.emit(stores.hourly, changes.to_extra([change]))
            clock.now += after
            return [run.message for run in engine.run_pending()]

    return step


def test_there_is_no_job_unless_an_airflow_is_named(tmp_path):
    assert airflow.jobs(settings.load(tmp_path, {})) == []


def test_events_are_merged_by_min_interval_into_one_with_an_id(api, forward):
    forward(Change("north", 0, HOUR))
    forward(Change("north", 9 * HOUR, 10 * HOUR), Change("south", 0, HOUR), after=1)
    forward(Change("north", HOUR, 2 * HOUR, field="top"), after=1)
    assert len(api.events) == 1
    forward(after=300)
    merged = changes.to_extra([Change("north", HOUR, 10 * HOUR), Change("south", 0, HOUR)])
    assert api.events[1:] == [{"asset_id": 1, "extra": merged | {"id": "2-4", "events": 3}}]


def test_an_expired_token_is_replaced_without_a_failure(api, forward):
    forward(Change("north"))
    api.token = "second"
    assert forward(Change("north")) == [""]
    assert [event["extra"]["id"] for event in api.events] == ["1-1", "2-2"]


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("trouble", 503, "503"),
        ("trouble", 302, "302"),
        ("password", "changed", "Check airflow.username, airflow.password"),
        ("uris", [], "Airflow has no asset sqlite://dewline/hourly"),
    ],
)
def test_events_wait_out_any_trouble_and_then_go_by_themselves(api, forward, name, value, complaint):
    sound = getattr(api, name)
    setattr(api, name, value)
    messages = forward(Change("north")) + [message for _ in range(12) for message in forward()]
    assert len(messages) == 13
    assert all(complaint in message and "s3cret" not in message for message in messages)
    setattr(api, name, sound)
    forward()
    assert [event["extra"]["id"] for event in api.events] == ["1-1"]


def test_an_airflow_that_is_down_is_named_as_the_cause(api, forward):
    api.shutdown()
    api.server_close()
    (message,) = forward(Change("north"))
    assert message.startswith("Cannot reach Airflow")
