"""An MQTT broker: its address, a connection to subscribe or publish on, and its failures in plain words.

It speaks MQTT 3.1.1, the only version that The Things Stack has. Import this module only when `mqtt_url` is set.
"""

import hashlib
import select
import ssl
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import Client, ConnectFlags, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from dewline_edge import BridgeError, certificates

KEEPALIVE_SECONDS = 30
ANSWER_SECONDS = 10
_PORTS = {"mqtt": 1883, "mqtts": 8883}
_NETWORK_FIX = "Check mqtt_url, the network and that the broker runs."


class MqttError(BridgeError):
    """The broker cannot be used. The text gives the cause in one sentence and then the fix, and never a password."""


class Unreachable(MqttError):
    """The network or the broker is down, which may pass with no change of settings."""


class Will(NamedTuple):
    """What the broker publishes, and retains, if the connection ends without `close`."""

    topic: str
    payload: str


def client_id(folder: Path, *purpose: str) -> str:
    """The same at every start, and another for each data folder and purpose. Every broker takes 23 characters."""
    # A host name would not do: a container gets a new one each time, and many Pis have the same.
    path = folder / "spool" / "mqtt-id"
    try:
        if not path.exists() or not path.stat().st_size:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a") as file:
                print(uuid.uuid4().hex, file=file)
        seed = path.read_bytes().partition(b"\n")[0]  # the first line, if two threads each added one
    except OSError as error:
        raise MqttError(f"Cannot use {path}: {error.strerror}.") from None
    return "dewline" + hashlib.sha256(seed + repr(purpose).encode()).hexdigest()[:16]


class _TlsSocket(ssl.SSLSocket):
    def do_handshake(self, block: bool = False) -> None:
        try:
            super().do_handshake(block)
        except OSError:
            self.close()  # which paho leaves to the garbage collector
            raise


class Broker:
    """An address. With mqtts://, the certificate must come from the system's authorities or those in `ca_file`."""

    def __init__(self, url: str, ca_file: Path | None = None) -> None:
        try:
            parts = urlsplit(url)
            self.host, self.port = parts.hostname or "", parts.port or _PORTS[parts.scheme]
            if not self.host or parts.path.strip("/") or parts.query or parts.fragment:
                raise ValueError
        except (ValueError, KeyError):
            # The complaint quotes no part of the address: with a bare / or # in it, a password passes for the host.
            raise MqttError(
                "mqtt_url is not of the form mqtt://user:password@host:port, or the same with mqtts://. "
                "Leave the topic out, and in a password write / as %2F, ? as %3F and # as %23."
            ) from None
        self.address = f"{parts.scheme}://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"
        self.name = f"The MQTT broker at {self.address}"
        self._user, self._password = (part and unquote(part) for part in (parts.username, parts.password))
        self._tls = ssl.create_default_context() if parts.scheme == "mqtts" else None
        if self._tls:
            self._tls.sslsocket_class = _TlsSocket
        if self._tls and ca_file:
            try:
                self._tls.load_verify_locations(ca_file)
            except OSError as error:
                raise MqttError(f"Cannot read certificates from ca_file {ca_file}: {error.strerror}.") from None

    def connect(self, client_id: str, *, lasting: bool = False, will: Will | None = None) -> "Connection":
        """With `lasting`, the broker keeps this id's subscriptions and messages while it is away."""
        client = Client(
            CallbackAPIVersion.VERSION2, client_id, not lasting, reconnect_on_failure=False, manual_ack=True
        )
        if self._user:
            client.username_pw_set(self._user, self._password)
        if self._tls:
            client.tls_set_context(self._tls)
        if will:
            client.will_set(*will, qos=1, retain=True)
        return Connection(self, client)


class Connection:
    """For one thread. Bytes and keep-alives move only during a call, so call `receive` often. Any failure is final."""

    def __init__(self, broker: Broker, client: Client) -> None:
        self._name = broker.name
        self._client = client
        self._inbox: list[MQTTMessage] = []
        self._greeting: tuple[ConnectFlags, ReasonCode] | None = None
        self._grants: dict[int, ReasonCode] = {}
        client.on_message = lambda _client, _data, message: self._inbox.append(message)
        client.on_subscribe = lambda _client, _data, number, codes, _: self._grants.update({number: codes[0]})
        client.on_connect = lambda _client, _data, flags, code, _: setattr(self, "_greeting", (flags, code))
        try:
            self.resumed = self._open(broker)  # whether the broker still had this id's session
        except BaseException:
            self.close()
            raise

    def subscribe(self, topic_filter: str, qos: int = 1) -> None:
        """Returns when the broker has agreed."""
        number = self._client.subscribe(topic_filter, qos)[1] or 0
        self._expect(lambda: number in self._grants)
        if self._grants.pop(number).is_failure:
            raise MqttError(f"{self._name} refuses the topic {topic_filter}. Check what this user may read.")

    def receive(self, seconds: float, most: int = 500) -> list[MQTTMessage]:
        """The messages that have come, waiting that long for the first. Each must be given to `acknowledge`."""
        self._wait(lambda: self._inbox, seconds)
        # What has arrived is worth having even if the connection has since failed, which the next call will find.
        with suppress(Unreachable):
            while self._inbox and len(self._inbox) < most and self._turn(0):
                pass
        messages, self._inbox = self._inbox, []
        return messages

    def acknowledge(self, message: MQTTMessage) -> None:
        self._client.ack(message.mid, message.qos)

    def publish(self, topic: str, payload: str | bytes, *, retain: bool = False) -> None:
        """At QoS 1. Returns when the broker has it."""
        sent = self._client.publish(topic, payload, qos=1, retain=retain)
        self._expect(lambda: not sent.rc and sent.is_published())

    def close(self) -> None:
        self._client.disconnect()
        if sock := self._client.socket():
            sock.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, broker: Broker) -> bool:
        try:
            self._client.connect(broker.host, broker.port, KEEPALIVE_SECONDS)
        except ssl.SSLCertVerificationError as error:
            raise MqttError(f"{self._name} {certificates.explain(error)}.") from None
        except (ssl.SSLError, ConnectionResetError):
            raise self._misunderstood() from None
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or str(error)
            raise Unreachable(f"{self._name} cannot be reached ({cause}). {_NETWORK_FIX}") from None
        with suppress(Unreachable):  # a broker that refuses says why before it hangs up
            self._expect(lambda: self._greeting)
        if not self._greeting:
            raise self._misunderstood()
        flags, code = self._greeting
        if code.is_failure:
            cause = f"{self._name} refuses the connection ({str(code).lower()})"
            raise MqttError(f"{cause}. Check the user and the password in mqtt_url.")
        return flags.session_present

    def _misunderstood(self) -> Unreachable:
        fix = "Check the port in mqtt_url: mqtt:// is usually on 1883, and mqtts://, for TLS, on 8883."
        return Unreachable(f"{self._name} does not answer as a broker would. {fix}")

    def _expect(self, done: Callable[[], object]) -> None:
        if not self._wait(done, ANSWER_SECONDS):
            raise Unreachable(f"{self._name} does not answer. {_NETWORK_FIX}")

    def _wait(self, done: Callable[[], object], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not done():
            left = deadline - time.monotonic()
            self._turn(min(max(left, 0), 1))
            if left <= 0:
                break
        return bool(done())

    def _turn(self, seconds: float) -> bool:
        """Move what bytes can be moved, and say whether any came."""
        client = self._client
        if sock := client.socket():
            decrypted = isinstance(sock, ssl.SSLSocket) and sock.pending() > 0  # which select cannot see
            readable = decrypted or bool(select.select([sock], [sock] * client.want_write(), [], seconds)[0])
            if not ((readable and client.loop_read()) or client.loop_write() or client.loop_misc()):
                return readable
        raise Unreachable(f"{self._name} is no longer connected. {_NETWORK_FIX}")
