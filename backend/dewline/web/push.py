"""Posts from stations: their limits, and `/push/TOKEN`, which is for consoles since they cannot set a header."""

import json
import math
import re
import threading
from contextlib import suppress
from urllib.parse import quote

from flask import Request, Response
from werkzeug.exceptions import MethodNotAllowed, RequestEntityTooLarge

from dewline import times
from dewline.formats.decode import console
from dewline.hub import Hub
from dewline.observations.consumers import LiveConsumer
from dewline.observations.pushes import Post, Receiver
from dewline.web import access
from dewline.web.problems import Refusal
from dewline.web.routing import MAX_BODY
from dewline_edge.clock import SystemClock

MOST_LINES = 500
LONGEST_LINE = 8 * 1024
# For each station. The fastest consoles send every 2.5 s.
BURST_LINES, LINES_A_SECOND = 1000, 2

_PUSH = "/push/"
# Some consoles have this path built in. They give the token as their password.
_FIXED_PATH = "/weatherstation/updateweatherstation."
# Firmware joins its own text to the path that was typed: with `/`, `?` or `&`, or with nothing between.
_TOKEN_AND_REST = re.compile(rf"/*push/+(\w{{{access.STATION_TOKEN_LENGTH}}})(|(?:[/&]|%3[Ff]|%20|\w+=|\w+\.php).*)")
_FIRST_KEY = re.compile(rb"[\w.-]+=")


class Intake:
    """One for the app: it takes each station's posts, up to the limits."""

    def __init__(self, hub: Hub) -> None:
        self._clock = SystemClock()
        live = LiveConsumer(hub.db, hub.live, hub.settings, hub.now)
        self._receiver = Receiver(hub.db, hub.history_consumer(), live, self._clock)
        self._lock = threading.Lock()
        self._allowances: dict[str, tuple[float, int]] = {}  # how many lines each station could send, and when
        self._refused: dict[str, tuple[int, int]] = {}  # how many it was refused, and when last

    def take(self, request: Request, station: str, token: str, body: bytes) -> int:
        """Returns once the body's lines are durable, with how many were new."""
        if not (lines := _lines_of(body)):
            raise Refusal(400, "no_lines")
        if len(lines) > MOST_LINES or max(map(len, lines)) > LONGEST_LINE:
            raise Refusal(413, "too_many_lines", lines=MOST_LINES, kibibytes=LONGEST_LINE // 1024)
        too_fast, key = self._spend(station, len(lines)), request.headers.get("Idempotency-Key")
        return self._receiver.store(Post(station, lines, token, request.remote_addr or "", key, too_fast))

    def _spend(self, station: str, lines: int) -> int:
        """Raises a 429 if the station is past its rate. Returns the lines refused since it last had a calm day."""
        with self._lock:
            now = self._clock.mono()
            left, then = self._allowances.get(station, (BURST_LINES, now))
            left = min(left + LINES_A_SECOND * (now - then) / times.SECOND, BURST_LINES)
            refused, last = self._refused.get(station, (0, now))
            refused = refused if now - last < times.DAY else 0
            if lines > left:
                self._refused[station] = refused + lines, now
                wait = math.ceil((lines - left) / LINES_A_SECOND)
                raise Refusal(429, "too_fast", {"Retry-After": str(wait)}, rate=LINES_A_SECOND, wait=wait)
            self._allowances[station] = left - lines, now
            return refused


def _lines_of(body: bytes) -> list[bytes]:
    """Indented JSON is one line, and a JSON list of objects is a line for each."""
    lines = [line for line in body.splitlines() if line.strip()]
    with suppress(ValueError, RecursionError):
        match json.loads(body):
            case dict() if len(lines) > 1:
                return [b"".join(line.strip() for line in lines)]
            case list(items) if all(isinstance(item, dict) for item in items):
                return [json.dumps(item, separators=(",", ":")).encode() for item in items]
    return lines


def read_body(request: Request) -> bytes:
    """As it came, whatever type it claims. Raises RequestEntityTooLarge."""
    request.max_content_length = MAX_BODY + 1
    if len(body := request.get_data()) > MAX_BODY:
        raise RequestEntityTooLarge
    return body


def is_push(request: Request) -> bool:
    return request.path.startswith((_PUSH, _FIXED_PATH))


def answer(hub: Hub, intake: Intake, request: Request) -> Response:
    """The token alone lets it in. No cookie counts here, so the guard's checks of host and origin are not needed."""
    if request.method not in ("GET", "POST"):
        raise MethodNotAllowed(["GET", "POST"])
    secret, in_address = _split_address(request)
    with hub.db.read() as connection:
        token = access.find_token(connection, secret)
    if token is None or token.station is None:
        raise Refusal(401, "push_token")
    try:
        body = read_body(request).lstrip(b"?&")
    except RequestEntityTooLarge:
        raise Refusal(413, "too_large", size=f"{MAX_BODY >> 10} KiB") from None
    intake.take(request, token.station, secret, body if body.strip() else in_address)
    return Response("success\n", mimetype="text/plain")  # the word that Weather Underground's clients look for


def _split_address(request: Request) -> tuple[str, bytes]:
    """The token, and the form that follows it in the path or the query, still escaped."""
    query = request.query_string.lstrip(b"?&")
    if request.path.startswith(_FIXED_PATH):
        return console.parse(query).get("password", ""), query
    raw_path = request.environ.get("asgi.scope", {}).get("raw_path")
    path = raw_path.decode("latin-1") if raw_path else quote(request.path, safe="/&=+:")
    if not (match := _TOKEN_AND_REST.fullmatch(path)):
        return "", b""
    rest = re.sub(rb"^(?:%3[Ff]|%20)+", b"", match[2].encode("latin-1"))
    in_path = rest[first.start() :] if (first := _FIRST_KEY.search(rest[:LONGEST_LINE])) else b""
    return match[1], b"&".join(filter(None, (in_path, query)))
