"""What waits for a target, worded as one text."""

import re
from collections.abc import Sequence

from dewline import times
from dewline.alerts.outbox import Notification
from dewline.alerts.sending import Payload
from dewline.locales import Message, message, render
from dewline.settings import Settings
from dewline.text import encodable

ALERTS_PAGE = "/alerts/"
# In bytes, not counting the link. ntfy takes about 4,000, Discord 2,000, Pushover 1,000 and an SMS 160.
SIZES = (3000, 2200, 1600, 800, 400, 200, 60)
LATE = times.HOUR  # an older notification says when it was written

_BREAKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
# Chat services act on "@everyone" and "<!channel>" even in plain text. An invisible character stops them.
_MENTIONS = re.compile(r"(?<=@)(?=\S)|(?<=<)(?=[!#])")


def merge(waiting: Sequence[Notification], settings: Settings, now: int) -> Payload:
    """One text for all the notifications, which come most urgent first. Those that do not fit are counted."""
    first, others = waiting[0], len(waiting) - 1
    title = message("alert.merged", title=first.title, count=others) if others else first.title
    bodies = [_list(waiting, settings, now, size) if others else _body(first, settings, now, size) for size in SIZES]
    link = settings.dashboard_url + (ALERTS_PAGE if others else first.page)
    return Payload(_say(title, settings), bodies, first.urgency, link)


def _list(waiting: Sequence[Notification], settings: Settings, now: int, size: int) -> str:
    parts: list[str] = []
    room = size
    for each in waiting:
        heading = _say(each.title, settings)
        whole = f"{heading}\n{_body(each, settings, now, size)}"
        # Half of the room is kept for titles, so that a long report cannot crowd out the name of a field.
        part = whole if not parts or room - len(whole.encode()) >= size // 2 else heading
        if (room := room - len(part.encode()) - 2) < 0 and parts:
            more = _say(message("alert.more", count=len(waiting) - len(parts)), settings)
            parts.append(f"{more}\n{settings.dashboard_url}{ALERTS_PAGE}")
            break
        parts.append(part)
    return "\n\n".join(parts)


def _body(notification: Notification, settings: Settings, now: int, size: int) -> str:
    late = [message("alert.late", time=times.iso(notification.time, settings.tz))] * (now - notification.time >= LATE)
    text = "\n".join(_say(line, settings) for line in (*late, *notification.lines))
    if len(text.encode()) > size:
        text = text.encode()[:size].decode(errors="ignore") + "…"
    return f"{text}\n{settings.dashboard_url}{notification.page}"


def _say(line: Message, settings: Settings) -> str:
    """One line of plain text, whatever names and reports it quotes."""
    text = _BREAKS.sub(" ", render(line, settings.language, settings.units)).strip()
    return encodable(_MENTIONS.sub("\N{WORD JOINER}", text))
