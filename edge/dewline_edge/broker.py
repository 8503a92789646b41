"""RabbitMQ: its address, a connection, the transport that publishes through it, and its failures in plain words."""

import logging
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import pika
from pika import exceptions
from pika.adapters.select_connection import IOLoop
from pika.adapters.utils.connection_workflow import AMQPConnectionWorkflowFailed, AMQPConnectorPhaseErrorBase
from pika.channel import Channel
from pika.spec import Basic

from dewline_edge import BridgeError, certificates
from dewline_edge.event import RawEvent, encode

EXCHANGE = "dewline"
HISTORY = "dewline.history"
LIVE = "dewline.live"

# A broker refuses to declare a queue again with other arguments, so these can never change.
# The type is named because a broker's default may be quorum, which drops a message after 20 deliveries.
_QUEUES: dict[str, dict[str, Any]] = {
    HISTORY: {"x-queue-type": "classic"},
    LIVE: {
        "x-queue-type": "classic",
        "x-max-length": 10_000,
        "x-max-length-bytes": 16 * 2**20,
        "x-message-ttl": 600_000,
    },
}
HEARTBEAT_SECONDS = 30
BLOCKED_SECONDS = 20
# Long enough for a full batch over a poor mobile link. Heartbeats find a dead one sooner.
ANSWER_SECONDS = 120
_PERSISTENT = pika.BasicProperties(content_type="application/json", delivery_mode=2)
_TRANSIENT = pika.BasicProperties(content_type="application/json", delivery_mode=1)


class BrokerError(BridgeError):
    """The broker cannot be used. The text says why, and never holds a password."""


class Broker:
    """An address. With amqps://, the certificate must come from the system's authorities or those in `ca_file`."""

    def __init__(self, url: str, ca_file: Path | None = None) -> None:
        self.parameters = _parameters(url)
        self.name = f"RabbitMQ at {self.parameters.host}:{self.parameters.port}"
        if (tls := self.parameters.ssl_options) and ca_file:
            try:
                tls.context.load_verify_locations(ca_file)
            except OSError as error:
                raise BrokerError(f"Cannot read certificates from ca_file {ca_file}: {error.strerror}.") from None
        # pika logs several tracebacks for each failed attempt. Callers log the cause once.
        logging.getLogger("pika").setLevel(logging.CRITICAL)

    def connect(self) -> "Session":
        """Connect and declare everything, as someone may have deleted a queue or replaced the broker."""
        session = Session(self)
        try:
            channel = session.channel
            session.ask(channel.exchange_declare, EXCHANGE, "direct", durable=True)
            for queue, arguments in _QUEUES.items():
                session.ask(channel.queue_declare, queue, durable=True, arguments=arguments)
                session.ask(channel.queue_bind, queue, EXCHANGE, routing_key=queue)
        except BaseException:
            session.close()
            raise
        return session


class Session:
    """One connection, for one thread. Bytes and heartbeats move only during `wait`, and any failure is final.

    pika's BlockingConnection is deprecated, and cannot put a time limit on a confirm.
    """

    channel: Channel

    def __init__(self, broker: Broker) -> None:
        self._name = broker.name
        self._failure: str | None = None
        self._loop = IOLoop()
        self._loop.activate_poller()
        self._connection = pika.SelectConnection(
            broker.parameters,
            on_open_error_callback=self._closed,
            on_close_callback=self._closed,
            custom_ioloop=self._loop,
        )
        try:
            self.expect(lambda: self._connection.is_open)
            self.channel = self.open_channel()
        except BaseException:
            self.close()
            raise

    def open_channel(self) -> Channel:
        channel = self._connection.channel()
        channel.add_on_close_callback(self._closed)
        self.expect(lambda: channel.is_open)
        return channel

    def ask(self, method: Callable[..., object], *arguments: Any, **options: Any) -> Any:
        """Call one of a channel's methods, and return the broker's answer."""
        answers: list[object] = []
        method(*arguments, **options, callback=answers.append)
        self.expect(lambda: answers)
        return answers[0]

    def expect(self, done: Callable[[], object]) -> None:
        if not self.wait(done, ANSWER_SECONDS):
            raise self.fail("does not answer")

    def wait(self, done: Callable[[], object], seconds: float) -> bool:
        """Say whether `done` came true in time."""
        self._run_loop(lambda: self._failure or done(), seconds)
        if self._failure:
            raise self.fail(self._failure)
        return bool(done())

    def fail(self, cause: str) -> BrokerError:
        """Mark the session as failed. Only the first cause is reported, since later ones follow from it."""
        self._failure = self._failure or cause
        return BrokerError(f"{self._name} {self._failure}.")

    def close(self) -> None:
        with suppress(exceptions.ConnectionWrongStateError):
            self._connection.close()
        # A broker that has stopped reading never answers, but pika's own timers then drop the socket.
        if not self._connection.is_closed:
            self._run_loop(lambda: self._connection.is_closed, ANSWER_SECONDS)
        self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run_loop(self, done: Callable[[], object], seconds: float) -> None:
        """Run pika's event loop, at least once, so that what has been published or acknowledged is sent."""
        deadline = time.monotonic() + seconds
        alarm = self._loop.call_later(0 if done() else seconds, lambda: None)
        while True:
            self._loop.poll()
            self._loop.process_timeouts()
            if done() or time.monotonic() >= deadline:
                break
        self._loop.remove_timeout(alarm)

    def _closed(self, _: object, error: BaseException) -> None:
        self.fail(_explain(error))


class AmqpTransport:
    """Connects when there is something to send, and again after any failure."""

    def __init__(self, url: str, ca_file: Path | None = None) -> None:
        self._broker = Broker(url, ca_file)
        self._publisher: _Publisher | None = None

    def send(self, event: RawEvent, *, live: bool) -> None:
        try:
            self._publisher = self._publisher or _Publisher(self._broker)
            self._publisher.publish(encode(event), live=live)
        except Exception:
            self.close()
            raise

    def idle(self) -> None:
        try:
            if self._publisher:
                self._publisher.session.wait(lambda: True, 0)
        except BrokerError:
            self.close()
            raise

    def close(self) -> None:
        publisher, self._publisher = self._publisher, None
        if publisher:
            publisher.session.close()


class _Publisher:
    """Waits for each history message to be confirmed before the next, so it need not match confirms to messages."""

    def __init__(self, broker: Broker) -> None:
        self.session = broker.connect()
        self._confirmed = False
        try:
            self._unconfirmed_channel = self.session.open_channel()
            self.session.channel.add_on_return_callback(self._refused)
            self.session.ask(self.session.channel.confirm_delivery, self._answered)
        except BaseException:
            self.session.close()
            raise

    def publish(self, body: bytes, *, live: bool) -> None:
        # First, so that the dashboard does not wait for the broker's disk.
        if live:
            self._unconfirmed_channel.basic_publish(EXCHANGE, LIVE, body, _TRANSIENT)
        self._confirmed = False
        # A message that reaches no queue is confirmed all the same. `mandatory` has it returned before that.
        self.session.channel.basic_publish(EXCHANGE, HISTORY, body, _PERSISTENT, mandatory=True)
        self.session.expect(lambda: self._confirmed)

    def _answered(self, frame: Any) -> None:
        if isinstance(frame.method, Basic.Ack):
            self._confirmed = True
        else:
            self._refused()

    def _refused(self, *_: object) -> None:
        self.session.fail(f"did not take a message into {HISTORY}, which is missing or full")


def _parameters(url: str) -> pika.URLParameters:
    try:
        parts = urlsplit(url)
        # An unescaped / ? or # cuts the password short, and its pieces would pass for the host and the port.
        if parts.scheme not in ("amqp", "amqps") or not parts.hostname or url.count("@") != parts.netloc.count("@"):
            raise ValueError
        parameters = pika.URLParameters(url)
    except (ValueError, TypeError, SyntaxError, AttributeError, OSError):
        raise BrokerError(
            "amqp_url must look like amqp://user:password@host:port/vhost (or amqps://), with any / ? # or @ in the "
            "password percent-encoded, and with only pika's options, such as heartbeat=30, after a ?."
        ) from None
    if parameters.heartbeat is None:
        parameters.heartbeat = HEARTBEAT_SECONDS
    if parameters.blocked_connection_timeout is None:
        parameters.blocked_connection_timeout = BLOCKED_SECONDS
    # Above its own limit pika drops the connection, so the message would come back for ever and not be set aside.
    parameters.max_inbound_message_body_size = parameters.MAX_INBOUND_MESSAGE_BODY_SIZE_LIMIT
    return parameters


def _explain(error: BaseException) -> str:
    match error:
        case AMQPConnectionWorkflowFailed():
            return _explain(error.exceptions[-1])
        case AMQPConnectorPhaseErrorBase():
            return _explain(error.exception)
        case ssl.SSLCertVerificationError():
            return certificates.explain(error)
        case ssl.SSLError():
            return "did not complete the TLS handshake. Check that this is its amqps port"
        case socket.gaierror():
            return "cannot be found. Check the host name and the network"
        case exceptions.ProbableAuthenticationError() if "ACCESS_REFUSED" in str(error):
            return "refused the user name or the password in amqp_url"
        case exceptions.ProbableAccessDeniedError() if "NOT_ALLOWED" in str(error):
            return "refused the virtual host in amqp_url, or allows no more connections to it"
        case exceptions.ConnectionBlockedTimeout():
            return "is short of disk or memory, and accepts no messages"
        case exceptions.ChannelClosedByBroker():
            return f"refused a request: {error.reply_text}"
    return "cannot be reached"
