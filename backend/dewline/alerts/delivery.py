"""The `deliver` job. What waits for a target is worded as one text, and each target is tried on its own."""

import json
import logging
import re
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from sqlite3 import Connection
from typing import NamedTuple

from dewline import times
from dewline.agronomy.models import RANK
from dewline.alerts import outbox
from dewline.alerts.outbox import Notification, Target
from dewline.assets import Run, Skip
from dewline.db import Database
from dewline.errors import BadInput
from dewline.locales import Message, message, render
from dewline.settings import Settings
from dewline.text import encodable

log = logging.getLogger(__name__)

DEADLINE_SECONDS = 45.0
LONGEST_BACKOFF = 15 * times.MINUTE
ALERTS_PAGE = "/alerts/"
# Telegram and ntfy take about 4,000 bytes, and converting to their format adds some.
MOST_BYTES = 3000
LATE = times.HOUR  # an older notification says when it was written

_BREAKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
# Chat services act on "@everyone" and "<!channel>" even in plain text. An invisible character stops them.
_MENTIONS = re.compile(r"(?<=@)(?=\S)|(?<=<)(?=[!#])")


class Payload(NamedTuple):
    title: str
    body: str
    urgency: int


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


def is_quiet(settings: Settings, now: int) -> bool:
    start, end = settings.alerts.quiet_from, settings.alerts.quiet_to
    if start is None or end is None:
        return False
    clock = times.to_datetime(now, settings.tz).time()
    return start <= clock < end if start <= end else not end <= clock < start


def due(connection: Connection, settings: Settings, now: int) -> list[str]:
    """The targets that have something waiting and may be tried now."""

    def has_backed_off(target: Target) -> bool:
        backoff = min(times.MINUTE * 2 ** min(target.failures - 1, 10), LONGEST_BACKOFF)
        return not target.failures or not 0 <= now - (target.tried or 0) < backoff

    if is_quiet(settings, now):
        return []
    return [target.name for target in targets(connection, settings) if target.waiting and has_backed_off(target)]


def deliver(db: Database, settings: Settings, now: Callable[[], int], run: Run) -> None:
    """Send the outbox to the notification targets."""
    with db.read() as connection:
        waiting = {name: outbox.waiting(connection, name) for name in due(connection, settings, now())}
    if not waiting:
        raise Skip(message("skip.nothing_to_send"))
    merged = {name: merge(list(each.values()), settings, now()) for name, each in waiting.items()}
    for name, problem in _send(settings, merged):
        # Stored at once, so that a crash while another target hangs does not send this one a second copy.
        with db.write() as connection:
            before = outbox.targets(connection).get(name, Target(name))
            if problem:
                outbox.failed(connection, name, problem, now())
            else:
                outbox.delivered(connection, name, waiting[name], now())
        if problem and not before.failures:
            log.warning("Cannot send alerts to %s, so they will wait. %s", name, render(problem))
        elif before.failures and not problem:
            log.info("Alerts reach %s again.", name)


def send_test(settings: Settings, now: int) -> dict[str, Message | None]:
    """Send each target a test now, quiet hours or not, and return its problem if it has one."""
    names = urls(settings)
    if not names:
        raise BadInput("error.no_alert_target")
    title, body = message("alert.test.title"), message("alert.test.body")
    test = Notification("test", now, RANK["unknown"], title, [body], ALERTS_PAGE)
    problems = dict(_send(settings, dict.fromkeys(names, merge([test], settings, now))))
    return {name: problems[name] for name in names}


def merge(waiting: Sequence[Notification], settings: Settings, now: int) -> Payload:
    """One text for all the notifications, which come most urgent first. Those that do not fit are counted."""
    first = waiting[0]
    if len(waiting) == 1:
        return Payload(_say(first.title, settings), _body(first, settings, now), first.urgency)
    parts: list[str] = []
    room = MOST_BYTES
    for each in waiting:
        heading = _say(each.title, settings)
        whole = f"{heading}\n{_body(each, settings, now)}"
        # Half of the room is kept for titles, so that a long report cannot crowd out the name of a field.
        part = whole if not parts or room - len(whole.encode()) >= MOST_BYTES // 2 else heading
        if (room := room - len(part.encode()) - 2) < 0 and parts:
            more = _say(message("alert.more", count=len(waiting) - len(parts)), settings)
            parts.append(more + _link(ALERTS_PAGE, settings))
            break
        parts.append(part)
    heading = _say(message("alert.merged", title=first.title, count=len(waiting) - 1), settings)
    return Payload(heading, "\n\n".join(parts), first.urgency)


def _body(notification: Notification, settings: Settings, now: int) -> str:
    late = [message("alert.late", time=times.iso(notification.time, settings.tz))] * (now - notification.time >= LATE)
    text = "\n".join(_say(line, settings) for line in (*late, *notification.lines))
    if len(text.encode()) > MOST_BYTES:
        text = text.encode()[:MOST_BYTES].decode(errors="ignore") + "…"
    return text + _link(notification.page, settings)


def _link(page: str, settings: Settings) -> str:
    return f"\n{settings.public_url.rstrip('/')}{page}" if settings.public_url else ""


def _say(line: Message, settings: Settings) -> str:
    """One line of plain text, whatever names and reports it quotes."""
    text = _BREAKS.sub(" ", render(line, settings.language, settings.units)).strip()
    return encodable(_MENTIONS.sub("\N{WORD JOINER}", text))


def _send(settings: Settings, payloads: Mapping[str, Payload]) -> Iterator[tuple[str, Message | None]]:
    """Each target with its problem, as soon as that is known. URLs go through a pipe, where no other user sees them."""
    addresses = urls(settings)
    pending = {name: each._asdict() | {"url": addresses[name]} for name, each in payloads.items()}
    command = [sys.executable, "-P", "-m", "dewline.alerts.apprise_sender"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as sender:
        assert sender.stdin is not None
        assert sender.stdout is not None
        deadline = threading.Timer(DEADLINE_SECONDS, sender.kill)
        deadline.daemon = True
        deadline.start()
        try:
            with suppress(BrokenPipeError), sender.stdin:
                sender.stdin.write(json.dumps(pending).encode())
            for reply in map(json.loads, sender.stdout):
                name, problem = reply.pop("name"), reply.pop("problem", None)
                del pending[name]
                yield name, message(f"alert.problem.{problem}", **reply) if problem else None
                if not pending:
                    break
        finally:
            deadline.cancel()
            sender.kill()
    for name in pending:
        yield name, message("alert.problem.no_answer")
