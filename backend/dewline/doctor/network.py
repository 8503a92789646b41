"""The doctor's checks of what lies across the network. No message is published or sent, and no password shown."""

import logging
import socket
from collections.abc import Iterator
from typing import Any

from dewline.doctor import Check
from dewline.settings import Settings
from dewline_edge.broker import HISTORY, Broker, BrokerError

TIMEOUT_SECONDS = 5


def broker(settings: Settings) -> Iterator[Check]:
    if not settings.amqp_url:
        yield Check("broker", "skipped", "Not in use: lines go straight to the database.")
        return
    try:
        server = Broker(settings.amqp_url.get_secret_value(), settings.ca_file)
        with server.connect() as session:
            queue = session.ask(session.channel.queue_declare, HISTORY, passive=True).method
    except BrokerError as error:
        fix = "Check amqp_url, the network and that RabbitMQ runs. Bridges keep their lines until it is back."
        yield Check("broker", "problem", str(error), fix)
        return
    text = f"{server.name} answers, and holds {queue.message_count:,} messages"
    if queue.consumer_count:
        yield Check("broker", "ok", f"{text}.")
    else:
        fix = "Start `dewline run` or `dewline ingest` on the hub."
        yield Check("broker", "warning", f"{text}. No hub is reading them.", fix)


def redis(settings: Settings) -> Iterator[Check]:
    if not settings.redis_url:
        yield Check("redis", "skipped", "Not in use: the latest readings come from the database.")
        return
    from dewline.observations.redis import RedisLive

    live = RedisLive(settings.redis_url.get_secret_value(), settings.ca_file)
    try:
        problem = live.probe()
    finally:
        live.close()
    if problem:
        fix = "Check redis_url, the network and the service's quota. The database is used meanwhile."
        yield Check("redis", "warning", problem, fix)
    else:
        yield Check("redis", "ok", "Redis answers.")


def targets(settings: Settings) -> Iterator[Check]:
    if not settings.alerts.targets:
        fix = 'Add targets = ["ntfys://ntfy.sh/YOUR-TOPIC"] under [alerts] in dewline.toml.'
        yield Check("alerts", "warning", "There is no notification target, so alerts show only on the dashboard.", fix)
    for number, target in enumerate(settings.alerts.targets, start=1):
        yield _target(number, target.get_secret_value())


def _target(number: int, url: str) -> Check:
    import apprise

    # Apprise logs an address that it cannot read, and with it parts of the token.
    logging.getLogger("apprise").setLevel(logging.CRITICAL)
    plugin = apprise.Apprise.instantiate(url)
    if plugin is None:
        fix = "Correct it in alerts.targets. The forms are listed at https://github.com/caronc/apprise."
        return Check("alerts", "problem", f"Target {number} is not an address that Apprise knows.", fix)
    name, address = f"Target {number} ({plugin.service_name})", _server_of(plugin)
    if address is None:
        return Check("alerts", "ok", f"{name} is well formed. `dewline alerts test` sends to it.")
    try:
        socket.create_connection(address, TIMEOUT_SECONDS).close()
    except OSError as error:
        text = f"{name} cannot be reached at {address[0]}:{address[1]}: {error.strerror or error}."
        return Check("alerts", "problem", text, "Check the address and the network, then run `dewline alerts test`.")
    return Check("alerts", "ok", f"{name} can be reached. `dewline alerts test` sends to it.")


def _server_of(plugin: Any) -> tuple[str, int] | None:
    """Only for the kinds whose address names a server. In the others, what looks like a host is a token."""
    kind = type(plugin).__name__
    if kind == "NotifyEmail":
        return plugin.smtp_host, plugin.port
    if kind in ("NotifyJSON", "NotifyForm", "NotifyXML", "NotifyGotify") or (
        kind == "NotifyNtfy" and plugin.mode == "private"
    ):
        return plugin.host, plugin.port or (443 if plugin.secure else 80)
    return None
