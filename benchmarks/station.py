"""One station on a pty: how soon a line shows, and what a quiet day costs."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks import weather
from benchmarks.figures import Figure, p95
from benchmarks.processes import Usage, services, started, timed, usage
from dewline import times
from tests.support.running import get
from tests.support.serial import Station
from tests.support.servers import Mosquitto, free_port
from tests.support.waiting import until

QUIET_READINGS = 30


def latency(folder: Path) -> Iterator[Figure]:
    port = free_port()
    with Station(folder / "tty") as tty:
        with started(folder / "pi", "run", "--serial", tty.port, "--station", "s", "--port", port):
            yield Figure("Serial line to API, p95", _delays(tty, port), "ms", "at most", 100)
        with ExitStack() as stack:
            urls = stack.enter_context(services(folder))
            stack.enter_context(started(folder / "hub", "run", "--port", port, **urls))
            pid = stack.enter_context(started(folder / "far", "bridge", "--serial", tty.port, "--station", "s", **urls))
            yield Figure("The same through RabbitMQ and Redis", _delays(tty, port), "ms", "at most", 250)
            yield _memory("the bridge alone", usage(pid), 40)


def quiet_day(folder: Path) -> Iterator[Figure]:
    """Five minutes of a reading every 10 s, after ten days of them, with the dashboard opened once."""
    port, data = free_port(), folder / "pi"
    weather.write_log(folder / "past.log", 10 * weather.A_DAY, times.now() // 1000 * 1000)
    timed(data, "replay", folder / "past.log", "--station", "s", "--tz", "UTC")
    with (
        Station(folder / "tty") as tty,
        started(data, "run", "--serial", tty.port, "--station", "s", "--port", port) as pid,
    ):

        def send(count: int) -> None:
            for _ in range(count):
                tty.send(weather.frame_at(times.now()))
                time.sleep(weather.STEP / times.SECOND)

        tty.wait_until_opened()
        send(7)
        until(lambda: get(port, "/fields"), "the fields")
        before, begun = usage(pid), time.monotonic()
        send(QUIET_READINGS)
        after, elapsed = usage(pid), time.monotonic() - begun
    written = (after.written_bytes - before.written_bytes) / QUIET_READINGS / 1000
    if not written:
        raise RuntimeError(f"{folder} is on a file system that counts no writes. Set TMPDIR to a folder on a disk.")
    yield Figure("write_bytes for a live reading", written, "KB", "at most", 24)
    cpu = 100 * (after.cpu_seconds - before.cpu_seconds) / elapsed
    yield Figure("CPU with one station at 10 s", cpu, "% of a core", "at most", 1)
    yield _memory("all roles, MQTT included", _with_mqtt(folder, data), 110)


def _with_mqtt(folder: Path, data: Path) -> Usage:
    """The same hub, with a second station that sends by MQTT, and publishing for Home Assistant."""
    port = free_port()
    timed(data, "station", "add", "shed")
    timed(data, "station", "set", "shed", "--topic", "shed/#")
    mosquitto = Mosquitto(folder / "mosquitto")
    mqtt = {"DEWLINE_MQTT_URL": mosquitto.url, "DEWLINE_MQTT_PUBLISH": "true"}
    with (
        mosquitto,
        Station(folder / "tty") as tty,
        started(data, "run", "--serial", tty.port, "--station", "s", "--port", port, **mqtt) as pid,
    ):
        tty.wait_until_opened()
        until(lambda: mosquitto.subscriptions("shed/#"), "the subscription")
        for _ in range(8):
            tty.send(weather.frame_at(times.now()))
            mosquitto.send(("shed/air", {"temperature": 21.5, "humidity": 77}))
            time.sleep(weather.STEP / times.SECOND)
        until(lambda: get(port, "/stations/shed/latest") and get(port, "/fields"), "the second station")
        return usage(pid)


def _memory(what: str, used: Usage, target: float) -> Figure:
    return Figure(f"Memory (PSS), {what}", used.pss_mib, "MiB", "at most", target, f"RSS {used.rss_mib:.0f} MiB")


def _delays(tty: Station, port: int) -> float:
    """Each frame's number rides in its soil count."""

    def show(number: int) -> float:
        begun = time.perf_counter()
        tty.send(weather.sample_at(times.now())._replace(soil=number).frame())
        until(lambda: (get(port, "/stations/s/latest") or {}).get("soil_raw") == number, "the reading", 60, 0.002)
        return 1000 * (time.perf_counter() - begun)

    tty.wait_until_opened()
    show(0)
    delays = []
    for number in range(1, 101):
        time.sleep(0.25)
        delays.append(show(number))
    return p95(delays)
