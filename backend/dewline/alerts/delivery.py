"""Sending what the outbox holds, to each target on its own."""

import json
import logging
import re
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from sqlite3 import Connection

from dewline import times
from dewline.agronomy.findings import Finding, finding
from dewline.agronomy.levels import RANK
from dewline.alerts import outbox, wording
from dewline.alerts.outbox import Note, Target
from dewline.alerts.wording import Notification
from dewline.db import Database
from dewline.errors import BadInput
from dewline.locales import Message, message, render
from dewline.settings import Settings

log = logging.getLogger(__name__)

DEADLINE_SECONDS = 45.0
LONGEST_BACKOFF = 15 * times.MINUTE


def urls(settings: Settings) -> dict[str, str]:
    """The targets by name: "ntfy", "mailto", "mailto 2". The scheme is the one part of a URL that is never secret."""
    named: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for secret in settings.alerts.targets:
        url = secret.get_secret_value().strip()
        scheme = found[1].lower() if (found := re.match(r"([A-Za-z0-9]{1,20})://", url)) else "target"
        seen[scheme] += 1
        named[scheme if seen[scheme] == 1 else f"{scheme} {seen[scheme]}"] = url
    return named


def targets(connection: Connection, settings: Settings) -> list[Target]:
    known = outbox.targets(connection)
    return [known.get(name, Target(name)) for name in urls(settings)]


def findings(connection: Connection, settings: Settings) -> Iterator[Finding]:
    """For the hub's health."""
    for name, *_, problem, _, waiting in targets(connection, settings):
        if problem and waiting:
            yield finding(f"target:{name}", name=name, waiting=waiting, problem=problem)


def is_quiet(settings: Settings, now: int) -> bool:
    start, end = settings.alerts.quiet_from, settings.alerts.quiet_to
    if start is None or end is None:
        return False
    clock = times.to_datetime(now, settings.tz).time()
    return start <= clock < end if start <= end else not end <= clock < start


def due(connection: Connection, settings: Settings, now: int) -> list[str]:
    """The targets that are owed something and may be tried now."""

    def is_rested(target: Target) -> bool:
        backoff = min(times.MINUTE << min(target.failures, 10) >> 1, LONGEST_BACKOFF)
        return not target.failures or not 0 <= now - (target.tried or 0) < backoff

    if is_quiet(settings, now):
        return []
    return [target.name for target in targets(connection, settings) if target.waiting and is_rested(target)]


def deliver(db: Database, settings: Settings, now: Callable[[], int]) -> bool:
    """Send each target that is due one notification, and say whether there was any."""
    with db.read() as connection:
        owed = {name: outbox.waiting(connection, name) for name in due(connection, settings, now())}
    merged = {name: wording.merge(list(notes.values()), settings, now()) for name, notes in owed.items()}
    for name, problem in _send(settings, merged):
        # Noted at once, so that whatever befalls the other targets, this one hears nothing twice.
        with db.write() as connection:
            before = outbox.targets(connection).get(name, Target(name))
            if problem:
                outbox.failed(connection, name, problem, now())
            else:
                outbox.delivered(connection, name, owed[name], now())
        if problem and not before.failures:
            log.warning("Cannot send alerts to %s, so they will wait. %s", name, render(problem))
        elif before.failures and not problem:
            log.info("Alerts reach %s again.", name)
    return bool(owed)


def send_test(settings: Settings, now: int) -> dict[str, Message | None]:
    """Send each target a test now, quiet hours or not, and return its problem if it has one."""
    names = urls(settings)
    if not names:
        raise BadInput("No target is set. Add one to `targets` under [alerts] in dewline.toml.")
    note = Note(
        "test", now, RANK["unknown"], message("alert.test.title"), [message("alert.test.body")], wording.ALERTS_PAGE
    )
    problems = dict(_send(settings, dict.fromkeys(names, wording.merge([note], settings, now))))
    return {name: problems[name] for name in names}


def _send(settings: Settings, notifications: Mapping[str, Notification]) -> Iterator[tuple[str, Message | None]]:
    """Each target with its problem, as soon as that is known. URLs go through a pipe, where no other user sees them."""
    if not notifications:
        return
    addresses = urls(settings)
    parcels = {name: each._asdict() | {"url": addresses[name]} for name, each in notifications.items()}
    command = [sys.executable, "-P", "-m", "dewline.alerts.apprise_sender"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as courier:
        assert courier.stdin is not None
        assert courier.stdout is not None
        deadline = threading.Timer(DEADLINE_SECONDS, courier.kill)
        deadline.daemon = True
        deadline.start()
        try:
            with suppress(BrokenPipeError), courier.stdin:
                courier.stdin.write(json.dumps(parcels).encode())
            for reply in map(json.loads, courier.stdout):
                name, problem = reply.pop("name"), reply.pop("problem", None)
                del parcels[name]
                yield name, message(f"alert.problem.{problem}", **reply) if problem else None
                if not parcels:
                    break
        finally:
            deadline.cancel()
            courier.kill()
    for name in parcels:
        yield name, message("alert.problem.no_answer")
