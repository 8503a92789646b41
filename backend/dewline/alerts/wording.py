"""What an alert says, and how several pieces of news become one notification."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from dewline import times
from dewline.agronomy.levels import RANK, word
from dewline.alerts import Alert
from dewline.alerts.outbox import Note
from dewline.alerts.state import TIMINGS, News
from dewline.locales import Message, message, render
from dewline.settings import Settings
from dewline.text import encodable

ALERTS_PAGE = "/alerts/"
# Telegram and ntfy take about 4,000 bytes, and converting to their format adds some.
MOST_BYTES = 3000
LATE = times.HOUR

_BREAKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
# Chat services act on "@everyone" and "<!channel>" even in plain text. A joiner is invisible and stops them.
_MENTIONS = re.compile(r"(?<=@)(?=\S)|(?<=<)(?=[!#])")


class Notification(NamedTuple):
    title: str
    body: str
    urgency: int


def title(alert: Alert) -> Message:
    return message(f"alert.open.{alert.kind}", subject=alert.subject, level=word(alert.level))


def lines(alert: Alert) -> list[Message]:
    """The details, which describe the present, after a word on why the alert's level differs from it."""
    if alert.current == alert.level:
        return alert.details
    if alert.kind == "risk":
        standing = "now" if alert.closed is None else "closed"
        hours = TIMINGS["risk"].hold // times.HOUR
        return [message(f"alert.held.{standing}", level=word(alert.current), hours=hours), *alert.details]
    if alert.current == "unknown":
        return [*alert.details, message("alert.held.unseen")]
    return [*alert.details, message("alert.held.easing")] if alert.closed is None else alert.details


def page(alert: Alert) -> str:
    if alert.field:
        return f"/field/?{urlencode({'id': alert.field})}"
    return f"/station/?{urlencode({'id': alert.station})}" if alert.station else "/pipeline/"


def note(alert: Alert, news: News, now: int) -> Note:
    if news != "cleared":
        heading = message("alert.reminder", title=title(alert)) if news == "reminder" else title(alert)
        return Note(alert.key, now, RANK[alert.level], heading, lines(alert), page(alert))
    # It names what has cleared, as a target that was out of reach may have heard of nothing else.
    past = message("alert.lasted", title=title(alert), seconds=(now - alert.since) / times.SECOND)
    details = alert.details if alert.kind == "risk" else [message("alert.was", details=alert.details)]
    heading = message(f"alert.cleared.{alert.kind}", subject=alert.subject)
    return Note(alert.key, now, RANK["low"], heading, [past, *details], page(alert))


def merge(notes: Sequence[Note], settings: Settings, now: int) -> Notification:
    """One notification for all the notes, which come most urgent first. Those that do not fit are counted."""
    first = notes[0]
    if len(notes) == 1:
        return Notification(_say(first.title, settings), _body(first, settings, now), first.urgency)
    parts: list[str] = []
    room = MOST_BYTES
    for each in notes:
        heading = _say(each.title, settings)
        whole = f"{heading}\n{_body(each, settings, now)}"
        # Half of the room is kept for titles, so that a long report cannot crowd out the name of a field.
        part = whole if not parts or room - len(whole.encode()) >= MOST_BYTES // 2 else heading
        if (room := room - len(part.encode()) - 2) < 0 and parts:
            more = _say(message("alert.more", count=len(notes) - len(parts)), settings)
            parts.append("\n".join([more, *_link(ALERTS_PAGE, settings)]))
            break
        parts.append(part)
    heading = _say(message("alert.merged", title=first.title, count=len(notes) - 1), settings)
    return Notification(heading, "\n\n".join(parts), first.urgency)


def _body(note: Note, settings: Settings, now: int) -> str:
    late = [message("alert.late", time=times.iso(note.time, settings.tz))] if now - note.time >= LATE else []
    text = "\n".join(_say(line, settings) for line in (*late, *note.lines))
    if len(text.encode()) > MOST_BYTES:
        text = text.encode()[:MOST_BYTES].decode(errors="ignore") + "…"
    return "\n".join([text, *_link(note.page, settings)])


def _link(page: str, settings: Settings) -> list[str]:
    return [settings.public_url.rstrip("/") + page] if settings.public_url else []


def _say(line: Message, settings: Settings) -> str:
    """One line of plain text, whatever names and reports it quotes."""
    text = _BREAKS.sub(" ", render(line, settings.language, settings.units)).strip()
    return encodable(_MENTIONS.sub("\N{WORD JOINER}", text))
