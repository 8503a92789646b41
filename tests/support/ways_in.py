"""Each way in, from the sender's side. A new one joins WAYS, and so tests/edge/test_ways_in_contract.py."""

import re
import socket
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection
from typing import ClassVar

import serial
from serial import rfc2217

from tests.support.running import call, get
from tests.support.servers import PASSWORD, free_port
from tests.support.waiting import until

STATION = "north"


class PortServer:
    """A serial port on loopback, as ser2net would serve it: plain bytes, or RFC 2217 with `telnet`."""

    def __init__(self, telnet=False):
        self.port, self._telnet = free_port(), telnet
        self.url = f"{'rfc2217' if telnet else 'socket'}://127.0.0.1:{self.port}"
        self.line = serial.serial_for_url("loop://")  # holds the speed that a client sets
        self._listener = self._client = None

    def start(self):
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self._thread = threading.Thread(target=self._serve, args=(self._listener,))
        self._thread.start()

    def stop(self):
        for each in filter(None, (self._listener, self._client)):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        if self._listener:
            self._thread.join()
            self._listener.close()
        self._listener = None

    def send(self, data):
        """Say whether a client was there. One that has only just connected discards what it is sent."""
        with suppress(OSError, AttributeError):
            self._client.sendall(data)
            return True
        return False

    def write(self, data):
        self._client.sendall(data)

    def _serve(self, listener):
        with suppress(OSError):
            while True:
                with listener.accept()[0] as self._client, suppress(OSError):
                    manager = self._telnet and rfc2217.PortManager(self.line, self)
                    while data := self._client.recv(1024):
                        list(manager.filter(data) if manager else ())

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class Way:
    """Made from a test's `request` and the hub's data folder, which has the station, before the hub starts."""

    arguments = ()  # for `dewline run`
    variables: ClassVar = {}
    secrets = ()  # which no log and no stored line may hold

    def wait(self, port, count_lines):
        """Until a hub that has just been started, with its API on `port`, would take what is sent."""

    def send(self, payload):
        """Send one line's bytes."""
        raise NotImplementedError


class Usb(Way):
    def __init__(self, request, data):
        self._station = request.getfixturevalue("station")
        self.arguments = ("--serial", self._station.port, "--station", STATION)

    def wait(self, port, count_lines):
        self._station.wait_until_opened(120)

    def send(self, payload):
        self._station.send(payload)


class Socket(Way):
    telnet = False

    def __init__(self, request, data):
        self._server = PortServer(self.telnet)
        self._server.start()
        request.addfinalizer(self._server.stop)
        self.arguments = ("--serial", self._server.url, "--station", STATION)

    def wait(self, port, count_lines):
        before = count_lines()
        until(lambda: self._server.send(b"hello\n") and count_lines() > before, "the port to be read", 120, 0.2)

    def send(self, payload):
        assert self._server.send(payload + b"\n")


class Rfc2217(Socket):
    telnet = True


class Mqtt(Way):
    secrets = (PASSWORD,)

    def __init__(self, request, data):
        self._broker, self._starts = request.getfixturevalue("mosquitto"), 0
        self.variables = {"DEWLINE_MQTT_URL": self._broker.url}
        assert call(data, "station", "set", STATION, "--topic", "farm/#").returncode == 0

    def wait(self, port, count_lines):
        self._starts += 1
        until(lambda: self._broker.subscriptions("farm/#") >= self._starts, "the hub to subscribe", 120)

    def send(self, payload):
        self._broker.send(("farm/north", payload))


class Http(Way):
    def __init__(self, request, data):
        self._token = call(data, "token", "add", "device", "--station", STATION).stdout.strip()
        self.secrets = (self._token,)

    def wait(self, port, count_lines):
        self._port = port
        until(lambda: get(port, "/health"), "the API", 120, 0.1)

    def send(self, payload):
        self._post(f"/api/v1/stations/{STATION}/lines", payload, {"Authorization": f"Bearer {self._token}"})

    def _post(self, path, body, headers):
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=60)) as connection:
            connection.request("POST", path, body, headers)
            assert connection.getresponse().status == 200


class Console(Http):
    """It can send only its own form, so a payload's values are put into one, and other text beside its keys."""

    def __init__(self, request, data):
        super().__init__(request, data)
        self.secrets += (PASSWORD,)

    def send(self, payload):
        found = dict(re.findall(rb'(\w+)"?[:=]([\d.]+)', payload))
        form = f"PASSKEY={PASSWORD}&dateutc=now&"
        if celsius := found.get(b"temperature") or found.get(b"t"):
            humidity = int(found.get(b"humidity") or found[b"rh"])
            form += f"tempf={float(celsius) * 1.8 + 32:.2f}&humidity={humidity}&soilmoisture1=8"
        else:
            form += f"model={payload.decode()}"
        self._post(f"/push/{self._token}", form, {})


WAYS = {"usb": Usb, "socket": Socket, "rfc2217": Rfc2217, "mqtt": Mqtt, "http": Http, "console": Console}
