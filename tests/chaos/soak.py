"""Three stations feed a hub while its parts are killed and its links are cut, in an order that a seed decides."""

import os
import random
import sys
import time
from collections import Counter
from contextlib import ExitStack

from dewline.demo import simulation
from dewline_edge.broker import HISTORY
from dewline_edge.state import read_states
from tests.chaos import bridge, verdict
from tests.support.link import Link
from tests.support.serial import Station
from tests.support.servers import Process
from tests.support.waiting import until

STATIONS = ("north", "south", "east")
# Under the 14 days for which a spool keeps a sent line, since the spools are the record of what must be stored.
SECONDS = 12 * 86_400
# Lines still in a port's buffer when its bridge is killed never reach a spool.
SPARE = 1.05


class Farm:
    """One station, with its Pi and its link to the broker."""

    def __init__(self, stack, folder, rabbit, env, lines, seed):
        folder.mkdir()
        (folder / "clock").touch()
        self.folder, self.left = folder, lines
        self.link = stack.enter_context(Link(rabbit.url))
        self._port = stack.enter_context(Station(folder / "tty"))
        self._clock, self._step, self._seconds = bridge.FileClock(folder / "clock"), SECONDS // lines, 0
        self._season = simulation.Season(bridge.BOOTED + SECONDS * 1000, verdict.ZONE, seed)
        self._board, self._open, self._unwritten = simulation.Station(1), False, b""
        command = [sys.executable, bridge.__file__, folder, self._port.port]
        env = env | {"DEWLINE_AMQP_URL": self.link.url + "?heartbeat=2"}
        self.bridge = stack.enter_context(Process(command, folder / "bridge.log", env))

    def feed(self):
        """Send a line if the bridge is listening. The season waits for it, so that the days have no gaps."""
        self._open = (self._port.was_opened() or self._open) and self.bridge.running
        if self._open and self.left and not self._unwritten:
            self.left -= 1
            self._seconds += self._step
            self._clock.set(self._seconds)
            self._unwritten = self._board.frame(self._season.sample(self._clock.time()))
        if self._open and self._unwritten:
            self._unwritten = self._unwritten[self._port.offer(self._unwritten) :]

    def finish(self):
        """Return once a last line, and so all before it, has been spooled, and all have been confirmed."""
        until(lambda: self.feed() or self._open, "the bridge to listen", 60)
        self._port.send(self._unwritten + b"the end")

        until(lambda: verdict.last_spooled(self.folder).endswith(b"the end"), "the last line to be spooled", 60)
        until(lambda: not read_states(self.folder)[0].backlog, f"{self.folder.name} to send everything", 300, 0.1)


def soak(folder, rabbit, redis, *, lines, kills, seconds, seed, say=print):
    """Raises AssertionError if a promise was broken."""
    chance = random.Random(seed)
    env = {name: value for name, value in os.environ.items() if not name.startswith("DEWLINE_")}
    with ExitStack() as stack:
        share = int(lines * SPARE / len(STATIONS))
        farms = [Farm(stack, folder / name, rabbit, env, share, chance.randrange(1000)) for name in STATIONS]
        hub_link = stack.enter_context(Link(rabbit.url))
        env |= {"DEWLINE_AMQP_URL": hub_link.url + "?heartbeat=5", "DEWLINE_REDIS_URL": redis.url}
        command = [sys.executable, "-m", "dewline", "--data", folder / "hub"]
        processes = {
            role: stack.enter_context(Process([*command, role, "--tz", verdict.ZONE], folder / f"{role}.log", env))
            for role in ("ingest", "worker")
        }
        processes |= {"broker": rabbit, "redis": redis} | {f"bridge {each.folder.name}": each.bridge for each in farms}
        links = {"hub link": hub_link} | {f"link {each.folder.name}": each.link for each in farms}

        until(lambda: _feed(farms, 1, 0.5) or verdict.count_lines(folder / "hub"), "a first line at the hub", 120)
        plan = _plan(chance, list(processes), list(links), kills)
        _disturb(chance, plan, processes, links, farms, share // len(plan), seconds / len(plan), say)

        rabbit.wait()
        until(lambda: _feed(farms, 10, 0.05) or not any(farm.left for farm in farms), "the last lines", 300)
        for farm in farms:
            farm.finish()
        spooled = verdict.read_spools([farm.folder for farm in farms])
        verdict.wait_for_hub(folder / "hub", spooled, lambda: rabbit.waiting(HISTORY))
        for name in ("ingest", "worker"):
            assert processes[name].running, f"{name} ended by itself:\n{processes[name].output()[-2000:]}"

    count = sum(len(event.lines) for event in spooled)
    assert count >= lines, f"only {count} lines reached a spool"
    levels = verdict.judge(folder, spooled)
    for log in (*folder.glob("*.log"), *folder.glob("*/bridge.log")):
        assert "Traceback" not in log.read_text(errors="replace"), f"{log} has a traceback"
    struck = Counter("link" if name in links else name.split()[0] for name in plan)
    say(f"{count:,} lines in {len(spooled)} streams, each stored once. Faults: {dict(struck)}. Days' levels: {levels}.")


def _plan(chance, processes, links, kills):
    """Every part is struck, and each about as often as any other."""
    plan = (processes * kills)[:kills] + (links * kills)[: max(len(links), kills // 4)]
    chance.shuffle(plan)
    return plan


def _disturb(chance, plan, processes, links, farms, lines, seconds, say):
    """Each fault lasts for up to two more rounds, so that they overlap."""
    ends = {}

    def mend(name):
        del ends[name]
        if name in links:
            links[name].mend()
        else:
            # Not waiting until a server listens, as the stations do not.
            processes[name].launch()

    for turn, name in enumerate(plan):
        if name in ends:
            mend(name)
        before = chance.random()
        _feed(farms, int(lines * before), seconds * before)
        if name in links:
            chance.choice([links[name].cut, links[name].stall])()
        else:
            if name == "broker":
                processes[name].wait()
            assert processes[name].running, f"{name} ended by itself:\n{processes[name].output()[-2000:]}"
            processes[name].kill()
        say(f"{turn + 1}/{len(plan)}: {name}")
        ends[name] = turn + chance.choice([0, 0, 1, 2])
        _feed(farms, lines - int(lines * before), seconds * (1 - before))
        for each in [each for each, end in ends.items() if end <= turn]:
            mend(each)
    for each in list(ends):
        mend(each)


def _feed(farms, lines, seconds):
    for _ in range(lines):
        for farm in farms:
            farm.feed()
        time.sleep(seconds / lines)
