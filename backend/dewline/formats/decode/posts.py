"""What must be known of a line that came over HTTP before it is stored: its secrets, and the time that it claims."""

import re
from contextlib import suppress
from datetime import datetime

from dewline.formats.decode import console
from dewline.times import SECOND

HIDDEN = b"***"

_SECRET_NAME = rb"(?:passkey|password|passwd|api_?key|authenticationkey|token|secret|\bmac)"
# Consoles do not escape a password, so it runs on through any `&` that begins no other key.
_IN_A_FORM = re.compile(rb"(?i)(" + _SECRET_NAME + rb"=)[^&]*(?:&[^&=]+(?=&|$))*")
_IN_TEXT = re.compile(rb"(?i)(" + _SECRET_NAME + rb"""["']? ?[=:] ?)("(?:[^"\\]|\\.)*"|[^\s,;&}]+)""")

_ISO = rb"(\d{4}-\d\d-\d\d[T ][\d:.]{5,18}(?:Z|[+-]\d\d:?\d\d))"
_LEADING_TIME = re.compile(rb"\[?" + _ISO)
_LABELLED_TIME = re.compile(
    rb'(?i)\b(?:time|timestamp|ts|datetime)"? ?[=:] ?"?(?:' + _ISO + rb"|(\d{10})(?:\.?\d{3}|\.\d+)?\b)"
)


def without_secrets(line: bytes, token: str) -> bytes:
    line = line.replace(token.encode(), HIDDEN) if token else line
    if console.is_upload(line):
        return _IN_A_FORM.sub(rb"\1" + HIDDEN, line)
    return _IN_TEXT.sub(lambda found: found[1] + (b'"%s"' if line.startswith(b"{") else b"%s") % HIDDEN, line)


def claimed_time(line: bytes) -> int | None:
    """A time with no offset from UTC is of an unknown zone, and so claims nothing."""
    if console.is_upload(line):
        return console.sent_time(console.parse(line))
    if found := _LEADING_TIME.match(line) or _LABELLED_TIME.search(line):
        with suppress(ValueError, OverflowError):
            seconds = datetime.fromisoformat(found[1].decode()).timestamp() if found[1] else int(found[2])
            return round(seconds * SECOND)
    return None
