"""The doctor's checks of what is attached: the station, the broker, Redis and the notification targets.

No message is published or sent, and no password shown.
"""

import logging
import socket
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, Literal, NamedTuple

from dewline import formats, times
from dewline.alerts import targets as alert_targets
from dewline.install import service
from dewline.install.machine import Machine
from dewline.observations.health import is_silent
from dewline.settings import Settings
from dewline_edge.broker import HISTORY, Broker, BrokerError
from dewline_edge.sources import SourceError
from dewline_edge.sources.serial import Port, is_address
from dewline_edge.state import BridgeState, read_states

# Opening the port restarts an Uno, which then takes a few seconds over its first line.
BOOT_SECONDS = 5
LONGEST_LISTEN_SECONDS = 30
CONNECT_SECONDS = 5

_SENSOR_FIXES = {
    "dht_timeout": "Check the DHT's three wires (data on D3), and that the firmware was built for its type.",
    "dht_checksum": "If this lasts, shorten or dry the DHT's cable.",
    "dht_range": "Run `dewline flash` for this type of DHT (--dht 11 or --dht 22), or replace the sensor.",
    "sht_timeout": "Check the SHT's four wires, that SDA and SCL are not swapped, and the firmware's SHT setting.",
    "sht_bus": "Check the SHT's power, its pull-up resistors, and the cable for water or a short.",
    "sht_checksum": "If this lasts, shorten or dry the SHT's cable.",
    "sht_range": "Replace the SHT.",
}


class Check(NamedTuple):
    """A `problem` stops readings, risk or alerts. A `warning` could. `skipped` is a part that is not in use."""

    part: str
    state: Literal["ok", "skipped", "warning", "problem"]
    text: str
    fix: str | None = None


def port(settings: Settings, now: int) -> Iterator[Check]:
    """A running bridge is asked, since opening its port would fail or restart the board."""
    if running := [state for state in read_states(settings.data) if state.running and not state.is_mqtt]:
        yield from (_bridge(state, settings, now) for state in running)
        return
    if not settings.serial:
        yield Check("port", "skipped", "No serial port is set. To check one, give --serial PORT or --serial auto.")
        return
    try:
        with closing(Port(settings.serial, settings.baud, LONGEST_LISTEN_SECONDS)) as opened:
            heard = _listen(opened, min(settings.interval + BOOT_SECONDS, LONGEST_LISTEN_SECONDS), now)
    except SourceError as error:
        yield Check("port", "problem", *split(str(error)))
        return
    yield Check("port", "ok", f"{opened.name} opens.")
    yield _frames(heard, settings, now)


def spools(settings: Settings) -> Iterator[Check]:
    """What each bridge has been through, running or not. A running one's problem is for `port` to report."""
    for state in read_states(settings.data):
        if state.dropped_from and state.dropped_to:
            span = " to ".join(times.iso(time, settings.tz) for time in (state.dropped_from, state.dropped_to))
            text = f"{state.station} dropped {state.dropped:,} unsent lines, from {span}."
            yield Check("spool", "warning", text, "Make room on the disk, or raise spool_megabytes.")
        if state.problem and not state.running:
            fix = "Start its bridge. If the file is damaged, that keeps it, and saves the lines that can be read."
            yield Check("spool", "problem", state.problem, fix)
        if state.last_problem and not state.problem:
            yield Check("spool", "ok", f"The last problem of {state.station}'s bridge was: {state.last_problem}")


def rivals(machine: Machine) -> Iterator[Check]:
    """Programs that compete for the serial port."""
    names = set()
    for path in machine.at("/proc").glob("[0-9]*/comm"):
        with suppress(OSError):
            names.add(path.read_text(errors="replace").strip())
    # udev starts brltty only when a board is plugged in.
    brltty = "brltty" in names or any(machine.at("/usr/lib/udev/rules.d").glob("*brltty*.rules"))
    modems = "ModemManager" in names and not machine.at(service.RULES).exists()
    if brltty:
        fix = "Unless you use a braille display, run `sudo apt remove brltty` and plug the board in again."
        yield Check("rivals", "warning", "brltty is installed. It takes some Arduinos for braille displays.", fix)
    if modems:
        fix = "`sudo dewline install` adds a udev rule that keeps it away."
        yield Check("rivals", "warning", "ModemManager is running. It holds each new serial port for a while.", fix)
    if not brltty and not modems:
        yield Check("rivals", "ok", "Neither brltty nor ModemManager is in the way.")


def _bridge(state: BridgeState, settings: Settings, now: int) -> Check:
    if state.problem:
        return Check("bridge", "problem", *split(f"{state.station}: {state.problem}"))
    if state.last_line is None:
        return Check("bridge", "warning", f"{state.station} has had no line from {state.port} yet.", "Ask again soon.")
    age = (now - state.last_line) // times.SECOND
    text = f"{state.station} is reading {state.port}. Its last line came {age} s ago"
    if is_silent(now - state.last_line, settings.interval * times.SECOND):
        link = "the network" if is_address(state.port or "") else "the USB cable"
        return Check("bridge", "problem", f"{text}.", f"Check {link}, and that the board's LED blinks.")
    return Check("bridge", "ok", f"{text}, and {state.backlog:,} wait to be sent.")


def _listen(opened: Port, seconds: float, now: int) -> list[bytes]:
    """Until a line gives a reading."""
    heard: list[bytes] = []
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and len(heard) < 100:
        heard += (lines := opened.read())
        if lines and _gives_a_reading(heard, now):
            break
    return heard


def _gives_a_reading(heard: list[bytes], now: int) -> bool:
    lines = [(n, now + n, data) for n, data in enumerate(heard, start=1)]
    decoding = formats.learn(formats.live_decoding(None, None, None), lines)
    return bool(formats.decode_live(decoding, lines).readings)


def _frames(heard: list[bytes], settings: Settings, now: int) -> Check:
    if not heard:
        fix = f"Run `dewline flash`, or check that your own sketch prints at {settings.baud} baud."
        return Check("frames", "problem", "No line arrived.", fix)
    last = heard[-1].strip().decode("ascii", "replace")[:120]
    for error, fix in _SENSOR_FIXES.items():
        if f"err={error}".encode() in heard[-1]:
            text = f"Frames arrive, but the {error[:3].upper()} gives no reading: {last}"
            return Check("frames", "problem", text, fix)
    if _gives_a_reading(heard, now):
        return Check("frames", "ok", f"A reading arrived: {last}")
    fix = (
        f"If that is garbage, the sketch's speed is not the setting baud ({settings.baud}). "
        "If it is bare numbers, name them with the station's --columns setting."
    )
    return Check("frames", "warning", f"Lines arrive, but not as readings: {last}", fix)


def split(text: str) -> tuple[str, str]:
    """The bridge's messages give the cause in one sentence and the fix in the rest."""
    cause, _, fix = text.partition(". ")
    return (f"{cause}.", fix) if fix else (text, "The service's log may say more: `journalctl -u dewline`.")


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

    with closing(RedisLive(settings.redis_url.get_secret_value(), settings.ca_file)) as live:
        problem = live.probe()
    if problem:
        fix = "Check redis_url, the network and the service's quota. The database is used meanwhile."
        yield Check("redis", "warning", problem, fix)
    else:
        yield Check("redis", "ok", "Redis answers.")


def targets(settings: Settings) -> Iterator[Check]:
    if not (found := alert_targets.every(settings)):
        fix = "Add one on the dashboard's Settings page, or with `dewline alerts add NAME`."
        yield Check("alerts", "warning", "There is no notification target, so alerts show only on the dashboard.", fix)
    for number, target in enumerate(found, start=1):
        yield _target(number, target.url)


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
        socket.create_connection(address, CONNECT_SECONDS).close()
    except OSError as error:
        text = f"{name} cannot be reached at {address[0]}:{address[1]}: {error.strerror or error}."
        return Check("alerts", "problem", text, "Check the address and the network, then run `dewline alerts test`.")
    return Check("alerts", "ok", f"{name} can be reached. `dewline alerts test` sends to it.")


def _server_of(plugin: Any) -> tuple[str, int] | None:
    """Only for the kinds whose address names a server. In the others, what looks like a host is a token."""
    kind = type(plugin).__name__
    if kind == "NotifyEmail":
        return plugin.smtp_host, plugin.port
    is_own_ntfy = kind == "NotifyNtfy" and plugin.mode == "private"
    if is_own_ntfy or kind in ("NotifyJSON", "NotifyForm", "NotifyXML", "NotifyGotify"):
        return plugin.host, plugin.port or (443 if plugin.secure else 80)
    return None
