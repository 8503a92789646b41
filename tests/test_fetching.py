import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme

from dewline import fetching
from dewline.errors import Failure
from tests.support.servers import free_port


class Endless(BaseHTTPRequestHandler):
    """No reply of its ever ends, and /moved redirects."""

    def do_GET(self):
        self.send_response(302 if self.path == "/moved" else 200)
        self.send_header("Location", "/")
        self.end_headers()
        while True:
            self.wfile.write(b"x" * 2**16)


@contextmanager
def serving(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with HTTPServer(("127.0.0.1", 0), Endless) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"https://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_ca_file_adds_to_the_systems_authorities_and_replies_are_bounded(tmp_path, monkeypatch):
    system, own = trustme.CA(), trustme.CA()
    system.cert_pem.write_to_path(tmp_path / "system.pem")
    own.cert_pem.write_to_path(tmp_path / "own.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "system.pem"))
    for authority in (system, own):
        with serving(authority) as url:
            status, body = fetching.get(f"{url}/moved", tmp_path / "own.pem")
            assert (status, len(body)) == (200, fetching.MOST_BYTES)
    with serving(own) as url, pytest.raises(Failure, match=r"cannot be trusted .* set ca_file"):
        fetching.get(url, None)


@pytest.mark.parametrize("url", ["http://me:s3cret@127.0.0.1:{}/s3cret", "s3cret", "http://[s3cret"])
def test_an_error_never_quotes_the_address(url):
    with pytest.raises(Failure) as raised:
        fetching.get(url.format(free_port()), None)
    assert "s3cret" not in str(raised.value)
