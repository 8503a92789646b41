"""Hands texts to `apprise_sender`, in a process of its own. URLs go through a pipe, where no other user sees them."""

import json
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from dewline.errors import Failure
from dewline.locales import Message, message

DEADLINE_SECONDS = 45.0


class Payload(NamedTuple):
    title: str
    bodies: list[str]  # the same news, ever shorter: the first that fits the service is sent
    urgency: int
    link: str


def send(payloads: Mapping[str, Payload]) -> Iterator[tuple[str, Message | None]]:
    """Send each payload to its URL. Gives each URL with its problem, as soon as that is known."""
    return _ask({url: each._asdict() | {"timeout": DEADLINE_SECONDS} for url, each in payloads.items()})


def is_understood(url: str) -> bool:
    """Whether Apprise can read the URL. Nothing is sent."""
    [(_, problem)] = _ask({url: None})
    if problem == message("alert.problem.no_answer"):
        raise Failure(problem)
    return problem is None


def _ask(requests: Mapping[str, dict[str, Any] | None]) -> Iterator[tuple[str, Message | None]]:
    pending = dict(requests)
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
                url, problem = reply.pop("url"), reply.pop("problem", None)
                del pending[url]
                yield url, message(f"alert.problem.{problem}", **reply) if problem else None
                if not pending:
                    break
        finally:
            deadline.cancel()
            sender.kill()
    for url in pending:
        yield url, message("alert.problem.no_answer")
