"""The API of a hub, called in this process or over a socket."""

import http.client
import threading
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from dewline.web import access
from dewline.web.app import create_app
from dewline.web.server import Server

PASSWORD = "dew on the leaves"


def client_of(hub, **options):
    """Calls as the dashboard does, from the hub's own machine."""
    client = create_app(hub, **options).test_client()
    client.environ_base["HTTP_X_REQUESTED_WITH"] = "test"
    return client


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json if response.data else None


def refused(response, status):
    """The problem's details."""
    assert (response.status_code, response.mimetype) == (status, "application/problem+json"), response.text
    assert response.json["status"] == status
    return response.json


def bearer(hub, name="test", **options):
    with hub.db.write() as connection:
        return {"Authorization": f"Bearer {access.add_token(connection, name, hub.now(), **options)}"}


@contextmanager
def serving(hub):
    """A real server on the hub's port."""
    server, stop = Server(hub), threading.Event()
    thread = threading.Thread(target=server.run, args=(stop,))
    thread.start()
    try:
        yield server
    finally:
        stop.set()
        thread.join()


def connect(server):
    return closing(http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60))
