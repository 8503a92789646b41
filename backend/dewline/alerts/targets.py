"""Where alerts are sent: the targets that the settings give, and those that the owner adds."""

import hashlib
import re
import sqlite3
from itertools import count
from typing import Any, NamedTuple

from dewline import preferences, stores
from dewline.alerts import operations, outbox, sending
from dewline.alerts.outbox import Progress
from dewline.assets import events
from dewline.db import Database
from dewline.errors import BadInput, NotFound, did_you_mean
from dewline.preferences import Preferences, SavedTarget
from dewline.settings import Origin, Settings, variable

MOST_SAVED = 20
LONGEST_NAME = 40
LONGEST_URL = 2000


class Target(NamedTuple):
    name: str
    url: str
    origin: Origin | None = None  # with one, it can be changed only there
    progress: Progress = Progress()

    @property
    def id(self) -> str:
        """A target is known by its URL, so its outbox follows it through any change of name or order."""
        return hashlib.sha256(self.url.encode(errors="replace")).hexdigest()[:12]

    @property
    def scheme(self) -> str:
        """The one part of a URL that is never secret."""
        return found[1].lower() if (found := re.match(r"([A-Za-z0-9]{1,20})://", self.url)) else "target"

    @property
    def shown(self) -> dict[str, Any]:
        """All that may be said of it."""
        facts = {"name": self.name, "scheme": self.scheme, "origin": self.origin, "works": self.progress.works}
        return facts | self.progress._asdict()

    def __repr__(self) -> str:
        return f"<Target {self.name}>"


def every(settings: Settings) -> list[Target]:
    """Those of the settings come first, and are named by their scheme: "ntfy", "mailto", "mailto 2"."""
    saved = [Target(each.name, each.url) for each in settings.preferences.targets]
    given: list[Target] = []
    for secret in settings.alerts.targets:
        target = Target("", secret.get_secret_value().strip(), settings.origins.get("alerts.targets", "file"))
        if target.url not in (each.url for each in (*given, *saved)):
            names = (target.scheme if number == 1 else f"{target.scheme} {number}" for number in count(1))
            taken = {each.name for each in (*given, *saved)}
            given.append(target._replace(name=next(name for name in names if name not in taken)))
    return given + saved


def with_progress(connection: sqlite3.Connection, settings: Settings) -> list[Target]:
    known = outbox.progress(connection)
    return [each._replace(progress=known.get(each.id) or known.get(each.name, Progress())) for each in every(settings)]


def any_works(connection: sqlite3.Connection, settings: Settings) -> bool:
    """Whether there is a target that a test or an alert has reached, and which has not failed since."""
    return any(each.progress.works for each in with_progress(connection, settings))


def get(settings: Settings, name: str) -> Target:
    named = {each.name: each for each in every(settings)}
    if name not in named:
        raise NotFound("error.target.unknown", name=name, hint=did_you_mean(name, named))
    return named[name]


def is_in_step(connection: sqlite3.Connection, settings: Settings) -> bool:
    return outbox.progress(connection).keys() == {each.id for each in every(settings)}


def sync(connection: sqlite3.Connection, settings: Settings, now: int) -> None:
    """Give each target an outbox, and delete any other. A new target is reminded of the open alerts."""
    # Read again under the database's lock, or a job that began earlier would delete a new target's outbox.
    current = every(settings.refreshed())
    for target in current:
        outbox.change_id(connection, target.name, target.id)  # the first release knew targets by name
    operations.remind(connection, outbox.keep_targets(connection, (each.id for each in current)), now)


def add(db: Database, settings: Settings, name: str, url: str, now: int) -> Target:
    target = Target(_checked_name(name), url.strip())
    if len(target.url) > LONGEST_URL or not target.url.isprintable() or not sending.is_understood(target.url):
        raise BadInput("error.target.url")

    def change(saved: Preferences) -> Preferences:
        others = every(settings.with_preferences(saved))
        _require_free(target.name, others)
        for same in (each for each in others if each.url == target.url):
            raise BadInput("error.target.same_url", name=same.name)
        if len(saved.targets) >= MOST_SAVED:
            raise BadInput("error.target.too_many", most=MOST_SAVED)
        return saved.replace(targets=(*saved.targets, SavedTarget(name=target.name, url=target.url)))

    preferences.update(settings.data, change)
    announce(db, settings, now)
    return target


def rename(settings: Settings, name: str, new_name: str) -> Target:
    renamed = _saved(settings, name)._replace(name=_checked_name(new_name))

    def change(saved: Preferences) -> Preferences:
        _require_free(renamed.name, [each for each in every(settings.with_preferences(saved)) if each.name != name])
        targets = (
            SavedTarget(name=renamed.name, url=each.url) if each.name == name else each for each in saved.targets
        )
        return saved.replace(targets=tuple(targets))

    preferences.update(settings.data, change)
    return renamed


def remove(db: Database, settings: Settings, name: str, now: int) -> None:
    """What waits for it goes too."""
    _saved(settings, name)
    preferences.update(
        settings.data, lambda saved: saved.replace(targets=tuple(each for each in saved.targets if each.name != name))
    )
    announce(db, settings, now)


def announce(db: Database, settings: Settings, now: int) -> None:
    """Bring the outboxes into step with the targets, and have `deliver` look at them."""
    with db.write() as connection:
        sync(connection, settings, now)
        events.record(connection, stores.alerts, None, time=now)


def _saved(settings: Settings, name: str) -> Target:
    target = get(settings, name)
    if target.origin:
        raise BadInput(f"error.set_in.{target.origin}", name=name, variable=variable("alerts.targets"))
    return target


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise BadInput("error.target.name", most=LONGEST_NAME)
    return name


def _require_free(name: str, others: list[Target]) -> None:
    if name.casefold() in (each.name.casefold() for each in others):
        raise BadInput("error.target.name_taken", name=name)
