"""The jobs in the user's own files and packages. One that is broken is reported, and the rest still run.

The hub never imports them. One child process says which jobs there are, and each run has another.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from dewline import times
from dewline.assets import Job, Run, Skip
from dewline.assets.jobs import Claim, in_order
from dewline.assets.logs import Output
from dewline.errors import Failure
from dewline.locales import Message, message, render
from dewline.user_jobs import process
from dewline.user_jobs.requests import Definition, Describe, Perform

if TYPE_CHECKING:  # a child process imports this module too, and is spared pydantic
    from dewline.settings import Settings

log = logging.getLogger(__name__)

IMPORT_SECONDS = 30
DEFAULT_TIMEOUT = 600

# Each process may load pandas, so ten jobs that wake together would fill a small Pi.
_slots = threading.Semaphore(max(2, process.MACHINE_MIB // 1024))


def load(
    settings: "Settings", built_in: Sequence[Job] = (), now: Callable[[], int] = times.now
) -> tuple[list[Job], list[Message]]:
    """The jobs of each source: a path, taken from the data folder, or the name of an installed module.

    A source is accepted whole, if it fits the built-in jobs, or else gives a message with its `name` and `reason`.
    """
    jobs: dict[int, Job] = {}
    problems = []
    for source, described in _describe(settings):
        try:
            if not isinstance(described, list):
                raise Failure(described)
            found = {each.identity: _job(each, source, settings, now) for each in described} | jobs
            in_order([*built_in, *found.values()])
        except Failure as error:
            problems.append(message("risk.named", name=source, reason=error.message))
            log.error("Jobs left out. %s", render(problems[-1]))
        else:
            jobs |= found
    return list(jobs.values()), problems


def _describe(settings: "Settings") -> Iterator[tuple[str, list[Definition] | Message]]:
    """Each source's jobs, or what is wrong with it. After one that ends the process, a new one reads the rest."""
    sources = list(dict.fromkeys(settings.jobs))
    while sources:
        request = Describe(settings.data, sources, IMPORT_SECONDS)
        replies, status = process.ask(request, settings, IMPORT_SECONDS * len(sources), Output())
        if len(replies) < len(sources):
            replies.append(process.explain(status, IMPORT_SECONDS))
        yield from zip(sources, replies, strict=False)
        sources = sources[len(replies) :]


def _job(definition: Definition, source: str, settings: "Settings", now: Callable[[], int]) -> Job:
    def function(_: Run) -> NoReturn:
        raise AssertionError("the function is in the child process")

    function.__doc__ = definition.description
    job = Job(**definition.options, function=function)
    timeout = job.timeout or DEFAULT_TIMEOUT
    return replace(job, timeout=timeout, perform=partial(_perform, job.name, timeout, source, settings, now))


def _perform(
    name: str, timeout: float, source: str, settings: "Settings", now: Callable[[], int], claim: Claim, output: Output
) -> None:
    """The child commits a run that succeeds, since `on_commit` hands the job's own code a real connection."""
    with _slots:
        request = Perform(settings.data, source, IMPORT_SECONDS, name, timeout, claim, now() / 1000 - time.time())
        replies, status = process.ask(request, settings, IMPORT_SECONDS + timeout, output)
    outcome, reason = replies[0] if replies else ("failed", process.explain(status, timeout))
    if outcome == "failed":
        raise Failure(reason)
    if outcome == "skipped":
        raise Skip(reason if "key" in reason else reason["en"])
