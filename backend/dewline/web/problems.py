"""Errors, as RFC 9457 problem details."""

import logging
import sqlite3
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from flask import Request, Response
from pydantic import Field, ValidationError
from werkzeug.exceptions import HTTPException

from dewline.db.damage import is_damage
from dewline.errors import BadInput, Failure, NotFound
from dewline.locales import message, render
from dewline.web.schemas import Reply

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"


class Problem(Reply):
    title: str
    status: int
    detail: str = Field(description="The cause, and what to do about it.")
    code: str = Field(description="The kind of problem, for a program to act on.", examples=["login_needed"])


class Refusal(Failure):
    """A request that the API itself turns down. Its sentence is the message `refusal.<code>`."""

    def __init__(self, status: int, code: str, headers: Mapping[str, str] | None = None, **values: Any) -> None:
        super().__init__(f"refusal.{code}", **values)
        self.status, self.code, self.headers = status, code, headers


def invalid(error: ValidationError) -> BadInput:
    """The first few complaints, by name. They never quote a value, which may be a password."""
    complaints = []
    for each in error.errors(include_url=False, include_input=False)[:5]:
        cause, name = each.get("ctx", {}).get("error"), ".".join(map(str, each["loc"]))[:80]
        text = {"en": each["msg"].removeprefix("Value error, ").rstrip(".") + "."}  # pydantic has only English
        is_unknown = each["type"] == "extra_forbidden"
        problem = message("error.request.unknown") if is_unknown else getattr(cause, "message", text)
        complaints.append(message("error.request.value" if name else "error.request.body", name=name, problem=problem))
    return BadInput("error.request.invalid", complaints=complaints)


def is_dashboard(request: Request) -> bool:
    """Its reader has no terminal, so is told of no command or flag."""
    return request.headers.get("X-Requested-With") == "dashboard"


def respond(error: Exception, language: str, *, on_page: bool = False) -> Response:
    headers: dict[str, str] = {}
    match error:
        case Refusal():
            status, code, headers = error.status, error.code, dict(error.headers or {})
        case NotFound():
            status, code = 404, "not_found"
        case Failure():
            status, code = (400, "bad_input") if isinstance(error, BadInput) else (503, "failure")
        case HTTPException(code=int(status)):
            code = HTTPStatus(status).name.lower()
            headers = {name: value for name, value in error.get_headers() if name == "Allow"}
        case sqlite3.Error() if is_damage(error):
            log.error("A request failed: %s", error)
            status, code, error = 503, "storage", Failure("refusal.damaged")
        case sqlite3.OperationalError() | OSError():
            log.error("A request failed: %s", error)
            return respond(Refusal(503, "storage"), language)
        case _:
            log.error("A request failed", exc_info=error)
            return respond(Refusal(500, "unexpected"), language)
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    detail = render(error.message, language, on_page=on_page) if isinstance(error, Failure) else error.description or ""
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, code=code)
    return Response(problem.model_dump_json(), status, headers, content_type=MEDIA_TYPE)
