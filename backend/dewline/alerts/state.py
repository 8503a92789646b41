"""What an alert is, and when it opens, rises, falls and closes. No I/O here.

An alert's level is the worst that was seen within its kind's hold. Since `unknown` ranks above `low`, it clears only
after a whole hold in which the level was known to be low. The hold is for weather that comes and goes: when the
grower sprays, or corrects what the level rested on, the alert follows at once.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import urlencode

from dewline.agronomy.models import RANK, Level, level_name, worst
from dewline.locales import Message, message
from dewline.times import DAY, HOUR, MINUTE

Kind = Literal["risk", "scouting", "cover", "forecast", "dry_soil", "irrigation", "silent", "sensor", "hub"]
# "amended" is not sent. It says that a notification which still waits has to take the new words.
News = Literal["raised", "unknown", "reminder", "cleared", "amended"]


class Timing(NamedTuple):
    wait: int  # how long a trouble must last before it is raised
    hold: int  # how long a level still counts after it was last seen
    shortest: int = 0  # the least time from opening to clearing


TIMINGS: dict[Kind, Timing] = {
    # Lasting at least a week keeps an alert from clearing and opening again with each dry spell.
    "risk": Timing(0, 72 * HOUR, shortest=7 * DAY),
    "scouting": Timing(0, 0),
    "cover": Timing(0, 24 * HOUR),
    "forecast": Timing(0, 24 * HOUR),
    "dry_soil": Timing(0, 24 * HOUR),
    # Lasting a few days keeps a light soil, which needs water every other day, from opening an alert each time.
    "irrigation": Timing(0, 24 * HOUR, shortest=4 * DAY),
    "silent": Timing(25 * MINUTE, 30 * MINUTE),
    "sensor": Timing(30 * MINUTE, 24 * HOUR),
    "hub": Timing(10 * MINUTE, HOUR),
}
# A finding may hold a count that grows with each line. It is updated this often at most, to save writes.
REWORD_AFTER = HOUR
_OF_FINDINGS = ("silent", "sensor", "hub")
_TROUBLE = ("moderate", "high")


class Assessment(NamedTuple):
    """How one thing that is watched stands now."""

    key: str
    kind: Kind
    level: Level
    subject: Message | str
    details: list[Message]
    station: str | None = None
    field: str | None = None
    basis: str | None = None  # changes with the records and choices that the level rests on


class Alert(NamedTuple):
    """A row of `alerts`, where the columns are explained. One that is not stored yet has no id."""

    id: int | None
    key: str
    kind: Kind
    station: str | None
    field: str | None
    subject: Message | str
    details: list[Message]
    level: Level
    current: Level
    left: dict[Level, int]
    since: int
    updated: int
    closed: int | None = None
    acknowledged: int | None = None
    snoozed_until: int | None = None
    basis: str | None = None
    cleared: bool = False

    @property
    def raised(self) -> bool:
        return self.level != "low"

    @property
    def wants_attention(self) -> bool:
        return self.acknowledged is None and self.snoozed_until is None and self.current != "low"

    @property
    def title(self) -> Message:
        kind = "uncovered" if (self.kind, self.level) == ("cover", "high") else self.kind
        return message(f"alert.open.{kind}", subject=self.subject, level=level_name(self.level))

    @property
    def lines(self) -> list[Message]:
        """The details describe the present. If the alert holds another level, a further message says why."""
        if self.current == self.level:
            return self.details
        if self.kind == "risk":
            key = "alert.held.now" if self.closed is None else "alert.held.closed"
            return [message(key, level=level_name(self.current), hours=TIMINGS["risk"].hold // HOUR), *self.details]
        if self.current == "unknown":
            return [*self.details, message("alert.held.unseen")]
        return [*self.details, message("alert.held.easing")] if self.closed is None else self.details

    @property
    def page(self) -> str:
        if self.field:
            return f"/field/?{urlencode({'id': self.field})}"
        return f"/station/?{urlencode({'id': self.station})}" if self.station else "/pipeline/"


class Step(NamedTuple):
    alert: Alert
    news: News | None = None


def steps(standing: Iterable[Alert], assessments: Iterable[Assessment], now: int) -> Iterator[Step]:
    """The alerts that change. One that was not assessed is no longer watched, and closes with no notification."""
    known = {alert.key: alert for alert in standing}
    for seen in assessments:
        before = known.pop(seen.key, None)
        if before or seen.level in _TROUBLE:
            unraised = seen._replace(level="low")._asdict()
            new = Alert(None, **unraised, current=seen.level, left={}, since=now, updated=now)
            if (step := _follow(before or new, seen, now)).alert != before:
                is_amended = before is not None and (_is_amended(before, seen) or before.subject != seen.subject)
                yield Step(step.alert, step.news or ("amended" if is_amended else None))
    for alert in known.values():
        yield Step(_closed(alert, now, cleared=False))


def _is_amended(alert: Alert, seen: Assessment) -> bool:
    return None not in (alert.basis, seen.basis) and alert.basis != seen.basis


def _closed(alert: Alert, now: int, *, cleared: bool) -> Alert:
    return alert._replace(closed=now, cleared=cleared, snoozed_until=None)


def _follow(alert: Alert, seen: Assessment, now: int) -> Step:
    is_amended = _is_amended(alert, seen)
    alert, timing = _observe(alert, seen, now), TIMINGS[alert.kind]
    if is_amended:
        alert = alert._replace(left={})
    if not alert.raised:
        if seen.level not in _TROUBLE:
            return Step(alert._replace(closed=now))
        return _raise(alert, seen, now) if now - alert.since >= timing.wait else Step(alert)
    if seen.level in _TROUBLE and RANK[seen.level] > RANK[alert.level]:
        return _raise(alert, seen, now)
    is_snoozed = alert.snoozed_until is not None and now < alert.snoozed_until
    if is_snoozed and not is_amended:
        return Step(alert)

    held = worst([seen.level, *(level for level, left in alert.left.items() if now - left < timing.hold)])
    if held == "low":
        if is_amended or now - alert.since >= timing.shortest:
            # That a cover is no longer about to end is no news.
            return Step(_closed(alert, now, cleared=True), None if is_snoozed or alert.kind == "cover" else "cleared")
        held = "moderate"
    # Only a risk alert steps down. Another kind would then rise, and be sent again, after a spell of `unknown`.
    falls = alert.kind == "risk" and RANK[held] < RANK[alert.level]
    alert = alert._replace(level=held) if falls else alert
    if is_snoozed:
        return Step(alert)
    snooze_ended, alert = alert.snoozed_until is not None, alert._replace(snoozed_until=None)
    if falls and seen.level == held == "unknown":
        return Step(alert, "unknown")
    return Step(alert, "reminder" if snooze_ended and seen.level != "low" else None)


def _observe(alert: Alert, seen: Assessment, now: int) -> Alert:
    # After a clock is set back, a time in the future would hold the alert for as long.
    left = {level: min(time, now) for level, time in alert.left.items()}
    if seen.level != alert.current:
        left[alert.current] = now
    is_due = alert.kind not in _OF_FINDINGS or seen.level != alert.current or abs(now - alert.updated) >= REWORD_AFTER
    alert = alert._replace(current=seen.level, left=left, since=min(alert.since, now), basis=seen.basis or alert.basis)
    reworded = (seen.subject, seen.details or alert.details)
    if is_due and reworded != (alert.subject, alert.details):
        return alert._replace(subject=reworded[0], details=reworded[1], updated=now)
    return alert


def _raise(alert: Alert, seen: Assessment, now: int) -> Step:
    """Whoever acknowledged or snoozed the lower level has not seen this one."""
    risen = alert._replace(level=seen.level, details=seen.details, updated=now, acknowledged=None, snoozed_until=None)
    return Step(risen, "raised")
