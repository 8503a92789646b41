"""When an alert opens, rises, falls and closes. No I/O here.

An alert's level is the worst that was seen within its kind's hold. Since `unknown` ranks above `low`, it clears only
after a whole hold in which the level was known to be low.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from dewline.agronomy.levels import RANK, Level, worst
from dewline.alerts import Alert, Kind
from dewline.locales import Message
from dewline.times import DAY, HOUR, MINUTE

News = Literal["raised", "unknown", "reminder", "cleared"]


class Timing(NamedTuple):
    wait: int  # how long a trouble must last before it is raised
    hold: int
    shortest: int = 0  # from opening to clearing


TIMINGS: dict[Kind, Timing] = {
    # A week could otherwise bring a warning, its all-clear and two more. Only the good news is made to wait.
    "risk": Timing(0, 72 * HOUR, shortest=7 * DAY),
    "scouting": Timing(0, 0),
    "forecast": Timing(0, 24 * HOUR),
    "dry_soil": Timing(0, 24 * HOUR),
    "silent": Timing(25 * MINUTE, 30 * MINUTE),
    "sensor": Timing(30 * MINUTE, 24 * HOUR),
    "hub": Timing(10 * MINUTE, HOUR),
}
# Some sentences hold a count that grows with each line, which is not worth a write each minute.
REWORD_AFTER = HOUR


class Condition(NamedTuple):
    """How one thing that is watched stands now."""

    key: str
    kind: Kind
    level: Level
    subject: Message | str
    details: list[Message]
    station: str | None = None
    field: str | None = None


class Step(NamedTuple):
    alert: Alert
    news: News | None = None


def steps(standing: Iterable[Alert], signs: Iterable[Condition], now: int) -> Iterator[Step]:
    """The alerts that change. One with no sign is no longer watched, and closes without a word."""
    known = {alert.key: alert for alert in standing}
    for sign in signs:
        before = known.pop(sign.key, None)
        if before or _is_trouble(sign.level):
            step = _follow(before or _new(sign, now), sign, now)
            if step.alert != before:
                yield step
    for alert in known.values():
        yield Step(alert._replace(closed=now))


def _is_trouble(level: Level) -> bool:
    return level in ("moderate", "high")


def _new(sign: Condition, now: int) -> Alert:
    return Alert(None, **sign._replace(level="low")._asdict(), current=sign.level, left={}, since=now, updated=now)


def _follow(alert: Alert, sign: Condition, now: int) -> Step:
    alert, timing = _observe(alert, sign, now), TIMINGS[alert.kind]
    if not alert.raised:
        if not _is_trouble(sign.level):
            return Step(alert._replace(closed=now))
        return _raise(alert, sign, now) if now - alert.since >= timing.wait else Step(alert)
    if _is_trouble(sign.level) and RANK[sign.level] > RANK[alert.level]:
        return _raise(alert, sign, now)
    if alert.snoozed_until is not None and now < alert.snoozed_until:
        return Step(alert)

    woken, alert = alert.snoozed_until is not None, alert._replace(snoozed_until=None)
    held = worst([sign.level, *(level for level, left in alert.left.items() if now - left < timing.hold)])
    if held == "low":
        if now - alert.since >= timing.shortest:
            return Step(alert._replace(closed=now), "cleared")
        held = "moderate"
    # Only a field's risk has degrees. Any other trouble that is still there after a blind spell is old news.
    if alert.kind == "risk" and RANK[held] < RANK[alert.level]:
        alert = alert._replace(level=held)
        if sign.level == held == "unknown":
            return Step(alert, "unknown")
    return Step(alert, "reminder" if woken and sign.level != "low" else None)


def _observe(alert: Alert, sign: Condition, now: int) -> Alert:
    # After a clock is set back, a time in the future would hold the alert for as long.
    left = {level: min(time, now) for level, time in alert.left.items()}
    if sign.level != alert.current:
        left[alert.current] = now
    seen = alert._replace(current=sign.level, left=left, since=min(alert.since, now))
    reworded = (sign.subject, sign.details or alert.details)
    is_due = sign.level != alert.current or abs(now - alert.updated) >= REWORD_AFTER
    if is_due and reworded != (alert.subject, alert.details):
        return seen._replace(subject=reworded[0], details=reworded[1], updated=now)
    return seen


def _raise(alert: Alert, sign: Condition, now: int) -> Step:
    """Whoever acknowledged or snoozed the lower level has not seen this one."""
    risen = alert._replace(level=sign.level, details=sign.details, updated=now, acknowledged=None, snoozed_until=None)
    return Step(risen, "raised")
