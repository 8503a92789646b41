"""The `deliver` job, and the test. Each target is tried on its own."""

import logging
from collections.abc import Callable
from sqlite3 import Connection

from dewline import times
from dewline.agronomy.models import RANK
from dewline.alerts import outbox, sending, targets, wording
from dewline.alerts.outbox import Notification, Progress
from dewline.alerts.targets import Target
from dewline.assets import Run, Skip
from dewline.db import Database
from dewline.errors import BadInput, Failure
from dewline.locales import Message, message, render
from dewline.settings import Settings

log = logging.getLogger(__name__)

LONGEST_BACKOFF = 15 * times.MINUTE
NOT_SENT = "error.not_delivered"


def is_quiet(settings: Settings, now: int) -> bool:
    start, end = settings.alerts.quiet_from, settings.alerts.quiet_to
    if start is None or end is None:
        return False
    clock = times.to_datetime(now, settings.tz).time()
    return start <= clock < end if start <= end else not end <= clock < start


def due(connection: Connection, settings: Settings, now: int) -> list[Target]:
    """The targets that have something waiting and may be tried now."""

    def has_backed_off(progress: Progress) -> bool:
        backoff = min(times.MINUTE * 2 ** min(progress.failures - 1, 10), LONGEST_BACKOFF)
        return not progress.failures or not 0 <= now - (progress.tried or 0) < backoff

    if is_quiet(settings, now):
        return []
    return [each for each in _owed(connection, settings) if has_backed_off(each.progress)]


def deliver(db: Database, settings: Settings, now: Callable[[], int], run: Run) -> None:
    """Send the outbox to the notification targets."""
    settings = settings.refreshed()
    with db.read() as connection:
        is_in_step = targets.is_in_step(connection, settings)
    if not is_in_step:
        with db.write() as connection:
            targets.sync(connection, settings, now())
    with db.read() as connection:
        owed = _owed(connection, settings)
        # Whoever asks for a run wants it now, in quiet hours or just after a failure too.
        chosen = {each.url: each for each in (owed if run.cause == "manual" else due(connection, settings, now()))}
        waiting = {url: outbox.waiting(connection, target.id) for url, target in chosen.items()}
    if not chosen:
        why = "nothing_to_send" if not owed else "quiet_hours" if is_quiet(settings, now()) else "backing_off"
        raise Skip(message(f"skip.{why}"))

    failed = []
    merged = {url: wording.merge(list(each.values()), settings, now()) for url, each in waiting.items()}
    for url, problem in sending.send(merged):
        target = chosen[url]
        # Stored at once, so that a crash while another target hangs does not send this one a second copy.
        with db.write() as connection:
            if problem:
                outbox.failed(connection, target.id, problem, now())
                failed.append(target.name)
            else:
                outbox.delivered(connection, target.id, waiting[url], now())
        if problem and not target.progress.failures:
            log.warning("Cannot send alerts to %s, so they will wait. %s", target.name, render(problem))
        elif target.progress.failures and not problem:
            log.info("Alerts reach %s again.", target.name)
    if failed:
        raise Failure(NOT_SENT, targets=sorted(failed))


def send_test(db: Database, settings: Settings, now: int, name: str | None = None) -> dict[str, Message | None]:
    """Send a test now, quiet hours or not, to one target or to all. Returns the problem of each, and stores it."""
    chosen = targets.every(settings) if name is None else [targets.get(settings, name)]
    if not chosen:
        raise BadInput("error.no_alert_target")
    title, body = message("alert.test.title"), message("alert.test.body")
    test = wording.merge(
        [Notification("test", now, RANK["unknown"], title, [body], wording.ALERTS_PAGE)], settings, now
    )
    problems = dict(sending.send({each.url: test for each in chosen}))
    with db.write() as connection:
        targets.sync(connection, settings, now)
        for each in chosen:
            outbox.tested(connection, each.id, problems[each.url], now)
    targets.announce(db, settings, now)  # a target that works again can have what waits for it
    return {each.name: problems[each.url] for each in chosen}


def _owed(connection: Connection, settings: Settings) -> list[Target]:
    return [each for each in targets.with_progress(connection, settings) if each.progress.waiting]
