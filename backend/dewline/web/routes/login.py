"""The dashboard's login, with a limit on guessing the password."""

import math
import threading
from typing import Annotated, Literal

from flask import Response, after_this_request
from pydantic import Field

from dewline import times
from dewline.hub import Hub
from dewline.locales import Units
from dewline.web import access
from dewline.web.guard import COOKIE
from dewline.web.problems import Refusal
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Reply, about

routes = Routes("Login")

# Wrong passwords allowed within the window.
WINDOW = 5 * times.MINUTE
FROM_ONE_ADDRESS = 5
FROM_ALL = 30  # since one caller can use, or forge, many addresses


class Session(Reply):
    via: Literal["local", "login", "token"] | None = about("`local`: the hub has no password.")
    may_read: bool
    may_write: bool
    language: str = about("The hub's own, like `units`, for a browser that has chosen none.")
    units: Units
    zone: str | None = about("The hub's.")


class Login(Body):
    password: Annotated[str, Field(max_length=access.LONGEST_PASSWORD)]


class PasswordChange(Body):
    current: Annotated[str, Field(max_length=access.LONGEST_PASSWORD, description="If there is one.")] = ""
    new: str


class Attempts:
    def __init__(self, hub: Hub) -> None:
        self._now = hub.now
        self._failures: list[tuple[int, str]] = []
        self._guessed_at: str | None = None  # the hash of the password that the failures were against
        self._lock = threading.Lock()

    def make(self, address: str, hashed: str, password: str) -> bool:
        """Check a password, unless too many have failed lately. One check runs at a time, as each takes memory."""
        with self._lock:
            if hashed != self._guessed_at:  # a new password lifts the lock
                self._guessed_at, self._failures = hashed, []
            now = self._now()
            self._failures = [(time, who) for time, who in self._failures if 0 <= now - time < WINDOW]
            own = [failure for failure in self._failures if failure[1] == address]
            for failures, most in ((own, FROM_ONE_ADDRESS), (self._failures, FROM_ALL)):
                if len(failures) >= most:
                    wait = math.ceil((failures[0][0] + WINDOW - now) / times.SECOND)
                    raise Refusal(429, "attempts", {"Retry-After": str(wait)}, wait=wait)
            if passed := access.matches(hashed, password):
                self._failures = [failure for failure in self._failures if failure[1] != address]
            else:
                self._failures.append((now, address))
            return passed


@routes.get("/api/internal/session", need="nothing")
def get_session(call: Call) -> Session:
    """What the caller may do."""
    settings = call.hub.settings
    zone = settings.tz if call.caller.may_read else None
    return Session(**call.caller._asdict(), language=settings.language, units=settings.units, zone=zone)


@routes.post("/api/internal/session", need="nothing")
def log_in(call: Call, body: Login) -> None:
    """Log in, and get a cookie."""
    hashed = call.guard.password_hash()
    if hashed is None or not _is_password(call, hashed, body.password):
        raise Refusal(401, "wrong_password")
    with call.hub.db.write() as connection:
        # A password that was changed during the check lets nobody in.
        if access.password_hash(connection) != hashed:
            raise Refusal(401, "wrong_password")
        secret = access.log_in(connection, call.hub.now())
    _set_cookie(call, secret, access.LOGIN_LASTS // times.SECOND)


@routes.delete("/api/internal/session")
def log_out(call: Call) -> None:
    """End this browser's login."""
    with call.hub.db.write() as connection:
        access.log_out(connection, call.request.cookies.get(COOKIE, ""))
    _set_cookie(call, "", 0)


@routes.post("/api/internal/password", need="own")
def change_password(call: Call, body: PasswordChange) -> None:
    """Set the password. This browser stays logged in, and every other must log in again."""
    access.require_changeable(call.hub.settings)
    if (hashed := call.guard.password_hash()) and not _is_password(call, hashed, body.current):
        raise Refusal(403, "wrong_current_password")
    access.change_password(call.hub.db, call.hub.settings, body.new)
    with call.hub.db.write() as connection:
        secret = access.log_in(connection, call.hub.now())
    _set_cookie(call, secret, access.LOGIN_LASTS // times.SECOND)


def _is_password(call: Call, hashed: str, password: str) -> bool:
    # The address as the proxy saw it, if there is one. It is good for counting attempts, and not for trust.
    forwarded = call.request.headers.get("X-Forwarded-For", "") if call.hub.settings.public_url else ""
    address = forwarded.rpartition(",")[2].strip()[:64] or call.request.remote_addr or ""
    return call.keep(Attempts).make(address, hashed, password)


def _set_cookie(call: Call, secret: str, seconds: int) -> None:
    @after_this_request
    def _(response: Response) -> Response:
        secure = call.request.headers.get("Origin", "").startswith("https://")  # TLS ends at the proxy
        response.set_cookie(COOKIE, secret, seconds, secure=secure, httponly=True, samesite="Lax")
        return response
