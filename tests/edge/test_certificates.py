"""Certificates made as many tutorials make them, checked as Python does from 3.13 on."""

import re
import shlex
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from dewline import fetching
from dewline.errors import Failure
from dewline.observations.redis import RedisLive
from dewline_edge import BridgeError, broker, mqtt

KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
HOME_MADE = f"""
openssl req -x509 {KEY} -keyout ca.key -out ca.pem -subj /CN=Farm
openssl req -x509 {KEY} -keyout key.pem -out cert.pem -subj /CN=hub -CA ca.pem -CAkey ca.key \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
"""


@pytest.fixture(autouse=True)
def _strict(monkeypatch):
    create = ssl.create_default_context

    def create_strict(*arguments, **options):
        context = create(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", create_strict)


@pytest.fixture
def serve(tmp_path):
    """Make the certificates with some commands, and answer one caller with them. Gives the port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def start(commands):
            for command in commands.replace("\\\n", "").strip().splitlines():
                subprocess.run(shlex.split(command), cwd=tmp_path, check=True, capture_output=True)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")

            def answer():
                with suppress(OSError), context.wrap_socket(listener.accept()[0], server_side=True) as caller:
                    caller.recv(4096)
                    caller.sendall(b"HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n")

            threading.Thread(target=answer, daemon=True).start()
            return listener.getsockname()[1]

        yield start


def redis(address, ca_file):
    raise Failure({"en": RedisLive(f"rediss://{address}", ca_file).probe()})


CALLERS = {
    "amqps": lambda address, ca_file: broker.Broker(f"amqps://{address}", ca_file).connect(),
    "mqtts": lambda address, ca_file: mqtt.Broker(f"mqtts://{address}", ca_file).connect("test"),
    "rediss": redis,
    "https": lambda address, ca_file: fetching.get(f"https://{address}", ca_file),
}


@pytest.mark.parametrize("scheme", CALLERS)
def test_a_home_made_authority_is_blamed_for_what_it_lacks(serve, tmp_path, scheme):
    with pytest.raises((BridgeError, Failure), match=r"key usage.*Python 3\.13") as raised:
        CALLERS[scheme](f"127.0.0.1:{serve(HOME_MADE)}", tmp_path / "ca.pem")
    assert "set ca_file" not in str(raised.value)


def test_the_manuals_commands_make_certificates_that_pass(serve, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/installer/services.md").read_text()
    (commands,) = re.findall(r"```sh\n(openssl .*?)```", manual, re.DOTALL)
    port = serve(commands.replace("192.168.1.20", "127.0.0.1"))
    assert fetching.get(f"https://127.0.0.1:{port}", tmp_path / "ca.pem")[0] == 200
