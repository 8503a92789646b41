"""The dashboard's login."""

from typing import Annotated, Literal

from flask import Response, after_this_request
from pydantic import Field

from dewline import times
from dewline.locales import Units
from dewline.web import access
from dewline.web.attempts import Attempts
from dewline.web.guard import COOKIE
from dewline.web.problems import Refusal
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Body, Reply, about

routes = Routes("Login")


class Session(Reply):
    via: Literal["local", "login", "token"] | None = about("`local`: the hub has no password.")
    may_read: bool
    may_write: bool
    language: str = about("The hub's own, like `units`, for a browser that has chosen none.")
    units: Units
    zone: str | None = about("The hub's.")


class Login(Body):
    password: Annotated[str, Field(max_length=access.LONGEST_PASSWORD)]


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
    address = call.guard.address_of(call.request)
    if hashed is None or not call.keep(Attempts).make(address, lambda: access.matches(hashed, body.password)):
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


def _set_cookie(call: Call, secret: str, seconds: int) -> None:
    @after_this_request
    def _(response: Response) -> Response:
        secure = call.guard.is_secure(call.request)
        response.set_cookie(COOKIE, secret, seconds, secure=secure, httponly=True, samesite="Lax")
        return response
